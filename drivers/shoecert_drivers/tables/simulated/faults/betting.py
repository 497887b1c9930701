"""Seats and bets that should have been refused."""

from ..betting import Betting, BettingSeat
from .registry import fault


@fault(
    "unconfirmed-bet-played",
    "At a timed table, a bet that was never confirmed is dealt to.",
    lambda s: s.timed,
    shows_in="betting",
)
class UnconfirmedBetPlayed(Betting):
    def bet_stands(self, place: BettingSeat) -> bool:
        return self.settings.timed or super().bet_stands(place)


@fault(
    "fourth-seat-granted",
    "Where a player may hold several seats, one more than the limit is granted.",
    lambda s: 1 < s.seats_per_player < s.seats,
    shows_in="betting",
)
class FourthSeatGranted(Betting):
    def most_seats(self) -> int:
        most = super().most_seats()
        return most + 1 if most > 1 else most


@fault(
    "unseat-in-last-ten-seconds",
    "An extra seat can be left until betting closes.",
    lambda s: s.timed and s.unseat_lock_seconds > 0 and min(s.seats, s.seats_per_player) > 1,
    shows_in="betting",
)
class UnseatInLastTenSeconds(Betting):
    def may_leave_extra_seat(self) -> bool:
        return True
