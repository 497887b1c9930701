"""Picks the mapped fields out of one row. Nothing is worked out here, and nothing blank is kept."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from shoecert_engine.errors import InputError

from ..amounts import stated_currency
from ..fields import MAX_BEHIND, MAX_HANDS, MAX_SEATS
from ..placeholders import NO, is_absent, word_of
from ..rows import HAND_MARK, SEAT_MARK, Row, bare
from .cell_cache import CellCache
from .model import (
    ACTIONS,
    CARDS,
    GROUP,
    ID,
    MINOR_UNITS,
    NET,
    PROMOTION,
    TIMES,
    WHOLE_ROUNDS,
    Locator,
    Mapping,
    Section,
)
from .scope import ABSENT, Scope, numbers_in
from .units import add_currencies
from .values import Values, as_list

Fields = dict[str, Any]
IDENTITY = ("table", "shoe", "round")
_EMPTY = {"", None}
_HAND_CELLS_KEPT = 20_000
_TOTALS = ("total", "totals", "subtotal", "grandtotal", "sum")
_NO_SIGN_OF_PLAY = ("seat", "player", "hand", "currency", "balance_before", "balance_after")
_BET_MONEY = ("stake", "returned", "net", "insurance_stake", "insurance_returned", "insurance_net")


class Extractor:
    def __init__(self, mapping: Mapping) -> None:
        self._mapping, self._values = mapping, Values(mapping)
        self._seen: dict[int, CellCache] = {}
        self._seen_hands: dict[tuple[int, str, bool], list[Any]] = {}
        self._point_may_group = False
        self._marked = {
            mark: tuple(column for column in mapping.columns if mark in column)
            for mark in (SEAT_MARK, HAND_MARK)
        }
        self._joins_on_seat = bool(mapping.seat.each) and any(
            SEAT_MARK in path
            for section in mapping.sections
            for path in (*section.columns, section.each or "")
        )
        self._constant_seat = "seat" in mapping.seat and mapping.seat.locators["seat"].value is not None
        self._bet_cells = [cell for bet in (*mapping.side_bet, *mapping.behind) for cell in bet.cells]
        constant = mapping.currency or any(
            s.locators["currency"].value for s in mapping.sections if "currency" in s
        )
        self._units_vary = mapping.cents == MINOR_UNITS or bool(mapping.cents and constant)

    def identity(self, row: Row, position: int) -> Fields:
        """As much of the table, shoe and round as can be read."""
        found = {}
        for key in IDENTITY:
            try:
                found[key] = self.round_field(key, row, position)
            except InputError:
                return {}
        return found

    def is_skipped(self, row: Row) -> bool:
        return "skip" in self._mapping.round.locators and bool(self.round_field("skip", row, 0))

    def is_total(self, row: Row, never_summed: Locator | None = None) -> bool:
        """The row of sums that people add under a table. It has no dealer's cards, or nothing in that field."""
        for column in (never_summed or self._mapping.round.locators["dealer"]).columns:
            if not is_absent(row.data.get(bare(column))):
                return False
        label = next((cell for cell in row.data.values() if not is_absent(cell)), "")
        return isinstance(label, str) and bare(label).rstrip(":") in _TOTALS

    def round_field(self, key: str, row: Row, position: int) -> Any:
        locator = self._mapping.round.locators.get(key)
        return locator and self.read(locator, Scope(row, (*row.outer, row.data), position))

    def round_in(self, row: Row, position: int) -> Fields:
        if not isinstance(row.data, dict):
            raise InputError("it is not a JSON object, so it is not a round")
        mapping, scope = self._mapping, Scope(row, (*row.outer, row.data), position)
        found = self.fields(mapping.round, scope)
        if "rows" in mapping.round.locators and not (
            "rows" in found or "unreadable" in found or mapping.fill_down
        ):
            column = mapping.round.locators["rows"].columns[0]
            if not mapping.own_layout or scope.get(column) is not ABSENT:
                raise InputError(f"{column!r} is empty: give the number of rows that the round has")
        if mapping.correction and (corrections := self._corrections(scope)):
            found["corrected"] = found.get("corrected", []) + corrections
        seats = found["seats"] = []
        several = mapping.row in WHOLE_ROUNDS
        for inner in (
            self._repeats(mapping.seat, scope, SEAT_MARK, MAX_SEATS, "void" not in found)
            if several
            else (scope,)
        ):
            if (seat := self._seat(inner)) is not None:
                seats.append(seat)
        if self._values.met_currency or self._units_vary:
            self._add_currencies(found)
        return found

    def fields(self, section: Section, scope: Scope) -> Fields:
        """For the first section that is read of a row."""
        if scope.row.point_may_group != self._point_may_group:
            # The same cell reads differently in another kind of file.
            self._seen, self._point_may_group = {}, scope.row.point_may_group
        return self._fields(section, scope)

    def plain_fields(self, section: Section, scope: Scope) -> Fields:
        """For a section whose values are new in every row, so that none is worth remembering."""
        return {
            key: value
            for key, locator in section.locators.items()
            if (value := self.read(locator, scope)) is not None
        }

    def _add_currencies(self, found: Fields) -> None:
        outer = stated_currency(found.get("currency")) or self._mapping.currency
        for seat in found["seats"]:
            try:
                add_currencies(seat, outer, self._mapping.cents)
            except InputError as error:
                raise InputError(f"seat {seat['seat']}: {error}" if "seat" in seat else str(error)) from None

    def _seat(self, scope: Scope) -> Fields | None:
        mapping = self._mapping
        if self._joins_on_seat:
            # Only a number that was read as one goes into a query.
            number = self.read(mapping.seat.locators["seat"], scope)
            scope = replace(scope, marks=((SEAT_MARK, str(number)),)) if number is not None else scope
        seat = self._fields(mapping.seat, scope)
        hands = self._hands(scope)
        side_bets: list[Fields] = []
        behind: list[Fields] = []
        if not _are_empty(self._bet_cells, scope):
            side_bets, behind = self._bets(mapping.side_bet, scope), self._bets(mapping.behind, scope)
        used = hands or side_bets or behind or _has_content(mapping.seat, seat) or self._constant_seat
        # A seat's row with nothing in it has lost its hand, unless it says that the stake was zero.
        if not used and (mapping.row in WHOLE_ROUNDS or "seat" not in seat or seat.get("stake") == 0):
            return None
        if scope.marks:
            seat.setdefault("seat", int(scope.marks[0][1]))
        seat["side_bets"], seat["behind"], seat["hands"] = side_bets, behind, hands
        return seat

    def _hands(self, scope: Scope) -> list[Fields]:
        section, hands = self._mapping.hand, []
        if self._mapping.row == "hand":
            hand = self._fields(section, scope)
            return [hand] if _has_content(section, hand) else []
        whole = section.each or self._marked[HAND_MARK]
        for inner in self._repeats(section, scope, HAND_MARK, MAX_HANDS):
            if section.each and inner.objects[-1] is None:
                continue
            for hand in [self._fields(section, inner)] if whole else self._hands_in_cells(inner):
                if _has_content(section, hand):
                    hands.append(hand)
        return hands

    def _hands_in_cells(self, scope: Scope) -> list[Fields]:
        """A seat's hands, where each cell has an entry for each of them."""
        locators = self._mapping.hand.locators
        split = {}
        for key, locator in locators.items():
            try:
                if len(locator.columns) == 1:
                    split[key] = self._per_hand(locator, scope)
            except InputError as error:
                raise _with_columns(error, locator, scope) from None
        count = max(map(len, split.values()), default=1)
        if count > MAX_HANDS:
            raise InputError(f"it has {count} hands on a seat, and the limit is {MAX_HANDS}")
        hands: list[Fields] = [{} for _ in range(count)]
        for key, locator in locators.items():
            values = split.get(key) or [self.read(locator, scope)]
            if (
                locator.value is not None
                or values in ([None], [[]])
                or (len(values) == 1 and (values[0] is False or locator.kind == PROMOTION))
            ):
                values = values * count
            if len(values) != count:
                raise InputError(
                    f"{scope.name(locator.columns[0])!r} has entries for {len(values)} of the seat's {count} hands"
                )
            for hand, value in zip(hands, values, strict=True):
                hand.update({} if value is None else {key: value})
        return hands

    def _per_hand(self, locator: Locator, scope: Scope) -> list[Any]:
        cell = scope.get(locator.columns[0])
        if type(cell) is not str:
            return self._split_cell(locator, cell, scope)
        key = id(locator), cell, self._point_may_group
        if (values := self._seen_hands.get(key)) is None:
            if len(self._seen_hands) > _HAND_CELLS_KEPT:
                self._seen_hands.clear()
            values = self._seen_hands[key] = self._split_cell(locator, cell, scope)
        return values

    def _split_cell(self, locator: Locator, cell: Any, scope: Scope) -> list[Any]:
        separator = self._mapping.hand_separator
        listed = locator.kind in (CARDS, ACTIONS, TIMES)
        entries: Any
        if isinstance(cell, str) and separator and separator in cell:
            entries = cell.split(separator, MAX_HANDS)
        else:
            entries = as_list(cell.strip()) if isinstance(cell, str) and cell.strip()[:1] == "[" else cell
            if not isinstance(entries, list) or (listed and not any(isinstance(e, list) for e in entries)):
                entries = [cell]
        return [self._value(locator, entry, scope) for entry in entries or [None]]

    def _corrections(self, scope: Scope) -> list[Fields]:
        entries = (entry for section in self._mapping.correction for entry in self._entries(section, scope))
        return list(filter(None, entries))

    def _bets(self, sections: tuple[Section, ...], scope: Scope) -> list[Fields]:
        return [
            entry | {GROUP: group}
            for group, section in enumerate(sections)
            for entry in self._entries(section, scope)
            if _is_bet(section, entry, self._mapping.own_layout)
        ]

    def _entries(self, section: Section, scope: Scope) -> list[Fields]:
        if _are_empty(section.cells, scope):
            return []
        return [self._fields(section, inner) for inner in self._repeats(section, scope, None, MAX_BEHIND)]

    def _repeats(
        self, section: Section, scope: Scope, mark: str | None, limit: int, needed: bool = False
    ) -> list[Scope]:
        if section.each:
            found = scope.get(section.each)
            if (found is ABSENT or is_absent(found)) and not needed:
                return []
            if not isinstance(found, list | dict):
                raise InputError(f"{section.each!r} is missing, or is not a list")
            first = self._mapping.first_seat if mark == SEAT_MARK else 1
            entries = list(found.items() if isinstance(found, dict) else enumerate(found, first))
            if len(entries) > limit:
                raise InputError(f"{section.each!r} has {len(entries)} entries, and the limit is {limit}")
            scopes = []
            for position, entry in entries:
                entry = None if is_absent(entry) else entry
                if entry is not None and not isinstance(entry, dict | list):
                    raise InputError(f"an entry of {section.each!r} is not an object")
                inner = replace(scope, objects=(*scope.objects, entry), position=position)
                # A path that holds the seat's number can be followed only once that is read.
                own = [] if mark == SEAT_MARK and self._joins_on_seat else section.columns
                if entry and own and all(inner.get(column) is ABSENT for column in own):
                    raise InputError(f"an entry of {section.each!r} has no {section.columns[0]!r}")
                scopes.append(inner)
            return scopes
        if mark and self._marked[mark] and isinstance(scope.objects[-1], dict):
            numbers = numbers_in(self._marked[mark], tuple(scope.objects[-1]), mark)
            if needed and not numbers:
                raise InputError(f"it has nothing like {self._marked[mark][0]!r}")
            return [replace(scope, marks=(*scope.marks, (mark, number))) for number in numbers]
        return [scope]

    def _fields(self, section: Section, scope: Scope) -> Fields:
        if scope.marks or not scope.row.header:
            return self.plain_fields(section, scope)
        if (seen := self._seen.get(id(section))) is None:
            seen = self._seen[id(section)] = CellCache(section, self.read)
        return seen.fields(scope)

    def read(self, locator: Locator, scope: Scope) -> Any:
        if not locator.columns:
            return self._values.read(locator, scope.position) if locator.position else locator.value
        try:
            if len(locator.columns) == 1:
                return self._value(locator, scope.get(locator.columns[0]), scope)
            return self._joined(locator, list(map(scope.get, locator.columns)), scope)
        except InputError as error:
            raise _with_columns(error, locator, scope) from None

    def _value(self, locator: Locator, cell: Any, scope: Scope) -> Any:
        if cell is ABSENT:
            return None
        value = self._values.read(locator, cell, scope.row.point_may_group)
        # An empty cell says that there was no action. A key that is not there says nothing.
        return [] if value is None and locator.kind == ACTIONS else value

    def _joined(self, locator: Locator, cells: list[Any], scope: Scope) -> Any:
        values = [self._value(locator, cell, scope) for cell in cells]
        if locator.kind == ID:
            if None in values and any(values):
                raise InputError("a part of the id is missing")
            return "-".join(values) if any(values) else None
        if locator.kind == NET:
            if sum(map(bool, values)) > 1:
                raise InputError("more than one of them has an amount")
            return max((value for value in values if value is not None), key=bool, default=None)
        if locator.kind == CARDS and any(b and not a for a, b in pairwise(values)):
            raise InputError("a card is missing before a later one")
        entries = [entry for each in values for entry in each or ()]
        return entries if entries or (locator.kind == ACTIONS and [] in values) else None


def _with_columns(error: InputError, locator: Locator, scope: Scope) -> InputError:
    names = ", ".join(repr(scope.name(column)) for column in locator.columns)
    cause = str(error).replace('"it"', "it")
    return type(error)(f"{names}: {cause}")


def _are_empty(columns: list[str], scope: Scope) -> bool:
    """Whether a table's row plainly has nothing in these columns."""
    return bool(scope.row.header) and not scope.marks and _EMPTY.issuperset(map(scope.row.data.get, columns))


def _has_content(section: Section, fields: Fields) -> bool:
    """Whether the log says anything here. Unused columns hold blanks or zeros."""
    return any(
        value and key not in _NO_SIGN_OF_PLAY and section.locators[key].columns
        for key, value in fields.items()
    )


def _is_bet(section: Section, fields: Fields, own_layout: bool) -> bool:
    """Unused columns hold blanks or zeros. A bet that has lost its stake is kept, for the parser to refuse."""
    logged = {key: value for key, value in fields.items() if section.locators[key].columns}
    if any(logged.get(key) for key in _BET_MONEY):
        return True
    if "stake" in logged:
        return False
    paid = [key for key in ("returned", "net") if key in logged]
    label = logged.get("name" if "name" in section else "player")
    if (label and word_of(label) not in NO) or (paid and own_layout):
        return True
    if paid and "stake" in fields:
        raise InputError(
            f"{section.locators[paid[0]].columns[0]!r} is 0, which may or may not be a bet: "
            "name the column of its stake in the mapping"
        )
    return False
