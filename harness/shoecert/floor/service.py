"""The floor: its tables' runners, the floor file as it changes, and the disk."""

import logging
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from shoecert.evidence.folder import check_outside_evidence
from shoecert.review.sealing import run_and_seal
from shoecert.runs.watch.carrying_on import mend_division
from shoecert.runs.watch.recording import finish_watch
from shoecert_drivers.closable import Closable
from shoecert_engine.errors import InputError

from .alerts import Alert, Alerts
from .data import DataFolder, is_unfinished, kind_of
from .file import FloorFile, load_floor
from .history import History
from .index import Index
from .logs import defect, log
from .status import Changed, TableState, Topic
from .table import Shared, TableRunner

_TICK_SECONDS, _DISK_REMINDER_SECONDS = 0.5, 3600
_SECONDS_TO_START = 2
_SEALERS = 2
"""One long seal should not hold up every other table's."""
MB = 1_000_000


class Floor(Closable):
    """Closing it seals every table's evidence."""

    def __init__(self, path: Path, data: Path, *, reindex: bool = False) -> None:
        self._path, self._seen = path, _contents(path)
        self._loaded = self._seen
        self.file = load_floor(path)
        self.file_problem: str | None = None
        """Why the floor file, as it is now, was not taken."""
        self.runners: dict[str, TableRunner] = {}
        self.listeners: list[Changed] = []
        self.started, self.free_bytes = time.time(), 0
        self._retired: dict[str, TableRunner] = {}
        self._disk_alerted: float | None = None
        self._stopping = threading.Event()
        with ExitStack() as stack:
            self.data = _claim(data, stack)
            try:
                self.index = stack.enter_context(Index(self.data.index, anew=reindex))
            except sqlite3.Error as error:
                raise InputError(f"the index {self.data.index} cannot be written ({error})") from None
            self.history = History(self.data, self.index)
            self.alerts = stack.enter_context(Alerts())
            sealers = stack.enter_context(ThreadPoolExecutor(_SEALERS, "sealer"))
            self._shared = Shared(self.data, self.history, sealers)
            self._stack = stack.pop_all()
        self._apply(self.file)
        self._look_at_disk()
        self._threads = [
            threading.Thread(target=each, daemon=True) for each in (self._keep_house, self._catch_up)
        ]
        for thread in self._threads:
            thread.start()
        # Or the first page would show sound links as down.
        deadline, states = (
            time.monotonic() + _SECONDS_TO_START,
            [each.state for each in self.runners.values()],
        )
        while time.monotonic() < deadline and any(each.status.is_starting for each in states):
            time.sleep(0.01)

    @property
    def is_sound(self) -> bool:
        """Whether every thread that should run does. A table's dead link is not the service's ill health."""
        return (
            self._threads[0].is_alive()
            and self.alerts.is_alive
            and all(each.is_alive for each in self.runners.values())
        )

    @property
    def disk_is_low(self) -> bool:
        return self.free_bytes < self.file.keys.min_free_mb * MB

    @property
    def all_sealed(self) -> bool:
        return all(each.state.all_sealed for each in (*self.runners.values(), *self._retired.values()))

    def acknowledge(self, ids: Iterable[str], name: str, note: str) -> None:
        found = [*filter(None, map(self.index.finding, ids))]
        self.history.acknowledge((each.id for each in found), name, note)
        log("acknowledged", findings=len(found), name=name)
        for table in {each.table or "" for each in found}:
            self._changed("findings", table)

    def close(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()
        runners = [*self.runners.values(), *self._retired.values()]
        for runner in runners:
            runner.stop()
        for runner in runners:
            runner.join()
        self._stack.close()

    def _changed(self, topic: Topic, table: str) -> None:
        for listener in self.listeners:
            listener(topic, table)

    def _apply(self, file: FloorFile) -> None:
        """A table that is as it was goes on undisturbed."""
        self.file, self.alerts.webhook = file, file.keys.webhook
        old, runners = dict(self.runners), {}
        for table in file.tables:
            if table.name in old and old[table.name].table == table:
                runners[table.name] = old.pop(table.name)
        for runner in old.values():
            runner.stop()
        self._retired |= old
        for table in file.tables:
            if table.name not in runners:
                before = self._retired.pop(table.name, None)
                state = before.state if before else TableState(table, self.index, self.alerts, self._changed)
                runners[table.name] = TableRunner(table, state, self._shared, before)
        self.runners = {table.name: runners[table.name] for table in file.tables}
        self._changed("floor", "")

    def _catch_up(self) -> None:
        self._guarded(self._seal_former_tables)
        if self._guarded(lambda: self.history.catch_up(self._stopping.is_set)):
            self._changed("floor", "")

    def _seal_former_tables(self) -> None:
        """What a crash left of a table that the floor file no longer names."""
        homes = {self.data.home(name) for name in self.runners}
        for run in self.data.runs():
            if run.parent not in homes and kind_of(run) in ("watch", "planned") and is_unfinished(run):
                try:
                    mend_division(run.parent)
                    run_and_seal(finish_watch, run, resume=True)
                except (InputError, OSError) as error:
                    log("not sealed", logging.ERROR, run=self.data.name_of(run), why=str(error))

    def _keep_house(self) -> None:
        while not self._stopping.wait(_TICK_SECONDS):
            for chore in (self._look_at_file, self._look_at_disk, self.alerts.tick):
                self._guarded(chore)

    def _guarded(self, chore: Callable[[], object]) -> bool:
        try:
            chore()
        except Exception as error:
            log("defect", logging.ERROR, defect=defect(error))
            return False
        return True

    def _look_at_file(self) -> None:
        before, self._seen = self._seen, _contents(self._path)
        # It must be the same at two looks, since an editor may be half-way through saving it.
        if self._seen != before or self._seen == self._loaded:
            return
        self._loaded = self._seen
        try:
            if self._seen and not self._seen[1].strip():
                raise InputError("it is empty, as a save that failed leaves it")
            file = load_floor(self._path)
        except InputError as error:
            self.file_problem = str(error)
            text = f"The changed floor file was not taken, and the tables are watched as before: {error}"
            self.alerts.send(Alert(None, "floor-file", text))
            self._changed("floor", "")
        else:
            self.file_problem = None
            self._apply(file)
            log("floor file taken", tables=len(file.tables))

    def _look_at_disk(self) -> None:
        was_low, now = self._disk_alerted is not None, time.monotonic()
        with suppress(OSError):
            self.free_bytes = shutil.disk_usage(self.data.path).free
        if not self.disk_is_low:
            self._disk_alerted = None
        elif self._disk_alerted is None or now - self._disk_alerted >= _DISK_REMINDER_SECONDS:
            self._disk_alerted = now
            text = (
                f"The data folder's disk has {self.free_bytes // MB:,} MB free. If it fills, recording stops."
            )
            self.alerts.send(Alert(None, "disk-low", text))
        if was_low != self.disk_is_low:
            self._changed("floor", "")


def _contents(path: Path) -> tuple[int, bytes] | None:
    """With its time, so that saving it unchanged takes in a changed profile or mapping."""
    try:
        return path.stat().st_mtime_ns, path.read_bytes()
    except OSError:
        return None


def _claim(path: Path, stack: ExitStack) -> DataFolder:
    data = DataFolder(path)
    check_outside_evidence(data.index)
    try:
        # Its journals hold the cards of rounds in play.
        data.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        stack.enter_context(FileLock(data.lock, timeout=0, thread_local=False))
        shutil.rmtree(data.uploads, ignore_errors=True)
    except Timeout:
        raise InputError(
            f"--data {path} is in use by another 'shoecert serve': stop that, or name another"
        ) from None
    except OSError as error:
        raise InputError(
            f"--data {path} cannot be written ({error.strerror}): choose another folder"
        ) from None
    return data
