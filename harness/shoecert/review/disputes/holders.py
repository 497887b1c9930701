"""Whose wager each finding is about. A finding keeps no player's id, so it is taken from the round."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shoecert.core.result import Finding
from shoecert.judge.difference import Difference
from shoecert.judge.verdict import RoundVerdict
from shoecert_drivers.logs.records import BET_BEHIND, RoundRecord, SeatRecord, WagerRecord


class Holder(NamedTuple):
    player: str | None = None
    currency: str | None = None
    place: str = ""
    """Where one with no id played, such as `seat 3`. Empty for a player who has an id."""


def seat_holder(seat: SeatRecord) -> Holder:
    return Holder(seat.player, seat.currency, "" if seat.player else f"seat {seat.seat}")


def side_bet_holder(seat: SeatRecord, bet: WagerRecord) -> Holder:
    own = Holder(bet.player) if bet.player else seat_holder(seat)
    return own._replace(currency=bet.currency or seat.currency)


def backer_holder(seat: SeatRecord, number: int) -> Holder:
    """Never the seat's player, even where the backer has no id."""
    bet = seat.behind[number - 1]
    place = "" if bet.player else f"{BET_BEHIND} {number} on seat {seat.seat}"
    return Holder(bet.player, bet.currency or seat.currency, place)


def holders_in(record: RoundRecord) -> Iterator[Holder]:
    for seat in record.seats:
        yield seat_holder(seat)
        yield from (side_bet_holder(seat, bet) for bet in seat.side_bets)
        yield from (backer_holder(seat, number) for number in range(1, len(seat.behind) + 1))


def holder_of(record: RoundRecord, about: Finding | Difference) -> Holder:
    if isinstance(about, Difference) and about.player:
        return Holder(about.player, about.currency)
    seat = next((each for each in record.seats if each.seat == about.seat), None)
    if seat is None:
        currencies = {holder.currency for holder in holders_in(record)}
        return Holder(currency=currencies.pop() if len(currencies) == 1 else None)
    if about.wager is None or about.wager_number is None:
        return seat_holder(seat)
    bets = seat.behind if about.wager == BET_BEHIND else seat.side_bets
    if about.wager_number > len(bets):
        return Holder()  # Only a resettlement has this bet.
    if about.wager == BET_BEHIND:
        return backer_holder(seat, about.wager_number)
    return side_bet_holder(seat, bets[about.wager_number - 1])


def holders_of(verdict: RoundVerdict, findings: Sequence[Finding]) -> list[Holder]:
    """One for each of a round's stored findings."""
    if not isinstance(record := verdict.entry, RoundRecord):
        return [Holder()] * len(findings)
    # A ledger's finding names only a seat, which a player shares with its backers.
    in_wallets = (each for each in verdict.differences if each.kind == "wallet")
    return [holder_of(record, next(in_wallets, each) if each.kind == "wallet" else each) for each in findings]
