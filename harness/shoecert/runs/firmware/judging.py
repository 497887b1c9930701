"""The result of a firmware run, from its evidence folder alone."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from shoecert.core.reasons import Reason, blocking, gap, routine
from shoecert.core.result import (
    Finding,
    Input,
    Result,
    ScenarioResult,
    ScenarioStatus,
    decide,
)
from shoecert.evidence.manifest import InFolder
from shoecert.evidence.shoe_input import ShoeCapture
from shoecert.runs.kind import Description, RunKind, StoredRun
from shoecert.runs.missed import NOTHING_RUN, OUTSIDE_TAGS, not_run
from shoecert.scenarios.features import passed_over
from shoecert.scenarios.firmware.checks import Action, Breach, Done, is_sequence_gap
from shoecert.scenarios.firmware.forms import Check
from shoecert.scenarios.firmware.requirements import requirements_of
from shoecert.scenarios.firmware.selection import Planned, plan, select
from shoecert_drivers.shoes.captures import describe_capture
from shoecert_drivers.shoes.detect import diagnose
from shoecert_drivers.shoes.events import BAD_CHECKSUM, CardRead, Gap, Noise, ShoeEvent, Unread, count_cards
from shoecert_drivers.shoes.protocols import ShoeProtocol

from .record import AS_ASKED, DONE, MISTAKE, SKIPPED, Recorded, read_record

SILENT = "the port was silent: check the cable, the power and the port's name"
UNATTENDED = "stdin is not a terminal, so no operator could be asked: run at one, or use --shoe emulator"
RESEND_DOUBLES = gap(
    "resend-doubles",
    "What a table makes of a lost acknowledgement: the shoe sends the card again, and with no sequence number "
    "that reads as a second card.",
)


class FirmwareRun(RunKind):
    command = "spec run --shoe"

    features: list[InFolder]
    tags: str | None = None
    shoe: ShoeCapture
    operator: Input | None
    """None if there was nobody to ask."""
    faults: list[str] = Field(default=[])

    @property
    def description(self) -> Description:
        return Description(
            "Shoe firmware scenarios",
            "The shoe was taken through scenarios for its firmware, and the bytes that it sent were compared "
            "with what each step requires.",
        )

    def judge_again(self, stored: StoredRun, findings_file: Path) -> Result:
        return judge_firmware(self, stored.path, findings_file)


class Judged(NamedTuple):
    status: ScenarioStatus
    message: str = ""
    breach: Breach | None = None
    """With not_run: a difference that stands only if the operator did as asked, which nobody has said."""


def judge_scenario(
    planned: Planned, recorded: Recorded, protocol: ShoeProtocol, upto: int | None = None
) -> Judged:
    """The scenario's outcome, or that of its first `upto` steps."""
    if planned.not_applicable:
        return Judged("not_applicable", planned.not_applicable)
    # A decoder of its own: scenarios reuse physical cards, and one's fault must not affect the next.
    decoder = protocol.decoder()
    done: list[Done] = []
    for place, step in enumerate(planned.steps[:upto]):
        answer = recorded.answers.get(place)
        if isinstance(step, Action):
            events = decoder.feed(_as_taken(step, recorded, place, protocol))
            following = planned.steps[place + 1 :]
            if step.kind in ("power", "idle") or not any(isinstance(each, Action) for each in following):
                events += decoder.finish()
            done.append(Done(step, events))
            if why := _unwitnessed(answer, recorded.lost.get(place), events):
                return Judged("not_run", why)
            if step.trial and not _was_tried(step, recorded.tried_on.get(place), events):
                return Judged("not_run", "the journal does not show that the host did its part")
        elif isinstance(step, Check):
            if not any(recorded.data.values()):
                return Judged("not_run", SILENT)
            if all(_is_garbage(event) for each in done for event in each.events):
                return Judged(
                    "not_run", f"no {protocol.short_name} message arrived: check --protocol and --baud"
                )
            if breach := step.run(done):
                if not breach.may_be_operator or answer == AS_ASKED:
                    return Judged("failed", breach.message, breach)
                if answer == MISTAKE:
                    return Judged("not_run", "the operator did something else than was asked")
                return Judged("not_run", f"the operator did not confirm that {breach.message}", breach)
    return Judged("passed")


def _was_tried(action: Action, message: bytes | None, events: list[ShoeEvent]) -> bool:
    """Cards may have come with no message that the receiver took for a card's, and so none to withhold or refuse."""
    if message is None:
        return False
    return action.trial == "missed-polls" or bool(message) or not count_cards(events)


def _as_taken(action: Action, recorded: Recorded, place: int, protocol: ShoeProtocol) -> bytes:
    """The step's bytes, less a message that the host refused, or did not acknowledge and then got again."""
    data, message = recorded.data.get(place, b""), recorded.tried_on.get(place)
    if not (message and protocol.host and protocol.host.receiver):
        return data
    copies = sum(each.message == message for each in protocol.host.receiver().feed(data))
    return data.replace(message, b"", 1) if action.trial == "refusal" or copies > 1 else data


def _resend_doubles(planned: Planned, recorded: Recorded, protocol: ShoeProtocol) -> bool:
    """Whether a message that came again after a lost acknowledgement would have counted as another card."""

    def cards(data: bytes) -> int:
        return count_cards(protocol.decoder().feed(data))

    return any(
        cards(recorded.data.get(place, b"")) > cards(_as_taken(step, recorded, place, protocol))
        for place, step in enumerate(planned.steps)
        if isinstance(step, Action) and step.trial == "lost-ack"
    )


def _is_garbage(event: ShoeEvent) -> bool:
    return isinstance(event, Noise) and event.reason != BAD_CHECKSUM


def _unwitnessed(answer: str | None, lost: str | None, events: list[ShoeEvent]) -> str | None:
    gaps = (event.reason for event in events if isinstance(event, Gap) and not is_sequence_gap(event))
    if why := lost or next(gaps, None):
        return f"data from the shoe was lost ({why})"
    if answer == SKIPPED:
        return "the operator skipped it"
    return None if answer == DONE else "the run ended before it was done"


def judge_firmware(run: FirmwareRun, folder: Path, findings_file: Path | None = None) -> Result:
    shoe = run.shoe
    protocol, path = shoe.load_protocol(folder), folder / shoe.file
    features = [folder / each for each in run.features]
    planned = plan(select(features, run.tags), protocol, answered=describe_capture(path).answered)
    record, requirements = read_record(path), list(requirements_of(protocol))
    hindrance = diagnose(path, protocol) if run.operator else UNATTENDED
    results, findings = [], []
    for each in planned:
        scenario = each.scenario
        status, message, breach = judge_scenario(each, record[each.number], protocol)
        if hindrance and status != "not_applicable":
            status, message = "not_run", hindrance.rstrip(".")
        results.append(scenario.result(status, message))
        if breach and status == "failed":
            findings.append(
                Finding(
                    kind="shoe",
                    clause=scenario.clauses[0],
                    expected=breach.expected,
                    observed=breach.observed,
                    source=scenario.source,
                    scenario=scenario.name,
                    cause=breach.cause,
                    message=f"{message[0].upper()}{message[1:]} ({scenario.clauses[0]}).",
                )
            )
    statuses = {each.status for each in results}
    inconclusive = list(
        not_run([blocking("not-witnessed", each.message) for each in results if each.status == "not_run"])
    )
    if not inconclusive and statuses.isdisjoint(("passed", "failed")):
        inconclusive.append(NOTHING_RUN)
    outside = protocol.decoder().feed(record[0].data.get(0, b""))
    stray = sum(isinstance(event, (CardRead, Unread)) for event in outside)
    result = Result(
        verdict=decide(failed=bool(findings), checked="passed" in statuses, unchecked=bool(inconclusive)),
        command="spec run --shoe",
        evidence=[run.shoe.described, *([run.operator] if run.operator else [])],
        reasons=[*inconclusive, *passed_over(features), *_not_checked(run, results, requirements, stray)],
    )
    if any(_resend_doubles(each, record[each.number], protocol) for each in planned):
        result.add_reasons([RESEND_DOUBLES], first=True)
    result.set_scenarios(results, requirements)
    result.add_findings(findings, findings_file)
    return result


def _not_checked(
    run: FirmwareRun, results: Sequence[ScenarioResult], requirements: list[str], stray: int
) -> Iterator[Reason]:
    if run.shoe.described.declared == "emulator":
        faults = f" with the faults {', '.join(run.faults)}" if run.faults else ""
        yield gap("emulator", f"Any real shoe: this was an emulator{faults}.")
    for each in results:
        if each.status == "not_applicable":
            text = 'Not applicable: "{name}" ({clauses}): {because}.'
            yield gap("not-applicable", text, name=each.name, clauses=each.clauses, because=each.message)
    if run.tags is not None:
        yield OUTSIDE_TAGS(tags=run.tags)
    if bare := [name for name in requirements if not any(name in each.clauses for each in results)]:
        yield gap("clauses-untried", "Requirements with no scenario in this run: {clauses}.", clauses=bare)
    if stray:
        yield gap("stray-cards", "{count:card} that the shoe reported outside any step.", count=stray)
    yield routine(
        "speed-and-rate",
        "How fast the fast draws were, and the error rate over many cards, which shoe test bounds.",
    )
