"""Scatters 20 silent reader faults over eight-deck logs of 2,000 rounds, and counts misplaced blame."""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.judge.test_alignment import misplaced_blame


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    seeds = parser.parse_args().seeds
    wrong = 0
    for seed in range(seeds):
        if rounds := misplaced_blame(seed, marks_burns=seed % 2 == 0):
            wrong += 1
            print(f"seed {seed}: rounds {rounds}", flush=True)
    print(f"{seeds - wrong} of {seeds} logs blame their 20 rounds and no others")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
