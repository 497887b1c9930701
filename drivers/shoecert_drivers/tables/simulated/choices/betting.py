"""Choices in seating and betting."""

from collections.abc import Mapping
from fractions import Fraction

from ..betting import Betting, BettingSeat, Player
from ..layout import Seat
from ..refusal import require
from ..settings import Settings
from .registry import choice


@choice("refuses-second-confirm", "A confirmation that has nothing new to commit is refused.")
class RefusesSecondConfirm(Betting):
    def confirm(self, player: Player) -> None:
        bets = [place for place in self.held_by(player) if place.bet]
        require(not bets or not all(place.fixed for place in bets), "the bets are already confirmed")
        super().confirm(player)


@choice("accepts-empty-confirm", "A seated player's confirmation with no bet is accepted, and does nothing.")
class AcceptsEmptyConfirm(Betting):
    def confirm(self, player: Player) -> None:
        held = self.held_by(player)
        if not held or any(place.bet for place in held):
            super().confirm(player)


@choice("accepts-zero-amounts", "A chip of 0, or lowering by 0, is accepted, and does nothing.")
class AcceptsZeroAmounts(Betting):
    def chip(self, player: Player, number: int, amount: Fraction) -> None:
        self.place_of(player, number)
        if amount:
            super().chip(player, number, amount)

    def lower(self, player: Player, number: int, amount: Fraction) -> None:
        if amount or not self.place_of(player, number).extra:
            super().lower(player, number, amount)


@choice(
    "accepts-needless-take-backs",
    "A seated player's undo, cancel or repeat with nothing to act on is accepted, and does nothing.",
)
class AcceptsNeedlessTakeBacks(Betting):
    def undo(self, player: Player) -> None:
        if self.removable(player) or not self.held_by(player):
            super().undo(player)

    def cancel(self, player: Player) -> None:
        if self.removable(player) or not self.held_by(player):
            super().cancel(player)

    def repeat(self, player: Player) -> None:
        if self.repeatable(player) or not self.held_by(player):
            super().repeat(player)


@choice("accepts-second-open", "Opening betting again after a settled round is accepted, and does nothing.")
class AcceptsSecondOpen(Betting):
    def open(self) -> None:
        if self.phase != "betting" or not self.rounds_settled:
            super().open()


@choice("refuses-parts-of-a-cent", "A chip, a lowering or a transfer that is not in whole cents is refused.")
class RefusesPartsOfACent(Betting):
    def is_chip(self, amount: Fraction) -> bool:
        return (self.settings.chips is not None or _is_in_cents(amount)) and super().is_chip(amount)

    def check_lowering(self, place: BettingSeat, amount: Fraction) -> None:
        require(_is_in_cents(amount), "give whole cents")
        super().check_lowering(place, amount)

    def transfer(self, player: Player, amount: Fraction) -> None:
        require(_is_in_cents(amount), "give whole cents")
        super().transfer(player, amount)


def _is_in_cents(amount: Fraction) -> bool:
    return 100 % amount.denominator == 0


@choice(
    "change-withdraws-confirmation",
    "A confirmed bet can still be changed, and the player's bets must then be confirmed again.",
)
class ChangeWithdrawsConfirmation(Betting):
    def check_unconfirmed(self, places: list[BettingSeat], op: str) -> None:
        if op == "leave":
            super().check_unconfirmed(places, op)

    def bet_changed(self, player: Player) -> None:
        for place in self.held_by(player):
            place.fixed = False


@choice("confirmed-seat-can-be-left", "A seat can be left, with its bet, after the bet is confirmed.")
class ConfirmedSeatCanBeLeft(Betting):
    def check_unconfirmed(self, places: list[BettingSeat], op: str) -> None:
        if op != "leave":
            super().check_unconfirmed(places, op)


@choice(
    "seats-change-between-rounds",
    "Once a round is settled, a first seat can be taken and an only seat left before betting opens.",
)
class SeatsChangeBetweenRounds(Betting):
    def is_open_to(self, player: Player, op: str) -> bool:
        if self.phase == "settled" and (op, len(self.held_by(player))) in (("sit", 0), ("leave", 1)):
            return True
        return super().is_open_to(player, op)


@choice(
    "repeat-lays-the-same-chips", "A repeated bet is made of last round's chips, so undo takes off just one."
)
class RepeatLaysTheSameChips(Betting):
    def __init__(self, settings: Settings, balances: Mapping[str, Fraction]) -> None:
        super().__init__(settings, balances)
        self._last_chips: dict[tuple[Player, int], list[Fraction]] = {}

    def start(self, seats: list[Seat]) -> None:
        super().start(seats)
        for place in self.places.values():
            if place.chips:
                self._last_chips[place.player, place.number] = [value for _, value in place.chips]

    def lay_again(self, place: BettingSeat, bet: Fraction) -> None:
        chips = self._last_chips.get((place.player, place.number), [])
        place.clear()
        for value in chips if sum(chips) == bet else [bet]:
            self.lay(place, value)


@choice(
    "refuses-transfers-in-play", "A transfer is refused from the close of betting until the round is settled."
)
class RefusesTransfersInPlay(Betting):
    def transfer(self, player: Player, amount: Fraction) -> None:
        require(self.phase in ("betting", "settled"), "the wallet is locked during a round")
        super().transfer(player, amount)


@choice(
    "refuses-needless-connection-requests",
    "A second disconnect is refused, and so is a reconnect from a player who is not away.",
)
class RefusesNeedlessConnectionRequests(Betting):
    def disconnect(self, player: Player) -> None:
        require(not player.away, "the player is already disconnected")
        super().disconnect(player)

    def reconnect(self, player: Player) -> None:
        require(player.away, "the player is connected")
        super().reconnect(player)


@choice(
    "disconnect-clears-chips", "A disconnect during betting takes unconfirmed chips off all but extra seats."
)
class DisconnectClearsChips(Betting):
    def disconnect(self, player: Player) -> None:
        super().disconnect(player)
        for place in self.removable(player):
            if self.phase == "betting" and not place.fixed:
                place.clear()
