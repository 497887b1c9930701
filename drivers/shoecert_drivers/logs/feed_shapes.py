"""What shows, in each shape of feed, that a round is over, and that a watch has only a part of one."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from shoecert_engine.errors import InputError

from . import flat_csv
from .jsonl import parse_raw
from .mapping.applying import mapped_rounds, normalised_rounds
from .mapping.extract import IDENTITY, Extractor
from .mapping.grouping import Identity
from .mapping.model import Mapping
from .readers import SIGNS_OF
from .records import MONEY, BadRecord, LogEntry, RawRound
from .rows import Row, ignore_unread
from .streams.events import EventStream
from .streams.gathering import Group, Piece, finished_round
from .streams.logged import Logged
from .streams.messages import MessageStream
from .timeline import BETS_OPEN, BURN, CARD, END, PAYOUT, VOID


@dataclass(slots=True, eq=False)
class InPlay:
    """A round whose records are still coming."""

    group: Group
    table: str | None
    """As its first record names it."""
    first_line: int
    is_first: bool
    """Whether it is its table's first, in a feed that was joined while the table played."""
    last_line: int = 0
    latest: int = 0
    """The latest time among its records."""
    heard: float = 0
    """When its last record came, by the caller's clock."""
    ended: bool = False
    """Whether the feed has said that it is over."""
    so_far: list[LogEntry] | None = None
    """What its records make, if that has been worked out since the last one."""


class Shape(ABC):
    """A feed in which a round takes several rows."""

    @abstractmethod
    def piece(self, row: Row) -> Piece | None: ...

    @abstractmethod
    def entries(self, group: Group, *, is_last: bool = False) -> list[LogEntry]:
        """Asked once for a round, and in the order of its table's rounds."""

    def so_far(self, group: Group) -> list[LogEntry]:
        """The same, and may be asked at any time."""
        return self.entries(group)

    def marks_ends(self) -> bool:
        """Whether the feed has shown that it says when each round is over."""
        return False

    def ends(self, group: Group, piece: Piece) -> bool:
        return False

    def shows_itself_whole(self) -> bool:
        """Whether a round that can be put together is settled."""
        return False

    def follows_late(self, piece: Piece) -> bool:
        """For a record of a round that was given out: whether it is of a new settlement."""
        return False

    def carried_over(self, piece: Piece, latest: int) -> bool:
        """For such a record: whether it bears on the table's next round instead."""
        return False

    def may_lack_opening(self, group: Group) -> bool:
        return False

    @abstractmethod
    def lacks_opening(self, group: Group, entry: LogEntry) -> bool: ...

    def lacks_end(self, round_: InPlay, entry: LogEntry) -> bool:
        if isinstance(entry, BadRecord):
            return entry.unfinished
        # With no payouts to show the end, a dealer's short hand is a round in play.
        return not round_.ended and (not entry.seats or (MONEY in entry.lacks and bool(entry.unreliable)))

    def hides_a_cut(self, group: Group) -> bool:
        """Whether a part of the round would look like a whole one."""
        return False

    def cards_in(self, group: Group) -> int:
        """Of a round that cannot be put together, where its records tell."""
        return 0


class _LiveEventStream(EventStream):
    def trial(self, group: Group) -> RawRound | None:
        """The round so far, without passing its last burns on to the next."""
        burned = self.burned_since.copy()
        raw = finished_round(self, group, False)
        self.burned_since = burned
        return raw


class Events(Shape):
    def __init__(self, mapping: Mapping) -> None:
        self._stream = _LiveEventStream(mapping, ignore_unread)

    def marks_ends(self) -> bool:
        return END in self._stream.has

    def piece(self, row: Row) -> Piece | None:
        return self._stream.piece(row)

    def entries(self, group: Group, *, is_last: bool = False) -> list[LogEntry]:
        return _parsed(finished_round(self._stream, group, is_last))

    def so_far(self, group: Group) -> list[LogEntry]:
        return _parsed(self._stream.trial(group))

    def ends(self, group: Group, piece: Piece) -> bool:
        return _event_of(piece) in (END, VOID)

    def shows_itself_whole(self) -> bool:
        return PAYOUT in self._stream.has and not self.marks_ends()

    def carried_over(self, piece: Piece, latest: int) -> bool:
        return _event_of(piece) == BURN and piece.at >= latest

    def may_lack_opening(self, group: Group) -> bool:
        return BETS_OPEN not in _events_in(group)

    def lacks_opening(self, group: Group, entry: LogEntry) -> bool:
        if isinstance(entry, BadRecord):
            return entry.joined_late
        return self.may_lack_opening(group) and (BETS_OPEN in self._stream.has or not entry.seats)

    def hides_a_cut(self, group: Group) -> bool:
        # Several bets on one wager add up, so the loss of the first leaves no sign.
        return self.may_lack_opening(group)

    def cards_in(self, group: Group) -> int:
        return sum(event in (CARD, BURN) for event in _events_in(group))


class Messages(Shape):
    def __init__(self, mapping: Mapping) -> None:
        self._mapping, self._stream = mapping, MessageStream(mapping, ignore_unread)

    def piece(self, row: Row) -> Piece | None:
        return self._stream.piece(row)

    def entries(self, group: Group, *, is_last: bool = False) -> list[LogEntry]:
        return _parsed(finished_round(self._stream, group, is_last))

    def shows_itself_whole(self) -> bool:
        return "settled" in self._mapping.round or "outcome" in self._mapping.hand

    def lacks_opening(self, group: Group, entry: LogEntry) -> bool:
        # Where a round is joined from several sorts of message, one sort may have been sent before the watch.
        return (
            isinstance(entry, BadRecord)
            and not group.problem
            and (entry.unfinished or bool(self._mapping.messages))
        )


class Hands(Shape):
    def __init__(self, mapping: Mapping) -> None:
        self._mapping = flat_csv.with_own_layout(mapping) if mapping.own_layout else mapping
        self._extractor = Extractor(self._mapping)
        self._above = Identity()

    def piece(self, row: Row) -> Piece | None:
        if row.damage or not isinstance(row.data, dict):
            return Piece(Identity(), row.source, None, row.damage or "it is not a JSON object")
        if self._field("skip", row) or (row.header and self._extractor.is_total(row)):
            return None
        known = self._extractor.identity(row, 0)
        if known.get("round") or not self._mapping.fill_down:
            self._above = Identity(*map(known.get, IDENTITY))
        return Piece(self._above, row.source, row, None if self._above.round else "it has no round id")

    def entries(self, group: Group, *, is_last: bool = False) -> list[LogEntry]:
        if problem := group.problem:
            return [group.bad(problem[1])]
        entries = [*map(parse_raw, mapped_rounds([group.contents], self._mapping, ignore_unread))]
        return [group.bad(group.doubt)] if group.doubt and self.hides_a_cut(group) else entries

    def ends(self, group: Group, piece: Piece) -> bool:
        return self._rows_due(group) == len(group.contents)

    def follows_late(self, piece: Piece) -> bool:
        return bool(self._field("resettled", piece.content))

    def lacks_opening(self, group: Group, entry: LogEntry) -> bool:
        return self._rows_due(group) > len(group.contents)

    def lacks_end(self, round_: InPlay, entry: LogEntry) -> bool:
        return self.lacks_opening(round_.group, entry)

    def hides_a_cut(self, group: Group) -> bool:
        return not self._rows_due(group)

    def _rows_due(self, group: Group) -> int:
        return int(self._field("rows", group.contents[0]) or 0)

    def _field(self, key: str, row: Row) -> int | str | None:
        with suppress(InputError):  # It is reported when the round is read.
            found: int | str | None = self._extractor.round_field(key, row, 0)
            return found
        return None


class WholeRounds:
    """A feed with a round to a row."""

    def __init__(self, mapping: Mapping, *, is_plain: bool) -> None:
        self._mapping, self._is_plain = mapping, is_plain
        self._position = 0
        self._unseen = dict(SIGNS_OF)

    def entries(self, row: Row) -> Iterator[LogEntry]:
        if not self._mapping.own_layout:
            return map(parse_raw, mapped_rounds([[row]], self._placed(), ignore_unread))
        if self._unseen and not row.damage:
            text = json.dumps(row.data, default=str)
            self._unseen = {what: sign for what, sign in self._unseen.items() if not sign.search(text)}
        if self._is_plain and not self._unseen and isinstance(row.data, dict):
            return iter([parse_raw((row.source, row.data))])
        return map(parse_raw, normalised_rounds([row], self._mapping, [*self._unseen]))

    def _placed(self) -> Mapping:
        """A row that is read by itself would always be the first."""
        self._position += 1
        mapping = self._mapping
        if not (locator := mapping.round.locators["round"]).position:
            return mapping
        placed = replace(locator, position=False, value=str(self._position))
        return replace(
            mapping, round=replace(mapping.round, locators=mapping.round.locators | {"round": placed})
        )


def shape_of(mapping: Mapping, log_format: str | None) -> Shape | WholeRounds:
    if mapping.row in ("event", "message"):
        return Events(mapping) if mapping.row == "event" else Messages(mapping)
    if (log_format == "csv") if mapping.own_layout else (mapping.row != "round"):
        return Hands(mapping)
    return WholeRounds(mapping, is_plain=mapping == Mapping())


def _parsed(raw: RawRound | None) -> list[LogEntry]:
    return [parse_raw(raw)] if raw else []


def _event_of(piece: Piece) -> str | None:
    return None if piece.problem else Logged._make(piece.content).event


def _events_in(group: Group) -> list[str]:
    return [Logged._make(content).event for content in group.contents]
