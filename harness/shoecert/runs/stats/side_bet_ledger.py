"""How often each side bet was placed, which lines it met and what it returned."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from shoecert.core.statistics import LineCount, Measure, SideBetFigures, Staked, rounded
from shoecert_engine.money import EXACT, ZERO, format_amount
from shoecert_engine.odds.side_bets import odds_of
from shoecert_engine.settings import Rules
from shoecert_engine.side_bets import DEALER, SideBet

from .catalogue import NO_LINE, Luck, lines_of
from .ledger import margin_of
from .placed_bets import Placed
from .power import win_points
from .weighing import Weighed


class _Result:
    """In money, or with every stake taken as 1."""

    def __init__(self) -> None:
        self.staked, self.luck = 0.0, Luck()

    def add(self, bets: Sequence[tuple[float, float]], exact: float, variance: float, alike: bool) -> None:
        """One round's stakes and returns. Bets that are `alike` win together."""
        staked = sum(stake for stake, _ in bets)
        luck = sum(returned for _, returned in bets) - staked * exact
        squares = staked**2 if alike else sum(stake**2 for stake, _ in bets)
        self.staked += staked
        self.luck += Luck(luck, luck**2, squares * variance)


class _Book:
    def __init__(self, rules: Rules, bet: SideBet) -> None:
        odds = odds_of(rules, bet)
        self._bet, self._exact = bet, odds.returns
        self._chances = [*odds.chances.values(), max(1 - sum(odds.chances.values()), 0)]
        squares = (
            chance * float(1 + line.pays.fraction) ** 2 for line, chance in odds.chances.items() if line.pays
        )
        self._variance = max(sum(squares) - self._exact**2, 0)
        self._rounds = self._no_return = 0
        self._lines: Counter[int] = Counter()
        self._sums: dict[str | None, tuple[Decimal, Decimal]] = {}
        self._in_money, self._in_stakes = _Result(), _Result()

    def add(self, bets: Sequence[Placed]) -> None:
        self._rounds += 1
        amounts = []
        for placed in bets:
            self._lines[placed.line] += 1
            self._no_return += placed.returned is None
            staked, returned = self._sums.get(placed.currency, (ZERO, ZERO))
            back = placed.returned or ZERO
            self._sums[placed.currency] = EXACT.add(staked, placed.stake), EXACT.add(returned, back)
            amounts.append((float(placed.stake), float(back)))
        terms = self._exact, self._variance, self._bet.cards == DEALER
        self._in_money.add(amounts, *terms)
        self._in_stakes.add([(1, back / stake) for stake, back in amounts], *terms)

    def summary(
        self, confidence: float, measures: Sequence[Measure | None], points: float | None
    ) -> SideBetFigures:
        placed, in_stakes = self._lines.total(), len(self._sums) > 1
        figures = SideBetFigures(
            name=self._bet.name,
            placed=placed,
            rounds=self._rounds,
            exact_percent=rounded(100 * self._exact),
            in_stakes=in_stakes,
            sums=[
                Staked(
                    currency=currency,
                    staked=format_amount(staked),
                    returned=None if self._no_return else format_amount(returned),
                )
                for currency, (staked, returned) in sorted(self._sums.items(), key=lambda each: each[0] or "")
            ],
            lines=[
                LineCount(
                    name=line.name or NO_LINE,
                    pays=line.odds,
                    count=self._lines[place],
                    chance=rounded(chance, 15),
                    expected=rounded(placed * chance, 2, 9),
                    measure=measure,
                )
                for place, (line, chance, measure) in enumerate(
                    zip(lines_of(self._bet), self._chances, measures, strict=True)
                )
            ],
            win_points=points,
        )
        # A log may leave out the returns of lost bets alone, so the others would say nothing.
        if placed and not self._no_return:
            result = self._in_stakes if in_stakes else self._in_money
            figures.actual_percent = rounded(100 * (self._exact + result.luck.total / result.staked))
            figures.margin_percent = rounded(100 * margin_of(result.luck, confidence) / result.staked)
        return figures


class SideBetLedger:
    def __init__(self, rules: Rules) -> None:
        self._books = [_Book(rules, bet) for bet in rules.side_bets]

    def add(self, bets: Sequence[Placed]) -> None:
        """One round's."""
        for number in {placed.bet for placed in bets}:
            self._books[number].add([placed for placed in bets if placed.bet == number])

    def summary(self, confidence: float, whole: Weighed) -> list[SideBetFigures]:
        return [
            book.summary(confidence, whole.measures_in(columns), win_points(whole, columns))
            for book, columns in zip(self._books, whole.level.catalogue.side_bets, strict=True)
        ]
