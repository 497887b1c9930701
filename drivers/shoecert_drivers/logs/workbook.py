"""Excel workbooks (xlsx), streamed a row at a time."""

import shutil
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from shoecert_engine.errors import InputError

from ..files import open_bytes
from .rows import (
    ABOVE_HEADER,
    HEADER_WITHIN,
    MAX_COLUMNS,
    TITLE,
    TOO_WIDE,
    UNNAMED_COLUMN,
    Columns,
    Header,
    NoValue,
    OnUnread,
    Row,
    bare,
    is_blank,
    skipped_rows,
)
from .workbook_limits import MAX_SHEET_ROWS, check_workbook_size

_UNCALCULATED = NoValue("is a formula with no saved value: open the workbook in Excel and save it")
_NO_HEADER = "its sheet has no header, so it was not read: add one, or name the log's sheet in a mapping"

_Cells = tuple[str, list[Any]]


def read_workbook(path: Path, columns: Columns, sheet: str | None, unread: OnUnread) -> Iterator[Row]:
    """The rows of `sheet`, or of every sheet that has the columns."""
    with ExitStack() as stack:
        with _as_bad_input(path):
            book = _Workbook(path, stack)
        titles = [title for title in book.titles if sheet is None or bare(title) == bare(sheet)]
        if not titles:
            hint = f": it has {', '.join(map(repr, book.titles[:10]))}" if sheet and book.titles else ""
            raise InputError(f"{path.name} has no sheet {sheet or 'of cells'!r}{hint}")
        heads = {title: list(islice(book.rows(title), HEADER_WITHIN)) for title in titles}
        logs = [title for title in titles if any(columns.fit(cells) for _, cells in heads[title])]
        if not logs and (filled := list(chain.from_iterable(heads.values()))):
            source, cells = max(filled, key=lambda row: columns.score(row[1]))
            columns.names_in(cells, source)
        for title in book.titles:
            if title in logs:
                yield from _sheet(heads[title], book.rows(title), columns, unread)
            elif heads.get(title) != []:
                unread(f"the sheet {title[:40]!r} of {path.name}")
                yield from skipped_rows(heads.get(title, ()), _NO_HEADER)


def _sheet(head: list[_Cells], rows: Iterator[_Cells], columns: Columns, unread: OnUnread) -> Iterator[Row]:
    place = max(range(len(head)), key=lambda n: columns.score(head[n][1]))
    source, written = head[place]
    header = Header(columns, written, source)
    if place:
        unread(TITLE.format(source))
    yield from skipped_rows(head[:place], ABOVE_HEADER)
    for source, cells in islice(rows, place + 1, None):
        if cells and isinstance(cells[0], _Broken):
            yield Row(source, None, cells[0].why)
        elif not is_blank(cells[MAX_COLUMNS:]):
            raise InputError(TOO_WIDE.format(source))
        elif header.is_one(cells):
            yield from header.adopt(cells, source)
        elif header.usable:
            if header.has_unnamed(cells):
                unread(UNNAMED_COLUMN.format(source.rpartition(":")[0]))
            names = header.names
            data = dict(zip(names, chain(cells, [""] * len(names)), strict=False))
            yield Row(source, data, None, (), True, header.shown)


class _Broken(NoValue):
    """Stands for the rest of a sheet that cannot be read."""


@contextmanager
def _as_bad_input(path: Path) -> Iterator[None]:
    """openpyxl raises whatever a broken part happens to cause, and warns of styles that it drops."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{path.name} is not a readable xlsx workbook ({str(error)[:80]}): save it again as xlsx or CSV"
        ) from None


class _Workbook:
    def __init__(self, path: Path, stack: ExitStack) -> None:
        self._path, self._stack = path, stack
        # A zip file is read by seeking, which a gzipped one does not allow.
        self._file: IO[bytes] = stack.enter_context(open_bytes(path, "log"))
        if not self._file.seekable():
            packed, self._file = self._file, stack.enter_context(TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(packed, self._file)
        with zipfile.ZipFile(self._file) as archive:
            check_workbook_size(archive, path.name)
            # Libraries that cannot calculate save 0 for each formula, and set this for Excel.
            self._zeros_are_placeholders = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        self._books: dict[bool, Any] = {}
        self.titles: list[str] = [sheet.title for sheet in self._book(False).worksheets]

    def _book(self, saved_values: bool) -> Any:
        if saved_values not in self._books:
            from openpyxl import load_workbook  # type: ignore[import-untyped]

            book = load_workbook(self._file, read_only=True, data_only=saved_values, keep_links=False)
            self._stack.callback(book.close)
            self._books[saved_values] = book
        return self._books[saved_values]

    def _cells(self, title: str, saved_values: bool) -> Iterator[tuple[int, Sequence[Any]]]:
        sheet = self._book(saved_values)[title]
        # The size that a sheet declares may be too small, and rows past it would be lost.
        sheet.reset_dimensions()
        yield from enumerate(sheet.iter_rows(), 1)

    def rows(self, title: str) -> Iterator[_Cells]:
        name = self._path.name + (f"[{title}]" if len(self.titles) > 1 else "")
        # Only the first reading shows that a cell is a formula. The second starts when one is met.
        written, saved = self._cells(title, False), self._cells(title, True)
        number = 0
        while True:
            try:
                with _as_bad_input(self._path):
                    found = next((row for row in written if row[1] or row[0] > MAX_SHEET_ROWS), None)
                    if found is None:
                        return
                    number, cells = found
                    if number > MAX_SHEET_ROWS:
                        raise InputError(f"a sheet may have {MAX_SHEET_ROWS:,} rows")
                    values = [_value(cell) for cell in (*cells[:MAX_COLUMNS], *cells[MAX_COLUMNS:][-1:])]
                    if _UNCALCULATED in values:
                        results = next(row for place, row in saved if place == number)
                        values = list(map(self._result, values, results))
            except InputError as error:
                yield f"{name}:{number + 1}", [_Broken(f"the rest of the sheet is lost: {error}")]
                return
            if not is_blank(values):
                yield f"{name}:{number}", values

    def _result(self, value: Any, saved: Any) -> Any:
        if value is not _UNCALCULATED:
            return value
        if saved.value is None:
            return "" if saved.data_type == "str" else value
        return value if saved.value == 0 and self._zeros_are_placeholders else _value(saved)


def _value(cell: Any) -> Any:
    value = cell.value
    if cell.data_type == "f":
        return _UNCALCULATED
    if cell.data_type == "e":
        return NoValue(f"holds the error {str(value)[:20]}")
    if value is None or isinstance(value, str | bool):
        return "" if value is None else value
    if isinstance(value, int):
        return Decimal(value)
    if isinstance(value, float):
        return _as_typed(value)
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def _as_typed(number: float) -> Decimal | NoValue:
    """The decimal that a binary number stands for: Excel keeps 15 digits, and sums leave rounding errors below them."""
    if not abs(number) < 1e15:
        return NoValue("has more digits than a workbook keeps: store it as text")
    return Decimal(format(Decimal(f"{round(number, 10):.15g}"), "f"))
