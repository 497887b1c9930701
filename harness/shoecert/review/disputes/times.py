"""When a round was played, and the time that a complaint gives for it."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from shoecert_drivers.logs.records import RoundRecord
from shoecert_drivers.logs.timeline import SECOND, instant_of
from shoecert_engine.errors import InputError

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY = timedelta(days=1)
_COUNT = re.compile(r"[0-9]{9,20}(\.[0-9]+)?")
"""Of seconds or less since 1970. A shorter one counts from some other start."""
_TYPED = re.compile(
    r"(?:(?P<date>[0-9]{4}-[0-9]{2}-[0-9]{2})|(?P<weekday>[a-z]{3,9}))?[t ,]*"
    r"(?:(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2})(?:[.,][0-9]+)?)? ?(?P<half>[ap]m)?)?"
    r" ?(?P<zone>z|utc|gmt|(?:utc|gmt)?[+-][0-9]{2}(?::?[0-9]{2})?)?"
)


class Played(NamedTuple):
    moment: datetime
    """In the zone that the log wrote."""
    has_zone: bool
    """If not, it was taken for UTC."""


def played_at(written: str | None) -> Played | None:
    try:
        if written and _COUNT.fullmatch(written):
            return Played(datetime.fromtimestamp(instant_of(written) / SECOND, UTC), True)
        moment = datetime.fromisoformat(written or "")
    except (ValueError, OverflowError, OSError):
        return None
    if not 1970 <= moment.year < 9000:
        return None
    return Played(moment, True) if moment.tzinfo else Played(moment.replace(tzinfo=UTC), False)


def readable(written: str | None) -> str | None:
    """As the log wrote it, but for a count since 1970, which nobody can read."""
    played = played_at(written) if written and _COUNT.fullmatch(written) else None
    return f"{played.moment:%Y-%m-%dT%H:%M:%SZ}" if played else written


@dataclass(frozen=True)
class TypedTime:
    """A whole day, minute or second, as exact as it was typed."""

    day: date | None
    weekday: int | None
    clock: time
    """With the zone, if one was typed."""
    length: timedelta

    @classmethod
    def parse(cls, typed: str, option: str) -> "TypedTime":
        text = typed.strip().lower()
        if _COUNT.fullmatch(text) and (played := played_at(text)):
            text = played.moment.isoformat(timespec="seconds").lower()
        try:
            return cls._of(_TYPED.fullmatch(text))
        except ValueError:
            raise InputError(
                f"{option} cannot read {typed[:40]!r}: write 2026-03-03, '2026-03-03 19:10', "
                "2026-03-03T19:10+01:00, or 'Tuesday 19:10'"
            ) from None

    @classmethod
    def _of(cls, found: re.Match[str] | None) -> "TypedTime":
        if not found or not (found["date"] or found["weekday"] or found["hour"]):
            raise ValueError
        hour, weekday = int(found["hour"] or 0), None
        if found["half"]:
            if not 1 <= hour <= 12:
                raise ValueError
            hour = hour % 12 + 12 * (found["half"] == "pm")
        if found["weekday"]:
            weekday = [name.startswith(found["weekday"]) for name in _DAYS].index(True)
        zone = found["zone"] and (found["zone"].lstrip("utcgmz") or "Z")
        clock = time.fromisoformat(
            f"{hour:02}:{found['minute'] or '00'}:{found['second'] or '00'}{zone or ''}"
        )
        day = date.fromisoformat(found["date"]) if found["date"] else None
        if day and not 1970 <= day.year < 9000:
            raise ValueError
        length = timedelta(seconds=1 if found["second"] else 60) if found["hour"] else _DAY
        return cls(day, weekday, clock, length)

    def start_near(self, moment: datetime) -> datetime:
        """With no zone it is on the clock of `moment`, and with no date on the nearest day that fits."""
        zone = self.clock.tzinfo or moment.tzinfo
        if self.day:
            return datetime.combine(self.day, self.clock, zone)
        today = datetime.combine(moment.astimezone(zone).date(), self.clock, zone)
        starts = (today + days * _DAY for days in range(-4, 5))
        fitting = (start for start in starts if self.weekday in (None, start.weekday()))
        return min(fitting, key=lambda start: abs(start + self.length / 2 - moment))


@dataclass(frozen=True)
class Period:
    """Both ends are within it. One that is None is open."""

    first: TypedTime | None
    last: TypedTime | None

    @classmethod
    def parse(cls, at: str | None, first: str | None, last: str | None) -> "Period | None":
        if at is not None:
            if first is not None or last is not None:
                raise InputError("--time is one time, and --from and --to are a range: give one or the other")
            return cls(typed := TypedTime.parse(at, "--time"), typed)
        start, end = (
            None if text is None else TypedTime.parse(text, option)
            for text, option in ((first, "--from"), (last, "--to"))
        )
        if any(each and not each.day for each in (start, end)):
            raise InputError("--from and --to each need a date, as in '2026-03-03 19:00'")
        if start and end:
            any_moment = datetime.now(start.clock.tzinfo or end.clock.tzinfo or UTC)
            if start.start_near(any_moment) >= end.start_near(any_moment) + end.length:
                raise InputError("--from is later than --to: swap them")
        return cls(start, end) if start or end else None

    @property
    def has_zones(self) -> list[bool]:
        return [each.clock.tzinfo is not None for each in (self.first, self.last) if each]

    def away(self, record: RoundRecord, began: datetime) -> timedelta | None:
        """How far the round lies after it, or before it if negative. None if some of the round is within it."""
        instants = [event.at for event in record.timeline]
        ended = (
            began + min(timedelta(microseconds=max(instants) - min(instants)), _DAY) if instants else began
        )
        if self.first and ended < (start := self.first.start_near(began)):
            return ended - start
        if self.last and began >= (end := self.last.start_near(began) + self.last.length):
            return began - end
        return None
