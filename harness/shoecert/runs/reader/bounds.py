"""What a number of reads proves about a reader's error rate."""

from math import exp, lgamma, log, log1p

CONFIDENCE = 0.95


def _chance_of_at_most(errors: int, reads: int, rate: float) -> float:
    ways = lgamma(reads + 1)
    return sum(
        exp(ways - lgamma(k + 1) - lgamma(reads - k + 1) + k * log(rate) + (reads - k) * log1p(-rate))
        for k in range(errors + 1)
    )


def upper_bound(errors: int, reads: int, confidence: float = CONFIDENCE) -> float:
    """The one-sided Clopper-Pearson bound: a worse reader would rarely have done this well."""
    if errors >= reads:
        return 1.0
    low, high = errors / reads, 1.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (
            (middle, high) if _chance_of_at_most(errors, reads, middle) > 1 - confidence else (low, middle)
        )
    return high


def reads_needed(rate: float, errors: int = 0, confidence: float = CONFIDENCE) -> int:
    """The fewest reads, with no more than these errors, that bound the error rate by `rate`."""
    low, high = errors, errors + 1
    while _chance_of_at_most(errors, high, rate) > 1 - confidence:
        low, high = high, high * 2
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (
            (middle, high) if _chance_of_at_most(errors, middle, rate) > 1 - confidence else (low, middle)
        )
    return high


def percent(rate: float) -> str:
    return f"{rate * 100:.3g}%" if rate >= 1e-6 else f"{rate * 100:.7f}%"
