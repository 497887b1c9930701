"""The file that marks a folder as unfinished. Its lock makes a run the folder's one writer.

The system lifts the lock when a process dies, and the file goes when the folder is sealed.
"""

import os
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO, Self

from shoecert_drivers.closable import Closable
from shoecert_engine.errors import InputError

from .manifest import UNFINISHED

_TEXT = b"This run did not finish. The folder holds what it received, and no verdict.\n"


class Marker(Closable):
    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path, self._file = path, file

    @classmethod
    def create(cls, folder: Path) -> Self:
        """Raises `FileExistsError` for all but one of the runs that try at once."""
        path = folder / UNFINISHED
        marker = cls(path, path.open("xb", buffering=0))
        with ExitStack() as undo:
            undo.callback(marker.remove)
            _lock(marker._file, wait=True)
            marker._file.write(_TEXT)
            undo.pop_all()
        return marker

    @classmethod
    def take_over(cls, folder: Path) -> Self:
        """From a run that has died."""
        path = folder / UNFINISHED
        marker = cls(path, path.open("r+b", buffering=0))
        # It may have been removed between the opening and the locking.
        if _lock(marker._file) and path.exists():
            return marker
        marker.close()
        raise _being_written(folder)

    def remove(self) -> None:
        if os.name == "nt":
            self.close()  # Windows deletes no file that is open.
        self._path.unlink()
        self.close()

    def close(self) -> None:
        self._file.close()


def check_no_writer(folder: Path) -> None:
    path = folder / UNFINISHED
    with suppress(OSError):
        if not path.is_symlink() and path.is_file():
            with path.open("rb") as file:
                if not _lock(file):
                    raise _being_written(folder)


def _lock(file: BinaryIO, *, wait: bool = False) -> bool:
    from filelock import lock_descriptor  # Only a run that is kept pays for loading it.

    return lock_descriptor(file.fileno(), blocking=wait)


def _being_written(folder: Path) -> InputError:
    return InputError(f"{folder} is in use by a run that is still going: wait for it to end, or stop it")
