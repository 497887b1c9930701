"""Which firmware scenarios a run is about, and what each comes to under a protocol."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from shoecert.scenarios.features import Problem, compile_features
from shoecert.scenarios.scenario import Scenario, meant_as_clauses
from shoecert.scenarios.tags import tagged
from shoecert_drivers.shoes.protocols import ShoeProtocol
from shoecert_engine.errors import InputError, did_you_mean

from .checks import Action
from .forms import Check, Need, need_of, read_step
from .requirements import REQUIREMENTS, is_firmware, requirements_of


@dataclass(frozen=True)
class Planned:
    number: int
    scenario: Scenario
    steps: tuple[Need | Action | Check, ...]
    not_applicable: str | None


def select(paths: Sequence[Path], tags: str | None) -> list[Scenario]:
    scenarios = [scenario for scenario in compile_features(paths) if is_firmware(scenario)]
    if not scenarios:
        raise InputError(
            "--features holds no firmware scenario: tag one with a requirement, such as @SHOE-01"
        )
    for scenario in scenarios:
        for problem in scenario_problems(scenario):
            raise InputError(str(problem))
    traced = [replace(each, clauses=meant_as_clauses(each.tags, REQUIREMENTS)) for each in scenarios]
    return tagged(traced, tags)


def plan(scenarios: Sequence[Scenario], protocol: ShoeProtocol, *, answered: bool = True) -> list[Planned]:
    """`answered` is false where the harness only listens. A one-way shoe is spared the two-way scenarios."""
    planned = []
    asked = requirements_of(protocol)
    traced = [replace(each, clauses=tuple(filter(asked.__contains__, each.clauses))) for each in scenarios]
    for number, scenario in enumerate([each for each in traced if each.clauses], 1):
        steps = [read_step(step.text) for step in scenario.steps]
        if protocol.discloses_late:
            steps = [step.in_whole_rounds() if isinstance(step, Action) else step for step in steps]
        unmet = [need.unmet_by(protocol) for need in map(need_of, steps) if need]
        if not answered and any(isinstance(step, Action) and step.trial for step in steps):
            unmet.append("it needs the harness to answer the shoe, and with --listen-only it sends nothing")
        planned.append(Planned(number, scenario, tuple(steps), next(filter(None, unmet), None)))
    return planned


_ACTS = {"power": "switches the shoe off and on", "idle": "leaves the shoe alone"}


def scenario_problems(scenario: Scenario) -> Iterator[Problem]:
    def problem(message: str, line: int = scenario.line) -> Problem:
        return Problem(scenario.path, line, message)

    for tag in meant_as_clauses(scenario.tags, REQUIREMENTS):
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
