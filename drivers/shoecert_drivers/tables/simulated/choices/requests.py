"""Choices in what is offered, and in which requests are known."""

from fractions import Fraction

from ..layout import Seat
from ..service import Service
from .registry import choice


@choice(
    "offers-uncovered-double-and-split",
    "A double or a split that the balance cannot cover is offered, and then refused.",
)
class OffersUncoveredDoubleAndSplit(Service):
    def offers_at(self, seat: Seat, action: str, cost: Fraction) -> bool:
        return action in ("double", "split") or super().offers_at(seat, action, cost)


@choice("offers-uncovered-insurance", "Insurance that the balance cannot cover is offered, and then refused.")
class OffersUncoveredInsurance(Service):
    def offers_at(self, seat: Seat, action: str, cost: Fraction) -> bool:
        return action == "insure" or super().offers_at(seat, action, cost)


@choice("no-disconnect", "The table lacks the optional capability disconnect.")
class NoDisconnect(Service):
    def capabilities(self) -> list[str]:
        return [name for name in super().capabilities() if name != "disconnect"]


@choice("no-transfer", "The table lacks the optional capability transfer.")
class NoTransfer(Service):
    def capabilities(self) -> list[str]:
        return [name for name in super().capabilities() if name != "transfer"]
