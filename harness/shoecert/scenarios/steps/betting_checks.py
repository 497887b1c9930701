"""What the Then steps of betting do: each looks at the table."""

from shoecert.scenarios.scenario import NotApplicable
from shoecert_engine import InputError, Table
from shoecert_engine.money import EXACT, ZERO, format_amount
from shoecert_engine.table import HeldSeat

from . import betting_words
from .draft import Untrue
from .state import State


def _held(table: Table, seat: int) -> HeldSeat | None:
    return next((held for held in table.seats if held.seat == seat), None)


def holder(state: State, seats: str, player: str | None, role: str | None) -> None:
    def verify(table: Table) -> None:
        for seat in betting_words.seats(seats):
            held = _held(table, seat)
            if held is None:
                if player:
                    raise Untrue(f"seat {seat} is free")
            elif held.player != player or (role and held.extra != ("extra" in role)):
                as_what = "an extra seat" if held.extra else "the main seat"
                raise Untrue(f"seat {seat} is held by {held.player} as {as_what}")

    state.at_table(verify)


def bet(state: State, seats: str, standing: str | None, amount: str | None) -> None:
    expected = betting_words.amount(state.rules, amount) if amount else ZERO

    def verify(table: Table) -> None:
        for seat in betting_words.seats(seats):
            held = _held(table, seat)
            if held is None:
                raise Untrue(f"seat {seat} is free")
            if held.bet != expected or (standing and held.confirmed != (standing == "confirmed ")):
                kind = "a confirmed" if held.confirmed else "an unconfirmed" if standing else "a"
                found = f"{kind} bet of {format_amount(held.bet)}" if held.bet else "no bet"
                raise Untrue(f"seat {seat} has {found}")
            if held.confirmed and not held.bet:
                raise Untrue(f"seat {seat} has no bet, yet is shown as confirmed")

    state.at_table(verify)


def balance(state: State, player: str, amount: str) -> None:
    rules, session = state.rules, state.session
    expected = betting_words.amount(rules, amount)
    if player not in session.balances:
        raise InputError(f"no step gives {player} a balance")
    played = session.rounds or session.dealt_by
    if played and "minimum" in amount and EXACT.remainder(rules.min_bet, rules.payout_unit):
        raise NotApplicable("needs min_bet to be a multiple of payout_unit, so that no win is rounded")

    def verify(table: Table) -> None:
        if table.balances[player] != expected:
            raise Untrue(f"the balance is {format_amount(table.balances[player])}")

    state.at_table(verify)


def warned(state: State, player: str, negated: str | None) -> None:
    def verify(table: Table) -> None:
        if player not in state.session.warned:
            raise Untrue(f"{player} has taken no seat")
        if state.session.warned[player] == bool(negated):
            raise Untrue(f"{player} is {'' if negated else 'not '}warned")

    state.at_table(verify)


def playing(state: State, seats: str | None) -> None:
    def verify(table: Table) -> None:
        if table.phase in ("betting", "closed"):
            raise Untrue("the round has not been dealt")
        found = sorted(bet.seat for bet in table.round.bets) if table.round else []
        if found != sorted(betting_words.seats(seats or "")):
            raise Untrue(
                f"the seats that play are {', '.join(map(str, found))}" if found else "no seat plays"
            )

    state.at_table(verify)


def betting(state: State, closed: str | None, left: str | None) -> None:
    def verify(table: Table) -> None:
        if (table.phase == "betting") == bool(closed):
            raise Untrue(f"betting is {'open' if closed else 'closed'}")
        if closed and table.seconds_left is not None:
            raise Untrue(f"the timer still shows {table.seconds_left} seconds")
        if left:
            seconds = state.rules.betting_seconds if left == "the full time" else int(left.split()[0])
            if (table.seconds_left or 0) != seconds:
                raise Untrue(f"{table.seconds_left or 'no'} seconds are left")

    state.at_table(verify)
