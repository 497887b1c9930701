"""Rounds with no seating or balances: a deal, the actions, and a reply to each."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from .cards import read_card
from .layout import TIME_OUT, Seat, Turn
from .refusal import Refusal, require
from .round import Play, Round
from .settings import Settings

Reply = dict[str, Any]
Cards = Iterable[str] | Callable[[], str]


class OutOfCardsError(ValueError):
    """The round needed a card that the shoe did not have."""


class PlayingTable:
    """Plays one round at a time. A bad or missing card raises ValueError, and abandons the round."""

    def __init__(self, settings: Settings, round_class: type[Round]) -> None:
        self.settings = settings
        self.round_id = ""
        self.round: Round | None = None
        self.waiting: Turn | None = None
        self.drawn: list[str] = []
        self._round_class = round_class
        self._play: Play | None = None

    def begin(self, round_id: str, cards: Cards, seats: list[Seat]) -> Reply:
        """Start a round, abandoning any unfinished one. Cards are taken only as they are needed."""
        self._check_seats([seat.number for seat in seats])
        next_card = cards if callable(cards) else iter(cards).__next__
        self.round_id = round_id
        self.drawn = []
        self.round = self._round_class(self.settings, seats, self._may_offer, lambda: self._draw(next_card))
        self._play = self.round.play()
        return self.advance(None)

    def turn_for(self, seat: int, action: str) -> Turn:
        """The turn that this action answers, or a refusal."""
        turn = self.waiting
        if turn is None:
            raise Refusal("no round is in play")
        if isinstance(seat, bool) or seat != turn.seat.number:
            raise Refusal(f"it is the turn of seat {turn.seat.number}")
        if action == TIME_OUT:
            self.check_time_out(turn)
        elif action not in turn.offered:
            raise Refusal(f"{action!r} is not offered: choose from {', '.join(turn.offered)}")
        return turn

    def check_time_out(self, turn: Turn) -> None:
        require(self.settings.timeout_decision != "any", "this game has no rule for a time-out")
        require(not turn.is_before_play, "a turn before play cannot time out")

    def advance(self, action: str | None) -> Reply:
        assert self._play is not None
        self.waiting = None
        try:
            self.waiting = next(self._play) if action is None else self._play.send(action)
        except StopIteration:
            return {"ok": True, "round": self.record()}
        return {"ok": True, "turn": self.waiting.record()}

    def _may_offer(self, seat: Seat, action: str, cost: Fraction) -> bool:
        return True

    def _check_seats(self, numbers: list[int]) -> None:
        require(numbers, "there is no bet")
        most = self.settings.seats
        for number in numbers:
            require(1 <= number <= most, f"there is no seat {number}: the seats are 1 to {most}")
            require(numbers.count(number) == 1, f"seat {number} has more than one bet")

    def _draw(self, next_card: Callable[[], str]) -> str:
        try:
            card = read_card(next_card())
        except StopIteration:
            raise OutOfCardsError(
                f"the shoe ran out after {len(self.drawn)} cards: deal the round again with more"
            ) from None
        self.drawn.append(card)
        return card

    def record(self) -> dict[str, Any]:
        assert self.round is not None
        seats = [seat.record() for seat in sorted(self.round.seats, key=lambda seat: seat.number)]
        return {"round": self.round_id, "dealer": list(self.round.dealer), "seats": seats}
