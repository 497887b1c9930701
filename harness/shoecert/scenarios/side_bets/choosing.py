"""Chooses the rounds that try one side bet."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import chain, islice, zip_longest
from random import Random
from typing import NamedTuple, TypeVar

from shoecert_engine import Rules
from shoecert_engine.cards import POINTS, RANKS, total
from shoecert_engine.hands import DOUBLE, EVEN_MONEY, HIT, INSURE, SPLIT, SURRENDER, TIME_OUT
from shoecert_engine.money import EXACT, format_amount
from shoecert_engine.odds.side_bets import Situation
from shoecert_engine.payouts import paid_at
from shoecert_engine.side_bets import DEALER, LOST, PUSH, SEAT, Line, SideBet

from .deals import BLACKJACKS, Kind, kinds_of, line_of, reordered
from .rounds import BUST, TENS, Impossible, Play, Round, allows
from .traits import Trait, traits_of

_T = TypeVar("_T")

MOST_SCENARIOS = 120
"""For one bet. A very long paytable gets more, so that each line has its near misses."""
_LEAST_TRIALS_A_LINE = 3
_TRIES, _KINDS_COMPARED, _ORDERS_A_KIND = 200, 6, 12
_SIDE_STAKES = (5, 2, 3, 4, 7, 15, 25)
_ODD_STAKES = tuple(
    map(Decimal, ("1", "3", "5", "7", "9", "1.01", "1.03", "1.05", "1.07", "1.25", "1.5", "1.75"))
)
_CENTS = (Decimal("4.35"), Decimal("4.45"), Decimal("4.15"))


class Case(NamedTuple):
    """One scenario."""

    title: str
    rounds: Sequence[Round]
    on_paytable: bool = False


class Course(NamedTuple):
    """A way for a round to go, which is to make no difference to the bet."""

    title: str
    play: Play = Play()
    seat_blackjack: bool = False
    dealer_blackjack: bool = False
    if_lost_too: bool = True
    """Whether it is also tried on a bet that loses."""
    ends: Callable[[int, int], bool] = lambda seat, dealer: True
    """A test of the seat's opening total and the dealer's last."""
    blackjack_beside: bool = False
    """Another seat has one."""


_ANY = Course("")
"""It has no title, and leaves a deal's blackjacks as they are."""
_COURSES = (
    Course("after a split", Play(SPLIT)),
    Course("after a hit", Play(HIT)),
    Course("after a double", Play(DOUBLE)),
    Course("after a bust", Play(BUST)),
    Course("after a surrender", Play(SURRENDER)),
    Course("after a time-out", Play(TIME_OUT)),
    Course("with a blackjack", seat_blackjack=True),
    Course("with a blackjack against a dealer under 17", Play(dealer_short=True), True, if_lost_too=False),
    Course("against a blackjack under an ace", Play(up="A"), dealer_blackjack=True),
    Course("against a blackjack under a ten", Play(up=TENS), dealer_blackjack=True, if_lost_too=False),
    Course("with a blackjack against a blackjack", Play(), True, True, if_lost_too=False),
    Course("with insurance that loses", Play(INSURE, "A"), if_lost_too=False),
    Course("with insurance that wins", Play(INSURE, "A"), dealer_blackjack=True),
    Course("after even money", Play(EVEN_MONEY, "A"), seat_blackjack=True),
    Course("when the hand wins", if_lost_too=False, ends=lambda seat, dealer: dealer > 21 or seat > dealer),
    Course("when the hand loses", if_lost_too=False, ends=lambda seat, dealer: seat < dealer <= 21),
    Course("when the hand pushes", ends=lambda seat, dealer: seat == dealer),
)
_EARLY_SURRENDER = Course("after a surrender to a blackjack", Play(SURRENDER), dealer_blackjack=True)
_NO_BLACKJACK = {
    "seat_blackjack": (
        Course("when a hit makes 21", Play(HIT, to_21=True)),
        Course("when a split hand makes 21", Play(SPLIT, to_21=True)),
        Course("when another seat has a blackjack", blackjack_beside=True),
    ),
    "dealer_blackjack": (
        Course("when the dealer draws to 21", ends=lambda seat, dealer: dealer == 21),
        Course("under an ace with no blackjack", Play(up="A")),
    ),
}


def main_stake(rules: Rules) -> Decimal:
    stake = max(EXACT.multiply(10, max(rules.payout_unit, Decimal(1))), rules.min_bet)
    return min(stake, rules.max_bet or stake)


class Chooser:
    """Its choices depend on the rules and the bet alone, and are the same in every run."""

    def __init__(self, rules: Rules, bet: SideBet) -> None:
        self.rules, self.bet, self._rng = rules, bet, Random(bet.name)
        self._kinds: dict[Line, list[Kind]] = {line: [] for line in (*bet.lines, LOST)}
        self._having: dict[Trait, list[tuple[Kind, list[Trait]]]] = defaultdict(list)
        kinds = kinds_of(rules, bet)
        for kind in self._rng.sample(kinds, len(kinds)):
            line, traits = traits_of(bet, kind)
            self._kinds[line].append(kind)
            for trait in traits:
                self._having[trait].append((kind, traits))
        self.never_paid = [line for line in bet.lines if not self._kinds[line]]
        self._paid = [line for line in bet.lines if self._kinds[line]]
        self._winning = [line for line in self._paid if line.pays != PUSH] or self._paid
        self.untried = 0
        """The traits that there was no room for."""

    def cases(self) -> list[Case]:
        plain = list(self._plainest())
        others = [*self._courses(), *self._stakes(), *self._together()]
        room = max(MOST_SCENARIOS - len(plain) - len(others), _LEAST_TRIALS_A_LINE * len(self._paid))
        return [*plain, *self._trials(room), *others]

    def _case(self, round_: Round, why: str = "", on_paytable: bool = False) -> Case:
        line = round_.line(self.bet, round_.seats[0])
        outcome = "lose" if line is LOST else f'make "{line.name}"'
        cards = round_.written(round_.deal.cards, True)
        return Case(f"{cards} {outcome}{why}", [round_], on_paytable)

    def _stake(self, line: Line, size: int | None = None) -> Decimal:
        """One whose winnings need no rounding, and that is not the seat's own."""
        unit = max(self.rules.payout_unit, Decimal(1))
        size, per = size or self._rng.choice(_SIDE_STAKES), line.pays.per if line.pays else 1
        stake = EXACT.multiply(unit, -(-size // per) * per)
        return EXACT.add(stake, EXACT.multiply(unit, per)) if stake == main_stake(self.rules) else stake

    def _round(
        self, deals: Iterable[Situation], course: Course = _ANY, stake: Decimal | None = None
    ) -> Round | None:
        for deal in islice(deals, _TRIES):
            with suppress(Impossible):
                round_ = Round(self.rules, self.bet, deal, course.play, self._rng)
                seat = round_.seats[0]
                if course.blackjack_beside:
                    round_.add_seat(2, blackjack=True)
                if course.ends(total(seat.opening), total(round_.dealer)):
                    seat.stakes.append((self.bet, stake or self._stake(line_of(self.bet, deal))))
                    return round_
        return None

    def _reordered(self, deal: Situation) -> Situation:
        return reordered(self.rules, self.bet, deal, self._rng)

    def _deals(self, lines: Sequence[Line], course: Course = _ANY) -> Iterator[Situation]:
        """Those that suit the course, from each line in turn, and again if there are few."""

        def of_line(line: Line) -> Iterator[Situation]:
            kinds = self._kinds[line]
            start = self._rng.randrange(len(kinds) or 1)
            for kind in chain(kinds[start:], kinds[:start]):
                suited = (fitted for deal in kind.deals if (fitted := self._fitted(deal, course)))
                yield from islice(suited, 1)

        found = []
        for deal in _in_turn(of_line(line) for line in self._rng.sample(lines, len(lines))):
            found.append(deal)
            yield self._reordered(deal)
        while found:
            yield self._reordered(self._rng.choice(found))

    def _fitted(self, deal: Situation, course: Course) -> Situation | None:
        """The deal with the course's blackjacks, unless its cards or its line rule that out."""
        on, cards, play = self.bet.cards, deal.cards, course.play
        if on == DEALER:
            fixed = "dealer_blackjack"
            if play.up != RANKS and not any(card[0] in play.up for card in cards):
                return None
        else:
            fixed = "seat_blackjack"
            if on != SEAT and (
                cards[2][0] not in play.up or (course.dealer_blackjack and 1 < POINTS[cards[2]] < 10)
            ):
                return None
        if course.title:
            for name in BLACKJACKS:
                if getattr(deal, name) != getattr(course, name) and (name == fixed or self.bet.asks(name)):
                    return None
            deal = deal._replace(
                seat_blackjack=course.seat_blackjack, dealer_blackjack=course.dealer_blackjack
            )
        return deal if on == DEALER or allows(self.rules, play.action, cards[:2]) else None

    def _plainest(self) -> Iterator[Case]:
        def fuss(deal: Situation) -> tuple[int, ...]:
            copies = len(deal.cards) - len(set(deal.cards))
            aces = sum(POINTS[card] == 1 for card in deal.cards)
            return copies, deal.seat_blackjack + deal.dealer_blackjack, len(deal.cards), aces

        for line, kinds in self._kinds.items():
            fewest = sorted(kinds, key=lambda kind: (len(kind.ranks), kind.ranks.count("A")))
            deals = (deal for kind in fewest[:_TRIES] for deal in kind.deals[-4:])
            stake = self._stake(line, _SIDE_STAKES[0])
            if round_ := self._round(sorted(deals, key=fuss), Course("", Play(plain=True)), stake):
                yield self._case(round_, on_paytable=True)

    def _trials(self, room: int) -> Iterator[Case]:
        """A round for each trait that no earlier round has shown. The lines take turns."""
        by_line: dict[tuple[int, str], list[Trait]] = defaultdict(list)
        # The longest text is the most exact, and its cards often show a shorter one too.
        for trait in sorted(self._having, key=lambda each: (-len(each.text), each.text)):
            by_line[trait.urgency, trait.line].append(trait)
        names = ["", *(line.name for line in self.bet.lines)]
        shown: set[str] = set()
        chosen: list[tuple[int, Case]] = []
        for urgency in sorted({urgency for urgency, _ in by_line}):
            for trait in _in_turn(by_line[urgency, name] for name in names):
                if trait.text in shown and not trait.detail:
                    continue
                if len(chosen) >= room:
                    self.untried += 1
                    continue
                for words, options in self._options(trait, shown).items():
                    if words in shown or len(chosen) >= room:
                        self.untried += words not in shown
                        continue
                    options.sort(key=lambda option: -len(option[1] - shown))
                    if round_ := self._round(deal for deal, _ in options):
                        shown |= next(shows for deal, shows in options if deal is round_.deal)
                        chosen.append((names.index(trait.line), self._case(round_, f" ({words})")))
        return (case for _, case in sorted(chosen, key=lambda each: each[0]))

    def _options(self, trait: Trait, shown: set[str]) -> dict[str, list[tuple[Situation, set[str]]]]:
        """By the trait's words, some deals that have it, each with all that it shows."""
        having = self._having[trait]
        some = self._rng.sample(having, min(len(having), _TRIES // 4))
        some.sort(key=lambda each: -sum(other.text not in shown for other in each[1] if not other.detail))
        options: dict[str, list[tuple[Situation, set[str]]]] = defaultdict(list)
        for kind, traits in some[:_KINDS_COMPARED]:
            for _ in range(_ORDERS_A_KIND if trait.detail else 2):
                deal = self._reordered(self._rng.choice(kind.deals))
                options[trait.words(deal.cards)].append((deal, {each.words(deal.cards) for each in traits}))
        return dict(sorted(options.items()))

    def _courses(self) -> Iterator[Case]:
        early = [_EARLY_SURRENDER] if self.rules.surrender == "early" else []
        for course in (*_COURSES, *early):
            if not any(allows(self.rules, course.play.action, pair) for pair in ("55", "AK", "K9")):
                continue
            pushing = [line for line in self._paid if line not in self._winning]
            paid = self._round(self._deals(self._winning, course), course)
            paid = paid or self._round(self._deals(pushing, course), course)
            lost = (course.if_lost_too or not paid) and self._round(self._deals([LOST], course), course)
            yield from (self._case(each, f" {course.title}") for each in (paid, lost) if each)
        for name in filter(self.bet.asks, BLACKJACKS):
            decided = [
                deal
                for line, kinds in self._kinds.items()
                for kind in kinds
                if line_of(self.bet, kind.deals[0]._replace(**{name: True})).pays != line.pays  # type: ignore[arg-type]
                for deal in kind.deals
            ]
            for course in _NO_BLACKJACK[name]:
                if course.blackjack_beside and self.rules.seats == 1:
                    continue
                deals = [deal for deal in decided if self._fitted(deal, course)]
                tried = (self._reordered(self._rng.choice(deals)) for _ in range(_TRIES if deals else 0))
                if round_ := self._round(tried, course):
                    yield self._case(round_, f" {course.title}")

    def _stakes(self) -> Iterator[Case]:
        """Winnings that fall under, on and over half of the payout unit, where any stake in cents gives those."""
        tried: dict[object, tuple[Line, Decimal]] = {}
        for line in self._paid:
            assert line.pays
            for stake in _ODD_STAKES:
                left = Fraction(stake) * line.pays.fraction / Fraction(self.rules.payout_unit) % 1
                if left:
                    tried.setdefault((left > Fraction(1, 2)) + (left >= Fraction(1, 2)), (line, stake))
            if line.pays == PUSH:
                tried[PUSH] = line, Decimal("1.01")
        if self._winning:
            best, last = max(self._winning, key=_odds), self._winning[-1]
            assert last.pays
            has_cents = (each for each in _CENTS if (paid_at(self.rules, each, last.pays)[0] - each) % 1)
            tried["cents"] = last, next(has_cents, _CENTS[0])
            tried["large"] = best, self._stake(best, 1000 if _odds(best) >= 10 else 10_000)
        for line, stake in tried.values():
            if round_ := self._round(self._deals([line]), stake=stake):
                yield self._case(round_, f" on a stake of {format_amount(stake)}")

    def _together(self) -> Iterator[Case]:
        rules, bet = self.rules, self.bet
        some = self._winning or [LOST]
        if len(rules.side_bets) > 1:
            for lines in (some, [LOST]):
                if round_ := self._round(self._deals(lines)):
                    seat = round_.seats[0]
                    others = [each for each in rules.side_bets if each is not bet]
                    beside = [
                        (each, self._stake(round_.line(each, seat), n)) for n, each in enumerate(others, 1)
                    ]
                    seat.stakes = [*beside[:1], *seat.stakes, *beside[1:]]
                    yield self._case(round_, " beside every other side bet")
        if rules.seats > 1:
            yield from self._several_seats(some)
        rounds = [self._round(self._deals(lines)) for lines in (some, some, [LOST], some)]
        if rounds[1]:
            rounds[1].seats[0].stakes = []
        if rounds[0]:
            yield Case(
                "one round after another, the second without the bet", [each for each in rounds if each]
            )

    def _several_seats(self, lines: Sequence[Line]) -> Iterator[Case]:
        bet, last = self.bet, self.rules.seats
        numbers = sorted({1, 2, min(3, last), last})
        ways = [(1, _ANY), (last, _ANY), (2, Course("every seat busts", Play(BUST)))]
        if bet.cards == DEALER and self.rules.dealer_draws == "after-busts":
            # Only then does the dealer have no other cause to draw.
            ways.append((2, Course("every seat has a blackjack", Play(dealer_short=True), True)))
        for winner, course in ways:
            action, all_bet = course.play.action, course is _ANY
            tried = list(self._kinds) if course.seat_blackjack else lines
            for _ in range(_KINDS_COMPARED):
                with suppress(Impossible):
                    if (round_ := self._round(self._deals(tried, course), course)) is None:
                        break
                    round_.seats[0].number = winner
                    for number in (each for each in numbers if each != winner):
                        seat = round_.add_seat(number, action, blackjack=course.seat_blackjack)
                        if all_bet:
                            seat.stakes.append((bet, self._stake(round_.line(bet, seat), 10 + number)))
                    how = "every seat has the bet" if all_bet else f"{course.title}, and no other has the bet"
                    yield self._case(round_, f" at seat {winner}, where {how}")
                    break


def _odds(line: Line) -> Fraction:
    return line.pays.fraction if line.pays else Fraction(0)


def _in_turn(groups: Iterable[Iterable[_T]]) -> Iterator[_T]:
    return (each for row in zip_longest(*groups) for each in row if each is not None)
