"""Tells the round log's keys, in any spelling, from keys that are nearly ours and keys that are not."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from rapidfuzz.distance import OSA

from shoecert_engine.errors import InputError

from .placeholders import is_absent
from .rows import bare

ROUND_KEYS = frozenset(
    {"format", "round", "table", "shoe", "time", "dealer_id", "dealer", "seats", "cards"}
    | {"burned", "void", "corrected", "resettled", "currency"}
    | {"timeline", "lacks", "incomplete", "unreliable"}
)
TYPED_ROUND_KEYS = ROUND_KEYS | {"observed_by", "corrections"}
SEAT_KEYS = frozenset(
    {"seat", "stake", "hands", "player", "insurance_offered", "insurance", "returned", "side_bets", "behind"}
    | {"currency", "wallet_net"}
)
HAND_KEYS = frozenset({"cards", "actions", "stake", "returned", "timed_out", "outside_rules"})
WAGER_KEYS = frozenset({"stake", "returned", "name", "player", "currency"})
BEHIND_KEYS = WAGER_KEYS | {"follows", "insurance"}

_LABELS = {"format", "round", "table", "shoe", "time", "dealer_id", "dealer", "seat", "player", "name"}
_LABELS |= {"currency"}
_OF_FEEDS = {"timeline", "lacks", "incomplete", "unreliable", "wallet_net"}
"""Only shoecert writes these, so a key that is like one is the table's own."""
_FLAT_NAMES = {"seat_stake": "stake", "seat_returned": "returned"}
_FLAT_NAMES |= {"insurance_stake": "insurance", "insurance_returned": "insurance"}
_JUDGED = {bare(key): key for key in (ROUND_KEYS | SEAT_KEYS | HAND_KEYS) - _LABELS - _OF_FEEDS}
_JUDGED |= {bare(name): key for name, key in _FLAT_NAMES.items()}
"""Under any other object, one of these holds something that would go unjudged."""

_STEMS = {"insur": "insurance", "void": "void", "cancel": "void", "burn": "burned", "resettl": "resettled"}
_STEMS |= {"corrected": "corrected", "correction": "corrected"}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ID = re.compile(r"(table|shoe|player)(?:id|no|nr|num|number)")
_OTHER_WORDS = {"state", "stage", "game", "tie", "timer", "show", "played", "hand", "set", "sound", "turned"}
"""Each is a letter from one of our keys, and means something else."""


def with_own_keys(data: dict[str, Any], known: frozenset[str], ignored: list[str]) -> dict[str, Any]:
    """The object under our keys: `dealerId` and `Dealer ID` are `dealer_id`. Others go to `ignored`."""
    if known.issuperset(data):
        return data
    ours, found, others = _by_bare_name(known), {}, []
    for key, value in data.items():
        if (own := ours.get(bare(key))) is None:
            others.append(key)
        elif own in found:
            raise InputError(f'the key "{own}" is given twice, in two spellings')
        else:
            found[own] = value
    for key in others:
        if (own := nearly(key, known, found)) and not is_absent(data[key]) and data[key] not in ([], {}):
            raise InputError(not_read("key", key, own))
    ignored += others
    return found


def nearly(key: str, known: frozenset[str], present: Collection[str]) -> str | None:
    """Our key that an unknown one may stand for, beside those of ours that are `present`."""
    own, even_if_present = _likeness(key, known)
    return own if even_if_present or own not in present else None


def not_read(what: str, key: str, own: str) -> str:
    if bare(key) == bare(own):
        return f"the {what} {key[:40]!r} is in the wrong place: move it, or read the log with a mapping"
    return f"the {what} {key[:40]!r} may stand for {own!r}: correct it, or read the log with a mapping"


@lru_cache(maxsize=16)
def _by_bare_name(known: frozenset[str]) -> dict[str, str]:
    return {bare(key): key for key in sorted(known)}


@lru_cache(maxsize=8192)
def _likeness(key: str, known: frozenset[str]) -> tuple[str | None, bool]:
    name = bare(key)
    if name in _JUDGED:
        return _JUDGED[name], True
    if name not in _OTHER_WORDS:
        for spelling, own in _by_bare_name(known).items():
            if own not in _OF_FEEDS and OSA.distance(name, spelling) <= 1 + (len(spelling) >= 8):
                return own, own not in _LABELS
    if (found := _ID.fullmatch(name)) and found[1] in known:
        return found[1], False
    words = [word.lower() for word in _WORD.findall(key[:100])]
    return next((own for stem, own in _STEMS.items() for w in words if w.startswith(stem)), None), False
