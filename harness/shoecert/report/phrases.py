"""The parts of a result that the terminal and the report word alike."""

from collections.abc import Iterator, Sequence

from shoecert.core.profile import settings_line
from shoecert.core.reasons import counted
from shoecert.core.result import Cause, Input, JobRun, Result, RoundCounts, ScenarioCounts, WagerCounts
from shoecert.core.sums import Sum
from shoecert.judge.notable_events import BEHIND_UNCHECKED, SIDE_BETS_UNCHECKED
from shoecert.judge.verdict import UNPROVEN_KINDS
from shoecert.runs.reader.bounds import percent
from shoecert_drivers.logs.records import BET_BEHIND

_ROLES = {
    "log": "Table’s log",
    "ledger": "Wallet’s ledger",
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


def partial_line(result: Result | JobRun) -> str | None:
    """What kind of audit a partial log allowed."""
    lacks = result.log_lacks or ()
    if "money" in lacks:
        return f"cards and dealer only, as the log has no {' and no '.join(lacks)}"
    return "decisions implied by the cards, as the log has none" if lacks else None


def wagers_line(result: Result) -> str | None:
    """What was checked beyond the main game, where the rounds hold more than that."""
    checked = {name: each.right + each.wrong for name, each in (result.wagers or {}).items()}
    behind = checked.pop(BET_BEHIND, 0)
    done = [counted(sum(checked.values()), "side bet")] * any(checked.values())
    done += [f"{counted(behind, 'bet')} behind"] * bool(behind)
    left = [
        what
        for what, reason in (("side bets", SIDE_BETS_UNCHECKED), ("bets behind", BEHIND_UNCHECKED))
        if result.has(reason)
    ]
    if left and not done and (not checked or result.has(SIDE_BETS_UNCHECKED)):
        return "main game only"
    said = [f"{' and '.join(done)} checked"] * bool(done) + [f"{' and '.join(left)} not checked"] * bool(left)
    return ", ".join(said) or None


def wager_counts(counts: WagerCounts) -> str:
    if not counts.right + counts.wrong:
        return "None was checked"
    return f"{counts.right + counts.wrong:,} checked: {counts.right:,} right, {counts.wrong:,} wrong"


def chance(share: float) -> str:
    return f"1 in {1 / share:,.{2 if share > 0.001 else 0}f}" if share else "never"


def cause_line(cause: Cause) -> str:
    line = f"{cause.count or cause.hidden:,} × {cause.cause}" + (
        f" ({cited})" if (cited := clauses(cause)) else ""
    )
    return ", ".join([line, *cause_notes(cause)])


def amount_in(amount: str, currency: str | None) -> str:
    return f"{amount} {currency}" if currency else amount


def sums_line(sums: Sequence[Sum]) -> str:
    ways = ((money, way, getattr(money, way)) for money in sums for way in ("overpaid", "underpaid"))
    return ", ".join(f"{amount_in(paid, money.currency)} {way}" for money, way, paid in ways if paid != "0")


def clauses(cause: Cause) -> str:
    return ", ".join(sorted({each.clause for each in cause.symptoms or [cause] if each.clause}))


def cause_notes(cause: Cause) -> Iterator[str]:
    """The setting behind a cause, unless its words name it, and the setting that hid it."""
    if cause.explained_by and not cause.symptoms:
        yield f"as if {settings_line(cause.explained_by)}"
    if cause.hidden:
        more = f"and {cause.hidden:,} more " if cause.count else ""
        yield f"{more}hidden by {settings_line(cause.hidden_by)}"


def partly_explained(result: Result) -> str | None:
    if not result.partly_explained_by:
        return None
    # The settings include any other reading that fits.
    explained = sum(each.count for each in result.causes if each.explained_by or each.kind == "unresolved")
    others = sum(not cause.explained_by and cause.kind not in UNPROVEN_KINDS for cause in result.causes)
    rest = (
        f"No setting was found for {counted(others, 'other cause')}."
        if others
        else "It does not fit every round."
    )
    return (
        f"{explained:,} of {counted(result.findings_total, 'finding')} {'is' if explained == 1 else 'are'} "
        f"explained if the table plays by {settings_line(result.partly_explained_by)}. {rest}"
    )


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
    real = "declared real" if source.role == "table" else "declared hardware"
    declared = real if source.declared == "hardware" else source.declared
    return _ROLES[source.role], reached, "built in" if source.role == "engine" else declared
