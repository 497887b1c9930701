"""A backer's stakes put on the wrong hands after a double or a split."""

from fractions import Fraction

from ...layout import FOLLOWABLE, Backer, Hand, Seat
from ...round import Round
from ...settings import Settings
from ..games import has_double_after_split, has_doubling, has_splitting
from ..registry import fault
from .games import backed, chosen


def _has_either(settings: Settings) -> bool:
    return has_doubling(settings) or has_splitting(settings)


@fault("behind-always-doubles", "A backer who does not follow doubles is doubled.", chosen(has_doubling))
class BehindAlwaysDoubles(Round):
    def follows(self, seat: Seat, backer: Backer, action: str) -> bool:
        return action == "double" or super().follows(seat, backer, action)


@fault("behind-never-doubles", "A backer who follows doubles keeps one stake.", backed(has_doubling))
class BehindNeverDoubles(Round):
    def follows(self, seat: Seat, backer: Backer, action: str) -> bool:
        return action != "double" and super().follows(seat, backer, action)


@fault(
    "behind-always-splits",
    "A backer who does not follow splits has a stake on every hand.",
    chosen(has_splitting),
)
class BehindAlwaysSplits(Round):
    def follows(self, seat: Seat, backer: Backer, action: str) -> bool:
        return action == "split" or super().follows(seat, backer, action)


@fault(
    "behind-never-splits",
    "A backer who follows splits has a stake on the first hand only.",
    backed(has_splitting),
)
class BehindNeverSplits(Round):
    def follows(self, seat: Seat, backer: Backer, action: str) -> bool:
        return action != "split" and super().follows(seat, backer, action)


@fault(
    "behind-choices-swapped",
    "A backer's choice on doubles is used for splits, and the reverse.",
    chosen(_has_either),
)
class BehindChoicesSwapped(Round):
    def follows(self, seat: Seat, backer: Backer, action: str) -> bool:
        return super().follows(seat, backer, "split" if action == "double" else "double")


@fault(
    "behind-one-choice-for-both", "A backer who follows doubles or splits follows both.", chosen(_has_either)
)
class BehindOneChoiceForBoth(Round):
    def follows(self, seat: Seat, backer: Backer, action: str) -> bool:
        follows = super().follows
        return any(follows(seat, backer, each) for each in FOLLOWABLE)


@fault(
    "behind-no-choice-follows-all",
    "A backer who follows neither doubles nor splits follows both.",
    chosen(_has_either),
)
class BehindNoChoiceFollowsAll(Round):
    def follows(self, seat: Seat, backer: Backer, action: str) -> bool:
        return not backer.follows or super().follows(seat, backer, action)


@fault(
    "behind-first-backer-chooses",
    "The choices of a seat's first backer hold for all its backers.",
    chosen(_has_either),
)
class BehindFirstBackerChooses(Round):
    def follows(self, seat: Seat, backer: Backer, action: str) -> bool:
        return super().follows(seat, seat.behind[0], action)


@fault(
    "behind-rides-the-last-hand",
    "A backer who does not follow a split rides the last hand.",
    chosen(has_splitting),
)
class BehindRidesTheLastHand(Round):
    def backed_hands(self, seat: Seat, backer: Backer) -> list[Hand]:
        return super().backed_hands(seat, backer) if self.follows(seat, backer, "split") else seat.hands[-1:]


@fault(
    "behind-misses-a-resplit", "A backer has stakes on two hands at most.", backed(lambda s: s.max_hands > 2)
)
class BehindMissesAResplit(Round):
    def backed_hands(self, seat: Seat, backer: Backer) -> list[Hand]:
        return super().backed_hands(seat, backer)[:2]


@fault(
    "behind-refunded-on-split",
    "A backer who does not follow a split gets the stake back.",
    chosen(has_splitting),
)
class BehindRefundedOnSplit(Round):
    def settle_backer(self, seat: Seat, backer: Backer) -> None:
        super().settle_backer(seat, backer)
        if len(seat.hands) > 1 and not self.follows(seat, backer, "split"):
            backer.returned = backer.stake


@fault(
    "behind-misses-double-after-split",
    "A backer does not follow a double on a split hand.",
    backed(has_double_after_split),
)
class BehindMissesDoubleAfterSplit(Round):
    def backer_stake_on(self, seat: Seat, backer: Backer, hand: Hand) -> Fraction:
        return backer.stake if hand.from_split else super().backer_stake_on(seat, backer, hand)


@fault(
    "behind-doubles-every-hand",
    "A double on one split hand doubles a backer's stake on all of them.",
    backed(has_double_after_split),
)
class BehindDoublesEveryHand(Round):
    def backer_stake_on(self, seat: Seat, backer: Backer, hand: Hand) -> Fraction:
        stake_on = super().backer_stake_on
        return max(stake_on(seat, backer, each) for each in seat.hands)


@fault(
    "behind-double-adds-seats-stake", "A double adds the seat's stake to the backer's.", backed(has_doubling)
)
class BehindDoubleAddsSeatsStake(Round):
    def backer_stake_on(self, seat: Seat, backer: Backer, hand: Hand) -> Fraction:
        stake = super().backer_stake_on(seat, backer, hand)
        return stake if stake == backer.stake else backer.stake + seat.stake


@fault(
    "behind-split-adds-seats-stake",
    "A backer has the seat's stake on each hand after the first.",
    backed(has_splitting),
)
class BehindSplitAddsSeatsStake(Round):
    def backer_stake_on(self, seat: Seat, backer: Backer, hand: Hand) -> Fraction:
        return super().backer_stake_on(seat, backer, hand) if hand is seat.hands[0] else hand.stake
