"""Which currency a code or a sign stands for."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from shoecert_engine.currencies import minor_unit
from shoecert_engine.errors import InputError

_COINS = r"[A-Z]{1,2}USD|(?:USD|EUR)[A-Z]|DOGE|MATIC|SHIB|AVAX|LINK|DASH|SATS"
"""Codes of over three letters are listed, since a word such as CENTS or LAKH changes the amount."""
CURRENCY = (
    rf"(?:[A-Z]{{0,2}}\$|[£¥฿円元\u20a0-\u20c0]|{_COINS}|[mµμ]?[A-Z]{{3}}"
    r"|(?i:eur|usd[tc]?|gbp|chf|inr|btc|eth)|[A-Za-z][a-z]{2}|(?:kr|Rs|Rp)\.?|RM|zł|Kč|Ft)"
)
_MARK = re.compile(CURRENCY)
_WORD = re.compile(r"[A-Za-z][a-z]{2}")
_NUMBER = re.compile(r"([0-9]+)(?:[.,]0+)?")
_FRACTION_OF_A_COIN = re.compile(r"[mμ][A-Z]{3}")
_LONGEST_CODE = 20

_DOLLARS = "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU DOP BRL MOP"
_CODES = {"$": _DOLLARS, "R$": "BRL", "NT$": "TWD", "RD$": "DOP", "€": "EUR", "£": "GBP GIP EGP"}
_CODES |= {"¥": "JPY CNY", "KR": "SEK NOK DKK ISK", "ZŁ": "PLN", "KČ": "CZK", "FT": "HUF"}
_CODES |= {"LEI": "RON MDL", "₹": "INR", "₩": "KRW", "₽": "RUB", "₺": "TRY", "₴": "UAH", "₪": "ILS"}
_CODES |= {"₱": "PHP", "₫": "VND", "₦": "NGN", "₾": "GEL", "₸": "KZT", "₿": "BTC", "XBT": "BTC"}
_CODES |= {"RS": "INR PKR LKR NPR", "RP": "IDR", "RM": "MYR", "฿": "THB", "₮": "MNT USDT"}
_CODES |= {"円": "JPY", "元": "CNY", "RMB": "CNY", "YEN": "JPY", "EURO": "EUR", "BTC": "BTC", "ETH": "ETH"}
"""The commonest currency of each sign comes first."""


@lru_cache(maxsize=4096)
def marks_in(text: str) -> tuple[str, ...]:
    """The codes and signs on an amount."""
    return tuple(_MARK.findall(unicodedata.normalize("NFKC", text[:100])))


@lru_cache(maxsize=1024)
def codes_of(mark: str) -> tuple[str, ...]:
    """The currencies that a sign or a code may stand for."""
    mark = mark if _FRACTION_OF_A_COIN.fullmatch(mark) else mark.upper().rstrip(".")
    if mark not in _CODES and mark.endswith("$"):
        return tuple(code for code in _DOLLARS.split() if code.startswith(mark[:-1])) or (mark,)
    return tuple(_CODES[mark].split()) if mark in _CODES else (mark,)


def is_mark(text: str) -> bool:
    """Three small letters could be any word, so they must be a code that is known."""
    return not _WORD.fullmatch(text) or text.upper() in _CODES or minor_unit(text.upper()) is not None


def could_be_mark(currency: str) -> bool:
    """False for a table's own word, such as CHIPS, which agrees with any sign on an amount."""
    return _MARK.fullmatch(currency) is not None


def has_no_fraction(mark: str) -> bool:
    return all(minor_unit(code) == 1 for code in codes_of(mark))


@cache
def _by_number_or_name() -> dict[int | str, str]:
    from iso4217 import Currency  # It is slow to load, and most logs give codes.

    listed = [each for each in Currency if each.exponent is not None]
    return {key: each.code for each in listed for key in (each.number, each.currency_name.casefold())}


@lru_cache(maxsize=1024)
def currency_named(text: str) -> str:
    """As a record has it: a code, or else a sign that several currencies share.

    `text` may also be an ISO 4217 number or name, or the table's own word for its chips.
    """
    mark = unicodedata.normalize("NFKC", text).strip()
    if 0 < len(mark) <= _LONGEST_CODE and mark.isprintable():
        if not (number := _NUMBER.fullmatch(mark)):
            named = _by_number_or_name().get(mark.casefold()) if len(mark) > 3 else None
            return named or one_currency([mark]) or mark
        if code := _by_number_or_name().get(int(number[1])):
            return code
    raise InputError(f"{text[:24]!r} is not a currency: give a code such as EUR")


def one_currency(marks: Iterable[str]) -> str | None:
    """The currency that all of these stand for, as `currency_named` gives it. None if there is no mark."""
    distinct = list(dict.fromkeys(marks))
    if not distinct:
        return None
    codes = set(codes_of(distinct[0]))
    for mark in distinct[1:]:
        if not (codes := codes.intersection(codes_of(mark))):
            raise InputError(
                f"its amounts are in different currencies, {distinct[0]} and {mark}: export them in one"
            )
    return codes.pop() if len(codes) == 1 else distinct[0].rstrip(".")


def within(own: str | None, outer: str | None) -> str | None:
    """A seat's currency in its round, or a bet's on its seat. `$` under `CAD` is that dollar."""
    return outer if own is None or (outer is not None and outer in codes_of(own)) else own
