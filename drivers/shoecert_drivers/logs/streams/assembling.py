"""Makes a round record of a round's events.

An event that is missing must not be taken for a fault of the table. So where the events do not fit together,
the round is not judged, and where they might hide a loss, it is marked `incomplete` or `unreliable`.
"""

from collections import defaultdict
from collections.abc import Container
from typing import Any

from shoecert_engine.cards import total
from shoecert_engine.errors import InputError
from shoecert_engine.hands import CASH_OUT, DOUBLE, EVEN_MONEY, SPLIT, STAND, SURRENDER

from ..records import ADDED_STAKES, DECISIONS, HOLE_CARD, MONEY
from ..timeline import (
    BET,
    BETS_CLOSED,
    BURN,
    CARD,
    DEALER,
    DECISION,
    END,
    PAYOUT,
    REVEAL,
    VOID,
    Timeline,
    timeline_of,
)
from .logged import ADDED_BET, Logged, LogSoFar
from .seats import SeatEvents

Fields = dict[str, Any]
_ENDS_A_HAND = frozenset({STAND, DOUBLE, SURRENDER, EVEN_MONEY, CASH_OUT})


def assembled(events: list[Logged], log: LogSoFar, *, may_be_cut: bool) -> tuple[Fields, int, int]:
    """The record without its ids, and how many cards were burned before its first card and after its last."""
    by_seat: defaultdict[int | str | None, list[Logged]] = defaultdict(list)
    for event in events:
        by_seat[event.seat].append(event)
    at_table, dealt = by_seat.pop(None, []), by_seat.pop(DEALER, [])
    kinds = {event.event: event for event in at_table}
    if END in log.has and END not in kinds and VOID not in kinds and (by_seat or dealt):
        raise InputError("it has no end event, so it is unfinished or its last events are lost")
    has_money = BET in log.has and PAYOUT in log.has
    record: Fields = {"lacks": [MONEY] * (not has_money) + [DECISIONS] * (DECISION not in log.has)}
    if not has_money and (BET in log.has or PAYOUT in log.has):
        record["incomplete"] = "the log has bets or payouts but not both, so no money was judged"
    seats = [SeatEvents(int(number or 0), own, log.has) for number, own in sorted(by_seat.items())]
    if VOID in kinds:
        record["void"] = kinds[VOID].reason or True
        record["seats"] = [seat.refunded() for seat in seats] if has_money else []
        dealt = _void_cards(record, events, dealt, kinds.get(REVEAL))
    else:
        record["seats"] = [played for seat in seats if (played := seat.played(has_money))]
        dealt = _dealer_cards(record, events, dealt, kinds.get(REVEAL)) if record["seats"] or dealt else []
        if dealt:
            _note_losses(record, kinds, log, may_be_cut and END not in kinds)
    added = any(DOUBLE in h["actions"] or SPLIT in h["actions"] for s in record["seats"] for h in s["hands"])
    if has_money and ADDED_BET not in log.has and (added or DECISION not in log.has):
        record["lacks"].append(ADDED_STAKES)
    record["timeline"] = _timeline(events, dealt, seats)
    if not record["lacks"]:
        del record["lacks"]
    drawn = [event.event for event in events if event.event in (BURN, CARD)] if BURN in kinds else []
    if CARD not in drawn:
        return record, len(drawn), 0
    return record, drawn.index(CARD), drawn[::-1].index(CARD)


def _timeline(events: list[Logged], dealt: list[Logged], seats: list[SeatEvents]) -> Timeline:
    """The dealer's cards, as `dealt` has them, take the places of those that were logged."""
    if moved := {id(event): hand for seat in seats for event, hand in seat.moved}:
        events = [event._replace(hand=moved[id(event)]) if id(event) in moved else event for event in events]
    in_turn = iter(dealt)
    events = [next(in_turn) if event.seat == DEALER else event for event in events]
    return timeline_of([*map(Logged.on_timeline, (*events, *in_turn))])


def _void_cards(
    record: Fields, events: list[Logged], dealt: list[Logged], reveal: Logged | None
) -> list[Logged]:
    dealt = [event if event.card or not reveal else event._replace(card=reveal.card) for event in dealt]
    at_seats = [event.card for event in events if event.event == CARD and event.seat != DEALER]
    record["cards"] = at_seats + [event.card for event in dealt if event.card]
    if not all(event.card for event in dealt):
        record["unreliable"] = "its hole card was never shown"
    return dealt


def _dealer_cards(
    record: Fields, events: list[Logged], dealt: list[Logged], reveal: Logged | None
) -> list[Logged]:
    """The up card, the hole card and the draws."""
    if not record["seats"]:
        raise InputError("it has the dealer's cards and no seat's, so events are lost")
    place = {id(event): number for number, event in enumerate(events)}
    shown = reveal and reveal.card
    before = sum(place[id(event)] < place[id(reveal)] for event in dealt) if reveal else len(dealt)
    hidden = [number for number, event in enumerate(dealt) if event.card is None]
    alike = [number for number, event in enumerate(dealt) if event.card == shown and (number or before > 1)]
    if hidden and (len(hidden) > 1 or not shown):
        raise InputError("the dealer's hole card is never shown")
    if hidden or (shown and alike):
        hole = hidden[0] if hidden else 1 if 1 in alike else alike[0]
        if not hidden and hole >= before and reveal and dealt[hole].at > reveal.at:
            record["unreliable"] = (
                "a card after the reveal is the same card, and may be a draw or the hole card"
            )
    elif reveal and shown and before == 1 and dealt[0].card != shown:
        dealt, hole = [dealt[0], reveal._replace(event=CARD, seat=DEALER), *dealt[1:]], 1
    elif shown:
        raise InputError(
            f"the hole card is shown as {shown}, which is not among the cards dealt to the dealer"
        )
    else:
        hole = 1
    if len(dealt) < 2 or (hole == 0 and before < 2):
        raise InputError("the dealer has too few cards, so an event is lost")
    if not hidden and (not shown or alike[:2] == [0, 1]):
        # Only the rules can say which was dealt face down, unless the first came after the seats' second cards.
        cards = [event for event in events if event.event == CARD]
        record["lacks"] += [HOLE_CARD] * (cards.index(dealt[0]) < 2 * len(record["seats"]))
    rest = dealt[:hole] + dealt[hole + 1 :]
    dealt = [rest[0], dealt[hole]._replace(card=dealt[hole].card or shown), *rest[1:]]
    record["dealer"] = [event.card for event in dealt]
    return dealt


def _note_losses(record: Fields, kinds: Container[str], log: LogSoFar, may_be_cut: bool) -> None:
    hands = [hand for seat in record["seats"] for hand in seat["hands"]]
    dealer = total(record["dealer"])
    log.longest_hand = max(log.longest_hand, *(len(hand["cards"]) for hand in hands))
    if BETS_CLOSED in log.has and BETS_CLOSED not in kinds:
        record["incomplete"] = "the log has no close of betting for this round, and has one for others"
    if REVEAL in log.has and REVEAL not in kinds and any(total(hand["cards"]) <= 21 for hand in hands):
        record["incomplete"] = "the log has no reveal for this round, and has one for others"
    played = {action for hand in hands for action in hand["actions"]} - {SURRENDER, EVEN_MONEY}
    ended_by_peek = total(record["dealer"][:2]) == 21 and not played
    if (
        STAND in log.has
        and not ended_by_peek
        and any(_lacks_last_decision(seat, log.longest_hand) for seat in record["seats"])
    ):
        record["incomplete"] = record["unreliable"] = "a hand has no last decision, so an event may be lost"
    if dealer < 17 and (
        may_be_cut if MONEY in record["lacks"] else any(_paid_otherwise(h, dealer) for h in hands)
    ):
        record["unreliable"] = "the dealer's hand is short and its last cards may be lost"


def _lacks_last_decision(seat: Fields, longest: int) -> bool:
    """A table may end a hand by itself at 21, on split aces, or at its cap on cards."""
    return any(
        _ENDS_A_HAND.isdisjoint(hand["actions"])
        and total(hand["cards"]) < 21
        and len(hand["cards"]) < longest
        and not (len(seat["hands"]) > 1 and hand["cards"][0][0] == "A")
        for hand in seat["hands"]
    )


def _paid_otherwise(hand: Fields, dealer: int) -> bool:
    """Whether the hand won, lost or pushed as it would not have against this total."""
    own, given_up = total(hand["cards"]), not {SURRENDER, CASH_OUT}.isdisjoint(hand["actions"])
    if own > 21 or given_up:
        return False
    return (own > dealer, own < dealer) != (
        hand["returned"] > hand["stake"],
        hand["returned"] < hand["stake"],
    )
