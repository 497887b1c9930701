"""Burns, penetration and the cut card, which span rounds."""

import csv
import random

import pytest

from shoecert.runs.watch.live import LiveJudge
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.shoes.events import CardRead
from shoecert_drivers.tables.simulated.shift import BREACHES, EVENT_COLUMNS, play_shift
from tests.judge.shifts import codes, shift
from tests.support import blamed, flat, judged, sampled, session, settled, write_log

SHOE, DEALER = settled(burn_new_shoe=1), settled(burn_new_dealer=2)
BOTH = settled(burn_new_shoe=1, burn_new_dealer=2)
HOUSE = {"burn_new_shoe": 3, "burn_new_dealer": 2, "max_penetration": 75, "rounds_after_cut_card": 0}


def failed(records, profile, events=None):
    result = judged(records, profile, events)
    assert {finding.kind for finding in result.findings} <= {"procedure", "record"}
    return [int(finding.round) for finding in result.findings if finding.kind == "procedure"]


def test_dealers_who_burn_0_1_and_15_cards_fail_on_their_first_rounds():
    result = judged(shift(("a", "ann", 0, 3), ("b", "bo", 1, 3), ("c", "cy", 15, 3)), SHOE)
    assert result.verdict == "FAIL"
    assert [(f.round, f.kind, f.dealer_id, f.expected, f.observed) for f in result.findings] == [
        ("1", "procedure", "ann", "1", "0"),
        ("7", "procedure", "cy", "1", "15"),
    ]
    assert (result.explained_by, result.partly_explained_by) == (None, None)


@pytest.mark.parametrize(
    ("profile", "turns", "due"),
    [
        (BOTH, [("a", "x", 1, 3), ("a", "y", 2, 3), ("b", "x", 1, 3), ("c", "y", 3, 3)], []),
        (BOTH, [("a", "x", 3, 3), ("a", "y", 0, 3), ("a", "x", 1, 3), ("b", "x", 3, 3)], [4, 7, 10]),
        (BOTH, [("a", "x", 1, 3), ("b", "y", 2, 3)], [4]),
        (BOTH, [("a", None, 1, 3), ("b", None, 3, 3), ("c", None, 2, 3)], [7]),
        (BOTH, [(None, "x", 0, 3), (None, "y", 1, 3), (None, "x", 3, 3), (None, "y", 0, 3)], [10]),
        (SHOE, [("a", "x", 1, 3), ("a", "y", 5, 3), ("b", "x", 3, 3)], [7]),
        (SHOE, [("a", "x", 1, 3), ("b", "x", 1, 3), ("a", "x", 0, 3), ("b", "x", 1, 3)], [7]),
        (DEALER, [("a", "x", 0, 3), ("b", "y", 7, 3), ("b", "x", 0, 3)], [7]),
        (DEALER, [(None, "x", 0, 3), (None, "y", 7, 3)], []),
        (DEALER, [("a", "x", 2, 3), ("a", None, 0, 1), ("a", "y", 0, 3)], []),
        (SHOE, [("a", "x", 1, 3), (None, "x", 1, 1), ("b", "x", 0, 3)], []),
        (settled(burn_new_shoe=0), [("a", "x", 0, 3), ("b", "x", 1, 3)], [4]),
    ],
)
def test_the_burn_that_is_due(profile, turns, due):
    assert failed(shift(*turns), profile) == due


def test_a_log_with_no_burns_passes_and_says_so():
    result = judged(shift(("a", "x", 0, 3), ("b", "y", 0, 3), ("b", "x", 0, 3)), BOTH)
    assert result.verdict == "PASS"
    assert "burn_new_shoe, burn_new_dealer: the log records no burns." in result.not_checked


def test_a_burn_of_0_shows_that_the_log_records_burns():
    records = shift(("a", "x", 0, 3), ("b", "x", 0, 3))
    records[-1]["burned"] = 0
    assert failed(records, SHOE) == [1, 4]


@pytest.mark.parametrize(
    ("name", "burned", "due"), [("0", 0, 1), ("R-1", 0, 1), ("57", 0, 0), ("57", 2, 1), ("9c4e-77f1", 0, 0)]
)
def test_a_first_round_opens_a_shoe_only_by_its_number_or_its_burn(name, burned, due):
    records = shift(("a", "x", burned, 1), ("a", "x", 1, 1), first=57)
    records[0]["round"] = name
    result = judged(records, SHOE)
    assert blamed(result) == [(name, "procedure")] * due
    assert ("procedure-not-first" in codes(result)) == (not due)


def test_a_window_may_open_on_any_burn(cli, tmp_path):
    log = write_log(tmp_path / "log.jsonl", shift(("a", "x", 1, 3), ("a", "y", 2, 3)))
    ran = cli("audit", log, "--profile", "live", "--set", "burn_new_shoe=1", "--from-round", 4, "--json")
    assert ran.json["verdict"] == "PASS"


@pytest.mark.parametrize("loss", [None, {"round": "5"}, {}, {"round": "5", "table": "t"}])
@pytest.mark.parametrize("turn", [("b", "x", 1, 3), ("a", "y", 2, 3)])
def test_the_round_after_a_lost_one_is_not_judged(turn, loss):
    records = shift(("a", "x", 1, 4), turn, table="t")
    records[4:5] = [] if loss is None else [loss]
    result = judged(records, BOTH)
    assert result.verdict == ("PASS" if loss is None else "INCONCLUSIVE")
    assert codes(result)["procedure-not-first"]["count"] == 1


def test_numbers_that_never_count_by_one_show_no_loss():
    assert failed(shift(("a", "x", 1, 4), ("b", "x", 0, 3), first=100, step=7), SHOE) == [128]


def test_numbers_may_start_again_with_each_shoe():
    records = [*shift(("a", "x", 1, 4)), *shift(("b", "x", 0, 4)), *shift(("c", "x", 1, 4))[1:]]
    assert [(f.shoe, f.round) for f in judged(records, SHOE).findings] == [("b", "1")]


@pytest.mark.parametrize("step", [1, 7])
def test_a_sound_log_never_fails_for_its_order(step):
    records = shift(("a", "x", 1, 4), ("a", "y", 2, 4), ("b", "y", 1, 4), ("b", "x", 2, 4), step=step)
    swaps = [[*records[:n], records[n + 1], records[n], *records[n + 2 :]] for n in range(15)]
    for order in (records[::-1], *swaps, *(random.Random(n).sample(records, 16) for n in range(10))):
        assert failed(order, BOTH) == []


def test_a_burn_on_a_record_with_no_cards_carries_to_the_next_round():
    records = shift(("a", "x", 1, 2), ("b", "x", 1, 3), ("c", "x", 1, 3))
    for place in (2, 5):
        records[place] |= {"dealer": [], "seats": []}
    records[6]["burned"] = 1
    assert failed(records, SHOE) == [7]


def test_tables_are_judged_apart():
    one = shift(("a", "x", 1, 3), ("b", "x", 0, 3), table="1")
    other = shift(("a", "y", 1, 2), ("b", "y", 1, 4), table="2")
    result = judged(flat(zip(one, other, strict=True)), SHOE)
    assert [(f.table, f.round) for f in result.findings] == [("1", "4")]


def test_a_burn_that_the_house_asks_for_is_not_listed_for_review():
    records = shift(("a", "x", 1, 3), ("a", "y", 2, 3), ("a", "y", 4, 1))
    assert [len(judged(records, profile).listed) for profile in (BOTH, SHOE)] == [1, 2]


def test_a_capture_gives_the_burns_that_the_log_lacks():
    records, events = session(settled(decks=2), 16)
    firsts = [n for n, record in enumerate(records) if record.pop("burned", None)]
    events[firsts[1]].pop(0)
    events[firsts[2]][:0] = [CardRead("2S", burn=True)] * 30  # The rest of the shoe before.
    assert failed(records, settled(decks=2, burn_new_shoe=1), flat(events)) == [firsts[1] + 1]


@pytest.mark.parametrize(
    ("burned", "first", "due"), [(0, 1, [15, 16]), (1, 1, [14, 15, 16]), (0, 50, [64, 65])]
)
def test_each_round_that_begins_past_the_penetration_fails(burned, first, due):
    # 12.5% of 416 is 52 cards, which thirteen rounds take.
    records = shift(("a", "x", burned, 16), ("b", "x", 0, 3), first=first)
    assert failed(records, settled(max_penetration="12.5")) == due


def test_a_void_counts_toward_the_penetration():
    records = shift(("a", "x", 0, 15))
    records[3]["void"] = "misdeal"
    assert failed(records, settled(max_penetration="12.5")) == [15]


def test_a_shoe_logged_backwards_blames_no_round_for_its_depth():
    result = judged(shift(("a", "x", 0, 16))[::-1], settled(max_penetration="12.5"))
    assert (result.findings, codes(result)["procedure-out-of-order"]["count"]) == ([], 2)


@pytest.mark.parametrize(("cut_in", "allowed", "due"), [(3, 0, [4, 5]), (3, 1, [5]), (5, 0, []), (6, 0, [])])
def test_rounds_after_the_cut_card(cut_in, allowed, due):
    records = shift(("a", "x", 0, 5), ("b", "x", 0, 3))
    records[cut_in - 1] |= {"void": "misdeal", "timeline": [{"event": "cut-card"}]}
    assert failed(records, settled(rounds_after_cut_card=allowed)) == due


@pytest.mark.parametrize(
    ("changes", "turn", "line"),
    [
        ({"max_penetration": 2}, (None, "x"), "max_penetration, in 3 rounds with no shoe id."),
        ({"burn_new_dealer": 1}, ("a", None), "burn_new_dealer, in 3 rounds with no dealer id."),
        ({"rounds_after_cut_card": 0}, ("a", "x"), "rounds_after_cut_card: the log has no cut-card events."),
        (
            {"max_penetration": 2, "shuffle": "per-round"},
            ("a", "x"),
            "max_penetration: the pack is shuffled for every round.",
        ),
        ({}, ("a", None), "House procedure, until the profile sets burn_new_shoe, max_penetration."),
    ],
)
def test_what_could_not_be_judged_is_said(changes, turn, line):
    result = judged(shift((*turn, 1, 3)), settled(**changes))
    assert result.verdict == "PASS"
    assert line in result.not_checked


def test_a_watch_tells_a_wrong_burn_at_once():
    live = LiveJudge(SHOE, with_shoe=False)
    records = shift(("a", "x", 1, 2), ("b", "x", 0, 2))
    news = [each for record in records for each in live.add_round(parse_round(record, "feed"))]
    assert [each.status for each in news] == ["passed", "passed", "failed", "passed"]


def audited_events(cli, folder, played, settings):
    with (folder / "events.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, EVENT_COLUMNS)
        writer.writeheader()
        writer.writerows(flat(each.events for each in played))
    options = [f"--set={name}={value}" for name, value in settings.items()]
    return cli("audit", folder / "events.csv", "--profile", "live", *options, "--json").json


@pytest.mark.parametrize("seed", sampled(range(12)))
def test_each_breach_of_a_shift_blames_its_own_round(cli, tmp_path, seed):
    settings = HOUSE | {"decks": (4, 6, 8)[seed % 3], "rounds_after_cut_card": seed % 2}
    profile, names = settled(**settings), [name for name, each in BREACHES.items() if each.setting in HOUSE]
    chosen = random.Random(seed).sample(names, 6 if seed else 2)
    breaches = {5 + 40 * place: name for place, name in enumerate(chosen)}
    played = list(play_shift(profile.terms, 50 * len(chosen), seed, breaches=breaches, void_share=0.02))
    due = {each.record["round"]: each.breach for each in played if each.breach}
    assert due
    found = audited_events(cli, tmp_path, played, settings)["findings"]
    assert [(f["round"], f["kind"]) for f in found] == [(name, "procedure") for name in due]
    in_a_round_log = [
        int(name) for name, each in due.items() if BREACHES[each].setting != "rounds_after_cut_card"
    ]
    assert failed([each.record for each in played], profile) == in_a_round_log


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", range(10))
def test_a_sound_shift_never_fails_whatever_rounds_are_lost(seed):
    profile, chooser = settled(**HOUSE, decks=4), random.Random(seed)
    records = [each.record for each in play_shift(profile.terms, 200, seed, void_share=0.02)]
    whole = judged(records, profile)
    assert (whole.verdict, list(codes(whole))) == ("PASS", ["procedure-not-shown"])
    for _ in range(5):
        lost = chooser.sample(range(200), 8)
        assert failed([each for n, each in enumerate(records) if n not in lost], profile) == []
