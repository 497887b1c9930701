"""A logged round as a case, which can be played again and written as a scenario."""

from collections import Counter
from collections.abc import Callable
from itertools import chain, repeat

from shoecert.judge.rounds.logged_party import LoggedParty, bet_of
from shoecert.judge.rounds.shape import misfit
from shoecert_drivers.logs.records import RoundRecord, SeatRecord
from shoecert_drivers.text import printable
from shoecert_engine import Bet, InputError, Rules
from shoecert_engine.cards import SUITS, Card
from shoecert_engine.hands import (
    CASH_OUT,
    DECLINE,
    FOLLOWS_ALL,
    INSURE,
    STAND,
    TIME_OUT,
    Hand,
    Seat,
    SideStake,
)
from shoecert_engine.sequence import Deal

from .generate import Case, trace, without_stray_attempts

OWED_TO_A_HAND = "T"
"""Stands for the card that a time-out had to take and did not. It takes any hand past 11."""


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
        if any(CASH_OUT in hand.actions for hand in seat.hands):
            raise InputError(f"seat {seat.seat} cashed out, which no table can be asked to do")
    bets = tuple(_bet(rules, seat) for _, seat in sorted(seats.items()))
    party = _ByTheRules(LoggedParty(rules, seats, record.dealer), _time_outs(rules, record))
    deal = Deal(rules, bets, party)
    deal.play()
    case = without_stray_attempts(rules, Case(bets, _suited(deal.drawn), tuple(party.acts)), party.attempts)
    trace(rules, case)
    return case


def _bet(rules: Rules, seat: SeatRecord) -> Bet:
    """A step names each of a seat's side bets once, and each of its backers. No step names a currency."""
    _, _, _, placed, backings, _ = bet_of(rules, seat)
    side_bets = tuple(SideStake(bet.name, stake) for name, stake in placed if (bet := rules.side_bet(name)))
    if len(dict(side_bets)) < len(side_bets):
        raise InputError(f"seat {seat.seat} has two stakes on one side bet")
    players = Counter(each.player for each in backings)
    behind = tuple(
        each._replace(
            follows=each.follows if rules.bet_behind == "chooses" else FOLLOWS_ALL,
            player=each.player if each.player and players[each.player] == 1 else f"Backer{place}",
            currency=None,
        )
        for place, each in enumerate(backings, 1)
    )
    return Bet(seat.seat, seat.stake, seat.player, side_bets, behind)


def _time_outs(rules: Rules, record: RoundRecord) -> dict[tuple[int, int], int]:
    """By seat and serial, how many decisions a hand made before its time ran out: all but the last."""
    if rules.timeout_decision == "any":
        return {}
    log = LoggedParty(rules, {seat.seat: seat for seat in record.seats}, record.dealer)
    deal = log.new_deal()
    deal.play()
    return {
        (seat.number, hand.serial): len(hand.actions) - 1
        for seat in deal.seats
        for hand in seat.hands
        if log.hands[seat.number][hand.serial].timed_out
    }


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

    def __init__(self, log: LoggedParty, time_outs: dict[tuple[int, int], int]) -> None:
        self.log = log
        self.time_outs = time_outs
        self.dealer_cards = log.dealer_cards
        self.acts: list[tuple[int, str]] = []
        self.attempts: set[int] = set()

    def seat_cards(self, seat: int, serial: int) -> Callable[[], Card]:
        logged = self.log.seat_cards(seat, serial)
        if (seat, serial) not in self.time_outs:
            return logged
        return chain(iter(logged, None), repeat(OWED_TO_A_HAND)).__next__

    def insures(self, seat: Seat) -> bool:
        insured = self.log.insures(seat)
        self.acts.append((seat.number, INSURE if insured else DECLINE))
        return insured

    def decide(self, seat: Seat, hand: Hand, offered: tuple[str, ...]) -> str | None:
        logged = self.log.hands[seat.number][hand.serial].actions[len(hand.actions) :]
        action = logged[0] if logged else STAND
        if DECLINE in offered:
            action = action if action in offered else DECLINE
        elif offered and self.time_outs.get((seat.number, hand.serial)) == len(hand.actions):
            action = TIME_OUT
        elif action != STAND and action not in offered:
            self.attempts.add(len(self.acts))
            self.acts.append((seat.number, action))
            action = STAND
        if not offered:
            return None
        self.acts.append((seat.number, action))
        return action

    def dealer_draws(self, dealer: Hand, due: bool, topic: str) -> bool:
        return due
