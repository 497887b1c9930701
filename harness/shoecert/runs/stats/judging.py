"""The verdict of `stats`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from shoecert.core.events import SILENT, Progress
from shoecert.core.profile import Profile
from shoecert.core.reasons import Reason, blocking, gap
from shoecert.core.result import Finding, Result, decide
from shoecert.core.statistics import ExactFigures, ReadingWorth, Statistics, rounded
from shoecert.core.theory import theory_of
from shoecert_drivers.logs.records import LogEntry
from shoecert_drivers.shoes.events import ShoeEvent
from shoecert_engine.settings import Affects, settings_that

from . import remarks
from .catalogue import WHOLE_SHARE
from .groups import Groups
from .ledger import Ledger
from .line_chances import drift_by_decks
from .power import power_of
from .side_bet_ledger import SideBetLedger
from .stretches import CaptureCutter, LogReader, Stretch
from .tally import Tally
from .valuing import analysis_of
from .weighing import Level, Weighed
from .wording import NO_PROOF, power_line, rejection


class StatsOptions(BaseModel):
    confidence: float = 0.99
    cards_per_shoe: int | None = None
    burn_starts_shoe: bool = False
    ignore_shuffles: bool = False
    readings: bool = False


def judge_statistics(
    profile: Profile,
    entries: Iterable[LogEntry] | None,
    events: Iterable[Sequence[ShoeEvent]] | None = None,
    options: StatsOptions | None = None,
    *,
    any_ten: bool = False,
    findings_file: Path | None = None,
    progress: Progress = SILENT,
) -> Result:
    """With both a log and a capture, the log is the whole and the capture one more group."""
    options = options or StatsOptions()
    confidence, ignore_shuffles = options.confidence, options.ignore_shuffles
    rules, decks_open = profile.rules, "decks" in profile.open_settings
    ledger = Ledger(analysis_of(rules).player_ev, confidence, rules)
    side_bets = SideBetLedger(rules)
    blockers: list[Reason] = []
    limits: list[Reason] = []

    def tallied(stretches: Iterable[Stretch], *, of_capture: bool) -> Tally:
        tally = Tally(rules, any_ten=any_ten and not of_capture, of_rounds=not of_capture)
        for stretch in stretches:
            tally.add(stretch)
        tally.flush()
        blockers.extend(remarks.overdrawn(tally, profile, of_capture=of_capture))
        limits.extend(remarks.card_limits(tally, of_capture=of_capture, ignore_shuffles=ignore_shuffles))
        return tally

    tallies = []
    if entries is not None:
        reader = LogReader(rules, ledger, side_bets.add, ignore_shuffles)
        with progress("rounds", None) as step:
            tallies.append(tallied(reader.stretches(entries, step), of_capture=False))
        blockers[:0] = remarks.log_omissions(reader)
        limits += [remarks.NOT_AN_AUDIT, *remarks.log_limits(reader)]
    if events is not None:
        cutter = CaptureCutter(options.cards_per_shoe, options.burn_starts_shoe)
        tallies.append(tallied(cutter.stretches(events), of_capture=True))
        blockers += remarks.capture_losses(cutter.counts)
        limits.append(remarks.NO_ROUNDS if entries is None else remarks.SIDE_BY_SIDE)
    main, *beside = tallies
    overdrawn = any(tally.overdrawn for tally in tallies)
    level = Level(
        1 - confidence,
        WHOLE_SHARE,
        decks_open,
        overdrawn,
        main.catalogue,
        ledger.in_stakes,
        partial(drift_by_decks, rules),
    )
    groups = Groups(confidence, rules.decks, level)
    groups.add_all(main)
    groups.add("capture", [("capture", None, tally.whole) for tally in beside])
    blockers += [
        blocking("no-cards", "The capture holds no card.") for tally in beside if not tally.whole.cards
    ]
    whole = Weighed(main.whole, level)
    statistics = Statistics(
        confidence=confidence,
        theory=_exact_figures(profile, options.readings, progress),
        rounds=main.whole.rounds,
        cards=main.whole.cards,
        shoes=len(main.shoe_evidence),
        returns=ledger.summary(),
        currencies=ledger.currencies(),
        side_bets=side_bets.summary(confidence, whole),
        tests=whole.outcomes,
        groups=groups.shown,
        group_counts=dict(groups.counts),
        groups_rejected=dict(groups.rejected),
        power=power_of(whole, rules.decks, len(main.shoe_evidence)),
    )
    findings = list(_findings(statistics))
    blockers += [
        *remarks.unresolved(statistics, profile),
        *([] if findings else remarks.too_little(statistics)),
    ]
    verdict = decide(failed=bool(findings), checked=statistics.power.enough, unchecked=bool(blockers))
    passed = [gap("no-proof", f"{NO_PROOF} {power_line(statistics)}")] * (verdict == "PASS")
    result = Result(
        verdict=verdict,
        command="stats",
        profile=profile.name,
        statistics=statistics,
        reasons=[
            *blockers,
            *passed,
            *remarks.side_bet_limits(statistics, main),
            *remarks.small_groups(groups),
            *limits,
        ],
        assumptions=profile.assumed(settings_that(Affects.PACK | Affects.RETURN)),
        departures=[str(departure) for departure in profile.departures],
    )
    result.add_findings(findings, findings_file)
    return result


def _exact_figures(profile: Profile, readings: bool, progress: Progress) -> ExactFigures:
    analysis = analysis_of(profile.rules)
    figures = ExactFigures(
        rtp_percent=rounded(100 + 100 * analysis.player_ev, 4, 7),
        blackjack_percent=rounded(100 * analysis.blackjack_chance),
    )
    if readings:
        figures.readings = [
            ReadingWorth(setting=each.setting, value=each.value, change_percent=rounded(each.change_percent))
            for each in theory_of(profile, progress=progress).readings
            if rounded(each.change_percent)
        ]
    return figures


def _findings(statistics: Statistics) -> Iterator[Finding]:
    for test in statistics.tests:
        if test.status == "rejected":
            yield Finding(kind="statistics", source=test.test, cause=test.title, message=rejection(test))
    for group in statistics.groups:
        if group.worst and group.worst.status == "rejected":
            yield Finding(
                kind="statistics",
                table=group.name if group.kind == "table" else group.table,
                shoe=group.name if group.kind == "shoe" else None,
                dealer_id=group.name if group.kind == "dealer" else None,
                source=f"{group.worst.test} by {group.kind}",
                cause=group.worst.title,
                message=rejection(group.worst, group),
            )
