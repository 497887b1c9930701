"""Streams the records out of a JSON array or document, without holding the file."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, TextIO

from shoecert_engine.errors import InputError

from ..text import open_text
from .exact_json import loads
from .jsonl import MAX_LINE
from .rows import OnUnread, Row, bare

MAX_DEPTH = 64
_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
_FIRST_KEY = re.compile(r'\{\s*("[^"\\]{1,100}")\s*:')
# This only finds where a value ends. Its content is checked by whoever takes the text.
_EXTENT = json.JSONDecoder(parse_float=len, parse_int=len, strict=False)

_Outer = tuple[dict[str, Any], ...]


def read_document(
    path: Path, records: Sequence[str], outer_keys: Sequence[str], unread: OnUnread
) -> Iterator[Row]:
    """The text of each record under the keys `records`, with the `outer_keys` of the objects around it."""
    enclosing: dict[int, dict[str, Any]] = {}
    # An object may give its own keys after its records, so a first pass collects them.
    for wanted in [False] * bool(outer_keys) + [True]:
        with open_text(path, "log") as file:
            walk = _Walk(_Text(file), path.name, {bare(key) for key in outer_keys}, enclosing, unread)
            yield from (found for found in walk.document(records) if wanted)


class _Text:
    """A window on the file that always holds one whole record ahead."""

    def __init__(self, file: TextIO) -> None:
        self._file, self._ended = file, False
        self.window, self.at, self.line = "", 0, 1

    def peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while True:
            if not self._ended and len(self.window) - self.at <= MAX_LINE:
                more = self._file.read(2 * MAX_LINE)
                self.window, self.at, self._ended = self.window[self.at :] + more, 0, not more
                continue
            space = _SPACE.match(self.window, self.at)
            if space is None or space.end() == self.at:
                return self.window[self.at : self.at + 1]
            self.move_to(space.end())

    def move_to(self, place: int) -> None:
        self.line += self.window.count("\n", self.at, place)
        self.at = place

    def take(self, mark: str) -> bool:
        found = self.peek() == mark
        self.at += found
        return found

    def expect(self, mark: str) -> None:
        if not self.take(mark):
            cause = f"it is not valid JSON ({mark!r} is missing)"
            raise InputError(cause if self.peek() else "it is cut off before its end")

    def value(self) -> str:
        self.peek()
        try:
            end = _EXTENT.raw_decode(self.window, self.at)[1]
        except json.JSONDecodeError as error:
            end = len(self.window) if error.msg.startswith("Unterminated") else error.pos
            if end - self.at <= MAX_LINE:
                line = self.line + self.window.count("\n", self.at, end)
                cause = f"it is not valid JSON ({error.msg.lower()}, line {line})"
                raise InputError(
                    cause if self.window[end:].strip() else "it is cut off before its end"
                ) from None
        except RecursionError:
            raise InputError("it is nested too deeply") from None
        if end - self.at > MAX_LINE:
            raise InputError(
                f"it is longer than {MAX_LINE:,} characters (if it holds many rounds, give records in a mapping)"
            )
        text = self.window[self.at : end]
        self.move_to(end)
        return text

    def skip_to(self, start: re.Pattern[str]) -> bool:
        self.move_to(min(self.at + 1, len(self.window)))
        while self.peek():
            if found := start.search(self.window, self.at):
                self.move_to(found.start())
                return True
            self.move_to(len(self.window) - (0 if self._ended else 200))
        return False


class _Walk:
    def __init__(
        self,
        text: _Text,
        name: str,
        outer_keys: set[str],
        enclosing: dict[int, dict[str, Any]],
        unread: OnUnread,
    ) -> None:
        self._text, self._name, self._outer_keys, self._enclosing = text, name, outer_keys, enclosing
        self._unread = unread
        self._objects = count()
        self._record_start: re.Pattern[str] | None = None

    def _here(self) -> str:
        self._text.peek()
        return f"{self._name}:{self._text.line}"

    def document(self, keys: Sequence[str]) -> Iterator[Row]:
        try:
            while self._text.peek():
                yield from self._under(keys, (), 0)
                self._text.take(",")
        except InputError as error:
            yield Row(self._here(), None, f"{error}, and nothing after it could be read")

    def _under(self, keys: Sequence[str], outer: _Outer, depth: int) -> Iterator[Row]:
        if self._text.peek() == "[":
            for _ in self._members("[]", depth):
                yield from self._under(keys, outer, depth + 1)
        elif keys:
            yield from self._object(keys, outer, depth)
        else:
            yield from self._records(outer)

    def _records(self, outer: _Outer) -> Iterator[Row]:
        """One record, after any broken ones."""
        text = self._text
        while True:
            source = self._here()
            if self._record_start is None and (first := _FIRST_KEY.match(text.window, text.at)):
                self._record_start = re.compile(rf"\{{\s*{re.escape(first[1])}\s*:")
            try:
                record = text.value()
                if text.peek() in ('"', ":"):
                    raise InputError("it is not valid JSON (a bracket closes it too early)")
            except InputError as error:
                # Brackets cannot be trusted now, so look for the key that records start with. That may
                # lead into another enclosing object, whose table or shoe would then be mistaken.
                if self._outer_keys or self._record_start is None:
                    raise
                if not text.skip_to(self._record_start):
                    raise InputError(f"the record at {source} is broken: {error}") from None
                yield Row(source, None, str(error))
            else:
                yield Row(source, record, None, outer)
                return

    def _object(self, keys: Sequence[str], outer: _Outer, depth: int) -> Iterator[Row]:
        source, number, met = self._here(), next(self._objects), False
        own = self._enclosing.setdefault(number, {}) if self._outer_keys else {}
        if self._text.peek() != "{":
            self._text.value()
        else:
            for _ in self._members("{}", depth):
                key = self._key()
                if bare(key) == bare(keys[0]):
                    met = True
                    yield from self._under(keys[1:], (*outer, own), depth + 1)
                elif bare(key) in self._outer_keys:
                    own[key] = loads(self._text.value())
                else:
                    self._unread(f"the key {key[:40]!r} beside the rounds of {self._name}")
                    self._skip(depth + 1)
        if not met:
            yield Row(source, None, f"it has no key {keys[0]!r} to hold its records")

    def _key(self) -> str:
        if self._text.peek() != '"':
            self._text.expect('"')
        key: str = loads(self._text.value())
        self._text.expect(":")
        return key

    def _members(self, brackets: str, depth: int) -> Iterator[None]:
        if depth > MAX_DEPTH:
            raise InputError("it is nested too deeply")
        self._text.expect(brackets[0])
        while not self._text.take(brackets[1]):
            if not self._text.peek():
                self._text.expect(brackets[1])
            yield
            # A comma too many or too few between two values hides nothing.
            self._text.take(",")

    def _skip(self, depth: int) -> None:
        opening = self._text.peek()
        if opening not in ("[", "{"):
            self._text.value()
            return
        with suppress(InputError):
            self._text.value()
            return
        for _ in self._members("[]" if opening == "[" else "{}", depth):
            if opening == "{":
                self._key()
            self._skip(depth + 1)
