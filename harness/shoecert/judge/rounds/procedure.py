"""The breaches of a dealer's procedure that one round's timeline shows. Equal times are no breach."""

from collections.abc import Iterator
from itertools import pairwise

from shoecert.judge.difference import Difference
from shoecert_drivers.logs.timeline import (
    BEHIND,
    BET,
    BETS_CLOSED,
    CARD,
    DEALER,
    DECISION,
    INSURANCE,
    REVEAL,
    SECOND,
    Event,
    Timeline,
    seconds,
)
from shoecert_engine.hands import DOUBLE, SPLIT
from shoecert_engine.settings import Rules

from .timed_party import TimedParty

PROCEDURE = "procedure"
LATE_BET = "a bet after betting closed"
BET_AFTER_CARD = "a bet after the first card"
OUT_OF_ORDER = "cards dealt out of order"
CARD_UNASKED = "a card before the decision"
HOLE_SHOWN = "the hole card shown before the seats had finished"
DREW_EARLY = "a dealer's draw before the seats had finished"
TIMED_OUT_EARLY = "a player timed out too soon"


def late_bets(timeline: Timeline) -> Iterator[Difference]:
    """One for each seat. A bet on a seat that got no card was handed back."""
    cards = [event for event in timeline if event.event == CARD]
    first_card = min((event.at for event in cards), default=None)
    closed = max((event.at for event in timeline if event.event == BETS_CLOSED), default=None)
    playing = {event.seat for event in cards}
    for bet in reversed(timeline):
        if bet.event != BET or bet.wager in (INSURANCE, DOUBLE, SPLIT) or bet.seat not in playing:
            continue
        for limit, topic, cause, what in (
            (first_card, "round-running", BET_AFTER_CARD, "the first card"),
            (closed, "confirm", LATE_BET, "betting closed"),
        ):
            if limit is not None and bet.at > limit:
                which = {None: "a bet", BEHIND: "a bet behind"}.get(bet.wager) or f"a bet on {bet.wager}"
                text = f"{which} was taken {_span(bet.at - limit)} after {what}, and played"
                yield _breach(topic, cause, text, "no bet", "a bet", bet)._replace(
                    hand=None, under_any_rules=True
                )
                playing.remove(bet.seat)
                break


def breaches(rules: Rules, party: TimedParty, *, peeked: bool) -> Iterator[Difference]:
    """`party` has been played. `peeked` is whether a peek found blackjack."""
    for card, called_by in party.due:
        if called_by and card.at < called_by.at:
            action = called_by.action or ""
            text = f"{card.card} was dealt {_span(called_by.at - card.at)} before the decision to {action}"
            topic = "split-hands" if action == SPLIT else action
            yield _breach(topic, CARD_UNASKED, text, "the decision first", "the card first", card)
            break
    dealer = party.dealer_events
    hole = None if rules.hole_card == "none" else dealer[1]
    draws = dealer[2:] if hole else dealer[1:]
    dealt = [event for event, _ in party.due if event.event == CARD][: -len(draws) or None]
    opening = dealt[: 2 * len(party.seats) + 1 + bool(hole)]
    at_seats = [*party.before_play, *(event for event, _ in party.due if event.seat != DEALER)]
    last = max(at_seats, key=lambda event: event.at)
    shown = min(
        (event for event in party.timeline if event.event == REVEAL), default=None, key=lambda e: e.at
    )
    if hole and _is_timed_when_shown(hole, dealt, opening, last, shown):
        dealt, shown = [event for event in dealt if event is not hole], shown or hole
    yield from _out_of_order(dealt, opening) or _out_of_order(draws, draws)
    if not peeked:
        yield from _dealer_too_soon(shown, draws, last)
    if isinstance(rules.decision_seconds, int):
        yield from _time_outs_too_soon(party, rules.decision_seconds)


def _is_timed_when_shown(
    hole: Event, dealt: list[Event], opening: list[Event], last: Event, shown: Event | None
) -> bool:
    if shown and hole.at < shown.at:
        return hole.at > last.at
    return hole.at >= last.at or any(hole.at > card.at for card in dealt[len(opening) :])


def _out_of_order(due: list[Event], opening: list[Event]) -> list[Difference]:
    for first, second in pairwise(due):
        if second.at < first.at:
            text = (
                f"{_card(second)} was dealt {_span(first.at - second.at)} before {_card(first)}, "
                "but was due after it"
            )
            topic = "deal" if any(first is event for event in opening) else "seat-order"
            breach = _breach(topic, OUT_OF_ORDER, text, _card(first), _card(second), second)
            return [breach._replace(hand=None)]
    return []


def _dealer_too_soon(shown: Event | None, draws: list[Event], last: Event) -> Iterator[Difference]:
    for event in filter(None, (shown, *draws)):
        if event.at < last.at:
            what = "the hole card was shown" if event is shown else f"the dealer drew {event.card}"
            cause = HOLE_SHOWN if event is shown else DREW_EARLY
            text = f"{what} {_span(last.at - event.at)} before seat {last.seat} had finished"
            yield _breach("dealer-turn", cause, text, "the seats first", "the dealer first", event)
            return


def time_out_waits(party: TimedParty) -> Iterator[tuple[Event, int]]:
    """How long the table waited before it first decided for a seat."""
    steps = [event for event, _ in party.due if event.seat != DEALER]
    opening = 2 * len(party.seats)
    dealt = max(event.at for event in steps[:opening])
    # The hole card ends the deal, unless it is timed when it was shown.
    first_move = min((event.at for event in (*party.before_play, *steps[opening:])), default=dealt)
    dealt = max([dealt, *(event.at for event in party.dealer_events[:2] if event.at < first_move)])
    yield from ((event, event.at - dealt) for event in party.before_play if event.timed_out)
    began = max([dealt, *(event.at for event in party.before_play)])
    own: dict[int | str | None, int] = {}
    waits: dict[int | str | None, list[tuple[Event, int]]] = {}
    for event in steps:
        if (
            event.event == DECISION
            and party.seats[int(event.seat or 0)].hands[(event.hand or 1) - 1].timed_out
        ):
            # A time-out ahead of its turn shows that the seat had a clock of its own.
            start = began if event.at > began else max(dealt, own.get(event.seat, dealt))
            waits.setdefault(event.seat, []).append((event, event.at - start))
        began, own[event.seat] = max(began, event.at), event.at
    for found in waits.values():
        # A log may mark only the hand, and then the longest wait is the one that ran out.
        yield next((wait for wait in found if wait[0].timed_out), max(found, key=lambda wait: wait[1]))


def _time_outs_too_soon(party: TimedParty, least: int) -> Iterator[Difference]:
    for event, waited in time_out_waits(party):
        if event.time and 0 < waited < least * SECOND:
            text = f"the player was timed out after {_span(waited)}, but has {least} to decide"
            breach = _breach(None, TIMED_OUT_EARLY, text, f"at least {least}", seconds(waited), event)
            yield breach._replace(setting="decision_seconds")


def _breach(
    topic: str | None, cause: str, text: str, expected: str, observed: str, event: Event
) -> Difference:
    seat = event.seat if isinstance(event.seat, int) else None
    return Difference(
        PROCEDURE, topic, cause, text, expected, observed, seat, event.hand, event_time=event.time
    )


def _card(event: Event) -> str:
    return f"the dealer's {event.card}" if event.seat == DEALER else f"{event.card} of seat {event.seat}"


def _span(span: int) -> str:
    return f"{seconds(span)} second{'s' * (span != SECOND)}"
