"""A round record, laid out as its cards."""

from collections.abc import Container, Iterator, Mapping
from typing import Any

from rich.text import Text

from shoecert_engine.cards import total

from .console import text


def cards_text(cards: list[str]) -> Text:
    return Text(" ").join(text(card, "bold red" if card[1:] in ("H", "D") else "bold") for card in cards)


def round_lines(record: Mapping[str, Any], marked: Container[int | None] = ()) -> Iterator[Text]:
    """A line for the dealer and for each wager. Seats in `marked` are pointed at; None marks the dealer."""
    rows: list[tuple[int | None, str, list[str], str, str]] = [(None, "dealer", record["dealer"], "", "")]
    for seat in record["seats"]:
        number = seat["seat"]
        for place, hand in enumerate(seat["hands"], 1):
            name = f"seat {number}" + (f", hand {place}" if len(seat["hands"]) > 1 else "")
            rows.append((number, name, hand["cards"], ", ".join(hand["actions"]), _money(hand)))
        if "insurance" in seat:
            rows.append((number, f"seat {number}", [], "insurance", _money(seat["insurance"])))
        if "returned" in seat:
            rows.append((number, f"seat {number}", [], "in all", f"returned {seat['returned']}"))
    name_width = max(len(row[1]) for row in rows)
    cards_width = max(len(" ".join(row[2])) for row in rows)
    actions_width = max(len(row[3]) for row in rows)
    for number, name, cards, actions, money in rows:
        line = Text("> " if number in marked else "  ", "")
        line += Text(f"{name:<{name_width}}  ") + cards_text(cards)
        line.append(" " * (cards_width - len(" ".join(cards))))
        line.append(f"  {f'({total(cards)})' if cards else '':>4}  {actions:<{actions_width}}  {money}")
        yield line


def _money(wager: Mapping[str, Any]) -> str:
    return f"staked {wager['stake']}" + (f", returned {wager['returned']}" if "returned" in wager else "")
