"""How the time and memory of an audit grow with an event log and its ledger. Needs a Unix."""

import argparse
import csv
import heapq
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from shoecert import load_profile
from shoecert_drivers.tables.simulated import play_shift
from shoecert_drivers.tables.simulated.shift import EVENT_COLUMNS, LEDGER_COLUMNS

MOST_GROWTH, MOST_MEGABYTES = 11, 300
TABLES = ("bj-1", "bj-2", "bj-3")
Row = dict[str, str]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    verdict: str
    rounds: int
    transactions: int


def table_events(seed: int, events: int, post: Callable[[Iterable[Row]], object]) -> Iterator[Row]:
    """Whole rounds, until there are that many events. Each round's transactions are posted as it ends."""
    for played in play_shift(load_profile("live").terms, events, seed, table=TABLES[seed], void_share=0.01):
        yield from played.events
        post(played.transactions)
        events -= len(played.events)
        if events <= 0:
            return


def write_files(folder: Path, events: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (
        (folder / "events.csv").open("w", encoding="utf-8", newline="") as log_file,
        (folder / "ledger.csv").open("w", encoding="utf-8", newline="") as ledger_file,
    ):
        log, ledger = csv.DictWriter(log_file, EVENT_COLUMNS), csv.DictWriter(ledger_file, LEDGER_COLUMNS)
        log.writeheader()
        ledger.writeheader()
        tables = [
            table_events(seed, -(-events // len(TABLES)), ledger.writerows) for seed in range(len(TABLES))
        ]
        log.writerows(heapq.merge(*tables, key=itemgetter("time")))


def audit(folder: Path) -> Run:
    """The whole command, start-up included."""
    command = [
        sys.executable,
        "-m",
        "shoecert",
        "audit",
        folder / "events.csv",
        "--profile",
        "live",
        "--json",
    ]
    with subprocess.Popen([*command, "--ledger", folder / "ledger.csv"], stdout=subprocess.PIPE) as process:
        result = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    megabytes = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    reconciled = next(reason["fields"] for reason in result["reasons"] if reason["code"] == "ledger")
    seconds = usage.ru_utime + usage.ru_stime
    return Run(seconds, megabytes, result["verdict"], reconciled["rounds"], reconciled["transactions"])


def measure(folder: Path, events: int) -> Run:
    # In a process of its own: a child starts with its parent's peak memory.
    subprocess.run([sys.executable, __file__, "--events", str(events), "--write", folder], check=True)
    run = audit(folder)
    print(
        f"{events:12,} events  {run.seconds:6.1f} s  {run.megabytes:4.0f} MB  {run.verdict}, "
        f"with {run.transactions:,} transactions in {run.rounds:,} rounds",
        flush=True,
    )
    return run


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=10_000_000)
    parser.add_argument("--write", type=Path, metavar="DIR", help="only write the inputs, for a profiler")
    arguments = parser.parse_args()
    if arguments.write:
        write_files(arguments.write, arguments.events)
        return 0
    with tempfile.TemporaryDirectory() as folder:
        small, run = measure(Path(folder), arguments.events // 10), measure(Path(folder), arguments.events)
    growth = run.seconds / small.seconds
    print(f"{growth:.1f} x the time of a tenth of the events")
    passed = small.verdict == run.verdict == "PASS"
    return 0 if passed and growth <= MOST_GROWTH and run.megabytes < MOST_MEGABYTES else 1


if __name__ == "__main__":
    sys.exit(main())
