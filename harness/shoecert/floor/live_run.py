"""Follows the events of one folder's watch: its counts, its latest rounds and its findings."""

import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field

from shoecert.core.dealing import Work
from shoecert.core.events import Event
from shoecert.core.result import FINDINGS_IN_RESULT, Example, Finding
from shoecert.judge.dealers.table import may_be_the_dealers
from shoecert.judge.difference import Difference
from shoecert.judge.rounds.continuity import Place, RoundsBefore
from shoecert.judge.rounds.house_procedure import RECENT
from shoecert.judge.tally import covered_wagers, example_of, finding_fields
from shoecert.judge.verdict import FAILED, PASSED, UNCHECKED, VOID, RoundVerdict
from shoecert.runs.watch.live import IN_DOUBT, News
from shoecert.runs.watch.run import RoundLogged, Started
from shoecert_drivers.logs.feed_rounds import Settled
from shoecert_drivers.logs.records import RoundRecord, as_json
from shoecert_drivers.text import printable

from .file import Table
from .holding import HOLD_SECONDS, Hold, is_over, may_name_a_later_card
from .index import Entry, Index, ids_of

WAITING = "waiting for the shoe"
_PATIENCE_SECONDS = 2.0
"""How long a logged round may wait for its cards before it counts as unchecked."""
_MOST_DEALERS = 200


@dataclass(slots=True, eq=False)
class Round:
    settled: Settled
    place: int
    """Among the folder's rounds, from 0."""
    previous: "Round | None"
    before: RoundsBefore
    time: float = field(default_factory=time.time)
    status: str | None = None
    verdict: RoundVerdict | None = None
    entries: list[Entry] = field(default_factory=list)
    stored: list[Difference] = field(default_factory=list)
    """The differences that `entries` were made of."""
    is_error: bool = False

    def agrees_with(self, *, shoe: bool) -> bool:
        """Whether it is settled, and the shoe, if there is one, dealt just its cards."""
        verdict = self.verdict
        if verdict is None or not is_over(verdict.entry, self.status):
            return False
        in_step = verdict.witnessed and not verdict.unchecked
        return not shoe or (in_step and not any(each.card_number for each in verdict.differences))


@dataclass(frozen=True)
class Shown:
    """A round for the table's page. It has no `example` unless it is known to be settled."""

    name: str | None
    time: float
    status: str
    example: Example | None
    findings: list[str]
    """Their ids."""


class LiveRun:
    def __init__(self, table: Table, name: str, index: Index, recent: deque[Round]) -> None:
        """Its rounds are added to `recent`, which outlasts the folder."""
        self.name, self._table, self._index, self._recent = name, table, index, recent
        self.started: Started | None = None
        self.counts: Counter[str] = Counter()
        self.work: defaultdict[str, Work] = defaultdict(Work)
        self.logged = 0
        self.latest: Round | None = None
        self.published_to = index.last_place(name)
        """The place of the last round that has a finding in the index."""
        self.ends_before: Callable[[Round], bool] = lambda _: False
        """Asked once a round has a verdict. If so, that round and all after it are the next folder's."""
        self._ended = False
        self._open: dict[tuple[str, str | None], Round] = {}
        self._untold: deque[Round] = deque()
        self._unshown: list[Round] = []
        self._changed: dict[Round, None] = {}
        self._rewordable: set[Round] = set()
        self._places: deque[Place] = deque(maxlen=RECENT)
        self._dealer: str | None = None
        self._settled_to = self._freed_to = -1
        self._findings = 0
        self._with_shoe = table.keys.shoe is not None
        self._shared = table.keys.feed_table is not None
        self._feed_table: str | None = None

    def __call__(self, event: Event) -> None:
        match event:
            case Started():
                self.started = event
                self._with_shoe &= event.guide is None
            case RoundLogged(settled) if not self._ended:
                self._log(settled)
            case News() if not self._ended:
                self._hear(event)

    @property
    def saw_play(self) -> bool:
        """Whether a record or a card came, even if no round could be made of it."""
        return self.logged > 0 or (self.started is not None and self.started.live.cards_waiting > 0)

    def _log(self, settled: Settled) -> None:
        entry = settled.entry
        if entry.table is not None and entry.table != self._feed_table:
            self._shared |= self._feed_table is not None
            self._feed_table = entry.table
            self._places.clear()
        round_ = self.latest = Round(settled, self.logged, self.latest, self.rounds_before())
        self.logged += 1
        self._open[entry.source, entry.round] = round_
        self._untold.append(round_)
        self._unshown.append(round_)
        if isinstance(entry, RoundRecord):
            self._places.append((entry.round, entry.time, entry.shoe))
            self._dealer = entry.dealer_id

    def rounds_before(self) -> RoundsBefore:
        """For whatever comes after the latest round."""
        return RoundsBefore([*self._places], self._dealer)

    def _hear(self, news: News) -> None:
        entry = news.verdict.entry
        if (round_ := self._open.get((entry.source, entry.round))) is None:
            return
        round_.verdict = news.verdict
        if self.ends_before(round_):
            self._end_before(round_.place)
            return
        self._set(round_, news.status)
        if news.verdict.differences or round_.entries:
            self._changed[round_] = None
        if round_.agrees_with(shoe=self._with_shoe):
            self._settled_to = max(self._settled_to, round_.place)

    def _end_before(self, place: int) -> None:
        self._ended, self.logged = True, place
        for round_ in self._open.values():
            if round_.place >= place:
                self._set(round_, None)
                self._changed.pop(round_, None)
                if round_ in self._recent:
                    self._recent.remove(round_)
        self._untold.clear()
        self._unshown = [each for each in self._unshown if each.place < place]

    def _set(self, round_: Round, status: str | None) -> None:
        entry, verdict = round_.settled.entry, round_.verdict
        is_error = (
            status == FAILED and verdict is not None and any(map(may_be_the_dealers, verdict.differences))
        )
        dealer = entry.dealer_id and printable(entry.dealer_id)
        for step, each, error in ((-1, round_.status, round_.is_error), (1, status, is_error)):
            if each is None:
                continue
            self.counts[each if each in (PASSED, FAILED, VOID) else UNCHECKED] += step
            if (
                dealer
                and isinstance(entry, RoundRecord)
                and (dealer in self.work or len(self.work) < _MOST_DEALERS)
            ):
                work = self.work[dealer]
                work.rounds += step
                work.errors += step * error
                work.voids += step * (each == VOID and bool(entry.cards))
                work.corrections += step * bool(entry.corrected)
        round_.status, round_.is_error = status, is_error

    def publish(self) -> tuple[list[str], bool]:
        """Store what has changed. Gives the ids of the new findings, and whether any finding changed."""
        # The judge words a difference anew once the next round is placed, and gives no news of that.
        for round_ in self._rewordable:
            if round_.verdict and round_.status and round_.verdict.differences != round_.stored:
                self._set(round_, round_.status)
                self._changed[round_] = None
        changed = bool(self._changed)
        self._recent.extend(self._unshown)
        self._unshown.clear()
        late = time.time() - _PATIENCE_SECONDS
        while self._untold and (self._untold[0].status or self._untold[0].time <= late):
            if (round_ := self._untold.popleft()).status is None:
                self._set(round_, WAITING)
        if self._settled_to > self._freed_to:
            self._freed_to = self._settled_to
            changed |= self._index.free(self._table.name, self.name, self._settled_to)
        news = []
        for round_ in [*self._changed]:
            # A result keeps no more than this, and a flood of them must not hold the other tables up.
            if round_.entries or self._findings < FINDINGS_IN_RESULT:
                self._findings -= len(round_.entries)
                round_.entries = self._entries(round_)
                self._findings += len(round_.entries)
                self._rewordable.add(round_)
                news += self._index.put_round(self.name, self._table.name, round_.place, round_.entries)
                self.published_to = max(self.published_to, round_.place)
            del self._changed[round_]
        self._let_go()
        return news, changed

    def _let_go(self) -> None:
        """Only the rounds that wait for the shoe, and the one before them, can change."""
        final = self.logged - 1 - (self.started.live.rounds_waiting if self.started else self.logged)
        while self._open and (first := next(iter(self._open.items())))[1].place < final:
            first[1].previous = None
            self._rewordable.discard(first[1])
            del self._open[first[0]]

    def _entries(self, round_: Round) -> list[Entry]:
        verdict, profile = round_.verdict, self._table.profile
        assert verdict is not None
        differences = round_.stored = [*verdict.differences]
        if round_.status == IN_DOUBT:
            unless = ", unless an open setting is read another way"
            differences = [each._replace(kind="unresolved", text=each.text + unless) for each in differences]
        findings = [Finding.model_construct(**finding_fields(profile, verdict, each)) for each in differences]
        example, over = example_of(verdict, profile.rules), is_over(verdict.entry, round_.status)
        until = time.time() + HOLD_SECONDS

        def entry(id_: str, finding: Finding) -> Entry:
            if over and not may_name_a_later_card(finding):
                return Entry(id_, finding, example and example.model_copy(update={"shoe_read": None}), Hold())
            if self._shared and finding.kind == "record":
                return Entry(id_, finding, example, Hold(until, ends_with_a_round=False))
            return Entry(id_, finding, example, Hold(until if round_.place >= self._settled_to else 0))

        return [*map(entry, ids_of(self.name, findings), findings)]


def shown(round_: Round, table: Table) -> Shown:
    entry = round_.verdict.as_played if round_.verdict else round_.settled.entry
    example = None
    if isinstance(entry, RoundRecord) and is_over(entry, round_.status):
        covered = covered_wagers(entry, table.profile.rules)
        example = Example.model_construct(
            source=entry.source, round=entry.round, record=as_json(entry), covered=covered
        )
    return Shown(
        entry.round, round_.time, round_.status or WAITING, example, [each.id for each in round_.entries]
    )
