"""Builds a table's parts from named subclasses, each of which replaces a rule."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from .betting import Betting
from .round import Round
from .service import Service

Part = TypeVar("Part", bound=Round | Betting | Service)


def parts_named(kind: str, names: Iterable[str], known: Mapping[str, type]) -> list[type]:
    """In the order of `known`, so that the order of `names` changes nothing."""
    wanted = set(names)
    for name in sorted(wanted - known.keys()):
        from difflib import get_close_matches

        near = get_close_matches(name, known, n=1, cutoff=0.7)
        hint = f" (did you mean {near[0]!r}?)" if near else ""
        raise ValueError(f"there is no {kind} {name!r}{hint}: 'shoecert table faults' lists them")
    return [part for name, part in known.items() if name in wanted]


def combine(sound: type[Part], parts: Iterable[type]) -> type[Part]:
    """Where two parts replace the same rule outright, the first holds."""
    overrides = tuple(part for part in parts if issubclass(part, sound))
    return type(f"Varied{sound.__name__}", overrides, {}) if overrides else sound
