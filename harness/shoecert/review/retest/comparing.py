"""Compares a retest with the test before it. Nothing is fixed unless it was checked again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from shoecert.core.events import Progress
from shoecert.core.reasons import counted
from shoecert.runs.kind import StoredRun
from shoecert.runs.reader.judging import NO_SUITS, ReaderRun
from shoecert.runs.stored import parts_of

from .conditions import differences
from .failures import Failures, ScenarioKey, not_counted
from .model import Change, Fault, Outcome, Retest, Retested, Side
from .rounds import Rounds
from .ways import Way, now_also

OTHER_SETTINGS = Retested(False, "the new run's settings or release would not count the old failure")
NEWLY_CHECKED = "the old run did not check this"
_LEFT_OUT = {"failed": "still fails", "not_run": "was not run", "not_applicable": "did not apply"}


class Test:
    """One side: a run, or the runs of a job."""

    def __init__(self, parts: Sequence[Failures]) -> None:
        self.parts = parts
        self.runs = [part.run for part in parts]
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
    before, after = (Test([Failures.of(part) for part in parts_of(run).values()]) for run in (old, new))
    comparison = Comparison(before, after, progress)
    retest = Retest(
        old=_side(old),
        new=_side(new),
        differences=list(differences([old, *before.runs], [new, *after.runs])),
        shared_rounds=comparison.rounds.shared,
        not_checked=new.result.inconclusive,
    )
    for _, outcome, change in comparison.changes():
        retest.add(outcome, change)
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


class Comparison:
    def __init__(self, old: Test, new: Test, progress: Progress, *, every_round: bool = False) -> None:
        """The rounds are read only if something failed, or with `every_round`."""
        self.old, self.new = old, new
        self.not_counted = {each for part in old.parts for each in not_counted(part, new.parts)}
        unresolved = {clause for part in new.parts for clause in part.unresolved}
        self.unresolved = {fault for fault in old.faults if fault.clause in unresolved}
        before, after = (old.runs, new.runs) if old.faults or new.faults or every_round else ([], [])
        self.rounds = Rounds(before, after, self.not_counted | self.unresolved, progress)

    def changes(self) -> Iterator[tuple[object, Outcome, Change]]:
        """What became of each fault, clause and scenario that fails in either run. `rounds` has the rounds."""
        for subject, change, retested, tried in self._subjects():
            if change.old and isinstance(subject, ScenarioKey) and (ways := self._other_ways(subject)):
                change.why = now_also(ways)
                yield subject, "changed", change
            elif change.new:
                change.why = "" if change.old or tried else NEWLY_CHECKED
                yield subject, "still_failing" if change.old else "broke", change
            elif change.old:
                enough, change.why = _together(retested)
                yield subject, "fixed" if enough else "not_retested", change

    def _other_ways(self, key: ScenarioKey) -> list[Way]:
        """A job may hold the scenario more than once, so each new play is held to the nearest old one."""
        before = [part for part in self.old.parts if part.failed(key)]
        ways: list[Way] = []
        for part in (each for each in self.new.parts if each.failed(key)):
            beyond = [
                [way for was, now in part.replays(key, old) for way in now.beyond(was)] for old in before
            ]
            ways += sorted(beyond, key=len)[0]
        return ways

    def _subjects(self) -> Iterator[tuple[object, Change, Iterable[Retested], bool]]:
        """Each with its failures before and after, how it was retested, and whether the old run tried it."""
        old, new = self.old, self.new
        for fault, _ in (old.faults + new.faults).most_common():
            change = Change(by="cause", name=str(fault), old=old.faults[fault], new=new.faults[fault])
            yield fault, change, self._fault(fault), fault.clause is None or old.tried(fault.clause)
        for clause in sorted(old.clauses + new.clauses):
            change = Change(by="clause", name=clause, old=old.clauses[clause], new=new.clauses[clause])
            checks = [check for fault in old.faults if fault.clause == clause for check in self._fault(fault)]
            yield clause, change, checks, old.tried(clause)
        keys = list(old.scenarios | new.scenarios)
        several = len({key.command for key in keys}) > 1
        for key in keys:
            was, now = old.scenarios[key], new.scenarios[key]
            if was["failed"] or now["failed"]:
                name = f"{key.name} ({key.file}{f', in {key.command}' * several})"
                change = Change(by="scenario", name=name, old=was["failed"], new=now["failed"])
                yield key, change, [self._scenario(key)], was["passed"] > 0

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
        if any(key.without_steps == other.without_steps for part in self.new.parts for other in part.keys):
            return Retested(False, "its steps are not the same")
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
