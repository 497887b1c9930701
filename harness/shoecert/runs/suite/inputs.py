"""What a suite run was asked to do."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from shoecert.core.result import Basis, Result
from shoecert.evidence.manifest import InFolder
from shoecert.judge.evidence import Remarks
from shoecert.judge.shoe.aligner import Picker
from shoecert.judge.verdict import RoundVerdict
from shoecert.runs.kind import Description, RunKind, StoredRun

from .driving.table_evidence import Transcript
from .driving.transcript import Exchanges, read_transcript
from .driving.verdicts import Origin

Declaration = Literal["hardware", "emulator"]
"""What a tester says that a table's software is. `hardware` is the real one."""


class SuiteRun(RunKind):
    command = "spec run"

    features: list[InFolder]
    tags: str | None = None
    table: str | None = None
    declared: Declaration | None = None
    transcript: InFolder | None = None
    explore: int = 0
    sessions: int = 0
    """The rounds that were to be dealt in explored sessions of betting."""
    seed: int | None = None
    played_shoe: str | None = None
    """The protocol in which the table was sent its cards."""

    @property
    def description(self) -> Description:
        return Description(
            "Scenario suite",
            "Scenarios written for the clauses were run on a reference engine and, where one was named, on the "
            "table’s software, whose offers, refusals and payments were compared with the engine’s.",
        )

    def judge_again(self, stored: StoredRun, findings_file: Path) -> Result:
        from .run import judge_again  # It imports this module.

        return judge_again(self, stored.path, stored.game, findings_file)

    def basis(self, stored: StoredRun) -> Basis:
        # Generated rounds with no table named meet a built-in one, which says nothing of the client's.
        return super().basis(stored) if self.table else "engine"

    @property
    def has_rounds(self) -> bool:
        return self.transcript is not None

    def rounds(self, stored: StoredRun, locate: Picker | None = None) -> Iterator[RoundVerdict]:
        assert self.transcript is not None
        scenarios = dict(enumerate(stored.result.scenario_results))

        def origin_of(went: Exchanges) -> Origin:
            return Origin.of(scenarios[went.scenario]) if went.scenario in scenarios else self.generated(went)

        episodes = read_transcript(stored.path / self.transcript)
        return Transcript(episodes, stored.game, origin_of).judge(stored.rules_as_read, Remarks())

    def generated(self, went: Exchanges) -> Origin:
        kind = "session" if went.in_session else "generated"
        return Origin(None, f"{kind} round {went.round_id}, seed {self.seed}")
