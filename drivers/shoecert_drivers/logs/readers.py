"""Opens a log in any format."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path

from shoecert_engine.errors import InputError, NotInstalled, did_you_mean

from ..plug_ins import LOG_READERS, find_plug_in, guarded, plug_in_names
from . import flat_csv
from .delimited import read_delimited
from .exact_json import loads
from .formats import BUILT_IN, check_unpacked_size, format_of, text_head, wraps_rounds
from .json_document import read_document
from .jsonl import read_lines
from .mapping.applying import mapped_rounds, normalised_rounds
from .mapping.load import load_mapping
from .mapping.model import UP, Mapping
from .records import BadRecord, RawRound
from .rows import Columns, OnUnread, Row, ignore_unread
from .workbook import read_workbook

TABLES = ("csv", "tsv", "xlsx")


def read_log(
    path: Path,
    log_format: str | None = None,
    mapping: Path | Mapping | None = None,
    unread: OnUnread = ignore_unread,
) -> Iterator[RawRound]:
    """Stream a log's rounds. With no `log_format`, the file's content and the mapping tell it."""
    return read_logs([path], log_format, mapping, unread)


def check_log(path: Path, log_format: str | None = None, mapping: Path | None = None) -> None:
    """Raise what `read_log` would at its start, without the pass over the file that rows of a hand need."""
    layout = _loaded(mapping)
    name = format_name(path, log_format, layout)
    if name in TABLES:
        next(table_rows(path, name, layout, _columns(layout, path)), None)
    else:
        next(_objects(path, name, layout, ignore_unread), None)


def read_logs(
    paths: Iterable[Path],
    log_format: str | None = None,
    mapping: Path | Mapping | None = None,
    unread: OnUnread = ignore_unread,
) -> Iterator[RawRound]:
    """As `read_log` on each in turn, except that a round's rows may be in several of the files."""
    mapping = _loaded(mapping)
    logs = [(path, format_name(path, log_format, mapping)) for path in paths]
    if not mapping.own_layout:
        return mapped_rounds((_rows(path, name, mapping, unread) for path, name in logs), mapping, unread)
    readers: list[Iterator[RawRound]] = []
    for are_tables, run in groupby(logs, lambda log: log[1] in TABLES):
        if are_tables:
            readers.append(_flat_rounds(list(run), mapping, unread))
        else:
            readers += [_own_rounds(path, name, mapping, unread) for path, name in run]
    return chain.from_iterable(readers)


def _loaded(mapping: Path | Mapping | None) -> Mapping:
    return load_mapping(mapping) if isinstance(mapping, Path) else mapping or Mapping()


def _own_rounds(path: Path, name: str, mapping: Mapping, unread: OnUnread) -> Iterator[RawRound]:
    spellings = mapping.cards or mapping.suits or mapping.actions
    if mapping.decimal or mapping.cents or mapping.currency or mapping.first_seat != 1 or spellings:
        return normalised_rounds(object_rows(path, name, mapping, unread), mapping)
    return _objects(path, name, mapping, unread)


def _rows(path: Path, name: str, mapping: Mapping, unread: OnUnread) -> Iterator[Row]:
    if name in TABLES:
        return table_rows(path, name, mapping, _columns(mapping, path), unread)
    return object_rows(path, name, mapping, unread)


def format_name(path: Path, log_format: str | None, mapping: Mapping) -> str:
    check_unpacked_size(path)
    if log_format:
        return log_format.strip().lower()
    name = format_of(path)
    if name == "jsonl" and mapping.delimiter:
        return "csv"
    return "json" if name == "jsonl" and mapping.records else name


def table_rows(
    path: Path, name: str, mapping: Mapping, columns: Columns, unread: OnUnread = ignore_unread
) -> Iterator[Row]:
    if name == "xlsx":
        return read_workbook(path, columns, mapping.sheet, unread)
    delimiter = mapping.delimiter or ("\t" if name == "tsv" else None)
    return read_delimited(path, columns, delimiter, mapping.header, mapping.short_rows, unread)


def _columns(mapping: Mapping, path: Path) -> Columns:
    if any(section.each for section in mapping.sections):
        raise InputError(f"the mapping uses each, which is for JSON, and {path.name} is a table")
    return flat_csv.COLUMNS if mapping.own_layout else Columns(mapping.columns, advice="correct the mapping")


def _flat_rounds(logs: list[tuple[Path, str]], mapping: Mapping, unread: OnUnread) -> Iterator[RawRound]:
    files = (flat_csv.with_own_columns(_rows(path, name, mapping, unread), unread) for path, name in logs)
    return mapped_rounds(files, flat_csv.with_own_layout(mapping), unread)


def _objects(path: Path, name: str, mapping: Mapping, unread: OnUnread) -> Iterator[RawRound]:
    if name == "jsonl":
        return read_lines(path)
    if name not in BUILT_IN:
        return _read_by_plug_in(name, path)
    rows = read_document(path, _records_path(path, mapping), (), unread)
    return (BadRecord(row.source, row.damage) if row.damage else (row.source, row.data) for row in rows)


def _read_by_plug_in(name: str, path: Path) -> Iterator[RawRound]:
    if (entry := find_plug_in(LOG_READERS, name)) is None:
        names = [*BUILT_IN, *sorted(plug_in_names(LOG_READERS))]
        raise NotInstalled(
            f"{name[:40]!r} is not a log format{did_you_mean(name, names)}: give one of {', '.join(names)}"
        )
    with guarded(entry):
        for raw in entry.load()(path):
            match raw:
                case BadRecord() | (str(), str() | dict()):
                    yield raw if isinstance(raw, BadRecord) else (raw[0], raw[1])
                case _:
                    raise TypeError(f"it gave {raw!r:.60}, which is no (source, round) and no BadRecord")


def _records_path(path: Path, mapping: Mapping) -> list[str]:
    if mapping.records:
        return mapping.records.split(".")
    return ["rounds"] if wraps_rounds(text_head(path)) else []


def _outer_keys(mapping: Mapping) -> list[str]:
    outward = [column.replace(UP, "") for column in mapping.columns if column.startswith(UP)]
    return [*outward, *(column.partition(".")[0] for column in outward)]


def object_rows(path: Path, name: str, mapping: Mapping, unread: OnUnread = ignore_unread) -> Iterator[Row]:
    if name == "json":
        return map(_decoded, read_document(path, _records_path(path, mapping), _outer_keys(mapping), unread))
    raws = _objects(path, name, mapping, unread)
    return (
        Row(raw.source, None, raw.problem) if isinstance(raw, BadRecord) else _decoded(Row(*raw))
        for raw in raws
    )


def _decoded(row: Row) -> Row:
    try:
        if isinstance(row.data, str):
            row.data = loads(row.data)
    except InputError as error:
        row.data, row.damage = None, str(error)
    return row
