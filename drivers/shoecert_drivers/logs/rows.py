"""The records of a log before a mapping reads them, and the header of a CSV file or a sheet."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from shoecert_engine.errors import InputError, did_you_mean

from .placeholders import is_absent

MAX_COLUMNS = 2000
TOO_WIDE = f"{{}} has over {MAX_COLUMNS:,} columns: export only those of the game"
HEADER_WITHIN = 50
"""How many filled rows are searched for the header."""

SEAT_MARK, HAND_MARK = "{seat}", "{hand}"
_VARIED = re.compile(r"[\s_\-\ufeff\u200b]")

OnUnread = Callable[[str], object]
"""Is told of each part of a log that holds no round and is passed over, such as a title or another sheet."""


def ignore_unread(part: str) -> None:
    pass


@dataclass(slots=True)
class Row:
    source: str
    data: Any
    """A JSON value, or the cells by `bare` column name."""
    damage: str | None = None
    """Why `data` is not to be trusted."""
    outer: tuple[dict[str, Any], ...] = ()
    """The objects of a JSON document that enclose it, outermost first."""
    point_may_group: bool = False
    """Whether this kind of file may write a thousand as 1.000."""
    header: tuple[str, ...] = ()
    open_cells: tuple[str, ...] = ()
    """In a last row with no line end, the columns that a cut may have shortened or emptied."""


@dataclass(frozen=True, slots=True)
class NoValue:
    """A cell that should hold a value and does not. Unlike a blank one, it never means "none"."""

    why: str


@lru_cache(maxsize=8192)
def bare(name: str) -> str:
    """A name without what people vary: case, spaces, hyphens and underscores."""
    return _VARIED.sub("", unicodedata.normalize("NFKC", name[:500])).casefold()


@lru_cache(maxsize=512)
def numbered(name: str) -> re.Pattern[str]:
    """Matches the bare names that `name` stands for, where it may hold {seat} and {hand}."""
    pattern = re.escape(bare(name))
    for mark in (SEAT_MARK, HAND_MARK):
        pattern = pattern.replace(re.escape(mark), f"(?P<{mark[1:-1]}>[0-9]{{1,3}})", 1)
    return re.compile(pattern)


@dataclass(frozen=True)
class Columns:
    """The columns that are looked for. With none, the row that has the most names is the header."""

    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    advice: str = ""

    def score(self, cells: Sequence[Any]) -> int:
        names = {bare(cell) for cell in cells[:MAX_COLUMNS] if isinstance(cell, str)}
        if not self.required:
            return sum(name[:1].isalpha() for name in names)
        return len(self.required) - len(self._missing(names))

    def fit(self, cells: Sequence[Any]) -> bool:
        return self.score(cells) >= (len(self.required) or 2)

    def names_in(self, cells: Sequence[Any], source: str) -> list[str]:
        """The bare names of a header, which must have each wanted column once."""
        if len(cells) > MAX_COLUMNS:
            raise InputError(TOO_WIDE.format(source))
        written = [str(cell).strip() for cell in cells]
        names = [bare(name) for name in written]
        if missing := self._missing(names):
            spare = [name for name in written if name and not self.wants(bare(name))]
            spare = spare if len(missing) == 1 else []
            hint = did_you_mean(missing[0], spare)
            advice = f": {self.advice}" if self.advice else ""
            raise InputError(f"{source} has no column {', '.join(map(repr, missing))}{hint}{advice}")
        for place, name in enumerate(names):
            if name in names[:place] and self.wants(name):
                raise InputError(f"{source} has two columns named {written[place][:40]!r}: rename one")
        return names

    def wants(self, name: str) -> bool:
        return any(numbered(wanted).fullmatch(name) for wanted in self.required + self.optional)

    def _missing(self, names: Collection[str]) -> list[str]:
        return [
            wanted
            for wanted in self.required
            if not (any(map(numbered(wanted).fullmatch, names)) if "{" in wanted else bare(wanted) in names)
        ]


def is_blank(cells: Sequence[Any]) -> bool:
    return all(map(is_absent, cells))


class Header:
    """The header in force. Printed pages repeat it, and files joined end to end may each have their own."""

    def __init__(self, columns: Columns, cells: Sequence[Any], source: str) -> None:
        self._columns = replace(columns, advice="")
        self.names, self.shown = columns.names_in(cells, source), tuple(map(str, cells))
        self._all_named = "" not in self.names
        self.usable = True
        """False under a header that lacks a column. Those rows must not be read by an earlier one."""

    def is_one(self, cells: Sequence[Any]) -> bool:
        for cell in cells:
            if not isinstance(cell, str) or cell.isdigit():
                return False
        names = list(map(bare, cells[:MAX_COLUMNS]))
        return self._begins_with(names) or len(set(names).intersection(self.names) - {""}) >= 3

    def adopt(self, cells: Sequence[Any], source: str) -> Iterator[Row]:
        """Gives a damaged row if the rows under this header cannot be read."""
        try:
            self.names, shown = self._columns.names_in(cells, "it"), tuple(cells)
            self._all_named = "" not in self.names
            self.shown, self.usable = self.shown if shown == self.shown else shown, True
        except InputError as error:
            if not self._begins_with(list(map(bare, cells))):
                self.usable = False
                yield Row(source, None, _OTHER_HEADER.format(error))

    def has_unnamed(self, cells: Sequence[Any]) -> bool:
        """Whether the row has a value in a column with no name."""
        if self._all_named and len(cells) <= len(self.names):
            return False
        return not is_blank([cell for cell, name in zip_longest(cells, self.names) if not name])

    def _begins_with(self, names: list[str]) -> bool:
        return len(names) > 1 and names == self.names[: len(names)]


def skipped_rows(rows: Sequence[tuple[str, Sequence[Any]]], why: str) -> Iterator[Row]:
    """A title may be passed over, but a row that could be play is a damaged record."""
    for source, cells in rows:
        filled = [text for cell in cells if (text := str(cell).strip())]
        if len(filled) >= 5 and sum(text[0].isdigit() for text in filled) >= 2:
            yield Row(source, None, why)
            return


_OTHER_HEADER = "it is a new header and {}, so the rows under it were not read; audit that export by itself"
UNNAMED_COLUMN = "a column with no name in {}"
TITLE = "the rows above the header at {}"
ABOVE_HEADER = "it stands above the header, and does not look like a title: delete it or move it down"
