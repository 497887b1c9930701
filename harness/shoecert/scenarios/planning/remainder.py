"""What a checklist asks: all its items, the short set, or what a plan's checks leave of the short set."""

from collections.abc import Sequence
from typing import NamedTuple

from shoecert.core.profile import Profile
from shoecert.scenarios.checklist.items import Item
from shoecert.scenarios.checklist.short_set import left_by, short_set, shown_by
from shoecert_engine.errors import InputError

from .checks import proven_checks
from .model import Plan, PlannedCheck


class Asked(NamedTuple):
    items: list[Item]
    relied_on: list[PlannedCheck]
    """The plan's checks that stand for the items that are not asked."""


def to_ask(items: Sequence[Item], profile: Profile, *, every: bool, plan: Plan | None) -> Asked:
    if every and plan:
        raise InputError("--all asks every item, and --plan only what the plan leaves: give one of them")
    if not items:
        raise InputError(
            f"no @betting scenario or refusal is left to ask about under {profile.name}: check --tags and --features"
        )
    if every:
        return Asked(list(items), [])
    short = short_set(items, profile)
    folds = list(proven_checks(profile, plan.rounds)) if plan else []
    left = left_by({each for fold in folds for each in fold.shows}, short, profile)
    spared = {each for item in short if item not in left for each in shown_by(item, profile)}
    return Asked(left, [fold.check for fold in folds if fold.shows & spared])
