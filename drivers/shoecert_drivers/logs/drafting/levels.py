"""Finds a round's seats and hands in nested records, by where the cards are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..rows import bare
from .columns import (
    Column,
    Keys,
    Pool,
    Record,
    entries_of,
    filled,
    is_card_object,
    named,
    pool_of,
    with_marks,
)
from .contents import holds_actions, most_cards
from .vocabulary import DEALER, LOOSE, NAMES, NOT_PLAYED

_DEEPEST = 3


@dataclass
class Levels:
    pools: dict[str, Pool] = field(default_factory=dict)
    """By section. A level that is not nested shares the pool of the one above."""
    each: dict[str, Column] = field(default_factory=dict)
    lists: dict[str, list[Any]] = field(default_factory=dict)
    """By section, what `each` finds."""


def levels_of(pool: Pool) -> Levels:
    levels = Levels()
    pool = levels.pools["round"] = _spread(with_marks(pool))
    for section in ("seat", "hand"):
        column = _holder(pool, section)
        if column:
            levels.each[section], levels.lists[section] = column, pool.pop(column)
            pool = _spread(with_marks(pool_of(entries_of(levels.lists[section]))))
        elif section == "hand" and "seat" in levels.each and (keys := _keys_of_hands(pool)):
            pool = _hands_under(keys, levels)
        levels.pools[section] = pool
    return levels


def card_columns(pool: Pool, least: int = 2) -> list[Column]:
    """Those that may be a hand's or the dealer's."""
    return [c for c in pool if not NOT_PLAYED.search(c.names[0]) and most_cards(c, pool[c]) >= least]


def is_dealers(column: Column) -> bool:
    return any(DEALER.search(bare(key)) for key in column.keys)


def places_of_cards(pool: Pool) -> list[Column]:
    """The columns that have cards at any depth."""
    spread = _spread(pool)
    return card_columns(spread, 1) + [column for column in spread if _cards_under(spread[column])]


def _cards_under(values: list[Any], depth: int = _DEEPEST) -> int:
    """How many cards the hands in a column's entries have."""
    if not depth or not (entries := entries_of(values)[:300]):
        return 0
    pool = _spread(pool_of(entries), depth - 1)
    own = sum(len(str(value)) for column in card_columns(pool) for value in filled(pool[column]))
    return own or sum(_cards_under(inner, depth - 1) for inner in pool.values())


def _holder(pool: Pool, section: str) -> Column | None:
    """The list that has an entry for each seat, or for each hand."""
    weights = {c: _cards_under(pool[c]) for c in pool if not (is_dealers(c) or NOT_PLAYED.search(c.names[0]))}
    if not any(weights.values()):
        if any(not is_dealers(column) for column in card_columns(pool)):
            return None
        return next((c for c in named(pool, LOOSE[section + "s"]) if entries_of(pool[c])), None)
    column = max(weights, key=weights.__getitem__)
    if section == "seat" and re.search("hand|split", column.names[-1]):
        return column if named(pool_of(entries_of(pool[column])), NAMES["seat"]["seat"]) else None
    return column


def _keys_of_hands(pool: Pool) -> list[str]:
    """Where a seat keeps each hand under a key of its own, such as `first` and `second`."""
    columns = sorted(card_columns(pool), key=lambda column: -len(filled(pool[column])))
    keys = [c.keys[0] for c in columns if c.keys[1:] and c.keys[1:] == columns[0].keys[1:] and "{" not in c]
    if keys and bare(keys[0]) == LOOSE["ordinals"][0]:
        return keys + [key for key in LOOSE["ordinals"][len(keys) :] if key not in map(bare, keys)]
    return keys if keys[1:] or (keys and bare(keys[0]) in LOOSE["first_hand"]) else []


def _hands_under(keys: list[str], levels: Levels) -> Pool:
    seats = entries_of(levels.lists["seat"])
    levels.lists["hand"] = [[seat[key] for key in keys if seat.get(key)] for seat in seats]
    each = f"[{', '.join(Column((key,)).query for key in keys)}]"
    if not keys[1:]:
        # The sample has no split, so the other hand's key is not known.
        cards = Column(card_columns(levels.pools["seat"])[0].keys[1:2] or ("cards",)).query
        each = f"values(@)[?type(@) == 'object' && {cards}]"
    levels.each["hand"] = Column(("hands",), each)
    for column in [column for column in levels.pools["seat"] if column.keys[0] in keys]:
        del levels.pools["seat"][column]
    return _spread(pool_of(entries_of(levels.lists["hand"])))


def _spread(pool: Pool, depth: int = _DEEPEST) -> Pool:
    """A list of cards or of decisions that are objects becomes a column for each of their keys."""
    spread: Pool = {}
    for column, values in pool.items():
        entries = entries_of(value for value in values if isinstance(value, list))
        inner = pool_of(entries)
        if not (inner and _are_cards_or_decisions(column, inner)) or _cards_under(values, depth):
            spread[column] = values
            continue
        if is_card_object(entries[0]):
            spread[column] = values
            inner = {
                c: each for c, each in inner.items() if c.names[0] not in ("rank", "face", "value", "suit")
            }
        for part in inner:
            spread[Column(column.keys + part.keys)] = [
                list(_parts(value, part.keys)) if isinstance(value, list) else None for value in values
            ]
    return spread


def _are_cards_or_decisions(column: Column, inner: Pool) -> bool:
    if named(inner, NAMES["seat"]["seat"] + LOOSE["stake"]):
        return False
    if column.names[-1] in NAMES["hand"]["actions"] or is_card_object(dict.fromkeys(inner)):
        return True
    return any(
        most_cards(Column(column.keys + part.keys), values) == 1 or holds_actions(values)
        for part, values in inner.items()
    )


def _parts(entries: list[Any], keys: Keys) -> Iterator[Any]:
    return (part for entry in entries if (part := part_of(entry, keys)) is not None)


def part_of(record: Record, keys: Keys) -> Any:
    value: Any = record
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
