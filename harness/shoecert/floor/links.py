"""Tells whether a table's shoe and feed are up, silent or down. Each is silent if the other shows play without it."""

import math
import time
from typing import Literal

from shoecert.core.events import Event
from shoecert.runs.watch.run import RoundLogged, ShoeHeard, Started
from shoecert_drivers.logs.records import RoundRecord
from shoecert_drivers.shoes.events import CardRead, Unread, count_cards

Link = Literal["up", "silent", "down"]
_FEWEST_CARDS_OF_A_ROUND, _MORE_THAN_ANY_ROUND = 4, 52
_ROUNDS_BEYOND_DOUBT = 3
_SOON, _LAG_SECONDS, _BACKLOG_SECONDS = 2.0, 10.0, 1.0


class Links:
    def __init__(self, silent_seconds: float, *, goes_on: bool = False) -> None:
        """A watch that `goes_on` from another opens with rounds that were dealt while nothing listened."""
        self._silent_seconds = silent_seconds
        self._listening_from = math.inf if goes_on else 0
        self._watch: Started | None = None
        self.rounds_unheard = self.cards_unlogged = 0
        """The latest rounds that came with no cards, and the cards that came since the last round."""
        self._unheard_since = self._unlogged_since = self._too_many_since = 0.0
        self._logged_at = time.monotonic()

    def __call__(self, event: Event) -> None:
        now = time.monotonic()
        match event:
            case Started():
                self._watch, self._listening_from = event, min(self._listening_from, now + _BACKLOG_SECONDS)
            case ShoeHeard(events) if count_cards(events):
                self._unlogged_since = self._unlogged_since if self.cards_unlogged else now
                if self.cards_unlogged < _MORE_THAN_ANY_ROUND:
                    self._too_many_since = now
                self.cards_unlogged += sum(isinstance(e, CardRead | Unread) and not e.burn for e in events)
                self.rounds_unheard = 0
            case RoundLogged(settled) if isinstance(settled.entry, RoundRecord) and settled.entry.cards:
                self._unheard_since = self._unheard_since if self.rounds_unheard else now
                self.rounds_unheard += (
                    self.cards_unlogged < _FEWEST_CARDS_OF_A_ROUND and now >= self._listening_from
                )
                self.cards_unlogged, self._logged_at = 0, now

    @property
    def in_play(self) -> bool:
        watch = self._watch
        return watch is not None and (watch.live.cards_beyond_log > 0 or watch.reader.in_play)

    @property
    def shoe(self) -> Link:
        if (watch := self._watch) is None or (
            watch.streams.listener and not watch.streams.listener.connected
        ):
            return "down"
        rounds = min(self.rounds_unheard, watch.live.rounds_waiting)
        patience = _SOON if rounds >= _ROUNDS_BEYOND_DOUBT else _LAG_SECONDS
        is_behind = rounds > 0 and watch.live.cards_beyond_log <= -_FEWEST_CARDS_OF_A_ROUND
        return "silent" if is_behind and time.monotonic() - self._unheard_since >= patience else "up"

    @property
    def shoe_problem(self) -> str:
        """Why its port will not open, in brackets, if that is known."""
        listener = self._watch.streams.listener if self._watch else None
        return f" ({listener.problem})" if listener and listener.problem else ""

    def feed(self, *, with_shoe: bool) -> Link:
        """It goes by rounds and not by bytes, so a feed of heartbeats, or of other tables, is silent too."""
        if (watch := self._watch) is None or not (watch.streams.feed and watch.streams.feed.connected):
            return "down"
        now = time.monotonic()
        if not with_shoe:
            return "silent" if now - self._logged_at >= self._silent_seconds else "up"
        cards = min(self.cards_unlogged, watch.live.cards_beyond_log)
        too_many = cards >= _MORE_THAN_ANY_ROUND and now - self._too_many_since >= _SOON
        too_long = cards > 0 and now - self._unlogged_since >= self._silent_seconds
        return "silent" if too_many or too_long else "up"
