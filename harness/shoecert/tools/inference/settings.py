"""Says of each setting whether the log decided it, and what else it may be."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from decimal import Decimal

from shoecert.core.profile import Profile
from shoecert.judge.readings.candidates import Choices
from shoecert_engine.money import format_amount
from shoecert_engine.settings import SETTINGS, Affects, Plain, settings_that

from .digest import Digest
from .model import Candidate, Inferred
from .support import Support, ValueTester

_PACK = ("shuffle", "decks")
"""In the order of the digest's keys."""
OUTSIDE_A_ROUND = settings_that(Affects.PACK | Affects.STAKES | Affects.CARD_ORDER | Affects.BETTING)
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


def limits_reached(digest: Digest, base: Profile, given: Collection[str]) -> dict[str, Plain]:
    """The changes to the bet limits that the stakes call for."""
    least, most, rules = digest.least_stake, digest.most_stake, base.rules
    changes: dict[str, Plain] = {}
    if least is not None and least < rules.min_bet and "min_bet" not in given:
        changes["min_bet"] = format_amount(least)
    if most is not None and most > (rules.max_bet or most) and "max_bet" not in given:
        changes["max_bet"] = format_amount(most)
    return changes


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
        if name in settings_that(Affects.CARD_ORDER | Affects.BETTING) and name != "hole_card":
            return Inferred(status="not-shown", value=value)
        if name in settings_that(Affects.STAKES):
            return Inferred(status="undecided", value=value, bound=self._bound(name), reopened=reopened)
        supports = self._supports(name)
        possible = [each for each, support in supports.items() if support.possible]
        contested = any(support.contested for support in supports.values())
        return Inferred(
            status="contested" if contested else "decided" if len(possible) == 1 else "undecided",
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
            reopened=reopened and len(possible) > 1,
        )

    def _bound(self, name: str) -> str:
        stake = (self.digest.least_stake if name == "min_bet" else self.digest.most_stake) or Decimal(0)
        return f"{format_amount(stake)} or {'less' if name == 'min_bet' else 'more, or none'}"

    def _supports(self, name: str) -> dict[Plain, Support]:
        if name in _PACK:
            return {value: self._of_pack(name, value) for value in SETTINGS[name].values}
        if name == "hole_card":
            # With no hole card there is nothing to peek at. The other two differ only in the shoe.
            unpeeked = self.fitted.rules.hole_card == "none"
            none = Support() if unpeeked else self.tester.test("peek", "never")
            return {"second": Support(), "first": Support(), "none": Support(none.against)}
        values: Iterable[Plain] = _CARD_CAPS if name == "max_cards" else self.choices[name]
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
