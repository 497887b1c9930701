"""The steps that try a request: one that the table must refuse, or one that it may answer either way."""

from typing import Any

from shoecert_engine import InputError, Table
from shoecert_engine.money import format_amount

from . import betting_words
from .draft import Untrue
from .play_steps import decline_unwritten
from .state import State

_OPS = {"sit": "sit", "leave": "leave", "bet": "chip", "put": "chip", "lower": "lower"}


def attempt(state: State, request: dict[str, Any], *, is_refused: bool) -> None:
    step = state.step
    if not is_refused:
        state.session.open_lines.add(step.line)

    def send(table: Table) -> None:
        if state.session.send(step, **request)["ok"] and is_refused:
            raise Untrue("it is accepted")

    state.at_table(send)


def refused(state: State, **parts: str | None) -> None:
    attempt(state, _request(state, **parts), is_refused=True)


def tried(state: State, **parts: str | None) -> None:
    attempt(state, _request(state, **parts), is_refused=False)


def decision(state: State, seat: str, action: str) -> None:
    if not state.step_by_step:
        raise InputError("add 'and is refused', or deal the round with 'the dealer deals from a shoe of'")
    attempt(state, {"op": "act", "seat": int(seat), "action": action}, is_refused=False)
    decline_unwritten(state)


def _request(
    state: State,
    player: str | None,
    duty: str | None,
    button: str | None,
    way: str | None,
    moved: str | None,
    verb: str | None,
    chip: str | None,
    seat: str | None,
    by: str | None,
) -> dict[str, Any]:
    rules = state.rules
    if (verb == "lower") != (by is not None):
        raise InputError("'by' and an amount go with 'lower', and with nothing else")
    if duty == "deal":
        # Enough to deal with, so that a lack of cards is never the reason for the refusal.
        return {"op": "start", "round": "0", "cards": ["T"] * (2 * rules.seats + 2)}
    if duty:
        return {"op": "open"}
    if moved:
        return transfer_request(state, player, way == "withdraw", moved)
    request: dict[str, Any] = {"op": _OPS[verb.split()[0]] if verb else button, "player": player}
    if seat:
        (request["seat"],) = betting_words.seats(seat)
    if size := chip or by:
        request["amount"] = format_amount(betting_words.amount(rules, size))
    elif verb == "bet on":
        request["amount"] = format_amount(min(rules.chips, default=rules.min_bet))
    return request


def transfer_request(state: State, player: str | None, withdraws: bool, amount: str) -> dict[str, Any]:
    size = betting_words.amount(state.rules, amount)
    return {
        "op": "transfer",
        "player": player,
        "amount": format_amount(size.copy_negate() if withdraws else size),
    }
