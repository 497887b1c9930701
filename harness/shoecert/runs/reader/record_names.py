"""Where `shoe check` saves its records. `runs.fleet` reads them."""

import re
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

SHOE_PREFIX = "shoe-"


@cache
def folder_name(serial: str) -> str:
    """Several serial numbers may share one, so only a record says which shoe it is of."""
    return SHOE_PREFIX + re.sub(r"[^A-Z0-9-]", "_", serial.upper())[:60]


def new_record(records: Path, serial: str) -> Path:
    """A place for one more run. Names sort by time, and are fine enough that two checks do not pick the same."""
    return records / folder_name(serial) / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
