"""The decisions that a round's cards imply, for a log that has none.

A third card may be a hit or a double, and two cards a stand or a surrender. Where the log's money fits one of
those, that is taken, so a sound table does not fail for what its log omits.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import product

from shoecert.judge.difference import Difference
from shoecert_drivers.logs.records import (
    ADDED_STAKES,
    MONEY,
    RETURNS,
    HandRecord,
    RoundRecord,
    SeatRecord,
    WagerRecord,
)
from shoecert_engine.cards import POINTS, total
from shoecert_engine.decisions import peeks
from shoecert_engine.hands import DOUBLE, EVEN_MONEY, HIT, SPLIT, STAND, SURRENDER
from shoecert_engine.money import EXACT, ZERO, add
from shoecert_engine.payouts import amounts
from shoecert_engine.settings import Rules

from .wagers import staked_by

_HANDS_IN_DOUBT = 4
"""No rules allow a seat more."""


def with_implied_decisions(
    rules: Rules, record: RoundRecord, differences: Callable[[RoundRecord], Sequence[Difference]]
) -> RoundRecord:
    """The reading with the fewest differences, and of those the plainest."""
    readings = [list(_readings(rules, record, seat)) for seat in record.seats]
    best = replace(record, seats=[own[0] for own in readings])
    fewest = len(differences(best))

    def attempt(seats: list[SeatRecord]) -> None:
        nonlocal best, fewest
        if fewest and (count := len(differences(reading := replace(record, seats=seats)))) < fewest:
            best, fewest = reading, count

    for place, own in enumerate(readings):
        for other in own[1:]:
            attempt([*best.seats[:place], other, *best.seats[place + 1 :]])
    # A dealer need not draw once every hand is given up, which no one seat's reading shows.
    attempt([next((each for each in own if SURRENDER in each.hands[0].actions), own[0]) for own in readings])
    return best


def _readings(rules: Rules, record: RoundRecord, seat: SeatRecord) -> Iterator[SeatRecord]:
    choices = [_ways_to_play(rules, record, seat, hand) for hand in seat.hands]
    # Only one sum for the seat can hold insurance that the log does not name.
    may_insure = rules.insurance and seat.insurance is None and seat.returned is not None
    ace_up = bool(record.dealer) and POINTS[record.dealer[0]] == 1
    for insured, played in product(
        (False, True) if may_insure and ace_up else (False,),
        product(*choices[:_HANDS_IN_DOUBT], *(ways[:1] for ways in choices[_HANDS_IN_DOUBT:])),
    ):
        hands = [
            _played(record, seat, hand, actions) for hand, actions in zip(seat.hands, played, strict=True)
        ]
        hands[0].actions = (SPLIT,) * (len(hands) - 1) + hands[0].actions
        reading = replace(seat, hands=hands)
        if insured:
            reading.insurance = WagerRecord(amounts(rules, seat.stake, seat.currency).insurance_stake, None)
        if seat.returned is not None:
            reading.returned = _returned(record, seat.returned, staked_by(seat), staked_by(reading))
        yield reading


def _ways_to_play(
    rules: Rules, record: RoundRecord, seat: SeatRecord, hand: HandRecord
) -> list[tuple[str, ...]]:
    if hits := (HIT,) * (len(hand.cards) - 2):
        ways = [hits, (*hits[1:], DOUBLE)]
        if MONEY not in record.lacks and hand.stake == EXACT.multiply(seat.stake, 2):
            ways.reverse()
        return ways if {MONEY, ADDED_STAKES}.intersection(record.lacks) else ways[:1]
    dealer = record.dealer[:2]
    peeked = rules.hole_card != "none" and total(dealer) == 21 and peeks(rules, POINTS[dealer[0]])
    ways = [()] if peeked else [(STAND,)]
    if len(seat.hands) == 1 and total(hand.cards) == 21:
        ways += [(EVEN_MONEY,)] * rules.even_money
    elif len(seat.hands) == 1 and rules.surrender != "none":
        ways.append((SURRENDER,))
    return ways


def _played(record: RoundRecord, seat: SeatRecord, hand: HandRecord, actions: tuple[str, ...]) -> HandRecord:
    played = replace(hand, actions=actions)
    if ADDED_STAKES in record.lacks:
        played.stake = EXACT.multiply(seat.stake, 1 + (DOUBLE in actions))
        if hand.returned is not None:
            played.returned = _returned(record, hand.returned, hand.stake, played.stake)
    return played


def _returned(record: RoundRecord, returned: Decimal, staked: Decimal, now_staked: Decimal) -> Decimal:
    """A log that gives only the profit or loss returns more where more was staked."""
    return add([returned, EXACT.subtract(now_staked, staked) if RETURNS in record.lacks else ZERO])
