"""How soon a watch gives a round's verdict, and whether its memory stays flat. Linux only: it reads /proc."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from shoecert import load_profile
from shoecert.tools import studio
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.protocols import load_protocol

MOST_SECONDS, MOST_GROWTH, TIMED_ROUNDS = 0.1, 1.25, 300
# A table deals no faster than it is watched. Without a bound, this would measure the backlog.
MOST_AHEAD = 200


@contextmanager
def bench() -> Iterator[tuple[EmulatedShoe, TextIO, subprocess.Popen[str]]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        EmulatedShoe(load_protocol("beetek"), "pty") as shoe,
        Path(folder, "rounds.jsonl").open("w", encoding="utf-8") as log,
    ):
        command = [sys.executable, "-m", "shoecert", "watch", "--profile", "live", "--protocol", "beetek"]
        command += ["--shoe", shoe.source, "--log", log.name, "--out", f"{folder}/evidence"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as watch:
            try:
                watch.stderr.readline()
                yield shoe, log, watch
            finally:
                watch.kill()


def expect_pass(watch: subprocess.Popen[str], number: int) -> None:
    if (line := watch.stderr.readline()) != f"Round {number}: passed\n":
        sys.exit(f"round {number} should have passed, but the watch said {line!r}")


def latencies() -> list[float]:
    """The last input is the log's line in odd rounds, and the last card in even ones."""
    seconds = []
    with bench() as (shoe, log, watch):
        for number, dealt in enumerate(studio.ordinary_rounds(load_profile("live"), TIMED_ROUNDS, 1, ()), 1):
            for card in dealt.burned_before:
                shoe.draw(card, burn=True)
            for card in dealt.cards[:-1]:
                shoe.draw(card)
            inputs = [
                lambda dealt=dealt: shoe.draw(dealt.cards[-1]),
                lambda dealt=dealt: print(json.dumps(dealt.record), file=log, flush=True),
            ]
            first, last = inputs if number % 2 else inputs[::-1]
            first()
            time.sleep(0.013)
            began = time.perf_counter()
            last()
            expect_pass(watch, number)
            seconds.append(time.perf_counter() - began)
    return seconds


def resident_pages(rounds: int) -> tuple[int, int]:
    """After a tenth of the rounds, and after all."""
    room, pages = threading.Semaphore(MOST_AHEAD), []
    with bench() as (shoe, log, watch):
        play = studio.ordinary_rounds(load_profile("live"), rounds, 2, ())
        threading.Thread(target=studio.deal, args=(play, shoe, log, room.acquire), daemon=True).start()
        for number in range(1, rounds + 1):
            expect_pass(watch, number)
            room.release()
            if number in (rounds // 10, rounds):
                pages.append(int(Path(f"/proc/{watch.pid}/statm").read_text("ascii").split()[1]))
    return pages[0], pages[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100_000)
    rounds = parser.parse_args().rounds
    seconds = latencies()
    median, worst = statistics.median(seconds), max(seconds)
    print(
        f"last input to verdict, {len(seconds)} rounds: median {median * 1e3:.1f} ms, worst {worst * 1e3:.1f} ms"
    )
    early, late = resident_pages(rounds)
    print(f"resident memory after {rounds:,} rounds / after the first tenth: {late / early:.3f}")
    return 0 if worst <= MOST_SECONDS and late / early <= MOST_GROWTH else 1


if __name__ == "__main__":
    sys.exit(main())
