"""Finds the one round that the user names."""

from dataclasses import dataclass

from shoecert.core.events import Progress
from shoecert.core.reasons import counted
from shoecert.judge.verdict import RoundVerdict
from shoecert.runs.kind import StoredRun
from shoecert_drivers.logs.records import LogEntry
from shoecert_engine.errors import InputError

_LISTED = 10


@dataclass(frozen=True)
class RoundName:
    name: str
    """`ROUND`, `SHOE/ROUND`, or a source such as `rounds.jsonl:3`."""
    table: str | None = None
    nth: int | None = None
    """Which of several matches, from 1."""

    def matches(self, entry: LogEntry) -> bool:
        named = self.name in (entry.round, entry.source) or (
            entry.shoe is not None and self.name == f"{entry.shoe}/{entry.round}"
        )
        return named and self.table in (None, entry.table)


def label(entry: LogEntry) -> str:
    if entry.round is None:
        return entry.source
    name = entry.round if entry.shoe is None else f"{entry.shoe}/{entry.round}"
    return name if entry.table is None else f"{name} of table {entry.table}"


def find_round(run: StoredRun, wanted: RoundName, progress: Progress) -> RoundVerdict:
    _check_kind(run)
    candidates: list[str] = []
    found = first = last = None
    count = 0
    with progress("rounds searched", None) as step:
        for verdict in run.kind.rounds(run, wanted.matches):
            step()
            first, last = first or verdict.entry, verdict.entry
            if not wanted.matches(verdict.entry):
                continue
            count += 1
            found = verdict
            if count == wanted.nth:
                return found
            if count <= _LISTED:
                candidates.append(f"({count}) {label(last)[:80]} at {last.source[:80]}")
    if found is None:
        asked = repr(wanted.name[:80]) + (f" of table {wanted.table[:80]!r}" if wanted.table else "")
        if first is None or last is None:
            raise InputError(f"{run.path} holds no rounds at all, so there is no round {asked} to show")
        raise InputError(
            f"{run.path} has no round {asked}: the rounds it judged run from {label(first)[:80]} to {label(last)[:80]}"
        )
    if count == 1 and wanted.nth is None:
        return found
    more = f"; and {count - _LISTED:,} more" if count > _LISTED else ""
    raise InputError(
        f"{wanted.name[:80]!r} names {counted(count, 'round')}: {'; '.join(candidates)}{more}. "
        f"Choose one with SHOE/ROUND, --table, or --nth 1 to {count}"
    )


def _check_kind(run: StoredRun) -> None:
    if run.result.job is not None:
        folders = [str(run.path / each.folder) for each in run.result.job.runs]
        runs = ", ".join(folders[:_LISTED]) + ", ..." * (len(folders) > _LISTED)
        raise InputError(f"{run.path} is a job's report, and rounds are in its runs: name one of {runs}")
    if not run.kind.has_rounds:
        what = "a spec run with no table" if run.record.command == "spec run" else f"'{run.record.command}'"
        raise InputError(
            f"{run.path} is from {what}, which keeps no rounds: show takes an audit, a watch or a "
            "spec run --table, and 'shoecert export' lists the findings of any run"
        )
