"""What a scenario's steps have a table refuse, and under which rule. The engine is asked."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from shoecert.scenarios.runner import run_scenario
from shoecert.scenarios.scenario import Scenario, Step
from shoecert.scenarios.script import Act, Script
from shoecert.scenarios.steps import words
from shoecert_drivers.tables.engine_table import EngineTable
from shoecert_engine import Rules
from shoecert_engine.hands import DECLINE, DOUBLE, HIT, INSURE, SPLIT

IN_PASSING = "in passing"
"""The kind of a refusal that is too weak a trial of its rule to stand for it."""
_REFUSAL = re.compile(
    r"(?P<who>.+?) (?:tries to .+ and is refused"
    r"|is (?P<how>asked nothing more|not offered|offered only) ?(?P<actions>.*))"
)


class Refusal(NamedTuple):
    kind: str
    """The same for refusals that a table makes for the same reason."""
    topic: str | None
    setting: str | None = None


def is_refusal(step: Step) -> bool:
    return _REFUSAL.fullmatch(" ".join(step.text.split())) is not None


def refusals_of(scenario: Scenario, script: Script, rules: Rules) -> dict[int, list[Refusal]]:
    """By the line of the step."""
    found: dict[int, list[Refusal]] = defaultdict(list)
    if script.requests:
        table = EngineTable(rules)
        for line, request in zip(script.request_lines, script.requests, strict=True):
            reply = table.handle(request)
            if not reply["ok"]:
                found[line].append(Refusal(str(reply["topic"]), reply["topic"]))
        return found
    steps = tuple(attempt for step in scenario.steps for attempt in _as_attempts(step))
    tried = run_scenario(replace(scenario, steps=steps), rules).script or script
    for played in tried.rounds:
        decided = set()
        for act in played.acts:
            if act.refused is None:
                decided.add(act.seat)
            else:
                found[act.line].append(Refusal(_kind(act, act.seat in decided), act.refused, act.setting))
    return found


def _kind(act: Act, decided: bool) -> str:
    if INSURE in act.offered:
        return f"{act.refused}, before insurance"
    # A table that splits any two cards, or insures under any, may still refuse once play has begun.
    if decided and act.refused in ("split-pair", "insurance-offer", "surrender"):
        return IN_PASSING
    return f"{act.refused}{', in turn' if act.offered else ''}"


def _as_attempts(step: Step) -> list[Step]:
    """What is not offered is refused too, and a refusal names its rule."""
    found = _REFUSAL.fullmatch(" ".join(step.text.split()))
    if not found or not found["how"]:
        return [step]
    actions = {HIT}
    if found["how"] == "not offered":
        actions = words.actions(found["actions"]) - {DECLINE}
    elif found["how"] == "offered only":
        actions = {HIT, DOUBLE, SPLIT} - words.actions(found["actions"])
    return [step._replace(text=f"{found['who']} tries to {each} and is refused") for each in sorted(actions)]
