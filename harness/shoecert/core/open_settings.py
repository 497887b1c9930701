"""Which of a profile's open settings can matter on its table."""

from collections.abc import Callable
from fractions import Fraction

from shoecert_engine.settings import Rules

from .profile import Profile

_HALF = Fraction(1, 2)


def _splits(rules: Rules) -> bool:
    return rules.max_hands > 1


def _doubles(rules: Rules) -> bool:
    return rules.double_on != "none"


def _late_blackjack(rules: Rules) -> bool:
    return rules.peek != "ace-and-ten" or rules.hole_card == "none"


def _extra_seats(rules: Rules) -> bool:
    return rules.seats_per_player > 1


def _rounds(rules: Rules) -> bool:
    """Whether some stake that the chips make can win less than a whole number of units."""
    if not rules.chips or rules.currencies:
        return True
    odds = [rules.blackjack_pays, *(line.pays for bet in rules.side_bets for line in bet.lines if line.pays)]
    shares = [_HALF, _HALF * Fraction(*rules.insurance_pays), *(Fraction(*each) for each in odds)]
    stakes = map(Fraction, (*rules.chips, rules.min_bet))
    return any(stake * share % Fraction(rules.payout_unit) for stake in stakes for share in shares)


_MATTERS_IF: dict[str, Callable[[Rules], bool]] = {
    "insurance_pays": lambda rules: rules.insurance,
    "peek": lambda rules: rules.hole_card != "none",
    "dealer_blackjack_takes": _late_blackjack,
    "dealer_blackjack_beats_21": _late_blackjack,
    "split_by": _splits,
    "split_deal": _splits,
    "split_21_is_blackjack": _splits,
    "hit_split_aces": _splits,
    "resplit_plays": lambda rules: rules.max_hands > 2,
    "resplit_aces": lambda rules: rules.max_hands > 2,
    "double_split_aces": lambda rules: _splits(rules) and _doubles(rules),
    "double_after_split": lambda rules: _splits(rules) and _doubles(rules),
    "double_after_hit": _doubles,
    "at_max_cards": lambda rules: rules.max_cards > 0,
    "seat_order": lambda rules: rules.seats > 1,
    "rounding": _rounds,
    "unconfirmed_extra_seat": _extra_seats,
    "unseat_lock_seconds": _extra_seats,
}
"""Any other setting always can."""


def moot_settings(profile: Profile) -> list[str]:
    """The open settings that change nothing, however the other open ones are settled.

    One reading at a time is enough: where a condition needs two settings, the second is itself still asked.
    """
    readings = [profile.rules] + [
        profile.rules.changed(**{name: value})
        for name, values in profile.open_settings.items()
        for value in values[1:]
        if name not in ("min_bet", "max_bet")
    ]
    return [
        name
        for name in profile.open_settings
        if name in _MATTERS_IF and not any(map(_MATTERS_IF[name], readings))
    ]


def settings_to_settle(profile: Profile) -> list[str]:
    moot = moot_settings(profile)
    return [name for name in profile.open_settings if name not in moot]
