"""Exact amounts: fractions inside, plain decimals outside."""

import math
import re
from decimal import Decimal
from fractions import Fraction

_DECIMAL = re.compile(r"[0-9]{1,100}(\.[0-9]{1,100})?")


def read_amount(value: object, name: str) -> Fraction:
    text = format(value, "f") if isinstance(value, Decimal) else str(value)
    if isinstance(value, float) or not _DECIMAL.fullmatch(text):
        raise ValueError(f"{name} cannot be {value!r}: give a plain decimal as text, such as '12.5'")
    whole, _, part = text.partition(".")
    return Fraction(int(whole + part), 10 ** len(part))


def read_signed_amount(value: object, name: str) -> Fraction:
    if isinstance(value, str) and value.startswith("-"):
        return -read_amount(value[1:], name)
    return read_amount(value, name)


def read_ratio(value: object, name: str) -> Fraction:
    won, staked = str(value).split(":")
    return read_amount(won, name) / read_amount(staked, name)


def write_amount(amount: Fraction) -> str:
    numerator, denominator = amount.as_integer_ratio()
    if denominator == 1:
        return str(numerator)
    if numerator < 0:  # A table that overcharges can overdraw a balance.
        return "-" + write_amount(-amount)
    # Amounts are multiples or halves of decimals, so the digits always end.
    places = 0
    while 10**places % denominator:
        places += 1
    whole, part = divmod(numerator * 10**places // denominator, 10**places)
    return f"{whole}.{part:0{places}}"


def round_to(amount: Fraction, unit: Fraction, rounding: str) -> Fraction:
    units = amount / unit
    if rounding == "up":
        return math.ceil(units) * unit
    if rounding == "half-up":
        units += Fraction(1, 2)
    return math.floor(units) * unit
