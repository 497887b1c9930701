"""Tells whether a sample is in one of shoecert's own layouts, which need no mapping."""

from contextlib import suppress

from shoecert_engine.errors import InputError

from .. import flat_csv
from ..jsonl import parse_raw
from ..mapping.applying import mapped_rounds, normalised_rounds
from ..mapping.model import Mapping
from ..readers import for_events
from ..records import DECISIONS, MONEY, BadRecord
from ..rows import bare, ignore_unread
from ..streams.events import EventStream, is_event_log
from ..streams.gathering import stream_rounds
from . import vocabulary
from .ledger import OWN_TYPES
from .sample import Sample

_LEDGER = {"transaction", "round", "player", "type", "amount"}


def own_layout(sample: Sample) -> str | None:
    """`event log`, `round log` or `ledger`."""
    names, rows = {bare(key) for row in sample.rows[:100] for key in row.data}, sample.rows
    if "within" in sample.options or bare(sample.options.get("records", "rounds")) != "rounds":
        return None
    if names >= _LEDGER:
        types = {bare(str(value)) for row in rows for key, value in row.data.items() if bare(key) == "type"}
        return "ledger" if types & set(OWN_TYPES[:2]) and types <= {*OWN_TYPES, ""} else None
    if is_event_log(names):
        stream = EventStream(for_events(Mapping()), ignore_unread)
        layout, raws = "event log", stream_rounds(stream, iter(rows))
    elif sample.is_table and flat_csv.COLUMNS.fit(rows[0].header):
        layout, raws = "round log", mapped_rounds([rows], flat_csv.with_own_layout(Mapping()), ignore_unread)
    elif not sample.is_table and sample.log_format != "xml":
        signs = {MONEY: vocabulary.MONEY, DECISIONS: vocabulary.DECISIONS}
        lacks = [
            what for what, sign in signs.items() if not any(sign.search(key.lower()) for key in sample.keys)
        ]
        raws = (
            normalised_rounds(rows, Mapping(), lacks) if lacks else ((row.source, row.data) for row in rows)
        )
        layout = "round log"
    else:
        return None
    with suppress(InputError):
        if not all(isinstance(entry, BadRecord) for entry in map(parse_raw, raws)):
            return layout
    return None
