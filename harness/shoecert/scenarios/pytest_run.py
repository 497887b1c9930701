"""Runs scenarios through pytest-bdd, untouched by the user's own pytest set-up."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pytest

from shoecert.core.profile import Profile

from .plugin import OUTCOME, case_of, scenario_tests
from .runner import Outcome
from .scenario import Scenario

_ISOLATED = (
    *("-c", os.devnull, "--noconftest", "--disable-plugin-autoload", "--import-mode=importlib"),
    *("--assert=plain", "--capture=no", "-p", "pytest_bdd.plugin"),
    *(
        part
        for name in ("cacheprovider", "terminal", "faulthandler", "logging")
        for part in ("-p", f"no:{name}")
    ),
)


class _Collector:
    def __init__(self, scenarios: Sequence[Scenario], profile: Profile, step: Callable[[], object]) -> None:
        self.wanted, self.profile, self.step = set(scenarios), profile, step
        self.paths = list(dict.fromkeys(scenario.path for scenario in scenarios))
        self.outcomes: dict[Scenario, Outcome] = {}
        self.errors: list[BaseException] = []

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Module):
            vars(collector.obj).update(scenario_tests(self.paths, [self.profile]))

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if (case := case_of(item)) and case[0] in self.wanted]

    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        if OUTCOME in item.stash:
            self.outcomes[item.stash[OUTCOME].scenario] = item.stash[OUTCOME]
        self.step()

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.errors.append(excinfo.value)
        return True


def run_with_pytest(
    scenarios: Sequence[Scenario], profile: Profile, step: Callable[[], object]
) -> dict[Scenario, Outcome]:
    """The outcome of each scenario that pytest-bdd ran. The caller must notice any that it did not."""
    collector = _Collector(scenarios, profile, step)
    run_isolated("shoecert.scenarios.plugin", collector, collector.errors)
    return collector.outcomes


def run_isolated(plugin: str, collector: object, errors: Sequence[BaseException]) -> None:
    """Run pytest on an empty module that `collector` fills, and raise the first of the errors it gathers."""
    with tempfile.TemporaryDirectory(prefix="shoecert_") as folder, _without_pytest_variables():
        # Python keeps a module by its name, so each run needs its own.
        module = Path(folder, f"test_{Path(folder).name}.py")
        module.touch()
        code = pytest.main([*_ISOLATED, "-p", plugin, "--rootdir", folder, str(module)], plugins=[collector])
    if errors:
        raise errors[0]
    if code == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt


@contextmanager
def _without_pytest_variables() -> Iterator[None]:
    saved = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("PYTEST_")}
    try:
        yield
    finally:
        os.environ.update(saved)
