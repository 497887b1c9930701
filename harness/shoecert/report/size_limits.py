"""How much of a result the report shows."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from shoecert_drivers.text import printable

_Item = TypeVar("_Item")
_LONGEST_TEXT = 2000
_LONGEST_HASH = 160


class Cut(NamedTuple, Generic[_Item]):
    shown: list[_Item]
    left: int


@dataclass(frozen=True)
class SizeLimit:
    divisor: int = 1
    """Every list and text is cut to its usual length divided by this."""

    def cut(self, items: Collection[_Item], usual: int) -> Cut[_Item]:
        shown = list(islice(items, max(usual // self.divisor, 1)))
        return Cut(shown, len(items) - len(shown))

    def text(self, value: str) -> str:
        return clipped(value, max(_LONGEST_TEXT // self.divisor, _LONGEST_HASH))


def clipped(value: str, most: int) -> str:
    text = printable(value[: most + 1])
    return text if len(text) <= most else text[:most] + "… [cut]"
