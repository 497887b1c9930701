"""What a floor of tables costs `serve`, and how soon a finding is seen. It needs Chromium and the `test` extra."""

import argparse
import heapq
import json
import os
import random
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from pathlib import Path

import httpx
import psutil
import tomlkit
from playwright.sync_api import sync_playwright

from shoecert import load_profile
from shoecert.tools.studio import Dealt, ordinary_rounds
from shoecert_drivers.shoes.protocols import load_protocol

ROOT = Path(__file__).parents[1]
MOST_CORES, MOST_MB, MOST_SECONDS, MOST_GROWTH, MOST_SLOWER = 1, 500, 1, 1.15, 1.05
ROUND_SECONDS, WARM_SECONDS, MOST_AHEAD = 10, 15, 500
PAGES = ["/"] * 10 + [f"/tables/T{number}" for number in range(6)] + ["/findings"] * 2 + ["/dealers", "/runs"]
NOTE_FINDINGS = """() => { window.seen = {}; new MutationObserver(() => {
  for (const link of document.querySelectorAll(".tile .last.unseen")) window.seen[link.parentNode.id] ??= Date.now();
}).observe(document.body, {subtree: true, childList: true}) }"""
LIVE, ENCODER = load_profile("live"), load_protocol("beetek").encoder()


class Table:
    def __init__(self, folder: Path, number: int, stack: ExitStack) -> None:
        self.name, self._server = f"T{number}", stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.log = stack.enter_context((folder / f"{self.name}.jsonl").open("w", encoding="utf-8"))
        shoe = f"socket://127.0.0.1:{self._server.getsockname()[1]}"
        self.keys = {
            "table": self.name,
            "profile": "live",
            "shoe": shoe,
            "protocol": "beetek",
            "log": self.log.name,
        }
        # Each begins at another depth of its shoe, so that folders are sealed all the time.
        self.rounds = islice(ordinary_rounds(LIVE, 10**9, number, ()), number % 22, None)

    def connect(self, stack: ExitStack) -> None:
        self.shoe = stack.enter_context(self._server.accept()[0])
        self.shoe.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def write(self, dealt: Dealt) -> None:
        print(json.dumps(dealt.record | {"dealer_id": f"D-{self.name}"}), file=self.log, flush=True)

    def deal_at_once(self, rounds: int) -> None:
        for dealt in islice(self.rounds, rounds):
            self.shoe.sendall(b"".join(messages(dealt)))
            self.write(dealt)


def messages(dealt: Dealt) -> list[bytes]:
    return [*(ENCODER.card(card, True) for card in dealt.burned_before), *map(ENCODER.card, dealt.cards)]


class Studio:
    def __init__(self, tables: int, stack: ExitStack) -> None:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.alerted: dict[str, float] = {}
        alerted = self.alerted

        class Webhook(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                alert = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                alerted.setdefault(f"{alert['table']} {alert['kind']}", time.time())
                self.send_response(204)
                self.end_headers()

            def log_message(self, *_: object) -> None:
                pass

        webhook = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Webhook))
        threading.Thread(target=webhook.serve_forever, daemon=True).start()
        self.tables, self.data = [Table(folder, number, stack) for number in range(tables)], folder / "data"
        keys = {
            "webhook": f"http://127.0.0.1:{webhook.server_port}/",
            "table": [each.keys for each in self.tables],
        }
        (folder / "floor.toml").write_text(tomlkit.dumps(keys), encoding="utf-8")
        command = [
            sys.executable,
            "-m",
            "shoecert",
            "serve",
            folder / "floor.toml",
            "--port",
            "0",
            "--data",
            self.data,
        ]
        self.service = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        stack.callback(lambda: self.service.poll() is None and self.service.kill())
        self.url = next(word for word in self.service.stdout.readline().split() if word.startswith("http"))[
            :-1
        ]
        self.client = stack.enter_context(httpx.Client(base_url=self.url, trust_env=False, timeout=60))
        for table in self.tables:
            table.connect(stack)

    def rounds(self) -> int:
        return sum(each["rounds"]["total"] for each in self.client.get("/api/tables").json())

    def megabytes(self) -> float:
        return self.service.memory_info().rss / 1e6


def dealing(table: Table, start: float, wrong_after: float, wrong: dict[str, float]) -> Iterator[float]:
    """Gives the time of its next step. One round after `wrong_after` is paid too much."""
    for dealt in table.rounds:
        cards = messages(dealt)
        for place, card in enumerate(cards):
            yield start + 0.8 * ROUND_SECONDS * place / len(cards)
            table.shoe.sendall(card)
        yield (start := start + ROUND_SECONDS) - 1
        if start > wrong_after and table.name not in wrong:
            hand = dealt.record["seats"][0]["hands"][0]
            hand["returned"], wrong[table.name] = f"1{hand['returned']}", time.time()
        table.write(dealt)


def deal_until(steps: list[Iterator[float]], stop: threading.Event) -> None:
    heapq.heapify(due := [(next(each), place) for place, each in enumerate(steps)])
    while not stop.wait(max(due[0][0] - time.time(), 0)):
        heapq.heapreplace(due, (next(steps[due[0][1]]), due[0][1]))


@contextmanager
def open_pages(url: str, paths: list[str]) -> Iterator[Callable[[], dict[str, float]]]:
    """Each in a browser profile of its own. Gives when the first page showed each table's finding."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        pages = [browser.new_context().new_page() for _ in paths]
        for page, path in zip(pages, paths, strict=True):
            page.goto(url + path)
            page.get_by_text("Live", exact=True).wait_for(state="attached")
        pages[0].evaluate(NOTE_FINDINGS)
        yield lambda: {
            key.removeprefix("table-"): at / 1000 for key, at in pages[0].evaluate("window.seen").items()
        }


def busy_floor(tables: int, seconds: int, paths: list[str], *, flood: bool) -> bool:
    with ExitStack() as stack:
        studio, stop, wrong = Studio(tables + flood, stack), threading.Event(), dict[str, float]()
        shown = stack.enter_context(open_pages(studio.url, paths))
        chance, now = random.Random(1), time.time()
        faulty = {
            each: now + WARM_SECONDS + chance.uniform(0, seconds - 15)
            for each in studio.tables[: tables // 4]
        }
        steps = [
            dealing(each, now + chance.uniform(0, ROUND_SECONDS), faulty.get(each, float("inf")), wrong)
            for each in studio.tables[:tables]
        ]
        threads = [threading.Thread(target=deal_until, args=(steps, stop))]
        if flood:
            threads.append(threading.Thread(target=flooding, args=(studio, stop)))
        for thread in threads:
            thread.start()
        time.sleep(WARM_SECONDS)
        began, used, megabytes = time.time(), sum(studio.service.cpu_times()[:2]), 0.0
        while time.time() - began < seconds:
            megabytes = max(megabytes, studio.megabytes())
            time.sleep(1)
        cores = (sum(studio.service.cpu_times()[:2]) - used) / (time.time() - began)
        stop.set()
        for thread in threads:
            thread.join()
        on_page, sealed, rounds = (
            shown(),
            len([*studio.data.glob("tables/*/*/manifest.json")]),
            studio.rounds(),
        )
        failed = {
            each["table"] for each in studio.client.get("/api/tables").json() if each["verdict"] == "FAIL"
        }
        assert failed == wrong.keys(), "a sound table was blamed, or a fault missed"
        began = time.time()
        studio.service.terminate()
        assert studio.service.wait() == 0
        stopping = time.time() - began
    print(
        f"{tables} tables{' and one in a flood' * flood}, {len(paths)} pages, {rounds:,} rounds, {sealed} seals"
    )
    print(f"  {cores:.2f} cores, at most {megabytes:.0f} MB; sealing all on SIGTERM took {stopping:.0f} s")
    worst = 0.0
    for where, at in (
        ("page", on_page),
        ("webhook", {name: studio.alerted[f"{name} payout"] for name in wrong}),
    ):
        delays = [at[name] - written for name, written in wrong.items()]
        worst = max(worst, *delays)
        print(
            f"  {len(delays)} findings, {where}: median {statistics.median(delays):.2f} s, worst {max(delays):.2f} s"
        )
    return worst < MOST_SECONDS and megabytes < MOST_MB and (flood or cores < MOST_CORES)


def flooding(studio: Studio, stop: threading.Event) -> None:
    """The last table always has rounds waiting to be judged."""
    table, dealt = studio.tables[-1], 0
    while not stop.is_set():
        if dealt - studio.client.get(f"/api/tables/{table.name}").json()["rounds"]["total"] < 4 * MOST_AHEAD:
            table.deal_at_once(MOST_AHEAD)
            dealt += MOST_AHEAD
        else:
            time.sleep(0.1)


def long_run(rounds: int) -> bool:
    sizes = {}
    with ExitStack() as stack:
        studio, dealt = Studio(20, stack), 0
        while dealt < rounds:
            for table in studio.tables:
                table.deal_at_once(MOST_AHEAD // 20)
            dealt += MOST_AHEAD
            while studio.rounds() < dealt:
                time.sleep(0.05)
            sizes[dealt] = studio.megabytes()
        sealed = len([*studio.data.glob("tables/*/*/manifest.json")])
    early, late = (
        statistics.mean(mb for at, mb in sizes.items() if 0 <= end - at < rounds // 10)
        for end in (rounds // 5, rounds)
    )
    print(f"20 tables, {rounds:,} rounds, {sealed:,} folders sealed")
    print(f"  memory in the last tenth against the second: {late:.0f} / {early:.0f} MB = {late / early:.2f}")
    return late / early < MOST_GROWTH


def start_up(commit: str) -> bool:
    commands = (
        ["--help"],
        ["play", "T A 8 6", "--actions", "decline,stand", "--profile", "live"],
        ["watch", "--help"],
    )
    ratios = []
    with tempfile.TemporaryDirectory() as old:
        tree = subprocess.run(["git", "-C", ROOT, "archive", commit], capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x", "-C", old], input=tree, check=True)
        for command in commands:
            times: dict[Path, list[float]] = {ROOT: [], Path(old): []}
            for root in [*times] * 20:
                path = os.pathsep.join(
                    str(root / each) for each in ("harness", "drivers", "reference_engine")
                )
                environment = os.environ | {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": ""}
                began = time.perf_counter()
                subprocess.run(
                    [sys.executable, "-m", "shoecert", *command],
                    env=environment,
                    capture_output=True,
                    check=True,
                )
                times[root].append(time.perf_counter() - began)
            ratios.append(min(times[ROOT]) / min(times[Path(old)]))
            print(f"'shoecert {command[0]}' against {commit}: {ratios[-1]:.2f}")
    return max(ratios) < MOST_SLOWER


def main() -> None:
    parts: dict[str, Callable[[], bool]] = {
        "floor": lambda: busy_floor(given.tables, given.seconds, PAGES, flood=False),
        "flood": lambda: busy_floor(given.tables, given.seconds // 2, PAGES[:1], flood=True),
        "memory": lambda: long_run(given.rounds),
        "start": lambda: start_up(given.against),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=240)
    parser.add_argument("--rounds", type=int, default=100_000)
    parser.add_argument("--against", default="b63c244", help="the last commit that had no serve")
    given = parser.parse_args()
    within_limits = [part() for name, part in parts.items() if given.only in (None, name)]
    sys.exit(0 if all(within_limits) else "A figure is past its limit.")


if __name__ == "__main__":
    main()
