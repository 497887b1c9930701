"""Which of a round's fields stand in the last cells of a file that has no last line end."""

import re
from collections.abc import Iterator

from shoecert_engine.cards import total
from shoecert_engine.currencies import minor_unit
from shoecert_engine.hands import DOUBLE, STAND, SURRENDER

from ..amounts import stated_currency
from ..records import OpenCell, OpenEnd
from ..rows import Row, numbered
from .extract import Fields
from .model import AMOUNT, BETS, GROUP, NET, Mapping, Section
from .values import spelling

_GROWS = re.compile(r"(?:^|[0-9.,'’\s-])\Z")


def open_end(row: Row, fields: Fields, mapping: Mapping) -> OpenEnd:
    """Its cells have the place of their seat in the row, and of their bet in that seat, until `in_round`."""
    cells = (cell for name in row.open_cells for cell in _fields_in(name, row.data[name], fields, mapping))
    return OpenEnd(row.source, tuple(cells))


def in_round(end: OpenEnd, row: Fields, whole: Fields, record: Fields) -> OpenEnd:
    """`whole` is the round's rows merged, and `record` is that finished."""
    cells = []
    for cell in end.cells:
        if cell.seat is None:
            cells.append(cell)
            continue
        part = row["seats"][cell.seat]
        # Under fill_down the row may not name its seat, which is then the last.
        place = next((n for n, seat in enumerate(whole["seats"]) if seat["seat"] == part.get("seat")), -1)
        number = None
        if cell.bets and cell.number is not None:
            bet = part[cell.bets][cell.number]
            listed = enumerate(whole["seats"][place][cell.bets], 1)
            keys = bet.keys() - {GROUP, "currency"}
            number = max(n for n, each in listed if all(each.get(key) == bet[key] for key in keys))
        cells.append(cell._replace(seat=record["seats"][place]["seat"], number=number))
    return OpenEnd(end.source, tuple(cells))


def _fields_in(name: str, text: str, fields: Fields, mapping: Mapping) -> Iterator[OpenCell]:
    for key, _ in _keys_in(mapping.round, name, text):
        yield OpenCell(key, alone=not text.strip())
    for section in (mapping.seat, mapping.hand):
        for key, number in _keys_in(section, name, text):
            for place, seat in _last_seat(fields, number):
                holder = seat if section is mapping.seat else (seat["hands"] or [{}])[-1]
                cards = None if holder is seat else tuple(holder.get("cards", ()))
                amount = holder.get(key) if section.locators[key].kind in (AMOUNT, NET) else None
                yield OpenCell(key, place, cards, amount, _alone(key, text, holder, mapping))
    for bets, section_name in BETS.items():
        for group, section in enumerate(getattr(mapping, section_name)):
            for key, number in _keys_in(section, name, text):
                for place, seat in _last_seat(fields, number):
                    own = next((n for n, bet in enumerate(seat[bets]) if bet[GROUP] == group), None)
                    is_paid = own is not None and key in ("returned", "net")
                    yield OpenCell(
                        key, place, None, seat[bets][own].get(key) if is_paid else None, False, bets, own
                    )


def _keys_in(section: Section, name: str, text: str) -> Iterator[tuple[str, str | None]]:
    """The fields in this column that more text could change, with the seat's number if the column has one."""
    for key, locator in section.locators.items():
        found = next(filter(None, (numbered(column).fullmatch(name) for column in locator.columns)), None)
        if found is None or (locator.kind in (AMOUNT, NET) and not _GROWS.search(text)):
            continue
        if key != "currency" or minor_unit(stated_currency(text) or "") is None:
            yield key, found.groupdict().get("seat")


def _last_seat(fields: Fields, number: str | None) -> list[tuple[int, Fields]]:
    seats = enumerate(fields["seats"])
    return [(place, seat) for place, seat in seats if number is None or seat.get("seat") == int(number)][-1:]


def _alone(key: str, text: str, holder: Fields, mapping: Mapping) -> bool:
    if key == "actions":
        # A lost surrender or cash-out leaves a hand that seems to have stood.
        word, ended = spelling(text), {STAND, DOUBLE, SURRENDER}.intersection(holder.get(key, ()))
        if not ended and total(holder.get("cards", ())) < 21:
            return True
        return not word or any(other != word and other.startswith(word) for other in mapping.actions)
    if key == "outside_rules":
        return key not in holder
    return key == "stake" and not ("stake" in mapping.seat and "stake" in mapping.hand)
