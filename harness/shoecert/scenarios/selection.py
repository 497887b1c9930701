"""Which scenarios a run is about, and how each fares on the engine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from shoecert.core.profile import Profile
from shoecert.core.result import ScenarioStatus
from shoecert_engine.errors import InputError

from .features import compile_features
from .runner import Outcome, run_scenario
from .scenario import Scenario
from .script import Script
from .tags import tag_filter


@dataclass(frozen=True)
class Proven:
    """A scenario after its run on the engine."""

    scenario: Scenario
    status: ScenarioStatus
    message: str = ""
    script: Script | None = None
    """What to play on a table. A scenario that the profile departs from still has one."""
    departs: bool = False


def source_of(scenario: Scenario) -> str:
    return f"{scenario.path.parent.name}/{scenario.path.name}:{scenario.line}"


def select(paths: Sequence[Path], profile: Profile, tags: str | None = None) -> list[Scenario]:
    scenarios = compile_features(paths)
    chosen = [scenario for scenario in scenarios if scenario.belongs_to(profile)]
    if not chosen:
        raise InputError(f"no scenario is tagged with clauses of the profile {profile.name}: check --profile")
    if tags is None:
        return chosen
    known = {tag for scenario in chosen for tag in scenario.tags}
    wanted = tag_filter(tags, known | {"play", "betting", "engine"})
    return [scenario for scenario in chosen if wanted(scenario.tags)]


def for_a_table(proven: Sequence[Proven]) -> list[Proven]:
    """Set aside the @engine scenarios, which may count neither for a table nor against it."""
    why = "it is tagged @engine, so no table is held to it"
    return [
        Proven(each.scenario, "not_applicable", why) if each.scenario.engine_only else each for each in proven
    ]


def prove(
    scenarios: Sequence[Scenario], profile: Profile, outcomes: Mapping[Scenario, Outcome] | None = None
) -> list[Proven]:
    """Sort the outcomes that pytest-bdd gave, or without them run the scenarios directly."""
    proven = []
    for scenario in scenarios:
        outcome = run_scenario(scenario, profile.rules) if outcomes is None else outcomes.get(scenario)
        if outcome is None:
            proven.append(Proven(scenario, "not_run", "pytest-bdd did not run it to its end"))
        elif outcome.status == "failed":
            where = f'line {outcome.step.line}, "{outcome.step}": ' if outcome.step else ""
            proven.append(
                _departure(scenario, profile) or Proven(scenario, "failed", where + outcome.message)
            )
        else:
            proven.append(Proven(scenario, outcome.status, outcome.message, outcome.script))
    return proven


def _departure(scenario: Scenario, profile: Profile) -> Proven | None:
    """A scenario that holds once the profile's departures are taken back is not the engine's failure."""
    departures = profile.departures
    # A value that is no legitimate reading of an open setting can also be why a scenario does not hold.
    unusual = {
        name: entry.readings[0]
        for name, entry in profile.settings.items()
        if entry.readings and entry.value not in entry.readings
    }
    each = [({departure.setting: departure.allowed[0]}, str(departure)) for departure in departures]
    each += [({name: value}, f"it assumes {name} is {value}") for name, value in unusual.items()]
    together = {name: value for change, _ in each for name, value in change.items()}
    not_applicable = None
    for change, why in [*each, (together, "; ".join(why for _, why in each))] if each else []:
        try:
            outcome = run_scenario(scenario, profile.rules.changed(**change))
        except InputError:
            continue
        if outcome.status == "passed":
            departs = not unusual.keys() >= change.keys()
            playable = change.keys().isdisjoint({"seats", "min_bet", "max_bet"})
            return Proven(scenario, "not_applicable", why, outcome.script if playable else None, departs)
        if outcome.status == "not_applicable" and change is together:
            not_applicable = Proven(scenario, "not_applicable", why)
    return not_applicable
