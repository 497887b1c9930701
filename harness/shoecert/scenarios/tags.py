"""Selects scenarios by a tag expression, such as `play and not LIVE-15`."""

import ast
import re
from collections.abc import Callable, Collection, Iterable

from shoecert_engine.errors import InputError, did_you_mean

_OPERATORS = {"and": "and", "or": "or", "not": "not", ",": "or", "(": "(", ")": ")"}


def tag_filter(expression: str, known: Collection[str]) -> Callable[[Iterable[str]], bool]:
    """A test of a scenario's tags. A tag that nothing has is refused, as it would select in silence."""
    by_lower_case = {tag.lower(): tag for tag in known}
    names: list[str] = []
    python = []
    for word in re.findall(r"[(),]|[^\s(),]+", expression.lower()):
        if word in _OPERATORS:
            python.append(_OPERATORS[word])
        elif (tag := by_lower_case.get(word.removeprefix("@"))) is not None:
            python.append(str(len(names)))
            names.append(tag)
        else:
            raise InputError(
                f"--tags: there is no tag {word!r} on this profile's scenarios{did_you_mean(word, known)}"
            )

    def holds(node: ast.expr, tags: set[str]) -> bool:
        match node:
            case ast.Constant(value=int(index)):
                return names[index] in tags
            case ast.UnaryOp(operand=operand):
                return not holds(operand, tags)
            case ast.BoolOp(op=op, values=values):
                results = [holds(value, tags) for value in values]
                return all(results) if isinstance(op, ast.And) else any(results)
        raise SyntaxError

    try:
        tree = ast.parse(" ".join(python), mode="eval").body
        holds(tree, set())
    except (SyntaxError, RecursionError, MemoryError):
        raise InputError(
            f"--tags {expression!r} cannot be read: join tags with and, or, not and ( )"
        ) from None
    return lambda tags: holds(tree, set(tags))
