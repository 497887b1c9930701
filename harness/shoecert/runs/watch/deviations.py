"""How a round that was played differs from the one that was planned."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from shoecert.judge.shoe.pairing import UNREAD
from shoecert.scenarios.planning.model import PlannedBacker, PlannedBet, PlannedRound
from shoecert.scenarios.planning.packets import replay
from shoecert_drivers.logs.records import RoundRecord, SeatRecord, WagerRecord, record_of
from shoecert_engine.cards import Card, same_card
from shoecert_engine.hands import DECLINE, INSURE, STAND, TIME_OUT
from shoecert_engine.money import format_amount, parse_amount
from shoecert_engine.settings import Rules


def stack_deviation(planned: PlannedRound, drawn: Sequence[Card]) -> str | None:
    for position, (card, due) in enumerate(zip(drawn, planned.cards, strict=False), 1):
        if card != UNREAD and not same_card(card, due):
            return f"card {position} of packet {planned.round} came as {card}, and the plan has {due}"
    return None


def script_deviation(planned: PlannedRound, record: RoundRecord, rules: Rules) -> str | None:
    """How the seats departed from the script, if they did."""
    seats, bets = {seat.seat: seat for seat in record.seats}, {bet.seat: bet for bet in planned.bets}
    if seats.keys() != bets.keys():
        return f"seats {_named(sorted(seats))} played, and the plan has {_named(sorted(bets))}"
    for number, seat in seats.items():
        if seat.stake != parse_amount(bets[number].stake):
            return f"seat {number} staked {format_amount(seat.stake)}, and the plan has {bets[number].stake}"
        if other := next(_other_wagers(bets[number], seat, rules), None):
            return f"seat {number} {other}"
        due = _decisions_due(planned, number, rules)
        if (made := _decisions(seat, with_time_outs=TIME_OUT in due)) != due:
            deviation = (
                f"seat {number} played {_named(made or [STAND])}, and the plan has {_named(due or [STAND])}"
            )
            return (
                f"{deviation} (or the table ended the hand too soon)" if len(made) < len(due) else deviation
            )
    return None


def _other_wagers(planned: PlannedBet, seat: SeatRecord, rules: Rules) -> Iterator[str]:
    placed = [(rules.side_bet(bet.name), bet.stake) for bet in seat.side_bets if bet.stake]
    for due in planned.side_bets:
        bet, stake = rules.side_bet(due.name), Decimal(due.stake)
        if (bet, stake) in placed:
            placed.remove((bet, stake))
        else:
            staked = next((format_amount(other) for each, other in placed if each is bet), "nothing")
            yield f"staked {staked} on {due.name}, and the plan has {due.stake}"
    for bet, stake in placed:
        if bet:
            yield f"staked {format_amount(stake)} on {bet.name}, which the plan does not have"
    behind = list(seat.behind)
    for backer in planned.behind:
        if found := next((each for each in behind if _is_backer(each, backer, rules)), None):
            behind.remove(found)
        else:
            yield f"has no bet behind of {backer.stake} with the choices that the plan gives {backer.player}"


def _is_backer(logged: WagerRecord, planned: PlannedBacker, rules: Rules) -> bool:
    """Tables name their players as they like."""
    due = planned.backing
    chose = rules.bet_behind != "chooses" or logged.follows is None or {*logged.follows} == {*due.follows}
    return chose and (logged.stake, logged.insurance is not None) == (due.stake, due.insures)


def _decisions_due(planned: PlannedRound, number: int, rules: Rules) -> list[str]:
    due = [t.action for t in planned.actions if t.seat == number and t.action not in (STAND, DECLINE)]
    if TIME_OUT in due and (deal := replay(rules, planned)):
        # A log has the table's decisions among the player's.
        seat = next(seat for seat in record_of(deal).seats if seat.seat == number)
        return _decisions(seat, with_time_outs=True)
    return due


def _decisions(seat: SeatRecord, *, with_time_outs: bool) -> list[str]:
    taken = [
        action
        for hand in seat.hands
        for action in (*hand.actions, *[TIME_OUT] * (with_time_outs and hand.timed_out))
        if action != STAND
    ]
    return [INSURE, *taken] if seat.insurance else taken


def _named(items: Sequence[object]) -> str:
    return ", ".join(map(str, items)) or "none"
