"""The steps by which a scenario for the engine defines side bets of its own, whatever the profile has."""

import tomllib
from dataclasses import replace

from pydantic import ValidationError

from shoecert.core.paytables import PayLine, SideBetEntry, with_entries
from shoecert_engine import InputError
from shoecert_engine.settings import same_name
from shoecert_engine.side_bets import SideBet

from .state import State


def _define(state: State, bet: SideBet) -> None:
    state.for_the_engine("a table has only its profile's side bets")
    if state.rounds or state.draft.bets or state.has_players:
        raise InputError("a side bet is defined before the first bet")
    state.own_side_bets = (*(each for each in state.own_side_bets if not same_name(each.name, bet.name)), bet)
    state.rules = replace(state.rules, side_bets=state.own_side_bets)


def include(state: State, name: str) -> None:
    try:
        (paytable,) = with_entries((), [SideBetEntry(include=name)])
    except ValidationError:
        raise InputError(f"{name[:60]!r} cannot be the name of a side bet") from None
    _define(state, paytable.for_engine())


def line(state: State, name: str, cards: str, pays: str, conditions: str | None) -> None:
    bet = next((each for each in state.own_side_bets if same_name(each.name, name)), SideBet(name, cards, ()))
    if bet.cards != cards:
        raise InputError(f"this side bet is on {bet.cards}")
    try:
        given = tomllib.loads(f"line = {{ {conditions or ''} }}")["line"]
        added = PayLine.model_validate({"name": f"line {len(bet.lines) + 1}", **given, "pays": pays})
    except (tomllib.TOMLDecodeError, RecursionError):
        raise InputError('write the conditions as a profile does: same_suit = true, ranks = "K Q"') from None
    except ValidationError as error:
        problem = error.errors()[0]
        why = problem["msg"].removeprefix("Value error, ")
        raise InputError(": ".join((*map(str, problem["loc"]), why))) from None
    _define(state, replace(bet, lines=(*bet.lines, added.for_engine())))
