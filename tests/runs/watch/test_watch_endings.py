"""When a watch ends, and that its verdict does not depend on what had been read by then."""

import errno
import io
import json
import threading

import pytest

from shoecert import load_profile
from shoecert.cli.views.watch import WatchView
from shoecert.runs.watch.streams import Streams
from shoecert.tools import studio
from shoecert_drivers.journal import JournalWriter
from shoecert_drivers.logs.feed import Feed
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.protocols import load_protocol
from tests.support import write_log

BEETEK = load_protocol("beetek")


@pytest.fixture
def dealt():
    return list(studio.ordinary_rounds(load_profile("live"), 12, 3, ()))


@pytest.fixture
def log(tmp_path):
    return tmp_path / "rounds.jsonl"


@pytest.fixture
def watch(cli, log, tmp_path):
    return lambda *more: cli(
        "watch", "--profile", "live", "--log", log, "--json", "--out", tmp_path / "out", *more
    )


@pytest.fixture
def watch_shoe(watch, monkeypatch):
    def watch_shoe(sent, *more):
        start = WatchView.start
        with EmulatedShoe(BEETEK) as shoe:
            monkeypatch.setattr(WatchView, "start", lambda *given: (shoe.send(sent), start(*given))[1])
            return watch("--shoe", shoe.source, "--protocol", "beetek", *more)

    return watch_shoe


def records(dealt):
    return [each.record for each in dealt]


def stream(dealt):
    encoder = BEETEK.encoder()
    return b"".join(
        encoder.card(card, burn)
        for each in dealt
        for cards, burn in ((each.burned_before, True), (each.cards, False))
        for card in cards
    )


def overpay(dealt):
    dealt[-1].record["seats"][0]["hands"][0]["returned"] = "9999"


@pytest.mark.parametrize("bound", [("--rounds", 13), ("--count", 1000)])
def test_a_table_that_falls_silent_before_the_bound_does_not_pass(watch, cli, dealt, log, tmp_path, bound):
    write_log(log, records(dealt))
    (tmp_path / "shoe").write_bytes(stream(dealt))
    ran = watch("--shoe", tmp_path / "shoe", "--protocol", "beetek", "--idle", 0.01, *bound)
    assert (ran.code, ran.json["rounds"]["passed"]) == (3, 12)
    assert "ended sooner" in ran.json["inconclusive"][0]
    assert cli("verify", tmp_path / "out").code == 0


def test_a_log_is_read_through_however_short_the_idle_time(watch, dealt, log):
    overpay(dealt)
    write_log(log, [record | {"note": "x" * 70_000} for record in records(dealt)])
    ran = watch("--idle", 1e-9)
    assert (ran.code, ran.json["rounds"]["total"], ran.json["rounds"]["failed"]) == (1, 12, 1)


def test_a_record_needs_no_line_end_to_count(watch, dealt, log):
    log.write_text("\n".join(map(json.dumps, records(dealt))))
    ran = watch("--rounds", 12, "--idle", 20)
    assert (ran.code, "Round 12: passed" in ran.err) == (0, True)


def test_a_record_is_counted_once_though_its_line_end_comes_later(watch, dealt, log, monkeypatch):
    lines, news = [json.dumps(record) for record in records(dealt[:3])], WatchView.news
    log.write_text(lines.pop(0))

    def write_the_next(view, told):
        news(view, told)
        with log.open("a") as file:
            file.write("\n" + lines.pop(0) if lines else "")

    monkeypatch.setattr(WatchView, "news", write_the_next)
    ran = watch("--rounds", 3, "--idle", 20)
    assert (ran.code, ran.err.count(": passed")) == (0, 3)


@pytest.mark.parametrize(("logged", "drawn"), [(12, 4), (3, 12)])
def test_a_count_ends_with_its_round_whichever_stream_is_ahead(watch_shoe, dealt, log, logged, drawn):
    write_log(log, records(dealt[:logged]))
    count = sum(len(each.burned_before) + len(each.cards) for each in dealt[:2]) + 1
    ran = watch_shoe(stream(dealt[:drawn]), "--count", count, "--idle", 20)
    assert (ran.code, ran.json["rounds"]["total"]) == (0, 3)


def test_a_misread_in_the_last_round_needs_no_silence_to_be_judged(watch_shoe, dealt, log, monkeypatch):
    monkeypatch.setattr(Streams, "shoe_quiet_for", 0)
    write_log(log, records(dealt))
    del dealt[1].cards[2]
    ran = watch_shoe(stream(dealt), "--rounds", 2)
    assert [(f["round"], f["kind"]) for f in ran.json["findings"]] == [("2", "shoe")]


def test_ctrl_c_judges_all_that_had_arrived(watch, dealt, log, monkeypatch):
    overpay(dealt)
    write_log(log, records(dealt))

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Streams, "_pump", lambda *_: None)
    monkeypatch.setattr(Streams, "next", interrupt)
    assert watch().code == 1


def test_a_failure_to_record_is_not_lost_to_ctrl_c(watch, dealt, log, monkeypatch):
    write_log(log, records(dealt))
    failing = threading.Event()

    def fail(*_):
        if threading.current_thread() is not threading.main_thread():
            failing.set()
            raise OSError(errno.ENOSPC, "No space left on device")

    def interrupt(*_):
        failing.wait()
        raise KeyboardInterrupt

    monkeypatch.setattr(Feed, "poll", fail)
    monkeypatch.setattr(Streams, "next", interrupt)
    assert watch().code == 4


@pytest.fixture
def full_disk(monkeypatch):
    class Full(io.FileIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    create = JournalWriter.create

    def filling_up(path, metadata):
        create(path, metadata).close()
        return JournalWriter(Full(path, "a"), path)

    monkeypatch.setattr(JournalWriter, "create", filling_up)


@pytest.mark.parametrize("command", ["watch", "checklist", "shoe test", "spec run"])
@pytest.mark.exhaustive
def test_a_full_disk_stops_a_run_that_had_started(cli, dealt, log, tmp_path, full_disk, command):
    write_log(log, records(dealt))
    with EmulatedShoe(BEETEK) as shoe:
        arguments = {
            "watch": ("--profile", "live", "--log", log),
            "checklist": ("--profile", "live", "--tags", "LIVE-01"),
            "shoe test": (shoe.source, "--protocol", "beetek", "--decks", 1, "--idle", 0.01),
            "spec run": ("--shoe", "emulator", "--protocol", "beetek", "--tags", "SHOE-03"),
        }
        ran = cli(*command.split(), *arguments[command], "--out", tmp_path / "out")
    assert (ran.code, "No space left" in ran.err) == (4, True)
    assert (tmp_path / "out/UNFINISHED.txt").exists() and not (tmp_path / "out/result.json").exists()
