"""A short cut for nearly every round of shoecert's own flat CSV.

The lines of a round stay unopened while rounds are brought together, and then go straight to a record. Wherever
anything is amiss they are read row by row, as any mapped log is. That defines the result, and says what is wrong.
"""

from collections.abc import Iterable, Iterator

from shoecert_engine.errors import InputError

from .delimited import Line, Stretch, split_loosely
from .flat_csv import nearly_ours, with_own_columns, with_own_layout
from .mapping.extract import Fields
from .mapping.grouping import Part
from .mapping.mistyped_ids import ROWS_IN_A_RUN
from .mapping.model import Mapping
from .plain_cells import NotPlain, PlainCells
from .rows import OnUnread, Row, ignore_unread

_MOST_HEADERS, _LONGEST_LINE = 100, 1000
"""These bound the memory that the short cut takes."""
_ALLOWED = ("decimal", "delimiter", "header", "short_rows", "any_ten")


def has_short_cut(options: Mapping) -> bool:
    """Not where a mapping gives the cells another meaning."""
    return options == Mapping(**{key: getattr(options, key) for key in _ALLOWED})


class PlainRounds:
    """A part's `unopened` is the place of its header among those met, and the text of its lines."""

    def __init__(self, options: Mapping, unread: OnUnread) -> None:
        self._options, self._unread = options, unread
        self._readers: list[PlainCells] = []
        self._places: dict[tuple[tuple[str, ...], str], int] = {}

    def gathered(self, found: Iterable[Stretch | Row]) -> Iterator[Row | Part]:
        """One file's rows, with an unopened part for the lines of each round where nothing shows amiss."""
        header: tuple[str, ...] = ()
        for stretch in found:
            if isinstance(stretch, Row):
                yield stretch
                continue
            if stretch.header.shown is not header:
                header = stretch.header.shown
                near = nearly_ours(header, self._unread)
            if near or (place := self._place(stretch)) is None:
                yield from with_own_columns(stretch.rows(stretch.lines), ignore_unread)
            else:
                yield from self._by_round(stretch, place)

    def rows(self, part: Part) -> Iterator[Row]:
        place, texts = part.unopened
        reader, (name, _, first) = self._readers[place], part.source.rpartition(":")
        for number, text in enumerate(texts, int(first)):
            cells = dict(zip(reader.names, split_loosely(text, reader.delimiter), strict=True))
            yield reader.row(cells, f"{name}:{number}")

    def record(self, part: Part) -> Fields | None:
        reader: PlainCells = self._readers[part.unopened[0]]
        try:
            return reader.record(part, part.unopened[1])
        except (InputError, NotPlain):
            return None

    def _place(self, stretch: Stretch) -> int | None:
        names, key = stretch.header.names, (stretch.header.shown, stretch.delimiter)
        if not stretch.fits_header:
            return None
        if key not in self._places and len(self._places) < _MOST_HEADERS:
            self._places[key] = len(self._readers)
            self._readers.append(PlainCells(with_own_layout(self._options), names, *key))
        return self._places.get(key)

    def _by_round(self, stretch: Stretch, place: int) -> Iterator[Row | Part]:
        reader, width = self._readers[place], stretch.width
        held: list[tuple[Line, list[str]]] = []
        held_cells, due, round_cells = None, 0, reader.round_cells

        def let_go() -> Iterable[Row | Part]:
            if held_cells is None or (known := reader.ids_and_dealer(held[0][1])) is None:
                return stretch.rows(held)
            source, texts = f"{stretch.name}:{held[0][0].number}", [line.text for line, _ in held]
            return [Part(source, *known, size=len(held), unopened=(place, texts))]

        for found in stretch.lines:
            line, cells = found
            is_whole = len(cells) == width and not line.damage and line.text[-1] == "\n"
            own = round_cells(cells) if is_whole and len(line.text) <= _LONGEST_LINE else None
            if own != held_cells or line.number != due or len(held) == ROWS_IN_A_RUN:
                yield from let_go()
                held, held_cells = [], own
            held.append(found)
            due = line.number + 1
        yield from let_go()
