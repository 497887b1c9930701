"""What a table says that each player staked in a round, and got back."""

from dataclasses import dataclass, field
from decimal import Decimal

from shoecert.core.reasons import Reason, blocking
from shoecert.judge.rounds.other_wagers import NO_CHOICE, NO_RETURN
from shoecert.judge.rounds.wagers import returned_to, staked_by
from shoecert_drivers.logs.records import (
    ADDED_STAKES,
    DECISIONS,
    MONEY,
    RoundRecord,
    SeatRecord,
    WagerRecord,
    doubled_hands,
    staked_behind,
)
from shoecert_drivers.logs.timeline import BET, PAYOUT
from shoecert_engine.cards import POINTS
from shoecert_engine.hands import DOUBLE, FOLLOWS_ALL, SPLIT
from shoecert_engine.money import EXACT, ZERO, add
from shoecert_engine.settings import Rules

NO_MONEY = blocking(
    "ledger-needs-money", "the log has no money to hold the ledger to", "Export the stakes and the returns."
)
_NO_RETURN = NO_RETURN(wager="a wager, so its credit cannot be checked")


@dataclass(slots=True)
class Due:
    """One seat's own wagers, or one side bet, or one bet behind."""

    player: str | None
    currency: str | None
    seat: int
    staked: Decimal | None
    """None where the log does not say, as is `returned`."""
    returned: Decimal | None
    may_be_more: bool = False
    """Whether a log with no decisions could hide a double or insurance here."""


@dataclass(slots=True)
class Dues:
    wagers: list[Due] = field(default_factory=list)
    handed_back: list[Decimal] | None = None
    """By seat, the bets that were never played. None for a log that does not show such bets."""
    resettled: bool = False
    """Payments may have been taken back, so only the net counts."""
    unknown: Reason | None = None
    """Why an amount is None, or why there are no wagers."""

    @property
    def names_players(self) -> bool:
        return all(due.player for due in self.wagers)


def dues_of(record: RoundRecord, rules: Rules) -> Dues:
    if MONEY in record.lacks:
        return Dues(unknown=NO_MONEY)
    dues = Dues([], _handed_back(record), record.resettled is not None)
    for seat in record.seats:
        dues.wagers.append(_on_the_seat(record, seat))
        for bet in seat.side_bets:
            owner, currency = bet.player or seat.player, bet.currency or seat.currency
            dues.wagers.append(Due(owner, currency, seat.seat, bet.stake, _returned(bet)))
        dues.wagers += (_behind(rules, seat, bet) for bet in seat.behind)
    for due in dues.wagers:
        if due.staked is None or due.returned is None:
            dues.unknown = NO_CHOICE if due.staked is None else _NO_RETURN
    return dues


def _on_the_seat(record: RoundRecord, seat: SeatRecord) -> Due:
    staked = staked_by(seat)
    if record.void is not None:
        # A void round need not list the hands that its splits made.
        by_actions = staked_behind(seat.stake, FOLLOWS_ALL, _doubled(seat))
        staked = max(staked, EXACT.add(by_actions, seat.insurance.stake if seat.insurance else ZERO))
    known = seat.returned is not None or seat.insurance is None or _returned(seat.insurance) is not None
    due = Due(seat.player, seat.currency, seat.seat, staked, returned_to(seat) if known else None)
    if DECISIONS in record.lacks:
        may_double = ADDED_STAKES in record.lacks and any(len(hand.cards) > 2 for hand in seat.hands)
        ace_up = any(POINTS[card] == 1 for card in record.dealer[:1])
        due.may_be_more = may_double or (ace_up and seat.insurance is None)
    return due


def _behind(rules: Rules, seat: SeatRecord, bet: WagerRecord) -> Due:
    choices: list[tuple[str, ...]] = [(), (DOUBLE,), (SPLIT,), FOLLOWS_ALL]
    if bet.follows is not None or rules.bet_behind not in ("chooses", "unchecked"):
        choices = [FOLLOWS_ALL if bet.follows is None else bet.follows]
    stakes = {staked_behind(bet.stake, follows, _doubled(seat)) for follows in choices}
    insurance = bet.insurance or WagerRecord(ZERO, ZERO)
    staked = EXACT.add(stakes.pop(), insurance.stake) if len(stakes) == 1 else None
    on_hands, on_insurance = _returned(bet), _returned(insurance)
    returned = None if on_hands is None or on_insurance is None else EXACT.add(on_hands, on_insurance)
    return Due(bet.player, bet.currency or seat.currency, seat.seat, staked, returned)


def _doubled(seat: SeatRecord) -> list[bool]:
    return doubled_hands(seat.stake, [(hand.stake, hand.actions) for hand in seat.hands])


def _returned(bet: WagerRecord) -> Decimal | None:
    return ZERO if bet.returned is None and not bet.stake else bet.returned


def _handed_back(record: RoundRecord) -> list[Decimal] | None:
    money = [event for event in record.timeline if event.amount is not None]
    if not any(event.event == PAYOUT for event in money):
        return None
    unplayed = {event.seat for event in money} - {seat.seat for seat in record.seats}
    return [add(e.amount or ZERO for e in money if e.seat == seat and e.event == BET) for seat in unplayed]
