"""Judges a stored run again, from its folder alone. No table is started and no port opened."""

from collections.abc import Callable
from pathlib import Path

from shoecert.core.profile import Profile
from shoecert.core.result import Result
from shoecert.evidence.manifest import Damaged
from shoecert.evidence.names import PROFILE, RUN
from shoecert.evidence.stored import StoredRun


def recompute(run: StoredRun, findings_file: Path) -> Result:
    """`findings_file` is written only by the commands that can have more findings than a result holds."""
    if run.record.command not in _JUDGES:
        raise Damaged(f"{RUN} names a command that shoecert does not have.")
    return _JUDGES[run.record.command](run, findings_file)


def _profile(run: StoredRun) -> Profile:
    if run.profile is None:
        raise Damaged(f"{PROFILE} is missing.")
    return run.profile


def _audit(run: StoredRun, findings_file: Path) -> Result:
    from shoecert.runs.audit import AuditJob, judge_job

    return judge_job(AuditJob.model_validate(run.record.job), run.path, _profile(run), findings_file)


def _watch(run: StoredRun, findings_file: Path) -> Result:
    from shoecert.runs.watch.judging import WatchJob, check_log_against_journal, judge_watch

    job = WatchJob.model_validate(run.record.job)
    check_log_against_journal(job, run.path)
    return judge_watch(job, run.path, _profile(run), findings_file)


def _firmware(run: StoredRun, _: Path) -> Result:
    from shoecert.runs.firmware.judging import FirmwareJob, judge_firmware

    return judge_firmware(FirmwareJob.model_validate(run.record.job), run.path)


def _spec_run(run: StoredRun, findings_file: Path) -> Result:
    from shoecert.runs.suite.inputs import SpecJob
    from shoecert.runs.suite.run import judge_again

    return judge_again(SpecJob.model_validate(run.record.job), run.path, _profile(run), findings_file)


def _checklist(run: StoredRun, _: Path) -> Result:
    from shoecert.runs.checklist.judging import ChecklistJob, judge_checklist

    return judge_checklist(ChecklistJob.model_validate(run.record.job), run.path, _profile(run))


def _shoe_test(run: StoredRun, findings_file: Path) -> Result:
    from shoecert.runs.reader.judging import ShoeJob, judge_shoe

    return judge_shoe(ShoeJob.model_validate(run.record.job), run.path, findings_file)


def _stats(run: StoredRun, _: Path) -> Result:
    from shoecert.runs.stats.run import StatsJob, judge_stats

    return judge_stats(StatsJob.model_validate(run.record.job), run.path, _profile(run))


def _report(run: StoredRun, findings_file: Path) -> Result:
    from shoecert.runs.job.judging import ReportJob, judge_report

    job = ReportJob.model_validate(run.record.job)
    return judge_report(job, run.path, _profile(run), run.record.details, findings_file)


_JUDGES: dict[str, Callable[[StoredRun, Path], Result]] = {
    "audit": _audit,
    "watch": _watch,
    "spec run": _spec_run,
    "spec run --shoe": _firmware,
    "checklist": _checklist,
    "shoe test": _shoe_test,
    "stats": _stats,
    "report": _report,
}
