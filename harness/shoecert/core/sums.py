"""Wrong payments, added up for each currency. What was overpaid is never set against what was underpaid."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from pydantic import BaseModel

from shoecert_engine.money import EXACT, ZERO, format_amount


class Sum(BaseModel):
    currency: str | None = None
    overpaid: str
    underpaid: str


class Sums:
    def __init__(self, parts: Iterable[Sum] = ()) -> None:
        self._sums: dict[str | None, list[Decimal]] = {}
        for part in parts:
            self.add(part.currency, Decimal(part.overpaid))
            self.add(part.currency, Decimal(part.underpaid).copy_negate())

    def add(self, currency: str | None, overpaid: Decimal) -> None:
        """`overpaid` is negative for a payment that was short."""
        if overpaid:
            sums = self._sums.setdefault(currency, [ZERO, ZERO])
            sums[overpaid < 0] = EXACT.add(sums[overpaid < 0], overpaid.copy_abs())

    def listed(self) -> list[Sum]:
        return [
            Sum(currency=currency, overpaid=format_amount(over), underpaid=format_amount(under))
            for currency, (over, under) in sorted(self._sums.items(), key=lambda each: each[0] or "")
        ]

    def fields(self) -> dict[str, Any]:
        """As a `Cause` has them."""
        sums = self.listed()
        only = Sum(overpaid="0", underpaid="0") if not sums else sums[0] if len(sums) == 1 else None
        return {"overpaid": only and only.overpaid, "underpaid": only and only.underpaid, "sums": sums}
