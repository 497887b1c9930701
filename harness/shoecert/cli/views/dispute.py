"""One round, card by card, for a person at a terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from shoecert.core.profile import settings_line
from shoecert.review.disputes.model import Dispute, ShoeCard, Step, Wager

from .console import Row, badge, bullets, heading, say, table, text
from .rounds import cards_text, round_lines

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
        wager.stake,
        wager.due,
        wager.paid,
        _marked([stake, paid]),
    )


def _marked(remarks: Sequence[str | None]) -> Text | None:
    return text("< " + "; ".join(filter(None, remarks)), "bold red") if any(remarks) else None
