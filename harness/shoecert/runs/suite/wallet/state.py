"""What the judge knows of a table's betting. It follows the table's own looks, so one fault hides no other."""

from collections import defaultdict
from collections.abc import Mapping, Set
from decimal import Decimal
from types import MappingProxyType
from typing import Any, NamedTuple

from shoecert.runs.suite.driving.player import Request
from shoecert_drivers.tables.replies import TableView
from shoecert_engine.cards import Card
from shoecert_engine.money import EXACT, ZERO, add
from shoecert_engine.settings import Rules

_EMPTY: Mapping[Any, Any] = MappingProxyType({})
_MINIMUMS_TAKEN_FOR_SURE = 20
"""Where the profile gives no maximum, a table may still have one above this."""


class Held(NamedTuple):
    player: str
    extra: bool
    bet: Decimal
    confirmed: bool


class View(NamedTuple):
    """A table as one look shows it."""

    phase: str
    seconds_left: Decimal | None
    balances: Mapping[str, Decimal]
    seats: Mapping[int, Held]

    @classmethod
    def of(cls, table: TableView) -> "View":
        seats = {each.seat: Held(each.player, each.extra, each.bet, each.confirmed) for each in table.seats}
        return cls(table.phase, table.seconds_left, table.balances, seats)

    def held_by(self, player: str) -> dict[int, Held]:
        return {seat: held for seat, held in self.seats.items() if held.player == player}

    def bet_by(self, player: str) -> Decimal:
        return add(held.bet for held in self.seats.values() if held.player == player)

    def free_money(self, player: str) -> Decimal:
        return EXACT.subtract(self.balances.get(player, ZERO), self.bet_by(player))


class Idle(NamedTuple):
    """The rounds that a player has sat out. The rules do not say how they are counted, so both ends are kept."""

    at_most: int = 0
    """Since the main seat played."""
    at_least: int = 0
    """Since the player did anything at all."""


class Memory(NamedTuple):
    """What one episode leaves to the next."""

    view: View | None = None
    last_bets: Mapping[str, Mapping[int, Decimal] | None] = _EMPTY
    """Each player's opening bets in the last round that they played. None if that is not known."""
    idle: Mapping[str, Idle] = _EMPTY
    away: frozenset[str] = frozenset()
    """The players who have disconnected, or asked to leave a seat that was in play."""
    seated: frozenset[str] = frozenset()
    """All who have sat down since the reset."""
    last_round: frozenset[Card] = frozenset()


class Period:
    """What is forgotten when betting next opens."""

    def __init__(self) -> None:
        self.chips: dict[int, list[Decimal]] = defaultdict(list)
        """By seat, those laid since its bet last changed in another way."""
        self.last_chip: dict[str, int] = {}
        self.confirmed: dict[int, Decimal] = {}
        """The last bet that was confirmed on each seat."""
        self.confirmers: set[str] = set()
        self.active: set[str] = set()
        """The players who have had a request accepted."""
        self.moved_money: set[str] = set()
        self.blamed: set[int] = set()
        """The seats whose bets have had a finding. What follows from it gets none."""


class State:
    def __init__(self, rules: Rules, bound: Set[str], view: View, memory: Memory) -> None:
        self.rules, self.bound, self.view = rules, bound, view
        self.last_bets, self.idle = dict(memory.last_bets), dict(memory.idle)
        self.away, self.seated, self.last_round = set(memory.away), set(memory.seated), memory.last_round
        self.period = Period()
        self.timed = rules.betting_seconds > 0
        self.must_confirm = self.timed and "confirm" in bound

    @property
    def memory(self) -> Memory:
        away, seated = frozenset(self.away), frozenset(self.seated)
        return Memory(self.view, self.last_bets, self.idle, away, seated, self.last_round)

    def within_limits(self, bet: Decimal) -> bool:
        return self.rules.min_bet <= bet and (self.rules.max_bet is None or bet <= self.rules.max_bet)

    def surely_taken(self, bet: Decimal) -> bool:
        """Whether no sound table could find this bet too large."""
        return bet <= (self.rules.max_bet or EXACT.multiply(self.rules.min_bet, _MINIMUMS_TAKEN_FOR_SURE))

    def opening_bets(self, extra: bool) -> tuple[Decimal, ...]:
        """What a seat may carry before its player bets."""
        if not (extra and self.timed):
            return (ZERO,)
        return (self.rules.min_bet,) if "extra-seat-minimum" in self.bound else (self.rules.min_bet, ZERO)

    def has_laid_a_bet(self, player: str) -> bool:
        return any(
            held.bet not in self.opening_bets(held.extra) for held in self.view.held_by(player).values()
        )

    def is_blamed(self, player: str) -> bool:
        return not self.period.blamed.isdisjoint(self.view.held_by(player))

    def is_uncovered(self, player: str) -> bool:
        return self.view.bet_by(player) > self.view.balances.get(player, ZERO)

    def remember(self, request: Request, shown: View) -> None:
        """Keep what later requests of this player are judged by."""
        period, op, player = self.period, request["op"], request["player"]
        before, after = self.view.held_by(player), shown.held_by(player)
        period.active.add(player)
        # A table may forget the last bets of a player who gives up a seat, as of one who sat a round out.
        self.idle[player] = Idle(max(self.idle.get(player, Idle()).at_most, op == "leave"), 0)
        for seat in before.keys() | after.keys():
            old, new = before.get(seat), after.get(seat)
            if old is None or new is None:
                period.chips.pop(seat, None)
                period.confirmed.pop(seat, None)
            laid = EXACT.subtract(new.bet, old.bet if old else ZERO) if new else ZERO
            if laid and op == "chip":
                period.chips[seat].append(laid)
                period.last_chip[player] = seat
            elif laid or op == "repeat":
                chips = period.chips[seat]
                period.chips[seat] = chips[:-1] if op == "undo" and chips[-1:] == [laid.copy_negate()] else []
                period.last_chip.pop(player, None)
            if new and new.confirmed:
                period.confirmed[seat] = new.bet
        if op == "sit":
            self.seated.add(player)
        elif op == "confirm":
            period.confirmers.add(player)
        elif op == "transfer":
            period.moved_money.add(player)
        elif op == "reconnect":
            self.away.discard(player)
        elif op == "disconnect" or (op == "leave" and request["seat"] in after):
            self.away.add(player)
