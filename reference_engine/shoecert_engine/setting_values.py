"""The kinds of value that a setting can take, and how each is read from text."""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from .errors import InputError, did_you_mean
from .money import Ratio, parse_amount

Plain: TypeAlias = bool | int | str
"""A setting's value as a profile or a result writes it."""
UNCHECKED = "unchecked"


class Values(NamedTuple):
    parse: Callable[[str], object]
    listed: tuple[Plain, ...] = ()
    """Every value, or the usual ones where there is no end to them."""


def one_of(*choices: str) -> Values:
    def parse(text: str) -> str:
        if text not in choices:
            raise InputError(f"it is one of {', '.join(choices)}{did_you_mean(text, choices)}")
        return text

    return Values(parse, choices)


def count(low: int, high: int, *, or_zero: bool = False, usual: tuple[int, ...] = ()) -> Values:
    span = f"{'0 or ' if or_zero else ''}a whole number from {low} to {high}"

    def parse(text: str) -> int:
        if not re.fullmatch(r"[+-]?[0-9]{1,18}(\.[0-9]{1,18})?", text):
            raise InputError(f"it is {span}")
        number = Decimal(text)
        closest = 0 if or_zero and number <= 0 else min(max(round(number), low), high)
        if number != closest:
            raise InputError(f"it is {span}, and the nearest valid value is {closest}")
        return closest

    return Values(parse, usual or (tuple(range(low, high + 1)) if high <= 8 else ()))


def ratio(text: str) -> Ratio:
    number = r"([0-9]{1,6}(?:\.[0-9]{1,6})?)"
    match = re.fullmatch(rf"{number}(?:\s*(:|/|to|-)\s*{number})?", text)
    if match is None or not Fraction(match[3] or 1):
        raise InputError("it is a ratio such as '3:2'")
    odds = Ratio(*(Fraction(match[1]) / Fraction(match[3] or 1)).as_integer_ratio())
    if match[2] != ":":
        raise InputError(f"it is a ratio, and the nearest valid value is '{odds}'")
    return odds


def amount(text: str) -> Decimal:
    value = parse_amount(text, signed=True)
    if value <= 0:
        raise InputError("it is an amount above zero, such as 0.01")
    return value


def amount_or_none(text: str) -> Decimal | None:
    return None if text == "none" else amount(text)


def or_unchecked(parse: Callable[[str], object]) -> Values:
    return Values(lambda text: text if text == UNCHECKED else parse(text))


def percent(text: str) -> Decimal:
    number = text.removesuffix("%").strip()
    # 0.75 is far more likely a fraction than a shoe that is changed after three cards.
    if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,6})?", number) or not 1 < Decimal(number) <= 100:
        raise InputError("it is a percent above 1 and up to 100, such as 75")
    return Decimal(number)


def chip_values(text: str) -> tuple[Decimal, ...]:
    return () if text == "any" else tuple(sorted({amount(chip) for chip in re.split(r",?\s+", text)}))


def _flag(text: str) -> bool:
    if text not in ("true", "false"):
        raise InputError("it is true or false")
    return text == "true"


FLAG = Values(_flag, (False, True))
