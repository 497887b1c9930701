"""What side bets cost: an audit with them and without, and their exact returns. Needs a Unix and a git checkout."""

import argparse
import io
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from audit import parse_seconds

from shoecert import load_profile
from shoecert.core.paytables import shipped_paytables
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_drivers.tables.simulated import play_session

CHECKOUT = Path(__file__).resolve().parents[1]
WITHOUT_SIDE_BETS = "297422b"
"""The last commit that only counted them."""
MOST_OF_BEFORE, MOST_OF_JSON, MOST_SECONDS_TO_PRICE = 1, 12, 3


def seconds(source: Path, *arguments: str | Path) -> float:
    """Processor time of the whole command, start-up included. It must pass."""
    packages = os.pathsep.join(str(source / name) for name in ("harness", "drivers", "reference_engine"))
    command, environment = (
        [sys.executable, "-m", "shoecert", *arguments],
        os.environ | {"PYTHONPATH": packages},
    )
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime


def write_profile(path: Path, names: list[str]) -> Path:
    path.write_text('extends = "live"\n' + "".join(f'[[side_bet]]\ninclude = "{name}"\n' for name in names))
    return path


def write_play(log: Path, profile: str | Path, rounds: int) -> list[str | Path]:
    """Gives the arguments that audit it, with its shoe."""
    encoder, capture = load_protocol("beetek").encoder(), log.with_suffix(".bin")
    with log.open("w", encoding="utf-8") as lines, capture.open("wb") as shoe:
        for played in play_session(load_profile(profile).terms, rounds, 1, every_side_bet=True):
            print(json.dumps(played.record), file=lines)
            shoe.writelines(encoder.card(card, True) for card in played.burned)
            shoe.writelines(map(encoder.card, played.cards))
    return ["audit", log, "--profile", profile, "--json", "--shoe", capture, "--protocol", "beetek"]


def shown(title: str, figures: list[float], most: float) -> bool:
    print(
        f"{title:58} {median(figures):5.2f}  ({min(figures):.2f} to {max(figures):.2f}; at most {most})",
        flush=True,
    )
    return median(figures) <= most


def measure(folder: Path, rounds: int, runs: int) -> list[bool]:
    archive = subprocess.run(
        ["git", "archive", WITHOUT_SIDE_BETS], check=True, capture_output=True, cwd=CHECKOUT
    )
    before = folder / "before"
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(before, filter="data")
    warm_up = write_play(folder / "short.jsonl", "live", 10)
    for source in (before, CHECKOUT):
        seconds(source, *warm_up)  # So that neither is timed while Python compiles it.

    plain = write_play(folder / "plain.jsonl", "live", rounds)
    ratios = [seconds(CHECKOUT, *plain) / seconds(before, *plain) for _ in range(runs)]
    met = [shown(f"No side bets, against {WITHOUT_SIDE_BETS}", ratios, MOST_OF_BEFORE)]

    log = folder / "two.jsonl"
    two = write_play(log, write_profile(folder / "two.toml", ["Perfect Pairs", "21+3"]), rounds)
    ratios = []
    for _ in range(runs):
        first, audit, last = parse_seconds(log), seconds(CHECKOUT, *two), parse_seconds(log)
        ratios.append(2 * audit / (first + last))
    met.append(shown("Two side bets on every seat, against json.loads", ratios, MOST_OF_JSON))

    names = [bet.name for bet in shipped_paytables()]
    rtp = "rtp", "--json", "--no-readings", "--profile"
    every = write_profile(folder / "every.toml", names)
    more = [seconds(CHECKOUT, *rtp, every) - seconds(CHECKOUT, *rtp, "live") for _ in range(runs)]
    return [
        *met,
        shown(f"Seconds to price {len(names)} side bets, beyond the main game", more, MOST_SECONDS_TO_PRICE),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        return 0 if all(measure(Path(folder), arguments.rounds, arguments.runs)) else 1


if __name__ == "__main__":
    sys.exit(main())
