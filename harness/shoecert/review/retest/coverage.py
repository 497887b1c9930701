"""What a run of the suite leaves unchecked that an earlier one checked."""

from collections import defaultdict
from collections.abc import Iterator

from shoecert.core.profile import Profile, toml_value
from shoecert.core.reasons import Reason, blocking
from shoecert.core.result import Result
from shoecert.runs.kind import StoredRun
from shoecert.runs.missed import NOTHING_RUN
from shoecert.runs.suite.driving.table_evidence import bound_topics
from shoecert.runs.suite.driving.transcript import read_transcript
from shoecert.runs.suite.inputs import SuiteRun
from shoecert_engine.topics import BETTING_TOPICS

from .failures import Failures, ScenarioKey
from .revisions import successors
from .rounds import Rounds

_SUBJECTS = {"engine": "the engine alone", "emulator": "an emulator", "table": "a table"}
_NEVER_EXCUSED = ("table-lost", NOTHING_RUN.code)
_GAPS_OF_THE_TABLE = ("no-suits-in-records", "side-bets")
"""These rule out no PASS, but a table that brings one about has less of its play checked."""


def tested_less(old: Failures, old_rules: Profile, new: Failures, rounds: Rounds) -> Iterator[Reason]:
    """Both are runs of the suite, for one game. `old_rules` is the profile that the old one was sealed with."""
    yield from _unchecked(old.run.result, new.run.result)
    yield from _settings(old_rules, new.run.game)
    yield from _topics(old_rules, new.run.game)
    if old.basis != new.basis:
        text = "It tested {now}, and the baseline tested {was}."
        yield blocking("other-subject", text, was=_SUBJECTS[old.basis], now=_SUBJECTS[new.basis])
        return
    yield from _options(old.run, new.run)
    yield from _scenarios(old, new)
    if rounds.no_longer_judged:
        text = "{count:round} that the baseline judged could not be judged."
        yield blocking("rounds-no-longer-judged", text, count=rounds.no_longer_judged)
    elif new.run.result.inconclusive and rounds.judged_now < rounds.judged_before:
        text = "It judged {now:explored round}, and the baseline judged {was}."
        yield blocking("fewer-rounds-judged", text, was=rounds.judged_before, now=rounds.judged_now)


def _unchecked(old: Result, new: Result) -> Iterator[Reason]:
    """What rules out a PASS is excused only where the baseline has it too."""
    known = {(each.code, each.fields.get("why")) for each in old.reasons if each.code not in _NEVER_EXCUSED}
    for reason in new.reasons:
        counts = reason.level == "blocking" or reason.code in _GAPS_OF_THE_TABLE
        if counts and (reason.code, reason.fields.get("why")) not in known:
            yield reason
    if old.unresolved and not new.unresolved.items() <= old.unresolved.items():
        text = "The table follows a reading that it did not follow in the baseline: {lines}."
        yield blocking("another-reading", text, lines=new.profile_lines)


def _settings(old: Profile, new: Profile) -> Iterator[Reason]:
    """No value is stricter than another: each excuses what the other fails."""
    for name, value in new.values.items():
        if value != old.values[name]:
            text = "The setting {name} is {now}, and the baseline held the table to {was}."
            was, now = toml_value(old.values[name]), toml_value(value)
            yield blocking("other-setting", text, name=name, was=was, now=now)
        elif name in old.settings and {*new.open_settings.get(name, ())} - {
            value,
            *old.open_settings.get(name, ()),
        }:
            text = "The setting {name} is open to readings that the baseline ruled out."
            yield blocking("setting-opened", text, name=name)


def _topics(old: Profile, new: Profile) -> Iterator[Reason]:
    """A table's betting is held only to the topics that have a clause."""
    if unbound := sorted(bound_topics(old).intersection(BETTING_TOPICS) - bound_topics(new)):
        yield blocking("topics-unbound", "The profile no longer gives a clause to: {topics}.", topics=unbound)


def _options(old: StoredRun, new: StoredRun) -> Iterator[Reason]:
    assert isinstance(old.kind, SuiteRun) and isinstance(new.kind, SuiteRun)
    if new.kind.explore < old.kind.explore:
        text = "It asked for {now:generated round}, and the baseline for {was}."
        yield blocking("fewer-rounds", text, was=old.kind.explore, now=new.kind.explore)
    if new.kind.sessions < old.kind.sessions:
        text = "It asked for {now:round} in betting sessions, and the baseline for {was}."
        yield blocking("fewer-session-rounds", text, was=old.kind.sessions, now=new.kind.sessions)
    before, after = _capabilities(old), _capabilities(new)
    if dropped := sorted(before - after):
        yield blocking("capability-dropped", "The table no longer has: {names}.", names=dropped)
    if old.record.job.get("played_shoe") not in (None, new.record.job.get("played_shoe")):
        text = "The table's cards did not come as {protocol}, as the baseline's did."
        yield blocking("shoe-not-played", text, protocol=old.record.job["played_shoe"])


def _capabilities(run: StoredRun) -> set[str]:
    assert isinstance(run.kind, SuiteRun)
    if run.kind.table is None or run.kind.transcript is None:
        return set()
    greeting = next(iter(read_transcript(run.path / run.kind.transcript)))
    return {name for _, reply in greeting.said for name in reply.capabilities}


def _scenarios(old: Failures, new: Failures) -> Iterator[Reason]:
    edited = {key.without_steps for key in new.scenarios.keys() - old.scenarios.keys()}
    revised = successors(old)
    missed: dict[str, list[ScenarioKey]] = defaultdict(list)
    for key, was in old.scenarios.items():
        today = revised.get(key, key)
        if today is None or not was["passed"] + was["failed"]:
            continue
        now = new.scenarios.get(today)
        # The settings are compared by themselves, so only the release can have set it aside.
        if revised and now and now["not_applicable"]:
            continue
        if not now:
            missed["with other steps" if key.without_steps in edited else "left out"].append(key)
        elif now["passed"] + now["failed"] < was["passed"] + was["failed"]:
            how = "not run" if now["not_run"] else "not applicable" if now["not_applicable"] else "left out"
            missed[how].append(key)
        elif now["failed"] and any(a.readable and not b.readable for a, b in new.replays(key, old)):
            missed["judged only in part"].append(key)
    for how, keys in missed.items():
        text = 'Of the scenarios that the baseline checked, {count} {how}, such as "{name}" ({file}).'
        yield blocking(
            "fewer-scenarios", text, count=len(keys), how=how, name=keys[0].name, file=keys[0].file
        )
