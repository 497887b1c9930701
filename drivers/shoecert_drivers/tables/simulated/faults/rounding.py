"""What the faults that round wrongly share."""

from fractions import Fraction

from ..money import round_to
from ..settings import Settings


def rounded_the_other_way(amount: Fraction, settings: Settings) -> Fraction:
    return round_to(amount, settings.payout_unit, "up" if settings.rounding == "down" else "down")
