"""The pytest plugin that runs feature files through pytest-bdd.

A test module names it in `pytest_plugins` and adds what `scenario_tests` returns to its globals.
The module is imported before pytest sees that name, hence PYTEST_DONT_REWRITE.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pytest
import pytest_bdd
from pytest_bdd.feature import get_feature
from pytest_bdd.utils import CONFIG_STACK

from shoecert.core.profile import Profile, built_in_profiles, load_profile

from .features import check_clause_tags, compile_features, feature_text
from .runner import Outcome, begin, run_step, stopped
from .scenario import NotApplicable, Scenario, Step, StepFailed

OUTCOME = pytest.StashKey[Outcome]()
"""Where a test item keeps its scenario's outcome, script included."""

_MARK = "shoecert_scenarios"


def scenario_tests(paths: Iterable[Path], profiles: Sequence[Profile]) -> dict[str, Callable[..., None]]:
    """Test functions by name, which run each scenario under each profile that it belongs to."""
    scenarios = compile_features(paths)
    check_clause_tags(scenarios, [*profiles, *map(load_profile, built_in_profiles())])
    tags = {tag for scenario in scenarios for tag in scenario.tags}
    for tag in sorted(tags | {clause.id for profile in profiles for clause in profile.clauses}):
        CONFIG_STACK[-1].addinivalue_line("markers", f"{tag}: scenarios tagged @{tag}")
    CONFIG_STACK[-1].addinivalue_line("markers", f"{_MARK}: the compiled scenarios behind a test")
    files: dict[Path, dict[str, list[Scenario]]] = defaultdict(lambda: defaultdict(list))
    for scenario in scenarios:
        files[scenario.path][scenario.title].append(scenario)
    tests: dict[str, Callable[..., None]] = {}
    for path, by_title in files.items():
        # pytest-bdd gets a fresh UTF-8 copy, because it cannot read a byte-order mark and caches by path.
        with TemporaryDirectory() as folder:
            Path(folder, path.name).write_text(feature_text(path), encoding="utf-8", errors="replace")
            get_feature(folder, path.name).filename = str(path)
            for title, rows in by_title.items():
                if owners := [each for each in profiles if any(row.belongs_to(each) for row in rows)]:
                    name = re.sub(r"\W+", "_", f"test_{path.parent.name}_{path.stem}_{title}").lower()
                    while name in tests:
                        name += "_"
                    tests[name] = _test(folder, rows, owners)
    return tests


def _test(folder: str, rows: list[Scenario], profiles: list[Profile]) -> Callable[..., None]:
    def test(shoecert_profile: Profile, shoecert_run: "_Run") -> None:
        assert OUTCOME in shoecert_run.item.stash, "pytest-bdd did not run every step that was compiled"

    bind = pytest_bdd.scenario(rows[0].path.name, rows[0].title, features_base_dir=folder)
    by_profile = pytest.mark.parametrize("shoecert_profile", profiles, ids=[each.name for each in profiles])
    bound: Callable[..., None] = by_profile(getattr(pytest.mark, _MARK)(rows)(bind(test)))
    return bound


def case_of(item: Any) -> tuple[Scenario, Profile] | None:
    """The scenario and profile that a test item runs, or None if it is some other test."""
    mark = item.get_closest_marker(_MARK)
    if mark is None:
        return None
    params = item.callspec.params
    example, profile = params.get("_pytest_bdd_example", {}), params["shoecert_profile"]
    rows = [row for row in mark.args[0] if dict(row.example) == example]
    # Two Examples tables can hold the same row under different tags.
    return next((row for row in rows if _has_tags(item, row)), rows[0]), profile


def _has_tags(item: pytest.Item, row: Scenario) -> bool:
    return set(row.tags) <= {mark.name for mark in item.iter_markers()}


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    # Tags on an Examples table can put some rows of an outline outside a profile.
    items[:] = [item for item in items if (case := case_of(item)) is None or case[0].belongs_to(case[1])]


class _Run:
    def __init__(self, item: pytest.Item, scenario: Scenario, profile: Profile) -> None:
        self.item = item
        self.scenario = scenario
        self.profile = profile
        self.done = 0

    def step(self, text: str) -> None:
        steps = self.scenario.steps
        with self._reported():
            if self.done == 0:
                self.state = begin(self.scenario, self.profile.rules)
            compiled = steps[self.done]
            run_step(self.state, Step(compiled.keyword, text, compiled.line))
            self.done += 1
            # Within the last step, so that no step-by-step report shows a failed scenario all green.
            if self.done == len(steps):
                self.item.stash[OUTCOME] = Outcome(self.scenario, "passed", self.state.finish())

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except (StepFailed, NotApplicable) as stop:
            outcome = self.item.stash[OUTCOME] = stopped(self.scenario, stop)
            if outcome.status == "failed":
                raise pytest.fail.Exception(str(outcome), pytrace=False) from None
            pytest.skip(f"not applicable: {outcome.message}")


@pytest.fixture
def shoecert_run(request: pytest.FixtureRequest) -> _Run:
    case = case_of(request.node)
    assert case, "only the tests made by scenario_tests can use these steps"
    return _Run(request.node, *case)


# One definition takes every step to the table of forms, so both runners read a step the same way.
@pytest_bdd.step(pytest_bdd.parsers.re(r"(?P<text>.*)"))
def _any_step(shoecert_run: _Run, text: str) -> None:
    shoecert_run.step(text)
