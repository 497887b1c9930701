"""Money moved from outside the table, handled wrongly."""

from fractions import Fraction

from ...betting import Betting, Player
from ...layout import Turn
from ...service import Service
from ..games import has_doubling, has_splitting
from .registry import has_insurance, protocol_fault


@protocol_fault("deposit-lost-at-settling", "Settling writes over a deposit that was made in mid-round.")
class DepositLostAtSettling(Betting):
    _deposits: tuple[tuple[Player, Fraction], ...] = ()

    def transfer(self, player: Player, amount: Fraction) -> None:
        super().transfer(player, amount)
        if self.phase == "playing" and amount > 0:
            self._deposits += ((player, amount),)

    def settle(self) -> None:
        super().settle()
        for player, amount in self._deposits:
            player.balance -= amount
        self._deposits = ()


@protocol_fault(
    "withdrawn-money-is-dealt-to", "Money under a bet can be withdrawn, and the deal then overdraws."
)
class WithdrawnMoneyIsDealtTo(Betting):
    def withdrawable(self, player: Player) -> Fraction:
        return super().withdrawable(player) if self.phase == "playing" else player.balance


@protocol_fault(
    "offer-outlives-the-money",
    "A double, split or insurance that was offered is taken after the money for it has been withdrawn.",
    lambda s: has_doubling(s) or has_splitting(s) or has_insurance(s),
)
class OfferOutlivesTheMoney(Service):
    def check_cover(self, turn: Turn, action: str) -> None:
        pass
