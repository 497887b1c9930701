"""Makes rows of a feed's lines as they come.

The readers of files look ahead, and so would hold a row back. Here each batch of lines is read as a small
file of its own, under the lines that opened the feed.
"""

import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from shoecert_engine.errors import InputError

from . import flat_csv
from .delimited import rows_in_text
from .jsonl import LOST
from .mapping.model import Mapping
from .readers import columns_for, decoded_row, for_events
from .rows import HEADER_WITHIN, Row, bare, ignore_unread
from .streams.events import is_event_log
from .xml_elements import read_elements

_LOST_LINE = f'{{"{LOST}"'
_MOST_HELD = 20_000


class Line(NamedTuple):
    number: int
    text: str


class FeedRow(NamedTuple):
    row: Row
    first_line: int
    last_line: int


class FeedRows:
    def __init__(self, name: str, mapping: Mapping) -> None:
        self.mapping = mapping
        """Once the first row is given, it says also how a log in shoecert's own layout is read."""
        self.format: str | None = None
        self.lines = 0
        self._in_element = False
        self._name = name
        self.opening: list[Line] | None = None
        """A CSV's header, or what comes before the first XML record. None until there is a row."""
        self._header: tuple[str, ...] = ()
        self._held: list[Line] = []
        """The lines since the last row."""

    @property
    def open_element(self) -> int | None:
        """The first of the last lines, if they hold only the start of an XML element."""
        return self._held[0].number if self._in_element and self._held else None

    def add(self, lines: Iterable[str]) -> list[FeedRow]:
        for text in lines:
            self.lines += 1
            if text.strip():
                self._held.append(Line(self.lines, text))
        if self.format is None and not self._find_format() and len(self._held) >= HEADER_WITHIN:
            return self.finish()
        return self._rows() if self.format else []

    def finish(self) -> list[FeedRow]:
        """Stop waiting for a line that shows the format."""
        if self.format:
            return []
        self.format = "jsonl" if self.mapping.own_layout or not self._held else "csv"
        return self._rows()

    def _find_format(self) -> bool:
        given = self.mapping
        lines = [line for line in self._held if not line.text.startswith(_LOST_LINE)]
        starts = {line.text.lstrip()[0] for line in lines}
        if "{" in starts and not given.delimiter:
            rows = (decoded_row(Row("", line.text), given) for line in lines)
            keys = next((row.data for row in rows if row and isinstance(row.data, dict)), None)
            if keys is not None or not given.own_layout:
                self.format = "jsonl"
            if keys and given.own_layout and is_event_log({bare(key) for key in keys}):
                self.mapping = for_events(given)
        elif "<" in starts and not given.own_layout:
            self.format = "xml"
        elif lines:
            self._try_header()
        return self.format is not None

    def _try_header(self) -> None:
        given = self.mapping
        for mapping in (given, for_events(given)) if given.own_layout else (given,):
            with suppress(InputError):
                next(self._table(self._held, mapping), None)
                self.format, self.mapping = "csv", mapping
                return

    def _rows(self) -> list[FeedRow]:
        held = self._held
        if self.format == "jsonl":
            found = [FeedRow(Row(f"{self._name}:{n}", text), n, n) for n, text in held]
        else:
            lines = (self.opening or []) + held
            found = list(self._elements(lines) if self.format == "xml" else self._cells(lines))
            if found and self.opening is None:
                self.opening = [line for line in held if line.number < found[0].first_line]
                # A record's start tag may take several lines.
                while (
                    self.format == "xml" and self.opening and not self.opening[-1].text.rstrip().endswith(">")
                ):
                    self.opening.pop()
        read_to = found[-1].last_line if found else 0
        self._held = [line for line in held[-_MOST_HELD:] if line.number > read_to]
        if self.format == "csv":
            return found
        return [each for each in found if decoded_row(each.row, self.mapping)]

    def _table(self, lines: list[Line], mapping: Mapping) -> Iterator[Row]:
        data = "".join(line.text + "\n" for line in lines).encode("utf-8", "surrogateescape")
        # Lone surrogates stand for bytes that are not UTF-8.
        is_utf8 = data.decode("utf-8", "ignore").encode() == data
        file = io.TextIOWrapper(io.BytesIO(data), "utf-8" if is_utf8 else "cp1252", "surrogateescape")
        columns = columns_for(mapping, Path(self._name))
        rows = rows_in_text(
            file, self._name, columns, mapping.delimiter, mapping.header, mapping.short_rows, ignore_unread
        )
        is_flat = mapping.own_layout and mapping.row != "event"
        return flat_csv.with_own_columns(rows, ignore_unread) if is_flat else rows

    def _cells(self, lines: list[Line]) -> Iterator[FeedRow]:
        try:
            rows = list(self._table(lines, self.mapping))
        except InputError as error:
            rows = [Row(f"{self._name}:{len(lines)}", None, str(error))] if self._held else []
        for row in rows:
            place = _number_in(row) - 1
            first = lines[place].number
            if row.header and self._header and row.header != self._header:
                self.opening = lines[place - 1 : place]
            self._header, row.source = row.header or self._header, f"{self._name}:{first}"
            breaks = sum(cell.count("\n") for cell in (row.data or {}).values())
            yield FeedRow(row, first, lines[min(place + breaks, len(lines) - 1)].number)

    def _elements(self, lines: list[Line]) -> Iterator[FeedRow]:
        reached: int | None = None

        def numbered() -> Iterator[tuple[int, str]]:
            nonlocal reached
            for reached, text in lines:
                yield reached, text + "\n"
            reached = None

        self._in_element = False
        around = self.mapping.records.split(".") if self.mapping.records else []
        for row in read_elements(numbered(), self._name, around):
            if reached is None:
                self._in_element = True
            else:
                yield FeedRow(row, _number_in(row), reached)


def opening_lines(lines: list[str], mapping: Mapping) -> list[str]:
    """Those of a log's first lines that come before its first record, and that the records cannot do without."""
    rows = FeedRows("", mapping)
    rows.add(lines)
    if rows.opening is not None:
        return [line.text for line in rows.opening]
    return lines if rows.format in ("csv", "xml") else []


def _number_in(row: Row) -> int:
    return int(row.source.rpartition(":")[2])
