"""shoecert show"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from shoecert.core.profile import settings_line
from shoecert.report.phrases import amount_in
from shoecert.report.timeline import Moment, moments
from shoecert.review.disputes.dispute import dispute_of
from shoecert.review.disputes.gherkin import feature_of
from shoecert.review.disputes.lookup import RoundName, find_round
from shoecert.review.disputes.model import Dispute, ShoeCard, Step, Wager
from shoecert.runs.stored import open_run
from shoecert_engine.errors import InputError

from . import options as opt
from .new_file import check_free, new_file
from .views.console import Row, badge, bullets, console, heading, progress_bar, say, table, text
from .views.rounds import cards_text, round_lines


def show_command(
    folder: opt.Folder,
    name: Annotated[
        str, typer.Argument(metavar="ROUND", help="ROUND, SHOE/ROUND, or a finding's FILE:LINE.")
    ],
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="With --gherkin, a new .feature file to write.")
    ] = None,
    table: Annotated[str | None, typer.Option(metavar="NAME", help="The table that played it.")] = None,
    nth: Annotated[int | None, typer.Option(metavar="N", min=1, help="Which of several matches.")] = None,
    gherkin: Annotated[
        bool, typer.Option("--gherkin", help="Give it as a scenario of what the rules require.")
    ] = False,
    pseudonyms: opt.HidePlayers = False,
    as_json: opt.AsJson = False,
) -> None:
    """Replay one round of an evidence folder, card by card."""
    if gherkin and as_json:
        raise InputError("--gherkin and --json are two forms of the round: give one")
    if file is not None:
        if not gherkin:
            raise InputError(f"show takes one round, and a file only after --gherkin: leave out {file}")
        if file.suffix != ".feature":
            raise InputError(f"spec run would skip {file}: give it a name that ends in .feature")
        check_free(file)
    run = open_run(folder)
    verdict = find_round(run, RoundName(name.strip(), table, nth), progress_bar)
    dispute = dispute_of(run, verdict, pseudonyms)
    if as_json:
        opt.print_json(dispute)
    elif not gherkin:
        show_dispute(console(), dispute)
    else:
        feature, notes = feature_of(run.game, verdict, dispute.findings)
        with new_file(file) as written:
            written.write(feature)
        if file is not None:
            for note in notes:
                opt.tell(note)
            opt.tell(f"Wrote {file}. 'shoecert spec run --features' plays it, under the run's profile.")


_COLOURED_AS = {"passed": "PASS", "failed": "FAIL"}


def show_dispute(out: Console, dispute: Dispute) -> None:
    record = dispute.record or {}
    named = {"Round": dispute.round, "shoe": dispute.shoe, "table": dispute.table}
    named |= {"dealer": record.get("dealer_id"), "at": record.get("time")}
    say(out, ", ".join(f"{what} {name}" for what, name in named.items() if name) or "A record", "bold")
    say(out, ", ".join(filter(None, (dispute.source, dispute.scenario, f"profile {dispute.profile}"))), "dim")
    if record:
        heading(out, "As the table recorded it")
        for line in round_lines(record, [f for f in dispute.findings if f.kind != "shoe"]):
            say(out, line)
        for remark in _remarks(dispute):
            say(out, remark, indent=2)
    if dispute.exchanges:
        heading(out, "What the table was asked")
        table(out, ("request", "reply"), [(each.request, each.reply) for each in dispute.exchanges])
    if dispute.steps:
        _show_steps(out, dispute)
    if record.get("timeline"):
        _show_timeline(out, moments(record, dispute.findings))
    if dispute.wagers:
        heading(out, "Wagers (due and paid include the stake)")
        split = {wager.seat for wager in dispute.wagers if (wager.hand or 0) > 1}
        rows = [_wager_row(wager, wager.seat in split) for wager in dispute.wagers]
        table(out, ("", "outcome", "stake", "due", "paid", ""), rows)
    bullets(out, "Findings", [f"{finding.kind}: {finding.message}" for finding in dispute.findings])
    reading = settings_line(dispute.reading)
    as_read = [f"Replayed with {reading}, the reading of open settings that fits the table."] * bool(reading)
    bullets(out, "Notes", as_read + dispute.notes)
    out.print()
    say(out, badge(dispute.status.upper(), _COLOURED_AS.get(dispute.status, "INCONCLUSIVE")))


def _remarks(dispute: Dispute) -> list[str]:
    record = dispute.record or {}
    players = [f"seat {seat['seat']} {seat['player']}" for seat in record["seats"] if "player" in seat]
    remarks = [f"players: {', '.join(players)}"] * bool(players)
    remarks += [f"{key}: {record[key]}" for key in ("burned", "void", "resettled") if record.get(key)]
    return remarks + [f"corrected: {each['from']} to {each['to']}" for each in record.get("corrected", ())]


def _show_steps(out: Console, dispute: Dispute) -> None:
    heading(out, "Card by card" + (f", beside {dispute.capture}" if dispute.capture else ""))
    rows: list[Row] = [
        (None, None, "burned" if card.burn else "before the round", None, *_seen(card), None)
        for card in dispute.before
    ]
    dealt, ordered = 0, any(step.kind != "stray" for step in dispute.steps)
    for step in dispute.steps:
        dealt += step.kind == "card"
        stray = ["not in the log"] * (step.kind == "stray" and ordered)
        differs = ["differs" if step.shoe else "not reported"] * (step.shoe_agrees is False)
        wrong = _marked([*stray, *differs, step.not_due])
        rows.append(
            (dealt if step.card else None, step.who, _what(step), step.total, *_seen(step.shoe), wrong)
        )
    table(out, ("#", "", "", "total", "stacked" if dispute.stacked else "shoe", "card", "byte", ""), rows)


def _show_timeline(out: Console, timeline: Sequence[Moment]) -> None:
    heading(out, "Timeline" + f", in seconds from {timeline[0].time}" * bool(timeline[0].time))
    rows: list[Row] = [
        (
            each.seconds,
            each.who,
            Text(" ").join(filter(None, [text(each.what), cards_text([each.card] if each.card else [])])),
            _marked(["see the findings"] * each.marked),
        )
        for each in timeline
    ]
    table(out, ("at", "", "", ""), rows)


def _what(step: Step) -> Text | str | None:
    if step.card:
        return cards_text([step.card]) + Text(" hidden" * step.hidden)
    return step.verb


def _seen(card: ShoeCard | None) -> Row:
    return (cards_text([card.card]), card.number, card.offset) if card else (None, None, None)


def _wager_row(wager: Wager, split: bool) -> Row:
    which = f", {wager.wager}" if wager.hand is None else f", hand {wager.hand}" * split
    stake = None if wager.stake_due in (None, wager.stake) else f"a stake of {wager.stake_due} was due"
    paid = None if None in (wager.due, wager.paid) or wager.due == wager.paid else "differs"
    return (
        f"seat {wager.seat}{which}",
        wager.outcome,
        amount_in(wager.stake, wager.currency),
        wager.due,
        wager.paid,
        _marked([stake, paid]),
    )


def _marked(remarks: Sequence[str | None]) -> Text | None:
    return text("< " + "; ".join(filter(None, remarks)), "bold red") if any(remarks) else None
