"""Keeps these faults apart from the rest, and says which tables they can show at."""

from collections.abc import Callable, Mapping
from types import MappingProxyType

from ...settings import Settings
from ...variants import Part
from ..registry import FAULTS, Condition, Fault, ShowsIn, fault

_faults: dict[str, Fault] = {}
PROTOCOL_FAULTS: Mapping[str, Fault] = MappingProxyType(_faults)


def protocol_fault(
    name: str, description: str, when: Condition = lambda settings: True, *, shows_in: ShowsIn = "betting"
) -> Callable[[type[Part]], type[Part]]:
    def register(faulty: type[Part]) -> type[Part]:
        fault(name, description, when, shows_in=shows_in)(faulty)
        _faults[name] = FAULTS[name]
        return faulty

    return register


def is_timed(settings: Settings) -> bool:
    return settings.timed


def has_several_seats(settings: Settings) -> bool:
    return settings.seats > 1


def has_several_seats_each(settings: Settings) -> bool:
    return min(settings.seats, settings.seats_per_player) > 1


def has_extra_seats(settings: Settings) -> bool:
    return settings.timed and has_several_seats_each(settings)


def has_insurance(settings: Settings) -> bool:
    return settings.insurance


def has_chip_under_minimum(settings: Settings) -> bool:
    return (min(settings.chips) if settings.chips else 0) < settings.min_bet
