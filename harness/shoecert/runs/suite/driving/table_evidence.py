"""A table's transcript, as evidence for the judge."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Set
from dataclasses import replace
from functools import cached_property

from shoecert.core.profile import Profile
from shoecert.core.reasons import blocking
from shoecert.judge.evidence import Remarks
from shoecert.judge.verdict import RoundVerdict
from shoecert.runs.suite.wallet.judging import judge_wallet
from shoecert.runs.suite.wallet.state import Memory
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.settings import Rules

from .compare import compare_betting, compare_play
from .hidden_cards import unrelated_keys
from .records import readable_record
from .transcript import Exchanges
from .verdicts import EpisodeVerdict, Origin

NO_ORIGIN = Origin(None, "")


class EpisodeJudge:
    """Judges a table's episodes in the order played. `bound` are the topics that have a clause."""

    def __init__(self, rules: Rules, bound: Set[str], memory: Memory | None = None) -> None:
        self._rules, self._bound, self._memory = rules, bound, memory or Memory()

    def judge(
        self, went: Exchanges, origin: Origin = NO_ORIGIN, is_unrelated: Callable[[str], bool] | None = None
    ) -> EpisodeVerdict:
        record = RoundRecord(went.round_id, [], [], origin.source)
        verdict = EpisodeVerdict(
            record, None, [], scenario=origin.name, went=went, origin=origin, before=self._memory
        )
        verdict.is_unrelated = is_unrelated or verdict.is_unrelated
        if went.lost is not None:
            # Its replies may have been out of step with the requests, so they prove nothing.
            verdict.unchecked = blocking("table-lost", went.lost)
        elif went.wallet:
            self._memory = judge_wallet(verdict, self._rules, self._bound)
            if went.scenario is not None and not verdict.differences and not verdict.unchecked:
                compare_betting(verdict, self._rules)
        else:
            compare_play(verdict, self._rules, self._memory.last_round)
            assert isinstance(verdict.entry, RoundRecord)
            self._memory = Memory(last_round=frozenset(verdict.entry.cards))
        return verdict


def bound_topics(profile: Profile) -> frozenset[str]:
    return frozenset(topic for topic, clauses in profile.topics.items() if clauses)


def currency_of(episodes: Iterable[Exchanges]) -> str | None:
    """The one currency that all of a table's records name. No request names one, so its betting is in that too."""
    records = (reply.round for went in episodes for _, reply in went.said if reply.round)
    named = (record.currencies for record in map(readable_record, records) if record and record.seats)
    first = next(named, ())
    return first[0] if len(first) == 1 and all(each == first for each in named) else None


class Transcript:
    """`episodes` can be read again and again, and begins with the hello."""

    def __init__(
        self, episodes: Iterable[Exchanges], profile: Profile, origin_of: Callable[[Exchanges], Origin]
    ) -> None:
        self._episodes, self._bound, self._origin_of = episodes, bound_topics(profile), origin_of
        self._stray_line = next((went.stray_line for went in episodes if went.stray_line), None)
        self.currency = currency_of(episodes)

    def judge(self, rules: Rules, remarks: Remarks) -> Iterator[RoundVerdict]:
        return self._verdicts(rules, self._last_in_step(rules) if self._stray_line else None)

    def retry(self, verdict: RoundVerdict, rules: Rules) -> tuple[Hashable, ...] | None:
        assert isinstance(verdict, EpisodeVerdict)
        if any(difference.under_any_rules for difference in verdict.differences):
            return None
        again = EpisodeJudge(rules.in_currency(self.currency), self._bound, verdict.before).judge(
            verdict.went, verdict.origin, self._is_unrelated
        )
        if not again.differences:
            return None if again.unchecked else ()
        # Play is judged up to its first difference, so a change that moves that one counts as a step forward.
        return tuple(again.differences) if verdict.went.wallet else (tuple(again.differences),)

    @cached_property
    def _unrelated_keys(self) -> frozenset[str]:
        return unrelated_keys(self._episodes)

    def _is_unrelated(self, key: str) -> bool:
        return key in self._unrelated_keys

    def _verdicts(self, rules: Rules, first_doubtful: int | None) -> Iterator[EpisodeVerdict]:
        judge, episodes = EpisodeJudge(rules.in_currency(self.currency), self._bound), iter(self._episodes)
        next(episodes)
        for place, went in enumerate(episodes):
            if first_doubtful is not None and place >= first_doubtful:
                went = replace(went, lost=self._stray_line)
            yield judge.judge(went, self._origin_of(went), self._is_unrelated)

    def _last_in_step(self, rules: Rules) -> int:
        """A stray line passes for a reply and may come to light long after, so it can be as old as this."""
        verdicts = enumerate(self._verdicts(rules, None))
        return max((place for place, verdict in verdicts if verdict.kept_in_step), default=0)
