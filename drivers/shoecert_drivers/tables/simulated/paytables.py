"""Side bets as a profile defines them. The definitions are already checked."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any

from .money import read_ratio


@dataclass(frozen=True)
class Line:
    """A condition that the line does not set is None."""

    odds: Fraction  # 0 for a push
    same_rank: bool | None = None
    same_suit: bool | None = None
    same_colour: bool | None = None
    straight: bool | None = None
    ranks: str | None = None
    suit: str | None = None
    total: int | None = None
    bust: bool | None = None
    count: int | None = None
    count_from: int | None = None
    seat_blackjack: bool | None = None
    dealer_blackjack: bool | None = None


@dataclass(frozen=True)
class Paytable:
    name: str
    also_called: tuple[str, ...]
    cards: str
    lines: tuple[Line, ...]

    def is_called(self, name: str) -> bool:
        return name.casefold() in (each.casefold() for each in (self.name, *self.also_called))


_CONDITIONS = frozenset(each.name for each in fields(Line)) - {"odds"}


def read_paytable(definition: Mapping[str, Any]) -> Paytable:
    name, cards = definition["name"], definition["cards"]
    if cards not in ("seat", "seat+up", "dealer"):
        raise ValueError(f"the side bet {name!r} cannot be on {cards!r}: give seat, seat+up or dealer")
    lines = tuple(map(_read_line, definition["lines"]))
    return Paytable(name, tuple(definition.get("also_called", ())), cards, lines)


def _read_line(line: Mapping[str, Any]) -> Line:
    conditions = {key: value for key, value in line.items() if key not in ("name", "pays")}
    if unknown := sorted(conditions.keys() - _CONDITIONS):
        raise ValueError(f"this table does not know the side-bet condition {unknown[0]!r}")
    if "ranks" in conditions:
        conditions["ranks"] = "".join(conditions["ranks"].split())
    return Line(Fraction(0) if line["pays"] == "push" else read_ratio(line["pays"], "pays"), **conditions)
