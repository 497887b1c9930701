"""Proposes which of a stream's messages are its cards, among banners and heartbeats."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby

_DEPTH = 8
"""How far into a message, from either end, its type is looked for."""
_LEAD_IN = 3
_MOST_TRIED = 6
_SLACK = 8
_MOST_SURPLUS = 4
"""Spare cards and decks that were drawn again, as a multiple of the cards that are due."""


def likely_cards(captures: Sequence[Sequence[str]], due: int) -> Iterator[list[str]]:
    """Lists of messages that have something in common and number about `due` or more. Repeats count once."""
    whole = [text for texts in captures for text in texts]
    # Noise at the start of a capture may be joined to a message there.
    later = [text for texts in captures for text in texts[_LEAD_IN:]]
    forms = set(map(_form, later))
    sharing: dict[Hashable, set[str]] = defaultdict(set)
    for text in dict.fromkeys(whole):
        for trait in _traits(text) if _form(text) in forms else ():
            sharing[trait].add(text)
    counts = Counter(once(whole))
    sizes = {}
    for texts in map(frozenset, (*sharing.values(), later, whole)):
        # A heartbeat comes any number of times, and a card once in each deck.
        if (size := sum(min(counts[text], 2) for text in texts)) >= due - _SLACK:
            sizes[texts] = size
    ranked = sorted(
        sizes, key=lambda texts: abs(sizes[texts] - due) * (sizes[texts] - due not in range(-_LEAD_IN, 1))
    )
    for texts in dict.fromkeys([*ranked[:_MOST_TRIED], *sorted(sizes, key=len)[-2:]]):
        if sizes[texts] <= _MOST_SURPLUS * due:
            yield once([text for text in whole if text in texts])[-_MOST_SURPLUS * due :]


def once(texts: Sequence[str]) -> list[str]:
    """With each run of equal messages as one."""
    return [text for text, _ in groupby(texts)]


def _form(text: str) -> tuple[int, bool]:
    return len(text), text.isprintable()


def _traits(text: str) -> Iterator[Hashable]:
    yield "any"
    yield "size", len(text)
    yield "marks", re.sub(r"[^\W_]+", "a", text)
    yield "digits", text.isdigit()
    yield from (("at most", size) for size in range(len(text), len(text) + _DEPTH))
    yield from (("at least", size) for size in range(max(len(text) - _DEPTH, 0), len(text) + 1))
    yield from enumerate(text[:_DEPTH])
    yield from ((-1 - at, character) for at, character in enumerate(text[::-1][:_DEPTH]))
