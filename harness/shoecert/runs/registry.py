"""Every kind of run, by the command that `run.json` names."""

from pkgutil import resolve_name

from .kind import RunKind

# Named and not imported: one kind needs SciPy and another pytest, and most commands need neither.
KINDS = {
    "audit": "shoecert.runs.audit:AuditRun",
    "watch": "shoecert.runs.watch.judging:WatchRun",
    "spec run": "shoecert.runs.suite.inputs:SuiteRun",
    "spec run --shoe": "shoecert.runs.firmware.judging:FirmwareRun",
    "checklist": "shoecert.runs.checklist.judging:ChecklistRun",
    "shoe test": "shoecert.runs.reader.judging:ReaderRun",
    "stats": "shoecert.runs.stats.run:StatsRun",
    "rtp": "shoecert.runs.returns:ReturnsRun",
    "report": "shoecert.runs.job.judging:JobReport",
}


def kind_named(command: str) -> type[RunKind]:
    kind: type[RunKind] = resolve_name(KINDS[command])
    return kind
