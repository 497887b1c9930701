"""Amounts as people and spreadsheets write them."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from shoecert_engine.errors import InputError
from shoecert_engine.money import parse_amount

from .currencies import CURRENCY, codes_of, marks_in, one_currency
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


def read_amount(
    text: str, decimal: str | None = None, *, signed: bool = False, point_may_group: bool = False
) -> Decimal:
    """`decimal` is the file's decimal mark. Unknown, 1,500 is refused.

    So is 1.500, with a currency sign or where `point_may_group`. Any other lone point is decimal.
    """
    plain = text.translate(_FULL_WIDTH).strip().replace("\u2212", "-")
    if plain.startswith("(") and plain.endswith(")"):
        plain = "-" + plain[1:-1]
    elif plain.endswith("-") and plain[-2:-1].isdigit():
        plain = "-" + plain[:-1]
    found = _FORMATTED.fullmatch(plain) if len(plain) < 100 else None
    if found is None:
        return parse_amount(text, signed=signed)
    digits = _SPACED_GROUP.sub("", found["digits"])
    if decimal is None and "," in digits and any("INR" in codes_of(mark) for mark in marks_in(plain)):
        decimal = "."  # Rupees are never written with a decimal comma.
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


_AMOUNT_KEYS = ("stake", "returned", "net")


class CurrencyAmount(Decimal):
    """An amount that remembers its currency signs, until its seat has been checked."""

    marks: tuple[str, ...] = ()

    def __reduce__(self) -> Any:
        return CurrencyAmount, (str(self),), {"marks": self.marks}


def priced(amount: Decimal, text: str) -> Decimal:
    if not (marks := marks_in(text)):
        return amount
    amount = CurrencyAmount(amount)
    amount.marks = marks
    return amount


def check_one_currency(parts: Iterable[Any]) -> None:
    """`parts` are one seat's, as logged or as mapped."""
    one_currency(mark for part in parts for mark in marks_of(part))


def marks_of(part: Any, nested: bool = False) -> Iterator[str]:
    """Those on a seat, its hands and its insurance, or on a bet. Side bets and bets behind have their own."""
    for key, value in part.items() if isinstance(part, dict) else ():
        if isinstance(value, CurrencyAmount):
            yield from value.marks
        elif isinstance(value, str) and bare(key) in _AMOUNT_KEYS and not is_absent(value):
            yield from marks_in(value)
        elif not nested and bare(key) in ("hands", "insurance"):
            for inner in value if isinstance(value, list) else [value]:
                yield from marks_of(inner, nested=True)
