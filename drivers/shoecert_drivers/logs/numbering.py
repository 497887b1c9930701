"""The order that a round's id and time claim."""

import re
from datetime import UTC, datetime

_NUMBERED = re.compile(r"(.*?)([0-9]{1,18})", re.DOTALL)
_COUNT = re.compile(r"[0-9]{1,20}(?:\.[0-9]+)?")


def split_number(name: str | None) -> tuple[str, int | None]:
    """`R-12` is `R-` and 12."""
    if name and name.isdecimal() and len(name) <= 18:
        return "", int(name)
    found = _NUMBERED.fullmatch(name or "")
    return (found[1], int(found[2])) if found else ("", None)


def moment_of(time: str | None) -> float | None:
    """Only a time that can be read in one way: ISO 8601, or a count such as seconds since 1970."""
    if not time:
        return None
    if _COUNT.fullmatch(time):
        return float(time)
    try:
        moment = datetime.fromisoformat(time)
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return None
