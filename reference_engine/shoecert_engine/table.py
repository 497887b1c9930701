"""A table from one round to the next: who sits where, the betting timer, and the balances."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from .cards import Card
from .hands import Bet
from .money import EXACT, ZERO, add, format_amount
from .player import Player
from .round import Refused, Round
from .settings import Rules

Phase = Literal["betting", "closed", "playing", "settled"]


class HeldSeat(NamedTuple):
    seat: int
    player: str
    extra: bool
    bet: Decimal
    """The opening bet, and zero once the round is settled."""
    confirmed: bool
    """True only during betting, for a bet above zero."""


class Table:
    """Starts empty, with betting open. Whatever the rules forbid raises `Refused` and changes nothing.

    `clock` gives the time in seconds, from any origin, and never goes back.
    """

    def __init__(self, rules: Rules, balances: Mapping[str, Decimal], clock: Callable[[], float]) -> None:
        self.rules = rules
        self.round: Round | None = None
        """The round dealt since betting last opened. Decisions are made on it."""
        self._clock = clock
        self._opened_at = clock()
        self._started = False
        self._players = {name: Player(rules, name, balance) for name, balance in balances.items()}

    # The phase, the bets and the balances are worked out when asked for, so neither the end of the
    # timer nor the end of a round is an event that a caller could fail to deliver.

    @property
    def phase(self) -> Phase:
        if self._started:
            return "playing" if self.round and self.round.turn else "settled"
        return "closed" if self.rules.betting_seconds and self._time_left() <= 0 else "betting"

    @property
    def seconds_left(self) -> float | None:
        """None unless betting is open and timed."""
        left = self._time_left()
        return left if left > 0 and not self._started else None

    @property
    def balances(self) -> dict[str, Decimal]:
        balances = {name: player.balance for name, player in self._players.items()}
        if self.round:
            for seat in self.round.deal.seats:
                assert seat.player is not None
                # Nothing is returned to a seat until the round is settled.
                balances[seat.player] = EXACT.add(balances[seat.player], seat.net)
        return balances

    @property
    def seats(self) -> list[HeldSeat]:
        phase, held = self.phase, []
        for name, player in self._players.items():
            for seat, place in player.places.items():
                if phase == "betting":
                    bet, confirmed = place.bet, place.confirmed and place.bet > 0
                else:
                    bet, confirmed = ZERO if phase == "settled" else player.stake_at_close(place), False
                held.append(HeldSeat(seat, name, place.extra, bet, confirmed))
        return sorted(held)

    def sit(self, player: str, seat: int) -> bool:
        """Take a seat. True if it is an extra one, so that the player must be warned of its minimum bet."""
        sitter = self._bettor(player)
        if not 1 <= seat <= self.rules.seats:
            raise Refused("seats", f"there is no seat {seat}: the table has {self.rules.seats}")
        if any(seat in other.places for other in self._players.values()):
            raise Refused("seats", f"seat {seat} is taken")
        return sitter.sit(seat).extra

    def leave(self, player: str, seat: int) -> None:
        self._bettor(player).leave(seat, self.seconds_left)

    def chip(self, player: str, seat: int, amount: Decimal) -> None:
        self._bettor(player).chip(seat, amount)

    def lower(self, player: str, seat: int, amount: Decimal) -> None:
        self._bettor(player).lower(seat, amount)

    def undo(self, player: str) -> None:
        self._bettor(player).undo()

    def cancel(self, player: str) -> None:
        self._bettor(player).cancel()

    def repeat(self, player: str) -> None:
        self._bettor(player).repeat()

    def confirm(self, player: str) -> None:
        self._bettor(player).confirm()

    def transfer(self, player: str, amount: Decimal) -> None:
        """Add money to a wallet from outside the table, or take it out if `amount` is negative."""
        owner = self.player(player)
        waiting = ZERO if self._started else add(held.bet for held in self.seats if held.player == player)
        free = EXACT.subtract(self.balances[player], waiting)
        if EXACT.add(free, amount) < 0:
            raise Refused("balance", f"{player} has only {format_amount(free)} that is not bet")
        owner.balance = EXACT.add(owner.balance, amount)
        if self.round:
            self.round.transfer(player, amount)

    def bets_that_play(self) -> list[Bet]:
        """What is dealt to if betting closes now."""
        return sorted(
            Bet(seat, stake, name)
            for name, player in self._players.items()
            for seat, place in player.places.items()
            if (stake := player.stake_at_close(place))
        )

    def spare(self) -> dict[str | None, Decimal]:
        """What those bets leave each player to double, split and insure with."""
        bets = self.bets_that_play()
        return {
            name: EXACT.subtract(player.balance, add(bet.stake for bet in bets if bet.player == name))
            for name, player in self._players.items()
        }

    def start(self, cards: Sequence[Card]) -> Round | None:
        """Close betting and deal. With no bet to deal to, the round is over at once and this gives None."""
        if self._started:
            raise Refused("round-running", "this round has been dealt: betting must open before the next")
        bets = self.bets_that_play()
        self.round = Round(self.rules, bets, cards, self.spare()) if bets else None
        self._started = True
        return self.round

    def open(self) -> None:
        """Open betting for the next round."""
        if self.phase != "settled":
            raise Refused("round-running", "the last round is not settled")
        for name, balance in self.balances.items():
            self._players[name].begin_betting(balance)
        self.round, self._started, self._opened_at = None, False, self._clock()

    def player(self, name: str) -> Player:
        if name not in self._players:
            raise Refused("own-seat", f"there is no player {name[:40]!r} at this table")
        return self._players[name]

    def _time_left(self) -> float:
        return self.rules.betting_seconds - (self._clock() - self._opened_at)

    def _bettor(self, name: str) -> Player:
        player = self.player(name)
        if self._started:
            raise Refused("round-running", "betting is over until it opens for the next round")
        if self.phase == "closed":
            raise Refused("confirm", "the time for betting has run out")
        return player
