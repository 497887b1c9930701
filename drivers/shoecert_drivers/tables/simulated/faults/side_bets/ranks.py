"""Pairs, runs and named ranks read wrongly."""

from ...cards import RANKS, pips
from ...conditions import is_run
from ...round import Round
from .reach import misreading, sets

_SAME_RANK, _STRAIGHT, _RANKS = sets("same_rank"), sets("straight"), sets("ranks")
_COURTS_AS_TENS = str.maketrans("JQK", "TTT")


@misreading("side-bet-tens-pair", "All ten-value cards count as one rank.", _SAME_RANK)
class TensPair(Round):
    def is_same_rank(self, ranks: str) -> bool:
        return super().is_same_rank(ranks.translate(_COURTS_AS_TENS))


@misreading("side-bet-court-cards-pair", "Jacks, queens and kings count as one rank.", _SAME_RANK)
class CourtCardsPair(Round):
    def is_same_rank(self, ranks: str) -> bool:
        return set(ranks) <= set("JQK") or super().is_same_rank(ranks)


@misreading("side-bet-aces-never-pair", "Aces, as one counts eleven, never share a rank.", _SAME_RANK)
class AcesNeverPair(Round):
    def is_same_rank(self, ranks: str) -> bool:
        return "A" not in ranks and super().is_same_rank(ranks)


@misreading(
    "side-bet-third-rank-ignored", "Of three cards, the first two alone must share a rank.", _SAME_RANK
)
class ThirdRankIgnored(Round):
    def is_same_rank(self, ranks: str) -> bool:
        return super().is_same_rank(ranks[:2] if len(ranks) == 3 else ranks)


@misreading(
    "side-bet-middle-rank-ignored", "Of three cards, the first and last alone must share a rank.", _SAME_RANK
)
class MiddleRankIgnored(Round):
    def is_same_rank(self, ranks: str) -> bool:
        return super().is_same_rank(ranks[::2] if len(ranks) == 3 else ranks)


@misreading("side-bet-ace-only-high", "An ace does not run with a two.", _STRAIGHT)
class AceOnlyHigh(Round):
    def is_straight(self, ranks: str) -> bool:
        return is_run(ranks, RANKS[1:] + "A")


@misreading("side-bet-ace-only-low", "An ace does not run with a king.", _STRAIGHT)
class AceOnlyLow(Round):
    def is_straight(self, ranks: str) -> bool:
        return is_run(ranks, RANKS)


@misreading("side-bet-run-wraps", "King, ace and two count as a run.", _STRAIGHT)
class RunWraps(Round):
    def is_straight(self, ranks: str) -> bool:
        return is_run(ranks, RANKS * 2)


@misreading("side-bet-run-in-dealt-order", "A run counts only if it was dealt rising or falling.", _STRAIGHT)
class RunInDealtOrder(Round):
    def is_straight(self, ranks: str) -> bool:
        return super().is_straight(ranks) and (ranks in RANKS + "A" or ranks[::-1] in RANKS + "A")


@misreading(
    "side-bet-run-by-its-ends", "Only the highest and lowest rank are compared, so 5 5 7 is a run.", _STRAIGHT
)
class RunByItsEnds(Round):
    def is_straight(self, ranks: str) -> bool:
        places = [RANKS.index(rank) for rank in ranks]
        return max(places) - min(places) == len(ranks) - 1 or super().is_straight(ranks)


@misreading("side-bet-run-by-value", "Runs go by value, so 8 9 K is one and J Q K is not.", _STRAIGHT)
class RunByValue(Round):
    def is_straight(self, ranks: str) -> bool:
        return is_run(ranks.translate(_COURTS_AS_TENS), RANKS[:10] + "A")


@misreading("side-bet-ten-sorts-first", "Ranks are sorted as text, so no run holds a ten.", _STRAIGHT)
class TenSortsFirst(Round):
    def is_straight(self, ranks: str) -> bool:
        return "T" not in ranks and super().is_straight(ranks)


@misreading(
    "side-bet-ranks-in-listed-order", "Named ranks count only when dealt in the order listed.", _RANKS
)
class RanksInListedOrder(Round):
    def has_ranks(self, ranks: str, wanted: str) -> bool:
        return ranks == wanted


@misreading("side-bet-ranks-by-value", "Any ten-value card stands for a named one.", _RANKS)
class RanksByValue(Round):
    def has_ranks(self, ranks: str, wanted: str) -> bool:
        return sorted(map(pips, ranks)) == sorted(map(pips, wanted))


@misreading(
    "side-bet-ranks-may-repeat", "Each card need only be among the named ranks, so 6 6 7 is 6 7 8.", _RANKS
)
class RanksMayRepeat(Round):
    def has_ranks(self, ranks: str, wanted: str) -> bool:
        return (len(ranks) == len(wanted) and set(ranks) <= set(wanted)) or super().has_ranks(ranks, wanted)


@misreading(
    "side-bet-named-rank-found-twice",
    "One card stands for every copy of a named rank, so 7 2 9 is 7 7 7.",
    _RANKS,
)
class NamedRankFoundTwice(Round):
    def has_ranks(self, ranks: str, wanted: str) -> bool:
        return (len(ranks) == len(wanted) and set(wanted) <= set(ranks)) or super().has_ranks(ranks, wanted)
