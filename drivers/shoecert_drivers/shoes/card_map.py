"""The user's file that says which code stands for which card."""

import csv
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from shoecert_engine.cards import Card, parse_card
from shoecert_engine.errors import InputError

from ..text import check_format, printable, read_text

_ROW = re.compile(r"""(?:"(?P<quoted>[^"]+)"|(?P<code>.+?))\s*[,;=\s]\s*"?(?P<card>[^\s,;="]+)"?""")
_FORMAT = re.compile(r'"?format"?\s*[,;=\s]\s*"?(?P<number>[^\s,;="]+)[\s,;"]*')
_EMPTY = re.compile(r'[\s,;"]*|sep=.|#.*|"#[^"]*"[\s,;"]*')
_LONGEST_ROW = 4096
_TITLE_ROWS = 20


def read_card_map(path: Path) -> dict[str, Card]:
    """Read lines of `code,card`. Several codes may give one card, but no code two."""
    name = f"card map {printable(str(path))}"
    cards: dict[str, Card] = {}
    for where, code, value in _rows(read_text(path, "card map"), name):
        if cards or value.lower() != "card":  # The first row may be a heading.
            try:
                card = parse_card(value)
            except InputError as error:
                raise InputError(f"{where}: {error}") from None
            if cards.setdefault(code, card) != card:
                raise InputError(f"{where}: code {code!r} is both {cards[code]} and {card}: keep one")
    if not cards:
        raise InputError(f"{name} has no codes: write one code and card a line, such as 0412,QC")
    return cards


def _rows(text: str, name: str) -> Iterator[tuple[str, str, str]]:
    """Each row's place, code and card. Under a heading that names both, columns may be in any order.

    A line above that heading is a title, unless it gives a card.
    """
    columns, lines = None, text.split("\n")
    above_heading = next(
        (n for n, line in enumerate(lines[:_TITLE_ROWS]) if _heading(line[:_LONGEST_ROW])), 0
    )
    for number, line in enumerate(lines, 1):
        where = f"{name}, line {number}"
        if len(line) > _LONGEST_ROW:
            raise InputError(f"{where} is too long: check that this is the right file")
        if _EMPTY.fullmatch(line.strip()):
            continue
        if stated := _FORMAT.fullmatch(line.strip()):
            check_format(int(stated["number"]) if stated["number"].isdecimal() else stated["number"], name)
        elif columns is None and (columns := _heading(line)):
            continue
        elif (row := _split(line, columns)) and (number > above_heading or look_up(None, row[1])):
            yield where, *row
        elif number > above_heading:
            raise InputError(f"{where}: write a code, a comma and a card, such as 0412,QC")


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _heading(line: str) -> tuple[str, int, int] | None:
    """The separator, and the columns of the code and the card."""
    for separator in ",;\t":
        cells = _cells(line.lower(), separator)
        code = next((word for word in ("code", "tag") if word in cells), None)
        if code and "card" in cells:
            return separator, cells.index(code), cells.index("card")
    return None


def _split(line: str, columns: tuple[str, int, int] | None) -> tuple[str, str] | None:
    if columns:
        separator, code, card = columns
        cells = _cells(line, separator)
        if len(cells) > max(code, card):
            return (cells[code], cells[card]) if cells[code] and cells[card] else None
    line = line.strip().rstrip(",; \t")
    row = _ROW.fullmatch(line) if len(line) <= 256 else None
    return (row["quoted"] or row["code"], row["card"]) if row else None


def write_card_map(path: Path, mapping: Mapping[str, Card]) -> None:
    """Write a map that `read_card_map` gives back. A file already there is replaced whole or not at all."""
    name = f"card map {printable(str(path))}"
    if not mapping:
        raise InputError(f"{name} would have no codes: read at least one card")
    rows = [_write_row(code, parse_card(card)) for code, card in mapping.items()]
    draft = path.parent / f"{path.name}.part"
    try:
        draft.write_text("\n".join(["format = 1", "code,card", *rows, ""]), "utf-8")
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise InputError(f"{name} cannot be written ({error.strerror}): choose another path") from None


def _write_row(code: str, card: Card) -> str:
    quoted = code.replace('"', '""')
    line = f"{code},{card}" if code.isalnum() else f'"{quoted}",{card}'
    if not (0 < len(code) <= 250 and code.isprintable()) or code != code.strip() or _FORMAT.fullmatch(line):
        raise InputError(f"code {code[:40]!r} cannot stand in a card map: check the reader's settings")
    return line


def look_up(cards: Mapping[str, Card] | None, code: str) -> Card | None:
    """With no map, codes are card names."""
    if cards is not None:
        return cards.get(code)
    try:
        return parse_card(code)
    except InputError:
        return None


def unknown_code(cards: Mapping[str, Card] | None, code: str) -> str:
    return f"code {code[:40]!r} is not {'a card name' if cards is None else 'in the card map'}"
