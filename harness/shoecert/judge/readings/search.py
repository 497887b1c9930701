"""Searches for the settings under which the evidence has the fewest failing rounds.

Trying every combination on every round is out of reach, so failed rounds propose the changes that would
explain them and only those are tried on the whole evidence. A try stops as soon as it cannot win.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping
from heapq import heappop, heappush
from itertools import islice
from math import ceil, inf

from shoecert.judge.evidence import Evidence, Remarks
from shoecert.judge.rounds.repeats import OVER_THE_PACK
from shoecert.judge.verdict import FAILED, RoundVerdict
from shoecert_engine.errors import InputError
from shoecert_engine.settings import SETTINGS, Affects, Plain, Rules, settings_that

from .candidates import PAID_TOGETHER, Choices, about_cards, about_money, combinations

_SAMPLE, _SAMPLE_PER_CAUSE = 120, 20
Changes = frozenset[tuple[str, Plain]]

_STEPS_PER_ROUND = 16
_PASSES, _LEAST_ROUNDS_JUDGED = 12, 400_000
_ROUNDS_TO_FIND_ONE_IN = 300
_RETRIES_TO_SPARE = 1500
_RETRIES_TO_MEND, _WALKS_PER_CAUSE, _VOTERS_PER_CAUSE = 4000, 3, 8
_PAYMENTS_KEPT, _PAYMENTS_PER_PASS, _GUESSES_PER_GROUP = 80, 16, 4


class Survey:
    """How many rounds a pass left failing, with a varied sample of them."""

    def __init__(self) -> None:
        self.rounds = self.failed = self.unplaced = self.witnessed = 0
        self.sample: list[RoundVerdict] = []
        self._sampled: Counter[Hashable] = Counter()

    @classmethod
    def of(cls, evidence: Evidence, rules: Rules, most: float = inf) -> "Survey":
        """Stops once the score is over `most`."""
        survey = cls()
        for verdict in evidence.judge(rules, Remarks()):
            survey.add(verdict)
            if survey.score > most:
                break
        return survey

    @property
    def score(self) -> int:
        # Rules under which a round cannot be found in the capture are no better for that.
        return self.failed + self.unplaced

    def add(self, verdict: RoundVerdict) -> None:
        self.rounds += 1
        self.witnessed += verdict.witnessed
        if verdict.differences and verdict.status == FAILED:
            self.failed += 1
            if len(self.sample) < _SAMPLE:
                self._consider(verdict)
        elif verdict.unplaced:
            self.unplaced += 1

    def _consider(self, verdict: RoundVerdict) -> None:
        causes = _causes(verdict)
        detail = (causes, verdict.differences[0].expected, verdict.differences[0].observed)
        if self._sampled[causes] < _SAMPLE_PER_CAUSE and self._sampled[detail] < 3:
            self._sampled.update((causes, detail))
            self.sample.append(verdict)


def best_reading(evidence: Evidence, rules: Rules, open_settings: Choices, first: Survey) -> dict[str, Plain]:
    """The changes to open settings that leave the fewest failing rounds, and are fewest in number."""
    changes, _ = _Search(evidence, rules, open_settings, first).run(all_or_nothing=False)
    return _ordered(changes)


def could_be_a_reading(
    evidence: Evidence, rules: Rules, open_settings: Choices, verdict: RoundVerdict
) -> bool:
    """Whether some reading would explain this one round, whatever it did to the others."""
    return bool(_Search(evidence, rules, open_settings, Survey()).fixes_for(verdict))


def explanation(
    evidence: Evidence, rules: Rules, choices: Choices, first: Survey
) -> tuple[dict[str, Plain], Survey]:
    """The fewest changes that leave no failing round. If there are none, where the search gave up."""
    changes, survey = _Search(evidence, rules, choices, first).run(all_or_nothing=True)
    return _ordered(changes), survey


def best_fit(
    evidence: Evidence, rules: Rules, choices: Choices, start: Mapping[str, Plain]
) -> dict[str, Plain]:
    """As `best_reading`, from a guess. Those of its changes that nothing needs are dropped."""
    search = _Search(evidence, rules, choices, Survey.of(evidence, rules.changed(**start)), start)
    return _ordered(search.run(all_or_nothing=False)[0])


class Mender:
    """Proposes changes that mend some failed rounds, and remembers the sorts of round that nothing mends."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._walks_in_vain: Counter[frozenset[str]] = Counter()

    def proposals(
        self, rules: Rules, choices: Choices, failed: Collection[RoundVerdict]
    ) -> list[dict[str, Plain]]:
        """Those that mend the most come first, but none before a part of itself."""
        search = _Search(self._evidence, rules, choices, Survey())
        by_cause: dict[frozenset[str], list[RoundVerdict]] = {}
        for verdict in failed:
            by_cause.setdefault(_causes(verdict), []).append(verdict)
        votes: dict[Changes, float] = {}
        for causes, alike in sorted(by_cause.items(), key=lambda each: -len(each[1])):
            voters = _spread(alike)
            for verdict in voters:
                if search.retries > _RETRIES_TO_MEND or self._walks_in_vain[causes] >= _WALKS_PER_CAUSE:
                    break
                fixes = [fix for fix in votes if search.mends(verdict, fix)]
                if not fixes:
                    fixes = [fix for fix in search.fixes_for(verdict) if fix]
                    self._walks_in_vain[causes] += not fixes
                for fix in fixes:
                    votes[fix] = votes.get(fix, 0) + len(alike) / len(voters)
                    for change in sorted(fix, key=str):
                        votes.setdefault(frozenset([change]), 0)
        found = [fix for fix in votes if votes[fix]]
        ranked = sorted(found, key=lambda fix: (any(part < fix for part in found), -votes[fix], len(fix)))
        return [_ordered(fix) for fix in ranked]

    def deal_orders(
        self, rules: Rules, choices: Choices, failed: Collection[RoundVerdict]
    ) -> Iterator[dict[str, Plain]]:
        """Those that bear on misplaced cards. They mend no round if every such round has another defect."""
        search = _Search(self._evidence, rules, choices, Survey())
        voters = _spread([*filter(about_cards, failed)])
        for changes in sorted(dict.fromkeys(search.deal_orders()), key=len):
            if changes and any(search.alters(verdict, changes) for verdict in voters):
                yield _ordered(changes)


def _spread(verdicts: list[RoundVerdict]) -> list[RoundVerdict]:
    return verdicts[:: ceil(len(verdicts) / _VOTERS_PER_CAUSE) or 1]


def _causes(verdict: RoundVerdict) -> frozenset[str]:
    return frozenset(difference.cause for difference in verdict.differences)


def _ordered(changes: Changes) -> dict[str, Plain]:
    values = dict(changes)
    return {name: values[name] for name in SETTINGS if name in values}


class _Search:
    def __init__(
        self,
        evidence: Evidence,
        rules: Rules,
        choices: Choices,
        first: Survey,
        start: Mapping[str, Plain] | None = None,
    ) -> None:
        self._evidence = evidence
        self._base, self._base_rules = rules.settings(), rules
        self._choices = {name: tuple(values) for name, values in choices.items()}
        self._rules: dict[Changes, Rules | None] = {frozenset(): rules}
        self._best = self._with(frozenset(), start or {})
        self._survey = first
        self._tried = {self._best}
        self.retries = 0
        self._payments: list[RoundVerdict] = []
        self._keep_payments(first)
        self._budget = max(_PASSES * first.rounds, _LEAST_ROUNDS_JUDGED)

    def run(self, *, all_or_nothing: bool) -> tuple[Changes, Survey]:
        while self._survey.score and any(map(self._improves, self._proposals(all_or_nothing))):
            pass
        if not (all_or_nothing and self._survey.failed):
            while any(self._improves(self._best - {change}) for change in sorted(self._best, key=str)):
                pass
        return self._best, self._survey

    def _improves(self, changes: Changes) -> bool:
        rules = self._under(changes)
        if rules is None or changes in self._tried or self._budget <= 0:
            return False
        self._tried.add(changes)
        most = self._survey.score - (len(changes) >= len(self._best))
        survey = Survey.of(self._evidence, rules, most)
        self._budget -= survey.rounds
        self._keep_payments(survey)
        if survey.score > most:
            return False
        self._best, self._survey = changes, survey
        return True

    def _proposals(self, all_or_nothing: bool) -> Iterator[Changes]:
        fixes, unexplained = [], set()
        for verdict in self._survey.sample:
            causes = _causes(verdict)
            if causes in unexplained and self.retries > _RETRIES_TO_SPARE:
                continue
            fixes.append(self.fixes_for(verdict))
            if not fixes[-1]:
                unexplained.add(causes)
            if all_or_nothing and not fixes[-1]:
                return
        votes = Counter(fix for options in fixes for fix in options)
        ranked = sorted(votes, key=lambda fix: (-votes[fix], len(fix)))
        yield self._together(ranked, fixes)
        if any(map(about_money, self._survey.sample)):
            yield from self._ways_to_pay()
        yield from ranked
        if self._survey.unplaced and not self._survey.witnessed:
            yield from filter(self._finds_a_round, self.deal_orders())

    def _keep_payments(self, survey: Survey) -> None:
        """A round that a try paid wrongly rules out the tries that are like it."""
        self._payments += islice(filter(about_money, survey.sample), _PAYMENTS_PER_PASS)
        del self._payments[:-_PAYMENTS_KEPT]

    def _ways_to_pay(self) -> Iterator[Changes]:
        """Rounding lets many settings explain each round, so look for those that explain the most at once."""
        for group in PAID_TOGETHER:
            ways = sorted((self._with(self._best, c) for c in combinations(group, self._choices)), key=len)
            for _ in range(_GUESSES_PER_GROUP):
                best, least = None, self._faults(self._best, None)
                for way in ways:
                    if way not in self._tried and (faults := self._faults(way, least)) < least:
                        best, least = way, faults
                if best is None:
                    break
                yield best

    def _faults(self, changes: Changes, enough: int | None) -> int:
        faults = 0
        for verdict in reversed(self._payments):
            wrong = self._retry(verdict, changes)
            faults += len(verdict.differences if wrong is None else wrong)
            if enough is not None and faults >= enough:
                break
        return faults

    def _together(self, ranked: list[Changes], fixes: list[list[Changes]]) -> Changes:
        """One guess that explains as much of the sample as it can, which saves a pass for each setting."""
        chosen: dict[str, Plain | None] = {}
        for fix in ranked:
            step = {name: dict(fix).get(name, self._base[name]) for name, _ in fix ^ self._best}
            needed = any(fix in options for options in fixes)
            if needed and all(chosen.get(name, value) == value for name, value in step.items()):
                chosen |= step
                fixes = [options for options in fixes if fix not in options]
        return self._with(self._best, chosen)

    def mends(self, verdict: RoundVerdict, changes: Changes) -> bool:
        """A round may pass by itself and have failed for its place in a shoe, which no retry sees."""
        return self._retry(verdict, changes) == () != self._retry(verdict, self._best)

    def alters(self, verdict: RoundVerdict, changes: Changes) -> bool:
        return self._retry(verdict, changes) not in (None, self._retry(verdict, self._best))

    def fixes_for(self, verdict: RoundVerdict) -> list[Changes]:
        """The smallest sets of changes under which this round passes."""
        start = self._retry(verdict, self._best)
        if start is None:
            return []
        found = [self._best] if not start else self._walk(verdict, start)
        if any(difference.cause in OVER_THE_PACK for difference in verdict.differences):
            larger: list[dict[str, Plain]] = [
                {"decks": n} for n in self._choices.get("decks", ()) if int(n) > int(self._base["decks"])
            ]
            fresh: list[dict[str, Plain]] = (
                [{"shuffle": "per-round"}] if "per-round" in self._choices.get("shuffle", ()) else []
            )
            found = [self._with(fix, more) for fix in found for more in (*larger, *fresh)]
        return found

    def _walk(self, verdict: RoundVerdict, start: tuple[Hashable, ...]) -> list[Changes]:
        """Go on from the changes that leave the least wrong, one setting at a time while that helps."""
        found: list[Changes] = []
        queue, seen, outcomes = [(len(start), 0, 0, self._best)], {self._best}, {start}
        singles = [{name: value} for name, values in self._choices.items() for value in values]
        groups = PAID_TOGETHER if about_money(verdict) else ()

        def helps(changes: Changes, steps: list[dict[str, Plain]], most: int, depth: int) -> bool:
            for step in (self._with(changes, more) for more in steps):
                if step not in seen:
                    seen.add(step)
                    now = self._retry(verdict, step)
                    if now == ():
                        found.append(step)
                    elif now is not None and now not in outcomes and len(now) <= most:
                        outcomes.add(now)
                        heappush(queue, (len(now), depth + 1, len(seen), step))
            return bool(found or (queue and queue[0][0] < wrong))

        found_at = None
        for _ in range(_STEPS_PER_ROUND):
            if not queue or found_at not in (None, queue[0][:2]):
                break
            wrong, depth, _, changes = heappop(queue)
            if not helps(changes, singles, wrong, depth):
                joint = [more for group in groups for more in combinations(group, self._choices)]
                groups = groups if helps(changes, joint, wrong - 1, depth) else ()
            found_at = (wrong, depth) if found else None
        return found

    def deal_orders(self) -> Iterator[Changes]:
        orders = combinations(settings_that(Affects.CARD_ORDER), self._choices)
        return (self._with(self._best, order) for order in orders)

    def _finds_a_round(self, changes: Changes) -> bool:
        rules = self._under(changes)
        if rules is None or changes in self._tried:
            return False
        opening = islice(self._evidence.judge(rules, Remarks()), _ROUNDS_TO_FIND_ONE_IN)
        return any(verdict.witnessed for verdict in opening)

    def _retry(self, verdict: RoundVerdict, changes: Changes) -> tuple[Hashable, ...] | None:
        rules = self._under(changes)
        self.retries += 1
        return None if rules is None else self._evidence.retry(verdict, rules)

    def _with(self, changes: Changes, more: Mapping[str, Plain | None]) -> Changes:
        merged = {**dict(changes), **more}
        return frozenset((n, v) for n, v in merged.items() if v is not None and v != self._base[n])

    def _under(self, changes: Changes) -> Rules | None:
        if changes not in self._rules:
            try:
                self._rules[changes] = self._base_rules.changed(**dict(changes))
            except InputError:
                self._rules[changes] = None
        return self._rules[changes]
