"""Remembers what a table's cells were read as. Most cells of a large table have been seen before."""

from collections.abc import Callable
from typing import Any

from .model import ACTIONS, Locator, Section
from .scope import ABSENT, Scope

_CELLS_KEPT, _ROWS_KEPT = 20_000, 5_000
_TEXT_OR_MISSING = frozenset({str, type(None)})


class CellCache:
    """One section's fields. The lists in them are shared between rows, so nothing may change one."""

    def __init__(self, section: Section, read: Callable[[Locator, Scope], Any]) -> None:
        self._read, self._columns = read, section.cells
        self._plan: list[tuple[str, Locator, str | None, dict[str, Any]]] = [
            (key, locator, locator.cell, {}) for key, locator in section.locators.items()
        ]
        self._counts_rows = any(locator.position for locator in section.locators.values())
        self._rows: dict[tuple[Any, ...], dict[str, Any]] = {}

    def fields(self, scope: Scope) -> dict[str, Any]:
        cells = (*map(scope.row.data.get, self._columns),)
        found = self._rows.get(cells)
        if found is None:
            found = self._cell_by_cell(scope)
            # A sheet's 1, 1.0 and TRUE are equal as keys, and are not read alike.
            if not self._counts_rows and _TEXT_OR_MISSING.issuperset(map(type, cells)):
                if len(self._rows) > _ROWS_KEPT:
                    self._rows.clear()
                self._rows[cells] = found
        return found.copy()

    def _cell_by_cell(self, scope: Scope) -> dict[str, Any]:
        cells, found = scope.row.data, {}
        for key, locator, column, seen in self._plan:
            cell = cells.get(column)
            if cell == "" and locator.kind != ACTIONS:
                continue
            if type(cell) is not str:
                value = None if cell is None and column is not None else self._read(locator, scope)
            elif (value := seen.get(cell, ABSENT)) is ABSENT:
                if len(seen) > _CELLS_KEPT:
                    seen.clear()
                value = seen[cell] = self._read(locator, scope)
            if value is not None:
                found[key] = value
        return found
