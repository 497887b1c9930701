"""Gathers a job's runs into one sealed folder."""

import re
import shutil
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from shoecert.core.events import Progress
from shoecert.core.profile import Profile
from shoecert.core.result import Result
from shoecert.evidence.details import Details
from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.manifest import RUNS, Damaged
from shoecert.review.sealing import run_and_seal
from shoecert.review.verifying import verify
from shoecert.runs.job.judging import JobReport, judge_report, judge_shoes
from shoecert.runs.kind import Finished, StoredRun
from shoecert.runs.reader.record_names import SHOE_PREFIX, folder_name
from shoecert.runs.stored import open_run, read_run
from shoecert_engine.errors import InputError

from .file import JOB
from .merging import merged_details, merged_profile
from .named_runs import Folders, job_folders

MOST_RUNS = 40
"""On a game, where each has a column in the clause matrix."""
MOST_SHOE_RUNS = 1500
"""A week of 60 shoes, checked before each of three shifts, with retests."""


class Gathered(NamedTuple):
    kind: JobReport
    """With no runs yet."""
    runs: list[StoredRun]
    game: Profile | None
    details: Details
    records: Collection[Path] = ()
    """The runs that nobody chose. One that does not verify is named in the report, and does not stop it."""
    attachments: Mapping[str, Path] = {}


def report(
    folders: Sequence[Path],
    out: Path,
    profile: Profile | None,
    details: Details | None,
    *,
    pseudonyms: bool,
    progress: Progress,
    pdf: bool = False,
    days: int | None = None,
) -> Result:
    """With no `profile` or `details`, those of the runs are merged. Runs on shoes alone need no profile."""
    found = job_folders(folders, days)
    runs, unusable = _opened(found)
    game = profile or next((run.profile for run in runs if run.profile), None)
    kind = JobReport(
        runs=[],
        shoes_alone=game is None,
        days=days,
        unusable=unusable,
        not_tested=found.not_tested,
        emulated=found.emulated,
    )
    gathered = Gathered(
        kind,
        runs,
        game and merged_profile(runs, game),
        details or merged_details(runs),
        set(found.records) - set(found.named),
    )
    return seal_report(gathered, out, pseudonyms=pseudonyms, pdf=pdf, progress=progress)


def seal_report(gathered: Gathered, out: Path, *, pseudonyms: bool, pdf: bool, progress: Progress) -> Result:
    kind, runs, game, details, records, attachments = gathered
    hide = pseudonyms or details.pseudonyms or any(run.record.details.pseudonyms for run in runs)

    def gather(folder: EvidenceFolder) -> Finished:
        for name, file in attachments.items():
            (out / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(file, out / name)
        with progress("runs to verify", len(runs)) as step:
            for run in runs:
                name = f"{RUNS}/{len(kind.runs) + 1}-{label(run)}"
                # The copy is what is verified, since it is what will be signed.
                verified = verify(copied(run.path, out / name))
                why = [*verified.problems, *verified.differences]
                if not verified.exit_code:
                    kind.runs.append(name)
                elif run.path not in records:
                    raise InputError(f"{run.path} does not verify: {why[0]} Repeat the run, or leave it out")
                else:
                    shutil.rmtree(out / name)
                    kind.unusable.append(_not_verified(run.path, why[0]))
                step()
        if not kind.runs:
            raise _no_runs(kind.unusable)
        if game is None:
            return Finished(kind, judge_shoes(kind, out, folder.findings_file))
        return Finished(kind, judge_report(kind, out, game, folder.details, folder.findings_file), game)

    return run_and_seal(gather, out, details.model_copy(update={"pseudonyms": hide}), pdf=pdf)


def label(run: StoredRun) -> str:
    """A shoe's serial number is in it, and so in every line that names the run."""
    test, command = run.result.shoe_test, re.sub("[^a-z]+", "-", run.record.command)
    return (
        f"{command}-{folder_name(test.serial).removeprefix(SHOE_PREFIX)}" if test and test.serial else command
    )


def _not_verified(record: Path, why: str) -> str:
    return f"{'/'.join(record.absolute().parts[-2:])}: it does not verify: {why.rstrip('.')}"


def _no_runs(unusable: Sequence[str]) -> InputError:
    first = f" ({unusable[0]})" if unusable else ""
    return InputError(f"there is no check to report on{first}: 'shoecert shoe list' shows what is on record")


def copied(folder: Path, to: Path) -> Path:
    for file in (path for path in folder.rglob("*") if path.is_file()):
        (copy := to / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return to


def _opened(folders: Folders) -> tuple[list[StoredRun], list[str]]:
    """The runs, and the records that cannot be used."""
    if (count := len(folders.named) + len(folders.records)) > MOST_RUNS + MOST_SHOE_RUNS:
        raise InputError(
            f"these are {count:,} runs, and a job holds {MOST_RUNS} on a game and {MOST_SHOE_RUNS:,} more on "
            "shoes: take the latest checks of a records folder with --days N"
        )
    runs: dict[str, StoredRun] = {}
    for folder in folders.named:
        if (folder / JOB).exists():
            raise InputError(f"{folder} is a job: its report comes from 'shoecert job report'")
        run = open_run(folder)
        if run.result.job:
            raise InputError(f"{run.path} is a job's report: name the runs in its {RUNS} folder")
        if run.record.id in runs:
            raise InputError(f"{runs[run.record.id].path} and {run.path} are one run: name it once")
        runs[run.record.id] = run
    unusable = list(folders.unusable)
    for record in folders.records:
        try:
            run = read_run(record)
        except Damaged as damage:
            unusable.append(_not_verified(record, damage.args[0]))
            continue
        if run.profile or run.result.job:
            raise InputError(f"{record} is no run on a shoe: move it out of the records")
        runs.setdefault(run.record.id, run)
    if sum(run.profile is not None for run in runs.values()) > MOST_RUNS:
        raise InputError(f"a job holds {MOST_RUNS} runs on a game at most: audit several logs in one run")
    if not runs:
        raise _no_runs(unusable)
    return list(runs.values()), unusable
