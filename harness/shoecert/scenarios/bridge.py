"""Hands compiled scenarios, of games or of firmware, to pytest-bdd. PYTEST_DONT_REWRITE"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pytest
import pytest_bdd
from pytest_bdd.feature import get_feature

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
    step: Callable[[int], None]
    """Takes a step's place. It may call `pytest.fail` or `pytest.skip`."""
    id: str = ""


def tests_of(cases: Iterable[Case]) -> dict[str, Callable[..., None]]:
    """Test functions by name: one for each scenario or outline, which collects these of its rows."""
    files: dict[Path, dict[int, list[Case]]] = defaultdict(lambda: defaultdict(list))
    for case in cases:
        files[case.scenario.path][case.scenario.steps[-1].line].append(case)
    tests: dict[str, Callable[..., None]] = {}
    for path, outlines in files.items():
        # pytest-bdd caches a feature by its path, so each gets a fresh folder.
        with TemporaryDirectory() as folder:
            Path(folder, path.name).write_text(_blank_feature(outlines), encoding="utf-8")
            feature = get_feature(folder, path.name)
            for key, rows in outlines.items():
                first, template = rows[0].scenario, feature.scenarios[str(key)]
                feature.filename, feature.name = str(path), first.feature
                template.name, template.line_number = "<name>", first.line
                for blank, step in zip(template.steps, first.steps, strict=True):
                    blank.keyword, blank.line_number = step.keyword, step.line
                name = re.sub(r"\W+", "_", f"test_{path.stem}_{first.title}").lower()
                name = next(
                    each for n in count(1) if (each := name if n == 1 else f"{name}_{n}") not in tests
                )
                tests[name] = _test(folder, path.name, key, rows)
    return tests


def _blank_feature(outlines: Mapping[int, list[Case]]) -> str:
    """A scenario of placeholders for each outline, which its compiled rows fill in.

    pytest-bdd is not given the user's file. It refuses a first step of And or *, keeps one scenario of each
    name, and turns tags into marks.
    """
    lines = ["Feature:"]
    for key, rows in outlines.items():
        lines += [f"Scenario: {key}", *(f"Given <{place}>" for place in range(len(rows[0].scenario.steps)))]
    return "\n".join(lines)


def _test(folder: str, file: str, key: int, cases: list[Case]) -> Callable[..., None]:
    test: Any = pytest_bdd.scenario(file, str(key), features_base_dir=folder)(lambda: None)
    rows = [pytest.param(_filling(case.scenario), case, id=case.id) for case in cases]
    test.pytestmark = [
        pytest.mark.parametrize(("_pytest_bdd_example", "shoecert_case"), rows).mark,
        pytest.mark.usefixtures("shoecert_step").mark,
    ]
    return test  # type: ignore[no-any-return]


def _filling(scenario: Scenario) -> dict[str, str]:
    steps = {str(place): " ".join(step.text.split()) for place, step in enumerate(scenario.steps)}
    return {"name": scenario.name, **steps}


@pytest.fixture
def shoecert_step(shoecert_case: Case) -> Callable[[], None]:
    places = count()
    return lambda: shoecert_case.step(next(places))


# One definition takes every step to the table of forms, so both runners read a step the same way.
@pytest_bdd.step(pytest_bdd.parsers.re(".*"))
def _any_step(shoecert_step: Callable[[], None]) -> None:
    shoecert_step()


class _Collector:
    def __init__(self, cases: Sequence[Case]) -> None:
        self.cases = cases
        self.errors: list[BaseException] = []

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Module):
            vars(collector.obj).update(tests_of(self.cases))

    def pytest_bdd_step_error(self, exception: BaseException) -> None:
        # pytest would take a crash or a full disk for one failed test, and go on.
        if isinstance(exception, Exception):
            self.errors.append(exception)
            pytest.exit("the run cannot go on")

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.errors.append(excinfo.value)
        return True


def run_cases(cases: Sequence[Case]) -> None:
    """Run pytest on these cases, untouched by the user's own pytest set-up. Each case keeps its own outcome."""
    collector = _Collector(cases)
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
