"""Whether a retest's rounds could have shown an old fault again."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from math import ceil, log
from typing import NamedTuple

from shoecert.core.events import Progress
from shoecert.core.profile import Profile
from shoecert.core.reasons import counted
from shoecert.judge.ledger.balances import BALANCE_CAUSE, NO_BALANCES, NOT_A_CHAIN
from shoecert.judge.ledger.comparing import MONEY_CAUSES
from shoecert.judge.ledger.reconciling import BY_TOTALS, RECONCILED
from shoecert.judge.rounds.repeats import OVER_THE_PACK
from shoecert.judge.rounds.wagers import WRONG_REFUND
from shoecert.judge.verdict import FAILED, PASSED, UNPROVEN_KINDS, VOID, RoundVerdict
from shoecert.review.disputes.lookup import label
from shoecert.runs.kind import StoredRun
from shoecert.runs.suite.driving.verdicts import EpisodeVerdict
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.hands import STAND

from .model import Change, Fault, Outcome, Retested
from .ways import Played, now_also, requests_of

MISSED_BY_CHANCE = 0.05
"""The most that the chance may be of a fault staying unseen in other rounds, were it as frequent as before."""
ROUNDS_LISTED = 1000
_SHOE, _PACK, _REFUND = "the shoe", "the pack", "a void"
_LEDGER, _BALANCES, _SEAT_BALANCES = "the ledger", "the ledger's balances", "the log's balances"


class Origin(NamedTuple):
    """Rounds are evidence only of the table that played them, and a log is none of software that was driven."""

    logged: bool
    basis: str
    table: str | None


class _Round(NamedTuple):
    """Many rounds are alike in all of this, and share one."""

    origin: Origin
    faults: frozenset[Fault]
    judged: bool
    tried: frozenset[str]
    """The clauses whose situation it met soundly, and the checks that have no clause."""
    checked: bool
    """It passed or failed."""
    failure: Played | None
    """For a driven round that failed."""
    wallet_checks: frozenset[str]
    """Those that it was put to. Each needs evidence that a retest may lack."""

    @property
    def whole(self) -> bool:
        return self.checked and (self.failure is None or self.failure.readable)


class Rounds:
    """One pass over each side's rounds. It keeps a number for each round, and no round itself."""

    def __init__(
        self, old: Sequence[StoredRun], new: Sequence[StoredRun], not_counted: Set[object], progress: Progress
    ) -> None:
        self.shared = self.judged_before = self.judged_now = self.no_longer_judged = 0
        self.worse: set[str | None] = set()
        """The ids of the driven rounds that broke, or fail in another way."""
        self.counts: Counter[Outcome] = Counter()
        self.listed: list[tuple[Outcome, Change]] = []
        self._failed: dict[Fault, Counter[Origin]] = defaultdict(Counter)
        self._fixed: Counter[tuple[Fault, Origin]] = Counter()
        self._tried_before: dict[str, Counter[Origin]] = defaultdict(Counter)
        self._tried_in_new: dict[str, Counter[Origin]] = defaultdict(Counter)
        self._not_counted = not_counted
        self._names: dict[int, str] = {}
        before = self._read_old(old, progress)
        met = self._read_new(new, before, progress)
        self._all_held = len(met) == len(before)
        for key, was in before.items() if met else ():
            if was.faults and key not in met:
                self._note("not_retested", self._names.get(key), 1, 0, "the new run does not hold this round")

    def _read_old(self, runs: Sequence[StoredRun], progress: Progress) -> dict[int, _Round]:
        before: dict[int, _Round] = {}
        for key, verdict, played in _rounds(runs, progress):
            self.judged_before += played.checked and _was_dealt(verdict)
            if played.faults or key not in before:
                before[key] = played
            if played.faults and len(self._names) < 10 * ROUNDS_LISTED:
                self._names[key] = label(verdict.entry)
        for played, times in Counter(before.values()).items():
            for fault in played.faults:
                self._failed[fault][played.origin] += times
            for check in played.tried:
                self._tried_before[check][played.origin] += times
        return before

    def _read_new(self, runs: Sequence[StoredRun], before: dict[int, _Round], progress: Progress) -> set[int]:
        met: set[int] = set()
        fresh: Counter[_Round] = Counter()
        for key, verdict, played in _rounds(runs, progress):
            self.judged_now += played.checked and _was_dealt(verdict)
            if key not in before:
                fresh[played] += 1
            elif key not in met:
                met.add(key)
                self._compare(label(verdict.entry), before[key], played, verdict.witnessed)
        for played, times in fresh.items():
            for check in played.tried:
                self._tried_in_new[check][played.origin] += times
        self.shared = len(met)
        return met

    def _compare(self, name: str, was: _Round, now: _Round, with_shoe: bool) -> None:
        fixed = {
            fault
            for fault in was.faults - now.faults
            if now.judged
            and (with_shoe or _check_of(fault) != _SHOE)
            and fault not in self._not_counted
            and (fault.kind != "wallet" or _check_of(fault) in now.wallet_checks)
        }
        self._fixed.update((fault, was.origin) for fault in fixed)
        ways = now.failure.beyond(was.failure) if was.failure and now.failure else []
        if now.failure and (ways or not was.faults):
            self.worse.add(now.failure.round_id)
        self.no_longer_judged += was.whole and not now.whole
        if ways:
            self._note("changed", name, 1, 1, now_also(ways))
        elif now.faults:
            self._note("still_failing" if was.faults else "broke", name, int(bool(was.faults)), 1)
        elif was.faults and fixed == was.faults:
            self._note("fixed", name, 1, 0)
        elif was.faults:
            self._note("not_retested", name, 1, 0, "it was not checked in the same way")

    def _note(self, outcome: Outcome, name: str | None, old: int, new: int, why: str = "") -> None:
        self.counts[outcome] += 1
        if name is not None and self.counts[outcome] <= ROUNDS_LISTED:
            self.listed.append((outcome, Change(by="round", name=name, old=old, new=new, why=why)))

    def retested(self, fault: Fault) -> list[Retested]:
        """For each table on which the fault was seen."""
        found = [self._on(origin, fault, failed) for origin, failed in self._failed[fault].items()]
        return found or [Retested(False, "this release does not find it in the old rounds")]

    def _on(self, origin: Origin, fault: Fault, failed: int) -> Retested:
        check, at = _check_of(fault), f" on table {origin.table}" if origin.table else ""
        # One copy too many shows only if the rounds before it are counted too.
        if self._fixed[fault, origin] == failed and (check != _PACK or self._all_held):
            return Retested(True, f"checked again in the same {counted(failed, 'round')}{at}")
        if fault.kind == "decision" and origin.logged:
            return Retested(False, "a log does not show what a table refuses: retest it with a scenario")
        fresh = sum(
            times
            for other, times in self._tried_in_new[check].items()
            if other[:2] == origin[:2] and (other.table == origin.table or origin.table is None)
        )
        if not fresh:
            return Retested(
                False, f"not all its failing rounds were played again, and no new round{at} tried {check}"
            )
        sound = self._tried_before[check][origin]
        needed = ceil(log(MISSED_BY_CHANCE) / log(sound / (sound + failed))) if sound else 1
        why = f"{counted(fresh, 'new round')}{at} tried {check}; it failed {failed:,} of {sound + failed:,} before"
        return (
            Retested(True, why)
            if fresh >= needed
            else Retested(False, f"{why}, so it takes {needed:,} to tell")
        )


def _was_dealt(verdict: RoundVerdict) -> bool:
    return not (isinstance(verdict, EpisodeVerdict) and verdict.went.in_session) or verdict.went.deals_a_round


def _check_of(fault: Fault) -> str:
    if fault.kind == "shoe":
        return _PACK if fault.cause in OVER_THE_PACK else _SHOE
    if fault.kind == "wallet":
        return (
            _LEDGER
            if fault.cause in MONEY_CAUSES
            else _BALANCES
            if fault.cause == BALANCE_CAUSE
            else _SEAT_BALANCES
        )
    return fault.clause or (_REFUND if fault.cause in WRONG_REFUND else fault.cause)


def _rounds(runs: Sequence[StoredRun], progress: Progress) -> Iterator[tuple[int, RoundVerdict, _Round]]:
    alike: dict[_Round, _Round] = {}
    for run in (each for each in runs if each.kind.has_rounds):
        logged, basis, by_ledger = run.kind.from_a_log, run.basis, _ledger_checks(run)
        so_far = hash((run.record.shoecert, run.record.job.get("seed"), run.record.job.get("explore")))
        with progress("rounds compared", None) as step:
            for verdict in run.kind.rounds(run):
                step()
                if verdict.scenario is None and isinstance(verdict.entry, RoundRecord):
                    # A driven table names itself only in a record, which a round that fails may not reach.
                    table = None if isinstance(verdict, EpisodeVerdict) else verdict.entry.table
                    played = _summary(run.game, verdict, Origin(logged, basis, table), by_ledger)
                    deal = _deal_of(verdict, verdict.entry)
                    if isinstance(verdict, EpisodeVerdict) and verdict.went.in_session:
                        # Sessions follow the table's replies: two runs share a round if all before it went alike.
                        deal = deal, so_far, repr(verdict.before.view)
                        so_far = hash((deal, requests_of(verdict)))
                    yield hash((played.origin, deal)), verdict, alike.setdefault(played, played)


def _ledger_checks(run: StoredRun) -> frozenset[str]:
    """Those that were made in full."""
    lacking = {_LEDGER: run.result.has(BY_TOTALS), _BALANCES: run.result.has(NO_BALANCES, NOT_A_CHAIN)}
    return frozenset(check for check in lacking if run.result.has(RECONCILED) and not lacking[check])


def _wallet_checks(verdict: RoundVerdict, by_ledger: frozenset[str]) -> frozenset[str]:
    seats = verdict.entry.seats if isinstance(verdict.entry, RoundRecord) else []
    if not seats or any(difference.kind == "record" for difference in verdict.differences):
        return frozenset()
    return by_ledger.union([_SEAT_BALANCES] * all(seat.wallet_net is not None for seat in seats))


def _summary(profile: Profile, verdict: RoundVerdict, origin: Origin, by_ledger: frozenset[str]) -> _Round:
    faults = frozenset(
        Fault(d.kind, d.clause_in(profile), d.cause)
        for d in verdict.differences
        if d.kind not in UNPROVEN_KINDS
    )
    replay, status, tried = verdict.replay, verdict.status, set[str]()
    wallet_checks = _wallet_checks(verdict, by_ledger)
    if replay and status == PASSED:
        tried |= profile.clauses_on(replay.arose) | wallet_checks
        tried.update([_SHOE] * verdict.witnessed + [_PACK] * (verdict.entry.shoe is not None))
    elif status == VOID and isinstance(verdict.entry, RoundRecord) and verdict.entry.seats:
        tried.add(_REFUND)
    # A log's round is judged to its end whatever else is wrong with it. A driven one stops at a fault.
    whole = origin.logged and replay is not None and replay.in_order and verdict.why_unchecked is None
    failure = Played.of(profile, verdict) if faults and isinstance(verdict, EpisodeVerdict) else None
    judged, checked = whole or status in (PASSED, VOID), status in (PASSED, FAILED)
    return _Round(origin, faults, judged, frozenset(tried), checked, failure, wallet_checks)


def _deal_of(verdict: RoundVerdict, record: RoundRecord) -> object:
    """What makes two rounds one: the id, the bets, the players' cards and choices, and the dealer's first two."""
    if isinstance(verdict, EpisodeVerdict):
        return repr([request for request, _ in verdict.went.said[:1]] or record.round)
    seats = tuple(
        (seat.seat, seat.stake, seat.insurance is None, *hand.cards, *(a for a in hand.actions if a != STAND))
        for seat in record.seats
        for hand in seat.hands
    )
    others = tuple(
        (
            seat.seat,
            seat.currency,
            *sorted((b.name.casefold(), b.stake) for b in (*seat.side_bets, *seat.behind)),
        )
        for seat in record.seats
    )
    return record.shoe, record.round, record.void is None, *record.dealer[:2], seats, others
