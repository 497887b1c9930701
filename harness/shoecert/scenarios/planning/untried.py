"""Says what finished rounds leave untried of the side bets, and of the rules that few games have."""

from collections.abc import Callable, Iterator, Sequence

from shoecert.core.reasons import counted
from shoecert_engine import Rules
from shoecert_engine.cards import POINTS, total
from shoecert_engine.hands import DECLINE, EVEN_MONEY, INSURE, SURRENDER, TIME_OUT
from shoecert_engine.sequence import Deal
from shoecert_engine.side_bets import LOST, Line

from .aims import IF_DEALT, Aim, aims_of
from .layouts import Trial
from .model import PlannedRound


def unplaced(aims: Sequence[Aim], backers: Sequence[Trial]) -> Iterator[str]:
    """Lines are not among these: `untried` finds them from the rounds."""
    cases = [aim for aim in aims if aim.play or not isinstance(aim.case, Line)]
    names = [aim.name for aim in cases if aim.priority != IF_DEALT] + [trial.name for trial in backers]
    if names:
        yield f"Cases for which this shoe has no hand: {'; '.join(names)}"
    if lesser := [aim for aim in cases if aim.priority == IF_DEALT]:
        count = counted(len({aim.shared for aim in lesser}), "lesser case")
        yield f"{count} of side bets for which no hand is added, such as: {lesser[0].name}"


def untried(rules: Rules, rounds: Sequence[tuple[PlannedRound, Deal]]) -> Iterator[str]:
    deals = [deal for _, deal in rounds]
    seats = [seat for deal in deals for seat in deal.seats]
    met = {(wager.bet.name, wager.line) for seat in seats for wager in seat.side_bets}
    possible = {(aim.bet.name, aim.case) for aim in aims_of(rules)}
    if named := _lines(rules, lambda key: key in possible and key not in met):
        advice = "A shoe for one bet, with --tags and its clause, may have room"
        yield f"Lines of side bets that no round meets: {named}. {advice}."
    if named := _lines(rules, lambda key: key not in possible and key[1] != LOST):
        yield f"Lines of side bets that no deal from this pack can pay: {named}."
    if missing := [words for words, applies, arose in _situations(rules, rounds) if applies and not arose]:
        yield f"Situations that no round has: {'; '.join(missing)}."


def _lines(rules: Rules, holds: Callable[[tuple[str, Line]], bool]) -> str:
    named = {
        bet.name: [line.name or "a loss" for line in (*bet.lines, LOST) if holds((bet.name, line))]
        for bet in rules.side_bets
    }
    return "; ".join(f"{bet} ({', '.join(lines)})" for bet, lines in named.items() if lines)


def _situations(
    rules: Rules, rounds: Sequence[tuple[PlannedRound, Deal]]
) -> Iterator[tuple[str, bool, bool]]:
    """Each in words, whether the game has it, and whether a round has."""
    deals = [deal for _, deal in rounds]
    hands = [(hand, deal.dealer) for deal in deals for seat in deal.seats for hand in seat.hands]
    for blackjack, against in ((True, "against a blackjack"), (False, "against no blackjack")):
        facing = [(hand, dealer) for hand, dealer in hands if dealer.blackjack == blackjack]
        offered = [hand.result for hand, dealer in facing if hand.blackjack and POINTS[dealer.cards[0]] == 1]
        results = {hand.result for hand, _ in facing}
        yield f"even money taken {against}", rules.even_money, EVEN_MONEY in offered
        yield f"even money declined {against}", rules.even_money, bool({*offered} - {EVEN_MONEY})
        yield f"a surrender {against}", rules.surrender == "early", SURRENDER in results
        # A peek under every up card that can hide a blackjack ends the round before a hand reaches the cap.
        reached = rules.max_cards > 0 and not (blackjack and rules.peek == "ace-and-ten")
        yield (
            f"a hand at the cap {against}",
            rules.at_max_cards == "win-always" and reached,
            "card-cap" in results,
        )
    low = {
        total(seat.hands[0].cards[:2]) <= 11
        for planned, deal in rounds
        for seat in deal.seats
        if {t.action for t in planned.actions if t.seat == seat.number} - {INSURE, DECLINE} == {TIME_OUT}
    }
    yield "a time-out on 11 or less", rules.timeout_decision != "any", True in low
    yield "a time-out on 12 or more", rules.timeout_decision != "any", False in low
    yield (
        "a bet behind",
        rules.bet_behind != "unchecked",
        any(s.backers for deal in deals for s in deal.seats),
    )
