"""A backer paid wrongly on the right hands."""

from dataclasses import replace
from fractions import Fraction

from ...cards import is_natural
from ...layout import NOTHING, Backer, Hand, Seat
from ...round import Round
from ...rules import EVEN_MONEY
from ...settings import Settings
from ..games import can_play_into_blackjack, can_reach_the_cap, has_doubling, has_splitting
from ..registry import fault
from ..rounding import rounded_the_other_way
from .games import backed


def _spares_added_stakes(settings: Settings) -> bool:
    doubles_always_win = settings.max_cards == 3 and settings.at_max_cards == "win-always"
    can_add = has_splitting(settings) or (has_doubling(settings) and not doubles_always_win)
    return settings.dealer_blackjack_takes == "original" and can_play_into_blackjack(settings) and can_add


def _dealer_can_draw_after_a_bust(settings: Settings) -> bool:
    has_other_hands = settings.seats > 1 or has_splitting(settings)
    has_bet_on_dealer = any(each.cards == "dealer" for each in settings.paytables)
    return settings.dealer_draws != "if-hands-remain" or has_other_hands or has_bet_on_dealer


def _won_blackjacks(played: Round, seat: Seat) -> list[Hand]:
    if played.dealer_has_blackjack():
        return []
    return [hand for hand in seat.hands if played.is_blackjack(hand) and not hand.took_even_money]


@fault(
    "behind-blackjack-pays-even",
    "A backer is paid 1:1 on a blackjack.",
    backed(lambda s: s.blackjack_pays != EVEN_MONEY),
)
class BehindBlackjackPaysEven(Round):
    def settle_backed(self, backed: Seat) -> None:
        super().settle_backed(backed)
        for hand in _won_blackjacks(self, backed):
            hand.returned = self.win(hand)


@fault(
    "behind-rounded-the-other-way",
    "A backer's winnings on a blackjack are rounded the wrong way.",
    backed(lambda s: s.blackjack_pays.denominator > 1),
)
class BehindRoundedTheOtherWay(Round):
    def settle_backed(self, backed: Seat) -> None:
        super().settle_backed(backed)
        odds = self.blackjack_odds()
        for hand in _won_blackjacks(self, backed) if odds.denominator > 1 else ():
            hand.returned = hand.stake + rounded_the_other_way(hand.stake * odds, self.settings)


@fault(
    "behind-split-21-pays-bonus",
    "A backer is paid blackjack odds on a split hand's winning two-card 21.",
    backed(lambda s: has_splitting(s) and not s.split_21_is_blackjack and s.blackjack_pays != EVEN_MONEY),
)
class BehindSplit21PaysBonus(Round):
    def settle_backed(self, backed: Seat) -> None:
        super().settle_backed(backed)
        for hand in backed.hands:
            if hand.from_split and is_natural(hand.cards) and hand.returned > hand.stake:
                hand.returned = self.paid_at(self.blackjack_odds(), hand.stake)


@fault("behind-push-lost", "A backer loses the stake on a tie.", backed())
class BehindPushLost(Round):
    def settle_backed(self, backed: Seat) -> None:
        super().settle_backed(backed)
        for hand in backed.hands:
            if hand.returned == hand.stake:
                hand.returned = NOTHING


@fault(
    "behind-loses-both-blackjacks",
    "A backer loses when the seat and the dealer both have a blackjack.",
    backed(),
)
class BehindLosesBothBlackjacks(Round):
    def settle_backed(self, backed: Seat) -> None:
        super().settle_backed(backed)
        for hand in backed.hands:
            if self.is_blackjack(hand) and hand.returned == hand.stake:
                hand.returned = NOTHING


@fault("behind-stake-kept", "A backer gets the winnings of a hand, and not its stake.", backed())
class BehindStakeKept(Round):
    def settle_backed(self, backed: Seat) -> None:
        super().settle_backed(backed)
        for hand in backed.hands:
            if hand.returned > hand.stake:
                hand.returned -= hand.stake


@fault(
    "behind-bust-wins-with-dealer-bust",
    "A backer wins on a bust hand if the dealer busts too.",
    backed(_dealer_can_draw_after_a_bust),
)
class BehindBustWinsWithDealerBust(Round):
    def settle_backed(self, backed: Seat) -> None:
        super().settle_backed(backed)
        for hand in backed.hands:
            if self.is_bust(hand) and self.dealer_total() > 21:
                hand.returned = self.win(hand)


@fault(
    "behind-surrender-loses-all",
    "A backer gets nothing back when the seat surrenders.",
    backed(lambda s: s.surrender != "none"),
)
class BehindSurrenderLosesAll(Round):
    def settle_backed(self, backed: Seat) -> None:
        super().settle_backed(backed)
        if backed.hands[0].surrendered:
            backed.hands[0].returned = NOTHING


@fault(
    "behind-plays-on-after-surrender",
    "For a backer, a surrendered hand stands.",
    backed(lambda s: s.surrender != "none"),
)
class BehindPlaysOnAfterSurrender(Round):
    def settle_backed(self, backed: Seat) -> None:
        backed.hands[0].actions = [each for each in backed.hands[0].actions if each != "surrender"]
        super().settle_backed(backed)


@fault(
    "behind-misses-even-money",
    "For a backer, a blackjack that took even money plays on.",
    backed(lambda s: s.even_money),
)
class BehindMissesEvenMoney(Round):
    def settle_backed(self, backed: Seat) -> None:
        backed.hands[0].actions = [each for each in backed.hands[0].actions if each != "even-money"]
        super().settle_backed(backed)


@fault(
    "behind-blackjack-takes-all",
    "A dealer blackjack takes a backer's added stakes, where it should take one.",
    backed(_spares_added_stakes),
)
class BehindBlackjackTakesAll(Round):
    def settle_backed(self, backed: Seat) -> None:
        backed.stake = sum((hand.stake for hand in backed.hands), NOTHING)
        super().settle_backed(backed)


@fault(
    "behind-misses-win-at-cap",
    "For a backer, a hand at the card cap wins only by its total.",
    backed(lambda s: s.at_max_cards != "stand" and can_reach_the_cap(s)),
)
class BehindMissesWinAtCap(Round):
    def settle_backed(self, backed: Seat) -> None:
        super().settle_backed(backed)
        dealer = self.dealer_total()
        for hand in backed.hands:
            if self.wins_at_cap(hand) and self.total(hand) <= dealer <= 21:
                hand.returned = hand.stake if self.total(hand) == dealer else NOTHING


@fault(
    "behind-refunded-on-time-out",
    "A backer's stake on a hand that timed out is handed back.",
    backed(lambda s: s.timeout_decision != "any"),
)
class BehindRefundedOnTimeOut(Round):
    def settle_backed(self, backed: Seat) -> None:
        super().settle_backed(backed)
        for hand in backed.hands:
            if hand.timed_out:
                hand.returned = hand.stake


@fault("behind-paid-on-seats-stake", "A backer is paid as if the stake were the seat's.", backed())
class BehindPaidOnSeatsStake(Round):
    def backer_stake_on(self, seat: Seat, backer: Backer, hand: Hand) -> Fraction:
        return super().backer_stake_on(seat, replace(backer, stake=seat.stake), hand)


@fault(
    "behind-paid-on-first-backers-stake",
    "All of a seat's backers are paid on the stake of the first.",
    backed(),
)
class BehindPaidOnFirstBackersStake(Round):
    def backer_stake_on(self, seat: Seat, backer: Backer, hand: Hand) -> Fraction:
        return super().backer_stake_on(seat, replace(backer, stake=seat.behind[0].stake), hand)


@fault("behind-second-backer-unpaid", "Only a seat's first backer is paid.", backed())
class BehindSecondBackerUnpaid(Round):
    def settle_backer(self, seat: Seat, backer: Backer) -> None:
        if backer is seat.behind[0]:
            super().settle_backer(seat, backer)


@fault(
    "behind-on-neighbours-hands",
    "A backer is paid on the hands of the seat that plays before.",
    backed(lambda s: s.seats > 1),
)
class BehindOnNeighboursHands(Round):
    def backed_hands(self, seat: Seat, backer: Backer) -> list[Hand]:
        before = self.seats[max(self.seats.index(seat) - 1, 0)]
        return super().backed_hands(before, backer)


@fault("behind-paid-to-the-seat", "What a backer is due goes to the seat's first hand.", backed())
class BehindPaidToTheSeat(Round):
    def settle_backer(self, seat: Seat, backer: Backer) -> None:
        super().settle_backer(seat, backer)
        seat.hands[0].returned += backer.returned
        backer.returned = NOTHING


@fault(
    "behind-lost-is-not-recorded",
    "A backer who gets nothing back on the hands is left out of the record.",
    backed(),
)
class BehindLostIsNotRecorded(Round):
    def settle_backers(self, seat: Seat) -> None:
        super().settle_backers(seat)
        seat.behind = [backer for backer in seat.behind if backer.returned]
