"""Naming a fault, and building a table's parts that have it."""

import difflib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Literal, TypeVar

from ..betting import Betting
from ..round import Round
from ..settings import Settings

Condition = Callable[[Settings], bool]
ShowsIn = Literal["play", "offers", "betting"]
_Part = TypeVar("_Part", bound=Round | Betting)


@dataclass(frozen=True)
class Fault:
    name: str
    description: str
    shows_in: ShowsIn
    """`play`: in a round's cards or money. `offers`: only in what is offered. `betting`: between rounds."""
    _shows: Condition = field(repr=False)
    _part: type = field(repr=False)

    def applies(self, settings: Mapping[str, object]) -> bool:
        """False where the fault is the table's own rule, or can never show under these settings."""
        return self._shows(Settings(settings))


_faults: dict[str, Fault] = {}
FAULTS: Mapping[str, Fault] = MappingProxyType(_faults)


def fault(
    name: str, description: str, when: Condition = lambda settings: True, *, shows_in: ShowsIn = "play"
) -> Callable[[type[_Part]], type[_Part]]:
    """Register a subclass of Round or Betting that replaces a rule."""

    def register(faulty: type[_Part]) -> type[_Part]:
        _faults[name] = Fault(name, description, shows_in, when, faulty)
        return faulty

    return register


def with_faults(sound: type[_Part], names: Iterable[str]) -> type[_Part]:
    """Combine faults. Where two replace the same rule outright, the one listed first in FAULTS holds."""
    wanted = set(names)
    for name in sorted(wanted - FAULTS.keys()):
        near = difflib.get_close_matches(name, FAULTS, n=1, cutoff=0.7)
        raise ValueError(f"there is no fault {name!r}" + (f" (did you mean {near[0]!r}?)" if near else ""))
    parts = (each._part for each in FAULTS.values() if each.name in wanted)
    overrides = tuple(part for part in parts if issubclass(part, sound))
    return type(f"Faulty{sound.__name__}", overrides, {}) if overrides else sound
