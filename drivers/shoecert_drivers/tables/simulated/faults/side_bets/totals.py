"""Totals, busts and numbers of cards read wrongly."""

from ...cards import aces, best_total, low_total
from ...round import Round
from .reach import misreading, sets

_TOTAL, _BUST, _COUNT_FROM = sets("total"), sets("bust"), sets("count_from")


@misreading("side-bet-ace-counts-one", "In a side bet's total an ace is always one.", _TOTAL)
class AceCountsOne(Round):
    def has_total(self, ranks: str, wanted: int) -> bool:
        return low_total(ranks) == wanted


@misreading("side-bet-ace-counts-eleven", "In a side bet's total an ace is always eleven.", _TOTAL)
class AceCountsEleven(Round):
    def has_total(self, ranks: str, wanted: int) -> bool:
        return low_total(ranks) + 10 * aces(ranks) == wanted


@misreading("side-bet-several-aces-all-low", "In a side bet's total, two or more aces all count one.", _TOTAL)
class SeveralAcesAllLow(Round):
    def has_total(self, ranks: str, wanted: int) -> bool:
        return low_total(ranks) == wanted if aces(ranks) > 1 else super().has_total(ranks, wanted)


@misreading("side-bet-soft-total-counts-twice", "A soft hand also has the total with its ace as one.", _TOTAL)
class SoftTotalCountsTwice(Round):
    def has_total(self, ranks: str, wanted: int) -> bool:
        return low_total(ranks) == wanted or super().has_total(ranks, wanted)


@misreading("side-bet-total-is-a-minimum", "Any higher total, a bust too, counts as the named one.", _TOTAL)
class TotalIsAMinimum(Round):
    def has_total(self, ranks: str, wanted: int) -> bool:
        return best_total(ranks) >= wanted


@misreading("side-bet-21-is-bust", "A side bet takes 21 for a bust.", _BUST)
class BustsOn21(Round):
    def is_over_21(self, ranks: str) -> bool:
        return best_total(ranks) >= 21


@misreading("side-bet-22-is-not-bust", "A side bet does not take 22 for a bust.", _BUST)
class SurvivesOn22(Round):
    def is_over_21(self, ranks: str) -> bool:
        return best_total(ranks) > 22


@misreading(
    "side-bet-busts-on-high-ace", "A side bet sees a bust where an ace as eleven would make one.", _BUST
)
class BustsOnHighAce(Round):
    def is_over_21(self, ranks: str) -> bool:
        return low_total(ranks) + 10 * aces(ranks) > 21


@misreading(
    "side-bet-counts-a-card-short", "A side bet counts one card too few.", sets("count", "count_from")
)
class CountsACardShort(Round):
    def has_count(self, ranks: str, wanted: int) -> bool:
        return super().has_count(ranks, wanted + 1)

    def has_count_from(self, ranks: str, least: int) -> bool:
        return super().has_count_from(ranks, least + 1)


@misreading("side-bet-count-is-a-maximum", "Fewer cards count as the named number.", sets("count"))
class CountIsAMaximum(Round):
    def has_count(self, ranks: str, wanted: int) -> bool:
        return len(ranks) <= wanted


@misreading(
    "side-bet-count-from-is-exact", "A line for so many cards or more is not paid on more.", _COUNT_FROM
)
class CountFromIsExact(Round):
    def has_count_from(self, ranks: str, least: int) -> bool:
        return len(ranks) == least


@misreading(
    "side-bet-count-from-needs-more", "A line for so many cards or more is paid only on more.", _COUNT_FROM
)
class CountFromNeedsMore(Round):
    def has_count_from(self, ranks: str, least: int) -> bool:
        return len(ranks) > least
