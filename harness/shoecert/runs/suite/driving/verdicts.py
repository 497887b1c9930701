"""What the judge concluded about one episode on a table."""

from collections.abc import Callable
from dataclasses import dataclass, field

from shoecert.core.result import ScenarioResult
from shoecert.judge.verdict import PASSED, VOID, RoundVerdict
from shoecert.runs.suite.wallet.state import Memory
from shoecert.scenarios.scenario import Scenario
from shoecert_drivers.logs.records import RoundRecord

from .records import Judged
from .transcript import Exchanges


@dataclass(frozen=True)
class Origin:
    """The scenario that an episode came from."""

    name: str | None
    source: str
    clauses: tuple[str, ...] = ()

    @classmethod
    def of(cls, scenario: Scenario | ScenarioResult) -> "Origin":
        return cls(scenario.name, scenario.source, scenario.clauses)


@dataclass(slots=True)
class EpisodeVerdict(RoundVerdict):
    went: Exchanges = field(default_factory=Exchanges)
    origin: Origin = Origin(None, "")
    before: Memory = field(default_factory=Memory)
    """What earlier episodes left, so that this one can be judged again by itself."""
    is_unrelated: Callable[[str], bool] = frozenset[str]().__contains__
    """Whether a key of the table's replies names cards that have nothing to do with the round."""
    chose_otherwise: bool = False
    """The table left a scenario's path by a choice that the rules leave open."""

    @property
    def status(self) -> str:
        # A betting scenario has been checked though it may deal no round.
        status = super(EpisodeVerdict, self).status
        return PASSED if status == VOID else status

    @property
    def kept_in_step(self) -> bool:
        """Whether the replies are known to have answered their own requests, and not earlier ones."""
        return self.unchecked is None and all(d.kind in ("payout", "dealer") for d in self.differences)

    @property
    def blank_record(self) -> RoundRecord:
        return RoundRecord(self.went.round_id, [], [], self.origin.source)

    def add(self, judged: Judged) -> None:
        """Of several rounds, the one that is shown is the first with a difference, or else the last."""
        if judged.record is not None and not (self.replay and self.differences):
            self.entry, self.replay, self.witnessed = judged.record, judged.replay, True
        self.differences += judged.differences
        # The next round's replay takes this one's place, and its doubt must outlast that.
        self.unchecked = self.unchecked or (judged.replay.doubt if judged.replay else None)
