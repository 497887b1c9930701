"""The wrong decision, or the wrong payment, when a player's time runs out."""

from fractions import Fraction

from ..cards import low_total
from ..layout import NOTHING, Hand, Seat
from ..round import Round
from ..settings import Settings
from .games import has_doubling, has_splitting
from .registry import fault


def _has_time_outs(settings: Settings) -> bool:
    return settings.timeout_decision != "any"


def _hits(settings: Settings) -> bool:
    return settings.timeout_decision == "hit-to-11"


def _decides_again_after_a_hit(settings: Settings) -> bool:
    return _hits(settings) and settings.max_cards != 3


@fault(
    "time-out-hits",
    "A time-out hits on 11 or less, where it should stand.",
    lambda s: s.timeout_decision == "stand",
)
class TimeOutHits(Round):
    def decision_on_time_out(self, hand: Hand) -> str:
        return "hit" if self.total(hand) <= 11 else super().decision_on_time_out(hand)


@fault("time-out-stands", "A time-out stands on 11 or less, where it should hit.", _hits)
class TimeOutStands(Round):
    def decision_on_time_out(self, hand: Hand) -> str:
        return "stand"


@fault("time-out-stands-on-11", "A time-out hits only on 10 or less.", _hits)
class TimeOutStandsOn11(Round):
    def decision_on_time_out(self, hand: Hand) -> str:
        return "stand" if self.total(hand) == 11 else super().decision_on_time_out(hand)


@fault("time-out-hits-12", "A time-out also hits on 12.", _hits)
class TimeOutHits12(Round):
    def decision_on_time_out(self, hand: Hand) -> str:
        return (
            "hit" if _hits(self.settings) and self.total(hand) == 12 else super().decision_on_time_out(hand)
        )


@fault("time-out-hits-soft-hands", "A time-out counts an ace as one, and so hits a soft hand.", _hits)
class TimeOutHitsSoftHands(Round):
    def decision_on_time_out(self, hand: Hand) -> str:
        is_low = _hits(self.settings) and low_total(hand.cards) <= 11
        return "hit" if is_low else super().decision_on_time_out(hand)


@fault("time-out-hits-once", "A time-out hits once at most, and then stands.", _decides_again_after_a_hit)
class TimeOutHitsOnce(Round):
    def time_out(self, seat: Seat, hand: Hand) -> None:
        hand.timed_out = True
        self.apply(seat, hand, self.decision_on_time_out(hand))
        if self.offers(seat, hand):
            self.apply(seat, hand, "stand")


@fault(
    "time-out-asks-again",
    "After the hit of a time-out, the player is asked again.",
    _decides_again_after_a_hit,
    shows_in="offers",
)
class TimeOutAsksAgain(Round):
    def time_out(self, seat: Seat, hand: Hand) -> None:
        hand.timed_out = True
        self.apply(seat, hand, self.decision_on_time_out(hand))


@fault(
    "time-out-doubles-11",
    "A time-out doubles on 11 where a player may.",
    lambda s: _hits(s) and has_doubling(s),
)
class TimeOutDoubles11(Round):
    def decision_on_time_out(self, hand: Hand) -> str:
        doubles = _hits(self.settings) and self.total(hand) == 11 and self.may_double(hand)
        return "double" if doubles else super().decision_on_time_out(hand)


@fault(
    "time-out-ends-all-hands",
    "A time-out on a split hand also stands the seat's later hands.",
    lambda s: _has_time_outs(s) and has_splitting(s),
    shows_in="offers",
)
class TimeOutEndsAllHands(Round):
    def time_out(self, seat: Seat, hand: Hand) -> None:
        super().time_out(seat, hand)
        for later in seat.hands[seat.hands.index(hand) + 1 :]:
            later.closed = True


@fault(
    "time-out-ends-next-seat",
    "The clock is not restarted after a time-out, so the next seat times out too.",
    lambda s: _has_time_outs(s) and s.seats > 1,
    shows_in="offers",
)
class TimeOutEndsNextSeat(Round):
    def time_out(self, seat: Seat, hand: Hand) -> None:
        super().time_out(seat, hand)
        following = self.seats[self.seats.index(seat) + 1 :]
        if following and hand is seat.hands[-1] and self.offers(following[0], following[0].hands[0]):
            super().time_out(following[0], following[0].hands[0])


@fault("time-out-not-recorded", "The record does not say that a hand timed out.", _has_time_outs)
class TimeOutNotRecorded(Round):
    def time_out(self, seat: Seat, hand: Hand) -> None:
        super().time_out(seat, hand)
        hand.timed_out = False


@fault("time-out-loses", "A hand that timed out loses, whatever its cards.", _has_time_outs)
class TimeOutLoses(Round):
    def due(self, hand: Hand) -> Fraction:
        return NOTHING if hand.timed_out else super().due(hand)


@fault("time-out-refunded", "A hand that timed out gets its stake back, whatever its cards.", _has_time_outs)
class TimeOutRefunded(Round):
    def due(self, hand: Hand) -> Fraction:
        return hand.stake if hand.timed_out else super().due(hand)
