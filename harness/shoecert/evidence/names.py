"""File names that Linux, Windows and macOS can all store, so that evidence can be carried between them."""

import re
from collections.abc import Iterable
from itertools import count

_FORBIDDEN = re.compile(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]|[. ]\Z')
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[0-9¹²³]) *(\.|\Z)", re.IGNORECASE)


def portable_name(name: str, taken: Iterable[str] = ()) -> str:
    """It differs from each of `taken` in more than letter case."""
    safe = _FORBIDDEN.sub("_", name)
    safe = f"_{safe}" if _DEVICE.match(safe) else safe
    used = {each.casefold() for each in taken}
    names = (f"{number}-{safe}" if number > 1 else safe for number in count(1))
    return next(each for each in names if each.casefold() not in used)
