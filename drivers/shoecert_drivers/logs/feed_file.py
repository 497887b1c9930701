"""Follows a growing file through rotation, truncation and replacement."""

import os
import re
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from shoecert_engine.errors import InputError

from ..files import BLOCK
from ..journal import GAP
from ..text import SAMPLE, printable
from .feed_rows import opening_lines
from .feed_text import OPENING, TAIL, Event, LineSplitter, Position, with_byte_order
from .formats import text_head
from .jsonl import MAX_LINE
from .mapping.load import load_mapping
from .mapping.model import Mapping
from .readers import check_log, format_name
from .rows import HEADER_WITHIN

POLL, _SECONDS_TRUSTED = 0.005, 2
_NOT_LINES = {"xlsx": "a workbook", "json": "one JSON document"}


class FollowedFile:
    transport = "followed file"

    def __init__(
        self, path: Path, position: Position | None, from_end: bool, mapping: Path | None, poll: float = POLL
    ) -> None:
        self._path, self._name, self._poll = path, printable(str(path)), poll
        self._newer: list[Path] = []
        self._seen_size = 0
        self._unchanged: tuple[int, ...] | None = None
        """What the system said of the file before a look that found nothing."""
        self._resuming = position is not None
        layout = load_mapping(mapping) if mapping else Mapping()
        try:
            self._check_path()
            self._file: BinaryIO | None = _open_shared(path) if path.exists() else None
            if self._file:
                self._check_content(self._file.read(3), layout, mapping)
            start = _last_line(self._file) if self._file and from_end else Position()
            header = opening_lines(_first_lines(self._file, start), layout) if self._file else []
        except OSError as error:
            raise InputError(
                f"log {self._name} cannot be read ({error.strerror}): check the path and its permissions"
            ) from None
        self._position = start if position is None else Position(position.offset, position.tail)
        marks = [(OPENING, "\n".join(header))] if header else []
        self._opening: list[Event] = [*marks, start.as_mark()] if position is None else []
        self.connected = self._file is not None

    def _check_path(self) -> None:
        if not self._path.parent.is_dir():
            raise InputError(f"the folder of log {self._name} does not exist: check the path")
        if self._path.is_dir():
            raise InputError(f"log {self._name} is a folder: name a file inside it")
        if self._path.exists() and not stat.S_ISREG(self._path.stat().st_mode):
            raise InputError(f"log {self._name} is not an ordinary file: name a file, or tcp://HOST:PORT")

    def _check_content(self, start: bytes, layout: Mapping, mapping: Path | None) -> None:
        try:
            if start == b"\x1f\x8b\x08":
                raise InputError(f"log {self._name} is packed and cannot grow: use 'shoecert audit' on it")
            if not start or self._resuming:
                return
            name = "xlsx" if start == b"\xd0\xcf\x11" else format_name(self._path, None, layout)
            if what := _NOT_LINES.get(name):
                raise InputError(
                    f"log {self._name} is {what}, and a watch reads line by line: use 'shoecert audit' on it"
                )
            if name == "xml" and layout.own_layout:
                raise InputError(
                    f"log {self._name} is XML, which needs --mapping: 'shoecert log inspect' drafts one"
                )
            # A header may be half written.
            if name == "csv" and "\n" in text_head(self._path).rstrip():
                check_log(self._path, None, mapping)
        except InputError:
            self.close()
            raise

    def read(self, seconds: float) -> list[Event]:
        events, self._opening = self._opening, []
        try:
            events = events or self._step_if_changed()
        except OSError:
            # A network share that went away, say. The position is kept, and the file is opened again.
            self.close()
            self._resuming, self.connected = True, False
        if not events:
            time.sleep(min(seconds, self._poll))
        return events

    def _step_if_changed(self) -> list[Event]:
        """One call to the system in place of six, which counts when hundreds of files are followed."""
        stamp = None
        with suppress(FileNotFoundError):
            named = self._path.stat()
            stamp = named.st_ino, named.st_size, named.st_mtime_ns, int(time.monotonic() / _SECONDS_TRUSTED)
        if stamp is not None and stamp == self._unchanged:
            return []
        self._unchanged, file = None, self._file
        events = self._step()
        # A file that is empty may be new, with its writer still at the old one.
        if stamp and not events and self._file is file and stamp[1] == self._position.offset > 0:
            self._unchanged = stamp
        return events

    def _step(self) -> list[Event]:
        if self._file is None:
            self._file = self._open_live()
        # Asked before the read, so that all that the writer put in the old file first is drained.
        moved_on = bool(self._newer) or self._rotated(self._file)
        self.connected = self._path.exists()
        data = _read_after(self._file, self._position)
        if data is None:
            return self._recover()
        self._resuming = False
        self._seen_size = os.fstat(self._file.fileno()).st_size
        if data:
            self._position.advance(data)
            return [data]
        if not moved_on:
            return []
        self._newer = self._newer or [*self._rotated_since(self._file), self._path]
        following = _open_shared(self._newer.pop(0))
        self.close()
        self._file = following
        if self._position.tail and _read_after(following, self._position) is not None:
            return []  # Replaced by a longer copy of itself.
        return self._restart()

    def _open_live(self) -> BinaryIO:
        if not self._path.exists() and self._position.tail and (copy := self._find_copy()):
            return copy
        return _open_shared(self._path)

    def _rotated(self, file: BinaryIO) -> bool:
        """A writer may go on in the old file until it first writes to the new one."""
        try:
            named = self._path.stat()
        except FileNotFoundError:
            return False
        return named.st_size > 0 and not os.path.samestat(named, os.fstat(file.fileno()))

    def _recover(self) -> list[Event]:
        """The file no longer holds what was read. Its rest may be in a copy beside it."""
        if copy := self._find_copy():
            self.close()
            self._file = copy
            return []
        lost: list[Event] = []
        if self._resuming:
            lost = [
                (GAP, "the log was replaced while it was not followed, and its earlier part was not found")
            ]
        elif self._seen_size > self._position.offset:
            lost = [(GAP, "the log was truncated before all of it was read")]
        return lost + self._restart()

    def _restart(self) -> list[Event]:
        self._position, self._seen_size, self._resuming = Position(), 0, False
        return [self._position.as_mark()]

    def _find_copy(self) -> BinaryIO | None:
        beside = [
            path
            for path in self._path.parent.iterdir()
            if self._path.stem in path.name and path.name != self._path.name and path.is_file()
        ]
        for path in sorted(beside, key=lambda each: -each.stat().st_size):
            try:
                file = _open_shared(path)
            except OSError:
                continue
            if _read_after(file, self._position) is not None:
                return file
            file.close()
        return None

    def _rotated_since(self, file: BinaryIO) -> list[Path]:
        """Files such as LOG.1 that were rotated out after `file` was, oldest first."""
        own, ages = os.fstat(file.fileno()), {}
        since = (own.st_mtime_ns, 0)
        for path in self._path.parent.iterdir():
            if found := re.fullmatch(re.escape(self._path.name) + r"[.-]([0-9]+)", path.name):
                status = path.stat()
                ages[path] = (status.st_mtime_ns, -int(found[1]))
                if os.path.samestat(status, own):
                    since = ages.pop(path)
        return sorted((path for path in ages if ages[path] > since), key=ages.__getitem__)

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
            self._file = None


def _first_lines(file: BinaryIO, before: Position) -> list[str]:
    file.seek(0)
    return LineSplitter().take(file.read(min(before.offset, MAX_LINE)))[: 2 * HEADER_WITHIN]


def _read_after(file: BinaryIO, position: Position) -> bytes | None:
    """The next bytes, or None if this is not the file that was read. One read, so a truncation cannot race it."""
    file.seek(position.offset - len(position.tail))
    data = file.read(len(position.tail) + BLOCK)
    return data[len(position.tail) :] if data.startswith(position.tail) else None


def _last_line(file: BinaryIO) -> Position:
    """Just after the last line end, so that a half-written line is read whole."""
    file.seek(0)
    encoding = with_byte_order(file.read(SAMPLE)) or "utf-8"
    newline = "\n".encode(encoding)
    start = max(0, file.seek(0, os.SEEK_END) - 4 * MAX_LINE)
    file.seek(start)
    data = file.read(4 * MAX_LINE)
    at = data.rfind(newline)
    while at >= 0 and (start + at) % len(newline):
        at = data.rfind(newline, 0, at + len(newline) - 1)
    if at < 0:
        return Position()
    end = at + len(newline)
    return Position(start + end, data[:end][-TAIL:], encoding)


def _open_shared(path: Path) -> BinaryIO:
    """Open for reading. On Windows a plain open would stop the writer from renaming or deleting the file."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        share_read_write_delete = 7
        handle = _winapi.CreateFile(
            str(path), _winapi.GENERIC_READ, share_read_write_delete, 0, _winapi.OPEN_EXISTING, 0, 0
        )
        return os.fdopen(msvcrt.open_osfhandle(handle, os.O_RDONLY), "rb", buffering=0)
    return path.open("rb", buffering=0)
