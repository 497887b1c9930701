"""What an accepted request may do to the seats. Where the rules are silent, each sound outcome is listed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from shoecert.runs.suite.driving.player import Request
from shoecert_engine.money import EXACT, ZERO, add

from .state import Held, Idle, State, View

CENT = Decimal("0.01")


@dataclass(slots=True)
class Effect:
    """Whatever it does not name stays as it was."""

    topic: str = "own-seat"
    bets: dict[int, list[Decimal]] = field(default_factory=dict)
    """By seat, each bet that a sound table may show. The first is the one that a finding names."""
    taken: dict[int, Held] = field(default_factory=dict)
    may_go: set[int] = field(default_factory=set)
    must_go: dict[int, str] = field(default_factory=dict)
    """The seats that must be free, each with the topic that says so."""

    def allow(self, seat: int, held: Held, *bets: Decimal) -> None:
        self.bets.setdefault(seat, [held.bet]).extend(bets)


def of_a_player(state: State, request: Request, after: View) -> Effect:
    """`after` is read only where the rules allow a range."""
    op, player = request["op"], request["player"]
    effect, own = Effect(_TOPICS.get(op, "own-seat")), state.view.held_by(player)
    if player in state.view.balances and (state.view.phase == "betting" or op in _IN_ANY_PHASE):
        _EFFECTS[op](state, request, own, after, effect)
    return effect


def _shown(after: View, seat: int, least: Decimal, most: Decimal) -> list[Decimal]:
    return [after.seats[seat].bet] if seat in after.seats and least <= after.seats[seat].bet <= most else []


def _sit(state: State, request: Request, own: dict[int, Held], after: View, effect: Effect) -> None:
    seat = request["seat"]
    if seat in own:
        return
    # If the main seat has gone, the new one may take its place.
    extra = state.timed and (
        any(not held.extra for held in own.values())
        or (bool(own) and seat in after.seats and after.seats[seat].extra)
    )
    if len(own) >= state.rules.seats_per_player:  # No clause forbids it, so it may be a move to another seat.
        effect.may_go |= _not_in_play(state, own)
        extra = seat in after.seats and after.seats[seat].extra
    effect.taken[seat] = Held(request["player"], extra, ZERO, False)
    effect.bets[seat] = [*state.opening_bets(extra)] if state.view.phase == "betting" else [ZERO]
    effect.topic = "extra-seat-minimum" if extra else "seats"


def _not_in_play(state: State, own: dict[int, Held]) -> set[int]:
    return {seat for seat, held in own.items() if state.view.phase != "playing" or not held.bet}


def _leave(state: State, request: Request, own: dict[int, Held], after: View, effect: Effect) -> None:
    seat, is_open = request["seat"], state.view.phase == "betting"
    # Once betting has closed a bet stands, so its seat can be given up only when the round is over.
    free = {number for number, held in own.items() if is_open or not held.bet}
    if seat not in free:
        return
    effect.must_go[seat] = "extra-seat-leave" if own[seat].extra else "seats"
    for other in free - {seat} if state.timed and not own[seat].extra else ():
        effect.may_go.add(other)
        if other in after.seats and not after.seats[other].extra:
            effect.allow(other, own[other], ZERO)


def _chip(state: State, request: Request, own: dict[int, Held], after: View, effect: Effect) -> None:
    seat, amount, most = request["seat"], Decimal(request["amount"]), state.rules.max_bet
    if seat not in own:
        effect.taken[seat] = Held(request["player"], False, ZERO, False)
    old = own[seat].bet if seat in own else ZERO
    effect.bets[seat] = bets = [EXACT.add(old, amount)]
    if odd := EXACT.remainder(amount, CENT):  # A table that counts in cents may round it either way.
        bets += [EXACT.subtract(bets[0], odd), EXACT.add(EXACT.subtract(bets[0], odd), CENT)]
    if most is not None and old <= most < bets[0]:
        bets.append(most)


def _lower(state: State, request: Request, own: dict[int, Held], after: View, effect: Effect) -> None:
    if held := own.get(request["seat"]):
        left = max(EXACT.subtract(held.bet, Decimal(request["amount"])), ZERO)
        effect.bets[request["seat"]] = [left]
        if EXACT.remainder(left, CENT):
            near = _shown(
                after, request["seat"], max(EXACT.subtract(left, CENT), ZERO), EXACT.add(left, CENT)
            )
            effect.bets[request["seat"]] += near


def _undo(state: State, request: Request, own: dict[int, Held], after: View, effect: Effect) -> None:
    period = state.period
    last = period.last_chip.get(request["player"])
    main = [seat for seat, held in own.items() if not held.extra and held.bet]
    # The last chip is the main seat's, or that of the seat last bet on.
    changed = [
        seat for seat, held in own.items() if seat in after.seats and after.seats[seat].bet != held.bet
    ]
    seats = [seat for seat in changed if seat in main or seat == last or last is None or not main]
    if any(period.chips[seat] for seat in seats):
        seats = seats[:1]
    elif not seats and not any(held.confirmed for held in own.values()):
        seats = main[:1]
    for seat in seats:
        held, chips = own[seat], period.chips[seat]
        least = min(state.opening_bets(held.extra))
        if chips:
            effect.bets[seat] = [EXACT.subtract(held.bet, chips[-1])]
        else:  # How a repeated or lowered bet is made up is the table's choice.
            effect.bets[seat] = [
                least,
                *(bet for bet in _shown(after, seat, least, held.bet) if bet != held.bet),
            ]


def _cancel(state: State, request: Request, own: dict[int, Held], after: View, effect: Effect) -> None:
    with_bets = [seat for seat, held in own.items() if held.bet and not held.extra]
    cleared = [seat for seat in with_bets if seat in after.seats and not after.seats[seat].bet]
    for seat, held in own.items():
        effect.bets[seat] = [*state.opening_bets(held.extra)]
        if held.extra or held.confirmed or (cleared and not state.timed):
            effect.bets[seat].append(held.bet)


def _repeat(state: State, request: Request, own: dict[int, Held], after: View, effect: Effect) -> None:
    player, period = request["player"], state.period
    last = state.last_bets.get(player, {})
    if last is None:
        effect.bets = {seat: [after.seats[seat].bet] for seat in own if seat in after.seats}
        return
    again = [last.get(seat, held.bet) for seat, held in own.items()]
    is_plain = (
        not state.idle.get(player, Idle()).at_most
        and player not in period.confirmers
        and last.keys() <= own.keys()
        and all(state.within_limits(bet) for bet in last.values())
        and add(again) <= state.view.balances[player]
    )
    for seat, held in own.items():
        if seat not in last:
            effect.allow(seat, held, *state.opening_bets(held.extra), *last.values())
            continue
        effect.bets[seat] = [last[seat]]
        if period.chips[seat] or (held.bet and "repeat" not in state.bound):
            effect.bets[seat] += [EXACT.add(held.bet, last[seat]), held.bet]
        if not is_plain or state.has_laid_a_bet(player):
            effect.bets[seat].append(held.bet)


def _confirm(state: State, request: Request, own: dict[int, Held], after: View, effect: Effect) -> None:
    for seat, held in own.items():
        if not state.within_limits(held.bet) or state.is_uncovered(request["player"]):
            effect.allow(seat, held, *_in_place_of(state, held))


def _in_place_of(state: State, held: Held) -> list[Decimal]:
    """What a table may put where a bet cannot play."""
    most = state.rules.max_bet
    return [ZERO, *state.opening_bets(held.extra), *([most] if most is not None and held.bet > most else [])]


def _transfer(state: State, request: Request, own: dict[int, Held], after: View, effect: Effect) -> None:
    player = request["player"]
    if state.view.phase != "playing" and state.view.bet_by(player) > after.balances.get(player, ZERO):
        for seat, held in own.items():
            effect.allow(seat, held, *_shown(after, seat, ZERO, held.bet))
        effect.may_go |= {seat for seat, held in own.items() if held.extra}


def _disconnect(state: State, request: Request, own: dict[int, Held], after: View, effect: Effect) -> None:
    if request["op"] == "disconnect" or request["player"] in state.away:
        _may_stand_down(state, {seat: own[seat] for seat in _not_in_play(state, own)}, effect)


def _may_stand_down(state: State, seats: dict[int, Held], effect: Effect) -> None:
    for seat, held in seats.items():
        effect.may_go.add(seat)
        effect.allow(seat, held, ZERO, *state.opening_bets(held.extra))


def of_waiting(state: State) -> Effect:
    effect = Effect("confirm")
    for player in state.away:
        own = state.view.held_by(player)
        _may_stand_down(state, {seat: own[seat] for seat in _not_in_play(state, own)}, effect)
    return effect


def of_closing(state: State) -> Effect:
    """Which bets stand once betting has closed. One outside the limits may stand until the deal."""
    effect, rules, period = of_waiting(state), state.rules, state.period
    for seat, held in state.view.seats.items():
        if held.confirmed or state.view.phase == "closed":
            bets = [held.bet]
        else:
            bets = [rules.min_bet if held.extra and rules.unconfirmed_extra_seat == "minimum" else ZERO]
            bets += [period.confirmed[seat]] if seat in period.confirmed else []
            bets += [rules.min_bet, ZERO] if held.extra and held.player in period.confirmers else []
            bets += [] if state.must_confirm else [held.bet]
        uncovered = state.is_uncovered(held.player) or held.player in period.moved_money
        if uncovered or not all(state.within_limits(bet) for bet in bets if bet):
            bets += _in_place_of(state, held)
            effect.may_go |= {seat} if held.extra and uncovered else set()
        effect.bets[seat] = bets + effect.bets.get(seat, [])[1:]
    return effect


def of_settling(state: State, stakes: Iterable[int], after: View) -> Effect:
    """`stakes` are the seats that played. A table may free now the seats that it must free at the opening."""
    idle = idle_after(state, stakes)
    effect = Effect("round-running", {seat: [ZERO] for seat in state.view.seats})
    _unseat(state, idle, after, effect)
    effect.may_go |= effect.must_go.keys()
    effect.must_go.clear()
    return effect


def idle_after(state: State, stakes: Iterable[int]) -> dict[str, Idle]:
    played = [held for seat in stakes if (held := state.view.seats.get(seat))]
    busy = {held.player for held in played} | state.period.active
    idle = {}
    for player in state.view.balances:
        before = state.idle.get(player, Idle())
        main_played = any(held.player == player and not held.extra for held in played)
        idle[player] = Idle(
            0 if main_played else before.at_most + 1, 0 if player in busy else before.at_least + 1
        )
    return idle


def of_opening(state: State, after: View) -> Effect:
    effect = Effect("extra-seat-opening" if "extra-seat-opening" in state.bound else "own-seat")
    for seat, held in state.view.seats.items():
        effect.bets[seat] = [*state.opening_bets(after.seats.get(seat, held).extra)]
    _unseat(state, state.idle, after, effect)
    return effect


def _unseat(state: State, idle: dict[str, Idle], after: View, effect: Effect) -> None:
    rules, has_limit = state.rules, "main-seat" in state.bound
    for seat, held in state.view.seats.items():
        player = held.player
        sat_out, balance = idle.get(player, Idle()), after.balances.get(player, ZERO)
        is_short = balance < EXACT.multiply(rules.min_bet, len(state.view.held_by(player)))
        still_short = balance < EXACT.multiply(rules.min_bet, len(after.held_by(player)))
        if has_limit and 0 < rules.idle_rounds <= sat_out.at_least and not held.extra:
            effect.must_go[seat] = "main-seat"
        elif (
            held.extra
            and still_short
            and "extra-seat-loss" in state.bound
            and after.seats.get(seat, held).extra
        ):
            effect.must_go[seat] = "extra-seat-loss"
        elif (
            player in state.away
            or (0 < rules.idle_rounds <= sat_out.at_most if has_limit else sat_out.at_most > 0)
            or (is_short and (held.extra or not state.timed or balance < rules.min_bet))
        ):
            effect.may_go.add(seat)


_IN_ANY_PHASE = ("sit", "leave", "transfer", "disconnect", "reconnect")
_TOPICS = {
    "chip": "chips",
    "lower": "extra-seat-bet",
    "undo": "main-seat",
    "cancel": "main-seat",
    "repeat": "repeat",
    "confirm": "confirm",
    "transfer": "balance",
}
_EFFECTS: dict[str, Callable[[State, Request, dict[int, Held], View, Effect], None]] = {
    "sit": _sit,
    "leave": _leave,
    "chip": _chip,
    "lower": _lower,
    "undo": _undo,
    "cancel": _cancel,
    "repeat": _repeat,
    "confirm": _confirm,
    "transfer": _transfer,
    "disconnect": _disconnect,
    "reconnect": _disconnect,
}
