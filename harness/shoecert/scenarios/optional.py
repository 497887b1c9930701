"""The built-in feature files that are about a rule which many games lack."""

from collections.abc import Callable
from pathlib import Path

from shoecert.core.profile import Profile
from shoecert_engine import Rules

from .features import built_in_features

_IN_GAME: dict[str, Callable[[Rules], object]] = {
    "bets_behind.feature": lambda rules: rules.bet_behind != "unchecked",
    "cap_against_blackjack.feature": lambda rules: rules.at_max_cards != "stand",
    "early_surrender.feature": lambda rules: rules.surrender == "early",
    "even_money.feature": lambda rules: rules.even_money,
    "side_bets.feature": lambda rules: rules.side_bets,
    "time_outs.feature": lambda rules: rules.timeout_decision != "any",
}
OPTIONAL_TOPICS = ("bets-behind", "even-money", "side-bets", "time-out")
"""They can be asked for under any profile."""


def files_left_out(profile: Profile) -> set[Path]:
    """Resolved paths. Only the originals are left out: a stored run's copies must keep their scenarios' numbers."""
    names = [name for name, in_game in _IN_GAME.items() if not in_game(profile.rules)]
    return {(folder / name).resolve() for folder in built_in_features() for name in names}
