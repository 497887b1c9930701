"""A file that a command writes beside the evidence."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from shoecert.evidence.folder import check_outside_evidence
from shoecert_engine.errors import InputError


def check_free(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise InputError(f"{path} exists already, and is never overwritten: name a new file")
    check_outside_evidence(path)


@contextmanager
def new_file(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """It is removed again unless it is written to its end."""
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
