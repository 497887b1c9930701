"""Stands "Player 1", "Player 2" and so on in for player ids."""

import re
from collections.abc import Mapping
from typing import Any

from shoecert.core.reasons import Reason
from shoecert.core.result import Cause, Example, Finding, Result

WITHHELD = "(text withheld)"
_QUOTED = re.compile(r"""(?<!\w)(['"]).*\1(?!\w)|(?<!\w)['"].*""", re.DOTALL)


class Pseudonyms:
    """Numbers players in the order in which they are met. With `hide` false it changes nothing."""

    def __init__(self, hide: bool = True) -> None:
        self.hide = hide
        self._names: dict[str, str] = {}

    def meet(self, *results: Result) -> "Pseudonyms":
        """Number the players of the rounds that results keep, so that every view of a run agrees."""
        for result in results if self.hide else ():
            for example in (*result.examples, *(cause.example for cause in result.symptoms)):
                if example:
                    self.record(example.record)
        return self

    def name(self, player: str) -> str:
        return self._names.setdefault(player, f"Player {len(self._names) + 1}") if self.hide else player

    def record(self, record: Mapping[str, Any]) -> dict[str, Any]:
        """A round in the log's format. The reason for a void or a resettlement may name anyone, so it goes."""
        if not self.hide:
            return dict(record)
        reasons = {key: WITHHELD for key in ("void", "resettled") if key in record}
        return {key: self._renamed(key, value) for key, value in record.items()} | reasons

    def finding(self, finding: Finding) -> Finding:
        """A `wallet` finding quotes its player's id, and a `record` finding any part of the damaged record."""
        if not self.hide or finding.kind not in ("record", "wallet"):
            return finding
        return finding.model_copy(update={"message": _QUOTED.sub(WITHHELD, finding.message)})

    def result(self, result: Result) -> Result:
        """A copy to show, with no player id and none of the free text that could hold one."""
        if not self.hide:
            return result
        hidden = {
            "examples": [self._example(example) for example in result.examples],
            "causes": [self._cause(cause) for cause in result.causes],
            "findings": [self.finding(finding) for finding in result.findings],
            "reasons": [_without_note(reason) for reason in result.reasons],
            "table_stderr": result.table_stderr and WITHHELD,
        }
        return result.model_copy(update=hidden)

    def _cause(self, cause: Cause) -> Cause:
        hidden = {
            "finding": self.finding(cause.finding),
            "example": cause.example and self._example(cause.example),
            "symptoms": [self._cause(symptom) for symptom in cause.symptoms],
        }
        return cause.model_copy(update=hidden)

    def _example(self, example: Example) -> Example:
        return example.model_copy(update={"record": self.record(example.record)})

    def _renamed(self, key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {inner: self._renamed(inner, each) for inner, each in value.items()}
        if isinstance(value, list):
            return [self._renamed(key, each) for each in value]
        if key == "outside_rules":
            return WITHHELD
        return self.name(str(value)) if key == "player" and value is not None else value


def _without_note(reason: Reason) -> Reason:
    if not (note := reason.fields.get("note")):
        return reason
    return reason.model_copy(update={"text": reason.text.removesuffix(str(note)) + WITHHELD, "fields": {}})
