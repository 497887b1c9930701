"""Page one. Its lists share a fixed number of lines, so that it never runs onto a second sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from shoecert.core.reasons import counted
from shoecert.core.sums import Sum
from shoecert.judge.verdict import UNPROVEN_KINDS
from shoecert.runs.stats import wording
from shoecert_drivers.text import printable

from .phrases import amount_in, cause_line, counts_lines, partial_line, source_row, wagers_line
from .shoes import shoe_counts, shoe_line, shoe_name
from .size_limits import Cut, clipped
from .subject import Subject
from .summaries import ClauseRow, money

_LINES, _LINE_LENGTH, _LINES_AN_ITEM = 26, 112, 3
_CLAUSES_A_LINE, _SPARE_LINES = 7, 3
_FEWEST_CAUSE_LINES, _MOST_CAUSE_LINES = 2, 6
_DEPARTURE_LINES, _HEADING_LINES, _EVIDENCE_ROWS = 2, 3, 6
_CURRENCY_LINES, _SHOE_ROWS = 4, 10
_NO_CLAUSE = ", so it counts toward no clause"


class Line(NamedTuple):
    text: str
    height: int
    """In print it is held to this many lines, however wide its letters are."""


@dataclass(frozen=True)
class Cover:
    figures: list[str]
    causes: Cut[Line]
    departures: Cut[Line]
    evidence: Cut[tuple[str, str, str]]
    not_checked: Cut[Line]
    clauses: list[ClauseRow]
    """Empty if the rest leaves no lines for them."""
    spaced: bool
    """Whether there are lines to spare for wider gaps."""


def cover_of(subject: Subject) -> Cover:
    result, numbers, causes = subject.result, list(figures(subject)), list(_causes(subject))
    departures = _fitted(result.departures, _DEPARTURE_LINES)
    rows: list[tuple[str, str, str]] = [
        (f"{number}. {part.title}", _evidence_of(part), part.result.verdict)
        for number, part in enumerate(subject.parts, 1)
    ]
    most = _EVIDENCE_ROWS
    if result.job and subject.shoes_alone:
        rows, most = (
            [(shoe_name(each), shoe_line(each), each.outcome) for each in result.job.shoes],
            _SHOE_ROWS,
        )
    rows = rows or [
        source_row(each) for each in sorted(result.evidence, key=lambda each: each.role in ("log", "ledger"))
    ]
    evidence = Cut(rows[:most], len(rows[most:]))
    headings = _HEADING_LINES * (bool(result.departures) + bool(causes))
    left = _LINES - headings - len(numbers) - _height(departures) - len(evidence.shown)
    # What was not checked comes before all but the first causes.
    not_checked = _fitted(result.not_checked, left - _height(_fitted(causes, _FEWEST_CAUSE_LINES)))
    found = _fitted(causes, min(left - _height(not_checked), _MOST_CAUSE_LINES))
    left -= _height(not_checked) + _height(found)
    clauses = subject.clauses
    needed = _HEADING_LINES + ceil(len(clauses) / _CLAUSES_A_LINE)
    clauses, left = (clauses, left - needed) if clauses and needed <= left else ([], left)
    return Cover(numbers, found, departures, evidence, not_checked, clauses, left >= _SPARE_LINES)


def _evidence_of(part: Subject) -> str:
    evidence = part.evidence + _NO_CLAUSE * part.certifies_nothing
    return "; ".join(filter(None, [part.shoe, partial_line(part.result), evidence]))


def _height(lines: Cut[Line]) -> int:
    return sum(line.height for line in lines.shown)


def _fitted(texts: Sequence[str], lines: int) -> Cut[Line]:
    shown: list[Line] = []
    for text in texts:
        height = min(len(printable(text[:1000])) // _LINE_LENGTH + 1, _LINES_AN_ITEM)
        if height > lines and shown:
            break
        height = min(height, lines)
        shown.append(Line(clipped(text, height * _LINE_LENGTH), height))
        lines -= height
    return Cut(shown, len(texts) - len(shown))


def _causes(subject: Subject) -> Iterator[str]:
    for number, each in enumerate(subject.parts or [subject], 1):
        run = f"Run {number}{f' ({each.shoe})' if each.shoe else ''}: " * bool(subject.parts)
        result = each.result
        causes = [cause for cause in result.causes if cause.kind not in UNPROVEN_KINDS]
        for cause in causes:
            yield run + cause_line(cause)
        if not causes:
            yield from (
                run + finding.message for finding in result.findings if finding.kind not in UNPROVEN_KINDS
            )


def figures(subject: Subject) -> Iterator[str]:
    result = subject.result
    yield from map(str.capitalize, counts_lines(result))
    if result.job and subject.shoes_alone:
        yield from shoe_counts(result.job.shoes)
    if partial := partial_line(result):
        yield partial.capitalize()
    currencies = [*dict.fromkeys(code for each in subject.results for code in each.currencies or ())]
    beyond = [wagers_line(result), f"amounts in {', '.join(currencies)}" * bool(currencies)]
    if line := "; ".join(filter(None, beyond)):
        yield line[0].upper() + line[1:]
    if statuses := [row.status for row in subject.clauses]:
        passed, failed = statuses.count("Passed"), statuses.count("Failed")
        bare = "with no evidence from the table" if result.job else "with no evidence"
        yield (
            f"{counted(len(statuses), 'clause')}: {passed:,} passed, {failed:,} failed, "
            f"{len(statuses) - passed - failed:,} {bare}"
        )
    if result.statistics:
        yield from (say(result.statistics) for say in (wording.score, wording.extent, wording.return_line))
    elif result.findings_total:
        yield from _findings_and_sums(counted(result.findings_total, "finding"), money(*subject.results))
    if result.dealing and (remarks := result.dealing.remarks):
        yield f"{counted(len(remarks), 'remark')} on how the dealers differ, apart from the verdict"


def _findings_and_sums(findings: str, sums: Sequence[Sum]) -> Iterator[str]:
    """A line for each currency, since one line would cut an amount short."""
    paid = [
        f"{amount_in(each.overpaid, each.currency)} overpaid, {amount_in(each.underpaid, each.currency)} underpaid"
        for each in sums
    ]
    if len(paid) < 2:
        yield ": ".join([findings, *paid])
        return
    first = f", of which these are the first {_CURRENCY_LINES}" * (len(paid) > _CURRENCY_LINES)
    yield f"{findings}, with sums in {len(paid):,} currencies{first}"
    yield from paid[:_CURRENCY_LINES]
