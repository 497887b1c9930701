"""What a job still lacks, and the command that would close each gap."""

import os
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, Field

from shoecert.core.bench import Bench, load_bench
from shoecert.core.reasons import Reason, counted
from shoecert.core.result import Job, Verdict
from shoecert.evidence.manifest import INPUTS, RUNS, SIGNATURE, UNFINISHED, Damaged, holds_evidence
from shoecert.report.pdf import find_browser
from shoecert.runs.job import judging, required
from shoecert.runs.job.agreement import other_items, settings_apart
from shoecert.runs.job.covering import CHECKS_NOT_TRIED, only_missed
from shoecert.runs.job.stated import ATTACHMENT_CHANGED
from shoecert.runs.kind import StoredRun
from shoecert.runs.missed import NO_BETTING, OUTSIDE_TAGS
from shoecert.runs.stored import read_run
from shoecert.scenarios.planning.model import load_plan
from shoecert.scenarios.planning.sheet import PLAN, SHEET
from shoecert_engine.errors import InputError

from .changes import fit_for
from .file import JOB
from .folder import QUESTIONNAIRE, JobFolder

Words = Sequence[str | Path]

BLANKS = {
    "PORT": "the shoe's port",
    "PROTOCOL": "what the shoe speaks",
    "LOG": "the table's log",
    "TABLE": "the table's software, as exec:COMMAND or an address",
    "FINDING": "holds, fails or out-of-scope",
    "NAME": "who attests",
    "REASON": "why, for the report",
    "RUN": "a run's name",
    "KEY": "your private key, from 'shoecert keygen'",
}
"""What a command may leave for the user to fill in."""

_UNLESS_GOING = "If it is still going, let it end. Otherwise:"
_ATTESTING = ("--by", "NAME", "--reason", "REASON")


class Missing(BaseModel):
    what: str
    next: str = Field(
        description="The command that would close the gap. The user fills in words in capitals."
    )
    code: str = Field(description="Of the reason in a result.")
    first: str | None = Field(default=None, description="What to do by hand before the command.")


class JobStatus(BaseModel):
    format: int = 1
    verdict: Verdict
    missing: list[Missing] = Field(description="In the order in which to close them.")
    next: str | None = Field(
        description="The first one's command, or the report's. Null once that is signed."
    )
    report: str | None = Field(description="The folder of the report, if the job has not changed since.")
    findings_total: int
    not_checked: list[str] = Field(description="All that a report would list, worst first.")
    job: Job


def command(*words: str | Path) -> str:
    line = ["shoecert", *map(str, words)]
    return subprocess.list2cmdline(line) if os.name == "nt" else shlex.join(line)


def status_of(job: JobFolder) -> JobStatus:
    result, missing, report = job.result, list(_Steps(job).missing()), _current_report(job)
    assert result.job is not None
    closing: str | None = command("job", "report", job.path, *["--pdf"] * _can_print())
    if report:
        closing = None if (report / SIGNATURE).exists() else command("sign", report, "--key", "KEY")
    reasons = result.reasons_at("blocking", "gap", "routine")
    return JobStatus(
        verdict=result.verdict,
        missing=missing,
        next=missing[0].next if missing else closing,
        report=str(report) if report else None,
        findings_total=result.findings_total,
        # The job's report works the returns out by itself.
        not_checked=[each.text for each in reasons if not each.is_(judging.NO_RETURNS)],
        job=result.job,
    )


def _can_print() -> bool:
    try:
        find_browser()
    except InputError:
        return False
    return True


def _current_report(job: JobFolder) -> Path | None:
    current, digest = [], job.as_report.of_job
    for folder in filter(holds_evidence, job.path.glob("report*")):
        try:
            record = read_run(folder).record
        except Damaged:
            continue
        if record.job.get("of_job") == digest:
            current.append(((folder / SIGNATURE).exists(), record.finished, folder))
    return max(current)[-1] if current else None


class _Steps:
    def __init__(self, job: JobFolder) -> None:
        self._job, self._into = job, ("--job", job.path)
        self._reasons = job.result.reasons_at("blocking")

    def missing(self) -> Iterator[Missing]:
        """Settings come first, since every run is judged by them. Clauses come last, since runs cover most."""
        ranks = (judging.SETTINGS_UNSETTLED, judging.RUN_UNFINISHED, judging.RUN_DAMAGED)
        for reason in sorted(
            self._reasons, key=lambda each: (not each.is_(*ranks), "run" not in each.fields)
        ):
            if not reason.is_(judging.CLAUSES_UNCOVERED):
                yield self._closing(reason)
        assert self._job.result.job is not None
        yield from self._clauses(self._job.result.job.uncovered)

    def _closing(self, reason: Reason) -> Missing:
        path, first, what = self._job.path, None, reason.text
        run = str(reason.fields.get("run", ""))
        words: Words
        match reason.code:
            case judging.SETTINGS_UNSETTLED.code:
                words, first = ["job", "settle", path], f"Have the maker fill in {path / QUESTIONNAIRE}."
            case required.NO_READER.code:
                words = [
                    "shoe",
                    "test",
                    *self._port(),
                    "--order",
                    "sorted",
                    "--declare",
                    "hardware",
                    *self._into,
                ]
            case required.NO_DEALER.code:
                words, first = self._planned_shoe()
            case required.NO_SOFTWARE.code:
                words = self._suite()
            case required.NO_REFUSALS.code:
                words = self._suite() if self._suite_is_due else self._checklist()
            case CHECKS_NOT_TRIED.code:
                words = ["checklist", *self._into]
            case required.NO_STATISTICS.code:
                words = ["stats", "LOG", *self._into]
            case judging.NO_MONEY.code:
                words, first = ["audit", "LOG", *self._into], "Get a log that has stakes and payments."
            case judging.RUN_UNFINISHED.code:
                words, first = self._finishing(run)
            case judging.RUN_DAMAGED.code:
                words, first = self._withdrawing(run), "If you have a whole copy, 'job add' it instead."
            case judging.RUN_INCONCLUSIVE.code:
                what += "".join(
                    f" {each.text}" for each in self._job.runs[run].result.reasons_at("blocking")[:1]
                )
                words, first = self._topping_up(run)
            case ATTACHMENT_CHANGED.code:
                words = self._attesting(str(reason.fields["clause"]))
            case code if code in judging.OTHER_WAGERS:
                words = ["job", "attest", path, reason.code, "--finding", "out-of-scope", *_ATTESTING]
                first = (
                    "To certify them, start a job whose profile has them. To leave them out, on the cover:"
                )
            case _ if run:
                words = self._withdrawing(run)
            case _:
                words = self._withdrawing(self._of_another_item())
                first = f"Correct [details] in {path / JOB}, or take out the run on the other item."
        return Missing(what=what, next=command(*words), code=reason.code, first=first)

    def _clauses(self, uncovered: Sequence[str]) -> Iterator[Missing]:
        """Those that a run which the job lacks would try, and then each that only a person can settle."""
        profile, code = self._job.profile, judging.CLAUSES_UNCOVERED.code
        triable, betting = profile.clauses_on(profile.topics), profile.clauses_of("betting")
        left = [clause for clause in uncovered if clause not in triable]
        for kind in ("play", "betting"):
            clauses = [
                each for each in uncovered if each in triable and (each in betting) == (kind == "betting")
            ]
            first = None
            if not clauses:
                continue
            if kind == "play" and profile.is_live and "watch" not in self._ran:
                words, first = self._planned_shoe()
            elif kind == "play" and self._shoe_cut_short:
                words, first = self._topping_up(self._shoe_cut_short)
            elif self._suite_is_due:
                words = self._suite()
            elif "checklist" not in self._ran:
                words = self._checklist()
            else:
                left += clauses
                continue
            what = f"{counted(len(clauses), 'clause')} on {kind} with no evidence from the table: {', '.join(clauses)}."
            yield Missing(what=what, next=command(*words), code=code, first=first)
        for clause in (each for each in profile.clauses if each.id in left):
            why = "no run has met it" if clause.id in triable else "no scenario can try it"
            what = f"A person's finding on {clause.id}, since {why}: {clause.text}"
            yield Missing(what=what, next=command(*self._attesting(clause.id)), code=code)

    def _of_another_item(self) -> str:
        runs, details = self._job.runs, self._job.details
        return next((name for name, run in runs.items() if any(other_items({name: run}, details))), "RUN")

    def _attesting(self, clause: str) -> Words:
        return ["job", "attest", self._job.path, clause, "--finding", "FINDING", *_ATTESTING]

    def _withdrawing(self, run: str) -> Words:
        return ["job", "withdraw", self._job.path, run, "--reason", "REASON"]

    def _suite(self) -> Words:
        return ["spec", "run", "--table", self._job.file.table or "TABLE", *self._into]

    @property
    def _suite_is_due(self) -> bool:
        return "spec run" not in self._ran and bool(self._job.file.table or not self._job.profile.is_live)

    def _checklist(self) -> Words:
        """It leaves out what an attended watch has asked, unless it was run that way already."""
        runs = self._job.runs.values()
        asked = [
            run for run in runs if _plan_of(run) and any(s.observed for s in run.result.scenario_results)
        ]
        if not asked or asked[0].result.deferred or any(run.record.command == "checklist" for run in runs):
            return ["checklist", *self._into]
        return ["checklist", "--plan", _plan_of(asked[0]) or "", *self._into]

    def _planned_shoe(self) -> tuple[Words, str | None]:
        if self._plan is None:
            return ["plan", *self._into], None
        return self._watch(self._plan), f"Print {self._plan / SHEET}, and stack the shoe by it."

    def _watch(self, plan: Path | None) -> Words:
        bench, live = self._bench, self._job.profile.is_live
        words: list[str | Path] = ["watch", "--plan", plan] if plan else ["watch"]
        if bench.shoe or bench.log:
            words += ["--bench", self._job.path / (self._job.file.bench or "")]
        words += ["--log", "LOG"] * (not bench.log) + ["--shoe", "PORT"] * (live and not bench.shoe)
        words += ["--protocol", "PROTOCOL"] * (live and not bench.protocol)
        words += ["--declare", "hardware"] * live
        return [*words, *self._into]

    def _port(self) -> Words:
        bench = self._bench
        words = [bench.shoe or "PORT", "--protocol", bench.protocol or "PROTOCOL"]
        given = [("--option", each) for each in bench.option_list]
        given += [("--baud", str(bench.baud or "")), ("--line", bench.line or "")]
        given += [("--serial", bench.shoe_serial or ""), ("--firmware", bench.firmware or "")]
        return (
            words
            + [word for pair in given if pair[1] for word in pair]
            + ["--listen-only"] * bench.listen_only
        )

    def _finishing(self, name: str) -> tuple[Words, str | None]:
        folder = self._job.path / RUNS / name
        if not (folder / UNFINISHED).exists():
            try:
                fit_for(self._job, folder)
            except InputError as error:
                return self._withdrawing(name), f"The job cannot take it: {error}."
            return ["job", "add", self._job.path, folder], None
        resuming: Words = ["--resume", "--out", folder]
        if (folder / INPUTS / "checklist.journal").exists():
            return ["checklist", *resuming, *self._into], None
        if (folder / INPUTS / "watch.journal").exists():
            plan = folder / INPUTS / PLAN
            return [
                *self._watch(plan if plan.exists() else None),
                *resuming,
            ], _UNLESS_GOING
        return self._withdrawing(name), _UNLESS_GOING

    def _topping_up(self, name: str) -> tuple[Words, str | None]:
        run = self._job.runs[name]
        missed = only_missed(run) if run.basis == "table" else []
        if missed and _plan_of(run):
            if self._plan is None:
                return ["plan", "--top-up", run.path, *self._into], None
            return self._planned_shoe()
        if missed and run.record.command == "checklist":
            return [
                "checklist",
                *self._into,
            ], "Skip the items that passed. Attest a clause that cannot be tried."
        lacks_betting = missed and all(each.reason == NO_BETTING.code for each in missed)
        if lacks_betting and "checklist" not in self._ran:
            return ["checklist", *self._into], None
        steps = [each.next_step for each in run.result.reasons_at("blocking") if each.next_step]
        if lines := run.result.profile_lines:
            steps.insert(0, f"If the maker confirms {', '.join(lines)}, give that to 'job settle'.")
        return self._withdrawing(name), " ".join([*steps[:1], "Take this run out, and repeat it."])

    @cached_property
    def _ran(self) -> set[str]:
        ran = {run.record.command for run in self._job.runs.values() if _is_whole(run)}
        return ran - {"checklist"} if self._job.result.has(CHECKS_NOT_TRIED) else ran

    @cached_property
    def _shoe_cut_short(self) -> str | None:
        """A planned shoe that is still to be topped up or repeated, which would meet more clauses."""
        names = (str(each.fields["run"]) for each in self._reasons if each.is_(judging.RUN_INCONCLUSIVE))
        runs = self._job.runs
        return next((name for name in names if _plan_of(runs[name]) and _is_whole(runs[name])), None)

    @cached_property
    def _bench(self) -> Bench:
        """An emulator's is left out, since these commands declare hardware."""
        name = self._job.file.bench
        bench = load_bench(self._job.path / name) if name and (self._job.path / name).is_file() else Bench()
        return Bench() if bench.declare == "emulator" else bench

    @cached_property
    def _plan(self) -> Path | None:
        """The newest plan in the job that fits its profile, and that the real table has not dealt yet."""
        runs = self._job.runs.values()
        counts = required.sees_dealer if self._job.profile.is_live else _is_whole
        dealt = {file.read_bytes() for run in runs if counts(run) and (file := _plan_of(run))}
        files = sorted(self._job.path.glob(f"plan*/{PLAN}"), key=lambda file: file.stat().st_mtime_ns)
        fitting = (file for file in reversed(files) if file.read_bytes() not in dealt and self._fits(file))
        return next((file.parent for file in fitting), None)

    def _fits(self, plan: Path) -> bool:
        try:
            values = load_plan(plan).values
            return not settings_apart(self._job.profile.with_settings(values), self._job.profile)
        except InputError:
            return False


def _plan_of(run: StoredRun) -> Path | None:
    name = run.record.job.get("plan") if run.record.command == "watch" else None
    return run.path / name if name else None


def _is_whole(run: StoredRun) -> bool:
    """Whether it set out to try on the table all that its kind can, so that another would add no clause."""
    if run.record.command == "watch":
        return run.basis == "table" and _plan_of(run) is not None
    return run.basis == "table" and not run.result.has(OUTSIDE_TAGS)
