"""shoecert show"""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from rich.console import Console
from rich.text import Text

from shoecert.core.reasons import counted
from shoecert.report.phrases import amount_in
from shoecert.report.timeline import Moment, moments
from shoecert.review.disputes.dispute import dispute_of
from shoecert.review.disputes.gherkin import feature_of
from shoecert.review.disputes.lookup import Search, Wanted, label
from shoecert.review.disputes.model import Dispute, Matches, ShoeCard, Wager
from shoecert.review.disputes.opened import open_folder
from shoecert.review.disputes.page import dispute_html
from shoecert.review.disputes.times import Period, readable
from shoecert_engine.errors import InputError

from . import options as opt
from .new_file import check_free, new_file
from .views.console import Row, badge, bullets, console, heading, progress_bar, say, table, text
from .views.rounds import cards_text, round_lines

_LISTED = 20
_UNITS = ((86400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))


@dataclass(frozen=True)
class Choice:
    """Which round is meant."""

    player: Annotated[
        str | None, typer.Option(metavar="ID", help="Rounds that this player sat in or bet behind.")
    ] = None
    time: Annotated[
        str | None,
        typer.Option(
            metavar="T", help="A day, minute or second: 2026-03-03, '2026-03-03 19:10', 'Tue 19:10'."
        ),
    ] = None
    first: Annotated[str | None, typer.Option("--from", metavar="T", help="From this date or time.")] = None
    last: Annotated[str | None, typer.Option("--to", metavar="T", help="Up to and with this one.")] = None
    table: Annotated[str | None, typer.Option(metavar="NAME", help="The table that played it.")] = None
    nth: Annotated[int | None, typer.Option(metavar="N", min=1, help="Which of several matches.")] = None

    def wanted(self, name: str | None) -> Wanted:
        period, player = Period.parse(self.time, self.first, self.last), (self.player or "").strip() or None
        if name is None and not (player or period):
            raise InputError("name a ROUND, or find one with --player and --time")
        return Wanted(name and name.strip(), self.table, player, period, self.nth)


def show_command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An evidence folder, or a job's.")],
    name: Annotated[
        str | None, typer.Argument(metavar="ROUND", help="ROUND, SHOE/ROUND, or a finding's FILE:LINE.")
    ] = None,
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="With --gherkin, a new .feature file to write.")
    ] = None,
    *,
    choice: Choice,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write a page to print. With --player it has no other id."),
    ] = None,
    gherkin: Annotated[
        bool, typer.Option("--gherkin", help="Give it as a scenario of what the rules require.")
    ] = False,
    pseudonyms: opt.HidePlayers = False,
    as_json: opt.AsJson = False,
) -> None:
    """Find a round by its id, or by player and time, and replay it card by card."""
    if gherkin and as_json:
        raise InputError("--gherkin and --json are two forms of the round: give one")
    if gherkin and file is None and name and name.endswith(".feature") and choice != Choice():
        file, name = Path(name), None  # The round is searched for, so the file comes first.
    if file is not None:
        if not gherkin:
            raise InputError(f"show takes one round, and a file only after --gherkin: leave out {file}")
        if file.suffix != ".feature":
            raise InputError(f"spec run would skip {file}: give it a name that ends in .feature")
    for path in filter(None, (file, html)):
        check_free(path)
    wanted, opened = choice.wanted(name), open_folder(folder)
    names, search = opened.names(pseudonyms), Search(opened, wanted, progress_bar)
    if search.one is None:
        _end_with_matches(search, wanted, as_json, names.hide, needs_one=bool(gherkin or html))
    for note in search.notes:
        opt.tell(note)
    run, verdict = search.one
    dispute = dispute_of(run, verdict, names)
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
    if html is not None:
        with new_file(html) as written:
            written.write(dispute_html(opened, run, verdict, wanted.player, hide=pseudonyms))
        opt.tell(f"Wrote {html}.")


def _end_with_matches(
    search: Search, wanted: Wanted, as_json: bool, hide_players: bool, *, needs_one: bool
) -> NoReturn:
    """A list answers a search. It is an error if the list is empty, or one round was asked for."""
    listed, is_search = search.listed, bool(wanted.player or wanted.period)
    if is_search and as_json:
        opt.print_json(listed)
    elif is_search and not (listed.total and (needs_one or wanted.nth)):
        _show_matches(console(), listed)
    for note in listed.notes:
        opt.tell(note)
    if is_search and listed.total and not (needs_one or wanted.nth):
        raise typer.Exit
    raise InputError(search.why_not_one(hide_players=hide_players))


def _show_matches(out: Console, listed: Matches) -> None:
    if not (found := listed.matches[:_LISTED] or listed.nearest):
        return
    say(out, f"{counted(listed.total, 'round')} match" if listed.total else "The nearest rounds", "bold")
    in_several = len({each.run for each in found}) > 1
    rows: list[Row] = [
        (
            number if listed.total else None,
            (readable(each.time) or "")[:40],
            _away(each.seconds_away),
            label(each)[:80],
            each.played,
            text(each.status, "bold red" * (each.status == "failed")),
            Path(each.run).name if in_several else None,
        )
        for number, each in enumerate(found, 1)
    ]
    table(out, ("#", "time", "", "round", "played", "", "run"), rows)
    if listed.total > len(found):
        say(out, f"and {listed.total - len(found):,} more: narrow it with --time, --from or --to", "dim", 2)
    if listed.total:
        say(out, "To see one, add --nth and its number.")
    else:
        say(out, f"To see the first: {shlex.join(['shoecert', 'show', found[0].run, found[0].source])}")


def _away(seconds: int | None) -> str | None:
    if seconds is None:
        return None
    size, unit = next(each for each in _UNITS if abs(seconds) >= 2 * each[0] or each[0] == 1)
    return f"{counted(round(abs(seconds) / size), unit)} {'before' if seconds < 0 else 'after'}"


_COLOURED_AS = {"passed": "PASS", "failed": "FAIL"}


def show_dispute(out: Console, dispute: Dispute) -> None:
    record = dispute.record or {}
    named = {"Round": dispute.round, "shoe": dispute.shoe, "table": dispute.table}
    named |= {"dealer": record.get("dealer_id"), "at": readable(record.get("time"))}
    say(out, ", ".join(f"{what} {name}" for what, name in named.items() if name) or "A record", "bold")
    say(out, ", ".join(filter(None, (dispute.source, dispute.scenario, f"profile {dispute.profile}"))), "dim")
    if record:
        heading(out, "As the table recorded it")
        for line in round_lines(record, dispute.about_the_table):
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
        split = dispute.split_seats
        rows = [_wager_row(wager, wager.title(split)) for wager in dispute.wagers]
        table(out, ("", "backer", "outcome", "stake", "due", "paid", ""), rows)
    bullets(out, "Findings", [f"{finding.kind}: {finding.message}" for finding in dispute.findings])
    owed = [f"{each.player or each.place}: {amount_in(each.owed, each.currency)}" for each in dispute.owed]
    bullets(out, "Underpaid and not repaid", owed)
    bullets(out, "Notes", dispute.all_notes)
    out.print()
    say(out, badge(dispute.status.upper(), _COLOURED_AS.get(dispute.status, "INCONCLUSIVE")))


def _remarks(dispute: Dispute) -> list[str]:
    record = dispute.record or {}
    players = [f"seat {seat['seat']} {seat['player']}" for seat in record["seats"] if "player" in seat]
    return [f"players: {', '.join(players)}"] * bool(players) + dispute.events


def _show_steps(out: Console, dispute: Dispute) -> None:
    heading(out, "Card by card" + (f", beside {dispute.capture}" if dispute.capture else ""))
    rows: list[Row] = [
        (n, who, _what(card, what), total, *_seen(shoe), _marked([wrong]))
        for n, who, card, what, total, shoe, wrong in dispute.lines
    ]
    table(out, ("#", "", "", "total", "stacked" if dispute.stacked else "shoe", "card", "byte", ""), rows)


def _show_timeline(out: Console, timeline: Sequence[Moment]) -> None:
    heading(out, "Timeline" + f", in seconds from {timeline[0].time}" * bool(timeline[0].time))
    rows: list[Row] = [
        (
            each.seconds,
            each.who,
            Text(" ").join(filter(None, [text(each.what), _what(each.card, None)])),
            _marked(["see the findings"] * each.marked),
        )
        for each in timeline
    ]
    table(out, ("at", "", "", ""), rows)


def _what(card: str | None, words: str | None) -> Text:
    return Text(" ").join(filter(None, [cards_text([card] if card else []), text(words or "")]))


def _seen(card: ShoeCard | None) -> Row:
    return (cards_text([card.card]), card.number, card.offset) if card else (None, None, None)


def _wager_row(wager: Wager, title: str) -> Row:
    return (
        title,
        wager.player if wager.wager.endswith(" behind") else None,
        wager.outcome,
        amount_in(wager.stake, wager.currency),
        wager.due,
        wager.paid,
        _marked(
            [f"a stake of {wager.stake_due} was due" * wager.wrong_stake, "differs" * wager.wrong_payment]
        ),
    )


def _marked(remarks: Sequence[str | None]) -> Text | None:
    return text("< " + "; ".join(filter(None, remarks)), "bold red") if any(remarks) else None
