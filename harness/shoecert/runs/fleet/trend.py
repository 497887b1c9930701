"""Which shoes are getting worse.

A check is faulty or it is not: one dirty card spoils many reads, so errors within a check are not independent.
If a shoe has not changed, each order of its checks is as likely as any other. The test asks how many of those
orders crowd the faulty ones toward the end as much as the real one does.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import comb
from statistics import mode
from typing import Literal

from shoecert.judge.dealers.standing_out import at_least

from .checks import Check, telling

Trend = Literal["worse", "unclear", "steady", "too-few"]
LEVEL = 0.05
"""The most that the chance may be of marking any shoe at all in a fleet where none has changed."""
MOST_CHECKS, FEWEST_CHECKS = 200, 5
_RECENT, _SUSPICIOUS = 5, 0.1


def trends(shoes: Mapping[str, Sequence[Check]]) -> dict[str, Trend]:
    """Each shoe's checks come oldest first."""
    faults = {serial: _faults(checks) for serial, checks in shoes.items()}
    # Tarone's form of Bonferroni's correction: a shoe that no order of its checks could mark is not counted.
    tested = sum(sum(each) > 1 and comb(len(each), sum(each)) * LEVEL >= 1 for each in faults.values())
    return {serial: _trend(each, LEVEL / max(tested, 1)) for serial, each in faults.items()}


def _faults(checks: Sequence[Check]) -> list[bool]:
    """Newest first. A larger pack shows more faults, so only checks of the shoe's usual size are compared."""
    newest_first = telling(checks)[::-1]
    usual = mode([check.pack for check in newest_first[: 2 * _RECENT]] or [0])
    return [check.faulty for check in newest_first if check.pack == usual][:MOST_CHECKS]


def _trend(faults: Sequence[bool], level: float) -> Trend:
    if len(faults) < FEWEST_CHECKS:
        return "too-few"
    # A shoe that was mended is no longer getting worse.
    if not any(faults[:_RECENT]):
        return "steady"
    found = chance(faults)
    if found <= level and sum(faults) > 1:
        return "worse"
    return "unclear" if found <= _SUSPICIOUS or faults[0] else "steady"


def chance(faults: Sequence[bool]) -> float:
    """The exact p-value of the most striking run of latest checks, which allows for having tried every length."""
    total, faulty = len(faults), sum(faults)

    def tail(seen: int, latest: int) -> float:
        return at_least(seen, latest, faulty, total) if seen * total > faulty * latest else 1.0

    least = min(tail(seen, latest) for latest, seen in enumerate(accumulate(faults), 1))
    if least == 1:
        return 1.0
    # Counts the orders that are never as striking, by the faulty checks among their latest ones.
    orders, too_many = [1] + [0] * faulty, 1
    for latest in range(1, total + 1):
        orders = [same + one_more for same, one_more in zip(orders, [0, *orders], strict=False)]
        while too_many <= min(latest, faulty) and tail(too_many, latest) > least * (1 + 1e-9):
            too_many += 1
        orders[too_many:] = [0] * (faulty + 1 - too_many)
    return (comb(total, faulty) - orders[faulty]) / comb(total, faulty)
