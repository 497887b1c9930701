"""Puts together all that a stored run knows of one round."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice, takewhile
from pathlib import Path

from shoecert.core.result import Finding
from shoecert.evidence.shoe_input import ShoeCapture
from shoecert.judge.recorded import NO_SHOE
from shoecert.judge.shoe.pairing import UNREAD, paired
from shoecert.judge.verdict import FAILED, UNCHECKED, UNPROVEN_KINDS, RoundVerdict, StreamSpan
from shoecert.report.pseudonyms import Pseudonyms
from shoecert.runs.kind import StoredRun
from shoecert.runs.stored import findings_of
from shoecert.runs.suite.driving.player import Request
from shoecert.runs.suite.driving.verdicts import EpisodeVerdict
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.logs.records import DECISIONS, MONEY, LogEntry, RoundRecord, as_json
from shoecert_drivers.shoes.events import CardRead, Unread
from shoecert_drivers.tables.replies import Reply
from shoecert_engine.cards import POINTS, same_card
from shoecert_engine.money import format_amount

from .holders import holders_of
from .model import Dispute, Exchange, Owed, ShoeCard, Step
from .opened import why_no_money
from .shortfalls import shortfall_of
from .steps import replayed

JUDGED_OTHERWISE = (
    "This release judges the round otherwise than the folder does: 'shoecert verify' says more."
)
_LOG_LACKS = {
    MONEY: "The log has no money, so only the cards and the dealer were judged.",
    DECISIONS: "The log has no decisions. Those shown are what the cards imply.",
}
_OTHER_WALLET = "A difference in another player's account, which is not shown here."
_BEFORE_SHOWN = 20


def dispute_of(run: StoredRun, verdict: RoundVerdict, names: Pseudonyms, only: str | None = None) -> Dispute:
    """The findings are the folder's own. The rest is replayed from its inputs.

    With `only`, it is for that player's eyes, and has nothing of another's wallet or refund.
    """
    entry = verdict.as_played
    findings = list(_findings_on(run, entry))
    proven = any(finding.kind not in UNPROVEN_KINDS for finding in findings)
    dispute = Dispute(
        run=run.record.id,
        profile=run.game.name,
        table=entry.table,
        shoe=entry.shoe,
        round=entry.round,
        source=entry.source,
        scenario=verdict.scenario,
        status=FAILED if proven else UNCHECKED if findings else verdict.status,
        reading=run.result.unresolved,
    )
    for finding, holder in zip(findings, holders_of(verdict, findings), strict=True):
        if only and finding.kind == "wallet" and holder.player not in (None, only):
            finding = Finding(kind="wallet", message=_OTHER_WALLET)
        dispute.findings.append(names.finding(finding))
    if isinstance(entry, RoundRecord) and verdict.replay is not None:
        dispute.record = names.record(as_json(entry))
        dispute.steps, dispute.wagers, dispute.notes = replayed(run.rules_as_read, entry)
        for wager in dispute.wagers:
            wager.player = wager.player and names.name(wager.player)
        if MONEY in entry.lacks:
            dispute.wagers = []
        dispute.notes += [_LOG_LACKS[what] for what in entry.lacks if what in _LOG_LACKS]
    if not why_no_money(run):
        debts, dispute.undecided = shortfall_of(run.rules_as_read, verdict)
        dispute.owed = [
            Owed(
                player=player and names.name(player), place=place, currency=currency, owed=format_amount(owed)
            )
            for (player, currency, place), owed, _ in debts
            if only in (None, player)
        ]
    if isinstance(verdict, EpisodeVerdict):
        _add_transcript(dispute, verdict)
    elif dispute.record:
        _add_shoe(dispute, run, verdict.place)
    for later in entry.resettlements if isinstance(entry, RoundRecord) else ():
        dispute.notes.append(f"Resettled at {later.source}. The payments shown are the first ones.")
    if verdict.why_unchecked:
        dispute.notes.append(f"Not checked: {verdict.why_unchecked}.")
    if proven != (verdict.status == FAILED):
        dispute.notes.append(JUDGED_OTHERWISE)
    return dispute


def _findings_on(run: StoredRun, entry: LogEntry) -> Iterator[Finding]:
    """A round's findings stand together, so the file is read no further than them."""
    wanted = entry.source, entry.round, entry.shoe, entry.table

    def on_it(finding: Finding) -> bool:
        return (finding.source, finding.round, finding.shoe, finding.table) == wanted

    return takewhile(on_it, dropwhile(lambda finding: not on_it(finding), findings_of(run)))


def _add_shoe(dispute: Dispute, run: StoredRun, place: StreamSpan | None) -> None:
    if (captured := run.kind.captured) is None:
        dispute.notes.append(NO_SHOE.text)
        return
    dispute.capture = captured.shoe.file
    if place is None:
        dispute.notes.append("No cards of the capture were matched to this record.")
        return
    before = place.before[-_BEFORE_SHOWN:]
    # A card that repeats the round's last is a finding on it, though it lies outside.
    blamed = [f.card_number for f in dispute.findings if (f.card_number or 0) > max(place.cards, default=0)]
    numbers = [number + captured.skipped for number in (*before, *place.cards, *filter(None, blamed))]
    read = read_cards(captured.shoe, run.path, numbers)
    dispute.before = read[: len(before)]
    dispute.steps = beside(dispute.steps, read[len(before) :], any_ten=captured.any_ten)


def _add_transcript(dispute: Dispute, verdict: EpisodeVerdict) -> None:
    stacked: list[str] = []
    last_view = None
    for request, reply in verdict.went.said:
        stacked = request.get("cards") or stacked
        answer = "as before" if reply.table and reply.table == last_view else _answered(reply)
        last_view = reply.table or last_view
        dispute.exchanges.append(Exchange(request=_asked(request), reply=answer))
        if reply.round and dispute.steps and not dispute.stacked and _is_judged(reply.round, verdict):
            dealt = stacked[: sum(step.card is not None for step in dispute.steps)]
            cards = [ShoeCard(card=card, number=number) for number, card in enumerate(dealt, 1)]
            dispute.steps, dispute.stacked = beside(dispute.steps, cards), True


def _is_judged(record: Request, verdict: EpisodeVerdict) -> bool:
    """A betting scenario may deal several rounds, and its verdict holds the last that was judged."""
    told = {key: value for key, value in record.items() if key != "format"} | {"round": verdict.went.round_id}
    return parse_round(told, verdict.entry.source) == verdict.entry


def _asked(request: Request) -> str:
    if request["op"] == "act":
        return f"seat {request['seat']}: {request['action']}"
    details = [f"seat {bet['seat']} stakes {bet['stake']}" for bet in request.get("bets", ())]
    details += [f"{player} has {balance}" for player, balance in request.get("balances", {}).items()]
    details += [f"{key} {request[key]}" for key in ("player", "seat", "amount", "seconds") if key in request]
    return str(request["op"]) + (f" ({', '.join(details)})" if details else "")


def _answered(reply: Reply) -> str:
    if not reply.ok:
        return f"refused: {str(reply.reason)[:200]}"
    if turn := reply.turn:
        return f"seat {turn.seat}, hand {turn.hand} is offered {', '.join(turn.offered)[:200] or 'nothing'}"
    if view := reply.table:
        seats = [f"seat {seat.seat} {seat.player} bets {seat.bet}" for seat in view.seats]
        balances = [f"{player} has {balance}" for player, balance in view.balances.items()]
        return ", ".join([view.phase, *seats, *balances])[:500]
    return (
        "the round is settled" if reply.round else "accepted, with a warning" if reply.warning else "accepted"
    )


def read_cards(capture: ShoeCapture, folder: Path, numbers: Sequence[int]) -> list[ShoeCard]:
    """These physical cards, in rising order, as the capture has them: the judge may have taken tens as one."""
    wanted = set(numbers)
    offsets = capture.offsets(folder, wanted)
    cards = (e for batch in capture.events(folder) for e in batch if isinstance(e, CardRead | Unread))
    return [
        ShoeCard(
            card=event.card if isinstance(event, CardRead) else UNREAD,
            number=number,
            offset=offsets.get(number),
            burn=event.burn,
        )
        for number, event in enumerate(islice(cards, max(wanted, default=0)), 1)
        if number in wanted
    ]


def beside(steps: list[Step], read: Sequence[ShoeCard], *, any_ten: bool = False) -> list[Step]:
    """The steps with the shoe's card on each, and a step of its own for each card that the log lacks."""
    dealt = [_as_compared(step.card, any_ten) for step in steps if step.card]
    seen = [_as_compared(each.card, any_ten) for each in read]
    pairs = iter(paired(dealt, seen))
    merged: list[Step] = []
    for step in steps:
        for ours, theirs in pairs if step.card else ():
            card = None if theirs is None else read[theirs]
            if ours is not None:
                step.shoe, step.shoe_agrees = card, theirs is not None and _agrees(dealt[ours], seen[theirs])
                break
            merged.append(Step(kind="stray", shoe=card))
        merged.append(step)
    return merged + [Step(kind="stray", shoe=read[theirs]) for _, theirs in pairs if theirs is not None]


def _as_compared(card: str, any_ten: bool) -> str:
    return "T" + card[1:] if any_ten and POINTS.get(card) == 10 else card


def _agrees(dealt: str, seen: str) -> bool | None:
    return None if seen == UNREAD else same_card(dealt, seen)
