"""Finds what a log has too often: a round, or a card from one pack."""

from collections import defaultdict
from dataclasses import dataclass, field
from hashlib import blake2b

from shoecert.core.reasons import counted
from shoecert.judge.difference import Difference
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.cards import POINTS, Card
from shoecert_engine.settings import Rules

TOO_MANY_COPIES = "more copies of a card than the pack holds"
_SHOES_KEPT = 1000
_BUCKETS = 8192


class SeenRounds:
    """Remembers which rounds a log has had, in about ten bytes each."""

    def __init__(self) -> None:
        self._buckets: defaultdict[int, bytearray] = defaultdict(bytearray)

    def is_repeat(self, record: RoundRecord) -> bool:
        """Note the round, and say whether it was there already."""
        identity = f"{record.table}\0{record.shoe}\0{record.round}".encode()
        digest = blake2b(identity, digest_size=12).digest()
        bucket, rest = self._buckets[(digest[0] << 8 | digest[1]) % _BUCKETS], digest[2:]
        if bucket.find(rest) >= 0:  # `in` first tries it as a number, which is slow
            return True
        bucket += rest
        return False


@dataclass(slots=True)
class _Pack:
    seen: dict[Card, int] = field(default_factory=dict.fromkeys(POINTS, 0).copy)
    suspect: bool = False


class PackCounter:
    """Counts the copies of each card that came out of one pack."""

    def __init__(self, rules: Rules) -> None:
        self._decks = rules.decks
        self._per_round = rules.shuffle == "per-round"
        self._shoes: dict[tuple[str | None, str], _Pack] = {}

    def count(self, record: RoundRecord, cards: list[Card]) -> Difference | None:
        """Add a round's cards. Without a shoe id, only the round itself can be counted."""
        if self._per_round or record.shoe is None:
            if len(cards) - len(set(cards)) < self._decks and len(cards) <= 4 * self._decks:
                return None
            pack = _Pack()
        else:
            pack = self._shoes.get((record.table, record.shoe)) or self._new_shoe((record.table, record.shoe))
        seen, decks = pack.seen, self._decks
        for card in cards:
            seen[card] = copies = seen[card] + 1
            # Suited cards within their count cannot make too many of a rank, unless bare ranks are mixed in.
            if copies > decks or len(card) == 1:
                pack.suspect = True
        return self._excess(seen, cards) if pack.suspect else None

    def _new_shoe(self, key: tuple[str | None, str]) -> _Pack:
        if len(self._shoes) >= _SHOES_KEPT:
            del self._shoes[next(iter(self._shoes))]
        pack = self._shoes[key] = _Pack()
        return pack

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
