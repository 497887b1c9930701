"""A game's return under best play, and that play."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations_with_replacement

from ..cards import POINTS, Card
from ..hands import DECLINE, EVEN_MONEY, INSURE, SPLIT, SURRENDER
from ..settings import Rules
from .counting import ACE, ONE, TEN, VALUES, full_shoe, next_card
from .dealer import BLACKJACK, OUTCOMES, Dealer
from .hands import Cards, all_hands
from .splitting import contending_split, split_worth
from .terms import ACTIONS, Terms
from .unsplit import Unsplit

OPENING_HANDS: list[Cards] = list(combinations_with_replacement(range(10), 2))
Dealers = dict[tuple[int, bool], list[Dealer]]


class Analysis:
    """One seat, off a full shoe. Worths are net, in opening stakes. `stake` matters only to the rounding."""

    def __init__(self, rules: Rules, stake: Decimal | None = None, dealers: Dealers | None = None) -> None:
        """Analyses that are given the same `dealers` share their slowest part."""
        self.rules = rules
        self._shoe: list[int] = full_shoe(rules.decks).tolist()
        self.terms = terms = Terms(rules, stake or rules.min_bet)
        dealers, key = {} if dealers is None else dealers, (rules.decks, rules.dealer_hits_soft_17)
        if key not in dealers:
            dealers[key] = [Dealer(rules, up) for up in range(10)]
        self._plays = [Unsplit(terms, dealer) for dealer in dealers[key]]
        self._splits = {
            (pair, up): worth
            for pair in range(10)
            if SPLIT in terms.offers((pair, pair))
            for up, play in enumerate(self._plays)
            if (worth := contending_split(terms, play, pair)) is not None
        }
        self.player_ev = sum(
            self.chance_of(cards, up) * self.opening_worth(cards, up)
            for up in range(10)
            for cards in OPENING_HANDS
        )

    def dealer_outcomes(self) -> dict[str, dict[str, float]]:
        """By up card, with no other card seen and no regard to the peek."""
        chances = (play.dealer.outcomes(play.dealer.shoe[None])[0].tolist() for play in self._plays)
        return {up: dict(zip(OUTCOMES, row, strict=True)) for up, row in zip(VALUES, chances, strict=True)}

    @property
    def blackjack_chance(self) -> float:
        return sum(self.chance_of((ACE, TEN), up) for up in range(10))

    @property
    def insurance_ev(self) -> float:
        """Per unit of the insurance stake, with only the ace seen."""
        return self._insurance(()) / self.terms.insurance_stake if self.terms.insurance_stake else 0.0

    def chance_of(self, cards: Cards, up: int) -> float:
        """Of being dealt these two cards against this up card."""
        shoe, chance = self._shoe.copy(), float(len(set(cards)))
        for value in (*cards, up):
            chance *= shoe[value] / sum(shoe)
            shoe[value] -= 1
        return chance

    def worths(self, cards: Sequence[Card], up: Card, offered: Sequence[str]) -> dict[str, float]:
        """The worth of each offered action to a player who knows that no peek has ended the round.

        A split hand is valued as the same cards unsplit. Insurance is valued apart from the hand.
        Even money and an early surrender come before the peek, and `DECLINE` is worth best play after them.
        """
        held, play = tuple(sorted(POINTS[card] - 1 for card in cards)), self._plays[POINTS[up] - 1]
        if INSURE in offered:
            return {DECLINE: 0.0, INSURE: self._insurance(held)}
        number = all_hands().number[held]
        if EVEN_MONEY in offered:
            return {DECLINE: self._blackjack(ACE), EVEN_MONEY: 1.0}
        if DECLINE in offered:
            on = [a for a in self.contenders(cards, up, self.terms.offers(held)) if a != SURRENDER]
            if self.rules.split_by == "rank" and cards[0][0] != cards[1][0]:
                on = [action for action in on if action != SPLIT]
            ended, best = float(play.outcomes[number, BLACKJACK]), max(self.worths(cards, up, on).values())
            return {DECLINE: best * (1 - ended) - ended, SURRENDER: float(self.terms.surrendered[BLACKJACK])}
        worths = {a: float(play.worth[number, place]) for place, a in enumerate(ACTIONS) if a in offered}
        if SPLIT in offered:
            if (held[0], play.dealer.up) not in self._splits:
                self._splits[held[0], play.dealer.up] = split_worth(self.terms, play, held[0])
            worths[SPLIT] = self._splits[held[0], play.dealer.up]
        ended = float(play.outcomes[number, BLACKJACK]) * play.peeked
        return {action: (worth + ended) / (1 - ended) for action, worth in worths.items()}

    def best_action(
        self, cards: Sequence[Card], up: Card, offered: Sequence[str], *, from_split: bool = False
    ) -> str:
        """The play that `player_ev` assumes."""
        if from_split and SPLIT in offered:
            return SPLIT
        worths = self.worths(cards, up, self.contenders(cards, up, offered))
        return max(worths, key=worths.__getitem__)

    def contenders(self, cards: Sequence[Card], up: Card, offered: Sequence[str]) -> list[str]:
        """The offered actions, without a split that is too far behind to have been counted out."""
        return [a for a in offered if a != SPLIT or (POINTS[cards[0]] - 1, POINTS[up] - 1) in self._splits]

    def approximations(self) -> Iterator[str]:
        """The settings that the figure does not honour exactly."""
        split = [
            (pair, up) for (pair, up), worth in self._splits.items() if worth > self._best((pair, pair), up)
        ]
        unpeeked = [up for _, up in split if up in (ACE, TEN) and not self._plays[up].peeked]
        if unpeeked and self.rules.dealer_blackjack_takes == "original":
            yield (
                'dealer_blackjack_takes = "original": the chance that every split hand busts before a blackjack is '
                "found takes the hands as independent. That can move the return by under 0.001 points."
            )
        if (
            self.rules.split_by == "rank"
            and self.rules.max_hands > 2
            and any(pair == TEN for pair, _ in split)
        ):
            yield 'split_by = "rank": split tens are taken to be split again on any ten-value card.'

    def _best(self, cards: Cards, up: int) -> float:
        return float(self._plays[up].best[all_hands().number[cards]])

    def opening_worth(self, cards: Cards, up: int) -> float:
        insurance = max(self._insurance(cards), 0) if up == ACE and self.rules.insurance else 0.0
        if cards == (ACE, TEN):
            may_take_even_money = up == ACE and self.rules.even_money
            return max(self._blackjack(up), 1.0) if may_take_even_money else insurance + self._blackjack(up)
        worth = self._best(cards, up)
        if cards[0] == cards[1] and (cards[0], up) in self._splits:
            worth += self._may_split(cards[0]) * max(self._splits[cards[0], up] - worth, 0)
        return insurance + worth

    def _blackjack(self, up: int) -> float:
        return float(self._plays[up].outcomes[all_hands().number[ACE, TEN]] @ self.terms.blackjack)

    def _may_split(self, pair: int) -> float:
        decks = self.rules.decks
        return (4 * decks - 1) / (16 * decks - 1) if pair == TEN and self.rules.split_by == "rank" else 1

    def _insurance(self, cards: Cards) -> float:
        shoe = self._plays[ACE].dealer.shoe - sum(ONE[value] for value in cards)
        return float(next_card(shoe)[TEN]) * self.terms.insurance_return - self.terms.insurance_stake
