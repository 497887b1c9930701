"""Wallet and request faults from public bug reports."""

from fractions import Fraction

from ..betting import Betting, Player
from ..layout import NOTHING, Seat
from ..playing import Reply
from ..service import Request, Service
from .leaking import has_hole_card, hidden_hand, is_accepted
from .registry import fault


@fault(
    "negative-chip", "A negative chip is accepted and played, so that a lost hand pays.", shows_in="betting"
)
class NegativeChip(Betting):
    def is_chip(self, amount: Fraction) -> bool:
        return amount < 0 or super().is_chip(amount)

    def meets_minimum(self, bet: Fraction) -> bool:
        return bet < 0 or super().meets_minimum(bet)


@fault(
    "confirm-charges-again", "A bet is charged at the deal once for each confirmation.", shows_in="betting"
)
class ConfirmChargesAgain(Betting):
    _confirmed_again: tuple[int, ...] = ()

    def confirm(self, player: Player) -> None:
        again = [place.number for place in self.held_by(player) if place.fixed]
        super().confirm(player)
        self._confirmed_again += tuple(again)

    def start(self, seats: list[Seat]) -> None:
        super().start(seats)
        for seat in seats:
            self.player(seat.player).balance -= seat.stake * self._confirmed_again.count(seat.number)
        self._confirmed_again = ()


@fault(
    "deal-drops-the-hand",
    "A start in the middle of a hand deals again, and the hand and its loss are gone.",
    shows_in="betting",
)
class DealDropsTheHand(Betting):
    def check_start(self) -> None:
        if self.phase != "playing":
            super().check_start()


@fault(
    "late-stand-pays-again",
    "A stand after the round is refused, but pays the seat's returns again.",
    shows_in="betting",
)
class LateStandPaysAgain(Service):
    def decide(self, seat: int, action: str) -> Reply:
        if action == "stand" and self.betting and self.round and self.waiting is None:
            for each in self.round.seats:
                if each.number == seat:
                    self.betting.player(each.player).balance += each.returned
        return super().decide(seat, action)


@fault("hole-card-shown", "The reply to a hit holds the hole card.", has_hole_card, shows_in="replies")
class HoleCardShown(Service):
    def handle(self, request: Request) -> Reply:
        reply = super().handle(request)
        if is_accepted(request, reply, "hit") and (dealer := hidden_hand(self)):
            reply["dealer"] = dealer
        return reply


@fault(
    "win-lost-on-disconnect",
    "Nothing is credited to a player whose connection was down at any time in the round.",
    shows_in="betting",
)
class WinLostOnDisconnect(Betting):
    _dropped: tuple[Player, ...] = ()

    def start(self, seats: list[Seat]) -> None:
        super().start(seats)
        self._dropped = tuple(player for player in self.players.values() if player.away)

    def disconnect(self, player: Player) -> None:
        super().disconnect(player)
        self._dropped += (player,)

    def pay(self, seat: Seat) -> None:
        super().pay(seat)
        if (player := self.player(seat.player)) in self._dropped:
            player.balance -= seat.returned


@fault(
    "wallet-emptied-loss-free",
    "A wallet can be emptied in the middle of a hand, stakes included, and a loss is then not collected.",
    shows_in="betting",
)
class WalletEmptiedLossFree(Betting):
    _emptied: tuple[Player, ...] = ()

    def withdrawable(self, player: Player) -> Fraction:
        return player.balance if self.phase == "playing" else super().withdrawable(player)

    def transfer(self, player: Player, amount: Fraction) -> None:
        super().transfer(player, amount)
        if self.phase == "playing" and amount < 0 and player.left_after(self.in_play) <= 0:
            self._emptied += (player,)

    def shown_balance(self, player: Player) -> Fraction:
        shown = super().shown_balance(player)
        return max(shown, NOTHING) if player in self._emptied else shown

    def pay(self, seat: Seat) -> None:
        if seat.returned >= seat.staked or self.player(seat.player) not in self._emptied:
            super().pay(seat)

    def settle(self) -> None:
        super().settle()
        self._emptied = ()
