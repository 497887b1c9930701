"""Which scenarios a run is about, and how each fares on the engine."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from shoecert.core.profile import Profile, built_in_profiles, load_profile, setting_line
from shoecert_engine.errors import InputError
from shoecert_engine.settings import SETTINGS, Affects, Plain, settings_that

from .clauses import traced
from .features import compile_features, feature_files
from .generated import generated_scenarios
from .optional import OPTIONAL_TOPICS, files_left_out
from .runner import Outcome, run_scenario
from .scenario import LABELS, Scenario
from .steps.forms import settings_asked
from .tags import tag_test, tagged

_KNOWN_TAGS = (*LABELS, *OPTIONAL_TOPICS)


def select(paths: Sequence[Path], profile: Profile, tags: str | None = None) -> list[Scenario]:
    compiled = _compiled(paths, profile)
    scenarios = traced(compiled, profile)
    if compiled and not scenarios:
        raise InputError(f"no scenario is tagged with clauses of the profile {profile.name}: check --profile")
    return tagged(scenarios, tags, _KNOWN_TAGS)


def _compiled(paths: Sequence[Path], profile: Profile) -> list[Scenario]:
    files = feature_files(paths, files_left_out(profile))
    return [*compile_features(files), *generated_scenarios(paths, profile)]


def admits_betting(paths: Sequence[Path], profile: Profile, tags: str | None) -> bool:
    """Whether the tags select a betting scenario, or would select one that had no other tag."""
    if tags is None:
        return True
    scenarios = traced(_compiled(paths, profile), profile)
    holds = tag_test(scenarios, tags, _KNOWN_TAGS)
    return holds(["betting"]) or any(
        each.is_betting and holds((*each.tags, *each.clauses)) for each in scenarios
    )


def prove_for_a_table(scenarios: Iterable[Scenario], profile: Profile) -> list[Outcome]:
    """Sets aside the @engine scenarios, which may count neither for a table nor against it."""
    return [_set_aside(each) if each.engine_only else prove([each], profile)[0] for each in scenarios]


def _set_aside(scenario: Scenario) -> Outcome:
    return Outcome(scenario, "not_applicable", "it is tagged @engine, so no table is held to it")


def prove(scenarios: Iterable[Scenario], profile: Profile) -> list[Outcome]:
    proven = (run_scenario(scenario, profile.rules) for scenario in scenarios)
    return [(each.status == "failed" and _ruled_out(each.scenario, profile)) or each for each in proven]


class _Change(NamedTuple):
    """Other settings, under which a scenario that fails may hold."""

    settings: dict[str, Plain]
    why: str
    departs: bool = False


def _ruled_out(scenario: Scenario, profile: Profile) -> Outcome | None:
    """A scenario that fails only for a setting that it was not written for is not the engine's failure."""
    taken_back = list(_taken_back(profile))
    groups = [taken_back]
    if scenario.topics:
        usual = [
            _Change(
                {name: SETTINGS[name].default}, f"it assumes {setting_line(name, SETTINGS[name].default)}"
            )
            for name, value in profile.values.items()
            if value not in _built_in_values()[name]
        ]
        asked = settings_asked(scenario)
        groups = [
            [each for each in group if asked.isdisjoint(each.settings)] for group in (taken_back, usual)
        ]
    together = [_together(group) for group in groups if group]
    not_applicable = None
    for change in (*chain(*groups), *together):
        try:
            outcome = run_scenario(scenario, profile.rules.changed(**change.settings))
        except InputError:
            continue
        if outcome.status == "passed":
            playable = change.settings.keys().isdisjoint(settings_that(Affects.SEATS | Affects.STAKES))
            script = outcome.script if playable else None
            return Outcome(scenario, "not_applicable", change.why, script, departs=change.departs)
        if outcome.status == "not_applicable" and change in together:
            not_applicable = Outcome(scenario, "not_applicable", change.why)
    return not_applicable


def _taken_back(profile: Profile) -> Iterator[_Change]:
    """The rulebook's own value for each setting that the user has moved, whether or not a clause is against that."""
    departures = {each.setting: each for each in profile.departures}
    for name, entry in profile.settings.items():
        own = entry.readings if entry.rulebook is None else (entry.rulebook,)
        if departure := departures.get(name):
            allowed = departure.allowed if isinstance(departure.allowed, tuple) else own
            yield _Change({name: allowed[0]}, str(departure), True)
        elif own and entry.value not in own:
            yield _Change({name: own[0]}, f"it assumes {name} is {own[0]}")


def _together(changes: Sequence[_Change]) -> _Change:
    settings = {name: value for each in changes for name, value in each.settings.items()}
    return _Change(settings, "; ".join(each.why for each in changes), any(each.departs for each in changes))


@cache
def _built_in_values() -> dict[str, set[Plain]]:
    """The values that a scenario tagged by topic must hold under, unless it asks for others.

    No failure under these is excused, so a fault in the engine cannot pass for a setting.
    """
    profiles = [load_profile(name) for name in built_in_profiles()]
    return {
        name: {value for each in profiles for value in (each.values[name], *each.settings[name].readings)}
        for name in SETTINGS
    }
