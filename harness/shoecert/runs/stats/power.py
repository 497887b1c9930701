"""What size of fault the data could show, and how much more a PASS would take."""

from math import ceil, log10, sqrt

import numpy as np
from scipy.special import ndtri  # type: ignore[import-untyped]

from shoecert.core.statistics import Power, rounded

from .catalogue import ALLOWED, COLUMNS, TRIALS, VARIANCE
from .weighing import Weighed

_SPARE = float(ndtri(0.99))
"""A fault is flagged 99 times in 100 if it lies this many standard deviations past the limit."""
_TENS, _BUSTS = COLUMNS["tens"].start, COLUMNS["dealer"].stop - 1
_GROWTHS = 1.02 ** np.arange(1, 800)


def missing_tens(weighed: Weighed) -> float | None:
    drift = weighed.sums.tens_drift
    return _shown(weighed, _TENS) / drift if drift else None


def _shown(weighed: Weighed, column: int) -> float:
    return float(weighed.limits[column] + _SPARE * sqrt(weighed.sums.measures[VARIANCE, column]))


def win_points(weighed: Weighed, lines: slice) -> float | None:
    """The change in a side bet's chance of meeting any line that the data would show."""
    lost = lines.stop - 1
    trials = weighed.sums.measures[TRIALS, lost]
    return rounded(100 * _shown(weighed, lost) / trials, 1) if trials else None


def power_of(weighed: Weighed, decks: int, shoes: int) -> Power:
    """The stated fault is one ten-value card missing from each deck."""
    sums, power = weighed.sums, Power(stated_tens=decks)
    tens = missing_tens(weighed)
    if tens is None:
        return power
    power.missing_tens, power.enough = ceil(rounded(10 * tens)) / 10, tens <= decks
    if stakes := weighed.results.weighted_stakes:
        seen = weighed.return_limit + _SPARE * sqrt(weighed.results.weighted_luck.variance)
        power.return_points = rounded(100 * seen / stakes, 1)
    if draws := sums.measures[TRIALS, _BUSTS]:
        power.bust_points = rounded(100 * _shown(weighed, _BUSTS) / draws, 1)
    if not power.enough and (growth := _growth(weighed, decks)):
        power.cards_needed = _round_up(growth * sums.cards)
        power.rounds_needed = _round_up(growth * sums.rounds)
        # The last shoe is seldom whole, so a few shoes say little of a shoe's length.
        power.shoes_needed = _round_up(growth * shoes) if shoes > 2 else None
    return power


def _growth(weighed: Weighed, tens: int) -> float | None:
    """By what factor play like this, with nothing lost, must grow."""
    rows = weighed.sums.measures
    variances = _GROWTHS * rows[VARIANCE, _TENS]
    limits = weighed.level.limits(variances[:, None], slice(_TENS, _TENS + 1))[:, 0]
    drifts = _GROWTHS * (tens * weighed.sums.tens_drift - rows[ALLOWED, _TENS])
    enough = _GROWTHS[drifts >= limits + _SPARE * np.sqrt(variances)]
    return float(enough[0]) if len(enough) else None


def _round_up(amount: float) -> int | None:
    """To two significant digits."""
    if not amount:
        return None
    unit: int = 10 ** max(int(log10(amount)) - 1, 0)
    return ceil(rounded(amount / unit)) * unit
