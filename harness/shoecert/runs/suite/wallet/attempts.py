"""The requests that a session tries beside its ordinary play: every one, in every phase, well and badly made."""

from collections import deque
from collections.abc import Iterator, Sequence, Set
from decimal import Decimal
from random import Random
from typing import NamedTuple

from shoecert.runs.suite.driving.player import OPTIONAL_REQUESTS, Request
from shoecert.scenarios.steps.betting_words import STRANGER, chips_up_to
from shoecert_drivers.tables.replies import TurnReply
from shoecert_engine.hands import ACTIONS, EVEN_MONEY
from shoecert_engine.money import EXACT, ZERO, add, format_amount
from shoecert_engine.settings import Rules

from .effects import CENT
from .state import View

PHASES = ("betting", "closed", "playing", "settled")
_BUTTONS = ("undo", "cancel", "repeat", "confirm")
_MOST_CHIPS = 12
_LARGEST_STAKE = 10**10
"""No win on it takes a balance past what a double holds as whole cents."""
_MOST_PASSED_OVER = 8


class Attempt(NamedTuple):
    op: str
    seat: str = "own"
    """Whose it is: `own`, `extra`, `other`, `free` or `missing`. `stranger` is a player that the table lacks."""
    what: str = "usual"
    """The kind of amount or of wait, or the decision."""


_IN_ANY_PHASE = (
    *(Attempt("sit", seat) for seat in ("own", "other", "free", "missing", "stranger")),
    *(Attempt("leave", seat) for seat in ("own", "extra", "other", "free", "stranger")),
    *(Attempt("chip", seat) for seat in ("own", "extra", "other", "free", "missing", "stranger")),
    *(Attempt("lower", seat) for seat in ("own", "extra", "other")),
    *(Attempt(op, "own", "negative") for op in ("chip", "lower")),
    *(Attempt(op, seat) for op in _BUTTONS for seat in ("own", "free")),
    *(Attempt("transfer", "own", what) for what in ("in", "out", "all", "too much")),
    *(Attempt("act", "own", action) for action in ACTIONS),
    Attempt("wait", what="short"),
    Attempt("confirm", "stranger"),
    Attempt("disconnect"),
    Attempt("reconnect"),
)
_ODD_AMOUNTS = ("negative", "zero", "tiny", "odd", "all", "too much")
_BY_STAGE = {
    "betting": (
        *(
            Attempt(op, seat, what)
            for op in ("chip", "lower")
            for seat in ("own", "extra")
            for what in _ODD_AMOUNTS
        ),
        *(
            Attempt("chip", seat, what)
            for seat in ("own", "extra")
            for what in ("maximum", "over the maximum")
        ),
        # Most faults need a few sound requests in an order that nobody thought of.
        *(Attempt(op) for op in ("chip", "chip", "undo", "undo", "cancel", "repeat") for _ in range(3)),
        *(Attempt("chip", seat, "a stack") for seat in ("own", "extra")),
        *(Attempt(op, "extra") for op in ("chip", "lower", "leave") for _ in range(2)),
        *(Attempt("sit", "free") for _ in range(3)),
        *(
            Attempt("wait", what=what)
            for what in ("none", "to the lock", "to the lock", "to the last second")
        ),
        Attempt("open"),
    ),
    "confirmed": (
        *(Attempt(op, seat) for op in ("chip", "lower", "leave") for seat in ("own", "extra")),
        *(Attempt(op) for op in _BUTTONS for _ in range(2)),
        Attempt("sit", "free"),
    ),
    "closed": (Attempt("open"), Attempt("wait", what="long")),
    "playing": (
        *(Attempt("act", seat, action) for seat in ("own", "other") for action in ACTIONS),
        *(Attempt("act", seat, "any") for seat in ("free", "missing")),
        *(Attempt(op) for op in ("start", "open", "disconnect")),
        Attempt("transfer", "own", "all"),
        Attempt("wait", what="long"),
    ),
    "settled": (Attempt("start"), Attempt("wait", what="long"), Attempt("act", "free", "any")),
}


class Scene(NamedTuple):
    """What an attempt is fitted to."""

    view: View
    players: Sequence[str]
    """Those who are connected, with the one to prefer first."""
    away: Set[str]
    turn: TurnReply | None
    last_seats: Sequence[int]
    """The seats of the round in play, or of the last."""


class Attempts:
    """Deals them from a shuffled deck for each stage of a round, so that all are made before any is made again."""

    def __init__(self, rules: Rules, capabilities: Sequence[str], random: Random) -> None:
        self._rules, self._random = rules, random
        self._lacking = {op for op, needs in OPTIONAL_REQUESTS.items() if needs not in capabilities}
        self._has_extra_seats = rules.seats_per_player > 1
        self._decks: dict[str, deque[Attempt]] = {stage: deque() for stage in _BY_STAGE}

    def next(self, scene: Scene) -> list[Request]:
        """The requests of the next attempt that can be made now. A `start` is left to be given its cards."""
        stage, players = scene.view.phase, scene.players
        if stage == "betting" and players:
            confirmed = {held.player for held in scene.view.seats.values() if held.confirmed}
            stage = "confirmed" if players[0] in confirmed else stage
            players = [player for player in players if (player in confirmed) == (players[0] in confirmed)]
        deck = self._decks[stage]
        if len(deck) <= _MOST_PASSED_OVER:
            deck.extend(self._shuffled(stage))
        for place in range(_MOST_PASSED_OVER):
            for player in players:
                if requests := list(self._requests(deck[place], player, scene)):
                    del deck[place]
                    return requests
        deck.popleft()
        return []

    def withdrawal(self, player: str, scene: Scene) -> list[Request]:
        """Empties the player's wallet, where the table lets money be moved."""
        attempt = Attempt("transfer", what="all")
        return [] if attempt.op in self._lacking else list(self._requests(attempt, player, scene))

    def _shuffled(self, stage: str) -> list[Attempt]:
        deck = [
            each
            for each in (*_IN_ANY_PHASE, *_BY_STAGE[stage])
            if each.op not in self._lacking
            and (each.seat != "extra" or self._has_extra_seats)
            and ("maximum" not in each.what or self._rules.max_bet is not None)
        ]
        if self._rules.even_money and stage in ("playing", "settled"):
            deck += [Attempt("act", seat, EVEN_MONEY) for seat in ("own", "other")]
        return self._random.sample(deck, len(deck))

    def _requests(self, attempt: Attempt, player: str, scene: Scene) -> Iterator[Request]:
        op, view = attempt.op, scene.view
        if op in ("start", "open"):
            yield {"op": op}
        elif op == "wait":
            yield {"op": op, "seconds": self._seconds(attempt.what, view)}
        elif op == "act":
            if seats := self._deciding_seats(attempt.seat, scene):
                action = self._random.choice(ACTIONS) if attempt.what == "any" else attempt.what
                yield {"op": op, "seat": self._random.choice(seats), "action": action}
        elif op == "transfer":
            if amount := self._moved(attempt.what, player, view):
                yield {"op": op, "player": player, "amount": format_amount(amount)}
        elif op not in ("sit", "leave", "chip", "lower"):
            if attempt.seat == "stranger" or bool(view.held_by(player)) == (attempt.seat == "own"):
                yield {"op": op, "player": STRANGER if attempt.seat == "stranger" else player}
        elif seats := self._seats(attempt, player, view):
            seat = self._random.choice(seats)
            request = {"op": op, "player": STRANGER if attempt.seat == "stranger" else player, "seat": seat}
            if op in ("sit", "leave"):
                yield request
                return
            bet = view.seats[seat].bet if seat in view.seats else ZERO
            free = view.free_money(player)
            amounts = (
                self._laid(attempt.what, bet, free) if op == "chip" else self._taken_off(attempt.what, bet)
            )
            yield from (request | {"amount": format_amount(amount)} for amount in amounts)
            if amounts and attempt.what == "a stack":
                yield from [{"op": "undo", "player": player}] * 3

    def _seats(self, attempt: Attempt, player: str, view: View) -> list[int]:
        own, whose = list(view.held_by(player)), attempt.seat
        if whose == "stranger":
            whose = "free" if attempt.op == "sit" else "other"
        if whose == "own":
            return [seat for seat in own if not view.seats[seat].extra]
        if whose == "extra":
            return [seat for seat in own if view.seats[seat].extra] or own[1:]
        return (
            [seat for seat in view.seats if seat not in own] if whose == "other" else self._empty(whose, view)
        )

    def _empty(self, kind: str, view: View) -> list[int]:
        if kind == "missing":
            return [0, -1, self._rules.seats + 1]
        return [seat for seat in range(1, self._rules.seats + 1) if seat not in view.seats]

    def _deciding_seats(self, whose: str, scene: Scene) -> list[int]:
        view, due = scene.view, [scene.turn.seat] if scene.turn else scene.last_seats
        if whose not in ("own", "other"):
            return self._empty(whose, view)
        seats = due if whose == "own" else [seat for seat in view.seats if seat not in due]
        return [seat for seat in seats if seat not in view.seats or view.seats[seat].player not in scene.away]

    def _seconds(self, kind: str, view: View) -> int:
        left = int(view.seconds_left or 0)
        to_the_lock = left - self._rules.unseat_lock_seconds - self._random.randrange(2)
        waits = {
            "none": 0,
            "short": 1,
            "long": 3600,
            "to the lock": to_the_lock,
            "to the last second": left - 1,
        }
        # A table may time out a hand, so little time passes in mid-round.
        return max(min(waits[kind], 1) if view.phase == "playing" else waits[kind], 0)

    def _moved(self, kind: str, player: str, view: View) -> Decimal:
        balance, some = view.balances.get(player, ZERO), EXACT.add(self._rules.min_bet, CENT)
        out = {"in": -some, "out": some, "all": balance, "too much": EXACT.add(balance, CENT)}[kind]
        return out.copy_negate()

    def _laid(self, kind: str, bet: Decimal, free: Decimal) -> list[Decimal]:
        rules, usual = self._rules, self._usual()
        if kind == "a stack":
            stack = [self._usual() for _ in range(_MOST_CHIPS)]
            return stack if add(stack) <= free else []
        if kind in ("all", "too much"):
            return self._chips(free, over=kind != "all") if kind != "all" or free <= _LARGEST_STAKE else []
        if kind in ("maximum", "over the maximum"):
            return self._chips(EXACT.subtract(rules.max_bet or ZERO, bet), over=kind != "maximum")
        return [self._odd(kind, usual)]

    def _taken_off(self, kind: str, bet: Decimal) -> list[Decimal]:
        usual = self._rules.min_bet
        return [{"all": bet, "too much": EXACT.add(bet, usual)}.get(kind) or self._odd(kind, usual)]

    def _usual(self) -> Decimal:
        return self._random.choice(
            self._rules.chips[:3] or [EXACT.multiply(self._rules.min_bet, n) for n in (1, 1, 2, 3)]
        )

    def _odd(self, kind: str, usual: Decimal) -> Decimal:
        if kind == "tiny":
            return self._random.choice((CENT, CENT, CENT.scaleb(-1)))
        under_the_minimum = EXACT.subtract(self._rules.min_bet, self._rules.payout_unit)
        odd = self._random.choice((under_the_minimum, EXACT.add(usual, Decimal("0.33"))))
        return {"negative": usual.copy_negate(), "zero": ZERO, "odd": odd}.get(kind, usual)

    def _chips(self, amount: Decimal, *, over: bool) -> list[Decimal]:
        """Chips that come to this much, or just more. Empty if that takes too many."""
        sizes, amount = self._rules.chips, max(amount, ZERO)
        if not sizes:
            return [EXACT.add(amount, CENT) if over else amount]
        chips = chips_up_to(self._rules, amount)
        return [*chips, *sizes[:over]] if len(chips) <= _MOST_CHIPS else []
