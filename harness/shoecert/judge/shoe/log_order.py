"""The order of play that a log's own times and round numbers claim."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime

from shoecert_drivers.logs.records import LogEntry, RoundRecord

BY_TIME, BY_NUMBER = "time", "shoe and round number"
_NUMBERED = re.compile(r"[^0-9]*([0-9]{1,18})")
_EPOCH = re.compile(r"[0-9]{1,18}(?:\.[0-9]+)?")


def number_in(name: str | None) -> int | None:
    """The number of `12` or `R-12`."""
    found = _NUMBERED.fullmatch(name or "")
    return int(found[1]) if found else None


def moment_of(entry: LogEntry) -> float | None:
    """Only a time that can be read in one way: ISO 8601, or a count such as seconds since 1970."""
    if not isinstance(entry, RoundRecord) or not entry.time:
        return None
    if _EPOCH.fullmatch(entry.time):
        return float(entry.time)
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(entry.time)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None


class Claims:
    """One pass over a table's rounds. `backwards` names each order that the log does not keep."""

    def __init__(self, entries: Iterable[LogEntry], table: str | None) -> None:
        """`table` is the one that the shoe stood on. Otherwise it is the first round's."""
        spans: dict[str | None, list[int]] = {}
        backwards: set[str] = set()
        latest, shoe = float("-inf"), None
        for entry in entries:
            if not isinstance(entry, RoundRecord) or entry.resettled is not None:
                continue
            table = table or entry.table
            if entry.table not in (None, table):
                continue
            if (moment := moment_of(entry)) is not None:
                if moment < latest:
                    backwards.add(BY_TIME)
                latest = moment
            if (number := number_in(entry.round)) is not None:
                if (span := spans.get(entry.shoe)) is None:
                    spans[entry.shoe] = [number, number]
                elif number > span[1] and entry.shoe == shoe:
                    span[1] = number
                else:
                    span[:] = min(span[0], number), max(span[1], number)
                    backwards.add(BY_NUMBER)
                shoe = entry.shoe
        self.shoe_places = {shoe: place for place, shoe in enumerate(sorted(spans, key=_shoe_key(spans)))}
        if list(self.shoe_places) != list(spans):
            backwards.add(BY_NUMBER)
        self.backwards = sorted(backwards)


def _shoe_key(spans: dict[str | None, list[int]]) -> Callable[[str | None], int]:
    """Shoes go by their rounds if the count runs on through them, else by their own numbers, else as met."""
    ends = [end for span in sorted(spans.values()) for end in span]
    if all(last < first for last, first in zip(ends[1::2], ends[2::2], strict=False)):
        return lambda shoe: spans[shoe][0]
    numbered = None not in map(number_in, spans)
    return lambda shoe: (number_in(shoe) or 0) * numbered
