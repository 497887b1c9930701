"""Hands compiled scenarios, of games or of firmware, to pytest-bdd. PYTEST_DONT_REWRITE"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pytest
import pytest_bdd
from pytest_bdd.feature import get_feature

from .features import plain_text
from .scenario import Scenario

_ISOLATED = (
    *("-c", os.devnull, "--noconftest", "--disable-plugin-autoload", "--import-mode=importlib"),
    *("--assert=plain", "--capture=no", "-p", "pytest_bdd.plugin", "-p", __name__),
    *(
        part
        for name in ("cacheprovider", "terminal", "faulthandler", "logging", "unraisableexception")
        for part in ("-p", f"no:{name}")
    ),
)


class Case(NamedTuple):
    """One test: a scenario, and what runs its steps."""

    scenario: Scenario
    step: Callable[[int, str], None]
    """Takes a step's place and its text as pytest-bdd read it. It may call `pytest.fail` or `pytest.skip`."""
    id: str = ""
    marks: Sequence[pytest.MarkDecorator] = ()


def tests_of(cases: Iterable[Case]) -> dict[str, Callable[..., None]]:
    """Test functions by name, which collect these cases and no other row of their outlines."""
    files: dict[Path, dict[str, list[Case]]] = defaultdict(lambda: defaultdict(list))
    for case in cases:
        files[case.scenario.path][case.scenario.title].append(case)
    tests: dict[str, Callable[..., None]] = {}
    for path, by_title in files.items():
        # pytest-bdd gets a fresh UTF-8 copy, because it cannot read a byte-order mark and caches by path.
        with TemporaryDirectory() as folder:
            Path(folder, path.name).write_text(plain_text(path), encoding="utf-8", errors="replace")
            get_feature(folder, path.name).filename = str(path)
            for title, rows in by_title.items():
                name = re.sub(r"\W+", "_", f"test_{path.stem}_{title}").lower()
                while name in tests:
                    name += "_"
                tests[name] = _test(folder, path.name, title, rows)
    return tests


def _test(folder: str, file: str, title: str, cases: list[Case]) -> Callable[..., None]:
    test: Any = pytest_bdd.scenario(file, title, features_base_dir=folder)(lambda: None)
    rows = [pytest.param(dict(case.scenario.example), case, id=case.id, marks=case.marks) for case in cases]
    # In place of pytest-bdd's own parameters, which are every row of the outline.
    test.pytestmark = [
        pytest.mark.parametrize(("_pytest_bdd_example", "shoecert_case"), rows).mark,
        pytest.mark.usefixtures("shoecert_step").mark,
    ]
    return test  # type: ignore[no-any-return]


@pytest.fixture
def shoecert_step(shoecert_case: Case) -> Callable[[str], None]:
    places = count()
    return lambda text: shoecert_case.step(next(places), text)


# One definition takes every step to the table of forms, so both runners read a step the same way.
@pytest_bdd.step(pytest_bdd.parsers.re(r"(?P<text>.*)"))
def _any_step(shoecert_step: Callable[[str], None], text: str) -> None:
    shoecert_step(text)


class _Collector:
    def __init__(self, cases: Sequence[Case], after_each: Callable[[], object]) -> None:
        self.cases, self.after_each = cases, after_each
        self.errors: list[BaseException] = []

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Module):
            vars(collector.obj).update(tests_of(self.cases))

    def pytest_bdd_step_error(self, exception: BaseException) -> None:
        # pytest would take a crash or a full disk for one failed test, and go on.
        if isinstance(exception, Exception):
            self.errors.append(exception)
            pytest.exit("the run cannot go on")

    def pytest_runtest_teardown(self) -> None:
        self.after_each()

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.errors.append(excinfo.value)
        return True


def run_cases(cases: Sequence[Case], after_each: Callable[[], object] = lambda: None) -> None:
    """Run pytest on these cases, untouched by the user's own pytest set-up. Each case keeps its own outcome."""
    collector = _Collector(cases, after_each)
    with TemporaryDirectory(prefix="shoecert_") as folder, _without_pytest_variables():
        # Python keeps a module by its name, so each run needs its own.
        module = Path(folder, f"test_{Path(folder).name}.py")
        module.touch()
        code = pytest.main([*_ISOLATED, "--rootdir", folder, str(module)], plugins=[collector])
    if collector.errors:
        raise collector.errors[0]
    if code == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt


@contextmanager
def _without_pytest_variables() -> Iterator[None]:
    saved = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("PYTEST_")}
    try:
        yield
    finally:
        os.environ.update(saved)
