"""The part of the built-in suite that is written from a profile: the scenarios of its side bets."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from shoecert.core.profile import Profile

from .features import built_in_features, compile_text
from .scenario import Scenario

if TYPE_CHECKING:
    from .side_bets.feature import Feature

GENERATED = Path("generated", "side_bets.feature")
"""Where those scenarios are said to be. Only an evidence folder has the file."""


def generated_feature(paths: Iterable[Path], profile: Profile) -> "Feature | None":
    """None unless the profile has a side bet, and the built-in features are among `paths`."""
    built_in = (each.resolve() for each in built_in_features())
    if not profile.side_bets or {path.resolve() for path in paths}.isdisjoint(built_in):
        return None
    from .side_bets.feature import side_bet_feature  # It loads numpy.

    return side_bet_feature(profile)


def generated_scenarios(paths: Iterable[Path], profile: Profile) -> list[Scenario]:
    feature = generated_feature(paths, profile)
    return compile_text(feature.text, GENERATED) if feature else []
