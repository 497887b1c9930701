"""How many invented protocols `shoe learn` gets right. Exits 1 if under 95 in 100, or if any is wrong unflagged.

Run it as `python -m benchmarks.learning [FIRST_SEED [COUNT]]`.
"""

import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.learnt_shoes import WORKS, WRONG, outcome


def main(first: int = 0, count: int = 100) -> int:
    outcomes: Counter[str] = Counter()
    began = time.process_time()
    for seed in range(first, first + count):
        with TemporaryDirectory() as folder:
            result, doubts = outcome(seed, Path(folder))
        outcomes[result] += 1
        if result != WORKS:
            print(f"seed {seed}: {result}. {' '.join(doubts)}")
    print(f"{dict(outcomes)}, {(time.process_time() - began) / count:.2f} seconds each")
    return int(outcomes[WRONG] > 0 or outcomes[WORKS] < 0.95 * count)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
