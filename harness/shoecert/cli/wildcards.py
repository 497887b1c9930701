"""Expands `*` and `?` in a command line, which the shells of Windows leave to the program."""

from collections.abc import Iterable
from glob import glob

_REPEATED = ("--features",)
"""The options that take one path each time, and may be given many times."""


def expand_wildcards(arguments: Iterable[str]) -> list[str]:
    """A pattern that matches nothing stays as it is, for its command to refuse."""
    expanded: list[str] = []
    for argument in arguments:
        option = [each for each in expanded[-1:] if each in _REPEATED]
        first, *more = _matches(argument) or [argument]
        expanded += [first, *(word for path in more for word in (*option, path))]
    return expanded


def _matches(pattern: str) -> list[str]:
    if "*" not in pattern and "?" not in pattern:
        return []
    # A bracket is part of a name there: log[1].jsonl must not stand for log1.jsonl.
    return sorted(glob(pattern.replace("[", "[[]"), recursive=True))  # noqa: PTH207
