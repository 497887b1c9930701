"""Keeps the index in step with the sealed folders and the acknowledgements, which are the record."""

import json
import logging
import threading
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path

from shoecert.core.result import Example, Finding
from shoecert.evidence.folder import now
from shoecert.judge.tally import example_of
from shoecert.runs.kind import StoredRun
from shoecert.runs.stored import open_run
from shoecert_drivers.journal import JournalWriter, Mark, read_journal
from shoecert_drivers.text import printable
from shoecert_engine.errors import InputError

from .data import DataFolder, is_unfinished, kind_of
from .holding import Hold, hold_on, may_name_a_later_card
from .index import Acknowledgement, Entry, Index, Run, ids_of
from .logs import log

_ACKNOWLEDGED = "acknowledged"
_FINDINGS_OF_A_CHECK = 8
"""A bad deck gives one for each card, and its report has them all."""
LONGEST_NOTE, LONGEST_NAME = 2000, 100


class History:
    def __init__(self, data: DataFolder, index: Index) -> None:
        self._data, self._index = data, index
        self._writing = threading.Lock()
        path = data.acknowledgements
        for entry in read_journal(path) if path.exists() and path.stat().st_size else ():
            if isinstance(entry, Mark) and entry.kind == _ACKNOWLEDGED:
                said = json.loads(entry.text)
                index.acknowledge(
                    [
                        Acknowledgement(id_, said["time"], said["name"], said["note"])
                        for id_ in said["findings"]
                    ]
                )

    def acknowledge(self, ids: Iterable[str], name: str, note: str) -> None:
        name, note, ids = printable(name.strip()), printable(" ".join(note.split())), [*ids]
        if not note:
            raise InputError("write a note: what was done about it, or why nothing need be")
        if len(note) > LONGEST_NOTE or len(name) > LONGEST_NAME:
            raise InputError(f"a note takes {LONGEST_NOTE:,} characters at most, and a name {LONGEST_NAME}")
        path, time = self._data.acknowledgements, now()
        with self._writing:
            if path.exists() and not path.stat().st_size:
                path.unlink()  # The disk was full when it was begun.
            journal = (
                JournalWriter.resume(path, stopped=False) if path.exists() else JournalWriter.create(path, {})
            )
            with journal:
                said = {"findings": ids, "time": time, "name": name, "note": note}
                journal.mark("console", _ACKNOWLEDGED, json.dumps(said))
        self._index.acknowledge([Acknowledgement(id_, time, name, note) for id_ in ids])

    def add(self, folder: Path, table: str | None = None) -> tuple[StoredRun, list[str]]:
        """Gives the run, and the ids of its findings that were not known. A shoe check does not name its `table`."""
        stored, name = open_run(folder), self._data.name_of(folder)
        result, record = stored.result, stored.record
        started, finished = (
            datetime.fromisoformat(each).timestamp() for each in (record.started, record.finished)
        )
        hold, test = hold_on(stored, finished), result.shoe_test
        run = Run(
            name,
            table or getattr(stored.kind, "bench", {}).get("table"),
            kind_of(folder),
            started,
            finished,
            result.verdict,
            result.rounds,
            result.findings_total,
            test.serial if test else None,
            [each.text for each in result.reasons_at("blocking", "gap", "routine")],
            hold,
        )
        examples = _examples(stored)

        def entry(id_: str, finding: Finding) -> Entry:
            example = examples.get((finding.source, finding.round))
            if may_name_a_later_card(finding):
                return Entry(id_, finding, example, hold)
            # A log with no money has nothing to show that its last round is over.
            unsure = result.log_lacks or finding.kind == "scenario"
            return Entry(
                id_,
                finding,
                example and example.model_copy(update={"shoe_read": None}),
                hold if unsure else Hold(),
            )

        findings = result.findings[:_FINDINGS_OF_A_CHECK] if test else result.findings
        entries = [*map(entry, ids_of(name, findings), findings)]
        work = result.dealing.dealers if result.dealing and run.kind == "watch" else {}
        return stored, self._index.put_run(run, entries, work)

    def catch_up(self, stopping: Callable[[], bool]) -> None:
        """Add the sealed folders that the index lacks, newest first, and forget those that are gone."""
        known = self._index.run_names()
        there = {self._data.name_of(path): path for path in self._data.runs()}
        self._index.forget(known - there.keys())
        added = 0
        for name in sorted(there.keys() - known, key=lambda name: there[name].name, reverse=True):
            if stopping():
                return
            if is_unfinished(there[name]) or self._index.run(name):
                continue
            try:
                self.add(there[name])
                added += 1
            except (InputError, OSError, ValueError) as error:
                log("run not indexed", logging.WARNING, run=name, why=str(error))
        log("index up to date", added=added, gone=len(known - there.keys()))


def _examples(run: StoredRun) -> dict[tuple[str, str | None], Example]:
    """A result keeps only its first rounds with findings whole."""
    kept: dict[tuple[str, str | None], Example] = {(e.source, e.round): e for e in run.result.examples}
    wanted = {
        (f.source, f.round) for f in run.result.findings if f.round and f.kind != "record"
    } - kept.keys()
    for verdict in run.kind.rounds(run) if wanted else ():
        key = verdict.entry.source, verdict.entry.round
        if key in wanted and (example := example_of(verdict, run.rules_as_read)):
            kept[key] = example
    return kept
