"""Fits a profile to a digest of the log, checks it on every round, and tests each setting."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from shoecert.core.events import SILENT, Progress
from shoecert.core.profile import Profile
from shoecert.judge.evidence import Remarks
from shoecert.judge.readings.candidates import all_choices, combinations
from shoecert.judge.readings.search import Survey, best_fit
from shoecert.judge.recorded import RecordedPlay
from shoecert.judge.rounds.other_wagers import UNKNOWN_SIDE_BET
from shoecert.judge.rounds.replay import NO_LIMITS, replay
from shoecert.judge.tally import finding_fields
from shoecert.judge.verdict import PASSED, UNCHECKED, VOID, RoundVerdict
from shoecert.runs.audit import AuditRun
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.settings import SETTINGS, Plain, Rules
from shoecert_engine.side_bets import side_bet_topic

from .currencies import limits_reached, own_units, with_currencies
from .digest import Digest
from .model import Inference, InferredBet, Misfit, Rounds
from .settings import OUTSIDE_A_ROUND, Settings, ValueTester, best_pack
from .side_bets import SideBets
from .unjudged import values_to_try

_REFITS, _EXAMPLES, _RESPLITS_FITTED = 3, 10, 50
# Whatever these allow makes more rounds fit and none fail, so the search starts with them and drops the unused.
_LENIENT: dict[str, Plain] = {
    **dict.fromkeys(("resplit_aces", "hit_split_aces", "double_split_aces"), True),
    **dict.fromkeys(("double_after_split", "double_after_hit", "insurance"), True),
    **{"split_by": "value", "double_on": "any", "surrender": "late", "stand_on_21": False},
}
_UNJUDGED = [name for name, setting in SETTINGS.items() if setting.checks_nothing is not None]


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
    digest = Digest(first)
    with progress("rounds read", None) as step:
        for entry in run.entries(Path()):
            digest.add(entry)
            step()
    records = digest.kept
    result = Inference(extends=first_name, rounds=Rounds(), tables=list(digest.tables))
    if not records:
        _check(run, first, result, progress)
        return result

    # The odds of side bets depend on the rounding, so their payments are left out until that is known.
    side_bets, main_game = digest.side_bets, [*map(_without_side_bet_returns, records)]
    result.side_bets = side_bets.worked_out(first.rules)
    result.currencies = limits_reached(digest, first, given)[1]
    rules, choices = _fit(main_game, _extended(first, result).rules, _LENIENT, given)
    if len(bases) > 1:
        tester = ValueTester(main_game, rules, {}, digest.longest_hand)
        result.extends = min(bases, key=lambda name: _distance(bases[name], tester, digest))
    base = bases[result.extends]
    limits, result.currencies = limits_reached(digest, base, given)
    beside = best_pack(digest, base, given) | limits
    guess, units = ({}, {}) if "payout_unit" in given else own_units(main_game, rules, base.rules)
    for code, values in units.items():
        result.currencies.setdefault(code, {}).update(values)
    if side_bets:
        rules, _ = _fit(main_game, _extended(base, result).rules, rules.settings() | guess, given)
        known = {record.source for record in records}
        records += [each for each in side_bets.resplit_rounds[:_RESPLITS_FITTED] if each.source not in known]
        rules, result.side_bets = _with_side_bets(side_bets, main_game, rules, given)
        guess = {}
    departures = [*_other_odds(base, result.side_bets)]
    base = _extended(base, result)
    rules, choices = _fit(records, base.rules, rules.settings() | guess, given)
    for refits in range(_REFITS + 1):
        profile = _described(base, rules.settings() | beside)
        known = {record.source for record in records}
        misfits = [verdict.entry for verdict in _check(run, profile, result, progress)]
        unseen = [entry for entry in misfits if entry.source not in known and isinstance(entry, RoundRecord)]
        if not unseen or refits == _REFITS:
            break
        records += unseen
        before, (rules, choices) = rules, _fit(records, base.rules, rules.settings(), given)
        if rules == before:
            break
    result.rounds.weighed = len(records)
    tester = ValueTester(records, rules, choices, digest.longest_hand)
    result.settings = Settings(base, profile, given, digest, tester, choices).inferred()
    result.departures = [*map(str, profile.departures), *departures]
    return result


def _extended(base: Profile, result: Inference) -> Profile:
    entries = [bet.entry for bet in result.side_bets if bet.entry]
    return with_currencies(base.with_side_bets(entries), result.currencies)


def _without_side_bet_returns(record: RoundRecord) -> RoundRecord:
    if not any(seat.side_bets for seat in record.seats):
        return record
    seats = [
        replace(s, side_bets=tuple(replace(bet, returned=None) for bet in s.side_bets)) for s in record.seats
    ]
    return replace(record, seats=seats)


def _with_side_bets(
    side_bets: SideBets, main_game: Sequence[RoundRecord], rules: Rules, given: Collection[str]
) -> tuple[Rules, list[InferredBet]]:
    """Of the roundings that suit the main game, the one under which the side bets need the fewest other odds."""

    def misfits(under: Rules) -> int:
        return sum(bool(replay(under, record).differences) for record in main_game)

    def oddness(bets: list[InferredBet]) -> tuple[int, int]:
        return -sum(bet.explained for bet in bets), sum(len(bet.changes) for bet in bets)

    side_bets.count_resplit_seats(rules)
    usual = {name: SETTINGS[name].values for name in ("payout_unit", "rounding") if name not in given}
    ways = [rules, *(rules.changed(**each) for each in combinations(usual, usual))]
    found = sorted(((way, side_bets.worked_out(way)) for way in ways), key=lambda each: oddness(each[1]))
    most = misfits(rules)
    return next(each for each in found if each[0] is rules or misfits(each[0]) <= most)


def _other_odds(base: Profile, bets: list[InferredBet]) -> Iterator[str]:
    for bet in bets:
        if bet.found_by == "profile":
            clause = base.clause_for(side_bet_topic(bet.name))
            for line in bet.lines:
                if line.pays != line.defined:
                    yield f"{bet.name}, {line.name} at {line.pays} departs from {clause} ({line.defined})"


def _fit(
    records: list[RoundRecord], base: Rules, guess: dict[str, Plain], given: Collection[str]
) -> tuple[Rules, dict[str, list[Plain]]]:
    kept = _Sample(lambda: records, None, NO_LIMITS)
    # The search drops a change that no round needs, so these two start as part of its base.
    fitted = base.changed(
        **{name: guess[name] for name in guess if name not in (*given, *_UNJUDGED, *OUTSIDE_A_ROUND)}
    )
    unjudged = values_to_try(records, fitted, given)
    base = base.changed(**{name: values[0] for name, values in unjudged.items()})
    free = [name for name in SETTINGS if name not in given and name not in OUTSIDE_A_ROUND]
    start = {name: guess[name] for name in free if name in guess and name not in unjudged}
    # Odds that the guess already pays fail no round, so they are read off the base's failures.
    usual = all_choices(Survey.of(kept, base).sample)
    values = base.settings()
    choices = {
        name: list(dict.fromkeys([*usual[name], values[name], start.get(name, values[name])]))
        for name in free
    } | unjudged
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
            status, why = verdict.status, verdict.why_unchecked
            if not verdict.differences and why and why.is_(UNKNOWN_SIDE_BET):
                status = PASSED if verdict.replay and verdict.replay.in_order else VOID
                rounds.with_unknown_bets += status == PASSED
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
