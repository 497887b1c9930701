"""Writes a round as a Gherkin scenario that plays the same round again."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from decimal import Decimal
from pathlib import Path

from shoecert.core.profile import Profile
from shoecert.core.rulebook import clause_tag
from shoecert.judge.rounds.logged_party import LoggedParty
from shoecert.judge.rounds.shape import misfit
from shoecert.scenarios.runner import run_scenario
from shoecert.scenarios.scenario import Scenario, Step
from shoecert_drivers.logs.records import RoundRecord
from shoecert_drivers.text import printable
from shoecert_engine import Bet, InputError, Rules
from shoecert_engine.cards import SUITS, Card
from shoecert_engine.hands import DECLINE, INSURE, STAND, Hand, Seat
from shoecert_engine.money import EXACT, format_amount
from shoecert_engine.sequence import Deal
from shoecert_engine.settings import Affects, settings_that

from ..steps.play_checks import net_words
from .generate import Case, Trace, trace, without_stray_attempts

_VERBS = {INSURE: "takes insurance", DECLINE: "declines insurance"}
Line = tuple[str, str]


def scenario_text(profile: Profile, case: Case, name: str, clauses: Iterable[str] = ()) -> str:
    """An indented scenario, for `feature_text`. Its results are those of the profile's rules."""
    traced = trace(profile.rules, case)
    tags = ("play", *_tags(profile, traced.deal, clauses))
    steps = [*_givens(case, traced), *_play(traced), *_results(traced.deal)]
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


def _tags(profile: Profile, deal: Deal, given: Iterable[str]) -> tuple[str, ...]:
    known = profile.clause_ids
    wanted: set[str | None] = set(given)
    if unknown := sorted(map(str, wanted - set(known))):
        raise InputError(f"profile {profile.name} has no clause {unknown[0][:60]!r}: name one of its own")
    wanted = wanted or {profile.clause_for(topic) for topic in deal.arose}
    return tuple(clause_tag(clause) for clause in known if clause in wanted) or tuple(sorted(deal.arose))


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def _givens(case: Case, traced: Trace) -> Iterator[Line]:
    names: dict[str, str] = {}
    for bet in case.bets:
        held = ""
        if bet.player is not None:
            if bet.player not in names:
                word = re.sub(r"\W+", "_", bet.player)[:40] or "player"
                while word in names.values():
                    word += "_"
                names[bet.player] = word
            held = f", held by {names[bet.player]},"
        cards = " ".join(traced.opening[bet.seat])
        yield "Given", f"seat {bet.seat}{held} stakes {format_amount(bet.stake)} and is dealt {cards}"
    up, hidden = traced.deal.dealer.cards[:2]
    yield "Given", f"the dealer shows {up} over a hidden {hidden}"


def _play(traced: Trace) -> Iterator[Line]:
    stated = None
    for made in traced.decisions:
        who = f"hand {made.place} of seat {made.seat}" if made.place else f"seat {made.seat}"
        if made.action not in _VERBS and stated != (who, made.offered):
            stated = who, made.offered
            yield "Then", f"{who} is offered only {_listed(made.offered)}"
        for seat, action in made.tries:
            yield (
                "Then",
                f"seat {seat} tries to {action}{' out of turn' * (seat != made.seat)} and is refused",
            )
        drawn = f" and draws {_listed(made.cards)}" if made.cards else ""
        yield "When", f"{who} {decision_words(made.action)}{drawn}"
    for seat, action in traced.last_tries:
        yield "Then", f"seat {seat} tries to {action} and is refused"


def decision_words(action: str) -> str:
    return _VERBS.get(action, f"{action}s")


def _net(returned: Decimal, stake: Decimal) -> str:
    return net_words(EXACT.subtract(returned, stake))


def _results(deal: Deal) -> Iterator[Line]:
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


def case_of(rules: Rules, record: RoundRecord) -> Case:
    """A logged round, as the rules would have played its cards and decisions.

    A decision that the rules forbid becomes a refused attempt, after which that hand stands. Cards that
    were not due are left out, and a card logged with no suit is given one.
    """
    try:
        return _replayed(rules, record)
    except StopIteration:
        problem = "the rules call for a card that the log does not have"
    except InputError as error:
        problem = str(error)
    raise InputError(printable(f"round {record.round[:60]} cannot be written as a scenario: {problem}"))


def _replayed(rules: Rules, record: RoundRecord) -> Case:
    if record.void is not None or not record.seats:
        raise InputError("it was not played out")
    if len(record.dealer) < 2:
        raise InputError("the dealer has fewer than two cards")
    seats = {seat.seat: seat for seat in record.seats}
    if len(seats) < len(record.seats):
        raise InputError("a seat is logged twice")
    for seat in record.seats:
        if misfit(seat):
            raise InputError(f"the cards of seat {seat.seat} do not fit its decisions")
    bets = tuple(Bet(number, seat.stake, seat.player) for number, seat in sorted(seats.items()))
    party = _ByTheRules(LoggedParty(rules, seats, record.dealer))
    deal = Deal(rules, bets, party)
    deal.play()
    case = without_stray_attempts(rules, Case(bets, _suited(deal.drawn), tuple(party.acts)), party.attempts)
    trace(rules, case)
    return case


def _suited(cards: list[Card]) -> tuple[Card, ...]:
    used = Counter(cards)
    suited = []
    for card in cards:
        chosen = card if len(card) == 2 else min((card + suit for suit in SUITS), key=used.__getitem__)
        used[chosen] += chosen != card
        suited.append(chosen)
    return tuple(suited)


class _ByTheRules:
    """The party that takes a log's cards, and of its decisions only those that are due."""

    def __init__(self, log: LoggedParty) -> None:
        self.log = log
        self.seat_cards = log.seat_cards
        self.dealer_cards = log.dealer_cards
        self.acts: list[tuple[int, str]] = []
        self.attempts: set[int] = set()

    def insures(self, seat: Seat) -> bool:
        insured = self.log.insures(seat)
        self.acts.append((seat.number, INSURE if insured else DECLINE))
        return insured

    def decide(self, seat: Seat, hand: Hand, offered: tuple[str, ...]) -> str | None:
        logged = self.log.hands[seat.number][hand.serial].actions[len(hand.actions) :]
        action = logged[0] if logged else STAND
        if action != STAND and action not in offered:
            self.attempts.add(len(self.acts))
            self.acts.append((seat.number, action))
            action = STAND
        if not offered:
            return None
        self.acts.append((seat.number, action))
        return action

    def dealer_draws(self, dealer: Hand, due: bool, topic: str) -> bool:
        return due
