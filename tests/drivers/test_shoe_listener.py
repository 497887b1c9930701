import os
import random
import select
import socket
import time
from contextlib import contextmanager

import pytest

from shoecert_drivers.journal import JournalWriter
from shoecert_drivers.shoes.base import LineSettings
from shoecert_drivers.shoes.detect import detect, diagnose
from shoecert_drivers.shoes.events import CardRead, Gap, Noise, Unread
from shoecert_drivers.shoes.listener import ShoeListener
from shoecert_drivers.shoes.port import Port, line_settings
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_drivers.shoes.sources import read_events, record_shoe
from shoecert_engine.cards import DECK
from shoecert_engine.errors import InputError

BEETEK = load_protocol("beetek")
NAMES = ["angel-eye", "barcode", "beetek", "rfid"]


def stream(name, cards=DECK):
    encoder = load_protocol(name, {"map": "emulator"} if name == "rfid" else {}).encoder()
    return b"".join(map(encoder.card, cards)) + encoder.flush()


def replay(path, protocol=BEETEK):
    return [event for batch in read_events(path, protocol) for event in batch]


def poll_until(listener, heard, done):
    deadline = time.monotonic() + 20
    while not done():
        assert time.monotonic() < deadline
        heard += listener.poll(0.05)


@contextmanager
def open_pty():
    master, slave = os.openpty()
    with os.fdopen(master, "wb", buffering=0) as shoe, os.fdopen(slave, "rb"):
        yield shoe, os.ttyname(slave)


@pytest.fixture
def pty(needs_pty):
    with open_pty() as ends:
        yield ends


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.settimeout(20)
        yield listening, f"socket://127.0.0.1:{listening.getsockname()[1]}"


def test_a_dropped_connection_returns_and_leaves_one_gap(server, tmp_path):
    (listening, source), path, heard = server, tmp_path / "journal", []
    with (
        JournalWriter.create(path, ShoeListener(source, BEETEK, None).metadata()) as journal,
        ShoeListener(source, BEETEK, journal, listen_only=True) as listener,
    ):
        with listening.accept()[0] as peer:
            peer.sendall(b"[Game]<Card:QC>[Game]<Card:4")
        poll_until(listener, heard, lambda: not listener.connected)
        listening.accept()[0].close()
        with_nothing_between = []
        poll_until(listener, with_nothing_between, lambda: listener.connected)
        poll_until(listener, with_nothing_between, lambda: not listener.connected)
        with listening.accept()[0] as peer:
            peer.sendall(b"S>[Game]<Card:2H>")
            poll_until(listener, heard, lambda: CardRead("2H") in heard)
            assert not select.select([peer], [], [], 0)[0]
        heard += listener.finish("done")
    assert [type(event) for event in heard] == [CardRead, Noise, Gap, Noise, CardRead]
    assert (replay(path), with_nothing_between) == (heard, [])


def test_a_replugged_device_is_found_by_its_stable_name(needs_pty, tmp_path):
    name, heard = tmp_path / "by-id", []
    with open_pty() as (first, device), open_pty() as (second, next_device):
        name.symlink_to(device)
        with ShoeListener(str(name), BEETEK, None) as listener:
            first.close()
            poll_until(listener, heard, lambda: heard)
            name.unlink()
            name.symlink_to(next_device)
            poll_until(listener, heard, lambda: listener.connected)
            second.write(stream("beetek", ["QC"]))
            poll_until(listener, heard, lambda: len(heard) == 2)
    assert (type(heard[0]), heard[1]) == (Gap, CardRead("QC"))


def test_idle_keeps_counting_while_the_link_is_down(server, tmp_path):
    (listening, source), path = server, tmp_path / "journal"
    record_shoe(source, BEETEK, path, count=None, idle=0.3, on_open=listening.close)
    assert [type(event) for event in replay(path)] == [Gap]


@pytest.mark.parametrize("count", [1, 3, 7])
def test_a_count_is_exact_with_a_shoe_that_discloses_late(pty, tmp_path, count):
    (shoe, source), path, heard, protocol = pty, tmp_path / "journal", [], load_protocol("angel-eye")
    sent = stream("angel-eye", DECK[:14])
    record_shoe(
        source, protocol, path, count=count, idle=20, on_open=lambda: shoe.write(sent), on_events=heard.extend
    )
    assert [e for e in heard if isinstance(e, (CardRead, Unread))] == list(map(CardRead, DECK[:count]))
    assert replay(path, protocol) == heard


def test_listening_only_opens_with_the_lines_down(pty, monkeypatch):
    asked = []
    monkeypatch.setattr("serial.Serial._update_dtr_state", lambda port: asked.append(port.dtr))
    monkeypatch.setattr("serial.Serial._update_rts_state", lambda port: asked.append(port.rts))
    Port(pty[1], BEETEK.line, listen_only=True).close()
    assert asked == [False, False]


def test_listening_only_is_refused_over_rfc2217_before_connecting(server):
    listening, source = server
    with pytest.raises(InputError, match="writes to the serial server"):
        Port(source.replace("socket", "rfc2217"), BEETEK.line, listen_only=True)
    assert not select.select([listening], [], [], 0)[0]


def test_line_settings_override_only_what_is_given():
    assert line_settings(LineSettings(4800), None, "7e2") == LineSettings(4800, 7, "E", 2)
    assert line_settings(LineSettings(4800, 7, "E"), 300) == LineSettings(300, 7, "E", 1)
    with pytest.raises(InputError, match="such as 8N1"):
        line_settings(LineSettings(), None, "9N1")


@pytest.mark.parametrize("name", NAMES)
def test_each_protocol_is_detected_and_no_other_takes_it(pty, tmp_path, name):
    (shoe, source), path = pty, tmp_path / "dump"
    path.write_bytes(stream(name))
    live = detect(source, 20, lambda _: shoe.write(stream(name, DECK[:5])))
    assert (live.protocol, live.line.baud) == (name, 4800 if name == "angel-eye" else 9600)
    assert not select.select([shoe], [], [], 0)[0]
    found = detect(str(path), 1)
    assert (found.protocol, found.cards) == (name, 52)
    for other in NAMES:
        said = diagnose(path, load_protocol(other))
        assert said is None if other == name else f"--protocol {name}" in said


def test_baud_rates_are_tried_until_the_bytes_make_sense(pty):
    import termios

    shoe, source = pty

    def draw(_):
        right = termios.tcgetattr(shoe)[4] == termios.B38400
        shoe.write(stream("beetek", ["QC"]) if right else b"\xf8\x80\x00\x78" * 30)

    found = detect(source, 20, draw)
    assert (found.protocol, found.line, found.measured) == ("beetek", LineSettings(38400), True)


@pytest.mark.parametrize("name", NAMES)
def test_garbage_is_put_down_to_the_baud_rate_and_nothing_to_nothing(tmp_path, name):
    path = tmp_path / "dump"
    path.write_bytes(b"")
    assert diagnose(path, load_protocol(name)) is None
    path.write_bytes(random.Random(4).randbytes(20_000))
    assert "baud rate" in diagnose(path, load_protocol(name))
    assert detect(str(path), 1) is None
