"""Gives codes to the results of shoecert 0.1.0, which stored only sentences. No other module reads wording."""

import re
from typing import Any

from .reasons import Level, Reason

_REASONS = {
    "foreign-capture": r"The capture and the log agree no more than by chance",
    "other-suits": r"Whether the reader or the log has the suits wrong",
    "no-suits": r"Suits: the shoe gives none",
    "scenarios-not-run": r"[0-9,]+ ((more )?scenarios?|items?) not run",
    "rounds-not-played": r"[0-9,]+ planned rounds? never played",
    "rounds-unchecked": r"(Round |[0-9,]+ rounds, from ).*?: (?P<why>.*)\.$",
    "listed-note": r"Round .*? was (?:void after the deal|resettled): (?P<note>.*)",
}
_SCENARIO_REASONS = {
    "the table lacks the capability betting": "no-betting",
    "it was never played": "never-played",
    "the round was void": "void-round",
}


def tells_of_a_stray_line(gap: str) -> bool:
    """A table's journal of 0.1.0 has no mark of its own for a line that nobody asked for."""
    return "that nobody asked for" in gap


def with_codes(result: dict[str, Any]) -> dict[str, Any]:
    inconclusive, not_checked, listed = (
        _list(result.get(key), str) for key in ("inconclusive", "not_checked", "listed")
    )
    reasons = [
        *(_reason(line, "blocking") for line in inconclusive),
        *(_reason(line, "gap") for line in not_checked if line not in inconclusive),
        *(_reason(line, "event") for line in listed),
    ]
    scenarios = [_scenario(each) for each in _list(result.get("scenario_results"), object)]
    return result | {"reasons": reasons, "scenario_results": scenarios}


def _list(value: Any, of: type) -> list[Any]:
    if value is not None and not (isinstance(value, list) and all(isinstance(each, of) for each in value)):
        raise ValueError("a list is expected")
    return value or []


def _reason(text: str, level: Level) -> Reason:
    for code, pattern in _REASONS.items():
        if found := re.match(pattern, text, re.DOTALL):
            return Reason(code=code, level=level, fields=dict(found.groupdict()), text=text)
    return Reason(code="uncoded", level=level, text=text)


def _scenario(scenario: Any) -> Any:
    if not isinstance(scenario, dict) or scenario.get("status") != "not_run":
        return scenario
    why, planned = str(scenario.get("message")), None
    if found := re.fullmatch(r"round (.*?): (.*)", why, re.DOTALL):
        planned, why = found.groups()
    return scenario | {"reason": _SCENARIO_REASONS.get(why, why), "planned_round": planned}
