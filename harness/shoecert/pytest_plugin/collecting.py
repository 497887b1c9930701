"""Makes the tests: one for each scenario, one for the explored rounds and one for the verdict."""

import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from functools import cached_property
from typing import Any, cast

import pytest

from shoecert.scenarios.scenario import Scenario
from shoecert_drivers.text import printable
from shoecert_engine.errors import InputError

from . import options
from .asked import Asked
from .outcomes import Outcome, Outcomes
from .running import outcomes_for

_VERDICT = "test_verdict"


class Active:
    """The plug-in, in a session that has asked for it."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self.collected = False

    @cached_property
    def asked(self) -> Asked:
        try:
            return Asked(self._config)
        except (InputError, OSError) as error:
            raise pytest.UsageError(printable(f"shoecert: {error}")) from None

    def collector(self, parent: pytest.Collector, name: str) -> pytest.Collector:
        return _Declared.from_parent(parent, name=name, active=self)

    def complete(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        # An option that led to no test would let a pipeline pass with the table untried.
        if not self.collected and options.on_command_line(self._config):
            added = _Added.from_parent(session, name="shoecert", nodeid="shoecert", active=self)
            items += session.genitems(added)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(item.parent, _Tests) and item.parent.untold:
            report.shoecert_summary, item.parent.untold = item.parent.untold, []
        return report


class _Test(pytest.Function):
    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.name


class _Tests(pytest.Collector):
    """The tests of one run of the suite."""

    def __init__(self, *, active: Active, **more: Any) -> None:
        super().__init__(**more)
        self._active = active
        self._outcomes: Outcomes | None = None
        self.untold: list[str] = []
        """The run's summary, until a report carries it."""
        self.add_marker("shoecert")
        # Not as a parameter of the test, which inside a class would be taken for `self`.
        self.add_marker(pytest.mark.usefixtures("request"))

    def tests(self) -> Iterator[pytest.Item]:
        self._active.collected = True
        try:
            asked = self._active.asked
        except pytest.UsageError as error:
            raise self.CollectError(str(error)) from None
        uses: Counter[str] = Counter()
        for place, scenario in enumerate(asked.scenarios):
            name = re.sub(r"\W+", "_", f"{scenario.path.stem}-{scenario.name}".lower()).strip("_")
            uses[name] += 1
            yield self._scenario(name if uses[name] == 1 else f"{name}-{uses[name]}", place, scenario)
        if asked.suite.explore:
            yield self._test("test_explored_rounds", lambda outcomes: outcomes.explored)
        yield self._test(_VERDICT, lambda outcomes: outcomes.verdict)

    def _scenario(self, name: str, place: int, scenario: Scenario) -> _Test:
        test = self._test(f"test_scenario[{name}]", lambda outcomes: outcomes.scenarios[place])
        test.extra_keyword_matches.update(scenario.tags, scenario.clauses)
        return test

    def _test(self, name: str, outcome: Callable[[Outcomes], Outcome]) -> _Test:
        def test() -> None:
            outcomes = self._run(cast(pytest.FixtureRequest, made.funcargs["request"]))
            # Leaving out the verdict's test must not make a run that went unchecked look green.
            _end(
                outcomes.verdict if outcomes.incomplete and not self._verdict_selected else outcome(outcomes)
            )

        made = _Test.from_parent(self, name=name, callobj=test)
        return made

    @cached_property
    def _verdict_selected(self) -> bool:
        return any(item.parent is self and item.name == _VERDICT for item in self.session.items)

    def _run(self, request: pytest.FixtureRequest) -> Outcomes:
        if self._outcomes is None:
            asked = self._active.asked
            # If it crashes, or the fixture fails, one test shows how and the others do not try again.
            self._outcomes = Outcomes.of_no_run(
                "the run has no verdict: see the first test", len(asked.scenarios)
            )
            self._outcomes = outcomes_for(asked, request, self.nodeid)
            self.untold = self._outcomes.summary
        return self._outcomes


def _end(outcome: Outcome) -> None:
    __tracebackhide__ = True
    if outcome.status == "skipped":
        pytest.skip(outcome.message)
    if outcome.status == "known":
        # Under --runxfail it returns.
        pytest.xfail(outcome.message)
    if outcome.status != "passed":
        pytest.fail(outcome.message, pytrace=False)


class _Added(_Tests):
    """For options on the command line, where no module has a subclass of TableTests."""

    def collect(self) -> list[pytest.Item]:
        return list(self.tests())


class _Declared(_Tests, pytest.Class):
    def collect(self) -> list[pytest.Item | pytest.Collector]:
        # The class may have fixtures and tests of its own.
        own = [each for each in pytest.Class.collect(self) if each.name != _VERDICT]
        return [*own, *self.tests()]
