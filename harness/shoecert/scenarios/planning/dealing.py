"""Plays chosen hands against a chosen dealer, and a finished packet under any rules."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from shoecert.scenarios.party import DEALER, ScriptedParty, as_dealt
from shoecert_engine import Bet, Rules
from shoecert_engine.cards import Card
from shoecert_engine.hands import (
    DECLINE,
    EVEN_MONEY,
    INSURE,
    STAND,
    SURRENDER,
    TIME_OUT,
    Backing,
    Hand,
    Seat,
    SideStake,
)
from shoecert_engine.round import OutOfCards, play_round
from shoecert_engine.sequence import Deal

Turns = list[tuple[int, str]]
ANY_STAKE = Decimal(0)
"""On a side bet or a bet behind, until the round's stakes are chosen."""
UNDER_AN_ACE = (INSURE, EVEN_MONEY)


class Part(NamedTuple):
    """What one seat receives and does."""

    cards: tuple[Card, ...]
    decisions: tuple[str, ...]
    insures: bool = False
    """Whether it takes what is offered under an ace: insurance, or even money."""
    stake: Decimal = Decimal(10)
    side_bets: tuple[SideStake, ...] = ()
    behind: tuple[Backing, ...] = ()


class Turn(NamedTuple):
    hand: Hand
    offered: tuple[str, ...]
    action: str


class _Parts(ScriptedParty):
    """Raises StopIteration where the rules ask for a card or a decision that a part lacks."""

    def __init__(self, dealer: Sequence[Card], parts: Mapping[int, Part]) -> None:
        super().__init__()
        self._parts = parts
        self._cards = {DEALER[0]: iter(dealer)} | {seat: iter(part.cards) for seat, part in parts.items()}
        self._decisions = {seat: deque(part.decisions) for seat, part in parts.items()}
        self.asked: dict[int, list[Turn]] = {seat: [] for seat in parts}

    def draw(self, seat: int, serial: int) -> Card:
        return next(self._cards[seat])

    def choose(self, seat: Seat, hand: Hand, offered: tuple[str, ...]) -> str:
        action = _scripted(self._decisions[seat.number], self._parts[seat.number].insures, offered)
        if action not in (*offered, TIME_OUT):
            raise StopIteration
        self.asked[seat.number].append(Turn(hand, offered, action))
        return action


def _scripted(decisions: deque[str], insures: bool, offered: tuple[str, ...]) -> str:
    if offered[0] in UNDER_AN_ACE:
        return offered[0] if insures else DECLINE
    if DECLINE in offered and not (decisions and decisions[0] == SURRENDER):
        return DECLINE
    return decisions.popleft() if decisions else STAND


class Staged(NamedTuple):
    deal: Deal
    turns: Turns
    asked: dict[int, list[Turn]]
    """By seat."""


def stage(rules: Rules, dealer: Sequence[Card], parts: Mapping[int, Part]) -> Staged | None:
    """The round in which everyone gets the cards named. None if the rules ask for others."""
    party = _Parts(as_dealt(rules, dealer), parts)
    bets = [Bet(seat, part.stake, None, part.side_bets, part.behind) for seat, part in parts.items()]
    deal = Deal(rules, bets, party)
    try:
        deal.play()
    except StopIteration:
        return None
    return Staged(deal, party.turns, party.asked)


def follow(rules: Rules, bets: Iterable[Bet], packet: Sequence[Card], turns: Turns) -> Deal | None:
    """Deal a packet to people who keep to the script where they can, and stand where they cannot.

    None if the packet runs out.
    """
    script: dict[int, deque[str]] = defaultdict(deque)
    for number, action in turns:
        if action not in (*UNDER_AN_ACE, DECLINE):
            script[number].append(action)

    def strategy(seat: Seat, hand: Hand, up: Card, offered: tuple[str, ...]) -> str:
        action = _scripted(script[seat.number], (seat.number, offered[0]) in turns, offered)
        return action if action in (*offered, TIME_OUT) else STAND

    try:
        return play_round(rules, bets, packet, strategy)
    except OutOfCards:
        return None


def outcome(seat: Seat) -> tuple[object, ...]:
    """How a seat fared, whatever its stake and suits."""
    hands = (([card[0] for card in hand.cards], hand.actions, hand.result) for hand in seat.hands)
    return (seat.insured is None, *hands)


def visible(deal: Deal) -> tuple[object, ...]:
    """All that a round log proves. A last stand may be left out of one, except against a blackjack."""
    seats = {
        seat.number: (
            seat.insured,
            seat.insurance_returned,
            [(h.cards, h.stake, h.returned, deal.dealer.blackjack and bool(h.actions)) for h in seat.hands],
            [wager.returned for wager in seat.side_bets],
            [backer.returned for _, backer in seat.backers],
        )
        for seat in deal.seats
    }
    return deal.dealer.cards, seats
