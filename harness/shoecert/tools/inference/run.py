"""Fits a profile to a digest of the log, checks it on every round, and tests each setting."""

from collections.abc import Collection, Iterator
from pathlib import Path

from shoecert.core.events import SILENT, Progress
from shoecert.core.profile import Profile
from shoecert.judge.evidence import Remarks
from shoecert.judge.readings.candidates import all_choices
from shoecert.judge.readings.search import Survey, best_fit
from shoecert.judge.recorded import RecordedPlay
from shoecert.judge.rounds.replay import NO_LIMITS, replay
from shoecert.judge.tally import finding_fields
from shoecert.judge.verdict import PASSED, UNCHECKED, VOID, RoundVerdict
from shoecert.runs.audit import AuditRun
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.settings import SETTINGS, Plain, Rules

from .digest import Digest
from .model import Inference, Misfit, Rounds
from .settings import OUTSIDE_A_ROUND, Settings, ValueTester, best_pack, limits_reached

_REFITS, _EXAMPLES = 3, 10
# Whatever these allow makes more rounds fit and none fail, so the search starts with them and drops the unused.
_LENIENT: dict[str, Plain] = {
    **dict.fromkeys(("resplit_aces", "hit_split_aces", "double_split_aces"), True),
    **dict.fromkeys(("double_after_split", "double_after_hit", "insurance"), True),
    **{"split_by": "value", "double_on": "any", "surrender": "late", "stand_on_21": False},
}


class _Sample(RecordedPlay):
    """Rounds from all over a log, so each is judged alone."""

    def judge(self, rules: Rules, remarks: Remarks) -> Iterator[RoundVerdict]:
        for record in self.entries():
            assert isinstance(record, RoundRecord)
            replayed = replay(rules, record)
            yield RoundVerdict(record, replayed, replayed.differences)


def infer(
    run: AuditRun, bases: dict[str, Profile], given: Collection[str] = (), progress: Progress = SILENT
) -> Inference:
    """Describe the table as the nearest of `bases`, by name, with changes. `given` settings are not changed."""
    first_name, first = next(iter(bases.items()))
    digest = Digest(first.rules)
    with progress("rounds read", None) as step:
        for entry in run.entries(Path()):
            digest.add(entry)
            step()
    records = digest.kept
    kept = _Sample(lambda: records, None, NO_LIMITS)
    result = Inference(extends=first_name, rounds=Rounds(), tables=list(digest.tables))
    if not records:
        _check(run, first, result, progress)
        return result

    rules, choices = _fit(kept, first.rules, _LENIENT, given)
    if len(bases) > 1:
        tester = ValueTester(records, rules, {}, digest.longest_hand)
        result.extends = min(bases, key=lambda name: _distance(bases[name], tester, digest))
    base = bases[result.extends]
    beside = best_pack(digest, base, given) | limits_reached(digest, base, given)
    rules, choices = _fit(kept, base.rules, rules.settings(), given)
    for refits in range(_REFITS + 1):
        profile = _described(base, rules.settings() | beside)
        known = {record.source for record in records}
        misfits = [verdict.entry for verdict in _check(run, profile, result, progress)]
        unseen = [entry for entry in misfits if entry.source not in known and isinstance(entry, RoundRecord)]
        if not unseen or refits == _REFITS:
            break
        records += unseen
        before, (rules, choices) = rules, _fit(kept, base.rules, rules.settings(), given)
        if rules == before:
            break
    result.rounds.weighed = len(records)
    tester = ValueTester(records, rules, choices, digest.longest_hand)
    result.settings = Settings(base, profile, given, digest, tester, choices).inferred()
    result.departures = [str(departure) for departure in profile.departures]
    return result


def _fit(
    kept: _Sample, base: Rules, guess: dict[str, Plain], given: Collection[str]
) -> tuple[Rules, dict[str, list[Plain]]]:
    free = [name for name in SETTINGS if name not in given and name not in OUTSIDE_A_ROUND]
    start = {name: guess[name] for name in free if name in guess}
    # Odds that the guess already pays fail no round, so they are read off the base's failures.
    usual = all_choices(Survey.of(kept, base).sample)
    values = base.settings()
    choices = {
        name: list(dict.fromkeys([*usual[name], values[name], start.get(name, values[name])]))
        for name in free
    }
    rules = base.changed(**best_fit(kept, base, choices, start))
    return rules, choices


def _distance(base: Profile, tester: ValueTester, digest: Digest) -> tuple[int, int]:
    """How many of a profile's values the log contradicts: those that its rulebook binds, then all."""
    wrong = [
        name
        for name, value in base.values.items()
        if name not in OUTSIDE_A_ROUND and not tester.test(name, value).possible
    ]
    wrong += best_pack(digest, base, ())
    return sum(name not in base.open_settings for name in wrong), len(wrong)


def _described(base: Profile, values: dict[str, Plain]) -> Profile:
    return base.with_settings({n: v for n, v in values.items() if v != base.values[n]}, "profile")


def _check(run: AuditRun, profile: Profile, result: Inference, progress: Progress) -> list[RoundVerdict]:
    """Judge the whole log as an audit would, fill in the counts, and give a sample of the misfits."""
    survey, rounds = Survey(), Rounds()
    result.rounds, result.unreadable = rounds, []
    with progress("rounds checked", None) as step:
        for verdict in run.play(Path(), profile).judge(profile.rules, Remarks()):
            survey.add(verdict)
            status = verdict.status
            rounds.fit += status == PASSED
            rounds.void += status == VOID
            rounds.unreadable += status == UNCHECKED
            if status == UNCHECKED and len(result.unreadable) < _EXAMPLES:
                result.unreadable.append(_misfit(profile, verdict))
            step()
    rounds.misfit = survey.failed
    by_cause = {verdict.differences[0].cause: verdict for verdict in reversed(survey.sample)}
    varied = {id(verdict): verdict for verdict in (*by_cause.values(), *survey.sample)}
    shown = set(list(varied)[:_EXAMPLES])
    result.misfits = [_misfit(profile, verdict) for verdict in survey.sample if id(verdict) in shown]
    return survey.sample


def _misfit(profile: Profile, verdict: RoundVerdict) -> Misfit:
    messages = [finding_fields(profile, verdict, each)["message"] for each in verdict.differences[:3]]
    return Misfit(source=verdict.entry.source, message=" ".join(messages) or str(verdict.why_unchecked))
