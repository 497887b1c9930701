"""Compares a table's view of the betting with the engine's."""

from decimal import Decimal

from shoecert.judge.difference import Difference
from shoecert_drivers.tables.replies import SeatView, TableView
from shoecert_engine.money import EXACT, format_amount


def view_difference(due: TableView, told: TableView, after: str) -> Difference | None:
    def differs(
        kind: str, cause: str, what: str, expected: str, observed: str, seat: int | None = None
    ) -> Difference:
        text = f"after {after}, {what} {observed}, but {expected} was due"
        return Difference(kind, None, cause, text, expected, observed, seat)

    if told.phase != due.phase:
        return differs("decision", "betting open or closed wrongly", "the phase was", due.phase, told.phase)
    if told.seconds_left != due.seconds_left:
        left = _amount(due.seconds_left), _amount(told.seconds_left)
        return differs("decision", "the time left to bet", "the seconds left were", *left)
    for number in sorted({seat.seat for seat in (*due.seats, *told.seats)}):
        expected, observed = _seat(due.seats, number), _seat(told.seats, number)
        if expected != observed:
            same_holder = _holders(due.seats, number) == _holders(told.seats, number)
            kind, cause = ("stake", "a bet on the table") if same_holder else ("decision", "who holds a seat")
            return differs(kind, cause, "the seat was", expected, observed, number)
    for player, balance in due.balances.items():
        if (shown := told.balances.get(player)) != balance:
            wrong = differs(
                "payout", "a balance", f"the balance of {player} was", _amount(balance), _amount(shown)
            )
            return wrong._replace(overpaid=None if shown is None else EXACT.subtract(shown, balance))
    return None


def _amount(amount: Decimal | None) -> str:
    return "none" if amount is None else format_amount(amount)


def _holders(seats: list[SeatView], number: int) -> list[tuple[str, bool]]:
    return [(seat.player, seat.extra) for seat in seats if seat.seat == number]


def _seat(seats: list[SeatView], number: int) -> str:
    holders = [
        f"{seat.player}'s{' extra seat' * seat.extra} with {format_amount(seat.bet)}{' confirmed' * seat.confirmed}"
        for seat in seats
        if seat.seat == number
    ]
    return " and ".join(holders) or "empty"
