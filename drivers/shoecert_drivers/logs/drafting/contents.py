"""Tells by its values what a column holds."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import Any

from shoecert_engine.errors import InputError

from ..amounts import read_amount
from ..mapping.model import ACTIONS, AMOUNT, CARDS, ID, NET, TEXT, WHOLE, Locator, Mapping
from ..mapping.values import HIDDEN, Values, spelling
from ..numbering import moment_of
from . import vocabulary
from .columns import Column, filled

_STRICT = Values(Mapping())
_ENOUGH = 200
_TIME_NAME = re.compile(r"time|stamp|clock|^(t|ts|at|ms|when)$|[^se]at$")


def words_of(value: Any) -> list[str]:
    if isinstance(value, list):
        return [
            word
            for entry in value[:100]
            for word in (words_of(entry) if isinstance(entry, list) else [str(entry)])
        ]
    return [] if value is None else re.findall(r"[^\s,;|/>\[\](){}\"']+", str(value)[:500])


def read_as(kind: str, value: Any) -> list[str]:
    """The cards or the actions that a value holds, if it holds nothing else."""
    try:
        return _STRICT.read(Locator(kind), value) or []
    except InputError:
        return []


def cards_in(value: Any) -> list[str | None]:
    """With None for each word that is no card, and nothing for a card that is face down."""
    if isinstance(value, str):
        return _cards_in_text(value[:500])
    if cards := read_as(CARDS, value):
        return list(cards)
    if isinstance(value, dict):
        return [] if any(part in HIDDEN for part in value.values()) else [None]
    if isinstance(value, list):
        return [card for entry in value[:_ENOUGH] for card in cards_in(entry)]
    return [] if value is None else [None]


@lru_cache(maxsize=10_000)
def _cards_in_text(text: str) -> list[str | None]:
    words = (word for word in words_of(text) if word not in HIDDEN)
    return [*read_as(CARDS, text)] or [next(iter(read_as(CARDS, word)), None) for word in words]


def most_cards(column: Column, values: list[Any]) -> int:
    """The most cards that one value has. 0 if these are not cards."""
    values = filled(values)
    if all(words and not any(words) for words in map(cards_in, values[:10])):
        return 0
    hands = list(map(cards_in, values[:_ENOUGH]))
    cards = [card for hand in hands for card in hand]
    kinds = set(filter(None, cards))
    if not kinds or cards.count(None) > len(cards) / 4:
        return 0
    most = max(map(len, hands))
    # Scores, stakes and seats read as cards too.
    lettered = any(re.search("[AJQK]|[0-9T][SHDC]", card) for card in kinds)
    varied = most > 1 or len({card[0] for card in kinds}) > 7 or len({card[1:] for card in kinds}) > 1
    is_named_so = re.search(r"card(?!.*(count|len|num|total|score|index))", column.names[1])
    return most if (lettered and varied) or (is_named_so and (lettered or len(kinds) > 4 or most > 1)) else 0


def holds_actions(values: list[Any]) -> bool:
    words = [spelling(word) for value in filled(values)[:_ENOUGH] for word in words_of(value)]
    usual = vocabulary.ACTIONS | vocabulary.PLAIN_ACTIONS
    known = [word for word in words if word in usual or read_as(ACTIONS, word)]
    # A column of outcomes or flags has P, D or N too.
    telling = any(len(word) > 2 and word not in ("card", "draw") for word in known) or {"h", "s"} <= set(
        known
    )
    return telling and len(known) > 0.7 * len(words)


def holds_times(column: Column, values: list[Any]) -> bool:
    moments = [moment_of(str(value)[:50]) for value in filled(values)[:_ENOUGH]]
    if not moments or None in moments:
        return False
    return bool(_TIME_NAME.search(column.names[-1])) or (
        min(filter(None, moments), default=0) > 10**9 and not column.names[-1].endswith("id")
    )


def unknown_words(kind: str, values: list[Any]) -> list[str]:
    words = {spelling(w): w for value in values if not read_as(kind, value) for w in words_of(value)}
    return sorted(w[:40] for w in words.values() if not (w in HIDDEN or _is_blank(w) or read_as(kind, w)))


def _is_blank(word: str) -> bool:
    with suppress(InputError):
        return _STRICT.is_blank(word)
    return False


def amounts_in(values: Iterable[Any]) -> Iterator[Decimal]:
    for value in values:
        with suppress(InputError):
            yield read_amount(str(value), signed=True)


def could_be(kind: str, values: list[Any]) -> bool:
    """Whether the values allow what the column's name says."""
    some = list(islice((value for value in values if value is not None), 50))
    if kind == CARDS:
        # A column called "dealer" may hold a name, and one called "hand" a number.
        lists = [value for value in some if len(words_of(value)) > 1]
        return any(any(cards_in(v)) or all(re.search(r"\d", word) for word in words_of(v)) for v in lists)
    if any(isinstance(v, dict) or (isinstance(v, list) and v and isinstance(v[0], dict)) for v in some):
        return False
    if kind in (AMOUNT, NET, WHOLE):
        return not some or any(re.search(r"\d", str(value)) for value in some)
    # A column called "player" may hold cards.
    return kind not in (TEXT, ID) or not any(cards[1:] and all(cards) for cards in map(cards_in, some[:1]))
