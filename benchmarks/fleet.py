"""`shoe list` on 100 shoes with 10,000 checks, and how often its tests cry wolf or miss.

Exits 1 if the whole command takes 2 seconds, or if a test marks more sound fleets than its level allows.
"""

import hashlib
import json
import random
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from shoecert.core.card_order import sorted_pack
from shoecert.evidence.manifest import MANIFEST, RESULT, RUN, manifest_bytes
from shoecert.runs.fleet import firmware, trend
from shoecert.runs.fleet.checks import Check, by_shoe
from shoecert.runs.reader.record_names import folder_name

SHOES, CHECKS, MOST_SECONDS, FLEETS = 100, 100, 2.0, 400
FAULTY = 0.05
"""The share of checks that go wrong on a shoe that misreads one card in a thousand."""
SHOECERT = (sys.executable, "-m", "shoecert")
NOW = datetime.now(UTC).replace(microsecond=0)

Chance = Callable[[int, int], float]
"""That a check is faulty, from the shoe's number and the check's."""


def real_record(scratch: Path, name: str, cards: list[str]) -> dict[str, bytes]:
    (scratch / f"{name}.txt").write_text("\n".join(cards))
    names = "--serial", "@serial", "--firmware", "@firmware", "--protocol", "barcode"
    command = *SHOECERT, "shoe", "check", f"{name}.txt", *names, "--records", name
    subprocess.run(command, cwd=scratch, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    (record,) = scratch.glob(f"{name}/*/*")
    return {file.name: file.read_bytes() for file in record.iterdir() if file.is_file()}


def write_fleet(scratch: Path) -> Path:
    """Copies of two real records, under other names and dates. Files that a listing never opens are left empty."""
    deck, rng = list(sorted_pack(1)), random.Random(1)
    go, no_go = real_record(scratch, "go", deck), real_record(scratch, "no-go", [*deck[:5], "9S", *deck[6:]])
    for shoe in range(SHOES):
        for day in range(CHECKS):
            files = no_go if rng.random() < FAULTY else go
            serial, when = f"SN-{shoe:03}", NOW - timedelta(days=CHECKS - day)
            run = json.loads(files[RUN]) | {"id": str(uuid.uuid4()), "started": when.isoformat()}
            written = {RUN: json.dumps(run, indent=2).encode(), RESULT: files[RESULT]}
            for name, data in written.items():
                written[name] = data.replace(b"@serial", serial.encode()).replace(
                    b"@firmware", b"2.%d" % (day // 25)
                )
            hashes = {name: hashlib.sha256(data).hexdigest() for name, data in written.items()}
            written[MANIFEST] = manifest_bytes(json.loads(files[MANIFEST])["sha256"] | hashes)
            (folder := scratch / "records" / folder_name(serial) / f"{when:%Y%m%d-%H%M%S}-01").mkdir(
                parents=True
            )
            for name in files:
                (folder / name).write_bytes(written.get(name, b""))
    return scratch / "records"


def timed(*command: str) -> tuple[float, str]:
    start = time.perf_counter()
    out = subprocess.run(command, capture_output=True, check=True, text=True, encoding="utf-8").stdout
    return time.perf_counter() - start, out


def speed() -> bool:
    bare = "import glob, json, sys\nfor name in glob.glob(sys.argv[1] + '/*/*/*.json'): json.load(open(name))"
    with tempfile.TemporaryDirectory() as scratch:
        records = str(write_fleet(Path(scratch)))
        listing = *SHOECERT, "shoe", "list", "--records", records
        first, *later = (timed(*listing)[0] for _ in range(4))
        loading = min(timed(sys.executable, "-c", bare, records)[0] for _ in range(3))
        shoes = json.loads(timed(*listing, "--json")[1])["shoes"]
    counted = len(shoes), sum(shoe["checks"] for shoe in shoes)
    if counted != (SHOES, SHOES * CHECKS // 4):
        sys.exit(f"the list has {counted[0]} shoes, with {counted[1]} checks on their present firmware")
    print(f"shoe list, {SHOES} shoes and {SHOES * CHECKS:,} checks, start-up included:")
    print(f"  {first:.2f} s the first time, and {min(later):.2f} s at best")
    print(f"  {min(later) / loading:.1f} times a bare json.load of the same files ({loading:.2f} s)")
    return max(first, min(later)) < MOST_SECONDS


def drawn(
    rng: random.Random, shoes: int, checks: int, chance: Chance, new: Chance | None = None
) -> list[Check]:
    """A faulty check has up to eight errors, as one dirty card gives. `new` says which checks are on new firmware."""
    found = []
    for shoe in range(shoes):
        for number in range(checks):
            errors = rng.randint(1, 8) * (rng.random() < chance(shoe, number))
            version, verdict = "new" if new and new(shoe, number) else "old", "FAIL" if errors else "PASS"
            found.append(Check(str(shoe), version, NOW, verdict, None, False, 52, 52, errors, ""))
    return found


def worse_shoes(checks: list[Check]) -> set[str]:
    return {serial for serial, found in trend.trends(by_shoe(checks)).items() if found == "worse"}


def worse_firmware(checks: list[Check]) -> set[str]:
    return {each.firmware for each in firmware.compare_firmware(checks) if each.worse_than}


def share(name: str, marked: Callable[[random.Random], object], fleets: int = FLEETS) -> float:
    found = sum(bool(marked(random.Random(seed))) for seed in range(fleets)) / fleets
    print(f"  {found:6.1%}  {name}", flush=True)
    return found


def false_alarms() -> bool:
    print(
        f"Sound fleets in which anything is marked, of {FLEETS}. Usually {FAULTY:.0%} of checks are faulty:"
    )

    def unlike(rng: random.Random) -> Chance:
        own = [rng.betavariate(0.3, 3) for _ in range(100)]
        return lambda shoe, _: own[shoe]

    def usual(*_: int) -> float:
        return FAULTY

    def one_bad(shoe: int, _: int) -> float:
        return 0.9 if shoe == 0 else FAULTY

    cases: dict[str, Callable[[random.Random], object]] = {
        "trend, 60 shoes of 20 checks": lambda r: worse_shoes(drawn(r, 60, 20, usual)),
        "trend, 100 shoes of 100 checks": lambda r: worse_shoes(drawn(r, 100, 100, usual)),
        "trend, 100 unlike shoes of 50 checks": lambda r: worse_shoes(drawn(r, 100, 50, unlike(r))),
        "firmware, on 30 of 60 shoes": lambda r: worse_firmware(drawn(r, 60, 20, usual, lambda s, _: s < 30)),
        "firmware, on 5 of 60 shoes, one of them bad": lambda r: worse_firmware(
            drawn(r, 60, 20, one_bad, lambda s, _: s < 5)
        ),
        "firmware, on 30 of 60 unlike shoes": lambda r: worse_firmware(
            drawn(r, 60, 50, unlike(r), lambda s, _: s < 30)
        ),
        "firmware, on 5 of 60 unlike shoes": lambda r: worse_firmware(
            drawn(r, 60, 50, unlike(r), lambda s, _: s < 5)
        ),
        "firmware, on all 60 unlike shoes since their last check": lambda r: worse_firmware(
            drawn(r, 60, 50, unlike(r), lambda _, n: n == 49)
        ),
    }
    # Two standard errors of the measurement are allowed.
    most = trend.LEVEL + 2 * (trend.LEVEL * (1 - trend.LEVEL) / FLEETS) ** 0.5
    return max(share(name, marked) for name, marked in cases.items()) <= most


def power() -> None:
    print(f"Fleets of 60 shoes with 50 checks each in which the fault is marked, of {FLEETS // 4}:")
    for late, bad in ((3, 1.0), (5, 1.0), (10, 0.5), (20, 0.5)):

        def wearing(shoe: int, number: int, late: int = late, bad: float = bad) -> float:
            return bad if shoe == 0 and number >= 50 - late else FAULTY

        name = f"a shoe whose last {late} checks are {bad:.0%} faulty"
        share(name, lambda rng, chance=wearing: "0" in worse_shoes(drawn(rng, 60, 50, chance)), FLEETS // 4)
    for shoes, bad in ((3, 0.5), (5, 0.5), (10, 0.25), (30, 0.15)):

        def new(shoe: int, number: int, shoes: int = shoes) -> bool:
            return shoe < shoes and number >= 40

        def marked(rng: random.Random, new: Chance = new, bad: float = bad) -> bool:
            return "new" in worse_firmware(drawn(rng, 60, 50, lambda *at: bad if new(*at) else FAULTY, new))

        share(f"firmware on {shoes} shoes for 10 checks, {bad:.0%} faulty", marked, FLEETS // 4)


def main() -> int:
    passed = [speed(), false_alarms()]
    power()
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
