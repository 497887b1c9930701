"""Queries a serial number or a firmware that is nearly a known one. A slip would start a history of its own."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from .names import near_serials, near_versions
from .records import read_records

Pick = Callable[[str, str, Sequence[str]], int]
"""Given the doubt, the question and the choices, gives the index of one. The last is the name as typed."""


def confirm_names(records: Path, serial: str, firmware: str, pick: Pick) -> tuple[str, str]:
    if not records.is_dir():
        return serial, firmware
    # On most days the shoe's own folder settles it, and the rest need not be read.
    now = datetime.now(UTC)
    own = read_records(records, now, only=serial).checks
    if any((check.serial, check.firmware) == (serial, firmware) for check in own):
        return serial, firmware
    checks = read_records(records, now).checks
    serials, versions = dict.fromkeys(c.serial for c in checks), dict.fromkeys(c.firmware for c in checks)
    return (
        _confirmed("serial number", serial, near_serials(serial, serials), pick),
        _confirmed("firmware", firmware, near_versions(firmware, versions), pick),
    )


def _confirmed(what: str, typed: str, others: list[str], pick: Pick) -> str:
    if not others:
        return typed
    doubt = f"The {what} {typed!r} is not on record, but nearly matches {' and '.join(map(repr, others))}."
    choices = [*(f"{name}, as on record" for name in others), f"{typed}, as typed"]
    return [*others, typed][pick(doubt, f"Which {what} is meant?", choices)]
