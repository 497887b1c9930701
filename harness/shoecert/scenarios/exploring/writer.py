"""Writes a round as a Gherkin scenario that plays the same round again."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from decimal import Decimal
from pathlib import Path

from shoecert.core.profile import Profile
from shoecert.core.rulebook import clause_tag
from shoecert.scenarios.runner import run_scenario
from shoecert.scenarios.scenario import Scenario, Step
from shoecert_drivers.text import printable
from shoecert_engine import InputError
from shoecert_engine.hands import DECLINE, EVEN_MONEY, FOLLOWS_ALL, INSURE, SURRENDER, TIME_OUT, Backing, Seat
from shoecert_engine.money import EXACT, add, format_amount
from shoecert_engine.sequence import Deal
from shoecert_engine.settings import Affects, settings_that

from ..steps.other_wagers import FOLLOWING
from ..steps.play_checks import net_words
from .generate import Case, Trace, trace

_VERBS = {INSURE: "takes insurance", EVEN_MONEY: "takes even money", TIME_OUT: "times out"}
_DECLINES = {
    INSURE: "declines insurance",
    EVEN_MONEY: "declines even money",
    SURRENDER: "declines to surrender",
}
_FOLLOWING = {follows: words for words, follows in FOLLOWING.items()}
Line = tuple[str, str]


def scenario_text(profile: Profile, case: Case, name: str, clauses: Iterable[str] = ()) -> str:
    """An indented scenario, for `feature_text`. Its results are those of the profile's rules."""
    traced = trace(profile.rules, case)
    tags = tuple(dict.fromkeys(("play", *_labels(case), *_tags(profile, traced.deal, clauses))))
    names = _names(case)
    steps = [*_givens(case, traced, names), *_play(traced), *_results(traced.deal, names)]
    return written(profile, tags, name, steps, traced.deal.settings_used)


def written(profile: Profile, tags: tuple[str, ...], name: str, steps: list[Line], used: Set[str]) -> str:
    """`used` are the settings that its cards and money depend on."""
    steps = [*_settings(profile, used, steps, tags), *steps]
    lines = ["  " + " ".join(f"@{tag}" for tag in tags), f"  Scenario: {_one_line(name, 'A round')}"]
    for (before, _), (keyword, text) in zip([("", ""), *steps], steps, strict=False):
        lines.append(f"    {'And' if keyword == before else keyword} {text}")
    return "\n".join(lines) + "\n"


def feature_text(title: str, scenarios: Iterable[str]) -> str:
    """A feature file of these scenarios. A repeated name is numbered, since lint refuses it."""
    names: set[str] = set()

    def distinct(found: re.Match[str]) -> str:
        name, number = found[0], 1
        while name in names:
            number += 1
            name = f"{found[0]} ({number})"
        names.add(name)
        return name

    body = re.sub(r"(?m)^  Scenario: .*$", distinct, "\n".join(scenarios))
    return f"Feature: {_one_line(title, 'Rounds')}\n\n{body}"


def _one_line(text: str, default: str) -> str:
    # pytest-bdd takes a # after a space for a comment, and <word> for a placeholder.
    return printable(" ".join(text.split())).translate(str.maketrans("<>#", "‹›＃")) or default


def _labels(case: Case) -> Iterator[str]:
    """The tags by which a run leaves out what a table has no capability for."""
    if any(bet.side_bets for bet in case.bets):
        yield "side-bets"
    if any(bet.behind for bet in case.bets):
        yield "bets-behind"
    if any(action == TIME_OUT for _, action in case.acts):
        yield TIME_OUT


def _tags(profile: Profile, deal: Deal, given: Iterable[str]) -> tuple[str, ...]:
    known = profile.clause_ids
    wanted: set[str | None] = set(given)
    if unknown := sorted(map(str, wanted - set(known))):
        raise InputError(f"profile {profile.name} has no clause {unknown[0][:60]!r}: name one of its own")
    wanted = wanted or {profile.clause_for(topic) for topic in deal.arose}
    return tuple(clause_tag(clause) for clause in known if clause in wanted) or tuple(sorted(deal.arose))


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def _names(case: Case) -> dict[str | None, str]:
    """One word for each player."""
    names: dict[str | None, str] = {}
    for player in (name for bet in case.bets for name in (bet.player, *(each.player for each in bet.behind))):
        if player is not None and player not in names:
            word = re.sub(r"\W+", "_", player)[:40] or "player"
            while word in names.values():
                word += "_"
            names[player] = word
    return names


def _choices(backing: Backing) -> str:
    following = "" if backing.follows == FOLLOWS_ALL else f", following {_FOLLOWING[backing.follows]}"
    return following + " and insures" * backing.insures


def _givens(case: Case, traced: Trace, names: dict[str | None, str]) -> Iterator[Line]:
    for bet in case.bets:
        held = "" if bet.player is None else f", held by {names[bet.player]},"
        cards = " ".join(traced.opening[bet.seat])
        yield "Given", f"seat {bet.seat}{held} stakes {format_amount(bet.stake)} and is dealt {cards}"
        for name, stake in bet.side_bets:
            yield "Given", f'seat {bet.seat} bets {format_amount(stake)} on the side bet "{name}"'
        for each in bet.behind:
            placed = f"{names[each.player]} bets {format_amount(each.stake)} behind seat {bet.seat}"
            yield "Given", placed + _choices(each)
    up, hidden = traced.deal.dealer.cards[:2]
    yield "Given", f"the dealer shows {up} over a hidden {hidden}"


def _play(traced: Trace) -> Iterator[Line]:
    stated = None
    for made in traced.decisions:
        who = f"hand {made.place} of seat {made.seat}" if made.place else f"seat {made.seat}"
        if DECLINE not in made.offered and stated != (who, made.offered):
            stated = who, made.offered
            yield "Then", f"{who} is offered only {_listed(made.offered)}"
        for seat, action in made.tries:
            yield (
                "Then",
                f"seat {seat} tries to {action}{' out of turn' * (seat != made.seat)} and is refused",
            )
        drawn = f" and draws {_listed(made.cards)}" if made.cards else ""
        yield "When", f"{who} {decision_words(made.action, made.offered)}{drawn}"
    for seat, action in traced.last_tries:
        yield "Then", f"seat {seat} tries to {action} and is refused"


def decision_words(action: str, offered: Sequence[str]) -> str:
    if action == DECLINE:
        return _DECLINES[next((each for each in offered if each in _DECLINES), INSURE)]
    return _VERBS.get(action, f"{action}s")


def _net(returned: Decimal, stake: Decimal) -> str:
    return net_words(EXACT.subtract(returned, stake))


def _results(deal: Deal, names: dict[str | None, str]) -> Iterator[Line]:
    dealer = deal.dealer
    if draws := dealer.cards[2:]:
        end = "busts with" if dealer.total > 21 else "stands on"
        yield "Then", f"the dealer draws {_listed(draws)} and {end} {dealer.total}"
    else:
        yield "Then", "the dealer draws nothing"
    for seat in deal.seats:
        who = f"seat {seat.number}"
        for place, hand in enumerate(seat.hands, 1):
            which = f"hand {place} of {who}" if len(seat.hands) > 1 or seat.insured is not None else who
            result = "pushes" if hand.result == "push" else _net(hand.returned, hand.stake)
            yield "Then", f"{which} {result}"
        if seat.insured is not None:
            yield "Then", f"{who} {_net(seat.insurance_returned, seat.insured)} on insurance"
        yield from _other_results(seat, names)


def _other_results(seat: Seat, names: dict[str | None, str]) -> Iterator[Line]:
    for wager in seat.side_bets:
        result = "pushes" if wager.returned == wager.stake else _net(wager.returned, wager.stake)
        yield "Then", f'seat {seat.number} {result} on the side bet "{wager.bet.name}"'
    for backing, backer in seat.backers:
        who, where = names[backing.player], f"behind seat {seat.number}"
        result = _net(add(hand.returned for hand in backer.hands), add(hand.stake for hand in backer.hands))
        yield "Then", f"{who} {result} {where}"
        if backer.insured is not None:
            yield "Then", f"{who} {_net(backer.insurance_returned, backer.insured)} {where} on insurance"


def _settings(profile: Profile, used: Set[str], lines: list[Line], tags: tuple[str, ...]) -> Iterator[Line]:
    """A Given for each open setting that the round depends on, and each whose other value makes it untrue."""
    steps = tuple(Step(keyword, text, 1) for keyword, text in lines)
    scenario = Scenario("", Path(), 1, tags, steps, "", clauses=tags)

    def holds(name: str, value: object) -> bool:
        try:
            rules = profile.rules.changed(**{name: value})
        except InputError:
            return True
        return run_scenario(scenario, rules).status == "passed"

    for name, entry in profile.settings.items():
        others = {*entry.readings, entry.rulebook} - {entry.value, None}
        if name in settings_that(Affects.PACK):  # These change which rounds can occur, but not how one plays.
            continue
        if (entry.readings and name in used) or not all(holds(name, value) for value in others):
            yield "Given", f"the setting {name} is {str(entry.value).lower()}"
