"""Amounts as people and spreadsheets write them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from shoecert_engine.errors import InputError
from shoecert_engine.money import parse_amount

from .currencies import (
    CURRENCY,
    codes_of,
    could_be_mark,
    currency_named,
    has_no_fraction,
    is_mark,
    marks_in,
    one_currency,
)
from .placeholders import is_absent
from .rows import bare

_FORMATTED = re.compile(
    rf"(?P<sign>[+-]?)\s*(?:{CURRENCY}\s*)?(?P<inner_sign>[+-]?)"
    rf"(?P<digits>[0-9][0-9.,'’\s]*?)\s*{CURRENCY}?"
)
_SPACED_GROUP = re.compile(r"(?<=[0-9])['’\s](?=[0-9]{3}(?![0-9]))")
_IN_LAKHS = re.compile(r"[1-9][0-9]?(,[0-9]{2})+,[0-9]{3}")
"""India puts a comma after the thousands, and then after every two digits."""
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_COULD_BE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[,.][0-9]{3}")
_NO_DECIMAL_COMMA = frozenset({"INR", "CNY"})


def read_amount(
    text: str, decimal: str | None = None, *, signed: bool = False, point_may_group: bool = False
) -> Decimal:
    """`decimal` is the file's decimal mark. Unknown, 1,500 is refused.

    So is 1.500, with a currency sign or where `point_may_group`. Any other lone point is decimal.
    In a currency that has no fraction, 1,500 is 1500. A database may still write three places after a point.
    """
    plain = text.translate(_FULL_WIDTH).strip().replace("\u2212", "-")
    if plain.startswith("(") and plain.endswith(")"):
        plain = "-" + plain[1:-1]
    elif plain.endswith("-") and plain[-2:-1].isdigit():
        plain = "-" + plain[:-1]
    found = _FORMATTED.fullmatch(plain) if len(plain) < 100 else None
    marks = marks_in(plain)
    if found is None or not all(map(is_mark, marks)):
        return parse_amount(text, signed=signed)
    digits = _SPACED_GROUP.sub("", found["digits"])
    if decimal is None and "," in digits and any(_NO_DECIMAL_COMMA.intersection(codes_of(m)) for m in marks):
        decimal = "."
    could_group = "," in digits and _COULD_BE_THOUSANDS.fullmatch(digits)
    if decimal is None and could_group and marks and all(map(has_no_fraction, marks)):
        decimal = "."
    if decimal is None:
        doubtful = "," in digits or point_may_group or plain.lstrip("+-") != digits
        if doubtful and _COULD_BE_THOUSANDS.fullmatch(digits):
            mark = "comma" if "," in digits else "point"
            raise InputError(
                f"{text[:24]!r} may have a decimal {mark} or a thousands {mark}: "
                'say which with decimal = "," or decimal = "." in a mapping'
            )
        comma_last = digits.count(",") == 1 and digits.rfind(",") > digits.rfind(".")
        decimal = "," if comma_last or digits.count(".") > 1 else "."
    group = "." if decimal == "," else ","
    whole, mark, fraction = digits.partition(decimal)
    in_thousands = rf"[1-9][0-9]{{0,2}}(\{group}[0-9]{{3}})+"
    if group in whole and not (re.fullmatch(in_thousands, whole) or _IN_LAKHS.fullmatch(whole)):
        raise InputError(f"{text[:24]!r} is not an amount with {decimal!r} as its decimal mark")
    signs = found["sign"] + found["inner_sign"]
    return parse_amount(signs + whole.replace(group, "") + ("." if mark else "") + fraction, signed=signed)


class CurrencyAmount(Decimal):
    """An amount that a mapping has read, with the codes and signs that stood on it."""

    marks: tuple[str, ...] = ()


def currency_of(wager: dict[str, Any]) -> str | None:
    """Of a seat or a bet, as logged or as mapped: by its `currency`, and by the codes and signs on its amounts."""
    marks = list(_marks_of(wager))
    if len(marks) > 1:
        marks = list(filter(could_be_mark, marks)) or marks
    return one_currency(marks) if marks else None


def _marks_of(part: Any, nested: bool = False) -> Iterator[str]:
    """With those of its hands and its insurance. Side bets and bets behind have their own."""
    for key, value in part.items() if isinstance(part, dict) else ():
        name = bare(key)
        if name == "currency":
            if not (nested and "cards" in part) and (named := stated_currency(value)):
                yield named
        elif type(value) is str:
            if name in ("stake", "returned") and (marks := marks_in(value)) and not is_absent(value):
                yield from marks
        elif type(value) is CurrencyAmount:
            yield from value.marks
        elif not nested and name in ("hands", "insurance"):
            for inner in value if isinstance(value, list) else [value]:
                yield from _marks_of(inner, nested=True)


def stated_currency(value: object) -> str | None:
    """None for a value that is absent or can be no currency."""
    if type(value) in (str, int, Decimal) and not is_absent(value):
        with suppress(InputError):
            return currency_named(str(value))
    return None
