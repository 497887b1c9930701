"""What explored sessions alone make of the simulated table: its wallet faults, and its sound choices."""

import sys
from statistics import median

from shoecert import load_profile
from shoecert.judge.verdict import FAILED, PASSED
from shoecert.tools.power import judged_sessions
from shoecert_drivers.tables.simulated import FAULTS, SOUND_TABLES, SimulatedTable

ROUNDS, FAULT_SEEDS, SOUND_SEEDS = 300, range(5), range(20)
PROFILES = [
    load_profile("live-vip"),
    load_profile("online-multihand"),
    load_profile("live", ["max_bet=500"]),
    load_profile("online"),
]


def rounds_to_catch(fault: str, seed: int) -> int | None:
    profile = next(each for each in PROFILES if FAULTS[fault].applies(each.terms))
    verdicts = judged_sessions(profile, SimulatedTable(profile.terms, [fault]), ROUNDS, seed)
    return next((number for number, each in enumerate(verdicts, 1) if each.status == FAILED), None)


def main() -> int:
    faults = [name for name, fault in FAULTS.items() if fault.shows_in in ("betting", "replies")]
    found = {name: [rounds_to_catch(name, seed) for seed in FAULT_SEEDS] for name in faults}
    caught = [rounds for each in found.values() for rounds in each if rounds]
    print(f"{len(faults)} faults, {len(FAULT_SEEDS)} seeds of {ROUNDS} rounds: caught in {len(caught)} runs")
    print(
        f"  median round {median(caught):g}, and by round 100 in {sum(each <= 100 for each in caught)} runs"
    )
    for name, each in found.items():
        if None in each:
            print(f"  {name}: missed by {each.count(None)} seeds")
    blamed = 0
    for name, choices in SOUND_TABLES.items():
        for profile in PROFILES:
            runs = (
                judged_sessions(profile, SimulatedTable(profile.terms, choices=choices), ROUNDS, seed)
                for seed in SOUND_SEEDS
            )
            passed = sum(all(each.status == PASSED for each in run) for run in runs)
            blamed += len(SOUND_SEEDS) - passed
            print(f"{name:<8} {profile.name:<17} passes {passed} of {len(SOUND_SEEDS)} seeds", flush=True)
    return int(blamed > 0 or not all(map(any, found.values())))


if __name__ == "__main__":
    sys.exit(main())
