"""Runs game scenarios on the engine through pytest-bdd.

A test module names this one in `pytest_plugins` and adds what `scenario_tests` returns to its globals.
The module is imported before pytest sees that name, hence PYTEST_DONT_REWRITE.
"""

import re
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import pytest

from shoecert.core.profile import Profile, built_in_profiles, load_profile
from shoecert_engine.errors import InputError

from . import bridge
from .clauses import tag_problems, traced
from .features import compile_features
from .generated import generated_scenarios
from .runner import begin, run_step, stopped
from .scenario import NotApplicable, Scenario, StepFailed
from .selection import prove

pytest_plugins = [bridge.__name__]


class _Run:
    def __init__(self, scenario: Scenario, profile: Profile) -> None:
        self.scenario, self.profile = scenario, profile

    def step(self, place: int) -> None:
        steps = self.scenario.steps
        try:
            if place == 0:
                self.state = begin(self.scenario, self.profile.rules)
            run_step(self.state, steps[place])
            # Within the last step, so that no step-by-step report shows a failed scenario all green.
            if place == len(steps) - 1:
                self.state.finish()
        except (StepFailed, NotApplicable) as stop:
            raise pytest.fail.Exception(str(stopped(self.scenario, stop)), pytrace=False) from None


def scenario_tests(paths: Iterable[Path], profiles: Sequence[Profile]) -> dict[str, Callable[..., None]]:
    """Test functions by name, which run each scenario under each profile that it applies to."""
    paths = list(paths)
    scenarios = compile_features(paths)
    for problem in tag_problems(scenarios, [*profiles, *map(load_profile, built_in_profiles())]):
        raise InputError(str(problem))
    applicable = [
        (each.scenario, profile)
        for profile in profiles
        for each in prove(traced([*scenarios, *_generated(paths, profile)], profile), profile)
        if each.status != "not_applicable"
    ]
    return bridge.tests_of(
        bridge.Case(scenario, _Run(scenario, profile).step, f"{profile.name}-{scenario.line}")
        for scenario, profile in applicable
    )


def _generated(paths: Sequence[Path], profile: Profile) -> list[Scenario]:
    """Each profile has a file of its own."""
    return [replace(each, path=profile.name / each.path) for each in generated_scenarios(paths, profile)]


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> Generator[None]:
    """Tags are marks only while `-m` and `-k` select. After that, one such as @skip or @xfail would act."""
    marks: dict[str, pytest.Mark] = {}
    lent = []
    for item in items:
        case = item.callspec.params.get("shoecert_case") if hasattr(item, "callspec") else None
        for name in (*case.scenario.tags, *case.scenario.clauses) if case else ():
            if re.fullmatch(r"[A-Za-z][\w.-]*", name):
                if name not in marks:
                    config.addinivalue_line("markers", f"{name}: scenarios tagged @{name}")
                    marks[name] = getattr(pytest.mark, name).mark
                item.own_markers.append(marks[name])
                lent.append((item, marks[name]))
    try:
        return (yield)
    finally:
        for item, mark in lent:
            item.own_markers.remove(mark)
