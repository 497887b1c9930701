"""What is still not checked after all of a job's runs, short of what rules out a PASS."""

from collections.abc import Iterator

from shoecert.core.profile import Profile
from shoecert.core.reasons import Reason, gap, routine
from shoecert.core.result import Job
from shoecert.runs.kind import StoredRun

_NOT_THE_TABLE = {"emulator": "ran on an emulator", "engine": "ran on the reference engine alone"}


def remaining_gaps(runs: dict[str, StoredRun], profile: Profile, job: Job) -> Iterator[Reason]:
    for name, run in runs.items():
        if why := _NOT_THE_TABLE.get(run.basis):
            yield gap(
                "not-the-table",
                "The run {run} {how}, and counts toward no clause.",
                run=short_name(name),
                how=why,
            )
        elif lacks := run.result.log_lacks:
            text = "The run {run} is a partial audit: its log has no {lacks}."
            yield gap("partial-run", text, run=short_name(name), lacks=" and no ".join(lacks))
    of_table = [run for run in runs.values() if run.basis == "table"]
    tables = sorted({table for run in of_table for table in run.result.tables or ()})
    if len(tables) > 1:
        text = "Each of the {count} tables by itself: the clause matrix pools {tables}."
        yield gap("tables-pooled", text, count=len(tables), tables=tables[:20])
    said_by: dict[str, list[str]] = {}
    for name, run in runs.items():
        for line in () if run.basis in _NOT_THE_TABLE else run.result.not_checked:
            said_by.setdefault(line, []).append(short_name(name))
    for line, names in said_by.items():
        yield routine("in-a-run", "In {runs}: {line}", runs=names, line=line)


def short_name(folder: str) -> str:
    return folder.rpartition("/")[2]
