"""The players of one explored session. Each request is fitted to the table's last look, and nothing is judged."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from random import Random
from typing import NamedTuple

from shoecert.runs.suite.driving.player import (
    LOOK,
    MOST_TURNS,
    Ask,
    Request,
    next_best,
    round_ids,
    stacked_shoe,
)
from shoecert.scenarios.exploring.generate import legal_stakes, themed_round
from shoecert.scenarios.steps.betting_words import chips_up_to
from shoecert_drivers.tables.replies import Reply, TurnReply
from shoecert_engine import Bet, Rules
from shoecert_engine.cards import Card
from shoecert_engine.hands import DECLINE, STAND
from shoecert_engine.money import EXACT, ZERO, add, format_amount

from .attempts import Attempts, Scene
from .effects import CENT
from .round_in_play import PAID_FOR
from .state import Held, View

LONGEST_SESSION = 100
"""In betting periods, whether or not a round is dealt in each."""
USUAL_MINIMUMS = 400
_SMALL_STAKES = 8


class SessionPlan(NamedTuple):
    balances: Mapping[str, Decimal]
    busy_share: float
    """The share of its periods in which attempts are made."""
    steady: str | None
    """The player who bets in every round of a long session."""


def stakes_of_few_chips(rules: Rules) -> list[Decimal]:
    """In rising order."""
    made = {stake: chips_up_to(rules, stake) for stake in legal_stakes(rules)}
    return [stake for stake, chips in made.items() if len(chips) <= 3 and add(chips) == stake] or [*made][:1]


class _Stuck(Exception):
    """The table will not go on. What it did is in the transcript, and the next session begins afresh."""


class Players:
    def __init__(
        self, rules: Rules, plan: SessionPlan, attempts: Attempts, stakes: list[Decimal], random: Random
    ) -> None:
        self._rules, self._plan, self._attempts, self._stakes = rules, plan, attempts, stakes
        self._one_chip_stakes = [stake for stake in stakes if not rules.chips or stake in rules.chips]
        self._random, self._names = random, list(plan.balances)
        keenness = (1, 0.9, 0.6, 0.3) if plan.busy_share == 1 else (0.6, 0.3, 0.2)
        self._keenness = {name: random.choice(keenness) for name in self._names[1:]}
        seats = (1, 2, rules.seats_per_player + 1) if plan.busy_share == 1 else (1, 1, 1, 1, 2)
        self._seats_wanted = {name: random.choice(seats) for name in self._names}
        self._view = View("", None, {}, {})
        self._turn: TurnReply | None = None
        self._planned: dict[int, deque[str]] = {}
        self._away: set[str] = set()
        self._have_played: set[str] = set()
        self._latest, self.periods = self._names[0], 0
        self._is_busy = self._has_dealt = self.are_done = False

    def play_round(self, round_id: str, ask: Ask) -> None:
        """From the opening of betting until a round has been dealt and settled."""
        self._ask, self._ids, self._has_dealt = ask, round_ids(round_id), False
        try:
            while not self._has_dealt and not self.are_done:
                self._period()
        except _Stuck:
            self.are_done = True

    def _period(self) -> None:
        self._is_busy = self._chance(self._plan.busy_share)
        self._open()
        self._bet()
        if self._view.seconds_left and self._chance(0.4 if self._is_busy else 0.05):
            self._do(
                {"op": "wait", "seconds": int(self._view.seconds_left) + self._random.choice((0, 0, 1, 60))}
            )
            self._attempt(7)
        if self._view.phase in ("betting", "closed"):
            self._do({"op": "start"})
        self._play()
        self._attempt(3)
        self.periods += 1
        can_bet = any(balance >= self._rules.min_bet for balance in self._view.balances.values())
        self.are_done = self.periods == LONGEST_SESSION or not can_bet

    def _open(self) -> None:
        balances = self._plan.balances
        if self.periods:
            self._do({"op": "open"})
        elif not self._reset(balances):
            # A table may have a limit on balances.
            most = EXACT.multiply(self._rules.min_bet, USUAL_MINIMUMS)
            self._reset({name: min(balance, most) for name, balance in balances.items()})
        if self._view.phase != "betting":
            raise _Stuck

    def _reset(self, balances: Mapping[str, Decimal]) -> bool:
        written = {name: format_amount(balance) for name, balance in balances.items()}
        return self._send({"op": "reset", "balances": written}).ok

    def _bet(self) -> None:
        for player in sorted(self._away):
            if player == self._plan.steady or self._chance(0.6):
                self._do({"op": "reconnect", "player": player})
        if self._is_busy and (self._view.seconds_left or 0) > 1 and self._chance(0.5):
            self._do({"op": "wait", "seconds": 1})
        names = self._random.sample(self._names, len(self._names))
        bettors = [name for name in names if self._chance(self._keenness.get(name, 1))]
        self._attempt(1)
        for player in bettors:
            self._in_turn(player, self._seats_and_chips(player))
        # Most tables refuse everything once a bet is confirmed, so most attempts come before.
        self._attempt(12)
        for player in self._random.sample(bettors, len(bettors)):
            self._in_turn(player, self._confirmation(player))
        self._attempt(2.5)

    def _in_turn(self, player: str, requests: Iterable[Request]) -> None:
        for request in requests:
            if self._view.phase != "betting" or player in self._away:
                return
            self._do({"op": request["op"], "player": player} | request)
            self._attempt(0.2)

    def _seats_and_chips(self, player: str) -> Iterator[Request]:
        """Each request is chosen once the one before has been answered."""
        rules, held = self._rules, len(self._view.held_by(player))
        if self._view.balances.get(player, ZERO) < rules.min_bet and not self._is_busy:
            return
        for _ in range(held, self._seats_wanted[player] if self._is_busy or not held else 0):
            if free := [seat for seat in range(1, rules.seats + 1) if seat not in self._view.seats]:
                yield {"op": "sit", "seat": self._random.choice(free)}
        if player in self._have_played and self._chance(0.3):
            yield {"op": "repeat"}
        for seat, was in self._view.held_by(player).items():
            if was.bet < rules.min_bet or self._chance(0.4 if self._is_busy else 0):
                yield from self._chips(seat, self._stake(player))

    def _confirmation(self, player: str) -> Iterator[Request]:
        least, is_steady = self._rules.min_bet, player == self._plan.steady
        for seat, held in self._view.held_by(player).items() if self._is_busy else ():
            if not held.bet:
                is_short = not is_steady and self._chance(0.4)
                short = EXACT.subtract(least, min(self._rules.chips, default=CENT))
                yield from self._chips(seat, short if is_short and short > 0 else self._stake(player))
        if self._view.bet_by(player) and (is_steady or not self._chance(0.15 if self._is_busy else 0.02)):
            yield {"op": "confirm"}

    def _chips(self, seat: int, stake: Decimal) -> Iterator[Request]:
        for chip in chips_up_to(self._rules, stake):
            yield {"op": "chip", "seat": seat, "amount": format_amount(chip)}

    def _stake(self, player: str) -> Decimal:
        random, free = self._random, self._view.free_money(player)
        # A half, a third or a quarter of a balance leaves just enough for some choices and not for the next.
        most = EXACT.divide_int(free, 100 if player == self._plan.steady else random.choice((1, 2, 2, 3, 4)))
        stakes = self._stakes if self._is_busy else self._one_chip_stakes
        covered = [stake for stake in stakes if stake <= most] or self._stakes[:1]
        return random.choice(random.choice((covered[:_SMALL_STAKES], covered, covered[-2:])))

    def _play(self) -> None:
        for _ in range(3 * MOST_TURNS):
            if self._view.phase == "playing":
                self._attempt(1)
            if self._view.phase != "playing":
                return
            if self._turn is None or not self._decide(self._turn):
                break
        raise _Stuck

    def _decide(self, turn: TurnReply) -> bool:
        held, passing = self._view.seats.get(turn.seat), DECLINE if DECLINE in turn.offered else STAND
        if held and held.player in self._away:
            # A stand for a player who is away is the table's time-out, so it is sent only where that stands.
            if self._chance(0.5) and (passing == DECLINE or self._rules.timeout_decision != "hit-to-11"):
                return self._act(turn.seat, passing)
            self._send({"op": "reconnect", "player": held.player})
        planned = self._planned.get(turn.seat, deque())
        if held and planned and planned[0] in PAID_FOR:
            if self._is_busy and held.player != self._plan.steady and self._chance(0.15):
                for request in self._attempts.withdrawal(held.player, self._scene()):
                    self._send(request)
            # What the cards allow may be beyond the balance. If it is not offered, it must be refused too.
            if planned[0] not in turn.offered and self._act(turn.seat, planned.popleft()):
                return True
        action = next_best(self._planned, turn.seat, turn.offered or [passing])
        # A table may offer what a balance cannot cover, and then refuse it.
        return self._act(turn.seat, action) or self._act(turn.seat, passing)

    def _act(self, seat: int, action: str) -> bool:
        return self._do({"op": "act", "seat": seat, "action": action}).ok

    def _attempt(self, mean: float) -> None:
        """In a busy period, make about this many attempts."""
        while self._is_busy and self._chance(mean / (mean + 1)):
            for request in self._attempts.next(self._scene()):
                if not self._would_end_the_session(request):
                    self._do(request)

    def _would_end_the_session(self, request: Request) -> bool:
        """The steady player keeps the seat, and the money to bet in every round."""
        player = request.get("player")
        if player is None or player != self._plan.steady:
            return False
        is_large = Decimal(request.get("amount", 0)) > EXACT.divide_int(self._view.free_money(player), 50)
        return is_large or request["op"] in ("transfer", "leave")

    def _scene(self) -> Scene:
        here = [name for name in self._names if name not in self._away]
        here.sort(key=lambda name: self._random.random() - 0.4 * (name == self._latest))
        return Scene(self._view, here, self._away, self._turn, list(self._planned))

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _do(self, request: Request) -> Reply:
        """Send it, and now and then once more, as a client does that has had no answer."""
        reply = self._send(request)
        speaks_for_the_absent = self._away and request["op"] in ("act", "disconnect")
        if self._is_busy and not speaks_for_the_absent and self._chance(0.12):
            self._send(request)
        return reply

    def _send(self, request: Request) -> Reply:
        op = request["op"]
        if op == "start":
            round_id = next(self._ids)
            request = {"op": op, "round": round_id, "cards": stacked_shoe(self._cards(), round_id)}
        reply = self._ask(request)
        if op == "reset" and not reply.ok:
            return reply
        table = self._ask(LOOK).table
        if table is None:
            raise _Stuck
        self._view = View.of(table)
        if request.get("player") in self._names:
            self._latest = request["player"]
        if reply.ok and op in ("start", "act"):
            self._turn, self._has_dealt = reply.turn, self._has_dealt or reply.round is not None
        elif reply.ok and op == "disconnect":
            self._away.add(request["player"])
        elif reply.ok and op == "reconnect":
            self._away.discard(request["player"])
        return reply

    def _cards(self) -> tuple[Card, ...]:
        """Cards that make for splits, insurance and long hands on the seats that are likely to play."""
        rules, seats = self._rules, self._view.seats
        if self._view.phase not in ("betting", "closed"):
            return ("T",) * (2 * rules.seats + 2)
        playing = [
            seat for seat in range(1, rules.seats + 1) if seat in seats and self._will_play(seats[seat])
        ]
        self._planned = {seat: deque() for seat in playing}
        self._have_played |= {seats[seat].player for seat in playing}
        bets = tuple(Bet(seat, seats[seat].bet) for seat in playing)
        # The other rounds take their cards as they fall, and every seat stands.
        is_themed = bets and (self._is_busy or self._chance(0.3))
        case = themed_round(rules, bets, self._random) if is_themed else None
        for seat, action in case.acts if case else ():
            self._planned[seat].append(action)
        return case.cards if case else ()

    def _will_play(self, held: Held) -> bool:
        plays_anyway = held.extra and self._rules.unconfirmed_extra_seat == "minimum"
        return held.bet > 0 and (held.confirmed or plays_anyway or self._view.phase == "closed")
