"""Which values of each setting the rounds leave possible, once a profile fits them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from shoecert.judge.readings.candidates import PAID_TOGETHER, Choices, combinations
from shoecert.judge.rounds.replay import replay
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.settings import Plain, Rules

from .digest import ENOUGH

_STAND_INS = (
    *PAID_TOGETHER,
    ("dealer_hits_soft_17", "dealer_draws"),
    ("split_21_is_blackjack", "blackjack_pays"),
    ("split_21_is_blackjack", "dealer_draws"),
    ("split_21_is_blackjack", "dealer_blackjack_takes", "dealer_blackjack_beats_21"),
    ("resplit_plays", "split_by"),
)
"""Settings that bear on one outcome, so that a change to one can be made up for by the others."""

_CLEAR_MAJORITY = 4


@dataclass
class Weight:
    """What the rounds say about one value."""

    against: int = 0
    """Rounds that fit the profile, and do not with this value."""
    only_for: int = 0
    """Rounds that do not fit the profile, and do with this value."""
    needs: dict[str, Plain] = field(default_factory=dict)
    """Other changes with which it fits after all."""

    @property
    def contested(self) -> bool:
        return self.only_for * _CLEAR_MAJORITY > self.against > 0

    @property
    def possible(self) -> bool:
        return not self.against or bool(self.needs) or self.contested


class Scales:
    def __init__(self, records: list[RoundRecord], rules: Rules, choices: Choices, longest_hand: int) -> None:
        self._rules, self._values = rules, rules.settings()
        self._choices, self._longest_hand = choices, longest_hand
        self._fitting: list[RoundRecord] = []
        self._misfits: list[RoundRecord] = []
        for record in records:
            (self._misfits if replay(rules, record).differences else self._fitting).append(record)
        self._weights: dict[tuple[str, Plain], Weight] = {}

    def weigh(self, name: str, value: Plain) -> Weight:
        if name == "max_cards" and int(value) > self._longest_hand:
            value = 0  # No hand met such a cap, so all of them fare alike.
        if (name, value) not in self._weights:
            self._weights[name, value] = Weight() if value == self._values[name] else self._weigh(name, value)
        return self._weights[name, value]

    def _weigh(self, name: str, value: Plain) -> Weight:
        rules = self._rules.changed(**{name: value})
        only_for = sum(not replay(rules, record).differences for record in self._misfits)
        against = []
        for record in self._failing(rules, self._fitting):
            against.append(record)
            if len(against) >= max(ENOUGH, only_for * _CLEAR_MAJORITY):
                break
        return Weight(len(against), only_for, self._made_up_for(name, value, against[:]) if against else {})

    def _made_up_for(self, name: str, value: Plain, telling: list[RoundRecord]) -> dict[str, Plain]:
        others = dict.fromkeys(other for group in _STAND_INS if name in group for other in group)
        others.pop(name, None)
        for changes in sorted(map(self._changes, combinations(others, self._choices)), key=len):
            rules = self._rules.changed(**changes, **{name: value})
            # The round that ruled out one combination is the likeliest to rule out the next.
            record = next(self._failing(rules, telling + self._fitting), None)
            if record is None:
                return changes
            if record is not telling[0]:
                telling.insert(0, record)
        return {}

    def _changes(self, values: Mapping[str, Plain]) -> dict[str, Plain]:
        return {name: value for name, value in values.items() if value != self._values[name]}

    @staticmethod
    def _failing(rules: Rules, records: list[RoundRecord]) -> Iterator[RoundRecord]:
        return (record for record in records if replay(rules, record).differences)
