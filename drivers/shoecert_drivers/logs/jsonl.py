"""The round log: JSON Lines, a round to a line."""

import json
from collections.abc import Iterator
from pathlib import Path

from shoecert_engine.errors import InputError

from ..files import bounded_lines
from ..text import open_text, printable
from .exact_json import loads
from .parse import parse_decoded, parse_in_full
from .records import BadRecord, LogEntry, RawRound
from .usual_rounds import usual_line

MAX_LINE = 1 << 20
TOO_LONG = f"the line is longer than {MAX_LINE:,} characters"
LOST = "shoecert_lost"


def read_lines(path: Path) -> Iterator[RawRound]:
    name = path.name
    with open_text(path, "log") as file:
        for number, line in enumerate(bounded_lines(file, MAX_LINE), 1):
            if line is None:
                yield BadRecord(f"{name}:{number}", TOO_LONG)
            elif not line.isspace():
                yield f"{name}:{number}", line


def parse_raw(raw: RawRound) -> LogEntry:
    if isinstance(raw, BadRecord):
        return raw
    source, content = raw
    return parse_line(content, source) if isinstance(content, str) else parse_decoded(content, source)


def parse_line(line: str, source: str) -> LogEntry:
    if usual := usual_line(line, source):
        return usual
    try:
        data = loads(line)
    except InputError as error:
        return BadRecord(source, str(error))
    if isinstance(data, dict) and isinstance(reason := data.get(LOST), str):
        return BadRecord(source, printable(reason[:300]))
    return parse_in_full(data, source)


def lost_line(reason: str) -> str:
    """A line that stands for what a feed lost. It reads as a bad record, also once saved in a log."""
    return json.dumps({LOST: reason})
