"""Groups findings by root cause, so that thousands of them read as a few lines.

Findings of one sort make a symptom. The symptoms that one setting accounts for make one cause, and any
other symptom is a cause by itself.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from shoecert.core.profile import Profile, settings_line
from shoecert.core.result import MOST_SYMPTOMS, Cause, Finding, Symptom
from shoecert.core.sums import Sums
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.settings import Plain

from .difference import Difference
from .evidence import Evidence
from .readings.steps import FirstRounds, Step
from .tally import example_of, finding_fields
from .verdict import UNPROVEN_KINDS, RoundVerdict

_Settings = Mapping[str, Plain]


@dataclass(slots=True)
class _Group:
    verdict: RoundVerdict
    """The round with the fewest cards that shows it. One among the findings comes before a hidden one."""
    difference: Difference
    count: int = 0
    sums: Sums = field(default_factory=Sums)
    hidden: int = 0
    hidden_by: dict[str, Plain] = field(default_factory=dict)

    def add(self, verdict: RoundVerdict, difference: Difference) -> None:
        if not self.count or _size(verdict) < _size(self.verdict):
            self.verdict, self.difference = verdict, difference
        self.count += 1
        for currency, overpaid in difference.overpayments:
            self.sums.add(currency, overpaid)

    def add_hidden(self, verdict: RoundVerdict, difference: Difference, by: _Settings) -> None:
        if not self.count and _size(verdict) < _size(self.verdict):
            self.verdict, self.difference = verdict, difference
        self.hidden += 1
        self.hidden_by |= by

    def take_in(self, later: "_Group") -> None:
        if not self.count or _size(later.verdict) < _size(self.verdict):
            self.verdict, self.difference = later.verdict, later.difference
        self.count += later.count
        self.sums = Sums([*self.sums.listed(), *later.sums.listed()])


def _size(verdict: RoundVerdict) -> int:
    """A record that was not replayed is the last choice for an example."""
    return len(verdict.replay.cards) if verdict.replay and isinstance(verdict.entry, RoundRecord) else 1000


class _Groups(dict[Symptom, _Group]):
    def of(self, symptom: Symptom, verdict: RoundVerdict, difference: Difference) -> _Group:
        if symptom not in self and len(self) >= MOST_SYMPTOMS:
            symptom = (difference.kind, None, "other causes")
        if symptom not in self:
            self[symptom] = _Group(verdict, difference)
        return self[symptom]


class Causes:
    """Takes every verdict of a pass. Its memory is bounded, since only the first failed rounds are kept."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self.first = FirstRounds()
        self._others = _Groups()

    def add(self, verdict: RoundVerdict) -> None:
        if not self.first.keeps(verdict):
            for difference in verdict.differences:
                self._others.of(self._symptom(difference), verdict, difference).add(verdict, difference)

    def by_root(
        self, evidence: Evidence, steps: Sequence[Step], still_failing: Iterable[RoundVerdict] = ()
    ) -> list[Cause]:
        """Proven causes first, and the most frequent first.

        `still_failing` are rounds from all over the evidence that fail after every step.
        """
        # The last of these holds what no step accounts for.
        groups = [_Groups() for _ in range(len(steps) + 1)]
        for place in sorted(set(self.first.failed).union(*(step.failed for step in steps))):
            for owner, verdict, difference, hidden_by in self._followed(place, steps):
                group = groups[owner].of(self._symptom(difference), verdict, difference)
                if hidden_by is None:
                    group.add(verdict, difference)
                else:
                    group.add_hidden(verdict, difference, hidden_by)
        for symptom, later in self._others.items():
            owner = _owner(symptom, later, groups, evidence, steps)
            groups[owner].of(symptom, later.verdict, later.difference).take_in(later)
        known, taken = set(groups[-1]), {n: v for step in steps for n, v in self._named(step).items()}
        for verdict in still_failing if steps and not self.first.whole else ():
            for difference in verdict.differences:
                if (symptom := self._symptom(difference)) not in known:
                    groups[-1].of(symptom, verdict, difference).add_hidden(verdict, difference, taken)
        causes = []
        for step, own in zip(steps, groups, strict=False):
            causes += _as_one(self._causes(own), self._named(step))
        return _ranked(causes + self._causes(groups[-1]))

    def _followed(
        self, place: int, steps: Sequence[Step]
    ) -> Iterator[tuple[int, RoundVerdict, Difference, _Settings | None]]:
        """Each difference of a round: the step that ends it, and the settings that brought it to light."""
        verdict = self.first.failed.get(place)
        present: list[tuple[RoundVerdict, Difference, _Settings | None]] = []
        for difference in verdict.differences if verdict else ():
            assert verdict is not None
            if difference.kind in UNPROVEN_KINDS:
                yield len(steps), verdict, difference, None
            else:
                present.append((verdict, difference, None))
        for number, step in enumerate(steps):
            now = step.failed.get(place)
            found = [d for d in now.differences if d.kind not in UNPROVEN_KINDS] if now else []
            before, after = {_identity(each[1]) for each in present}, set(map(_identity, found))
            for seen, difference, hidden_by in present:
                # What only another reading of an open setting had hidden behind it is no defect.
                if _identity(difference) not in after and not (hidden_by is not None and self._is_open(step)):
                    yield number, seen, difference, hidden_by
            present = [each for each in present if _identity(each[1]) in after]
            present += [(now, d, self._named(step)) for d in found if now and _identity(d) not in before]
        for each in present:
            yield len(steps), *each

    def _symptom(self, difference: Difference) -> Symptom:
        return difference.kind, difference.clause_in(self._profile), difference.cause

    def _named(self, step: Step) -> dict[str, Plain]:
        """A step may also take back a reading that only seemed to fit."""
        own = self._profile.values
        return {name: value for name, value in step.settings.items() if value != own[name]} or step.settings

    def _is_open(self, step: Step) -> bool:
        return all(
            value in self._profile.open_settings.get(name, ()) for name, value in step.settings.items()
        )

    def _causes(self, groups: _Groups) -> list[Cause]:
        return [
            Cause(
                kind=kind,
                clause=clause,
                cause=cause,
                count=group.count,
                **group.sums.fields(),
                finding=Finding(**finding_fields(self._profile, group.verdict, group.difference)),
                example=example_of(group.verdict, self._profile.rules),
                hidden=group.hidden,
                hidden_by=group.hidden_by,
            )
            for (kind, clause, cause), group in groups.items()
        ]


def _identity(difference: Difference) -> Hashable:
    """A wager that is still wrong is the same difference, whatever is now due."""
    about = None if difference.kind in ("payout", "stake") else difference.cause
    return difference.kind, difference.seat, difference.hand, difference.wager_number, difference.topic, about


def _owner(
    symptom: Symptom, later: _Group, groups: Sequence[_Groups], evidence: Evidence, steps: Sequence[Step]
) -> int:
    """Findings after the first rounds go where their like went. In doubt they stay a cause of their own."""
    if not steps or symptom[0] in UNPROVEN_KINDS or symptom in groups[-1]:
        return len(steps)
    if owners := [number for number, own in enumerate(groups) if symptom in own]:
        return max(owners, key=lambda number: groups[number][symptom].count)
    mending = (n for n, step in enumerate(steps) if evidence.retry(later.verdict, step.rules) == ())
    return next(mending, len(steps))


def _as_one(symptoms: list[Cause], settings: dict[str, Plain]) -> list[Cause]:
    symptoms = _ranked(symptoms)
    if len(symptoms) < 2:
        return [each.model_copy(update={"explained_by": settings}) for each in symptoms]
    main = max(symptoms, key=lambda each: (each.count, each.hidden))
    whole = {
        "cause": f"the table plays as if {settings_line(settings)}",
        "count": sum(each.count for each in symptoms),
        **Sums(money for each in symptoms for money in each.money).fields(),
        "hidden": sum(each.hidden for each in symptoms),
        "hidden_by": {name: value for each in symptoms for name, value in each.hidden_by.items()},
        "explained_by": settings,
        "symptoms": symptoms,
    }
    return [main.model_copy(update=whole)]


def _ranked(causes: list[Cause]) -> list[Cause]:
    return sorted(causes, key=lambda cause: (cause.kind in UNPROVEN_KINDS, -cause.count - cause.hidden))
