"""Amounts as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any

from shoecert_engine.errors import InputError
from shoecert_engine.money import parse_amount

from .placeholders import is_absent
from .rows import bare

_COINS = r"[A-Z]{1,2}USD|(?:USD|EUR)[A-Z]|DOGE|MATIC|SHIB|AVAX|LINK|DASH|SATS"
"""Codes of over three letters are listed, since a word such as CENTS or LAKH changes the amount."""
CURRENCY = (
    rf"(?:[A-Z]{{0,2}}\$|[£¥฿円元\u20a0-\u20c0]|{_COINS}|[mµμ]?[A-Z]{{3}}"
    r"|(?i:eur|usd[tc]?|gbp|chf|inr|btc|eth)|(?:kr|Rs|Rp)\.?|RM|zł|Kč|Ft|lei)"
)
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
    if decimal is None and "," in digits and any("INR" in _codes(mark) for mark in marks_in(plain)):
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


_DOLLARS = "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU DOP BRL MOP"
_CODES = {"$": _DOLLARS, "R$": "BRL", "NT$": "TWD", "RD$": "DOP", "€": "EUR", "£": "GBP GIP EGP"}
_CODES |= {"¥": "JPY CNY RMB", "KR": "SEK NOK DKK ISK", "ZŁ": "PLN", "KČ": "CZK", "FT": "HUF"}
_CODES |= {"LEI": "RON MDL", "₹": "INR", "₩": "KRW", "₽": "RUB", "₺": "TRY", "₴": "UAH", "₪": "ILS"}
_CODES |= {"₱": "PHP", "₫": "VND", "₦": "NGN", "₾": "GEL", "₸": "KZT", "₿": "BTC XBT"}
_CODES |= {
    "RS": "INR PKR LKR NPR",
    "RP": "IDR",
    "RM": "MYR",
    "฿": "THB",
    "₮": "MNT USDT",
    "円": "JPY",
    "元": "CNY RMB",
}
_MARK = re.compile(CURRENCY)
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


@lru_cache(maxsize=4096)
def marks_in(text: str) -> tuple[str, ...]:
    return tuple(_MARK.findall(unicodedata.normalize("NFKC", text[:100])))


def check_one_currency(parts: Iterable[Any]) -> None:
    """`parts` are one seat's, as logged or as mapped. Side bets and bets behind are not judged, so not read."""
    marks = list(dict.fromkeys(mark for part in parts for mark in _marks_of(part)))
    for place, mark in enumerate(marks):
        for other in marks[:place]:
            if _codes(mark).isdisjoint(_codes(other)):
                raise InputError(
                    f"its amounts are in different currencies, {other} and {mark}: export them in one"
                )


def _marks_of(part: Any, nested: bool = False) -> Iterator[str]:
    for key, value in part.items() if isinstance(part, dict) else ():
        if isinstance(value, CurrencyAmount):
            yield from value.marks
        elif isinstance(value, str) and bare(key) in _AMOUNT_KEYS and not is_absent(value):
            yield from marks_in(value)
        elif not nested and bare(key) in ("hands", "insurance"):
            for inner in value if isinstance(value, list) else [value]:
                yield from _marks_of(inner, nested=True)


def _codes(mark: str) -> set[str]:
    """The currencies that a sign or a code may stand for."""
    mark = mark.upper().rstrip(".")
    if mark not in _CODES and mark.endswith("$"):
        return {code for code in _DOLLARS.split() if code.startswith(mark[:-1])} or {mark}
    return set(_CODES.get(mark, mark).split())
