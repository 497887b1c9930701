"""The result of a checklist, from its evidence folder alone."""

from collections.abc import Iterator
from dataclasses import replace
from operator import not_
from pathlib import Path

from pydantic import Field

from shoecert.core.profile import Profile, settings_line
from shoecert.core.reasons import Reason, blocking, event, gap, routine
from shoecert.core.result import (
    Finding,
    Input,
    Result,
    ScenarioResult,
    ScenarioStatus,
    decide,
)
from shoecert.evidence.manifest import InFolder, sha256
from shoecert.runs.kind import Description, RunKind, StoredRun
from shoecert.runs.missed import SCENARIOS_NOT_RUN, left_out, unmapped_betting
from shoecert.scenarios.checklist.items import Catalogue, Item, Line, catalogue
from shoecert.scenarios.checklist.open_settings import settings_used
from shoecert.scenarios.planning.model import load_plan
from shoecert_engine.errors import InputError

from .answers import Answers, Said, read_answers

OBSERVED = "observed by the operator"
_SKIPPED, _UNANSWERED = "skipped by the operator", "not answered"
_ITEMS_NOT_RUN = blocking(SCENARIOS_NOT_RUN.code, "{count:item} not run ({items}): {because}.")
_CORRECTED = event("answer-corrected", 'Item {number}, "{name}", was corrected: {answers}.')
_DEFERRED = gap(
    "checks-deferred",
    "{count:check} of betting or a refusal, left to the rounds of the plan.",
    "A watch of that plan at a terminal asks them.",
)
_OPEN = 'the operator\'s "no" rests on an open setting'


class ChecklistRun(RunKind):
    command = "checklist"

    features: list[InFolder]
    tags: str | None = None
    every: bool = False
    items: list[str]
    """The scenarios in the order asked, each as FILE:LINE."""
    journal: InFolder
    bench: dict[str, str] = Field(default={})
    plan: InFolder | None = Field(default=None, exclude_if=not_)
    deferred: list[tuple[str, str]] = Field(default=[], exclude_if=not_)
    """The name and source of each of the plan's checks that stand for items which were not asked."""

    @property
    def description(self) -> Description:
        method = (
            "An operator carried out each scenario at the table, and answered whether it went as written."
        )
        return Description("Operator’s checklist", method)

    def judge_again(self, stored: StoredRun, findings_file: Path) -> Result:
        return judge_checklist(self, stored.path, stored.game, findings_file)


def key_of(item: Item, folder: Path) -> str:
    return f"{item.scenario.path.relative_to(folder).as_posix()}:{item.scenario.line}"


def load_items(run: ChecklistRun, folder: Path, profile: Profile) -> tuple[list[Item], Catalogue]:
    """The run's items, and all that they were chosen from."""
    whole = catalogue([folder / each for each in run.features], profile, run.tags, like_cards=not run.every)
    by_key = {key_of(item, folder): item for item in whole.items}
    for key in run.items:
        if key not in by_key:
            raise InputError(f"{folder} no longer has the scenario at {key}: use an unchanged copy")
    return [by_key[key] for key in run.items], whole


def judge_checklist(
    run: ChecklistRun, folder: Path, profile: Profile, findings_file: Path | None = None
) -> Result:
    items, whole = load_items(run, folder, profile)
    answers = read_answers(folder / run.journal)
    results, findings, listed = [], list[Finding](), []
    missed: dict[str, list[int]] = {}
    for number, item in enumerate(items, 1):
        said = answers.by_item[number]
        found = list(findings_of(item, said, profile))
        findings += (finding.model_copy(update={"table": run.bench.get("table")}) for finding in found)
        status, why = _outcome(said, found)
        if status == "not_run":
            missed.setdefault(why, []).append(number)
        if len(said.answers) > 1:
            listed.append(_CORRECTED(number=number, name=item.name, answers=", then ".join(said.answers)))
        cited = tuple(dict.fromkeys([*item.clauses, *(each.clause for each in found if each.clause)]))
        asked = replace(item.scenario, name=item.name, clauses=cited)
        results.append(asked.result(status, "; ".join([why, *_remarks(said)])))
    if run.every:
        results += (each.scenario.result(each.status, each.message) for each in whole.not_applicable)
    for each in results:
        each.observed = True
    statuses = {each.status for each in results}
    inconclusive = [
        _ITEMS_NOT_RUN(count=len(numbers), items=_ranges(numbers), because=why)
        for why, numbers in missed.items()
    ]
    inconclusive += _damage(answers, folder)
    transport = (
        "answers from a pipe or file" if answers.piped else "tablet" if answers.on_tablet else "terminal"
    )
    result = Result(
        verdict=decide(
            failed="failed" in statuses, checked="passed" in statuses, unchecked=bool(inconclusive)
        ),
        command="checklist",
        profile=profile.name,
        evidence=[Input(role="operator", name=run.bench.get("operator", "unnamed"), transport=transport)],
        reasons=[*inconclusive, *listed],
        assumptions=profile.assumed(),
        departures=[str(departure) for departure in profile.departures],
    )
    result.deferred = list(_deferred(run, folder)) or None
    result.set_scenarios(results, profile.clause_ids)
    result.add_findings(findings, findings_file)
    result.add_reasons(_not_checked(run, whole, result, answers, profile))
    return result


def _deferred(run: ChecklistRun, folder: Path) -> Iterator[ScenarioResult]:
    rounds = load_plan(folder / run.plan).rounds if run.plan else []
    found = {(check.name, check.source): (planned, check) for planned in rounds for check in planned.checks}
    for name, source in run.deferred:
        if (name, source) not in found:
            raise InputError(f"the plan in {folder} no longer has the check {name!r}: use an unchanged copy")
        planned, check = found[name, source]
        yield ScenarioResult(
            name=name,
            source=source,
            clauses=tuple(check.clauses),
            status="not_run",
            message=f"left to round {planned.round} of the plan",
            planned_round=planned.round,
            observed=True,
        )


def findings_of(item: Item, said: Said, profile: Profile) -> Iterator[Finding]:
    if said.answer != "no":
        return
    denied: list[Line | None] = [line for place, line in enumerate(item.steps, 1) if place in said.steps]
    for line in denied or [None]:
        clauses = line.clauses if line else item.clauses
        expected = line.text.rstrip(".") if line else item.name
        what = "could not be done" if line and line.role == "do" else "did not hold"
        cited = f" ({', '.join(clauses)})" if clauses else ""
        message = f'"{expected}" {what}, as {OBSERVED}{cited}.'
        message += "".join(f" {remark[0].upper()}{remark[1:]}." for remark in _remarks(said))
        if settings := settings_used(item, line.step if line else None, profile):
            assumed = settings_line(profile.assumed(settings))
            message += f" It assumes {assumed}, which the rules leave open: give the table's own with --set."
        yield Finding(
            kind="unresolved" if settings else "scenario" if item.is_betting else "decision",
            clause=next(iter(clauses), None),
            expected=expected,
            observed="; ".join(said.notes) or "the operator answered no",
            source=item.scenario.source,
            scenario=item.name,
            cause=OBSERVED,
            message=message,
        )


def _outcome(said: Said, findings: list[Finding]) -> tuple[ScenarioStatus, str]:
    if said.answer == "yes":
        return "passed", OBSERVED
    if any(finding.kind != "unresolved" for finding in findings):
        return "failed", f"did not hold, as {OBSERVED}"
    return "not_run", _OPEN if findings else _SKIPPED if said.answer else _UNANSWERED


def _remarks(said: Said) -> Iterator[str]:
    yield from (f'note: "{note}"' for note in said.notes)
    yield from (f"attached: {each.file}" for each in said.attachments)
    if len(said.answers) > 1:
        yield f"corrected from {', '.join(said.answers[:-1])}"


def _ranges(numbers: list[int]) -> str:
    starts = [number for number in numbers if number - 1 not in numbers]
    ends = [number for number in numbers if number + 1 not in numbers]
    return ", ".join(f"{a}-{b}" if b > a else str(a) for a, b in zip(starts, ends, strict=True))


def _damage(answers: Answers, folder: Path) -> Iterator[Reason]:
    yield from (blocking("answer-lost", "An answer may be lost: {how}.", how=why) for why in answers.damaged)
    for number, said in sorted(answers.by_item.items()):
        for each in said.attachments:
            path = folder / each.file
            inside = path.resolve().is_relative_to(folder.resolve())
            if not (inside and path.is_file() and sha256(path) == each.sha256):
                text = "The attachment {file} of item {number} is missing or changed."
                yield blocking("attachment-changed", text, file=each.file, number=number)


def _not_checked(
    run: ChecklistRun, whole: Catalogue, result: Result, answers: Answers, profile: Profile
) -> Iterator[Reason]:
    yield gap(
        "operator-only",
        f"The table itself: every answer is as {OBSERVED}, and shoecert saw no cards or money.",
    )
    if result.deferred:
        yield _DEFERRED(count=len(result.deferred))
    yield routine(
        "refusals-only",
        "Draws and payouts in the items marked Refusals only, even under the clauses that they count for.",
    )
    if profile.side_bets or profile.rules.bet_behind != "unchecked":
        yield gap("other-wagers", "Side bets and bets behind, which 'shoecert plan' and 'watch' try.")
    if answers.piped:
        text = "That a person read the steps: answers came from a pipe or a file, and not from a terminal."
        yield gap("answers-piped", text)
    if left := len(whole.items) - len(run.items):
        text = "{count:item} outside the short set, which --all gives."
        yield gap("short-set", "{count:item} not asked, which --all gives." if run.plan else text, count=left)
    if not run.every:
        yield routine(
            "like-cards", "The exact cards of a refusal, where the item allows others that lead to it."
        )
    yield from left_out(result, run.tags, whole.not_applicable, whole.engine_only)
    yield from unmapped_betting((item.scenario for item in whole.items), profile)
