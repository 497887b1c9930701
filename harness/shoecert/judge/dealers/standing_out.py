"""Tests each dealer against the rest, by Fisher's exact test with Bonferroni's correction."""

from collections.abc import Iterator, Mapping
from math import exp, lgamma
from typing import NamedTuple, get_args

from shoecert.core.dealing import Count

from .trend import Counts

LEVEL = 0.01
"""The most that the chance may be of any mark at all among dealers who are alike."""
_LEAST_CHANCE = 1e-12


class Mark(NamedTuple):
    dealer: str
    what: Count
    chance: float


def marks(dealers: Mapping[str, Counts]) -> Iterator[Mark]:
    whole, compared = Counts.of(dealers.values()), get_args(Count)
    for name, own in dealers.items():
        for what in compared:
            seen, in_all = getattr(own, what), getattr(whole, what)
            if seen * whole.rounds > in_all * own.rounds:
                chance = at_least(seen, own.rounds, in_all, whole.rounds) * len(dealers) * len(compared)
                if chance <= LEVEL:
                    # Rounded, so that every platform writes the same result.
                    yield Mark(name, what, float(f"{max(chance, _LEAST_CHANCE):.1e}"))


def at_least(seen: int, drawn: int, marked: int, total: int) -> float:
    """The hypergeometric tail above the mean. Loading SciPy for it would take longer than a small audit."""
    others = total - marked
    term = exp(_log_ways(marked, seen) + _log_ways(others, drawn - seen) - _log_ways(total, drawn))
    tail = 0.0
    while tail + term > tail:
        tail += term
        term *= (marked - seen) * (drawn - seen) / ((seen + 1) * (others - drawn + seen + 1))
        seen += 1
    return tail


def _log_ways(total: int, chosen: int) -> float:
    return lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)
