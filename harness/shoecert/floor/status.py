"""How a table stands since the service started, across seals, and the alerts that follow from it."""

import logging
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from shoecert.core.events import Event
from shoecert.core.result import Result, RoundCounts, Verdict, decide
from shoecert.judge.verdict import FAILED, PASSED, UNCHECKED
from shoecert.runs.watch.live import News
from shoecert_drivers.text import printable

from .alerts import Alert, Alerts
from .file import Table
from .index import DealerWork, Index
from .links import Link, Links
from .live_run import LiveRun, Round, Shown, shown
from .logs import log

Activity = Literal["starting", "watching", "planned shoe", "shoe check", "stopped"]
Topic = Literal["table", "findings", "runs", "tablet", "floor"]
Changed = Callable[[Topic, str], object]
"""Told what has changed, and at which table."""
ROUNDS_SHOWN, _SHOES_A_MINUTE = 12, 5
_SECONDS_DOWN = 2.0
"""A link that is back sooner draws no alert."""


@dataclass(frozen=True)
class Status:
    """Nothing in it comes from a card."""

    table: str
    verdict: Verdict = "INCONCLUSIVE"
    rounds: RoundCounts = field(default_factory=RoundCounts)
    shoe: Link | None = None
    """None if the table has none."""
    feed: Link = "down"
    activity: Activity = "starting"
    problem: str | None = None
    emulator: bool = False
    dealer: str | None = None
    in_play: bool = False
    last_round: str | None = None
    last_round_at: float | None = None

    @property
    def is_starting(self) -> bool:
        return self.activity == "starting" and self.problem is None

    @property
    def links_in_trouble(self) -> bool:
        is_watched = self.activity in ("watching", "planned shoe")
        return self.problem is not None or (
            is_watched and (self.shoe not in (None, "up") or self.feed != "up")
        )


class TableState:
    """The table's own thread tells it what happens, and any thread may read it."""

    def __init__(self, table: Table, index: Index, alerts: Alerts, changed: Changed) -> None:
        self._table, self._index, self._alerts, self._changed = table, index, alerts, changed
        self.name = table.name
        self.status = Status(table.name, shoe="down" if table.keys.shoe else None)
        self.findings: Counter[str] = Counter()
        """By kind."""
        self.seals = 0
        self._lock = threading.RLock()
        self._recent: deque[Round] = deque(maxlen=ROUNDS_SHOWN)
        self._live: LiveRun | None = None
        self._links = Links(table.keys.silent_seconds)
        self._activity: Activity = "starting"
        self._problem: str | None = None
        self._unsealed: dict[str, LiveRun] = {}
        self._closed: set[str] = set()
        self._closed_at: deque[float] = deque(maxlen=_SHOES_A_MINUTE)
        self._failed_to_seal: set[str] = set()
        self._sealed: Counter[str] = Counter()
        self._sealed_verdicts: set[Verdict] = set()
        self._trouble_since: dict[str, float] = {}
        self._alerted: set[str] = set()
        self._has_news = False

    def follow(self, table: Table, run: str, activity: Activity, *, goes_on: bool = False) -> LiveRun:
        live = LiveRun(table, run, self._index, self._recent)
        with self._lock:
            if run in self._unsealed:
                self._recent.clear()  # They are read again from the journal.
            self._table, self._live, self._activity = table, live, activity
            self._links = Links(table.keys.silent_seconds, goes_on=goes_on)
        return live

    def hear(self, event: Event) -> None:
        assert self._live is not None
        with self._lock:
            self._live(event)
        self._links(event)
        self._has_news |= isinstance(event, News)

    def tick(self) -> None:
        live, links = self._live, self._links
        assert live is not None
        with self._lock:
            self._unsealed[live.name], self._problem = live, None
            news, findings_changed = live.publish()
            has_shoe = self._table.keys.shoe is not None
            self._show(
                links.shoe if has_shoe else None, links.feed(with_shoe=has_shoe), in_play=links.in_play
            )
        if self._has_news:
            self._has_news = False
            self._changed("table", self.name)
        if findings_changed:
            self._changed("findings", self.name)
        self._tell(news)
        self._watch_links()

    def stand_by(self, activity: Activity) -> None:
        with self._lock:
            self._activity, self._problem = activity, None
            self._show(self.status.shoe, self.status.feed, in_play=False)

    def fail(self, problem: str) -> None:
        with self._lock:
            self._problem = printable(problem)
            self._show("down" if self._table.keys.shoe else None, "down", in_play=False)
        self._alert_once({"not-watched": f"{self.name} is not being watched: {problem}"}, patience=0)

    def session_changed(self) -> None:
        self._changed("tablet", self.name)

    def close(self, run: str) -> None:
        """The folder records no more, and waits to be sealed."""
        with self._lock:
            self._closed.add(run)
            self._closed_at.append(time.monotonic())

    def is_closed(self, run: str) -> bool:
        return run in self._closed or run in self._failed_to_seal

    def is_sealing(self) -> bool:
        return bool(self._closed)

    def is_rushed(self) -> bool:
        """Whether shoes come faster than any dealer's, as from a long log. Each need not then have a folder."""
        ages = [time.monotonic() - each for each in self._closed_at]
        is_fast = len(ages) == _SHOES_A_MINUTE and ages[0] < 60 and ages[-1] < 60 / _SHOES_A_MINUTE
        return is_fast or self.is_sealing()

    def sealed(self, run: str, result: Result, news: Iterable[str]) -> None:
        with self._lock:
            live = self._unsealed.pop(run, None)
            self._closed.discard(run)
            self.seals += 1
            # A folder in which nothing happened is INCONCLUSIVE, and says nothing against the table.
            if result.rounds and (result.rounds.total or (live and live.saw_play)):
                self._sealed.update(result.rounds.model_dump(exclude={"total"}))
                self._sealed_verdicts.add(result.verdict)
            elif result.verdict == "FAIL" and not result.shoe_test:
                self._sealed_verdicts.add("FAIL")  # A shoe that fails its check may leave the table.
            self._show_again()
        log("sealed", table=self.name, run=run, verdict=result.verdict, findings=result.findings_total)
        self._tell(news)
        for topic in ("runs", "findings"):
            self._changed(topic, self.name)

    def not_sealed(self, run: str, why: str) -> None:
        with self._lock:
            self._closed.discard(run)
            self._failed_to_seal.add(run)
            self._show_again()
        log("not sealed", logging.ERROR, table=self.name, run=run, why=why)
        text = (
            f"{self.name}: {run} could not be sealed ({why}). It is kept, and tried again at the next start."
        )
        self._alerts.send(Alert(self.name, "not-sealed", text))

    @property
    def all_sealed(self) -> bool:
        return not self._failed_to_seal

    def rounds(self) -> list[Shown]:
        """Newest first."""
        with self._lock:
            return [shown(each, self._table) for each in reversed(self._recent)]

    def work(self) -> list[DealerWork]:
        """Of the folders that are not sealed yet."""
        with self._lock:
            now, runs = time.time(), self._unsealed.values()
            return [
                DealerWork(name, self.name, now, work.model_copy())
                for run in runs
                for name, work in run.work.items()
            ]

    def _show_again(self) -> None:
        self._show(self.status.shoe, self.status.feed, in_play=self.status.in_play)

    def _show(self, shoe: Link | None, feed: Link, *, in_play: bool) -> None:
        counts = sum((run.counts for run in self._unsealed.values()), self._sealed)
        watches = [run.started for run in self._unsealed.values() if run.started]
        doubts = (
            counts[UNCHECKED],
            "INCONCLUSIVE" in self._sealed_verdicts,
            self._problem or self._failed_to_seal,
            self._activity == "shoe check",  # Rounds may be logged meanwhile.
            shoe is not None and feed == "silent",
            # A plan may yet be broken off, and its answers are judged only when it is sealed.
            any(watch.live.opens_in_doubt or watch.guide for watch in watches),
        )
        failed = counts[FAILED] > 0 or "FAIL" in self._sealed_verdicts
        status = replace(
            self.status,
            verdict=decide(failed=failed, checked=counts[PASSED] > 0, unchecked=any(doubts)),
            rounds=RoundCounts(total=counts.total(), **counts),
            shoe=shoe,
            feed=feed,
            activity=self._activity,
            problem=self._problem,
            emulator=self._table.keys.declare == "emulator",
            in_play=in_play,
        )
        if last := next((each for each in reversed(self._recent) if each.settled.entry.round), None):
            entry = last.settled.entry
            dealer, name = (each and printable(each)[:100] for each in (entry.dealer_id, entry.round))
            status = replace(status, dealer=dealer, last_round=name, last_round_at=last.time)
        if status != self.status:
            self.status = status
            self._changed("table", self.name)

    def _tell(self, news: Iterable[str]) -> None:
        for found in filter(None, map(self._index.finding, news)):
            finding = found.finding
            self.findings[finding.kind] += 1
            if found.state == "open":
                self._alerts.send(
                    Alert(self.name, finding.kind, f"{self.name}: {finding.message}", finding.round, found.id)
                )

    def _watch_links(self) -> None:
        status, links, name = self.status, self._links, self.name
        troubles = {}
        if status.shoe == "down":
            troubles["shoe-down"] = (
                f"{name}: the link to the shoe is down, so no card is witnessed{links.shoe_problem}."
            )
        if status.shoe == "silent":
            troubles["shoe-silent"] = (
                f"{name}: the shoe is silent. Rounds are logged, and their cards have not come."
            )
        if status.feed == "down":
            troubles["feed-down"] = f"{name}: the feed is down, so no round is judged."
        if status.feed == "silent":
            why = (
                f"{links.cards_unlogged:,} cards were dealt, and no round was logged"
                if status.shoe
                else "No round has come from it"
            )
            troubles["feed-silent"] = f"{name}: the feed is silent. {why}."
        self._alert_once(troubles, patience=_SECONDS_DOWN)

    def _alert_once(self, troubles: dict[str, str], *, patience: float) -> None:
        """Each is told once, until it has gone and come again."""
        if not (troubles or self._trouble_since):
            return
        now = time.monotonic()
        for kind in self._alerted - troubles.keys():
            log("trouble over", table=self.name, kind=kind)
        self._trouble_since = {kind: self._trouble_since.get(kind, now) for kind in troubles}
        self._alerted &= troubles.keys()
        for kind, text in troubles.items():
            # A silent link has been waited for already.
            is_due = kind.endswith("-silent") or now - self._trouble_since[kind] >= patience
            if is_due and kind not in self._alerted:
                self._alerted.add(kind)
                self._alerts.send(Alert(self.name, kind, text, self.status.last_round))
