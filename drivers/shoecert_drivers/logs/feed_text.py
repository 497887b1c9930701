"""Turns a feed's bytes into lines. A live feed and its journal go through the same code, so they agree."""

import codecs
import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from shoecert_engine.errors import InputError

from ..journal import CUT, GAP, RESUME, Chunk, Mark
from ..text import ESCAPE, wide_encoding
from .exact_json import is_object
from .jsonl import MAX_LINE, TOO_LONG, lost_line

SOURCE = "feed"
FILE, DROP, OPENING = "file", "drop", "opening"
TAIL = 2048
_ENOUGH = 16
"""The fewest bytes that show UTF-16 with no byte-order mark."""

# Bytes, or the kind and the text of a journal mark.
Event = bytes | tuple[str, str]


@dataclass(slots=True)
class Position:
    """How far a file has been read. The bytes just before that point identify it under any name."""

    offset: int = 0
    tail: bytes = b""
    encoding: str | None = None

    def advance(self, data: bytes) -> None:
        self.offset += len(data)
        self.tail = (self.tail + data)[-TAIL:]

    def as_mark(self) -> tuple[str, str]:
        fields = {"offset": self.offset, "tail": self.tail.decode("latin-1"), "encoding": self.encoding}
        return FILE, json.dumps(fields)

    @classmethod
    def from_mark(cls, text: str) -> "Position":
        try:
            fields = json.loads(text)
            encoding = fields["encoding"] and codecs.lookup(fields["encoding"]).name
            return cls(int(fields["offset"]), fields["tail"].encode("latin-1"), encoding)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise InputError("the journal's note of the followed file is damaged: copy it again") from None


class LineSplitter:
    """`position` is how far the current file has been read, and None unless a file is followed."""

    def __init__(self) -> None:
        self.position: Position | None = None
        self._missed: str | None = None
        self._begin(None)

    def _begin(self, encoding: str | None) -> None:
        self._head, self._pending, self._too_long = b"", "", False
        self._decoder = _decoder(b"", encoding) if encoding else None
        self._wide: str | None = None

    def take(self, event: Event) -> list[str]:
        if isinstance(event, bytes):
            if self.position is not None:
                self.position.advance(event)
            return self._split(self._decode(event))
        kind, text = event
        if kind == FILE:
            self.position = Position.from_mark(text)
            return self._end(
                "the log was rotated or truncated in the middle of a line", self.position.encoding
            )
        if kind == OPENING:
            return text.split("\n")
        if kind == DROP:
            lines = self._end(cut := f"{text} in the middle of a line")
            if lost_line(cut) not in lines:
                self._missed = f"{text}, and rounds may have been missed"
            return lines
        if kind == GAP:
            lines = self._end(text)
            return lines if lost_line(text) in lines else [*lines, lost_line(text)]
        return []

    def place(self) -> tuple[str, str]:
        """The mark from which another splitter reads on in the same file."""
        assert self.position is not None
        return replace(self.position, encoding=self.position.encoding or self._wide).as_mark()

    def damaged(self, reason: str) -> list[str]:
        """Part of the journal is missing, so what is pending must not be joined to what follows."""
        self._pending, self._too_long = "", False
        return [lost_line(reason)]

    def unfinished(self) -> list[str]:
        """The last line, if it has no end yet. Nothing is consumed."""
        if self._too_long:
            return [lost_line(TOO_LONG)]
        rest = self._pending + _decoder(self._head).decode(self._head, final=True)
        return [*([lost_line(self._missed)] if self._missed else []), rest] if rest.strip() else []

    def _end(self, reason: str, encoding: str | None = None) -> list[str]:
        lines = self.unfinished()
        if lines:
            self._missed = None
            if not is_object(lines[-1]):
                lines[-1] = lost_line(reason)
        self._begin(encoding)
        return lines

    def _decode(self, data: bytes) -> str:
        if self._decoder is None:
            data = self._head = self._head + data
            if len(data) < _ENOUGH and not (len(data) > 1 and data.endswith(b"\n") and 0 not in data):
                return ""
            self._head, self._decoder, self._wide = b"", _decoder(data), with_byte_order(data)
        return self._decoder.decode(data)

    def _split(self, text: str) -> list[str]:
        # A writer that keeps its position after a truncation leaves a run of zeros before its next line.
        *lines, self._pending = (self._pending + text).lstrip("\0").split("\n")
        lines = [lost_line(TOO_LONG) if len(line) >= MAX_LINE else line for line in lines]
        if lines and self._too_long:
            lines[0], self._too_long = lost_line(TOO_LONG), False
        if len(self._pending) > MAX_LINE:
            self._pending, self._too_long = "", True
        if self._missed and any(line.strip() for line in lines):
            lines.insert(0, lost_line(self._missed))
            self._missed = None
        return lines

    def replay(self, entries: Iterable[Chunk | Mark], *, complete_only: bool) -> Iterator[str]:
        torn: str | None = None
        for entry in entries:
            resumed = isinstance(entry, Mark) and entry.kind == RESUME
            # An entry cut off by a kill was never judged. A file is read again from there, and TCP marks a drop.
            if torn and not resumed:
                yield from self.damaged(torn)
            torn = entry.text if isinstance(entry, Mark) and entry.kind == CUT else None
            if entry.source == SOURCE:
                yield from self.take(entry.data if isinstance(entry, Chunk) else (entry.kind, entry.text))
        if not complete_only:
            yield from self.unfinished()
            if torn:
                yield lost_line(torn)


def with_byte_order(head: bytes) -> str | None:
    """The wide encoding of a file that begins so, named for reading from its middle. None for any other."""
    encoding = wide_encoding(head)
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if head.startswith(b"\xff") else "-be"
    return encoding


def _decoder(head: bytes, encoding: str | None = None) -> io.IncrementalNewlineDecoder:
    """Bytes that are not UTF-8 are kept, so that the saved log holds what came and reads as a file does."""
    encoding = encoding or wide_encoding(head) or "utf-8-sig"
    return io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(ESCAPE), translate=True)
