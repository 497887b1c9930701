"""One round as a page to print."""

from shoecert.judge.verdict import FAILED, RoundVerdict
from shoecert.report.rounds import round_rows
from shoecert.report.size_limits import Cut, SizeLimit
from shoecert.report.timeline import KEY, chart_of
from shoecert.review.printing import Cited, printed
from shoecert.runs.kind import StoredRun
from shoecert_drivers.logs.records import RoundRecord

from .dispute import dispute_of
from .lookup import places_of
from .model import Dispute, Wager
from .opened import Opened, why_no_money
from .times import readable

_WAGERS = 60


def dispute_html(
    opened: Opened, run: StoredRun, verdict: RoundVerdict, player: str | None, *, hide: bool
) -> str:
    """`player` is the one who complained. The page then has no other id, and with `hide` it has none."""
    names = opened.names(hide, player)
    dispute = dispute_of(run, verdict, names, player)
    record, entry, shown = dispute.record or {}, verdict.entry, player and names.name(player)
    facts = [("Time", readable(record.get("time"))), ("Table", dispute.table), ("Shoe", dispute.shoe)]
    facts += [("Dealer", record.get("dealer_id")), ("Record", dispute.source)]
    if player and isinstance(entry, RoundRecord):
        facts.append(("Played", ", ".join(places_of(entry, player))))
    elif dispute.scenario:
        facts.append(("Scenario", dispute.scenario))
    cited = {"The evidence": Cited.of(run)}
    if opened.is_job and opened.sealed:
        cited = {"The job that holds the run": Cited.of(opened.sealed)} | cited
    blamed = {finding.clause for finding in dispute.findings}
    return printed(
        "dispute.html",
        f"Round {dispute.round}" if dispute.round else "A record",
        cited,
        dispute=dispute,
        player=shown,
        facts=facts,
        remarks=_on_money(run, dispute, shown),
        notes=dispute.events + dispute.all_notes,
        clauses=[clause for clause in run.game.clauses if clause.id in blamed],
        hands=[row for row in round_rows(record, dispute.about_the_table, None) if row.cards],
        wagers=_wagers(dispute, shown),
        lines=dispute.lines,
        timeline=chart_of(record, dispute.findings),
        timeline_key=KEY,
    )


def _on_money(run: StoredRun, dispute: Dispute, player: str | None) -> list[str]:
    if why := why_no_money(run):
        return [f"Nothing is owed on this run: {why}."]
    lines = []
    if dispute.status == FAILED and not any(player in (None, each.player) for each in dispute.owed):
        lines.append(f"No amount is proven to be still owed{f' to {player}' if player else ''}.")
    if dispute.undecided:
        lines.append("Part of it has no amount or was not checked, and needs a person’s decision.")
    if any(w.outcome == "not checked" and player in (None, w.player) for w in dispute.wagers):
        lines.append("Some wagers were not checked, as marked below.")
    return lines


def _wagers(dispute: Dispute, player: str | None) -> Cut[Wager]:
    """A seat may have thousands of backers. The player's own wagers come first, and the wrong ones are kept."""

    def rank(place: int) -> tuple[bool, bool]:
        wager = dispute.wagers[place]
        return player is None or wager.player != player, not (wager.wrong_stake or wager.wrong_payment)

    kept = SizeLimit().cut(sorted(range(len(dispute.wagers)), key=rank), _WAGERS)
    return Cut(
        [dispute.wagers[place] for place in sorted(kept.shown, key=lambda n: (rank(n)[0], n))], kept.left
    )
