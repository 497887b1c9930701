"""Reads a records folder. There is no index: each listing reads three small files of every record."""

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec

from shoecert.core.result import Verdict
from shoecert.evidence.manifest import FORMAT, MANIFEST, RESULT, RUN, UNFINISHED
from shoecert.runs.reader.record_names import SHOE_PREFIX, folder_name
from shoecert_engine.errors import InputError

from .checks import UNKNOWN_FIRMWARE, Check

Problem = Literal["unfinished", "damaged", "newer-format", "future-date", "not-a-check"]
PROBLEMS: dict[Problem, str] = {
    "unfinished": "it did not finish, or is still running",
    "damaged": "it is damaged",
    "newer-format": "it is of a newer format, so upgrade shoecert",
    "future-date": "it is dated in the future, so a clock is wrong",
    "not-a-check": "it is no test of a named shoe on a known order",
}
_CLOCK_SLACK = timedelta(days=1)
_STAMP = re.compile(r"\d{8}-\d{6}")
# Windows would change line ends, and elsewhere a pipe would be waited on.
_TO_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)
_UNREADABLE = (OSError, ValueError, msgspec.DecodeError, RecursionError)
_CHUNK, _MOST_BYTES = 1 << 16, 1 << 23
_MADE_BY_SYSTEMS = ("Thumbs.db", "desktop.ini")

_Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]


class _File(msgspec.Struct, kw_only=True):
    format: int = FORMAT


class _Manifest(_File):
    sha256: dict[str, str]


class _Asked(msgspec.Struct):
    serial: str | None = None


class _Run(_File):
    id: str
    started: Annotated[datetime, msgspec.Meta(tz=True)]
    job: _Asked


class _Source(msgspec.Struct):
    declared: str = "undeclared"


class _Cards(msgspec.Struct):
    expected: _Count


class _Test(msgspec.Struct):
    identity_checked: bool
    trials: _Count
    errors: _Count
    serial: str | None = None
    firmware: str | None = None
    withdrawn: str | None = None


class _Result(_File):
    """The few fields that are needed. `Result` takes several times as long to read."""

    verdict: Verdict
    evidence: list[_Source]
    cards: _Cards | None = None
    shoe_test: _Test | None = None


_Stored = TypeVar("_Stored", bound=_File)


@dataclass
class Unusable:
    record: str
    """Its folder, by its path from the records folder."""
    problem: Problem
    serial: str | None
    """None if it no longer says."""
    time: datetime | None
    folder: str
    """The name of the shoe's folder that it lies in."""

    def __str__(self) -> str:
        return f"{self.record}: {PROBLEMS[self.problem]}"

    def may_be_of(self, serial: str) -> bool:
        if self.serial is None:
            return self.folder.upper() == folder_name(serial).upper()
        return self.serial.upper() == serial.upper()


@dataclass
class Records:
    checks: list[Check] = field(default_factory=list)
    """Oldest first."""
    unusable: list[Unusable] = field(default_factory=list)
    copies: list[str] = field(default_factory=list)
    """Records that repeat another, and are counted once."""
    strays: list[str] = field(default_factory=list)
    """Files and folders that are no record."""


class _Refused(Exception):
    def __init__(self, problem: Problem) -> None:
        self.problem = problem


def read_records(folder: Path, now: datetime, *, only: str | None = None) -> Records:
    """The records folder, or one shoe's. With `only`, just the folder of that serial number is read."""
    if not folder.is_dir():
        state = "is a file" if folder.exists() else "does not exist"
        raise InputError(
            f"the records folder {folder} {state}: run 'shoecert shoe check' first, or name it with --records"
        )
    if _is_record(str(folder)):
        raise InputError(f"{folder} is one run's evidence: name the records folder, which holds each shoe's")
    reader = _Reader(folder, now)
    if only is None:
        reader.read("")
    elif (folder / folder_name(only)).is_dir():
        reader.read_shoe(folder_name(only))
    reader.found.checks.sort(key=lambda check: (check.time, check.record))
    return reader.found


def holds_records(folder: Path) -> bool:
    """Whether it is a records folder or one shoe's, and not one run's evidence."""
    if not folder.is_dir() or _is_record(str(folder)):
        return False
    inside = (each.name for each in folder.iterdir() if each.is_dir())
    return any(name.startswith(SHOE_PREFIX) or _STAMP.match(name) for name in inside)


def _is_record(folder: str) -> bool:
    return any(os.access(f"{folder}/{name}", os.F_OK) for name in (MANIFEST, RESULT, RUN, UNFINISHED))


class _Reader:
    """Paths are strings here: `Path` would add half to the time of a listing."""

    def __init__(self, folder: Path, now: datetime) -> None:
        self.found = Records()
        self._root, self._latest = f"{folder}/", now + _CLOCK_SLACK
        self._ids: set[str] = set()

    def read(self, prefix: str) -> None:
        """A record is known by its name or by its files, so one that was emptied or renamed is still found."""
        with os.scandir(self._root + prefix) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        for entry in entries:
            name = prefix + entry.name
            if not entry.is_dir():
                if not entry.name.startswith(".") and entry.name not in _MADE_BY_SYSTEMS:
                    self.found.strays.append(name)
            elif _STAMP.match(entry.name) or _is_record(entry.path):
                self._record(name)
            elif not prefix and entry.name.startswith(SHOE_PREFIX):
                self.read_shoe(name)
            else:
                self.found.strays.append(name)

    def read_shoe(self, name: str) -> None:
        try:
            self.read(f"{name}/")
        except OSError:
            self.found.unusable.append(Unusable(name, "damaged", None, None, name))

    def _record(self, name: str) -> None:
        try:
            run_id, check = self._check(name)
        except _Refused as refused:
            self.found.unusable.append(self._unusable(name, refused.problem))
            return
        if run_id in self._ids:
            self.found.copies.append(name)
        else:
            self._ids.add(run_id)
            self.found.checks.append(check)

    def _check(self, name: str) -> tuple[str, Check]:
        folder = f"{self._root}{name}/"
        if os.access(folder + UNFINISHED, os.F_OK):
            raise _Refused("unfinished")
        hashes = _load(folder + MANIFEST, _Manifest).sha256
        run = _load(folder + RUN, _Run, hashes.get(RUN, ""))
        result = _load(folder + RESULT, _Result, hashes.get(RESULT, ""))
        test = result.shoe_test
        if not (test and test.serial and test.identity_checked and result.cards):
            raise _Refused("not-a-check")
        if run.started > self._latest:
            raise _Refused("future-date")
        return run.id, Check(
            serial=test.serial,
            firmware=test.firmware or UNKNOWN_FIRMWARE,
            time=run.started,
            verdict=result.verdict,
            withdrawn=test.withdrawn,
            emulator=any(source.declared == "emulator" for source in result.evidence),
            pack=result.cards.expected,
            cards=test.trials,
            errors=test.errors,
            record=name,
        )

    def _unusable(self, name: str, problem: Problem) -> Unusable:
        """Its shoe and its time, from `run.json` if that is as it was sealed, and else from the folders' names."""
        folder = Path(self._root + name).absolute()
        within = folder.parent.name
        with suppress(_Refused):
            digest = _load(f"{folder}/{MANIFEST}", _Manifest).sha256.get(RUN, "")
            run = _load(f"{folder}/{RUN}", _Run, digest)
            return Unusable(name, problem, run.job.serial, run.started, within)
        time = None
        with suppress(ValueError):
            time = datetime.strptime(folder.name[:15], "%Y%m%d-%H%M%S").replace(tzinfo=UTC)
        return Unusable(name, problem, None, time, within)


def _load(path: str, model: type[_Stored], digest: str | None = None) -> _Stored:
    data = b""
    try:
        data = _read(path)
        found = msgspec.json.decode(data, type=model)
        if found.format <= FORMAT and (digest is None or digest == hashlib.sha256(data).hexdigest()):
            return found
    except _UNREADABLE:
        pass
    # A later format may have other fields, so its number is read by itself.
    with suppress(*_UNREADABLE):
        if msgspec.json.decode(data, type=_File).format > FORMAT:
            raise _Refused("newer-format")
    raise _Refused("damaged")


def _read(path: str) -> bytes:
    """In half the time of `Path.read_bytes`."""
    file, data = os.open(path, _TO_READ), b""
    try:
        while len(data) < _MOST_BYTES and (more := os.read(file, _CHUNK)):
            data += more
    finally:
        os.close(file)
    return data
