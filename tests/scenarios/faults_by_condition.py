"""Faults that no list names: one wrong payment, decision or draw, and only where some facts hold.

Such a fault changes nothing until its event happens with those facts, and then it changes the record. So the
faults that a plan catches can be read off the sound simulated table as it plays the plan.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path

from shoecert.scenarios.planning.model import Plan
from shoecert_drivers.tables.simulated import SimulatedTable
from shoecert_drivers.tables.simulated.cards import best_total, is_soft
from shoecert_drivers.tables.simulated.layout import Hand, Seat
from shoecert_drivers.tables.simulated.round import Round

PLAN_0_1_0 = Path(__file__).with_name("plan-0.1.0.json")
"""The rounds that release 0.1.0 planned for `live`."""
HELD_OUT = {"first card", "last card", "margin", "seats in play", "place in turn", "neighbour", "suit"}
"""The planner aims at none of these, nor at faults of two facts."""

Fact = tuple[str, object]
Fault = tuple[str, *tuple[Fact, ...]]
Event = tuple[str, list[Fact]]


def caught(plan: Plan, settings: Mapping[str, object]) -> dict[str, set[Fault]]:
    found: dict[str, set[Fault]] = {"one fact": set(), "one held-out fact": set(), "two facts": set()}
    for event, facts in _events(plan, settings):
        for fact in facts:
            found["one held-out fact" if fact[0] in HELD_OUT else "one fact"].add((event, fact))
        found["two facts"].update((event, *pair) for pair in combinations(sorted(set(facts), key=str), 2))
    return found


def _events(plan: Plan, settings: Mapping[str, object]) -> Iterator[Event]:
    table = SimulatedTable(settings)
    for planned in plan.rounds:
        table.deal(planned.round, planned.cards, [bet.model_dump() for bet in planned.bets])
        for turn in planned.actions:
            seat = next(each for each in _played(table).seats if each.number == turn.seat)
            cards, up = table.in_view()
            facts = [("seat", seat.number), ("up card", up[0]), ("split", len(seat.hands) > 1)]
            yield turn.action, [*facts, *_of_cards(cards)]
            assert table.act(turn.seat, turn.action)["ok"]
        yield from _settlement(_played(table))


def _played(table: SimulatedTable) -> Round:
    assert table.round
    return table.round


def _settlement(played: Round) -> Iterator[Event]:
    dealer, seats = played.dealer, played.seats
    for held in range(2, len(dealer) + 1):
        event = "dealer draws" if held < len(dealer) else "dealer stops"
        yield event, [("up card", dealer[0][0]), ("seats in play", len(seats)), *_of_cards(dealer[:held])]
    for place, seat in enumerate(seats):
        facts: list[Fact] = [("seat", seat.number), ("up card", dealer[0][0]), ("hole card", dealer[1][0])]
        facts += [("dealer's total", min(best_total(dealer), 22)), ("dealer's cards", len(dealer))]
        facts += [("seats in play", len(seats)), ("place in turn", place), *_of_stake(seat)]
        facts += [("neighbour", _payment(played, seats[place - 1].hands[-1]) if place else None)]
        if seat.insurance:
            yield f"insurance {'wins' if seat.insurance.returned else 'loses'}", facts
        for half, hand in enumerate(seat.hands, 1):
            own: list[Fact] = [("half", hand.from_split and half), ("doubled", "double" in hand.actions)]
            own += [("insured", bool(seat.insurance)), ("margin", played.total(hand) - best_total(dealer))]
            yield _payment(played, hand), [*facts, *own, *_of_cards(hand.cards)]


def _payment(played: Round, hand: Hand) -> str:
    if played.is_bust(hand):
        return "bust"
    if hand.returned <= hand.stake:
        return "push" if hand.returned else "loss"
    return "blackjack" if played.is_blackjack(hand) else "win"


def _of_cards(cards: Sequence[str]) -> Iterator[Fact]:
    yield from (("total", best_total(cards)), ("soft", is_soft(cards)), ("cards", len(cards)))
    yield from (("first card", cards[0][0]), ("last card", cards[-1][0]), ("suit", cards[0][1]))
    yield from (("holds", card[0]) for card in cards)


def _of_stake(seat: Seat) -> Iterator[Fact]:
    yield from (
        ("stake from", size) for size in (10, 25, 50, 100, 250, 500, 1000, 5000) if seat.stake >= size
    )
    yield from (("stake under", size) for size in (6, 10, 25) if seat.stake < size)
    yield "stake is", "cents" if seat.stake % 1 else "odd" if seat.stake % 2 else "even"
