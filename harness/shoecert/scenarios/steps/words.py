"""The phrases that step forms share: their patterns, and how each is read."""

import re
from decimal import Decimal

from shoecert_engine.cards import Card, parse_card
from shoecert_engine.errors import InputError, did_you_mean
from shoecert_engine.hands import DECLINE, INSURE, REQUESTED_ACTIONS
from shoecert_engine.money import ZERO, parse_amount

_CARD = r"(?:10|[0-9A-Z])[SHDCshdc♠♥♦♣]?"
_AND = r"(?:,? and |, | )"

CARD = _CARD
CARDS = rf"{_CARD}(?:{_AND}{_CARD})*"
AMOUNT = r"[0-9]+(?:\.[0-9]+)?"
SEAT = r"seat (?P<seat>[1-9][0-9]?)"
HAND = rf"(?:hand (?P<hand>[1-9]) of )?{SEAT}"
ACTION = rf"(?P<action>{'|'.join(REQUESTED_ACTIONS)})"
STAKE = rf"(?P<stake>{AMOUNT})(?: (?P<currency>[A-Z]{{3}}))?"
RESULT = rf"(?P<result>(?:wins|loses) (?P<amount>{AMOUNT})|pushes|breaks even)"
SIDE_BET = r'the side bet "(?P<name>.+)"'
"""A name may hold quotes of its own, so it runs to the last."""


def _items(text: str) -> list[str]:
    return re.split(_AND, text.replace(" or ", " and "))


def cards(text: str | None) -> list[Card]:
    return [parse_card(word) for word in _items(text)] if text else []


def net(result: str, amount: str | None) -> Decimal:
    size = parse_amount(amount) if amount else ZERO
    return size.copy_negate() if result.startswith("loses") else size


def actions(text: str) -> set[str]:
    found: set[str] = set()
    for word in _items(text):
        if word not in (*REQUESTED_ACTIONS, "insurance"):
            raise InputError(f"there is no action {word!r}{did_you_mean(word, REQUESTED_ACTIONS)}")
        found.update((INSURE, DECLINE) if word == "insurance" else (word,))
    return found
