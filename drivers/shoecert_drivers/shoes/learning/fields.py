"""Describes what stands around a code, or in a heartbeat, as parts of a pattern and of a template."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

_NUMBERS = {"d": "[0-9]", "X": "[0-9A-F]", "x": "[0-9a-f]"}
"""By their letter in a template."""
_DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d|\d\d[-/.]\d\d[-/.]\d{2,4}")
_RUNS_ON = re.compile(r"\d\d:\d\d(?::\d\d)?(?:[.,]\d+)?|\d+\.\d+|\d+")
"""Times and numbers, whose first digits change later than two decks can show."""
_LARGEST_STEP = 8
"""Heartbeats may take numbers between two cards."""


@dataclass(frozen=True)
class Field:
    values: Sequence[str]
    """One from each message."""
    kind: str = ""
    """A number's letter in a template, `c` for any characters, or empty for a constant."""

    @property
    def varies(self) -> bool:
        return len(set(self.values)) > 1

    @property
    def widths(self) -> tuple[int, int]:
        return min(map(len, self.values)), max(map(len, self.values))

    @property
    def counts(self) -> bool:
        """Whether it goes up by a small step with each message, wrapping at its highest value."""
        if not self.varies or not all(self.values) or (self.kind == "c" and self.widths != (1, 1)):
            return False
        base = 10 if self.kind == "d" else 16
        numbers = [ord(value) if self.kind == "c" else int(value, base) for value in self.values]
        span = max(numbers) - min(numbers) + 1
        largest = min(_LARGEST_STEP, max(span // 2, 1))
        steps = [(later - earlier) % span for earlier, later in pairwise(numbers)]
        return steps.count(0) <= 1 and sum(step <= largest for step in steps) >= 0.85 * len(steps)

    def pattern(self, *, exact: bool = False) -> str:
        """A number may gain digits, unless only its `exact` width parts it from its neighbour."""
        if not self.kind:
            return literal(self.values[0])
        least, most = self.widths
        if self.kind == "c":
            return any_characters(least, most)
        return _NUMBERS[self.kind] + (f"{{{most}}}" if exact and least == most else "+")

    def template(self, *, as_sequence: bool = False) -> str:
        if not as_sequence:
            return "".join(_escaped(each) if each in "\\{" else _plain(each) for each in self.values[-1])
        least, most = self.widths
        width = f"0{most}" if 1 < least == most < 10 else ""
        return f"{{sequence:{width}{self.kind}}}"


def any_characters(least: int, most: int) -> str:
    if least < most:
        return f".{{{least},{most}}}"
    return "." * most if most <= 2 else f".{{{most}}}"


def literal(text: str) -> str:
    return "".join(f"\\{each}" if each in r"\.^$*+?()[]{}|" else _plain(each) for each in text)


def _plain(character: str) -> str:
    is_plain = character.isprintable() and not "\x7f" < character <= "\xff"
    return character if is_plain else _escaped(character)


def _escaped(character: str) -> str:
    return f"\\x{ord(character):02X}" if character <= "\xff" else character.encode("unicode_escape").decode()


def fields_of(values: Sequence[str], *, high_bytes: bool = True) -> list[Field]:
    """With `high_bytes`, a zero beside a one-byte counter is taken for the rest of that counter."""
    if len(set(map(len, values))) == 1:
        return _by_column(values, high_bytes)
    for mark in values[0]:
        if not mark.isdigit() and len({value.count(mark) for value in values}) == 1:
            before, marks, after = zip(*(value.partition(mark) for value in values), strict=True)
            left, right = (fields_of(side, high_bytes=high_bytes) for side in (before, after))
            return [*left, Field(marks), *right]
    return [Field(values, _kind(values))]


def _kind(values: Sequence[str]) -> str:
    text = "".join(values)
    numbers = (kind for kind, digit in _NUMBERS.items() if re.fullmatch(f"{digit}+", text))
    return next(numbers, "c") if all(values) else "c"


def _by_column(values: Sequence[str], high_bytes: bool) -> list[Field]:
    first, columns = values[0], [Field(column, "c") for column in zip(*values, strict=True)]
    kinds = {at: _kind(column.values) for at, column in enumerate(columns) if column.varies}
    numeric = {at for at, kind in kinds.items() if kind != "c"}
    binary = set(kinds) - numeric
    for at in sorted(binary):
        if high_bytes and _rises(columns[at].values) and not wraps(columns[at].values):
            binary |= {
                near for near in (at - 1, at + 1) if near not in kinds and first[near : near + 1] == "\0"
            }
    # A hex number has an even count of digits, and its first may be a letter that has not changed yet.
    numeric |= _first_hex_digits(first, kinds)
    runs = [run for run in _RUNS_ON.finditer(first) if _touches(run, numeric)]
    for run in (*runs, *_DATE.finditer(first)):
        numeric |= {at for at in range(*run.span()) if first[at].isdigit() and at not in binary}
    fields = []
    for _, group in groupby(range(len(first)), lambda at: (at in numeric, at in binary and at + 1)):
        places = list(group)
        part = [value[places[0] : places[-1] + 1] for value in values]
        fields.append(Field(part, _kind(part) if places[0] in numeric else "c" * (places[0] in binary)))
    return fields


def wraps(values: Sequence[str]) -> bool:
    """Whether a byte has gone from its highest values to its lowest, more often than one restart explains."""
    falls = [ord(earlier) - ord(later) for earlier, later in pairwise(values) if later < earlier]
    return len(falls) > 1 or max(falls, default=0) >= 256 - _LARGEST_STEP


def _rises(values: Sequence[str]) -> bool:
    return 2 * sum(earlier < later for earlier, later in pairwise(values)) >= len(values)


def _first_hex_digits(text: str, kinds: dict[int, str]) -> set[int]:
    lettered = {at for at, kind in kinds.items() if kind in "Xx"}
    runs = [run for run in re.finditer("[0-9A-F]+|[0-9a-f]+", text) if lettered & set(range(*run.span()))]
    return {at for run in runs for at in range(run.start() + len(run[0]) % 2, run.end())}


def _touches(run: re.Match[str], places: set[int]) -> bool:
    """Digits straight before a number that varies are part of it."""
    return not places.isdisjoint(range(run.start(), run.end() + 1))
