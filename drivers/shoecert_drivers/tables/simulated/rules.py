"""What a sound table counts, offers and pays. Each method is one rule that a fault may replace."""

from collections.abc import Callable
from fractions import Fraction

from .cards import best_total, is_soft, pips
from .layout import NOTHING, Hand, Seat
from .money import round_to
from .settings import Settings

EVEN_MONEY = Fraction(1)
_DOUBLING_TOTALS = {"9-11": (9, 10, 11), "10-11": (10, 11), "none": ()}
# Whether the balance lets a seat be offered an action, at its cost.
CanAfford = Callable[[Seat, str, Fraction], bool]


class Rules:
    def __init__(self, settings: Settings, seats: list[Seat], can_afford: CanAfford) -> None:
        self.settings = settings
        self.seats = sorted(seats, key=lambda seat: seat.number, reverse=settings.seat_order == "descending")
        self.can_afford = can_afford
        self.dealer: list[str] = []  # the up card, the hole card, then the draws

    @property
    def hands(self) -> list[Hand]:
        return [hand for seat in self.seats for hand in seat.hands]

    # Counting

    def total(self, hand: Hand) -> int:
        return best_total(hand.cards)

    def dealer_total(self) -> int:
        return best_total(self.dealer)

    def is_bust(self, hand: Hand) -> bool:
        return self.total(hand) > 21

    def is_blackjack(self, hand: Hand) -> bool:
        eligible = not hand.from_split or self.settings.split_21_is_blackjack
        return eligible and len(hand.cards) == 2 and self.total(hand) == 21

    def dealer_has_blackjack(self) -> bool:
        return len(self.dealer) == 2 and self.dealer_total() == 21

    def is_full(self, hand: Hand) -> bool:
        return 0 < self.settings.max_cards <= len(hand.cards)

    # Offers

    def insurance_stake(self, seat: Seat) -> Fraction:
        return self.rounded(seat.stake / 2)

    def cost(self, seat: Seat, hand: Hand, action: str) -> Fraction:
        if action == "insure":
            return self.insurance_stake(seat)
        return hand.stake if action == "double" else seat.stake if action == "split" else NOTHING

    def is_covered(self, seat: Seat, hand: Hand, action: str) -> bool:
        return self.can_afford(seat, action, self.cost(seat, hand, action))

    def has_insurance(self) -> bool:
        return self.settings.insurance

    def may_insure(self, seat: Seat) -> bool:
        is_ace = self.dealer[0][0] == "A"
        return is_ace and self.has_insurance() and self.is_covered(seat, seat.hands[0], "insure")

    def may_take_even_money(self, seat: Seat) -> bool:
        return self.settings.even_money and self.dealer[0][0] == "A" and self.is_blackjack(seat.hands[0])

    def may_surrender_before_peek(self, seat: Seat) -> bool:
        return self.settings.surrender == "early" and self.peeks() and not self.is_blackjack(seat.hands[0])

    def may_surrender(self, seat: Seat, hand: Hand) -> bool:
        is_first_decision = not (hand.from_split or hand.actions or seat.surrender_asked)
        return self.settings.surrender != "none" and is_first_decision

    def offers(self, seat: Seat, hand: Hand) -> tuple[str, ...]:
        """The hand's choices; none when it has ended or could only stand."""
        if self.has_ended(hand):
            return ()
        allowed = {
            "hit": not hand.is_split_ace or self.settings.hit_split_aces,
            "stand": True,
            "double": self.may_double(hand) and self.is_covered(seat, hand, "double"),
            "split": self.may_split(seat, hand) and self.is_covered(seat, hand, "split"),
            "surrender": self.may_surrender(seat, hand),
        }
        offered = tuple(action for action, is_allowed in allowed.items() if is_allowed)
        return () if offered == ("stand",) else offered

    def has_ended(self, hand: Hand) -> bool:
        if hand.closed or self.is_bust(hand) or self.is_blackjack(hand) or not self.has_room(hand):
            return True
        return self.settings.stand_on_21 and self.total(hand) == 21

    def has_room(self, hand: Hand) -> bool:
        return not self.is_full(hand)

    def may_double(self, hand: Hand) -> bool:
        settings = self.settings
        if "hit" in hand.actions and not settings.double_after_hit:
            return False
        if hand.from_split and not settings.double_after_split:
            return False
        if hand.is_split_ace and not settings.double_split_aces:
            return False
        return self.doubles_on(self.total(hand))

    def doubles_on(self, total: int) -> bool:
        # A soft hand counts 12 or more, so these totals are hard.
        return self.settings.double_on == "any" or total in _DOUBLING_TOTALS[self.settings.double_on]

    def may_split(self, seat: Seat, hand: Hand) -> bool:
        if hand.is_split_ace and not self.settings.resplit_aces:
            return False
        return len(seat.hands) < self.settings.max_hands and self.is_pair(hand.cards)

    def is_pair(self, cards: list[str]) -> bool:
        if len(cards) != 2:
            return False
        first, second = cards
        return first[0] == second[0] if self.settings.split_by == "rank" else pips(first) == pips(second)

    def decision_on_time_out(self, hand: Hand) -> str:
        return "hit" if self.settings.timeout_decision == "hit-to-11" and self.total(hand) <= 11 else "stand"

    # The dealer

    def peeks(self) -> bool:
        if self.settings.hole_card == "none" or self.settings.peek == "never":
            return False
        up = pips(self.dealer[0])
        return up == 1 or (up == 10 and self.settings.peek == "ace-and-ten")

    def remains(self, hand: Hand) -> bool:
        return not (self.is_bust(hand) or hand.surrendered or self.is_blackjack(hand))

    def dealer_plays(self) -> bool:
        if self.settings.dealer_draws == "if-hands-remain":
            return any(map(self.remains, self.hands))
        return self.settings.dealer_draws == "always" or not all(map(self.is_blackjack, self.hands))

    def dealer_hits(self) -> bool:
        total = self.dealer_total()
        return total < 17 or (total == 17 and self.settings.dealer_hits_soft_17 and is_soft(self.dealer))

    # Paying

    def rounded(self, amount: Fraction) -> Fraction:
        return round_to(amount, self.settings.payout_unit, self.settings.rounding)

    def paid_at(self, odds: Fraction, stake: Fraction) -> Fraction:
        return stake + self.rounded(stake * odds)

    def blackjack_odds(self) -> Fraction:
        return self.settings.blackjack_pays

    def insurance_odds(self) -> Fraction:
        return self.settings.insurance_pays

    def win(self, hand: Hand) -> Fraction:
        return self.paid_at(EVEN_MONEY, hand.stake)

    def push(self, hand: Hand) -> Fraction:
        return hand.stake

    def even_money_return(self, hand: Hand) -> Fraction:
        return 2 * hand.stake

    def surrender_return(self, hand: Hand) -> Fraction:
        return hand.stake / 2

    def due(self, hand: Hand) -> Fraction:
        """What comes back on a hand, stake included, when the dealer has no blackjack."""
        if self.is_bust(hand):
            return NOTHING
        if hand.surrendered:
            return self.surrender_return(hand)
        if hand.took_even_money:
            return self.even_money_return(hand)
        if self.is_blackjack(hand):
            return self.paid_at(self.blackjack_odds(), hand.stake)
        if self.wins_at_cap(hand):
            return self.win(hand)
        player, dealer = self.total(hand), self.dealer_total()
        if dealer > 21 or player > dealer:
            return self.win(hand)
        return self.push(hand) if player == dealer else NOTHING

    def wins_at_cap(self, hand: Hand) -> bool:
        return self.settings.at_max_cards != "stand" and self.is_full(hand)

    def beats_dealer_blackjack(self, hand: Hand) -> bool:
        return self.settings.at_max_cards == "win-always" and self.is_full(hand) and not self.is_bust(hand)

    def surrender_holds_against_blackjack(self, hand: Hand) -> bool:
        return self.settings.surrender == "early"

    def ties_dealer_blackjack(self, hand: Hand) -> bool:
        if self.is_blackjack(hand):
            return True
        return self.total(hand) == 21 and not self.settings.dealer_blackjack_beats_21

    def settle(self) -> None:
        for seat in self.seats:
            self.settle_seat(seat)

    def settle_seat(self, seat: Seat) -> None:
        if self.dealer_has_blackjack():
            self.settle_against_blackjack(seat)
            return
        for hand in seat.hands:
            hand.returned = self.due(hand)

    def settle_against_blackjack(self, seat: Seat) -> None:
        if seat.insurance:
            seat.insurance.returned = self.paid_at(self.insurance_odds(), seat.insurance.stake)
        owed = seat.stake
        for hand in seat.hands:
            if hand.took_even_money:
                hand.returned = self.even_money_return(hand)
            elif hand.surrendered and self.surrender_holds_against_blackjack(hand):
                hand.returned = self.surrender_return(hand)
            elif self.beats_dealer_blackjack(hand):
                hand.returned = self.win(hand)
            elif self.is_bust(hand) or hand.surrendered:
                continue
            elif self.ties_dealer_blackjack(hand):
                hand.returned = self.push(hand)
            elif self.settings.dealer_blackjack_takes == "original":
                taken = min(owed, hand.stake)
                hand.returned = hand.stake - taken
                owed -= taken
