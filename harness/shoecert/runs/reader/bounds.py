"""What a number of reads proves about a reader's error rate. SciPy is slow to load, so it loads late."""

from math import ceil

CONFIDENCE = 0.95


def upper_bound(errors: int, reads: int) -> float:
    """The one-sided Clopper-Pearson bound: a worse reader would rarely have done this well."""
    from scipy.special import betaincinv  # type: ignore[import-untyped]

    # Rounded, so that every processor and every release of SciPy stores the same figure.
    return float(f"{betaincinv(errors + 1, reads - errors, CONFIDENCE):.9g}") if errors < reads else 1.0


def reads_needed(rate: float, errors: int = 0) -> int:
    """The fewest reads, with no more than these errors, that bound the error rate by `rate`."""
    from scipy.special import btdtrib

    return errors + ceil(float(btdtrib(errors + 1, CONFIDENCE, rate)))


def percent(rate: float) -> str:
    return f"{rate * 100:.3g}%" if rate >= 1e-6 else f"{rate * 100:.7f}%"
