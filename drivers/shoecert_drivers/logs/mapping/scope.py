"""Finds a column in a row, or a path in nested JSON."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ..rows import Row, bare, numbered
from .model import UP
from .paths import ABSENT as ABSENT
from .paths import find


@dataclass(slots=True)
class Scope:
    row: Row
    objects: tuple[Any, ...]
    """The object being read, last, and those around it."""
    position: int | str
    marks: tuple[tuple[str, str], ...] = ()

    def name(self, column: str) -> str:
        for mark, number in self.marks:
            column = column.replace(mark, number)
        return column

    def get(self, column: str) -> Any:
        if self.row.header:
            return self.row.data.get(bare(self.name(column)), ABSENT)
        path, level = self.name(column), len(self.objects) - 1
        while path.startswith(UP):
            path, level = path[len(UP) :], level - 1
        return find(self.objects[level], path) if level >= 0 else ABSENT


@lru_cache(maxsize=256)
def numbers_in(columns: tuple[str, ...], names: tuple[str, ...], mark: str) -> list[str]:
    """The seat or hand numbers that the log has columns for."""
    patterns = [numbered(column.partition(".")[0]) for column in columns] + list(map(numbered, columns))
    matches = (pattern.fullmatch(bare(name)) for pattern in patterns for name in names)
    return sorted({number for m in matches if m and (number := m.groupdict().get(mark[1:-1]))}, key=int)
