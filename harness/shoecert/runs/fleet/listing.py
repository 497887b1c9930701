"""How each shoe stands: what `shoe list` and `shoe history` give."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal, get_args

from pydantic import BaseModel, Field

from shoecert.core.result import EXIT_CODES
from shoecert.runs.reader.record_names import SHOE_PREFIX
from shoecert_engine.errors import InputError, did_you_mean

from .checks import Check, Outcome, Totals, by_firmware, by_shoe, present_totals
from .firmware import Version, compare_firmware
from .names import in_number_order, near_serials
from .records import Records, Unusable
from .trend import Trend, trends

Status = Literal["NO-GO", "unreadable", "worse", "recheck", "overdue", "emulator", "fit"]
STATUSES: tuple[Status, ...] = get_args(Status)
"""Worst first."""


@dataclass
class Shoe:
    """The figures are of its present firmware. They are an emulator's only if it has no other checks."""

    serial: str
    status: Status
    overdue: bool
    trend: Trend
    last_check: datetime | None = None
    last_outcome: Outcome | None = None
    last_go: datetime | None = None
    firmware: str | None = None
    checks: int = 0
    no_go: int = 0
    withdrawn: int = 0
    cards: int = 0
    errors: int = 0
    error_rate_bound: float | None = None
    emulator: bool = False
    unusable_records: int = 0


@dataclass
class Entry:
    """A line of a shoe's history."""

    time: datetime
    outcome: Outcome
    firmware: str
    cards: int
    errors: int
    emulator: bool
    withdrawn: str | None
    record: str


class _Listing(BaseModel):
    format: int = 1
    as_of: datetime
    overdue_days: int
    unusable: list[Unusable] = Field(description="Records that could not be used, and are in no figure.")


class Fleet(_Listing):
    shoes: list[Shoe] = Field(description="Troubled shoes first.")
    firmware: list[Version]
    copies: list[str] = Field(description="Records that repeat another, and are counted once.")
    strays: list[str] = Field(description="Files and folders that are no record.")


class History(_Listing):
    shoe: Shoe
    firmware: list[Totals] = Field(description="In the order in which the shoe first had each.")
    checks: list[Entry] = Field(description="Oldest first, with those that were withdrawn or emulated.")


def fleet_of(records: Records, now: datetime, overdue_days: int) -> Fleet:
    return Fleet(
        as_of=now,
        overdue_days=overdue_days,
        unusable=records.unusable,
        shoes=_shoes(records, now - timedelta(days=overdue_days)),
        firmware=compare_firmware(records.checks),
        copies=records.copies,
        strays=records.strays,
    )


def history_of(records: Records, serial: str, now: datetime, overdue_days: int) -> History:
    """It takes all the records, since what it takes to mark a trend depends on the other shoes."""
    shoes = {shoe.serial.upper(): shoe for shoe in _shoes(records, now - timedelta(days=overdue_days))}
    if (shoe := shoes.get(serial.strip().upper())) is None:
        known = [shoe.serial for shoe in shoes.values()]
        near = " or ".join(map(repr, near_serials(serial, known)))
        hint = f" (did you mean {near}?)" if near else did_you_mean(serial, known)
        raise InputError(f"no shoe {serial[:100]!r} is on record{hint}: 'shoecert shoe list' names them all")
    checks = by_shoe(records.checks).get(shoe.serial.upper(), [])
    totals = [Totals.of(group) for group in by_firmware(_own(checks)).values()]
    for each in totals:
        if each.firmware == shoe.firmware:
            each.error_rate_bound = shoe.error_rate_bound
    return History(
        as_of=now,
        overdue_days=overdue_days,
        unusable=[each for each in records.unusable if each.may_be_of(shoe.serial)],
        shoe=shoe,
        firmware=totals,
        checks=[
            Entry(c.time, c.outcome, c.firmware, c.cards, c.errors, c.emulator, c.withdrawn, c.record)
            for c in checks
        ],
    )


def exit_code(shoes: Sequence[Shoe]) -> int:
    """For a script that must know whether every shoe is fit."""
    statuses = {shoe.status for shoe in shoes}
    if statuses & {"NO-GO", "worse"}:
        return EXIT_CODES["FAIL"]
    return EXIT_CODES["PASS" if statuses == {"fit"} else "INCONCLUSIVE"]


def _own(checks: Sequence[Check]) -> Sequence[Check]:
    return [check for check in checks if not check.emulator] or checks


def _shoes(records: Records, due: datetime) -> list[Shoe]:
    own = {key: _own(checks) for key, checks in by_shoe(records.checks).items()}
    serials = {key: checks[0].serial for key, checks in own.items()}
    # A shoe is listed even if none of its records can be read.
    for each in sorted(records.unusable, key=lambda each: each.serial is None):
        of_a_shoe = each.serial or each.folder.startswith(SHOE_PREFIX)
        if of_a_shoe and not any(map(each.may_be_of, serials.values())):
            serial = each.serial or each.folder.removeprefix(SHOE_PREFIX)
            serials[serial.upper()] = serial
    found: dict[str, Trend] = {}
    for emulator in (False, True):
        found |= trends({key: checks for key, checks in own.items() if checks[0].emulator == emulator})
    shoes = [
        _shoe(serial, own.get(key, ()), records.unusable, found.get(key, "too-few"), due)
        for key, serial in serials.items()
    ]
    return sorted(shoes, key=lambda shoe: (STATUSES.index(shoe.status), in_number_order(shoe.serial)))


def _shoe(
    serial: str, checks: Sequence[Check], unusable: Sequence[Unusable], trend: Trend, due: datetime
) -> Shoe:
    unusable = [each for each in unusable if each.may_be_of(serial)]
    if not checks:
        return Shoe(serial, "unreadable", overdue=True, trend=trend, unusable_records=len(unusable))
    last, totals = checks[-1], present_totals(checks)
    standing = [check for check in checks if check.withdrawn is None]
    last_go = max((c.time for c in standing if c.verdict == "PASS" and not c.emulator), default=None)
    overdue = last_go is None or last_go < due
    holds: dict[Status, bool] = {
        "NO-GO": not last.emulator and bool(standing) and standing[-1].outcome == "NO-GO",
        "unreadable": any(last.emulator or _may_be_later(each, last) for each in unusable),
        "emulator": last.emulator,
        "worse": trend == "worse",
        "recheck": last.outcome == "withdrawn",
        "overdue": overdue,
    }
    status: Status = next((status for status, held in holds.items() if held), "fit")
    if status in ("unreadable", "worse"):
        totals = replace(totals, error_rate_bound=None)
    return Shoe(
        serial,
        status,
        overdue,
        trend,
        last_check=last.time,
        last_outcome=last.outcome,
        last_go=last_go,
        emulator=last.emulator,
        unusable_records=len(unusable),
        **vars(totals),
    )


def _may_be_later(unusable: Unusable, check: Check) -> bool:
    # Times are whole seconds, so a tie goes by the folders' names.
    return unusable.time is None or (unusable.time, unusable.record) > (check.time, check.record)
