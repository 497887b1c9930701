"""Evidence is sealed as a table plays on, and the folders together say what one long watch would."""

import json
import socket
from dataclasses import replace

import pytest

from shoecert.floor import cutting
from shoecert.floor.data import is_unfinished
from shoecert_drivers.journal import Chunk, read_journal
from shoecert_drivers.tables.simulated.shift import EVENT_COLUMNS, play_shift
from tests.drivers.logs.support import as_text, own_rows
from tests.floor.studio import GAME, as_event_rows, as_events, as_record, identities, play
from tests.processes import wait_until
from tests.support import judged, settled
from tests.two_way_shoe import ANSWERS, FILE

VENDOR = """
row = "round"
round = {round = "game.round", shoe = "game.shoe", dealer = "game.dealer", burned = "game.burned"}
hand = {each = "hands", cards = "cards", actions = "actions", stake = "stake", returned = "returned"}
[seat]
each = "game.seats"
seat = "seat"
stake = "stake"
insurance_stake = "insurance.stake"
insurance_returned = "insurance.returned"
"""
FAULT = ("blackjack-pays-6-to-5",)


def deal_shoe_by_shoe(studio, table, rounds, written=as_record):
    """A shoe shares a folder if it is dealt during a seal, or has a finding before its first cards are read."""
    state = studio.floor.runners[table.name].state
    for shoe in dict.fromkeys(each.record["shoe"] for each in rounds):
        first, *rest = (each for each in rounds if each.record["shoe"] == shoe)
        table.deal([first], written)
        table.deal(rest, written)
        assert wait_until(lambda: not state.is_sealing())


def received(table, source):
    journals = (folder / "inputs/watch.journal" for folder in table.folders())
    entries = (entry for journal in journals for entry in read_journal(journal))
    return b"".join(each.data for each in entries if isinstance(each, Chunk) and each.source == source)


def shoes_in(folder):
    return {json.loads(line)["shoe"] for line in next(folder.glob("inputs/*.log")).read_text().splitlines()}


SHOES = [("beetek", {}), (None, {}), ("rfid", {"map": "emulator"}), ("barcode", {}), ("angel-eye", {})]


@pytest.mark.parametrize("shoe", SHOES)
@pytest.mark.exhaustive
def test_each_shoe_gets_a_folder_that_verifies_and_has_the_findings_that_were_shown(studio, cli, shoe):
    table, rounds = studio.table(protocol=shoe[0], options=shoe[1]), play(60, FAULT, seed=4)
    deal_shoe_by_shoe(studio.start(), table, rounds)
    live, status = studio.findings(), table.status
    studio.stop()
    whole = judged([each.record for each in rounds], GAME)
    assert [*map(shoes_in, table.folders())] == [{"1"}, {"2"}, {"3"}]
    assert [cli("verify", folder).code for folder in table.folders()] == [0, 0, 0]
    sealed = [finding for result in table.results() for finding in result["findings"]]
    assert sorted(each["message"] for each in live) == sorted(each["message"] for each in sealed)
    assert identities(sealed) == identities(each.model_dump() for each in whole.findings) != []
    assert {each["state"] for each in live} == {"open"}
    assert (status["verdict"], status["rounds"]) == ("FAIL", whole.rounds.model_dump())
    assert [result["inconclusive"] for result in table.results()] == [[], [], []]
    assert received(table, "feed") == table.log.read_bytes()


FEEDS = {
    "events": (as_events, "", None),
    "events as CSV": (as_event_rows, ",".join(EVENT_COLUMNS) + "\r\n", None),
    "UTF-16": (as_record, "", "utf-16"),
    "line end first": (lambda played: "\n" + json.dumps(played.record), "", None),
}


@pytest.mark.parametrize("feed", [*FEEDS])
@pytest.mark.exhaustive
def test_a_sound_table_passes_in_every_folder_whatever_its_feed(studio, cli, feed):
    table, rounds = studio.table(), list(play_shift(GAME.terms, 60, 2))
    written, header, table.encoding = FEEDS[feed]
    table.write(header)
    deal_shoe_by_shoe(studio.start(), table, rounds, written)
    studio.stop()
    results = table.results()
    assert [each["verdict"] for each in results] == ["PASS"] * len({each.record["shoe"] for each in rounds})
    assert sum(each["rounds"]["passed"] for each in results) == 60
    assert {cli("verify", folder).code for folder in table.folders()} == {0}
    assert received(table, "feed") == table.log.read_bytes()


@pytest.mark.exhaustive
def test_a_log_of_hands_and_a_shoe_that_must_be_answered_are_cut_too(studio):
    (protocol := studio.folder / "two-way.toml").write_text(FILE + ANSWERS)
    table, rounds = studio.table(protocol=str(protocol)), play(30)
    header, *rows = own_rows([each.record for each in rounds])
    table.write(as_text([header]))

    def written(played):
        return as_text(row for row in rows if row[header.index("round")] == played.record["round"])

    deal_shoe_by_shoe(studio.start(), table, rounds, written)
    studio.stop()
    assert [(each["verdict"], each["rounds"]["passed"]) for each in table.results()] == [
        ("PASS", 21),
        ("PASS", 9),
    ]


@pytest.mark.exhaustive
def test_a_feed_over_tcp_in_a_vendors_layout_is_cut_too(studio, cli):
    server, rounds = studio.stack.enter_context(socket.create_server(("127.0.0.1", 0))), play(30)
    (studio.folder / "vendor.toml").write_text(VENDOR)
    table = studio.table(log=f"tcp://127.0.0.1:{server.getsockname()[1]}", mapping="vendor.toml")
    studio.start()
    feed = studio.stack.enter_context(server.accept()[0])
    table.write = lambda text: feed.sendall(text.encode())
    deal_shoe_by_shoe(studio, table, rounds, lambda played: json.dumps({"game": played.record}) + "\n")
    studio.stop()
    assert [(each["verdict"], each["rounds"]["passed"]) for each in table.results()] == [
        ("PASS", 21),
        ("PASS", 9),
    ]
    assert [cli("verify", folder).code for folder in table.folders()] == [0, 0]


def test_a_missing_burn_is_found_in_the_first_round_of_a_folder(studio):
    table, rounds = studio.table(), play(30)
    table.keys["set"] = table.keys["set"] | {"burn_new_shoe": 1}
    first = next(place for place, each in enumerate(rounds) if each.record["shoe"] == "2")
    rounds[first] = replace(rounds[first], burned=[], record=rounds[first].record | {"burned": 0})
    deal_shoe_by_shoe(studio.start(), table, rounds)
    live = studio.findings()
    studio.stop()
    assert [each["verdict"] for each in table.results()] == ["PASS", "FAIL"]
    wanted = [(str(first + 1), "procedure", 0, "a wrong burn at a new shoe")]
    assert identities(live) == identities(table.results()[1]["findings"]) == wanted


@pytest.mark.exhaustive
def test_a_stray_card_between_two_shoes_is_not_lost_in_the_cut(studio):
    table, rounds = studio.table(), play(30)
    first = next(place for place, each in enumerate(rounds) if each.record["shoe"] == "2")
    studio.start()
    table.deal(rounds[:first])
    table.draw(["2C", "9D"])
    table.deal(rounds[first:])
    studio.stop()
    assert [(each["verdict"], [f["kind"] for f in each["findings"]]) for each in table.results()] == [
        ("FAIL", ["shoe"])
    ]


@pytest.mark.exhaustive
def test_by_the_hour_the_cut_falls_between_two_rounds_in_mid_shoe(studio, monkeypatch):
    game = settled(burn_new_shoe=1, burn_new_dealer=2)
    table, rounds = studio.table(seal="hour"), play(8, game=game)
    table.keys["set"] = table.keys["set"] | {"burn_new_shoe": 1, "burn_new_dealer": 2}
    monkeypatch.setattr(cutting, "HOUR", 10**10)
    studio.start()
    table.deal(rounds[:4])
    hour_is_over = iter([True])
    monkeypatch.setattr(
        cutting.Cutter, "_is_due", lambda _, rounds: rounds == 5 and next(hour_is_over, False)
    )
    monkeypatch.setattr(cutting.Cutter, "is_done", lambda cutter: cutter.division is not None)
    table.deal(rounds[4:])
    studio.stop()
    first, second = table.results()
    assert [(each["verdict"], each["rounds"]["total"]) for each in (first, second)] == [
        ("PASS", 5),
        ("PASS", 3),
    ]
    assert table.folders()[0].name in " ".join(second["not_checked"])


@pytest.mark.exhaustive
def test_an_idle_table_is_sealed_when_its_hour_is_over(studio, monkeypatch):
    table, rounds = studio.table(seal="hour"), play(6)
    monkeypatch.setattr(cutting, "HOUR", 10**10)
    studio.start()
    table.deal(rounds[:4])
    with monkeypatch.context() as later:
        later.setattr(cutting, "HOUR", 1)
        later.setattr(cutting, "IDLE_SECONDS", 0.01)
        assert wait_until(table.results)
    table.deal(rounds[4:])
    assert table.status["verdict"] == "PASS"
    studio.stop()
    assert [(each["verdict"], each["rounds"]["total"]) for each in table.results()] == [
        ("PASS", 4),
        ("PASS", 2),
    ]


@pytest.mark.exhaustive
def test_a_table_whose_shoe_never_agrees_is_sealed_all_the_same(studio, monkeypatch):
    monkeypatch.setattr(cutting, "MOST_ROUNDS", 3)
    table = studio.table()
    studio.start()
    table.deal(play(6), heard=False, wait=False)
    assert wait_until(table.results)
    table.reaches(
        verdict="INCONCLUSIVE", rounds={"total": 6, "passed": 0, "failed": 0, "unchecked": 6, "void": 0}
    )


@pytest.mark.parametrize("feed", ["UTF-16", "events as CSV", "line end first"])
@pytest.mark.exhaustive
def test_a_restart_goes_on_where_the_feed_was_left(studio, feed):
    table, rounds = studio.table(protocol=None), list(play_shift(GAME.terms, 9, 2))
    written, header, table.encoding = FEEDS[feed]
    table.write(header)
    studio.start()
    table.deal(rounds[:3], written)
    studio.stop()
    table.deal(rounds[3:6], written, wait=False)
    studio.start()
    table.rounds -= 3
    table.deal(rounds[6:], written)
    studio.stop()
    assert [(each["verdict"], each["rounds"]["total"]) for each in table.results()] == [
        ("PASS", 3),
        ("PASS", 6),
    ]


@pytest.mark.exhaustive
def test_a_restart_keeps_the_header_that_the_feed_had_last(studio, monkeypatch):
    table, records = studio.table(protocol=None, seal="hour"), [each.record for each in play(34)]
    monkeypatch.setattr(cutting, "HOUR", 10**10)
    header, *rows = own_rows(records)
    first, second, third = (
        [row for row in rows if int(row[header.index("round")]) in some]
        for some in (range(31), (31, 32), (33, 34))
    )
    studio.start()
    table.write(as_text([header, *first, *(row[::-1] for row in (header, *second))]))
    table.reaches(last_round="32")
    studio.stop()
    table.write(as_text(row[::-1] for row in third))
    studio.start().stop()
    assert [(each["verdict"], each["rounds"]["passed"]) for each in table.results()] == [
        ("PASS", 32),
        ("PASS", 2),
    ]


@pytest.mark.exhaustive
def test_a_half_written_record_is_read_whole_after_a_restart(studio):
    table, (first, second) = studio.table(protocol=None), play(2)
    studio.start()
    table.deal([first])
    table.write(as_record(second)[:40])
    studio.stop()
    table.write(as_record(second)[40:])
    studio.start()
    table.reaches(verdict="PASS", last_round="2")


@pytest.mark.parametrize("dies_at", ["rename", "replace"])
@pytest.mark.exhaustive
def test_a_crash_in_the_middle_of_a_cut_loses_and_repeats_nothing(studio, monkeypatch, dies_at):
    table, crashes = studio.table(protocol=None, rounds=3), [OSError("the power failed")]
    works = getattr(type(studio.data), dies_at)

    def dying(path, target):
        if crashes and path.name.endswith((".next", ".head")):
            raise crashes.pop()
        return works(path, target)

    monkeypatch.setattr(type(studio.data), dies_at, dying)
    studio.start()
    table.deal(play(5), wait=False)
    assert wait_until(table.results)
    table.reaches(lambda status: status["rounds"]["total"] == 5, verdict="PASS")
    studio.stop()
    assert not crashes and not any(map(is_unfinished, table.folders()))
    assert [each["rounds"]["passed"] for each in table.results()] == [3, 2]
    assert received(table, "feed") == table.log.read_bytes()
