"""A whole result, as --verbose shows it."""

from itertools import groupby

from rich.console import Console
from rich.text import Text

from shoecert.core.profile import setting_line, settings_line
from shoecert.core.reasons import counted
from shoecert.core.result import Cause, Example, Finding, Input, JobRun, Result, ShoeTest
from shoecert.core.statistics import Group, Outcome, SideBetFigures, Statistics
from shoecert.judge.verdict import UNPROVEN_KINDS
from shoecert.report import phrases
from shoecert.runs.reader.bounds import percent
from shoecert.runs.stats import wording

from .console import badge, bullets, heading, say, table, text
from .dealers import show_dealing
from .rounds import cards_text, round_lines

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
        _show_shoe_test(out, result, result.shoe_test)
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
    if sentence := phrases.partly_explained(result):
        out.print()
        say(out, sentence)
    if result.tables and len(result.tables) > 1:
        tables = [f"{name}: {phrases.counts_line('round', each)}" for name, each in result.tables.items()]
        bullets(out, "By table", tables, 40)
    if result.dealing:
        show_dealing(out, result.dealing)
    wagers = [f"{name}: {phrases.wager_counts(each)}" for name, each in (result.wagers or {}).items()]
    bullets(out, "Side bets and bets behind", wagers, len(wagers))
    if result.currencies:
        bullets(
            out, "Currencies", [f"{code}: {counted(n, 'round')}" for code, n in result.currencies.items()], 40
        )
    bullets(out, "The profile departs from its rulebook", result.departures)
    bullets(out, "Events to review", result.listed, most=5)
    if result.assumptions:
        heading(out, "Assumed, where the rules are silent")
        say(out, settings_line(result.assumptions), indent=2)
    bullets(out, "Not checked", result.not_checked)
    bullets(out, "Evidence", [describe_input(source) for source in result.evidence], most=8)
    out.print()
    say(out, verdict_line(result))


def _show_shoe_test(out: Console, result: Result, test: ShoeTest) -> None:
    confused = [f"{each.card} read as {each.read_as}: {each.count}" for each in test.confusions]
    bullets(out, "Cards that get confused", confused, most=12)
    errors = [
        f"{each.kind} after card {each.after_card}: {each.text}"
        + f" ({each.count:,} times)" * (each.count > 1)
        for each in test.link_errors
    ]
    bullets(out, "Link errors and alarms", errors, most=12)
    if sentence := phrases.bound_sentence(result):
        heading(out, "What this proves")
        say(out, sentence, indent=2)
    if test.max_error_rate is not None and result.verdict != "FAIL":
        say(out, f"Under {percent(test.max_error_rate)} takes {test.reads_needed:,} reads.", indent=2)


def run_line(run: JobRun) -> str:
    if run.basis == "theory":
        return f"{run.folder}: the return of each wager, worked out from the rules"
    covered = ", and other runs passed what it could not run" if run.made_good else ""
    return "; ".join(
        filter(None, [f"{run.folder} ({run.basis}): {run.verdict}{covered}", phrases.partial_line(run)])
    )


def describe_input(source: Input) -> str:
    what, reached, declared = phrases.source_row(source)
    return f"{what}: {reached}, {declared}"


def verdict_line(result: Result) -> Text:
    parts = list(phrases.counts_lines(result))
    parts += filter(None, [phrases.partial_line(result), phrases.wagers_line(result)])
    if result.job:
        covered = sum(bool(each.passed + each.failed) for each in result.clauses.values())
        parts.append(
            f"{counted(len(result.job.runs), 'run')}; the table was tried on {covered} of {len(result.clauses)} clauses"
        )
    if result.statistics:
        parts += [wording.score(result.statistics), wording.extent(result.statistics)]
    elif result.findings_total:
        parts.append(counted(result.findings_total, "finding"))
    if result.profile:
        parts.append(
            f"profile {result.profile}" + (", which departs from its rulebook" if result.departures else "")
        )
    return badge(result.verdict, result.verdict, "; ".join(parts))


def show_findings(out: Console, result: Result, most: int) -> None:
    """A few findings are shown one by one. Many are shown by cause, each with its smallest round."""
    examples = {(example.source, example.round): example for example in result.examples}
    grouped = by_cause(result, most)
    shown = [finding for finding in result.findings if not grouped or finding.kind == "scenario"]
    for place, group in groupby(shown[:most], lambda finding: (finding.source, finding.round or "")):
        out.print()
        _show_round(out, list(group), examples.get(place))
    for cause in result.causes[:most] if grouped else ():
        heading(out, cause_line(cause))
        for symptom in cause.symptoms[:most]:
            say(out, f"- {cause_line(symptom)}", "dim", 2)
        if len(cause.symptoms) > most:
            say(out, f"- and {len(cause.symptoms) - most:,} more", "dim", 2)
        _show_round(out, [cause.finding], cause.example)
    if grouped and len(result.causes) > most:
        bullets(out, "Other causes", [cause_line(cause) for cause in result.causes[most:]], most=20)
    if result.findings_total > most:
        out.print()
        say(
            out,
            f"That is a sample of {counted(result.findings_total, 'finding')}. --out DIR keeps them all.",
            "dim",
        )


def by_cause(result: Result, most: int) -> bool:
    """Whether findings are too many to show one by one, or would leave out what their causes say."""
    return any(result.findings_total > most or cause.hidden or cause.symptoms for cause in result.causes)


def cause_line(cause: Cause) -> str:
    return ", ".join(filter(None, [phrases.cause_line(cause), phrases.sums_line(cause.money)]))


def _show_round(out: Console, findings: list[Finding], example: Example | None) -> None:
    for finding in findings:
        style = "bold yellow" if finding.kind in UNPROVEN_KINDS else "bold red"
        say(out, Text.assemble((f"{finding.kind}: ", style), text(finding.message)))
    where = findings[0].source + (f", {findings[0].scenario}" if findings[0].scenario else "")
    if example is None:
        say(out, where, "dim", indent=4)
        return
    marked = [finding for finding in findings if finding.card_number is None]
    for line in round_lines(example.record, marked, example.covered):
        say(out, line, indent=2)
    if example.shoe_read and any(finding.card_number for finding in findings):
        if example.due_order:
            say(out, Text("draw order  ") + cards_text(example.due_order), indent=4)
        say(out, Text("shoe read   ") + cards_text(example.shoe_read), indent=4)
    say(out, where, "dim", indent=4)


_STYLES = {"rejected": "bold red", "unresolved": "bold yellow", "not_run": "dim"}
_SHOWN = {"table": 10, "dealer": 10, "shoe": 3, "capture": 1}


def show_statistics(out: Console, statistics: Statistics) -> None:
    _show_return(out, statistics)
    for bet in statistics.side_bets:
        _show_side_bet(out, bet)
    if wording.side_bet_lines(statistics):
        out.print()
        say(out, wording.SIDE_BETS_NOTE, "dim")
    heading(out, "Tests, each by its measure nearest the limit, in standard deviations")
    for test in statistics.tests:
        say(out, _test_line(test), indent=2)
    for kind, most in _SHOWN.items():
        if groups := [group for group in statistics.groups if group.kind == kind][:most]:
            count = statistics.group_counts[kind]
            some = f": the {len(groups)} of {counted(count, kind)} nearest a limit" if count > most else ""
            title = "The capture by itself" if kind == "capture" else f"By {kind}{some}"
            bullets(out, title, [*map(_group_line, groups)])
    readings = sorted(statistics.theory.readings or (), key=lambda each: -abs(each.change_percent))
    bullets(
        out,
        "What the rules leave open, in points of return to the player",
        [f"{each.change_percent:+.4f}  {setting_line(each.setting, each.value)}" for each in readings],
    )


def _show_return(out: Console, statistics: Statistics) -> None:
    heading(out, wording.return_line(statistics))
    if (found := statistics.returns) is None:
        return
    rows = [*wording.parts(found), ("The players’ result", found.net)]
    width = max(len(wording.money(part.amount)) for _, part in rows)
    for name, part in rows:
        say(out, f"{part.percent:+8.3f}%  {wording.money(part.amount):>{width}}  {name}", indent=2)
    say(
        out,
        f"On {wording.stakes(found)}. But for chance, the return would be "
        f"{found.expected_percent:.2f}%. The interval is at {wording.level(statistics.confidence)}.",
        "dim",
        2,
    )
    by_currency = [
        f"{wording.currency_name(each.currency)}: return {each.actual_percent:.2f}% ± {each.margin_percent:.2f}, "
        f"or {wording.money(each.net.amount, each.currency)} on {wording.stakes(each)}"
        for each in statistics.currencies
    ]
    bullets(out, "By currency", by_currency, 20)


def _show_side_bet(out: Console, bet: SideBetFigures) -> None:
    heading(out, wording.side_bet_line(bet))
    if bet.placed:
        rows = [
            (
                line.name,
                line.pays,
                wording.chance_text(line),
                f"{line.count:,}",
                f"{line.expected:,.1f}",
                f"{line.measure.deviation:+.1f} of {line.measure.limit:.1f}" if line.measure else "",
            )
            for line in bet.lines
        ]
        table(out, ("Line", "Pays", "Chance", "Count", "Expected", "Deviation"), rows)
        say(out, wording.side_bet_details(bet), "dim", 2)


def _test_line(test: Outcome) -> Text:
    status = text(f"{wording.STATUS_WORDS[test.status]:<11}", _STYLES.get(test.status, ""))
    if test.worst is None:
        return Text.assemble(status, " " * 16, text(test.title, "dim"))
    worst = test.worst
    return Text.assemble(
        status,
        text(f"{worst.deviation:+5.1f} of {worst.limit:<6.1f} {test.title} ({wording.measured(worst)})"),
    )


def _group_line(group: Group) -> str:
    parts = [counted(group.rounds, "round") if group.rounds else counted(group.cards, "card")]
    if group.actual_percent is not None:
        parts.append(f"return {group.actual_percent:.1f}% ± {group.margin_percent:.1f}")
    if group.worst and (worst := group.worst.worst):
        status = wording.STATUS_WORDS[group.worst.status].lower()
        parts.append(f"{status} ({group.worst.title}, {worst.deviation:+.1f} of {worst.limit:.1f})")
    return f"{wording.group_name(group)}: {', '.join(parts)}"
