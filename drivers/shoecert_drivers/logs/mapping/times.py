"""Makes a timeline of the times that a mapping places beside a round's cards and decisions."""

from collections.abc import Iterator
from typing import Any

from shoecert_engine.errors import InputError
from shoecert_engine.hands import DECLINE, INSURE

from ..timeline import (
    BET,
    BETS_CLOSED,
    BETS_OPEN,
    CARD,
    CUT_CARD,
    DEALER,
    DECISION,
    REVEAL,
    Event,
    Timeline,
    instant_of,
    timeline_of,
)
from .model import TIMED_OUT

Fields = dict[str, Any]
MOMENTS = {"bets_opened": BETS_OPEN, "bets_closed": BETS_CLOSED, "revealed": REVEAL, "cut_card": CUT_CARD}


def timeline_from(fields: Fields, seats: list[tuple[int, Fields, list[Fields]]]) -> Timeline:
    """`seats` has each one's number, fields and hands."""
    events = [_event(fields[key], event) for key, event in MOMENTS.items() if key in fields]
    for number, seat, hands in seats:
        if "bet_time" in seat:
            events.append(_event(seat["bet_time"], BET, seat=number))
        for place, hand in enumerate(hands, 1):
            events += _cards(hand.get("cards", []), hand.get("card_times", []), number, place)
            if "action_times" in hand:
                events += _decisions(hand.get("actions", []), hand["action_times"], number, place)
    events += _cards(fields.get("dealer", []), fields.get("dealer_times", []), DEALER, None)
    return timeline_of(events)


def last_time_in(fields: Fields) -> str | None:
    """Of the cards and the decisions. None unless there are hands."""
    hands = [hand for seat in fields["seats"] for hand in seat["hands"]]
    times = [time for hand in hands for key in ("card_times", "action_times") for time in hand.get(key, ())]
    return max([*times, *fields.get("dealer_times", ())], key=instant_of) if times else None


def _event(time: str, event: str, **more: Any) -> Event:
    return Event(instant_of(time), time, event, **more)


def _cards(cards: list[str], times: list[str], seat: int | str, hand: int | None) -> Iterator[Event]:
    _check_count(cards, times, seat, "card")
    return (
        _event(time, CARD, seat=seat, hand=hand, card=card) for card, time in zip(cards, times, strict=True)
    )


def _decisions(actions: list[str], times: list[str], seat: int, hand: int) -> Iterator[Event]:
    """The mark of a time-out follows the action that it is about."""
    taken = [
        (action, actions[place + 1 : place + 2] == [TIMED_OUT])
        for place, action in enumerate(actions)
        if action != TIMED_OUT
    ]
    _check_count(taken, times, seat, "decision")
    for (action, timed_out), time in zip(taken, times, strict=True):
        place = None if action in (INSURE, DECLINE) else hand
        yield _event(time, DECISION, seat=seat, hand=place, action=action, timed_out=timed_out)


def _check_count(things: list[Any], times: list[str], seat: int | str, what: str) -> None:
    if len(things) != len(times):
        whose = "the dealer" if seat == DEALER else f"seat {seat}"
        raise InputError(f"{whose} has times for {len(times)} of a hand's {len(things)} {what}s")
