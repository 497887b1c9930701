"""A round played by the rules from a stacked shoe, in one go or a decision at a time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from .cards import Card
from .decisions import INSURANCE_OFFER as INSURANCE_OFFER
from .decisions import NO_INSURANCE, Refusal, refusal
from .errors import InputError, did_you_mean
from .hands import (
    ACTIONS,
    DECLINE,
    DOUBLE,
    EVEN_MONEY,
    INSURE,
    REQUESTED_ACTIONS,
    SPLIT,
    SURRENDER,
    TIME_OUT,
    Bet,
    Hand,
    Seat,
)
from .money import EXACT, ZERO, format_amount
from .payouts import amounts
from .sequence import Deal
from .settings import Rules

_ANSWER_FIRST = {
    INSURE: Refusal("insurance-offer", "insurance must be taken or declined first"),
    EVEN_MONEY: Refusal(EVEN_MONEY, "even money must be taken or declined first", "even_money"),
    SURRENDER: Refusal("surrender", "an early surrender must be taken or declined first", "surrender"),
}

Strategy = Callable[[Seat, Hand, Card, tuple[str, ...]], str]
"""Picks one of the offered actions, given the seat, the hand and the dealer's up card."""


class Refused(InputError):
    """The rules do not allow this. Nothing has changed."""

    def __init__(self, topic: str, reason: str, setting: str | None = None) -> None:
        super().__init__(reason)
        self.topic = topic
        self.reason = reason
        self.setting = setting


class OutOfCards(InputError):
    """The shoe ran out before the round ended."""


class Turn(NamedTuple):
    seat: int
    hand: int
    """The hand's place among the seat's hands, from 1."""
    offered: tuple[str, ...]


class _Stacked:
    """The party that does only what is due, with every card from one shoe."""

    __slots__ = ("dealer", "draw", "strategy")
    dealer: Hand

    def __init__(self, cards: Iterable[Card], strategy: Strategy) -> None:
        self.draw = iter(cards).__next__
        self.strategy = strategy

    def seat_cards(self, seat: int, serial: int) -> Callable[[], Card]:
        return self.draw

    def dealer_cards(self, hole_first: bool) -> Callable[[], Card]:
        return self.draw

    def insures(self, seat: Seat) -> bool:
        return self.decide(seat, seat.hands[0], INSURANCE_OFFER) == INSURE

    def decide(self, seat: Seat, hand: Hand, offered: tuple[str, ...]) -> str | None:
        if not offered:
            return None
        action = self.strategy(seat, hand, self.dealer.cards[0], offered)
        if action not in offered and not (action == TIME_OUT and DECLINE not in offered):
            raise ValueError(f"the strategy chose {action!r}, which is not among {offered}")
        return action

    def dealer_draws(self, dealer: Hand, due: bool, topic: str) -> bool:
        return due


def play_round(rules: Rules, bets: Iterable[Bet], cards: Iterable[Card], strategy: Strategy) -> Deal:
    """Play a whole round. Pass an iterator as `cards` to deal round after round from one shoe."""
    party = _Stacked(cards, strategy)
    return _run(Deal(rules, bets, party), party)


def _run(deal: Deal, party: _Stacked) -> Deal:
    party.dealer = deal.dealer
    try:
        deal.play()
    except StopIteration:
        raise OutOfCards(f"the round needs more than the {len(deal.drawn)} cards given") from None
    return deal


class _Waiting(Exception):
    """Unwinds the round at a turn that has no decision yet."""


class Round:
    """A round that waits for each decision. `turn` is None once it is settled."""

    deal: Deal
    """The table as it stands."""
    turn: Turn | None

    def __init__(
        self,
        rules: Rules,
        bets: Iterable[Bet],
        cards: Sequence[Card],
        spare: Mapping[str | None, Decimal] | None = None,
    ) -> None:
        self.rules = rules
        self.bets = tuple(bets)
        self.cards = tuple(cards)
        self.history: list[tuple[Turn, str]] = []
        self._spare = spare
        self._transferred: dict[str | None, Decimal] = {}
        _check_bets(rules, self.bets)
        self._replay([])

    def refusal(self, action: str, seat: int | None = None) -> Refusal | None:
        """Why `action` would be refused now, or None. Without `seat`, it is the seat whose turn it is."""
        turn = self.turn
        if action not in REQUESTED_ACTIONS:
            return Refusal("stand", f"there is no action {action!r}: choose from {', '.join(ACTIONS)}")
        if turn is None or seat not in (None, turn.seat):
            return self._out_of_turn(action, seat)
        if action in turn.offered:
            return self._uncovered(self.seat(turn.seat), action) if self._transferred else None
        if DECLINE in turn.offered:
            return _ANSWER_FIRST[turn.offered[0]]
        if action == TIME_OUT:
            silent = Refusal(TIME_OUT, "these rules do not say what a time-out decides", "timeout_decision")
            return silent if self.rules.timeout_decision == "any" else None
        if action in INSURANCE_OFFER and not self.rules.insurance:
            return NO_INSURANCE
        if action in INSURANCE_OFFER:
            return Refusal("insurance-offer", "insurance is offered only under an ace, before play")
        playing = self.seat(turn.seat)
        return refusal(self.rules, playing, playing.hands[turn.hand - 1], action) or Refusal(
            "balance", f"the balance does not cover another {format_amount(playing.stake)}"
        )

    def act(self, action: str, seat: int | None = None) -> None:
        if refused := self.refusal(action, seat):
            raise Refused(*refused)
        assert self.turn is not None
        self._replay([*self.history, (self.turn, action)])

    def seat(self, number: int) -> Seat:
        return next(seat for seat in self.deal.seats if seat.number == number)

    def cost(self, action: str, seat: int) -> Decimal:
        """What the action adds to the seat's stakes."""
        if action == INSURE:
            return amounts(self.rules, self.seat(seat).stake, self.seat(seat).currency).insurance_stake
        return self.seat(seat).stake if action in (DOUBLE, SPLIT) else ZERO

    def transfer(self, player: str, amount: Decimal) -> None:
        """Money has reached or left a wallet. The offers stay, and one that is no longer covered is refused."""
        self._transferred[player] = EXACT.add(self._transferred.get(player, ZERO), amount)

    def _uncovered(self, seat: Seat, action: str) -> Refusal | None:
        cost, spare = self.cost(action, seat.number), self.deal.spare
        if spare and cost > EXACT.add(spare[seat.player], self._transferred.get(seat.player, ZERO)):
            return Refusal("balance", f"the balance does not cover another {format_amount(cost)}")
        return None

    def _out_of_turn(self, action: str, number: int | None) -> Refusal:
        if number is None and self.history:
            number = self.history[-1][0].seat
        for seat in self.deal.seats:
            if number in (None, seat.number) and action not in INSURANCE_OFFER:
                refused = refusal(self.rules, seat, seat.hands[-1], action)
                if refused:
                    return refused
        if self.turn is None:
            return Refusal("dealer-turn", "the round is over")
        return Refusal("seat-order", f"it is the turn of seat {self.turn.seat}")

    def _replay(self, history: list[tuple[Turn, str]]) -> None:
        # A round is short, so it is dealt afresh for each decision. That leaves one sequence of play,
        # and a decision that empties the shoe changes nothing.
        decisions = iter(history)
        waiting: list[Turn] = []

        def strategy(seat: Seat, hand: Hand, up: Card, offered: tuple[str, ...]) -> str:
            if taken := next(decisions, None):
                return taken[1]
            waiting.append(Turn(seat.number, seat.hands.index(hand) + 1, offered))
            raise _Waiting

        party = _Stacked(self.cards, strategy)
        deal = Deal(self.rules, self.bets, party, None if self._spare is None else dict(self._spare))
        try:
            _run(deal, party)
        except _Waiting:
            self.turn = waiting[0]
        else:
            self.turn = None
        self.deal, self.history = deal, history


def _check_bets(rules: Rules, bets: Sequence[Bet]) -> None:
    if not bets:
        raise Refused("deal", "a round needs at least one bet")
    taken: set[int] = set()
    for bet in bets:
        if not 1 <= bet.seat <= rules.seats:
            raise Refused("seats", f"there is no seat {bet.seat}: the table has {rules.seats}")
        if bet.seat in taken:
            raise Refused("seats", f"seat {bet.seat} has two bets")
        if bet.stake <= 0:
            raise Refused("bet-limits", f"the stake on seat {bet.seat} must be above zero")
        taken.add(bet.seat)
        _check_other_wagers(rules, bet)


def _check_other_wagers(rules: Rules, bet: Bet) -> None:
    for name, stake in bet.side_bets:
        if rules.side_bet(name) is None:
            near = did_you_mean(name, [each.name for each in rules.side_bets])
            raise Refused("side-bets", f"this game has no side bet {name[:60]!r}{near}")
        if stake <= 0:
            raise Refused("side-bets", f"the stake on {name[:60]} must be above zero")
    if bet.behind and rules.bet_behind == "unchecked":
        raise Refused("bets-behind", "these rules do not cover bets behind", "bet_behind")
    if any(backing.stake <= 0 for backing in bet.behind):
        raise Refused("bets-behind", f"a stake behind seat {bet.seat} must be above zero")
