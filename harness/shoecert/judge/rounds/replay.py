"""Replays one logged round through the engine."""

from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass
from decimal import Decimal

from shoecert.core.reasons import Reason, blocking, counted
from shoecert.judge.difference import Difference
from shoecert_drivers.logs.records import RoundRecord, SeatRecord
from shoecert_engine.cards import Card
from shoecert_engine.money import EXACT, add, format_amount
from shoecert_engine.settings import Rules

from .logged_party import LoggedParty
from .shape import misfit
from .wagers import compare_refund, compare_wagers, returned_to, stakes_fit_actions

Limits = tuple[Decimal | None, Decimal | None]
"""The least and the most stake, where they bind."""

NO_LIMITS: Limits = (None, None)
SEAT_0 = blocking(
    "seats-from-0",
    "seat 0 played, so the log counts seats from 0, and the rules count them from 1",
    "Give first_seat = 0 in a mapping. That line alone is a whole mapping.",
)
UNEXPLAINED_STAKE = blocking(
    "void-stakes", "void, with stakes that its opening stakes and actions do not explain"
)
_NOTHING: frozenset[str] = frozenset()


@dataclass(slots=True)
class Replay:
    differences: list[Difference]
    cards: list[Card]
    in_order: bool
    """Whether `cards` is the order in which they must have left the shoe."""
    arose: Set[str] = _NOTHING
    settings_used: Set[str] = _NOTHING
    doubt: Reason | None = None
    """Why the round cannot pass, although nothing in it is proven wrong."""
    voided_later: bool = False
    judged_in_part: bool = False
    """Whether a seat, or the whole round, could not be replayed, so that its money was not judged."""


def replay(rules: Rules, record: RoundRecord, limits: Limits = NO_LIMITS) -> Replay:
    """Judge a round by its own cards."""
    if record.void is not None or not record.seats:
        differences = [d for seat in record.seats for d in compare_refund(seat)]
        explained = differences or all(map(stakes_fit_actions, record.seats))
        return Replay(differences, record.cards, False, doubt=None if explained else UNEXPLAINED_STAKE)
    differences = []
    doubt = None
    seats = {}
    named = False
    for seat in record.seats:
        if flaw := misfit(seat):
            differences.append(flaw)
        else:
            seats[seat.seat] = seat
        if not 0 < seat.seat <= rules.seats:
            if seat.seat == 0 and all(other.seat != rules.seats for other in record.seats):
                doubt = SEAT_0
            else:
                differences.append(_no_such_seat(rules, seat))
        if seat.player is not None:
            named = True
    if named:
        differences += _too_many_seats(rules, record)
    if limits != NO_LIMITS:
        differences += _outside_limits(record, *limits)
    if len(record.dealer) < 2:
        observed = counted(len(record.dealer), "card")
        text = f"the dealer has {observed}, but 2 are dealt"
        differences.append(
            Difference("deal", "deal", "a dealer with too few cards", text, "2 cards", observed)
        )
    if not seats or len(record.dealer) < 2:
        return Replay(differences, record.cards, False, judged_in_part=True)

    party = LoggedParty(rules, seats, record.dealer)
    deal = party.new_deal()
    deal.play()
    money = compare_wagers(deal, seats)
    whole = len(seats) == len(record.seats)
    if party.overdrew_from:
        money = _settle_overdraw(party, money)
    if party.differences:
        # Whether the dealer had to play depends on every seat, and one is missing.
        differences += [d for d in party.differences if whole or d.topic != "dealer-turn"]
    differences += money
    cards = deal.drawn if whole else record.cards
    return Replay(differences, cards, whole, deal.arose, deal.settings_used, doubt, judged_in_part=not whole)


def _settle_overdraw(party: LoggedParty, as_drawn: list[Difference]) -> list[Difference]:
    """A table may pay on the card it should not have drawn, or ignore it. Either way it is one fault."""
    seats = party.seats
    right = LoggedParty(party.rules, seats, party.dealer_log[: party.overdrew_from]).new_deal()
    right.play()
    as_due = compare_wagers(right, seats)
    if len(as_due) <= len(as_drawn):
        return as_due
    if not as_drawn:
        overpaid = EXACT.subtract(add(map(returned_to, seats.values())), add(s.returned for s in right.seats))
        party.differences[-1] = party.differences[-1]._replace(overpaid=overpaid)
    return as_drawn


def _no_such_seat(rules: Rules, seat: SeatRecord) -> Difference:
    text = f"this seat was dealt in, but the table has {counted(rules.seats, 'seat')}"
    cause = "a seat that the table does not have"
    return Difference(
        "decision", "seats", cause, text, f"seats 1 to {rules.seats}", str(seat.seat), seat.seat
    )


def _too_many_seats(rules: Rules, record: RoundRecord) -> Iterator[Difference]:
    players = [seat.player for seat in record.seats if seat.player is not None]
    if len(set(players)) == len(players):
        return
    for player, held in Counter(players).items():
        if held > rules.seats_per_player:
            numbers = [seat.seat for seat in record.seats if seat.player == player]
            most = rules.seats_per_player
            text = f"one player held {held} seats ({', '.join(map(str, numbers))}), but the most is {most}"
            cause = "a player on too many seats"
            yield Difference("decision", "seats-per-player", cause, text, str(most), str(held), numbers[-1])


def _outside_limits(record: RoundRecord, least: Decimal | None, most: Decimal | None) -> Iterator[Difference]:
    for seat in record.seats:
        if least is not None and seat.stake < least:
            due = f"at least {format_amount(least)}"
        elif most is not None and seat.stake > most:
            due = f"at most {format_amount(most)}"
        else:
            continue
        stake = format_amount(seat.stake)
        text = f"a stake of {stake} was played, but a bet is {due}"
        yield Difference("stake", "bet-limits", "a bet outside the limits", text, due, stake, seat.seat)
