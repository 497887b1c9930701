"""Cuts a round down for as long as a table still gets it wrong.

Edits are made to a plan that holds the cards by hand. The engine plays each edited plan, so that every
candidate is a whole legal round, and only a strictly smaller one is tried, so that the search ends.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import count
from typing import Any, NamedTuple, TypeVar

from shoecert.scenarios.party import DEALER, ScriptedParty, as_dealt
from shoecert_engine import Bet, Rules
from shoecert_engine.cards import POINTS, RANKS, SUITS, Card
from shoecert_engine.hands import DECLINE, DOUBLE, HIT, SPLIT, STAND, SURRENDER, TIME_OUT, Hand, Seat
from shoecert_engine.sequence import Deal

from .generate import Case, Decision, legal_stakes, trace, without_stray_attempts

_PLAINEST = "T98765432JQKA"
_Tries = tuple[tuple[int, str], ...]
_Wager = TypeVar("_Wager")


class _Move(NamedTuple):
    action: str
    cards: tuple[Card, ...] = ()
    tries: _Tries = ()
    other: tuple["_Move", ...] = ()
    """The moves of the hand that a split makes."""


class _SeatPlan(NamedTuple):
    bet: Bet
    cards: tuple[Card, ...]
    insurance: _Move
    """Or even money, in its place."""
    early_surrender: _Move
    moves: tuple[_Move, ...]


class _Plan(NamedTuple):
    seats: tuple[_SeatPlan, ...]
    dealer: tuple[Card, ...]
    last_tries: _Tries


def shrink(rules: Rules, case: Case, differs: Callable[[Case], bool], budget: int = 400) -> Case:
    """A smallest round found for which `differs` holds, in at most `budget` calls of it."""
    tried = {case}
    edits = (
        _fewer_seats,
        _fewer_wagers,
        _fewer_attempts,
        _shorter_hands,
        _shorter_dealer,
        _plain_bets,
        _plain_cards,
    )
    while True:
        before = case
        for edit in edits:
            while smaller := _first(rules, case, edit, differs, tried, budget):
                case = smaller
        if case == before:
            return case


def _first(
    rules: Rules,
    case: Case,
    edit: Callable[[Rules, _Plan], Iterator[_Plan]],
    differs: Callable[[Case], bool],
    tried: set[Case],
    budget: int,
) -> Case | None:
    size = _size(case)
    for plan in edit(rules, _plan(rules, case)):
        if len(tried) > budget:
            break
        candidate = _Planned(rules, plan).play()
        if candidate in tried or _size(candidate) >= size:
            continue
        if Counter(candidate.cards).most_common(1)[0][1] <= rules.decks:
            tried.add(candidate)
            if differs(candidate):
                return candidate
    return None


def _size(case: Case) -> tuple[Any, ...]:
    others = [each.stake for bet in case.bets for each in bet.side_bets]
    others += [each.stake for bet in case.bets for each in bet.behind]
    return (
        len(case.bets),
        len(others),
        sum(each.insures for bet in case.bets for each in bet.behind),
        len(case.cards),
        len(case.acts),
        sum(action not in (HIT, STAND, DECLINE) for _, action in case.acts),
        sum(bet.seat + (bet.player is not None) for bet in case.bets),
        sorted(_oddness(bet.stake) for bet in case.bets),
        sorted(map(_oddness, others)),
        sum(_PLAINEST.index(card[0]) for card in case.cards),
        sum(SUITS.index(card[1]) for card in case.cards),
    )


def _oddness(stake: Decimal) -> tuple[bool, bool, Decimal]:
    return stake != 10, stake != int(stake), stake


def _plan(rules: Rules, case: Case) -> _Plan:
    traced = trace(rules, case)

    def moves(own: list[Decision], serial: int) -> tuple[_Move, ...]:
        return tuple(
            _Move(d.action, d.cards, d.tries, moves(own, d.other) if d.action == SPLIT else ())
            for d in own
            if d.serial == serial
        )

    seats = []
    for bet in case.bets:
        own = [d for d in traced.decisions if d.seat == bet.seat]
        answers = {
            SURRENDER in d.offered: _Move(d.action, tries=d.tries) for d in own if DECLINE in d.offered
        }
        insurance, early = (answers.get(is_surrender, _Move(DECLINE)) for is_surrender in (False, True))
        played = moves([d for d in own if DECLINE not in d.offered], 0)
        seats.append(_SeatPlan(bet, traced.opening[bet.seat], insurance, early, played))
    return _Plan(tuple(seats), tuple(traced.deal.dealer.cards), traced.last_tries)


class _Planned(ScriptedParty):
    """The party that follows a plan where the rules allow, and otherwise stands and draws tens."""

    def __init__(self, rules: Rules, plan: _Plan) -> None:
        super().__init__()
        self.rules = rules
        self.plan = plan
        self.cards = {(place.bet.seat, 0): deque(place.cards) for place in plan.seats}
        self.cards[DEALER] = deque(as_dealt(rules, plan.dealer))
        self.moves = {(place.bet.seat, 0): deque(place.moves) for place in plan.seats}
        self.attempts: set[int] = set()
        self.fillers = count()

    def play(self) -> Case:
        bets = tuple(sorted((place.bet for place in self.plan.seats), key=lambda bet: bet.seat))
        deal = Deal(self.rules, bets, self)
        deal.play()
        self._try(self.plan.last_tries)
        case = Case(bets, tuple(deal.drawn), tuple(self.turns))
        return without_stray_attempts(self.rules, case, self.attempts)

    def draw(self, seat: int, serial: int) -> Card:
        cards = self.cards[seat, serial]
        return cards.popleft() if cards else "T" + SUITS[next(self.fillers) % len(SUITS)]

    def choose(self, seat: Seat, hand: Hand, offered: tuple[str, ...]) -> str:
        if DECLINE in offered:
            place = next(place for place in self.plan.seats if place.bet.seat == seat.number)
            move = place.early_surrender if SURRENDER in offered else place.insurance
            self._try(move.tries)
            return move.action if move.action in offered else DECLINE
        key = seat.number, hand.serial
        move = self.moves[key].popleft() if self.moves[key] else _Move(STAND)
        self._try(move.tries)
        if move.action not in (*offered, TIME_OUT):
            move = _Move(STAND)
        self.cards[key].extend(move.cards[:1] if move.action == SPLIT else move.cards)
        if move.action == SPLIT:
            made = seat.number, len(seat.hands)
            self.cards[made], self.moves[made] = deque(move.cards[1:]), deque(move.other)
        return move.action

    def _try(self, tries: _Tries) -> None:
        self.attempts.update(range(len(self.turns), len(self.turns) + len(tries)))
        self.turns += tries


def _with(plan: _Plan, old: _SeatPlan, new: _SeatPlan) -> _Plan:
    return plan._replace(seats=tuple(new if place is old else place for place in plan.seats))


def _mapped(
    plan: _Plan, card: Callable[[Card], Card] = str, tries: Callable[[_Tries], _Tries] = tuple
) -> _Plan:
    """The plan with every card, and every run of attempts, passed through a function."""

    def move(old: _Move) -> _Move:
        return _Move(old.action, tuple(map(card, old.cards)), tries(old.tries), tuple(map(move, old.other)))

    seats = tuple(
        _SeatPlan(
            place.bet,
            tuple(map(card, place.cards)),
            move(place.insurance),
            move(place.early_surrender),
            tuple(map(move, place.moves)),
        )
        for place in plan.seats
    )
    return _Plan(seats, tuple(map(card, plan.dealer)), tries(plan.last_tries))


def _fewer_seats(rules: Rules, plan: _Plan) -> Iterator[_Plan]:
    for place in plan.seats:
        yield plan._replace(seats=(place,))
    for place in plan.seats if len(plan.seats) > 2 else ():
        yield plan._replace(seats=tuple(other for other in plan.seats if other is not place))


def _fewer_wagers(rules: Rules, plan: _Plan) -> Iterator[_Plan]:
    for place in plan.seats:
        bet = place.bet
        fewer = [bet._replace(side_bets=(), behind=()), bet._replace(side_bets=()), bet._replace(behind=())]
        fewer += [bet._replace(side_bets=kept) for kept in _parts(bet.side_bets)]
        fewer += [bet._replace(behind=kept) for kept in _parts(bet.behind)]
        fewer.append(bet._replace(behind=tuple(each._replace(insures=False) for each in bet.behind)))
        yield from (_with(plan, place, place._replace(bet=each)) for each in fewer if each != bet)


def _parts(wagers: tuple[_Wager, ...]) -> Iterator[tuple[_Wager, ...]]:
    """Each one alone, then all but each."""
    yield from ((each,) for each in wagers)
    yield from (wagers[:index] + wagers[index + 1 :] for index in range(len(wagers)))


def _fewer_attempts(rules: Rules, plan: _Plan) -> Iterator[_Plan]:
    every: list[tuple[int, str]] = []

    def note(tries: _Tries) -> _Tries:
        every.extend(tries)
        return ()

    def without(index: int) -> _Plan:
        seen = count()
        return _mapped(plan, tries=lambda tries: tuple(each for each in tries if next(seen) != index))

    yield _mapped(plan, tries=note)
    yield from map(without, range(len(every)))


def _merged(one: Card, other: Card) -> Iterator[Card]:
    """The one card that counts what these two do, if there is one."""
    if (points := POINTS[one] + POINTS[other]) <= 10:
        yield RANKS[points - 1] + one[1]


def _shorter(
    rules: Rules, cards: tuple[Card, ...], moves: tuple[_Move, ...]
) -> Iterator[tuple[tuple[Card, ...], tuple[_Move, ...]]]:
    """Simpler ways to play a hand that starts with these two cards."""
    if not moves:
        return
    move, rest = moves[0], moves[1:]
    yield cards, (_Move(STAND, tries=move.tries),)
    if move.action == SPLIT:
        plays, waits = reversed(cards) if rules.split_plays == "second" else cards
        halves = (plays, move.cards[0]), (waits, move.cards[1])
        yield halves[0], rest
        yield halves[1], move.other
        for kept, fewer in _shorter(rules, halves[0], rest):
            if kept[0] == plays:
                yield cards, (move._replace(cards=(kept[1], move.cards[1])), *fewer)
        for kept, fewer in _shorter(rules, halves[1], move.other):
            if kept[0] == waits:
                yield cards, (move._replace(cards=(move.cards[0], kept[1]), other=fewer), *rest)
        return
    if (last := moves[-1]).action == TIME_OUT:
        yield cards, (*moves[:-1], *(_Move(HIT, (card,)) for card in last.cards))
        yield cards, (last,)
        yield cards, (*moves[:-1], last._replace(cards=()))
        return
    held = [*cards, *(card for each in moves for card in each.cards)]
    for index in range(len(held) if len(held) > 2 else 0):
        left = held[:index] + held[index + 1 :]
        ways = [left] + [
            [*left[:at], card, *left[at + 1 :]]
            for at in range(len(left))
            for card in _merged(left[at], held[index])
        ]
        dropped = max(index - 2, 0)
        fewer = moves[:dropped] + moves[dropped + 1 :]
        for way in ways:
            draws = iter(way[2:])
            yield tuple(way[:2]), tuple(m._replace(cards=(next(draws),)) if m.cards else m for m in fewer)
    if moves[-1].action == DOUBLE:
        yield cards, (*moves[:-1], moves[-1]._replace(action=HIT))


def _shorter_hands(rules: Rules, plan: _Plan) -> Iterator[_Plan]:
    for place in plan.seats:
        yield _with(plan, place, place._replace(cards=("TS", "9H"), moves=()))
        yield _with(plan, place, place._replace(insurance=place.insurance._replace(action=DECLINE)))
        if place.early_surrender.action != DECLINE:
            yield _with(plan, place, place._replace(early_surrender=_Move(DECLINE)))
        for cards, moves in _shorter(rules, place.cards, place.moves):
            yield _with(plan, place, place._replace(cards=cards, moves=moves))


def _shorter_dealer(rules: Rules, plan: _Plan) -> Iterator[_Plan]:
    cards = plan.dealer
    for rank in "T987":
        yield plan._replace(dealer=("TD", rank + "C"))
    for rank in "T9876A":
        yield plan._replace(dealer=(cards[0], rank + "C"))
    for rank in "T5":
        yield plan._replace(dealer=("TD", "6C", rank + "C"))
    for index in range(len(cards) if len(cards) > 2 else 0):
        left = cards[:index] + cards[index + 1 :]
        yield plan._replace(dealer=left)
        for at, kept in enumerate(left):
            for card in _merged(kept, cards[index]):
                yield plan._replace(dealer=(*left[:at], card, *left[at + 1 :]))


def _plain_bets(rules: Rules, plan: _Plan) -> Iterator[_Plan]:
    taken = {place.bet.seat for place in plan.seats}
    stakes = sorted(legal_stakes(rules), key=_oddness)[:4]

    def moved(place: _SeatPlan, seat: int) -> _Plan:
        return _mapped(
            _with(plan, place, place._replace(bet=place.bet._replace(seat=seat))),
            tries=lambda tries: tuple((seat if by == place.bet.seat else by, act) for by, act in tries),
        )

    for place in plan.seats:
        yield from (moved(place, seat) for seat in range(1, place.bet.seat) if seat not in taken)
        for bet in (place.bet._replace(player=None), *(place.bet._replace(stake=stake) for stake in stakes)):
            yield _with(plan, place, place._replace(bet=bet))
        for stake in stakes if place.bet.side_bets or place.bet.behind else ():
            side_bets = tuple(each._replace(stake=stake) for each in place.bet.side_bets)
            behind = tuple(each._replace(stake=stake) for each in place.bet.behind)
            yield _with(
                plan, place, place._replace(bet=place.bet._replace(side_bets=side_bets, behind=behind))
            )


def _plain_cards(rules: Rules, plan: _Plan) -> Iterator[_Plan]:
    every: list[Card] = []
    used: Counter[str] = Counter()

    def first_suit_left(card: Card) -> Card:
        every.append(card)
        used[card[0]] += 1
        return card[0] + SUITS[(used[card[0]] - 1) // rules.decks % len(SUITS)]

    def swapped(index: int, new: Card) -> _Plan:
        seen = count()
        return _mapped(plan, lambda card: new if next(seen) == index else card)

    yield _mapped(plan, first_suit_left)
    yield _mapped(plan, lambda card: "T" + card[1] if POINTS[card] == 10 else card)
    for index, card in enumerate(every):
        for new in ("T" + card[1], "9" + card[1], card[0] + SUITS[0]):
            yield swapped(index, new)
