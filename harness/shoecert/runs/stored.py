"""A finished run, read back from its folder."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from shoecert.core.profile import Profile
from shoecert.core.result import Finding, Result
from shoecert.evidence.manifest import (
    DERIVED,
    MANIFEST,
    PROFILE,
    RESULT,
    RUN,
    UNFINISHED,
    Damaged,
    checked_hashes,
    refuse_later_format,
)
from shoecert_engine.errors import InputError

from .kind import RunRecord, StoredRun
from .registry import KINDS, kind_named

_Model = TypeVar("_Model", bound=BaseModel)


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
    if record.command not in KINDS:
        raise Damaged(f"{RUN} names a command that shoecert does not have.")
    try:
        kind = kind_named(record.command).model_validate(record.job, context=hashes.keys())
    except (ValidationError, RecursionError):
        raise Damaged(f"{RUN} cannot be read.") from None
    profile = _load(folder / PROFILE, Profile) if PROFILE in hashes else None
    return StoredRun(folder, record, kind, _load(folder / RESULT, Result), profile, judged_files(hashes))


def open_run(folder: Path) -> StoredRun:
    """As `read_run`, for commands that use a folder and do not judge it."""
    with _refusing_damage(folder):
        return read_run(folder)


def parts_of(run: StoredRun) -> dict[str, StoredRun]:
    """A job's runs by their folders. Any other run is its own one part, with no name."""
    if run.result.job is None:
        return {"": run}
    # The names in run.json, unlike those in the result, are known to lie inside the folder.
    return {name: open_run(run.path / name) for name in run.kind.parts}


def findings_of(run: StoredRun) -> Iterator[Finding]:
    with _refusing_damage(run.path):
        yield from run.findings()


@contextmanager
def _refusing_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except Damaged as damage:
        raise InputError(f"{folder} is not whole: {damage.args[0]} 'shoecert verify' says more") from None


def _load(path: Path, model: type[_Model]) -> _Model:
    try:
        data = json.loads(path.read_bytes(), object_pairs_hook=_once_each)
        if isinstance(data, dict):
            refuse_later_format(data.get("format"), path)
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
