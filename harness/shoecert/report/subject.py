"""One run as the templates see it: the report's own, or one of a job's."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from shoecert.core.result import Finding, JobRun, Result
from shoecert.core.statements import Attestation
from shoecert.runs.kind import Description, StoredRun
from shoecert.runs.stored import open_run
from shoecert_engine.errors import InputError

from .evidence_basis import EMULATOR, EvidenceBasis, bases_of, job_bases
from .pseudonyms import Pseudonyms
from .rounds import DrawnRound, drawn_rounds
from .shoes import shoe_name
from .size_limits import Cut, SizeLimit
from .summaries import ClauseRow, clause_rows

_FEWEST_ROUNDS, _MOST_ROUNDS, _FINDINGS = 6, 30, 100
_BRIEF_ROUNDS, _BRIEF_FINDINGS = 1, 5


class CapturePosition(NamedTuple):
    card: int
    """Counted from 1 at the start of the capture, with burns."""
    file: str
    offset: int | None
    """The bytes that the shoe had sent when the card was complete. None if the capture ends before it."""


@dataclass(frozen=True)
class Subject:
    run: StoredRun
    limit: SizeLimit
    parts: list["Subject"] = field(default_factory=list)
    entry: JobRun | None = None
    """Its line in the job, if it is one of a job's runs."""

    @classmethod
    def of(cls, run: StoredRun) -> "Subject":
        names = Pseudonyms(run.record.details.pseudonyms)

        def hidden(each: StoredRun) -> StoredRun:
            return replace(each, result=names.result(each.result))

        entries = run.result.job.runs if run.result.job else []
        parts = [
            cls(hidden(open_run(run.path / entry.folder)), SizeLimit(), entry=entry) for entry in entries
        ]
        return cls(hidden(run), SizeLimit(), parts)

    def within(self, limit: SizeLimit) -> "Subject":
        return replace(self, limit=limit, parts=[part.within(limit) for part in self.parts])

    @property
    def result(self) -> Result:
        return self.run.result

    @property
    def results(self) -> list[Result]:
        """Its own, or those of a job's runs."""
        return [each.result for each in self.parts or [self]]

    @property
    def description(self) -> Description:
        return self.run.kind.description

    @property
    def title(self) -> str:
        return self.description.title

    @property
    def shoe(self) -> str | None:
        """The shoe that it tested, if that was named."""
        test = self.result.shoe_test
        return shoe_name(test) if test and (test.serial or test.firmware) else None

    @property
    def no_go(self) -> bool:
        """Whether it is a check that did not give GO. A bound beside that would read as a comfort."""
        return bool(self.run.record.job.get("for_play")) and self.result.verdict != "PASS"

    @property
    def shoes_alone(self) -> bool:
        """Whether it is a job with no game."""
        return self.result.job is not None and self.run.profile is None

    @property
    def short_title(self) -> str:
        """For the head of a narrow column."""
        planned = self.description.counts == "planned scenarios"
        return "plan" if planned else self.run.kind.command.replace("spec run", "suite")

    @property
    def home(self) -> str:
        """What goes before the name of one of its files."""
        return f"{self.entry.folder}/" if self.entry else ""

    @property
    def on_the_game(self) -> list[int]:
        """The places of the parts that can try a clause."""
        return [place for place, part in enumerate(self.parts) if part.run.profile and part.tries_clauses]

    @property
    def tries_clauses(self) -> bool:
        return not self.result.statistics and self.run.basis != "theory"

    @property
    def outcome(self) -> str:
        """As a job shows it. A run that only works out the returns has no verdict on a table."""
        if self.run.basis == "theory":
            return "no verdict"
        return "topped up" if self.entry and self.entry.made_good else self.result.verdict

    @property
    def attested(self) -> list[Attestation]:
        return self.result.job.attested if self.result.job else []

    @property
    def with_dealers(self) -> list["Subject"]:
        return [each for each in (self, *self.parts) if each.result.dealing]

    @property
    def with_statistics(self) -> list["Subject"]:
        return [each for each in (self, *self.parts) if each.result.statistics]

    @cached_property
    def bases(self) -> list[EvidenceBasis]:
        if self.result.job is None:
            return bases_of(self.run)
        if self.shoes_alone:
            real = [part.run for part in self.parts if part.run.basis == "shoe"]
            return job_bases(real) if real else [EMULATOR]
        return job_bases(self._of_table)

    @cached_property
    def clauses(self) -> list[ClauseRow]:
        if not self.tries_clauses:
            return []
        return clause_rows(self.run, [run.result for run in (self.run, *self._of_table)])

    @property
    def _of_table(self) -> list[StoredRun]:
        return [part.run for part in self.parts if part.run.basis == "table"]

    @property
    def evidence(self) -> str:
        return ", ".join(basis.label for basis in self.bases)

    @property
    def certifies_nothing(self) -> bool:
        return self.bases[0].certifies_nothing

    @property
    def period(self) -> str:
        """When it ran. A job's is that of its runs, and not of putting them together."""
        records = [each.run.record for each in self.parts or [self]]
        first, last = min(r.started for r in records), max(r.finished for r in records)
        if not (first.endswith("+00:00") and last.endswith("+00:00")):
            return f"{first} to {last}"
        first, last = (stamp[:16].replace("T", " ") for stamp in (first, last))
        return f"{first} UTC" if first == last else f"{first} to {last.removeprefix(first[:11])} UTC"

    @cached_property
    def rounds(self) -> list[DrawnRound]:
        rounds, causes = drawn_rounds(self.result)
        usual = _BRIEF_ROUNDS if self.entry else min(max(causes, _FEWEST_ROUNDS), _MOST_ROUNDS)
        return self.limit.cut(rounds, usual).shown

    @cached_property
    def findings(self) -> Cut[Finding]:
        """Where not all fit, the first of each sort is kept."""
        findings = self.result.findings
        firsts = {findings[n].symptom: n for n in reversed(range(len(findings)))}
        places = sorted(range(len(findings)), key=lambda n: firsts[findings[n].symptom] != n)
        kept = self.limit.cut(places, _BRIEF_FINDINGS if self.entry else _FINDINGS).shown
        return Cut([findings[n] for n in sorted(kept)], self.result.findings_total - len(kept))

    @cached_property
    def places(self) -> dict[int, CapturePosition]:
        """Where the shown findings' cards are in the shoe's capture, by `Finding.card_number`."""
        shown = [*self.findings.shown, *(finding for each in self.rounds for finding in each.findings)]
        numbers = {finding.card_number for finding in shown if finding.card_number}
        if not numbers or (captured := self.run.kind.captured) is None:
            return {}
        cards = {number: number + captured.skipped for number in numbers}
        try:
            offsets = captured.shoe.offsets(self.run.path, cards.values())
        except InputError:
            offsets = {}
        return {n: CapturePosition(card, captured.shoe.file, offsets.get(card)) for n, card in cards.items()}
