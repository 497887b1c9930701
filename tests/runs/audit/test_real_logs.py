"""What studios' logs hold beside plain rounds: several tables, corrections, resettlements, and size."""

import copy
import gzip

import pytest

from shoecert_drivers.shoes.events import CardRead
from tests.support import blamed, flat, hand, judged, round_of, seat, session, settled, write_log

PROFILE = settled()


def win(number=1, returned="20", **more):
    """20 against 19, drawn as TS 9H KD TC."""
    return round_of("9H TC", seat(hand("TS KD", "stand", returned)), number=number, **more)


def read(cards):
    return [CardRead(card) for card in cards.split()]


def barcodes(path, events, letters=2):
    path.write_text("".join(f"{event.card[:letters]}\n" for event in events))
    return "--shoe", path, "--protocol", "barcode"


def says(result, words):
    return any(words in line for line in result.not_checked)


@pytest.fixture
def audit(cli, tmp_path):
    def audit(records, *more):
        log = write_log(tmp_path / "log.jsonl", records)
        return cli("audit", log, "--profile", "live", "--json", *more).json

    return audit


def test_bets_behind_and_timed_out_hands_are_named_as_not_checked():
    record = win()
    record["seats"][0]["behind"] = [{"player": "p2", "stake": "5", "returned": "999"}]
    record["seats"][0]["hands"][0]["timed_out"] = True
    result = judged([record], PROFILE)
    assert result.verdict == "PASS"
    assert says(result, "1 bet behind") and says(result, "1 timed-out hand")


def test_a_timed_out_hand_is_still_paid_by_the_rules():
    record = win(returned="0")
    record["seats"][0]["hands"][0]["timed_out"] = True
    assert blamed(judged([record], PROFILE)) == [("1", "payout")]


@pytest.mark.parametrize(
    ("shoe", "verdict"), [("TS 9H KD TC", "PASS"), ("TS 9H 4D TC", "INCONCLUSIVE"), ("TS 9H 5D TC", "FAIL")]
)
def test_a_correction_excuses_only_the_card_that_it_names(shoe, verdict):
    result = judged([win(corrected=[{"from": "4D", "to": "KD"}])], PROFILE, read(shoe))
    assert result.verdict == verdict
    assert "4D to KD" in result.listed[0]


@pytest.mark.parametrize(
    ("first", "second", "verdict"), [("20", "20", "PASS"), ("0", "20", "FAIL"), ("20", "30", "FAIL")]
)
def test_both_settlements_of_a_round_are_judged_and_its_cards_drawn_once(first, second, verdict):
    records = [win(1, first), win(2), win(1, second, resettled="complaint")]
    result = judged(records, PROFILE, read("TS 9H KD TC") * 2)
    assert result.verdict == verdict
    assert {kind for _, kind in blamed(result)} <= {"payout"}


@pytest.mark.parametrize(
    "changed",
    [
        round_of("9H TC", seat(hand("TS QD", "stand", "20"))),
        round_of("9H TS", seat(hand("TC KD", "stand", "20"))),
        round_of("9H TC", seat(hand("TS KD", "stand", "40", "20"), stake="20")),
    ],
)
def test_a_resettlement_on_other_cards_or_stakes_does_not_pass(changed):
    result = judged([win(), changed | {"resettled": "complaint"}], PROFILE)
    assert (result.verdict, result.rounds.unchecked) == ("INCONCLUSIVE", 1)


def test_a_round_may_be_voided_afterwards():
    result = judged([win(), win(2), win(returned="10", void="misdeal", resettled="review")], PROFILE)
    assert (result.verdict, result.rounds.total, result.rounds.void) == ("PASS", 2, 1)


@pytest.mark.parametrize(
    ("returned", "shoe", "side"),
    [
        ("20", "TS 9H 4D TC", "reader"),  # paid as a 20, which the shoe's 14 was not
        ("0", "TS 9H 4D TC", "log"),  # lost as the shoe's 14 would
        ("20", "TS 9H QD TC", None),  # a 20 either way
        ("20", "TS 9H 9H KD TC", "reader"),
        ("20", "TS 9H TC", "reader"),
    ],
)
def test_a_shoe_finding_names_the_side_that_the_play_points_to(returned, shoe, side):
    around = read("TS 9H KD TC") * 3
    records = [win(number, returned if number == 4 else "20") for number in range(1, 8)]
    result = judged(records, PROFILE, around + read(shoe) + around)
    assert [(f.round, f.points_to) for f in result.findings if f.kind == "shoe"] == [("4", side)]


def test_findings_with_one_cause_are_summed_with_the_smallest_example():
    long = round_of("9H TC", seat(hand("5S 5D TD", "hit stand", "23")), number=1)
    result = judged([long, win(2, "21"), win(3, "18.5")], PROFILE)
    assert [(c.count, c.overpaid, c.underpaid, c.finding.round) for c in result.causes] == [
        (2, "4", "0", "2"),
        (1, "0", "1.5", "3"),
    ]


def test_a_log_of_two_tables_is_split_and_the_capture_finds_its_own(audit, tmp_path):
    (first, _), (second, events) = session(PROFILE, 40, seed=1), session(PROFILE, 40, seed=2)
    mixed = [
        record | {"table": table, "dealer_id": f"d-{table}"}
        for pair in zip(first, second, strict=True)
        for record, table in zip(pair, "ab", strict=True)
    ]
    result = audit(mixed, *barcodes(tmp_path / "cards", flat(events)))
    assert (result["verdict"], result["findings"]) == ("INCONCLUSIVE", [])
    assert (result["tables"]["a"]["unchecked"], result["tables"]["b"]["passed"]) == (40, 40)
    assert result["dealers"]["d-b"]["passed"] == 40
    assert audit(mixed, "--table", "b", *barcodes(tmp_path / "cards", flat(events)))["verdict"] == "PASS"


@pytest.mark.parametrize("seed", [1, 2])
def test_another_tables_capture_without_suits_blames_nobody(audit, tmp_path, seed):
    foreign = barcodes(tmp_path / "cards", flat(session(PROFILE, 200, seed + 100)[1]), letters=1)
    result = audit(session(PROFILE, 200, seed)[0], *foreign)
    assert (result["verdict"], result["findings"], result["rounds"]["passed"]) == ("INCONCLUSIVE", [], 0)


def test_a_bare_ten_stands_for_a_king_only_when_asked(audit, tmp_path):
    record = round_of("9 T", seat(hand("T T", "stand", "20")))
    shoe = barcodes(tmp_path / "cards", read("TS 9H KD TC"))
    assert audit([record], *shoe)["verdict"] == "FAIL"
    assert audit([record], *shoe, "--any-ten")["verdict"] == "PASS"


@pytest.mark.parametrize(("rounds", "verdict"), [(8, "PASS"), (9, "FAIL")])
def test_any_ten_counts_a_packs_tens_by_value_though_they_have_suits(audit, rounds, verdict):
    """Two decks hold 32 ten-value cards."""
    records = [round_of("TH TC", seat(hand("TS TD", "stand", "10")), number=n + 1) for n in range(rounds)]
    records = [record | {"shoe": "1"} for record in records]
    pack = "--set", "decks=2", "--set", "shuffle=per-shoe"
    assert audit(records, *pack)["verdict"] == "FAIL"
    assert audit(records, *pack, "--any-ten")["verdict"] == verdict


@pytest.mark.exhaustive
def test_jobs_and_gzip_change_nothing(cli, tmp_path):
    records, events = session(PROFILE, 1100, seed=3)
    records[700]["seats"][0]["hands"][0]["returned"] = "0.07"
    records[20] = {"round": "cut"}
    records += [records[5], copy.deepcopy(records[1090]) | {"resettled": "review"}]
    del events[300][-2]
    logs = [write_log(tmp_path / "a.jsonl", records[:600]), write_log(tmp_path / "b.jsonl", records[600:])]
    command = ("audit", *logs, "--profile", "live", "--json", *barcodes(tmp_path / "cards", flat(events)))
    alone = cli(*command).json
    assert [finding["kind"] for finding in alone["findings"]] == ["record", "shoe", "payout", "record"]
    logs[1].write_bytes(gzip.compress(logs[1].read_bytes()))
    assert cli(*command, "--jobs", "2").json == alone


@pytest.mark.parametrize(("actions", "found"), [("", [("1", "decision")]), ("stand", [])])
def test_with_no_hole_card_a_hand_that_was_never_asked_shows_a_peek(actions, found):
    record = round_of("AH KC", seat(hand("TS 5D", actions, "0")))
    assert blamed(judged([record], settled(hole_card="none", peek="never"))) == found
