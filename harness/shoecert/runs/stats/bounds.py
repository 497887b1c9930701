"""How unlikely a sum of residuals is, by a bound that holds at any sample size and any stopping point.

A residual is what a card or hand scored, less its exact expectation given all that came before, and is at
most 1 in size. With S their sum and V the sum of their variances, exp(rS - (e^r - 1 - r)V) is a
supermartingale for each rate r (Bennett, Freedman), and so is the mean over several rates. By Ville's
inequality, a fair game ever takes that mean to 1/p with a chance of p at most.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_RATES = 2.0 ** np.arange(-8, 2.25, 0.5)
_PRICES = np.expm1(_RATES) - _RATES


def log_evidence(total: Floats, variance: Floats) -> Floats:
    """Minus the logarithm of the bound on p, for a sum this far on one side."""
    powers = total[..., None] * _RATES - variance[..., None] * _PRICES
    top = powers.max(axis=-1)
    found: Floats = top + np.log(np.exp(powers - top[..., None]).mean(axis=-1))
    return found


def critical_sum(variance: Floats, needed: Floats) -> Floats:
    """The sum whose `log_evidence` is `needed`."""
    # One rate alone gets there by this sum. The function is convex, so Newton's steps only go down.
    total: Floats = ((needed[..., None] + np.log(len(_RATES)) + variance[..., None] * _PRICES) / _RATES).min(
        -1
    )
    for _ in range(6):
        now = log_evidence(total, variance)
        shares = np.exp(total[..., None] * _RATES - variance[..., None] * _PRICES - now[..., None])
        total = total - (now - needed) / (shares * _RATES).mean(axis=-1)
    return total
