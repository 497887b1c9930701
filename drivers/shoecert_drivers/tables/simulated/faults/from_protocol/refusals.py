"""Refusals that change something."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction

from ...betting import Betting, BettingSeat, Player
from ...playing import Reply
from ...refusal import Refusal
from ...service import Service
from .registry import has_chip_under_minimum, has_several_seats, protocol_fault


@contextmanager
def _on_refusal(change: Callable[[], object]) -> Iterator[None]:
    try:
        yield
    except Refusal:
        change()
        raise


@protocol_fault(
    "refused-chip-clears-bet", "A chip over the balance or the maximum is refused, and clears the bet."
)
class RefusedChipClearsBet(Betting):
    def check_limits(self, player: Player, new_bets: Mapping[BettingSeat, Fraction]) -> None:
        with _on_refusal(next(iter(new_bets)).clear):
            super().check_limits(player, new_bets)


@protocol_fault(
    "refused-confirm-commits",
    "A bet under the minimum is refused, yet left confirmed.",
    has_chip_under_minimum,
)
class RefusedConfirmCommits(Betting):
    def confirm(self, player: Player) -> None:
        def commit() -> None:
            for place in self.held_by(player):
                place.fixed |= place.bet > 0

        with _on_refusal(commit):
            super().confirm(player)


@protocol_fault(
    "refused-sit-unseats",
    "A player who asks for another's seat is refused, and loses a seat.",
    has_several_seats,
)
class RefusedSitUnseats(Betting):
    def sit(self, player: Player, number: int) -> bool:
        held = self.held_by(player)
        if held and number in self.places and self.places[number] not in held:
            del self.places[held[-1].number]
        return super().sit(player, number)


@protocol_fault("refused-split-is-charged", "A split that is refused still costs its stake.")
class RefusedSplitIsCharged(Service):
    def decide(self, seat: int, action: str) -> Reply:
        def charge() -> None:
            turn = self.waiting
            if action == "split" and self.betting and turn and turn.seat.number == seat:
                self.betting.player(turn.seat.player).balance -= turn.seat.stake

        with _on_refusal(charge):
            return super().decide(seat, action)


@protocol_fault(
    "refused-hit-burns-a-card", "A hit that is refused in mid-round still takes a card from the shoe."
)
class RefusedHitBurnsACard(Service):
    def decide(self, seat: int, action: str) -> Reply:
        def burn() -> None:
            if action == "hit" and self.betting and self.round and self.waiting:
                self.round.draw()

        with _on_refusal(burn):
            return super().decide(seat, action)
