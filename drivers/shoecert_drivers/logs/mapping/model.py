"""What a mapping says, and the fields that it can place."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..rows import bare

TEXT, WHOLE, AMOUNT, NET, FLAG, REASON = "text", "whole", "amount", "net", "flag", "reason"
CARD, CARDS, ACTIONS, CHANGES = "card", "cards", "actions", "changes"
CURRENCY, FOLLOWS, PROMOTION = "currency", "follows", "promotion"
ID, SEAT, TIMES = "id", "seat", "times"

_MONEY = {"stake": AMOUNT, "returned": AMOUNT, "net": NET}
_INSURANCE = {f"insurance_{name}": kind for name, kind in _MONEY.items()}
_IDS = dict.fromkeys(("round", "table", "shoe"), ID)
KINDS: dict[str, dict[str, str]] = {
    "round": _IDS
    | dict.fromkeys(("time", "dealer_id", "bets_opened", "bets_closed", "revealed", "cut_card"), TEXT)
    | {"dealer_times": TIMES, "settled": FLAG}
    | {"dealer": CARDS, "burned": WHOLE, "void": REASON, "resettled": REASON, "corrected": CHANGES}
    | {"rows": WHOLE, "skip": FLAG, "unreadable": TEXT, "format": WHOLE, "currency": CURRENCY},
    "seat": {"seat": SEAT, "player": TEXT, **_MONEY, "insurance_offered": FLAG, **_INSURANCE}
    | {"currency": CURRENCY, "balance_before": NET, "balance_after": NET}
    | {"bet_time": TEXT, "stake_at_close": AMOUNT},
    "hand": {"hand": WHOLE, "cards": CARDS, "actions": ACTIONS, **_MONEY}
    | {"double_stake": AMOUNT, "timed_out": FLAG, "outside_rules": PROMOTION}
    | {"card_times": TIMES, "action_times": TIMES, "outcome": TEXT},
    "side_bet": {"name": TEXT, "player": TEXT, **_MONEY, "currency": CURRENCY},
    "behind": {"player": TEXT, **_MONEY, "currency": CURRENCY, **_INSURANCE}
    | {"follows": FOLLOWS, "follows_double": FLAG, "follows_split": FLAG},
    "correction": {"from": CARD, "to": CARD},
    "event": _IDS
    | dict.fromkeys(("time", "id", "dealer_id", "event", "wager", "player", "reason"), TEXT)
    | {"seat": SEAT, "hand": WHOLE, "card": CARD, "action": ACTIONS, "amount": NET, "timed_out": FLAG}
    | {"currency": CURRENCY, "skip": FLAG},
    "transaction": _IDS
    | {"transaction": ID, "player": TEXT, "type": TEXT, "amount": NET, "balance": NET}
    | {"currency": CURRENCY, "skip": FLAG},
}
"""The kind of each field, by section."""

INSURE, DECLINE, TIMED_OUT = "insure", "decline", "timed_out"
WHOLE_ROUNDS = ("round", "message")
"""The values of `row` under which the fields are read of a whole round at once."""
DEBIT, CREDIT, REFUND = "debit", "credit", "refund"
DEALER_CARD = "dealer-card"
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
class Pick:
    """Which of a round's messages is kept under a name."""

    when: str
    by: str | None = None
    """One is kept for each value of this path."""
    before: str | None = None
    """It is the last one before the first message of that name."""


@dataclass(frozen=True)
class Mapping:
    row: str = "hand"
    round: Section = Section()
    seat: Section = Section()
    hand: Section = Section()
    side_bet: tuple[Section, ...] = ()
    behind: tuple[Section, ...] = ()
    correction: tuple[Section, ...] = ()
    event: Section = Section()
    transaction: Section = Section()
    types: dict[str, str] = field(default_factory=dict)
    messages: dict[str, Pick] = field(default_factory=dict)
    events: dict[str, str] = field(default_factory=dict)
    wagers: dict[str, str] = field(default_factory=dict)
    seats: dict[str, str] = field(default_factory=dict)
    cards: dict[str, str] = field(default_factory=dict)
    suits: dict[str, str] = field(default_factory=dict)
    actions: dict[str, tuple[str, ...]] = field(default_factory=dict)
    decimal: str | None = None
    cents: bool | str = False
    """True where the mapping does not say which of `HUNDREDTHS` and `MINOR_UNITS` it means."""
    currency: str | None = None
    """Where the log names none."""
    first_seat: int = 1
    first_hand: int = 1
    any_ten: bool = False
    delimiter: str | None = None
    sheet: str | None = None
    records: str | None = None
    within: str | None = None
    header: tuple[str, ...] = ()
    short_rows: bool = False
    fill_down: bool = False
    hand_separator: str | None = None
    joined: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    """What its author knows that it leaves out."""
    to_confirm: tuple[str, ...] = ()
    own_layout: bool = True
    """The mapping places no field, so the log has shoecert's own columns or keys."""

    @property
    def sections(self) -> Iterator[Section]:
        yield from (self.round, self.seat, self.hand, *self.side_bet, *self.behind, *self.correction)
        yield from (self.event, self.transaction)

    @cached_property
    def has_money(self) -> bool:
        return self.own_layout or "stake" in self.seat or "stake" in self.hand

    @cached_property
    def has_decisions(self) -> bool:
        return self.own_layout or "actions" in self.hand

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(column for section in self.sections for column in section.columns))
