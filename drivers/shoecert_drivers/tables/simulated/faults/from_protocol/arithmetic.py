"""Money kept in a type that cannot hold it."""

import math
import struct
from fractions import Fraction

from ...betting import Betting
from ...layout import NOTHING, Seat
from ...settings import Settings
from .registry import protocol_fault

_LARGEST_SINGLE = 1e38
_INT32 = 2**31
_UINT16 = 2**16


def _to_the_cent(value: float) -> Fraction:
    return Fraction(f"{value:.2f}")


def _can_win_part_of_a_unit(settings: Settings) -> bool:
    return settings.chips is None or (settings.payout_unit < 1 and settings.blackjack_pays.denominator > 1)


@protocol_fault(
    "balance-in-double-float", "A balance passes through a 64-bit float, and loses cents from about 10^14."
)
class BalanceInDoubleFloat(Betting):
    def pay(self, seat: Seat) -> None:
        super().pay(seat)
        player = self.player(seat.player)
        player.balance = _to_the_cent(float(player.balance))


@protocol_fault(
    "balance-in-single-float", "A balance passes through a 32-bit float, and loses cents from 131,072."
)
class BalanceInSingleFloat(Betting):
    def pay(self, seat: Seat) -> None:
        super().pay(seat)
        player = self.player(seat.player)
        if abs(player.balance) < _LARGEST_SINGLE:
            player.balance = _to_the_cent(struct.unpack("f", struct.pack("f", player.balance))[0])


@protocol_fault(
    "balance-wraps-at-32-bits", "A balance is counted in cents in 32 bits, and wraps above 21,474,836.47."
)
class BalanceWrapsAt32Bits(Betting):
    def pay(self, seat: Seat) -> None:
        super().pay(seat)
        player = self.player(seat.player)
        player.balance = ((player.balance * 100 + _INT32) % (2 * _INT32) - _INT32) / 100


@protocol_fault(
    "large-return-is-capped",
    "No more than 65,535 of a seat's returns reaches the balance.",
    lambda s: s.max_bet is None or 2 * s.max_bet >= _UINT16,
)
class LargeReturnIsCapped(Betting):
    def pay(self, seat: Seat) -> None:
        super().pay(seat)
        self.player(seat.player).balance -= max(seat.returned - (_UINT16 - 1), NOTHING)


@protocol_fault(
    "cents-are-not-credited",
    "The record shows the right return, but its cents never reach the balance.",
    _can_win_part_of_a_unit,
)
class CentsAreNotCredited(Betting):
    def pay(self, seat: Seat) -> None:
        super().pay(seat)
        self.player(seat.player).balance -= seat.returned - math.floor(seat.returned)
