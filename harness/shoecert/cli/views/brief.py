"""A result on one screen: the causes, what was not checked, the verdict and the next step."""

from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text

from shoecert.core.dealing import Dealing
from shoecert.core.profile import settings_line
from shoecert.core.result import Result
from shoecert.judge.verdict import UNPROVEN_KINDS
from shoecert.report.phrases import bound_sentence, partly_explained
from shoecert.runs.stats import wording

from .console import say, text
from .dealers import brief_table
from .result import by_cause, cause_line, run_line, verdict_line

LINES = 20
"""A terminal of 24 lines also holds the command, the place of the evidence and the next prompt."""
_WIDTH = 80
_FINDINGS_ONE_BY_ONE = 4
_LINES_AN_ITEM = 3
_DEALERS_SHARE = 0.45


def show_brief(out: Console, result: Result, lines: int = LINES, *, next_step: bool = True) -> None:
    """The verdict comes near the end, where the eye is when the output stops."""
    screen = _Screen(out)
    verdict, ending = verdict_line(result), [*_conditions(result), *(_next_step(result) if next_step else ())]
    lines -= 1 + screen.height(verdict.plain, 0) + sum(screen.height(line, 0) for line in ending)
    gaps = [each.text for each in result.reasons_at("blocking", "gap", "routine")]
    found = list(_found(result, examples=True))
    spare = lines - screen.needed(gaps) - screen.needed(found)
    dealers, remarks = screen.dealers(result.dealing, max(spare, int(lines * _DEALERS_SHARE)))
    lines -= len(dealers) + screen.needed(remarks) - bool(remarks)
    # Each list is sure of half of the lines, and takes what the other does not need.
    room = lines - min(screen.needed(gaps), lines // 2)
    if screen.needed(found) > room:
        # One cause's example must not push another cause off the screen.
        found = list(_found(result, examples=False))
    lines -= screen.section("Found", found, room)
    for row in dealers:
        out.print(row, soft_wrap=True)
    screen.items(remarks)
    screen.section("Not checked", gaps, lines)
    out.print()
    say(out, verdict)
    for line in ending:
        say(out, screen.clipped(line))


def show_check(out: Console, result: Result, lines: int) -> None:
    """For `shoe check`, which ends in its own answer. That gives the first reason against an unproven shoe."""
    screen = _Screen(out)
    ending = [verdict_line(result), *map(text, _conditions(result))]
    found = [finding.message for finding in result.findings]
    if result.verdict == "PASS":
        found += filter(None, [bound_sentence(result)])
    gaps = [each.text for each in result.reasons_at("blocking", "gap", "routine")]
    gaps = gaps[result.verdict == "INCONCLUSIVE" :]
    lines -= 1 + sum(screen.height(line.plain, 0) for line in ending)
    lines -= screen.section("Found", found, lines - min(screen.needed(gaps), lines // 2))
    screen.section("Not checked", gaps, lines)
    out.print()
    for line in ending:
        say(out, line)


def _found(result: Result, *, examples: bool) -> Iterator[str]:
    if result.job:
        yield from map(
            run_line, sorted(result.job.runs, key=lambda run: (run.verdict != "FAIL", run.verdict == "PASS"))
        )
    elif by_cause(result, _FINDINGS_ONE_BY_ONE):
        # The screen has room for few, and a hidden defect is in no list of findings.
        for cause in (*result.causes[:1], *sorted(result.causes[1:], key=lambda cause: cause.count > 0)):
            yield f"{cause_line(cause)}." + f" {cause.finding.message}" * examples
        yield from (finding.message for finding in result.findings if finding.kind == "scenario")
    else:
        for finding in sorted(result.findings, key=lambda finding: finding.kind in UNPROVEN_KINDS):
            located = result.rounds and finding.kind != "record"
            yield f"{finding.message} See {finding.source}." if located else finding.message
    if result.statistics and result.statistics.returns:
        yield wording.return_line(result.statistics)
        yield from wording.side_bet_lines(result.statistics)
    if sentence := bound_sentence(result):
        yield sentence


def _conditions(result: Result) -> Iterator[str]:
    """What a reader must know before relying on the verdict."""
    if any(source.declared == "emulator" and source.role != "engine" for source in result.evidence):
        yield "Some or all of the evidence is from an emulator."
    if result.departures:
        yield f"Departures: {'; '.join(result.departures)}"
    if result.explained_by and not result.profile_lines:
        yield f"Every difference is explained if the table plays by {settings_line(result.explained_by)}."
    if sentence := partly_explained(result):
        yield sentence


def _next_step(result: Result) -> Iterator[str]:
    steps = [reason.next_step for reason in result.reasons_at("blocking") if reason.next_step]
    if result.profile_lines:
        yield f"Next: if the table's maker confirms it, add to the profile: {', '.join(result.profile_lines)}"
    elif result.verdict == "FAIL":
        yield "Next: see the findings with --verbose or in the report, then fix and retest."
    elif steps:
        yield f"Next: {steps[0]}"
    elif result.verdict == "INCONCLUSIVE":
        yield "Next: settle the first point under Not checked, and run again. --verbose says more."
    else:
        yield "--verbose lists what was assumed, and all that was not checked."


class _Screen:
    """Counts lines as the terminal wraps them. A pipe gets what a terminal of 80 columns would."""

    def __init__(self, out: Console) -> None:
        self._out = out
        self._width = max(out.width if out.is_terminal else _WIDTH, 40)

    def clipped(self, line: str) -> str:
        most = (self._width - 10) * _LINES_AN_ITEM
        return line if len(line) <= most else f"{line[:most].rsplit(' ', 1)[0]} …"

    def height(self, line: str, indent: int = 4) -> int:
        return len(text(self.clipped(line)).wrap(self._out, self._width - indent))

    def needed(self, items: Sequence[str]) -> int:
        return bool(items) + sum(self.height(f"- {item}") for item in items[:LINES])

    def dealers(self, dealing: Dealing | None, lines: int) -> tuple[list[Text], list[str]]:
        """The table, in the lines that its remarks leave. They come first, since no finding says what they do."""
        if dealing is None:
            return [], []
        remarks = dealing.remarks[:LINES]
        while self.needed(remarks) > lines and len(remarks) > 1:
            remarks.pop()
        table = brief_table(dealing, lines - self.needed(remarks) + bool(remarks))
        return table or [text("Dealers (more with --verbose)", "bold")] * bool(remarks), remarks

    def items(self, items: Sequence[str]) -> None:
        for item in items:
            say(self._out, self.clipped(f"- {item}"), indent=2)

    def section(self, title: str, items: Sequence[str], lines: int) -> int:
        """Shows the first item, and as many more as fit. Gives the number of lines that it took."""
        if not items:
            return 0
        shown = 1
        while shown < len(items) and self.needed(items[: shown + 1]) <= lines:
            shown += 1
        more = f" ({len(items) - shown:,} more with --verbose)" if shown < len(items) else ""
        say(self._out, text(title, "bold") + text(more))
        self.items(items[:shown])
        return self.needed(items[:shown])
