"""Exact amounts: reading, adding, rounding and printing them."""

import re
from collections.abc import Iterable
from decimal import Context, Decimal, Inexact
from fractions import Fraction
from functools import reduce
from math import ceil, floor
from typing import NamedTuple

from .errors import InputError

MAX_WHOLE_DIGITS = 30
MAX_DECIMAL_PLACES = 30
ZERO = Decimal(0)

# The default context rounds silently past 28 digits. This one has room for any amount that
# `parse_amount` admits, and would raise before it rounded.
EXACT = Context(prec=200, traps=[Inexact])

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,6})?")


def parse_amount(value: object, *, signed: bool = False) -> Decimal:
    """Read an exact amount from text, an int or a Decimal. A float is refused: it is inexact already."""
    text = str(value).strip()
    if isinstance(value, float):
        raise InputError(f"{text} is a float: give the amount as text or as a Decimal")
    if len(text) > 100 or not _NUMBER.fullmatch(text):
        raise InputError(f"{text[:24]!r} is not an amount: write plain digits, such as 12.50")
    amount = Decimal(text)
    if amount.adjusted() >= MAX_WHOLE_DIGITS or int(amount.as_tuple().exponent) < -MAX_DECIMAL_PLACES:
        raise InputError(
            f"{text[:24]!r} is past the limit for an amount: {MAX_WHOLE_DIGITS} digits before the point "
            f"and {MAX_DECIMAL_PLACES} after it"
        )
    if amount < 0 and not signed:
        raise InputError(f"{text} is negative, and an amount staked or returned cannot be")
    return amount


def add(amounts: Iterable[Decimal]) -> Decimal:
    return reduce(EXACT.add, amounts, ZERO)


def format_amount(amount: Decimal) -> str:
    """Plain digits with no exponent and no trailing zeros, so that equal amounts print alike."""
    return format(EXACT.normalize(amount), "f") if amount else "0"


def format_money(amount: Decimal, currency: str | None) -> str:
    return format_amount(amount) + (f" {currency}" if currency else "")


def round_to_unit(amount: Fraction, unit: Decimal, rounding: str) -> Decimal:
    units = amount / Fraction(unit)
    if rounding == "half-up":
        units += Fraction(1, 2)
    return EXACT.multiply(ceil(units) if rounding == "up" else floor(units), unit)


class Ratio(NamedTuple):
    """Odds in lowest terms: `wins` is paid for every `per` staked."""

    wins: int
    per: int

    def __str__(self) -> str:
        return f"{self.wins}:{self.per}"

    @property
    def fraction(self) -> Fraction:
        return Fraction(self.wins, self.per)
