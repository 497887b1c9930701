"""A watch of an event log or a vendor's feed, begun and ended in the middle of play."""

import json
import socket
import threading

import pytest

from shoecert import load_profile
from shoecert.cli.views.watch import WatchView
from shoecert.runs.watch import recording
from shoecert.runs.watch.streams import Pace
from shoecert.scenarios.planning.model import load_plan
from shoecert.tools import studio
from shoecert_drivers.logs.feed import open_feed
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_drivers.tables.simulated import play_shift
from tests.drivers.logs.support import EXAMPLES, as_text, own_rows, saved
from tests.feeds.support import TWO_SEATS, as_csv, as_lines, changed, events
from tests.support import sampled

LIVE = load_profile("live")
exhaustive = pytest.mark.exhaustive


@pytest.fixture
def log(tmp_path):
    return tmp_path / "feed"


@pytest.fixture
def watch(cli, log, tmp_path):
    def watch(*more, source=log, verify=True):
        ran = cli("watch", "--profile", "live", "--log", source, "--json", "--out", tmp_path / "out", *more)
        assert ran.code in (0, 1, 3), ran.err
        assert not verify or cli("verify", tmp_path / "out").code == 0
        return ran

    return watch


@pytest.fixture
def shoe(tmp_path):
    def shoe(draws):
        encoder = load_protocol("beetek").encoder()
        path = saved(tmp_path, b"".join(encoder.card(*draw) for draw in draws), "shoe")
        return "--shoe", path, "--protocol", "beetek"

    return shoe


@pytest.fixture
def grows(log, monkeypatch):
    """The log has the first text when the watch opens it, and then gets the second."""

    def grows(before, after):
        log.write_bytes(before.encode())

        def opened(*arguments, **options):
            feed = open_feed(*arguments, **options)
            with log.open("ab") as file:
                file.write(after.encode())
            return feed

        monkeypatch.setattr(recording, "open_feed", opened)

    return grows


def shift_of(count, seed=1, **more):
    return list(play_shift(LIVE.terms, count, seed, **more))


def rows_of(shift):
    return [event for each in shift for event in each.events]


def draws_of(shift):
    return [
        (card, burn) for e in shift for cards, burn in ((e.burned, True), (e.cards, False)) for card in cards
    ]


def codes(ran):
    return {reason["code"] for reason in ran.json["reasons"]}


def found(ran):
    return [(each["round"], each["kind"]) for each in ran.json["findings"]]


@pytest.mark.parametrize("seed", sampled(range(6)))
def test_a_sound_table_passes_from_the_middle_of_one_round_to_that_of_another(watch, grows, shoe, seed):
    shift = shift_of(7, seed)
    text = (as_lines if seed % 2 else as_csv)(rows_of(shift))
    starts = [0, *(at + 1 for at, character in enumerate(text) if character == "\n")][1 - seed % 2 :]
    first = len(shift[0].events) + 3 + seed * (len(shift[1].events) - 4) // 5
    last = len(rows_of(shift[:6])) + 1 + seed * (len(shift[6].events) - 2) // 5
    grows(text[: starts[first] + 5], text[starts[first] + 5 : starts[last] + 9])
    ran = watch("--from-end", "--idle", 0.01, *shoe(draws_of(shift[1:])[2:-2]))
    assert (ran.json["verdict"], ran.json["rounds"]["total"], ran.err.count(": passed")) == ("PASS", 4, 4)
    assert {"joined-late", "unfinished", "unfinished-record", "cards-at-edge"} <= codes(ran)


@exhaustive
def test_a_shoe_that_goes_on_after_the_feed_has_died_does_not_pass(watch, log, shoe):
    shift = shift_of(12)
    log.write_text(as_csv(rows_of(shift[:5])[:-9]))
    ran = watch("--idle", 0.01, *shoe(draws_of(shift)))
    assert (ran.code, ran.json["rounds"]["passed"], "too-many-cards-at-edge" in codes(ran)) == (3, 4, True)


@exhaustive
def test_a_card_at_an_edge_that_is_like_its_neighbour_is_no_repeat(watch, grows, shoe):
    shift = shift_of(5)
    rows, draws = rows_of(shift), draws_of(shift[1:4])
    grows(as_lines(rows[:9]), as_lines(rows[9:-9]))
    ran = watch("--from-end", "--idle", 0.01, *shoe([draws[0], *draws, draws[-1]]))
    assert (ran.code, ran.json["rounds"]["passed"]) == (0, 3)


@exhaustive
@pytest.mark.parametrize(
    ("options", "kept"),
    [
        (("--idle", 0.01), lambda one, two, three: one + two[:-2] + three[:1]),
        (("--rounds", 2), lambda one, two, three: one + two[:-2] + three),
        (("--idle", 0.01), lambda one, two, three: one[5:] + two),
    ],
    ids=["before an opening", "at the bound", "read from its start"],
)
def test_a_round_that_the_feed_itself_has_cut_stays_unchecked(watch, log, options, kept):
    log.write_text(as_lines(kept(*(events(TWO_SEATS, number) for number in (1, 2, 3)))))
    ran = watch(*options)
    assert (ran.code, ran.json["rounds"]["passed"], ran.json["rounds"]["unchecked"]) == (3, 1, 1)


def shared_feed():
    wrong = changed(TWO_SEATS, "payout 1 20", "payout 1 25")
    tables = {"a": [TWO_SEATS, TWO_SEATS, wrong], "b": [wrong] * 3}
    rows = [
        row
        for name, scripts in tables.items()
        for n, s in enumerate(scripts, 1)
        for row in events(s, n, table=name)
    ]
    return as_csv(sorted(rows, key=lambda row: row["time"]))


def test_rounds_are_counted_at_the_watched_table(watch, log):
    log.write_text(shared_feed())
    ran = watch("--table", "a", "--rounds", 2, verify=False)
    assert (ran.code, ran.json["rounds"]["total"], "failed" in ran.err) == (0, 2, False)


@exhaustive
def test_a_table_that_never_appears_is_inconclusive_and_the_evidence_is_kept(watch, log, tmp_path):
    log.write_text(shared_feed())
    ran = watch("--table", "c", "--idle", 0.01)
    assert ran.code == 3 and "a, b" in ran.json["inconclusive"][0] and "The feed names a, b" in ran.err
    assert (tmp_path / "out/inputs/feed").read_text() == shared_feed()


@exhaustive
def test_a_count_of_cards_ends_with_its_round(watch, log, shoe):
    shift = shift_of(8)
    log.write_text(as_csv(rows_of(shift)))
    ran = watch("--count", len(draws_of(shift[:2])) + 1, *shoe(draws_of(shift)))
    assert (ran.code, ran.json["rounds"]["total"]) == (0, 3)


@exhaustive
def test_over_tcp_it_agrees_with_an_audit_and_every_command_reads_the_folder(watch, cli, tmp_path):
    rows = [row for number in (1, 2) for row in events(TWO_SEATS, number)]
    rows += events(changed(TWO_SEATS, "bet 2 20; bets-closed", "bets-closed; bet 2 20"), 3)
    rows += events(TWO_SEATS, 4)[:-5]
    with socket.create_server(("127.0.0.1", 0)) as server:
        connections = []

        def serve():
            connections.append(server.accept()[0])
            connections[0].sendall(as_lines(rows[6:]).encode())

        thread = threading.Thread(target=serve)
        thread.start()
        ran = watch("--rounds", 2, source=f"tcp://127.0.0.1:{server.getsockname()[1]}")
        thread.join()
        connections[0].close()
    assert (found(ran), "Round 3: failed" in ran.err) == ([("3", "procedure")], True)
    out = tmp_path / "out"
    again = cli("audit", out / "inputs/rounds.jsonl", "--profile", "live", "--from-round", 2, "--json")
    assert again.json["findings"] == ran.json["findings"]
    assert "LIVE-03" in cli("show", out, "3").out and cli("diff", out, out).code != 2


@exhaustive
def test_a_watch_is_resumed_in_the_middle_of_a_round(watch, cli, log, tmp_path, monkeypatch):
    text = as_csv(rows_of(shift_of(6, table="a")))
    log.write_text(text[: len(text) // 2])
    command = ("watch", "--profile", "live", "--log", log, "--out", tmp_path / "out", "--idle", 0.01)
    with monkeypatch.context() as crashing:
        crashing.setattr(WatchView, "news", lambda *_: 1 / 0)
        assert cli(*command, "--table", "a").code == 4
    log.write_text(text)
    refused = cli(*command, "--resume")
    assert refused.code == 2 and "--table" in refused.err
    ran = watch("--resume", "--table", "a", "--rounds", 6)
    assert (ran.code, ran.json["rounds"]["passed"]) == (0, 6)


def as_tens(text):
    for card in (rank + suit for rank in "JQK" for suit in "SHDC"):
        text = text.replace(card, "T" + card[1])
    return text


@exhaustive
@pytest.mark.parametrize("options", [(), ("--any-ten",)])
def test_any_ten_holds_live_and_in_the_verdict(watch, log, shoe, options):
    shift = shift_of(4)
    log.write_text(as_tens(as_csv(rows_of(shift))))
    ran = watch("--idle", 0.01, *shoe(draws_of(shift)), *options)
    assert (ran.code == 0, ran.err.count(": passed") == 4) == (bool(options),) * 2


@exhaustive
def test_a_plan_is_followed_in_rows_of_hands_that_write_any_ten(watch, cli, log, shoe, tmp_path):
    assert cli("plan", "--profile", "live", "--out", tmp_path / "plan").code == 0
    dealt = list(studio.planned_rounds(LIVE, load_plan(tmp_path / "plan/plan.json")))
    log.write_text(as_tens(as_text(own_rows([each.record for each in dealt], without=["rows"]))))
    draws = [
        (c, burn) for e in dealt for cards, burn in ((e.cards, False), (e.burned_after, True)) for c in cards
    ]
    ran = watch("--plan", tmp_path / "plan", "--any-ten", *shoe(draws))
    assert (ran.code, ran.json["scenarios"]["not_run"], ran.err.count(": passed")) == (0, 0, len(dealt))


@exhaustive
def test_rows_of_hands_that_may_be_half_a_round_blame_nobody(watch, grows, shoe):
    dealt = list(studio.ordinary_rounds(LIVE, 6, 3, ()))
    assert len(dealt[0].record["seats"]) > 1
    lines = as_text(own_rows([each.record for each in dealt], without=["rows"])).splitlines(keepends=True)
    grows("".join(lines[:2]), "".join(lines[2:]))
    draws = [
        (c, burn) for e in dealt for cards, burn in ((e.burned_before, True), (e.cards, False)) for c in cards
    ]
    ran = watch("--from-end", "--idle", 0.01, *shoe(draws))
    assert (ran.code, ran.json["rounds"]["passed"], ": failed" in ran.err) == (3, 5, False)


@exhaustive
def test_a_bench_file_names_the_mapping_and_its_table_selects_nothing(cli, tmp_path):
    for name in ("hand-rows.csv", "hand-rows.toml"):
        saved(tmp_path, (EXAMPLES / name).read_bytes(), name)
    bench = 'table = "By the door"\nprofile = "live"\nlog = "hand-rows.csv"\nmapping = "hand-rows.toml"\n'
    ran = cli(
        "watch",
        "--bench",
        saved(tmp_path, bench, "b.toml"),
        "--idle",
        0.01,
        "--json",
        "--out",
        tmp_path / "out",
    )
    audit = cli(
        "audit",
        tmp_path / "hand-rows.csv",
        "--mapping",
        tmp_path / "hand-rows.toml",
        "--profile",
        "live",
        "--json",
    )
    assert ran.json["rounds"] == audit.json["rounds"] and ran.json["rounds"]["passed"]


@exhaustive
def test_the_last_of_the_real_snapshots_is_left_out_and_the_third_is_not(watch, shared):
    mapping, log = EXAMPLES / "evolution-snapshots.toml", shared / "data/evolution-snapshots.jsonl"
    ran = watch("--set", "seat_order=descending", "--mapping", mapping, "--idle", 0.01, source=log)
    assert (found(ran), ran.json["rounds"]["passed"]) == ([("game-3", "record")], 3)
    assert "game-5" in json.dumps(ran.json["reasons"]) and "game-5" not in ran.err


@exhaustive
def test_a_backlog_is_read_whole_however_little_is_read_ahead(watch, log, monkeypatch):
    monkeypatch.setattr("shoecert.runs.watch.recording.AT_A_TERMINAL", Pace(backlog_characters=1))
    log.write_text(as_lines(rows_of(shift_of(60))))
    ran = watch("--idle", 1e-9)
    assert (ran.code, ran.json["rounds"]["total"], ran.err.count(": passed")) == (0, 60, 60)
