"""Chooses rounds and seats hands in them, always taking what adds most for the time it costs."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import count
from operator import or_

from shoecert_engine import Rules
from shoecert_engine.cards import POINTS, Card, total
from shoecert_engine.hands import TIME_OUT, Hand
from shoecert_engine.sequence import Deal
from shoecert_engine.settings import Affects, settings_that

from . import situations, timing
from .dealers import Candidate, best_set
from .dealing import Part, stage
from .layouts import Layout, Stock, cost_of, counted
from .pieces import Piece
from .situations import CLAUSE, ESSENTIAL, MAJOR, USEFUL, WANTED

_NEW_TO_A_SEAT = 9
_WAITING_FOR_THE_TIMER = 12
# Costs are counted in the time that one card takes.
_CARD = timing.STACK_BY_RANK + timing.DEAL
_WORTH_OF_A_CARD, _SPARING = 5, 3
# About four times what a round takes, so that the seats of the others fill first.
_ROUND = 40
_DECKS_FOR_AN_HOUR = 6
# A table that reads one of these otherwise plays the hand otherwise, so such hands are used sparingly.
_DERAILING = frozenset(settings_that(Affects.OFFERS | Affects.CARD_ORDER))


@dataclass(frozen=True, slots=True)
class _Option:
    """A scenario, or a filling hand, as it would play against some dealer."""

    piece: Piece | None
    parts: dict[int, Part]
    kinds: dict[int, frozenset[str]]
    cards: Counter[Card]
    """The seats' cards, as `counted` gives them."""
    brings: int
    cost: float


def _novelty(kinds: frozenset[str]) -> int:
    """A blackjack needs one of the few aces, and would never be worth it at the usual rate."""
    return _NEW_TO_A_SEAT * (len(kinds) + 3 * ("blackjack" in kinds))


def _topics(deal: Deal) -> list[situations.Situation]:
    # Split aces that pair again take three aces, which a pack that also pays side bets cannot spare.
    dear = "resplit-aces" if deal.rules.side_bets else None
    return [(WANTED if topic == dear else CLAUSE, "topic", topic) for topic in sorted(deal.arose)]


def _clauses(piece: Piece, worth: int) -> list[situations.Situation]:
    return [(worth, "clause", clause) for clause in piece.proven.scenario.clauses]


class Packer:
    def __init__(
        self, rules: Rules, pieces: Sequence[Piece], filling: Sequence[Part], open_settings: Collection[str]
    ) -> None:
        """With no filling hands, the aim is to fit every scenario."""
        self._rules, self._filling = rules, filling
        self._derailing = _DERAILING.intersection(open_settings)
        # In a small pack, with one seat or for chosen scenarios, the cards or the rounds run out before the time.
        self._time_binds = bool(filling) and rules.decks >= _DECKS_FOR_AN_HOUR and rules.seats > 1
        self._least_essential = WANTED if self._time_binds else ESSENTIAL
        self._index = situations.Index()
        self._covered = 0
        self._done: dict[int, set[str]] = {seat: set() for seat in range(1, rules.seats + 1)}
        self.stock = Stock.full(rules)
        self._placed: set[Piece] = set()
        self.layouts: list[Layout] = []
        self._queue: list[tuple[float, int, _Option, Layout | None]] = []
        self._put_off: list[tuple[_Option, Layout | None]] = []
        self._ticket = count()
        self._fillers: dict[tuple[object, ...], list[_Option]] = {}
        self._joiners: dict[tuple[Card, ...], list[_Option]] = {}
        self._opening: dict[Piece, tuple[int, int, Deal]] = {}
        self._meetings: dict[tuple[tuple[Card, ...], frozenset[str]], int] = {}
        self._dealers: dict[Layout, Hand] = {}
        self._openers: list[_Option] = []
        self._invited: dict[Layout, list[_Option]] = {}
        """The filling hands that each round can take."""
        self._fills: dict[tuple[Layout, int], _Option] = {}
        """The filling hands that are seated, and carry no other wager."""
        self._fixed = 0
        """What is covered without those."""
        self._kinds: dict[tuple[Layout, int], frozenset[str]] = {}
        self._unopened: set[tuple[object, ...]] | None = None
        """The only rounds that may be opened, or None for any."""
        self._held: dict[tuple[object, ...], Counter[Card]] = {}
        """Cards set aside for those rounds, which the seats of earlier ones would use up."""
        for piece in pieces:
            self._consider(piece)

    def pack(self, *, essentials_only: bool = False) -> Iterator[None]:
        """Yields after each hand or round that it adds."""
        # Merit only falls as situations get covered, so an entry is worked out again only at the top.
        while self._queue:
            _, ticket, option, layout = heapq.heappop(self._queue)
            merit = self._merit(option, layout)
            if not merit:
                continue
            if not self._has_cards(option, layout):
                continue
            can_wait = essentials_only and self._index.best(self._new(option, layout)) < self._least_essential
            if can_wait or (layout is None and not self._may_open(option)):
                self._put_off.append((option, layout))
            elif self._queue and merit < -self._queue[0][0]:
                heapq.heappush(self._queue, (-merit, ticket, option, layout))
            elif layout is None:
                self._open(option)
                yield
            else:
                self._seat(option, layout)
                yield

    def exchange(self, *, sparingly: bool = False) -> None:
        """Give each filling hand's seat to the best hand for it, now that the others are known.

        `sparingly` puts a high price on cards, so that the scarce ones are left for what is still missing.
        """
        price = _WORTH_OF_A_CARD * (_SPARING if sparingly else 1)
        masks = {spot: self._mask(option, spot[0]) for spot, option in self._fills.items()}
        for (layout, seat), seated in self._fills.items():
            del masks[layout, seat], self._kinds[layout, seat]
            self.stock.give_back(seated.cards)
            self._covered = reduce(or_, masks.values(), self._fixed)
            self._done[seat] = {
                kind for (_, at), kinds in self._kinds.items() if at == seat for kind in kinds
            }
            gains = [
                (self._worth_at(option, layout, seat) - price * option.cost, option)
                for option in (seated, *self._invited[layout])
            ]
            gains.sort(key=lambda each: -each[0])
            best = next(option for _, option in gains if self.stock.has(option.cards))
            self.stock.take(best.cards)
            self._put(best, layout, {1: seat})
            masks[layout, seat] = self._mask(best, layout)
        # A hand that was passed over may be worth a seat again.
        self._queue, self._put_off = [], []
        for option in self._openers:
            self._offer(option, None)
        for layout in self.layouts:
            self._invite(layout)

    def _worth_at(self, option: _Option, layout: Layout, seat: int) -> float:
        return self._index.worth(self._new(option, layout)) + _novelty(option.kinds[1] - self._done[seat])

    def _has_cards(self, option: _Option, layout: Layout | None) -> bool:
        cards, rounds = self._needs(option, layout)
        if layout is None and (held := self._held.get(self._round_key(option))):
            return self.stock.has(cards - held)
        return self.stock.has(cards, rounds)

    def choose_dealers(self) -> None:
        """Until the next `adopt`, open only the few rounds that between them show all that a dealer can."""
        if not self._time_binds:
            return
        candidates: dict[tuple[object, ...], Candidate] = {}
        openers: dict[tuple[object, ...], list[tuple[_Option, int]]] = {}
        for option in sorted(self._openers, key=lambda each: each.cost):
            assert option.piece
            of_dealer, of_table, deal = self._opening[option.piece]
            key = self._round_key(option)
            clauses = self._index.mask(_clauses(option.piece, CLAUSE))
            brings = of_dealer | of_table | clauses | (candidates[key].brings if key in candidates else 0)
            if of_table or self._shares(option.piece) or option.piece.script.fixed_seating:
                openers.setdefault(key, []).append((option, clauses))
                cost = _WORTH_OF_A_CARD * (_SPARING * cost_of(deal.dealer.cards) + _ROUND)
                candidates[key] = Candidate(brings & ~self._covered, cost)
        chosen = best_set(candidates, self._index.worth)
        self._unopened, spare = set(chosen), self.stock.room // 3
        met = self._covered
        # A round that shows the dealer stopping can be had in no other way, so it comes first.
        for key in sorted(chosen, key=lambda key: not key[1]):
            opener, clauses = max(openers[key], key=lambda each: (each[1] & ~met).bit_count())
            met |= clauses
            cards, rounds = self._needs(opener, None)
            if self.stock.room > spare and self.stock.has(cards, rounds):
                self.stock.take(cards, rounds)
                self._held[key] = cards

    def _round_key(self, option: _Option) -> tuple[object, ...]:
        assert option.piece
        _, of_table, _ = self._opening[option.piece]
        return option.piece.dealer, of_table, self._shares(option.piece)

    def _may_open(self, option: _Option) -> bool:
        return self._unopened is None or self._round_key(option) in self._unopened

    def adopt(self, layouts: Sequence[Layout], stock: Stock) -> None:
        """Go on from these: this packer's own rounds as they have become, then any new ones."""
        self.stock, new = stock, layouts[len(self.layouts) :]
        while self._held:
            stock.give_back(self._held.popitem()[1], 1)
        for own, changed in zip(self.layouts, layouts, strict=False):
            own.dealer, own.parts, own.trials = changed.dealer, changed.parts, changed.trials
        self.layouts += new
        self._fills = {
            (layout, seat): option
            for (layout, seat), option in self._fills.items()
            if layout.parts[seat] == option.parts[1]
        }
        for layout in self.layouts:
            deal = layout.dealt(self._rules)
            self._dealers[layout] = deal.dealer
            self._fixed |= self._index.mask(situations.of_dealer(deal))
            self._covered |= self._index.mask(_topics(deal))
            for seat in deal.seats:
                if (layout, seat.number) not in self._fills:
                    kinds = self._kinds[layout, seat.number] = situations.kinds(seat)
                    self._fixed |= self._index.mask(situations.of_seat(self._rules, seat, deal.dealer))
                    self._fixed |= self._meeting(deal.dealer, kinds)
                    self._done[seat.number] |= kinds
        self._covered |= self._fixed
        for layout in new:
            self._invited[layout] = [] if layout.closed else self._fillers_in(layout)
        for option, place in self._put_off:
            self._offer(option, place)
        for layout in new:
            self._invite(layout)
        self._put_off, self._unopened = [], None

    def _consider(self, piece: Piece) -> None:
        staged = stage(self._rules, piece.dealer, piece.parts)
        assert staged, "the scenario has run on these rules"
        deal = staged[0]
        option = self._option(deal, deal.dealer, piece.parts, piece)
        self._openers.append(option)
        dealer, table = (
            self._index.mask(situations.of_dealer(deal)),
            self._index.mask(situations.of_table(deal)),
        )
        if self._time_binds and self._shares(piece) and not table:
            dealer |= self._index.mask(situations.of_open_round(deal.dealer))
        self._opening[piece] = dealer, table, deal
        self._offer(option, None)
        if self._shares(piece):
            self._joiners.setdefault(piece.dealer, []).append(option)

    def _shares(self, piece: Piece) -> bool:
        """A dealer who stopped short, or drew for a side bet alone, would have to draw for another hand."""
        if any(part.side_bets for part in piece.parts.values()):
            parts = {seat: part._replace(side_bets=()) for seat, part in piece.parts.items()}
            if Layout(piece.dealer, parts).dealt(self._rules).dealer.total < 17:
                return False
        return not piece.script.fixed_seating and total(piece.script.dealer) >= 17

    def _option(self, deal: Deal, dealer: Hand, parts: dict[int, Part], piece: Piece | None) -> _Option:
        """`dealer` is the hand of the whole round, which may draw where it would not for these seats alone."""
        found = [each for seat in deal.seats for each in situations.of_seat(self._rules, seat, dealer)]
        found += _topics(deal)
        for seat in deal.seats:
            if seat.hands[0].timed_out and parts[seat.number].decisions == (TIME_OUT,):
                found += situations.of_time_out(seat.hands[0])
        if piece:
            found.append((USEFUL if self._filling else ESSENTIAL, "scenario", piece))
            # A clause is also met where its situation arises, which costs a small pack fewer cards.
            found += _clauses(piece, CLAUSE if self._time_binds or not self._filling else WANTED)
        if not (piece and piece.own_stakes) and "blackjack-pays" in deal.arose:
            # Several, since each can carry only one of the stakes that show rounding.
            first = next(hand for seat in deal.seats for hand in seat.hands if hand.blackjack).cards[0]
            found.append((ESSENTIAL, "a blackjack on a free stake", first[0] == "A"))
            found.append((MAJOR, "a blackjack on a free stake", first[0]))
        cards = [card for seat in deal.seats for hand in seat.hands for card in hand.cards]
        kinds = {seat.number: situations.kinds(seat) for seat in deal.seats}
        settings_used = deal.settings_used | {
            "split_deal" for seat in deal.seats if len(seat.hands) > 1 and len(seat.hands[0].cards) > 2
        }
        cost = cost_of(cards) + 4 * len(settings_used & self._derailing)
        decisions = sum(len(hand.actions) for seat in deal.seats for hand in seat.hands)
        cost += (timing.DECISION * decisions + 2 * timing.CHIP * len(parts)) / _CARD
        cost += _WAITING_FOR_THE_TIMER * sum(hand.timed_out for seat in deal.seats for hand in seat.hands)
        return _Option(piece, parts, kinds, counted(cards), self._index.mask(found), cost)

    def _fillers_in(self, layout: Layout, keeping: Collection[situations.Situation] = ()) -> list[_Option]:
        """With `keeping`, only the hands that would each bring about those situations of the whole table."""
        dealer = self._dealers[layout]
        under_ace = POINTS[dealer.cards[0]] == 1
        key = (under_ace, min(dealer.total, 22), dealer.blackjack, *keeping)
        if self._rules.seats == 1:
            return []
        if keeping or key not in self._fillers:
            self._fillers[key] = [
                self._option(staged.deal, dealer, parts, None)
                for hand in self._filling
                for parts in ({1: hand}, {1: hand._replace(insures=True)})[: 1 + under_ace]
                if (staged := stage(self._rules, layout.dealer, parts))
                and (not keeping or list(situations.of_table(staged.deal)) == keeping)
            ]
        return self._fillers[key]

    def _offer(self, option: _Option, layout: Layout | None) -> None:
        if merit := self._merit(option, layout):
            heapq.heappush(self._queue, (-merit, next(self._ticket), option, layout))

    def _seating(self, option: _Option, taken: Collection[int]) -> tuple[int, dict[int, int]] | None:
        """What the best free seats add, and which seat each part takes."""
        if option.piece and not option.piece.movable:
            if any(seat in taken for seat in option.parts):
                return None
            new = sum(_novelty(kinds - self._done[seat]) for seat, kinds in option.kinds.items())
            return new, {seat: seat for seat in option.parts}
        kinds = option.kinds[1]
        free = [
            (_novelty(kinds - done), -len(done), seat)
            for seat, done in self._done.items()
            if seat not in taken
        ]
        if not free:
            return None
        new, _, seat = max(free)
        return new, {1: seat}

    def _merit(self, option: _Option, layout: Layout | None) -> float:
        if option.piece in self._placed or not (
            seating := self._seating(option, layout.parts if layout else ())
        ):
            return 0
        worth, cost = self._index.worth(self._new(option, layout)) + seating[0], option.cost
        if layout is None:
            assert option.piece
            deal = self._opening[option.piece][2]
            # With few seats it is the rounds that run out, and not the cards.
            cost += cost_of(deal.dealer.cards) + _ROUND + 30 / self._rules.seats**3
        elif len(layout.parts) + len(option.parts) == self._rules.seats:
            worth += MAJOR * bool(self._filling)
        return worth / cost

    def _new(self, option: _Option, layout: Layout | None) -> int:
        return self._mask(option, layout) & ~self._covered

    def _mask(self, option: _Option, layout: Layout | None) -> int:
        if layout is None:
            assert option.piece
            of_dealer, of_table, deal = self._opening[option.piece]
            found, dealer = option.brings | of_dealer | of_table, deal.dealer
        else:
            found, dealer = option.brings, self._dealers[layout]
        for kinds in option.kinds.values():
            found |= self._meeting(dealer, kinds)
        return found

    def _meeting(self, dealer: Hand, kinds: frozenset[str]) -> int:
        key = tuple(dealer.cards), kinds
        if key not in self._meetings:
            self._meetings[key] = self._index.mask(situations.of_meeting(dealer, sorted(kinds)))
        return self._meetings[key]

    def _needs(self, option: _Option, layout: Layout | None) -> tuple[Counter[Card], int]:
        """Cards, and rounds."""
        if layout is not None:
            return option.cards, 0
        assert option.piece
        return option.cards + counted(self._opening[option.piece][2].dealer.cards), 1

    def _open(self, option: _Option) -> None:
        assert option.piece
        dealer, table, deal = self._opening[option.piece]
        alone = bool(table & ~self._covered) or not self._shares(option.piece)
        layout = Layout(option.piece.dealer, closed=alone)
        self.layouts.append(layout)
        if self._unopened:
            self._unopened.remove(self._round_key(option))
        if held := self._held.pop(self._round_key(option), None):
            self.stock.give_back(held, 1)
        self._dealers[layout] = deal.dealer
        self._covered |= dealer | table
        self._fixed |= dealer | table
        if not alone:
            self._invited[layout] = self._fillers_in(layout)
        elif table:
            self._invited[layout] = self._fillers_in(layout, list(situations.of_table(deal)))
        self._seat(option, layout)
        self._invite(layout)

    def _invite(self, layout: Layout) -> None:
        if len(layout.parts) < self._rules.seats:
            joiners = () if layout.closed else self._joiners.get(layout.dealer, ())
            for other in (*joiners, *self._invited.get(layout, ())):
                self._offer(other, layout)

    def _seat(self, option: _Option, layout: Layout) -> None:
        self.stock.take(*self._needs(option, layout if layout.parts else None))
        seating = self._seating(option, layout.parts)
        assert seating
        self._put(option, layout, seating[1])

    def _put(self, option: _Option, layout: Layout, seats: dict[int, int]) -> None:
        self._covered |= self._mask(option, layout)
        for own, seat in seats.items():
            layout.parts[seat] = option.parts[own]
            self._kinds[layout, seat] = option.kinds[own]
            self._done[seat] |= option.kinds[own]
        if option.piece:
            self._fixed |= self._mask(option, layout)
            self._placed.add(option.piece)
            layout.pieces.append((option.piece, list(seats.values())))
        else:
            self._fills[layout, seats[1]] = option
