"""What can be wrong with a firmware scenario before it runs."""

from collections.abc import Iterator

from shoecert.scenarios.features import Problem
from shoecert.scenarios.scenario import Scenario
from shoecert_engine.errors import InputError, did_you_mean

from .actions import Action
from .forms import Check, read_step
from .requirements import REQUIREMENTS

_ACTS = {"power": "switches the shoe off and on", "idle": "leaves the shoe alone"}


def scenario_problems(scenario: Scenario) -> Iterator[Problem]:
    def problem(message: str, line: int = scenario.line) -> Problem:
        return Problem(scenario.path, line, message)

    for tag in scenario.clauses:
        if tag not in REQUIREMENTS:
            yield problem(f"there is no requirement {tag}{did_you_mean(tag, REQUIREMENTS)}")
    if not scenario.clauses:
        yield problem("the scenario names no requirement: tag it with one, such as @SHOE-01")
    kinds: set[str] = set()
    checked, whole = False, True
    for step in scenario.steps:
        try:
            read = read_step(step.text)
        except InputError as error:
            whole = False
            yield problem(str(error), step.line)
            continue
        checked = isinstance(read, Check)
        if isinstance(read, Action):
            kinds.add(read.kind)
        elif whole and isinstance(read, Check) and read.after and read.after not in kinds:
            yield problem(f"no step before this one {_ACTS[read.after]}: add one", step.line)
    if whole and not checked:
        yield problem("the scenario does not end in a check: add a Then step")
    if whole and "draw" not in kinds:
        yield problem("the scenario draws no card, so a dead line would pass it: add a draw")
