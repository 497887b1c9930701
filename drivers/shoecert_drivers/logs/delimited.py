"""CSV and TSV, however they were saved. A broken line does not affect the others."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import TextIO

from shoecert_engine.errors import InputError

from ..files import DAMAGE, bounded_lines
from ..text import open_text
from .jsonl import MAX_LINE, TOO_LONG
from .rows import (
    ABOVE_HEADER,
    HEADER_WITHIN,
    TITLE,
    UNNAMED_COLUMN,
    Columns,
    Header,
    OnUnread,
    Row,
    is_blank,
    skipped_rows,
)

DELIMITERS = ",;\t|"
MAX_LINES_IN_A_ROW = 50
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_UNDECODED = re.compile("[\udc80-\udcff]")
_DAMAGED_END = DAMAGE[-2:].decode("ascii", "surrogateescape")
_MIXED = "the file mixes UTF-8 with another encoding: give each export as a file of its own"
_BAD_QUOTE = "a quotation mark in it is not closed, or stands inside a quoted cell without being doubled"


@dataclass(slots=True)
class Line:
    number: int
    text: str
    damage: str | None = None
    has_number: bool = False


_Rows = Iterator[tuple[Line, list[str]]]


@dataclass(slots=True)
class Stretch:
    """The lines from one header to the next, each with its cells."""

    lines: _Rows
    name: str
    header: Header
    delimiter: str
    width: int
    """How many cells its rows usually have."""
    short_rows: bool
    unread: OnUnread

    def rows(self, lines: Iterable[tuple[Line, list[str]]]) -> Iterator[Row]:
        """Of some or all of its lines."""
        header, name, point_may_group = self.header, self.name, self.delimiter != ","
        names, shown = header.names, header.shown
        sure_width = self.width if self.fits_header else None
        for line, cells in lines:
            damage, given = line.damage, len(cells)
            if given != sure_width:
                damage = damage or _width_problem(cells, self.width, len(names), self.short_rows)
                cells += [""] * (len(names) - given)
                if not damage and header.has_unnamed(cells):
                    self.unread(UNNAMED_COLUMN.format(name))
            # zip is slower with a keyword.
            row = Row(f"{name}:{line.number}", dict(zip(names, cells)), damage, (), point_may_group, shown)  # noqa: B905
            if line.text[-1:] != "\n":
                # A closing quote shows that its cell is whole.
                row.open_cells = tuple(names[given - (not line.text.rstrip().endswith('"')) :])
            yield row

    @property
    def fits_header(self) -> bool:
        """Whether a row of the usual width has a name for each cell, and a cell for each name."""
        return self.width == len(self.header.names) and "" not in self.header.names


def read_delimited(
    path: Path,
    columns: Columns,
    delimiter: str | None,
    header: Sequence[str],
    short_rows: bool,
    unread: OnUnread,
) -> Iterator[Row]:
    """`header` names the columns of a file that does not."""
    with open_text(path, "log") as file:
        yield from rows_in_text(file, path.name, columns, delimiter, header, short_rows, unread)


def rows_in_text(
    file: TextIO,
    name: str,
    columns: Columns,
    delimiter: str | None,
    header: Sequence[str],
    short_rows: bool,
    unread: OnUnread,
) -> Iterator[Row]:
    """As `read_delimited`, for a text stream that gives every line end as a line feed."""
    for found in stretches_in_text(file, name, columns, delimiter, header, short_rows, unread):
        yield from found.rows(found.lines) if isinstance(found, Stretch) else [found]


def stretches_in_text(
    file: TextIO,
    name: str,
    columns: Columns,
    delimiter: str | None,
    header: Sequence[str],
    short_rows: bool,
    unread: OnUnread,
) -> Iterator[Stretch | Row]:
    """A row stands for what cannot be read. Take all the lines of a stretch before asking for the next."""
    lines = _lines(file)
    head = list(islice((line for line in lines if line.text.strip() or line.damage), HEADER_WITHIN))
    if head and (stated := _SEP_LINE.fullmatch(head[0].text)):
        delimiter, head = delimiter or stated[1], head[1:]
    if not head:
        return
    choices = delimiter or DELIMITERS
    if header:
        delimiter = max(choices, key=lambda choice: len(split_loosely(head[0].text, choice)) == len(header))
        rows = _rows(chain(head, lines), delimiter, len(header))
        above, place, written = [], name, list(header)
    else:
        delimiter, titles, written = _find_header(head, choices, columns)
        rows = _rows(chain(head, lines), delimiter, len(written))
        above = [(f"{name}:{line.number}", cells) for line, cells in islice(rows, titles)]
        place = f"{name}:{next((line.number for line, _ in rows), 1)}"
    in_force = Header(columns, written, place)
    if above:
        unread(TITLE.format(place))
    yield from skipped_rows(above, ABOVE_HEADER)

    def is_header(row: tuple[Line, list[str]]) -> bool:
        return not row[0].has_number and row[0].damage in (None, _MIXED) and in_force.is_one(row[1])

    for are_headers, run in groupby(rows, is_header):
        if are_headers:
            for line, cells in run:
                yield from in_force.adopt(cells, f"{name}:{line.number}")
        elif in_force.usable:
            under, width = _with_usual_width(in_force.names, run)
            yield Stretch(under, name, in_force, delimiter, width, short_rows, unread)


def _lines(file: TextIO) -> Iterator[Line]:
    encoding = file.encoding or "utf-8"  # Text in memory has none.
    wide = encoding.startswith(("utf-16", "utf-32"))
    for number, text in enumerate(bounded_lines(file, MAX_LINE), 1):
        if text is None:
            yield Line(number, "", TOO_LONG)
        elif text.isascii():
            yield Line(number, text)
        elif text.endswith(_DAMAGED_END) or (wide and _UNDECODED.search(text)):
            yield Line(number, _UNDECODED.sub("\ufffd", text), "the file is cut off or damaged here")
        elif not wide and _is_utf8(text, encoding) != encoding.startswith("utf-8"):
            # Its names would be garbled, so that one table or player became two.
            yield Line(number, _UNDECODED.sub("\ufffd", text), _MIXED)
        else:
            yield Line(number, text.removeprefix("\ufeff"))


def _is_utf8(text: str, read_as: str) -> bool:
    return not _UNDECODED.search(text.encode(read_as, "surrogateescape").decode("utf-8", "surrogateescape"))


def _find_header(head: list[Line], delimiters: str, columns: Columns) -> tuple[str, int, list[str]]:
    """The delimiter, the number of rows above the header, and its cells."""
    found = [
        (delimiter, place, cells)
        for delimiter in delimiters
        for place, (_, cells) in enumerate(_rows(iter(head), delimiter, None))
    ]
    if not found:
        raise InputError("the log has empty cells only: check that it is the right file")
    return max(found, key=lambda option: (columns.score(option[2]), len(option[2]) > 1, -option[1]))


def _rows(lines: Iterator[Line], delimiter: str, width: int | None) -> _Rows:
    ahead: deque[Line] = deque()
    while line := ahead.popleft() if ahead else next(lines, None):
        text = line.text
        cells = _split_strictly(text, delimiter) if '"' in text else text.rstrip("\n").split(delimiter)
        if cells is None:
            ahead.extend(islice(lines, MAX_LINES_IN_A_ROW - 1 - len(ahead)))
            cells, text = _multi_line_row(line.text, ahead, delimiter, width) or (None, line.text)
            line = replace(line, text=text)
        if cells is None:
            line, cells = (
                replace(line, damage=line.damage or _BAD_QUOTE),
                split_loosely(line.text, delimiter),
            )
        # Most rows have a number, which shows at once that they are neither blank nor a header.
        line.has_number = any(map(str.isdigit, cells))
        if line.has_number or line.damage or not is_blank(cells):
            yield line, cells


def _multi_line_row(
    text: str, ahead: deque[Line], delimiter: str, width: int | None
) -> tuple[list[str], str] | None:
    """The cells and text of a row with a line break in quotes. Its further lines are taken out of `ahead`."""
    for used, line in enumerate(ahead, 1):
        text += line.text
        if line.damage or len(text) > csv.field_size_limit():
            return None
        if text.count('"') % 2 == 0:
            cells = _split_strictly(text, delimiter)
            # Two stray quotes would otherwise hide the rows between them.
            if cells is None or any(
                "\n" in cell and cell.count(delimiter) >= max((width or len(cells)) - 1, 1) for cell in cells
            ):
                return None
            for _ in range(used):
                ahead.popleft()
            return cells, text
    return None


def _split_strictly(text: str, delimiter: str) -> list[str] | None:
    if '"' not in text:
        return text.rstrip("\n").split(delimiter)
    return _split_quoted(text, delimiter) or _split_quoted(
        re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', text), delimiter
    )


def _split_quoted(text: str, delimiter: str) -> list[str] | None:
    try:
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return None


def split_loosely(text: str, delimiter: str) -> list[str]:
    return _split_strictly(text, delimiter) or text.rstrip("\n").replace('"', "").split(delimiter)


def _with_usual_width(names: list[str], rows: _Rows) -> tuple[_Rows, int]:
    """Some programs end each row with a delimiter and not the header, or the other way round."""
    first = list(islice(rows, 20))
    named = max((place for place, name in enumerate(names, 1) if name), default=0)
    widths = Counter(
        len(cells) for _, cells in first if len(cells) >= named and is_blank(cells[len(names) :])
    )
    usual = max(widths, key=lambda width: (widths[width], width == len(names)), default=len(names))
    return chain(first, rows), usual


def _width_problem(cells: list[str], width: int, columns: int, short_rows: bool) -> str | None:
    # Even an empty cell too many is refused: an unquoted 12,5 pushes every later cell along.
    if len(cells) > width or not is_blank(cells[columns:]):
        return f"it has {len(cells)} cells and the header has {columns}: quote a cell that holds a delimiter"
    if len(cells) < min(width, columns) and not short_rows:
        return (
            f"it is cut off, with {len(cells)} of the header's {columns} cells "
            "(if the log leaves out empty cells at the end, give short_rows = true in a mapping)"
        )
    return None
