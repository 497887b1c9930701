"""Reads the fields of a request."""

from decimal import Decimal
from typing import TypeVar

from shoecert_engine import InputError
from shoecert_engine.money import parse_amount

_T = TypeVar("_T")


def field(message: object, name: str, kind: type[_T]) -> _T:
    value = message.get(name) if isinstance(message, dict) else None
    if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
        raise InputError(f"{name} is missing, or is not of type {kind.__name__}")
    return value


def amount_field(message: object, name: str, *, signed: bool = False) -> Decimal:
    return parse_amount(field(message, name, str), signed=signed)
