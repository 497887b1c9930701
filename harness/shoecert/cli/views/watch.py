"""A running table, on a terminal or as plain lines. No card of a round is shown until it is settled."""

import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence

from rich.console import Group
from rich.live import Live
from rich.panel import Panel
from rich.text import Text

from shoecert.cli import prompts
from shoecert.core.events import Event, Note
from shoecert.judge.verdict import FAILED, PASSED, VOID
from shoecert.runs.reader.matching import link_trouble
from shoecert.runs.watch.guide import Guide
from shoecert.runs.watch.live import LiveJudge, News
from shoecert.runs.watch.run import Resuming, RoundDue, ShoeHeard, Started, Stopped
from shoecert.runs.watch.streams import Streams
from shoecert.scenarios.planning.model import PlannedRound
from shoecert_drivers.logs.records import RoundRecord, as_json
from shoecert_drivers.shoes.events import Alarm, CardRead, ShoeEvent, Unread
from shoecert_drivers.text import printable

from .console import badge, console, say, text
from .rounds import round_lines


class WatchView:
    def __init__(self) -> None:
        self._err = console(stderr=True)
        self._live: Live | None = None
        self._draw: Callable[[], Panel] | None = None
        self._silent = False
        self._table: str | None = None
        self._shared = False
        """Whether rounds of a second table have come."""
        self._last: News | None = None
        self._cards = self._troubles = 0
        self._judge: LiveJudge | None = None
        self._alarms: deque[tuple[int, str]] = deque(maxlen=100)
        """An alarm's own words could name a card that is face down, so they wait for its round to settle."""

    def __call__(self, event: Event) -> None:
        match event:
            case Resuming():
                self._silent = True
            case Started():
                self.start(event)
            case Stopped():
                self._take_down_board()
            case RoundDue(planned):
                self.prompt(planned)
            case ShoeHeard(events):
                self.shoe_events(events)
            case News():
                self.news(event)
            case Note(line, "alert"):
                self.alert(line)
            case Note(line):
                self.note(line)

    def note(self, line: str, style: str = "") -> None:
        if self._silent:
            return
        if self._err.is_terminal:
            say(self._err, line, style)
        else:
            print(printable(line), file=sys.stderr, flush=True)

    def alert(self, line: str) -> None:
        self.note(line, "bold yellow")
        self._ring()

    def ask(self, question: str) -> str:
        self._take_down_board()
        answer = prompts.ask(question)
        self._put_up_board()
        return answer

    def prompt(self, planned: PlannedRound) -> None:
        self.note("")
        self.note(f"Planned round {planned.round}", "bold")
        for number, step in enumerate(planned.steps, 1):
            self.note(f"  {number}. {step}")

    def shoe_events(self, events: Sequence[ShoeEvent]) -> None:
        for event in events:
            self._cards += isinstance(event, CardRead | Unread)
            if isinstance(event, Unread):
                self._troubles += 1
                self.alert(f"The shoe could not read card {self._cards}.")
            elif trouble := link_trouble(event):
                self._troubles += 1
                self.note(f"Shoe link: {trouble[0]} after card {self._cards}.", "yellow")
                if isinstance(event, Alarm):
                    self._alarms.append((self._cards, event.text))

    def news(self, news: News) -> None:
        self._last, entry = news, news.verdict.entry
        self._table = self._table or entry.table
        self._shared |= entry.table not in (None, self._table)
        fine = news.status in (PASSED, VOID)
        if not fine or not self._err.is_terminal:
            name = entry.source if entry.round is None else f"Round {entry.round}"
            if self._shared and entry.table is not None:
                name += f" at table {entry.table}"
            style = "bold red" if news.status == FAILED else "bold yellow"
            self.note(f"{name}: {news.status}", style)
            for line in news.lines:
                self.note(f"  {line}")
        if not fine:
            self._ring()
        settled = self._cards - self._judge.cards_waiting if self._judge else 0
        while self._alarms and self._alarms[0][0] < settled:
            self.note("The shoe's alarm after card {} was: {}".format(*self._alarms.popleft()), "yellow")

    def start(self, watch: Started) -> None:
        self._silent, self._judge = False, watch.live
        self.note("Watching. Ctrl-C ends with a verdict.")
        if self._err.is_terminal:
            self._draw = lambda: self._board(watch.live, watch.guide, watch.streams)
        self._put_up_board()

    def _put_up_board(self) -> None:
        # A new one each time: one that is started again erases as many lines as it last drew.
        if self._draw is not None:
            self._live = Live(
                console=self._err, transient=True, refresh_per_second=15, get_renderable=self._draw
            )
            self._live.start()

    def _take_down_board(self) -> None:
        if self._live is not None:
            self._live.stop()
            self._live = None

    def _ring(self) -> None:
        if self._err.is_terminal and not self._silent:
            self._err.bell()

    def _board(self, live: LiveJudge, guide: Guide | None, streams: Streams) -> Panel:
        verdict = "FAIL" if guide and guide.reader_failed else live.verdict
        verdict = "INCONCLUSIVE" if verdict == "PASS" and guide and guide.not_as_planned else verdict
        counts = ", ".join(f"{count:,} {status}" for status, count in list(live.counts.items()) if count)
        clauses = live.profile.clauses_of("play")
        unseen = [clause for clause in clauses if clause not in live.covered]
        lines = [
            Text("So far   ") + badge(verdict, verdict, counts or "no round yet"),
            Text.assemble("Links    ", *self._links(streams)),
            Text(f"Clauses  {len(clauses) - len(unseen)} of {len(clauses)} met in play")
            + text(f"; not yet {', '.join(unseen[:5])}{' …' * (len(unseen) > 5)}" if unseen else "", "dim"),
            text(f"Now      {_current_round(live, guide)}"),
        ]
        if self._last and isinstance(record := self._last.verdict.entry, RoundRecord):
            lines += [
                Text(),
                text(f"Round {record.round}: {self._last.status}", "bold"),
                *round_lines(as_json(record)),
            ]
        return Panel(Group(*lines), title="shoecert watch", title_align="left")

    def _links(self, streams: Streams) -> Iterator[tuple[str, str] | str]:
        for name, link in (("shoe", streams.listener), ("feed", streams.feed)):
            if link is not None:
                yield (f"{name} up", "green") if link.connected else (f"{name} DOWN", "bold red")
                yield ", "
        yield f"{self._cards:,} cards, {self._troubles} errors, quiet for {streams.quiet_for:.0f} s"


def _current_round(live: LiveJudge, guide: Guide | None) -> str:
    if guide is not None:
        place, total = guide.stack.place, len(guide.plan.rounds)
        drawn = (
            f"; packet {place[0].round} has {place[1]} of {len(place[0].cards)} cards out" if place else ""
        )
        return (
            f"planned round {guide.upcoming.round} of {total}{drawn}"
            if guide.upcoming
            else "the plan is finished"
        )
    if live.rounds_waiting:
        return f"the feed is {live.rounds_waiting} ahead of the shoe"
    cards = live.cards_waiting
    return f"{cards} cards out  {'▮' * min(cards, 40)}" if cards else "waiting for the next deal"
