"""The first records of a log, as columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from shoecert_engine.errors import InputError

from ..formats import text_head
from ..json_document import MAX_DEPTH
from ..mapping.model import UP, Mapping
from ..readers import TABLES, format_name, object_rows, table_rows
from ..rows import HAND_MARK, MAX_COLUMNS, SEAT_MARK, Columns, NoValue, bare
from .vocabulary import LOOSE, NAMES

SAMPLED = 2000
_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(:)?|([\[\]{}])')
_SEAT_NUMBER = re.compile(r"(?<![a-z])(seat|box|spot|player|s|p)([ _]?)[0-9]{1,2}(?![0-9])", re.IGNORECASE)
_HAND_NUMBER = re.compile(r"(?<![a-z])(hand|h)([ _]?)[0-9](?![0-9])", re.IGNORECASE)

Pool = dict[str, list[Any]]
"""Each column, with its value in each record or None."""


@dataclass
class Sample:
    log_format: str
    records: str | None = None
    pools: dict[str, Pool] = field(default_factory=dict)
    """By section. A level that is not nested shares the pool of the one above."""
    each: dict[str, str] = field(default_factory=dict)
    bets: dict[str, tuple[str, Pool]] = field(default_factory=dict)
    """By section, the path of a seat's list of bets, and what its entries hold."""
    outer: list[str] = field(default_factory=list)
    """Keys of the document around the records."""
    count: int = 0


def sample_of(path: Path, log_format: str | None) -> Sample:
    sample = Sample(format_name(path, log_format, Mapping()))
    if sample.log_format in TABLES:
        rows = islice(table_rows(path, sample.log_format, Mapping(), Columns()), SAMPLED)
        objects = [{c.strip(): r.data[bare(c)] for c in r.header if bare(c)} for r in rows if not r.damage]
    else:
        if sample.log_format == "json" or '"rounds"' in text_head(path):
            sample.records, sample.outer = _records_in(text_head(path))
        name = "json" if sample.records else sample.log_format
        rows = islice(object_rows(path, name, Mapping(records=sample.records)), SAMPLED)
        objects = [row.data for row in rows if isinstance(row.data, dict)]
    if not objects:
        raise InputError(f"{path.name} has no record that can be read: check the file, or give --format")
    sample.count = len(objects)
    pool = sample.pools["round"] = _pool(objects)
    for section in ("seat", "hand"):
        lists = [name for name in pool if bare(name) in LOOSE[section + "s"] and _entries(pool[name])]
        if lists:
            sample.each[section] = lists[0]
            pool = _pool(_entries(pool.pop(lists[0])))
        sample.pools[section] = pool
    for section in ("side_bet", "behind"):
        pool = sample.pools["seat"]
        if path_of := [name for name in pool if bare(name) in LOOSE[section] and _entries(pool[name])]:
            sample.bets[section] = path_of[0], _pool(_entries(pool[path_of[0]]))
    return sample


def _entries(values: list[Any]) -> list[dict[str, Any]]:
    lists = [list(value.values()) if isinstance(value, dict) else value for value in values]
    return [
        entry
        for entries in lists
        if isinstance(entries, list)
        for entry in entries
        if isinstance(entry, dict)
    ]


def _pool(objects: list[dict[str, Any]]) -> Pool:
    flat = [dict(_leaves(one, "")) for one in objects]
    names = list(dict.fromkeys(name for one in flat for name in one))[:MAX_COLUMNS]
    pool: Pool = {}
    for name in names:
        marked = _SEAT_NUMBER.sub(rf"\1\2{SEAT_MARK}", name, count=1)
        marked = _HAND_NUMBER.sub(rf"\1\2{HAND_MARK}", marked, count=1)
        values = (one.get(name) for one in flat)
        pool.setdefault(marked, []).extend(None if v == "" or isinstance(v, NoValue) else v for v in values)
    return pool


def _leaves(data: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        if isinstance(value, dict) and prefix.count(".") < 4 and not _holds_entries(key, value):
            yield from _leaves(value, f"{prefix}{key}.")
        elif isinstance(value, list) and bare(key) in NAMES["hand"]["actions"]:
            # Decisions may be objects. An empty list does not show under which key.
            if value and all(isinstance(entry, dict) for entry in value):
                inner = next((name for name in value[0] if bare(name) in LOOSE["move"]), "type")
                yield f"{prefix}{key}.{inner}", [entry.get(inner) for entry in value]
            elif value:
                yield prefix + key, value
        else:
            yield prefix + key, value


def _holds_entries(key: str, value: dict[str, Any]) -> bool:
    """Whether an object stands for a list, with an entry under each seat's number or each bet's name."""
    is_bets = bare(key) in LOOSE["side_bet"] + LOOSE["behind"]
    return bare(key) in LOOSE["seats"] or (is_bets and all(isinstance(each, dict) for each in value.values()))


def _records_in(head: str) -> tuple[str | None, list[str]]:
    """The path of the list whose entries name the dealer's cards, and the keys met outside it."""
    stack: list[tuple[str, str | None]] = []
    key: str | None = None
    path: tuple[str, ...] | None = None
    met: dict[tuple[str, ...], None] = {}
    for token in _TOKEN.finditer(head):
        text, colon, bracket = token.groups()
        if colon:
            key = text
            met[*(name for _, name in stack if name), text] = None
            lists = [place for place, (opening, _) in enumerate(stack) if opening == "["]
            if path is None and lists and bare(text) in NAMES["round"]["dealer"]:
                path = tuple(name for _, name in stack[: lists[-1] + 1] if name)
        elif bracket in ("[", "{"):
            stack.append((bracket, key if stack and stack[-1][0] == "{" else None))
            if len(stack) > MAX_DEPTH:
                break
        elif bracket and stack:
            stack.pop()
    if not path:
        return None, []
    around = [keys for keys in met if len(keys) <= len(path) and keys[:-1] == path[: len(keys) - 1]]
    outer = [UP * (len(path) + 1 - len(keys)) + keys[-1] for keys in around if keys != path[: len(keys)]]
    return ".".join(path), outer
