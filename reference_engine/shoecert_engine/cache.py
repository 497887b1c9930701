"""A dict that works out what it lacks. A hit costs less than any call does."""

from collections.abc import Callable
from typing import Generic, TypeVar

_MOST_KEPT = 50_000
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Cache(dict[_Key, _Value], Generic[_Key, _Value]):
    def __init__(self, work_out: Callable[[_Key], _Value]) -> None:
        self._work_out = work_out

    def __missing__(self, key: _Key) -> _Value:
        if len(self) > _MOST_KEPT:
            self.clear()
        value = self[key] = self._work_out(key)
        return value
