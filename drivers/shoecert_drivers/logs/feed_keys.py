"""The round log's keys for a round that came from a feed or a partial log."""

from typing import Any

from shoecert_engine.errors import InputError

from .amounts import read_amount
from .fields import MAX_CARDS, card_of, flag_in, list_in, text_in, whole_in
from .placeholders import given, is_absent
from .records import DECISIONS, LACKS, MONEY, RoundRecord
from .rows import bare
from .timeline import DEALER, EVENTS, MAX_EVENTS, Event, Timeline, instant_of, timeline_of

FEED_KEYS = frozenset({"timeline", "lacks", "incomplete", "unreliable"})
_AMOUNTS = frozenset({"stake", "returned", "insurance", "sidebets", "behind", "walletnet"})


def lacks_in(data: dict[str, Any]) -> tuple[str, ...]:
    listed = list_in(data, "lacks", len(LACKS), required=False)
    if not all(what in LACKS for what in listed):
        raise InputError(f'"lacks" may list only {", ".join(LACKS)}')
    return tuple(what for what in LACKS if what in listed)


def with_stand_ins(data: dict[str, Any]) -> dict[str, Any]:
    """The round with a value in each place that its log has nothing for, so that it parses as any other."""
    lacks = lacks_in(data)

    def filled(part: Any, is_seat: bool) -> Any:
        if not isinstance(part, dict):
            return part
        found = {bare(key): key for key in part}
        part = dict(part)
        if MONEY in lacks:
            if any(not is_absent(part.pop(found[key])) for key in _AMOUNTS.intersection(found)):
                raise InputError('it has an amount, though "lacks" says that its log has no money')
            part |= {"stake": "1"} if is_seat else {"stake": "1", "returned": "0"}
        if is_seat and isinstance(hands := part.get(found.get("hands")), list):
            part[found["hands"]] = [filled(hand, False) for hand in hands]
        elif not is_seat and DECISIONS in lacks:
            part.setdefault(found.get("actions", "actions"), [])
        return part

    seats = data.get("seats")
    return data | {"seats": [filled(seat, True) for seat in seats]} if isinstance(seats, list) else data


def add_feed_keys(record: RoundRecord, data: dict[str, Any], ignored: list[str]) -> None:
    record.lacks = lacks_in(data)
    record.incomplete, record.unreliable = text_in(data, "incomplete"), text_in(data, "unreliable")
    events = data.get("timeline")
    if isinstance(events, Timeline):
        record.timeline = events
    elif isinstance(events, list) and any(
        type(each) is dict and each.get("event") in EVENTS for each in events
    ):
        try:
            record.timeline = read_timeline(list_in(data, "timeline", MAX_EVENTS, required=True))
        except InputError as error:
            record.incomplete = f"its timeline cannot be read ({error})"
    elif events:
        ignored.append("timeline")  # It is the table's own, under the same name.


def read_timeline(entries: list[Any]) -> Timeline:
    return timeline_of([*map(_event, entries)])


def _event(data: Any) -> Event:
    if type(data) is not dict or data.get("event") not in EVENTS:
        raise InputError(f'each entry needs an "event": one of {", ".join(EVENTS)}')
    time, seat, amount = text_in(data, "time"), given(data, "seat"), given(data, "amount")
    card = text_in(data, "card")
    return Event(
        instant_of(time) if time else 0,
        time,
        data["event"],
        seat if seat in (None, DEALER) else whole_in(data, "seat", MAX_CARDS),
        None if given(data, "hand") is None else whole_in(data, "hand", MAX_CARDS),
        card_of(card) if card else None,
        text_in(data, "action"),
        text_in(data, "wager"),
        None if amount is None else read_amount(str(amount), signed=True),
        bool(flag_in(data, "timed_out")),
    )
