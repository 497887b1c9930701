"""Which values of each setting the rounds leave possible, once a profile fits them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from shoecert.judge.readings.candidates import PAID_TOGETHER, Choices, combinations
from shoecert.judge.rounds.replay import replay
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.settings import Plain, Rules

from .digest import ENOUGH

_INTERACTING = (
    *PAID_TOGETHER,
    ("dealer_hits_soft_17", "dealer_draws"),
    ("split_21_is_blackjack", "blackjack_pays"),
    ("split_21_is_blackjack", "dealer_draws"),
    ("split_21_is_blackjack", "dealer_blackjack_takes", "dealer_blackjack_beats_21"),
    ("resplit_plays", "split_by"),
)
"""Settings that bear on one outcome, so that a change to one can be cancelled by the others."""

_CLEAR_MAJORITY = 4


@dataclass
class Support:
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


class ValueTester:
    def __init__(self, records: list[RoundRecord], rules: Rules, choices: Choices, longest_hand: int) -> None:
        self._rules, self._values = rules, rules.settings()
        self._choices, self._longest_hand = choices, longest_hand
        self._fitting: list[RoundRecord] = []
        self._misfits: list[RoundRecord] = []
        for record in records:
            (self._misfits if replay(rules, record).differences else self._fitting).append(record)
        self._supports: dict[tuple[str, Plain], Support] = {}

    def test(self, name: str, value: Plain) -> Support:
        if name == "max_cards" and int(value) > self._longest_hand:
            value = 0  # No hand met such a cap, so all of them give one result.
        if (name, value) not in self._supports:
            self._supports[name, value] = (
                Support() if value == self._values[name] else self._test(name, value)
            )
        return self._supports[name, value]

    def _test(self, name: str, value: Plain) -> Support:
        rules = self._rules.changed(**{name: value})
        only_for = sum(not replay(rules, record).differences for record in self._misfits)
        against = []
        for record in self._failing(rules, self._fitting):
            against.append(record)
            if len(against) >= max(ENOUGH, only_for * _CLEAR_MAJORITY):
                break
        return Support(
            len(against), only_for, self._compensating_changes(name, value, against[:]) if against else {}
        )

    def _compensating_changes(self, name: str, value: Plain, deciding: list[RoundRecord]) -> dict[str, Plain]:
        others = dict.fromkeys(other for group in _INTERACTING if name in group for other in group)
        others.pop(name, None)
        for changes in sorted(map(self._changes, combinations(others, self._choices)), key=len):
            rules = self._rules.changed(**changes, **{name: value})
            # The round that ruled out one combination is the likeliest to rule out the next.
            record = next(self._failing(rules, deciding + self._fitting), None)
            if record is None:
                return changes
            if record is not deciding[0]:
                deciding.insert(0, record)
        return {}

    def _changes(self, values: Mapping[str, Plain]) -> dict[str, Plain]:
        return {name: value for name, value in values.items() if value != self._values[name]}

    @staticmethod
    def _failing(rules: Rules, records: list[RoundRecord]) -> Iterator[RoundRecord]:
        return (record for record in records if replay(rules, record).differences)
