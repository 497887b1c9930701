"""Judges the record with which a table ends a round."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from shoecert.judge.difference import Difference
from shoecert.judge.rounds.replay import Replay, replay
from shoecert.judge.shoe.faults import listed
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.logs.records import BadRecord, RoundRecord, SeatRecord, record_of
from shoecert_engine.cards import Card, same_card
from shoecert_engine.errors import InputError
from shoecert_engine.hands import STAND
from shoecert_engine.money import format_amount
from shoecert_engine.round import Round
from shoecert_engine.settings import Rules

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
    replayed = replay(rules, record)
    if wrong_cards := misdealt(replayed, dealt["cards"]):
        # With other cards the turns differ too, and that is the same fault.
        return Judged([wrong_cards], record, replayed)
    found = list(misrecorded(engine, record, players)) if engine else []
    offers_bind = offers_bind and engine is not None and not found
    # Offers and refusals were seen at first hand, which is better than what a record implies of them.
    found += [
        d
        for d in replayed.differences
        if d.kind != "decision" or not replayed.in_order or (offers_bind and d.topic == "insurance-offer")
    ]
    return Judged([*found, *_other_id(dealt["round"], data.get("round"))], record, replayed)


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
            if seat.seat in told and (made := _decisions(seat)) != (shown := _decisions(told[seat.seat])):
                text = f"the record shows {shown}, but the decisions were {made}"
                topic = "split-hands" if len(seat.hands) > 1 else "double" if "double" in made else "hit"
                topic = "insurance-cost" if ("insure" in made) != ("insure" in shown) else topic
                yield Difference(
                    "decision", topic, "decisions recorded wrongly", text, made, shown, seat.seat
                )


def _decisions(seat: SeatRecord) -> str:
    hands = [", ".join(action for action in hand.actions if action != STAND) or STAND for hand in seat.hands]
    insured = seat.insurance is not None and seat.insurance.stake > 0
    return "insure, " * insured + " | ".join(hands)
