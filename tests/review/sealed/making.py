"""Evidence folders of every kind, and a forger's tools. Run as a module, it writes a release's kept folder."""

import io
import json
import shlex
import sys
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from shoecert.cli.main import run
from shoecert.core.resources import tool_version
from shoecert.evidence.manifest import hash_files, manifest_bytes
from shoecert.scenarios.planning.model import load_plan
from shoecert.tools import studio
from shoecert_engine.cards import DECK
from tests.support import flat, session, settled, write_log

KEPT = Path(__file__).parent / "kept"
HARDWARE = "--declare", "hardware"
"""Tests declare their own files so, since nothing else can reach a PASS."""
FEATURE = """\
Feature: Two small scenarios

  @play @LIVE-21
  Scenario: A blackjack pays three to two
    Given seat 1 stakes 10 and is dealt A K
    And the dealer shows 9 over a hidden 9
    Then seat 1 wins 15

  @play @LIVE-22
  Scenario: Twenty beats nineteen
    Given seat 1 stakes 10 and is dealt T K
    And the dealer shows 9 over a hidden T
    When seat 1 stands
    Then seat 1 wins 10
"""


def made(out, *arguments, answers=""):
    said = io.StringIO()
    with patch("sys.stdin", io.StringIO(answers)), redirect_stdout(said), redirect_stderr(said):
        assert run([*map(str, arguments), "--out", str(out)]) in (0, 1, 3), said.getvalue()
    return out


def recorded(folder, rounds=12, overpaid=True):
    records, events = session(settled(), rounds, seed=4)
    if overpaid:
        records[2]["seats"][0]["hands"][0]["returned"] = "777"
    (folder / "cards.txt").write_text("".join(f"{event.card}\n" for event in flat(events)))
    return (
        write_log(folder / "rounds.jsonl", records),
        "--shoe",
        folder / "cards.txt",
        "--protocol",
        "barcode",
    )


def dealt(profile, plan, stem, rounds=slice(None), faults=()):
    """The log and the shoe's cards of a planned shoe, as the simulated table deals it."""
    played = studio.planned_rounds(profile, load_plan(plan), faults)[rounds]
    cards = stem.with_suffix(".txt")
    cards.write_text("".join(f"{card}\n" for each in played for card in each.cards))
    return write_log(stem.with_suffix(".jsonl"), [each.record for each in played]), cards


def failing_audit(folder):
    return made(folder / "audit", "audit", *recorded(folder), "--profile", "live")


def one_of_each(folder, table):
    (folder / "small.feature").write_text(FEATURE)
    (folder / "order.txt").write_text("\n".join(DECK) + "\n")
    (folder / "read.txt").write_text("\n".join(["9C", *DECK[1:]]) + "\n")
    suite = ("spec", "run", "--profile", "live", "--features", folder / "small.feature")
    shoe = ("shoe", "test", folder / "read.txt", "--protocol", "barcode", "--order", folder / "order.txt")
    return [
        failing_audit(folder),
        made(
            folder / "watch",
            "watch",
            "--log",
            *recorded(folder, 6, False),
            "--profile",
            "live",
            "--idle",
            "0.2",
        ),
        made(folder / "suite", *suite, "--table", table, "--explore", "5", "--seed", "1"),
        made(folder / "checklist", "checklist", "--profile", "live", "--tags", "LIVE-01", answers="y\n" * 20),
        made(folder / "shoe", *shoe),
        made(folder / "firmware", "spec", "run", "--shoe", "emulator", "--protocol", "barcode"),
    ]


def simulated_table(command=(sys.executable, "-m", "shoecert")):
    return "exec:" + shlex.join([*command, "table", "emulate", "--fault", "blackjack-pays-6-to-5"])


def rehash(folder):
    (folder / "manifest.json").write_bytes(
        manifest_bytes(hash_files(folder, {"manifest.json", "signature.json"}))
    )


def forge(folder, name, change):
    """Edit a JSON file, and redo the hashes to match."""
    data = json.loads((folder / name).read_text())
    change(data)
    (folder / name).write_text(json.dumps(data))
    rehash(folder)


if __name__ == "__main__":
    import shutil

    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        made(Path("job"), "report", *one_of_each(Path(), simulated_table(["shoecert"])))
        KEPT.mkdir(exist_ok=True)
        shutil.make_archive(str(KEPT / tool_version()), "gztar", "job")
