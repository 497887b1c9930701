"""A table's transcript, as evidence for the judge."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from shoecert.judge.evidence import Remarks
from shoecert.judge.verdict import RoundVerdict
from shoecert_engine.settings import Rules

from .compare import EpisodeVerdict, Origin, judge_episode
from .transcript import Exchanges, read_transcript, stray_line_in


class Transcript:
    def __init__(self, path: Path, origin_of: Callable[[Exchanges], Origin]) -> None:
        self._path = path
        self._origin_of = origin_of
        self._stray_line = stray_line_in(path)

    def episodes(self) -> Iterator[Exchanges]:
        return islice(read_transcript(self._path), 1, None)

    def judge(self, rules: Rules, remarks: Remarks) -> Iterator[RoundVerdict]:
        first_doubtful = self._last_in_step(rules) if self._stray_line else None
        for place, went in enumerate(self.episodes()):
            if first_doubtful is not None and place >= first_doubtful:
                went = replace(went, lost=self._stray_line)
            yield judge_episode(rules, went, self._origin_of(went))

    def retry(self, verdict: RoundVerdict, rules: Rules) -> tuple[Hashable, ...] | None:
        assert isinstance(verdict, EpisodeVerdict)
        again = judge_episode(rules, verdict.went, verdict.origin)
        # One entry, so that a change which moves the first difference counts as a step forward.
        return (tuple(again.differences),) if again.differences else None if again.unchecked else ()

    def _last_in_step(self, rules: Rules) -> int:
        """A stray line passes for a reply and may come to light long after, so it can be as old as this."""
        verdicts = (judge_episode(rules, went, self._origin_of(went)) for went in self.episodes())
        return max((place for place, verdict in enumerate(verdicts) if verdict.kept_in_step), default=0)
