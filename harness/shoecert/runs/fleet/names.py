"""Serial numbers and firmware versions: their order, and which known ones a typed one may be a slip for."""

import re
import unicodedata
from collections.abc import Callable, Collection

MOST_SUGGESTED = 5
_LOOKALIKES = str.maketrans("oil", "011")
_LAST_NUMBER = re.compile(r"\d{1,18}(?=\D*$)")


def in_number_order(serial: str) -> list[str]:
    """A sort key that puts SN-9 before SN-10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", serial.upper())]


def near_serials(typed: str, known: Collection[str]) -> list[str]:
    """Likeliest first. Empty if it is known as typed."""
    return _near(typed, known, _folded)


def near_versions(typed: str, known: Collection[str]) -> list[str]:
    """As `near_serials`. Here 2.1.0 is also near 2.1."""
    return _near(typed, known, lambda name: re.sub(r"(?<=\d)(\.0)+$", "", _folded(name)))


def _near(typed: str, known: Collection[str], fold: Callable[[str], str]) -> list[str]:
    if typed in known:
        return []
    forms = _forms(fold(typed))
    near = [name for name in known if forms & _forms(fold(name))]
    # SN-061 after SN-060 is the next shoe, though it is also SN-016 with two digits swapped.
    if not near and not _neighbours(_folded(typed)) & set(map(_folded, known)):
        near = [name for name in known if _swapped(_folded(typed), _folded(name))]
    return sorted(near, key=lambda name: name.upper() != typed.upper())[:MOST_SUGGESTED]


def _folded(name: str) -> str:
    plain = unicodedata.normalize("NFKC", name).casefold().strip()
    return re.sub(r"^v(er(sion)?)?\W*(?=[\do])", "", plain).translate(_LOOKALIKES)


def _forms(name: str) -> set[str]:
    """Without its spaces and punctuation, and then without leading zeros too."""
    parts = re.findall(r"\d+|[^\W\d_]+", name)
    return {"".join(parts), "".join(part.lstrip("0") or "0" for part in parts)}


def _neighbours(name: str) -> set[str]:
    """The name with its last number one lower, and one higher."""
    if (found := _LAST_NUMBER.search(name)) is None:
        return set()
    numbers = {str(int(found[0]) + step).zfill(width) for step in (-1, 1) for width in (1, len(found[0]))}
    return {name[: found.start()] + number + name[found.end() :] for number in numbers}


def _swapped(one: str, other: str) -> bool:
    """Whether they differ only in the order of two characters side by side."""
    if len(one) != len(other):
        return False
    places = [place for place, (a, b) in enumerate(zip(one, other, strict=True)) if a != b]
    return len(places) == 2 and one[places[0] : places[1] + 1] == other[places[1]] + other[places[0]]
