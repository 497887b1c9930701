"""One pass over the evidence, as a search of the settings sees it."""

from collections import Counter
from collections.abc import Hashable

from shoecert.judge.evidence import Evidence, Remarks
from shoecert.judge.verdict import FAILED, RoundVerdict
from shoecert_engine.settings import Rules

_SAMPLE, _SAMPLE_PER_CAUSE = 120, 20


class Survey:
    """How many rounds a pass left failing, with a varied sample of them."""

    def __init__(self) -> None:
        self.rounds = self.failed = self.unplaced = self.witnessed = 0
        self.sample: list[RoundVerdict] = []
        self._sampled: Counter[Hashable] = Counter()

    @classmethod
    def of(cls, evidence: Evidence, rules: Rules) -> "Survey":
        survey = cls()
        for verdict in evidence.judge(rules, Remarks()):
            survey.add(verdict)
        return survey

    @property
    def score(self) -> int:
        # Rules under which a round cannot be found in the capture are no better for that.
        return self.failed + self.unplaced

    def add(self, verdict: RoundVerdict) -> None:
        self.rounds += 1
        self.witnessed += verdict.witnessed
        if verdict.differences and verdict.status == FAILED:
            self.failed += 1
            if len(self.sample) < _SAMPLE:
                self._consider(verdict)
        elif verdict.unplaced:
            self.unplaced += 1

    def _consider(self, verdict: RoundVerdict) -> None:
        causes = frozenset(difference.cause for difference in verdict.differences)
        detail = (causes, verdict.differences[0].expected, verdict.differences[0].observed)
        if self._sampled[causes] < _SAMPLE_PER_CAUSE and self._sampled[detail] < 3:
            self._sampled.update((causes, detail))
            self.sample.append(verdict)
