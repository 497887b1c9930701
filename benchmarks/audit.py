"""The audit's speed against a bare json.loads, and how its time and memory grow. Needs a Unix."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from shoecert import load_profile
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_drivers.tables.simulated import play_session

MOST_CLEAN, MOST_WITH_FAULTS, MOST_GROWTH, MOST_MEGABYTES = 8, 25, 11, 300
FAULTS = 20
SOUND_RUNS = 3
"""The limit for a sound log is close, so its figures are the median of this many runs."""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    failed: int
    passed: int


def write_files(folder: Path, rounds: int) -> None:
    """A sound log and its capture, the same with faults, and both cut to a tenth."""
    encoder, chooser = load_protocol("beetek").encoder(), random.Random(1)
    faulty = set(chooser.sample(range(rounds), FAULTS))
    parts: dict[str, list[bytes]] = {name: [] for name in ("sound", "wrong", "shoe", "faulty", "foreign")}
    for number, played in enumerate(play_session(load_profile("live").values, rounds, 1)):
        burns = b"".join(encoder.card(card, True) for card in played.burned)
        sent = [encoder.card(card) for card in played.cards]
        parts["shoe"].append(burns + b"".join(sent))
        if number in faulty:
            misread = encoder.card("2S" if played.cards[2] != "2S" else "3S")
            sent[2] = chooser.choice([b"", sent[2] * 2, misread])
        parts["faulty"].append(burns + b"".join(sent))
        parts["sound"].append(json.dumps(played.record).encode() + b"\n")
        played.record["seats"][0]["hands"][0]["returned"] = "0.07"
        parts["wrong"].append(json.dumps(played.record).encode() + b"\n")
    for played in play_session(load_profile("live").values, rounds, 2):
        parts["foreign"].append(b"".join(encoder.card(card) for card in played.cards))
    for name, pieces in parts.items():
        (folder / name).write_bytes(b"".join(pieces))
        (folder / f"{name}-tenth").write_bytes(b"".join(pieces[: rounds // 10]))


def parse_seconds(log: Path) -> float:
    began = time.process_time()
    with log.open(encoding="utf-8") as file:
        for line in file:
            json.loads(line)
    return time.process_time() - began


def audit(log: Path, shoe: Path) -> Run:
    """The whole command, start-up included."""
    command = [sys.executable, "-m", "shoecert", "audit", log, "--profile", "live", "--json"]
    with subprocess.Popen(
        [*command, "--shoe", shoe, "--protocol", "beetek"], stdout=subprocess.PIPE
    ) as process:
        rounds = json.load(process.stdout)["rounds"]
        usage = os.wait4(process.pid, 0)[2]
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Run(usage.ru_utime + usage.ru_stime, kilobytes / 1024, rounds["failed"], rounds["passed"])


def compared(log: Path, shoe: Path) -> tuple[float, float, Run]:
    """Its time against json.loads, and against a tenth of the rounds."""
    before = parse_seconds(log)
    small, run = audit(Path(f"{log}-tenth"), Path(f"{shoe}-tenth")), audit(log, shoe)
    return 2 * run.seconds / (before + parse_seconds(log)), run.seconds / small.seconds, run


def measure(folder: Path, rounds: int) -> Sequence[bool]:
    met = []
    for title, log, shoe, times, most, failed in (
        ("sound", "sound", "shoe", SOUND_RUNS, MOST_CLEAN, 0),
        (f"{FAULTS} reader faults", "sound", "faulty", 1, MOST_WITH_FAULTS, FAULTS),
        ("every round fails", "wrong", "shoe", 1, None, rounds),
        ("another table's capture", "sound", "foreign", 1, None, None),
    ):
        runs = sorted(compared(folder / log, folder / shoe) for _ in range(times))
        ratio, _, run = runs[times // 2]
        growth = median(each for _, each, _ in runs)
        print(
            f"{title:24} {run.seconds:6.1f} s  {ratio:5.1f} x json.loads  {growth:4.1f} x a tenth of the rounds  "
            f"{run.megabytes:4.0f} MB  {run.failed:,} failed, {run.passed:,} passed",
            flush=True,
        )
        met += [ratio <= (most or ratio), growth <= MOST_GROWTH, run.megabytes < MOST_MEGABYTES]
        met.append(run.passed == 0 if failed is None else run.failed == failed)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200_000)
    parser.add_argument("--write", type=Path, metavar="DIR", help="only write the inputs, for a profiler")
    arguments = parser.parse_args()
    if arguments.write:
        arguments.write.mkdir(parents=True, exist_ok=True)
        write_files(arguments.write, arguments.rounds)
        return 0
    with tempfile.TemporaryDirectory() as folder:
        # In a process of its own: a child starts with its parent's peak memory.
        subprocess.run(
            [sys.executable, __file__, "--rounds", str(arguments.rounds), "--write", folder], check=True
        )
        return 0 if all(measure(Path(folder), arguments.rounds)) else 1


if __name__ == "__main__":
    sys.exit(main())
