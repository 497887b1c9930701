"""The players' result in the order of the log, and what it is made of."""

from decimal import Decimal
from math import sqrt

from scipy.special import ndtri  # type: ignore[import-untyped]

from shoecert.core.statistics import Part, Point, Return, rounded
from shoecert_engine.money import EXACT, ZERO, add, format_amount

from .catalogue import Luck
from .valuing import Played

_MOST_POINTS = 240


def margin_of(luck: Luck, confidence: float) -> float:
    return float(ndtri((1 + confidence) / 2)) * sqrt(luck.variance)


class Ledger:
    def __init__(self, player_ev: float, confidence: float, unit: Decimal) -> None:
        self._player_ev, self._confidence = player_ev, confidence
        self._places = max(2, -int(unit.as_tuple().exponent))
        self._rounds, self._step = 0, 1
        self._staked = self._net = self._wrongly_paid = ZERO
        self._decisions = self._insurance = self._rounding = 0.0
        self._luck = Luck()
        self._course: list[Point] = []

    def add(self, played: Played) -> None:
        self._rounds += 1
        self._staked = EXACT.add(self._staked, played.staked)
        self._net = EXACT.add(self._net, played.net)
        self._wrongly_paid = EXACT.add(self._wrongly_paid, played.wrongly_paid)
        self._decisions += played.decisions
        self._insurance += played.insurance
        self._rounding += played.rounding
        luck, so_far = sum(played.luck), self._luck
        so_far.total += luck
        so_far.squares += luck * luck
        so_far.usual_squares += played.usual_square
        if self._rounds % self._step == 0:
            self._course.append(self._point())
            if len(self._course) == _MOST_POINTS:
                self._course, self._step = self._course[1::2], 2 * self._step

    def summary(self) -> Return | None:
        if not self._staked:
            return None
        edge, decisions, rounding = map(
            self._amount, (float(self._staked) * self._player_ev, self._decisions, self._rounding)
        )
        expected = add([edge, decisions, rounding, self._wrongly_paid])
        return Return(
            rounds=self._rounds,
            staked=format_amount(self._staked),
            net=self._part(self._net),
            house_edge=Part(amount=format_amount(edge), percent=rounded(100 * self._player_ev)),
            decisions=self._part(decisions),
            insurance=self._part(self._amount(self._insurance)),
            rounding=self._part(rounding),
            wrong_payments=self._part(self._wrongly_paid),
            chance=self._part(EXACT.subtract(self._net, expected)),
            actual_percent=rounded(100 + self._percent(self._net)),
            expected_percent=rounded(100 + self._percent(expected)),
            margin_percent=rounded(self._percent(margin_of(self._luck, self._confidence))),
            course=self._course + ([self._point()] if self._rounds % self._step else []),
        )

    def _point(self) -> Point:
        net = float(self._net)
        return Point(
            rounds=self._rounds,
            net=rounded(net, self._places),
            expected=rounded(net - self._luck.total, self._places),
            margin=rounded(margin_of(self._luck, self._confidence), self._places),
        )

    def _amount(self, expectation: float) -> Decimal:
        return Decimal(repr(rounded(expectation, self._places)))

    def _percent(self, amount: Decimal | float) -> float:
        return 100 * float(amount) / float(self._staked)

    def _part(self, amount: Decimal) -> Part:
        return Part(amount=format_amount(amount), percent=rounded(self._percent(amount)))
