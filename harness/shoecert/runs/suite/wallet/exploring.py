"""Plays seeded sessions of betting. Each request is fitted to the table's last look, and nothing is judged here."""

from collections import deque
from collections.abc import Callable, Iterator
from decimal import Decimal
from random import Random

from shoecert.runs.suite.driving.player import (
    LOOK,
    MOST_TURNS,
    Ask,
    Request,
    next_best,
    round_ids,
    stacked_shoe,
)
from shoecert.runs.suite.driving.session import Session
from shoecert.runs.suite.driving.transcript import Exchanges
from shoecert.scenarios.exploring.generate import legal_stakes, themed_round
from shoecert.scenarios.steps.betting_words import chips_up_to
from shoecert_drivers.tables.replies import Reply, TurnReply
from shoecert_engine import Bet, Rules
from shoecert_engine.hands import DECLINE, STAND
from shoecert_engine.money import EXACT, ZERO, add, format_amount

from .attempts import Attempts, Scene
from .state import View

LONGEST_SESSION = 100
"""In betting periods, whether or not a round is dealt in each."""

_NAMES = ("Ann", "Bob", "Cy", "Dee")
_LARGE_BALANCES = tuple(
    map(Decimal, ("80000000000000.01", "21474836.40", "4294967290.03", "16777216.01", "2147483640.99"))
)
"""Where a double, 32 bits of cents, 32 bits of units and a float give out. All fit a double as whole cents."""
_MOST_SMALL_MINIMUMS, _USUAL_MINIMUMS = 7, 400
_FIRST_ROUNDS, _NOISE_AT_FIRST, _NOISE_LATER = 60, 0.62, 0.12
"""The chance of one more attempt at each point of a round. A short run must make all of them too."""
_MOST_BARREN_SESSIONS = 10


def play_sessions(
    session: Session, rules: Rules, count: int, seed: int, step: Callable[[], object] = lambda: None
) -> None:
    """Play until `count` rounds have been dealt, or the table plainly will not deal them."""
    random = Random(f"sessions {seed}")
    attempts = Attempts(rules, session.capabilities, random)
    stakes = _stakes(rules)
    dealt = barren = number = longest = 0
    while dealt < count and barren < _MOST_BARREN_SESSIONS and not session.lost:
        number, left = number + 1, count - dealt
        # Short sessions come first, since what they find is quickest to shrink.
        is_early = dealt < min(_FIRST_ROUNDS, count / 2)
        is_long = not is_early and (not longest or random.random() < 0.03)
        length = min(left, LONGEST_SESSION if is_long else random.choice((2, 3, 4, 6, 10, 10)))
        noise = _NOISE_AT_FIRST if is_early else _NOISE_LATER
        players = _Players(rules, attempts, stakes, random, noise, is_long=is_long, number=number)
        barren += 1
        for place in range(1, length + 1):
            went = session.converse(
                players.round(f"s{number}.{place}"), Exchanges(f"s{number}.{place}", None, True)
            )
            if went.deals_a_round:
                dealt, barren = dealt + 1, 0
                step()
            if players.are_done or session.lost:
                break
        longest += is_long


def _stakes(rules: Rules) -> list[Decimal]:
    """In rising order, those that take few chips."""
    made = {stake: chips_up_to(rules, stake) for stake in legal_stakes(rules)}
    return [stake for stake, chips in made.items() if len(chips) <= 3 and add(chips) == stake] or [*made][:1]


class _Stuck(Exception):
    """The table will not go on. What it did is in the transcript, and the next session begins afresh."""


class _Players:
    """The players of one session."""

    def __init__(
        self,
        rules: Rules,
        attempts: Attempts,
        stakes: list[Decimal],
        random: Random,
        noise: float,
        *,
        is_long: bool,
        number: int,
    ) -> None:
        self._rules, self._attempts, self._stakes, self._random, self._noise = (
            rules,
            attempts,
            stakes,
            random,
            noise,
        )
        names = _NAMES[: random.choice((2, 2, 3, 4) if noise == _NOISE_AT_FIRST else (1, 2, 2, 3))]
        self._balances = {name: self._small_balance() for name in names}
        if is_long or number % 3:
            self._balances[names[0]] = EXACT.multiply(rules.min_bet, _USUAL_MINIMUMS * (10 if is_long else 1))
        if number % 2 == 0:
            self._balances[names[0]] = _LARGE_BALANCES[(number // 2 - 1) % len(_LARGE_BALANCES)]
        self._steady = names[0] if is_long else None
        """The player who plays every round of a long session."""
        self._keenness = {name: random.choice((1, 0.9, 0.6, 0.3)) for name in names} | {names[0]: 0.95}
        self._seats_wanted = {name: random.choice((1, 1, 2, rules.seats_per_player + 1)) for name in names}
        self._view = View("", None, {}, {})
        self._turn: TurnReply | None = None
        self._planned: dict[int, deque[str]] = {}
        self._away: set[str] = set()
        self._have_played: set[str] = set()
        self._latest = names[0]
        self._periods = 0
        self._has_dealt = self.are_done = False

    def _small_balance(self) -> Decimal:
        """Enough to bet with, but often not to double, split, insure or keep another seat."""
        halves = EXACT.multiply(self._rules.min_bet, self._random.randint(2, 2 * _MOST_SMALL_MINIMUMS))
        whole_cents = EXACT.divide_int(EXACT.multiply(halves, 50), 1)
        return EXACT.add(whole_cents, self._random.choice((0, 0, 1, 37, -1))).scaleb(-2)

    def round(self, round_id: str) -> Callable[[Ask], None]:
        def talk(ask: Ask) -> None:
            self._ask, self._ids, self._has_dealt = ask, round_ids(round_id), False
            try:
                while not self._has_dealt and not self.are_done:
                    self._period()
            except _Stuck:
                self.are_done = True

        return talk

    def _period(self) -> None:
        self._open()
        self._bet()
        if self._view.seconds_left and self._random.random() < self._noise / 2:
            self._send(
                {"op": "wait", "seconds": int(self._view.seconds_left) + self._random.choice((0, 0, 1, 60))}
            )
            self._try_things(more=2)
        if self._view.phase in ("betting", "closed"):
            self._do({"op": "start"})
        self._play()
        self._try_things(more=1)
        self._periods += 1
        can_bet = any(balance >= self._rules.min_bet for balance in self._view.balances.values())
        self.are_done = self._periods == LONGEST_SESSION or not can_bet

    def _open(self) -> None:
        if self._periods:
            self._do({"op": "open"})
        elif not self._reset(self._balances):
            # A table may have a limit on balances.
            most = EXACT.multiply(self._rules.min_bet, _USUAL_MINIMUMS)
            self._reset({name: min(balance, most) for name, balance in self._balances.items()})
        if self._view.phase != "betting":
            raise _Stuck

    def _reset(self, balances: dict[str, Decimal]) -> bool:
        return self._send(
            {"op": "reset", "balances": {name: format_amount(n) for name, n in balances.items()}}
        ).ok

    def _bet(self) -> None:
        random = self._random
        for player in sorted(self._away):
            if player == self._steady or random.random() < 0.6:
                self._send({"op": "reconnect", "player": player})
        bettors = [
            player
            for player in random.sample(list(self._balances), len(self._balances))
            if player == self._steady or random.random() < self._keenness[player]
        ]
        for player in bettors:
            for request in self._bets_of(player):
                if self._view.phase != "betting" or player in self._away:
                    break
                self._do(request)
                self._try_things()

    def _bets_of(self, player: str) -> Iterator[Request]:
        """Each request is chosen once the one before has been answered."""
        rules, random = self._rules, self._random
        held, wanted = len(self._view.held_by(player)), self._seats_wanted[player]
        if (
            self._free_money(player) < rules.min_bet
            and not self._view.bet_by(player)
            and random.random() < 0.8
        ):
            return
        for _ in range(held, wanted if not held or random.random() < self._noise else 0):
            if free := [seat for seat in range(1, rules.seats + 1) if seat not in self._view.seats]:
                yield {"op": "sit", "player": player, "seat": random.choice(free)}
        if player in self._have_played and random.random() < 0.3:
            yield {"op": "repeat", "player": player}
        for seat, was in self._view.held_by(player).items():
            if was.bet < rules.min_bet or (was.extra and random.random() < 0.2):
                for chip in chips_up_to(rules, self._stake(player)):
                    yield {"op": "chip", "player": player, "seat": seat, "amount": format_amount(chip)}
        if self._view.bet_by(player) and (player == self._steady or random.random() > self._noise / 4):
            yield {"op": "confirm", "player": player}

    def _free_money(self, player: str) -> Decimal:
        return EXACT.subtract(self._view.balances.get(player, ZERO), self._view.bet_by(player))

    def _stake(self, player: str) -> Decimal:
        free = self._free_money(player)
        most = free.scaleb(-2) if player == self._steady else free
        covered = [stake for stake in self._stakes if stake <= most] or self._stakes[:1]
        return self._random.choice(covered if self._random.random() < 0.4 else covered[:8])

    def _play(self) -> None:
        for _ in range(3 * MOST_TURNS):
            self._try_things()
            if self._view.phase != "playing":
                return
            if self._turn is None or not self._decide(self._turn):
                break
        raise _Stuck

    def _decide(self, turn: TurnReply) -> bool:
        held, passing = self._view.seats.get(turn.seat), DECLINE if DECLINE in turn.offered else STAND
        if held and held.player in self._away:
            if self._random.random() < 0.5:
                return self._send({"op": "act", "seat": turn.seat, "action": passing}).ok
            self._send({"op": "reconnect", "player": held.player})
        action = next_best(self._planned, turn.seat, turn.offered or [passing])
        # A table may offer what a balance cannot cover, and then refuse it.
        return any(
            self._do({"op": "act", "seat": turn.seat, "action": each}).ok for each in (action, passing)
        )

    def _try_things(self, more: int = 0) -> None:
        """`more` is for the phases that have few points at which to try anything."""
        random = self._random
        for _ in range(1 + more):
            while random.random() < self._noise:
                here = [name for name in self._balances if name not in self._away]
                here.sort(key=lambda name: random.random() - 0.4 * (name == self._latest))
                scene = Scene(self._view, here, self._away, self._turn, list(self._planned))
                for request in self._attempts.next(scene):
                    if request.get("player") != self._steady or request["op"] not in ("transfer", "leave"):
                        self._do(request)

    def _do(self, request: Request) -> Reply:
        """Send it, and now and then once more, as a client does that has had no answer."""
        reply = self._send(request)
        is_repeatable = request["op"] != "disconnect" and (request["op"] != "act" or not self._away)
        if is_repeatable and self._random.random() < self._noise / 5:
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
        if (player := request.get("player")) in self._balances:
            self._latest = player
        if reply.ok and op in ("start", "act"):
            self._turn, self._has_dealt = reply.turn, self._has_dealt or reply.round is not None
        elif reply.ok and op == "disconnect":
            self._away.add(request["player"])
        elif reply.ok and op == "reconnect":
            self._away.discard(request["player"])
        return reply

    def _cards(self) -> tuple[str, ...]:
        """Cards that make for splits, insurance and long hands on the seats that are likely to play."""
        rules, seats = self._rules, self._view.seats
        if self._view.phase not in ("betting", "closed"):
            return ("T",) * (2 * rules.seats + 2)
        bets = tuple(
            Bet(seat, held.bet)
            for seat, held in sorted(seats.items())
            if held.bet > 0
            and 1 <= seat <= rules.seats
            and (
                held.confirmed
                or self._view.phase == "closed"
                or (held.extra and rules.unconfirmed_extra_seat == "minimum")
            )
        )
        self._planned = {bet.seat: deque() for bet in bets}
        self._have_played |= {seats[bet.seat].player for bet in bets}
        if not bets:
            return ()
        case = themed_round(rules, bets, self._random)
        for seat, action in case.acts if case else ():
            self._planned[seat].append(action)
        return case.cards if case else ()
