"""Finds the settings that account for a table's differences, one after another, and what each leaves wrong.

A change is taken only if it spoils no round that passed, and mends a failed one or puts its cards in order.
What is still wrong under it is then looked at afresh, so that one difference cannot hide the next.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from shoecert.judge.evidence import Evidence, Remarks
from shoecert.judge.verdict import FAILED, PASSED, UNCHECKED, RoundVerdict
from shoecert_engine.settings import Plain, Rules

from .candidates import Choices, about_cards
from .search import Mender

_MOST_ROUNDS, _MOST_FAILED = 10_000, 2000
_PASSES, _LEAST_ROUNDS_JUDGED = 5, 5000
_MISDEALT_TO_TRY, _PASSED_KEPT = 30, 30

Failed = dict[int, RoundVerdict]
"""By the round's place in the evidence."""


@dataclass
class FirstRounds:
    """The rounds that each change is tried on: all of them, unless that would slow a long audit."""

    count: int = 0
    whole: bool = True
    failed: Failed = field(default_factory=dict)
    unchecked: set[int] = field(default_factory=set)
    passed: list[RoundVerdict] = field(default_factory=list)
    """A few, which refute most changes for less than it costs to begin a pass."""

    def keeps(self, verdict: RoundVerdict) -> bool:
        """Takes the next round, and says whether it is now in `failed`."""
        if self.count == _MOST_ROUNDS or len(self.failed) == _MOST_FAILED:
            self.whole = False
            return False
        status = verdict.status
        if status == FAILED:
            self.failed[self.count] = verdict
        elif status == UNCHECKED and (
            verdict.why_unchecked or any(each.kind == "record" for each in verdict.differences)
        ):
            self.unchecked.add(self.count)
        elif status == PASSED and len(self.passed) < _PASSED_KEPT:
            self.passed.append(verdict)
        self.count += 1
        return status == FAILED


class Step(NamedTuple):
    settings: dict[str, Plain]
    """What it changes, beside the steps before it."""
    rules: Rules
    failed: Failed


def steps_towards(evidence: Evidence, rules: Rules, goal: Rules, first: FirstRounds) -> list[Step]:
    """From `rules` to others that are known to leave no failing round."""

    def changes_from(now: Rules) -> dict[str, Plain]:
        return {name: value for name, value in goal.settings().items() if value != now.settings()[name]}

    choices = {name: [value] for name, value in changes_from(rules).items()}
    steps = list(_steps(evidence, rules, choices, first, goal)) if len(choices) > 1 else []
    rest = changes_from(steps[-1].rules if steps else rules)
    return [*steps, Step(rest, goal, {})] if rest else steps


def steps_among(evidence: Evidence, rules: Rules, choices: Choices, first: FirstRounds) -> list[Step]:
    """As far as any of these values lead."""
    return list(_steps(evidence, rules, choices, first))


def _steps(
    evidence: Evidence, rules: Rules, choices: Choices, first: FirstRounds, goal: Rules | None = None
) -> Iterator[Step]:
    trials, mender, failed = _Trials(evidence, first), Mender(evidence), first.failed
    while failed and trials.budget > 0:
        mending = ((changes, False) for changes in mender.proposals(rules, choices, failed.values()))
        ordering = ((changes, True) for changes in mender.deal_orders(rules, choices, failed.values()))
        for changes, for_order in chain(mending, ordering):
            if rules.changed(**changes) == goal:
                return
            if step := trials.of(changes, rules, failed, for_order=for_order):
                yield step
                rules, failed = step.rules, step.failed
                choices = {name: values for name, values in choices.items() if name not in changes}
                break
        else:
            return


class _Trials:
    def __init__(self, evidence: Evidence, first: FirstRounds) -> None:
        self._evidence, self._count, self._unchecked = evidence, first.count, first.unchecked
        self._passed = first.passed
        self._refuted: list[Mapping[str, Plain]] = []
        self.budget = max(_PASSES * first.count, _LEAST_ROUNDS_JUDGED)
        """In rounds judged."""

    def of(self, changes: dict[str, Plain], rules: Rules, before: Failed, *, for_order: bool) -> Step | None:
        """With `for_order`, it is enough that cards fall into place, provided that none fall out of it."""
        if self.budget <= 0 or changes in self._refuted:
            return None
        step, unchecked = Step(changes, rules.changed(**changes), {}), set()
        if any(self._evidence.retry(verdict, step.rules) for verdict in self._passed):
            return None
        to_mend = {place for place, verdict in before.items() if not for_order or about_cards(verdict)}
        mended, last_chance = False, sorted(to_mend)[:_MISDEALT_TO_TRY][-1] if for_order else self._count
        for place, verdict in enumerate(islice(self._evidence.judge(step.rules, Remarks()), self._count)):
            self.budget -= 1
            status = verdict.status
            spoilt = status in (FAILED, UNCHECKED) and place not in before and place not in self._unchecked
            spoilt |= for_order and place not in to_mend and about_cards(verdict)
            if spoilt or (place > last_chance and not mended):
                self._refuted.append(changes)
                return None
            if status == FAILED:
                step.failed[place] = verdict
                mended |= for_order and place in to_mend and not about_cards(verdict)
            elif status == UNCHECKED and place in before:
                # Rules under which a round cannot be judged have not mended it.
                step.failed[place] = before[place]
            elif status == UNCHECKED:
                unchecked.add(place)
            else:
                mended |= place in to_mend
        if not mended:
            return None
        self._unchecked = unchecked
        return step
