"""Stakes that the table takes, spread so that each kind of payment meets small, odd and large ones."""

from collections import Counter
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from math import ceil

from shoecert_engine import Rules
from shoecert_engine.errors import InputError
from shoecert_engine.money import EXACT, Ratio
from shoecert_engine.payouts import paid_at

_ABOVE_MINIMUM = (0, 2, 8, 10, 15, 20, 32, 45, 58, 70, 95, 122, 252, 495, 996, 2495, 9995)
_FRACTIONS = ("0.01", "2.5")
_SMALL_STAKES = 6
_PAID = frozenset({"blackjack", "insurance wins", "insurance loses", "win"})


def is_legal(rules: Rules, stake: Decimal) -> bool:
    if stake < rules.min_bet or (rules.max_bet is not None and stake > rules.max_bet):
        return False
    left = Fraction(stake)
    for chip in reversed(rules.chips):
        left %= Fraction(chip)
    return not rules.chips or not left or not Fraction(stake) % Fraction(rules.chips[0])


def _in_chips(rules: Rules, stake: Decimal) -> Decimal:
    if not rules.chips or is_legal(rules, stake):
        return stake
    return EXACT.multiply(ceil(Fraction(stake) / Fraction(rules.chips[0])), rules.chips[0])


class Stakes:
    def __init__(self, rules: Rules) -> None:
        steps: list[int | str] = [*_ABOVE_MINIMUM, *_FRACTIONS, 1, 3]
        wanted = [EXACT.add(rules.min_bet, Decimal(step)) for step in steps]
        wanted += [rules.max_bet] if rules.max_bet else []
        self._legal = [s for s in dict.fromkeys(_in_chips(rules, w) for w in wanted) if is_legal(rules, s)]
        if not self._legal:
            raise InputError(
                "no stake from min_bet to max_bet can be made of the chips: check those settings"
            )
        self._rules, self._largest = rules, max(self._legal)
        self._tried: set[tuple[str, str]] = set()
        self._times: Counter[Decimal] = Counter()
        self._small: Counter[Decimal] = Counter()

    def choose(self, kinds: frozenset[str], beside: Collection[Decimal]) -> Decimal:
        """A stake for a seat that does these things. Unlike its neighbours', so that a swap shows."""

        def merit(stake: Decimal) -> tuple[object, ...]:
            size = self._size(stake)
            new = {kind for kind in kinds if (kind, size) not in self._tried}
            if Fraction(stake).denominator > 1:
                # Awkward at a table, so kept for where it shows the rounding.
                worth = 9 if new & _PAID else -1
            else:
                worth = len(new) + (4 if size == "odd" and new & _PAID else 0)
            return stake not in beside, worth, -self._times[stake]

        stake = max(self._legal, key=merit)
        self._tried |= {(kind, self._size(stake)) for kind in kinds}
        self._times[stake] += 1
        return stake

    def choose_small(self, beside: Collection[Decimal], odds: Ratio | None = None) -> Decimal:
        """For a side bet or a bet behind, whose limits are often low. Unlike the seat's other stakes."""
        whole = sorted(stake for stake in self._legal if Fraction(stake).denominator == 1)
        stakes = whole[:_SMALL_STAKES] or self._legal
        if odds:
            # Cents are awkward at a table, so they are staked once, and once at any odds that need rounding.
            small = [stake for stake in self._legal if stake <= max(stakes)]
            rounded = [stake for stake in small if paid_at(self._rules, stake, odds)[1]]
            tried = ("side bet", str(odds) if rounded else "cents")
            if tried not in self._tried:
                self._tried.add(tried)
                stakes = rounded or [stake for stake in small if stake not in whole] or stakes
        stake = min(stakes, key=lambda stake: (stake in beside, self._small[stake], stake))
        self._small[stake] += 1
        return stake

    def _size(self, stake: Decimal) -> str:
        if (parts := Fraction(stake).denominator) > 1:
            return "halves" if parts == 2 else "cents"
        if stake == self._largest:
            return "largest"
        return "large" if stake > 250 else "odd" if int(stake) % 2 else "even"
