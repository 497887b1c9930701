"""Chooses rounds and seats hands in them, always taking what adds most for the time it costs."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from shoecert_engine import Rules
from shoecert_engine.cards import POINTS, Card, total
from shoecert_engine.hands import TIME_OUT, Hand
from shoecert_engine.sequence import Deal
from shoecert_engine.settings import Affects, settings_that

from . import situations, timing
from .dealing import Part, stage
from .layouts import SPARES, Layout, Stock, cost_of, counted
from .pieces import Piece
from .situations import ESSENTIAL, MAJOR, USEFUL

_NEW_TO_A_SEAT = 9
_WAITING_FOR_THE_TIMER = 12
# Costs are counted in the time that one card takes.
_CARD = timing.STACK_BY_RANK + timing.DEAL
_BETTING_PERIOD = 20
_ROUND = (_BETTING_PERIOD + timing.SETTLE + SPARES * timing.STACK_BY_RANK) / _CARD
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


class Packer:
    def __init__(
        self, rules: Rules, pieces: Sequence[Piece], filling: Sequence[Part], open_settings: Collection[str]
    ) -> None:
        """With no filling hands, the aim is to fit every scenario."""
        self._rules, self._filling = rules, filling
        self._derailing = _DERAILING.intersection(open_settings)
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
            if not self.stock.has(*self._needs(option, layout)):
                continue
            if essentials_only and not self._index.has_essential(self._new(option, layout)):
                self._put_off.append((option, layout))
            elif self._queue and merit < -self._queue[0][0]:
                heapq.heappush(self._queue, (-merit, ticket, option, layout))
            elif layout is None:
                yield self._open(option)
            else:
                yield self._seat(option, layout)

    def adopt(self, layouts: Sequence[Layout], stock: Stock) -> None:
        """Go on from these: this packer's own rounds as they have become, then any new ones."""
        self.stock, new = stock, layouts[len(self.layouts) :]
        for own, changed in zip(self.layouts, layouts, strict=False):
            own.dealer, own.parts, own.trials = changed.dealer, changed.parts, changed.trials
        self.layouts += new
        for layout in self.layouts:
            deal = layout.dealt(self._rules)
            self._dealers[layout] = deal.dealer
            self._covered |= self._index.mask(situations.of_dealer(deal))
            self._covered |= self._index.mask((ESSENTIAL, "topic", topic) for topic in sorted(deal.arose))
            for seat in deal.seats:
                self._covered |= self._index.mask(situations.of_seat(self._rules, seat, deal.dealer))
                self._done[seat.number] |= situations.kinds(seat)
                self._covered |= self._meeting(deal.dealer, situations.kinds(seat))
        for option, place in self._put_off:
            self._offer(option, place)
        for layout in new:
            self._invite(layout)
        self._put_off = []

    def _consider(self, piece: Piece) -> None:
        staged = stage(self._rules, piece.dealer, piece.parts)
        assert staged, "the scenario has run on these rules"
        deal = staged[0]
        option = self._option(deal, piece.parts, piece)
        dealer, table = (
            self._index.mask(situations.of_dealer(deal)),
            self._index.mask(situations.of_table(deal)),
        )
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

    def _option(self, deal: Deal, parts: dict[int, Part], piece: Piece | None) -> _Option:
        found = [each for seat in deal.seats for each in situations.of_seat(self._rules, seat, deal.dealer)]
        found += [(ESSENTIAL, "topic", topic) for topic in sorted(deal.arose)]
        for seat in deal.seats:
            if seat.hands[0].timed_out and parts[seat.number].decisions == (TIME_OUT,):
                found += situations.of_time_out(seat.hands[0])
        if piece:
            found.append((USEFUL if self._filling else ESSENTIAL, "scenario", piece))
            found += [(ESSENTIAL, "clause", clause) for clause in piece.proven.scenario.clauses]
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

    def _fillers_against(self, dealer: tuple[Card, ...]) -> list[_Option]:
        under_ace, final = POINTS[dealer[0]] == 1, total(dealer)
        key = (under_ace, min(final, 22), final == 21 and len(dealer) == 2)
        if key not in self._fillers:
            self._fillers[key] = [
                self._option(staged[0], parts, None)
                for hand in self._filling
                for parts in ({1: hand}, {1: hand._replace(insures=True)})[: 1 + under_ace]
                if (staged := stage(self._rules, dealer, parts))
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
            new = sum(len(kinds - self._done[seat]) for seat, kinds in option.kinds.items())
            return _NEW_TO_A_SEAT * new, {seat: seat for seat in option.parts}
        kinds = option.kinds[1]
        free = [
            (len(kinds - done), -len(done), seat) for seat, done in self._done.items() if seat not in taken
        ]
        if not free:
            return None
        new, _, seat = max(free)
        return _NEW_TO_A_SEAT * new, {1: seat}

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
        if layout is None:
            assert option.piece
            of_dealer, of_table, deal = self._opening[option.piece]
            found, dealer = option.brings | of_dealer | of_table, deal.dealer
        else:
            found, dealer = option.brings, self._dealers[layout]
        for kinds in option.kinds.values():
            found |= self._meeting(dealer, kinds)
        return found & ~self._covered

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
        self._dealers[layout] = deal.dealer
        self._covered |= dealer | table
        self._seat(option, layout)
        self._invite(layout)

    def _invite(self, layout: Layout) -> None:
        if not layout.closed and len(layout.parts) < self._rules.seats:
            for other in (*self._joiners.get(layout.dealer, ()), *self._fillers_against(layout.dealer)):
                self._offer(other, layout)

    def _seat(self, option: _Option, layout: Layout) -> None:
        self.stock.take(*self._needs(option, layout if layout.parts else None))
        self._covered |= self._new(option, layout)
        seating = self._seating(option, layout.parts)
        assert seating
        for own, seat in seating[1].items():
            layout.parts[seat] = option.parts[own]
            self._done[seat] |= option.kinds[own]
        if option.piece:
            self._placed.add(option.piece)
            layout.pieces.append((option.piece, list(seating[1].values())))
