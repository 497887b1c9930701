"""Chooses how much of the shoe there is time for."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from math import ceil, inf
from typing import NamedTuple

from shoecert_engine.errors import InputError

from .stages import LEAST_HANDS, Stage, hands

HOUR = 60.0


class Minutes(NamedTuple):
    in_all: float
    of_checklist: float


def within(minutes: float, stages: Sequence[Stage], minutes_of: Callable[[int], Minutes]) -> int:
    """The place of the fullest stage that fits."""
    places = range(len(stages))
    found = bisect_right(places, minutes, key=lambda place: minutes_of(place).in_all) - 1
    if found >= 0:
        return found
    # A short shoe holds few checks and leaves a long checklist, so one with more rounds may take less time.
    least = inf
    for place in places:
        in_all, of_checklist = minutes_of(place)
        least, found = min(least, in_all), place if in_all <= minutes else found
        if in_all - of_checklist > max(least, minutes):
            break
    if found < 0:
        raise InputError(
            f"no plan fits in {minutes:g} minutes with its checklist: give --minutes {ceil(least)} or more"
        )
    return found


def by_default(stages: Sequence[Stage], minutes_of: Callable[[int], Minutes]) -> int:
    """The fullest stage within the hour, unless that would cost what a plan must have."""

    def will_do(stage: Stage) -> bool:
        return stage.is_whole and hands(stage.layouts) >= LEAST_HANDS

    least = min(bisect_left(stages, True, key=will_do), len(stages) - 1)
    return bisect_right(range(len(stages)), HOUR, lo=least + 1, key=lambda at: minutes_of(at).in_all) - 1
