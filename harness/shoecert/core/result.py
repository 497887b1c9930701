"""The result of a run. Every report is a view of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from operator import not_
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, computed_field, model_validator

from shoecert_engine.settings import Plain

from .dealing import Dealing
from .findings_file import findings_writer
from .reasons import Level, Reason
from .release_0_1 import with_codes
from .statements import Attestation, Withdrawal
from .statistics import Statistics
from .sums import Sum

Verdict = Literal["PASS", "FAIL", "INCONCLUSIVE"]
ScenarioStatus = Literal["passed", "failed", "not_run", "not_applicable"]
Basis = Literal["table", "shoe", "emulator", "engine", "statistics", "theory"]
EXIT_CODES: dict[str, int] = {"PASS": 0, "FAIL": 1, "INCONCLUSIVE": 3}
FINDINGS_IN_RESULT = 1000
MOST_SYMPTOMS = 500

Symptom = tuple[str, str | None, str]
"""A sort of finding: its kind, clause and cause."""


class Finding(BaseModel):
    table: str | None = None
    shoe: str | None = None
    round: str | None = None
    seat: int | None = None
    hand: int | None = None
    kind: Literal[
        "payout",
        "stake",
        "decision",
        "deal",
        "dealer",
        "shoe",
        "procedure",
        "wallet",
        "record",
        "unresolved",
        "scenario",
        "statistics",
    ]
    clause: str | None = None
    expected: str | None = None
    observed: str | None = None
    source: str = ""
    message: str
    cause: str = ""
    overpaid: str | None = Field(
        default=None, description="Paid to the player beyond what was due. Negative if short."
    )
    scenario: str | None = None
    dealer_id: str | None = None
    card_number: int | None = Field(
        default=None, description="The card of the shoe's stream, counted from 1."
    )
    position: int | None = Field(default=None, description="In a shoe test, the place in the known order.")
    points_to: Literal["reader", "log"] | None = Field(
        default=None, description="Where shoe and log disagree, the one that the evidence suggests is wrong."
    )
    topic: str | None = Field(
        default=None, description="The subject of the rule, which is the same in any rulebook."
    )
    repaid: str | None = Field(
        default=None, description="What a resettlement then gave the player. Negative if it took money back."
    )
    judged_in_part: bool = Field(
        default=False, description="A difference kept the rest of its round from being judged."
    )
    wager: str | None = Field(default=None, description="A side bet's name, or `bet behind`.")
    wager_number: int | None = Field(
        default=None, description="Its place among the seat's side bets, or among its bets behind, from 1."
    )
    currency: str | None = Field(default=None, description="Of its amounts, where the log names one.")
    event_time: str | None = Field(
        default=None, description="Of the event that came too soon or too late, as the log wrote it."
    )

    @property
    def symptom(self) -> Symptom:
        return self.kind, self.clause, self.cause


class KeptFindings:
    """Chooses those that a result holds: the first 1,000, and then the first of each sort that they lack."""

    def __init__(self, kept: Sequence[Finding] = ()) -> None:
        self._count = len(kept)
        self._symptoms = {finding.symptom for finding in kept}

    def admits(self, symptom: Symptom) -> bool:
        room = FINDINGS_IN_RESULT + MOST_SYMPTOMS * (symptom not in self._symptoms)
        if self._count >= room:
            return False
        self._count += 1
        self._symptoms.add(symptom)
        return True


class RoundCounts(BaseModel):
    total: int = 0
    passed: int = 0
    failed: int = 0
    unchecked: int = 0
    void: int = 0


class WagerCounts(BaseModel):
    """The bets of one kind whose payments were checked."""

    right: int = 0
    wrong: int = 0
    lines: dict[str, int] = Field(
        default={}, description="For a side bet, the right ones by the line that they met."
    )


class ClauseCounts(BaseModel):
    """Rounds in which the clause's situation arose, or scenarios tagged with it. Both 0 if none."""

    passed: int = 0
    failed: int = 0


class Example(BaseModel):
    """A round with a finding, kept whole so that it can be shown."""

    source: str
    round: str
    record: dict[str, Any]
    due_order: list[str] | None = Field(
        default=None, description="The order in which its cards had to be drawn."
    )
    shoe_read: list[str] | None = None
    covered: list[str] = Field(
        default=[],
        description="The names in it of side bets that the rules define, and `bet behind` if that is checked.",
    )


class Cause(BaseModel):
    """The findings that have one root cause."""

    kind: str
    clause: str | None
    cause: str
    count: int = Field(description="Of the result's findings.")
    overpaid: str | None = Field(description="Null where `sums` has several currencies.")
    underpaid: str | None
    sums: list[Sum] = Field(default=[], description="The same for each currency.")
    finding: Finding = Field(description="The one in the round with the fewest cards.")
    example: Example | None
    explained_by: dict[str, Plain] = Field(default={}, description="The settings that account for it.")
    symptoms: list["Cause"] = Field(
        default=[], description="The sorts of finding that those settings account for, if there are several."
    )
    hidden: int = Field(
        default=0,
        description="Further differences, which show only once the rounds are judged by `hidden_by`.",
    )
    hidden_by: dict[str, Plain] = Field(default={}, description="The settings of the causes that hid them.")

    @property
    def money(self) -> list[Sum]:
        """`sums`, which the results of 0.1.0 lack."""
        return self.sums or [Sum(overpaid=self.overpaid or "0", underpaid=self.underpaid or "0")]


class ScenarioCounts(BaseModel):
    total: int = 0
    passed: int = 0
    failed: int = 0
    not_run: int = 0
    not_applicable: int = 0


class ScenarioResult(BaseModel):
    name: str
    source: str
    clauses: tuple[str, ...]
    status: ScenarioStatus
    message: str = ""
    reason: str | None = Field(default=None, description="The code of the reason why it was not run.")
    planned_round: str | None = Field(
        default=None, description="The round of a plan that the reason is about."
    )
    observed: bool = Field(
        default=False, exclude_if=not_, description="It rests on an operator's answer, and on no log."
    )


class WagerReturn(BaseModel):
    """What the rules return to a player in the long run. It is worked out, and not measured at the table."""

    wager: str = Field(description="`main bet`, `insurance` or a side bet's name.")
    rtp_percent: str = Field(description="To four decimal places.")


class CardCounts(BaseModel):
    expected: int
    read: int
    misread: int
    dropped: int
    extra: int
    unread: int


class Confusion(BaseModel):
    card: str
    read_as: str
    count: int


class LinkError(BaseModel):
    kind: str
    after_card: int
    text: str
    count: int = Field(default=1, description="How many came there in a row.")
    harmless: bool = Field(
        default=False, description="Noise that the decoder knows to hide no card, or an overdraw's alarm."
    )


class ShoeTest(BaseModel):
    identity_checked: bool
    serial: str | None = None
    firmware: str | None = None
    trials: int = Field(description="The cards that are known to have gone through while the link was up.")
    errors: int
    confidence: float
    error_rate_bound: float
    max_error_rate: float | None = None
    reads_needed: int | None = None
    confusions: list[Confusion] = []
    link_errors: list[LinkError] = []
    withdrawn: str | None = Field(
        default=None, description="Why the tech withdrew the check. It then says nothing of the shoe."
    )


class Input(BaseModel):
    """One thing that the verdict rests on."""

    role: Literal["log", "ledger", "shoe", "table", "engine", "operator"]
    name: str
    transport: str
    declared: Literal["emulator", "hardware", "undeclared"] = "undeclared"
    protocol: str | None = None


class JobRun(BaseModel):
    """One of the runs that `shoecert report` brings together."""

    folder: str
    id: str
    command: str
    verdict: Verdict
    basis: Basis = Field(description="What it is evidence of. Only `table` counts toward a clause.")
    made_good: bool = Field(
        default=False, description="Inconclusive only for scenarios that other runs passed."
    )
    log_lacks: list[str] = Field(default=[], description="As in its own result.")


class JobShoe(BaseModel):
    """One shoe's tests on a known order, added up. Any other run on a shoe alone is an entry by itself."""

    serial: str | None
    firmware: str | None = Field(description="The one that it last had, which the figures are of.")
    last_run: str
    outcome: Literal["GO", "NO-GO", "withdrawn"] | Verdict = Field(
        description="How its last test left it, or the verdict of a run that stands by itself."
    )
    emulator: bool
    runs: list[int] = Field(description="Their places among the job's runs, from 1, oldest first.")
    no_go: int = 0
    cards: int
    errors: int
    error_rate_bound: float | None = Field(description="Null unless the last test passed.")


class Job(BaseModel):
    runs: list[JobRun]
    coverage: dict[str, list[ClauseCounts]] = Field(description="For each clause, its counts in each run.")
    uncovered: list[str] = Field(description="The clauses that have no evidence from the table itself.")
    unsettled: list[str] = Field(description="The open settings that nobody has settled.")
    shoes: list[JobShoe] = Field(default=[], description="Troubled ones first.")
    required: dict[str, bool] = Field(
        default={}, description="Each kind of evidence that the game requires, and whether the job has it."
    )
    attested: list[Attestation] = Field(default=[], description="The last one on each clause.")
    withdrawn: list[Withdrawal] = []


class Result(BaseModel):
    format: int = 1
    verdict: Verdict
    command: str = "audit"
    profile: str | None = None
    evidence: list[Input] = []
    rounds: RoundCounts | None = None
    tables: dict[str, RoundCounts] | None = Field(default=None, description="The rounds by table.")
    dealers: dict[str, RoundCounts] | None = Field(default=None, description="The rounds by `dealer_id`.")
    dealing: Dealing | None = Field(default=None, description="The dealers' table.")
    log_lacks: list[str] | None = Field(
        default=None, description="`money`, `decisions` or both, if the log has none and the rest was judged."
    )
    timed_rounds: int | None = Field(default=None, description="The rounds that have a timeline.")
    wagers: dict[str, WagerCounts] | None = Field(
        default=None, description="By a side bet's name, and under `bet behind`."
    )
    currencies: dict[str, int] | None = Field(
        default=None, description="The rounds that had a wager in each."
    )
    scenarios: ScenarioCounts | None = None
    cards: CardCounts | None = None
    shoe_test: ShoeTest | None = None
    job: Job | None = None
    statistics: Statistics | None = None
    returns: list[WagerReturn] | None = Field(default=None, description="The main bet first.")
    findings: list[Finding] = []
    findings_total: int = 0
    reasons: list[Reason] = Field(default=[], description="All that was not checked, and why, by code.")
    assumptions: dict[str, Plain] = Field(default={}, description="The open settings that the run relied on.")
    unresolved: dict[str, Plain] = Field(
        default={}, description="The other reading of them that fits the table better."
    )
    profile_lines: list[str] = Field(default=[], description="That reading, as lines to add to a profile.")
    explained_by: dict[str, Plain] | None = None
    partly_explained_by: dict[str, Plain] | None = Field(
        default=None, description="Changed settings that account for some differences, and not for all."
    )
    departures: list[str] = Field(
        default=[], description="The profile's settings that go against its rulebook."
    )
    clauses: dict[str, ClauseCounts] = {}
    causes: list[Cause] = []
    examples: list[Example] = []
    scenario_results: list[ScenarioResult] = []
    deferred: list[ScenarioResult] | None = Field(
        default=None,
        description="A plan's checks that this run did not ask: it was an unattended watch, or a checklist "
        "that left them to the watch. They are in none of its counts.",
    )
    new_scenarios: str | None = Field(default=None, description="Gherkin for what generated rounds found.")
    table_stderr: str | None = Field(default=None, description="The last that a lost table wrote.")

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.verdict]

    @property
    def symptoms(self) -> list[Cause]:
        """The causes, with each that has several symptoms taken apart: one kind and one clause to each."""
        return [symptom for cause in self.causes for symptom in cause.symptoms or [cause]]

    @model_validator(mode="before")
    @classmethod
    def _give_codes(cls, data: Any) -> Any:
        keys = data.keys() if isinstance(data, dict) else set()
        only_worded = "reasons" not in keys and keys & {"inconclusive", "not_checked", "listed"}
        return with_codes(data) if only_worded else data

    @computed_field(description="What stands in the way of a PASS, other than findings.")
    @property
    def inconclusive(self) -> list[str]:
        return [reason.in_full for reason in self.reasons_at("blocking")]

    @computed_field(description="All that was not checked, worst first.")
    @property
    def not_checked(self) -> list[str]:
        return [reason.in_full for reason in self.reasons_at("blocking", "gap", "routine")]

    @computed_field(
        description="Voids, burns in mid-shoe, corrections, resettlements and alarms: the first 1,000."
    )
    @property
    def listed(self) -> list[str]:
        return [reason.text for reason in self.reasons_at("event")]

    def reasons_at(self, *levels: Level) -> list[Reason]:
        return [reason for level in levels for reason in self.reasons if reason.level == level]

    def has(self, *reasons: Reason) -> bool:
        return any(reason.is_(*reasons) for reason in self.reasons)

    def add_reasons(self, reasons: Iterable[Reason | None], *, first: bool = False) -> None:
        """A blocking one takes back a PASS."""
        added = [reason for reason in reasons if reason]
        self.reasons = added + self.reasons if first else self.reasons + added
        if self.verdict == "PASS" and self.reasons_at("blocking"):
            self.verdict = "INCONCLUSIVE"

    def add_findings(self, found: Iterable[Finding], findings_file: Path | None) -> None:
        """Count them and keep some. All of them are added to the file."""
        kept = KeptFindings(self.findings)
        with findings_writer(findings_file, append=self.findings_total > 0) as write:
            for finding in found:
                self.findings_total += 1
                if kept.admits(finding.symptom):
                    self.findings.append(finding)
                if write:
                    write(finding.model_dump())

    def set_scenarios(self, scenarios: list[ScenarioResult], clauses: Iterable[str]) -> ScenarioCounts:
        """Keep them, and count them in all and under each of these clauses."""
        self.scenario_results = scenarios
        self.scenarios = ScenarioCounts(
            total=len(scenarios), **Counter[str](each.status for each in scenarios)
        )
        self.clauses = {clause: ClauseCounts() for clause in clauses}
        for scenario in scenarios:
            for clause in scenario.clauses:
                self.clauses[clause].passed += scenario.status == "passed"
                self.clauses[clause].failed += scenario.status == "failed"
        return self.scenarios

    def to_json(self) -> str:
        """Sections that do not apply to the run are left out."""
        absent = {name for name in type(self).model_fields if getattr(self, name) is None}
        return self.model_dump_json(indent=2, exclude=absent, ensure_ascii=True)


def decide(*, failed: bool, checked: bool, unchecked: bool) -> Verdict:
    """The one decision rule. PASS needs something checked and nothing left out."""
    if failed:
        return "FAIL"
    return "PASS" if checked and not unchecked else "INCONCLUSIVE"
