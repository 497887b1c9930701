"""Finds the columns of side bets and bets behind, by the words that they share: Pairs Bet and Pairs Net."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..mapping.model import KINDS
from ..rows import bare
from .columns import Column, Pool, entries_of, named, pool_of
from .vocabulary import LOOSE, OF_A_BET

Placed = dict[str, Any]

_BRACKETS = re.compile(r"\s*(\(.*\)|\[.*\])")
_BETWEEN_WORDS = re.compile(r"[\s_.\-]+|(?<=[a-z0-9])(?=[A-Z])")
_MARKED = re.compile(r"^\w*?[ _]?\{seat\}[\s_.\-]*")
_OF_THE_MAIN_GAME = re.compile(
    r"total|main|insur|^ins$|double|split|hand|player|dealer|round|game|^m(in|ax)$"
)


def other_bets(pool: Pool, free: list[Column]) -> Iterator[tuple[str, Placed, list[Column], Pool]]:
    """Each section that it finds, with its fields, the columns of `free` that it takes, and the fields' pool."""
    for section, label in (("side_bet", "name"), ("behind", "player")):
        for path in named(free, LOOSE[section], 3):
            inner = pool_of(entries_of(pool[path]))
            placed = fields_of_bet(section, ((column.names[0], column) for column in inner))
            if label not in placed and any(isinstance(each, dict) for each in pool[path]):
                placed[label] = {"position": True}
            if "stake" in placed:
                yield section, {"each": path} | placed, [path], inner
    groups: dict[str, list[tuple[str, str]]] = {}
    for column in free:
        for prefix, ending in _splits(".".join(column.keys)):
            groups.setdefault(prefix, []).append((ending, column))
    taken: set[str] = set()
    for prefix, members in groups.items():
        kind = bare(prefix).rstrip("0123456789")
        section = "behind" if kind in LOOSE["behind"] else "side_bet"
        placed = fields_of_bet(section, (each for each in members if each[1] not in taken))
        is_named_so = kind in LOOSE[section]
        is_paid = placed.keys() & {"returned", "net"} and not _OF_THE_MAIN_GAME.search(kind)
        if "stake" in placed and (is_named_so or is_paid):
            taken.update(columns := list(placed.values()))
            yield section, placed if is_named_so else {"name": {"value": prefix}} | placed, columns, pool


def _splits(column: str) -> Iterator[tuple[str, str]]:
    """Each way to read a name as a bet's and then a field's. `Side Bet` alone holds the bet's name."""
    name = _MARKED.sub("", _BRACKETS.sub("", column)).strip()
    for gap in _BETWEEN_WORDS.finditer(name):
        if gap.start() and not (bare(name[: gap.start()]) == "side" and bare(name).startswith("sidebet")):
            yield name[: gap.start()], bare(name[gap.end() :])
    if bare(name).rstrip("0123456789") in LOOSE["side_bet"]:
        yield name, "name"


def fields_of_bet(section: str, endings: Iterable[tuple[str, str]]) -> Placed:
    placed: Placed = {}
    for ending, column in endings:
        if (key := OF_A_BET.get(ending.replace(".", ""))) in KINDS[section]:
            placed.setdefault(key, column)
    for prefix in ("", "insurance_"):
        if f"{prefix}returned" in placed:
            placed.pop(f"{prefix}net", None)
    if "follows" in placed or not placed.keys() >= {"follows_double", "follows_split"}:
        placed = {key: column for key, column in placed.items() if not key.startswith("follows_")}
    return placed
