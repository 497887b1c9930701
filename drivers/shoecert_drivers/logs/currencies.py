"""The currency that an amount is written in. Nothing is converted, so one seat must keep to one."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any

from shoecert_engine.errors import InputError

from .amounts import CURRENCY
from .rows import bare

_DOLLARS = "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU DOP BRL MOP"
_CODES = {"$": _DOLLARS, "R$": "BRL", "NT$": "TWD", "RD$": "DOP", "€": "EUR", "£": "GBP GIP EGP"}
_CODES |= {"¥": "JPY CNY RMB", "KR": "SEK NOK DKK ISK", "ZŁ": "PLN", "KČ": "CZK", "FT": "HUF"}
_CODES |= {"LEI": "RON MDL", "₹": "INR", "₩": "KRW", "₽": "RUB", "₺": "TRY", "₴": "UAH", "₪": "ILS"}
_CODES |= {"₱": "PHP", "₫": "VND", "₦": "NGN", "₾": "GEL", "₸": "KZT", "₿": "BTC XBT"}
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
        elif isinstance(value, str) and bare(key) in _AMOUNT_KEYS:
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
