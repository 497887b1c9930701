"""Finds a value in JSON by a path or a JMESPath query."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from jmespath.functions import Functions, signature
from jmespath.visitor import Options, TreeInterpreter

from shoecert_engine.errors import InputError
from shoecert_engine.money import add, parse_amount

from ..exact_json import loads
from ..rows import bare

ABSENT: Any = object()
MAX_QUERY = 1000
_QUERY_SIGNS = re.compile(r"[\[(|*!&\"]|==")
_ONLY_IN_A_QUERY = re.compile(r"\[\?|==|!=|&&|\|\|")
_Node = Any
"""Of a parsed query."""


class _ExactFunctions(Functions):
    """JMESPath's own arithmetic takes no `Decimal`, and leaves out what is missing."""

    @signature({"types": ["array", "null"]}, {"types": ["expref"]})
    def _func_total(self, entries: list[Any] | None, amount: Any) -> Decimal | None:
        amounts = [amount.visit(amount.expression, entry) for entry in entries or ()]
        return None if None in amounts or not amounts else add(parse_amount(a, signed=True) for a in amounts)

    @signature({"types": ["string", "array", "object", "null"]})
    def _func_length(self, value: Any) -> int:
        return len(value or ())


_OPTIONS = Options(custom_functions=_ExactFunctions())
_INEXACT = ("avg", "to_number")


class _Finder(TreeInterpreter):
    """Takes a key in any spelling, and steps into a list or into JSON that is held in a string."""

    missed = False
    """Whether a key was not there at all, which says less than a null."""

    def visit_field(self, node: _Node, value: Any) -> Any:
        key, value = node["value"], decoded(value)
        if isinstance(value, list):
            return self._in_list(node, value)
        if not isinstance(value, dict):
            self.missed |= value is not None
            return None
        if (found := _member(value, key)) is not ABSENT:
            return found
        # A flattened export has keys such as "money.paid".
        start = bare(key) + "."
        inner = {name.partition(".")[2]: each for name, each in value.items() if bare(name).startswith(start)}
        self.missed |= not inner
        return inner or None

    def _in_list(self, node: _Node, entries: list[Any]) -> Any:
        key = node["value"]
        if key.isascii() and key.isdigit() and len(key) < 6:
            self.missed |= int(key) >= len(entries)
            return entries[int(key)] if int(key) < len(entries) else None
        if any(isinstance(entry, list) for entry in entries):
            raise InputError("it is inside a list of lists")
        return [self.visit_field(node, entry) for entry in entries]


def find(data: Any, path: str) -> Any:
    """`ABSENT` where the data does not have it."""
    if path == ".":
        return data
    if isinstance(data, dict) and (found := _member(data, path)) is not ABSENT:
        return found
    finder = _Finder(_OPTIONS)
    try:
        found = finder.visit(_parsed(path), data)
    except (JMESPathError, TypeError, ArithmeticError, RecursionError) as error:
        raise InputError(f"the query does not fit this record ({str(error)[:120]})") from None
    return ABSENT if found is None and finder.missed else found


def decoded(value: Any) -> Any:
    return loads(value) if type(value) is str and value.lstrip()[:1] in ("{", "[") else value


def is_true(value: Any) -> bool:
    """As JMESPath has it, where 0 is true."""
    return not (value is None or value is False or value is ABSENT or value in ("", [], {}))


def check_path(path: str) -> None:
    """A mistyped query would otherwise be taken for a key that no record has."""
    if len(path) > MAX_QUERY:
        raise InputError(f"it is longer than {MAX_QUERY:,} characters")
    if _ONLY_IN_A_QUERY.search(path):
        _query(path)


def _member(data: dict[str, Any], key: str) -> Any:
    if key in data:
        return data[key]
    wanted = bare(key)
    if wanted in data:
        return data[wanted]
    like = [value for name, value in data.items() if bare(name) == wanted]
    if len(like) > 1:
        raise InputError("it is given twice, in two spellings")
    return like[0] if like else ABSENT


@lru_cache(maxsize=4096)
def _parsed(path: str) -> _Node:
    """Keys with points between them need no quotes, whatever signs they hold."""
    if _QUERY_SIGNS.search(path):
        try:
            return _query(path)
        except InputError:
            pass
    steps = [{"type": "field", "value": key, "children": []} for key in path.split(".")]
    return {"type": "subexpression", "children": steps}


def _query(path: str) -> _Node:
    try:
        tree: _Node = jmespath.compile(path).parsed
    except (JMESPathError, RecursionError) as error:
        raise InputError(
            f"it is not a JMESPath query: {str(error).splitlines()[0].rstrip(':')[:150]}"
        ) from None
    nodes = [tree]
    for node in nodes:  # grows as it is walked
        name = node.get("value")
        if node["type"] == "function_expression" and (
            name in _INEXACT or name not in _ExactFunctions.FUNCTION_TABLE
        ):
            raise InputError(f"a query has no function {name}()")
        if node["type"] == "literal" and isinstance(name, float):
            node["value"] = Decimal(repr(name))
        nodes += [child for child in node["children"] if isinstance(child, dict)]
    return tree
