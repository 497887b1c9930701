"""The table around a round: who sits where, their chips and wallets, and the clock.

Each method is one rule that a fault or a choice may replace.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from .layout import NOTHING, Seat
from .money import write_amount
from .refusal import Refusal, require
from .settings import Settings


@dataclass(eq=False)
class Player:
    name: str
    balance: Fraction  # with the stakes of the round in play still in it
    last_bets: dict[int, Fraction] = field(default_factory=dict)
    idle_rounds: int = 0
    away: bool = False

    def left_after(self, seats: Iterable[Seat]) -> Fraction:
        left = self.balance
        for seat in seats:
            if seat.player == self.name:
                left -= seat.staked
        return left


@dataclass(eq=False)
class BettingSeat:
    """A seat that somebody holds."""

    number: int
    player: Player
    extra: bool
    chips: list[tuple[int, Fraction]] = field(default_factory=list)  # when each was laid, and its value
    bet: Fraction = NOTHING  # the chips' sum, kept because every look needs it
    fixed: bool = False

    def take_off(self, position: int) -> None:
        self.bet -= self.chips.pop(position)[1]

    def clear(self) -> None:
        self.chips, self.bet = [], NOTHING


class Betting:
    def __init__(self, settings: Settings, balances: Mapping[str, Fraction]) -> None:
        self.settings = settings
        self.players = {name: Player(name, balance) for name, balance in balances.items()}
        self.places: dict[int, BettingSeat] = {}
        self.in_play: list[Seat] = []
        self.phase = "betting"
        self.seconds_left = Fraction(settings.betting_seconds)
        self.rounds_settled = 0
        self._chips_laid = 0

    # Who may ask, and for which seat

    def player(self, name: str | None) -> Player:
        if name not in self.players:
            raise Refusal(f"there is no player {name!r}")
        return self.players[name]

    def bettor(self, name: str, op: str) -> Player:
        player = self.player(name)
        require(not player.away, "the player is disconnected")
        require(self.is_open_to(player, op), "betting is closed")
        return player

    def is_open_to(self, player: Player, op: str) -> bool:
        return self.phase == "betting"

    def held_by(self, player: Player) -> list[BettingSeat]:
        return [place for place in self.places.values() if place.player is player]

    def place_of(self, player: Player, number: int) -> BettingSeat:
        place = self.places.get(number)
        if place is None or place.player is not player:
            raise Refusal(f"the player does not hold seat {number}")
        return place

    def check_unconfirmed(self, places: list[BettingSeat], op: str) -> None:
        require(not any(place.fixed for place in places), "the bets are confirmed")

    def removable(self, player: Player) -> list[BettingSeat]:
        """The main seat, or with no timer every seat, if there are chips on it."""
        return [place for place in self.held_by(player) if place.chips and not place.extra]

    # Limits

    def most_seats(self) -> int:
        return self.settings.seats_per_player

    def may_leave_extra_seat(self) -> bool:
        return self.seconds_left > self.settings.unseat_lock_seconds

    def is_chip(self, amount: Fraction) -> bool:
        return amount > 0 and (self.settings.chips is None or amount in self.settings.chips)

    def meets_minimum(self, bet: Fraction) -> bool:
        return bet >= self.settings.min_bet

    def within_maximum(self, place: BettingSeat, bet: Fraction) -> bool:
        return self.settings.max_bet is None or bet <= self.settings.max_bet

    def covers(self, player: Player, new_bets: Mapping[BettingSeat, Fraction]) -> bool:
        return sum(new_bets.get(place, place.bet) for place in self.held_by(player)) <= player.balance

    def check_limits(self, player: Player, new_bets: Mapping[BettingSeat, Fraction]) -> None:
        for place, bet in new_bets.items():
            require(self.within_maximum(place, bet), "the bet would be over the maximum")
        require(self.covers(player, new_bets), "the balance cannot cover the bets")

    # A player's requests

    def sit(self, player: Player, number: int) -> bool:
        """Take a seat, and say whether it is an extra one."""
        settings, held = self.settings, self.held_by(player)
        require(1 <= number <= settings.seats, f"the seats are 1 to {settings.seats}")
        require(number not in self.places, f"seat {number} is taken")
        require(len(held) < self.most_seats(), "the player may hold no more seats")
        place = BettingSeat(number, player, extra=settings.timed and bool(held))
        if place.extra:
            needed = sum((max(each.bet, settings.min_bet) for each in held), settings.min_bet)
            require(needed <= player.balance, "the balance cannot cover another seat")
            self.replace_bet(place, settings.min_bet)
        if not held:
            player.idle_rounds = 0
        self.places[number] = place
        return place.extra

    def leave(self, player: Player, number: int) -> None:
        place = self.place_of(player, number)
        self.check_unconfirmed([place], "leave")
        if place.extra:
            require(self.may_leave_extra_seat(), "it is too late to leave an extra seat")
        else:
            require(not any(each.extra for each in self.held_by(player)), "leave the extra seats first")
        del self.places[number]

    def chip(self, player: Player, number: int, amount: Fraction) -> None:
        place = self.place_of(player, number)
        self.check_unconfirmed([place], "chip")
        require(self.is_chip(amount), "there is no such chip")
        self.check_limits(player, {place: place.bet + amount})
        self.lay(place, amount)
        self.bet_changed(player)

    def lower(self, player: Player, number: int, amount: Fraction) -> None:
        place = self.place_of(player, number)
        self.check_unconfirmed([place], "lower")
        require(place.extra, "only an extra seat's bet can be lowered")
        self.check_lowering(place, amount)
        self.replace_bet(place, place.bet - amount)
        self.bet_changed(player)

    def check_lowering(self, place: BettingSeat, amount: Fraction) -> None:
        require(amount > 0, "a bet is lowered by more than 0")
        require(place.bet - amount >= self.settings.min_bet, "an extra seat must keep the minimum")

    def undo(self, player: Player) -> None:
        self.take_chip_back(max(self._to_take_back(player, "undo"), key=lambda place: place.chips[-1][0]))
        self.bet_changed(player)

    def take_chip_back(self, place: BettingSeat) -> None:
        place.take_off(-1)

    def cancel(self, player: Player) -> None:
        for place in self._to_take_back(player, "cancel"):
            place.clear()
        self.bet_changed(player)

    def repeatable(self, player: Player) -> dict[BettingSeat, Fraction]:
        last = player.last_bets
        return {place: last[place.number] for place in self.held_by(player) if place.number in last}

    def repeat(self, player: Player) -> None:
        self.check_unconfirmed(self.held_by(player), "repeat")
        bets = self.repeatable(player)
        require(bets, "there is nothing to repeat")
        self.check_limits(player, bets)
        for place in sorted(bets, key=lambda place: place.number):
            self.lay_again(place, bets[place])
        self.bet_changed(player)

    def lay_again(self, place: BettingSeat, bet: Fraction) -> None:
        self.replace_bet(place, bet)

    def bet_changed(self, player: Player) -> None:
        """Nothing follows here, since a confirmed bet cannot change."""

    def confirm(self, player: Player) -> None:
        held = self.held_by(player)
        bets = [place.bet for place in held if place.bet]
        require(bets, "there is no bet")
        require(all(map(self.meets_minimum, bets)), "a bet is under the minimum")
        for place in held:
            place.fixed = True

    # What happens away from the table

    def disconnect(self, player: Player) -> None:
        player.away = True

    def reconnect(self, player: Player) -> None:
        player.away = False

    def transfer(self, player: Player, amount: Fraction) -> None:
        require(amount >= 0 or -amount <= self.withdrawable(player), "the balance cannot cover it")
        player.balance += amount

    def withdrawable(self, player: Player) -> Fraction:
        """Chips that wait for the deal are held back, or the deal would overdraw the wallet."""
        if self.phase == "playing":
            return player.left_after(self.in_play)
        return player.balance - sum(place.bet for place in self.held_by(player))

    # The clock and the dealer

    def wait(self, seconds: Fraction) -> None:
        if self.phase == "betting" and self.settings.timed:
            self.seconds_left -= seconds
            if self.is_time_up():
                self.close()

    def is_time_up(self) -> bool:
        return self.seconds_left <= 0

    def bet_stands(self, place: BettingSeat) -> bool:
        return place.fixed

    def bet_at_close(self, place: BettingSeat) -> Fraction:
        if self.phase != "betting" or self.bet_stands(place):
            return place.bet
        plays_minimum = place.extra and self.settings.unconfirmed_extra_seat == "minimum"
        return self.settings.min_bet if plays_minimum else NOTHING

    def close(self) -> None:
        for place in self.places.values():
            if (bet := self.bet_at_close(place)) != place.bet:
                self.replace_bet(place, bet)
        self.phase = "closed"

    def check_start(self) -> None:
        require(self.phase != "playing", "a round is in play")
        require(self.phase != "settled", "betting has not been opened for another round")

    def seats_to_deal(self) -> list[Seat]:
        """The bets that play. Nothing changes yet, since the deal may still be refused."""
        bets = ((place, self.bet_at_close(place)) for place in self.places.values())
        return [Seat(place.number, bet, place.player.name) for place, bet in bets if bet]

    def start(self, seats: list[Seat]) -> None:
        self.close()
        self.phase, self.in_play = "playing", seats
        for player in self.players.values():
            bets = {seat.number: seat.stake for seat in seats if seat.player == player.name}
            player.last_bets = bets or player.last_bets
            player.idle_rounds = 0 if bets else player.idle_rounds + 1

    def pay(self, seat: Seat) -> None:
        self.player(seat.player).balance += seat.returned - seat.staked

    def settle(self) -> None:
        for seat in self.in_play:
            self.pay(seat)
        for place in self.places.values():
            place.clear()
            place.fixed = False
        self.phase, self.in_play = "settled", []
        self.rounds_settled += 1

    def open(self) -> None:
        require(self.phase == "settled", "the last round is not settled")
        settings = self.settings
        self.phase, self.seconds_left = "betting", Fraction(settings.betting_seconds)
        for player in self.players.values():
            held = self.held_by(player)
            is_idle = 0 < settings.idle_rounds <= player.idle_rounds
            for place in held:
                if is_idle or (place.extra and player.balance < settings.min_bet * len(held)):
                    del self.places[place.number]
                elif place.extra:
                    self.replace_bet(place, settings.min_bet)

    # What a look shows

    def shown_balance(self, player: Player) -> Fraction:
        return player.left_after(self.in_play)

    def describe(self) -> dict[str, Any]:
        is_open, left = self.phase == "betting", self.seconds_left
        seconds = left.numerator if left.denominator == 1 else float(left)
        balances = {name: write_amount(self.shown_balance(each)) for name, each in self.players.items()}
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

    # Chips

    def lay(self, place: BettingSeat, amount: Fraction) -> None:
        self._chips_laid += 1
        place.chips.append((self._chips_laid, amount))
        place.bet += amount

    def replace_bet(self, place: BettingSeat, amount: Fraction) -> None:
        place.clear()
        if amount:
            self.lay(place, amount)

    def _to_take_back(self, player: Player, op: str) -> list[BettingSeat]:
        places = self.removable(player)
        require(places, "there is no bet to take back")
        self.check_unconfirmed(places, op)
        return places
