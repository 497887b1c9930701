"""Whether one firmware reads worse than another, across shoes.

Two tests must both say so. Fisher's, on the checks, guards against too few checks. A t-test, on each
shoe's share of faulty checks, guards against one bad shoe: however bad it is, it cannot take t much past 1.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from shoecert.judge.dealers.standing_out import at_least

from .checks import Check, by_firmware, by_shoe, telling

LEVEL = 0.05
"""For all the comparisons together, by Bonferroni's correction."""
FEWEST_SHOES = 3


@dataclass
class Version:
    """One firmware, over all the real shoes that ran it."""

    firmware: str
    shoes: int
    checks: int
    faulty_checks: int
    cards: int
    errors: int
    compared_with: list[str]
    """Empty where there is too little to tell."""
    worse_than: list[str]
    more_faults_than: list[str]
    """Its checks were faulty more often, but too few of its shoes show that to blame the firmware."""


class _Shoe(NamedTuple):
    checks: int
    faulty: int

    @property
    def share(self) -> float:
        return self.faulty / self.checks


def compare_firmware(checks: Sequence[Check]) -> list[Version]:
    """The worse ones first, and the rest in the order in which they were first met."""
    groups = by_firmware(telling(check for check in checks if not check.emulator))
    versions = {key: _version(group) for key, group in groups.items()}
    packs = {key: _by_pack(group) for key, group in groups.items() if versions[key].shoes >= FEWEST_SHOES}
    pairs = {(a, b): alike for a, b in permutations(packs, 2) if (alike := _alike(packs[a], packs[b]))}
    for (one, other), (accused, rest) in pairs.items():
        version, name, level = versions[one], versions[other].firmware, LEVEL / len(pairs)
        version.compared_with.append(name)
        # The worst shoe is left out, so that it cannot lend the others its weight.
        but_worst = sorted(accused, key=lambda shoe: shoe.faulty)[:-1]
        if max(_across_checks(but_worst, rest), _across_shoes(accused, rest)) <= level:
            version.worse_than.append(name)
        elif _across_checks(accused, rest) <= level:
            version.more_faults_than.append(name)
    return sorted(versions.values(), key=lambda version: not version.worse_than)


def _version(checks: Sequence[Check]) -> Version:
    return Version(
        firmware=checks[0].firmware,
        shoes=len(by_shoe(checks)),
        checks=len(checks),
        faulty_checks=sum(check.faulty for check in checks),
        cards=sum(check.cards for check in checks),
        errors=sum(check.errors for check in checks),
        compared_with=[],
        worse_than=[],
        more_faults_than=[],
    )


def _by_pack(checks: Sequence[Check]) -> dict[int, list[_Shoe]]:
    faulty = Counter((check.pack, check.serial.upper()) for check in checks if check.faulty)
    packs: dict[int, list[_Shoe]] = {}
    for key, count in Counter((check.pack, check.serial.upper()) for check in checks).items():
        packs.setdefault(key[0], []).append(_Shoe(count, faulty[key]))
    return packs


def _alike(
    one: dict[int, list[_Shoe]], other: dict[int, list[_Shoe]]
) -> tuple[list[_Shoe], list[_Shoe]] | None:
    """A larger pack shows more faults, so only the size that most shoes of both were checked with is used."""
    shared = {pack: min(len(one[pack]), len(other[pack])) for pack in sorted(one.keys() & other.keys())}
    pack = max(shared, key=shared.__getitem__, default=None)
    return (one[pack], other[pack]) if pack is not None and shared[pack] >= FEWEST_SHOES else None


def _across_checks(accused: Sequence[_Shoe], rest: Sequence[_Shoe]) -> float:
    """Fisher's exact test, one-sided."""
    checks, faulty = map(sum, zip(*accused, strict=True))
    all_checks, all_faulty = map(sum, zip(*accused, *rest, strict=True))
    more = faulty * all_checks > all_faulty * checks
    return at_least(faulty, checks, all_faulty, all_checks) if more else 1.0


def _across_shoes(accused: Sequence[_Shoe], rest: Sequence[_Shoe]) -> float:
    """The weaker of Welch's and Student's t-tests, one-sided. `scipy.stats` would take a second to load.

    Most shoes are nearly faultless, so a few often hardly vary. Welch's alone would then blame the many.
    """
    from scipy.special import stdtr  # type: ignore[import-untyped]

    (n, mean, variance), (m, other_mean, other_variance) = _moments(accused), _moments(rest)
    if not variance + other_variance:
        return 0.0 if mean > other_mean else 1.0
    apart = variance / n + other_variance / m
    freedom = apart**2 / ((variance / n) ** 2 / (n - 1) + (other_variance / m) ** 2 / (m - 1))
    pooled = ((n - 1) * variance + (m - 1) * other_variance) / (n + m - 2) * (1 / n + 1 / m)
    lead = mean - other_mean
    return float(max(stdtr(freedom, -lead / sqrt(apart)), stdtr(n + m - 2, -lead / sqrt(pooled))))


def _moments(shoes: Sequence[_Shoe]) -> tuple[int, float, float]:
    """How many they are, and the mean and the variance of their shares of faulty checks."""
    mean = fmean(shoe.share for shoe in shoes)
    return len(shoes), mean, sum((shoe.share - mean) ** 2 for shoe in shoes) / (len(shoes) - 1)
