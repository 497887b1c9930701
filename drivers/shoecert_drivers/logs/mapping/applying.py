"""Reads a log's rows through a mapping."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, Protocol, TypeVar

from shoecert_drivers.batches import batched
from shoecert_drivers.logs.amounts import stated_currency
from shoecert_drivers.logs.fields import whole_in
from shoecert_drivers.logs.placeholders import is_absent
from shoecert_drivers.logs.records import OPEN_END, BadRecord, OpenEnd, RawRound
from shoecert_drivers.logs.rows import OnUnread, Row, bare
from shoecert_engine.errors import InputError

from ..fields import MAX_SEATS
from .extract import Extractor, Fields
from .finishing import finished
from .grouping import MAX_ROWS, Identity, Part, rounds_of
from .merging import merged, settlements
from .mistyped_ids import with_mistyped_ids_marked
from .model import ACTIONS, AMOUNT, CARD, CARDS, Locator, Mapping
from .open_end import in_round, open_end
from .units import add_currencies
from .values import Values

_NO_ROUND = "it has no round id (if only a round's first row has one, give fill_down = true in a mapping)"
_CUT_ID = "it has no line end, and its last cell may be the id of the row above, cut off"
_OWN_KEYS = {"stake": AMOUNT, "returned": AMOUNT, "dealer": CARDS, "cards": CARDS, "actions": ACTIONS}
_OWN_KEYS |= {"from": CARD, "to": CARD}
_OWN_OBJECTS = ("seats", "hands", "insurance", "sidebets", "behind", "corrected")
_BLOCK = 64
_Item = TypeVar("_Item")


class ShortCut(Protocol):
    """Reads the parts that it has left unopened among a file's rows."""

    def rows(self, part: Part) -> Iterator[Row]: ...

    def record(self, part: Part) -> Fields | None:
        """What its rows make if they are the whole round. None leaves that to be worked out row by row."""


def mapped_rounds(
    files: Iterable[Iterable[Row | Part]],
    mapping: Mapping,
    unread: OnUnread,
    short_cut: ShortCut | None = None,
) -> Iterator[RawRound]:
    """The rows of several files are read as one export, since a page may end inside a round."""
    extractor = Extractor(mapping)
    if mapping.row == "round":
        for part in _parts(enumerate(files), extractor, mapping, unread):
            yield _record([part], mapping) if part.fields else _bad(part, part)
        return

    def opened(parts: Iterable[Part]) -> Iterator[Part]:
        for part in parts:
            if short_cut and part.unopened:
                yield from _parts([(part.file, short_cut.rows(part))], extractor, mapping, unread)
            else:
                yield part

    def records(group: list[Part]) -> Iterable[RawRound]:
        if short_cut and len(group) == 1 and group[0].unopened and (record := short_cut.record(group[0])):
            return [(group[0].source, record)]
        return _records(list(islice(opened(group), MAX_ROWS + 1)), mapping)

    parts = _in_blocks(_parts(enumerate(map(_in_blocks, files)), extractor, mapping, unread))
    groups = rounds_of(_in_blocks(with_mistyped_ids_marked(parts, opened)), opened)
    yield from _in_blocks(chain.from_iterable(map(records, groups)))


def _in_blocks(items: Iterable[_Item]) -> Iterator[_Item]:
    return chain.from_iterable(batched(items, _BLOCK))


def _parts(
    files: Iterable[tuple[int, Iterable[Row | Part]]],
    extractor: Extractor,
    mapping: Mapping,
    unread: OnUnread,
) -> Iterator[Part]:
    identity = Identity()
    numbered = ((file, *each) for file, rows in files for each in enumerate(rows, 1))
    for file, position, row in numbered:
        if isinstance(row, Part):
            identity, row.file = row.identity, file
            yield row
            continue
        fields, problem = None, row.damage
        try:
            if problem is None:
                if row.header and extractor.is_total(row):
                    unread(f"the row of totals at {row.source}")
                    continue
                if extractor.is_skipped(row):
                    continue
                fields = extractor.round_in(row, position)
        except InputError as error:
            problem = str(error)
        known = fields or extractor.identity(row, position)
        end = open_end(row, fields, mapping) if fields and row.open_cells else None
        if end and _id_is_cut(end, known, identity):
            yield Part(row.source, Identity(), None, _CUT_ID, placed=False, file=file)
            continue
        if known.get("round") or not (mapping.fill_down and fields):
            names = known.get("table"), known.get("shoe"), known.get("round")
            if names != identity:
                identity = Identity(*names)
        if fields and "unreadable" in fields and mapping.row != "round":
            # It stands for a whole record, so the rounds beside it are not in doubt.
            yield Part(row.source, identity, None, fields["unreadable"], file=file)
        elif identity.round is None or not identity.round.isprintable():
            yield Part(row.source, Identity(), None, problem or _NO_ROUND, placed=False, file=file)
        else:
            yield Part(row.source, identity, fields, problem, row.damage is None, False, file, end)


def _id_is_cut(end: OpenEnd, known: Fields, before: Identity) -> bool:
    """Whether the last cell is the start of the id in the row above, as 1 is of 12."""
    for key, above in before._asdict().items():
        own = known.get(key)
        if own and above and own != above and above.startswith(own):
            return any(cell.field == key for cell in end.cells)
    return False


def _records(group: list[Part], mapping: Mapping) -> Iterator[RawRound]:
    first, own = group[0], [part for part in group if not part.doubt]
    rows = [part.fields for part in own if part.fields]
    counted = any("rows" in row for row in rows)
    damaged = [part for part in own if part.problem] or [p for p in group if p.doubt and not counted]
    if len(group) > MAX_ROWS:
        yield BadRecord(first.source, f"the round has over {MAX_ROWS:,} rows", *_names(first))
    elif damaged:
        yield _bad(first, damaged[0])
    else:
        for indexes in settlements(rows):
            yield _record([own[index] for index in indexes], mapping)


def _record(parts: list[Part], mapping: Mapping) -> RawRound:
    rows = [part.fields for part in parts if part.fields]
    try:
        whole = rows[0] if mapping.row == "round" else merged(rows, mapping)
        record = finished(whole, mapping)
    except InputError as error:
        return BadRecord(parts[0].source, str(error), *_names(parts[0]))
    for part in parts:
        if part.end and part.fields:
            record[OPEN_END] = in_round(part.end, part.fields, whole, record)
    return parts[0].source, record


def _bad(first: Part, cause: Part) -> BadRecord:
    if cause.doubt:
        problem = f"the unreadable row at {cause.source} may be one of this round's"
        return BadRecord(first.source, problem, *_names(first))
    return BadRecord(cause.source, cause.problem or "", *_names(first))


def _names(part: Part) -> tuple[str | None, str | None, str | None]:
    return part.identity.round, part.identity.table, part.identity.shoe


def normalised_rounds(rows: Iterable[Row], mapping: Mapping, lacks: Sequence[str] = ()) -> Iterator[RawRound]:
    """Rounds that have our keys, with the mapping's spellings, decimal mark, cents, currency and seat numbers.

    `lacks` is what the whole log has been found to leave out.
    """
    values = Values(mapping)

    def normalised(data: Any, depth: int) -> Any:
        if isinstance(data, list) and depth < 6:
            return [normalised(entry, depth + 1) for entry in data]
        if not isinstance(data, dict) or depth > 6:
            return data
        found: Fields = dict(data)
        for key, value in data.items():
            if bare(key) in _OWN_KEYS:
                found[key] = values.read(Locator(_OWN_KEYS[bare(key)]), value)
            elif bare(key) == "seat" and mapping.first_seat != 1 and not is_absent(value):
                found[key] = whole_in({"seat": value}, "seat", MAX_SEATS) + 1 - mapping.first_seat
            elif bare(key) in _OWN_OBJECTS:
                found[key] = normalised(value, depth + 1)
        return found

    for row in rows:
        try:
            if row.damage or not isinstance(row.data, dict):
                raise InputError(row.damage or "it is not a JSON object, so it is not a round")
            stated = {"lacks": list(lacks)} if lacks else {}
            yield row.source, _with_currencies(stated | normalised(row.data, 0), mapping)
        except InputError as error:
            yield BadRecord(row.source, str(error))


def _with_currencies(record: Fields, mapping: Mapping) -> Fields:
    names = {bare(key): key for key in record}
    key = names.get("currency", "currency")
    if mapping.currency and is_absent(record.get(key)):
        record[key] = mapping.currency
    seats = record.get(names.get("seats", "seats"))
    for seat in seats if isinstance(seats, list) else ():
        add_currencies(seat, stated_currency(record.get(key)), mapping.cents)
    return record
