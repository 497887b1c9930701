"""Compares a retest with the test before it. Nothing is fixed unless it was checked again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from shoecert.core.events import Progress
from shoecert.core.reasons import counted
from shoecert.runs.kind import StoredRun
from shoecert.runs.reader.judging import NO_SUITS, ReaderRun
from shoecert.runs.stored import parts_of

from .conditions import differences
from .failures import Failures, ScenarioKey, not_counted
from .model import Change, Fault, Retest, Retested, Side, Subject
from .rounds import Rounds

OTHER_SETTINGS = Retested(False, "the new run's settings or release would not count the old failure")
NEWLY_CHECKED = "the old run did not check this"
_LEFT_OUT = {"failed": "still fails", "not_run": "was not run", "not_applicable": "did not apply"}


class _Test:
    """One side: a run, or the runs of a job."""

    def __init__(self, run: StoredRun) -> None:
        self.runs = list(parts_of(run).values())
        self.parts = [Failures.of(part) for part in self.runs]
        self.faults = sum((part.faults for part in self.parts), Counter[Fault]())
        self.clauses: Counter[str] = Counter()
        for fault, count in self.faults.items():
            if fault.clause:
                self.clauses[fault.clause] += count
        self.scenarios: dict[ScenarioKey, Counter[str]] = defaultdict(Counter)
        for part in self.parts:
            for key, statuses in part.scenarios.items():
                self.scenarios[key] |= statuses

    def tried(self, clause: str | None) -> bool:
        counts = [run.result.clauses.get(clause or "") for run in self.runs]
        return any(each and each.passed + each.failed for each in counts)


def compare(old: StoredRun, new: StoredRun, progress: Progress) -> Retest:
    before, after = _Test(old), _Test(new)
    comparison = _Comparison(before, after, progress)
    retest = Retest(
        old=_side(old),
        new=_side(new),
        differences=list(differences([old, *before.runs], [new, *after.runs])),
        shared_rounds=comparison.rounds.shared,
        not_checked=new.result.inconclusive,
    )
    for by, name, was, now, retested, tried in comparison.subjects():
        change = Change(by=by, name=name, old=was, new=now)
        if now:
            change.why = "" if was or tried else NEWLY_CHECKED
            retest.add("still_failing" if was else "broke", change)
        elif was:
            enough, change.why = _together(retested)
            retest.add("fixed" if enough else "not_retested", change)
    for outcome, change in comparison.rounds.listed:
        getattr(retest, outcome).append(change)
    for outcome, count in comparison.rounds.counts.items():
        retest.count(outcome, "round", count)
    return retest


def _side(run: StoredRun) -> Side:
    return Side(
        folder=str(run.path),
        id=run.record.id,
        command=run.record.command,
        verdict=run.result.verdict,
        findings_total=run.result.findings_total,
    )


def _together(checks: Iterable[Retested]) -> Retested:
    """A failure is retested only if it is so everywhere that it was seen."""
    every = list(checks)
    lacking = [check for check in every if not check.enough]
    reasons = list(dict.fromkeys(check.why for check in lacking or every))
    more = f"; and {len(reasons) - 2:,} more" if len(reasons) > 2 else ""
    return Retested(bool(every) and not lacking, "; ".join(reasons[:2]) + more)


class _Comparison:
    def __init__(self, old: _Test, new: _Test, progress: Progress) -> None:
        self.old, self.new = old, new
        self.not_counted = {each for part in old.parts for each in not_counted(part, new.parts)}
        unresolved = {clause for part in new.parts for clause in part.unresolved}
        self.unresolved = {fault for fault in old.faults if fault.clause in unresolved}
        before, after = (old.runs, new.runs) if old.faults or new.faults else ([], [])
        self.rounds = Rounds(before, after, self.not_counted | self.unresolved, progress)

    def subjects(self) -> Iterator[tuple[Subject, str, int, int, Iterable[Retested], bool]]:
        """Each with its failures before and after, how it was retested, and whether the old run tried it."""
        old, new = self.old, self.new
        for fault, _ in (old.faults + new.faults).most_common():
            tried = fault.clause is None or old.tried(fault.clause)
            yield "cause", str(fault), old.faults[fault], new.faults[fault], self._fault(fault), tried
        for clause in sorted(old.clauses + new.clauses):
            checks = [check for fault in old.faults if fault.clause == clause for check in self._fault(fault)]
            yield "clause", clause, old.clauses[clause], new.clauses[clause], checks, old.tried(clause)
        keys = list(old.scenarios | new.scenarios)
        several = len({key.command for key in keys}) > 1
        for key in keys:
            was, now = old.scenarios[key], new.scenarios[key]
            name = f"{key.name} ({key.file}{f', in {key.command}' * several})"
            yield "scenario", name, was["failed"], now["failed"], [self._scenario(key)], was["passed"] > 0

    def _fault(self, fault: Fault) -> Iterator[Retested]:
        if fault in self.not_counted:
            yield OTHER_SETTINGS
            return
        if fault in self.unresolved:
            yield Retested(False, f"the new run leaves {fault.clause or 'it'} unresolved")
        for part in self.old.parts:
            for key in sorted(part.seen_in.get(fault, ()), key=str):
                if key is not None:
                    enough, why = self._scenario(key)
                    yield Retested(enough, "its scenarios pass now" if enough else f'"{key.name}": {why}')
                elif part.run.kind.has_rounds:
                    yield from self.rounds.retested(fault)
                else:
                    reads = [
                        _read_again(part, other) for other in self.new.parts if other.run.result.shoe_test
                    ]
                    yield max(reads, default=Retested(False, f"there is no new {part.run.record.command}"))

    def _scenario(self, key: ScenarioKey) -> Retested:
        was, now = self.old.scenarios[key], self.new.scenarios[key]
        if key in self.not_counted:
            return OTHER_SETTINGS
        if now["passed"] >= was["passed"] + was["failed"] and now["passed"] and not now["failed"]:
            return Retested(True, "")
        if status := next((status for status in _LEFT_OUT if now[status]), None):
            return Retested(False, f"it {_LEFT_OUT[status]}")
        return Retested(False, f"it is in no new {key.command} on the {key.basis}")


def _read_again(old: Failures, new: Failures) -> Retested:
    was, now = old.run.result.shoe_test, new.run.result.shoe_test
    if was is None or now is None:
        return Retested(False, f"there is no new {old.run.record.command}")
    if old.basis != new.basis or (was.serial and now.serial and was.serial != now.serial):
        return Retested(False, "the new test is of another reader")
    if was.identity_checked and not now.identity_checked:
        return Retested(False, "the new test has no known order")
    cards, again = _pack(old.run), _pack(new.run)
    no_suits = [side.run.result.has(NO_SUITS) for side in (old, new)]
    if (
        now.trials < was.trials
        or not cards <= again
        or no_suits == [False, True]
        or new.run.result.inconclusive
    ):
        return Retested(False, "the new test did not read every card of the old one")
    return Retested(True, f"{counted(now.trials, 'card')} went through again")


def _pack(run: StoredRun) -> set[str]:
    return set(run.kind.expected(run.path)) if isinstance(run.kind, ReaderRun) else set()
