"""Turns packed rounds into packets: stakes, suits, spares and the script."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import get_args

from shoecert.core.profile import Profile
from shoecert_drivers.logs.records import BET_BEHIND
from shoecert_engine import Rules
from shoecert_engine.cards import DECK, POINTS, RANKS, SUITS, Card
from shoecert_engine.hands import Seat
from shoecert_engine.money import Ratio, add, format_amount
from shoecert_engine.sequence import Deal
from shoecert_engine.side_bets import SUIT_CONDITIONS

from .dealing import follow, outcome, stage
from .layouts import SPARES, Layout
from .model import (
    Followed,
    PlannedAction,
    PlannedBacker,
    PlannedBet,
    PlannedReturn,
    PlannedRound,
    PlannedScenario,
    PlannedSideBet,
)
from .seat_steps import seat_steps
from .situations import kinds
from .stakes import Stakes

_HALF = Ratio(1, 2)
"""What insurance costs, which may need rounding too."""


def packets(profile: Profile, layouts: Sequence[Layout], readings: Mapping[str, Rules]) -> list[PlannedRound]:
    rules = profile.rules
    stakes = Stakes(rules)
    rounds = [_round(profile, layout, str(number), stakes) for number, layout in enumerate(layouts, 1)]
    pack = Counter(DECK * rules.decks)
    _give_suits(rounds, pack)
    _add_spares(rounds, pack, readings)
    for planned, layout in zip(rounds, layouts, strict=True):
        deal = _verified(rules, planned, layout)
        planned.returns = list(_returns(deal))
        # Forcing a card in software takes its suit too.
        planned.any_suit = _free_suits(planned, deal) if profile.is_live else []
    return rounds


def _free_suits(planned: PlannedRound, deal: Deal) -> list[int]:
    """Every place but those whose suit a side bet reads."""
    seats, used, hole = len(deal.seats), planned.cards_used, planned.hole_position
    up = 2 * seats + 2 if hole == seats + 1 else seats + 1
    dealer = [up, hole, *range(used - len(deal.dealer.cards) + 3, used + 1)]
    read = {
        int(place)
        for first, seat in enumerate(deal.seats, 1)
        for wager in seat.side_bets
        if wager.bet.asks(*SUIT_CONDITIONS)
        for place in wager.bet.cards_of([str(first), str(first + seats + 1)], list(map(str, dealer)))
    }
    return [place for place in range(1, len(planned.cards) + 1) if place not in read]


def replay(rules: Rules, planned: PlannedRound) -> Deal | None:
    bets = [bet.for_engine() for bet in planned.bets]
    return follow(rules, bets, planned.cards, [(turn.seat, turn.action) for turn in planned.actions])


def _round(profile: Profile, layout: Layout, name: str, stakes: Stakes) -> PlannedRound:
    rules, parts = profile.rules, layout.parts
    chosen = {seat: parts[seat].stake for piece, seats in layout.pieces if piece.own_stakes for seat in seats}
    staged = stage(rules, layout.dealer, parts)
    assert staged, "each hand has played against this dealer"
    deal = staged.deal
    for seat in sorted(deal.seats, key=lambda seat: "blackjack" not in kinds(seat)):
        if seat.number not in chosen:
            chosen[seat.number] = stakes.choose(kinds(seat), chosen.values())
    bets = {seat.number: _bet(rules, seat, chosen[seat.number], stakes) for seat in deal.seats}
    steps = [step for s in deal.seats for step in seat_steps(bets[s.number], s, staged.asked[s.number])]
    holes = {"first": len(parts) + 1, "second": 2 * len(parts) + 2}
    return PlannedRound(
        round=name,
        cards=deal.drawn,
        bets=[bets[seat] for seat in sorted(bets)],
        actions=[PlannedAction(seat=seat, action=action) for seat, action in staged.turns],
        used=len(deal.drawn),
        hole=holes.get(rules.hole_card, len(deal.drawn) - len(deal.dealer.cards) + 2),
        scenarios=list(_scenarios(profile, layout)),
        steps=[*_shared_seats(layout), *steps],
    )


def _bet(rules: Rules, seat: Seat, main: Decimal, stakes: Stakes) -> PlannedBet:
    placed = [main]

    def stake(given: Decimal, odds: Ratio | None) -> str:
        placed.append(given or stakes.choose_small(placed, odds))
        return format_amount(placed[-1])

    side_bets = [
        PlannedSideBet(name=wager.bet.name, stake=stake(wager.stake, wager.line.pays if wager.line else None))
        for wager in sorted(seat.side_bets, key=lambda wager: rules.side_bets.index(wager.bet))
    ]
    blackjack_odds = rules.blackjack_pays if "blackjack" in kinds(seat) else None
    behind = [
        PlannedBacker(
            player=f"backer {number}",
            stake=stake(backing.stake, _HALF if backing.insures else blackjack_odds),
            follows=[each for each in get_args(Followed) if each in backing.follows]
            if rules.bet_behind == "chooses"
            else None,
            insures=backing.insures and backer.insurance_offered,
        )
        for number, (backing, backer) in enumerate(seat.backers, 1)
    ]
    return PlannedBet(seat=seat.number, stake=format_amount(main), side_bets=side_bets, behind=behind)


def _scenarios(profile: Profile, layout: Layout) -> Iterator[PlannedScenario]:
    for piece, seats in layout.pieces:
        scenario, parts = piece.proven.scenario, piece.parts.values()
        wagers = {bet.name for part in parts for bet in part.side_bets}
        yield PlannedScenario(
            name=scenario.name,
            source=scenario.source,
            clauses=list(scenario.clauses),
            seats=sorted(seats),
            wagers=sorted(wagers) + [BET_BEHIND] * any(part.behind for part in parts),
        )
    for trial, seat in layout.trials:
        yield PlannedScenario(
            name=trial.name,
            source=trial.source,
            clauses=sorted(profile.clauses_on([trial.topic])),
            seats=[seat],
            wagers=[trial.wager],
            main_game=trial.main_game,
        )


def _returns(deal: Deal) -> Iterator[PlannedReturn]:
    for seat in deal.seats:
        due = []
        for wager in seat.side_bets:
            assert wager.line, "every card has its suit"
            met = f"{wager.line.name}, {wager.line.odds}" if wager.line.pays else "no line"
            on = f"{' '.join(wager.bet.cards_of(seat.opening, deal.dealer.cards))}: {met}"
            due.append((wager.bet.name, on, wager.stake, wager.returned))
        for backing, backer in seat.backers:
            staked, returned = add(h.stake for h in backer.hands), add(h.returned for h in backer.hands)
            due.append((BET_BEHIND, f"{backing.player}, on the hands", staked, returned))
            if backer.insured is not None:
                due.append(
                    (BET_BEHIND, f"{backing.player}, insurance", backer.insured, backer.insurance_returned)
                )
        for name, on, stake, back in due:
            yield PlannedReturn(
                seat=seat.number, wager=name, on=on, stake=format_amount(stake), returned=format_amount(back)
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
    def add_one(planned: PlannedRound) -> None:
        # High cards end an overdrawn hand soonest.
        if left := +pack:
            card = max(left, key=lambda c: (c not in planned.cards, POINTS[c], left[c]))
            planned.cards.append(card)
            pack[card] -= 1

    for _ in range(SPARES):
        for planned in rounds:
            add_one(planned)
    # A reading that moves every card leaves many rounds short, so it gets the spares that the rest leave.
    short = [(rules, [r for r in rounds if replay(rules, r) is None]) for rules in readings.values()]
    for rules, lacking in sorted(short, key=lambda each: len(each[1])):
        for planned in lacking:
            while pack.total() and replay(rules, planned) is None:
                add_one(planned)


def _verified(rules: Rules, planned: PlannedRound, layout: Layout) -> Deal:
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
    for trial, number in layout.trials:
        if not any(seat.number == number and trial.holds(seat, deal) for seat in deal.seats):
            raise RuntimeError(f"round {planned.round} changes the scenario {trial.name!r}")
    return deal
