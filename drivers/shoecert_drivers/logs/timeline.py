"""What happened in a round, and when."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError
from shoecert_engine.money import format_amount

from .numbering import moment_of

BETS_OPEN, BETS_CLOSED, BET, BURN, CARD = "bets-open", "bets-closed", "bet", "burn", "card"
DECISION, REVEAL, CUT_CARD, PAYOUT, VOID, END = "decision", "reveal", "cut-card", "payout", "void", "end"
EVENTS = (BETS_OPEN, BETS_CLOSED, BET, BURN, CARD, DECISION, REVEAL, CUT_CARD, PAYOUT, VOID, END)
DEALER = "dealer"
INSURANCE, BEHIND = "insurance", "behind"
"""Wagers with a name of their own, beside `double` and `split`. Any other name is a side bet's."""

MAX_EVENTS = 5000
SECOND = 1_000_000
_SINCE_1970 = 10**9
_LONGEST_ROUND = 3600 * SECOND


class Event(NamedTuple):
    at: int
    """In millionths of a second. 0 for all of a log that has no times."""
    time: str | None
    """As the log wrote it."""
    event: str
    seat: int | str | None = None
    """A number, or `DEALER`."""
    hand: int | None = None
    card: Card | None = None
    action: str | None = None
    wager: str | None = None
    amount: Decimal | None = None
    timed_out: bool = False


class Timeline(tuple[Event, ...]):
    """A round's events. A card or a decision names the hand of the record where it ended up.

    The cards of each hand, and the dealer's, come in the record's order even where their times do not.
    """

    __slots__ = ()

    def in_time_order(self) -> list[Event]:
        return sorted(self, key=lambda event: event.at)


NO_TIMELINE = Timeline()


def instant_of(time: str) -> int:
    """A count too large to be seconds since 1970 is thousandths, or millionths, and so on."""
    moment = moment_of(time)
    if moment is None:
        raise InputError(
            f"{time[:30]!r} is not a time: write it as 2026-03-01T19:00:02Z, or as seconds or milliseconds"
        )
    while moment >= 100 * _SINCE_1970 and "-" not in time:
        moment /= 1000
    return round(moment * SECOND)


def timeline_of(events: Sequence[Event]) -> Timeline:
    """A count that is not from 1970 is in seconds, unless the round would then last over an hour."""
    if events and 0 <= events[0].at < _SINCE_1970 * SECOND:
        times = [event.at for event in events]
        if max(times) - min(times) > _LONGEST_ROUND and "-" not in (events[0].time or ""):
            return Timeline(event._replace(at=event.at // 1000) for event in events)
    return Timeline(events)


def seconds(span: int) -> str:
    """The time between two events, as a number for a sentence."""
    return format_amount(Decimal(span).scaleb(-6))


def timeline_json(events: Iterable[Event]) -> list[dict[str, Any]]:
    return [
        {
            key: format_amount(value) if isinstance(value, Decimal) else value
            for key, value in zip(Event._fields[1:], event[1:], strict=True)
            if value is not None and value is not False
        }
        for event in events
    ]
