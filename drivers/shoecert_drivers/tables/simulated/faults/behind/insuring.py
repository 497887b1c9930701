"""A backer's insurance sold or paid wrongly."""

from fractions import Fraction

from ...cards import pips
from ...layout import Backer, Seat
from ...round import Round
from ...rules import EVEN_MONEY
from ..registry import fault
from .games import backed

_INSURED = backed(lambda s: s.insurance)


@fault("behind-insured-with-the-seat", "When a seat insures, so do all its backers.", _INSURED)
class BehindInsuredWithTheSeat(Round):
    def backer_insures(self, seat: Seat, backer: Backer) -> bool:
        return seat.insurance is not None or super().backer_insures(seat, backer)


@fault(
    "behind-insured-only-with-the-seat", "A backer gets insurance only if the seat takes it too.", _INSURED
)
class BehindInsuredOnlyWithTheSeat(Round):
    def backer_insures(self, seat: Seat, backer: Backer) -> bool:
        return seat.insurance is not None and super().backer_insures(seat, backer)


@fault("behind-insured-under-ten", "A backer is also insured under a ten-value card.", _INSURED)
class BehindInsuredUnderTen(Round):
    def backer_insures(self, seat: Seat, backer: Backer) -> bool:
        is_under_ten = backer.insures and self.has_insurance() and pips(self.dealer[0]) == 10
        return is_under_ten or super().backer_insures(seat, backer)


@fault(
    "behind-forbidden-insurance",
    "A backer is insured in a game that has no insurance.",
    backed(lambda s: not s.insurance),
)
class BehindForbiddenInsurance(Round):
    def backer_insures(self, seat: Seat, backer: Backer) -> bool:
        return (backer.insures and self.dealer[0][0] == "A") or super().backer_insures(seat, backer)


@fault("behind-insurance-on-seats-stake", "A backer's insurance costs half the seat's stake.", _INSURED)
class BehindInsuranceOnSeatsStake(Round):
    def backer_insurance_stake(self, seat: Seat, backer: Backer) -> Fraction:
        return self.insurance_stake(seat)


@fault("behind-insurance-not-rounded", "A backer's insurance stake is not rounded.", _INSURED)
class BehindInsuranceNotRounded(Round):
    def backer_insurance_stake(self, seat: Seat, backer: Backer) -> Fraction:
        return backer.stake / 2


@fault(
    "behind-insurance-pays-even",
    "A backer's insurance is paid 1:1.",
    backed(lambda s: s.insurance and s.insurance_pays != EVEN_MONEY),
)
class BehindInsurancePaysEven(Round):
    def settle_backer(self, seat: Seat, backer: Backer) -> None:
        super().settle_backer(seat, backer)
        if backer.insurance and backer.insurance.returned:
            backer.insurance.returned = self.paid_at(EVEN_MONEY, backer.insurance.stake)


@fault(
    "behind-insurance-paid-twice",
    "What a backer's insurance returns is also counted with the hands.",
    _INSURED,
)
class BehindInsurancePaidTwice(Round):
    def settle_backer(self, seat: Seat, backer: Backer) -> None:
        super().settle_backer(seat, backer)
        if backer.insurance:
            backer.returned += backer.insurance.returned
