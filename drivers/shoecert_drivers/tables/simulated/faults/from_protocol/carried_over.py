"""What belongs to one round, and lasts into another."""

from collections.abc import Mapping
from fractions import Fraction

from ...betting import Betting, BettingSeat
from ...layout import Seat
from ...playing import Reply
from ...service import Service
from ..games import has_splitting
from .registry import has_insurance, is_timed, protocol_fault


@protocol_fault(
    "split-stake-charged-again", "A split's stake is charged again in the seat's next round.", has_splitting
)
class SplitStakeChargedAgain(Betting):
    _split_before: tuple[Seat, ...] = ()

    def start(self, seats: list[Seat]) -> None:
        super().start(seats)
        playing = {(seat.number, seat.player) for seat in seats}
        for seat in self._split_before:
            if (seat.number, seat.player) in playing:
                self.player(seat.player).balance -= seat.stake

    def settle(self) -> None:
        self._split_before = tuple(seat for seat in self.in_play if len(seat.hands) > 1)
        super().settle()


@protocol_fault(
    "lost-insurance-stays-on",
    "Insurance that was lost stays on, and is paid on the next round's dealer blackjack.",
    has_insurance,
)
class LostInsuranceStaysOn(Service):
    _insured_before: tuple[Seat, ...] = ()

    def reset(self, balances: Mapping[str, Fraction]) -> None:
        super().reset(balances)
        self._insured_before = ()

    def advance(self, action: str | None) -> Reply:
        reply = super().advance(action)
        if "round" in reply and self.betting and (played := self.round):
            playing = {(seat.number, seat.player) for seat in played.seats}
            for seat in self._insured_before:
                if seat.insurance and (seat.number, seat.player) in playing and played.dealer_has_blackjack():
                    paid = played.paid_at(played.insurance_odds(), seat.insurance.stake)
                    self.betting.player(seat.player).balance += paid
            self._insured_before = tuple(
                seat for seat in played.seats if seat.insurance and not seat.insurance.returned
            )
        return reply


@protocol_fault("confirmation-stays-on", "A seat that played is still confirmed in the next round.", is_timed)
class ConfirmationStaysOn(Betting):
    _played_before: frozenset[tuple[int, str | None]] = frozenset()

    def settle(self) -> None:
        self._played_before = frozenset((seat.number, seat.player) for seat in self.in_play)
        super().settle()

    def bet_stands(self, place: BettingSeat) -> bool:
        has_played = (place.number, place.player.name) in self._played_before
        return (has_played and self.settings.timed) or super().bet_stands(place)


@protocol_fault(
    "pushed-bet-stays-on", "After a push the stake is returned, and the bet also stays on the seat."
)
class PushedBetStaysOn(Betting):
    def settle(self) -> None:
        pushed = [seat for seat in self.in_play if seat.returned == seat.staked]
        super().settle()
        for seat in pushed:
            if seat.number in self.places:
                self.replace_bet(self.places[seat.number], seat.stake)
