"""Puts a round from a feed in the order of a round log. A feed names hands by where they lie, and only the
rules say which of them plays first."""

from dataclasses import replace

from shoecert_drivers.logs.records import HOLE_CARD, RoundRecord, SeatRecord
from shoecert_drivers.logs.timeline import CARD, DEALER, Event, Timeline
from shoecert_engine.hands import SPLIT
from shoecert_engine.settings import Rules

from .shape import misfit, shape_of, split_tree


def in_playing_order(rules: Rules, record: RoundRecord) -> RoundRecord:
    if rules.hole_card == "first" and HOLE_CARD in record.lacks:
        record = _with_hole_card_first(record)
    if not record.timeline or (rules.split_plays, rules.resplit_plays) == ("first", "next"):
        return record
    events = list(record.timeline)
    seats = [
        _reordered(rules, seat, events) if len(seat.hands) > 1 and not misfit(seat) else seat
        for seat in record.seats
    ]
    return replace(record, seats=seats, timeline=Timeline(events))


def _with_hole_card_first(record: RoundRecord) -> RoundRecord:
    events = list(record.timeline)
    dealt = [place for place, event in enumerate(events) if (event.event, event.seat) == (CARD, DEALER)]
    if len(dealt) > 1:
        events[dealt[0]], events[dealt[1]] = events[dealt[1]], events[dealt[0]]
    return replace(record, dealer=[*record.dealer[1::-1], *record.dealer[2:]], timeline=Timeline(events))


def _reordered(rules: Rules, seat: SeatRecord, events: list[Event]) -> SeatRecord:
    """Changes the seat's `events` to name the hands by their new places."""
    laid_out, children = split_tree(seat, "next")
    queue, hands = [0], []
    new_place: dict[int, int] = {}
    split_by: dict[int, list[int]] = {}
    for place, playing in enumerate(queue, 1):  # grows as hands are split
        splits = 0
        while children[playing]:
            split_by.setdefault(laid_out.index(playing) + 1, []).append(place)
            waiting, splits = children[playing].pop(0), splits + 1
            if rules.split_plays == "second":
                playing, waiting = waiting, playing
            queue.insert(len(queue) if rules.resplit_plays == "last" else place, waiting)
        hand = seat.hands[laid_out.index(playing)]
        hands.append(replace(hand, actions=(SPLIT,) * splits + hand.actions[shape_of(hand.actions).splits :]))
        new_place[laid_out.index(playing) + 1] = place
    for index, event in enumerate(events):
        if event.seat == seat.seat and event.hand in new_place:
            made = split_by.get(event.hand) if event.action == SPLIT else None
            events[index] = event._replace(hand=made.pop(0) if made else new_place[event.hand])
    return replace(seat, hands=hands)
