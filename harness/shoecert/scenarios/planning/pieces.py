"""What rounds are packed from: the scenarios' hands, and more hands to fill the other seats."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from shoecert.scenarios.runner import Outcome
from shoecert.scenarios.scenario import Scenario
from shoecert.scenarios.script import RoundScript, SeatScript
from shoecert_engine import Bet, Rules
from shoecert_engine.cards import RANKS, Card
from shoecert_engine.hands import (
    DECLINE,
    DOUBLE,
    HIT,
    SPLIT,
    STAND,
    SURRENDER,
    TIME_OUT,
    Backing,
    Hand,
    Seat,
    SideStake,
)
from shoecert_engine.round import play_round

from .dealing import ANY_STAKE, UNDER_AN_ACE, Part
from .stakes import easy_stakes, is_legal

_PLAIN_STAKE = "10"
_RANDOM_HANDS = 200
_TENS = "TJQK"
_SOFT_TO_HARD = ("A8Q", "AAK", "AA7J", "A6AQ", "A5AAK")


@dataclass(frozen=True, eq=False)
class Piece:
    """A scenario's round."""

    proven: Outcome
    script: RoundScript
    parts: dict[int, Part]
    own_stakes: bool
    """False if any stake will do."""

    @property
    def dealer(self) -> tuple[Card, ...]:
        return self.script.dealer + self.script.dealer_would_draw

    @property
    def movable(self) -> bool:
        """Seat 1 alone stands for any seat. A scenario that names others may be about them."""
        return list(self.parts) == [1] and not self.script.fixed_seating


def bears_on(rules: Rules, built_in: Scenario) -> bool:
    """False for what only proves the engine, or is there for `win-always`. Neither may change another game's plan."""
    if built_in.path.stem == "cap_against_blackjack":
        return rules.at_max_cards == "win-always"
    return built_in.is_betting or not built_in.engine_only


def _part(seat: SeatScript, rules: Rules) -> Part:
    def taken(stake: str) -> Decimal:
        return Decimal(stake) if is_legal(rules, Decimal(stake)) else ANY_STAKE

    return Part(
        seat.cards,
        tuple(action for action in seat.decisions if action not in (*UNDER_AN_ACE, DECLINE)),
        any(action in UNDER_AN_ACE for action in seat.decisions),
        Decimal(seat.stake),
        tuple(SideStake(_own_name(rules, bet.name), taken(bet.stake)) for bet in seat.side_bets),
        tuple(Backing(taken(bet.stake), bet.follows, bet.insures) for bet in seat.behind),
    )


def _own_name(rules: Rules, name: str) -> str:
    return bet.name if (bet := rules.side_bet(name)) else name


def pieces_of(
    proven: Sequence[Outcome], rules: Rules, *, any_stake: bool
) -> tuple[list[Piece], Counter[str]]:
    """The scenarios that a packet can show in full, and how many cannot be, for each reason.

    With `any_stake`, a scenario keeps a stake of its own however many chips that takes.
    """
    pieces, skipped = [], Counter[str]()
    for each in proven:
        found = _piece(each, rules, any_stake)
        if isinstance(found, str):
            skipped[found] += 1
        else:
            pieces.append(found)
    return pieces, skipped


def _piece(proven: Outcome, rules: Rules, any_stake: bool) -> Piece | str:
    script = proven.script
    if proven.scenario.is_betting or (script and not script.rounds):
        return "about betting, for which the checks and the checklist stand"
    if proven.scenario.engine_only:
        return "for the reference engine alone"
    if proven.status != "passed" or script is None:
        return "written for other settings"
    if len(script.rounds) > 1:
        return "of several rounds, which 'shoecert spec run' tries"
    played = script.rounds[0]
    if any(act.refused for act in played.acts) or any(
        " offered" in step.text for step in proven.scenario.steps
    ):
        return "about what is offered or refused, for which the checks and the checklist stand"
    stakes = {seat.stake for seat in played.seats}
    others = {bet.stake for seat in played.seats for bet in seat.side_bets}
    others |= {bet.stake for seat in played.seats for bet in seat.behind}
    numbers = re.findall(r"\d+(?:\.\d+)?", proven.scenario.name)
    refused = {stake for stake in stakes | others if not is_legal(rules, Decimal(stake))}
    named, legal = not stakes.isdisjoint(numbers), stakes.isdisjoint(refused)
    if (named and not legal) or (refused and "payout_unit" in played.settings_used) or refused & {*numbers}:
        return "about a stake that this table does not take"
    awkward = set() if any_stake else {s for s in stakes | others if Decimal(s) not in easy_stakes(rules)}
    if awkward and (named or "payout_unit" in played.settings_used or (awkward - refused) & others):
        return "about a stake of more than three chips"
    own_stakes = legal and stakes.isdisjoint(awkward) and (named or stakes != {_PLAIN_STAKE})
    return Piece(proven, played, {seat.seat: _part(seat, rules) for seat in played.seats}, own_stakes)


def filling_hands(proven: Sequence[Outcome], rules: Rules) -> list[Part]:
    """Every hand of the suite, and some from seeded play, which uses the ranks that scenarios neglect."""
    scripts = [each.script for each in proven if each.script and each.status == "passed"]
    parts = [_part(seat, rules) for script in scripts for played in script.rounds for seat in played.seats]
    unique = dict.fromkeys((tuple(card[0] for card in part.cards), part.decisions) for part in parts)
    hands = []
    for number, (ranks, decisions) in enumerate(unique):
        # Scenarios favour the ten, and the pack has as many of each picture.
        turned = str.maketrans(_TENS, _TENS[number % 4 :] + _TENS[: number % 4])
        hands.append(Part(tuple(rank.translate(turned) for rank in ranks), decisions))
    hands += [Part(tuple(cards), (HIT,) * (len(cards) - 2)) for cards in _SOFT_TO_HARD]
    hands += _hands_for_rare_rules(rules)
    return list(dict.fromkeys([*hands, *_random_hands(rules)]))


def _hands_for_rare_rules(rules: Rules) -> Iterator[Part]:
    if rules.timeout_decision != "any":
        # Each has the cards that the table may draw for it.
        yield from (Part(tuple(cards), (TIME_OUT,)) for cards in ("659", "74K", "J2", "A7", "2343", "84"))
    if rules.surrender == "early":
        yield from (Part(tuple(cards), (SURRENDER,)) for cards in ("Q6", "97"))
    if rules.at_max_cards == "win-always" and rules.max_cards > 2:
        for cards in ("2345" + "A2" * 9, "2A" * 11):
            yield Part(tuple(cards[: rules.max_cards]), (HIT,) * (rules.max_cards - 2))


def _random_hands(rules: Rules) -> Iterator[Part]:
    # Only random() is promised to give the same numbers in every Python.
    chance = random.Random(21).random
    decisions: list[str] = []

    def strategy(seat: Seat, hand: Hand, up: Card, offered: tuple[str, ...]) -> str:
        action = HIT if HIT in offered and hand.total < 13 + 6 * chance() else STAND
        if SPLIT in offered and chance() < 0.8:
            action = SPLIT
        elif DOUBLE in offered and hand.low <= 12 and chance() < 0.35:
            action = DOUBLE
        decisions.append(action)
        return action

    for number in range(_RANDOM_HANDS):
        first, second, *rest = (RANKS[int(chance() * 13)] for _ in range(80))
        second = first if number % 3 == 0 else second
        shoe = [first, "9", second, *([] if rules.hole_card == "none" else ["9"]), *rest]
        decisions.clear()
        (seat,) = play_round(rules, [Bet(1, rules.min_bet)], shoe, strategy).seats
        drawn = sum(len(hand.cards) for hand in seat.hands) - 2
        yield Part((first, second, *rest[:drawn]), tuple(decisions))
