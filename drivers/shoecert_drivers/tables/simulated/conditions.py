"""Which line of a side bet a set of cards wins. Each method is one rule that a fault may replace."""

from typing import NamedTuple

from .cards import RANKS, best_total
from .paytables import Line, Paytable

UNKNOWN_SUIT = "?"


class Shown(NamedTuple):
    """All that a line may ask about. Ranks and suits have a letter for each card, in the order dealt."""

    ranks: str
    suits: str
    seat_blackjack: bool
    dealer_blackjack: bool


def is_run(ranks: str, order: str) -> bool:
    """Whether the ranks, in some order, stand next to each other in `order`."""
    wanted, count = set(ranks), len(ranks)
    starts = range(len(order) - count + 1)
    return len(wanted) == count and any(wanted == set(order[start : start + count]) for start in starts)


class Conditions:
    """A card without a suit shares no suit and no colour."""

    def is_same_rank(self, ranks: str) -> bool:
        return len(set(ranks)) == 1

    def is_straight(self, ranks: str) -> bool:
        return is_run(ranks, RANKS + "A")

    def has_ranks(self, ranks: str, wanted: str) -> bool:
        return sorted(ranks) == sorted(wanted)

    def has_total(self, ranks: str, wanted: int) -> bool:
        return best_total(ranks) == wanted

    def is_over_21(self, ranks: str) -> bool:
        return best_total(ranks) > 21

    def has_count(self, ranks: str, wanted: int) -> bool:
        return len(ranks) == wanted

    def has_count_from(self, ranks: str, least: int) -> bool:
        return len(ranks) >= least

    def is_same_suit(self, suits: str) -> bool:
        return len(set(suits)) == 1 and UNKNOWN_SUIT not in suits

    def is_same_colour(self, suits: str) -> bool:
        return set(suits) <= {"H", "D"} or set(suits) <= {"S", "C"}

    def has_suit(self, suits: str, wanted: str) -> bool:
        return set(suits) == {wanted}

    def ranks_fit(self, line: Line, ranks: str) -> bool:
        return (
            (line.count is None or self.has_count(ranks, line.count))
            and (line.count_from is None or self.has_count_from(ranks, line.count_from))
            and (line.same_rank is None or self.is_same_rank(ranks) == line.same_rank)
            and (line.straight is None or self.is_straight(ranks) == line.straight)
            and (line.ranks is None or self.has_ranks(ranks, line.ranks))
            and (line.total is None or self.has_total(ranks, line.total))
            and (line.bust is None or self.is_over_21(ranks) == line.bust)
        )

    def suits_fit(self, line: Line, suits: str) -> bool:
        return (
            (line.same_suit is None or self.is_same_suit(suits) == line.same_suit)
            and (line.same_colour is None or self.is_same_colour(suits) == line.same_colour)
            and (line.suit is None or self.has_suit(suits, line.suit))
        )

    def holds(self, line: Line, shown: Shown) -> bool:
        return (
            line.seat_blackjack in (None, shown.seat_blackjack)
            and line.dealer_blackjack in (None, shown.dealer_blackjack)
            and self.suits_fit(line, shown.suits)
            and self.ranks_fit(line, shown.ranks)
        )

    def lines_that_hold(self, paytable: Paytable, shown: Shown) -> list[Line]:
        return [line for line in paytable.lines if self.holds(line, shown)]

    def line_paid(self, paytable: Paytable, shown: Shown) -> Line | None:
        return next(iter(self.lines_that_hold(paytable, shown)), None)
