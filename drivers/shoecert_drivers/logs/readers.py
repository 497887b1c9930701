"""Opens a log in any format."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, islice, starmap
from pathlib import Path

from shoecert_engine.errors import InputError, NotInstalled, did_you_mean

from ..files import blocks, bounded_lines
from ..plug_ins import LOG_READERS, find_plug_in, guarded, plug_in_names
from ..text import open_text, printable
from . import flat_csv
from .delimited import DELIMITERS, read_delimited, stretches_in_text
from .exact_json import loads
from .formats import BUILT_IN, check_unpacked_size, format_of, text_head, wraps_rounds
from .json_document import read_document
from .jsonl import LOST, MAX_LINE, read_lines
from .mapping.applying import mapped_rounds, normalised_rounds
from .mapping.grouping import Part
from .mapping.load import load_mapping
from .mapping.model import UP, Mapping
from .mapping.paths import ABSENT, decoded, find
from .plain_rounds import PlainRounds, has_short_cut
from .records import DECISIONS, MONEY, BadRecord, RawRound
from .rows import HEADER_WITHIN, Columns, OnUnread, Row, bare, ignore_unread
from .streams.events import COLUMNS as EVENT_COLUMNS
from .streams.events import EventStream, is_event_log
from .streams.gathering import Stream, stream_rounds
from .streams.messages import MessageStream
from .workbook import read_workbook
from .xml_elements import read_elements

TABLES = ("csv", "tsv", "xlsx")
_EVENT_KEY = re.compile(r'"\s*event\s*"\s*:', re.IGNORECASE)
# A key under another name is no omission, so these are wider than our own keys.
SIGNS_OF = {
    MONEY: re.compile(r'(?:stake|return|bet|wager|pay|paid|amount|win|net)[^"]{0,40}"\s*:', re.IGNORECASE),
    DECISIONS: re.compile(r'"[^"]{0,40}(?:act|decision|move|plays|choice)[^"]{0,40}"\s*:', re.IGNORECASE),
}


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
    layout = for_events(layout) if _has_events(path, name, layout) else layout
    if name in TABLES or name == "xml":
        next(_rows(path, name, layout, ignore_unread), None)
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
    if stream := stream_for(mapping, unread):
        return stream_rounds(stream, chain.from_iterable(_rows(*log, mapping, unread) for log in logs))
    if not mapping.own_layout:
        return mapped_rounds((_rows(path, name, mapping, unread) for path, name in logs), mapping, unread)
    readers: list[Iterator[RawRound]] = []
    for shape, run in groupby(
        logs, lambda log: "events" if _has_events(log[0], log[1], mapping) else log[1] in TABLES
    ):
        if shape == "events":
            readers.append(read_logs([path for path, _ in run], log_format, for_events(mapping), unread))
        elif shape:
            readers.append(_flat_rounds(list(run), mapping, unread))
        else:
            readers += [_own_rounds(path, name, mapping, unread) for path, name in run]
    return chain.from_iterable(readers)


def stream_for(mapping: Mapping, unread: OnUnread) -> Stream | None:
    """None unless a round is many events or messages."""
    if mapping.row == "event":
        return EventStream(mapping, unread)
    return MessageStream(mapping, unread) if mapping.row == "message" else None


def for_events(options: Mapping) -> Mapping:
    """For shoecert's own event log, which needs no mapping."""
    return replace(options, row="event")


def _has_events(path: Path, name: str, mapping: Mapping) -> bool:
    if (
        not mapping.own_layout
        or name not in BUILT_IN
        or (name not in (*TABLES, "xml") and not _EVENT_KEY.search(text_head(path)))
    ):
        return False
    try:
        rows = (
            table_rows(path, name, mapping, Columns()) if name in TABLES else object_rows(path, name, mapping)
        )
        first = next((row.data for row in islice(rows, HEADER_WITHIN) if isinstance(row.data, dict)), {})
    except InputError:
        return False  # The reader that is chosen instead says what is wrong.
    # The export of a shift with no play has its header alone.
    keys = first or (re.split(f"[{DELIMITERS}\n]", text_head(path)) if name in ("csv", "tsv") else ())
    return is_event_log(set(map(bare, keys)))


def _loaded(mapping: Path | Mapping | None) -> Mapping:
    mapping = load_mapping(mapping) if isinstance(mapping, Path) else mapping or Mapping()
    if mapping.row == "transaction":
        raise InputError("the mapping is of a ledger, and not of a log: give it with --ledger-mapping")
    return mapping


def _own_rounds(path: Path, name: str, mapping: Mapping, unread: OnUnread) -> Iterator[RawRound]:
    spellings = mapping.cards or mapping.suits or mapping.actions
    lacks = _keys_never_given(path) if name in ("jsonl", "json") else []
    changes = (
        mapping.decimal or mapping.cents or mapping.currency or mapping.first_seat != 1 or mapping.within
    )
    if changes or spellings or lacks:
        return normalised_rounds(object_rows(path, name, mapping, unread), mapping, lacks)
    if name == "xml":
        raise InputError(f"{path.name} is XML, which needs --mapping: 'shoecert log inspect' drafts one")
    return _objects(path, name, mapping, unread)


def _keys_never_given(path: Path) -> list[str]:
    """Whether a round log has no money, or no decisions, in any round. Its first round nearly always shows both."""
    sought, tail = dict(SIGNS_OF), ""
    with open_text(path, "log") as file:
        for block in blocks(file):
            sought = {what: sign for what, sign in sought.items() if not sign.search(tail + block)}
            if not sought:
                break
            tail = block[-100:]
    return list(sought)


def _rows(path: Path, name: str, mapping: Mapping, unread: OnUnread) -> Iterator[Row]:
    if name in TABLES:
        return table_rows(path, name, mapping, columns_for(mapping, path), unread)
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
    return read_delimited(
        path, columns, _delimiter(name, mapping), mapping.header, mapping.short_rows, unread
    )


def _delimiter(name: str, mapping: Mapping) -> str | None:
    return mapping.delimiter or ("\t" if name == "tsv" else None)


def columns_for(mapping: Mapping, path: Path) -> Columns:
    if any(section.each for section in mapping.sections):
        raise InputError(f"the mapping uses each, which is for JSON, and {path.name} is a table")
    if mapping.own_layout:
        return EVENT_COLUMNS if mapping.row == "event" else flat_csv.COLUMNS
    return Columns(mapping.columns, advice="correct the mapping")


def _flat_rounds(logs: list[tuple[Path, str]], mapping: Mapping, unread: OnUnread) -> Iterator[RawRound]:
    plain = PlainRounds(mapping, unread)

    def rows(path: Path, name: str) -> Iterator[Row | Part]:
        if name == "xlsx" or not has_short_cut(mapping):
            yield from flat_csv.with_own_columns(_rows(path, name, mapping, unread), unread)
            return
        layout = columns_for(mapping, path), _delimiter(name, mapping), mapping.header, mapping.short_rows
        with open_text(path, "log") as file:
            yield from plain.gathered(stretches_in_text(file, path.name, *layout, unread))

    return mapped_rounds(starmap(rows, logs), flat_csv.with_own_layout(mapping), unread, plain)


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
        rows = read_document(path, _records_path(path, mapping), _outer_keys(mapping), unread)
    elif name == "xml":
        rows = _elements(path, mapping)
    else:
        raws = _objects(path, name, mapping, unread)
        rows = (
            Row(raw.source, None, raw.problem) if isinstance(raw, BadRecord) else Row(*raw) for raw in raws
        )
    return filter(None, (decoded_row(row, mapping) for row in rows))


def _elements(path: Path, mapping: Mapping) -> Iterator[Row]:
    with open_text(path, "log") as file:
        around = mapping.records.split(".") if mapping.records else []
        yield from read_elements(enumerate(bounded_lines(file, MAX_LINE), 1), path.name, around)


def decoded_row(row: Row, mapping: Mapping) -> Row | None:
    """The row of a JSON text, from the mapping's `within` on. None for a message that has nothing there."""
    try:
        if isinstance(row.data, str):
            row.data = loads(row.data)
        if isinstance(row.data, dict) and isinstance(reason := row.data.get(LOST), str):
            raise InputError(printable(reason[:300]))
        if mapping.within and not row.damage:
            inner = decoded(find(row.data, mapping.within))
            if inner is ABSENT or inner is None:
                if mapping.row in ("message", "event"):
                    return None
                raise InputError(f"it has no {mapping.within!r}")
            row.data, row.outer = inner, (*row.outer, row.data)
    except InputError as error:
        row.data, row.damage = None, str(error)
    return row
