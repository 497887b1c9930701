"""The known order of a pack: sorted, or from a user's file."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from shoecert_drivers.text import check_format, printable, read_text
from shoecert_engine.cards import DECK, RANKS, Card, parse_card
from shoecert_engine.errors import InputError

SORTED = "sorted"
_NEW_DECK = (
    *(rank + suit for suit in "SD" for rank in RANKS),
    *(rank + suit for suit in "CH" for rank in reversed(RANKS)),
)
NAMED_ORDERS = {SORTED: tuple(DECK), "new-deck": _NEW_DECK, "new-deck-reversed": _NEW_DECK[::-1]}
"""Each is one deck, from the card that leaves the shoe first."""

_MOST_DECKS = 100_000
SUIT_NAMES = {"S": "Spades", "H": "Hearts", "D": "Diamonds", "C": "Clubs"}
_SHEET_ROW = 13
_NUMBERED = re.compile(r"(\d{1,9})[.):]?\s+(\S{2,4})")
_POSITION = re.compile(r"(\d{1,9})(?:[.):]|[.,]0+)?")
_WORD = re.compile(r"[^\W\d_]{3}")
_CARD_IN_WORDS = re.compile(r"\w+ of (spade|heart|diamond|club)s?", re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])|####+[,;]")
_HOW = "write one card a line, as rank and suit, such as QC or 10H"


def sorted_pack(decks: int = 1) -> list[Card]:
    """Ace to king of spades, hearts, diamonds and clubs, deck after deck."""
    return _pack(DECK, decks)


def _pack(deck: Sequence[Card], decks: int) -> list[Card]:
    if not 1 <= decks <= _MOST_DECKS:
        raise InputError(f"a pack cannot have {decks} decks: give a number from 1 to {_MOST_DECKS:,}")
    return list(deck) * decks


def order_name(value: str) -> str | None:
    """The key of `NAMED_ORDERS` that it spells, or None for a file's name."""
    name = value.strip().lower()
    return name if name in NAMED_ORDERS else None


def read_order(value: str, decks: int = 1) -> list[Card]:
    """A named order for a pack of `decks`, or the name of a file that lists the whole order."""
    if named := order_name(value):
        return _pack(NAMED_ORDERS[named], decks)
    name = f"card order {printable(value)}"
    cards: list[Card] = []
    first_position: int | None = None
    for number, line in enumerate(read_text(Path(value), "card order").split("\n"), 1):
        where = f"{name}, line {number}"
        cells = _cells(line, where)
        if not cards and len(cells) == 2 and cells[0].lower() == "format":
            check_format(int(cells[1]) if _is_number(cells[1]) else cells[1], name)
        elif cells and (cards or not _is_heading(cells)):
            position = _POSITION.fullmatch(cells[0]) if len(cells) > 1 else None
            card = _only_card(cells, where)
            if position and not cards:
                first_position = int(position[1])
            elif position and first_position is not None and int(position[1]) != first_position + len(cards):
                raise InputError(
                    f"{where}: card number {position[1]} stands where {first_position + len(cards)} is due: "
                    "list every card, in the order it leaves the shoe"
                )
            cards.append(card)
    if not cards:
        raise InputError(f"{name} has no cards: {_HOW}")
    return cards


def order_for_decks(value: str, decks: int | None) -> list[Card]:
    """`read_order`, refusing a file that is not the size of the decks, if they are given."""
    cards = read_order(value, decks or 1)
    if decks is not None and len(cards) != decks * len(DECK):
        raise InputError(
            f"card order {printable(value)} has {len(cards):,} cards, and --decks {decks} means "
            f"{decks * len(DECK):,}: correct the file, or leave out --decks"
        )
    return cards


def _is_number(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 10


def _cells(line: str, where: str) -> list[str]:
    if line.lstrip("\ufeff \t\"'").startswith("#") and not _SPREADSHEET_ERROR.search(line):
        return []
    line = re.sub(r"(\s#.*|[\ufeff\u200b\x1a])", "", line)
    try:
        row = next(csv.reader([re.sub(r"[;\t|]", ",", line)], skipinitialspace=True), [])
    except csv.Error:
        raise InputError(f"{where}: this is not a line of text: {_HOW}") from None
    cells = list(filter(None, (cell.strip().strip("'\"‘’“”").strip() for cell in row)))
    numbered = _NUMBERED.fullmatch(cells[0]) if cells else None
    return [*numbered.groups(), *cells[1:]] if numbered else cells


def _as_card(cell: str) -> Card | None:
    try:
        card = parse_card(cell)
    except InputError:
        return None
    return card if card in DECK else None


def _is_heading(cells: Sequence[str]) -> bool:
    """A heading has a word in it, so that a mistyped first card is not passed over as one."""
    if _POSITION.fullmatch(cells[0]) or any(map(_SPREADSHEET_ERROR.match, cells)):
        return False
    if any(_as_card(cell) or _CARD_IN_WORDS.fullmatch(cell) for cell in cells):
        return False
    return any(_WORD.search(cell) and not _as_card(cell.split()[0]) for cell in cells)


def _only_card(cells: Sequence[str], where: str) -> Card:
    cards = list(filter(None, map(_as_card, cells)))
    if len(cards) > 1:
        raise InputError(f"{where}: there are {len(cards)} cards on this line: {_HOW}")
    if not cards:
        raise InputError(f"{where}: '{printable(','.join(cells)[:40])}' is not a card: {_HOW}")
    return cards[0]


def order_sheet(cards: Sequence[Card]) -> str:
    """A sheet for stacking the pack by hand, in ASCII so that any printer takes it."""
    lines = [
        f"Stack {len(cards):,} card{'s' * (len(cards) != 1)} in this order, row by row, left to right.",
        "Card 1 leaves the shoe first. Leave out jokers and cut cards.",
        "  ".join(f"{letter} = {name}" for letter, name in SUIT_NAMES.items()),
    ]
    return "\n".join(lines + order_rows(cards)) + "\n"


def order_rows(cards: Sequence[Card]) -> list[str]:
    """Numbered rows of cards, with an empty one before each deck."""
    lines = []
    width = len(str(len(cards)))
    for start in range(0, len(cards), _SHEET_ROW):
        row = cards[start : start + _SHEET_ROW]
        if start % len(DECK) == 0:
            lines.append("")
        faces = " ".join(card.replace("T", "10").rjust(3) for card in row)
        lines.append(f"{start + 1:>{width}} to {start + len(row):>{width}}: {faces}")
    return lines
