"""The append-only record of what arrived, from where and when, kept before anything parses it."""

import json
import os
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from json.encoder import encode_basestring_ascii as _quoted
from pathlib import Path
from typing import Any, BinaryIO, Self, TextIO

from shoecert_engine.errors import InputError

from .closable import Closable
from .text import check_format, open_text, printable

FORMAT = 1
GAP, END, NOTE, RESUME, CUT = "gap", "end", "note", "resume", "cut"
EVERY_SOURCE = ""

_OPENING = '{"journal": "shoecert"'
_LONGEST_HEADER = 1 << 20


@dataclass(frozen=True, slots=True)
class Chunk:
    """Bytes as they came from one source."""

    time: str
    source: str
    data: bytes


@dataclass(frozen=True, slots=True)
class Mark:
    """Something that happened to a source. `CUT` stands for an unreadable line."""

    time: str
    source: str
    kind: str
    text: str


class JournalWriter(Closable):
    """Each entry reaches the system in one write before the call returns. Threads may share a writer.

    A journal that cannot be started is bad input. Later the run is under way, and a full disk is an `OSError`.
    """

    def __init__(self, file: BinaryIO, path: Path) -> None:
        self.received: Counter[str] = Counter()
        """Bytes by source."""
        self._file = file
        self._path = path
        self._lock = threading.Lock()

    @classmethod
    def create(cls, path: Path, metadata: Mapping[str, Any], *, buffered: bool = False) -> Self:
        """Start a journal. An existing file is never overwritten.

        A `buffered` one loses its last entries if the process is killed, so it is for a run that is never resumed.
        """
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            writer = cls(path.open("xb", buffering=-1 if buffered else 0), path)
            writer._append({"journal": "shoecert", "format": FORMAT, "metadata": dict(metadata)})
        except OSError as error:
            if isinstance(error, FileExistsError) and path.exists():
                raise InputError(f"{printable(str(path))} already exists: record to a new file") from None
            raise InputError(_unwritable(path, error)) from None
        return writer

    @classmethod
    def resume(cls, path: Path, *, stopped: bool = True) -> Self:
        """Carry on at the end of a journal. A torn last line stays as it is, and reads as a cut.

        Unless the ports stayed open, the time in which it was `stopped` is marked as a gap.
        """
        read_metadata(path)
        try:
            with path.open("rb") as file:
                plain = file.read(2) == b'{"'
                file.seek(-1, os.SEEK_END)
                torn = file.read(1) != b"\n"
            if not plain:
                raise InputError(f"{printable(str(path))} was packed or re-encoded: resume the original")
            writer = cls(path.open("ab", buffering=0), path)
            if torn:
                writer._put(b"\n")
            if stopped:
                writer.mark(EVERY_SOURCE, RESUME, "the recording was stopped and resumed")
        except OSError as error:
            raise InputError(_unwritable(path, error)) from None
        return writer

    def write(self, source: str, data: bytes) -> None:
        # Latin-1 maps bytes to characters one to one, and leaves ASCII protocols legible.
        text = _quoted(data.decode("latin-1"))
        # Not through `_append`, which takes twice as long: a run on a table writes 80,000 of these.
        with self._lock:
            self._put(
                f'{{"source": {_quoted(source)}, "data": {text}, "time": "{_now()}"}}\n'.encode("ascii")
            )
        self.received[source] += len(data)

    def mark(self, source: str, kind: str, text: str = "") -> None:
        self._append({"source": source, "mark": kind, "text": text})

    def copy(self, entry: Chunk | Mark) -> None:
        """Add an entry of another journal, with the time that it has there."""
        if isinstance(entry, Chunk):
            line = json.dumps(
                {"source": entry.source, "data": entry.data.decode("latin-1"), "time": entry.time}
            )
        else:
            line = json.dumps(
                {"source": entry.source, "mark": entry.kind, "text": entry.text, "time": entry.time}
            )
        with self._lock:
            self._put(line.encode("ascii") + b"\n")

    def close(self) -> None:
        with self._lock:
            if self._file.closed:
                return
            try:
                with self._file:
                    self._file.flush()
                    os.fsync(self._file.fileno())
            except OSError as error:
                raise OSError(_unwritable(self._path, error)) from None

    def _append(self, entry: dict[str, Any]) -> None:
        with self._lock:
            entry["time"] = _now()
            self._put(json.dumps(entry).encode("ascii") + b"\n")

    def _put(self, line: bytes) -> None:
        try:
            while line:
                line = line[self._file.write(line) :]
        except OSError as error:
            raise OSError(_unwritable(self._path, error)) from None


def _now() -> str:
    seconds, microseconds = divmod(time.time_ns() // 1000, 1_000_000)
    return f"{_to_the_second(seconds)}.{microseconds:06}+00:00"


@lru_cache(maxsize=1)
def _to_the_second(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%S")


def is_journal(path: Path, what: str = "journal") -> bool:
    with open_text(path, what) as file:
        line = file.readline(_LONGEST_HEADER)
    return line.startswith(_OPENING) or _parse_object(line).get("journal") == "shoecert"


def read_metadata(path: Path) -> dict[str, Any]:
    with open_text(path, "journal") as file:
        return _read_header(file, path)


def read_journal(path: Path) -> Iterator[Chunk | Mark]:
    """Stream the entries. A torn or damaged line gives a `CUT` mark for every source."""
    with open_text(path, "journal") as file:
        _read_header(file, path)
        for number, line in enumerate(file, 2):
            if not line.isspace():
                yield _parse_entry(line) or Mark(
                    "", EVERY_SOURCE, CUT, f"line {number} of the journal is cut off or damaged"
                )


def _read_header(file: TextIO, path: Path) -> dict[str, Any]:
    name = printable(str(path))
    header = _parse_object(file.readline(_LONGEST_HEADER))
    if header.get("journal") == "shoecert":
        check_format(header.get("format"), f"journal {name}", FORMAT)
        if isinstance(metadata := header.get("metadata", {}), dict):
            return metadata
    raise InputError(f"{name} does not start with a whole journal header: copy or record it again")


def _parse_entry(line: str) -> Chunk | Mark | None:
    match _parse_object(line):
        case {"time": str(time), "source": str(source), "data": str(data)}:
            try:
                return Chunk(time, source, data.encode("latin-1"))
            except UnicodeEncodeError:
                return None
        case {"time": str(time), "source": str(source), "mark": str(kind), "text": str(text)}:
            return Mark(time, source, kind, text)
    return None


def _parse_object(line: str) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _unwritable(path: Path, error: OSError) -> str:
    if error.strerror is None:
        return str(error)
    return (
        f"journal {printable(str(path))} cannot be written ({error.strerror}): "
        "choose a writable folder with free space"
    )
