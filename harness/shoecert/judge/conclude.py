"""From evidence to a result, with the open settings read in the table's favour."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from shoecert.core.findings_file import findings_writer
from shoecert.core.profile import Profile, setting_line, settings_line
from shoecert.core.reasons import blocking, gap
from shoecert.core.result import Result
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.settings import Plain, Rules

from .causes import Causes
from .evidence import Evidence, Remarks
from .readings.candidates import choices_shown
from .readings.search import Survey, best_reading, explanation
from .readings.steps import steps_among, steps_towards
from .tally import Tally
from .verdict import UNPROVEN_KINDS, RoundVerdict

OTHER_READING = blocking("other-reading", "The table follows another reading of open settings: {settings}.")
FIRST_ROUNDS_ONLY = gap(
    "causes-from-first-rounds",
    "Whether {settings} hides other defects after the first {count:round}. Later findings were grouped like those.",
    "Run again with those settings to see all that remains.",
)


def conclude(
    evidence: Evidence,
    profile: Profile,
    *,
    findings_file: Path | None = None,
    on_round: Callable[[RoundVerdict], object] | None = None,
    more_readings: Mapping[str, tuple[Plain, ...]] | None = None,
) -> Result:
    """Judge the evidence. `on_round` sees each verdict; it sees them all again if another reading wins."""

    def tally(verdicts: Iterable[RoundVerdict], remarks: Remarks, survey: Survey) -> tuple[Result, Causes]:
        with findings_writer(findings_file) as write:
            counts, causes = Tally(profile, write), Causes(profile)
            for verdict in verdicts:
                survey.add(verdict)
                counts.add(verdict)
                causes.add(verdict)
                if on_round:
                    on_round(verdict)
        return counts.result(remarks), causes

    rules, survey, remarks = profile.rules, Survey(), Remarks()
    result, causes = tally(evidence.judge(rules, remarks), remarks, survey)
    choices = {
        name: tuple(dict.fromkeys(values + (more_readings or {}).get(name, ())))
        for name, values in profile.open_settings.items()
    }
    reading = best_reading(evidence, rules, choices, survey) if survey.score else {}
    if reading:
        remarks = Remarks(settings_used=set(reading))
        remarks.reasons.append(OTHER_READING(settings=settings_line(reading)))
        as_read = evidence.judge(rules.changed(**reading), remarks)
        result, causes = tally(_merge(evidence.judge(rules, Remarks()), as_read, reading), remarks, Survey())
        result.assumptions |= reading
        result.unresolved = reading
        result.profile_lines = [setting_line(name, value) for name, value in reading.items()]
    if result.verdict == "FAIL":
        _explain(result, evidence, rules, survey, causes)
    else:
        result.causes, result.explained_by = causes.by_root(evidence, []), reading or None
    return result


def _explain(result: Result, evidence: Evidence, rules: Rules, survey: Survey, causes: Causes) -> None:
    """Give a failed result its root causes, and the settings that account for all or some of them."""
    timed = any(isinstance(each.entry, RoundRecord) and each.entry.timeline for each in survey.sample)
    choices = choices_shown(survey.sample, witnessed=survey.witnessed > 0 or timed)
    changes, left = explanation(evidence, rules, choices, survey)
    as_read, first = rules.changed(**result.unresolved), causes.first
    if changes and not left.failed and left.unplaced <= survey.unplaced:
        result.explained_by = changes
        result.causes = causes.by_root(
            evidence, steps_towards(evidence, as_read, rules.changed(**changes), first)
        )
    elif steps := steps_among(evidence, as_read, choices, first):
        own = rules.settings()
        taken = {name: value for name, value in steps[-1].rules.settings().items() if value != own[name]}
        result.causes = causes.by_root(
            evidence, steps, left.sample if taken.items() <= changes.items() else ()
        )
        if first.whole and not steps[-1].failed:
            result.explained_by = taken
        else:
            result.partly_explained_by = taken
        if not first.whole:
            result.add_reasons([FIRST_ROUNDS_ONLY(settings=settings_line(taken), count=first.count)])
    else:
        result.causes = causes.by_root(evidence, [])
    for symptom in result.symptoms:
        # A clause must not read as passed because its defect was hidden.
        if symptom.clause and symptom.hidden and not result.clauses[symptom.clause].failed:
            result.clauses[symptom.clause].failed = symptom.hidden


def _merge(
    by_default: Iterable[RoundVerdict], as_read: Iterable[RoundVerdict], reading: dict[str, Plain]
) -> Iterator[RoundVerdict]:
    """The verdicts under the reading, with each difference that it removed put back as unresolved."""
    named = settings_line(reading)
    for verdict, before in zip(as_read, by_default, strict=False):
        remaining = {difference.place for difference in verdict.differences}
        removed = [d for d in before.differences if d.kind not in UNPROVEN_KINDS and d.place not in remaining]
        original = {difference.place for difference in before.differences}
        verdict.differences = [
            d if d.place in original else d._replace(text=f"{d.text}; elsewhere the table follows {named}")
            for d in verdict.differences
        ] + [
            d._replace(kind="unresolved", text=f"{d.text}, unless {named}", overpaid=None, overpaid_in=())
            for d in removed
        ]
        yield verdict
