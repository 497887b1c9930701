"""A round's timeline as lines for the terminal, and as a chart with a lane for each seat."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from shoecert.core.result import Finding
from shoecert_drivers.logs import timeline as kinds
from shoecert_drivers.logs.feed_keys import read_timeline
from shoecert_drivers.logs.timeline import Event
from shoecert_engine.money import format_amount

from .charts import Chart
from .size_limits import clipped

_AT_THE_TABLE = {
    kinds.BETS_OPEN: ("betting opens", "open"),
    kinds.BETS_CLOSED: ("betting closes", "closed"),
    kinds.BURN: ("a card is burned", "burn"),
    kinds.CUT_CARD: ("the cut card comes out", "cut"),
    kinds.VOID: ("the round is void", "void"),
    kinds.END: ("the round ends", "end"),
}
_LETTERS = {
    "hit": "H",
    "stand": "S",
    "double": "D",
    "split": "P",
    "surrender": "R",
    "insure": "I",
    "decline": "N",
}
_LETTERS |= {"even-money": "E", "cash-out": "C"}
_SUITS = dict(zip("SHDC", "♠♥♦♣", strict=True))
KEY = (
    "In the order of their times, and not to scale. ● a bet, ○ a payout, H hit, S stand, D double, P split, "
    "R surrender, I insure, N decline, E even money, C cash out. Red marks a step that a finding is about."
)
_MOST_DRAWN = 150
_LEAST_WIDTH, _LEFT, _LANE, _LETTER, _BETWEEN_TICKS = 660, 50, 17, 5.2, 55


class Moment(NamedTuple):
    seconds: str
    """Since the first event."""
    time: str
    who: str
    what: str
    card: str | None
    marked: bool


def moments(record: Mapping[str, Any], findings: Sequence[Finding]) -> list[Moment]:
    events = _events(record)
    split = {event.seat for event in events if (event.hand or 1) > 1}
    return [
        Moment(
            _since(events[0], event),
            event.time or "",
            _lane(event).lower() + f", hand {event.hand}" * (event.seat in split and event.hand is not None),
            _what(event),
            event.card,
            _is_marked(event, findings),
        )
        for event in events
    ]


def chart_of(record: Mapping[str, Any], findings: Sequence[Finding]) -> Chart | None:
    """Each event has room of its own, so that none hides another."""
    events = _events(record)[:_MOST_DRAWN]
    if not events:
        return None
    seats = sorted({event.seat for event in events if isinstance(event.seat, int)})
    lanes = ["Table", *(f"Seat {seat}" for seat in seats), "Dealer"]
    rooms = [len(_label(event)) * _LETTER + 2 for event in events]
    width = max(_LEAST_WIDTH, round(_LEFT + sum(rooms) + 20))
    chart, stretch = Chart(width, _LANE * (len(lanes) + 1) + 4), (width - _LEFT - 20) / sum(rooms)
    for place, lane in enumerate(lanes, 1):
        chart.add("text", "soft", lane, x=8, y=_LANE * place - 4)
        chart.line("grid", _LEFT, _LANE * place, width - 8, _LANE * place)
    x, next_tick = float(_LEFT), 0.0
    for event, room in zip(events, rooms, strict=True):
        middle, y = x + room * stretch / 2, _LANE * (lanes.index(_lane(event)) + 1)
        if marked := _is_marked(event, findings):
            chart.line("limit", middle, 2, middle, _LANE * len(lanes))
            chart.add("rect", "band", x=middle - room / 2 - 1, y=y - 14, width=room + 2, height=13)
        look = "past" if marked else "" if event.card else "seen" if event.action else "soft"
        chart.add("text", f"small middle {look}", _label(event), x=middle, y=y - 4)
        if middle >= next_tick and event.time:
            chart.add(
                "text", "small middle soft", f"{_since(events[0], event)} s", x=middle, y=chart.height - 8
            )
            next_tick = middle + _BETWEEN_TICKS
        x += room * stretch
    return chart


def _events(record: Mapping[str, Any]) -> list[Event]:
    return read_timeline(record.get("timeline", [])).in_time_order()


def _since(first: Event, event: Event) -> str:
    return f"{(event.at - first.at) / kinds.SECOND:.1f}" if event.time else ""


def _is_marked(event: Event, findings: Sequence[Finding]) -> bool:
    seat = event.seat if isinstance(event.seat, int) else None
    return event.time is not None and any((f.event_time, f.seat) == (event.time, seat) for f in findings)


def _lane(event: Event) -> str:
    if isinstance(event.seat, int):
        return f"Seat {event.seat}"
    return "Table" if event.event in _AT_THE_TABLE else "Dealer"


def _what(event: Event) -> str:
    if event.event in _AT_THE_TABLE:
        return _AT_THE_TABLE[event.event][0]
    if event.event == kinds.DECISION:
        return f"{event.action}{', timed out' * event.timed_out}"
    if event.event in (kinds.BET, kinds.PAYOUT):
        amount = "" if event.amount is None else f" {format_amount(event.amount)}"
        return f"{event.event}{amount}" + (f" ({clipped(event.wager, 40)})" if event.wager else "")
    return "shows" if event.event == kinds.REVEAL else ""


def _label(event: Event) -> str:
    if event.event in _AT_THE_TABLE:
        return _AT_THE_TABLE[event.event][1]
    if event.event in (kinds.CARD, kinds.REVEAL):
        card = event.card or "?"
        return (
            "shows " * (event.event == kinds.REVEAL) + card[0].replace("T", "10") + _SUITS.get(card[1:], "")
        )
    return {kinds.BET: "●", kinds.PAYOUT: "○"}.get(event.event) or _LETTERS.get(event.action or "", "?")
