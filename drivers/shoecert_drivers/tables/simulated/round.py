"""The order of a sound round: who gets each card, and who is asked when."""

from collections.abc import Callable, Generator

from .behind import BehindRules
from .layout import TIME_OUT, Hand, Seat, Turn, Wager
from .rules import CanAfford
from .settings import Settings
from .side_bets import SideBetRules

# Yields each turn and is sent the action chosen from its offers.
Play = Generator[Turn, str, None]


class Round(SideBetRules, BehindRules):
    def __init__(
        self, settings: Settings, seats: list[Seat], can_afford: CanAfford, draw: Callable[[], str]
    ) -> None:
        super().__init__(settings, seats, can_afford)
        self.draw = draw

    def play(self) -> Play:
        for cards in self.opening_order():
            cards.append(self.draw())
        if self.settings.hole_card == "first":
            self.dealer.reverse()
        for seat in self.seats:
            seat.opening = list(seat.hands[0].cards)
        yield from self.ask_before_play()
        if not (self.peeks() and self.dealer_has_blackjack()):
            for seat in self.seats:
                yield from self.play_seat(seat)
            self.play_dealer()
        self.settle()

    def opening_order(self) -> list[list[str]]:
        """The hand that each opening card goes to."""
        players = [seat.hands[0].cards for seat in self.seats]
        hole = [] if self.settings.hole_card == "none" else [self.dealer]
        return [*players, self.dealer, *players, *hole]

    def ask_before_play(self) -> Play:
        for seat in self.seats:
            yield from self.offer_insurance_or_even_money(seat)
        for seat in self.seats:
            yield from self.offer_early_surrender(seat)

    def offer_insurance_or_even_money(self, seat: Seat) -> Play:
        if self.may_take_even_money(seat):
            yield from self.offer_to_end_hand(seat, "even-money")
        else:
            yield from self.offer_insurance(seat)
        self.insure_backers(seat)

    def offer_insurance(self, seat: Seat) -> Play:
        seat.insurance_offered = self.may_insure(seat)
        if seat.insurance_offered:
            action = yield Turn(seat, seat.hands[0], ("insure", "decline"))
            if action == "insure":
                seat.insurance = Wager(self.insurance_stake(seat))

    def offer_early_surrender(self, seat: Seat) -> Play:
        seat.surrender_asked = self.may_surrender_before_peek(seat)
        if seat.surrender_asked:
            yield from self.offer_to_end_hand(seat, "surrender")

    def offer_to_end_hand(self, seat: Seat, action: str) -> Play:
        if (yield Turn(seat, seat.hands[0], (action, "decline"))) == action:
            self.apply(seat, seat.hands[0], action)

    def play_seat(self, seat: Seat) -> Play:
        # A split inserts behind the current hand, so the loop reaches the new one.
        for hand in seat.hands:
            if hand.from_split and len(hand.cards) == 1:
                self.hit(hand)
            while offered := self.offers(seat, hand):
                action = yield Turn(seat, hand, offered)
                if action == TIME_OUT:
                    self.time_out(seat, hand)
                else:
                    self.apply(seat, hand, action)

    def time_out(self, seat: Seat, hand: Hand) -> None:
        hand.timed_out = True
        while self.offers(seat, hand):
            self.apply(seat, hand, self.decision_on_time_out(hand))

    def apply(self, seat: Seat, hand: Hand, action: str) -> None:
        hand.actions.append(action)
        if action == "hit":
            self.hit(hand)
        elif action == "double":
            self.double(hand)
        elif action == "split":
            self.split(seat, hand)
        else:
            hand.closed = True

    def hit(self, hand: Hand) -> None:
        hand.cards.append(self.draw())

    def double(self, hand: Hand) -> None:
        hand.stake *= 2
        hand.closed = True
        self.hit(hand)

    def split(self, seat: Seat, hand: Hand) -> None:
        """`hand` goes on as the half that plays first."""
        is_swapped = self.second_half_plays_first()
        half = Hand(seat.stake, cards=[hand.cards.pop(0 if is_swapped else 1)], from_split=True)
        hand.from_split = True
        goes_next = self.settings.resplit_plays == "next"
        seat.hands.insert(seat.hands.index(hand) + 1 if goes_next else len(seat.hands), half)
        if self.settings.split_deal == "one-at-a-time":
            self.hit(hand)
            return
        for each in (half, hand) if is_swapped else (hand, half):
            self.hit(each)

    def second_half_plays_first(self) -> bool:
        return self.settings.split_plays == "second"

    def play_dealer(self) -> None:
        if len(self.dealer) == 1:
            self.dealer.append(self.draw())
        if self.dealer_plays():
            while self.dealer_hits():
                self.dealer.append(self.draw())
