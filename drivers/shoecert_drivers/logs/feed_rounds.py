"""Gives a feed's rounds as they are settled. An audit waits for the whole log, which a watch cannot."""

import heapq
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from itertools import takewhile

from .feed_rows import FeedRow, FeedRows
from .feed_shapes import Hands, InPlay, Messages, Shape, WholeRounds, shape_of
from .mapping.grouping import Identity, alike
from .mapping.model import Mapping
from .records import BadRecord, LogEntry, RoundRecord
from .streams.gathering import MAX_TABLES, Group, Piece

GRACE_SECONDS = 2.0
"""How long a round that looks wrong waits for a late record."""
_MOST_IN_PLAY, _REMEMBERED = 8, 20_000


class Edge(Enum):
    JOINED_LATE = "joined late"
    UNFINISHED = "unfinished"
    IN_DOUBT = "in doubt"
    """It may be whole, and nothing shows that."""


@dataclass(frozen=True, slots=True)
class Settled:
    entry: LogEntry
    first_line: int
    last_line: int
    edge: Edge | None = None
    cards: int = 0
    """At an edge, those that its records have."""
    is_round: bool = True
    """False for an unreadable row of a feed that has many to a round."""


@dataclass(slots=True)
class _Table:
    rounds: list[InPlay] = field(default_factory=list)
    given: int = 0
    doubt: str | None = None
    """For the next round that has a record."""
    carried: list[Piece] = field(default_factory=list)


class FeedRounds:
    def __init__(
        self,
        name: str,
        mapping: Mapping,
        looks_right: Callable[[RoundRecord], bool],
        *,
        joined_late: bool,
        is_expected: Callable[[RoundRecord], bool] | None = None,
    ) -> None:
        """`is_expected` tells a round that has all that was planned for it, and so is whole."""
        self.rows = FeedRows(name, mapping)
        self.shape: Shape | WholeRounds | None = None
        self._looks_right, self._is_expected, self._joined_late = looks_right, is_expected, joined_late
        self._tables: dict[str | None, _Table] = {}
        self._in_play: dict[str | None, list[InPlay]] = {}
        """By the round's own id, since the table and the shoe may be on one of its rows only."""
        self._given: OrderedDict[Identity, int] = OrderedDict()
        """The latest rounds that were given out, each with the time of its last record."""

    def add(self, lines: Iterable[str], now: float = 0) -> Iterator[Settled]:
        """Call it with no lines too: `now`, in seconds, ends the wait for late records."""
        yield from self._take(self.rows.add(lines), now)
        if isinstance(shape := self.shape, Shape):
            due = [self._due(shape, table, now) for table in self._tables.values() if table.rounds]
            for round_ in heapq.merge(*due, key=lambda each: each.last_line):
                yield from self._give(shape, round_)

    def add_unended(self, line: str) -> bool:
        """Take a last event or message that has no line end, unless it cannot be read."""
        assert isinstance(self.shape, Shape)
        pieces = [(self.shape.piece(each.row), each) for each in self.rows.add([line])]
        if self.rows.open_element or any(piece and piece.problem for piece, _ in pieces):
            return False
        for piece, each in pieces:
            if piece:
                self._place(self.shape, piece, each, 0)
        return True

    @property
    def in_play(self) -> bool:
        """Whether a round has records and has not been given out."""
        return bool(self._in_play)

    @property
    def has_small_records(self) -> bool:
        """Whether one is being written at almost any moment."""
        return isinstance(self.shape, Shape) and not isinstance(self.shape, Hands)

    def finish(self, *, interrupted: bool) -> Iterator[Settled]:
        """The rest, when the watch is over. It is `interrupted` if the table may have been in mid-write."""
        yield from self._take(self.rows.finish(), 0)
        if isinstance(shape := self.shape, Shape):
            last = {table.rounds[-1] for table in self._tables.values() if table.rounds}
            left = [list(table.rounds) for table in self._tables.values()]
            for round_ in heapq.merge(*left, key=lambda each: each.last_line):
                yield from self._give(shape, round_, is_last=round_ in last, interrupted=interrupted)

    def begun_by(self, line: int) -> Iterator[Settled]:
        """Each table's round that a cut after this line would divide."""
        for table in self._tables.values():
            begun = [each for each in table.rounds if each.first_line <= line]
            if (
                begun
                and isinstance(self.shape, Shape)
                and not (begun[-1].ended and begun[-1].last_line <= line)
            ):
                group = begun[-1].group
                entry, cards = group.bad("it is unfinished"), self.shape.cards_in(group)
                yield Settled(entry, begun[-1].first_line, line, Edge.UNFINISHED, cards)

    def _take(self, rows: list[FeedRow], now: float) -> Iterator[Settled]:
        for each in rows:
            shape = self.shape = self.shape or shape_of(self.rows.mapping, self.rows.format)
            if isinstance(shape, WholeRounds):
                yield from (
                    Settled(entry, each.first_line, each.last_line) for entry in shape.entries(each.row)
                )
            elif (piece := shape.piece(each.row)) and piece.identity.round is not None:
                self._place(shape, piece, each, now)
            elif piece:
                self._doubt(f"the unreadable record at {piece.source} may be of this round")
                bad = BadRecord(piece.source, piece.problem or "")
                yield Settled(bad, each.first_line, each.last_line, is_round=False)

    def _doubt(self, why: str) -> None:
        for table in self._tables.values():
            table.doubt = why
            for round_ in table.rounds[-1:]:
                round_.group.doubt, round_.so_far = why, None

    def _place(self, shape: Shape, piece: Piece, row: FeedRow, now: float) -> None:
        identity = piece.identity
        named = self._in_play.get(identity.round, ())
        round_ = next((each for each in named if alike(each.group.identity, identity)), None)
        if round_ is None:
            if identity.table not in self._tables and len(self._tables) >= MAX_TABLES:
                return  # The audit refuses such a log.
            table = self._tables.setdefault(identity.table, _Table())
            if identity in self._given and not shape.follows_late(piece):
                if shape.carried_over(piece, self._given[identity]) and piece not in table.carried[-1:]:
                    table.carried = [*table.carried[-_REMEMBERED:], piece]
                return
            is_first = self._joined_late and not table.given and not table.rounds
            round_ = InPlay(Group(identity, piece.source), identity.table, row.first_line, is_first)
            for carried in table.carried:
                round_.group.add(carried)
            round_.group.doubt, table.doubt, table.carried = table.doubt, None, []
            table.rounds.append(round_)
            self._in_play.setdefault(identity.round, []).append(round_)
        group = round_.group
        group.identity = group.identity.filled_from(identity)
        group.add(piece)
        round_.ended |= shape.ends(group, piece)
        round_.last_line, round_.latest = row.last_line, max(round_.latest, piece.at)
        round_.heard, round_.so_far = now, None

    def _due(self, shape: Shape, table: _Table, now: float) -> list[InPlay]:
        rounds = table.rounds
        if all(each.group.began is not None for each in rounds):
            rounds.sort(key=lambda each: each.group.began or 0)
        places = takewhile(lambda at: self._is_due(shape, table, at, now), range(len(rounds)))
        return [rounds[place] for place in places]

    def _is_due(self, shape: Shape, table: _Table, place: int, now: float) -> bool:
        round_ = table.rounds[place]
        after = table.rounds[place + 1 : place + 1 + _MOST_IN_PLAY]
        later = [each for each in after if (each.group.began or round_.latest) >= round_.latest]
        if len(after) == _MOST_IN_PLAY or any(each.ended for each in later):
            return True
        if len(later) > 1 and not shape.marks_ends():
            return True
        if round_.is_first and shape.may_lack_opening(round_.group):
            # Only the next round shows whether this feed has openings.
            return any(each.group.dealt is not None for each in later)
        waited = now - round_.heard >= GRACE_SECONDS
        if round_.ended or (later and not shape.marks_ends()):
            return waited or self._is_right(shape, round_)
        if shape.shows_itself_whole() and any(each.seats for each in self._records(shape, round_)):
            # Before a first round is over, a log of events has not shown whether it marks their ends.
            is_known = table.given > 0 or isinstance(shape, Messages)
            return waited or (is_known and self._is_right(shape, round_))
        expected = self._is_expected if isinstance(shape, Hands) else None
        return expected is not None and any(map(expected, self._records(shape, round_)))

    def _records(self, shape: Shape, round_: InPlay) -> list[RoundRecord]:
        if round_.so_far is None:
            round_.so_far = shape.so_far(round_.group)
        return [entry for entry in round_.so_far if isinstance(entry, RoundRecord)]

    def _is_right(self, shape: Shape, round_: InPlay) -> bool:
        records = self._records(shape, round_)
        return bool(records) and all(not each.incomplete and self._looks_right(each) for each in records)

    def _give(
        self, shape: Shape, round_: InPlay, *, is_last: bool = False, interrupted: bool = False
    ) -> Iterator[Settled]:
        group = round_.group
        self._forget(round_)
        nothing = group.bad("play had not begun", unfinished=True)
        for entry in shape.entries(group, is_last=is_last) or [nothing]:
            edge = None
            if round_.is_first and shape.lacks_opening(group, entry):
                edge = Edge.JOINED_LATE
            elif is_last and (entry is nothing or shape.lacks_end(round_, entry)):
                edge = Edge.UNFINISHED
            elif shape.hides_a_cut(group) and (
                round_.is_first or (is_last and interrupted and isinstance(shape, Hands))
            ):
                edge = Edge.IN_DOUBT
            cards = shape.cards_in(group) if edge else 0
            yield Settled(entry, round_.first_line, round_.last_line, edge, cards)

    def _forget(self, round_: InPlay) -> None:
        identity = round_.group.identity
        table = self._tables[round_.table]
        table.rounds.remove(round_)
        table.given += 1
        self._in_play[identity.round].remove(round_)
        if not self._in_play[identity.round]:
            del self._in_play[identity.round]
        self._given[identity] = round_.latest
        if len(self._given) > _REMEMBERED:
            self._given.popitem(last=False)
