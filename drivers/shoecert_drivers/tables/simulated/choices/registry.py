"""Naming a choice."""

from collections.abc import Callable, Mapping
from types import MappingProxyType

from ..variants import Part

_descriptions: dict[str, str] = {}
_parts: dict[str, type] = {}
CHOICES: Mapping[str, str] = MappingProxyType(_descriptions)
PARTS: Mapping[str, type] = MappingProxyType(_parts)


def choice(name: str, description: str) -> Callable[[type[Part]], type[Part]]:
    """Register a subclass of Betting or Service that breaks no clause and no statement of the protocol."""

    def register(part: type[Part]) -> type[Part]:
        _descriptions[name], _parts[name] = description, part
        return part

    return register
