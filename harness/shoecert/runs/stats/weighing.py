"""From a group's sums to the outcome of each test, by a bound that holds at any sample size and stopping point.

A residual is what a card or hand scored, less its exact expectation given all that came before, and is at
most 1 in size. With S their sum and V the sum of their variances, exp(rS - (e^r - 1 - r)V) is a
supermartingale for each rate r (Bennett, Freedman), and so is the mean over several rates. By Ville's
inequality, a fair game ever takes that mean to 1/p with a chance of p at most.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import exp, log, sqrt
from typing import NamedTuple

import numpy as np

from shoecert.core.statistics import Measure, Outcome, rounded

from .catalogue import (
    ALLOWED,
    EXPECTED,
    OBSERVED,
    OF_LAST_SHUFFLE,
    RESIDUAL,
    RETURN,
    SINCE_LAST_SHUFFLE,
    TRIALS,
    VARIANCE,
    WIDTH,
    Catalogue,
    Floats,
    Sums,
    Test,
    share_of,
)

_RATES = 2.0 ** np.arange(-8, 2.25, 0.5)
_PENALTIES = np.expm1(_RATES) - _RATES
_LOST_DEVIATIONS = 8
"""What was left out may have been left out for its cards. Each such round is allowed to have been this odd."""
_SMALLEST_P = 1e-99
_ONE_DECK_DRIFT = 1 / 51
"""The most that dealing from one deck moves a trial, in standard deviations."""


class Rank(NamedTuple):
    """How a test came out. The greater is the worse."""

    proven: bool
    nearness: float
    """The size of its sum, as a share of the limit."""


_NOT_RUN = Rank(False, -np.inf)
_Found = tuple[float, Measure, list[Measure]]
"""A test's evidence, the measure that is nearest its limit, and all its measures."""


def log_evidence(total: Floats, variance: Floats) -> Floats:
    """Minus the logarithm of the bound on p, for a sum this far on one side."""
    powers = total[..., None] * _RATES - variance[..., None] * _PENALTIES
    top = powers.max(axis=-1)
    found: Floats = top + np.log(np.exp(powers - top[..., None]).mean(axis=-1))
    return found


def critical_sum(variance: Floats, needed: Floats) -> Floats:
    """The sum whose `log_evidence` is `needed`."""
    # One rate alone gets there by this sum. The function is convex, so Newton's steps only go down.
    by_rate = (needed[..., None] + np.log(len(_RATES)) + variance[..., None] * _PENALTIES) / _RATES
    total: Floats = by_rate.min(-1)
    for _ in range(6):
        now = log_evidence(total, variance)
        shares = np.exp(total[..., None] * _RATES - variance[..., None] * _PENALTIES - now[..., None])
        total = total - (now - needed) / (shares * _RATES).mean(axis=-1)
    return total


def _allowance(sums: Sums, catalogue: Catalogue) -> Floats:
    lost = sums.lost + sums.off_rule * catalogue.of_hands
    each = _LOST_DEVIATIONS * np.sqrt(sums.measures[VARIANCE] / max(sums.rounds or sums.cards, 1))
    # A rare line of a side bet may be just what a record fails on.
    each[WIDTH:] = np.maximum(each[WIDTH:], 1)
    allowed: Floats = sums.measures[ALLOWED] + lost * each
    return allowed


def _sizes(sums: Sums, catalogue: Catalogue) -> Floats:
    sizes: Floats = np.where(catalogue.one_sided, sums.measures[RESIDUAL], np.abs(sums.measures[RESIDUAL]))
    return sizes


def _evidence(sums: Sums, catalogue: Catalogue) -> Floats:
    beyond = _sizes(sums, catalogue) - _allowance(sums, catalogue)
    return log_evidence(beyond, sums.measures[VARIANCE]) + catalogue.log_shares


def strongest_evidence(sums: Sums, catalogue: Catalogue) -> float:
    """Minus the logarithm of the least p, corrected for the group's own tests."""
    return float(_evidence(sums, catalogue).max())


@dataclass(frozen=True)
class Level:
    """How strictly one group is held."""

    alpha: float
    share: float
    decks_open: bool = False
    overdrawn: bool = False
    """Whether some shoe gave more than a pack holds, so that none is known to start at a shuffle."""
    catalogue: Catalogue = field(default_factory=Catalogue)
    in_stakes: bool = False
    """Whether the log has several currencies, so that its amounts cannot be added."""
    drift_by_decks: Callable[[], Floats | float] = float
    """What open decks excuse in each trial of a side bet's line. It is slow, and only a rejection needs it."""

    @property
    def needed(self) -> float:
        return -log(self.alpha * self.share)

    def limits(self, variance: Floats, columns: slice = slice(None)) -> Floats:
        """For each measure, the sum that rejects, before any allowance."""
        return critical_sum(variance, self.needed - self.catalogue.log_shares[columns])

    def p(self, evidence: float) -> float:
        return rounded(max(exp(min(-evidence - log(self.share), 0)), _SMALLEST_P), 120, 3)


class Weighed:
    """A group against its limits. Its outcomes are written out only when asked for, as few groups are shown."""

    def __init__(self, sums: Sums, level: Level, *, with_return: bool = True) -> None:
        self.sums, self.level, rows = sums, level, sums.measures
        catalogue = level.catalogue
        self.results = sums.in_stakes if level.in_stakes else sums.in_money
        self.limits = level.limits(rows[VARIANCE]) + _allowance(sums, catalogue)
        self.return_limit = self._return_allowance() + sqrt(
            2 * (level.needed - log(share_of(RETURN) / 2)) * self.results.weighted_luck.variance
        )
        excuse = (
            catalogue.depends_on_decks
            * level.decks_open
            * _ONE_DECK_DRIFT
            * np.sqrt(rows[TRIALS] * rows[VARIANCE])
        )
        unshuffled = sums.if_unshuffled.copy()
        if level.overdrawn:
            unshuffled[SINCE_LAST_SHUFFLE] = rows[RESIDUAL, SINCE_LAST_SHUFFLE]
        excuse += (rows[RESIDUAL] < 0) * np.maximum(-unshuffled, 0)
        sizes, self._ran = _sizes(sums, catalogue), rows[VARIANCE] > 1e-9
        self._nearness = np.where(self._ran, np.round(sizes / self.limits, 6), -np.inf)
        if level.decks_open and (self._nearness[WIDTH:] > 1).any():
            excuse[WIDTH:] = rows[TRIALS, WIDTH:] * level.drift_by_decks()
        proven = np.logical_or.reduceat(self._ran & (sizes - excuse > self.limits), catalogue.starts)
        nearest = np.maximum.reduceat(self._nearness, catalogue.starts)
        self._ranks = dict(zip(catalogue.tests, map(Rank, proven.tolist(), nearest.tolist()), strict=True))
        if catalogue.side_bets and self._shuffles_in_doubt():
            # Players who pick their rounds may have met other packs than the ones that were scored.
            self._ranks[catalogue.tests[-1]] = Rank(False, float(nearest[-1]))
        if with_return:
            self._ranks[RETURN] = self._return_rank()
        self.rank = max(self._ranks.values())

    def _shuffles_in_doubt(self) -> bool:
        ranks = (rank for test, rank in self._ranks.items() if test.name in OF_LAST_SHUFFLE)
        return any(rank.nearness > 1 and not rank.proven for rank in ranks)

    def measures_in(self, columns: slice) -> list[Measure | None]:
        """Of one side bet's lines. None where a line was not tested."""
        test = self.level.catalogue.tests[-1]
        return [
            self._measure(test, test.measures[at - WIDTH], at) if self._ran[at] else None
            for at in range(columns.start, columns.stop)
        ]

    @property
    def outcomes(self) -> list[Outcome]:
        return [self._outcome(test) for test in self._ranks]

    @property
    def worst(self) -> Outcome:
        return self._outcome(max(self._ranks, key=self._ranks.__getitem__))

    def _outcome(self, test: Test) -> Outcome:
        rank = self._ranks[test]
        if rank == _NOT_RUN:
            return Outcome(test=test.name, title=test.title, status="not_run")
        evidence, worst, measures = self._return() if test is RETURN else self._summed(test)
        return Outcome(
            test=test.name,
            title=test.title,
            status="rejected" if rank.proven else "unresolved" if rank.nearness > 1 else "fits",
            p=self.level.p(evidence),
            worst=worst,
            measures=measures,
        )

    def _summed(self, test: Test) -> _Found:
        named = enumerate(test.measures, self.level.catalogue.columns[test.name].start)
        measures = {at: self._measure(test, name, at) for at, name in named if self._ran[at]}
        worst = max(measures, key=lambda at: self._nearness[at])
        evidence = _evidence(self.sums, self.level.catalogue)
        return evidence[[*measures]].max(), measures[worst], [*measures.values()]

    def _measure(self, test: Test, name: str, column: int) -> Measure:
        rows = self.sums.measures[:, column]
        deviation = sqrt(rows[VARIANCE])
        return Measure(
            name=name,
            trials=round(rows[TRIALS]),
            observed=round(rows[OBSERVED]) if test.counts else None,
            expected=rounded(rows[EXPECTED], 2, 9) if test.counts else None,
            deviation=rounded(rows[RESIDUAL] / deviation, 2),
            limit=rounded(self.limits[column] / deviation, 2),
        )

    def _return_allowance(self) -> float:
        sums = self.sums
        typical = sqrt(self.results.weighted_luck.variance / max(sums.valued, 1))
        return self.results.allowed_luck + _LOST_DEVIATIONS * (sums.lost + sums.off_rule) * typical

    def _return_rank(self) -> Rank:
        luck = self.results.weighted_luck
        if not luck.variance:
            return _NOT_RUN
        excuse = self.level.decks_open * _ONE_DECK_DRIFT / 2 * self.results.weighted_stakes
        return Rank(
            abs(luck.total) - excuse > self.return_limit, round(abs(luck.total) / self.return_limit, 6)
        )

    def _return(self) -> _Found:
        """Stakes have no bound, so this is a self-normalised sum, with twice exp(-z²/2) for its two tails."""
        luck = self.results.weighted_luck
        deviation = sqrt(luck.variance)
        beyond = max(abs(luck.total) - self._return_allowance(), 0) / deviation
        measure = Measure(
            name=RETURN.measures[0],
            trials=self.sums.valued,
            deviation=rounded(luck.total / deviation, 2),
            limit=rounded(self.return_limit / deviation, 2),
        )
        return beyond**2 / 2 + log(share_of(RETURN) / 2), measure, [measure]
