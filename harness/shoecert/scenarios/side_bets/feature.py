"""The feature file of a profile's side bets."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from shoecert.core.profile import Profile
from shoecert_engine import Rules
from shoecert_engine.settings import plain

from ..scenario import PAYTABLE, SIDE_BETS
from .choosing import Case, Chooser, main_stake

_HEAD = f"""# Generated from the profile's definitions. The amounts are the reference engine's.
@play @{SIDE_BETS}
Feature: The profile's side bets
"""


class Feature(NamedTuple):
    text: str
    never_paid: list[str]
    """A sentence on each line that has no scenario. The text has them as comments."""


def side_bet_feature(profile: Profile) -> Feature:
    return _feature(profile.rules, frozenset(profile.open_settings))


@lru_cache(maxsize=8)
def _feature(rules: Rules, open_settings: frozenset[str]) -> Feature:
    lines: list[str] = []
    never_paid: list[str] = []
    for bet in rules.side_bets:
        chooser = Chooser(rules, bet)
        lines += _rule(chooser, open_settings)
        never_paid += _never_paid(chooser)
    return Feature(_HEAD + "".join(f"{line}\n" for line in lines), never_paid)


def _never_paid(chooser: Chooser) -> Iterator[str]:
    why = "the shoe cannot deal it, or an earlier line always holds too"
    for line in chooser.never_paid:
        yield f'The line "{line.name}" of the side bet "{chooser.bet.name}" is never paid: {why}'


def _rule(chooser: Chooser, open_settings: frozenset[str]) -> Iterator[str]:
    rules, bet, cases = chooser.rules, chooser.bet, chooser.cases()
    yield from ("", f"  Rule: {bet.name}")
    yield from (f"    # {each}." for each in _never_paid(chooser))
    if chooser.untried:
        yield f"    # There is no room for {chooser.untried} more variations of the cards."
    uses: Counter[str] = Counter()
    for case in cases:
        uses[case.title] += 1
        again = f", {uses[case.title]}" if uses[case.title] > 1 else ""
        yield ""
        if case.on_paytable:
            yield f"    @{PAYTABLE}"
        yield f"    Scenario: {bet.name}: {case.title}{again}"
        last = ""
        for keyword, text in _steps(rules, case, open_settings):
            yield f"      {'And' if keyword == last else keyword} {text}"
            last = keyword


def _steps(rules: Rules, case: Case, open_settings: frozenset[str]) -> Iterator[tuple[str, str]]:
    for name in dict.fromkeys(name for each in case.rounds for name in each.settings_used):
        if name in open_settings:
            yield "Given", f"the setting {name} is {str(plain(getattr(rules, name))).lower()}"
    for place, round_ in enumerate(case.rounds):
        if place:
            yield "When", "the next round begins"
        yield from round_.steps(main_stake(rules))
