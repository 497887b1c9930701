"""The hour's plan for `live` against release 0.1.0's: time at the table, and faults caught. Needs fork.

Only the rounds are played, as an unattended script would. Run it from the repository's root.
"""

import gc
import sys
from collections.abc import Collection
from pathlib import Path

from mutation import MODULES, is_noticed, mutants, uncached

sys.path.insert(0, str(Path(__file__).parents[1]))

from shoecert.core.profile import Profile, load_profile
from shoecert.scenarios.checklist.items import catalogue
from shoecert.scenarios.checklist.short_set import short_set
from shoecert.scenarios.features import built_in_features
from shoecert.scenarios.planning import timing
from shoecert.scenarios.planning.model import Plan, load_plan
from shoecert.scenarios.planning.planner import make_plan
from shoecert_drivers.tables.engine_table import EngineTable
from tests.scenarios.faults_by_condition import PLAN_0_1_0, caught
from tests.scenarios.test_plan import named_faults_caught
from tests.support import settled


def on_the_engine(plan: Plan, profile: Profile) -> list[object]:
    """The record of each round. An offer that a script never takes is not in it."""
    table, records = EngineTable(uncached(profile.rules)), list[object]()
    for planned in plan.rounds:
        bets = [bet.model_dump() for bet in planned.bets]
        reply = table.handle({"op": "deal", "round": planned.round, "cards": planned.cards, "bets": bets})
        for turn in planned.actions:
            reply = table.handle({"op": "act", **turn.model_dump()})
        records.append(reply)
    return records


def mutants_caught(plan: Plan, profile: Profile) -> set[str]:
    sound = on_the_engine(plan, profile)
    for each in gc.get_objects():
        # An answer that the engine has cached would hide a mutant.
        if isinstance(each, dict) and type(each).__module__.startswith("shoecert_engine"):
            each.clear()
    gc.freeze()

    def differs() -> bool:
        return on_the_engine(plan, profile) != sound

    every = (
        mutant for name in MODULES if name not in ("player", "table", "side_bets") for mutant in mutants(name)
    )
    return {str(mutant) for mutant in every if is_noticed(mutant, differs)}


def compare(what: str, old: Collection[object], new: Collection[object]) -> bool:
    lost = set(old) - set(new)
    print(f"{what:<24}{len(old):>7}{len(new):>7}{len(lost):>12}{len(set(new) - set(old)):>10}", flush=True)
    if what in ("named", "engine mutants"):
        for each in sorted(map(str, lost)):
            print(f"  lost: {each}")
    return len(new) >= len(old)


def main() -> int:
    live, profile = load_profile("live"), settled("live")
    old, new = load_plan(PLAN_0_1_0), make_plan(live)
    short = short_set(catalogue(built_in_features(), live, None, like_cards=True).items, live)
    before = timing.minutes_by_part(live, old.rounds, short)
    print(f"0.1.0 with the whole short set: {timing.total(before)} minutes, {before}")
    print(f"now: {new.minutes} minutes, {new.minutes_by_part}")
    print(f"{'faults caught':<24}{'0.1.0':>7}{'now':>7}{'0.1.0 only':>12}{'now only':>10}")
    by_old, by_new = caught(old, profile.values), caught(new, profile.values)
    held = [compare("named", *(named_faults_caught(plan, profile) for plan in (old, new)))]
    held += (compare(family, by_old[family], by_new[family]) for family in by_old)
    held.append(compare("engine mutants", *(mutants_caught(plan, profile) for plan in (old, new))))
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
