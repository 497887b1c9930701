"""Gives a mapped seat and its bets their currencies, on which the meaning of `cents` depends."""

from decimal import Decimal
from functools import lru_cache
from typing import Any

from shoecert_engine.currencies import minor_unit
from shoecert_engine.errors import InputError
from shoecert_engine.money import EXACT

from ..amounts import currency_of
from ..currencies import codes_of, within
from ..rows import bare
from .model import HUNDREDTHS, MINOR_UNITS

_CENT, _SAME = Decimal("0.01"), Decimal(1)


def add_currencies(wager: Any, outer: str | None, cents: bool | str) -> None:
    """`outer` is the currency of what it stands in. Its keys may be in any spelling."""
    if not isinstance(wager, dict):
        return
    names = {bare(key): key for key in wager}
    if own := currency_of(wager):
        wager[names.get("currency", "currency")] = own
    currency = within(own, outer)
    if cents:
        _rescale(wager, currency, cents)
    for bets in (wager[names[name]] for name in ("sidebets", "behind") if name in names):
        for bet in bets if isinstance(bets, list) else ():
            add_currencies(bet, currency, cents)


def _rescale(part: Any, currency: str | None, cents: bool | str) -> None:
    for key, value in part.items() if isinstance(part, dict) else ():
        if isinstance(value, Decimal) and bare(key).endswith(
            ("stake", "returned", "net", "before", "after", "atclose")
        ):
            if value and (factor := cent_factor(currency, cents)) != _SAME:
                part[key] = EXACT.multiply(value, factor)
        elif bare(key) in ("hands", "insurance"):
            for inner in value if isinstance(value, list) else [value]:
                _rescale(inner, currency, cents)


@lru_cache(maxsize=1024)
def cent_factor(currency: str | None, cents: bool | str) -> Decimal:
    """What puts right an amount that was read as hundredths."""
    units = [minor_unit(code) for code in codes_of(currency)] if currency else [None]
    if cents == MINOR_UNITS:
        if units[0] is None or len(set(units)) > 1:
            what = f"{currency} has no single minor unit in ISO 4217" if currency else "it names no currency"
            raise InputError(f'the mapping has cents = "{MINOR_UNITS}", and {what}')
        return EXACT.divide(units[0], _CENT)
    # Vendors do both, and the wrong one moves every rounding and every limit.
    if cents != HUNDREDTHS and units[0] not in (None, _CENT):
        raise InputError(
            f"{currency} has no cents, so its amounts may be in hundredths or in its own smallest unit: "
            f'say which with cents = "{HUNDREDTHS}" or cents = "{MINOR_UNITS}" in the mapping'
        )
    return _SAME
