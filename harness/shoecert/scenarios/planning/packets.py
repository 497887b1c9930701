"""Turns packed rounds into packets: stakes, suits, spares and the script."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import groupby

from shoecert_engine import Bet, Rules
from shoecert_engine.cards import DECK, POINTS, RANKS, SUITS, Card
from shoecert_engine.decisions import PEEK
from shoecert_engine.hands import STAND, Seat
from shoecert_engine.money import format_amount
from shoecert_engine.sequence import Deal

from .dealing import follow, outcome, stage
from .model import PlannedAction, PlannedBet, PlannedRound, PlannedScenario
from .packing import SPARES, Layout
from .situations import kinds
from .stakes import Stakes


def packets(rules: Rules, layouts: Sequence[Layout], readings: Mapping[str, Rules]) -> list[PlannedRound]:
    stakes = Stakes(rules)
    rounds = [_round(rules, layout, str(number), stakes) for number, layout in enumerate(layouts, 1)]
    pack = Counter(DECK * rules.decks)
    _give_suits(rounds, pack)
    _add_spares(rounds, pack, readings)
    for planned, layout in zip(rounds, layouts, strict=True):
        _verify(rules, planned, layout)
    return rounds


def replay(rules: Rules, planned: PlannedRound) -> Deal | None:
    bets = [Bet(bet.seat, Decimal(bet.stake)) for bet in planned.bets]
    return follow(rules, bets, planned.cards, [(turn.seat, turn.action) for turn in planned.actions])


def _round(rules: Rules, layout: Layout, name: str, stakes: Stakes) -> PlannedRound:
    parts = dict(layout.parts)
    chosen = {seat: parts[seat].stake for piece, seats in layout.pieces if piece.own_stakes for seat in seats}
    staged = stage(rules, layout.dealer, parts)
    assert staged, "each hand has played against this dealer"
    deal, turns = staged
    for seat in sorted(deal.seats, key=lambda seat: "blackjack" not in kinds(seat)):
        if seat.number not in chosen:
            chosen[seat.number] = stakes.choose(kinds(seat), chosen.values())
    steps = [f"Seat {s.number}: stake {format_amount(chosen[s.number])}; {_decisions(s)}" for s in deal.seats]
    holes = {"first": len(parts) + 1, "second": 2 * len(parts) + 2}
    return PlannedRound(
        round=name,
        cards=deal.drawn,
        bets=[PlannedBet(seat=seat, stake=format_amount(chosen[seat])) for seat in sorted(chosen)],
        actions=[PlannedAction(seat=seat, action=action) for seat, action in turns],
        used=len(deal.drawn),
        hole=holes.get(rules.hole_card, len(deal.drawn) - len(deal.dealer.cards) + 2),
        scenarios=[
            PlannedScenario(
                name=piece.proven.scenario.name,
                source=piece.proven.scenario.source,
                clauses=list(piece.proven.scenario.clauses),
                seats=sorted(seats),
            )
            for piece, seats in layout.pieces
        ],
        steps=[*_shared_seats(layout), *steps],
    )


def _shared_seats(layout: Layout) -> Iterator[str]:
    held: dict[str, list[int]] = {}
    for piece, _ in layout.pieces:
        for seat in piece.script.seats:
            if seat.player:
                held.setdefault(seat.player, []).append(seat.seat)
    for seats in held.values():
        if len(seats) > 1:
            yield f"One player holds seats {', '.join(map(str, sorted(seats)))}"


def _decisions(seat: Seat) -> str:
    said = []
    if seat.insurance_offered:
        said.append("no insurance" if seat.insured is None else "take insurance")
    for number, hand in enumerate(seat.hands, 1):
        # Silence here would tell the table that the dealer has blackjack.
        actions = [STAND] if hand.closed_by == PEEK and not hand.blackjack else hand.actions
        if actions:
            runs = [(action, len(list(run))) for action, run in groupby(actions)]
            words = [action if times == 1 else f"{action} {times} times" for action, times in runs]
            said.append((f"hand {number}: " if number > 1 else "") + ", ".join(words))
    return "; ".join(said) or "no decision"


def _give_suits(rounds: Sequence[PlannedRound], pack: Counter[Card]) -> None:
    pack.subtract(card for planned in rounds for card in planned.cards if len(card) > 1)
    for number, planned in enumerate(rounds):
        for place, card in enumerate(planned.cards):
            if len(card) == 1:
                turn = (number + RANKS.index(card)) % 4
                suited = [card + suit for suit in SUITS[turn:] + SUITS[:turn]]
                # Two like cards in a packet could change places unseen.
                best = max(suited, key=lambda c: (pack[c] > 0, -planned.cards.count(c), pack[c]))
                planned.cards[place] = best
                pack[best] -= 1


def _add_spares(rounds: Sequence[PlannedRound], pack: Counter[Card], readings: Mapping[str, Rules]) -> None:
    def add(planned: PlannedRound) -> None:
        # High cards end an overdrawn hand soonest.
        if left := +pack:
            card = max(left, key=lambda c: (c not in planned.cards, POINTS[c], left[c]))
            planned.cards.append(card)
            pack[card] -= 1

    for _ in range(SPARES):
        for planned in rounds:
            add(planned)
    # A reading that moves every card leaves many rounds short, so it gets the spares that the rest leave.
    for rules in sorted(readings.values(), key=lambda each: sum(replay(each, r) is None for r in rounds)):
        for planned in rounds:
            while pack.total() and replay(rules, planned) is None:
                add(planned)


def _verify(rules: Rules, planned: PlannedRound, layout: Layout) -> None:
    """Deal the packet as a table would, and hold each scenario to how it went alone."""
    deal = replay(rules, planned)
    if deal is None or len(deal.drawn) != planned.used:
        raise RuntimeError(f"round {planned.round} does not draw the cards that it was packed with")
    fared = {seat.number: outcome(seat) for seat in deal.seats}
    for piece, seats in layout.pieces:
        alone = stage(rules, piece.dealer, piece.parts)
        assert alone
        due = {seat.number: outcome(seat) for seat in alone[0].seats}
        same_dealer = [card[0] for card in deal.dealer.cards] == [card[0] for card in piece.script.dealer]
        if not same_dealer or [fared[seat] for seat in seats] != [due[own] for own in piece.parts]:
            raise RuntimeError(f"round {planned.round} changes the scenario {piece.proven.scenario.name!r}")
