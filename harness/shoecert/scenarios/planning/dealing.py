"""Plays chosen hands against a chosen dealer, and a finished packet under any rules."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from shoecert.scenarios.party import DEALER, ScriptedParty, as_dealt
from shoecert_engine import Bet, Rules
from shoecert_engine.cards import Card
from shoecert_engine.hands import DECLINE, INSURE, STAND, Hand, Seat
from shoecert_engine.round import OutOfCards, play_round
from shoecert_engine.sequence import Deal

Turns = list[tuple[int, str]]


class Part(NamedTuple):
    """What one seat receives and does."""

    cards: tuple[Card, ...]
    decisions: tuple[str, ...]
    insures: bool = False
    stake: Decimal = Decimal(10)


class _Parts(ScriptedParty):
    """Raises StopIteration where the rules ask for a card or a decision that a part lacks."""

    def __init__(self, dealer: Sequence[Card], parts: Mapping[int, Part]) -> None:
        super().__init__()
        self._parts = parts
        self._cards = {DEALER[0]: iter(dealer)} | {seat: iter(part.cards) for seat, part in parts.items()}
        self._decisions = {seat: iter(part.decisions) for seat, part in parts.items()}

    def draw(self, seat: int, serial: int) -> Card:
        return next(self._cards[seat])

    def choose(self, seat: Seat, hand: Hand, offered: tuple[str, ...]) -> str:
        if INSURE in offered:
            return INSURE if self._parts[seat.number].insures else DECLINE
        action = next(self._decisions[seat.number], STAND)
        if action not in offered:
            raise StopIteration
        return action


def stage(rules: Rules, dealer: Sequence[Card], parts: Mapping[int, Part]) -> tuple[Deal, Turns] | None:
    """The round in which everyone gets the cards named. None if the rules ask for others."""
    party = _Parts(as_dealt(rules, dealer), parts)
    deal = Deal(rules, [Bet(seat, part.stake) for seat, part in parts.items()], party)
    try:
        deal.play()
    except StopIteration:
        return None
    return deal, party.turns


def follow(rules: Rules, bets: Iterable[Bet], packet: Sequence[Card], turns: Turns) -> Deal | None:
    """Deal a packet to people who keep to the script where they can, and stand where they cannot.

    None if the packet runs out.
    """
    script: dict[int, deque[str]] = defaultdict(deque)
    for number, action in turns:
        if action not in (INSURE, DECLINE):
            script[number].append(action)

    def strategy(seat: Seat, hand: Hand, up: Card, offered: tuple[str, ...]) -> str:
        if INSURE in offered:
            return INSURE if (seat.number, INSURE) in turns else DECLINE
        action = script[seat.number].popleft() if script[seat.number] else STAND
        return action if action in offered else STAND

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
        )
        for seat in deal.seats
    }
    return deal.dealer.cards, seats
