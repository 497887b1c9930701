"""Turns one cell or JSON value into a field of the round log."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from shoecert_drivers.logs.amounts import CurrencyAmount, read_amount, stated_currency
from shoecert_drivers.logs.currencies import currency_named, marks_in
from shoecert_drivers.logs.fields import (
    MAX_CARDS,
    Cache,
    read_card,
    read_follows,
    reason_in,
    text_in,
    whole_in,
)
from shoecert_drivers.logs.placeholders import FALSE, NO, TRUE, YES, check_not_sheet_error, is_absent, word_of
from shoecert_drivers.logs.rows import NoValue, bare
from shoecert_drivers.logs.timeline import DEALER
from shoecert_engine.cards import DECK, Card
from shoecert_engine.errors import InputError
from shoecert_engine.hands import LOGGED_ACTIONS
from shoecert_engine.money import EXACT, format_amount, parse_amount

from . import model
from .model import DECLINE, INSURE, Locator, Mapping

MAX_CELL = 10_000
_TOKEN = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|([\[\](){},;])|([^\[\](){},;"']+))\s*""")
_CLOSING = {"[": "]", "(": ")", "{": "}"}
_LONGEST_SPELLING = 20


def as_list(text: str) -> list[Any]:
    """The entries of a cell, as lists where brackets nest. One entry may still hold several words."""
    if len(text) > MAX_CELL:
        raise InputError(f"it is longer than {MAX_CELL:,} characters")
    if text[0] in _CLOSING:
        return _bracketed(text)
    separator = next((mark for mark in "|;/,>" if mark in text), None)
    if separator is None:
        return [text]
    return [_Single(entry.strip()) for entry in text.removesuffix(separator).split(separator)]


class _Single(str):
    """An entry between separators. Were it split again, `8S 3D | 8H TD` would be read as one hand."""


def _bracketed(text: str) -> list[Any]:
    stack: list[tuple[str, list[Any]]] = [("", [])]
    at = 0
    while token := _TOKEN.match(text, at):
        at, mark = token.end(), token[3]
        if mark in _CLOSING and len(stack) < 4:
            inner: list[Any] = []
            stack[-1][1].append(inner)
            stack.append((_CLOSING[mark], inner))
        elif mark == stack[-1][0]:
            stack.pop()
        elif mark is None:
            stack[-1][1].append((token[1] or token[2] or token[4] or "").strip())
        elif mark not in ",;":
            at = -1
            break
    if at != len(text) or len(stack) > 1:
        raise InputError(f"{text[:30]!r} is not a list: check its brackets and quotes")
    top = stack[0][1]
    return top[0] if len(top) == 1 else top


def words_in(entry: str, known: Callable[[str], bool], joined: bool) -> list[str]:
    """Split an entry at its spaces, or anywhere if `joined`. The longest known spelling goes first."""
    if isinstance(entry, _Single) and not joined:
        return [entry]
    pieces, glue = (list("".join(entry.split())), "") if joined else (entry.split(), " ")
    words, at = [], 0
    while at < len(pieces):
        ends = range(min(len(pieces), at + (_LONGEST_SPELLING if joined else 3)), at + 1, -1)
        end = next((end for end in ends if known(glue.join(pieces[at:end]))), at + 1)
        words.append(glue.join(pieces[at:end]))
        at = end
    return words


_ACTIONS = {bare(word): (word,) for word in (*LOGGED_ACTIONS, INSURE, DECLINE)} | {"doubledown": ("double",)}
_MULTIPLIER = re.compile(r"[x×]?\s*([0-9]{1,30})(?:[.,]([0-9]{1,30}))?\s*[x×]?")
_CHANGE = re.compile(r"\s*(?:->|>|→|\bto\b)\s*")
_DECK = frozenset(DECK)
HIDDEN = ("**", "*", "??", "?", "XX", "xx")
"""A card that is face down."""
_LISTS = (model.CARDS, model.ACTIONS, model.TIMES, model.FOLLOWS)
_SEAT_IN_A_CODE = re.compile(r"(?:[A-Za-z_ #]*|.*(?i:seat|box|spot)[ _#-]?)([0-9]{1,3})")
_WHOLE_LIMIT = 1_000_000
GUARDED = re.compile(r"'*[=+\-@]")
"""Text that a spreadsheet would run. Our CSV puts an apostrophe before it."""


class Unfinished(InputError):
    """The record shows a round that is still being played."""


def spelling(word: str) -> str:
    """Without what people vary. The minus of a number is not that: seat -1 is not seat 1."""
    plain, word = bare(word), word.strip()
    return f"-{plain}" if word[:1] == "-" and plain.isdigit() else plain or word


class Values:
    def __init__(self, mapping: Mapping) -> None:
        self._mapping = mapping
        self.met_currency = False
        """Whether any value so far was a currency, or had one."""
        self._own_cards = not (mapping.cards or mapping.suits or mapping.joined)
        self._actions = _ACTIONS | mapping.actions
        self._cards: Cache[str, Card | None] = Cache(self._card_if_any)
        self._amounts: Cache[tuple[str, bool, bool], Decimal] = Cache(self._amount)
        self._lists: Cache[tuple[str, str], list[Any]] = Cache(
            lambda key: self._list(key[0], as_list(key[1]))
        )

    def is_blank(self, value: Any, kind: str = model.ACTIONS) -> bool:
        if isinstance(value, NoValue):
            raise InputError(f"it {value.why}")
        if not is_absent(value):
            if isinstance(value, str) and "#" in value:
                check_not_sheet_error(value, "it")
            return False
        if kind in (model.FLAG, model.REASON, model.PROMOTION):
            return word_of(value) not in FALSE
        return not (kind == model.ACTIONS and isinstance(value, str) and word_of(value) in self._actions)

    def read(self, locator: Locator, value: Any, point_may_group: bool = False) -> Any:
        """The field's value, or None where the log has none."""
        kind = locator.kind
        if type(value) is list and len(value) < 2 and kind not in _LISTS:
            value = value[0] if value else None  # A filter gives a list.
        if self.is_blank(value, kind) or (kind == model.CARD and value in HIDDEN):
            return None
        if (
            kind in (model.TEXT, model.ID)
            and type(value) is str
            and value.isascii()
            and value.isdigit()
            and len(value) < 20
        ):
            return value
        if kind in (model.CARDS, model.ACTIONS):
            if isinstance(value, str):
                if kind == model.CARDS and self._own_cards:
                    cards = value.split()
                    if len(cards) <= MAX_CARDS and _DECK.issuperset(cards):
                        return cards
                return list(self._lists[kind, value.strip()])
            return self._list(kind, value if isinstance(value, list) else [value])
        if kind == model.CARD:
            return self._card(value)
        if kind == model.TIMES:
            times = (
                value
                if isinstance(value, list)
                else as_list(value.strip())
                if type(value) is str
                else [value]
            )
            return [time for each in times[: MAX_CARDS + 1] if (time := text_in({"it": each}, "it"))]
        if kind == model.CHANGES:
            return self._changes(value)
        if kind == model.FOLLOWS:
            return list(read_follows(value))
        if isinstance(value, list | dict):
            raise InputError("it holds several values, and one is needed")
        if kind in (model.AMOUNT, model.NET):
            if isinstance(value, str):
                return self._amounts[value, kind == model.NET, point_may_group]
            return self._scaled(parse_amount(value, signed=kind == model.NET))
        if kind in (model.FLAG, model.REASON):
            return _flag(locator, value)
        if kind == model.PROMOTION:
            return self._promotion(locator, value)
        if kind == model.CURRENCY:
            self.met_currency = True
            if self._mapping.own_layout:
                # What is no currency goes on to the parser, which names it as not read.
                return stated_currency(value) or str(value)
            return currency_named(str(value))
        if kind == model.SEAT:
            value = self._mapping.seats.get(spelling(str(value)), value)
            if self._mapping.row == "event" and bare(str(value)) == DEALER:
                return DEALER
            if (coded := _SEAT_IN_A_CODE.fullmatch(str(value).strip())) and not self._mapping.own_layout:
                return int(coded[1])
        if kind in (model.WHOLE, model.SEAT):
            return whole_in({"it": _plain_number(str(value).strip())}, "it", _WHOLE_LIMIT)
        return self._unguarded(_plain_number(text_in({"it": value}, "it") or ""))

    def _promotion(self, locator: Locator, value: Any) -> bool | str | None:
        """In a vendor's column a number is a multiplier, of which 0 and 1 change nothing."""
        number = _MULTIPLIER.fullmatch(word_of(value))
        if number is None or locator.yes or self._mapping.own_layout:
            reason = _flag(locator, value)
            return self._unguarded(reason) if isinstance(reason, str) else reason
        times = Decimal(f"{number[1]}.{number[2] or 0}")
        return None if times in (0, 1) else f"a multiplier of {format_amount(times)}"

    def _unguarded(self, text: str) -> str:
        return text[1:] if self._mapping.own_layout and text[:1] == "'" and GUARDED.match(text) else text

    def _amount(self, key: tuple[str, bool, bool]) -> Decimal:
        text, signed, point_may_group = key
        decimal = self._mapping.decimal
        amount = self._scaled(read_amount(text, decimal, signed=signed, point_may_group=point_may_group))
        if marks := marks_in(text):
            amount = CurrencyAmount(amount)
            amount.marks, self.met_currency = marks, True
        return amount

    def _scaled(self, amount: Decimal) -> Decimal:
        return EXACT.scaleb(amount, -2) if self._mapping.cents else amount

    def _list(self, kind: str, entries: list[Any]) -> list[Any]:
        if len(entries) > MAX_CARDS:
            raise InputError(f"it has {len(entries)} entries, and the limit is {MAX_CARDS}")
        found: list[Any] = []
        for entry in entries:
            if isinstance(entry, list):
                raise InputError("it holds a list of lists, and one list is needed")
            if kind == model.ACTIONS:
                words = words_in(_word(entry), self._is_action, kind in self._mapping.joined)
                found += [action for word in words for action in self._action(word)]
            elif isinstance(entry, str) and entry.strip():
                words = words_in(entry, lambda word: bool(self._cards[word]), kind in self._mapping.joined)
                found += map(self._card, words)
            else:
                found.append(self._card(entry))
        return found

    def _is_action(self, word: str) -> bool:
        return spelling(word) in self._actions

    def _action(self, word: str) -> tuple[str, ...]:
        if not self._is_action(word):
            raise InputError(f"{word[:20]!r} is not an action: {_advice(word, 'actions')}")
        return self._actions[spelling(word)]

    def _card_if_any(self, word: str) -> Card | None:
        mapping = self._mapping
        try:
            return mapping.cards.get(spelling(word)) or read_card(word, mapping.cards, mapping.suits)
        except InputError:
            return None

    def _card(self, value: Any) -> Card:
        if isinstance(value, dict):
            parts = {bare(key): part for key, part in value.items()}
            rank = next((parts[key] for key in ("rank", "face", "value") if key in parts), None)
            suit = spelling(_word(parts.get("suit", "")))
            card = self._card(_word(rank))
            return self._card_of_suit(card, suit) if suit else card
        word = _word(value)
        if found := self._cards[word]:
            return found
        if word in HIDDEN:
            raise Unfinished("a card is still face down, so the round is unfinished")
        raise InputError(f"{word[:20]!r} is not a card: {_advice(word, 'cards')}")

    def _card_of_suit(self, rank: Card, suit: str) -> Card:
        return read_card(f"{rank} {self._mapping.suits.get(suit, suit)}")

    def _changes(self, value: Any) -> list[dict[str, Card]]:
        pairs = [pair.split(">") for pair in re.split(r"[\s,;]+", _CHANGE.sub(">", _word(value).strip()))]
        if any(len(pair) != 2 for pair in pairs):
            raise InputError("write a corrected card as the old one and the new one, such as 7H>8H")
        return [{"from": self._card(was), "to": self._card(now)} for was, now in pairs]


def _plain_number(text: str) -> str:
    """pandas writes 7.0 for 7 in a column that has gaps."""
    whole = re.fullmatch(r"(\d+)(?:[.,]00?)?", text)
    return bare(whole[1]) if whole else text


def _word(value: Any) -> str:
    if type(value) is bool or not isinstance(value, str | int | Decimal):
        raise InputError("it holds something that is neither text nor a number")
    return value if isinstance(value, str) else str(value)


def _advice(word: str, section: str) -> str:
    if " " in word.strip():
        return "if the cell holds several hands, give hand_separator in a mapping"
    return f"give its meaning under [{section}] in a mapping"


def _flag(locator: Locator, value: Any) -> bool | str | None:
    word = spelling(str(value))
    if not locator.yes and locator.kind != model.FLAG:
        return reason_in({"it": value}, "it")
    yes, no = (locator.yes, locator.no) if locator.yes else (YES, NO)
    if word not in (*locator.yes, *locator.no):
        word = "true" if word in TRUE else "false" if word in FALSE else word
    if word not in yes and no and word not in no:
        raise InputError(f"{str(value)[:20]!r} is neither yes nor no: list it under one of them in a mapping")
    if locator.kind == model.FLAG:
        return word in yes
    return (reason_in({"it": value}, "it") or "no reason given") if word in yes else None
