"""Builds a whole round about the cards of a side bet, and writes it as steps."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from random import Random
from typing import NamedTuple

from shoecert_engine import Rules
from shoecert_engine.cards import DECK, POINTS, RANKS, Card, total
from shoecert_engine.hands import DOUBLE, EVEN_MONEY, HIT, INSURE, SPLIT, STAND, SURRENDER, TIME_OUT
from shoecert_engine.money import EXACT, format_amount
from shoecert_engine.odds.side_bets import Situation
from shoecert_engine.payouts import paid_at
from shoecert_engine.side_bets import DEALER, SEAT, Line, SideBet

from ..steps.play_checks import net_words
from .deals import dealer_draws_to, is_soft_17

BUST = "bust"
TENS = "TJQK"
_DEPENDS_ON = {
    DOUBLE: ("double_on",),
    SPLIT: ("max_hands", "split_by"),
    SURRENDER: ("surrender",),
    BUST: ("max_cards",),
    TIME_OUT: ("timeout_decision",),
}

Test = Callable[[Card], bool]


class Impossible(Exception):
    """The rules, or the cards left in the shoe, do not allow this round."""


class Play(NamedTuple):
    """How a round is to go, besides the cards that the bet is on."""

    action: str = STAND
    """A decision, or `BUST` to hit until then."""
    up: str = RANKS
    """The ranks that the up card may have."""
    to_21: bool = False
    """The first card that the seat draws makes 21."""
    plain: bool = False
    """Nobody draws who need not, and no card has a suit that does not matter."""
    dealer_short: bool = False
    """The dealer's two cards call for a third, so that it shows whether the dealer plays out."""


def allows(rules: Rules, action: str, opening: Sequence[Card]) -> bool:
    first, second = (POINTS[card] for card in opening)
    blackjack = total(opening) == 21
    if action == SPLIT:
        alike = opening[0][0] == opening[1][0] or (rules.split_by == "value" and first == second)
        return alike and rules.max_hands > 1
    if action == DOUBLE and rules.double_on != "any":
        return rules.double_on != "none" and 1 not in (first, second) and first + second in (10, 11)
    if action == INSURE:
        return rules.insurance and not (blackjack and rules.even_money)
    if action == EVEN_MONEY:
        return blackjack and rules.even_money
    if action == TIME_OUT:
        # On 12 or more, a time-out stands under either rule.
        return rules.timeout_decision != "any" and 12 <= total(opening) < 21
    return action == STAND or not (blackjack or (action == SURRENDER and rules.surrender == "none"))


@dataclass
class Seat:
    number: int
    opening: list[Card]
    action: str = STAND
    drawn: list[Card] = field(default_factory=list)
    stakes: list[tuple[SideBet, Decimal]] = field(default_factory=list)


class Round:
    """The other cards are chosen so that a table that reads one of them for the bet's own would pay otherwise."""

    def __init__(self, rules: Rules, bet: SideBet, deal: Situation, play: Play, rng: Random) -> None:
        self.rules, self.bet, self.deal, self.play, self._rng = rules, bet, deal, play, rng
        self._used = Counter(deal.cards)
        on_dealer = bet.cards == DEALER
        opening = self._opening(deal.seat_blackjack, play.action) if on_dealer else list(deal.cards[:2])
        self.dealer = list(deal.cards) if on_dealer else self._dealer_hand()
        if self.dealer[0][0] not in play.up or not allows(rules, play.action, opening):
            raise Impossible
        if play.dealer_short and len(self.dealer) == 2:
            raise Impossible
        self.seats = [Seat(1, opening, play.action, self._draws(opening, play.action))]

    def add_seat(self, number: int, action: str = STAND, *, blackjack: bool = False) -> Seat:
        opening = self._opening(blackjack, action)
        self.seats.append(seat := Seat(number, opening, action, self._draws(opening, action)))
        return seat

    def line(self, bet: SideBet, seat: Seat) -> Line:
        line = bet.line_on(bet.cards_of(seat.opening, self.dealer), *self._blackjacks(seat))
        assert line, "every card has a suit"
        return line

    def _blackjacks(self, seat: Seat) -> tuple[bool, bool]:
        return total(seat.opening) == 21, total(self.dealer[:2]) == 21

    def _pick(self, allowed: Test, preferred: Test | None = None) -> Card:
        used, chance = self._used, self._rng.random
        # A card that is not yet on the table comes first, so that a single pack can often deal the round.
        left = sorted((used.get(card, 0) + chance(), card) for card in DECK)
        cards = [card for copies, card in left if copies < self.rules.decks]
        for card in chain(filter(preferred, cards), cards):
            if allowed(card):
                used[card] += 1
                return card
        raise Impossible

    def _misleads(self, place: int) -> Test | None:
        """Whether a card would be paid otherwise in this place among the bet's cards."""
        bet, (_, cards, *blackjacks) = self.bet, self.deal
        if bet.cards == DEALER:
            return None

        def pays(card: Card) -> object:
            line = bet.line_on([*cards[:place], card, *cards[place + 1 :]], *blackjacks)
            return line and line.pays

        due = pays(cards[place])
        return lambda card: pays(card) != due

    def _opening(self, blackjack: bool, action: str) -> list[Card]:
        high = "A" + TENS if blackjack else TENS if self.play.plain else RANKS
        first = self._pick(lambda card: card[0] in high)
        second = self._pick(
            lambda card: (
                (total((first, card)) == 21) == blackjack and allows(self.rules, action, (first, card))
            ),
            (lambda card: POINTS[card] >= 7) if self.play.plain else None,
        )
        return [first, second]

    def _dealer_hand(self) -> list[Card]:
        blackjack, plain = self.deal.dealer_blackjack, self.play.plain
        if self.bet.cards == SEAT:
            up = self._pick(
                lambda card: card[0] in self.play.up and (not blackjack or card[0] in "A" + TENS),
                (lambda card: card[0] in "789" + TENS * blackjack) if plain else self._misleads(1),
            )
        else:
            up = self.deal.cards[2]
        # With no soft 17 among them, the dealer's cards are the same whether or not the dealer draws to one.
        hole = self._pick(
            lambda card: (
                (total((up, card)) == 21) == blackjack
                and not is_soft_17((up, card))
                and not (self.play.dealer_short and total((up, card)) >= 17)
            ),
            (lambda card: POINTS[card] == 10) if plain else self._misleads(len(self.deal.cards) - 1),
        )
        hand = [up, hole]
        while dealer_draws_to(self.rules, hand):
            hand.append(
                self._pick(
                    lambda card: not is_soft_17((*hand, card)),
                    (lambda card: total((*hand, card)) >= 17) if plain else None,
                )
            )
        return hand

    def _draws(self, opening: list[Card], action: str) -> list[Card]:
        least = 21 * self.play.to_21
        if action == SPLIT:
            first = self._pick(lambda card: total((opening[0], card)) >= least, self._misleads(1))
            return [first, self._pick(bool, self._misleads(0))]
        if action in (HIT, DOUBLE):
            return [self._pick(lambda card: least <= total((*opening, card)) <= 21, self._misleads(1))]
        hand = list(opening)
        while action == BUST and total(hand) <= 21:
            if len(hand) == self.rules.max_cards:
                raise Impossible
            hand.append(self._pick(lambda card: total((*hand, card)) != 21, lambda card: POINTS[card] == 10))
        return hand[2:]

    @property
    def settings_used(self) -> list[str]:
        """Those under whose other values the steps might not hold."""
        names = [name for seat in self.seats for name in _DEPENDS_ON.get(seat.action, ())]
        if self.dealer[0][0] == "A":
            names += ("insurance", "even_money")
        if any(is_soft_17(self.dealer[:held]) for held in range(2, len(self.dealer) + 1)):
            names.append("dealer_hits_soft_17")
        for seat in self.seats:
            for bet, stake in seat.stakes:
                if pays := self.line(bet, seat).pays:
                    exact = Fraction(stake) * pays.fraction
                    if exact.denominator > 1 or paid_at(self.rules, stake, pays)[1]:
                        names += ("payout_unit", "rounding")
        return names

    def steps(self, main_stake: Decimal) -> Iterator[tuple[str, str]]:
        """Each step's keyword and text."""
        on_dealer = any(bet.cards == DEALER for seat in self.seats for bet, _ in seat.stakes)
        for seat in self.seats:
            who = f"seat {seat.number}"
            opening = self.written(seat.opening, self.bet.cards != DEALER)
            yield "Given", f"{who} stakes {format_amount(main_stake)} and is dealt {opening}"
            for bet, stake in seat.stakes:
                yield "Given", f'{who} bets {format_amount(stake)} on the side bet "{bet.name}"'
        up = self.written(self.dealer[:1], self.bet.cards != SEAT)
        hole, draws = (self.written(cards, on_dealer) for cards in (self.dealer[1:2], self.dealer[2:]))
        yield "Given", f"the dealer shows {up} over a hidden {hole}"
        if draws and not on_dealer:
            yield "Given", f"the dealer would draw {draws}"
        for seat in self.seats:
            yield from (("When", text) for text in self._decisions(seat))
        if on_dealer:
            end = "busts" if total(self.dealer) > 21 else "stands"
            yield "Then", f"the dealer draws {f'{draws} and {end}' if draws else 'nothing'}"
        for seat in self.seats:
            for bet, stake in seat.stakes:
                yield (
                    "Then",
                    f'seat {seat.number} {self._result(bet, seat, stake)} on the side bet "{bet.name}"',
                )

    def written(self, cards: Sequence[Card], are_bet_on: bool) -> str:
        if self.play.plain:
            ranks = [card[0] for card in self.deal.cards]
            if not are_bet_on or self.bet.line_on(ranks, *self._blackjacks(self.seats[0])):
                return " ".join(card[0] for card in cards)
        return " ".join(cards)

    def _decisions(self, seat: Seat) -> Iterator[str]:
        who, action, drawn = f"seat {seat.number}", seat.action, " ".join(seat.drawn)
        if action == EVEN_MONEY:
            yield f"{who} takes even money"
            return
        if self.dealer[0][0] == "A" and self.rules.insurance:
            yield f"{who} {'takes' if action == INSURE else 'declines'} insurance"
        if action == SPLIT:
            yield f"{who} splits and draws {' and '.join(seat.drawn)}"
            yield from (f"hand {place} of {who} stands if asked" for place in (1, 2))
        elif action == SURRENDER:
            yield f"{who} surrenders"
        elif action == TIME_OUT:
            yield f"{who} times out"
        elif action == DOUBLE:
            yield f"{who} doubles and draws {drawn}"
        else:
            if drawn:
                yield f"{who} {'keeps hitting' if len(seat.drawn) > 1 else 'hits'} and draws {drawn}"
            if action != BUST:
                yield f"{who} stands if asked"

    def _result(self, bet: SideBet, seat: Seat, stake: Decimal) -> str:
        pays = self.line(bet, seat).pays
        net = EXACT.subtract(paid_at(self.rules, stake, pays)[0], stake) if pays else stake.copy_negate()
        return net_words(net) if net else "pushes"
