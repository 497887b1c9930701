"""XML with an element for each record, with or without a root. A broken element does not affect the others."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from .json_document import MAX_DEPTH
from .jsonl import MAX_LINE, TOO_LONG
from .rows import Row

_PROLOGUE = re.compile(r"\ufeff|<\?xml[^<>]*\?>")


class _Parser:
    """Parses inside a root of its own. No entity can be declared there, so none is ever expanded or fetched."""

    def __init__(self, around: list[str]) -> None:
        self._parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
        self._open: list[Element] = []
        self._wrappers = around
        self.depth = 0
        """Within the record that is being read."""
        self._parser.feed("<log>")
        self._root = next(iter(self._parser.read_events()))[-1]

    def records(self, text: str) -> Iterator[dict[str, Any]]:
        self._parser.feed(text)
        if flush := getattr(self._parser, "flush", None):
            flush()  # Newer versions of expat wait for more input.
        for event in self._parser.read_events():
            element = event[-1]
            assert isinstance(element, Element)
            if not self.depth and _name(element.tag) in self._wrappers:
                self._open.append(element) if event[0] == "start" else self._open.pop()
                continue
            self.depth += 1 if event[0] == "start" else -1
            if self.depth > MAX_DEPTH or self.depth < 0:
                raise ParseError(
                    "it is nested too deeply" if self.depth > 0 else "it closes what is not open"
                )
            if not self.depth:
                yield _fields(element)
                holder = self._open[-1] if self._open else self._root
                assert isinstance(holder, Element)
                del holder[:1]


def read_elements(lines: Iterable[tuple[int, str | None]], name: str, around: list[str]) -> Iterator[Row]:
    """`around` names the elements that enclose the records. A line that is too long is None."""
    parser, began, size, broken = _Parser(around), 0, 0, False
    for number, line in lines:
        if not parser.depth:
            began, size = number, 0
        try:
            if line is None or (size := size + len(line)) > MAX_LINE:
                raise ParseError(TOO_LONG)
            line = _PROLOGUE.sub("", line)
            if broken and line.strip() in [f"</{each}>" for each in around]:
                continue
            if not parser.depth and line.lstrip()[:1] == "{":
                raise ParseError("it is not XML")
            for data in parser.records(line):
                yield Row(f"{name}:{began}", data)
                began, size = number, 0
        except (ParseError, UnicodeError) as error:
            why = str(error).partition(": line")[0]
            yield Row(f"{name}:{began}", None, f"it cannot be read as XML ({why})")
            parser, broken = _Parser(around), True
    try:
        list(parser.records("<end/>" if parser.depth else "<!---->"))
        cut = parser.depth > 0
    except ParseError:
        cut = True
    if cut:
        yield Row(f"{name}:{began}", None, "it is cut off before its end")


def _fields(element: Element) -> dict[str, Any]:
    """Its `tag`, its `text`, its attributes, and its children by name. Several of one name are a list."""
    children: dict[str, list[Any]] = {}
    for child in element:
        plain = not (child.attrib or len(child))
        children.setdefault(_name(child.tag), []).append(
            (child.text or "").strip() if plain else _fields(child)
        )
    fields: dict[str, Any] = {name: found if found[1:] else found[0] for name, found in children.items()}
    fields |= {_name(key): value for key, value in element.attrib.items()}
    return {"text": (element.text or "").strip()} | fields | {"tag": _name(element.tag)}


def _name(qualified: str) -> str:
    return qualified.rpartition("}")[2]
