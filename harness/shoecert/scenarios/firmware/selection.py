"""Which firmware scenarios a run is about, and what each comes to under a protocol."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from shoecert.scenarios.features import compile_features
from shoecert.scenarios.scenario import Scenario
from shoecert.scenarios.tags import tagged
from shoecert_drivers.shoes.protocols import ShoeProtocol
from shoecert_engine.errors import InputError

from .actions import Action
from .forms import Check, Need, need_of, read_step
from .lint import scenario_problems
from .requirements import is_firmware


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
    return tagged(scenarios, tags)


def plan(scenarios: Sequence[Scenario], protocol: ShoeProtocol) -> list[Planned]:
    planned = []
    for number, scenario in enumerate(scenarios, 1):
        steps = [read_step(step.text) for step in scenario.steps]
        if protocol.discloses_late:
            steps = [step.in_whole_rounds() if isinstance(step, Action) else step for step in steps]
        unmet = (need.unmet_by(protocol) for need in map(need_of, steps) if need)
        planned.append(Planned(number, scenario, tuple(steps), next(filter(None, unmet), None)))
    return planned
