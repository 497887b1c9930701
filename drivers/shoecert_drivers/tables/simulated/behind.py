"""How a sound table settles bets behind. Each method is one rule that a fault may replace."""

from dataclasses import replace
from fractions import Fraction

from .layout import NOTHING, Backer, Hand, Seat, Wager
from .rules import Rules


class BehindRules(Rules):
    def follows(self, seat: Seat, backer: Backer, action: str) -> bool:
        return backer.follows is None or action in backer.follows

    def backer_insures(self, seat: Seat, backer: Backer) -> bool:
        return backer.insures and self.dealer[0][0] == "A" and self.has_insurance()

    def backer_insurance_stake(self, seat: Seat, backer: Backer) -> Fraction:
        return self.rounded(backer.stake / 2)

    def insure_backers(self, seat: Seat) -> None:
        for backer in seat.behind:
            if self.backer_insures(seat, backer):
                backer.insurance = Wager(self.backer_insurance_stake(seat, backer))

    def backed_hands(self, seat: Seat, backer: Backer) -> list[Hand]:
        return seat.hands if self.follows(seat, backer, "split") else seat.hands[:1]

    def backer_stake_on(self, seat: Seat, backer: Backer, hand: Hand) -> Fraction:
        is_doubled = "double" in hand.actions and self.follows(seat, backer, "double")
        return 2 * backer.stake if is_doubled else backer.stake

    def backed_seat(self, seat: Seat, backer: Backer) -> Seat:
        """The backer's stakes on the seat's cards, as a seat of its own that is not in the round."""
        backed = Seat(seat.number, backer.stake, backer.player)
        backed.insurance = backer.insurance
        backed.hands = [
            replace(hand, stake=self.backer_stake_on(seat, backer, hand), returned=NOTHING)
            for hand in self.backed_hands(seat, backer)
        ]
        return backed

    def settle_backed(self, backed: Seat) -> None:
        self.settle_seat(backed)

    def settle_backer(self, seat: Seat, backer: Backer) -> None:
        backed = self.backed_seat(seat, backer)
        self.settle_backed(backed)
        backer.returned = sum((hand.returned for hand in backed.hands), NOTHING)

    def settle_backers(self, seat: Seat) -> None:
        for backer in seat.behind:
            self.settle_backer(seat, backer)

    def settle(self) -> None:
        super().settle()
        for seat in self.seats:
            self.settle_backers(seat)
