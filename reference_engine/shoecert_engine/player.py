"""One player at a table: the seats held, the chips on them, and what may be done with both.

Whether betting is open, and whether a seat is free, are the table's business.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from .money import EXACT, ZERO, add, format_amount
from .round import Refused
from .settings import Rules


@dataclass(slots=True)
class BettingSeat:
    """A seat that somebody holds."""

    seat: int
    extra: bool
    bet: Decimal = ZERO
    confirmed: bool = False


class Player:
    def __init__(self, rules: Rules, name: str, balance: Decimal) -> None:
        self.rules = rules
        self.name = name
        self.balance = balance
        """As betting opened. Chips are not taken from it until they are dealt to."""
        self.places: dict[int, BettingSeat] = {}
        self._chips: list[tuple[BettingSeat, Decimal]] = []
        """Those that undo can take back, oldest first. An extra seat's are not among them."""
        self._last_bets: dict[int, Decimal] = {}
        self._idle_rounds = 0

    def sit(self, seat: int) -> BettingSeat:
        rules = self.rules
        if len(self.places) >= rules.seats_per_player:
            raise Refused("seats-per-player", f"{self.name} holds as many seats as one player may")
        place = BettingSeat(seat, extra=bool(rules.betting_seconds and self.places))
        if place.extra:
            needed = add([rules.min_bet, *(max(held.bet, rules.min_bet) for held in self.places.values())])
            if needed > self.balance:
                raise Refused(
                    "extra-seat-balance", f"another seat needs a balance of {format_amount(needed)}"
                )
            place.bet = rules.min_bet
        if not self.places:
            self._idle_rounds = 0
        self.places[seat] = place
        return place

    def leave(self, seat: int, seconds_left: float | None) -> None:
        place, lock = self._unconfirmed(seat), self.rules.unseat_lock_seconds
        if place.extra and seconds_left is not None and seconds_left <= lock:
            raise Refused("extra-seat-leave", f"an extra seat cannot be left in the last {lock} seconds")
        if not place.extra and any(held.extra for held in self.places.values()):
            raise Refused("main-seat", "the extra seats must be left before the main seat")
        self._set(place, ZERO)
        del self.places[seat]

    def chip(self, seat: int, amount: Decimal) -> None:
        place = self._unconfirmed(seat)
        if amount <= 0 or (self.rules.chips and amount not in self.rules.chips):
            raise Refused("chips", f"there is no chip of {format_amount(amount)}")
        bet = EXACT.add(place.bet, amount)
        self._check_limits({seat: bet})
        place.bet = bet
        if not place.extra:
            self._chips.append((place, amount))

    def lower(self, seat: int, amount: Decimal) -> None:
        place = self._unconfirmed(seat)
        if not place.extra:
            raise Refused("main-seat", "only an extra seat's bet is lowered: use undo or cancel")
        if amount <= 0:
            raise Refused("chips", "a bet is lowered by an amount above zero")
        bet = EXACT.subtract(place.bet, amount)
        if bet < self.rules.min_bet:
            raise Refused(
                "extra-seat-minimum", f"an extra seat carries at least {format_amount(self.rules.min_bet)}"
            )
        place.bet = bet

    def undo(self) -> None:
        place, amount = self._removable_chips()[-1]
        place.bet = EXACT.subtract(place.bet, amount)
        del self._chips[max(at for at, (held, _) in enumerate(self._chips) if held is place)]

    def cancel(self) -> None:
        for place, _ in self._removable_chips():
            self._set(place, ZERO)

    def repeat(self) -> None:
        bets = {seat: bet for seat, bet in self._last_bets.items() if seat in self.places}
        if not bets:
            raise Refused("repeat", f"{self.name} has no bet to repeat")
        places = [self._unconfirmed(seat) for seat in bets]
        self._check_limits(bets)
        for place in places:
            self._set(place, bets[place.seat])

    def confirm(self) -> None:
        bets = [place.bet for place in self.places.values() if place.bet]
        if not bets:
            raise Refused("confirm", f"{self.name} has no bet to confirm")
        if min(bets) < self.rules.min_bet:
            raise Refused("bet-limits", f"the smallest bet is {format_amount(self.rules.min_bet)}")
        for place in self.places.values():
            place.confirmed = True

    def stake_at_close(self, place: BettingSeat) -> Decimal:
        """What the seat plays if betting closes now."""
        if place.confirmed:
            return place.bet
        return self.rules.min_bet if place.extra and self.rules.unconfirmed_extra_seat == "minimum" else ZERO

    def begin_betting(self, balance: Decimal) -> None:
        """Start the next betting period with the balance that the last round left."""
        rules = self.rules
        self.balance = balance
        played = {seat: stake for seat, place in self.places.items() if (stake := self.stake_at_close(place))}
        self._last_bets = played or self._last_bets
        self._idle_rounds = 0 if played else self._idle_rounds + 1
        self._chips = []
        if 0 < rules.idle_rounds <= self._idle_rounds:
            self.places = {}
        covered = balance >= EXACT.multiply(rules.min_bet, len(self.places))
        self.places = {
            seat: BettingSeat(seat, place.extra, rules.min_bet if place.extra else ZERO)
            for seat, place in self.places.items()
            if covered or not place.extra
        }

    def _unconfirmed(self, seat: int) -> BettingSeat:
        if seat not in self.places:
            raise Refused("own-seat", f"{self.name} does not hold seat {seat}")
        if self.places[seat].confirmed:
            raise Refused("confirm", f"seat {seat} is confirmed for this round")
        return self.places[seat]

    def _removable_chips(self) -> list[tuple[BettingSeat, Decimal]]:
        if not self._chips:
            raise Refused("main-seat", f"{self.name} has no chip to take back")
        chips = [(place, amount) for place, amount in self._chips if not place.confirmed]
        if not chips:
            raise Refused("confirm", "the bet is confirmed for this round")
        return chips

    def _check_limits(self, bets: Mapping[int, Decimal]) -> None:
        most = self.rules.max_bet
        if most is not None and max(bets.values()) > most:
            raise Refused("bet-limits", f"the largest bet is {format_amount(most)}")
        if add(bets.get(seat, place.bet) for seat, place in self.places.items()) > self.balance:
            raise Refused("balance", f"{self.name} has only {format_amount(self.balance)}")

    def _set(self, place: BettingSeat, bet: Decimal) -> None:
        """Replace a seat's chips with one of this amount."""
        place.bet = bet
        self._chips = [chip for chip in self._chips if chip[0] is not place]
        if bet and not place.extra:
            self._chips.append((place, bet))
