"""Server-sent events. Each is made once for all the pages, and a slow page gets only the latest of each."""

import asyncio
import json
import logging
import threading
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from shoecert.floor.logs import defect, log
from shoecert.floor.service import Floor
from shoecert.floor.status import Topic

from .drawing import environment
from .tiles import Tile

_Key = tuple[Topic, str]
_GATHER_SECONDS, _BEAT_SECONDS = 0.05, 5.0
MOST_PAGES = 500


@dataclass(eq=False)
class _Page:
    waiting: dict[_Key, str] = field(default_factory=dict)
    has_news: asyncio.Event = field(default_factory=asyncio.Event)


class Events:
    def __init__(self, floor: Floor) -> None:
        self._floor = floor
        self.pages: set[_Page] = set()
        self._changed: dict[_Key, None] = {}
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._thread = threading.Thread(target=self._send_changes, name="events", daemon=True)
        floor.listeners.append(self._note)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    async def stream(self) -> AsyncIterator[str]:
        """It opens with every table, so that a client needs nothing else."""
        self._loop, page = asyncio.get_running_loop(), _Page()
        self.pages.add(page)
        try:
            opening = await asyncio.to_thread(
                lambda: [self._event("table", name) for name in self._floor.runners]
            )
            yield "retry: 1000\n\n" + "".join(opening)
            while not self._closed.is_set():
                try:
                    await asyncio.wait_for(page.has_news.wait(), _BEAT_SECONDS)
                except TimeoutError:
                    yield "event: beat\ndata: {}\n\n"
                page.has_news.clear()
                events, page.waiting = page.waiting, {}
                if events:
                    yield "".join(events.values())
        finally:
            self.pages.discard(page)

    def _note(self, topic: Topic, table: str) -> None:
        with self._lock:
            self._changed[topic, table] = None
            if topic == "findings":
                self._changed["table", table] = None

    def _send_changes(self) -> None:
        while True:
            is_last = self._closed.wait(_GATHER_SECONDS)
            with self._lock:
                changed, self._changed = self._changed, {}
            if self._loop and self.pages and (changed or is_last):
                try:
                    events = {key: self._event(*key) for key in changed}
                except Exception as error:
                    # The pages still look live, so they are told to fetch themselves again.
                    log("defect", logging.ERROR, defect=defect(error))
                    events = {("floor", ""): self._event("floor", "")}
                self._loop.call_soon_threadsafe(self._hand_out, events)
            if is_last:
                return

    def _hand_out(self, events: dict[_Key, str]) -> None:
        for page in self.pages:
            page.waiting |= events
            page.has_news.set()

    def _event(self, topic: Topic, table: str) -> str:
        data: dict[str, object] = {"table": table or None}
        if topic == "table" and (runner := self._floor.runners.get(table)):
            tile = Tile.of(self._floor, runner)
            data = tile.as_json() | {"html": environment().get_template("tile.html").render(tile=tile)}
        return f"event: {topic}\ndata: {json.dumps(data)}\n\n"
