"""Tries each proposed framing on the captures, and keeps the one that reads them best."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from statistics import median
from typing import NamedTuple

from shoecert_engine.cards import DECK

from ..frame_shape import FrameShape
from .card_messages import likely_cards
from .code_field import Split, is_shuffled, split_at_code
from .cutting import Part, cut
from .layout import CardLayout, card_layout
from .shapes import likely_shapes

_LEAST_FRAMES = 12
_MOST_SHAPES = 80
_LONGEST_MESSAGE = 160
_LONGEST_JUNK = 64
_MOST_DIFFERENT = 2000
"""Two decks, spare cards and some minutes of numbered heartbeats."""
_FEW = 4
_DOUBLED = 3
"""How often a code comes if its card was drawn twice in one deck."""


class HeardCard(NamedTuple):
    code: str
    part: Part


@dataclass(frozen=True)
class HeardDeck:
    data: bytes
    """From its first card to its last."""
    cards: Sequence[HeardCard]
    others: Sequence[str]
    """The messages among its cards that are no card."""
    strays: Sequence[bytes]
    """The bytes among its cards that are no message."""

    @property
    def codes(self) -> list[str]:
        return [card.code for card in self.cards]


@dataclass(frozen=True)
class Reading:
    shape: FrameShape | None
    """None for lines."""
    layout: CardLayout
    decks: Sequence[HeardDeck]
    copies: int
    spares: Sequence[str]
    """The codes of the cards that came before the first deck."""
    banners: Sequence[str]
    """The other messages that came outside the decks."""
    skipped: int
    """How many bytes outside the decks were no message."""
    in_step: bool
    """False if the captures' ends suggest that the frames are cut in the wrong place."""

    @cached_property
    def agreed(self) -> int:
        """How many codes came once in each deck."""
        singles = [{code for code, count in Counter(deck.codes).items() if count == 1} for deck in self.decks]
        return len(set.intersection(*singles))

    @property
    def is_shuffled(self) -> bool:
        return is_shuffled([code for deck in self.decks for code in deck.codes])

    @property
    def strays(self) -> int:
        return sum(len(deck.strays) for deck in self.decks)

    @property
    def misses(self) -> int:
        """About twice the number of cards that were dropped, doubled or misread."""
        return abs(self.agreed - len(DECK)) + sum(abs(len(deck.cards) - len(DECK)) for deck in self.decks)

    @property
    def is_near(self) -> bool:
        """If not, it is more likely chance than a deck with faults."""
        return self.misses <= 3 * _FEW

    @property
    def rank(self) -> tuple[int, ...]:
        return (
            len(self.decks),
            self.is_shuffled and self.is_near,
            -self.misses,
            -self.strays,
            self.in_step,
            not self.layout.ragged,
        )

    @property
    def is_whole(self) -> bool:
        return not (self.misses or self.strays or self.layout.ragged)

    @property
    def has_sure_framing(self) -> bool:
        """Whether one deck is whole and every byte is a card's, so that any fault lies in the other deck."""
        is_tidy = self.in_step and not self.layout.ragged
        only_cards = is_tidy and not any(deck.others or deck.strays for deck in self.decks)
        return only_cards and self.agreed >= len(DECK) - _FEW and any(is_deck(d.codes) for d in self.decks)

    @property
    def has_sure_checksum(self) -> bool:
        """If so, a frame that fails it is damaged, and no framing with less checking may explain it."""
        checked = self.shape and self.shape.checksum
        # Damage does not strike the same card alike in both decks.
        strays = [stray for deck in self.decks for stray in deck.strays]
        return bool(checked) and self.agreed >= len(DECK) - _FEW and len(set(strays)) == len(strays) <= 2


def is_deck(codes: Sequence[str]) -> bool:
    return len(codes) == len(set(codes)) == len(DECK)


def best_reading(captures: Sequence[bytes]) -> Reading | None:
    """Two captures hold a deck each. One holds a deck, or two after any spare cards."""
    best = None
    for _, shape in zip(range(_MOST_SHAPES), likely_shapes(captures, _LEAST_FRAMES), strict=False):
        if best and best.has_sure_checksum and not (shape and shape.checksum):
            break
        for reading in _readings(shape, captures):
            if reading.is_whole and reading.in_step and (reading.is_shuffled or len(reading.decks) == 1):
                return reading
            if best is None or reading.rank > best.rank:
                best = reading
        if best and best.has_sure_framing:
            break
    return best


def _readings(shape: FrameShape | None, captures: Sequence[bytes]) -> Iterator[Reading]:
    parts = [cut(shape, data) for data in captures]
    texts = [
        [part.text for part in each if part.text is not None and len(part.text) <= _LONGEST_MESSAGE]
        for each in parts
    ]
    different = len({text for each in texts for text in each})
    framed = sum(part.stop - part.start for each in parts for part in each if part.text is not None)
    if different > _MOST_DIFFERENT or 2 * framed < sum(map(len, captures)):
        return
    # With no second deck to agree, any 52 of many messages would pass for a deck.
    for decks in (2, 1) if len(captures) == 1 and different <= 2 * len(DECK) else (2,):
        found = False
        for messages in likely_cards(texts, decks * len(DECK)):
            if splits := split_at_code(messages, decks):
                found = True
                yield _read(shape, captures, parts, _without_heartbeats(splits), decks)
        if found:
            return


def _without_heartbeats(splits: Sequence[Split]) -> list[Split]:
    """A shoe may say that it is idle by a card's message with a code that no card has."""
    counts = Counter(split.code for split in splits)
    surplus = max(sum(count > 1 for count in counts.values()) - len(DECK), 0)
    idle = {code for code, count in counts.most_common(surplus) if count > _DOUBLED}
    return [split for split in splits if split.code not in idle]


def _read(
    shape: FrameShape | None,
    captures: Sequence[bytes],
    parts: Sequence[list[Part]],
    splits: Sequence[Split],
    decks: int,
) -> Reading:
    messages, counts = {"".join(split) for split in splits}, Counter(split.code for split in splits)
    runs = groupby(part.text for each in parts for part in each if part.text in messages)
    lengths = [len(list(run)) for _, run in runs]
    copies = int(median(lengths))
    layout = card_layout(splits, repeated=copies > 1, copies=copies if set(lengths) == {copies} else 1)
    pattern = re.compile(layout.pattern, re.DOTALL)

    def code_of(part: Part) -> str | None:
        match = None if part.text is None else pattern.fullmatch(part.text)
        return match["code"] if match and match["code"] in counts else None

    heard: list[HeardDeck] = []
    spares: list[str] = []
    outside: list[Part] = []
    for data, each in zip(captures, parts, strict=True):
        lone = {code for code, count in counts.items() if count == 1} if decks > 1 else set()
        each = _past_junk(shape, data, each, code_of, lone)
        cards = _cards(each, code_of, layout.drops_repeats)
        before, groups = _decks(cards, decks // len(captures))
        if not heard:
            spares = [card.code for card in before]
        spans = [(group[0].part.start, group[-1].part.stop) if group else (0, 0) for group in groups]
        no_cards = [part for part in each if code_of(part) is None]
        for group, (start, stop) in zip(groups, spans, strict=True):
            among = [part for part in no_cards if start <= part.start < stop]
            others = [part.text for part in among if part.text is not None]
            strays = [data[part.start : part.stop] for part in among if part.text is None]
            heard.append(HeardDeck(data[start:stop], group, others, strays))
        outside += [part for part in no_cards if not any(a <= part.start < b for a, b in spans)]
    banners = [part.text for part in outside if part.text is not None]
    skipped = sum(part.stop - part.start for part in outside if part.text is None)
    if shape is None:
        # A file may lack its last line end, but a shoe that sends it first gives each card only with the next.
        ends_whole = not any(data[:1] in b"\r\n" and data[-1:] not in b"\r\n" for data in captures)
    else:
        ends_whole = all(each[-1].text is not None for each in parts if each)
    starts_whole = all(each[0].text is not None and each[0].start == 0 for each in parts if each)
    usual_sizes = {len(text) for deck in heard for text in deck.others}
    # Frames that are cut in the wrong place leave a part over at both ends, which may pass for a message.
    ends_oddly = not ends_whole or any(
        code_of(each[-1]) is None and len(each[-1].text or "") not in usual_sizes for each in parts if each
    )
    is_marked = bool(shape and shape.start and shape.end and starts_whole)
    in_step = is_marked or (ends_whole if shape is None or starts_whole else not ends_oddly)
    return Reading(shape, layout, heard, copies, spares, banners, skipped, in_step)


def _cards(
    parts: Sequence[Part], code_of: Callable[[Part], str | None], drop_repeats: bool
) -> list[HeardCard]:
    cards: list[HeardCard] = []
    for part in parts:
        is_repeat = drop_repeats and cards and cards[-1].part.text == part.text
        if (code := code_of(part)) is not None and not is_repeat:
            cards.append(HeardCard(code, part))
    return cards


def _past_junk(
    shape: FrameShape | None,
    data: bytes,
    parts: list[Part],
    code_of: Callable[[Part], str | None],
    lone: set[str],
) -> list[Part]:
    """Noise from plugging in may have joined the first card's message, whose code then came only once."""
    cards = _cards(parts, code_of, drop_repeats=False)
    missing = lone - {card.code for card in cards[: len(DECK) - 1]}
    if not missing or len(cards) < _FEW:
        return parts
    second = cards[1].part
    for at in range(max(cards[0].part.start - _LONGEST_JUNK - _LONGEST_MESSAGE, 1), second.start):
        first = cut(shape, data[: min(second.start, at + _LONGEST_MESSAGE)], at)[:1]
        if first and first[0].start == at and code_of(first[0]) in missing:
            began = max((part.start for part in parts if part.start <= at), default=0)
            return [
                *(part for part in parts if part.stop <= began),
                Part(began, at, None),
                *cut(shape, data, at),
            ]
    return parts


def _decks(cards: list[HeardCard], decks: int) -> tuple[list[HeardCard], list[list[HeardCard]]]:
    """The spare cards, and each deck's. Unless whole decks end the capture, there are no spare cards."""
    size = len(DECK)
    spare = len(cards) - decks * size
    groups = [cards[at : at + size] for at in range(max(spare, 0), len(cards), size)]
    codes = [frozenset(card.code for card in group) for group in groups]
    if spare >= 0 and len(codes[0]) == size and len(set(codes)) == 1:
        return cards[:spare], groups
    if decks == 1:
        return [], [cards]

    def different(at: int) -> int:
        return len({card.code for card in cards[:at]}) + len({card.code for card in cards[at:]})

    middle = max(sorted(range(size - _FEW, size + _FEW + 1), key=lambda at: abs(at - size)), key=different)
    return [], [cards[:middle], cards[middle:]]
