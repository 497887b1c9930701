"""Keeps a feed's rounds once they are put together, since an audit may go through them many times."""

import pickle
import tempfile
import weakref
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import IO

from shoecert_engine.errors import InputError

from ...batches import batched
from ..records import RawRound

_BATCH = 64


class KeptRounds:
    """Call it for each pass. A log whose rounds have no timeline is as quick to read again."""

    def __init__(self, read: Callable[[], Iterator[RawRound]]) -> None:
        self._read = read
        self._file: IO[bytes] | None = None
        self._starts: list[int] = []

    def __call__(self) -> Iterator[RawRound]:
        if self._file is None:
            rounds = self._read()
            first = list(islice(rounds, _BATCH))
            if not any(
                isinstance(raw, tuple) and isinstance(raw[1], dict) and "timeline" in raw[1] for raw in first
            ):
                return chain(first, rounds)
            self._file = self._written(chain(first, rounds))
        return self._from(self._file)

    def _written(self, rounds: Iterator[RawRound]) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        self._starts = []
        for batch in batched(rounds, _BATCH):
            self._starts.append(file.tell())
            try:
                pickle.dump(batch, file)
                file.flush()
            except OSError as error:
                raise InputError(
                    f"the log's rounds could not be kept ({error.strerror}): free some temporary space"
                ) from None
        return file

    def _from(self, file: IO[bytes]) -> Iterator[RawRound]:
        for start in self._starts:
            file.seek(start)  # One pass may run inside another.
            yield from pickle.load(file)
