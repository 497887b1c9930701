"""A running table, on a terminal or as plain lines. No card of a round is shown until it is settled."""

import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.text import Text

from shoecert.cli import prompts
from shoecert.core.events import Event, Note
from shoecert.core.reasons import counted
from shoecert.judge.verdict import FAILED, PASSED, VOID
from shoecert.runs.reader.matching import link_trouble
from shoecert.runs.watch.guide import Guide
from shoecert.runs.watch.live import LiveJudge, News
from shoecert.runs.watch.questions import CheckDue, Review
from shoecert.runs.watch.run import Resuming, RoundDue, ShoeHeard, Started, Stopped
from shoecert.runs.watch.streams import Streams
from shoecert_drivers.logs.records import RoundRecord, as_json
from shoecert_drivers.shoes.events import Alarm, CardRead, ShoeEvent, Unread
from shoecert_drivers.text import printable

from .console import badge, console, text
from .rounds import round_lines
from .screen import Screen
from .script import check_lines, script_parts

_BOARD_LINES = 2
"""Under a planned round's script. One more is kept for a note from the shoe."""


class WatchView:
    def __init__(self) -> None:
        self._err = console(stderr=True)
        self._screen = Screen(self._err, lambda: self.ask("Enter for more:"))
        self._is_typed = False
        self._live: Live | None = None
        self._draw: Callable[[], RenderableType] | None = None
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
                self._draw = None
            case RoundDue():
                self.prompt(event)
            case CheckDue(name, number, check):
                title = self._screen.lines(f"Round {name}, CHECK {number}: {check.name}", "bold")
                self._screen.show([Text(), *title, *check_lines(self._screen, None, check)])
            case Review():
                self.review(event)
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
        if self._is_typed and self._err.is_terminal:
            self._screen.show(self._screen.lines(line, style))
        elif self._err.is_terminal:
            self._screen.add(self._screen.lines(line, style))
        else:
            print(printable(line), file=sys.stderr, flush=True)

    def alert(self, line: str) -> None:
        self.note(line, "bold yellow")
        self._ring()

    def ask(self, question: str) -> str:
        self._take_down_board()
        try:
            answer = prompts.ask(question)
        except KeyboardInterrupt:
            self._err.print()
            raise
        self._screen.mark_read()
        self._put_up_board()
        return answer

    def prompt(self, due: RoundDue) -> None:
        if not self._err.is_terminal and not prompts.can_ask():
            self.note("")
            self.note(f"Planned round {due.planned.round}")
            for number, step in enumerate(due.planned.steps, 1):
                self.note(f"  {number}. {step}")
            return
        if due.in_play and not self._is_typed:
            self._screen.mark_read()
        # A typed round's first question stands where the board would.
        below = _BOARD_LINES + 2 + self._is_typed
        betting, play = script_parts(self._screen, due, self._err.height - below)
        self._screen.show(*betting, below=2)
        if betting and self._screen.would_scroll(play, below=below):
            self.ask("Enter once the bets are placed:")
        self._screen.show(*play, below=below)

    def review(self, review: Review) -> None:
        if review.total:
            listed = (
                ""
                if len(review.lines) == review.total
                else " These do not count as a pass:"
                if review.lines
                else ""
            )
            title = self._screen.lines(f"You gave {counted(review.total, 'answer')}.{listed}", "bold")
            rows = (self._screen.lines(line, "", f"{number:>4}. ") for number, line in review.lines)
            self._screen.show([Text(), *title], *rows, below=4)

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
        self._screen.mark_read()  # The round's script has been played.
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
        self._is_typed = watch.streams.feed is None
        self.note("Watching. Ctrl-C ends with a verdict.")
        self._screen.mark_read()
        if self._err.is_terminal:
            self._draw = lambda: self._plan_board(watch, watch.guide) if watch.guide else self._board(watch)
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

    def _plan_board(self, watch: Started, guide: Guide) -> Group:
        """It leaves the screen to the script."""
        live, now, place = watch.live, guide.upcoming, guide.stack.place
        denied = [
            guide.rounds[name].checks[number - 1]
            for (name, _, number), said in list(watch.answers.checks.items())
            if said[-1].answer == "no"
        ]
        verdict = "INCONCLUSIVE" if denied and live.verdict == "PASS" else live.verdict
        if watch.answers.misreads or any(
            live.profile.open_settings.keys().isdisjoint(c.assumes) for c in denied
        ):
            verdict = "FAIL"
        counts = _counts(live)
        where = f"round {now.planned.round} of {len(guide.rounds)}" if now else "the plan is finished"
        if now and place and place[0] is now.planned and place[1]:
            where += f", {counted(place[1], 'card')} out"
        lines = [badge(verdict, verdict, f"{counts}; {where}"), Text.assemble(*self._links(watch.streams))]
        for line in lines:
            line.no_wrap, line.overflow = True, "ellipsis"
        return Group(*lines)

    def _board(self, watch: Started) -> Panel:
        live, streams = watch.live, watch.streams
        clauses = live.profile.clauses_of("play")
        unseen = [clause for clause in clauses if clause not in live.covered]
        lines = [
            Text("So far   ") + badge(live.verdict, live.verdict, _counts(live)),
            Text.assemble("Links    ", *self._links(streams)),
            Text(f"Clauses  {len(clauses) - len(unseen)} of {len(clauses)} met in play")
            + text(f"; not yet {', '.join(unseen[:5])}{' …' * (len(unseen) > 5)}" if unseen else "", "dim"),
            text(f"Now      {_current_round(live)}"),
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


def _counts(live: LiveJudge) -> str:
    counts = ", ".join(f"{count:,} {status}" for status, count in list(live.counts.items()) if count)
    return counts or "no round yet"


def _current_round(live: LiveJudge) -> str:
    if live.rounds_waiting:
        return f"the feed is {live.rounds_waiting} ahead of the shoe"
    cards = live.cards_waiting
    return f"{cards} cards out  {'▮' * min(cards, 40)}" if cards else "waiting for the next deal"
