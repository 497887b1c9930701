"""From evidence to a result, with the open settings read in the table's favour."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from shoecert.core.findings_file import findings_writer
from shoecert.core.profile import Profile, setting_line, settings_line
from shoecert.core.reasons import blocking
from shoecert.core.result import Result
from shoecert_engine.settings import Plain

from .difference import Difference
from .evidence import Evidence, Remarks
from .readings.search import Survey, best_reading, explanation
from .tally import Tally
from .verdict import UNPROVEN_KINDS, RoundVerdict

OTHER_READING = blocking("other-reading", "The table follows another reading of open settings: {settings}.")


def conclude(
    evidence: Evidence,
    profile: Profile,
    *,
    findings_file: Path | None = None,
    on_round: Callable[[RoundVerdict], object] | None = None,
    more_readings: Mapping[str, tuple[Plain, ...]] | None = None,
) -> Result:
    """Judge the evidence. `on_round` sees each verdict; it sees them all again if another reading wins."""

    def tally(verdicts: Iterable[RoundVerdict], remarks: Remarks, survey: Survey) -> Result:
        with findings_writer(findings_file) as write:
            counts = Tally(profile, write)
            for verdict in verdicts:
                survey.add(verdict)
                counts.add(verdict)
                if on_round:
                    on_round(verdict)
        return counts.result(remarks)

    rules, survey, remarks = profile.rules, Survey(), Remarks()
    result = tally(evidence.judge(rules, remarks), remarks, survey)
    if not survey.score:
        return result
    choices = {
        name: tuple(dict.fromkeys(values + (more_readings or {}).get(name, ())))
        for name, values in profile.open_settings.items()
    }
    if reading := best_reading(evidence, rules, choices, survey):
        remarks = Remarks(settings_used=set(reading))
        remarks.reasons.append(OTHER_READING(settings=settings_line(reading)))
        as_read = evidence.judge(rules.changed(**reading), remarks)
        result = tally(_merge(evidence.judge(rules, Remarks()), as_read, reading), remarks, Survey())
        result.assumptions |= reading
        result.unresolved = reading
        result.profile_lines = [setting_line(name, value) for name, value in reading.items()]
    if result.verdict == "FAIL":
        result.explained_by = explanation(evidence, rules, survey)
    elif reading:
        result.explained_by = reading
    return result


def _merge(
    by_default: Iterable[RoundVerdict], as_read: Iterable[RoundVerdict], reading: dict[str, Plain]
) -> Iterator[RoundVerdict]:
    """The verdicts under the reading, with each difference that it removed put back as unresolved."""
    named = settings_line(reading)
    for verdict, before in zip(as_read, by_default, strict=False):
        remaining = {_place(difference) for difference in verdict.differences}
        removed = [
            d for d in before.differences if d.kind not in UNPROVEN_KINDS and _place(d) not in remaining
        ]
        original = {_place(difference) for difference in before.differences}
        verdict.differences = [
            d if _place(d) in original else d._replace(text=f"{d.text}; elsewhere the table follows {named}")
            for d in verdict.differences
        ] + [d._replace(kind="unresolved", text=f"{d.text}, unless {named}", overpaid=None) for d in removed]
        yield verdict


def _place(difference: Difference) -> tuple[object, ...]:
    return difference.kind, difference.seat, difference.hand, difference.card_number is None
