"""Judges the record with which a table ends a round."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from shoecert.judge.difference import Difference
from shoecert.judge.rounds.replay import Replay, replay
from shoecert.judge.shoe.faults import listed
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.logs.records import (
    BET_BEHIND,
    BadRecord,
    HandRecord,
    RoundRecord,
    SeatRecord,
    record_of,
)
from shoecert_drivers.tables.wagers import bets_in
from shoecert_engine.cards import Card, same_card
from shoecert_engine.errors import InputError
from shoecert_engine.hands import EVEN_MONEY, STAND, TIME_OUT
from shoecert_engine.money import EXACT, format_amount
from shoecert_engine.round import Round
from shoecert_engine.sequence import Deal
from shoecert_engine.settings import Rules

from .placed_wagers import as_placed
from .player import Request

MISDEALT = "cards that went to the wrong hands"


class Judged(NamedTuple):
    differences: list[Difference]
    record: RoundRecord | None = None
    replay: Replay | None = None


def judge_record(
    rules: Rules,
    dealt: Request,
    data: Request,
    shown_as: RoundRecord,
    engine: Round | None,
    *,
    offers_bind: bool,
    players: Collection[str] = (),
) -> Judged:
    """`dealt` is the request that began the round, and `engine` its round if the table kept in step with it.

    `offers_bind` is false if a balance kept a seat from insuring, so that a record may go either way on the offer.
    """
    try:
        record = parse_round(data | {"round": shown_as.round}, shown_as.source)
    except InputError as error:
        record = BadRecord(shown_as.source, str(error))
    if isinstance(record, BadRecord):
        return _unreadable(record.problem)
    if record.void is not None:
        return _unreadable(f"the table voided it ({record.void})")
    is_deal = "bets" in dealt
    judged, misplaced = as_placed(rules, bets_in(dealt) if is_deal else (), record)
    if engine and rules.side_bets:
        judged = _with_suits(judged, engine.deal)
    replayed = replay(rules, judged)
    if misplaced:
        replayed.doubt = None  # It would be about a wager that has its finding.
    if wrong_cards := misdealt(replayed, dealt["cards"]):
        # With other cards the turns differ too, and that is the same fault.
        return Judged([wrong_cards], record, replayed)
    found = list(misrecorded(engine, record, players)) if engine else []
    if engine and is_deal and not found:
        found += _marked_as_timed_out(engine, record)
    offers_bind = offers_bind and engine is not None and not found
    # Offers and refusals were seen at first hand, which is better than what a record implies of them.
    shown_here = {"insurance-offer": offers_bind, TIME_OUT: is_deal and engine is None}
    found += misplaced + [
        d
        for d in replayed.differences
        if (d.kind != "decision" or not replayed.in_order or d.wager or shown_here.get(d.topic or ""))
        and not _comes_of_the_stake(rules, record, d)
    ]
    return Judged([*found, *_other_id(dealt["round"], data.get("round"))], record, replayed)


def _with_suits(record: RoundRecord, deal: Deal) -> RoundRecord:
    """A side bet is judged on the cards that were stacked, where the record gives only their ranks."""

    def suited(told: list[Card], dealt: Sequence[Card]) -> list[Card]:
        known = [due if card == due[0] else card for card, due in zip(told, dealt, strict=False)]
        return known + told[len(known) :]

    held = {seat.number: seat.hands for seat in deal.seats}
    seats = []
    for seat in record.seats:
        pairs = zip(seat.hands, held.get(seat.seat, ()), strict=False)
        hands = [replace(told, cards=suited(told.cards, hand.cards)) for told, hand in pairs]
        seats.append(replace(seat, hands=hands + seat.hands[len(hands) :]))
    return replace(record, seats=seats, dealer=suited(record.dealer, deal.dealer.cards))


def _comes_of_the_stake(rules: Rules, record: RoundRecord, difference: Difference) -> bool:
    """A request names no currency, so its stake may be outside a currency's limits, or a fraction of its unit.

    No rule says how the payment on such a fraction is rounded.
    """
    if difference.currency is None:
        return False
    if difference.topic == "bet-limits":
        return True
    unit = rules.in_currency(difference.currency).smallest_amount
    if unit is None or (difference.overpaid is None and difference.topic != "insurance-cost"):
        return False
    seat = next(seat for seat in record.seats if seat.seat == difference.seat)
    wagers = seat.behind if difference.wager == BET_BEHIND else seat.side_bets
    stake = wagers[difference.wager_number - 1].stake if difference.wager_number else seat.stake
    error = EXACT.subtract(Decimal(difference.observed or 0), Decimal(difference.expected or 0))
    return bool(EXACT.remainder(stake, unit)) and error.copy_abs() < unit


def readable_record(data: Request) -> RoundRecord | None:
    try:
        record = parse_round(data | {"round": "0"}, "")
    except InputError:
        return None
    return record if isinstance(record, RoundRecord) else None


def _unreadable(problem: str) -> Judged:
    text = f"the table's record was not judged: {problem}"
    return Judged([Difference("record", None, "a record that cannot be read", text)])


def _other_id(due: str, given: object) -> Iterator[Difference]:
    if given is None:
        text = f"the table's record has no id: put the request's round, {due!r}, in it"
        yield Difference("record", None, "a record with no id", text)
    elif str(given) != due:
        text = f"the record bears the id {str(given)[:60]!r}, but its request gave {due!r}"
        yield Difference(
            "deal", None, "a record with another round's id", text, due, str(given)[:60], under_any_rules=True
        )


def misdealt(replayed: Replay, shoe: Sequence[Card]) -> Difference | None:
    """Whether the record's cards are those that were stacked, each gone to the hand it was due to."""
    drawn, due = replayed.cards, list(shoe[: len(replayed.cards)])
    if not replayed.in_order or (len(drawn) == len(due) and all(map(same_card, drawn, due))):
        return None
    text = f"the shoe was stacked {listed(due, 16)}, but the hands show a deal of {listed(drawn, 16)}"
    return Difference("deal", "deal", MISDEALT, text, listed(due), listed(drawn))


def misrecorded(engine: Round, record: RoundRecord, players: Collection[str]) -> Iterator[Difference]:
    """Whether the record has the bets that were placed and, if play kept in step, the decisions made."""
    placed, told = {bet.seat: bet.stake for bet in engine.bets}, {seat.seat: seat for seat in record.seats}
    for number in sorted(placed.keys() ^ told.keys()):
        states = ("dealt in", "left out") if number in placed else ("left out", "dealt in")
        text = f"the seat was {states[1]}, but it had {'a' if number in placed else 'no'} bet"
        yield Difference("deal", "deal", f"a seat wrongly {states[1]}", text, *states, number)
    for bet in engine.bets:
        named = told[bet.seat].player if bet.seat in told else None
        # Any other name may be the table's own id for the player.
        if named and named in players and named != bet.player:
            text = f"the record gives the seat to {named[:60]}, but it is {bet.player}'s"
            yield Difference(
                "stake",
                "own-seat",
                "a record that names another player",
                text,
                bet.player,
                named[:60],
                bet.seat,
            )
    for number in sorted(placed.keys() & told.keys()):
        if told[number].stake != placed[number]:
            due, staked = format_amount(placed[number]), format_amount(told[number].stake)
            text = f"the record has a stake of {staked}, but {due} was bet"
            yield Difference("stake", "deal", "a stake other than the bet", text, due, staked, number)
    if engine.turn is None:
        for seat in record_of(engine.deal).seats:
            if seat.seat in told and (
                wrong := _time_out_difference(seat, told[seat.seat])
                or _other_decisions(seat, told[seat.seat])
            ):
                yield wrong


def _other_decisions(seat: SeatRecord, told: SeatRecord) -> Difference | None:
    made, shown = _decisions(seat), _decisions(told)
    if made == shown:
        return None
    text = f"the record shows {shown}, but the decisions were {made}"
    topic = "split-hands" if len(seat.hands) > 1 else "double" if "double" in made else "hit"
    topic = "insurance-cost" if ("insure" in made) != ("insure" in shown) else topic
    topic = EVEN_MONEY if EVEN_MONEY in made + shown else topic
    return Difference("decision", topic, "decisions recorded wrongly", text, made, shown, seat.seat)


def _time_out_difference(seat: SeatRecord, told: SeatRecord) -> Difference | None:
    for place, (hand, shown) in enumerate(zip(seat.hands, told.hands, strict=False), 1):
        if not hand.timed_out:
            continue
        if _actions(hand) != _actions(shown):
            cause, values = "a time-out decided wrongly", (_actions(hand), _actions(shown))
            text = (
                f"the time ran out and the hand ended as {listed(shown.cards, 16)} ({values[1]}), "
                f"but {listed(hand.cards, 16)} ({values[0]}) was due"
            )
        elif not shown.timed_out:
            cause, values = "a time-out left out of the record", ("timed out", "not marked")
            text = "the hand's time ran out, but the record does not mark it as timed_out"
        else:
            continue
        return Difference(
            "decision", TIME_OUT, cause, text, *values, seat.seat, place, setting="timeout_decision"
        )
    return None


def _marked_as_timed_out(engine: Round, record: RoundRecord) -> Iterator[Difference]:
    """Only for a `deal`: in a session, a stand for a player who is away is a time-out too."""
    if engine.rules.timeout_decision == "any":
        return
    for seat in record.seats:
        for place, (hand, told) in enumerate(zip(engine.seat(seat.seat).hands, seat.hands, strict=False), 1):
            if told.timed_out and not hand.timed_out:
                text = "the record marks the hand as timed_out, but its time did not run out"
                cause = "a time-out that did not happen"
                yield Difference(
                    "decision", TIME_OUT, cause, text, "not marked", "timed out", seat.seat, place
                )


def _actions(hand: HandRecord) -> str:
    return ", ".join(action for action in hand.actions if action != STAND) or STAND


def _decisions(seat: SeatRecord) -> str:
    insured = seat.insurance is not None and seat.insurance.stake > 0
    return "insure, " * insured + " | ".join(map(_actions, seat.hands))
