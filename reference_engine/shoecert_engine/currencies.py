"""The smallest amount of each currency."""

from decimal import Decimal
from functools import lru_cache


@lru_cache(maxsize=1024)
def minor_unit(code: str) -> Decimal | None:
    """By ISO 4217. None for a code that it does not list, such as BTC, or lists with no minor unit."""
    from iso4217 import Currency  # It is slow to load, and most logs name no currency.

    try:
        exponent = Currency(code).exponent
    except ValueError:
        return None
    return None if exponent is None else Decimal(1).scaleb(-exponent)
