"""A signal to stop acts as Ctrl-C does, and no process is left behind."""

import json
import os
import signal
import sys

import psutil
import pytest

from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.protocols import load_protocol
from tests.processes import needs_posix, read_until, started, still_running, wait_until
from tests.support import hand, round_of, sampled, seat, write_log

pytestmark = needs_posix
exhaustive = pytest.mark.exhaustive


def rounds(count, returned="20"):
    return [round_of("T 8", seat(hand("T T", "stand", returned)), number=n + 1) for n in range(count)]


def watch(folder, returned="20", **options):
    log = write_log(folder / "log.jsonl", rounds(2, returned))
    return started("watch", "--profile", "live", "--log", log, "--out", folder / "out", "--json", **options)


@pytest.mark.parametrize("name", sampled(["SIGTERM", "SIGHUP"]))
def test_a_watch_ends_with_its_verdict_however_often_it_is_signalled(cli, tmp_path, name):
    # As a job in the background does, it ignores Ctrl-C.
    with watch(tmp_path, ignoring=[signal.SIGINT]) as process:
        read_until(process.stderr, "Round 2")
        wait_until(lambda: process.send_signal(getattr(signal, name)) or process.poll() is not None)
        assert (process.returncode, json.load(process.stdout)["rounds"]["passed"]) == (0, 2)
    assert cli("verify", tmp_path / "out").code == 0


@exhaustive
def test_a_watch_under_nohup_goes_on(tmp_path):
    with watch(tmp_path, "0", ignoring=[signal.SIGHUP]) as process:
        read_until(process.stderr, "Round 2")
        process.send_signal(signal.SIGHUP)
        with (tmp_path / "log.jsonl").open("a") as log:
            print(json.dumps(rounds(3)[2]), file=log)
        read_until(process.stderr, "Round 3")
        process.terminate()
        assert process.wait(60) == 1


@exhaustive
def test_a_checklist_whose_terminal_is_closed_is_sealed(cli, tmp_path):
    ours, theirs = os.openpty()
    terminal = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with started("checklist", "--profile", "live", "--out", tmp_path / "out", **terminal) as process:
        os.close(theirs)
        with os.fdopen(ours, errors="replace") as screen:
            read_until(screen, "Each answer is saved")
        assert process.wait(60) == 3
    assert cli("verify", tmp_path / "out").code == 0


@exhaustive
def test_a_shoe_test_ends_with_the_cards_that_had_come(cli, tmp_path):
    with EmulatedShoe(load_protocol("beetek"), "socket") as shoe:
        test = ("shoe", "test", shoe.source, "--protocol", "beetek", "--decks", 1, "--out", tmp_path / "out")
        with started(*test, "--json", ignoring=[signal.SIGINT]) as process:
            read_until(process.stderr, "Listening")
            for card in ("QC", "2H", "9D"):
                shoe.draw(card)
            process.terminate()
            assert (json.load(process.stdout)["cards"]["read"], process.wait(60)) == (3, 3)
    assert cli("verify", tmp_path / "out").code == 0


@exhaustive
@pytest.mark.parametrize(
    ("command", "ready", "code"),
    [
        ("shoe emulate --protocol beetek --decks 1", "Waiting", 0),
        ("table deal --log log.jsonl", "Waiting", 0),
        ("table emulate --listen 0", "Listening", 130),
    ],
)
def test_an_emulator_ends_as_on_ctrl_c(tmp_path, command, ready, code):
    with started(*command.split(), cwd=tmp_path) as process:
        read_until(process.stderr, ready)
        process.terminate()
        assert process.wait(60) == code


@exhaustive
@pytest.mark.parametrize(
    ("end", "code"),
    [
        (lambda parent, _: parent.terminate(), 130),
        (lambda parent, _: os.killpg(parent.pid, signal.SIGTERM), 130),
        (lambda parent, _: os.killpg(parent.pid, signal.SIGINT), 130),
        (lambda parent, _: parent.kill(), -9),
        (lambda _, workers: workers[0].kill(), 4),
    ],
    ids=["parent", "group", "Ctrl-C", "parent killed", "worker killed"],
)
def test_no_worker_is_left(tmp_path, end, code):
    log, line = tmp_path / "log.jsonl", json.dumps(rounds(1)[0]) + "\n"
    log.write_text("".join(line.replace('"round": "1"', f'"round": "{n}"') for n in range(100_000)))
    with started("audit", log, "--profile", "live", "--jobs", 2) as process:
        children = psutil.Process(process.pid).children
        assert wait_until(lambda: len(children(recursive=True)) >= 2)
        end(process, workers := children(recursive=True)[::-1])
        assert (process.wait(60), still_running(workers)) == (code, [])
        assert "Traceback" not in process.stderr.read()


@exhaustive
@pytest.mark.parametrize(("name", "code"), [("SIGTERM", 130), ("SIGKILL", -9)])
def test_no_adapter_is_left(tmp_path, name, code):
    (tmp_path / "hangs.py").write_text("import time; input(); open('asked', 'w'); time.sleep(600)")
    table = f"exec:'{sys.executable}' hangs.py"
    with started(
        "spec", "run", "--tags", "LIVE-15", "--table", table, "--timeout", 600, cwd=tmp_path
    ) as process:
        assert wait_until((tmp_path / "asked").exists)
        children = psutil.Process(process.pid).children()
        process.send_signal(getattr(signal, name))
        assert (process.wait(60), still_running(children)) == (code, [])
