"""Requests obeyed at the wrong time, and a clock that is wrong."""

from fractions import Fraction

from ...betting import Betting, Player
from ...layout import Seat
from .registry import is_timed, protocol_fault


@protocol_fault("chip-raises-dealt-hand", "A chip in the middle of a round is added to the hand's stake.")
class ChipRaisesDealtHand(Betting):
    def is_open_to(self, player: Player, op: str) -> bool:
        return (op == "chip" and self.phase == "playing") or super().is_open_to(player, op)

    def chip(self, player: Player, number: int, amount: Fraction) -> None:
        seat = next((seat for seat in self.in_play if seat.number == number), None)
        if seat is None:
            super().chip(player, number, amount)
            return
        self.place_of(player, number).fixed = False
        super().chip(player, number, amount)
        seat.hands[0].stake += amount


@protocol_fault("late-chip-plays", "A chip laid after the timer ends is accepted and dealt to.", is_timed)
class LateChipPlays(Betting):
    def is_open_to(self, player: Player, op: str) -> bool:
        return (op == "chip" and self.phase == "closed") or super().is_open_to(player, op)


@protocol_fault(
    "cancel-refunds-dealt-bet", "A cancel in the middle of a round refunds the bet, which plays on."
)
class CancelRefundsDealtBet(Betting):
    def is_open_to(self, player: Player, op: str) -> bool:
        return (op == "cancel" and self.phase == "playing") or super().is_open_to(player, op)

    def cancel(self, player: Player) -> None:
        if self.phase == "playing":
            for place in self.removable(player):
                place.fixed = False
                player.balance += place.bet
        super().cancel(player)


@protocol_fault(
    "leaving-escapes-the-loss", "A player who leaves in the middle of a round is not charged for it."
)
class LeavingEscapesTheLoss(Betting):
    def is_open_to(self, player: Player, op: str) -> bool:
        return (op == "leave" and self.phase == "playing") or super().is_open_to(player, op)

    def leave(self, player: Player, number: int) -> None:
        if self.phase == "playing":
            del self.places[self.place_of(player, number).number]
        else:
            super().leave(player, number)

    def pay(self, seat: Seat) -> None:
        if seat.number in self.places or seat.returned >= seat.staked:
            super().pay(seat)


@protocol_fault(
    "open-in-mid-round", "Betting can be opened in the middle of a round, and the stakes are lost."
)
class OpenInMidRound(Betting):
    def open(self) -> None:
        if self.phase == "playing":
            self.settle()
        super().open()


@protocol_fault("start-replays-last-bets", "A start after the round is settled deals to the same bets again.")
class StartReplaysLastBets(Betting):
    _last_dealt: tuple[Seat, ...] = ()

    def check_start(self) -> None:
        if self.phase != "settled" or not self._last_dealt:
            super().check_start()

    def seats_to_deal(self) -> list[Seat]:
        if self.phase == "settled":
            return [Seat(seat.number, seat.stake, seat.player) for seat in self._last_dealt]
        return super().seats_to_deal()

    def start(self, seats: list[Seat]) -> None:
        super().start(seats)
        self._last_dealt = tuple(seats)


@protocol_fault(
    "second-close-drops-bets", "A wait after betting has closed takes the confirmed bets off.", is_timed
)
class SecondCloseDropsBets(Betting):
    def wait(self, seconds: Fraction) -> None:
        if self.phase == "closed":
            for place in self.places.values():
                place.clear()
        super().wait(seconds)


@protocol_fault("open-at-zero-seconds", "Betting is still open when exactly no time is left.", is_timed)
class OpenAtZeroSeconds(Betting):
    def is_time_up(self) -> bool:
        return self.seconds_left < 0


@protocol_fault("cancel-restarts-the-clock", "A cancel puts the full betting time back.", is_timed)
class CancelRestartsTheClock(Betting):
    def cancel(self, player: Player) -> None:
        super().cancel(player)
        self.seconds_left = Fraction(self.settings.betting_seconds)
