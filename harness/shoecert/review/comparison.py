"""How a stored result differs from one that was worked out again. Findings are never compared by wording."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from shoecert.core.result import FINDINGS_IN_RESULT, Finding, Result
from shoecert.evidence.manifest import RESULT

_WORDING = {"message", "cause"}
_COMPARED_ALWAYS = ("verdict", "command", "rounds", "scenarios", "cards", "returns", "findings_total")
"""What every release must agree on. The rest of a result describes these, and may grow or be reworded."""

_PLACE = ("table", "shoe", "round", "seat", "hand", "kind", "clause", "source", "card_number", "position")
_EXACT_VALUES = ("payout", "stake")
"""The kinds whose expected and observed values are amounts. Elsewhere they may be phrases."""


def result_differences(stored: Result, again: Result, *, same_build: bool) -> Iterator[str]:
    said, found = (_without_wording(result.model_dump(exclude={"findings"})) for result in (stored, again))
    for key in said if same_build else _COMPARED_ALWAYS:
        if said[key] != found[key]:
            yield _told(key, said[key], found[key])
    # 0.1.0 kept none after the first 1,000.
    kept = again.findings if same_build else again.findings[: max(len(stored.findings), FINDINGS_IN_RESULT)]
    yield from finding_differences(RESULT, stored.findings, kept, same_build=same_build)


def finding_differences(
    name: str, stored: Iterable[Finding], again: Iterable[Finding], *, same_build: bool
) -> Iterator[str]:
    """The first only: one finding more or less shifts all the later ones."""
    for number, (said, found) in enumerate(zip_longest(stored, again), 1):
        if said is None or found is None or _structure(said, same_build) != _structure(found, same_build):
            said_text, found_text = (_summary(each) for each in (said, found))
            yield f"Finding {number:,} in {name} is {said_text}, and the inputs give {found_text}."
            return


def _structure(finding: Finding, same_build: bool) -> object:
    if same_build:
        return {name: value for name, value in vars(finding).items() if name not in _WORDING}
    values = (finding.expected, finding.observed) if finding.kind in _EXACT_VALUES else ()
    return [getattr(finding, name) for name in _PLACE], values


def _summary(finding: Finding | None) -> str:
    if finding is None:
        return "none"
    fields = (
        f"{name} {value}" for name, value in finding if value not in (None, "") and name not in _WORDING
    )
    return f"({', '.join(fields)[:400]})"


def _without_wording(part: Any) -> Any:
    if isinstance(part, dict):
        # A table or a dealer may be named anything, and its counts are no wording.
        return {
            k: _without_wording(v) for k, v in part.items() if k not in _WORDING or not isinstance(v, str)
        }
    return [_without_wording(each) for each in part] if isinstance(part, list | tuple) else part


def _told(key: str, said: object, found: object) -> str:
    if len(f"{said}{found}") > 240:
        return f'"{key}" in {RESULT} is not what the inputs give.'
    return f'"{key}" in {RESULT} is {said}, and the inputs give {found}.'
