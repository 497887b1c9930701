"""The files of an evidence folder: their names, and the list of their hashes."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Set
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from shoecert_drivers.text import check_format

FORMAT = 1
INPUTS, FEATURES, RUNS = "inputs", "features", "runs"
MANIFEST, SIGNATURE, UNFINISHED = "manifest.json", "signature.json", "UNFINISHED.txt"
RUN, PROFILE = "run.json", "profile.json"
RESULT, FINDINGS, JUNIT, REPORT = "result.json", "findings.jsonl", "junit.xml", "report.html"
DERIVED = frozenset({RESULT, FINDINGS, JUNIT, REPORT})
"""What can be worked out again from the rest."""
PDF = "report.pdf"
"""Printed from the report on request. No two prints have the same bytes."""


def holds_evidence(folder: Path) -> bool:
    return (folder / UNFINISHED).exists() or ((folder / MANIFEST).exists() and (folder / RUN).exists())


class Damaged(Exception):
    """A folder is not as it was sealed. The arguments say how."""


def refuse_later_format(version: object, path: Path) -> None:
    """A later release's file is not damage. Any other wrong version is, which the caller finds."""
    if type(version) is int and version > FORMAT:
        check_format(version, str(path), FORMAT)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def manifest_bytes(hashes: Mapping[str, str]) -> bytes:
    """There is one way to write a manifest, so that any change to it shows."""
    return json.dumps({"format": FORMAT, "sha256": dict(sorted(hashes.items()))}, indent=2).encode() + b"\n"


def hash_files(folder: Path, leave_out: Set[str]) -> dict[str, str]:
    return {name: sha256(folder / name) for name, _ in _entries(folder) if name not in leave_out}


def checked_hashes(folder: Path) -> dict[str, str]:
    """The manifest's hashes, once the folder is found to hold those files and nothing else."""
    found = dict(_entries(folder))
    if UNFINISHED in found:
        raise Damaged(f"The run did not finish, or {UNFINISHED} was added: the folder holds no verdict.")
    if links := [name for name, regular in found.items() if not regular]:
        raise Damaged(
            *(f"{name} is a link or a device, and evidence holds plain files only." for name in links)
        )
    if MANIFEST not in found:
        raise Damaged(f"{MANIFEST} is missing.")
    hashes = _read(folder / MANIFEST)
    present = found.keys() - {MANIFEST, SIGNATURE}
    problems = [f"{name} is missing." for name in hashes if name not in present]
    problems += [f"{name} was added." for name in sorted(present - hashes.keys())]
    problems += [f"{n} was changed." for n in hashes if n in present and sha256(folder / n) != hashes[n]]
    if problems:
        raise Damaged(*problems)
    return hashes


def _read(path: Path) -> dict[str, str]:
    written = path.read_bytes()
    try:
        data = json.loads(written)
        version, hashes = data["format"], {name: str(digest) for name, digest in data["sha256"].items()}
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        raise Damaged(f"{MANIFEST} cannot be read.") from None
    refuse_later_format(version, path)
    if written != manifest_bytes(hashes):
        raise Damaged(f"{MANIFEST} was changed, if only in its spacing or line endings.")
    return hashes


def _entries(folder: Path) -> Iterator[tuple[str, bool]]:
    """Each name that is no folder, and whether it is a plain file. Links are not followed."""
    waiting = [""]
    while waiting:
        under = waiting.pop()
        with os.scandir(folder / under) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(f"{under}{entry.name}/")
                else:
                    yield under + entry.name, entry.is_file(follow_symlinks=False)


def check_in_folder(path: str, info: ValidationInfo) -> str:
    """The context is the names of the folder's files. A run that is still being made has none."""
    names = info.context
    if names is not None and path not in names and not any(name.startswith(f"{path}/") for name in names):
        raise Damaged(f"{RUN} names {path[:200]}, which is not in the folder.")
    return path


InFolder = Annotated[str, AfterValidator(check_in_folder)]
"""A file or a folder, by its path from the evidence folder."""
