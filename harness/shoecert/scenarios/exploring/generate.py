"""Seeded legal rounds, biased to the situations that ordinary play seldom reaches."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal, localcontext
from random import Random
from typing import NamedTuple

from shoecert.scenarios.party import DEALER, ScriptedParty, as_dealt
from shoecert_engine import Bet, InputError, Round, Rules
from shoecert_engine.cards import DECK, RANKS, SUITS, Card
from shoecert_engine.hands import (
    ACTIONS,
    DECLINE,
    DOUBLE,
    EVEN_MONEY,
    HIT,
    INSURE,
    SPLIT,
    STAND,
    SURRENDER,
    TIME_OUT,
    Hand,
    Seat,
)
from shoecert_engine.money import EXACT, MAX_WHOLE_DIGITS
from shoecert_engine.sequence import Deal

from .wagers import aim_for, with_other_wagers

_TENS = "TJQK"
_THEMES = ("pairs", "aces", "long", "blackjack", "triple", "run", "suited", "edge", "soft", "any")
_THEME_WEIGHTS = (4, 3, 3, 2, 2, 2, 1, 3, 1, 2)


@dataclass(frozen=True, slots=True)
class Case:
    """One complete round."""

    bets: tuple[Bet, ...]
    cards: tuple[Card, ...]
    """Suited, in shoe order, and exactly those drawn."""
    acts: tuple[tuple[int, str], ...]
    """Seat and action in playing order. Attempts that the rules refuse may be among them."""


class Decision(NamedTuple):
    seat: int
    serial: int
    place: int
    """The hand's place in its seat when it was asked, from 1. 0 while the seat had one hand."""
    offered: tuple[str, ...]
    action: str
    tries: tuple[tuple[int, str], ...]
    """The refused attempts made just before it."""
    cards: tuple[Card, ...] = ()
    """What it drew: for a split, one card for each half, in playing order."""
    other: int = 0
    """The serial of the hand that a split made."""
    held: int = 0
    """How many cards the hand had when it was asked."""


class Trace(NamedTuple):
    """A case with each card put down to the hand and the decision that drew it."""

    deal: Deal
    opening: dict[int, tuple[Card, ...]]
    decisions: list[Decision]
    last_tries: tuple[tuple[int, str], ...]
    """Attempts made once the round was over."""


def trace(rules: Rules, case: Case) -> Trace:
    """Raises InputError unless the case is a complete round under these rules."""
    round_ = Round(rules, case.bets, case.cards)
    made: list[Decision] = []
    tries: list[tuple[int, str]] = []
    held: dict[int, list[Card]] = {}
    for number, action in case.acts:
        turn = round_.turn
        if turn is None or round_.refusal(action, number):
            tries.append((number, action))
            continue
        hands = round_.seat(number).hands
        held.setdefault(number, hands[0].cards)
        hand, place = hands[turn.hand - 1], turn.hand if len(hands) > 1 else 0
        decision = Decision(number, hand.serial, place, turn.offered, action, tuple(tries))
        made.append(decision._replace(other=len(hands), held=len(hand.cards)))
        tries.clear()
        round_.act(action, number)
    if round_.turn or len(round_.deal.drawn) != len(case.cards):
        raise InputError("these cards and decisions are not one whole round under these rules")
    opening = {seat.number: tuple(held.get(seat.number, seat.hands[0].cards)) for seat in round_.deal.seats}
    return Trace(round_.deal, opening, _with_cards(round_.deal, made), tuple(tries))


def _with_cards(deal: Deal, made: list[Decision]) -> list[Decision]:
    # Backwards from the final hands: each decision hands back what it drew.
    held = {(seat.number, hand.serial): list(hand.cards) for seat in deal.seats for hand in seat.hands}
    found: deque[Decision] = deque()
    for decision in reversed(made):
        cards = held[decision.seat, decision.serial]
        drawn: tuple[Card, ...] = ()
        if decision.action == SPLIT:
            moved, second = held[decision.seat, decision.other]
            drawn = (cards.pop(), second)
            cards.insert(0 if deal.rules.split_plays == "second" else 1, moved)
        else:
            drawn = tuple(cards[decision.held :])
            del cards[decision.held :]
        found.appendleft(decision._replace(cards=drawn))
    return list(found)


def generate(rules: Rules, count: int, seed: int) -> Iterator[Case]:
    """The same rules and seed give the same rounds, and a larger count only adds to them."""
    random = Random(f"explore {seed}")
    stakes = legal_stakes(rules)
    while count > 0:
        seats = min(rules.seats, random.choice((1, 1, 1, 1, 2, 2, 3, 4, rules.seats)))
        numbers = sorted(random.sample(range(1, rules.seats + 1), seats))
        bets = tuple(Bet(n, random.choice(stakes[:4] if random.random() < 0.2 else stakes)) for n in numbers)
        bets = tuple(with_other_wagers(rules, bet, stakes, random) for bet in bets)
        if case := themed_round(rules, bets, random, times_out=rules.timeout_decision != "any"):
            count -= 1
            yield _with_attempts(rules, case, random) if random.random() < 0.3 else case


def themed_round(
    rules: Rules, bets: tuple[Bet, ...], random: Random, *, times_out: bool = False
) -> Case | None:
    """None if the pack ran out."""
    try:
        return _Themed(rules, bets, random, times_out).play()
    except _PackEmpty:
        return None


def legal_stakes(rules: Rules) -> list[Decimal]:
    """Small, odd and large stakes that the table takes, in rising order."""
    least, most = rules.min_bet, rules.max_bet
    with localcontext(EXACT):
        aims = [Decimal(n) for n in (1, 3, 5, 7, 10, 11, 15, 25, 33, 99, 100, 101, 255, 256, 500, 999, 1000)]
        aims += [Decimal(n) for n in ("5.5", "7.25", "10.01", "12.35", "19.99", "5001", "32769", "1000001")]
        aims += [least, least + rules.payout_unit, least + 1, least * 2, least * 3, least * 101]
        aims += [most, most - 1, most - rules.payout_unit] if most else []
        found = set() if rules.chips else {least, most or least}
        for unit in rules.chips or (rules.payout_unit,):
            for aim in aims:
                found.update((aim - aim % unit, aim + (unit - aim % unit) % unit))
            for other in rules.chips:
                for part in (other * n for n in range(1, 21)):
                    short = max(least - part, Decimal(0))
                    found.add(part + short + (unit - short % unit) % unit)
    top = most or Decimal(10) ** (MAX_WHOLE_DIGITS - 2)
    if stakes := sorted(stake for stake in found if least <= stake <= max(top, least)):
        return stakes
    raise InputError("no stake between min_bet and max_bet was found from these chips: widen the limits")


class _PackEmpty(Exception):
    pass


def _worth(points: int) -> str:
    """The ranks that add this much to a total, or none."""
    return {10: _TENS, 11: "A"}.get(points) or (RANKS[points - 1] if 1 <= points <= 9 else "")


class _Themed(ScriptedParty):
    """The party that picks each card and decision to suit a theme for each seat."""

    def __init__(self, rules: Rules, bets: tuple[Bet, ...], random: Random, times_out: bool) -> None:
        super().__init__()
        self.times_out = times_out
        self.random = random
        self.bets = bets
        self.pack = Counter(dict.fromkeys(DECK, rules.decks))
        self.theme = {bet.seat: random.choices(_THEMES, _THEME_WEIGHTS)[0] for bet in bets}
        self.suit: dict[int, str] = defaultdict(lambda: random.choice(SUITS))
        self.suited: dict[tuple[int, int], bool] = {}
        self.dealer_theme = random.choice(("blackjack", "ace", "soft", "soft", "long", "edge", "edge", "any"))
        self.deal = Deal(rules, bets, self)
        self.dealer_pair = as_dealt(rules, self._dealer_pair())
        self.aim = aim_for(rules, bets, random)

    def play(self) -> Case:
        self.deal.play()
        return Case(self.bets, tuple(self.deal.drawn), tuple(self.turns))

    def draw(self, seat: int, serial: int) -> Card:
        if aimed := self._aimed_at(seat, serial):
            return self._take(aimed[0], aimed[1:] or SUITS)
        if (seat, serial) == DEALER:
            return self._take(self._for_dealer(self.deal.dealer), SUITS)
        hands = next(each.hands for each in self.deal.seats if each.number == seat)
        theme = self.theme[seat]
        suited = theme == "suited" or (theme in ("run", "triple", "blackjack") and self.suited[seat, serial])
        ranks = self._for_hand(theme, next(hand for hand in hands if hand.serial == serial))
        return self._take(ranks, self.suit[seat] if suited else SUITS)

    def _aimed_at(self, seat: int, serial: int) -> Card | None:
        if (seat, serial) == DEALER:
            held, cards = self.deal.dealer.cards, self.aim.dealer
            place = as_dealt(self.deal.rules, range(len(held) + 2))[len(held)]
        elif seat == self.aim.seat and not self.turns and not serial:
            held = next(each.hands[0].cards for each in self.deal.seats if each.number == seat)
            place, cards = len(held), self.aim.opening
        else:
            return None
        return cards[place] if place < len(cards) else None

    def seat_cards(self, seat: int, serial: int) -> Callable[[], Card]:
        self.suited[seat, serial] = self.random.random() < 0.5
        return super().seat_cards(seat, serial)

    def _dealer_pair(self) -> list[str]:
        pair = {
            "blackjack": ["A", _TENS],
            "ace": ["A", RANKS],
            "soft": ["A", "A234566667"],
            "long": ["23", "A23"],
        }.get(self.dealer_theme, [RANKS, RANKS + _TENS])
        if self.dealer_theme != "ace":
            self.random.shuffle(pair)
        return pair

    def _for_dealer(self, dealer: Hand) -> str:
        if len(dealer.cards) < 2:
            return self.dealer_pair[len(dealer.cards)]
        if self.dealer_theme == "long" and dealer.low < 15:
            return "AA223"
        aim = self.random.choice((16, 17, 17, 18, 21, 22))
        return "" if self.dealer_theme == "any" else _worth(aim - dealer.total)

    def _for_hand(self, theme: str, hand: Hand) -> str:
        random, cards = self.random, hand.cards
        if not cards:
            firsts = {"aces": "A", "long": "A223", "blackjack": "AAAA" + _TENS, "soft": "A"}
            return (firsts | {"triple": "7777A23456", "run": "6666A2345789TJQ"}).get(theme, RANKS)
        first, last = cards[0][0], cards[-1][0]
        if theme == "pairs" and len(cards) == 1 and random.random() < (0.5 if hand.from_split else 1):
            return _TENS + first if first in _TENS else first
        if theme == "aces" and random.random() < 0.8:
            return "AAAAAAAA" + (_TENS if len(cards) > 2 or hand.from_split else "")
        if theme == "long" and hand.low < 19:
            return "AAA2223"
        if theme == "blackjack":
            return _TENS if first == "A" else "A"
        if theme == "triple" and len(cards) < 3:
            return first
        if theme == "run":
            return RANKS[(RANKS.index(last) + 1) % len(RANKS)]
        if theme == "any" or random.random() < 0.3:
            return ""
        aims = (9, 10, 11, 12, 16, 17, 20, 21) if len(cards) == 1 else (17, 20, 21, 21, 22)
        return _worth(random.choice(aims) - hand.total)

    def _take(self, ranks: str, suits: str) -> Card:
        wished = [rank + suit for rank in ranks or RANKS for suit in suits if self.pack[rank + suit]]
        left = wished or [card for card in DECK if self.pack[card]]
        if not left:
            raise _PackEmpty
        card = self.random.choice(left)
        self.pack[card] -= 1
        return card

    def choose(self, seat: Seat, hand: Hand, offered: tuple[str, ...]) -> str:
        if INSURE in offered:
            return self.random.choice((INSURE, INSURE, DECLINE))
        if DECLINE in offered:
            return offered[0] if self.random.random() < (0.5 if EVEN_MONEY in offered else 0.25) else DECLINE
        if self.times_out and self.random.random() < 0.12:
            return TIME_OUT
        theme = self.theme[seat.number]
        weights = {HIT: 4 if hand.total < 17 else 1, STAND: 3, DOUBLE: 2, SPLIT: 6, SURRENDER: 1}
        if theme == "pairs":
            weights[SPLIT] = 60
        elif theme == "long":
            weights[HIT] = 150 if hand.low < 20 else 3
        elif theme == "aces":
            weights[HIT], weights[SPLIT] = 16, 20
        elif theme in ("triple", "run") and len(hand.cards) == 2:
            weights[HIT] = 40
        return self.random.choices(offered, [weights[each] for each in offered])[0]


def _with_attempts(rules: Rules, case: Case, random: Random) -> Case:
    round_ = Round(rules, case.bets, case.cards)
    acts: list[tuple[int, str]] = []
    actions = [*ACTIONS, *[EVEN_MONEY] * rules.even_money, *[TIME_OUT] * (rules.timeout_decision != "any")]

    def attempt(seat: int) -> None:
        refused = [action for action in actions if round_.refusal(action, seat)]
        if refused and random.random() < 0.4:
            acts.append((seat, random.choice(refused)))

    for seat, action in case.acts:
        attempt(seat if random.random() < 0.7 else random.choice(case.bets).seat)
        round_.act(action, seat)
        acts.append((seat, action))
    attempt(case.acts[-1][0] if case.acts else case.bets[0].seat)
    return Case(case.bets, case.cards, tuple(acts))


def without_stray_attempts(rules: Rules, case: Case, attempts: set[int]) -> Case:
    """Drop those of the acts at these indexes that would not be refused, or that no step can place."""
    if not attempts:
        return case
    round_ = Round(rules, case.bets, case.cards)
    seats = {bet.seat for bet in case.bets}
    acts = []
    for index, (seat, action) in enumerate(case.acts):
        if index not in attempts:
            round_.act(action, seat)
        elif (
            seat not in seats
            or not round_.refusal(action, seat)
            or (round_.turn is None and round_.history and round_.history[-1][0].seat != seat)
        ):
            continue
        acts.append((seat, action))
    return Case(case.bets, case.cards, tuple(acts))
