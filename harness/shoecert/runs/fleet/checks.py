"""One check of a shoe, and what several add up to."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeVar

from shoecert.core.result import Verdict
from shoecert.runs.reader.bounds import upper_bound

Outcome = Literal["GO", "NO-GO", "withdrawn"]
UNKNOWN_FIRMWARE = "unknown"
_Item = TypeVar("_Item")


@dataclass(slots=True)
class Check:
    serial: str
    firmware: str
    time: datetime
    verdict: Verdict
    withdrawn: str | None
    """Why the tech withdrew it."""
    emulator: bool
    pack: int
    """The cards that were to be drawn."""
    cards: int
    """Those that are known to have gone through while the link was up."""
    errors: int
    record: str
    """Its folder, by its path from the records folder."""

    @property
    def outcome(self) -> Outcome:
        if self.withdrawn is not None:
            return "withdrawn"
        return "GO" if self.verdict == "PASS" else "NO-GO"

    @property
    def faulty(self) -> bool:
        """Whether the shoe did wrong, if only by alarms or noise. A check that was just cut short is not faulty."""
        return (
            self.errors > 0 or self.verdict == "FAIL" or (self.verdict != "PASS" and self.cards >= self.pack)
        )


@dataclass
class Totals:
    """One shoe's checks on one firmware. A withdrawn check is in `withdrawn` alone."""

    firmware: str
    checks: int
    no_go: int
    withdrawn: int
    cards: int
    errors: int
    error_rate_bound: float | None
    """At 95% confidence. None unless the last check is a GO, since beside a failure it would read as a pass."""

    @classmethod
    def of(cls, checks: Sequence[Check]) -> "Totals":
        kept = [check for check in checks if check.withdrawn is None]
        cards, errors = sum(check.cards for check in kept), sum(check.errors for check in kept)
        return cls(
            firmware=checks[0].firmware,
            checks=len(kept),
            no_go=sum(check.verdict != "PASS" for check in kept),
            withdrawn=len(checks) - len(kept),
            cards=cards,
            errors=errors,
            error_rate_bound=upper_bound(errors, cards) if checks[-1].outcome == "GO" else None,
        )


def grouped(items: Iterable[_Item], name: Callable[[_Item], str]) -> dict[str, list[_Item]]:
    """By the name in upper case, as letter case never tells two shoes or two versions apart."""
    groups: dict[str, list[_Item]] = {}
    for item in items:
        groups.setdefault(name(item).upper(), []).append(item)
    return groups


def by_shoe(checks: Iterable[Check]) -> dict[str, list[Check]]:
    return grouped(checks, lambda check: check.serial)


def by_firmware(checks: Iterable[Check]) -> dict[str, list[Check]]:
    return grouped(checks, lambda check: check.firmware)


def present_totals(checks: Sequence[Check]) -> Totals:
    """Of the firmware that the shoe had at its last check."""
    return Totals.of(by_firmware(checks)[checks[-1].firmware.upper()])


def telling(checks: Iterable[Check]) -> list[Check]:
    """Those that say something of how well the shoe reads, which are all that a test may use."""
    return [check for check in checks if check.withdrawn is None and (check.cards or check.faulty)]
