"""Chooses how much of the shoe there is time for."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from math import ceil

from shoecert_engine.errors import InputError

from .stages import LEAST_HANDS, Stage, hands

HOUR = 60.0


def within(minutes: float, stages: Sequence[Stage], minutes_of: Callable[[int], float]) -> int:
    """The place of the fullest stage that fits."""
    places = range(len(stages))
    found = bisect_right(places, minutes, key=minutes_of) - 1
    if found >= 0:
        return found
    # A short shoe holds few checks and leaves a long checklist, so one with more rounds may take less time.
    if fitting := [place for place in places if minutes_of(place) <= minutes]:
        return fitting[-1]
    least = ceil(min(map(minutes_of, places)))
    raise InputError(
        f"no plan fits in {minutes:g} minutes, with its checklist and the stacking: give --minutes {least} or more"
    )


def by_default(stages: Sequence[Stage], minutes_of: Callable[[int], float]) -> int:
    """The fullest stage within the hour, unless that would cost what a plan must have."""

    def will_do(stage: Stage) -> bool:
        return stage.is_whole and hands(stage.layouts) >= LEAST_HANDS

    least = min(bisect_left(stages, True, key=will_do), len(stages) - 1)
    return bisect_right(range(len(stages)), HOUR, lo=least + 1, key=minutes_of) - 1
