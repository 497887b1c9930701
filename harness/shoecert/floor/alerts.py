"""Posts alerts to the webhook, with retries. Those that come too fast are added up into one."""

import logging
import threading
import time
import uuid
from collections import Counter, deque
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

import httpx

from shoecert.core.reasons import counted
from shoecert.evidence.folder import now
from shoecert_drivers.closable import Closable
from shoecert_drivers.text import printable

from .logs import log

MOST_WAITING = 1000
_FIRST_RETRY, _LONGEST_RETRY, _TIMEOUT, _LAST_SECONDS = 0.25, 60.0, 5.0, 3.0
_TRIES_IF_REFUSED = 3
_LONGEST_TEXT, _TABLES_NAMED = 1000, 20


@dataclass(frozen=True)
class Alert:
    table: str | None
    kind: str
    text: str
    round: str | None = None
    finding: str | None = None
    """Its id. None for trouble with a link or the service."""
    count: int = 1
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    """The same in each try, so that a receiver can drop a repeat."""
    time: str = field(default_factory=now)

    def as_json(self) -> dict[str, object]:
        text = {"text": printable(self.text)[:_LONGEST_TEXT], "round": self.round and printable(self.round)}
        return {"format": 1} | vars(self) | text


class _Allowance:
    """A burst may pass at once. After it, one passes in each interval, and stands for all that waited."""

    def __init__(self, burst: int, interval: float) -> None:
        self._burst, self._interval = burst, interval
        self._left, self._at = float(burst), time.monotonic()
        self._latest: Alert | None = None
        self._count = 0
        self._tables: dict[str | None, None] = {}

    def admit(self, alert: Alert) -> Alert | None:
        self._latest, self._count = alert, self._count + alert.count
        self._tables[alert.table] = None
        return self.due()

    def due(self, *, at_once: bool = False) -> Alert | None:
        at = time.monotonic()
        self._left, self._at = min(self._burst, self._left + (at - self._at) / self._interval), at
        if (alert := self._latest) is None or (self._left < 1 and not at_once):
            return None
        count, tables = self._count, [name for name in self._tables if name]
        self._left, self._latest, self._count, self._tables = self._left - 1, None, 0, {}
        if len(tables) > 1:
            named = ", ".join(tables[:_TABLES_NAMED]) + ", and others" * (len(tables) > _TABLES_NAMED)
            return Alert(
                None, alert.kind, f"{alert.kind} at {len(tables):,} more tables: {named}.", count=count
            )
        if count == alert.count:
            return alert
        return replace(
            alert, text=f"{counted(count, 'more alert')} of this kind. The latest: {alert.text}", count=count
        )


class Alerts(Closable):
    """Each alert is logged too, with or without a webhook."""

    def __init__(self) -> None:
        self.webhook: str | None = None
        self.outcomes: Counter[str] = Counter(delivered=0, retried=0, dropped=0)
        self.failing = False
        self._allowances: dict[tuple[str | None, str], _Allowance] = {}
        self._waiting: deque[Alert] = deque()
        self._changed = threading.Condition()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._deliver, name="alerts", daemon=True)
        self._thread.start()

    @property
    def is_alive(self) -> bool:
        return self._thread.is_alive()

    def send(self, alert: Alert) -> None:
        with self._changed:
            burst = 8 if alert.finding else 3
            allowance = self._allowances.setdefault((alert.table, alert.kind), _Allowance(burst, 60))
            self._pass_on(allowance.admit(alert))

    def tick(self, *, at_once: bool = False) -> None:
        with self._changed:
            for (table, _), allowance in sorted(
                self._allowances.items(), key=lambda each: each[0][0] is None
            ):
                (self._pass_on if table else self._queue)(allowance.due(at_once=at_once))

    def _pass_on(self, alert: Alert | None) -> None:
        if alert and alert.table and not alert.finding:
            # One dead switch takes every table's links down together.
            alert = self._allowances.setdefault((None, alert.kind), _Allowance(10, 10)).admit(alert)
        self._queue(alert)

    def _queue(self, alert: Alert | None) -> None:
        if alert is None:
            return
        log(
            "alert",
            logging.WARNING,
            **{k: v for k, v in alert.as_json().items() if k not in ("time", "format")},
        )
        if self.webhook:
            if len(self._waiting) >= MOST_WAITING:
                self._drop(self._waiting.popleft(), "too many were waiting")
            self._waiting.append(alert)
            self._changed.notify()

    def _drop(self, alert: Alert, why: str) -> None:
        self.outcomes["dropped"] += 1
        log("alert dropped", logging.ERROR, id=alert.id, why=why)

    def _deliver(self) -> None:
        # A proxy that the environment names is for the world outside, and cannot reach this machine's loopback.
        direct = {f"all://{host}": None for host in ("localhost", "127.0.0.1", "[::1]")}
        with httpx.Client(timeout=_TIMEOUT, mounts=direct) as client:
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self._waiting or self._closing.is_set())
                    if not self._waiting:
                        return
                    alert = self._waiting.popleft()
                self._post(client, alert)

    def _post(self, client: httpx.Client, alert: Alert) -> None:
        pause, refusals = _FIRST_RETRY, 0
        while url := self.webhook:
            try:
                # The answer's body is not read, so it can be neither large nor slow.
                with client.stream("POST", url, json=alert.as_json()) as answer:
                    status, why = answer.status_code, f"it answered {answer.status_code}"
            except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
                status, why = 0, type(error).__name__
            self.failing = not 200 <= status < 300
            if not self.failing:
                self.outcomes["delivered"] += 1
                return
            refusals += 300 <= status < 500 and status not in (408, 429)
            if refusals == _TRIES_IF_REFUSED or self._closing.is_set():
                self._drop(alert, why)
                return
            self.outcomes["retried"] += 1
            # The rest of the address may be a secret.
            log("webhook failed", logging.WARNING, host=urlsplit(url).hostname, why=why, retry_seconds=pause)
            self._closing.wait(pause)
            pause = min(2 * pause, _LONGEST_RETRY)

    def close(self) -> None:
        self.tick(at_once=True)
        with self._changed:
            self._closing.set()
            self._changed.notify()
        self._thread.join(_LAST_SECONDS)
