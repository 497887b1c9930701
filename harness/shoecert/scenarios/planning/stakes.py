"""Stakes of at most three chips, spread so that each kind of payment meets small, odd and large ones."""

from collections import Counter
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement

from shoecert_engine import Rules
from shoecert_engine.errors import InputError
from shoecert_engine.money import EXACT, Ratio, add
from shoecert_engine.payouts import paid_at

MOST_CHIPS = 3
USUAL_CHIPS = tuple(map(Decimal, ("0.01", "0.5", "1", "5", "25", "100", "500", "1000", "5000")))
_ABOVE_MINIMUM = (0, 2, 5, 10, 20, 26, 45, 70, 95, 122, 295, 495, 996, 2495, 9995, 1, 6)
_FRACTIONS = ("0.01", "1.5")
_BANDS = (25, 100, 500)
# The largest stake meets every fault that starts at some amount, and the least every one that ends at some.
_TELLING = {"largest": 6, "least": 3, "even": 2}
_SMALL_STAKES = 6
_PAID = frozenset({"blackjack", "insurance wins", "insurance loses", "win"})


def is_legal(rules: Rules, stake: Decimal) -> bool:
    if stake < rules.min_bet or (rules.max_bet is not None and stake > rules.max_bet):
        return False
    left = Fraction(stake)
    for chip in reversed(rules.chips):
        left %= Fraction(chip)
    return not rules.chips or not left or not Fraction(stake) % Fraction(rules.chips[0])


@lru_cache(maxsize=16)
def _stacks(chips: tuple[Decimal, ...], least: Decimal, most: Decimal | None) -> dict[Decimal, int]:
    """The stakes of few chips within the limits, each with how many it takes."""
    # Where any amount is a chip, so is each limit.
    chips = chips or (*USUAL_CHIPS, least, most or least)
    sizes = range(MOST_CHIPS, 0, -1)
    found = {add(stack): size for size in sizes for stack in combinations_with_replacement(chips, size)}
    return {stake: size for stake, size in found.items() if least <= stake <= (most or stake)}


def easy_stakes(rules: Rules) -> dict[Decimal, int]:
    return _stacks(tuple(rules.chips), rules.min_bet, rules.max_bet)


def chip_count(rules: Rules, stake: Decimal) -> int:
    if known := easy_stakes(rules).get(stake):
        return known
    count = 0
    for chip in reversed(rules.chips or USUAL_CHIPS):
        taken, stake = EXACT.divmod(stake, chip)
        count += int(taken)
    return count + bool(stake)


def _ladder(rules: Rules) -> list[Decimal]:
    """From the minimum to the maximum. Only if no few chips reach the minimum does a stake take more."""
    easy = easy_stakes(rules)
    if not easy:
        counts = (EXACT.divmod(rules.min_bet, chip) for chip in rules.chips)
        near = (
            EXACT.multiply(whole + bool(rest), chip)
            for (whole, rest), chip in zip(counts, rules.chips, strict=True)
        )
        return [stake for stake in sorted({rules.min_bet, *near}) if is_legal(rules, stake)]
    wanted = [EXACT.add(rules.min_bet, Decimal(step)) for step in (*_ABOVE_MINIMUM, *_FRACTIONS)]

    def nearest(goal: Decimal) -> Decimal:
        return min(easy, key=lambda s: (_is_whole(s) != _is_whole(goal), abs(s - goal), easy[s]))

    ladder = [min(easy), *map(nearest, wanted), *[max(easy)] * bool(rules.max_bet)]
    # An odd stake is what shows rounding to whole units.
    odd = sorted(stake for stake in easy if stake % 2 == 1)
    return list(dict.fromkeys([*ladder, *odd[:1]]))


def _is_whole(stake: Decimal) -> bool:
    return stake == int(stake)


class Stakes:
    def __init__(self, rules: Rules) -> None:
        self._legal = _ladder(rules)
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
                worth = len(new) * _TELLING.get(size, 1) + (4 if size == "odd" and new & _PAID else 0)
            times = self._times[stake]
            return stake not in beside, worth, not times, -chip_count(self._rules, stake), -times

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
        if stake == self._rules.min_bet:
            return "least"
        if band := sum(stake >= each for each in _BANDS):
            return f"band {band}"
        return "odd" if int(stake) % 2 else "even"
