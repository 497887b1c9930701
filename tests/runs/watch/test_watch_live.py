"""A watch in a process of its own, on an emulated shoe, ended and interrupted as in a studio."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from shoecert import load_profile
from shoecert.tools import studio
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.protocols import load_protocol

pytestmark = pytest.mark.usefixtures("needs_pty")
# A test run in the background inherits an ignored SIGINT.
SHOECERT = (
    sys.executable,
    "-c",
    "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
    "from shoecert.cli.main import main; main()",
)


class Watch:
    def __init__(self, process):
        self.process = process

    def until(self, text):
        for line in self.process.stderr:
            if line.startswith(text):
                return line
        raise AssertionError(f"the watch ended before it said {text!r}")

    def result(self):
        result = json.loads(self.process.communicate()[0])
        assert self.process.returncode == {"PASS": 0, "FAIL": 1, "INCONCLUSIVE": 3}[result["verdict"]]
        return result


@contextmanager
def watching(shoe, folder, *more):
    command = [*SHOECERT, "watch", "--profile", "live", "--protocol", "beetek", "--json"]
    command += ["--shoe", shoe.source, "--log", folder / "rounds.jsonl", "--out", folder / "evidence", *more]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            watch = Watch(process)
            watch.until("Watching")
            yield watch
        finally:
            process.kill()


def rounds(count):
    return list(studio.ordinary_rounds(load_profile("live"), count, 3, ()))


def draw(shoe, dealt):
    for each in dealt:
        for card in each.burned_before:
            shoe.draw(card, burn=True)
        for card in each.cards:
            shoe.draw(card)


def log(folder, dealt):
    with (folder / "rounds.jsonl").open("a", encoding="utf-8") as file:
        file.writelines(json.dumps(each.record) + "\n" for each in dealt)


def test_either_stream_may_lead_and_an_audit_of_the_recording_agrees(tmp_path, cli):
    dealt = rounds(12)
    dealt[7].record["seats"][0]["hands"][0]["returned"] = "9999"
    del dealt[2].cards[3]
    with EmulatedShoe(load_protocol("beetek")) as shoe, watching(shoe, tmp_path) as watch:
        draw(shoe, dealt[:6])
        log(tmp_path, dealt)
        watch.until("Round 3: failed")
        draw(shoe, dealt[6:])
        watch.until("Round 12: passed")
        watch.process.send_signal(signal.SIGINT)
        result = watch.result()
    assert [(f["round"], f["kind"]) for f in result["findings"]] == [("3", "shoe"), ("8", "payout")]
    assert result["rounds"] == {"total": 12, "passed": 10, "failed": 2, "unchecked": 0, "void": 0}
    inputs = tmp_path / "evidence/inputs"
    again = cli(
        "audit", inputs / "rounds.jsonl", "--profile", "live", "--shoe", inputs / "watch.journal", "--json"
    )
    assert again.json["findings"] == result["findings"]


@pytest.mark.exhaustive
def test_a_killed_watch_is_resumed_with_nothing_lost(tmp_path):
    dealt = rounds(9)
    dealt[1].record["seats"][0]["hands"][0]["returned"] = "9999"
    with EmulatedShoe(load_protocol("beetek")) as shoe:
        with watching(shoe, tmp_path) as watch:
            draw(shoe, dealt[:1])
            log(tmp_path, dealt[:1])
            assert watch.until("Round 1") == "Round 1: passed\n"
            draw(shoe, dealt[1:4])
            log(tmp_path, dealt[1:4])
            watch.until("Round 4: passed")
        assert (tmp_path / "evidence/UNFINISHED.txt").exists()
        with watching(shoe, tmp_path, "--resume", "--rounds", "9") as watch:
            draw(shoe, dealt[4:])
            log(tmp_path, dealt[4:])
            result = watch.result()
    assert [(f["round"], f["kind"]) for f in result["findings"]] == [("2", "payout")]
    assert (result["rounds"]["total"], result["rounds"]["failed"]) == (9, 1)
    assert result["rounds"]["passed"] >= 7


@pytest.mark.exhaustive
def test_a_pulled_cable_costs_the_rounds_dealt_meanwhile_and_blames_nobody(tmp_path):
    dealt = rounds(10)
    with (
        EmulatedShoe(load_protocol("beetek"), "socket") as shoe,
        watching(shoe, tmp_path, "--rounds", "10") as watch,
    ):
        draw(shoe, dealt[:3])
        log(tmp_path, dealt[:3])
        watch.until("Round 3: passed")
        shoe.disconnect()
        log(tmp_path, dealt[3:])
        draw(shoe, dealt[4:])
        result = watch.result()
    assert (result["verdict"], result["findings"]) == ("INCONCLUSIVE", [])
    assert result["rounds"]["passed"] >= 8
