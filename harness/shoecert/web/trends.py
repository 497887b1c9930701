"""The dealers and the shoe fleet, over time."""

import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from shoecert.floor.service import Floor
from shoecert.judge.dealers.standing_out import marks
from shoecert.judge.dealers.trend import Counts
from shoecert.runs.fleet import wording
from shoecert.runs.fleet.checks import by_shoe
from shoecert.runs.fleet.listing import fleet_of, history_of
from shoecert.runs.fleet.records import Records, read_records
from shoecert_engine.errors import InputError

from .drawing import floor_of, page

OVERDUE_DAYS = 7
_MOST_DEALERS = 500


class Span(NamedTuple):
    title: str
    periods: int
    seconds: int
    """Of one period."""
    period: str


SPANS = {
    "hour": Span("Last hour", 12, 300, "five minutes"),
    "day": Span("Last day", 24, 3600, "an hour"),
    "week": Span("Last week", 14, 12 * 3600, "twelve hours"),
    "month": Span("Last 30 days", 30, 24 * 3600, "a day"),
}


@dataclass
class Dealer:
    name: str
    trend: list[Counts]
    tables: set[str] = field(default_factory=set)
    stands_out: set[str] = field(default_factory=set)

    @property
    def total(self) -> Counts:
        return Counts.of(self.trend)


def dealers_of(floor: Floor, span: Span, now: float) -> list[Dealer]:
    """Those who stand out come first, and then by their share of errors."""
    since = now - span.periods * span.seconds
    unsealed = [each for runner in floor.runners.values() for each in runner.state.work()]
    dealers: dict[str, Dealer] = {}
    for name, table, when, work in (*floor.index.work(since, span.seconds), *unsealed):
        if not work.rounds:
            continue
        dealer = dealers.get(name) or dealers.setdefault(
            name, Dealer(name, [Counts() for _ in range(span.periods)])
        )
        place = min(int((when - since) // span.seconds), span.periods - 1)
        added = Counts(work.rounds, work.errors, work.voids, work.corrections)
        dealer.trend[place] = Counts.of((dealer.trend[place], added))
        dealer.tables.add(table)
    totals = {name: dealer.total for name, dealer in dealers.items()}
    for mark in marks(totals):
        dealers[mark.dealer].stands_out.add(mark.what)
    return sorted(
        dealers.values(),
        key=lambda d: (not d.stands_out, -totals[d.name].errors / totals[d.name].rounds, d.name),
    )


def dealers_page(request: Request) -> Response:
    floor, now = floor_of(request), time.time()
    chosen = request.query_params.get("span", "")
    if chosen not in SPANS:
        chosen = "day" if floor.index.runs(most=1, until=now - 3600) else "hour"
    rows = dealers_of(floor, SPANS[chosen], now)
    tallest = max((each.errors / each.rounds for row in rows for each in row.trend if each.rounds), default=0)
    shown, left = rows[:_MOST_DEALERS], max(len(rows) - _MOST_DEALERS, 0)
    return page(request, "dealers", rows=shown, left=left, spans=SPANS, chosen=chosen, tallest=tallest)


def shoe_records(floor: Floor) -> Records:
    return read_records(floor.data.shoes, datetime.now(UTC)) if floor.data.shoes.is_dir() else Records()


def fleet_page(request: Request) -> Response:
    records = shoe_records(floor_of(request))
    fleet, checks = (
        fleet_of(records, datetime.now(UTC), OVERDUE_DAYS),
        defaultdict(list, by_shoe(records.checks)),
    )
    return page(request, "shoes", fleet=fleet, checks=checks, words=wording)


def shoe_page(request: Request) -> Response:
    floor = floor_of(request)
    try:
        history = history_of(
            shoe_records(floor), request.path_params["serial"], datetime.now(UTC), OVERDUE_DAYS
        )
    except InputError:
        raise HTTPException(404, "No such shoe is on record.") from None
    sealed = {each.record for each in history.checks[-100:] if floor.index.run(f"shoes/{each.record}")}
    return page(request, "shoe", history=history, sealed=sealed, words=wording)
