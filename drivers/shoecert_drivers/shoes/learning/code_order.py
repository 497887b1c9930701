"""Looks in the codes themselves for signs that the first deck was not in the order stated.

Most makers spell out the card, or number it by rank and suit. Only a table with no order hides a mistake.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise
from statistics import mode
from zlib import crc32

from shoecert_engine.cards import DECK, RANKS, SUITS, Card

from .layout import TROUBLE

_WORDS = "ACE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING SPADE HEART DIAMOND CLUB"
_SYMBOLS = {
    **dict(zip(_WORDS.split(), RANKS + SUITS, strict=True)),
    **dict(zip("♠♥♦♣♤♡♢♧", SUITS * 2, strict=True)),
    "10": "T",
}
_SPELT = re.compile(f"({'|'.join(_SYMBOLS)})(?:(?<=[EDTB])S(?![A-Z]))?")
_SURE_RANKS = "23456789JQK"
"""Makers also write an ace as 1, and a ten as 0 or X."""
_FORMS = ("[0-9]+", "[0-9A-Fa-f]+", r"\w+")
_MOST_MISFITS, _NAMED = 16, 6
_ROW = len(RANKS)

_Numbers = Sequence[int]
"""A number for each card, in the order of `DECK`."""


class Shown(Enum):
    """What the codes themselves bear out."""

    NOTHING, RANKS, CARDS = range(3)


@dataclass(frozen=True)
class OrderCheck:
    shown: Shown = Shown.NOTHING
    doubt: str | None = None


def check_order(codes: Mapping[Card, str]) -> OrderCheck:
    in_order = [codes[card] for card in DECK]
    forms = list(dict.fromkeys(map(tuple, (in_order, *_shortened(in_order)))))
    suits, ranks = _spelt(forms)
    if wrong := [card for card in DECK if card in (*(suits or ()), *(ranks or ()))]:
        return OrderCheck(doubt=f"the codes spell other cards where {_listed(wrong)} should be")
    if ranks is not None and suits is not None:
        return OrderCheck(Shown.CARDS)
    readings = [numbers for form in forms for numbers in _readings(form)]
    # A check byte after the code may count the other way.
    leading = min(
        (form for form in forms if all(map(str.startswith, in_order, form))), key=lambda f: len(f[0])
    )
    grids = _grids(_readings(leading)) or _grids(readings)
    if ranks is None and _first_rank_numbers(grids) == {2}:
        return OrderCheck(doubt="the ranks are numbered from 2 to 14, as when the aces are sorted last")
    if any(map(_ascends, grids)) or (ranks is not None and not _misfits(_letters(in_order))):
        return OrderCheck(Shown.RANKS if suits is None else Shown.CARDS)
    if grids:
        return OrderCheck(doubt=next(filter(None, map(_rank_doubt, grids)), None))
    if any(map(_is_keyed, readings)):
        return OrderCheck(Shown.RANKS)
    if _grids(map(_by_rank, readings)):
        return OrderCheck(doubt="the codes run as in a deck sorted by rank, with the four aces first")
    misfits = min(map(_misfits, [*readings, *map(_letters, forms)]), key=len)
    if not misfits or any(map(_is_multiplied, readings)):
        return OrderCheck()
    if len(misfits) <= _MOST_MISFITS:
        return OrderCheck(doubt=f"the codes follow rank and suit, except at {_listed(misfits)}")
    if any(map(_has_suit_character, forms)) or _steps_recur(readings):
        return OrderCheck(doubt="the codes are regular, but do not follow rank and suit")
    odd = _odd_one(in_order)
    return OrderCheck(doubt=odd and f"the code of {odd} is unlike the others, and may be a failed read")


def _listed(cards: Sequence[Card]) -> str:
    more = f" and {len(cards) - _NAMED} more" if len(cards) > _NAMED else ""
    return ", ".join(cards[:_NAMED]) + more


def _shortened(codes: Sequence[str]) -> Iterator[list[str]]:
    """The codes less a check digit or an unknown checksum, which would hide their order."""
    for cut in range(1, 6):
        for form in ([code[:-cut] for code in codes], [code[cut:] for code in codes]):
            if all(form) and len(set(form)) == len(DECK):
                yield form


def _spelt(forms: Sequence[Sequence[str]]) -> tuple[list[Card] | None, list[Card] | None]:
    """The cards whose codes spell another suit, and another rank. None where the codes do not spell it."""
    suits, ranks = [], []
    for form in forms:
        plain = [re.sub(r"\W", "", _SPELT.sub(lambda word: _SYMBOLS[word[1]], code.upper())) for code in form]
        for at in (0, 1, -1, -2):
            read = dict(zip(DECK, (code[at:][:1] for code in plain), strict=True))
            counts = Counter(read.values())
            if all(counts[suit] >= _ROW - 1 for suit in SUITS):
                suits.append([card for card, suit in read.items() if suit != card[1]])
            if all(counts[rank] >= len(SUITS) - 1 for rank in _SURE_RANKS):
                ranks.append([card for card, rank in read.items() if _is_other_rank(card[0], rank)])
    return min(suits, key=len, default=None), min(ranks, key=len, default=None)


def _is_other_rank(rank: str, spelt: str) -> bool:
    return spelt not in {"A": ("A", "1"), "T": ("T", "0", "X", "1")}.get(rank, (rank,))


def _readings(codes: Sequence[str]) -> Iterator[_Numbers]:
    """Each way to read all the codes as numbers."""
    raw = [code.encode("latin-1" if max(code) <= "\xff" else "utf-8", "replace") for code in codes]
    for texts in (codes, [data.hex() for data in raw], [data[::-1].hex() for data in raw]):
        for digits, base in (("[0-9]", 10), ("[0-9A-Fa-f]", 16), ("[0-9A-Z]", 36)):
            if all(re.fullmatch(f" *{digits}+ *", text) for text in texts):
                yield [int(text, base) for text in texts]
    # Such as 3,12 or S7, or 312 for the twelfth card of the third suit.
    for parts in (r"[0-9]+|[^ ]", r"^.|[0-9]+|[^ ]"):
        split = [re.findall(parts, code, re.DOTALL) for code in codes]
        yield [sum(_value(part) << 32 * at for at, part in enumerate(each[::-1])) for each in split]
    # Such as 12 of Hearts.
    around = [re.fullmatch("([^0-9]*)([0-9]+)([^0-9]*)", code) for code in codes]
    if all(around):
        yield [(crc32(f"{each[1]!a}{each[3]!a}".encode()) << 32) + int(each[2]) for each in around if each]


def _value(part: str) -> int:
    return int(part) if part.isdecimal() else ord(part)


def _letters(codes: Sequence[str]) -> _Numbers:
    """Numbers that fit rank and suit if the codes join any word for one to any word for the other."""
    return [sum(crc32(str(ord(character) ** 3).encode()) for character in code) for code in codes]


def _rows(numbers: _Numbers) -> list[_Numbers]:
    return [numbers[at : at + _ROW] for at in range(0, len(DECK), _ROW)]


def _misfits(numbers: _Numbers) -> list[Card]:
    """The cards whose number is not the sum of one for the rank and one for the suit."""
    rows = _rows(numbers)
    offsets = [mode([one - other for one, other in zip(row, rows[0], strict=True)]) for row in rows]
    by_rank = [number - offsets[at // _ROW] for at, number in enumerate(numbers)]
    usual = [mode(by_rank[rank::_ROW]) for rank in range(_ROW)]
    return [card for at, card in enumerate(DECK) if by_rank[at] != usual[at % _ROW]]


def _grids(readings: Iterable[_Numbers]) -> list[_Numbers]:
    return [numbers for numbers in readings if not _misfits(numbers)]


def _steps(numbers: _Numbers) -> list[int]:
    return [later - earlier for earlier, later in pairwise(numbers)]


def _ascends(numbers: _Numbers) -> bool:
    """In every suit from ace to king, or in every suit from two to ace."""
    rows = _rows(numbers)
    return any(all(min(_steps([*row[ace:], *row[:ace]])) > 0 for row in rows) for ace in (0, 1))


def _first_rank_numbers(grids: Sequence[_Numbers]) -> set[int]:
    """What the aces are numbered, where the last digits count through the ranks alike in every suit."""
    digits = [[number % base for number in numbers] for numbers in grids for base in (16, 100)]
    return {first for first in (0, 1, 2) if [*range(first, first + _ROW)] * len(SUITS) in digits}


def _by_rank(numbers: _Numbers) -> _Numbers:
    """In the order of `DECK`, if the cards came as four aces, four twos and so on."""
    return [number for suit in range(len(SUITS)) for number in numbers[suit :: len(SUITS)]]


def _rank_doubt(numbers: _Numbers) -> str | None:
    """For numbers that fit rank and suit, and do not ascend."""
    steps = _steps(numbers[:_ROW])
    if sum(step < 0 for step in steps) >= _ROW - 2:
        return "the codes count down from ace to king, as when the deck is drawn from the wrong end"
    if min(steps[:-1]) > 0:
        return "the kings have the lowest codes, as when the aces are sorted after the kings"
    if steps.count(mode(steps)) >= 8:
        return "the codes count up through the ranks, but some ranks are out of place in every suit"
    return None


def _has_suit_character(codes: Sequence[str]) -> bool:
    """Whether the codes are each of four characters joined to each of thirteen others."""
    splits = ([(code[0], code[1:]) for code in codes], [(code[-1], code[:-1]) for code in codes])
    return any(
        [len(set(side)) for side in zip(*split, strict=True)] == [len(SUITS), _ROW] for split in splits
    )


def _steps_recur(readings: Sequence[_Numbers]) -> bool:
    """Whether the same steps recur far more than by chance."""
    counts = (Counter(map(abs, _steps(numbers))).values() for numbers in readings)
    return any(sum(count for count in each if count >= 4) >= 28 for each in counts)


def _is_keyed(numbers: _Numbers) -> bool:
    """The card's place in the deck, from 0 or 1, XOR a key."""
    return any(len({number ^ at for at, number in enumerate(numbers, first)}) == 1 for first in (0, 1))


def _is_multiplied(numbers: _Numbers) -> bool:
    """The card's place in the deck times a constant, modulo another."""
    steps = Counter(_steps(numbers))
    return len(steps) == 2 and min(steps.values()) > 2


def _odd_one(codes: Sequence[str]) -> Card | None:
    """The card whose code is a word of trouble, or of a form that no other has."""
    forms = [[bool(re.fullmatch(form, code)) for code in codes] for form in _FORMS]
    for ends in ([code[0] for code in codes], [code[-1] for code in codes]):
        forms.append([end == mode(ends) for end in ends])
    # A number in a table may have one digit fewer than the rest.
    sizes = sorted(map(len, codes))
    forms.append([sizes[1] - 1 <= len(code) <= sizes[-2] for code in codes])
    odd = [form.index(False) for form in forms if form.count(False) == 1]
    if all(code.isascii() and code.isprintable() for code in codes):
        odd += [at for at, code in enumerate(codes) if TROUBLE.search(code)]
    return DECK[odd[0]] if odd else None
