"""The table between rounds: who sits where, their chips, and the clock."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from .layout import NOTHING, Seat
from .money import write_amount
from .settings import Settings


class Refusal(ValueError):
    """The request is not allowed. It is raised before anything changes."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Refusal(reason)


@dataclass
class Player:
    name: str
    balance: Fraction  # as it stood before the round in play
    last_bets: dict[int, Fraction] = field(default_factory=dict)
    idle_rounds: int = 0


@dataclass
class BettingSeat:
    """A seat that somebody holds."""

    number: int
    player: Player
    extra: bool
    chips: list[tuple[int, Fraction]] = field(default_factory=list)  # when each was laid, and its value
    fixed: bool = False

    @property
    def bet(self) -> Fraction:
        return sum((value for _, value in self.chips), NOTHING)


class Betting:
    def __init__(self, settings: Settings, balances: Mapping[str, Fraction]) -> None:
        self.settings = settings
        self.players = {name: Player(name, balance) for name, balance in balances.items()}
        self.places: dict[int, BettingSeat] = {}
        self.phase = "betting"
        self.seconds_left = Fraction(settings.betting_seconds)
        self._chips_laid = 0

    # Rules that a fault may replace

    def most_seats(self) -> int:
        return self.settings.seats_per_player

    def may_leave_extra_seat(self) -> bool:
        return self.seconds_left > self.settings.unseat_lock_seconds

    def bet_stands(self, place: BettingSeat) -> bool:
        return place.fixed

    # A player's requests

    def bettor(self, name: str) -> Player:
        require(name in self.players, f"there is no player {name!r}")
        require(self.phase == "betting", "betting is closed")
        return self.players[name]

    def sit(self, player: Player, number: int) -> bool:
        """Take a seat, and say whether it is an extra one."""
        settings, held = self.settings, self._held_by(player)
        require(1 <= number <= settings.seats, f"the seats are 1 to {settings.seats}")
        require(number not in self.places, f"seat {number} is taken")
        require(len(held) < self.most_seats(), "the player may hold no more seats")
        place = BettingSeat(number, player, extra=settings.timed and bool(held))
        if place.extra:
            needed = sum((max(each.bet, settings.min_bet) for each in held), settings.min_bet)
            require(needed <= player.balance, "the balance cannot cover another seat")
            self._replace_bet(place, settings.min_bet)
        if not held:
            player.idle_rounds = 0
        self.places[number] = place
        return place.extra

    def leave(self, player: Player, number: int) -> None:
        if self._open_place(player, number).extra:
            require(self.may_leave_extra_seat(), "it is too late to leave an extra seat")
        else:
            require(not any(each.extra for each in self._held_by(player)), "leave the extra seats first")
        del self.places[number]

    def chip(self, player: Player, number: int, amount: Fraction) -> None:
        place, chips = self._open_place(player, number), self.settings.chips
        require(amount > 0 and (chips is None or amount in chips), "there is no such chip")
        self._check_limits(player, {number: place.bet + amount})
        self._lay(place, amount)

    def lower(self, player: Player, number: int, amount: Fraction) -> None:
        place = self._open_place(player, number)
        require(place.extra, "only an extra seat's bet can be lowered")
        require(amount > 0, "a bet cannot be lowered by 0")
        require(place.bet - amount >= self.settings.min_bet, "an extra seat must keep the minimum")
        self._replace_bet(place, place.bet - amount)

    def undo(self, player: Player) -> None:
        max(self._removable(player), key=lambda place: place.chips[-1][0]).chips.pop()

    def cancel(self, player: Player) -> None:
        for place in self._removable(player):
            place.chips.clear()

    def repeat(self, player: Player) -> None:
        held = self._held_by(player)
        require(not any(place.fixed for place in held), "the bets are confirmed")
        bets = {
            each.number: player.last_bets[each.number] for each in held if each.number in player.last_bets
        }
        require(bets, "there is nothing to repeat")
        self._check_limits(player, bets)
        for number, bet in sorted(bets.items()):
            self._replace_bet(self.places[number], bet)

    def confirm(self, player: Player) -> None:
        held = self._held_by(player)
        bets = [place.bet for place in held if place.bet]
        require(bets, "there is no bet")
        require(min(bets) >= self.settings.min_bet, "a bet is under the minimum")
        for place in held:
            place.fixed = True

    # The clock and the dealer

    def wait(self, seconds: Fraction) -> None:
        if self.phase == "betting" and self.settings.timed:
            self.seconds_left -= seconds
            if self.seconds_left <= 0:
                self.close()

    def close(self) -> None:
        self.phase = "closed"
        plays_minimum = self.settings.unconfirmed_extra_seat == "minimum"
        for place in self.places.values():
            if not self.bet_stands(place):
                self._replace_bet(place, self.settings.min_bet if place.extra and plays_minimum else NOTHING)

    def start(self) -> list[dict[str, object]]:
        """Begin a round, and give the bets that play in it."""
        require(self.phase != "playing", "a round is in play")
        require(self.phase != "settled", "betting has not been opened for another round")
        if self.phase == "betting":
            self.close()
        self.phase = "playing"
        for player in self.players.values():
            bets = {place.number: place.bet for place in self._held_by(player) if place.bet}
            player.last_bets = bets or player.last_bets
            player.idle_rounds = 0 if bets else player.idle_rounds + 1
        return [
            {"seat": number, "stake": write_amount(place.bet), "player": place.player.name}
            for number, place in self.places.items()
            if place.bet
        ]

    def settle(self, seats: Iterable[Seat]) -> None:
        for seat in seats:
            self.places[seat.number].player.balance += seat.returned - seat.staked
        for place in self.places.values():
            place.chips, place.fixed = [], False
        self.phase = "settled"

    def open(self) -> None:
        require(self.phase == "settled", "the last round is not settled")
        settings = self.settings
        self.phase, self.seconds_left = "betting", Fraction(settings.betting_seconds)
        for player in self.players.values():
            held = self._held_by(player)
            is_idle = 0 < settings.idle_rounds <= player.idle_rounds
            is_short = player.balance < settings.min_bet * len(held)
            for place in held:
                if is_idle or (place.extra and is_short):
                    del self.places[place.number]
                elif place.extra:
                    self._replace_bet(place, settings.min_bet)

    def available(self, player: Player, in_play: Iterable[Seat]) -> Fraction:
        return player.balance - sum(seat.staked for seat in in_play if seat.player == player.name)

    def describe(self, in_play: list[Seat]) -> dict[str, Any]:
        is_open, left = self.phase == "betting", self.seconds_left
        seconds = int(left) if left.denominator == 1 else float(left)
        balances = {name: write_amount(self.available(each, in_play)) for name, each in self.players.items()}
        seats = [
            {
                "seat": number,
                "player": place.player.name,
                "extra": place.extra,
                "bet": write_amount(place.bet),
                "confirmed": is_open and place.fixed and place.bet > 0,
            }
            for number, place in sorted(self.places.items())
        ]
        return {
            "phase": self.phase,
            "seconds_left": seconds if is_open and self.settings.timed else None,
            "balances": balances,
            "seats": seats,
        }

    def _held_by(self, player: Player) -> list[BettingSeat]:
        return [place for place in self.places.values() if place.player is player]

    def _open_place(self, player: Player, number: int) -> BettingSeat:
        place = self.places.get(number)
        if place is None or place.player is not player:
            raise Refusal(f"the player does not hold seat {number}")
        require(not place.fixed, "the bets are confirmed")
        return place

    def _removable(self, player: Player) -> list[BettingSeat]:
        """The main seat, or with no timer every seat, if there are chips on it."""
        places = [place for place in self._held_by(player) if place.chips and not place.extra]
        require(places, "there is no bet to take back")
        require(not any(place.fixed for place in places), "the bets are confirmed")
        return places

    def _check_limits(self, player: Player, new_bets: Mapping[int, Fraction]) -> None:
        most = self.settings.max_bet
        require(most is None or max(new_bets.values()) <= most, "the bet would be over the maximum")
        total = sum(new_bets.get(place.number, place.bet) for place in self._held_by(player))
        require(total <= player.balance, "the balance cannot cover the bets")

    def _lay(self, place: BettingSeat, amount: Fraction) -> None:
        self._chips_laid += 1
        place.chips.append((self._chips_laid, amount))

    def _replace_bet(self, place: BettingSeat, amount: Fraction) -> None:
        place.chips.clear()
        if amount:
            self._lay(place, amount)
