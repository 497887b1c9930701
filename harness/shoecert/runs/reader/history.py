"""The records that `shoe check` has saved of one shoe, added up by firmware."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from shoecert.core.result import Result
from shoecert.evidence.manifest import RESULT, UNFINISHED

from .bounds import upper_bound


@dataclass
class Firmware:
    version: str
    runs: int = 0
    no_go: int = 0
    trials: int = 0
    errors: int = 0

    @property
    def bound(self) -> float:
        return upper_bound(self.errors, self.trials)


def _folder_name(serial: str) -> str:
    return "shoe-" + re.sub(r"[^A-Z0-9-]", "_", serial.upper())[:60]


def new_record(records: Path, serial: str) -> Path:
    """A place for one more run. Names sort by time, and are fine enough that two checks do not pick the same."""
    return records / _folder_name(serial) / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"


def history(records: Path, serial: str, *, emulated: bool) -> tuple[list[Firmware], list[Path]]:
    """Each firmware in the order it was first met, and the records that could not be used.

    An emulator's runs are never added to a real shoe's.
    """
    versions: dict[str, Firmware] = {}
    unusable = []
    for folder in sorted(filter(Path.is_dir, (records / _folder_name(serial)).iterdir()), key=str):
        try:
            result = Result.model_validate_json((folder / RESULT).read_bytes())
        except (OSError, ValidationError):
            result = None
        if result is None or result.format > 1 or result.shoe_test is None or (folder / UNFINISHED).exists():
            unusable.append(folder)
            continue
        test = result.shoe_test
        same_shoe = (test.serial or "").upper() == serial.upper()
        if same_shoe and emulated == (result.evidence[0].declared == "emulator"):
            version = test.firmware or "unknown"
            firmware = versions.setdefault(version.casefold(), Firmware(version))
            firmware.runs += 1
            firmware.no_go += result.verdict != "PASS"
            firmware.trials += test.trials
            firmware.errors += test.errors
    return list(versions.values()), unusable
