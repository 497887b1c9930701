"""A finished run, read back from its folder."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from shoecert.core.profile import Profile
from shoecert.core.result import Finding, Result
from shoecert_drivers.text import check_format
from shoecert_engine.errors import InputError

from .details import Details
from .manifest import Damaged, checked_hashes
from .names import DERIVED, FINDINGS, FORMAT, MANIFEST, PROFILE, RESULT, RUN, UNFINISHED
from .references import check_references

_Model = TypeVar("_Model", bound=BaseModel)


class RunRecord(BaseModel):
    """`run.json`: what was run, when, and by which release."""

    format: int = FORMAT
    id: str
    command: str
    shoecert: str
    system: str
    started: str
    finished: str
    details: Details = Details()
    job: dict[str, Any]
    """The command's own job model: all that judging it again needs, beside the profile."""


@dataclass(frozen=True)
class StoredRun:
    path: Path
    record: RunRecord
    result: Result
    profile: Profile | None
    files: dict[str, str]
    """The SHA-256 of each file that the result is worked out from, by name."""

    def findings(self) -> Iterator[Finding]:
        """All of them, where the result has the first 1,000."""
        with (self.path / FINDINGS).open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    yield Finding.model_validate(json.loads(line))
                except (ValueError, RecursionError):
                    raise Damaged(f"Line {number} of {FINDINGS} cannot be read.") from None


def judged_files(hashes: Mapping[str, str]) -> dict[str, str]:
    return {name: hashes[name] for name in sorted(hashes) if name not in DERIVED}


def read_run(folder: Path) -> StoredRun:
    """Raises `Damaged` unless the folder is whole by its manifest and points to nothing outside itself."""
    if not folder.is_dir():
        state = "is a file" if folder.exists() else "does not exist"
        raise InputError(f"{folder} {state}: name the folder that --out wrote, unpacked")
    if not any((folder / name).exists() for name in (MANIFEST, RUN, RESULT, UNFINISHED)):
        raise InputError(f"{folder} is no evidence folder: name the one that holds {MANIFEST}")
    hashes = checked_hashes(folder)
    if missing := sorted({RUN, *DERIVED} - hashes.keys()):
        raise Damaged(*(f"{name} is missing." for name in missing))
    record = _load(folder / RUN, RunRecord)
    check_references(record.job, hashes.keys())
    profile = _load(folder / PROFILE, Profile) if PROFILE in hashes else None
    return StoredRun(folder, record, _load(folder / RESULT, Result), profile, judged_files(hashes))


def open_run(folder: Path) -> StoredRun:
    """As `read_run`, for commands that use a folder and do not judge it."""
    try:
        return read_run(folder)
    except Damaged as damage:
        raise InputError(f"{folder} is not whole: {damage.args[0]} 'shoecert verify' says more") from None


def _load(path: Path, model: type[_Model]) -> _Model:
    try:
        data = json.loads(path.read_bytes(), object_pairs_hook=_once_each)
        if isinstance(data, dict) and type(data.get("format")) is int and data["format"] > FORMAT:
            check_format(data["format"], str(path), FORMAT)
        return model.model_validate(data)
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise Damaged(f"{path.name} cannot be read.") from None


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With a key given twice, a person and a program could read different values."""
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError
    return found
