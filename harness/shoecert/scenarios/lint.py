"""Finds everything wrong with feature files before they run, and the clauses that they leave out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from shoecert.core.profile import Profile, built_in_profiles, load_profile
from shoecert.core.rulebook import clause_tag
from shoecert.scenarios.firmware.selection import scenario_problems as firmware_problems
from shoecert_engine.errors import InputError

from .clauses import tag_problems, traced
from .features import Problem, feature_files, feature_text, inspect_text
from .firmware.requirements import REQUIREMENTS, is_firmware
from .generated import generated_feature, generated_scenarios
from .scenario import NotApplicable, Scenario, Step, nearest_form
from .selection import prove
from .steps import other_wagers, play_checks, play_steps, procedure, words
from .steps.forms import FORMS, PROCEDURE_FORMS, match
from .steps.state import State

_PLACEHOLDER = re.compile(r"<[^<>]+>")
_PLAY_MODULES = (play_steps.__name__, play_checks.__name__)


class Coverage(NamedTuple):
    profile: str
    clause: str
    scenarios: int
    applicable: int
    """Those of the scenarios that the profile's settings allow."""


class Report(NamedTuple):
    files: int
    scenarios: int
    problems: list[Problem]
    notes: list[Problem]
    """What is valid, and gives nothing to check."""
    coverage: list[Coverage]


def problems(paths: Iterable[Path], profiles: Sequence[Profile]) -> list[Problem]:
    """What is wrong with the files themselves, in file and line order. No scenario is run."""
    return _read(feature_files(paths), profiles)[1]


def lint(paths: Sequence[Path], profiles: Sequence[Profile]) -> Report:
    """`problems`, then one more for each clause of these profiles that no scenario in a folder tests."""
    files = feature_files(paths)
    scenarios, found, notes = _read(files, profiles)
    firmware = [scenario for scenario in scenarios if is_firmware(scenario)]
    # Files that hold only firmware scenarios are not meant to cover a game.
    games = () if firmware and len(firmware) == len(scenarios) else profiles
    coverage: list[Coverage] = []
    file_count, scenario_count = len(files), len(scenarios)
    for profile in games:
        generated = generated_scenarios(paths, profile)
        coverage += _coverage([*scenarios, *generated], profile)
        if feature := generated_feature(paths, profile):
            notes += (Problem(None, None, each) for each in feature.never_paid)
        file_count, scenario_count = file_count + bool(generated), scenario_count + len(generated)
    for name in REQUIREMENTS if firmware else ():
        count = sum(name in scenario.clauses for scenario in firmware)
        coverage.append(Coverage("shoe firmware", name, count, count))
    for row in coverage:
        # A single file, such as one disputed round, is not meant to cover a rulebook.
        if not row.applicable and any(path.is_dir() for path in paths):
            gap = "no scenario that applies under its settings" if row.scenarios else "no scenario"
            cure = f"write one tagged @{clause_tag(row.clause)}, or list it under [topics]"
            message = f"{row.clause} of {row.profile} has {gap}: {cure}"
            found.append(Problem(None, None, message))
    return Report(file_count, scenario_count, found, notes, coverage)


def _read(
    files: list[Path], profiles: Sequence[Profile]
) -> tuple[list[Scenario], list[Problem], list[Problem]]:
    rulebooks = [*profiles, *map(load_profile, built_in_profiles())]
    scenarios: list[Scenario] = []
    found: list[Problem] = []
    notes: list[Problem] = []
    for file in files:
        try:
            compiled = inspect_text(feature_text(file), file)
        except InputError as error:
            found.append(Problem(file, None, str(error)))
            continue
        game = [scenario for scenario in compiled.scenarios if not is_firmware(scenario)]
        own = [*compiled.problems, *tag_problems(game, rulebooks)]
        for scenario in filter(is_firmware, compiled.scenarios):
            own += firmware_problems(scenario)
        for scenario in game:
            own += _scenario_problems(scenario, rulebooks[0], compiled.whole)
        # A background, or an outline's step, is met once for each scenario that it is part of.
        found += sorted(dict.fromkeys(own), key=lambda problem: problem.line or 0)
        scenarios += compiled.scenarios
        notes += compiled.notes
    return scenarios, found, notes


def _scenario_problems(scenario: Scenario, profile: Profile, whole: bool) -> Iterator[Problem]:
    def problem(message: str, line: int = scenario.line) -> Problem:
        return Problem(scenario.path, line, message)

    for step in scenario.steps:
        yield from (problem(message, step.line) for message in _step_problems(step, scenario, profile))
    forms = [match(step.text) for step in scenario.steps]
    # A line that could not be read may be the check.
    if whole and forms and all(found and found[0].keyword != "Then" for found in forms):
        yield problem("the scenario checks nothing: add a Then step")
    if "play" in scenario.tags and "betting" in scenario.tags:
        yield problem("the scenario is tagged both @play and @betting: keep one")
    elif "play" not in scenario.tags and "betting" not in scenario.tags:
        yield problem("the scenario is tagged neither @play nor @betting: add one")


def _step_problems(step: Step, scenario: Scenario, profile: Profile) -> Iterator[str]:
    found = match(step.text)
    name = found and found[1].groupdict().get("name")
    # A side bet may have angle brackets in its name.
    if not (name and profile.rules.side_bet(name)) and (unfilled := _PLACEHOLDER.findall(step.text)):
        yield from (
            f"{each[:60]} has no column under Examples: add one, or correct the name" for each in unfilled
        )
        return
    if found is None:
        yield f"no step form reads like {step.text[:80]!r}{nearest_form(FORMS, step.text)}"
        return
    form, parts = found[0], found[1].groupdict()
    try:
        if form in PROCEDURE_FORMS and not scenario.engine_only:
            yield "this step is never put to a table: tag the scenario @engine"
        elif form.run in (play_steps.setting, procedure.house_sets):
            with suppress(NotApplicable):
                form.run(State(scenario, profile.rules), **parts)
        elif form.run is other_wagers.side_bet and not scenario.engine_only:
            with suppress(NotApplicable):
                other_wagers.defined(State(scenario, profile.rules), parts["name"])
        elif form.run.__module__ in _PLAY_MODULES:
            for part in ("cards", "up", "hidden"):
                words.cards(parts.get(part))
            if parts.get("actions"):
                words.actions(parts["actions"])
    except InputError as error:
        yield str(error)


def _coverage(scenarios: list[Scenario], profile: Profile) -> Iterator[Coverage]:
    own = [
        (each.scenario.clauses, each.status != "not_applicable")
        for each in prove(traced(scenarios, profile), profile)
        if not each.scenario.engine_only
    ]
    for clause in profile.clauses:
        applies = [applicable for clauses, applicable in own if clause.id in clauses]
        yield Coverage(profile.name, clause.id, len(applies), sum(applies))
