"""The cards and decisions of a round, noted in the order in which they happen."""

from collections.abc import Callable
from dataclasses import dataclass

from ..layout import Hand, Seat
from ..money import write_amount
from ..round import Play, Round
from ..rules import CanAfford
from ..settings import Settings

DEALER = "dealer"


@dataclass(eq=False, slots=True)
class Move:
    """An event that has no time yet."""

    event: str
    seat: str = ""
    hand: str = ""
    card: str = ""
    action: str = ""
    wager: str = ""
    amount: str = ""
    player: str = ""
    reason: str = ""
    timed_out: bool = False
    is_early: bool = False
    """Made before the player's turn, so that it starts nobody's time to decide."""
    after: int | None = None
    """Milliseconds since the move before it, where that is not left to chance."""


class NotedRound(Round):
    def __init__(
        self, settings: Settings, seats: list[Seat], can_afford: CanAfford, draw: Callable[[], str]
    ) -> None:
        super().__init__(settings, seats, can_afford, draw)
        self.deal: list[Move] = []
        self.hole: Move | None = None
        self.before_play: list[Move] = []
        self.turns: list[Move] = []
        self.numbers = {seat.hands[0]: "1" for seat in self.seats}
        self._seats = {seat.hands[0]: str(seat.number) for seat in self.seats}
        self._noted: dict[Hand, int] = {}
        self._moves = self.before_play
        self._order: list[list[str]] = []
        self._splitting: tuple[Seat, Hand] | None = None

    def dealer_draws(self) -> list[Move]:
        dealt = sum(move.seat == DEALER for move in self.deal)
        return [Move("card", DEALER, card=card) for card in self.dealer[dealt:]]

    def opening_order(self) -> list[list[str]]:
        self._order = super().opening_order()
        return self._order

    def ask_before_play(self) -> Play:
        self._note_deal()
        yield from super().ask_before_play()
        self._moves = self.turns

    def _note_deal(self) -> None:
        hole_is_first = self.settings.hole_card == "first"
        dealer = [Move("card", DEALER, card=card) for card in self.dealer]
        self.hole = dealer[1] if len(dealer) > 1 else None
        to_deal = {id(self.dealer): dealer[::-1] if hole_is_first else dealer}
        for hand, seat in self._seats.items():
            self._noted[hand] = len(hand.cards)
            to_deal[id(hand.cards)] = [Move("card", seat, "1", card) for card in hand.cards]
        self.deal = [to_deal[id(cards)].pop(0) for cards in self._order]

    def offer_insurance(self, seat: Seat) -> Play:
        yield from super().offer_insurance(seat)
        if seat.insurance_offered:
            self._note_decision(seat.hands[0], "insure" if seat.insurance else "decline")
        if seat.insurance:
            stake = write_amount(seat.insurance.stake)
            self._moves.append(Move("bet", str(seat.number), wager="insurance", amount=stake))

    def offer_to_end_hand(self, seat: Seat, action: str) -> Play:
        yield from super().offer_to_end_hand(seat, action)
        if action not in seat.hands[0].actions:
            self._note_decision(seat.hands[0], "decline")

    def apply(self, seat: Seat, hand: Hand, action: str) -> None:
        self._note_decision(hand, action)
        place, stake = len(self._moves), hand.stake
        if action == "split":
            self._splitting = seat, hand
        super().apply(seat, hand, action)
        self._note_cards(hand)
        if action == "double":
            bet = Move("bet", str(seat.number), self.numbers[hand], wager=action)
            bet.amount = write_amount(hand.stake - stake)
            self._moves.insert(place, bet)

    def hit(self, hand: Hand) -> None:
        super().hit(hand)
        self._note_cards(hand)

    def _note_decision(self, hand: Hand, action: str) -> None:
        seat, number = self._seats[hand], self.numbers[hand]
        self._moves.append(Move("decision", seat, number, action=action, timed_out=hand.timed_out))

    def _note_cards(self, hand: Hand) -> None:
        if self._splitting:
            self._note_halves(*self._splitting)
            self._splitting = None
        for card in hand.cards[self._noted[hand] :]:
            self._moves.append(Move("card", self._seats[hand], self.numbers[hand], card))
        self._noted[hand] = len(hand.cards)

    def _note_halves(self, seat: Seat, hand: Hand) -> None:
        """The half with the pair's second card takes the next number, whichever plays first."""
        for half in seat.hands:
            if half in self.numbers:
                continue
            kept, new = self.numbers[hand], str(len(seat.hands))
            is_swapped = self.second_half_plays_first()
            self.numbers[hand], self.numbers[half] = (new, kept) if is_swapped else (kept, new)
            self._seats[half] = self._seats[hand]
            self._noted[hand] -= 1
            self._noted[half] = 1
            stake = write_amount(half.stake)
            self._moves.append(Move("bet", str(seat.number), new, wager="split", amount=stake))
