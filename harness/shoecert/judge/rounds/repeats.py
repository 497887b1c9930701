"""Finds what a log has too often: a round, or a card from one pack."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2s

from shoecert.core.reasons import counted
from shoecert.judge.difference import Difference
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.cards import POINTS, Card
from shoecert_engine.settings import Rules

from .shoe_changes import ShoeChanges, ShoeInUse

TOO_MANY_COPIES = "more copies of a card than the pack holds"
TOO_MANY_CARDS = "more cards than the pack holds"
OVER_THE_PACK = (TOO_MANY_COPIES, TOO_MANY_CARDS)
LONGEST_OPENING_BURN = 16
_SHOES_KEPT = 1000
_BUCKETS = 8192


class SeenRounds:
    """Remembers which rounds a log has had, in about ten bytes each."""

    def __init__(self) -> None:
        self.changes = ShoeChanges()
        self.shoe: ShoeInUse | None = None
        """That of the latest round."""
        self._buckets: defaultdict[int, bytearray] = defaultdict(bytearray)

    def is_repeat(self, record: RoundRecord) -> bool:
        """Note the round, and say whether it was there already."""
        shoe = self.shoe = self.changes.shoe_of(record)
        identity = f"{record.table}\0{record.shoe}\0{record.round}\0{shoe and shoe.numbering}".encode()
        digest = blake2s(identity).digest()
        bucket, rest = self._buckets[(digest[0] << 8 | digest[1]) % _BUCKETS], digest[2:12]
        if bucket.find(rest) >= 0:  # `in` first tries it as a number, which is slow
            return True
        bucket += rest
        return False


@dataclass(slots=True)
class _Pack:
    seen: dict[Card, int] = field(default_factory=dict.fromkeys(POINTS, 0).copy)
    cards: int = 0
    """Burns included, whether their values are known or not."""
    suspect: bool = False
    resumed: int = 0
    unsure: "_Pack | None" = None
    """The part of the count that may be of an earlier shoe."""
    why_unsure: str = ""

    def doubt_all_so_far(self, why: str) -> None:
        self.unsure, self.why_unsure = _Pack(self.seen.copy(), self.cards), why


def _tens_by_value(cards: Sequence[Card]) -> list[Card]:
    """A log that writes each ten-value card as a ten has four times the copies of one."""
    return ["T" if POINTS.get(card) == 10 else card for card in cards]


class PackCounter:
    """Counts the cards that came out of one pack, and the copies of each."""

    def __init__(self, rules: Rules) -> None:
        self._decks, self._size = rules.decks, 52 * rules.decks
        self._per_round = rules.shuffle == "per-round"
        self._packs: dict[int, _Pack] = {}

    def count(
        self, record: RoundRecord, cards: list[Card], shoe: ShoeInUse | None, burned: Sequence[Card] = ()
    ) -> Difference | None:
        """Add a round's cards, and those that the reader saw burned. With no shoe, the round is counted alone."""
        burns = record.burned or len(burned)
        if record.any_ten:
            cards, burned = _tens_by_value(cards), _tens_by_value(burned)
        if self._per_round or shoe is None:
            if not burns and len(cards) - len(set(cards)) < self._decks and len(cards) <= 4 * self._decks:
                return None
            pack, burned, burns = _Pack(), (), record.burned or 0
        else:
            pack = self._packs.get(shoe.serial) or self._new_pack(shoe)
            if pack.resumed != shoe.resumed:
                pack.resumed = shoe.resumed
                pack.doubt_all_so_far("the shoe's id came round again, and the log does not show a new shoe")
        if burns:
            opening = not pack.cards and not record.burned
            if opening and burns > LONGEST_OPENING_BURN:
                burned, burns = (), 0  # It is the rest of the shoe before.
            # A log with no suits may take all ten-value cards as one.
            suits = all(len(card) == 2 for card in cards)
            burned = [card if suits else card[0] for card in burned if card in POINTS]
            self._add(pack, burned, burns)
            if opening:
                pack.doubt_all_so_far(
                    "the log does not count the first burn, which may be of the shoe before"
                )
        had_room = pack.cards - burns <= self._size
        self._add(pack, cards, len(cards))
        if not pack.suspect and pack.cards <= self._size:
            return None
        return self._judged(pack, [*burned, *cards], had_room)

    def _add(self, pack: _Pack, cards: Sequence[Card], count: int) -> None:
        seen, decks = pack.seen, self._decks
        pack.cards += count
        for card in cards:
            seen[card] = copies = seen[card] + 1
            if copies > decks:
                pack.suspect = True
        # Suited cards within their count cannot make too many of a rank, unless bare ranks are mixed in.
        if len("".join(cards)) < 2 * len(cards):
            pack.suspect = True

    def _new_pack(self, shoe: ShoeInUse) -> _Pack:
        if len(self._packs) >= _SHOES_KEPT:
            del self._packs[next(iter(self._packs))]
        pack = self._packs[shoe.serial] = _Pack(resumed=shoe.resumed)
        return pack

    def _judged(self, pack: _Pack, cards: list[Card], had_room: bool) -> Difference | None:
        found = self._excess(pack.seen, cards) or (self._overdrawn(pack.cards) if had_room else None)
        if found is None or pack.unsure is None:
            return found
        pack.seen = {card: copies - pack.unsure.seen[card] for card, copies in pack.seen.items()}
        pack.cards, pack.unsure = pack.cards - pack.unsure.cards, None
        doubt = found._replace(
            kind="record", text=f"{found.text}. That proves nothing, since {pack.why_unsure}"
        )
        return self._judged(pack, cards, had_room=True) or doubt

    def _overdrawn(self, cards: int) -> Difference | None:
        if cards <= self._size:
            return None
        return self._finding("cards, burns included,", cards, self._size)._replace(cause=TOO_MANY_CARDS)

    def _excess(self, seen: dict[Card, int], cards: list[Card]) -> Difference | None:
        by_points = [0] * 11
        for card, copies in seen.items():
            by_points[POINTS[card]] += copies
        for card in dict.fromkeys(cards):
            points = POINTS[card]
            if len(card) == 2 and seen[card] > self._decks:
                return self._finding(f"copies of {card}", seen[card], self._decks)
            held = self._decks * (16 if points == 10 else 4)
            if by_points[points] > held:
                what = "ten-value cards" if points == 10 else f"cards of rank {card[0]}"
                return self._finding(what, by_points[points], held)
        return None

    def _finding(self, what: str, copies: int, held: int) -> Difference:
        text = f"{copies} {what} have come out, but a pack of {counted(self._decks, 'deck')} holds {held}"
        return Difference("shoe", None, TOO_MANY_COPIES, text, f"at most {held}", str(copies))
