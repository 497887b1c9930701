"""The pack that each card of a stretch was drawn from, as far as the record tells cards apart."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from .catalogue import Ints
from .stretches import BARE, Pack, Stretch

RANK = np.arange(52) // 4
SUIT = np.arange(52) % 4
VALUE = np.minimum(RANK, 9)
_FIRST_FACE = 40


@dataclass(frozen=True)
class Detail:
    suits: bool
    faces: bool
    """Whether tens, jacks, queens and kings are told apart."""


@cache
def kinds_of(detail: Detail) -> Ints:
    """By code, the card that stands for all that cannot be told from it."""
    kinds: Ints = 4 * (RANK if detail.faces else VALUE) + SUIT * detail.suits
    return np.concatenate([kinds, kinds])


def codes_of(stretch: Stretch) -> Ints:
    return np.frombuffer(b"".join([dealt.cards for dealt in stretch.rounds]), np.uint8).astype(np.int64)


def first_face(codes: Ints) -> int | None:
    faces = np.flatnonzero(codes % BARE >= _FIRST_FACE)
    return int(faces[0]) if len(faces) else None


class Drawn:
    """A stretch as arrays, with a row for each card and a column for each kind of card.

    Only the cards in `scored` are tested.
    """

    def __init__(self, stretch: Stretch, codes: Ints, detail: Detail, decks: int, scored: slice) -> None:
        self.detail, self.cards, self.scored = detail, kinds_of(detail)[codes], scored
        self.full = decks * np.bincount(kinds_of(detail)[:BARE], minlength=52)
        self.size = 52 * decks
        lengths = np.array([len(dealt.cards) for dealt in stretch.rounds])
        self.round_starts = np.cumsum(lengths) - lengths
        self.tested = np.zeros(len(codes))
        self.tested[scored] = np.repeat([dealt.in_order for dealt in stretch.rounds], lengths)[scored]
        self.pack: Pack = stretch.pack
        self.shuffles = self.round_starts if self.pack == "round" else np.zeros(1, np.int64)
        """The first card after each shuffle."""
        self.shuffle_of = np.searchsorted(self.shuffles, np.arange(len(codes)), "right") - 1
        self.depth = np.arange(len(codes)) - self.shuffles[self.shuffle_of]
        self.dealt = np.bincount(
            52 * self.shuffle_of + self.cards, minlength=52 * len(self.shuffles)
        ).reshape(-1, 52)
        self.too_many = self.pack != "unknown" and bool((self.dealt > self.full).any())
        if self.too_many:
            self.pack = "unknown"
        changes = np.zeros((len(codes), 52), np.int16)
        changes[0] = self.full
        if self.pack == "unknown":
            self.depth = np.zeros_like(self.depth)
        else:
            changes[np.arange(1, len(codes)), self.cards[:-1]] = -1
            changes[self.shuffles[1:]] += self.dealt[:-1]
        self.left = np.cumsum(changes, axis=0, dtype=np.int16)
        self.chances = self.left / (self.size - self.depth)[:, None].astype(np.float64)
