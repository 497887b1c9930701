"""Chooses the dealer's hands together. Taken one at a time they overlap, and each more costs a whole round."""

from collections.abc import Callable, Mapping
from functools import reduce
from operator import or_
from typing import NamedTuple, TypeVar

_Key = TypeVar("_Key")


class Candidate(NamedTuple):
    brings: int
    """Situations, as a mask."""
    cost: float
    """In the units of their worth."""


def best_set(candidates: Mapping[_Key, Candidate], worth: Callable[[int], int]) -> list[_Key]:
    """Adds, drops or exchanges one at a time, until no such change gains."""
    chosen: list[_Key] = []

    def improved(kept: list[_Key]) -> list[_Key]:
        had = reduce(or_, (candidates[key].brings for key in kept), 0)
        gains = {key: worth(each.brings & ~had) - each.cost for key, each in candidates.items()}
        best = max(gains, key=gains.__getitem__)
        return [*kept, best] if gains[best] > 0 else kept

    def value(keys: list[_Key]) -> float:
        brings = reduce(or_, (candidates[key].brings for key in keys), 0)
        return round(worth(brings) - sum(candidates[key].cost for key in keys), 6)

    while candidates:
        before = value(chosen)
        chosen = improved(chosen)
        if value(chosen) == before:
            for key in list(chosen):
                chosen = max(chosen, improved([each for each in chosen if each != key]), key=value)
        if value(chosen) == before:
            break
    return chosen
