"""Provisional verdicts, as soon as a round's evidence is in. The final one is an audit of the recording."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from shoecert.core.events import Event
from shoecert.core.profile import Profile
from shoecert.core.result import Verdict, decide
from shoecert.judge.judge import Judge
from shoecert.judge.readings.search import could_be_a_reading
from shoecert.judge.recorded import RecordedPlay, binding_limits
from shoecert.judge.rounds.continuity import RoundsBefore
from shoecert.judge.rounds.house_procedure import HouseProcedure
from shoecert.judge.shoe.aligner import Aligner
from shoecert.judge.tally import finding_fields
from shoecert.judge.verdict import FAILED, PASSED, UNCHECKED, RoundVerdict
from shoecert_drivers.logs.records import LogEntry
from shoecert_drivers.shoes.events import ShoeEvent

IN_DOUBT = "in doubt"


@dataclass(frozen=True)
class News(Event):
    """What is now known of a round. A later one for the same round replaces it."""

    verdict: RoundVerdict
    status: str
    lines: tuple[str, ...] = ()


class LiveJudge:
    def __init__(
        self,
        profile: Profile,
        *,
        with_shoe: bool,
        from_mid_play: bool = False,
        stacked: bool = False,
        before: RoundsBefore | None = None,
        locates: bool = False,
    ) -> None:
        """If it `locates`, each verdict says where its round lies in the shoe's stream."""
        self.profile = profile
        self.counts: Counter[str] = Counter()
        self.covered: set[str] = set()
        self.rounds = 0
        self.joined_late = False
        """A round that began before the watch was left out, so the shoe has cards that are in no round."""
        self._aligner = Aligner(eager=True, locate=bool if locates else None) if with_shoe else None
        house = HouseProcedure(profile.rules, start_bounded=from_mid_play, stacked=stacked, before=before)
        self._judge = Judge(profile.rules, binding_limits(profile), self._aligner, house=house)
        self._evidence = RecordedPlay(tuple, None, binding_limits(profile))
        self._told: dict[int, tuple[str, int]] = {}
        """For each round that is not final: its status, and how many differences have been told."""
        self._explained: dict[frozenset[str], bool] = {}

    @property
    def verdict(self) -> Verdict:
        doubts = self.counts[UNCHECKED] + self.counts[IN_DOUBT] + self.opens_in_doubt
        return decide(failed=self.counts[FAILED] > 0, checked=self.counts[PASSED] > 0, unchecked=doubts > 0)

    @property
    def opens_in_doubt(self) -> bool:
        """Whether the shoe and the log disagree on what came before the first round, which rules out a PASS."""
        aligner = self._aligner
        if aligner is None or self.joined_late:
            return False
        return bool(aligner.cards_before_log) or aligner.burn_missed or aligner.hidden_before_log

    @property
    def rounds_waiting(self) -> int:
        """Logged rounds whose cards the shoe has yet to account for."""
        return len(self._aligner.pending) if self._aligner else 0

    @property
    def cards_waiting(self) -> int:
        """Cards out of the shoe that belong to no settled round."""
        return max(self._aligner.stream.end - self._aligner.position, 0) if self._aligner else 0

    @property
    def cards_beyond_log(self) -> int:
        """Those of them that the waiting rounds cannot account for either."""
        pending = self._aligner.pending if self._aligner else ()
        return self.cards_waiting - sum(len(w.codes) + (w.burned or 0) for _, w in pending if w)

    def add_round(self, entry: LogEntry, *, is_round: bool = True) -> Iterator[News]:
        self.rounds += is_round
        yield from self._news(self._judge.add_round(entry))
        if self._aligner and self._aligner.pending and self._aligner.pending[-1][0].differences:
            # Wrong money is known without the shoe.
            yield from self._tell(self._aligner.pending[-1][0])

    def add_shoe(self, events: Sequence[ShoeEvent] | None) -> Iterator[News]:
        return self._news(self._judge.add_shoe_events(events))

    def _news(self, final: Iterable[RoundVerdict]) -> Iterator[News]:
        for verdict in final:
            yield from self._tell(verdict)
            del self._told[id(verdict)]
        if self._aligner is None:
            return
        if self._aligner.last is not None:
            yield from self._tell(self._aligner.last)
        if (disputed := self._aligner.disputed) is not None and id(disputed) not in self._told:
            self._told[id(disputed)] = IN_DOUBT, 0
            self.counts[IN_DOUBT] += 1
            yield News(
                disputed, IN_DOUBT, ("the shoe and the log differ so far; the next rounds will show where",)
            )

    def _tell(self, verdict: RoundVerdict) -> Iterator[News]:
        status = verdict.status
        if status == FAILED and self._another_reading_fits(verdict):
            status = IN_DOUBT
        before, told = self._told.get(id(verdict), (None, 0))
        if (before, told) == (status, len(verdict.differences)):
            return
        self._told[id(verdict)] = status, len(verdict.differences)
        if before is not None:
            self.counts[before] -= 1
        self.counts[status] += 1
        if status == PASSED and verdict.replay:
            self.covered |= self.profile.clauses_on(verdict.replay.arose)
        lines = [finding_fields(self.profile, verdict, d)["message"] for d in verdict.differences[told:]]
        if status == IN_DOUBT:
            lines.append("another reading of an open setting may explain this")
        if verdict.why_unchecked:
            lines.append(verdict.why_unchecked.text)
        yield News(verdict, status, tuple(lines))

    def _another_reading_fits(self, verdict: RoundVerdict) -> bool:
        causes = frozenset(difference.cause for difference in verdict.differences)
        if self._explained.get(causes) is not False or not self.counts[FAILED]:
            fits = could_be_a_reading(self._evidence, self.profile.rules, self.profile.open_settings, verdict)
            self._explained[causes] = fits
        return self._explained[causes]
