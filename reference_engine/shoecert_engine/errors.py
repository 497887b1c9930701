"""The error that means the user, not the program, has something to put right."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input or a missing resource. The message names the cause and the fix."""


class NotInstalled(InputError):
    """A protocol or a log format that is unknown here, and that a plug-in may bring."""


def did_you_mean(word: str, choices: Iterable[str], *, nearness: float = 0.7) -> str:
    """The end of a message that suggests the choice most like `word`. Empty if none is near."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    near = get_close_matches(word[:100].lower(), by_lower_case, n=1, cutoff=nearness)
    return f" (did you mean {by_lower_case[near[0]][:100]!r}?)" if near else ""
