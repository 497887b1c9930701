"""The evidence folders that `report` is to bring together. A records folder stands for the checks in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from shoecert.runs.fleet.checks import by_shoe
from shoecert.runs.fleet.records import holds_records, read_records
from shoecert_engine.errors import InputError


@dataclass
class Folders:
    named: list[Path] = field(default_factory=list)
    """One that cannot be used stops the report."""
    records: list[Path] = field(default_factory=list)
    """One that cannot be used is named in the report, since nobody chose it."""
    unusable: list[str] = field(default_factory=list)
    not_tested: list[str] = field(default_factory=list)
    """The shoes on record that have no check in the days that were asked for."""
    emulated: int = 0
    """The checks of an emulator that lay among real shoes', and must not decide their verdict."""


def job_folders(given: Sequence[Path], days: int | None) -> Folders:
    found, now = Folders(), datetime.now(UTC)
    since = now - timedelta(days=days) if days else datetime.min.replace(tzinfo=UTC)
    for folder in given:
        if not holds_records(folder):
            found.named.append(folder)
            continue
        records = read_records(folder, now)
        real = [check for check in records.checks if not check.emulator]
        found.records += [folder / check.record for check in real or records.checks if check.time >= since]
        if real:
            found.emulated += sum(check.emulator and check.time >= since for check in records.checks)
        for each in records.unusable:
            if each.time is not None and each.time < since:
                continue
            if each.problem == "not-a-check":
                found.records.append(folder / each.record)
            else:
                found.unusable.append(str(each))
        found.not_tested += [checks[0].serial for checks in by_shoe(real).values() if checks[-1].time < since]
    if days and len(found.named) == len(given):
        raise InputError("--days chooses among the records of shoe check: name their folder, or leave it out")
    return found
