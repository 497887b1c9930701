"""Says of each setting whether the log decided it, and what else it may be."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from shoecert.core.profile import Profile
from shoecert.judge.readings.candidates import PAID_TOGETHER, Choices, combinations
from shoecert.judge.rounds.other_wagers import NO_CHOICE
from shoecert.judge.rounds.replay import replay
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.hands import EVEN_MONEY
from shoecert_engine.money import format_money
from shoecert_engine.settings import SETTINGS, Affects, Plain, Rules, settings_that

from .digest import ENOUGH, Digest
from .model import CLEAR_MAJORITY, Candidate, Inferred

_INTERACTING = (
    *PAID_TOGETHER,
    ("dealer_hits_soft_17", "dealer_draws"),
    ("split_21_is_blackjack", "blackjack_pays"),
    ("split_21_is_blackjack", "dealer_draws"),
    ("split_21_is_blackjack", "dealer_blackjack_takes", "dealer_blackjack_beats_21"),
    ("resplit_plays", "split_by"),
    ("insurance", "even_money"),
)
"""Settings that bear on one outcome, so that a change to one can be cancelled by the others."""

VARIANTS: dict[str, tuple[Plain, Plain]] = {
    "surrender": ("late", "early"),
    "at_max_cards": ("win", "win-always"),
}
"""Only a dealer's blackjack tells the second value from the first. The first is taken until a log shows more."""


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
        return self.only_for * CLEAR_MAJORITY > self.against > 0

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
        self.hands = [hand for record in records for seat in record.seats for hand in seat.hands]
        self.has_bets_behind = any(
            bet.stake for record in records for seat in record.seats for bet in seat.behind
        )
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
        for record in self._failing(rules, self._fitting, name):
            against.append(record)
            if len(against) >= max(ENOUGH, only_for * CLEAR_MAJORITY):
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
            record = next(self._failing(rules, deciding + self._fitting, name), None)
            if record is None:
                return changes
            if record is not deciding[0]:
                deciding.insert(0, record)
        return {}

    def _changes(self, values: Mapping[str, Plain]) -> dict[str, Plain]:
        return {name: value for name, value in values.items() if value != self._values[name]}

    @staticmethod
    def _failing(rules: Rules, records: list[RoundRecord], name: str) -> Iterator[RoundRecord]:
        for record in records:
            replayed = replay(rules, record)
            # A value under which a round cannot be judged has not explained it.
            if replayed.differences or (name == "bet_behind" and replayed.doubt is NO_CHOICE):
                yield record


_PACK = ("shuffle", "decks")
"""In the order of the digest's keys."""
OUTSIDE_A_ROUND = settings_that(
    Affects.PACK | Affects.STAKES | Affects.CARD_ORDER | Affects.BETTING | Affects.AUDIT
)
"""The settings that are not found by replaying one logged round at a time."""
_CARD_CAPS = (0, *range(3, 31))


def _packs(digest: Digest, base: Profile, given: Collection[str]) -> list[tuple[dict[str, Plain], int]]:
    """Each pack that may be chosen, with the rounds against it. The nearest to the base is first."""
    own = base.values
    packs = [(dict(zip(_PACK, key, strict=True)), rounds) for key, rounds in digest.over_pack.items()]
    packs.sort(
        key=lambda each: (
            each[0]["shuffle"] != own["shuffle"],
            abs(int(each[0]["decks"]) - int(own["decks"])),
        )
    )
    return [each for each in packs if all(each[0][name] == own[name] for name in _PACK if name in given)]


def best_pack(digest: Digest, base: Profile, given: Collection[str]) -> dict[str, Plain]:
    """The changes to `shuffle` and `decks` that the cards call for."""
    pack, _ = min(_packs(digest, base, given), key=lambda each: each[1])
    return {name: value for name, value in pack.items() if value != base.values[name]}


@dataclass
class Settings:
    base: Profile
    fitted: Profile
    given: Collection[str]
    digest: Digest
    tester: ValueTester
    choices: Choices

    def inferred(self) -> dict[str, Inferred]:
        return {name: self._inferred(name) for name in SETTINGS}

    def _inferred(self, name: str) -> Inferred:
        value = self.fitted.values[name]
        reopened = value != self.base.values[name]
        if name in self.given:
            return Inferred(status="given", value=value)
        if (
            name in settings_that(Affects.CARD_ORDER | Affects.BETTING | Affects.AUDIT)
            and name != "hole_card"
        ):
            return Inferred(status="not-shown", value=value)
        if name in settings_that(Affects.STAKES):
            return Inferred(status="undecided", value=value, bound=self._bound(name), reopened=reopened)
        if not self._is_seen(name):
            return Inferred(status="not-seen", value=value)
        supports = self._supports(name)
        possible = [each for each, support in supports.items() if support.possible]
        decided = len(possible) == 1 or (tuple(possible) == VARIANTS.get(name) and value == possible[0])
        contested = any(support.contested for support in supports.values())
        return Inferred(
            status="contested" if contested else "decided" if decided else "undecided",
            value=value,
            possible=possible,
            candidates=[
                Candidate(
                    value=each,
                    possible=support.possible,
                    rounds_against=support.against,
                    rounds_only_for=support.only_for,
                    needs=support.needs,
                )
                for each, support in supports.items()
            ],
            reopened=reopened and not decided,
        )

    def _is_seen(self, name: str) -> bool:
        hands = self.tester.hands
        if name == "even_money":
            return (
                self.base.rules.even_money
                or self.fitted.rules.even_money
                or any(EVEN_MONEY in h.actions for h in hands)
            )
        if name == "timeout_decision":
            return any(hand.timed_out and hand.actions for hand in hands)
        return name != "bet_behind" or self.tester.has_bets_behind

    def _bound(self, name: str) -> str:
        by_currency = self.digest.stakes.items()
        stakes = ", ".join(format_money(ends[name == "max_bet"], code) for code, ends in by_currency)
        return f"{stakes or 0} or {'less' if name == 'min_bet' else 'more, or none'}"

    def _supports(self, name: str) -> dict[Plain, Support]:
        if name in _PACK:
            return {value: self._of_pack(name, value) for value in SETTINGS[name].values}
        if name == "hole_card":
            # With no hole card there is nothing to peek at. The other two differ only in the shoe.
            unpeeked = self.fitted.rules.hole_card == "none"
            none = Support() if unpeeked else self.tester.test("peek", "never")
            return {"second": Support(), "first": Support(), "none": Support(none.against)}
        values: Iterable[Plain] = _CARD_CAPS if name == "max_cards" else self.choices[name]
        if (unjudged := SETTINGS[name].checks_nothing) is not None:
            values = [
                each for each in SETTINGS[name].values if each != unjudged or each == self.fitted.values[name]
            ]
        supports = {value: self.tester.test(name, value) for value in values}
        if name == "peek" and not supports["never"].against and "hole_card" not in self.given:
            for value, support in supports.items():
                if not support.possible:
                    supports[value] = Support(support.against, support.only_for, {"hole_card": "none"})
        return supports

    def _of_pack(self, name: str, value: Plain) -> Support:
        packs = _packs(self.digest, self.fitted, self.given)
        least = min(rounds for _, rounds in packs)
        own = self.fitted.values
        ways = [
            ({other: pack[other] for other in _PACK if other != name and pack[other] != own[other]}, rounds)
            for pack, rounds in packs
            if pack[name] == value
        ]
        against = next(rounds for changes, rounds in ways if not changes) - least
        needs = next((changes for changes, rounds in ways if rounds == least), {})
        return Support(against, needs=needs if against else {})
