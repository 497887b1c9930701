import gzip
import json
import select
import signal
import socket
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from serial import rfc2217, serial_for_url

from shoecert_drivers.journal import JournalWriter
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.events import CardRead, Gap, Noise, count_cards
from shoecert_drivers.shoes.port import Port
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_drivers.shoes.sources import describe_capture, is_live, locate_cards, read_events, record_shoe
from shoecert_engine.cards import DECK
from shoecert_engine.errors import InputError
from tests.support import sampled

BEETEK, BARCODE = load_protocol("beetek"), load_protocol("barcode")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "capture"


@pytest.fixture(params=["pty", "socket"])
def transport(request):
    if request.param == "pty":
        request.getfixturevalue("needs_pty")
    return request.param


def replay(path, protocol=BEETEK):
    return [event for batch in read_events(path, protocol) for event in batch]


def record(shoe, protocol, path, deal, count=None, idle=20):
    """Record while `deal` runs in a thread, and check that the replay is what was heard."""
    heard, dealing = [], []
    with ThreadPoolExecutor(1) as pool:
        record_shoe(
            shoe.source,
            protocol,
            path,
            count=count,
            idle=idle,
            declared="emulator",
            on_events=heard.extend,
            until=lambda: bool(heard) and isinstance(heard[-1], Gap),
            on_open=lambda: dealing.append(pool.submit(deal)),
        )
        dealing[0].result()
    assert replay(path, protocol) == heard
    return heard


@pytest.mark.parametrize("name", ["live", "online-multihand"])
def test_the_samples_hold_the_cards_of_their_logs(shared, name):
    logged, burned = Counter(), 0
    for line in (shared / f"samples/{name}.jsonl").read_text("utf-8").splitlines():
        played = json.loads(line)
        burned += played.get("burned", 0)
        logged.update(played["dealer"])
        logged.update(card for seat in played["seats"] for hand in seat["hands"] for card in hand["cards"])
    events = replay(shared / f"samples/{name}.beetek.bin")
    assert Counter(event.card for event in events if not event.burn) == logged
    assert sum(event.burn for event in events) == burned


def test_real_casino_cards_from_a_file_and_a_port(shared, path, transport):
    cards = shared / "data/live-casino-cards.txt"
    expected = [CardRead(card) for card in cards.read_text("utf-8").split()]
    assert replay(cards, BARCODE) == expected
    with EmulatedShoe(BARCODE, transport) as shoe:
        assert record(shoe, BARCODE, path, lambda: shoe.send(cards.read_bytes()), count=108) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_card_list_from_an_editor(path, encoding, pack):
    path.write_bytes(pack("qc\r\n\r\n10♥\r\nAs".encode(encoding)))
    assert replay(path, BARCODE) == [CardRead("QC"), CardRead("TH"), CardRead("AS")]
    assert describe_capture(path).transport == "raw dump"


def test_a_count_is_exact_even_in_a_burst(path, transport):
    encoder = BEETEK.encoder()
    burst = encoder.card("2C", burn=True) + encoder.unread() + b"".join(map(encoder.card, DECK))
    with EmulatedShoe(BEETEK, transport) as shoe:
        assert is_live(shoe.source)
        events = record(shoe, BEETEK, path, lambda: shoe.send(burst), count=4)
    assert (count_cards(events), events[-1]) == (4, CardRead("2S"))
    info = describe_capture(path)
    assert (info.declared, info.protocol) == ("emulator", "beetek")
    assert info.transport == {"pty": "serial ", "socket": ""}[transport] + shoe.source
    assert not is_live(str(path))


def test_a_lost_link_is_a_gap_and_loses_nothing(path, transport):
    shoe = EmulatedShoe(BEETEK, transport)

    def deal():
        with shoe:
            for card in DECK * 200:
                shoe.draw(card)
            shoe.send(b"[Game]<Ca")

    *cards, cut, gap = record(shoe, BEETEK, path, deal)
    assert cards == [CardRead(card) for card in DECK * 200]
    assert (cut, type(gap)) == (Noise(b"[Game]<Ca"), Gap)


def test_silence_ends_a_recording_without_trusting_half_a_line(path, transport):
    with EmulatedShoe(BARCODE, transport) as shoe:
        record_shoe(shoe.source, BARCODE, path, count=None, idle=0.15, on_open=lambda: shoe.send(b"QC\nQ"))
    assert replay(path, BARCODE) == [CardRead("QC"), Noise(b"Q")]


def test_ctrl_c_leaves_a_whole_journal(path):
    def interrupt(_):
        raise KeyboardInterrupt

    with EmulatedShoe(BEETEK) as shoe, pytest.raises(KeyboardInterrupt):
        record_shoe(
            shoe.source,
            BEETEK,
            path,
            count=None,
            idle=20,
            on_open=lambda: shoe.draw("QC"),
            on_events=interrupt,
        )
    assert replay(path) == [CardRead("QC")]


def test_time_in_which_the_reader_was_held_up_is_no_silence(path, monkeypatch):
    held_up, monotonic = [], time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + 3600 * len(held_up))
    with EmulatedShoe(BEETEK) as shoe:

        def hold_up(_):
            if not held_up:
                shoe.draw("QC")
                held_up.append(True)

        record_shoe(shoe.source, BEETEK, path, count=1, idle=20, on_poll=hold_up)
    assert replay(path) == [CardRead("QC")]


def test_ctrl_c_keeps_the_cards_that_had_arrived(path, needs_pty):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with EmulatedShoe(BEETEK, "pty") as shoe:

        def draw_and_stop():
            shoe.draw("QC")
            signal.raise_signal(signal.SIGINT)

        try:
            record_shoe(
                shoe.source, BEETEK, path, count=None, idle=None, on_open=draw_and_stop, interrupt_ends=True
            )
        finally:
            signal.signal(signal.SIGINT, previous)
    assert replay(path) == [CardRead("QC")]


def test_the_emulator_closes_though_its_reader_takes_nothing(transport):
    shoe = EmulatedShoe(BEETEK, transport, patience=0.05)
    with Port(shoe.source, BEETEK.line):
        shoe.draw("QC")
        shoe.close()
    with pytest.raises(ConnectionError):
        shoe.draw("QC")


def test_a_missing_port_says_so_and_leaves_no_journal(path):
    for source in ("/dev/ttyUSB-absent", str(path)):
        with pytest.raises(InputError, match="does not exist"):
            is_live(source)
        with pytest.raises(InputError, match="does not exist"):
            record_shoe(source, BEETEK, path, count=1, idle=1)
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot connect"):
            record_shoe(f"socket://127.0.0.1:{not_listening.getsockname()[1]}", BEETEK, path, count=1, idle=1)
    assert not path.exists()


def test_a_busy_port_says_so(path, needs_pty):
    with (
        EmulatedShoe(BEETEK) as shoe,
        Port(shoe.source, BEETEK.line),
        pytest.raises(InputError, match="in use"),
    ):
        record_shoe(shoe.source, BEETEK, path, count=1, idle=1)


@pytest.mark.parametrize("step", sampled([7, 1]))
def test_a_journal_cut_anywhere_ends_in_a_gap(path, step):
    with JournalWriter.create(path, {}) as journal:
        header = path.stat().st_size
        journal.write("shoe", b"[Game]<Card:4S>")
        journal.write("table", b"[Game]<Card:5S>")
        journal.mark("shoe", "end")
    assert replay(path) == [CardRead("4S")]
    whole = path.read_bytes().rstrip()
    for end in range(header, len(whole), step):
        path.write_bytes(whole[:end])
        assert isinstance(replay(path)[-1], Gap)


def test_cards_are_located_by_their_last_byte(path):
    path.write_bytes(b"[Game]<Card:4S>\r\n" * 5000 + b"[Game]<Game>")
    assert locate_cards(path, BEETEK, [5001, 1, 4000, 9999]) == {1: 15, 4000: 67998, 5001: 85012}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # pyserial's own use of threads
@pytest.mark.exhaustive
def test_an_rfc2217_server_that_hangs_up_loses_nothing(path):
    opened = threading.Event()

    def serve(listener):
        with listener.accept()[0] as peer:
            manager = rfc2217.PortManager(serial_for_url("loop://"), SimpleNamespace(write=peer.sendall))
            while not opened.is_set():
                if select.select([peer], [], [], 0.01)[0]:
                    list(manager.filter(peer.recv(1024)))
            peer.sendall(b"".join(map(BEETEK.encoder().card, DECK)))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = threading.Thread(target=serve, args=[listener], daemon=True)
        server.start()
        source = f"rfc2217://127.0.0.1:{listener.getsockname()[1]}"
        heard = []
        record_shoe(
            source,
            BEETEK,
            path,
            count=None,
            idle=20,
            on_open=lambda: (opened.set(), server.join()),
            on_events=heard.extend,
            until=lambda: bool(heard) and isinstance(heard[-1], Gap),
        )
    *cards, gap = replay(path)
    assert (cards, type(gap)) == ([CardRead(card) for card in DECK], Gap)
