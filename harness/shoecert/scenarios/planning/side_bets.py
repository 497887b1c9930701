"""Places side bets, adding as little as it can: suits for a hand that is dealt anyway, or a seat, or a round."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations_with_replacement, product
from math import log
from typing import NamedTuple

from shoecert_engine import Rules
from shoecert_engine.cards import POINTS, RANKS, SUITS, Card, total
from shoecert_engine.hands import HIT, SPLIT, SideStake
from shoecert_engine.side_bets import COLOURS, DEALER, LOST, SEAT, SUIT_CONDITIONS, SideBet

from .aims import ALONE, IF_DEALT, LINE, Aim, Shown, plays, shown
from .dealing import ANY_STAKE, Part, stage
from .layouts import Layout, Stock, cost_of, counted

_DEALERS_TRIED = 20
_MOST_CARDS_IN_ALL_SUITS = 3


class _Spot(NamedTuple):
    """A seat on which a side bet could go."""

    layout: Layout
    """It has no parts if the round is not yet in the plan."""
    seat: int
    part: Part
    dealer: tuple[Card, ...]
    """The cards that are drawn."""
    plays: frozenset[str]

    def cards_of(self, bet: SideBet) -> Sequence[Card]:
        return bet.cards_of(self.part.cards[:2], self.dealer)

    def shown(self, bet: SideBet) -> Shown:
        return shown(bet, self.cards_of(bet), _is_blackjack(self.part.cards[:2]), _is_blackjack(self.dealer))

    def with_cards(self, bet: SideBet, cards: Sequence[Card]) -> "_Spot":
        own = 0 if bet.cards == DEALER else 2
        part = self.part._replace(cards=(*cards[:own], *self.part.cards[own:]))
        return self._replace(part=part, dealer=(*cards[own:], *self.dealer[len(cards) - own :]))

    @property
    def needs(self) -> Counter[Card]:
        """Beyond what the round has already."""
        seated = self.layout.parts.get(self.seat)
        had = self.layout.dealer[: len(self.dealer)] if self.layout.parts else ()
        return counted((*self.part.cards, *self.dealer)) - counted((*(seated.cards if seated else ()), *had))


@cache
def _is_blackjack(cards: tuple[Card, ...]) -> bool:
    return len(cards) == 2 and total(cards) == 21


class Placing:
    """One way to place some aims. It works on its own copies of the rounds and of the stock."""

    def __init__(self, rules: Rules, layouts: Iterable[Layout], stock: Stock, aims: Iterable[Aim]) -> None:
        self._rules = rules
        self.layouts = [layout.copy() for layout in layouts]
        self.stock = stock.copy()
        self.unmet = list(aims)
        self._seats: dict[Layout, list[_Spot]] = {}
        for aim in list(self.unmet):
            if aim in self.unmet:
                self._place(aim)

    @property
    def shortfall(self) -> tuple[int, ...]:
        lines = sum(aim.priority == LINE for aim in self.unmet)
        return lines, len(self.unmet), -self.stock.room

    def _place(self, aim: Aim) -> None:
        ways = (self._seated,) if aim.priority == IF_DEALT else (self._seated, self._in_a_round, self._alone)
        for spot in (spot for way in ways for spot in way(aim)):
            if suited := self._suited(aim, spot):
                self._commit(aim, suited)
                return

    def _seated(self, aim: Aim) -> list[_Spot]:
        """Best is a bet that is there already, then cards that have their suits, then a round with few bets."""
        for layout in self.layouts:
            if layout not in self._seats:
                deal = layout.dealt(self._rules)
                self._seats[layout] = [
                    _Spot(layout, s.number, layout.parts[s.number], tuple(deal.dealer.cards), plays(s, deal))
                    for s in deal.seats
                ]
        spots = (spot for layout in self.layouts for spot in self._seats[layout])
        return sorted(
            (spot for spot in spots if _may_meet(aim, spot)),
            key=lambda spot: (
                not _carries(spot.part, aim.bet),
                aim.bet.asks(*SUIT_CONDITIONS) and sum(len(card) == 1 for card in spot.cards_of(aim.bet)),
                sum(len(part.side_bets) for part in spot.layout.parts.values()),
            ),
        )

    def _in_a_round(self, aim: Aim) -> list[_Spot]:
        rounds = [each for each in self.layouts if not each.closed and len(each.parts) < self._rules.seats]
        return [] if aim.play == ALONE else self._new_seats(aim, rounds)

    def _alone(self, aim: Aim) -> list[_Spot]:
        return self._new_seats(aim, map(Layout, self._dealers(aim))) if self.stock.rounds > 0 else []

    def _new_seats(self, aim: Aim, layouts: Iterable[Layout]) -> list[_Spot]:
        """The ones that may meet most of the other aims come first, then those of the most plentiful cards."""
        hands, spots = list(self._hands(aim)), []
        used = Counter(seat for layout in self.layouts for seat in layout.parts)
        for layout in layouts:
            free = (seat for seat in range(1, self._rules.seats + 1) if seat not in layout.parts)
            seat, dealer = min(free, key=used.__getitem__), layout.dealer
            if layout.parts:
                dealer = self._seats[layout][0].dealer
            for part in hands:
                spot = _Spot(layout, seat, part, dealer, frozenset(filter(None, [aim.play])))
                if _may_meet(aim, spot):
                    spots.append(spot)
        wanted = self._wanted()

        def merit(spot: _Spot) -> tuple[float, ...]:
            promise = 0.0
            for bet, aims in wanted.items():
                key = spot.shown(bet).unsuited
                possible = (w for each, w in aims if key in each.deals.unsuited and _allows(each, spot))
                promise += max(possible, default=0)
            new = (*spot.part.cards, *(() if spot.layout.parts else spot.dealer))
            return (
                promise - 2 * cost_of(new),
                _novelty(spot.dealer, self.layouts),
                min(self.stock.left(card[0]) for card in new),
            )

        return sorted(spots, key=merit, reverse=True)

    def _wanted(self) -> dict[SideBet, list[tuple[Aim, float]]]:
        """The rarer an aim is, the less likely it is to find a hand that is dealt anyway."""
        wanted: dict[SideBet, list[tuple[Aim, float]]] = {}
        for aim in self.unmet:
            if aim.priority != IF_DEALT:
                wanted.setdefault(aim.bet, []).append((aim, round(1 - log(aim.deals.chance), 3)))
        return wanted

    def _plentiful(self, ranks: Iterable[str]) -> str:
        return max(ranks, key=self.stock.left)

    def _hands(self, aim: Aim) -> Iterator[Part]:
        for first, second in combinations_with_replacement(RANKS, 2):
            if aim.play == SPLIT and POINTS[first] == POINTS[second]:
                # Other cards than the pair's, so that the new hands would settle the bet otherwise.
                one = self._plentiful(rank for rank in RANKS if POINTS[rank] != POINTS[first])
                two = self._plentiful(
                    rank for rank in RANKS if POINTS[rank] not in (POINTS[first], POINTS[one])
                )
                yield Part((first, second, one, two), (SPLIT,))
            elif aim.play == ALONE and POINTS[first] + POINTS[second] > 11:
                yield Part((first, second, self._plentiful("TJQK")), (HIT,))
            elif aim.play is None or (aim.play == ALONE and _is_blackjack((first, second))):
                yield Part((first, second), ())

    def _dealers(self, aim: Aim) -> Iterator[tuple[Card, ...]]:
        if aim.bet.cards == DEALER:
            # A round that no other hand may join should pay a line too.
            others = [each for each in self.unmet if each.bet is aim.bet and each.case in aim.bet.lines]
            for each in others if aim.play == ALONE and others else [aim]:
                hands = [ranks for ranks in each.deals.dealers if self.stock.has(counted(ranks), 1)]
                # The main game runs out of aces first.
                least = min(((ranks.count("A"), len(ranks)) for ranks in hands), default=None)
                hands = [ranks for ranks in hands if (ranks.count("A"), len(ranks)) == least]
                yield from map(tuple, hands[:: len(hands) // _DEALERS_TRIED + 1])
            return
        ten = self._plentiful("TJQK")
        for up in RANKS:
            if POINTS[up] in (1, 10):
                yield up, ten if up == "A" else "A"
            if holes := [rank for rank in RANKS if 17 <= total((up, rank)) < 21 and up + rank != "A6"]:
                yield up, self._plentiful(holes)
            elif POINTS[up] < 7:
                yield up, ten, self._plentiful("789")

    def _suited(self, aim: Aim, spot: _Spot) -> _Spot | None:
        """With the suits that meet the aim and most of the others, if the pack still has them."""
        bet, rounds = aim.bet, 0 if spot.layout.parts else 1
        if not self.stock.has(spot.needs, rounds) or not self._plays_as_meant(aim, spot):
            return None
        choices = _suitings(spot.cards_of(bet)) if bet.asks(*SUIT_CONDITIONS) else [spot.cards_of(bet)]
        suited = (spot.with_cards(bet, cards) for cards in choices)
        fitting = [s for s in suited if aim.is_met_by(s.shown(bet)) and self.stock.has(s.needs, rounds)]
        wanted = self._wanted() if len(fitting) > 1 else {}

        def merit(each: _Spot) -> tuple[float, ...]:
            met = (
                weight
                for other, aims in wanted.items()
                if (seen := each.shown(other)) and len(seen.suits) in (len(seen.ranks), 0)
                for one, weight in aims
                if _allows(one, each) and one.is_met_by(seen)
            )
            cards = each.cards_of(bet)
            return sum(met), len(set(cards)), min(map(self.stock.left, cards))

        return max(fitting, key=merit, default=None)

    def _plays_as_meant(self, aim: Aim, spot: _Spot) -> bool:
        if spot.seat in spot.layout.parts:
            return True
        staged = stage(self._rules, spot.dealer, {spot.seat: spot.part})
        if staged is None:
            return False
        deal = staged[0]
        dealt = sum(len(hand.cards) for hand in deal.seats[0].hands) == len(spot.part.cards)
        stops_short = len(deal.dealer.cards) < len(spot.dealer)
        if aim.play == ALONE:
            return dealt and stops_short
        # A blackjack alone does not make the dealer draw.
        return dealt and (not stops_short or aim.bet.cards == DEALER or bool(spot.layout.parts))

    def _commit(self, aim: Aim, spot: _Spot) -> None:
        layout, part = spot.layout, spot.part
        self.stock.take(spot.needs, 0 if layout.parts else 1)
        if not layout.parts:
            self.layouts.append(layout)
            layout.closed = aim.play == ALONE
        if not _carries(part, aim.bet):
            part = part._replace(side_bets=(*part.side_bets, SideStake(aim.bet.name, ANY_STAKE)))
        layout.parts[spot.seat] = part
        layout.dealer = (*spot.dealer, *layout.dealer[len(spot.dealer) :])
        layout.trials.append((aim.trial, spot.seat))
        self._seats.pop(layout, None)
        self.unmet = [each for each in self.unmet if (each.shared or each) != (aim.shared or aim)]


def _novelty(dealer: Sequence[Card], layouts: Sequence[Layout]) -> int:
    """The main game gains from another up card, and from another total."""
    same_up = any(each.dealer[0][0] == dealer[0][0] for each in layouts)
    return -same_up - 2 * any(min(total(each.dealer), 24) == min(total(dealer), 24) for each in layouts)


def _carries(part: Part, bet: SideBet) -> bool:
    return any(each.name == bet.name for each in part.side_bets)


def _allows(aim: Aim, spot: _Spot) -> bool:
    # A bet on the dealer makes the dealer draw, whatever the round was packed to show.
    if aim.bet.cards == DEALER and spot.layout.closed and not _carries(spot.part, aim.bet):
        return False
    return aim.play is None or aim.play in spot.plays


def _may_meet(aim: Aim, spot: _Spot) -> bool:
    return _allows(aim, spot) and spot.shown(aim.bet).unsuited in aim.deals.unsuited


def _suitings(cards: Sequence[Card]) -> Iterator[Sequence[Card]]:
    """Ways to give a suit to each card that has none."""
    if len(cards) <= _MOST_CARDS_IN_ALL_SUITS:
        yield from product(*([card] if card[1:] else [card + suit for suit in SUITS] for card in cards))
        return
    # Cards of one rank take the suits in turn, so that none has more copies than it must.
    places = sorted(range(len(cards)), key=cards.__getitem__)
    for suits in (*SUITS, *COLOURS.values(), "SHCD"):
        for turn in range(len(suits)):
            yield [
                (card + suits[(places.index(at) + turn) % len(suits)])[:2] for at, card in enumerate(cards)
            ]


def place_side_bets(rules: Rules, layouts: Sequence[Layout], stock: Stock, aims: Sequence[Aim]) -> Placing:
    """Rounds for the dealer's rare hands give seats to the other bets. In a small pack they must come last."""

    def dealer_first(aim: Aim) -> tuple[object, ...]:
        chance = aim.deals.chance * (-1 if aim.shared else 1)
        return aim.priority, aim.play != ALONE, aim.case == LOST, aim.bet.cards != DEALER, chance

    def cheap_first(aim: Aim) -> tuple[object, ...]:
        on_dealer = aim.bet.cards == DEALER
        return (
            aim.priority,
            aim.play == ALONE,
            on_dealer,
            aim.bet.cards == SEAT,
            aim.deals.chance * (-1 if on_dealer else 1),
        )

    first = Placing(rules, layouts, stock, sorted(aims, key=dealer_first))
    if all(aim.priority != LINE for aim in first.unmet):
        return first
    second = Placing(rules, layouts, stock, sorted(aims, key=cheap_first))
    return min(first, second, key=lambda placing: placing.shortfall)


def put_a_loss_after_a_win(rules: Rules, layouts: list[Layout]) -> None:
    """Moves one round, so that a seat's side bet shows a result that is kept from the round before."""

    def bets(layout: Layout, *, paid: bool) -> set[tuple[int, str]]:
        wagers = ((seat.number, wager) for seat in layout.dealt(rules).seats for wager in seat.side_bets)
        return {(seat, w.bet.name) for seat, w in wagers if w.line and bool(w.line.pays) == paid}

    if not rules.side_bets:
        return
    lost = {layout: bets(layout, paid=False) for layout in layouts}
    for first in layouts:
        won = bets(first, paid=True)
        if second := next((each for each in layouts if each is not first and won & lost[each]), None):
            layouts.remove(second)
            layouts.insert(layouts.index(first) + 1, second)
            return
