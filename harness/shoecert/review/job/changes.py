"""Starts a job, and makes each change to it."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from shoecert.core.profile import Profile
from shoecert.core.result import Result
from shoecert.core.statements import Attestation, Outcome, Withdrawal
from shoecert.evidence.details import Details
from shoecert.evidence.folder import check_outside_evidence
from shoecert.evidence.manifest import MANIFEST, PROFILE, RUNS, Damaged, sha256
from shoecert.evidence.marker import check_no_writer
from shoecert.evidence.names import portable_name
from shoecert.judge.verdict import UNPROVEN_KINDS
from shoecert.review.verifying import verify
from shoecert.runs.fleet.records import holds_records
from shoecert.runs.job.judging import OTHER_WAGERS
from shoecert.runs.job.required import suited_to
from shoecert.runs.kind import StoredRun
from shoecert.runs.stored import open_run, read_run
from shoecert_drivers.text import printable
from shoecert_engine.errors import InputError, did_you_mean

from .file import JOB, HeldRun, JobFile, append, editing, new_job_text, write_whole
from .folder import ATTACHMENTS, QUESTIONNAIRE, WITHDRAWN, JobFolder
from .gathering import MOST_RUNS, copied, label
from .merging import merged_profile
from .questionnaire import answers_in, questionnaire

_LONGEST_TEXT = 2000


def start(
    path: Path, profile: Profile, details: Details | None, bench: Path | None, table: str | None
) -> None:
    check_outside_evidence(path / JOB)
    if (path / JOB).exists():
        raise InputError(f"{path} is a job already: 'shoecert job status' says what is left to do")
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} is in use: name a new or empty folder")
    file = JobFile(
        profile=PROFILE,
        requires=suited_to(profile),
        details=details or Details(),
        bench=str(bench.absolute()) if bench else None,
        table=table,
    )
    path.mkdir(parents=True, exist_ok=True)
    _keep_profile(path, profile)
    write_whole(path / JOB, new_job_text(file))


def _keep_profile(path: Path, profile: Profile) -> None:
    write_whole(path / PROFILE, profile.model_dump_json(indent=2) + "\n")
    write_whole(path / QUESTIONNAIRE, questionnaire(profile))


@contextmanager
def _changing(path: Path) -> Iterator[JobFolder]:
    """Two runs may end at once, so each change reads the job afresh, under a lock."""
    path = JobFolder.open(path).path
    with FileLock(path / ".lock"):
        yield JobFolder.open(path)


def settle(path: Path, returned: Path | None, changes: Mapping[str, str]) -> list[str]:
    """Gives the names of the settings. Answers in the job's own questionnaire are always taken, so none is lost."""
    with _changing(path) as job:
        own = job.path / QUESTIONNAIRE
        answers = (
            (answers_in(own) if own.exists() else {})
            | (answers_in(returned) if returned else {})
            | dict(changes)
        )
        if not answers:
            raise InputError(f"{returned or own} has no answers yet: fill it in, or give --set NAME=VALUE")
        profile = job.own_profile.with_settings(answers, "profile").checked()
        _keep_profile(job.path, profile)
        with editing(job.path / JOB) as document:
            document["profile"] = PROFILE
    return [*answers]


def add(path: Path, folders: Sequence[Path], *, fresh: bool = False) -> dict[str, StoredRun]:
    """All are taken in, or none. One that the job has is passed over. A `fresh` one needs no verifying."""
    with _changing(path) as job, ExitStack() as undo:
        known = {run.record.id for run in job.runs.values()}
        offered = {run.record.id: run for run in (fit_for(job, folder) for folder in folders)}
        new = [run for run in offered.values() if run.record.id not in known]
        if len(job.runs) + len(new) >= MOST_RUNS:
            raise InputError(f"a job holds {MOST_RUNS - 1} runs at most: audit several logs in one run")
        added: dict[str, StoredRun] = {}
        for run in new:
            home = run.path
            if home.resolve().parent != (job.path / RUNS).resolve():
                home = free_run_folder(job, label(run))
                undo.callback(shutil.rmtree, home, ignore_errors=True)
                copied(run.path, home)
            if not fresh and (found := verify(home)).exit_code:
                why = [*found.problems, *found.differences][0]
                raise InputError(f"{run.path} does not verify: {why} Repeat the run, or leave it out")
            added[home.resolve().name] = run
        held = [
            HeldRun(
                name=name,
                id=run.record.id,
                verdict=run.result.verdict,
                manifest_sha256=sha256(job.path / RUNS / name / MANIFEST),
            )
            for name, run in added.items()
        ]
        with editing(job.path / JOB) as document:
            # A whole copy takes the place of a damaged one, and a withdrawn run may come back.
            for key in ("run", "withdrawn"):
                _drop(document, key, "id", [each.id for each in held])
            for each in held:
                append(document, "run", each)
        undo.pop_all()
        for old in job.file.run:
            if old.id in offered and old.name not in (*job.runs, *added):
                _put_aside(job, old.name)
    return added


def fit_for(job: JobFolder, folder: Path) -> StoredRun:
    if (folder / JOB).exists():
        raise InputError(f"{folder} is a job: name the runs in its {RUNS} folder")
    if holds_records(folder):
        raise InputError(
            f"{folder} holds many checks: name the one of this table's shoe, from 'shoecert shoe history'"
        )
    run = open_run(folder)
    if run.result.job:
        raise InputError(f"{folder} is a job's report: name the runs in its {RUNS} folder")
    merged_profile([run], job.own_profile)
    return run


def free_run_folder(job: JobFolder, name: str) -> Path:
    taken = {each.name for each in job.file.run} | {each.run for each in job.file.withdrawn}
    taken.update(path.name for path in job.path.glob(f"{RUNS}/*"))
    names = (name + f"-{number}" * (number > 1) for number in range(1, len(taken) + 2))
    return job.path / RUNS / next(each for each in names if each not in taken)


def withdraw(path: Path, run: str, reason: str) -> Withdrawal:
    with _changing(path) as job:
        name, held = Path(run).name, {each.name: each for each in job.file.run}
        if name not in (names := [*held, *job.unlisted]):
            hint = did_you_mean(name, names) or f": its runs are {', '.join(names) or 'none'}"
            raise InputError(f"the job has no run {name[:60]!r}{hint}")
        folder = job.path / RUNS / name
        check_no_writer(folder)
        withdrawal = _withdrawal(folder, held.get(name), _typed(reason, "--reason"))
        with editing(job.path / JOB) as document:
            _drop(document, "run", "name", [name])
            append(document, "withdrawn", withdrawal)
        _put_aside(job, name)
    return withdrawal


def _withdrawal(folder: Path, held: HeldRun | None, reason: str) -> Withdrawal:
    from shoecert.runs.unfinished import result_so_far  # It loads every kind of session.

    gone = Withdrawal(run=folder.name, id="", verdict="UNFINISHED", reason=reason)
    try:
        sealed = read_run(folder)
        result: Result | None = sealed.result
        gone.id, gone.verdict = sealed.record.id, sealed.result.verdict
    except (Damaged, InputError):
        result = None if held else result_so_far(folder)
    if held:
        gone.id, gone.verdict = held.id, held.verdict
    if result and result.verdict == "FAIL":
        proven = (each for each in result.findings if each.kind not in UNPROVEN_KINDS)
        gone.verdict, gone.failed = "FAIL", sorted({each.clause for each in proven if each.clause})
    return gone


def _put_aside(job: JobFolder, name: str) -> None:
    if (folder := job.path / RUNS / name).exists():
        (aside := job.path / WITHDRAWN).mkdir(exist_ok=True)
        folder.rename(aside / portable_name(name, (each.name for each in aside.iterdir())))


def _drop(document: dict[str, Any], key: str, field: str, values: Sequence[str]) -> None:
    entries = document.get(key, [])
    for place in reversed(range(len(entries))):
        if entries[place][field] in values:
            del entries[place]


def attest(
    path: Path, clause: str, outcome: Outcome, by: str, reason: str, files: Sequence[Path]
) -> Attestation:
    with _changing(path) as job:
        statement = Attestation(
            clause=_clause_named(job.own_profile, clause, outcome),
            outcome=outcome,
            by=_typed(by, "--by"),
            reason=_typed(reason, "--reason"),
            date=datetime.now(UTC).date().isoformat(),
        )
        for file in files:
            if not file.is_file():
                raise InputError(f"--attach {file} is not a file: check the path")
        kept = job.path / ATTACHMENTS
        for file in files:
            kept.mkdir(exist_ok=True)
            copy = kept / portable_name(file.name, (each.name for each in kept.iterdir()))
            shutil.copyfile(file, copy)
            statement.attachments[f"{ATTACHMENTS}/{copy.name}"] = sha256(copy)
        with editing(job.path / JOB) as document:
            append(document, "attested", statement)
    return statement


def _clause_named(profile: Profile, name: str, outcome: Outcome) -> str:
    if name in profile.clause_ids:
        return name
    if name in OTHER_WAGERS:
        if outcome != "out-of-scope":
            raise InputError(
                f"{name} can only be put out of scope: to certify them, give them in the profile"
            )
        return name
    if len(alike := [each for each in profile.clause_ids if each.casefold() == name.strip().casefold()]) == 1:
        return alike[0]
    hint = did_you_mean(name, profile.clause_ids) or ": 'shoecert rules show' lists them"
    raise InputError(f"the job's rulebook has no clause {name[:60]!r}{hint}")


def _typed(text: str, option: str) -> str:
    words = " ".join(text.split())
    if not words or len(words) > _LONGEST_TEXT:
        raise InputError(f"{option} is printed in the report: give it 1 to {_LONGEST_TEXT:,} characters")
    return printable(words)
