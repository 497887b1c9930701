"""What the engine offers and pays each hand, as arrays. Payments are net, in opening stakes."""

from decimal import Decimal
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from ..decisions import offers
from ..hands import DOUBLE, HIT, STAND, SURRENDER, Hand, Seat
from ..payouts import amounts, settle
from ..settings import Affects, Plain, Rules, settings_that
from .counting import ACE, TEN, VALUES, Counts, Floats
from .hands import Cards, all_hands, engine_hand, low

ACTIONS = (STAND, HIT, DOUBLE, SURRENDER)
_DEALERS: tuple[Cards, ...] = ((6, 9), (7, 9), (8, 9), (9, 9), (1, 8, 9), (ACE, TEN), (1, 9, 9))
"""A hand for each of the dealer's outcomes."""


class Terms:
    def __init__(self, rules: Rules, stake: Decimal) -> None:
        self.rules, self.stake = rules, stake
        hands = all_hands()
        at_cap = hands.sizes >= rules.max_cards
        # Hands are paid alike if they have one total, and both have reached the cap on cards or neither has.
        _, examples, kinds = np.unique(2 * hands.totals + at_cap, return_index=True, return_inverse=True)
        self.stood = np.array([self._paid(hands.cards[number]) for number in examples]).take(kinds, 0)
        self.doubled = np.array([self._paid(hands.cards[number], doubled=True) for number in examples]).take(
            kinds, 0
        )
        self.blackjack = self._paid((ACE, TEN), blackjack=True)
        self.surrendered = self._paid((5, TEN), surrendered=True)
        due = amounts(rules, stake)
        self.insurance_stake = self._in_stakes(due.insurance_stake)
        self.insurance_return = self._in_stakes(due.insurance_win)
        self._allowed = _allowed_under(tuple(getattr(rules, name) for name in settings_that(Affects.OFFERS)))

    def offers(self, cards: Cards, split_from: int | None = None, hands: int = 1) -> tuple[str, ...]:
        """`split_from` is the value of the pair that the hand came from."""
        if len(cards) < 2 or split_from not in (None, *cards):
            return ()
        seat = _seat(cards, split_from, hands, self.rules.split_21_is_blackjack)
        return offers(self.rules, seat, seat.hands[0])

    def allowed(self, split_from: int | None = None) -> NDArray[np.bool_]:
        """By hand, which of `ACTIONS` it may take. A hand that is asked nothing stands."""
        if split_from not in self._allowed:
            examples, kinds = _kinds(split_from)
            offered = (self.offers(cards, split_from, 1 if split_from is None else 2) for cards in examples)
            self._allowed[split_from] = np.array([*map(_flags, offered)])[kinds]
        return self._allowed[split_from]

    def _paid(
        self, cards: Cards, *, doubled: bool = False, blackjack: bool = False, surrendered: bool = False
    ) -> Floats:
        nets = []
        for dealer_cards in _DEALERS:
            hand, dealer = engine_hand(cards), _dealer(dealer_cards)
            hand.stake = amounts(self.rules, self.stake).doubled_stake if doubled else self.stake
            hand.doubled, hand.blackjack, hand.closed_by = doubled, blackjack, SURRENDER * surrendered
            seat = Seat(1, self.stake, None, hand)
            settle(self.rules, [seat], dealer, set(), set())
            nets.append(self._in_stakes(seat.net))
        return np.array(nets)

    def _in_stakes(self, amount: Decimal) -> float:
        return float(amount / self.stake)


@lru_cache(maxsize=16)
def _allowed_under(settings: tuple[Plain, ...]) -> dict[int | None, NDArray[np.bool_]]:
    """Rules that offer the same actions share the answers."""
    return {}


@cache
def _seat(cards: Cards, split_from: int | None, hands: int, split_21_is_blackjack: bool) -> Seat:
    hand = engine_hand(cards)
    if split_from is not None:
        hand.cards.insert(0, hand.cards.pop(hand.cards.index(VALUES[split_from])))
        hand.from_split, hand.blackjack = True, split_21_is_blackjack and cards == (ACE, TEN)
    seat = Seat(1, hand.stake, None, hand)
    seat.hands *= hands
    return seat


@cache
def _dealer(cards: Cards) -> Hand:
    dealer = engine_hand(cards)
    dealer.blackjack = cards == (ACE, TEN)
    return dealer


@cache
def _flags(offered: tuple[str, ...]) -> tuple[bool, ...]:
    return tuple(action == STAND or action in offered for action in ACTIONS)


@cache
def _kinds(split_from: int | None) -> tuple[list[Cards], Counts]:
    """An example of each kind of hand that the engine tells apart in its offers, and each hand's kind."""
    hands = all_hands()
    keys = [
        (cards if len(cards) < 3 else (len(cards), low(cards), ACE in cards, split_from in cards))
        for cards in hands.cards[: hands.alive]
    ]
    examples = dict(zip(keys, hands.cards, strict=False))
    places = {key: place for place, key in enumerate(examples)}
    return list(examples.values()), np.array([places[key] for key in keys])
