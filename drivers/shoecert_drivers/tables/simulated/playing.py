"""Rounds with no seating or balances: deal, act, and a reply to each."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from .cards import read_card
from .faults import with_faults
from .layout import Seat, Turn
from .money import read_amount
from .round import Play, Round
from .settings import Settings

Reply = dict[str, Any]


class OutOfCardsError(ValueError):
    """The round needed a card that the shoe did not have."""


class PlayingTable:
    """Plays one round at a time.

    A request that the rules forbid is refused and changes nothing. Malformed input raises
    ValueError; when it is a bad or missing card, the round is abandoned.
    """

    def __init__(self, settings: Mapping[str, object], faults: Iterable[str] = ()) -> None:
        self._settings = Settings(settings)
        self._round_class = with_faults(Round, faults)
        self._round_id = ""
        self._round: Round | None = None
        self._waiting: tuple[Play, Turn] | None = None
        self.drawn: list[str] = []

    def deal(
        self, round_id: str, cards: Iterable[str] | Callable[[], str], bets: Sequence[Mapping[str, object]]
    ) -> Reply:
        """Start a round, abandoning any unfinished one. Cards are taken only as they are needed."""
        seats = [_read_bet(bet) for bet in bets]
        if reason := self._refusal_of([seat.number for seat in seats]):
            return _refusal(reason)
        next_card = cards if callable(cards) else iter(cards).__next__
        self._round_id = round_id
        self.drawn = []
        self._round = self._round_class(self._settings, seats, self._affords, lambda: self._draw(next_card))
        return self._advance(self._round.play(), None)

    def act(self, seat: int, action: str) -> Reply:
        if self._waiting is None:
            return _refusal("no round is in play")
        play, turn = self._waiting
        if isinstance(seat, bool) or seat != turn.seat.number:
            return _refusal(f"it is the turn of seat {turn.seat.number}")
        if action not in turn.offered:
            return _refusal(f"{action!r} is not offered: choose from {', '.join(turn.offered)}")
        return self._advance(play, action)

    def in_view(self) -> tuple[list[str], str]:
        """What the player in turn decides on: the hand's cards and the dealer's up card."""
        if self._round is None or self._waiting is None:
            raise ValueError("no round is in play: deal one first")
        return list(self._waiting[1].hand.cards), self._round.dealer[0]

    def _refusal_of(self, numbers: list[int]) -> str | None:
        if not numbers:
            return "there is no bet"
        for number in numbers:
            if not 1 <= number <= self._settings.seats:
                return f"there is no seat {number}: the seats are 1 to {self._settings.seats}"
            if numbers.count(number) > 1:
                return f"seat {number} has more than one bet"
        return None

    def _affords(self, seat: Seat, extra: Fraction) -> bool:
        return True

    def _draw(self, next_card: Callable[[], str]) -> str:
        try:
            card = read_card(next_card())
        except StopIteration:
            raise OutOfCardsError(
                f"the shoe ran out after {len(self.drawn)} cards: deal the round again with more"
            ) from None
        self.drawn.append(card)
        return card

    def _advance(self, play: Play, action: str | None) -> Reply:
        self._waiting = None
        try:
            turn = next(play) if action is None else play.send(action)
        except StopIteration:
            return {"ok": True, "round": self._record()}
        self._waiting = play, turn
        return {"ok": True, "turn": turn.record()}

    def _record(self) -> dict[str, Any]:
        assert self._round is not None
        seats = [seat.record() for seat in sorted(self._round.seats, key=lambda seat: seat.number)]
        return {"round": self._round_id, "dealer": list(self._round.dealer), "seats": seats}


def _refusal(reason: str) -> Reply:
    return {"ok": False, "reason": reason}


def _read_bet(bet: object) -> Seat:
    if not isinstance(bet, Mapping) or type(bet.get("seat")) is not int or "stake" not in bet:
        raise ValueError(f"{bet!r} is not a bet: give a whole number as its seat, and a stake")
    stake = read_amount(bet["stake"], f"the stake of seat {bet['seat']}")
    if not stake:
        raise ValueError(f"the stake of seat {bet['seat']} is 0: raise it, or leave the bet out")
    player = bet.get("player")
    return Seat(bet["seat"], stake, None if player is None else str(player))
