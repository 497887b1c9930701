"""Runs one table on a thread of its own: its watch, from folder to folder, and its operator's sessions."""

import logging
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from shoecert.core.events import EndOfInput, Event
from shoecert.evidence.folder import evidence_folder
from shoecert.review.sealing import run_and_seal
from shoecert.runs.watch.carrying_on import divide, is_position_in, mend_division, save_position
from shoecert.runs.watch.recording import STARTED, Begun, Recording, WatchOptions, finish_watch
from shoecert.runs.watch.run import Watch
from shoecert_drivers.text import printable
from shoecert_engine.errors import InputError

from . import sessions
from .cutting import Cutter
from .data import DataFolder, Kind, is_unfinished, kind_of, runs_in
from .file import Table
from .history import History
from .logs import defect, log
from .status import TableState
from .tablet import Session

_RETRY_SECONDS, _WORK_SECONDS, _LONGEST_REST = 2.0, 0.01, 0.1
_LONGEST_FIELD = 100


@dataclass(frozen=True)
class Shared:
    """What the tables of a floor have in common."""

    data: DataFolder
    history: History
    sealers: Executor


class TableRunner:
    def __init__(
        self, table: Table, state: TableState, shared: Shared, after: "TableRunner | None" = None
    ) -> None:
        """It starts once the runner that it comes `after` has let go of the links."""
        self.table, self.state, self._shared = table, state, shared
        self.session: Session | None = None
        self._home, self._position = shared.data.home(table.name), shared.data.position(table.name)
        self._leaving, self._wanted = threading.Event(), threading.Event()
        """`_wanted` is set when the watch is to let go of the links, for a session or for good."""
        self._starting = threading.Lock()
        self._checklist: threading.Thread | None = None
        self._thread = threading.Thread(
            target=self._run, args=(after,), name=f"table {table.name}", daemon=True
        )
        self._thread.start()

    def stop(self) -> None:
        with self._starting:
            self._leaving.set()
            self._wanted.set()
            if self.session and not self.session.is_over:
                self.session.end()

    def join(self) -> None:
        self._thread.join()

    @property
    def is_alive(self) -> bool:
        return self._thread.is_alive()

    def offers(self) -> dict[Kind, str | None]:
        """Each kind of session, and why it cannot be had."""
        shoe = self.table.shoe
        return {
            "shoe-check": None
            if shoe and shoe.is_live
            else "The floor file names no port for this table's shoe.",
            "planned": None if self.table.plan else "The floor file names no plan for this table.",
            "checklist": None,
        }

    def begin(self, kind: Kind, fields: dict[str, str], resumes: Path | None = None) -> None:
        fields = {key: printable(text.strip()) for key, text in fields.items()}
        if why_not := self.offers()[kind]:
            raise InputError(why_not)
        if kind == "shoe-check" and not (fields.get("serial") and fields.get("firmware")):
            raise InputError("give the shoe's serial number and its firmware version")
        if any(len(text) > _LONGEST_FIELD for text in fields.values()):
            raise InputError(f"a name or a number takes {_LONGEST_FIELD} characters at most")
        with self._starting:
            if self._leaving.is_set() or (self.session and not self.session.is_over):
                raise InputError("this table has a session already: finish that first")
            session = self.session = Session(kind, self.state.session_changed, fields, resumes)
            log("session started", table=self.table.name, kind=kind)
            if kind == "checklist":
                self._checklist = threading.Thread(target=self._hold, args=(session,), daemon=True)
                self._checklist.start()
            else:
                self._wanted.set()
        self.state.session_changed()

    def dismiss(self) -> None:
        with self._starting:
            if self.session and self.session.is_over:
                self.session = None
        self.state.session_changed()

    def _run(self, after: "TableRunner | None") -> None:
        if after:
            after.join()
        self._guarded(self._recover)
        while not self._leaving.is_set():
            with self._starting:
                session = self.session if self._wanted.is_set() and not self._leaving.is_set() else None
                if session:
                    self._wanted.clear()
            if session:
                self._hold(session)
            elif not self._guarded(self._watch):
                self._wanted.wait(_RETRY_SECONDS)
        if self._checklist:
            self._checklist.join()
        self._guarded(self._end_all)
        self.state.stand_by("stopped")

    def _guarded(self, work: Callable[[], object]) -> bool:
        """Whatever goes wrong at one table is that table's problem alone."""
        try:
            work()
        except (InputError, OSError, sqlite3.Error) as error:
            self.state.fail(str(error))
        except Exception as error:
            log("defect", logging.ERROR, table=self.table.name, defect=defect(error))
            self.state.fail(f"a defect in shoecert stopped the watch ({defect(error)})")
            # The same input would stop it again.
            with suppress(Exception):
                self._end_all()
        else:
            return True
        return False

    def _unfinished(self, *kinds: Kind) -> list[Path]:
        name_of = self._shared.data.name_of
        # In this order, since a folder may be sealed between the two looks.
        runs = [run for run in runs_in(self._home) if not self.state.is_closed(name_of(run))]
        return [run for run in runs if kind_of(run) in kinds and is_unfinished(run)]

    def _recover(self) -> None:
        """Take up a session that a crash cut short."""
        for run in self._unfinished("checklist")[-1:]:
            self.begin("checklist", {}, run)
        for run in self._unfinished("planned")[-1:]:
            if self.table.plan and self._can_resume(run, self._options(resume=True)):
                with suppress(
                    InputError
                ):  # A table has one session at a time, so this one is sealed as it is.
                    self.begin("planned", {}, run)

    def _options(self, *, resume: bool, until: Callable[[], bool] = lambda: False) -> WatchOptions:
        table = self.table
        assert table.keys.log is not None
        # A capture is read from its start, so its log must be too.
        goes_on = (not table.shoe or table.shoe.is_live) and is_position_in(self._position, table.keys.log)
        return table.watch_options(resume=resume, position=self._position if goes_on else None, until=until)

    def _can_resume(self, run: Path, options: WatchOptions) -> bool:
        try:
            begun = Begun.read(run)
            begun.check_same(run, options, self.table.profile)
        except InputError:
            return False
        is_last = run == [each for each in runs_in(self._home) if kind_of(each) != "checklist"][-1]
        return is_last and all(
            begun.job.bench.get(key) == self.table.bench.get(key) for key in ("log", "shoe")
        )

    def _end_all(self, but: Path | None = None) -> None:
        """Send each folder that no longer records to be sealed."""
        mend_division(self._home)
        recorded = [each for each in runs_in(self._home) if kind_of(each) != "checklist"]
        for run in self._unfinished("watch", "planned"):
            if run == but:
                continue
            if not (run / STARTED).is_file() or not (run / STARTED).stat().st_size:
                shutil.rmtree(run)  # That file is written before anything is read.
                continue
            if run == recorded[-1]:
                with suppress(InputError):  # Sealing says what is wrong with it.
                    save_position(run, self._position)
            self._seal_later(run)

    def _seal_later(self, run: Path) -> None:
        self.state.close(self._shared.data.name_of(run))
        self._shared.sealers.submit(self._seal, run)

    def _seal(self, run: Path) -> None:
        try:
            run_and_seal(finish_watch, run, resume=True)
            self._take_in(run)
        except Exception as error:
            self.state.not_sealed(self._shared.data.name_of(run), _why(error))

    def _take_in(self, run: Path) -> None:
        stored, news = self._shared.history.add(run, self.table.name)
        self.state.sealed(self._shared.data.name_of(run), stored.result, news)

    def _watch(self) -> None:
        table, data = self.table, self._shared.data
        cutter: Cutter | None = None

        worked = time.thread_time()

        def until() -> bool:
            nonlocal worked
            self.state.tick()
            if cutter and cutter.is_done():
                return True
            # Python runs one thread at a time, so a table in a flood rests for as long as it has worked.
            if (spent := time.thread_time() - worked) > _WORK_SECONDS:
                self._wanted.wait(min(spent, _LONGEST_REST))
                worked = time.thread_time()
            if self._wanted.is_set():
                raise EndOfInput
            return False

        mend_division(self._home)
        options = self._options(resume=True, until=until)
        resumed = next(
            (run for run in self._unfinished("watch")[-1:] if self._can_resume(run, options)), None
        )
        self._end_all(but=resumed)
        options, path = (
            self._options(resume=bool(resumed), until=until),
            resumed or data.new_run(table.name, "watch"),
        )
        with ExitStack() as held, ExitStack() as links:
            folder = held.enter_context(evidence_folder(path, table.details, resume=options.resume))
            recording = Recording(options, table.profile, folder, links)
            log("watch resumed" if resumed else "watch started", table=table.name, run=data.name_of(path))
            goes_on = options.resume or options.position is not None
            try:
                while True:
                    live = self.state.follow(table, data.name_of(path), "watching", goes_on=goes_on)
                    goes_on = False
                    cutter = Cutter(table, recording, live, self.state.is_rushed)
                    Watch(table.profile, options, recording, self.state.hear, None).run()
                    assert cutter.division is not None
                    recording.journal.close()
                    divide(path, following := data.new_run(table.name, "watch"), cutter.division)
                    held.close()
                    self._seal_later(path)
                    path = following
                    recording.carry_on_in(held.enter_context(evidence_folder(path, resume=True)))
            except EndOfInput:
                if recording.listener:
                    recording.listener.finish("the watch ended")

    def _hold(self, session: Session) -> None:
        try:
            if run := self._session_run(session):
                session.run = self._shared.data.name_of(run)
                self._take_in(run)
        except Exception as error:
            session.problem = _why(error)
            log(
                "session failed", logging.ERROR, table=self.table.name, kind=session.kind, why=session.problem
            )
        session.finish()

    def _session_run(self, session: Session) -> Path | None:
        table, data = self.table, self._shared.data
        if session.kind == "checklist":
            sessions.checklist(
                table, session, out := session.resumes or data.new_run(table.name, "checklist")
            )
            return out
        self._end_all(but=session.resumes)
        if session.kind == "shoe-check":
            self.state.stand_by("shoe check")
            return sessions.shoe_check(table, session, data)
        out = session.resumes or data.new_run(table.name, "planned")

        def until() -> bool:
            self.state.tick()
            if session.is_ending:
                raise EndOfInput
            return False

        def emit(event: Event) -> None:
            self.state.hear(event)
            session(event)

        options = self._options(resume=bool(session.resumes), until=until)
        options = replace(options, plan=table.plan, from_end=options.position is None)
        self.state.follow(table, data.name_of(out), "planned shoe")
        sessions.planned_shoe(table, session, out, options, emit, self._position)
        return out


def _why(error: Exception) -> str:
    return str(error) if isinstance(error, InputError | OSError) else defect(error)
