"""Cuts logs and captures into stretches: a shoe each, or about a shoe's worth of cards where there is none."""

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal

from shoecert.judge.rounds.playing_order import in_playing_order
from shoecert.judge.rounds.repeats import SeenRounds
from shoecert.judge.rounds.replay import replay
from shoecert_drivers.batches import batched
from shoecert_drivers.logs.records import (
    BET_BEHIND,
    DECISIONS,
    MONEY,
    OUTSIDE_RULES,
    SIDE_BET,
    BadRecord,
    LogEntry,
    RoundRecord,
)
from shoecert_drivers.shoes.events import CardRead, Gap, Noise, ShoeEvent, Unread
from shoecert_engine.cards import RANKS, SUITS, Card
from shoecert_engine.settings import Rules

from .ledger import Ledger
from .placed_bets import Placed
from .valuing import Played, Replayed, Valuer

_BLOCK = 48
"""The processor's caches make a stage faster if it does many rounds together."""
BARE = 52
"""A card's code is four times its rank plus its suit. A rank with no suit is this much higher."""
_CODES = {rank + suit: 4 * r + s for r, rank in enumerate(RANKS) for s, suit in enumerate(SUITS)}
_CODES |= {rank: BARE + 4 * r for r, rank in enumerate(RANKS)}
_CARDS_A_STRETCH = 416
_OPEN_AT_A_TABLE, _CARDS_HELD = 4, 2000 * _CARDS_A_STRETCH
_SHOES_REMEMBERED = 100_000
_NAMES_SHOWN, _LONGEST_NAME = 5, 60

Pack = Literal["shoe", "round", "unknown"]
"""Where the pack is known to be full: at the start of the stretch, of each round, or nowhere."""


def encode(cards: Iterable[Card]) -> bytes:
    return bytes(map(_CODES.__getitem__, cards))


@dataclass(slots=True)
class Dealt:
    """A round's cards, or a stretch of a capture."""

    cards: bytes
    dealer_id: str | None = None
    in_order: bool = True
    """Cards in no known order leave the pack, and are not tested."""
    played: Played | None = None
    lost: int = 0
    off_rule: bool = False


@dataclass(slots=True)
class Stretch:
    pack: Pack
    table: str | None = None
    shoe: str | None = None
    rounds: list[Dealt] = field(default_factory=list)
    cards: int = 0
    continued: bool = False
    """Whether it is the rest of a shoe that has been counted already."""
    scattered: bool = False
    """Whether the log left its shoe for others, and came back to it."""
    unbroken: int = 0
    """Its cards since the table last dealt from another shoe."""


class _Sorter:
    """Holds the shoes that are being dealt. A log may interleave tables."""

    def __init__(self, rules: Rules, ignore_shuffles: bool) -> None:
        self._size = 52 * rules.decks
        self._by_shoe = rules.shuffle == "per-shoe" and not ignore_shuffles
        self._no_shoe: Pack = "round" if rules.shuffle == "per-round" and not ignore_shuffles else "unknown"
        self._open: OrderedDict[str | None, dict[str | None, Stretch]] = OrderedDict()
        """The table that has waited longest for a round comes first."""
        self._cards_held = 0
        self._closed: dict[tuple[str | None, str | None], int] = {}
        """How many cards each earlier shoe gave."""

    def add(self, table: str | None, shoe: str | None, dealt: Dealt) -> Iterator[Stretch]:
        """Gives the stretches that are over. The one with this round is never among them."""
        shoe = shoe if self._by_shoe else None
        shoes = self._open.setdefault(table, {})
        self._open.move_to_end(table)
        while self._cards_held > _CARDS_HELD and len(self._open) > 1:
            yield from map(self._close, self._open.popitem(last=False)[1].values())
        stretch = shoes.get(shoe)
        if stretch is None:
            if len(shoes) >= _OPEN_AT_A_TABLE:
                yield self._close(shoes.pop(next(iter(shoes))))
            stretch = shoes[shoe] = Stretch(self._no_shoe if shoe is None else "shoe", table, shoe)
        elif stretch.cards > _CARDS_A_STRETCH:
            yield self._close(stretch)
            stretch = shoes[shoe] = Stretch(self._no_shoe, table, shoe, continued=shoe is not None)
        stretch.rounds.append(dealt)
        stretch.cards += len(dealt.cards)
        self._cards_held += len(dealt.cards)
        stretch.unbroken += len(dealt.cards)
        for other in [each for each in shoes.values() if each is not stretch]:
            other.unbroken = 0
            # The table has changed shoes, and the other's id may be given to a new one.
            if stretch.unbroken > self._size // 4:
                yield self._close(shoes.pop(other.shoe))

    def rest(self) -> Iterator[Stretch]:
        for shoes in self._open.values():
            yield from map(self._close, shoes.values())

    def _close(self, stretch: Stretch) -> Stretch:
        """An id that comes back is the same shoe if one pack holds both parts, and otherwise an id used again."""
        self._cards_held -= stretch.cards
        if stretch.pack == "shoe":
            if len(self._closed) == _SHOES_REMEMBERED:
                self._closed.clear()
            before = self._closed.get((stretch.table, stretch.shoe), 0)
            if before and before + stretch.cards <= self._size:
                stretch.pack, stretch.continued, stretch.scattered = "unknown", True, True
            self._closed[stretch.table, stretch.shoe] = stretch.cards + before * stretch.scattered
        return stretch


def _is_played(record: RoundRecord) -> bool:
    return record.void is None and bool(record.seats) and not _is_partial(record)


def _is_partial(record: RoundRecord) -> bool:
    return MONEY in record.lacks or DECISIONS in record.lacks


class LogReader:
    """Takes each round of the logs once, and counts what it has to leave out."""

    def __init__(
        self,
        rules: Rules,
        ledger: Ledger,
        note_side_bets: Callable[[Sequence[Placed]], None],
        ignore_shuffles: bool,
    ) -> None:
        self.counts: Counter[str] = Counter()
        self.first: dict[str, str] = {}
        """Where each thing that is counted was first met."""
        self.names: defaultdict[str, dict[str, None]] = defaultdict(dict)
        """Of the first few side bets that were left out for each reason."""
        self._rules, self._ledger, self._note_side_bets = rules, ledger, note_side_bets
        self._sorter = _Sorter(rules, ignore_shuffles)
        self._valuer, self._seen = Valuer(rules), SeenRounds()

    def stretches(self, entries: Iterable[LogEntry], step: Callable[[], object]) -> Iterator[Stretch]:
        sorter, last = self._sorter, Dealt(b"")
        for block in batched(entries, _BLOCK):
            block = [entry for entry in block if self._is_new(entry, step)]
            rounds = iter(self._dealt([entry for entry in block if isinstance(entry, RoundRecord)]))
            for entry in block:
                if isinstance(entry, BadRecord):
                    last.lost += 1
                elif (dealt := next(rounds)).cards:
                    dealt.lost += 0 if last.cards else last.lost
                    last = dealt
                    yield from sorter.add(entry.table, entry.shoe, dealt)
        yield from sorter.rest()

    def _is_new(self, entry: LogEntry, step: Callable[[], object]) -> bool:
        step()
        if isinstance(entry, BadRecord):
            self._note("unreadable", entry.source)
        elif self._seen.is_repeat(entry):
            self._note("repeated" if entry.resettled is None else "resettled", entry.source)
            return False
        return True

    def _dealt(self, records: list[RoundRecord]) -> list[Dealt]:
        records = [in_playing_order(self._rules, each) if each.timeline else each for each in records]
        replayed = iter(self._valuer.replay([record for record in records if _is_played(record)]))
        return [self._counted(record, next(replayed) if _is_played(record) else None) for record in records]

    def _counted(self, record: RoundRecord, replayed: Replayed | None) -> Dealt:
        if record.burned:
            self.counts["burned"] += record.burned
        for thing in record.extras:
            if thing in (BET_BEHIND, OUTSIDE_RULES) or (thing == SIDE_BET and not self._rules.side_bets):
                self.counts[thing] += 1
        if replayed is None:
            self._note("partial" if _is_partial(record) else "void", record.source)
            if replay(self._rules, record).differences:
                self._note("differs", record.source)
            return Dealt(encode(record.cards), record.dealer_id, in_order=False)
        cards, in_order, played, differs, left_out = replayed
        for why, name in left_out:
            self.counts[why] += 1
            if len(self.names[why]) < _NAMES_SHOWN:
                self.names[why][repr(name[:_LONGEST_NAME])] = None
        if differs:
            self._note("differs", record.source)
        if played:
            self._ledger.add(played)
            self._note_side_bets(played.side_bets)
        else:
            self._note("off rule", record.source)
        return Dealt(
            encode(cards), record.dealer_id, in_order, played, int(not in_order), in_order and not played
        )

    def _note(self, what: str, where: str) -> None:
        self.counts[what] += 1
        self.first.setdefault(what, where)


class CaptureCutter:
    """No protocol reports a change of shoe, so the user says where shoes start."""

    def __init__(self, cards_per_shoe: int | None, burn_starts_shoe: bool) -> None:
        self.counts: Counter[str] = Counter()
        self._length, self._at_burns = cards_per_shoe, burn_starts_shoe
        self._known = cards_per_shoe is not None
        self._cards: list[Card] = []
        self._unread = self._lost = self._shoes = 0

    def stretches(self, batches: Iterable[Sequence[ShoeEvent]]) -> Iterator[Stretch]:
        burning = False
        for event in chain.from_iterable(batches):
            if isinstance(event, CardRead | Unread):
                if self._at_burns and event.burn and not burning:
                    yield from self._cut()
                    self._known = True
                burning = event.burn
                yield from self._take(event)
            elif isinstance(event, Gap):
                self.counts["gap"] += 1
                yield from self._cut()
                self._known, self._length = False, None
            elif isinstance(event, Noise):
                self.counts["noise"] += 1
        yield from self._cut()

    def _take(self, event: CardRead | Unread) -> Iterator[Stretch]:
        if len(self._cards) + self._unread == (self._length or _CARDS_A_STRETCH):
            overlong = self._known and self._length is None
            self.counts["overlong"] += overlong
            self._known = self._known and not overlong
            yield from self._cut()
        if isinstance(event, CardRead):
            self._cards.append(event.card)
        else:
            self._unread += 1
            self.counts["unread"] += not event.burn
            self._lost += not event.burn

    def _cut(self) -> Iterator[Stretch]:
        if self._cards:
            self._shoes += self._known
            dealt = [Dealt(encode(self._cards), lost=self._lost)]
            name = str(self._shoes) if self._known else None
            yield Stretch("shoe" if self._known else "unknown", None, name, dealt, len(self._cards))
        self._cards, self._unread, self._lost = [], 0, 0
