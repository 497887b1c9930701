"""A file that a command writes beside the evidence."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TextIO

from shoecert.evidence.folder import check_outside_evidence
from shoecert_engine.errors import InputError

FOR_EXCEL = "utf-8-sig"
"""Excel reads a CSV file as UTF-8 only if it starts with the byte-order mark."""


def free_path(stem: str, suffix: str = "") -> Path:
    """The name as it is, or else with the first number from 2 that makes it new."""
    paths = (Path(stem + f"-{number}" * (number > 1) + suffix) for number in count(1))
    return next(path for path in paths if not path.exists())


def check_free(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise InputError(f"{path} exists already, and is never overwritten: name a new file")
    check_outside_evidence(path)


@contextmanager
def new_file(path: Path | None, encoding: str = "utf-8") -> Iterator[TextIO]:
    """It is removed again unless it is written to its end. With no path, stdout takes its place."""
    if path is None:
        yield sys.stdout
        return
    check_free(path)
    if not path.parent.exists():
        path.parent.mkdir(parents=True)
    file = path.open("x", encoding=encoding, newline="")
    try:
        with file:
            yield file
    except BaseException:
        path.unlink()
        raise
