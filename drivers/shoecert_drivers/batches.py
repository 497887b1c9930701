"""Work done a batch at a time suits the processor's caches."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

_Item = TypeVar("_Item")


def batched(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    """As `itertools.batched`, which Python 3.11 lacks, with lists."""
    stream = iter(items)
    return iter(lambda: list(islice(stream, size)), [])
