"""The service as a whole: its tables apart, its links, its floor file, its index, and how it stops."""

import json
import shutil
import signal
import socket
import sqlite3

import pytest

from shoecert.floor import links, live_run
from shoecert.floor.data import is_unfinished
from shoecert.floor.service import Floor
from shoecert_drivers.journal import RESUME, Mark, read_journal
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_engine.errors import InputError
from tests.floor.studio import as_record, identities, play
from tests.processes import needs_posix, started, wait_until

pytestmark = pytest.mark.exhaustive
FAULT = ("win-pays-half",)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(links, "_SOON", 0.05)
    monkeypatch.setattr(live_run, "_PATIENCE_SECONDS", 0.05)


def test_a_table_with_no_round_has_not_passed(studio):
    studio.table(), studio.table("BJ-2", protocol=None)
    tables = studio.start().client.get("/api/tables").json()
    assert [(each["table"], each["verdict"], each["shoe"], each["rounds"]["total"]) for each in tables] == [
        ("BJ-1", "INCONCLUSIVE", "up", 0),
        ("BJ-2", "INCONCLUSIVE", None, 0),
    ]


def test_cards_before_the_first_round_rule_out_a_pass_live_as_they_do_sealed(studio):
    table = studio.table()
    studio.start()
    table.draw(["2C", "9D", "KH"])
    table.deal(play(6)[1:])
    assert table.status["verdict"] == "INCONCLUSIVE"
    studio.stop()
    assert table.results()[0]["verdict"] == "INCONCLUSIVE"


def test_a_shoe_that_is_silent_for_18_rounds_is_told_once_and_the_table_does_not_pass(studio, impatient):
    table, rounds = studio.table(), play(21)
    studio.start()
    table.deal(rounds[:3])
    table.reaches(verdict="PASS", shoe="up")
    table.deal(rounds[3:], heard=False)
    table.reaches(verdict="INCONCLUSIVE", shoe="silent")
    assert table.status["rounds"] == {"total": 21, "passed": 3, "failed": 0, "unchecked": 18, "void": 0}
    assert studio.webhook.gets("shoe-silent")["table"] == "BJ-1"
    studio.stop()
    assert [each["kind"] for each in studio.webhook.alerts] == ["shoe-silent"]


def test_rounds_dealt_while_the_service_was_stopped_are_unchecked_and_blame_no_shoe(
    studio, impatient, monkeypatch
):
    table, rounds = studio.table(), play(16)
    studio.start()
    table.deal(rounds[:2])
    studio.stop()
    monkeypatch.setattr(links, "_LAG_SECONDS", 0)
    monkeypatch.setattr(links, "_BACKLOG_SECONDS", 60)
    table.deal(rounds[2:7], heard=False, wait=False)
    studio.start()
    table.rounds -= 2
    table.deal(rounds[7:])
    table.reaches(rounds={"total": 14, "passed": 9, "failed": 0, "unchecked": 5, "void": 0}, shoe="up")
    studio.stop()
    assert [each["verdict"] for each in table.results()] == [
        "PASS",
        "INCONCLUSIVE",
    ] and studio.webhook.alerts == []


def test_a_feed_that_is_silent_while_cards_are_dealt_is_told_and_recovers(studio, impatient):
    table, rounds = studio.table(), play(9)
    studio.start()
    table.deal(rounds[:1])
    for each in rounds[1:]:
        table.draw(each.cards)
    table.reaches(verdict="INCONCLUSIVE", feed="silent", shoe="up")
    assert studio.webhook.gets("feed-silent")["round"] == "1"
    table.deal(rounds[1:], heard=False)
    table.reaches(verdict="PASS", feed="up", shoe="up")


def test_with_no_shoe_a_feed_is_silent_after_its_seconds(studio):
    table = studio.table(protocol=None, silent_seconds=1)
    studio.start()
    table.reaches(feed="silent")
    studio.webhook.gets("feed-silent")


def test_a_dead_port_a_missing_feed_and_a_bad_feed_leave_the_sound_table_alone(studio):
    port = free_port()
    dead = studio.table("dead", protocol=None, shoe=f"socket://127.0.0.1:{port}")
    dead.keys["protocol"] = "beetek"
    unplugged = studio.table("unplugged", protocol=None, shoe="/dev/ttyUSB-none")
    unplugged.keys["protocol"] = "beetek"
    lost, bad = studio.table("lost", protocol=None, log="later/feed.log"), studio.table("bad", protocol=None)
    off, sound = (
        studio.table("off", protocol=None, log=f"tcp://127.0.0.1:{free_port()}"),
        studio.table("sound"),
    )
    studio.start()
    bad.log.write_bytes(b'{"round": \xff\n' * 300 + b'{"round": "\\ud800", "dealer_id": "\\udc00"}\n')
    sound.deal(play(4))
    assert sound.status["verdict"] == "PASS"
    dead.reaches(shoe="down", feed="up"), unplugged.reaches(shoe="down"), off.reaches(feed="down")
    bad.reaches(lambda status: status["rounds"]["unchecked"] == 301, verdict="INCONCLUSIVE")
    assert "does not exist" in lost.status["problem"]
    assert wait_until(lambda: any("plug the adapter in" in each["text"] for each in studio.webhook.alerts))
    for kind in ("shoe-down", "feed-down", "not-watched", "record"):
        studio.webhook.gets(kind)
    for path in ("/", "/tables/bad", "/findings", "/dealers", "/metrics", "/healthz"):
        assert studio.client.get(path).status_code == 200
    dead.shoe = studio.stack.enter_context(EmulatedShoe(load_protocol("beetek"), port=port, patience=0))
    lost.log.parent.mkdir()
    for table in (dead, lost):
        table.deal(play(2))
        table.reaches(verdict="PASS", problem=None)
    studio.stop()
    assert studio.floor.all_sealed


def test_a_feed_server_that_starts_late_is_found(studio):
    port = free_port()
    table = studio.table(protocol=None, log=f"tcp://127.0.0.1:{port}")
    studio.start()
    with socket.create_server(("127.0.0.1", port)) as server, server.accept()[0] as feed:
        feed.sendall("".join(map(as_record, play(3))).encode())
        table.reaches(verdict="PASS", last_round="3")


def test_tables_that_share_a_feed_each_take_their_own_rounds(studio):
    one, two = (studio.table(name, protocol=None, log="all.jsonl") for name in ("A", "B"))
    studio.start()
    for name, rounds in (("A", play(3)), ("B", play(5, FAULT))):
        one.write("".join(json.dumps(each.record | {"table": name}) + "\n" for each in rounds))
    one.reaches(verdict="PASS", last_round="3"), two.reaches(verdict="FAIL", last_round="5")


def test_a_changed_floor_file_is_taken_without_disturbing_the_rest(studio):
    kept, changed, removed = (studio.table(name) for name in ("kept", "changed", "removed"))
    studio.start()
    rounds = play(4)
    for table in studio.tables:
        table.deal(rounds[:2])
    studio.tables.remove(removed)
    added, changed.keys["operator"] = studio.table("added"), "second shift"
    studio.save()
    assert wait_until(lambda: removed.results() and changed.results() and len(changed.folders()) == 2)
    for table in (kept, changed, added):
        table.reaches(activity="watching", shoe="up")
        table.deal(rounds[table.rounds :])
        assert table.status["verdict"] == "PASS"
    assert len(kept.folders()) == 1 and studio.client.get("/api/tables/removed").status_code == 404


@pytest.mark.parametrize(
    ("text", "cause"), [("[[table]]\nprotocl = 1", "did you mean 'protocol'"), ("", "empty")]
)
def test_a_broken_floor_file_is_said_and_changes_nothing(studio, text, cause):
    table = studio.table()
    studio.start()
    studio.file.write_text(text)
    assert cause in studio.webhook.gets("floor-file")["text"]
    assert "was not taken" in studio.client.get("/").text
    table.deal(play(2))
    studio.save()
    assert wait_until(lambda: "was not taken" not in studio.client.get("/").text)
    assert len(table.folders()) == 1


def test_cards_that_no_round_accounts_for_still_count_once_their_folder_is_sealed(studio):
    table, rounds = studio.table(), play(3)
    studio.start()

    def seal(shift):
        table.keys["operator"] = f"shift {shift}"
        studio.save()
        assert wait_until(lambda: len(studio.floor.index.runs()) == shift and len(table.folders()) > shift)
        table.reaches(activity="watching", in_play=False)

    table.deal(rounds[:1])
    seal(1)
    table.draw(rounds[1].cards)
    table.reaches(in_play=True, verdict="PASS")
    seal(2)
    table.deal(rounds[2:])
    assert [each["verdict"] for each in table.results()] == ["PASS", "INCONCLUSIVE"]
    table.reaches(verdict="INCONCLUSIVE")


def test_a_disk_that_is_filling_is_told(studio):
    studio.keys["min_free_mb"] = 10**12
    assert studio.start().webhook.gets("disk-low")["table"] is None
    assert "nearly full" in studio.client.get("/").text


def test_a_full_disk_stops_a_table_until_there_is_room_and_loses_no_logged_round(studio, monkeypatch):
    table, rounds = studio.table(protocol=None), play(4)
    studio.start()
    table.deal(rounds[:2])

    def full(*_):
        raise OSError("No space left on device")

    with monkeypatch.context() as disk:
        disk.setattr("shoecert_drivers.journal.JournalWriter._put", full)
        table.deal(rounds[2:], wait=False)
        table.reaches(lambda status: "No space" in (status["problem"] or ""), verdict="INCONCLUSIVE")
    table.reaches(lambda status: status["rounds"]["passed"] == 4, verdict="PASS", problem=None)


def test_one_data_folder_takes_one_service(studio):
    studio.start()
    with pytest.raises(InputError, match="in use by another"):
        Floor(studio.file, studio.data)


@pytest.mark.parametrize("loss", ["deleted", "damaged", "newer", "asked"])
def test_the_index_is_built_again_from_the_folders_with_its_acknowledgements(studio, loss):
    table = studio.table(protocol=None)
    studio.start()
    table.deal(play(3, FAULT))
    seen = studio.findings()[0]["id"]
    studio.client.post(f"/findings/{seen}", data={"note": "Repaid at the desk."})
    before = studio.findings()
    studio.stop()
    index = studio.data / "index.sqlite"
    if loss == "deleted":
        index.unlink()
    elif loss == "damaged":
        index.write_bytes(b"not a database" * 100)
    else:
        with sqlite3.connect(index) as db:
            db.execute("PRAGMA user_version = 9" if loss == "newer" else "DELETE FROM findings")
        db.close()
    studio.start(reindex=loss == "asked")
    assert wait_until(studio.findings)
    states = [
        {each["id"]: (each["state"], each["message"]) for each in found}
        for found in (before, studio.findings())
    ]
    assert states[0] == states[1] and states[1][seen][0] == "acknowledged"
    assert "Repaid at the desk." in studio.client.get(f"/findings/{seen}").text
    assert len(studio.webhook.alerts) == min(len(before), 8) + (len(before) > 8)


def test_a_folder_that_was_moved_away_leaves_the_history_and_is_not_read_again(studio):
    table = studio.table(protocol=None)
    studio.start()
    table.deal(play(3, FAULT))
    studio.stop()
    shutil.move(table.folders()[0], studio.folder / "archive")
    studio.start()
    assert wait_until(lambda: not studio.findings())
    table.rounds = 0
    table.deal(play(4)[3:])
    assert table.status["rounds"]["total"] == 1


def serve(studio):
    process = studio.stack.enter_context(started("serve", studio.save(), "--port", 0, "--data", studio.data))
    studio.connect(next(word for word in process.stdout.readline().split() if word.startswith("http")))
    return process


@needs_posix
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_after_kill_9_nothing_received_is_lost_and_the_gap_is_marked(studio, cli, stop):
    table, rounds = studio.table(), play(14, FAULT)
    process = serve(studio)
    table.deal(rounds[:5])
    before = studio.findings()
    process.kill(), process.wait()
    table.deal(rounds[5:8], heard=False, wait=False)
    process = serve(studio)
    table.deal(rounds[8:])
    live = studio.findings()
    process.send_signal(stop)
    assert process.wait() == 0
    assert all({"time", "level", "event"} <= json.loads(line).keys() for line in process.stderr)
    (folder,), (result,) = table.folders(), table.results()
    assert not is_unfinished(folder) and cli("verify", folder).code == 0
    assert result["rounds"]["total"] == 14 and "link to the shoe was down" in " ".join(result["inconclusive"])
    assert any(
        isinstance(e, Mark) and e.kind == RESUME for e in read_journal(folder / "inputs/watch.journal")
    )
    assert {each["id"] for each in before} <= {each["id"] for each in live} and before
    assert identities(live) == identities(result["findings"])
    assert {each["kind"] for each in result["findings"]} == {"payout"}
    alerted = [each["finding"] for each in studio.webhook.alerts if each["finding"]]
    assert len(alerted) == len(set(alerted))


@needs_posix
def test_what_a_crash_left_is_sealed_though_its_table_has_changed_or_gone(studio):
    changed, gone = studio.table("changed"), studio.table("gone")
    process = serve(studio)
    for table in studio.tables:
        table.deal(play(2))
    process.kill(), process.wait()
    studio.tables.remove(gone)
    changed.keys["set"] = changed.keys["set"] | {"decks": 6}
    studio.start()
    assert wait_until(lambda: changed.results() and gone.results())
    assert [each.results()[0]["rounds"]["passed"] for each in (changed, gone)] == [2, 2]
    assert changed.results()[0]["verdict"] == "INCONCLUSIVE"


@needs_posix
def test_the_demo_needs_nothing_and_has_faults_to_find(studio):
    process = studio.stack.enter_context(started("serve", "--demo", "--port", 0))
    studio.connect(next(word for word in process.stdout.readline().split() if word.startswith("http")))
    assert wait_until(lambda: {"payout", "dealer", "shoe"} <= {each["kind"] for each in studio.findings()})
    verdicts = {each["table"]: each["verdict"] for each in studio.client.get("/api/tables").json()}
    assert {name for name, verdict in verdicts.items() if verdict == "FAIL"} == {"BJ-2", "BJ-4", "BJ-6"}
    process.terminate()
    assert process.wait() == 0


@needs_posix
def test_ports_work_with_over_a_thousand_files_open(studio):
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 4096)), hard))
    tables = studio.table("socket"), studio.table("pty", transport="pty")
    studio.start().stop()
    for _ in range(1100):
        studio.stack.enter_context(studio.file.open())
    studio.start()
    for table in tables:
        table.deal(play(2))
        assert table.status["verdict"] == "PASS"
