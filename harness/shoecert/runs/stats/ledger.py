"""The players' result in the order of the log, and what it is made of."""

from collections.abc import Sequence
from decimal import Decimal
from math import sqrt

from scipy.special import ndtri  # type: ignore[import-untyped]

from shoecert.core.statistics import Part, Point, Return, rounded
from shoecert_engine.money import EXACT, ZERO, add, format_amount
from shoecert_engine.settings import Rules

from .catalogue import Luck
from .valuing import Played, SeatResult, usual_square

_MOST_POINTS = 240


def margin_of(luck: Luck, confidence: float) -> float:
    return float(ndtri((1 + confidence) / 2)) * sqrt(luck.variance)


class Ledger:
    """An account for each currency, and one of them all in stakes."""

    def __init__(self, player_ev: float, confidence: float, rules: Rules) -> None:
        self._terms, self._rules = (player_ev, confidence), rules
        self._accounts: dict[str | None, _Account] = {}
        self._in_stakes = _Account(*self._terms, None)

    @property
    def in_stakes(self) -> bool:
        return len(self._accounts) > 1

    def add(self, played: Played) -> None:
        self._in_stakes.add(played.in_stakes)
        for currency in {seat.currency for seat in played.seats}:
            if currency not in self._accounts:
                self._accounts[currency] = _Account(
                    *self._terms, self._rules.in_currency(currency).payout_unit
                )
            self._accounts[currency].add([seat for seat in played.seats if seat.currency == currency])

    def summary(self) -> Return | None:
        return self._in_stakes.summary() if self.in_stakes else next(iter(self._by_currency()), None)

    def currencies(self) -> list[Return]:
        """Empty unless there are several."""
        return [each.model_copy(update={"course": []}) for each in self._by_currency() if self.in_stakes]

    def _by_currency(self) -> list[Return]:
        found = (
            self._accounts[code].summary(code) for code in sorted(self._accounts, key=lambda code: code or "")
        )
        return [each for each in found if each]


class _Account:
    def __init__(self, player_ev: float, confidence: float, unit: Decimal | None) -> None:
        """With no unit, its amounts are numbers of stakes."""
        self._player_ev, self._confidence, self._in_stakes = player_ev, confidence, unit is None
        self._places = 2 if unit is None else max(2, -int(unit.as_tuple().exponent))
        self._rounds, self._step = 0, 1
        self._staked = self._net = self._wrongly_paid = ZERO
        self._decisions = self._insurance = self._rounding = self._outside_rules = 0.0
        self._luck = Luck()
        self._course: list[Point] = []

    def add(self, seats: Sequence[SeatResult]) -> None:
        """Of one round."""
        self._rounds += 1
        luck = stakes = squares = 0.0
        for seat in seats:
            self._staked = EXACT.add(self._staked, seat.staked)
            self._net = EXACT.add(self._net, seat.net)
            if seat.wrongly_paid:
                self._wrongly_paid = EXACT.add(self._wrongly_paid, seat.wrongly_paid)
            self._decisions += seat.decisions
            self._insurance += seat.insurance
            self._rounding += seat.rounding
            self._outside_rules += seat.outside_rules
            luck, stakes, squares = luck + seat.luck, stakes + seat.size, squares + seat.size**2
        so_far = self._luck
        so_far.total += luck
        so_far.squares += luck * luck
        so_far.usual_squares += usual_square(stakes, squares)
        if self._rounds % self._step == 0:
            self._course.append(self._point())
            if len(self._course) == _MOST_POINTS:
                self._course, self._step = self._course[1::2], 2 * self._step

    def summary(self, currency: str | None = None) -> Return | None:
        if not self._staked:
            return None
        edge, decisions, rounding, outside = map(
            self._amount,
            (float(self._staked) * self._player_ev, self._decisions, self._rounding, self._outside_rules),
        )
        net, wrongly_paid = (
            Decimal(f"{amount:.{self._places}f}") if self._in_stakes else amount
            for amount in (self._net, self._wrongly_paid)
        )
        expected = add([edge, decisions, rounding, outside, wrongly_paid])
        return Return(
            currency=currency,
            in_stakes=self._in_stakes,
            rounds=self._rounds,
            staked=format_amount(self._staked),
            net=self._part(net),
            house_edge=Part(amount=format_amount(edge), percent=rounded(100 * self._player_ev)),
            decisions=self._part(decisions),
            insurance=self._part(self._amount(self._insurance)),
            rounding=self._part(rounding),
            outside_rules=self._part(outside) if outside else None,
            wrong_payments=self._part(wrongly_paid),
            chance=self._part(EXACT.subtract(net, expected)),
            actual_percent=rounded(100 + self._percent(net)),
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
