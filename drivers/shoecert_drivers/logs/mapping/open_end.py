"""Which fields a cut in a file's last row could have changed."""

import re
from collections.abc import Iterator

from ..records import OpenCell, OpenEnd
from ..rows import Row, numbered
from .extract import Fields
from .model import AMOUNT, NET, Mapping
from .values import spelling

_GROWS = re.compile(r"(?:^|[0-9.,'’\s-])\Z")


def open_end(row: Row, fields: Fields, mapping: Mapping) -> OpenEnd:
    cells = (cell for name in row.open_cells for cell in _fields_in(name, row.data[name], fields, mapping))
    return OpenEnd(row.source, tuple(cells))


def _fields_in(name: str, text: str, fields: Fields, mapping: Mapping) -> Iterator[OpenCell]:
    for section in (mapping.round, mapping.seat, mapping.hand):
        for key, locator in section.locators.items():
            found = next(filter(None, (numbered(column).fullmatch(name) for column in locator.columns)), None)
            if found is None or (locator.kind in (AMOUNT, NET) and not _GROWS.search(text)):
                continue
            if section is mapping.round:
                yield OpenCell(key, alone=not text.strip())
                continue
            number = found.groupdict().get("seat")
            for seat in [s for s in fields["seats"] if number is None or s.get("seat") == int(number)][-1:]:
                holder = seat if section is mapping.seat else (seat["hands"] or [{}])[-1]
                yield OpenCell(
                    key,
                    seat.get("seat"),
                    None if holder is seat else tuple(holder.get("cards", ())),
                    holder.get(key) if locator.kind in (AMOUNT, NET) and text.strip() else None,
                    _alone(key, text, mapping),
                )


def _alone(key: str, text: str, mapping: Mapping) -> bool:
    if key == "actions":
        # A lost surrender leaves a hand that seems to have stood.
        word = spelling(text)
        return not word or any(other != word and other.startswith(word) for other in mapping.actions)
    return key == "stake" and not ("stake" in mapping.seat and "stake" in mapping.hand)
