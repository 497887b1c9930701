"""From a group's sums to the outcome of each test, by a bound that holds at any sample size and stopping point.

A residual is what a card or hand scored, less its exact expectation given all that came before, and is at
most 1 in size. With S their sum and V the sum of their variances, exp(rS - (e^r - 1 - r)V) is a
supermartingale for each rate r (Bennett, Freedman), and so is the mean over several rates. By Ville's
inequality, a fair game ever takes that mean to 1/p with a chance of p at most.
"""

from dataclasses import dataclass
from math import exp, log, sqrt
from typing import NamedTuple

import numpy as np

from shoecert.core.statistics import Measure, Outcome, rounded

from .catalogue import (
    ALLOWED,
    COLUMNS,
    EXPECTED,
    OBSERVED,
    RESIDUAL,
    RETURN,
    SINCE_LAST_SHUFFLE,
    SUMMED,
    TRIALS,
    VARIANCE,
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


def _by_column(values: list[float] | list[bool]) -> Floats:
    return np.repeat(np.array(values, float), [len(test.measures) for test in SUMMED])


_LOG_SHARES = np.log(_by_column([share_of(t) / len(t.measures) / (2 - t.one_sided) for t in SUMMED]))
_STARTS = [COLUMNS[test.name].start for test in SUMMED]
_ONE_SIDED = _by_column([test.one_sided for test in SUMMED]) > 0
_OF_HANDS = _by_column([test.of_hands for test in SUMMED])
_DEPENDS_ON_DECKS = _by_column([test.depends_on_decks for test in SUMMED])


def _allowance(sums: Sums) -> Floats:
    lost = sums.lost + sums.off_rule * _OF_HANDS
    typical = np.sqrt(sums.measures[VARIANCE] / max(sums.rounds or sums.cards, 1))
    allowed: Floats = sums.measures[ALLOWED] + _LOST_DEVIATIONS * lost * typical
    return allowed


def _sizes(sums: Sums) -> Floats:
    sizes: Floats = np.where(_ONE_SIDED, sums.measures[RESIDUAL], np.abs(sums.measures[RESIDUAL]))
    return sizes


def _evidence(sums: Sums) -> Floats:
    return log_evidence(_sizes(sums) - _allowance(sums), sums.measures[VARIANCE]) + _LOG_SHARES


def strongest_evidence(sums: Sums) -> float:
    """Minus the logarithm of the least p, corrected for the group's own tests."""
    return float(_evidence(sums).max())


@dataclass(frozen=True)
class Level:
    """How strictly one group is held."""

    alpha: float
    share: float
    decks_open: bool = False
    overdrawn: bool = False
    """Whether some shoe gave more than a pack holds, so that none is known to start at a shuffle."""

    @property
    def needed(self) -> float:
        return -log(self.alpha * self.share)

    def limits(self, variance: Floats, columns: slice = slice(None)) -> Floats:
        """For each measure, the sum that rejects, before any allowance."""
        return critical_sum(variance, self.needed - _LOG_SHARES[columns])

    def p(self, evidence: float) -> float:
        return rounded(max(exp(min(-evidence - log(self.share), 0)), _SMALLEST_P), 120, 3)


class Weighed:
    """A group against its limits. Its outcomes are written out only when asked for, as few groups are shown."""

    def __init__(self, sums: Sums, level: Level, *, with_return: bool = True) -> None:
        self.sums, self.level, rows = sums, level, sums.measures
        self.limits = level.limits(rows[VARIANCE]) + _allowance(sums)
        self.return_limit = self._return_allowance() + sqrt(
            2 * (level.needed - log(share_of(RETURN) / 2)) * sums.weighted_luck.variance
        )
        excuse = (
            _DEPENDS_ON_DECKS * level.decks_open * _ONE_DECK_DRIFT * np.sqrt(rows[TRIALS] * rows[VARIANCE])
        )
        unshuffled = sums.if_unshuffled.copy()
        if level.overdrawn:
            unshuffled[SINCE_LAST_SHUFFLE] = rows[RESIDUAL, SINCE_LAST_SHUFFLE]
        excuse += (rows[RESIDUAL] < 0) * np.maximum(-unshuffled, 0)
        sizes, self._ran = _sizes(sums), rows[VARIANCE] > 1e-9
        self._nearness = np.where(self._ran, np.round(sizes / self.limits, 6), -np.inf)
        proven = np.logical_or.reduceat(self._ran & (sizes - excuse > self.limits), _STARTS)
        nearest = np.maximum.reduceat(self._nearness, _STARTS)
        self._ranks = dict(zip(SUMMED, map(Rank, proven.tolist(), nearest.tolist()), strict=True))
        if with_return:
            self._ranks[RETURN] = self._return_rank()
        self.rank = max(self._ranks.values())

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
        named = enumerate(test.measures, COLUMNS[test.name].start)
        measures = {at: self._measure(test, name, at) for at, name in named if self._ran[at]}
        worst = max(measures, key=lambda at: self._nearness[at])
        return _evidence(self.sums)[[*measures]].max(), measures[worst], [*measures.values()]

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
        typical = sqrt(sums.weighted_luck.variance / max(sums.valued, 1))
        return sums.allowed_luck + _LOST_DEVIATIONS * (sums.lost + sums.off_rule) * typical

    def _return_rank(self) -> Rank:
        luck = self.sums.weighted_luck
        if not luck.variance:
            return _NOT_RUN
        excuse = self.level.decks_open * _ONE_DECK_DRIFT / 2 * self.sums.weighted_stakes
        return Rank(
            abs(luck.total) - excuse > self.return_limit, round(abs(luck.total) / self.return_limit, 6)
        )

    def _return(self) -> _Found:
        """Stakes have no bound, so this is a self-normalised sum, with twice exp(-z²/2) for its two tails."""
        luck = self.sums.weighted_luck
        deviation = sqrt(luck.variance)
        beyond = max(abs(luck.total) - self._return_allowance(), 0) / deviation
        measure = Measure(
            name=RETURN.measures[0],
            trials=self.sums.valued,
            deviation=rounded(luck.total / deviation, 2),
            limit=rounded(self.return_limit / deviation, 2),
        )
        return beyond**2 / 2 + log(share_of(RETURN) / 2), measure, [measure]
