"""A simulated table's rounds, and ways to save and read them."""

import csv
import io
from functools import cache
from pathlib import Path

from shoecert_drivers.logs.converting import write_csv
from shoecert_drivers.logs.jsonl import parse_raw
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.logs.readers import read_log
from shoecert_drivers.logs.records import BadRecord, as_json
from tests.support import session, settled

EXAMPLES = Path(__file__).resolve().parents[3] / "examples" / "mappings"


@cache
def played(rounds=12):
    return [as_json(parse_round(record)) for record in session(settled(), rounds, seed=5)[0]]


def own_rows(records, without=()):
    text = io.StringIO()
    write_csv(map(parse_round, records), text)
    rows = list(csv.reader(io.StringIO(text.getvalue())))
    kept = [place for place, name in enumerate(rows[0]) if name not in without]
    return [[row[place] for place in kept] for row in rows]


def as_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


def saved(folder, content, name="log"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(path, mapping=None, log_format=None):
    """The rounds that could be read, and the bad records."""
    if isinstance(mapping, str):
        mapping = saved(path.parent, mapping, "mapping.toml")
    entries = [parse_raw(raw) for raw in read_log(path, log_format, mapping)]
    bad = [entry for entry in entries if isinstance(entry, BadRecord)]
    return [as_json(entry) for entry in entries if not isinstance(entry, BadRecord)], bad
