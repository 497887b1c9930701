"""How long the whole suite takes with a table and --explore 1000, against release 0.1.0 in the same run.

Each release drives its own simulated table in another process. It needs a git checkout with that release's commit.
"""

import io
import os
import shlex
import subprocess
import sys
import tarfile
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

CHECKOUT = Path(__file__).parents[1]
RELEASE_0_1 = "0c4fe1d"
PROFILES = ("live", "live-vip", "online", "online-multihand")
RUNS = 5


def seconds(source: Path, profile: str, seed: int, folder: str) -> float:
    packages = os.pathsep.join(str(source / name) for name in ("harness", "drivers", "reference_engine"))
    table = f"exec:{shlex.quote(sys.executable)} -m shoecert table emulate --profile {profile}"
    command = [
        "spec",
        "run",
        "--profile",
        profile,
        "--table",
        table,
        "--explore",
        "1000",
        "--seed",
        str(seed),
    ]
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "shoecert", *command],
        check=True,
        capture_output=True,
        cwd=folder,
        env=os.environ | {"PYTHONPATH": packages},
    )
    return time.perf_counter() - started


def main() -> int:
    ratios = []
    with TemporaryDirectory() as folder:
        archive = subprocess.run(
            ["git", "archive", RELEASE_0_1], check=True, capture_output=True, cwd=CHECKOUT
        )
        released = Path(folder, "released")
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(released, filter="data")
        for source in (released, CHECKOUT):
            seconds(source, "online", 0, folder)  # So that neither is timed while Python compiles it.
        for profile in sys.argv[1:] or PROFILES:
            pairs = [
                [seconds(source, profile, seed, folder) for source in (released, CHECKOUT)]
                for seed in range(RUNS)
            ]
            then, now = map(median, zip(*pairs, strict=True))
            ratios.append(median(after / before for before, after in pairs))
            print(
                f"{profile:<17} 0.1.0 {then:4.1f} s   now {now:4.1f} s   ratio {ratios[-1]:.2f}", flush=True
            )
    return int(max(ratios) > 1)


if __name__ == "__main__":
    sys.exit(main())
