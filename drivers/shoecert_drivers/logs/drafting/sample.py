"""The first records of a log, taken out of whatever is wrapped around them."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from shoecert_engine.errors import InputError

from ..exact_json import loads
from ..formats import text_head
from ..json_document import MAX_DEPTH
from ..mapping.model import UP, Mapping
from ..readers import TABLES, format_name, object_rows, table_rows
from ..rows import Columns, Row, bare
from .columns import OUTSIDE, Column, Keys, Pool, Record, named, pool_of
from .levels import part_of, places_of_cards
from .vocabulary import LOOSE, NAMES

SAMPLED, SAMPLED_VALUES = 2000, 200_000
_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*+)"?\s*(:)?|([\[\]{}])')
_OPENING_TAG = re.compile(r"<(?:[\w.-]+:)?([\w-]+)(?:\s[^<>]*)?(?<!/)>")
_SENTENCE = re.compile(r"[^\W\d]{2,}[:,]? (?:\S+ ){0,3}[^\W\d]{2,}")
_NOT_PROSE = re.compile(r'\A[{<]|":|[\x00-\x08]')
_DEEPEST = 16


@dataclass
class Sample:
    name: str
    log_format: str
    options: dict[str, str] = field(default_factory=dict)
    """`records` and `within`, where the log needs them."""
    rows: list[Row] = field(default_factory=list)
    """As the readers give them."""
    records: list[Record] = field(default_factory=list)
    """From `within` on, with the JSON in their strings decoded."""
    outer: list[Column] = field(default_factory=list)
    """Keys of the document around the records."""
    keys: dict[str, None] = field(default_factory=dict)
    """Every key, at any depth."""
    is_text: bool = False
    """Whether most of its lines read like sentences."""

    @property
    def is_table(self) -> bool:
        return self.log_format in TABLES

    def pool(self) -> Pool:
        pool = pool_of(self.records)
        if self.log_format == "xml":
            return {c: values for c, values in pool.items() if c.keys[-1] != "text" or any(values)}
        return {Column(c.keys, c.keys[0]): pool[c] for c in pool} if self.is_table else pool


def only_prose(name: str) -> InputError:
    return InputError(
        f"{name} is only prose, and a mapping cannot take cards out of sentences: "
        "ask for an export as CSV, JSON or XML"
    )


def sample_of(path: Path, log_format: str | None) -> Sample:
    sample = Sample(path.name, format_name(path, log_format, Mapping()))
    head = "" if sample.log_format == "xlsx" else text_head(path)
    lines = [line[:300] for line in head.splitlines()[:200] if line.strip()]
    sentences = sum(bool(_SENTENCE.search(line)) for line in lines)
    sample.is_text = not _NOT_PROSE.search(head) and sentences > len(lines) / 2
    try:
        _read(sample, _rows(path, sample, head))
    except InputError:
        if not sample.is_text or max(line.count(",") for line in lines) > 20:
            raise
    if not sample.records:
        if sample.is_text:
            raise only_prose(path.name)
        raise InputError(f"{path.name} has no record that can be read: check the file, or give --format")
    if not sample.is_table and (keys := _within(sample.pool())):
        sample.options["within"] = Column(keys)
        sample.records = [
            inner | {OUTSIDE: _without(record, keys)}
            for record in sample.records
            if isinstance(inner := part_of(record, keys), dict)
        ]
        sample.outer = [Column(column.keys, UP + column) for column in sample.outer]
    return sample


def _rows(path: Path, sample: Sample, head: str) -> Iterator[Row]:
    name, records = sample.log_format, ""
    if sample.is_table:
        return table_rows(path, name, Mapping(), Columns())
    if name == "xml":
        records = _wrappers_in(head)
    elif name == "json" or '"rounds"' in head or (name == "jsonl" and "\n" not in head.strip()):
        records, sample.outer = _records_in(head)
        name = "json" if records else name
    if records:
        sample.options["records"] = records
    return object_rows(path, name, Mapping(records=records or None))


def _read(sample: Sample, rows: Iterator[Row]) -> None:
    count = 0

    def opened(value: Any, depth: int) -> Any:
        nonlocal count
        count += 1 + (len(value) // 100 if isinstance(value, str) else 0)
        if isinstance(value, str) and not sample.is_table and re.match(r"\s*(\[\s*)?\{", value):
            with suppress(InputError):
                value = loads(value)
        if isinstance(value, dict | list) and depth > _DEEPEST:
            return None
        if isinstance(value, dict):
            sample.keys |= dict.fromkeys(value)
            return {key: opened(each, depth + 1) for key, each in value.items()}
        return [opened(each, depth + 1) for each in value[:SAMPLED]] if isinstance(value, list) else value

    for row in islice(rows, SAMPLED):
        if not row.damage and isinstance(row.data, dict):
            cells = {name.strip(): row.data[bare(name)] for name in row.header if bare(name)}
            sample.rows.append(row)
            sample.records.append(opened(cells or row.data, 0))
        if count > SAMPLED_VALUES:
            break


def _within(pool: Pool) -> Keys:
    """The object that has the round's id and all the cards, where a record is only an envelope for it."""
    places = [column.keys for column in places_of_cards(pool)]
    steps = zip(*(keys[:-1] for keys in places), strict=False)
    shared = tuple(step[0] for step in takewhile(lambda step: len(set(step)) == 1, steps))
    for names in (NAMES["round"]["round"], LOOSE["round"]):
        for depth in range(len(shared) + 1):
            if named([Column(c.keys[depth:]) for c in pool if c.keys[:-1] == shared[:depth]], names):
                return shared[:depth]
    return ()


def _without(record: Record, keys: Keys) -> Record:
    rest = {key: value for key, value in record.items() if key != keys[0]}
    return rest | {keys[0]: _without(record[keys[0]], keys[1:])} if keys[1:] else rest


def _wrappers_in(head: str) -> str:
    """The elements that open once, and enclose most of the text."""
    tags = list(_OPENING_TAG.finditer(head))
    counts = Counter(tag[1] for tag in tags)
    wrappers = []
    for tag in [tag for tag in tags if counts[tag[1]] == 1][:MAX_DEPTH]:
        closing = re.search(rf"</(?:[\w.-]+:)?{re.escape(tag[1])}\s*>", head)
        if (closing.start() if closing else len(head)) - tag.end() > len(head) / 2:
            wrappers.append(tag[1])
    return ".".join(wrappers)


def _records_in(head: str) -> tuple[str, list[Column]]:
    """The path of the list whose entries name the dealer's cards, or else a round, and the keys met outside it."""
    stack: list[tuple[str, str | None]] = []
    key: str | None = None
    paths: dict[str, Keys] = {}
    met: dict[Keys, None] = {}
    for token in _TOKEN.finditer(head):
        text, colon, bracket = token.groups()
        if colon:
            key = text
            met[*(name for _, name in stack if name), text] = None
            lists = [place for place, (opening, _) in enumerate(stack) if opening == "["]
            for sign in ("dealer", "round"):
                if bare(text) in NAMES["round"][sign]:
                    paths.setdefault(sign, tuple(n for _, n in stack[: lists[-1] + 1 if lists else 0] if n))
        elif bracket in ("[", "{"):
            stack.append((bracket, key if stack and stack[-1][0] == "{" else None))
            if len(stack) > MAX_DEPTH:
                break
        elif bracket and stack:
            stack.pop()
    path = paths.get("dealer") or paths.get("round")
    if not path:
        return "", []
    around = [keys for keys in met if len(keys) <= len(path) and keys[:-1] == path[: len(keys) - 1]]
    return ".".join(path), [
        Column(keys[-1:], UP * (len(path) + 1 - len(keys)) + Column(keys[-1:]))
        for keys in around
        if keys != path[: len(keys)]
    ]
