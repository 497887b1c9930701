"""Each wager of a logged round, beside what it was due."""

from collections.abc import Iterator
from decimal import Decimal

from shoecert.judge.rounds.logged_party import judged_behind, judged_side_bets
from shoecert.judge.rounds.other_wagers import OtherWagers, on_hands, refunds_behind
from shoecert.judge.rounds.wagers import compare_wagers, is_paid, staked_by
from shoecert_drivers.logs.records import BET_BEHIND, SIDE_BET, RoundRecord, SeatRecord, WagerRecord
from shoecert_engine.hands import Seat
from shoecert_engine.money import format_amount
from shoecert_engine.sequence import Deal
from shoecert_engine.settings import Rules
from shoecert_engine.side_bets import LOST

from .holders import Holder, backer_holder, side_bet_holder
from .model import Wager

_Due = tuple[str, Decimal | None, Decimal | None]
"""The outcome, the stake and the return."""
_NOT_CHECKED: _Due = ("not checked", None, None)


def wagers_of(rules: Rules, record: RoundRecord, deal: Deal | None) -> list[Wager]:
    """`deal` is the round by the rules, with those seats that could be replayed."""
    if record.void is not None:
        return [wager for told in record.seats for wager in _in_a_void(rules, told)]
    seats = {seat.number: seat for seat in deal.seats} if deal else {}
    logged = {told.seat: told for told in record.seats}
    unjudged = OtherWagers(deal, record.any_ten).compare(logged).unjudged if deal else []
    wrong = {difference.seat for difference in compare_wagers(deal, logged)} if deal else set()
    wagers: list[Wager] = []
    for told in record.seats:
        seat = seats.get(told.seat)
        wagers += _main_game(told, seat, is_right=told.seat not in wrong)
        due = dict(_other_dues(rules, told, seat)) if seat else {}
        due |= dict.fromkeys(map(id, unjudged), _NOT_CHECKED)
        wagers += (
            _held(_wager(told, name, bet, due.get(id(bet), _NOT_CHECKED)), number, holder)
            for name, bet, number, holder in _others(told)
        )
    return wagers


def _wager(seat: SeatRecord, name: str, told: WagerRecord, due: _Due, hand: int | None = None) -> Wager:
    stake_due, paid, returned = (
        None if a is None else format_amount(a) for a in (due[1], told.returned, due[2])
    )
    return Wager(
        seat=seat.seat,
        hand=hand,
        wager=name,
        outcome=due[0],
        stake=format_amount(told.stake),
        stake_due=stake_due,
        paid=paid,
        due=returned,
        currency=seat.currency,
        player=seat.player,
    )


def _held(wager: Wager, number: int, holder: Holder) -> Wager:
    wager.number, wager.player, wager.currency = number, holder.player, holder.currency
    return wager


def _main_game(told: SeatRecord, seat: Seat | None, *, is_right: bool) -> Iterator[Wager]:
    for place, logged in enumerate(told.hands):
        due = _NOT_CHECKED
        if seat and not logged.outside_rules:
            hand = seat.hands[place]
            # Where the rules allow more than one payment, the table's own is the one that was due.
            allowed = logged.returned is not None and (
                is_right or is_paid(hand, hand.returned, logged.returned)
            )
            due = hand.result.replace("-", " "), hand.stake, logged.returned if allowed else hand.returned
        yield _wager(told, "hand", WagerRecord(logged.stake, logged.returned), due, place + 1)
    if told.insurance:
        yield _wager(told, "insurance", told.insurance, _insurance(seat) if seat else _NOT_CHECKED)
    if told.returned is not None:
        due = _NOT_CHECKED
        if seat and not any(hand.outside_rules for hand in told.hands):
            due = "", seat.staked, told.returned if is_right else seat.returned
        yield _wager(told, "in all", WagerRecord(staked_by(told), told.returned), due)


def _insurance(seat: Seat) -> _Due:
    if seat.insured is None:
        return "not on offer", None, None
    return "win" if seat.insurance_returned else "lose", seat.insured, seat.insurance_returned


def _others(told: SeatRecord) -> Iterator[tuple[str, WagerRecord, int, Holder]]:
    for number, bet in enumerate(told.side_bets, 1):
        yield f"{SIDE_BET} {bet.name}".strip(), bet, number, side_bet_holder(told, bet)
    for number, bet in enumerate(told.behind, 1):
        yield BET_BEHIND, bet, number, backer_holder(told, number)
        if bet.insurance:
            yield "insurance behind", bet.insurance, number, backer_holder(told, number)


def _other_dues(rules: Rules, told: SeatRecord, seat: Seat) -> Iterator[tuple[int, _Due]]:
    """By the `id` of each record, since two bets may be alike."""
    for wager, bet in zip(seat.side_bets, judged_side_bets(rules, told), strict=False):
        line = wager.line or LOST
        yield id(bet), ("lose" if line is LOST else f"{line.name}, {line.odds}", wager.stake, wager.returned)
    for (_, backer), bet in zip(seat.backers, judged_behind(told), strict=False):
        due = on_hands(backer)
        due = (
            bet.returned if bet.returned is not None and is_paid(backer.hands[0], due, bet.returned) else due
        )
        yield id(bet), (" and ".join(hand.result.replace("-", " ") for hand in backer.hands), bet.stake, due)
        yield id(bet.insurance), _insurance(backer)


def _in_a_void(rules: Rules, told: SeatRecord) -> Iterator[Wager]:
    def refund(name: str, bet: WagerRecord, is_checked: object = True, hand: int | None = None) -> Wager:
        return _wager(told, name, bet, ("void", bet.stake, bet.stake) if is_checked else _NOT_CHECKED, hand)

    for place, hand in enumerate(told.hands, 1):
        yield refund("hand", WagerRecord(hand.stake, hand.returned), not hand.outside_rules, place)
    if told.insurance:
        yield refund("insurance", told.insurance)
    if told.returned is not None:
        yield refund("in all", WagerRecord(staked_by(told), told.returned))
    for name, bet, number, holder in _others(told):
        if any(bet is each for each in told.side_bets):
            wager = refund(name, bet, rules.side_bet(bet.name))
        elif name == BET_BEHIND and rules.bet_behind != "unchecked":
            stakes = refunds_behind(rules, told, bet)
            wager = _wager(
                told, name, bet, ("void", bet.stake, bet.returned if bet.returned in stakes else stakes[0])
            )
        else:
            wager = refund(name, bet, rules.bet_behind != "unchecked")
        yield _held(wager, number, holder)
