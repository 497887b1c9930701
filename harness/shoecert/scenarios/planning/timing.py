"""How long a plan and its checklist take at the table. Every figure is an estimate, and docs/plan.md states each."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from math import ceil

from shoecert.core.profile import Profile
from shoecert.scenarios.checklist.items import Item
from shoecert_engine.hands import TIME_OUT

from .model import PlannedRound
from .stakes import chip_count

# In seconds.
STACK_BY_RANK, STACK_BY_SUIT, FORCE = 3.0, 6.0, 1.5
DEAL, CHIP, DECISION, TIME_RUNS_OUT, SETTLE = 1.5, 1.5, 4.0, 20.0, 15.0
CHECK, STEP, ITEM, BALANCE = 5.0, 6.0, 20.0, 20.0


def of_rounds(profile: Profile, rounds: Iterable[PlannedRound]) -> dict[str, float]:
    spent = dict.fromkeys(("stacking", "betting", "dealing", "decisions", "settling", "checks"), 0.0)
    for planned in rounds:
        cards, free = len(planned.cards), len(planned.any_suit)
        stakes = [stake for bet in planned.bets for stake in bet.stakes]
        chips = sum(chip_count(profile.rules, Decimal(stake)) for stake in stakes)
        by_hand = STACK_BY_RANK * free + STACK_BY_SUIT * (cards - free)
        spent["stacking"] += by_hand if profile.is_live else FORCE * cards
        spent["betting"] += profile.rules.betting_seconds + CHIP * chips
        spent["dealing"] += DEAL * planned.cards_used
        spent["decisions"] += sum(
            TIME_RUNS_OUT if t.action == TIME_OUT else DECISION for t in planned.actions
        )
        spent["settling"] += SETTLE
        spent["checks"] += sum(CHECK + STEP * len(check.steps) for check in planned.checks)
    return spent


def of_items(profile: Profile, items: Iterable[Item]) -> float:
    stack = STACK_BY_RANK if profile.is_live else FORCE
    return sum(
        ITEM
        + STEP * len(item.steps)
        + BALANCE * sum(line.balances for line in item.lines)
        + stack * sum(len(line.cards) for line in item.lines)
        + profile.rules.betting_seconds * item.periods
        + sum(SETTLE + DEAL * cards for cards in item.dealt)
        for item in items
    )


def minutes_by_part(
    profile: Profile, rounds: Iterable[PlannedRound], items: Iterable[Item]
) -> dict[str, float]:
    """To a tenth, rounded up."""
    seconds = of_rounds(profile, rounds) | {"checklist": of_items(profile, items)}
    return {part: ceil(spent / 6) / 10 for part, spent in seconds.items() if spent}


def total(by_part: Mapping[str, float]) -> float:
    return round(sum(by_part.values()), 1)
