"""Compares a table's round record, and its view of the betting, with the engine's."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from shoecert.judge.difference import Difference
from shoecert.judge.rounds.replay import Replay
from shoecert.judge.shoe.faults import listed
from shoecert_drivers.logs.records import RoundRecord, SeatRecord, record_of
from shoecert_drivers.tables.replies import SeatView, TableView
from shoecert_engine.cards import Card, same_card
from shoecert_engine.hands import STAND
from shoecert_engine.money import EXACT, format_amount
from shoecert_engine.round import Round

MISDEALT = "cards that went to the wrong hands"


def misdealt(replayed: Replay, shoe: Sequence[Card]) -> Difference | None:
    """Whether the record's cards are those that were stacked, each gone to the hand it was due to."""
    drawn, due = replayed.cards, list(shoe[: len(replayed.cards)])
    if not replayed.in_order or (len(drawn) == len(due) and all(map(same_card, drawn, due))):
        return None
    text = f"the shoe was stacked {listed(due, 16)}, but the hands show a deal of {listed(drawn, 16)}"
    return Difference("deal", "deal", MISDEALT, text, listed(due), listed(drawn))


def misrecorded(engine: Round, record: RoundRecord) -> Iterator[Difference]:
    """Whether the record has the bets that were placed and, if play kept in step, the decisions made."""
    placed, told = {bet.seat: bet.stake for bet in engine.bets}, {seat.seat: seat for seat in record.seats}
    for number in sorted(placed.keys() ^ told.keys()):
        states = ("dealt in", "left out") if number in placed else ("left out", "dealt in")
        text = f"the seat was {states[1]}, but it had {'a' if number in placed else 'no'} bet"
        yield Difference("deal", "deal", f"a seat wrongly {states[1]}", text, *states, number)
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
