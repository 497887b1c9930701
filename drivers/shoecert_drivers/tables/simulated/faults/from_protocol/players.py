"""One player's request that reaches another's seat or money."""

from fractions import Fraction

from ...betting import Betting, BettingSeat, Player
from ...layout import Seat, Turn
from ...service import Service
from .registry import has_several_seats, protocol_fault


def _holder(betting: Betting, number: int, asker: Player) -> Player:
    return betting.places[number].player if number in betting.places else asker


@protocol_fault("chip-spends-holders-money", "A chip on another player's seat is laid at that player's cost.")
class ChipSpendsHoldersMoney(Betting):
    def chip(self, player: Player, number: int, amount: Fraction) -> None:
        super().chip(_holder(self, number, player), number, amount)


@protocol_fault("leave-unseats-anyone", "A player can give up another player's seat.")
class LeaveUnseatsAnyone(Betting):
    def leave(self, player: Player, number: int) -> None:
        super().leave(_holder(self, number, player), number)


@protocol_fault(
    "confirm-commits-everyone", "One confirmation commits every player's bets.", has_several_seats
)
class ConfirmCommitsEveryone(Betting):
    def confirm(self, player: Player) -> None:
        super().confirm(player)
        for place in self.places.values():
            place.fixed |= place.bet > 0


@protocol_fault(
    "undo-takes-anyones-chip", "Undo takes back the table's last chip, whoever laid it.", has_several_seats
)
class UndoTakesAnyonesChip(Betting):
    def take_chip_back(self, place: BettingSeat) -> None:
        others = [each for each in self.places.values() if each.chips and not (each.extra or each.fixed)]
        super().take_chip_back(max([place, *others], key=lambda each: each.chips[-1][0]))


@protocol_fault(
    "waiting-seat-can-act",
    "An action from any seat in the round is played on the hand in turn.",
    has_several_seats,
)
class WaitingSeatCanAct(Service):
    def turn_for(self, seat: int, action: str) -> Turn:
        if self.betting and self.waiting and any(each.number == seat for each in self.betting.in_play):
            seat = self.waiting.seat.number
        return super().turn_for(seat, action)


@protocol_fault("win-goes-to-first-holder", "A seat's winnings go to the first player who played it.")
class WinGoesToFirstHolder(Betting):
    _paid_first: tuple[Seat, ...] = ()

    def pay(self, seat: Seat) -> None:
        super().pay(seat)
        first = next((each for each in self._paid_first if each.number == seat.number), None)
        if first is None:
            self._paid_first += (seat,)
        elif (won := seat.returned - seat.staked) > 0:
            self.player(seat.player).balance -= won
            self.player(first.player).balance += won


@protocol_fault(
    "left-bet-is-inherited", "A bet stays on a seat that is left, and falls to whoever sits there next."
)
class LeftBetIsInherited(Betting):
    _left_behind: BettingSeat | None = None

    def leave(self, player: Player, number: int) -> None:
        place = self.places.get(number)
        super().leave(player, number)
        self._left_behind = place

    def sit(self, player: Player, number: int) -> bool:
        is_extra = super().sit(player, number)
        if (left := self._left_behind) and left.number == number and left.bet:
            self.replace_bet(self.places[number], left.bet)
            self._left_behind = None
        return is_extra
