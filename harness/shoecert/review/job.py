"""Gathers a job's runs into one sealed folder."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from shoecert.core.events import Progress
from shoecert.core.profile import ASSUMED, Profile
from shoecert.core.result import Result
from shoecert.evidence.details import Details
from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.manifest import RUNS
from shoecert.runs.job import JobReport, judge_report
from shoecert.runs.kind import Finished, StoredRun
from shoecert.runs.stored import open_run
from shoecert_engine.errors import InputError

from .sealing import run_and_seal
from .verifying import verify

MOST_RUNS = 40


def report(
    folders: Sequence[Path],
    out: Path,
    profile: Profile | None,
    details: Details | None,
    *,
    pseudonyms: bool,
    progress: Progress,
) -> Result:
    """With no `profile` or `details`, those of the runs are merged."""
    runs = _opened(folders)
    game = _job_profile(runs, profile)
    details = details or _merged_details(runs)
    hide = pseudonyms or details.pseudonyms or any(run.record.details.pseudonyms for run in runs)

    def gather(folder: EvidenceFolder) -> Finished:
        kind = JobReport(
            runs=[f"{RUNS}/{n}-{re.sub('[^a-z]+', '-', run.record.command)}" for n, run in enumerate(runs, 1)]
        )
        with progress("runs to verify", len(runs)) as step:
            for run, name in zip(runs, kind.runs, strict=True):
                # The copy is what is verified, since it is what will be signed.
                found = verify(_copied(run.path, out / name))
                if found.exit_code:
                    why = (found.problems or found.differences)[0]
                    raise InputError(f"{run.path} does not verify: {why} Repeat the run, or leave it out")
                step()
        return Finished(kind, judge_report(kind, out, game, folder.details, folder.findings_file), game)

    return run_and_seal(gather, out, details.model_copy(update={"pseudonyms": hide}))


def _copied(folder: Path, to: Path) -> Path:
    for file in (path for path in folder.rglob("*") if path.is_file()):
        (copy := to / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return to


def _opened(folders: Sequence[Path]) -> list[StoredRun]:
    if len(folders) > MOST_RUNS:
        raise InputError(f"a job holds {MOST_RUNS} runs at most: audit several logs in one run")
    runs: dict[str, StoredRun] = {}
    for run in map(open_run, folders):
        if run.result.job:
            raise InputError(f"{run.path} is a job's report: name the runs in its {RUNS} folder")
        if run.record.id in runs:
            raise InputError(f"{runs[run.record.id].path} and {run.path} are one run: name it once")
        runs[run.record.id] = run
    return list(runs.values())


def _job_profile(runs: Sequence[StoredRun], given: Profile | None) -> Profile:
    played = [(run.path, run.profile) for run in runs if run.profile]
    if given is None and not played:
        raise InputError("no run names a game: add one on the table, or give --profile")
    profile = given or played[0][1]
    for path, other in played:
        if _rulebook(other) != _rulebook(profile):
            raise InputError(
                f"{path} was judged by the rulebook of {other.name}, and the job by that of {profile.name}: "
                "make one report for each game"
            )
        for name, entry in other.settings.items():
            if name in profile.open_settings and entry.origin != ASSUMED:
                profile = profile.with_settings({name: entry.value}, entry.origin)
    return profile


def _rulebook(profile: Profile) -> object:
    """What tells one rulebook from another, whichever release stored it."""
    return profile.version, [(clause.id, clause.text) for clause in profile.clauses]


def _merged_details(runs: Sequence[StoredRun]) -> Details:
    """The first value given of each, with the table's runs before the shoe's. Every deviation is kept."""
    stated = [run.record.details for run in sorted(runs, key=lambda run: run.profile is None)]
    merged = {name: value for details in reversed(stated) for name, value in details if value}
    merged["deviations"] = list(dict.fromkeys(line for details in stated for line in details.deviations))
    # These belong to one run's report, and not to the job's.
    return Details.model_validate(merged | dict.fromkeys(("report_number", "issued", "amends")))
