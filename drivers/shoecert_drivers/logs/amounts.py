"""Amounts as people and spreadsheets write them."""

import re
from decimal import Decimal

from shoecert_engine.errors import InputError
from shoecert_engine.money import parse_amount

CURRENCY = r"(?:[A-Z]{0,2}\$|[£¥\u20a0-\u20c0]|[A-Z]{3}|(?i:eur|usd|gbp|chf)|kr\.?|zł|Kč|Ft|lei)"
_FORMATTED = re.compile(
    rf"(?P<sign>[+-]?)\s*(?:{CURRENCY}\s*)?(?P<inner_sign>[+-]?)"
    rf"(?P<digits>[0-9][0-9.,'’\s]*?)\s*{CURRENCY}?"
)
_SPACED_GROUP = re.compile(r"(?<=[0-9])['’\s](?=[0-9]{3}(?![0-9]))")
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
    if group in whole and not re.fullmatch(rf"[1-9][0-9]{{0,2}}(\{group}[0-9]{{3}})+", whole):
        raise InputError(f"{text[:24]!r} is not an amount with {decimal!r} as its decimal mark")
    signs = found["sign"] + found["inner_sign"]
    return parse_amount(signs + whole.replace(group, "") + ("." if mark else "") + fraction, signed=signed)
