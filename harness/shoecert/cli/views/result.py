"""A whole result, as --verbose shows it."""

from itertools import groupby

from rich.console import Console
from rich.text import Text

from shoecert.core.profile import setting_line
from shoecert.core.reasons import counted
from shoecert.core.result import Cause, Example, Finding, Input, JobRun, Result, RoundCounts, ScenarioCounts
from shoecert.runs.stats import wording

from .console import VERDICT_STYLES, bullets, heading, say, text
from .rounds import cards_text, round_lines
from .shoe_test import show_shoe_test
from .stats import show_statistics

ROUNDS_SHOWN = 10


def show_result(out: Console, result: Result) -> None:
    """The verdict comes last, where the eye is when the output stops."""
    if result.job:
        bullets(out, "Runs", [run_line(run) for run in result.job.runs])
    elif result.statistics:
        show_statistics(out, result.statistics)
        bullets(out, "Rejected", [finding.message for finding in result.findings], most=20)
    elif result.shoe_test is None:
        show_findings(out, result, ROUNDS_SHOWN)
    else:
        bullets(out, "Faults", [finding.message for finding in result.findings], most=20)
        show_shoe_test(out, result.shoe_test, failed=result.verdict == "FAIL")
    for title, lines in (
        ("New scenarios", result.new_scenarios),
        ("The table's last lines on stderr", result.table_stderr),
    ):
        if lines:
            heading(out, title)
            for line in lines.splitlines()[-60:]:
                say(out, line, indent=2)
    if result.profile_lines:
        heading(out, "The rules leave this open. If the operator confirms it, add to the profile:")
        for line in result.profile_lines:
            say(out, line, indent=2)
    elif result.explained_by:
        changes = [setting_line(name, value) for name, value in result.explained_by.items()]
        bullets(out, "Every difference is explained if the table plays by", changes)
    if result.tables and len(result.tables) > 1:
        bullets(
            out, "By table", [f"{name}: {_counts('round', each)}" for name, each in result.tables.items()], 40
        )
    bullets(out, "The profile departs from its rulebook", result.departures)
    bullets(out, "Events to review", result.listed, most=5)
    if result.assumptions:
        heading(out, "Assumed, where the rules are silent")
        say(out, ", ".join(setting_line(name, value) for name, value in result.assumptions.items()), indent=2)
    bullets(out, "Not checked", result.not_checked)
    bullets(out, "Evidence", [describe_input(source) for source in result.evidence], most=8)
    out.print()
    say(out, verdict_line(result))
    if result.job and (apart := wording.apart(result.job.runs)):
        say(out, apart, "bold")


def run_line(run: JobRun) -> str:
    covered = ", and other runs passed what it could not run" if run.made_good else ""
    return f"{run.folder} ({run.basis}): {run.verdict}{covered}"


def describe_input(source: Input) -> str:
    declared = "declared hardware" if source.declared == "hardware" else source.declared
    name = "" if source.name in source.transport else f" {source.name}"
    return f"{source.role}{name}: " + ", ".join(filter(None, (source.protocol, source.transport, declared)))


def _counts(noun: str, tally: RoundCounts | ScenarioCounts) -> str:
    counts = [f"{count:,} {name.replace('_', ' ')}" for name, count in tally if count and name != "total"]
    return counted(tally.total, noun) + (": " if counts else "") + ", ".join(counts)


def verdict_line(result: Result) -> Text:
    tallies = (("scenario", result.scenarios), ("round", result.rounds))
    parts = [_counts(noun, tally) for noun, tally in tallies if tally is not None]
    if result.job:
        covered = len(result.clauses) - len(result.job.uncovered)
        parts.append(
            f"{counted(len(result.job.runs), 'run')}; the table was tried on {covered} of {len(result.clauses)} clauses"
        )
    if result.cards is not None:
        parts.append("cards: " + ", ".join(f"{count:,} {name}" for name, count in result.cards))
    if result.statistics:
        parts += [wording.score(result.statistics), wording.extent(result.statistics)]
    elif result.findings_total:
        parts.append(counted(result.findings_total, "finding"))
    if result.profile:
        parts.append(
            f"profile {result.profile}" + (", which departs from its rulebook" if result.departures else "")
        )
    return Text.assemble((f" {result.verdict} ", VERDICT_STYLES[result.verdict]), " ", text("; ".join(parts)))


def show_findings(out: Console, result: Result, most: int) -> None:
    """A few findings are shown one by one. Many are shown by cause, each with its smallest round."""
    examples = {(example.source, example.round): example for example in result.examples}
    grouped = bool(result.causes) and result.findings_total > most
    shown = [finding for finding in result.findings if not grouped or finding.kind == "scenario"]
    for place, group in groupby(shown[:most], lambda finding: (finding.source, finding.round or "")):
        out.print()
        show_round(out, list(group), examples.get(place))
    for cause in result.causes[:most] if grouped else ():
        heading(out, cause_line(cause))
        show_round(out, [cause.finding], cause.example)
    if grouped and len(result.causes) > most:
        bullets(out, "Other causes", [cause_line(cause) for cause in result.causes[most:]], most=20)
    if result.findings_total > most:
        out.print()
        say(
            out,
            f"That is a sample of {counted(result.findings_total, 'finding')}. --out DIR keeps them all.",
            "dim",
        )


def cause_line(cause: Cause) -> str:
    money = [
        f"{amount} {way}" for amount, way in ((cause.overpaid, "overpaid"), (cause.underpaid, "underpaid"))
    ]
    line = f"{cause.count:,} × {cause.cause}" + (f" ({cause.clause})" if cause.clause else "")
    return ", ".join([line, *(part for part in money if not part.startswith("0 "))])


def show_round(out: Console, findings: list[Finding], example: Example | None) -> None:
    for finding in findings:
        style = "bold yellow" if finding.kind in ("record", "unresolved") else "bold red"
        say(out, Text.assemble((f"{finding.kind}: ", style), text(finding.message)))
    where = findings[0].source + (f", {findings[0].scenario}" if findings[0].scenario else "")
    if example is None:
        say(out, where, "dim", indent=4)
        return
    marked = {finding.seat for finding in findings if finding.card_number is None}
    for line in round_lines(example.record, marked):
        say(out, line, indent=2)
    if example.shoe_read and any(finding.card_number for finding in findings):
        if example.due_order:
            say(out, Text("draw order  ") + cards_text(example.due_order), indent=4)
        say(out, Text("shoe read   ") + cards_text(example.shoe_read), indent=4)
    say(out, where, "dim", indent=4)
