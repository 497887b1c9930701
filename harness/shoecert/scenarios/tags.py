"""Selects scenarios by a tag expression, such as `play and not LIVE-15`."""

import re
from collections.abc import Callable, Iterable, Sequence

from cucumber_tag_expressions import TagExpressionError, parse

from shoecert_engine.errors import InputError, did_you_mean

from .scenario import Scenario

_OPERATORS = {"and": "and", "or": "or", "not": "not", ",": "or", "(": "(", ")": ")"}


def tagged(
    scenarios: Sequence[Scenario], expression: str | None, also_known: Iterable[str] = ()
) -> list[Scenario]:
    """A scenario's clause ids count as tags. A tag that nothing has is refused, as it would select in silence."""
    if expression is None:
        return list(scenarios)
    holds = tag_test(scenarios, expression, also_known)
    return [each for each in scenarios if holds((*each.tags, *each.clauses))]


def tag_test(
    scenarios: Sequence[Scenario], expression: str, also_known: Iterable[str]
) -> Callable[[Iterable[str]], bool]:
    """Whether the expression selects a scenario with the given tags."""
    known = sorted({*also_known, *(tag for each in scenarios for tag in (*each.tags, *each.clauses))})
    # The parser is given a number for each tag, so that an id such as 4.2(a) needs no escapes.
    numbers = {tag.lower(): str(number) for number, tag in enumerate(known)}
    whole_tag = "|".join(map(re.escape, sorted(numbers, key=len, reverse=True)))
    words = []
    for tag, other in re.findall(
        rf"@?({whole_tag})(?=[\s,)]|$)|([(),]|[^\s(),]+(?:\(\w+\))*)", _spaced(expression)
    ):
        if not tag and other not in _OPERATORS:
            raise InputError(
                f"--tags: there is no tag {other!r} on this profile's scenarios{did_you_mean(other, known)}"
            )
        words.append(numbers[tag] if tag else _OPERATORS[other])
    try:
        holds = parse(" ".join(words) or "()").evaluate
        holds(set())
    except (TagExpressionError, RecursionError):
        raise InputError(
            f"--tags {expression!r} cannot be read: join tags with and, or, not and ( )"
        ) from None
    return lambda tags: holds({numbers[tag.lower()] for tag in tags})


def _spaced(expression: str) -> str:
    return re.sub(r"(?<![^\s(),])(and|or|not)\(", r"\1 (", expression.lower())
