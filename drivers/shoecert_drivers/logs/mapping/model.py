"""What a mapping says, and the fields that it can place."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..rows import bare

TEXT, WHOLE, AMOUNT, NET, FLAG, REASON = "text", "whole", "amount", "net", "flag", "reason"
CARD, CARDS, ACTIONS, CHANGES = "card", "cards", "actions", "changes"
CURRENCY, FOLLOWS, PROMOTION = "currency", "follows", "promotion"

_MONEY = {"stake": AMOUNT, "returned": AMOUNT, "net": NET}
_INSURANCE = {f"insurance_{name}": kind for name, kind in _MONEY.items()}
KINDS: dict[str, dict[str, str]] = {
    "round": dict.fromkeys(("round", "table", "shoe", "time", "dealer_id"), TEXT)
    | {"dealer": CARDS, "burned": WHOLE, "void": REASON, "resettled": REASON, "corrected": CHANGES}
    | {"rows": WHOLE, "skip": FLAG, "unreadable": TEXT, "format": WHOLE, "currency": CURRENCY},
    "seat": {"seat": WHOLE, "player": TEXT, **_MONEY, "insurance_offered": FLAG, **_INSURANCE}
    | {"currency": CURRENCY},
    "hand": {"hand": WHOLE, "cards": CARDS, "actions": ACTIONS, **_MONEY}
    | {"double_stake": AMOUNT, "timed_out": FLAG, "outside_rules": PROMOTION},
    "side_bet": {"name": TEXT, "player": TEXT, **_MONEY, "currency": CURRENCY},
    "behind": {"player": TEXT, **_MONEY, "currency": CURRENCY, **_INSURANCE}
    | {"follows": FOLLOWS, "follows_double": FLAG, "follows_split": FLAG},
    "correction": {"from": CARD, "to": CARD},
}
"""The kind of each field, by section."""

INSURE, DECLINE, TIMED_OUT = "insure", "decline", "timed_out"
UP = "../"
HUNDREDTHS, MINOR_UNITS = "hundredths", "minor-units"
BETS = {"side_bets": "side_bet", "behind": "behind"}
"""Each of a seat's lists of bets, and the section that places it."""
GROUP = "group"
"""The key under which a bet has the place of its section among those of that name."""


@dataclass(frozen=True)
class Locator:
    """Where one field comes from."""

    kind: str
    columns: tuple[str, ...] = ()
    value: Any = None
    position: bool = False
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()

    @cached_property
    def cell(self) -> str | None:
        """Its key in a table's row, if it is one column."""
        return bare(self.columns[0]) if len(self.columns) == 1 else None


@dataclass(frozen=True)
class Section:
    locators: dict[str, Locator] = field(default_factory=dict)
    each: str | None = None
    """The path of a JSON list that has an entry for each seat, hand or bet."""

    def __contains__(self, name: str) -> bool:
        return name in self.locators

    @cached_property
    def columns(self) -> list[str]:
        return [column for locator in self.locators.values() for column in locator.columns]

    @cached_property
    def cells(self) -> list[str]:
        """Their keys in a table's row."""
        return list(map(bare, self.columns))


@dataclass(frozen=True)
class Mapping:
    row: str = "hand"
    round: Section = Section()
    seat: Section = Section()
    hand: Section = Section()
    side_bet: tuple[Section, ...] = ()
    behind: tuple[Section, ...] = ()
    correction: tuple[Section, ...] = ()
    cards: dict[str, str] = field(default_factory=dict)
    suits: dict[str, str] = field(default_factory=dict)
    actions: dict[str, tuple[str, ...]] = field(default_factory=dict)
    decimal: str | None = None
    cents: bool | str = False
    """True where the mapping does not say which of `HUNDREDTHS` and `MINOR_UNITS` it means."""
    currency: str | None = None
    """Where the log names none."""
    first_seat: int = 1
    any_ten: bool = False
    delimiter: str | None = None
    sheet: str | None = None
    records: str | None = None
    header: tuple[str, ...] = ()
    short_rows: bool = False
    fill_down: bool = False
    hand_separator: str | None = None
    joined: tuple[str, ...] = ()
    to_confirm: tuple[str, ...] = ()
    own_layout: bool = True
    """The mapping places no field, so the log has shoecert's own columns or keys."""

    @property
    def sections(self) -> Iterator[Section]:
        yield from (self.round, self.seat, self.hand, *self.side_bet, *self.behind, *self.correction)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(column for section in self.sections for column in section.columns))
