"""JSON read without loss: no number passes through a float, and no key hides another."""

import json
from decimal import Decimal
from typing import Any

import jiter

from shoecert_engine.errors import InputError


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise InputError(f"the key {key[:40]!r} is given twice")
            seen.add(key)
    return found


def _no_constant(name: str) -> None:
    raise InputError(f"{name} is not a number that JSON allows")


_DECODER = json.JSONDecoder(
    parse_float=Decimal, parse_constant=_no_constant, object_pairs_hook=_without_repeats
)


def is_object(text: str) -> bool:
    try:
        return isinstance(loads(text), dict)
    except InputError:
        return False


def loads(text: str) -> Any:
    try:
        return jiter.from_json(
            text.encode(), allow_inf_nan=False, catch_duplicate_keys=True, float_mode="decimal"
        )
    except (ValueError, ArithmeticError):
        # Files joined end to end carry a byte-order mark in the middle.
        return _decoded_slowly(text.removeprefix("\ufeff"))


def _decoded_slowly(text: str) -> Any:
    """Takes the undecodable bytes that jiter refuses, and says better what is wrong with the rest."""
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
            raise InputError("it is cut off before its end") from None
        raise InputError(f"it is not valid JSON ({error.msg.lower()}, column {error.colno})") from None
    except RecursionError:
        raise InputError("it is nested too deeply") from None
    except InputError:
        raise
    except (ValueError, ArithmeticError):
        raise InputError("it holds a number too large to be an amount") from None
