"""What each player is owed over all the rounds of a run or a job. A round that is held twice counts once."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from shoecert.core.events import Progress
from shoecert.core.profile import settings_line
from shoecert.core.reasons import counted
from shoecert.judge.ledger.reconciling import RECONCILED
from shoecert.judge.verdict import FAILED, UNCHECKED, RoundVerdict
from shoecert.runs.kind import StoredRun
from shoecert.runs.stored import findings_of
from shoecert_drivers.logs.records import BET_BEHIND, MONEY, SIDE_BET, RoundRecord
from shoecert_engine.cards import POINTS
from shoecert_engine.money import add
from shoecert_engine.settings import Rules

from .holders import Holder
from .lookup import label
from .opened import Opened, why_no_money
from .shortfalls import Shortfall, shortfall_of
from .times import played_at

_NAMED = 5
_SAID_BY_ROUND = ("rounds-unchecked", "bad-records", "unresolved-rounds", "other-reading")
_CLOCKS_APART = 3600
"""The most seconds by which two logs may differ on when one round was played."""


class Refund(NamedTuple):
    holder: Holder
    parts: list[tuple[str, Decimal]]
    """Each round, with what is owed on it."""

    @property
    def owed(self) -> Decimal:
        return add(amount for _, amount in self.parts)


@dataclass(slots=True)
class _Copy:
    """A round as one run holds it."""

    name: Hashable
    where: str
    shortfall: Shortfall
    deal: Hashable
    """Its id, cards and stakes."""
    marks: tuple[object, ...] = ()
    """Its table, shoe, players and currencies, each of which a log may leave out."""
    time: float | None = None
    seats: tuple[int, ...] = ()
    settled: tuple[bool, float, int] = (False, 0, 0)
    """It is greater for a later settlement."""
    reconciled: bool = False
    is_resettlement: bool = False
    """Whether the run lacks the round's first record."""

    @classmethod
    def of(cls, run: StoredRun, folder: str, verdict: RoundVerdict, shortfall: Shortfall) -> "_Copy":
        entry = verdict.entry
        name = entry.table, entry.shoe, entry.round or entry.source
        where = (
            label(entry) + f" at {entry.source}" * (entry.round is not None) + f" in {folder}" * bool(folder)
        )
        if not isinstance(entry, RoundRecord):
            return cls(name, where, shortfall, name)
        seats = sorted(entry.seats, key=lambda seat: seat.seat)
        last = (entry, *entry.resettlements)[-1]
        began, resettled = played_at(entry.time), last.resettled is not None and played_at(last.time)
        return cls(
            name,
            where,
            shortfall,
            (
                entry.round,
                *sorted(POINTS.get(c, 0) for c in entry.cards),
                *((s.seat, s.stake) for s in seats),
            ),
            (entry.table, entry.shoe, *(mark for seat in seats for mark in (seat.player, seat.currency))),
            began.moment.timestamp() if began and entry.resettled is None else None,
            tuple(seat.seat for seat in seats),
            (
                last.resettled is not None,
                resettled.moment.timestamp() if resettled else 0,
                len(entry.resettlements),
            ),
            run.result.has(RECONCILED),
            entry.resettled is not None,
        )

    def is_same_round(self, other: "_Copy") -> bool:
        """Of two with one deal."""
        if self.time is not None and other.time is not None and abs(self.time - other.time) > _CLOCKS_APART:
            return False
        return all(a == b or None in (a, b) for a, b in zip(self.marks, other.marks, strict=True))

    @property
    def amounts(self) -> list[Decimal]:
        return sorted(debt.amount for debt in self.shortfall.debts)

    def knows_more_than(self, other: "_Copy") -> bool:
        ours, theirs = (self.settled, self.reconciled), (other.settled, other.reconciled)
        return ours > theirs and self.reconciled >= other.reconciled


@dataclass
class Refunds:
    refunds: list[Refund] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the list leaves out, worst first."""
    rounds: int = 0
    """Those that were read, with a round that two runs hold counted twice."""


def refunds_of(opened: Opened, progress: Progress) -> Refunds:
    left_out = {name: why for name, run in opened.runs.items() if (why := why_no_money(run))}
    rehearsal = []
    if len(left_out) == len(opened.runs):
        # With no real play to be mixed with, a rehearsal's logs are added up as real ones would be.
        rehearsal = [(name, left_out.pop(name)) for name, run in opened.runs.items() if run.kind.from_a_log]
    reading = _Reading({name: run for name, run in opened.runs.items() if name not in left_out}, progress)
    parts: dict[Holder, list[tuple[str, Decimal]]] = defaultdict(list)
    undecided: list[str] = []
    for copies in _by_round(reading.copies):
        where, shortfall = _one_of(copies)
        undecided += [where] * shortfall.undecided
        for holder, amount, _ in shortfall.debts:
            # Whoever has no id is a stranger in every round.
            owner = holder if holder.player else holder._replace(place=f"{holder.place}, round {where}")
            parts[owner].append((where, amount))
    ordered = sorted(parts, key=lambda each: (each.player is None, each.player or "", each.currency or ""))
    notes = [f"Pay nothing for {name or opened.path}: {why}." for name, why in rehearsal]
    notes += [*_for_a_person(undecided), *reading.notes()]
    notes += [f"Left out {name or opened.path}: {why}." for name, why in left_out.items()]
    notes += [
        f"Left out {name}: it was withdrawn or is unfinished. Export it by itself."
        for name in opened.set_aside
    ]
    return Refunds([Refund(holder, parts[holder]) for holder in ordered], notes, reading.rounds)


class _Reading:
    """One pass over the runs, which keeps every copy of each round that did not pass in one of them."""

    def __init__(self, runs: dict[str, StoredRun], progress: Progress) -> None:
        self.copies: list[_Copy] = []
        self.rounds = 0
        self._runs = runs
        self._unchecked: Counter[str] = Counter()
        self._judged_otherwise: list[str] = []
        self._blamed: set[Hashable] = set()
        self._unresolved: set[Hashable] = set()
        for finding in (each for run in runs.values() for each in findings_of(run)):
            noted = self._unresolved if finding.kind == "unresolved" else self._blamed
            noted.add((finding.table, finding.shoe, finding.round))
        for name, run in runs.items():
            with progress("rounds read", None) as step:
                failed, rules = 0, run.rules_as_read
                for verdict in run.kind.rounds(run):
                    step()
                    failed += verdict.status == FAILED
                    self._add(name, run, rules, verdict)
            if run.result.rounds and failed != run.result.rounds.failed:
                self._judged_otherwise.append(str(run.path))

    def _add(self, name: str, run: StoredRun, rules: Rules, verdict: RoundVerdict) -> None:
        entry = verdict.entry
        self.rounds += 1
        if isinstance(entry, RoundRecord):
            self._unchecked[MONEY] += MONEY in entry.lacks
            self._unchecked[SIDE_BET] += 0 if rules.side_bets else entry.extras.count(SIDE_BET)
            self._unchecked[BET_BEHIND] += entry.extras.count(BET_BEHIND) * (rules.bet_behind == "unchecked")
        if verdict.status in (FAILED, UNCHECKED) or (entry.table, entry.shoe, entry.round) in self._blamed:
            self.copies.append(_Copy.of(run, name, verdict, shortfall_of(rules, verdict)))

    def notes(self) -> Iterator[str]:
        for path in self._judged_otherwise:
            yield f"This release judges {path} otherwise than its folder does, and the amounts are this release's."
        if self._unresolved:
            reading = {k: v for run in self._runs.values() for k, v in run.result.unresolved.items()}
            yield (
                f"Not counted as owed: the unresolved differences in {counted(len(self._unresolved), 'round')}. "
                f"They are right if {settings_line(reading)}: settle that, and audit again."
            )
        reasons = (each for run in self._runs.values() for each in run.result.reasons_at("blocking"))
        gaps = dict.fromkeys(each.text for each in reasons if each.code not in _SAID_BY_ROUND)
        yield from (f"The evidence is not complete: {text}" for text in list(gaps)[:_NAMED])
        if count := self._unchecked[MONEY]:
            yield f"The log has no money in {counted(count, 'round')}, so no payment there was checked."
        if count := self._unchecked[SIDE_BET]:
            yield f"Not checked: {counted(count, SIDE_BET)}, since the profile defines none."
        if count := self._unchecked[BET_BEHIND]:
            yield f"Not checked: {counted(count, 'bet')} behind, since the profile does not set bet_behind."


def _by_round(copies: Sequence[_Copy]) -> list[list[_Copy]]:
    rounds: list[list[_Copy]] = []
    by_deal: dict[Hashable, list[list[_Copy]]] = defaultdict(list)
    by_name: dict[Hashable, list[_Copy]] = {}
    for copy in sorted(copies, key=lambda each: each.is_resettlement):
        same = next((each for each in reversed(by_deal[copy.deal]) if copy.is_same_round(each[0])), None)
        if same is None and copy.is_resettlement:
            # It may correct the cards, or list only the seat that it repays.
            same = by_name.get(copy.name)
        if same is None:
            rounds.append(same := [])
            by_deal[copy.deal].append(same)
        same.append(copy)
        if copy.seats:
            by_name[copy.name] = same
    return rounds


def _one_of(copies: Sequence[_Copy]) -> tuple[str, Shortfall]:
    """The latest settlement counts, and then one that was held to a ledger, and then the larger debt."""
    best = max(copies, key=lambda c: (c.settled, c.reconciled, add(c.amounts), -c.marks.count(None)))
    first = copies[0]
    # A resettlement with another deal may leave out seats, whose debts then stand.
    kept = [d for d in first.shortfall.debts if first.deal != best.deal and d.seat not in best.seats]
    disagree = any(
        each.deal != best.deal or (each.amounts != best.amounts and not best.knows_more_than(each))
        for each in copies
    )
    undecided = disagree or any(each.shortfall.undecided for each in copies)
    return best.where, Shortfall(best.shortfall.debts + kept, undecided)


def _for_a_person(rounds: Sequence[str]) -> Iterator[str]:
    if rounds:
        named = "; ".join(f"round {where[:160]}" for where in rounds[:_NAMED])
        more = f"; and {len(rounds) - _NAMED:,} more" if len(rounds) > _NAMED else ""
        yield (
            f"{counted(len(rounds), 'round')} {'needs' if len(rounds) == 1 else 'need'} a person's decision, "
            "as unchecked or wrong in a way that has no amount, so more may be owed than is listed: "
            f"{named}{more}."
        )
