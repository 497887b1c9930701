"""What a table's episodes came to."""

from collections import Counter

from shoecert.core.reasons import Reason, blocking
from shoecert.judge.verdict import FAILED, RoundVerdict
from shoecert_drivers.logs.records import SIDE_BET, RoundRecord
from shoecert_drivers.tables.replies import Reply

from .driving.compare import EpisodeVerdict


class TableOutcome:
    """What the table's episodes came to, by scenario."""

    def __init__(self) -> None:
        self.hello: Reply | None = None
        self.lost: str | None = None
        self.by_scenario: dict[int, dict[str, tuple[str, Reason | None]]] = {}
        self.explored: Counter[str] = Counter()
        self.explored_failures: dict[str, str] = {}
        """The first generated round to show each cause."""
        self.has_side_bets = self.lacks_suits = False
        self._first_round: str | None = None

    def note(self, verdict: RoundVerdict) -> None:
        assert isinstance(verdict, EpisodeVerdict)
        went, status = verdict.went, verdict.status
        if went.round_id == self._first_round:
            self.explored, self.explored_failures = Counter(), {}
        self._first_round = self._first_round or went.round_id
        self.lost = went.lost or self.lost
        if isinstance(record := verdict.entry, RoundRecord):
            self.has_side_bets |= SIDE_BET in record.unjudged
            self.lacks_suits |= any(len(card) == 1 for card in record.cards)
        if went.scenario is not None:
            first = next(iter(verdict.differences), None)
            why = blocking(first.kind, first.text) if first else verdict.unchecked
            self.by_scenario.setdefault(went.scenario, {})[went.round_id] = status, why
            return
        self.explored[status] += 1
        if status == FAILED:
            self.explored_failures.setdefault(verdict.differences[0].cause, went.round_id)
