"""Plays a drafted round from its shoe as a table would, and tries each check at its moment."""

from collections import deque
from contextlib import suppress

from shoecert.scenarios.scenario import StepFailed
from shoecert.scenarios.script import Act, BehindScript, RoundScript, SeatScript, SideBetScript
from shoecert_engine import Refused, Round, Rules
from shoecert_engine.hands import DECLINE
from shoecert_engine.money import format_amount

from .draft import Check, Draft, Moment, Move, Untrue, turn_of
from .stacking import Stack, stack


def play(rules: Rules, draft: Draft) -> RoundScript:
    if not draft.bets:
        raise StepFailed(None, "a round has no bet: give it a step such as 'Given seat 1 stakes 10'")
    for event in draft.events:
        if event.seat is not None and event.seat not in draft.bets:
            raise StepFailed(event.step, f"seat {event.seat} has no bet in this round")
    if draft.shoe is None and not draft.dealer:
        raise StepFailed(
            None, "no step names the dealer's cards, such as 'the dealer shows 9 over a hidden 7'"
        )
    stacked = stack(rules, draft)
    try:
        round_ = Round(rules, [bet for bet, _ in draft.bets.values()], stacked.cards)
    except Refused as refused:
        raise StepFailed(None, refused.reason) from None
    acts = walk(round_, draft, stacked.moves)
    return _script(round_, draft, stacked, acts)


def walk(round_: Round, draft: Draft, moves: list[Move]) -> list[Act]:
    acts: list[Act] = []
    pending = [event for event in draft.events if isinstance(event, Check) or event in moves]
    to_play = deque(moves)
    while True:
        while to_play and to_play[0].unwritten:
            _make(round_, to_play.popleft(), acts)
        for check in [event for event in pending if isinstance(event, Check)]:
            if _is_due(round_, check, pending[: pending.index(check)]):
                pending.remove(check)
                _verify(round_, check, acts)
        if not to_play:
            break
        move = to_play.popleft()
        for earlier in pending[: pending.index(move)]:
            if isinstance(earlier, Check) and earlier.moment is Moment.TABLE:
                raise StepFailed(
                    earlier.step, f"seat {move.seat} has a turn ({move.action}) before this point"
                )
        pending.remove(move)
        _make(round_, move, acts)
    if round_.turn:
        raise StepFailed(None, f"the round is unfinished: it is the turn of seat {round_.turn.seat}")
    return acts


def _make(round_: Round, move: Move, acts: list[Act]) -> None:
    acts.append(_act(round_, move.seat, move.action, move.step.line))
    round_.act(move.action, move.seat)


def _is_due(round_: Round, check: Check, earlier: list[Move | Check]) -> bool:
    turn = round_.turn
    if turn is None:
        return True
    unplayed = {event.seat for event in earlier if isinstance(event, Move)}
    if check.moment is Moment.TABLE:
        return not unplayed
    if check.moment is Moment.END or check.seat is None or check.seat in unplayed:
        return False
    order = [seat.number for seat in round_.deal.seats]
    passed = DECLINE not in turn.offered and order.index(turn.seat) > order.index(check.seat)
    return turn.seat == check.seat or passed


def _verify(round_: Round, check: Check, acts: list[Act]) -> None:
    try:
        check.verify(round_)
    except Untrue as untrue:
        raise StepFailed(check.step, str(untrue)) from None
    if check.attempt and check.seat:
        acts.append(_act(round_, check.seat, check.attempt, check.step.line))
        with suppress(Refused):
            round_.act(check.attempt, check.seat)
            raise StepFailed(check.step, "it is accepted")


def _act(round_: Round, seat: int, action: str, line: int) -> Act:
    turn, refused = turn_of(round_, seat), round_.refusal(action, seat)
    return Act(
        seat=seat,
        action=action,
        hand=turn.hand if turn else None,
        offered=turn.offered if turn else (),
        refused=refused.topic if refused else None,
        setting=refused.setting if refused else None,
        line=line,
    )


def _script(round_: Round, draft: Draft, stacked: Stack, acts: list[Act]) -> RoundScript:
    deal = round_.deal
    seats = tuple(
        SeatScript(
            seat=seat.number,
            stake=format_amount(seat.stake),
            player=seat.player,
            cards=tuple(stacked.by_seat[seat.number]),
            hands=tuple(tuple(hand.cards) for hand in seat.hands),
            decisions=tuple(move.action for move in stacked.moves if move.seat == seat.number),
            net=format_amount(seat.net),
            side_bets=tuple(
                SideBetScript(name=each.bet.name, stake=format_amount(each.stake)) for each in seat.side_bets
            ),
            behind=tuple(
                BehindScript(
                    player=each.player or "",
                    stake=format_amount(each.stake),
                    follows=each.follows,
                    insures=each.insures,
                )
                for each, _ in seat.backers
            ),
        )
        for seat in deal.seats
    )
    return RoundScript(
        cards=tuple(deal.drawn),
        seats=seats,
        dealer=tuple(deal.dealer.cards),
        dealer_would_draw=tuple(stacked.would_draw),
        acts=tuple(acts),
        settings_used=tuple(sorted(deal.settings_used)),
        fixed_seating=draft.fixed_seating,
    )
