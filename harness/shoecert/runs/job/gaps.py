"""What is still not checked after all of a job's runs, short of what rules out a PASS."""

from collections.abc import Iterable, Iterator, Sequence

from shoecert.core.profile import Profile
from shoecert.core.reasons import LEVELS, Reason, gap, routine
from shoecert.core.result import Job
from shoecert.runs.kind import StoredRun

from .checked import Checked, gives
from .gap_wording import RULES, Subject

_EVIDENCE = ("table", "shoe", "statistics")
_TABLES_NAMED = 20
_ALSO_TOO_FEW = ("small-groups", "few-side-bets", "no-proof")


def remaining_gaps(runs: dict[str, StoredRun], profile: Profile, job: Job) -> Iterator[Reason]:
    """Worst first, and each once. The runs keep their own lists."""
    made_good = {entry.folder for entry in job.runs if entry.made_good}
    real = {name: run for name, run in runs.items() if run.basis in _EVIDENCE}
    whole = {name for name, run in real.items() if name in made_good or not run.result.inconclusive}
    cut_short = [run for name, run in real.items() if name not in whole and run.result.verdict == "FAIL"]
    # One that is not whole rules out a PASS by itself, and what it saw was still seen.
    checked = Checked([run for name, run in real.items() if name in whole or _judged_some(run)], profile, job)
    of_runs = [*_of_runs([*real.values()], checked)]
    return _worst_first(
        [
            *_of_all_runs([*runs.values()], cut_short),
            *(each for each in of_runs if each.level == "gap"),
            *_never_run([*runs.values()], checked),
            *of_runs,
        ]
    )


def gaps_in_plain_words(run: StoredRun) -> Iterator[Reason]:
    """The gaps of a run that stands by itself."""
    return _worst_first(_of_runs([run], Checked(profile=run.profile)))


def has_too_little_data(run: StoredRun) -> bool:
    return gives(run, "too-little-data")


def short_name(folder: str) -> str:
    return folder.rpartition("/")[2]


def _worst_first(reasons: Iterable[Reason]) -> Iterator[Reason]:
    once: dict[str, Reason] = {}
    for reason in sorted(reasons, key=lambda each: LEVELS.index(each.level)):
        once.setdefault(reason.text, reason)
    return iter(once.values())


def _judged_some(run: StoredRun) -> bool:
    result = run.result
    return result.verdict == "FAIL" or bool(result.rounds and result.rounds.passed and run.kind.from_a_log)


def _subject(run: StoredRun) -> Subject:
    return "statistics" if run.result.statistics else "game" if run.profile else "reader"


def _of_runs(runs: Sequence[StoredRun], checked: Checked) -> Iterator[Reason]:
    said: dict[tuple[Subject, str], list[Reason]] = {}
    for run in runs:
        for reason in run.result.reasons_at("gap", "routine"):
            if not (reason.code in _ALSO_TOO_FEW and has_too_little_data(run)):
                said.setdefault((_subject(run), reason.code), []).append(reason)
    for rule in RULES:
        reasons = [each for code in rule.codes for each in said.pop((rule.subject, code), ())]
        if reasons and not rule.closed(checked):
            yield from rule.words(reasons, checked)
    # Nothing is known to close a code that has no rule.
    yield from (reason for reasons in said.values() for reason in reasons)


def _of_all_runs(runs: Sequence[StoredRun], cut_short: Sequence[StoredRun]) -> Iterator[Reason]:
    if count := sum(run.basis in ("emulator", "engine") for run in runs):
        text = "The table itself, in {count:run} on an emulator or on the reference engine alone."
        yield gap("not-the-table", text, count=count)
    if cut_short:
        text = "Parts of {count:failed run} that could not be judged."
        yield gap("failed-in-part", text, count=len(cut_short))
    real = (run for run in runs if run.basis == "table")
    if count := sum(each.code == "answer-corrected" for run in real for each in run.result.reasons):
        yield gap(
            "answers-corrected",
            "Why the operator changed {count:answer} before a run was sealed.",
            count=count,
        )
    tables = sorted({table for run in runs if run.basis == "table" for table in run.result.tables or ()})
    if len(tables) > 1:
        text = "Each of the {count} tables by itself: their evidence is added up ({tables})."
        yield gap("tables-pooled", text, count=len(tables), tables=tables[:_TABLES_NAMED])


def _never_run(runs: Sequence[StoredRun], checked: Checked) -> Iterator[Reason]:
    """What no run mentions, as it is outside the work of each."""
    if not checked.statistics and not checked.requires("statistics"):
        thin = any(run.basis == "statistics" and has_too_little_data(run) for run in runs)
        how = "there was too little play to tell" if thin else "there are no statistics of real play"
        yield gap("shuffle-untested", "Whether the pack is whole and fairly shuffled: {how}.", how=how)
    if not checked.offers and (count := len(_unasked(runs))):
        text = "The plan's {count:check} of refusals and betting, which nobody tried."
        yield gap("checks-unasked", text, count=count)
    if clauses := _on_an_operators_word(runs):
        text = "Any record of {clauses}: an operator saw them hold, and no log shows that."
        yield routine("observed-only", text, clauses=clauses)


def _unasked(runs: Sequence[StoredRun]) -> set[tuple[str, str]]:
    results = [run.result for run in runs if run.basis == "table"]
    deferred = {(each.name, each.source) for result in results for each in result.deferred or ()}
    tried = (each for result in results for each in result.scenario_results if each.status != "not_run")
    return deferred - {(each.name, each.source) for each in tried}


def _on_an_operators_word(runs: Sequence[StoredRun]) -> list[str]:
    recorded: dict[str, bool] = {}
    for run in runs:
        for clause, counts in run.result.clauses.items() if run.basis == "table" else ():
            if counts.passed:
                observed = sum(
                    each.observed and each.status == "passed" and clause in each.clauses
                    for each in run.result.scenario_results
                )
                in_a_record = run.kind.command != "checklist" and counts.passed > observed
                recorded[clause] = recorded.get(clause, False) or in_a_record
    return sorted(clause for clause, has_record in recorded.items() if not has_record)
