"""An event as a log gives it, and what to make of one that comes twice."""

from dataclasses import dataclass, field
from decimal import Decimal
from operator import itemgetter
from typing import NamedTuple

from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError
from shoecert_engine.hands import HIT, SPLIT

from ..timeline import BET, BURN, CARD, DECISION, PAYOUT, Event

ADDED_BET = "a bet for a double or a split"


@dataclass
class LogSoFar:
    """What the rest of a log has tells a round that has lost an event from a log that never writes it."""

    has: set[str | None] = field(default_factory=set)
    """Its events, its actions and `ADDED_BET`."""
    longest_hand: int = 3


class Logged(NamedTuple):
    """An `Event`, and what else its row says. `hand` is the log's own number."""

    at: int
    time: str | None
    event: str
    seat: int | str | None
    hand: int | None
    card: Card | None
    action: str | None
    wager: str | None
    amount: Decimal | None
    timed_out: bool
    player: str | None
    currency: str | None
    reason: str | None
    dealer_id: str | None
    id: str | None

    def on_timeline(self) -> Event:
        return Event._make(self[: len(Event._fields)])

    def __str__(self) -> str:
        return (
            f"the {self.event}"
            + f" of seat {self.seat}" * isinstance(self.seat, int)
            + f" at {self.time}" * bool(self.time)
        )


def once_each(events: list[Logged]) -> tuple[list[Logged], str | None]:
    """The events in the order of their times, without retries, and why one that is left may still be a retry."""
    kept, doubt = events, None
    if len(set(events)) < len(events):
        kept, seen, latest = [], set[Logged](), events[0].at
        for before, event in zip([None, *events], events, strict=False):
            latest = max(latest, event.at)
            if event not in seen:
                kept.append(event)
            elif event.id is None and (event == before or event.event in (BET, PAYOUT, BURN, CARD, DECISION)):
                # Within one tick of a coarse clock a hand can hit twice, and a pack has each card several times.
                if (
                    event == before
                    or latest > event.at
                    or not (event.event == CARD or event.action in (HIT, SPLIT))
                ):
                    raise InputError(
                        f"{event} is in the log twice, with no id to tell a retry from a second one"
                    )
                kept.append(event)
                doubt = f"{event} is in the log twice, and may be a retry" if event.event == CARD else doubt
            seen.add(event)
    if kept[0].id and len({event[2:] for event in kept}) < len(kept):
        raise InputError("it has one event twice under one id, at two times")
    return sorted(kept, key=itemgetter(0)), doubt
