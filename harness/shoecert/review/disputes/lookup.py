"""Finds the rounds that the user names, or that a player played at some time."""

from bisect import insort
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from shoecert.core.events import Progress
from shoecert.core.reasons import counted
from shoecert.judge.verdict import RoundVerdict
from shoecert.runs.kind import StoredRun
from shoecert_drivers.logs.records import LogEntry, RoundRecord
from shoecert_engine.errors import InputError, did_you_mean

from .holders import holders_in
from .model import Match, Matches
from .opened import Opened
from .times import Period, Played, played_at

_LISTED, _KEPT, _NEAREST, _PLAYERS_KEPT = 10, 1000, 5, 10_000


@dataclass(frozen=True)
class Wanted:
    name: str | None = None
    """`ROUND`, `SHOE/ROUND`, or a source such as `rounds.jsonl:3`."""
    table: str | None = None
    player: str | None = None
    period: Period | None = None
    nth: int | None = None
    """Which of several matches, from 1."""

    def names(self, entry: LogEntry) -> bool:
        named = self.name in (None, entry.round, entry.source) or (
            entry.shoe is not None and self.name == f"{entry.shoe}/{entry.round}"
        )
        return named and self.table in (None, entry.table)

    def fits_but_for_time(self, entry: LogEntry) -> bool:
        if self.player is None or not self.names(entry):
            return self.names(entry)
        return isinstance(entry, RoundRecord) and any(h.player == self.player for h in holders_in(entry))


def label(entry: LogEntry | Match) -> str:
    if entry.round is None:
        return entry.source
    name = entry.round if entry.shoe is None else f"{entry.shoe}/{entry.round}"
    return name if entry.table is None else f"{name} of table {entry.table}"


class Search:
    """Judges the runs again, and keeps the one round that is wanted, or else a line on each match."""

    def __init__(self, opened: Opened, wanted: Wanted, progress: Progress) -> None:
        self._opened, self._wanted = opened, wanted
        self._total = self._unreadable = self._timeless = 0
        self._matches: list[Match] = []
        self._nearest: list[tuple[timedelta, Match]] = []
        self._players: set[str] = set()
        self._zones: Counter[str | None] = Counter()
        self._ends: list[LogEntry] = []
        self._last: tuple[StoredRun, RoundVerdict] | None = None
        with progress("rounds searched", None) as step:
            for run in _with_rounds(opened):
                for verdict in run.kind.rounds(run, wanted.fits_but_for_time):
                    step()
                    self._add(run, verdict)
                    if self._total == wanted.nth:
                        return

    def _add(self, run: StoredRun, verdict: RoundVerdict) -> None:
        entry, wanted = verdict.entry, self._wanted
        self._ends[1:] = [entry]
        if not isinstance(entry, RoundRecord) and (wanted.player or wanted.period):
            self._unreadable += wanted.names(entry)
            return
        if not wanted.fits_but_for_time(entry):
            if wanted.player and isinstance(entry, RoundRecord) and len(self._players) < _PLAYERS_KEPT:
                self._players.update(holder.player for holder in holders_in(entry) if holder.player)
            return
        if wanted.period and isinstance(entry, RoundRecord):
            if (played := played_at(entry.time)) is None:
                self._timeless += 1
                return
            self._zones[_zone_of(played)] += 1
            if (away := wanted.period.away(entry, played.moment)) is not None:
                if len(self._nearest) < _NEAREST or abs(away) < self._nearest[-1][0]:
                    insort(self._nearest, (abs(away), self._match(run, verdict, away)), key=lambda n: n[0])
                    del self._nearest[_NEAREST:]
                return
        self._total += 1
        self._last = run, verdict
        if self._total <= _KEPT:
            self._matches.append(self._match(run, verdict))

    def _match(self, run: StoredRun, verdict: RoundVerdict, away: timedelta | None = None) -> Match:
        entry, player = verdict.entry, self._wanted.player
        return Match(
            run=str(run.path),
            table=entry.table,
            shoe=entry.shoe,
            round=entry.round,
            source=entry.source,
            time=entry.time if isinstance(entry, RoundRecord) else None,
            played=", ".join(places_of(entry, player)) if isinstance(entry, RoundRecord) and player else "",
            status=verdict.status,
            seconds_away=None if away is None else round(away.total_seconds()),
        )

    @property
    def one(self) -> tuple[StoredRun, RoundVerdict] | None:
        return self._last if self._total == (self._wanted.nth or 1) else None

    @property
    def listed(self) -> Matches:
        nearest = [] if self._total else [match for _, match in self._nearest]
        return Matches(total=self._total, matches=self._matches, nearest=nearest, notes=self.notes)

    @property
    def notes(self) -> list[str]:
        """What the search assumed, and what it could not look into."""
        notes = list(self._zone_notes())
        if self._timeless:
            notes.append(
                f"Not searched: {counted(self._timeless, 'round')} with no time, or with one that is neither "
                "ISO 8601 nor counted from 1970."
            )
        if self._unreadable:
            notes.append(f"Not searched: {counted(self._unreadable, 'record')} that could not be judged.")
        return notes

    def _zone_notes(self) -> Iterator[str]:
        typed = self._wanted.period.has_zones if self._wanted.period else []
        if self._zones and not all(typed):
            zones = " and ".join(zone or "with no zone of its own" for zone in list(self._zones)[:4])
            yield f"No zone was given, so the time is read on the log's clock, {zones}."
        if None in self._zones and any(typed):
            yield "The log gives times with no zone, which are taken to be UTC."

    def why_not_one(self, *, hide_players: bool) -> str:
        wanted, path = self._wanted, self._opened.path
        if self._total:
            return self._ambiguous()
        asked = [
            repr(wanted.name[:80]) if wanted.name is not None else "",
            f"of table {wanted.table[:80]!r}" if wanted.table else "",
            f"of player {wanted.player[:80]!r}" if wanted.player else "",
            "at that time" if wanted.period else "",
        ]
        what = " ".join(filter(None, ["round", *asked]))
        if not self._ends:
            return f"{path} holds no rounds at all, so there is no {what} to show"
        if self._nearest or self._timeless:
            return f"{path} has no {what}"
        if wanted.player and wanted.player not in self._players:
            if not self._players:
                return f"{path} has no {what}: its rounds name no player"
            near = "" if hide_players else did_you_mean(wanted.player, sorted(self._players))
            return f"{path} has no {what}{near}"
        first, last = (label(entry)[:80] for entry in (self._ends[0], self._ends[-1]))
        return f"{path} has no {what}: the rounds it judged run from {first} to {last}"

    def _ambiguous(self) -> str:
        in_job, name = self._opened.is_job, self._wanted.name
        candidates = [
            f"({number}) {label(each)[:80]} at {each.source[:80]}" + f" in {each.run}" * in_job
            for number, each in enumerate(self._matches[:_LISTED], 1)
        ]
        more = f"; and {self._total - _LISTED:,} more" if self._total > _LISTED else ""
        finds = "the search finds" if name is None else f"{name[:80]!r} names"
        return (
            f"{finds} {counted(self._total, 'round')}: {'; '.join(candidates)}{more}. "
            f"Choose one with SHOE/ROUND, --table, or --nth 1 to {self._total}"
        )


def places_of(record: RoundRecord, player: str) -> Iterator[str]:
    for seat in record.seats:
        if seat.player == player:
            yield f"seat {seat.seat}"
        elif any(bet.player == player for bet in seat.behind):
            yield f"behind seat {seat.seat}"
        elif any(bet.player == player for bet in seat.side_bets):
            yield f"a side bet on seat {seat.seat}"


def _zone_of(played: Played) -> str | None:
    return played.moment.tzname() if played.has_zone else None


def _with_rounds(opened: Opened) -> list[StoredRun]:
    if runs := [run for run in opened.runs.values() if run.kind.has_rounds]:
        return runs
    command = None if opened.is_job else opened.runs[""].record.command
    what = "from a spec run with no table" if command == "spec run" else f"from '{command}'"
    raise InputError(
        f"{opened.path} is {what if command else 'a job'}, which keeps no rounds: show takes an audit, a watch "
        "or a spec run --table, and 'shoecert export' lists the findings of any run"
    )
