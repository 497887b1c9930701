"""The event log: its forms, and events that are late, repeated or lost."""

import json
from datetime import datetime

import openpyxl
import pytest

from shoecert import audit
from shoecert_drivers.logs.records import as_json
from shoecert_drivers.logs.timeline import MAX_EVENTS
from tests.feeds.support import (
    SPLIT,
    TWO_SEATS,
    as_csv,
    as_lines,
    audited,
    changed,
    entries_of,
    events,
    found,
    judged,
)
from tests.support import settled

LIVE = settled()
SOUND = events(TWO_SEATS) + events(SPLIT, 2)
UNDERPAID = changed(TWO_SEATS, "payout 2 40", "payout 2 30")


def beside_sound(script, **more):
    """Round 1, and two more that show which events the log has."""
    return events(script, **more) + events(SPLIT, 2, **more) + events(TWO_SEATS, 3, **more)


def test_a_split_moves_the_second_card_and_each_bet_goes_to_its_hand():
    record = as_json(entries_of(events(SPLIT))[0])
    assert record["dealer"] == ["TC", "8D"]
    assert record["seats"][0]["hands"] == [
        {"cards": ["8S", "3D", "KD"], "actions": ["split", "double"], "stake": "20", "returned": "40"},
        {"cards": ["8H", "9C"], "actions": ["stand"], "stake": "10", "returned": "0"},
    ]


def test_an_export_with_no_events_changes_nothing(tmp_path):
    played, idle = tmp_path / "played.csv", tmp_path / "idle.csv"
    played.write_text(as_csv(SOUND))
    idle.write_text(as_csv(SOUND).splitlines()[0] + "\n")
    assert audit([idle], LIVE).verdict == "INCONCLUSIVE"
    result = audit([idle, played], LIVE)
    assert (result.verdict, result.rounds.passed) == ("PASS", 2)


def _in_milliseconds(row):
    return row | {"time": round(datetime.fromisoformat(row["time"]).timestamp() * 1000)}


@pytest.mark.parametrize(
    "text",
    [
        as_csv(SOUND),
        as_lines(SOUND),
        json.dumps(SOUND, indent=1),
        as_csv(SOUND[::-1]),
        as_csv(SOUND).replace(",", ";").upper(),
        as_csv(SOUND).rstrip(),
        as_csv([*SOUND, {"time": "Total", "amount": "160"}]),
        as_lines(map(_in_milliseconds, SOUND)),
        as_csv([row | {"time": place * 1.5} for place, row in enumerate(SOUND)]),
        as_csv([row | {"time": 7} for row in SOUND]),
    ],
    ids=lambda text: "",
)
def test_each_form_needs_no_mapping(tmp_path, text):
    result = audited(tmp_path, text, LIVE)
    assert (result.verdict, result.rounds.passed, result.timed_rounds) == ("PASS", 2, 2)


def test_a_workbook_may_hold_times_as_dates(tmp_path):
    book, names = openpyxl.Workbook(), list(dict.fromkeys(key for row in SOUND for key in row))
    book.active.append(names)
    for row in beside_sound(changed(TWO_SEATS, "bet 2 20", "bet 2 20 @3.5")):
        cells = row | {"time": datetime.fromisoformat(row["time"]).replace(tzinfo=None)}
        book.active.append([int(v) if str(v := cells.get(name)).isdigit() else v for name in names])
    book.save(tmp_path / "events.xlsx")
    assert found(audit([tmp_path / "events.xlsx"], LIVE)) == [("1", "procedure", "LIVE-03")]


def test_tables_may_be_interleaved_and_a_late_event_may_be_in_the_next_file(tmp_path):
    rows = [
        row
        for pair in zip(events(TWO_SEATS, table="a"), events(UNDERPAID, table="b"), strict=True)
        for row in pair
    ]
    late = rows.pop(8)
    (tmp_path / "1.csv").write_text(as_csv(rows))
    (tmp_path / "2.jsonl").write_text(as_lines([*events(SPLIT, 2, table="a"), late]))
    result = audit([tmp_path / "1.csv", tmp_path / "2.jsonl"], LIVE)
    assert [(each.table, each.kind, each.expected) for each in result.findings] == [("b", "payout", "40")]
    assert result.rounds.passed == 2


def test_chips_add_up_and_a_bet_may_be_taken_back():
    script = changed(TWO_SEATS, "bet 2 20", "bet 2 5; bet 2 25; bet 3 5; bet 2 -10; bet 3 -5")
    assert judged(events(script), LIVE).verdict == "PASS"


@pytest.mark.parametrize(
    "pairs",
    [
        ("card dealer 7H", "card dealer"),
        ("card dealer 7H", "card dealer **"),
        ("; card dealer 7H", ""),
        ("; card dealer 7H", "", "reveal 7H", "card dealer 7H"),
        ("; card dealer 7H", "", "reveal 7H", "reveal 7H @13; card dealer 7H @13"),
        ("reveal 7H", "reveal"),
        ("reveal 7H;", ""),
    ],
)
def test_the_hole_card_may_be_given_when_dealt_or_when_shown(pairs):
    rows = events(changed(TWO_SEATS, *pairs))
    assert entries_of(rows)[0].dealer == ["9C", "7H", "2C"]
    assert judged(rows, LIVE).verdict == "PASS"


@pytest.mark.parametrize("reveal", ["reveal 7H;", ""])
def test_a_hole_card_that_is_dealt_first_is_not_taken_for_the_up_card(reveal):
    script = changed(
        TWO_SEATS, "dealer 9C", "dealer 7h", "card dealer 7H", "card dealer 9C", "reveal 7H;", reveal
    )
    result = judged(events(changed(script, "payout 2 40", "payout 2 30")), settled(hole_card="first"))
    assert found(result) == [("1", "payout", "LIVE-22")]
    assert result.examples[0].record["dealer"] == ["9C", "7H", "2C"]


def test_a_hole_card_that_is_shown_as_another_card_cannot_pass():
    result = judged(events(changed(TWO_SEATS, "reveal 7H", "reveal 7S")), LIVE)
    assert result.verdict == "INCONCLUSIVE"
    assert "shown as 7S" in result.findings[0].message


RESPLIT = """
bet 1 10; card 1 8S; card dealer TC; card 1 8H; card dealer 8D
split 1; card 1 8C; card 1/2 9C; split 1; card 1 KD; card 1/{new} AD
stand 1; hit 1/{new}; card 1/{new} 2D; stand 1/{old}
payout 1 10; payout 1/{new} 20; payout 1/{old} 0
"""


@pytest.mark.parametrize("numbers", [{"new": 3, "old": 2}, {"new": 2, "old": 3}])
def test_a_resplit_hand_takes_the_next_number_or_its_place(numbers):
    rows = events(RESPLIT.format(**numbers))
    hands = [hand.cards for hand in entries_of(rows)[0].seats[0].hands]
    assert hands == [["8S", "KD"], ["8C", "AD", "2D"], ["8H", "9C"]]
    assert judged(rows, settled(max_hands=4)).verdict == "PASS"


def test_a_void_round_must_give_its_stakes_back():
    script = "bet 1 10; bet 2 20; card 1 TS; card 2 5H; card dealer 9C; void misdeal; payout 1 10; payout 2 {}; end"
    assert judged(beside_sound(script.format(20)), LIVE).rounds.model_dump(include={"passed", "void"}) == {
        "passed": 2,
        "void": 1,
    }
    assert found(judged(beside_sound(script.format(0)), LIVE)) == [("1", "payout", None)]


def test_insurance_side_bets_and_bets_behind_are_wagers_of_their_own():
    script = """
    bet 1 10; bet 1 2 PerfectPair; bet 1 5 behind; card 1 TS; card dealer AC; card 1 TS; card dealer KH
    insure 1; bet 1 5 insurance; reveal KH
    payout 1 0; payout 1 15 insurance; payout 1 52 perfectpair; payout 1 0 behind
    """
    seat = as_json(entries_of(events(script))[0])["seats"][0]
    assert seat["insurance"] == {"stake": "5", "returned": "15"}
    assert seat["side_bets"] == [{"name": "PerfectPair", "stake": "2", "returned": "52"}]
    assert seat["behind"] == [{"stake": "5", "returned": "0"}]


def test_burns_count_before_the_round_that_follows_them():
    rows = events("burn; burn 4S;" + TWO_SEATS + "burn") + events(SPLIT, 2) + events(TWO_SEATS, 3)
    assert [entry.burned for entry in entries_of(rows)] == [2, 1, 0]
    assert entries_of(SOUND)[0].burned is None


def test_a_burn_in_the_middle_of_play_is_listed():
    result = judged(events(changed(TWO_SEATS, "hit 2;", "hit 2; burn;")), LIVE)
    assert "1 card burned in the middle of its play" in result.listed[0]


@pytest.mark.parametrize("script", [TWO_SEATS, SPLIT])
def test_a_repeated_row_is_a_retry_with_an_id_and_leaves_its_round_unchecked_without(script):
    rows = beside_sound(script)
    with_ids = [row | {"id": f"e{number}"} for number, row in enumerate(rows)]
    for place in range(len(events(script))):
        assert judged([*with_ids[: place + 1], *with_ids[place:]], LIVE).verdict == "PASS"
        assert found(judged([*rows[: place + 1], *rows[place:]], LIVE)) == [("1", "record", None)]


def test_a_retry_that_bears_a_new_time_is_not_added_to_the_bet():
    rows = [row | {"id": f"e{number}"} for number, row in enumerate(events(TWO_SEATS))]
    rows.insert(3, rows[1] | {"time": rows[2]["time"]})
    assert found(judged(rows, LIVE)) == [("1", "record", None)]


@pytest.mark.parametrize("script", [TWO_SEATS, SPLIT])
def test_any_one_lost_event_but_the_first_leaves_its_round_unchecked(script):
    rows = beside_sound(script)
    hole = max(place for place, row in enumerate(events(script)[:10]) if row.get("seat") == "dealer")
    for place in set(range(1, len(events(script)))) - {hole}:
        result = judged(rows[:place] + rows[place + 1 :], LIVE)
        if script == TWO_SEATS and place in (13, 15):
            continue  # Three cards may be the cap, and both seats win against 16 too: nothing shows these losses.
        assert (result.verdict, result.rounds.passed) == ("INCONCLUSIVE", 2), rows[place]


def test_a_short_dealer_fails_unless_the_payments_or_the_ids_show_a_lost_card():
    stood = changed(TWO_SEATS, "card dealer 2C;", "")
    assert found(judged(events(stood), LIVE)) == [("1", "dealer", "LIVE-19")]
    beaten = changed(stood, "payout 1 20; payout 2 40", "payout 1 0; payout 2 0")
    assert found(judged(events(beaten), LIVE)) == [("1", "record", None)]
    counted = [row | {"id": str(number)} for number, row in enumerate(beside_sound(TWO_SEATS), 500)]
    assert found(judged(counted[:15] + counted[16:], LIVE)) == [("1", "record", None)]


def test_a_row_that_cannot_be_read_keeps_the_rounds_beside_it_from_failing(tmp_path):
    lines = as_csv(beside_sound(changed(TWO_SEATS, "bet 2 20", "bet 2 5; bet 2 15"))).splitlines(
        keepends=True
    )
    lines[3] = lines[3][:12] + "\n"
    result = audited(tmp_path, "".join(lines), LIVE)
    assert (result.verdict, result.rounds.passed) == ("INCONCLUSIVE", 2)


def test_a_last_payout_with_no_line_end_may_be_cut_off(tmp_path):
    rows = [
        {key: row.get(key, "") for key in ("time", "round", "event", "seat", "card", "action", "amount")}
        for row in events(TWO_SEATS)[:-1]
    ]
    assert audited(tmp_path, as_csv(rows).rstrip(), LIVE).verdict == "PASS"
    assert audited(tmp_path, as_csv(rows)[:-2], LIVE).verdict == "INCONCLUSIVE"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"event": "chat"}, "'chat' is not an event"),
        ({"time": "1/3/2026 19:00"}, "is not a time"),
        ({"time": ""}, "it has no time"),
        ({"amount": ""}, "its amount is missing"),
        ({"seat": "dealer"}, "not the dealer's"),
        ({"hand": "0"}, "first_hand = 0"),
        ({"wagr": "insurance"}, "may stand for 'wager'"),
    ],
)
def test_a_wrong_cell_is_named_with_its_line(tmp_path, change, words):
    rows = beside_sound(TWO_SEATS)
    rows[1] |= change
    result = audited(tmp_path, as_csv(rows), LIVE, name="events.csv")
    assert (result.verdict, result.rounds.passed, result.findings[0].source) == (
        "INCONCLUSIVE",
        2,
        "events.csv:3",
    )
    assert words in result.findings[0].message


def test_a_round_past_the_limit_is_refused():
    (entry,) = entries_of([events("burn")[0] | {"time": str(n)} for n in range(MAX_EVENTS + 1)])
    assert "over 5,000 records" in entry.problem


def test_a_converted_log_keeps_its_timeline_and_its_verdict(tmp_path, cli):
    (tmp_path / "events.csv").write_text(
        as_csv(beside_sound(changed(TWO_SEATS, "reveal 7H", "reveal 7H @11")))
    )
    assert cli("log", "convert", tmp_path / "events.csv", "--out", tmp_path / "rounds.jsonl").code == 0
    assert found(audit([tmp_path / "rounds.jsonl"], LIVE)) == [("1", "procedure", "LIVE-18")]


def test_show_and_the_report_draw_the_timeline_and_mark_the_breach(tmp_path, cli):
    rows = beside_sound(changed(TWO_SEATS, "reveal 7H", "reveal 7H @11.5"), dealer_id="<b>Ann</b>")
    (tmp_path / "events.csv").write_text(as_csv(rows))
    result = audit([tmp_path / "events.csv"], LIVE, out=tmp_path / "run")
    assert result.findings[0].message.endswith("Dealer: <b>Ann</b>.")
    marked = [
        line.split()
        for line in cli("show", tmp_path / "run", "1").out.splitlines()
        if "see the findings" in line
    ]
    assert [line[:4] for line in marked] == [["11.5", "dealer", "shows", "7H"]]
    page = (tmp_path / "run/report.html").read_text(encoding="utf-8")
    assert '"small middle past"' in page
    assert "shows 7♥" in page
    assert "<b>Ann" not in page
    assert cli("verify", tmp_path / "run").code == 0


def test_the_samples_events_are_its_rounds(shared):
    folder, profile = shared / "samples/feeds", settled()
    results, records = [], []
    for name in ("events.csv", "rounds.jsonl"):
        seen = []
        results.append(
            audit([folder / name], profile, on_round=lambda verdict, seen=seen: seen.append(verdict.entry))
        )
        records.append([(each.round, each.shoe, each.burned or 0, each.dealer, each.seats) for each in seen])
    assert records[0] == records[1]
    assert [(result.verdict, result.rounds.passed) for result in results] == [("PASS", 40)] * 2
