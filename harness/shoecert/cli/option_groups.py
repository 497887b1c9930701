"""Lets a command take a dataclass of options as one parameter, which typer cannot."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from functools import wraps
from typing import Any


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """The fields of each dataclass stand in its place on the command line."""
    own = inspect.signature(command).parameters
    groups: dict[str, Mapping[str, inspect.Parameter]] = {
        name: inspect.signature(each.annotation).parameters
        for name, each in own.items()
        if isinstance(each.annotation, type) and is_dataclass(each.annotation)
    }

    @wraps(command)
    def with_fields(**given: Any) -> None:
        for name, fields in groups.items():
            given[name] = own[name].annotation(**{field: given.pop(field) for field in fields})
        command(**given)

    flat = [field for name, each in own.items() for field in groups.get(name, {name: each}).values()]
    signature = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in flat])
    vars(with_fields)["__signature__"] = signature
    with_fields.__annotations__ = {each.name: each.annotation for each in flat}
    return with_fields
