"""An emulated studio for the tests: tables that are dealt by hand, a webhook, and the service that watches them."""

import csv
import io
import json
import threading
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import quote

import httpx
import tomlkit

from shoecert import load_profile
from shoecert.floor.data import DataFolder, is_unfinished, kind_of
from shoecert.floor.service import Floor
from shoecert.runs.watch.streams import ON_A_FLOOR
from shoecert.web.access import Access
from shoecert.web.server import address_of, listen, serving
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_drivers.tables.simulated import play_session
from shoecert_drivers.tables.simulated.shift import EVENT_COLUMNS
from tests.processes import wait_until
from tests.support import settled

_NUMBERS = count(1)
GAME = settled()
SETTLED = {name: GAME.values[name] for name in load_profile("live").open_settings}


def play(rounds, faults=(), seed=1, game=GAME):
    return list(play_session(game.terms, rounds, seed, faults))


def as_record(played):
    return json.dumps(played.record) + "\n"


def as_events(played):
    return "".join(json.dumps(event) + "\n" for event in played.events)


def as_event_rows(played):
    text = io.StringIO()
    csv.DictWriter(text, EVENT_COLUMNS).writerows(played.events)
    return text.getvalue()


class Table:
    def __init__(self, studio, name, protocol="beetek", options=None, transport="socket", **keys):
        self.name, self.studio = name, studio
        self.keys = {"table": name, "profile": "live", "log": f"feed-{next(_NUMBERS)}.log", "set": SETTLED}
        self.shoe = self.encoding = None
        if protocol:
            shoe = EmulatedShoe(load_protocol(protocol, options or {}), transport, patience=0)
            self.shoe = studio.stack.enter_context(shoe)
            self.keys |= {"shoe": shoe.source, "protocol": protocol, "options": options or {}}
        self.keys |= keys
        self.log = studio.folder / self.keys["log"]
        self.rounds = 0

    def write(self, text):
        with self.log.open("a", encoding=self.encoding or "utf-8", newline="") as file:
            file.write(text)

    def draw(self, cards, burned=()):
        assert self.shoe.wait_for_reader(60)
        for card in burned:
            self.shoe.draw(card, True)
        for card in cards:
            self.shoe.draw(card)

    def deal(self, rounds, written=as_record, *, heard=True, wait=True):
        for played in rounds:
            if self.shoe and heard:
                self.draw(played.cards, played.burned)
                self.shoe.flush()
            self.write(written(played))
            self.rounds += 1
        if wait:
            self.reaches(lambda status: status["rounds"]["total"] >= self.rounds)

    @property
    def status(self):
        return self.studio.client.get(f"/api/tables/{quote(self.name, safe='')}").json()

    def reaches(self, condition=bool, **wanted):
        def has():
            status = self.status
            return "rounds" in status and wanted.items() <= status.items() and condition(status)

        assert wait_until(has), self.status

    def folders(self, kind="watch"):
        data = DataFolder(self.studio.data)
        return [run for run in data.runs() if run.parent == data.home(self.name) and kind_of(run) == kind]

    def results(self, kind="watch"):
        sealed = (run for run in self.folders(kind) if not is_unfinished(run))
        return [json.loads((run / "result.json").read_text()) for run in sealed]

    @property
    def session(self):
        return self.studio.floor.runners[self.name].session


class Webhook(ThreadingHTTPServer):
    def __init__(self):
        self.alerts, self.tries, self.answers = [], [], []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(handler):
                alert = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
                status = self.answers.pop(0) if self.answers else 204
                self.tries.append(alert)
                self.alerts += [alert] * (status == 204)
                handler.send_response(status)
                handler.end_headers()

            def log_message(*_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/alerts"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def gets(self, kind):
        assert wait_until(lambda: any(each["kind"] == kind for each in self.alerts)), self.alerts
        return next(each for each in self.alerts if each["kind"] == kind)


class Studio:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.data, self.file = folder, stack, folder / "data", folder / "floor.toml"
        self.webhook = stack.enter_context(Webhook())
        self.tables, self.keys = [], {"webhook": self.webhook.url, "min_free_mb": 0}
        self.floor = self.client = self.url = None
        self.port = 0
        self._running = stack.enter_context(ExitStack())

    def table(self, name="BJ-1", **more):
        self.tables.append(table := Table(self, name, **more))
        if "://" not in table.keys["log"] and table.log.parent.is_dir():
            table.log.touch()
        return table

    def save(self):
        self.file.write_text(
            tomlkit.dumps(self.keys | {"table": [each.keys for each in self.tables]}), "utf-8"
        )
        return self.file

    def start(self, access=None, tls=None, **more):
        """In this process. Each table is being watched, or has its problem, when it returns."""
        access = access or Access()
        listener = self._running.enter_context(listen("127.0.0.1", self.port))
        self.floor = self._running.enter_context(Floor(self.save(), self.data, **more))
        self._running.enter_context(serving(self.floor, listener, access, tls))
        self.port = listener.getsockname()[1]
        self.connect(address_of(listener, tls), access.operate_token)
        assert wait_until(
            lambda: not any(each.state.status.is_starting for each in self.floor.runners.values())
        )
        return self

    def connect(self, url, token=None):
        self.url, headers = url.rstrip("/"), {"Authorization": f"Bearer {token}"} if token else {}
        client = httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False, verify=False)
        self.client = self.stack.enter_context(client)

    def stop(self):
        self._running.close()

    def findings(self, **wanted):
        pages = (self.client.get("/api/findings", params=wanted | {"page": n}).json() for n in range(1, 100))
        return [each for page in iter(lambda: next(pages), []) for each in page]

    @contextmanager
    def events(self):
        """Gives a list, to which the text of the event stream is added as it comes."""
        heard = []
        with self.client.stream("GET", "/api/events") as stream:
            lines = stream.iter_lines()
            heard.append(next(lines))

            def read():
                try:
                    for line in lines:
                        heard.append(line)
                except (httpx.HTTPError, httpx.StreamError):
                    pass

            threading.Thread(target=read, daemon=True).start()
            yield heard


@contextmanager
def quick_studio(folder, monkeypatch):
    """Its links are polled as often as a terminal's, so that no test waits for a poll."""
    monkeypatch.setattr(
        "shoecert.runs.watch.recording.ON_A_FLOOR", ON_A_FLOOR._replace(poll=0.02, file_poll=0.005)
    )
    for name in ("service._TICK_SECONDS", "status._SECONDS_DOWN", "table._RETRY_SECONDS"):
        monkeypatch.setattr(f"shoecert.floor.{name}", 0.05)
    with ExitStack() as stack:
        yield Studio(folder, stack)


def identities(findings):
    return sorted((each["round"] or "", each["kind"], each["seat"] or 0, each["cause"]) for each in findings)
