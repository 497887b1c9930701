"""Finds where the card's code stands in its messages.

The code is the part that takes 52 values, and the same 52 in another order in the second deck. A counter or a
time takes new values, or the old ones in the old order.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from shoecert_engine.cards import DECK

_SLACK = 8
"""So that a few missed or misread cards can be named, and do not hide the code."""
_MOST_EDGES = 48
_NEW_NEIGHBOURS = len(DECK) // 3
"""One riffle gives about 26."""

_Edge = tuple[int, ...]
"""A place in each message."""


class Split(NamedTuple):
    before: str
    code: str
    after: str


def is_shuffled(codes: Sequence[str]) -> bool:
    """Whether the codes of two decks come in different orders."""
    return len(set(pairwise(codes))) >= len(DECK) + _NEW_NEIGHBOURS


def split_at_code(messages: Sequence[str], decks: int) -> list[Split] | None:
    """With one deck, nothing tells a counter from the code, and all that varies is taken."""
    edges = _edges(messages)
    lefts, rights = (_bounding(messages, edges, inside) for inside in (0, -1))
    best, best_rank = None, None
    for left in lefts:
        for right in rights:
            if any(start >= stop for start, stop in zip(left, right, strict=True)):
                continue
            codes = [text[start:stop] for text, start, stop in zip(messages, left, right, strict=True)]
            recurring = sum(count >= decks for count in Counter(codes).values())
            if abs(recurring - len(DECK)) > _SLACK:
                continue
            splits = [
                Split(text[:start], text[start:stop], text[stop:])
                for text, start, stop in zip(messages, left, right, strict=True)
            ]
            rank = (is_shuffled(codes), min(recurring, len(DECK)), *_tidiness(splits))
            if best_rank is None or rank > best_rank:
                best, best_rank = splits, rank
    return best and _with_whole_number(best)


def _tidiness(splits: Sequence[Split]) -> tuple[int, ...]:
    """A code between constants is best. Then what is left around it should vary least."""
    before, codes, after = zip(*splits, strict=True)
    marked = (len({text[-1:] for text in before}) == 1) + (len({text[:1] for text in after}) == 1)
    return marked, -len(set(before)) - len(set(after)), sum(map(len, codes))


def _edges(messages: Sequence[str]) -> list[_Edge]:
    """The places at a fixed distance from a landmark that every message has."""
    edges = set()
    for landmark in {tuple(at - min(places) for at in places) for places in _landmarks(messages)}:
        room = min(len(text) - at for text, at in zip(messages, landmark, strict=True))
        edges |= {tuple(at + shift for at in landmark) for shift in range(room + 1)}
    return sorted(edges, key=lambda edge: (sum(edge), edge))


def _landmarks(messages: Sequence[str]) -> Iterator[list[int]]:
    yield [0] * len(messages)
    if len(set(map(len, messages))) == 1:
        return
    yield list(map(len, messages))
    yield [len(text) - len(text.lstrip("0123456789")) for text in messages]
    yield [len(text.rstrip("0123456789")) for text in messages]
    for mark in set(messages[0]).intersection(*messages) - set("0123456789"):
        places = [[at for at, character in enumerate(text) if character == mark] for text in messages]
        yield from map(list, zip(*places, strict=False))


def _bounding(messages: Sequence[str], edges: Sequence[_Edge], inside: int) -> list[_Edge]:
    """Where a code may begin, or with an inside of -1 end. Those beside a constant are the likeliest."""
    found = [edge for edge in edges if _varies(messages, edge, inside)]
    return sorted(found, key=lambda edge: _varies(messages, edge, -1 - inside))[:_MOST_EDGES]


def _varies(messages: Sequence[str], edge: _Edge, side: int) -> bool:
    """Whether the character after the edge, or with a side of -1 before it, differs between messages."""
    found = {text[at + side : at + side + 1] for text, at in zip(messages, edge, strict=True)}
    return len(found) > 1 and "" not in found


def _with_whole_number(splits: list[Split]) -> list[Split]:
    """A number's leading digits belong to it though they never vary, as the zeros of 0001 to 0052."""
    befores = {split.before for split in splits}
    digits = "0-9" if all(split.code.isdigit() for split in splits) else "0-9A-F"
    lead = re.search(f"(?<![0-9])0[{digits}]*$" if digits != "0-9" else "[0-9]+$", splits[0].before)
    if not (lead and all(re.fullmatch(f"[{digits}]+", split.code) for split in splits)):
        return splits
    size = len(lead[0])
    rests = [before[:-size] for before in befores if before.endswith(lead[0])]
    if len(rests) < len(befores) or (len(befores) > 1 and any(rest[-1:].isalnum() for rest in rests)):
        return splits
    return [Split(before[:-size], lead[0] + code, after) for before, code, after in splits]
