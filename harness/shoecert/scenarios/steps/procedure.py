"""What the steps on a dealer's procedure do: they change the rounds' event log, and have it audited."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import partial

from shoecert.judge.evidence import Remarks
from shoecert.judge.recorded import RecordedPlay
from shoecert.judge.rounds import house_procedure, procedure
from shoecert.judge.verdict import PASSED, RoundVerdict
from shoecert.scenarios.scenario import NotApplicable, StepFailed
from shoecert_drivers.logs.timeline import BET, BETS_CLOSED, CARD, CUT_CARD, DEALER, REVEAL
from shoecert_drivers.tables.simulated.shift import Move
from shoecert_engine import InputError
from shoecert_engine.cards import parse_card
from shoecert_engine.money import format_amount
from shoecert_engine.settings import parse_setting

from . import words
from .draft import Draft
from .event_log import SECOND, Change, LoggedRound, read_log, sound_log
from .state import State

# The steps have words of their own, since stored scenarios must outlive a change to the judge's.
BREACHES = {
    "a bet after betting closed": procedure.LATE_BET,
    "a bet after the first card": procedure.BET_AFTER_CARD,
    "cards out of order": procedure.OUT_OF_ORDER,
    "a card before its decision": procedure.CARD_UNASKED,
    "the hole card shown too soon": procedure.HOLE_SHOWN,
    "a dealer's draw too soon": procedure.DREW_EARLY,
    "a time-out too soon": procedure.TIMED_OUT_EARLY,
    "a wrong burn for a new shoe": house_procedure.WRONG_SHOE_BURN,
    "a wrong burn for a new dealer": house_procedure.WRONG_DEALER_BURN,
    "a round too deep in the shoe": house_procedure.TOO_DEEP,
    "a round too many after the cut card": house_procedure.PAST_CUT_CARD,
}
_NAMED: dict[str, Callable[[Move], bool]] = {
    "the close of betting": lambda move: move.event == BETS_CLOSED,
    "the first card": lambda move: move.event == CARD,
    "the dealer's first card": lambda move: move.event == CARD and move.seat == DEALER,
    "the reveal": lambda move: move.event == REVEAL,
}
EVENT = (
    rf"{'|'.join(_NAMED)}|the {words.CARD}"
    r"|the (?:bet|hit|stand|double|split|surrender|insurance) of seat [1-9][0-9]?"
)
_WHY = "no table is asked for an event log"


def house_sets(state: State, name: str, value: str) -> None:
    state.for_the_engine("a table has only its profile's settings")
    if state.rounds or state.draft.bets or state.has_players:
        raise InputError("the house sets its rules before the first bet")
    parsed = parse_setting(name, value)
    try:
        state.rules = state.rules.changed(**{name: parsed})
    except InputError as clash:
        raise NotApplicable(str(clash)) from None


def _change(state: State, change: Change) -> None:
    state.for_the_engine(_WHY)
    state.log_changes.append((len(state.rounds), state.step, change))
    state.unaudited = state.step


def timed(state: State, part: str | None, event: str, when: str, other: str) -> None:
    _change(state, partial(_retime, part, event, when, other))


def _retime(part: str | None, event: str, when: str, other: str, logged: LoggedRound) -> None:
    moves = logged.moves
    move, anchor = _find(moves, event), _find(moves, other)
    if move is anchor:
        raise InputError("these are one event")
    was_before = moves.index(move) < moves.index(anchor)
    if part:
        move = _part_of(move, Decimal(part))
    else:
        moves.remove(move)
    # At equal times the rows change places too, so that only the times can clear the dealer.
    goes_after = when == "after" or (when != "before" and was_before)
    moves.insert(moves.index(anchor) + goes_after, move)
    if when not in ("before", "after"):
        move.after, anchor.after = (0, anchor.after) if goes_after else (anchor.after, 0)


def _part_of(bet: Move, part: Decimal) -> Move:
    if bet.event != BET or not 0 < part < Decimal(bet.amount):
        raise InputError("only a bet has parts, and a part is above 0 and below the stake")
    bet.amount = format_amount(Decimal(bet.amount) - part)
    return replace(bet, amount=format_amount(part))


def _find(moves: list[Move], event: str) -> Move:
    """The first that fits, but a card must be the only one of its name."""
    _, name, *rest = event.split()
    if event in _NAMED:
        found = list(filter(_NAMED[event], moves))
    elif rest:
        action = "insure" if name == "insurance" else name
        found = [move for move in moves if move.seat == rest[-1] and action in (move.event, move.action)]
    else:
        found = [move for move in moves if move.event == CARD and move.card == parse_card(name)]
        if len(found) > 1:
            raise InputError(f"the round has {event} more than once: give each a suit of its own")
    if not found:
        raise InputError(f"{event} is not in this round's log")
    return found[0]


def timed_out(state: State, seat: str, seconds: str) -> None:
    def change(logged: LoggedRound) -> None:
        move = next((move for move in logged.moves if move.timed_out and move.seat == seat), None)
        if move is None:
            raise InputError(f"seat {seat} does not time out in this round")
        move.after = int(Decimal(seconds) * SECOND)

    _change(state, change)


def burned(state: State, changed: str | None, count: str) -> None:
    def change(logged: LoggedRound) -> None:
        logged.new_shoe, logged.new_dealer = (each in (changed or "") for each in ("shoe", "dealer"))
        logged.burned = 0 if count == "no" else int(count)

    _change(state, change)


def cut_card(state: State) -> None:
    def change(logged: LoggedRound) -> None:
        first = _find(logged.moves, "the first card")
        logged.moves.insert(logged.moves.index(first) + 1, Move(CUT_CARD, after=SECOND))

    _change(state, change)


def audit_finds(state: State, breach: str | None) -> None:
    """Every round must pass, but for this one breach in the last."""
    *earlier, last = verdicts = _audited(state)
    for number, verdict in enumerate(earlier if breach else verdicts, 1):
        if verdict.status != PASSED:
            raise StepFailed(state.step, f"in round {number}, {_told(verdict)}")
    if breach is None:
        return
    if [(each.kind, each.cause) for each in last.differences] != [(procedure.PROCEDURE, BREACHES[breach])]:
        raise StepFailed(state.step, f"in round {len(verdicts)}, {_told(last)}")
    topic, topics = last.differences[0].topic, state.scenario.topics
    if topic and topics and topic not in topics:
        raise StepFailed(
            state.step, f"the finding cites the topic {topic}, and the scenario is not tagged with it"
        )


def _audited(state: State) -> list[RoundVerdict]:
    state.for_the_engine(_WHY)
    if state.has_players:
        raise InputError("the rounds of a betting scenario are not audited: begin with 'seat 1 stakes 10'")
    if state.draft != Draft() or not state.rounds:
        state.end_round()
    log = sound_log(state.rules, state.rounds)
    for place, step, change in state.log_changes:
        if place == len(log):
            raise StepFailed(
                step, "it is in no round: give it one with a step such as 'Given seat 1 stakes 10'"
            )
        try:
            change(log[place])
        except InputError as error:
            raise StepFailed(step, str(error)) from None
    state.unaudited = None
    entries = read_log(log)
    verdicts = list(RecordedPlay(lambda: entries, None, (None, None)).judge(state.rules, Remarks()))
    if len(verdicts) != len(log):
        raise StepFailed(state.step, f"the audit reads {len(verdicts)} of the {len(log)} rounds")
    return verdicts


def _told(verdict: RoundVerdict) -> str:
    if verdict.differences:
        return "; ".join(each.text for each in verdict.differences)
    return (
        f"the audit checks nothing: {verdict.why_unchecked.text}"
        if verdict.why_unchecked
        else "it finds no breach"
    )
