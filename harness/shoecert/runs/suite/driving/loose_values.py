"""The parts of a reply that the protocol does not define, and the cards that they name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from shoecert_drivers.tables.replies import Reply
from shoecert_engine.cards import RANKS, SUITS, Card, parse_card
from shoecert_engine.errors import InputError

_CARD = r"(?:10|[2-9TJQKA])[SHDC♠♥♦♣]"
_IN_PROSE = re.compile(
    rf"(?<![^\W_])(?:(?:{_CARD})+|[TJQK][shdc]|(?i:{_CARD})(?=\.(?:png|svg|jpg|gif|webp)))(?![^\W_])"
)
_RANK_WORDS = (
    "ace",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "jack",
    "queen",
    "king",
)
_IN_WORDS = re.compile(
    rf"({'|'.join(_RANK_WORDS)}|10|[2-9])[ _-]of[ _-](spade|heart|diamond|club)", re.IGNORECASE
)
_GLYPHS = {
    chr(0x1F0A1 + 16 * row + place + (rank in "QK")): rank + suit  # Unicode has a knight before the queen.
    for row, suit in enumerate(SUITS)
    for place, rank in enumerate(RANKS)
}
_SEPARATORS = re.compile(r"[\s,;|/]+")
_TAKES_BARE_RANKS = re.compile(r"hole|hidden|down|(?:dealer|cards|shoe|deck)\[\]$", re.IGNORECASE)
_OF_A_RECORD = ("round", "dealer", "seats")


def loose_values(reply: Reply) -> Iterator[tuple[str, object]]:
    """Each with its path, in which `[]` stands for an item of a list."""
    loose: dict[str, Any] = {"": reply.model_extra, "reason": reply.reason}
    if reply.turn:
        loose["turn"] = reply.turn.model_extra
    if reply.table:
        loose["round"], loose["table"] = reply.round, reply.table.model_extra
        loose["table.seats"] = [seat.model_extra for seat in reply.table.seats if seat.model_extra]
    elif reply.round:
        loose["round"] = {key: value for key, value in reply.round.items() if key not in _OF_A_RECORD}
    for key, value in loose.items():
        if value:
            yield from _values_in(key, value)


def key_of(path: str) -> str:
    return path.strip(".").replace("[]", "")[:60]


def cards_by_key(reply: Reply) -> dict[str, list[Card]]:
    found = defaultdict(list)
    for path, value in loose_values(reply):
        for card in _cards_named(path, value) if isinstance(value, str) else ():
            found[key_of(path)].append(card)
    return found


def _values_in(path: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, list):
        for each in value:
            yield from _values_in(f"{path}[]", each)
    elif isinstance(value, dict):
        parts = {key.lower(): part for key, part in value.items()}
        if (rank := parts.get("rank", parts.get("value"))) and "suit" in parts:
            yield path, _rank_named(str(rank)) + str(parts["suit"])[:1]
        for key, part in value.items():
            yield from _values_in(f"{path}.{key}", part)
    else:
        yield path, value


def _rank_named(word: str) -> str:
    return RANKS[_RANK_WORDS.index(word.lower())] if word.lower() in _RANK_WORDS else word


@lru_cache(maxsize=4096)
def _cards_named(path: str, text: str) -> list[Card]:
    with suppress(InputError):
        cards = [parse_card(word) for word in _SEPARATORS.split(text.strip())]
        return [card for card in cards if len(card) == 2 or _TAKES_BARE_RANKS.search(path)]
    # In capitals, AS and AD are words too.
    words = ("AS", "AD", "AH") if len(text.split()) > 2 and text.isupper() else ()
    runs = (run for run in _IN_PROSE.findall(text) if run not in words)
    named = [name for run in runs for name in re.findall(_CARD, run.upper())]
    named += [_rank_named(rank) + suit[0] for rank, suit in _IN_WORDS.findall(text)]
    return [*map(parse_card, named), *(_GLYPHS[each] for each in text if each in _GLYPHS)]
