"""What a plan tries of each side bet, worked out from its definition."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from shoecert_engine import Rules
from shoecert_engine.cards import POINTS, RANKS, SUITS, Card, total
from shoecert_engine.decisions import PEEK
from shoecert_engine.hands import DOUBLE, EVEN_MONEY, HIT, INSURE, SPLIT, SURRENDER, Seat
from shoecert_engine.odds.side_bets import situations
from shoecert_engine.sequence import Deal
from shoecert_engine.side_bets import (
    DEALER,
    LOST,
    PUSH,
    SEAT_AND_UP,
    SUIT_CONDITIONS,
    Facts,
    Line,
    SideBet,
    facts_of,
    in_order,
)

from .layouts import Trial

SOURCE = "side-bets"
LINE, MISTAKE, IF_DEALT = range(3)
"""How much an aim matters, the most first. No card is added for the last kind."""
ALONE = "alone"

_WINS, _DRAWS = "wins", "the dealer draws"
_OTHER_OF_COLOUR = str.maketrans("SCHD", "CSDH")
_SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
_PLACES = ("the seat's first card", "the seat's second card", "the up card")
_PLAYS: dict[str, tuple[str, *tuple[Line | str, ...]]] = {
    HIT: ("the hand hits", _WINS),
    DOUBLE: ("the hand doubles", _WINS, LOST),
    "bust": ("the hand busts", _WINS),
    "push": ("the hand pushes", LOST),
    "blackjack-pays": ("the hand is a blackjack", _WINS),
    INSURE: ("the seat insures", _WINS),
    SURRENDER: ("the hand surrenders", _WINS, LOST),
    EVEN_MONEY: ("the seat takes even money", _WINS),
    "dealer blackjack": ("the dealer has blackjack", _WINS, LOST),
    "dealer stops": ("the dealer has no need to draw", LOST),
    "dealer 21": ("the dealer draws to 21", _WINS),
    "other blackjack": ("another seat has blackjack", _WINS),
}
"""What else may happen in a round, in words, and how a bet must end to show that this left it alone."""


class _Misreading(NamedTuple):
    """Cards that a table may take for others."""

    words: str
    priority: int = MISTAKE
    just_misses: bool = False
    """It counts only where the line that is paid does not have the condition."""


Case = Line | _Misreading | str


class Shown(NamedTuple):
    """All that settles a bet. A bet on the seat has the seat's two cards first."""

    ranks: str
    suits: str
    seat_blackjack: bool
    dealer_blackjack: bool

    @property
    def unsuited(self) -> tuple[object, ...]:
        return in_order(self.ranks), self.seat_blackjack, self.dealer_blackjack


def shown(bet: SideBet, cards: Sequence[Card], seat_blackjack: bool, dealer_blackjack: bool) -> Shown:
    """With nothing that the bet does not ask about."""
    by_suit, by_seat, by_dealer = _asks(bet)
    return Shown(
        "".join([card[0] for card in cards]),
        "".join([card[1:] for card in cards]) if by_suit else "",
        by_seat and seat_blackjack,
        by_dealer and dealer_blackjack,
    )


@lru_cache(maxsize=100)
def _asks(bet: SideBet) -> tuple[bool, bool, bool]:
    return bet.asks(*SUIT_CONDITIONS), bet.asks("seat_blackjack"), bet.asks("dealer_blackjack")


def _misreadings(bet: SideBet, seen: Shown, facts: Facts) -> Iterator[tuple[_Misreading, str, object]]:
    """Each with the condition that it is about, and what the cards would be taken to have."""
    ranks, suits, best = in_order(seen.ranks), seen.suits, total(seen.ranks)
    points = [POINTS[rank] for rank in ranks]
    if set(points) == {10}:
        yield _Misreading("ten-value cards of different ranks"), "same_rank", True
    if set(points) == {1}:
        yield _Misreading("aces alone", IF_DEALT), "same_rank", False
    if suits and facts["same_colour"]:
        yield _Misreading("two suits of one colour"), "same_suit", True
        yield _Misreading("red cards" if suits[0] in "HD" else "black cards", IF_DEALT), "same_colour", False
    if facts["same_suit"]:
        other = suits[0].translate(_OTHER_OF_COLOUR)
        yield _Misreading("the other suit of the colour", just_misses=True), "suit", other
        yield _Misreading(_SUIT_NAMES[suits[0]], IF_DEALT), "same_suit", False
    if len(set(suits)) == 2:
        both = " with ".join(_SUIT_NAMES[suit] for suit in SUITS if suit in suits)
        yield _Misreading(both, IF_DEALT), "same_colour", not facts["same_colour"]
        yield _Misreading("a suit that only some cards have", IF_DEALT, True), "suit", suits[0]
    for place, words in enumerate(_PLACES if bet.cards == SEAT_AND_UP else ()):
        for what, of_each in (("rank", seen.ranks), ("suit", suits)):
            if len({*of_each[:place], *of_each[place + 1 :]}) == 1:
                odd = _Misreading(f"{words} alone of another {what}", MISTAKE if place == 2 else IF_DEALT)
                yield odd, f"same_{what}", True
    yield from _misread_runs(ranks)
    if "A" in ranks:
        soft = best != sum(points)
        yield _Misreading(f"an ace that counts {11 if soft else 1}"), "total", best + (-10 if soft else 10)
    yield _Misreading("a total one short of a line's", just_misses=True), "total", best + 1
    yield _Misreading("a total one over a line's", just_misses=True), "total", best - 1
    if best == 21:
        yield _Misreading("21, which is no bust"), "bust", True


def _misread_runs(ranks: str) -> Iterator[tuple[_Misreading, str, object]]:
    size, span = len(ranks), RANKS.index(ranks[-1]) - RANKS.index(ranks[0]) + 1
    if ranks.startswith("A2") and ranks.endswith("K"):
        if any(in_order((RANKS * 2)[start : start + size]) == ranks for start in range(len(RANKS))):
            yield _Misreading("K A 2, which is no run"), "straight", True
    elif ranks.startswith("A"):
        yield _Misreading(f"a run with the ace {'high' if ranks.endswith('K') else 'low'}"), "straight", False
    elif "T" in ranks:
        yield _Misreading("a run with a ten", IF_DEALT), "straight", False
    if len(set(ranks)) < size == span:
        yield _Misreading("the ends of a run, and a pair", IF_DEALT), "straight", True
    elif len(set(ranks)) == size == span - 1:
        yield _Misreading("a run with a gap", IF_DEALT), "straight", True


@lru_cache(maxsize=50_000)
def _cases(bet: SideBet, seen: Shown) -> frozenset[Case]:
    """The line that is paid, and each misreading that would change the payment."""

    def paid_on(facts: Facts) -> Line:
        return next((line for line in bet.lines if not line.unmet(facts)), LOST)

    facts = facts_of(seen.ranks, frozenset(seen.suits), seen.seat_blackjack, seen.dealer_blackjack)
    line = paid_on(facts)
    cases: set[Case] = {line}
    if line.pays not in (None, PUSH):
        cases.add(_WINS)
    if bet.cards == DEALER and len(seen.ranks) > 2:
        cases.add(_DRAWS)
    asked, own = {name for each in bet.lines for name, _ in each.conditions}, dict(line.conditions)
    for misreading, condition, taken in _misreadings(bet, seen, facts):
        if (
            condition not in asked
            or facts[condition] == taken
            or (misreading.just_misses and condition in own)
        ):
            continue
        if paid_on({**facts, condition: taken}).pays != line.pays:
            cases.add(misreading)
    return frozenset(cases)


@dataclass
class Deals:
    """Those in which a case comes up."""

    chance: float = 0
    unsuited: set[tuple[object, ...]] = field(default_factory=set)
    dealers: dict[str, None] = field(default_factory=dict)
    """For a bet on the dealer, the ranks in an order in which they are drawn."""


@lru_cache(maxsize=100)
def _deals(bet: SideBet, decks: int, hits_soft_17: bool) -> dict[Case, Deals]:
    by_suit = bet.asks(*SUIT_CONDITIONS)
    alike: dict[tuple[object, ...], Shown] = {}
    chances: dict[tuple[object, ...], float] = defaultdict(float)
    for each in situations(Rules(decks=decks, dealer_hits_soft_17=hits_soft_17), bet):
        # Many deals differ only in ways that nothing here looks at.
        cards = "".join(each.cards)
        ranks, suits = cards[::2], cards[1::2] if by_suit else ""
        key = (in_order(ranks), _alike(ranks[:3]), frozenset(suits), _alike(suits[:3]), *each[2:])
        if key not in alike:
            alike[key] = shown(bet, *each[1:])
        chances[key] += each.chance
    found: dict[Case, Deals] = defaultdict(Deals)
    for kept, seen in alike.items():
        for case in _cases(bet, seen):
            deals = found[case]
            deals.chance += chances[kept]
            deals.unsuited.add(seen.unsuited)
            if bet.cards == DEALER:
                deals.dealers[seen.ranks] = None
    return dict(found)


@cache
def _alike(letters: str) -> tuple[int, ...]:
    return tuple(map(letters.index, letters))


@dataclass(frozen=True, eq=False)
class Aim:
    bet: SideBet
    words: str
    priority: int
    case: Case
    deals: Deals
    play: str | None = None
    """What the round must also have, as `plays` names it."""
    shared: object = None
    """Of the aims that have the same here, one is enough."""

    @property
    def name(self) -> str:
        return f"{self.bet.name} {self.words}"

    @property
    def trial(self) -> Trial:
        return Trial(self.name, SOURCE, self.bet.name, self.bet.topic, self._holds, self.play == ALONE)

    def is_met_by(self, seen: Shown) -> bool:
        return self.case in _cases(self.bet, seen)

    def _holds(self, seat: Seat, deal: Deal) -> bool:
        cards = self.bet.cards_of(seat.opening, deal.dealer.cards)
        seen = shown(self.bet, cards, total(seat.opening) == 21, deal.dealer.blackjack)
        return self.is_met_by(seen) and self.play in (None, ALONE, *plays(seat, deal))


def plays(seat: Seat, deal: Deal) -> frozenset[str]:
    """What happens to a seat that must not change its side bets."""
    first, dealer = seat.hands[0], deal.dealer
    happened = {
        first.result: len(seat.hands) == 1,
        SPLIT: len(seat.hands) > 1,
        HIT: len(seat.hands) == 1 and HIT in first.actions,
        DOUBLE: len(seat.hands) == 1 and first.doubled,
        "dealer stops": dealer.total < 17,
        INSURE: seat.insured is not None,
        "dealer blackjack": first.closed_by == PEEK or (dealer.blackjack and deal.rules.peek == "never"),
        "dealer 21": dealer.total == 21 and not dealer.blackjack,
        "other blackjack": not first.blackjack and any(other.hands[0].blackjack for other in deal.seats),
    }
    return frozenset(name for name, did in happened.items() if did)


def aims_of(rules: Rules) -> list[Aim]:
    """Only what the pack can deal."""
    return [aim for bet in rules.side_bets for aim in _aims_of(rules, bet)]


def _aims_of(rules: Rules, bet: SideBet) -> Iterator[Aim]:
    found, on_dealer = _deals(bet, rules.decks, rules.dealer_hits_soft_17), bet.cards == DEALER

    def aim(words: str, priority: int, case: Case, play: str | None = None) -> Iterator[Aim]:
        if case in found:
            shared = (words, on_dealer) if priority == IF_DEALT else None
            yield Aim(bet, words, priority, case, found[case], play, shared)

    for line in bet.lines:
        yield from aim(f"{'pushes' if line.pays == PUSH else f'pays {line.odds}'} on {line.name}", LINE, line)
    yield from aim("is lost", LINE, LOST)
    if rules.dealer_draws != "always":
        yield from aim("has the dealer draw though no hand is waiting", LINE, _DRAWS, ALONE)
    if rules.max_hands > 1:
        yield from aim("is paid after a split", MISTAKE, _WINS, SPLIT)
    for misread in sorted(case for case in found if isinstance(case, _Misreading)):
        yield from aim(f"on {misread.words}", misread.priority, misread)
    possible = {
        DOUBLE: rules.double_on != "none",
        INSURE: rules.insurance,
        SURRENDER: rules.surrender != "none",
        EVEN_MONEY: rules.even_money,
        "dealer stops": rules.dealer_draws != "always",
        "dealer 21": bet.asks("dealer_blackjack"),
        "other blackjack": bet.asks("seat_blackjack") and rules.seats > 1,
    }
    for play, (words, *cases) in _PLAYS.items():
        # What the dealer does is no other event for a bet on the dealer's hand.
        if possible.get(play, True) and not (on_dealer and play.startswith("dealer")):
            for case in cases:
                yield from aim(f"is {'lost' if case == LOST else 'paid'} when {words}", IF_DEALT, case, play)
