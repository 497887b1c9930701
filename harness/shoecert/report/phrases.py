"""The parts of a result that the terminal and the report word alike."""

from collections.abc import Iterator

from shoecert.core.reasons import counted
from shoecert.core.result import Cause, Input, Result, RoundCounts, ScenarioCounts
from shoecert.runs.reader.bounds import percent

_ROLES = {
    "log": "Table’s log",
    "shoe": "Card shoe",
    "table": "Table software",
    "engine": "Reference engine",
    "operator": "Operator",
}


def counts_line(noun: str, tally: RoundCounts | ScenarioCounts) -> str:
    counts = [f"{count:,} {name.replace('_', ' ')}" for name, count in tally if count and name != "total"]
    return counted(tally.total, noun) + (": " if counts else "") + ", ".join(counts)


def counts_lines(result: Result) -> Iterator[str]:
    for noun, tally in (("scenario", result.scenarios), ("round", result.rounds)):
        if tally is not None:
            yield counts_line(noun, tally)
    if result.cards is not None:
        yield "cards: " + ", ".join(f"{count:,} {name}" for name, count in result.cards)


def cause_line(cause: Cause) -> str:
    return f"{cause.count:,} × {cause.cause}" + (f" ({cause.clause})" if cause.clause else "")


def error_bound(result: Result) -> str | None:
    """What a shoe test proves of the error rate. Beside a failure it would read as a pass, so there is none."""
    test = result.shoe_test
    if test is None or not test.trials or result.verdict == "FAIL":
        return None
    scope = "" if test.identity_checked else ", for errors that change the counts"
    return f"under {percent(test.error_rate_bound)}, at {test.confidence:.0%} confidence{scope}"


def bound_sentence(result: Result) -> str | None:
    if (test := result.shoe_test) and (bound := error_bound(result)):
        return (
            f"{counted(test.errors, 'error')} in {counted(test.trials, 'card')}: the error rate is {bound}."
        )
    return None


def source_row(source: Input) -> tuple[str, str, str]:
    """What it is, how it was reached, and what it was declared to be."""
    name = None if source.name in source.transport else source.name
    reached = ", ".join(filter(None, (name, source.protocol, source.transport)))
    declared = "declared hardware" if source.declared == "hardware" else source.declared
    return _ROLES[source.role], reached, "built in" if source.role == "engine" else declared
