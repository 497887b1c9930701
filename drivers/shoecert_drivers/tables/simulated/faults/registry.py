"""Naming a fault."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Literal

from ..settings import Settings
from ..variants import Part

Condition = Callable[[Settings], bool]
ShowsIn = Literal["play", "offers", "betting", "replies"]


@dataclass(frozen=True)
class Fault:
    name: str
    description: str
    shows_in: ShowsIn
    """`play`: in a round's cards or money. `offers`: only in what is offered. `betting`: in seats, bets
    and balances. `replies`: only in what a reply of the protocol holds."""
    _shows: Condition = field(repr=False)
    part: type = field(repr=False)

    def applies(self, settings: Mapping[str, object]) -> bool:
        """False where the fault is the table's own rule, or can never show under these settings."""
        return self._shows(Settings(settings))


_faults: dict[str, Fault] = {}
FAULTS: Mapping[str, Fault] = MappingProxyType(_faults)


def fault(
    name: str, description: str, when: Condition = lambda settings: True, *, shows_in: ShowsIn = "play"
) -> Callable[[type[Part]], type[Part]]:
    """Register a subclass of Round, Betting or Service that replaces a rule."""

    def register(faulty: type[Part]) -> type[Part]:
        _faults[name] = Fault(name, description, shows_in, when, faulty)
        return faulty

    return register
