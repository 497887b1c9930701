"""Bets behind and time-outs. By default neither is judged, so no failing round would ever lead a search to them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from shoecert.judge.rounds.logged_party import total_of
from shoecert.judge.rounds.replay import replay
from shoecert_drivers.logs.records import BET_BEHIND, RoundRecord
from shoecert_engine.hands import DOUBLE, HIT, SPLIT, TIME_OUT
from shoecert_engine.settings import Plain, Rules

from .model import CLEAR_MAJORITY

_FEWEST_NOT_FOLLOWED = 3


def values_to_try(
    records: Sequence[RoundRecord], rules: Rules, given: Collection[str]
) -> dict[str, list[Plain]]:
    """For each of the two settings. The likeliest is first, and it is alone if the log has nothing for it."""
    tried = {"bet_behind": _bets_behind(records, rules), "timeout_decision": _time_outs(records, rules)}
    values = rules.settings()
    return {name: found or [values[name]] for name, found in tried.items() if name not in given}


def _bets_behind(records: Sequence[RoundRecord], rules: Rules) -> list[Plain]:
    bets = [bet for record in records for seat in record.seats for bet in seat.behind if bet.stake]
    if not bets:
        return []
    if any(bet.follows is not None for bet in bets):
        return ["follows", "chooses"] if rules.bet_behind == "follows" else ["chooses", "follows"]
    # Where the log gives no choices, `chooses` leaves every double and split unjudged, and would hide a fault.
    chooses = rules.changed(bet_behind="chooses")
    not_followed = sum(_did_not_follow(record, chooses) for record in records if BET_BEHIND in record.extras)
    return ["chooses" if rules.bet_behind == "chooses" or not_followed >= _FEWEST_NOT_FOLLOWED else "follows"]


def _did_not_follow(record: RoundRecord, rules: Rules) -> bool:
    def wrong(*follows: str) -> set[object]:
        seats = [
            replace(s, behind=tuple(replace(bet, follows=follows) for bet in s.behind)) for s in record.seats
        ]
        return {
            each.place
            for each in replay(rules, replace(record, seats=seats)).differences
            if each.wager == BET_BEHIND
        }

    if_followed = wrong(DOUBLE, SPLIT)
    return bool(if_followed and if_followed - (wrong() & wrong(DOUBLE) & wrong(SPLIT)))


def _time_outs(records: Sequence[RoundRecord], rules: Rules) -> list[Plain]:
    hands = [
        h for record in records for seat in record.seats for h in seat.hands if h.timed_out and h.actions
    ]
    if not hands:
        return []
    # A table that hits to 11 ends with a stand too, so its log fits both.
    hit_to_11 = any(HIT in hand.actions and total_of(hand.cards[:-1])[0] <= 11 for hand in hands)
    values: list[Plain] = ["hit-to-11", "stand"] if hit_to_11 else ["stand", "hit-to-11"]
    if rules.timeout_decision != "any":
        return sorted(values, key=lambda value: value != rules.timeout_decision)
    wrong = min(sum(_wrong_time_outs(records, rules.changed(timeout_decision=value))) for value in values)
    return values if len(hands) - wrong >= CLEAR_MAJORITY * wrong else []


def _wrong_time_outs(records: Sequence[RoundRecord], rules: Rules) -> Iterator[bool]:
    return (each.topic == TIME_OUT for record in records for each in replay(rules, record).differences)
