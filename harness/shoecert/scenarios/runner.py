"""Runs a scenario on the engine, with no pytest."""

from dataclasses import dataclass

from shoecert.core.result import ScenarioStatus
from shoecert_drivers.text import printable
from shoecert_engine import Rules
from shoecert_engine.errors import InputError

from .scenario import NotApplicable, Scenario, Step, StepFailed, nearest_form
from .script import Script
from .steps.forms import FORMS, match
from .steps.state import State


@dataclass(frozen=True, slots=True)
class Outcome:
    """A scenario after its run on the engine."""

    scenario: Scenario
    status: ScenarioStatus
    message: str = ""
    script: Script | None = None
    """What to play on a table. A scenario that a setting rules out may still have one."""
    step: Step | None = None
    """The step that failed, unless the fault lies with the scenario as a whole."""
    departs: bool = False
    """Whether it is ruled out by a setting that departs from the rulebook."""

    @property
    def why(self) -> str:
        return (f'line {self.step.line}, "{self.step}": ' if self.step else "") + self.message

    def __str__(self) -> str:
        where = f"{self.scenario.path}:{self.step.line if self.step else self.scenario.line}"
        parts = (where, self.scenario.name, self.step, self.message or self.status)
        return printable(": ".join(str(part) for part in parts if part))


def run_scenario(scenario: Scenario, rules: Rules) -> Outcome:
    try:
        state = begin(scenario, rules)
        for step in scenario.steps:
            run_step(state, step)
        return Outcome(scenario, "passed", script=state.finish())
    except (StepFailed, NotApplicable) as stop:
        return stopped(scenario, stop)


def stopped(scenario: Scenario, stop: StepFailed | NotApplicable) -> Outcome:
    if isinstance(stop, StepFailed):
        return Outcome(scenario, "failed", step=stop.step, message=stop.message)
    return Outcome(scenario, "not_applicable", message=str(stop))


def begin(scenario: Scenario, rules: Rules) -> State:
    """Faults of wording are found first, so that they fail under every profile."""
    checks = False
    for step in scenario.steps:
        found = match(step.text)
        if found is None:
            raise StepFailed(step, f"no step form reads like this{nearest_form(FORMS, step.text)}")
        checks |= found[0].keyword == "Then"
    if not checks:
        raise StepFailed(None, "the scenario checks nothing: add a Then step")
    if not scenario.clauses and not scenario.topics:
        raise StepFailed(None, "the scenario names no clause or topic: tag it with one, such as @split-aces")
    return State(scenario, rules)


def run_step(state: State, step: Step) -> None:
    found = match(step.text)
    assert found, "`begin` has matched every step"
    state.step = step
    try:
        found[0].run(state, **found[1].groupdict())
    except InputError as error:
        raise StepFailed(step, str(error)) from None
