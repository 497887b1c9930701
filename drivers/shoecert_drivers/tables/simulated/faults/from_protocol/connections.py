"""A dropped connection, handled wrongly."""

from ...betting import Betting, Player
from ...layout import Seat, Turn
from ...refusal import require
from ...service import Service
from .registry import protocol_fault


@protocol_fault(
    "disconnect-refunds-the-bet", "A player who drops in mid-round gets the bet back, and it plays on."
)
class DisconnectRefundsTheBet(Betting):
    def disconnect(self, player: Player) -> None:
        if not player.away:
            player.balance += sum(seat.stake for seat in self.in_play if seat.player == player.name)
        super().disconnect(player)


@protocol_fault(
    "reconnect-pays-again", "Returns that were paid while a player was away are paid again on reconnecting."
)
class ReconnectPaysAgain(Betting):
    _paid_while_away: tuple[Seat, ...] = ()

    def pay(self, seat: Seat) -> None:
        super().pay(seat)
        if self.player(seat.player).away:
            self._paid_while_away += (seat,)

    def reconnect(self, player: Player) -> None:
        super().reconnect(player)
        player.balance += sum(seat.returned for seat in self._paid_while_away if seat.player == player.name)
        self._paid_while_away = tuple(seat for seat in self._paid_while_away if seat.player != player.name)


@protocol_fault("absent-player-stalls-round", "A hand cannot be timed out while its player is away.")
class AbsentPlayerStallsRound(Service):
    def turn_for(self, seat: int, action: str) -> Turn:
        turn = super().turn_for(seat, action)
        require(
            not (self.betting and self.betting.player(turn.seat.player).away), "the player is disconnected"
        )
        return turn
