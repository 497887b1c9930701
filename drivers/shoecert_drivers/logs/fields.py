"""The fields of a round-log object, each checked as it is read.

This runs for each of millions of rounds, so it is plain code and remembers the spellings it has met.
"""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from shoecert_engine.cache import Cache as Cache
from shoecert_engine.cards import POINTS, RANKS, SUITS, Card, parse_card
from shoecert_engine.errors import InputError, did_you_mean
from shoecert_engine.hands import FOLLOWS_ALL, LOGGED_ACTIONS

from .amounts import read_amount
from .currencies import marks_in
from .placeholders import NO, YES, check_not_sheet_error, given, is_absent, word_of
from .rows import bare

_RANKS = {rank.lower(): rank for rank in RANKS} | {"10": "T"}
_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_RANKS |= zip(_RANK_WORDS.split(), RANKS, strict=True)
_SUITS = {
    name: suit
    for suit, word, signs in zip(
        SUITS, ("spade", "heart", "diamond", "club"), ("♠♤", "♥♡", "♦♢", "♣♧"), strict=True
    )
    for name in (suit.lower(), word, word + "s", *signs)
}
_FILLER = re.compile(r"[\s_]of[\s_]|[\s_\-\ufe0e\ufe0f]")


def read_card(text: str, ranks: Mapping[str, str] = {}, suits: Mapping[str, str] = {}) -> Card:
    """`10h`, `T♥`, `H10` or `ten of hearts`. `ranks` and `suits` add a vendor's lower-case spellings."""
    word = _FILLER.sub("", text[:60].strip().casefold()) if not text.lstrip().startswith("-") else ""
    all_ranks, all_suits = _RANKS | dict(ranks), _SUITS | dict(suits)
    if word in all_ranks:
        return all_ranks[word]
    readings = {
        all_ranks[rank] + all_suits[suit]
        for cut in range(1, len(word))
        for rank, suit in ((word[:cut], word[cut:]), (word[cut:], word[:cut]))
        if len(all_ranks.get(rank, "")) == 1 and suit in all_suits
    }
    if len(readings) > 1:
        raise InputError(f"{text[:20]!r} could be {' or '.join(sorted(readings))}: list it under [cards]")
    return readings.pop() if readings else parse_card(text)


def read_suit(text: str) -> str:
    """`H`, `♥` or `hearts`."""
    if (suit := _SUITS.get(_FILLER.sub("", text[:60].casefold()))) is None:
        raise InputError(f"{text[:20]!r} is not a suit: write S, H, D or C")
    return suit


MAX_SEATS = 100
MAX_HANDS = 32
MAX_BURNED = 1000
MAX_BEHIND = 10_000
MAX_CARDS = 100
MAX_TEXT = 500
_ENGINE_WORDS = {word: word for word in (*POINTS, *LOGGED_ACTIONS)}
"""The engine's own string objects, which its tables find without comparing any text."""

_ACTION_WORDS = {bare(action): action for action in LOGGED_ACTIONS}


def _parse_card(value: object) -> Card:
    if not isinstance(value, str) and value not in range(2, 11):
        raise InputError(f"{str(value)[:20]} is not a card")
    return _ENGINE_WORDS[read_card(str(value))]


def _parse_actions(words: tuple[object, ...]) -> tuple[str, ...]:
    if len(words) > MAX_CARDS:
        raise InputError(f"a hand has more than {MAX_CARDS} actions")
    actions = tuple(_ACTION_WORDS.get(bare(str(word))) or str(word).strip().lower() for word in words)
    for action in actions:
        if action not in LOGGED_ACTIONS:
            raise InputError(f"{action[:20]!r} is not an action{did_you_mean(action, LOGGED_ACTIONS)}")
    return tuple(_ENGINE_WORDS[action] for action in actions)


def _parse_amount(text: str) -> Decimal:
    amount = read_amount(text)
    if not CURRENCIES_MET:
        CURRENCIES_MET.update(marks_in(text))
    return amount


def _parse_plain_amount(text: str) -> Decimal:
    if marks_in(text):
        raise KeyError(text)
    return read_amount(text)


CURRENCIES_MET: set[str] = set()
"""Until an amount has had a code or a sign, no seat need be searched for one."""
card_of = Cache(_parse_card).__getitem__
ACTIONS = Cache(_parse_actions)
AMOUNTS: Cache[str, Decimal] = Cache(_parse_amount)
PLAIN_AMOUNTS: Cache[str, Decimal] = Cache(_parse_plain_amount)
"""Has no amount with a currency."""


def amount_in(data: dict[str, Any], key: str) -> Decimal:
    value = given(data, key)
    if value is None:
        raise InputError(f'"{key}" is missing, and a missing amount is never read as zero')
    try:
        return AMOUNTS[value if type(value) is str else str(value)]
    except InputError as error:
        raise InputError(f'"{key}": {error}') from None


def cards_in(data: dict[str, Any], key: str, *, required: bool) -> list[Card]:
    try:
        return list(map(card_of, list_in(data, key, MAX_CARDS, required=required)))
    except TypeError:
        raise InputError(f'"{key}" holds something that is not a card') from None


def list_in(data: dict[str, Any], key: str, limit: int, *, required: bool) -> list[Any]:
    value = data.get(key)
    if type(value) is list and len(value) <= limit:
        return value
    if is_absent(value):
        if not required:
            return []
        raise InputError(f'"{key}" is missing')
    if type(value) is list:
        raise InputError(f'"{key}" has {len(value)} entries, and the limit is {limit}')
    raise InputError(f'"{key}" is not a list')


def whole_in(data: dict[str, Any], key: str, limit: int) -> int:
    if given(data, key) is None:
        raise InputError(f'"{key}" is missing')
    text = str(data[key]).strip().removesuffix(".0")
    if not (text.isascii() and text.isdigit() and len(text) < 9 and int(text) <= limit):
        raise InputError(f'"{key}" is {text[:20]!r}, which is not a whole number from 0 to {limit}')
    return int(text)


def text_in(data: dict[str, Any], key: str) -> str | None:
    value = data.get(key)
    if type(value) is str and value.isdecimal() and len(value) <= MAX_TEXT:
        return value
    if value is None or is_absent(value):
        return None
    if type(value) is not str:
        if type(value) not in (int, Decimal):
            raise InputError(f'"{key}" is neither text nor a number')
        value = str(value)
    if len(value) > MAX_TEXT:
        raise InputError(f'"{key}" is longer than {MAX_TEXT} characters')
    if "#" in value:
        check_not_sheet_error(value, f'"{key}"')
    # Bytes that did not decode arrive as lone surrogates, which no output could hold.
    return value.strip() if value.isascii() else value.encode("utf-8", "backslashreplace").decode().strip()


def flag_in(data: dict[str, Any], key: str) -> bool | None:
    value = data.get(key)
    if value is None or type(value) is bool:
        return value
    if (word := word_of(value)) in YES or word in NO:
        return word in YES
    if is_absent(value):
        return None
    raise InputError(f'"{key}" is neither true nor false')


_FOLLOWS: dict[str, tuple[str, ...]] = dict.fromkeys((*NO, "neither", "nothing"), ())
_FOLLOWS |= dict.fromkeys((*YES, "both", "all"), FOLLOWS_ALL) | {"and": (), "down": ()}
_FOLLOWS |= {action + ending: (action,) for action in FOLLOWS_ALL for ending in ("", "s")}
_FOLLOWS |= {"doubledown": _FOLLOWS["double"]}


def read_follows(value: object) -> tuple[str, ...]:
    """A backer's choice, from a list or from text such as `double split` or `neither`."""
    if type(value) is list and all(type(entry) is str and entry.strip() for entry in value):
        value = " ".join(value[:MAX_CARDS])
    words = re.findall(r"""[^\s,;|/+&_\[\]"']+""", word_of(value)[:MAX_TEXT])
    whole_answers = [word for word in words if word in YES or word in NO]
    if not _FOLLOWS.keys() >= set(words) or (whole_answers and len(words) > 1):
        raise InputError(
            f'{str(value)[:30]!r} is not what a backer follows: write "double", "split", both or "neither"'
        )
    return tuple(action for action in FOLLOWS_ALL if any(action in _FOLLOWS[word] for word in words))


def reason_in(data: dict[str, Any], key: str) -> str | None:
    """The text of a field such as `void`, which tables also write as a yes or a no."""
    if (word := word_of(data.get(key))) in NO:
        return None
    return "no reason given" if word in YES else text_in(data, key)
