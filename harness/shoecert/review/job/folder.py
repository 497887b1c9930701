"""A job's working folder, as it stands."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from shoecert.core.profile import Profile, load_profile
from shoecert.core.result import Result
from shoecert.evidence.details import Details
from shoecert.evidence.manifest import MANIFEST, RUNS, Damaged, holds_evidence, sha256
from shoecert.runs.job.judging import JobReport, judge_report
from shoecert.runs.kind import StoredRun
from shoecert.runs.stored import read_run
from shoecert_engine.errors import InputError

from .file import JOB, HeldRun, JobFile, read_job_file
from .merging import merged_details, merged_profile

QUESTIONNAIRE, ATTACHMENTS, WITHDRAWN = "questionnaire.toml", "attachments", "withdrawn"


@dataclass(frozen=True)
class JobFolder:
    path: Path
    file: JobFile

    @classmethod
    def open(cls, path: Path) -> Self:
        path = path.parent if path.name == JOB else path
        if not (path / JOB).is_file():
            sealed = "is sealed evidence, and no job" if holds_evidence(path) else f"has no {JOB}"
            raise InputError(f"{path} {sealed}: name the folder that 'shoecert job new' made")
        return cls(path, read_job_file(path / JOB))

    @property
    def profile_name(self) -> str:
        beside = self.path / self.file.profile
        return str(beside) if beside.suffix else self.file.profile

    @cached_property
    def own_profile(self) -> Profile:
        return load_profile(self.profile_name)

    @cached_property
    def profile(self) -> Profile:
        """With any open setting that a run had settled."""
        return merged_profile([*self.runs.values()], self.own_profile)

    @cached_property
    def details(self) -> Details:
        """Its own, and the runs' where it gives none."""
        own = {name: value for name, value in self.file.details if value}
        of_runs = merged_details([*self.runs.values()])
        deviations = [*dict.fromkeys([*self.file.details.deviations, *of_runs.deviations])]
        return of_runs.model_copy(update=own | {"deviations": deviations})

    @cached_property
    def runs(self) -> dict[str, StoredRun]:
        """By name, those that are as they were taken in."""
        found = {held.name: self._whole(held) for held in self.file.run}
        return {name: run for name, run in found.items() if run}

    def _whole(self, held: HeldRun) -> StoredRun | None:
        folder = self.path / RUNS / held.name
        if not (folder / MANIFEST).is_file() or sha256(folder / MANIFEST) != held.manifest_sha256:
            return None
        try:
            return read_run(folder)
        except Damaged:
            return None

    @property
    def unlisted(self) -> list[str]:
        """Runs that were begun here and are not in job.toml. One of them may hold a failure."""
        listed = {held.name for held in self.file.run}
        return [
            p.name for p in sorted(self.path.glob(f"{RUNS}/*")) if p.name not in listed and holds_evidence(p)
        ]

    @property
    def as_report(self) -> JobReport:
        state = f"{self.file.model_dump_json()} {self.own_profile.model_dump_json()} {self.unlisted} {[*self.runs]}"
        return JobReport(
            runs=[f"{RUNS}/{name}" for name in self.runs],
            of_job=hashlib.sha256(state.encode(errors="replace")).hexdigest(),
            requires=self.file.requires,
            attested=self.file.attested,
            withdrawn=self.file.withdrawn,
            unfinished=self.unlisted,
            damaged=[held.name for held in self.file.run if held.name not in self.runs],
        )

    @cached_property
    def result(self) -> Result:
        """The verdict so far. The runs were verified when they were taken in, and are again for the report."""
        return judge_report(self.as_report, self.path, self.profile, self.details, None)


def runs_in(path: Path) -> dict[str, StoredRun] | None:
    """A job's runs by their folders. None if this is no job's working folder."""
    if not (path / JOB).is_file():
        return None
    job = JobFolder.open(path)
    for name in job.as_report.damaged:
        raise InputError(
            f"the run {name} of {path} is missing or changed: 'shoecert job status' says what to do"
        )
    return {f"{RUNS}/{name}": run for name, run in job.runs.items()}
