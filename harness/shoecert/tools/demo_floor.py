"""An emulated studio for `serve --demo`. Its dealers also draw the deck or deal the plan that a tablet asks for."""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import tomlkit

from shoecert.core.card_order import SORTED, sorted_pack
from shoecert.core.profile import Profile, load_profile
from shoecert.evidence.shoe_input import ShoeSource
from shoecert.floor.data import DataFolder
from shoecert.floor.service import Floor
from shoecert.floor.tablet import DrawingDue, Session
from shoecert.review.sealing import run_and_seal
from shoecert.runs.reader.record_names import new_record
from shoecert.runs.reader.run import Pack, run_shoe_test
from shoecert.runs.watch.run import RoundDue
from shoecert.scenarios.planning.planner import make_plan
from shoecert.scenarios.planning.sheet import plan_json
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_engine.cards import Card

from .studio import Dealt, ordinary_rounds, planned_rounds


class _Table(NamedTuple):
    name: str
    faults: tuple[str, ...] = ()
    misreads_every: int = 0
    """In rounds."""
    silent_after: int = 0
    has_plan: bool = False


TABLES = (
    _Table("BJ-1", has_plan=True),
    _Table("BJ-2", ("blackjack-pays-6-to-5",)),
    _Table("BJ-3"),
    _Table("BJ-4", ("dealer-stands-on-16",)),
    _Table("BJ-5"),
    _Table("BJ-6", misreads_every=25),
    _Table("BJ-7", silent_after=9),
    _Table("BJ-8"),
)
_PROTOCOL, _FIRMWARE = "beetek", "2.10"
_ROUNDS_AT_ONCE, _ROUNDS_OF_A_DEALER = 8, 30
"""The first are dealt with no pause, so that the floor is not empty."""
_CARD_SECONDS, _ROUND_SECONDS = 0.15, 2.5


@contextmanager
def demo_floor(scratch: Path, data: Path) -> Iterator[Floor]:
    profile, stop = load_profile("live"), threading.Event()
    plan = make_plan(profile)
    (scratch / "plan.json").write_text(plan_json(plan), encoding="utf-8")
    packets = dict(zip((each.round for each in plan.rounds), planned_rounds(profile, plan), strict=True))
    with ExitStack() as stack:
        shoes = [
            stack.enter_context(EmulatedShoe(load_protocol(_PROTOCOL), "socket", patience=0)) for _ in TABLES
        ]
        keys = [
            _keys(number, table, shoe)
            for number, (table, shoe) in enumerate(zip(TABLES, shoes, strict=True), 1)
        ]
        for each in keys:
            (scratch / each["log"]).touch()
        (scratch / "floor.toml").write_text(
            tomlkit.dumps({"name": "Demo studio", "table": keys}), encoding="utf-8"
        )
        _check_some_shoes(scratch, DataFolder(data))
        floor = stack.enter_context(Floor(scratch / "floor.toml", data))
        for number, (table, shoe) in enumerate(zip(TABLES, shoes, strict=True), 1):
            dealer = _Dealer(floor, table, shoe, scratch / f"{table.name}.jsonl", packets, stop)
            thread = threading.Thread(target=dealer.work, args=(profile, number), daemon=True)
            thread.start()
            stack.callback(thread.join)
        stack.callback(stop.set)
        yield floor


def _keys(number: int, table: _Table, shoe: EmulatedShoe) -> dict[str, str]:
    return {
        "table": table.name,
        "profile": "live",
        "shoe": shoe.source,
        "protocol": _PROTOCOL,
        "declare": "emulator",
        "shoe_serial": f"DEMO-{number}0",
        "firmware": _FIRMWARE,
        "log": f"{table.name}.jsonl",
    } | ({"plan": "plan.json"} if table.has_plan else {})


def _check_some_shoes(scratch: Path, data: DataFolder) -> None:
    """So that the fleet has a history."""
    encoder, capture = load_protocol(_PROTOCOL).encoder(), scratch / "deck.bin"
    if data.shoes.exists():
        return
    for serial, faulty in (("DEMO-10", [False, False]), ("DEMO-60", [False, True, True])):
        for is_faulty in faulty:
            cards = _misread(sorted_pack()) if is_faulty else sorted_pack()
            capture.write_bytes(b"".join(map(encoder.card, cards)))
            shoe, pack = ShoeSource(str(capture), _PROTOCOL, declared="emulator"), Pack(1, SORTED)
            check = partial(
                run_shoe_test, source=shoe, pack=pack, serial=serial, firmware=_FIRMWARE, for_play=True
            )
            run_and_seal(check, new_record(data.shoes, serial))


def _misread(cards: Sequence[Card]) -> list[Card]:
    return [*cards[:2], ("8" if cards[2][0] == "3" else "3") + cards[2][1], *cards[3:]]


class _Dealer:
    def __init__(
        self,
        floor: Floor,
        table: _Table,
        shoe: EmulatedShoe,
        log: Path,
        packets: dict[str, Dealt],
        stop: threading.Event,
    ) -> None:
        self._floor, self._table, self._shoe, self._log, self._packets, self._stop = (
            floor,
            table,
            shoe,
            log,
            packets,
            stop,
        )

    def work(self, profile: Profile, seed: int) -> None:
        table = self._table
        for number, dealt in enumerate(ordinary_rounds(profile, 10**9, seed, table.faults), 1):
            pace = number > _ROUNDS_AT_ONCE
            self._stop.wait(pace * _ROUND_SECONDS * (1 + table.has_plan))
            while not self._stop.is_set() and (
                (session := self._session()) or not self._shoe.wait_for_reader(0.2)
            ):
                if session:
                    self._serve(session)
            if self._stop.is_set():
                return
            dealer = f"D-{seed}{1 + number // _ROUNDS_OF_A_DEALER % 2:02}"
            cards = dealt.cards
            if table.misreads_every and number % table.misreads_every == 3:
                cards = _misread(cards)
            heard = Dealt(
                dealt.record | {"table": table.name, "dealer_id": dealer}, cards, dealt.burned_before
            )
            is_silent = 0 < table.silent_after < number
            # A planned shoe begins at once, so it must not find a round half dealt.
            self._deal(
                Dealt(heard.record, ()) if is_silent else heard, pace * _CARD_SECONDS * (not table.has_plan)
            )

    def _session(self) -> Session | None:
        session = self._floor.runners[self._table.name].session
        return session if session and not session.is_over and session.kind != "checklist" else None

    def _serve(self, session: Session) -> None:
        done = None
        while not (self._stop.wait(0.1) or session.is_over):
            due = session.showing
            if due is done or session.question or not isinstance(due, DrawingDue | RoundDue):
                continue
            done = due
            if self._stop.wait(_ROUND_SECONDS) or not self._shoe.wait_for_reader(1):
                return
            self._deal(
                Dealt({}, sorted_pack()) if isinstance(due, DrawingDue) else self._packets[due.planned.round],
                0.05,
            )

    def _deal(self, dealt: Dealt, pause: float) -> None:
        with suppress(ConnectionError):
            for cards, burn in (
                (dealt.burned_before, True),
                (dealt.cards, False),
                (dealt.burned_after, True),
            ):
                for card in cards:
                    self._stop.wait(pause)
                    self._shoe.draw(card, burn)
        if dealt.record:
            with self._log.open("a", encoding="utf-8") as log:
                print(json.dumps(dealt.record), file=log)
