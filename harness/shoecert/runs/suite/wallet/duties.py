"""Whether a table must accept a betting request, must refuse it, or may do either."""

from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from shoecert.runs.suite.driving.player import Request
from shoecert_engine.money import EXACT, add, format_amount

from .state import Held, State

_CHIPS_TAKEN_FOR_SURE = 10


class Duty(NamedTuple):
    accept: bool
    topic: str | None
    cause: str = ""
    """For one to refuse: the fault, if it is not refused."""
    why: str = ""
    setting: str | None = None
    under_any_rules: bool = False


def refusal_under_any_rules(topic: str, cause: str, why: str) -> Duty:
    return Duty(False, topic, cause, why, under_any_rules=True)


def duty_of(state: State, request: Request) -> Duty | None:
    """None where the rules are silent. What a request then does is still judged."""
    op = request["op"]
    if op in _OF_THE_TABLE:
        return _OF_THE_TABLE[op](state)
    player = request["player"]
    if op in ("chip", "lower") and Decimal(request["amount"]) < 0:
        return refusal_under_any_rules(
            "chips", f"{op} accepted with a negative amount", "an amount is never negative"
        )
    if player not in state.view.balances:
        if op in ("sit", "chip", "lower"):
            return refusal_under_any_rules(
                "own-seat", f"{op} accepted from a stranger", "the table has no such player"
            )
        return None
    if op in ("disconnect", "reconnect"):
        return Duty(True, None) if (op == "reconnect") == (player in state.away) else None
    duty = _OF_A_PLAYER[op](state, request, state.view.held_by(player)) if op != "transfer" else None
    # A table may hold back a player who is away, or whose wallet has just changed.
    excused = player in state.away or player in state.period.moved_money or player in state.period.confirmers
    return None if duty and duty.accept and (excused or state.is_blamed(player)) else duty


def _by_clause(state: State, duty: Duty, only_if: bool = True) -> Duty | None:
    return duty if only_if and duty.topic in state.bound else None


def _wait(state: State) -> Duty | None:
    return Duty(True, "confirm")


def _start(state: State) -> Duty | None:
    if state.view.phase == "playing":
        return refusal_under_any_rules(
            "round-running", "start accepted in the middle of a round", "a round is in play"
        )
    return None if state.view.phase == "settled" else Duty(True, "confirm")


def _open(state: State) -> Duty | None:
    view = state.view
    if view.phase == "playing" or (view.phase == "closed" and any(held.bet for held in view.seats.values())):
        return refusal_under_any_rules(
            "round-running", "open accepted before the round was settled", "the round is not settled"
        )
    return Duty(True, "round-running") if view.phase == "settled" else None


def _outside_betting(state: State, op: str) -> Duty:
    if state.view.phase == "closed":
        return Duty(
            False, "confirm", f"{op} accepted after the time ran out", "the time for betting had run out"
        )
    why = "a round was in play" if state.view.phase == "playing" else "betting had not opened again"
    return Duty(False, "round-running", f"{op} accepted after the deal", why)


def _not_own(op: str, request: Request) -> Duty:
    why = f"{request['player']} does not hold seat {request['seat']}"
    return Duty(False, "own-seat", f"{op} accepted on a seat that is not the player's", why)


def _sit(state: State, request: Request, own: dict[int, Held]) -> Duty | None:
    rules, view, seat, player = state.rules, state.view, request["seat"], request["player"]
    if not 1 <= seat <= rules.seats:
        why = f"the seats are 1 to {rules.seats}"
        return Duty(False, "seats", "sit accepted on a seat that does not exist", why, "seats")
    if seat in own:
        return None
    if seat in view.seats:
        return Duty(
            False, "seats", "sit accepted on a seat that was taken", f"it is {view.seats[seat].player}'s"
        )
    if len(own) >= rules.seats_per_player:
        why = f"one player holds {rules.seats_per_player} at most"
        return _by_clause(
            state, Duty(False, "seats-per-player", "a player on too many seats", why, "seats_per_player")
        )
    is_extra = state.timed and bool(own)
    if view.phase != "betting":
        barred = view.phase == "playing" or (view.phase == "closed" and is_extra)
        return _by_clause(state, _outside_betting(state, "sit"), barred and state.timed)
    balance = view.balances[player]
    if not is_extra:
        # A game with no timer may be for one player alone.
        welcome = balance >= EXACT.multiply(rules.min_bet, len(own) + 1) and (
            state.timed or state.seated <= {player}
        )
        return _by_clause(state, Duty(True, "seats"), welcome)
    least = max(EXACT.add(view.bet_by(player), rules.min_bet), EXACT.multiply(rules.min_bet, len(own) + 1))
    if balance < least:
        why = f"it needs a balance of {format_amount(least)}, and {player} has {format_amount(balance)}"
        return _by_clause(
            state, Duty(False, "extra-seat-balance", "an extra seat that the balance cannot cover", why)
        )
    return _by_clause(state, Duty(True, "extra-seat"), _covers_every_seat(state, player, own, rules.min_bet))


def _covers_every_seat(state: State, player: str, own: dict[int, Held], more: Decimal) -> bool:
    """A table may keep back the minimum for a seat that has less."""
    return (
        add([more, *(max(held.bet, state.rules.min_bet) for held in own.values())])
        <= state.view.balances[player]
    )


def _leave(state: State, request: Request, own: dict[int, Held]) -> Duty | None:
    view, lock = state.view, state.rules.unseat_lock_seconds
    held = own.get(request["seat"])
    if held is None:
        return _not_own("leave", request) if request["seat"] in view.seats else None
    if not held.extra or view.phase == "settled" or not held.bet:
        return None
    if view.phase == "betting" and (view.seconds_left or 0) > lock:
        return _by_clause(state, Duty(True, "extra-seat-leave"))
    why = f"an extra seat stays from {lock} seconds before the close"
    return _by_clause(
        state, Duty(False, "extra-seat-leave", "an extra seat left too late", why, "unseat_lock_seconds")
    )


def _chip(state: State, request: Request, own: dict[int, Held]) -> Duty | None:
    rules, view, seat, player = state.rules, state.view, request["seat"], request["player"]
    amount, held = Decimal(request["amount"]), own.get(seat)
    # With no timer, a chip on a free spot may be how a hand is taken up.
    takes_seat = not state.timed and seat not in view.seats and 1 <= seat <= rules.seats
    if held is None and not (takes_seat and len(own) < rules.seats_per_player):
        return _not_own("chip", request)
    if not amount:
        return None
    if view.phase != "betting":
        return _outside_betting(state, "chip")
    if rules.chips and amount not in rules.chips:
        why = f"there is no chip of {format_amount(amount)}"
        return _by_clause(state, Duty(False, "chips", "a chip that the table does not have", why, "chips"))
    if EXACT.add(view.bet_by(player), amount) > view.balances[player]:
        why = f"{player} has {format_amount(view.balances[player])}, with {format_amount(view.bet_by(player))} bet"
        return _by_clause(state, Duty(False, "balance", "chips beyond the balance", why))
    if held is None:
        return None
    others = {number: each for number, each in own.items() if number != seat}
    usual = (
        (bool(rules.chips) or not EXACT.remainder(amount, rules.min_bet))
        and state.surely_taken(EXACT.add(held.bet, amount))
        and len(state.period.chips[seat]) < _CHIPS_TAKEN_FOR_SURE
        and _covers_every_seat(state, player, others, EXACT.add(held.bet, amount))
    )
    return _by_clause(state, Duty(True, "extra-seat-bet" if held.extra else "own-seat"), usual)


def _lower(state: State, request: Request, own: dict[int, Held]) -> Duty | None:
    amount, held, least = Decimal(request["amount"]), own.get(request["seat"]), state.rules.min_bet
    if held is None:
        return _not_own("lower", request) if request["seat"] in state.view.seats else None
    if not amount or not held.bet:
        return None
    if state.view.phase != "betting":
        return _outside_betting(state, "lower")
    if held.extra and EXACT.subtract(held.bet, amount) < least:
        why = f"an extra seat carries at least {format_amount(least)}"
        return _by_clause(
            state, Duty(False, "extra-seat-minimum", "an extra seat lowered under the minimum", why)
        )
    return _by_clause(state, Duty(True, "extra-seat-bet"), held.extra and not EXACT.remainder(amount, least))


def _undo(state: State, request: Request, own: dict[int, Held]) -> Duty | None:
    has_chips = any(state.period.chips[seat] for seat, held in own.items() if not held.extra)
    return _by_clause(state, Duty(True, "main-seat"), has_chips and state.view.phase == "betting")


def _repeat(state: State, request: Request, own: dict[int, Held]) -> Duty | None:
    player = request["player"]
    last = state.last_bets.get(player)
    if (
        not last
        or state.view.phase != "betting"
        or state.idle[player].at_most
        or state.has_laid_a_bet(player)
    ):
        return None
    again = {seat: held._replace(bet=last.get(seat, held.bet)) for seat, held in own.items()}
    fits = last.keys() <= own.keys() and all(map(state.surely_taken, last.values()))
    return _by_clause(
        state, Duty(True, "repeat"), fits and _covers_every_seat(state, player, again, Decimal(0))
    )


def _confirm(state: State, request: Request, own: dict[int, Held]) -> Duty | None:
    sound = all(state.within_limits(held.bet) and state.surely_taken(held.bet) for held in own.values())
    due = bool(own) and sound and state.view.phase == "betting" and not state.is_uncovered(request["player"])
    return _by_clause(state, Duty(True, "confirm"), due)


_OF_THE_TABLE: dict[str, Callable[[State], Duty | None]] = {"wait": _wait, "start": _start, "open": _open}
_OF_A_PLAYER: dict[str, Callable[[State, Request, dict[int, Held]], Duty | None]] = {
    "sit": _sit,
    "leave": _leave,
    "chip": _chip,
    "lower": _lower,
    "undo": _undo,
    "cancel": _undo,
    "repeat": _repeat,
    "confirm": _confirm,
}
