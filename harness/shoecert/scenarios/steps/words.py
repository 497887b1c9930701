"""The phrases that step forms share: their patterns, and how each is read."""

import re

from shoecert_engine.cards import Card, parse_card
from shoecert_engine.errors import InputError, did_you_mean
from shoecert_engine.hands import ACTIONS, DECLINE, INSURE

_CARD = r"(?:10|[0-9A-Z])[SHDCshdc♠♥♦♣]?"
_AND = r"(?:,? and |, | )"

CARD = _CARD
CARDS = rf"{_CARD}(?:{_AND}{_CARD})*"
AMOUNT = r"[0-9]+(?:\.[0-9]+)?"
SEAT = r"seat (?P<seat>[1-9][0-9]?)"
HAND = rf"(?:hand (?P<hand>[1-9]) of )?{SEAT}"


def _items(text: str) -> list[str]:
    return re.split(_AND, text.replace(" or ", " and "))


def cards(text: str | None) -> list[Card]:
    return [parse_card(word) for word in _items(text)] if text else []


def actions(text: str) -> set[str]:
    found: set[str] = set()
    for word in _items(text):
        if word not in (*ACTIONS, "insurance"):
            raise InputError(f"there is no action {word!r}{did_you_mean(word, ACTIONS)}")
        found.update((INSURE, DECLINE) if word == "insurance" else (word,))
    return found
