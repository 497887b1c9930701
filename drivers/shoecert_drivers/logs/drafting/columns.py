"""Records as columns, and the paths and queries that lead to them."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from ..mapping.model import UP
from ..rows import HAND_MARK, MAX_COLUMNS, SEAT_MARK, NoValue, bare
from .vocabulary import LOOSE

Record = dict[str, Any]
Keys = tuple[str, ...]

OUTSIDE = "\0"
"""The key under which a sampled record has what stands around `within`."""
SEAT_CODE = re.compile(r"([A-Za-z_ #]*|.*(?i:seat|box|spot)[ _#-]?)([0-9]{1,2})")
_SEAT_NUMBER = re.compile(r"(?<![a-z\\])(seat|box|spot|player|s|p)([ _]?)[0-9]{1,2}(?![0-9])", re.IGNORECASE)
_HAND_NUMBER = re.compile(r"(?<![a-z\\])(hand|h)([ _]?)[0-9](?![0-9])", re.IGNORECASE)
_NUMBERED = re.compile(r"(seat|box|spot|player|s|p)\{seat\}|(hand|h)\{hand\}")
_UNIT = re.compile(r"\(.*\)|\[.*\]|(in)?cents$|eur$|usd$|gbp$|jpy$|[.#€$£]")
_DEEPEST, _MOST_ENTRIES = 8, 5000


class Column(str):
    """What a mapping writes for a column or a path. Its `keys` tell what it holds."""

    keys: Keys

    def __new__(cls, keys: Keys, text: str | None = None) -> "Column":
        if text is None:
            plain = all(re.fullmatch(r"\w[\w \-]*", key) for key in keys)
            text = ".".join(keys) if plain else query_of(keys)
        column = super().__new__(cls, text)
        column.keys = keys
        return column

    @cached_property
    def names(self) -> list[str]:
        """Its whole name as the vocabulary would have it, then its last two parts, then its last."""
        parts = [part for key in self.keys if key != OUTSIDE for part in key.split(".")]
        return [_UNIT.sub("", _NUMBERED.sub("", bare("".join(parts[cut:])))) for cut in (0, -2, -1)]

    @property
    def shown(self) -> str:
        """For a question, where a query would be hard to read."""
        return ".".join(key for key in self.keys if key != OUTSIDE)

    @property
    def query(self) -> str:
        return query_of(self.keys)


Pool = dict[Column, list[Any]]
"""Each column, with its value in each record or None."""


def query_of(keys: Keys) -> str:
    if keys[0] == OUTSIDE and keys[1:]:
        return UP + query_of(keys[1:])
    return ".".join(key if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else _json(key) for key in keys)


def literal(value: Any) -> str:
    if isinstance(value, str) and re.fullmatch(r"[\w .:+#\-]*", value):
        return f"'{value}'"
    return f"`{_json(value if isinstance(value, str | int) else str(value))}`"


def before_seat(quoted: str) -> str:
    """A quoted key or a literal, with the seat's number at its end."""
    closing = 2 if quoted.endswith("`") else 1
    return quoted[:-closing] + SEAT_MARK + quoted[-closing:]


def seat_key(start: str) -> str:
    return before_seat(_json(start))


def _json(value: str | int) -> str:
    """With no sign left that a mapping or a query gives a meaning."""
    return re.sub(r"[`{/]", lambda sign: f"\\u{ord(sign[0]):04x}", json.dumps(value))


def pool_of(records: Sequence[Record]) -> Pool:
    flat = [dict(_leaves(one, ())) for one in records]
    # Keys that are really ids would make a column for each record.
    most = min(MAX_COLUMNS, 50 * sum(map(len, flat)) // (len(flat) or 1) + 1)
    paths = islice(dict.fromkeys(keys for one in flat for keys in one), most)
    return {Column(keys): [_given(one.get(keys)) for one in flat] for keys in paths}


def _given(value: Any) -> Any:
    return None if value == "" or isinstance(value, NoValue) else value


def _leaves(data: Record, above: Keys) -> Iterator[tuple[Keys, Any]]:
    for key, value in data.items():
        if isinstance(value, dict) and len(above) < _DEEPEST and not _is_whole(key, value):
            yield from _leaves(value, (*above, key))
        else:
            yield (*above, key), value


def _is_whole(key: str, value: Record) -> bool:
    """Whether an object is a card, or stands for a list, with an entry under each seat's number or bet's name."""
    of_objects = all(isinstance(each, dict) for each in value.values())
    if value and of_objects and bare(key) in LOOSE["seats"][:-1] + LOOSE["side_bet"] + LOOSE["behind"]:
        return True
    return is_card_object(value) or (is_by_seat(value) and not any("card" in bare(name) for name in value))


def is_card_object(value: Record) -> bool:
    names = set(map(bare, value))
    return "suit" in names and not names.isdisjoint({"rank", "face", "value"}) and "seat" not in names


def is_by_seat(value: Any) -> bool:
    return isinstance(value, dict) and bool(value) and all(SEAT_CODE.fullmatch(key[:80]) for key in value)


def with_marks(pool: Pool) -> Pool:
    """`Seat 1 Bet` and `Seat 2 Bet` become one column."""

    def marked(name: str) -> str:
        name = _SEAT_NUMBER.sub(rf"\1\2{SEAT_MARK}", name, count=1)
        return _HAND_NUMBER.sub(rf"\1\2{HAND_MARK}", name, count=1)

    joined: Pool = {}
    for column, values in pool.items():
        keys = tuple(map(marked, column.keys)) if marked(column) != column else column.keys
        joined.setdefault(Column(keys, marked(column)), []).extend(values)
    return joined


def entries_of(values: Iterable[Any]) -> list[Record]:
    """The objects in a column of lists, or of objects that stand for lists."""
    lists = (list(value.values()) if isinstance(value, dict) else value for value in values)
    entries = (entry for each in lists if isinstance(each, list) for entry in each if isinstance(entry, dict))
    return list(islice(entries, _MOST_ENTRIES))


def filled(values: Iterable[Any]) -> list[Any]:
    return [value for value in values if value is not None and value != []]


def distinct(values: Iterable[Any]) -> list[str]:
    """The plain values, once each."""
    return list(dict.fromkeys(str(value) for value in values if type(value) in (str, int)))


def named(pool: Iterable[Column], names: Sequence[str], parts: int = 2) -> list[Column]:
    """By the whole name, or else by its end. Of `gameId` and `gameNumber`, the id."""
    for part in range(parts):
        if found := [column for column in pool if column.names[part] in names]:
            ids = [column for column in found if column.names[0].endswith("id")]
            return ids if len(ids) == 1 else found
    return []


def listed(names: Iterable[str], most: int = 40) -> str:
    """For a question."""
    shown = [name[:60] for name in dict.fromkeys(names)]
    return ", ".join(shown[:most]) + f" and {len(shown) - most} more" * (len(shown) > most)
