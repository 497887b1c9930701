"""The two protocols with checksummed frames."""

import os
import random
import re
from itertools import groupby

import pytest

from shoecert_drivers.shoes.events import Alarm, CardRead, Drawn, Gap, Noise, Notice, Restart, Unread
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_engine.errors import InputError
from tests.drivers.fuzz.decoder_targets import angel_frame, decode

ANGEL = load_protocol("angel-eye")


def names(events):
    return [getattr(event, "card", "??") for event in events if isinstance(event, CardRead | Unread)]


def frames(text):
    """Frames written as number, type and hex payload."""
    return b"".join(angel_frame(word[:2].encode() + bytes.fromhex(word[2:])) * 3 for word in text.split())


def story(events):
    return " ".join(
        "gap" if isinstance(event, Gap) else getattr(event, "card", "??") + "*" * event.burn
        for event in events
        if isinstance(event, CardRead | Unread | Gap)
    )


@pytest.fixture
def capture(shared):
    cards = (shared / "data/angel-eye-capture.cards.txt").read_text("utf-8").split()
    assert len(cards) == 89
    return (shared / "data/angel-eye-capture.bin").read_bytes(), cards


@pytest.mark.parametrize("size", [1, 2, 7, 9, 28, 500, 10_000])
def test_the_capture_gives_its_cards(capture, size):
    data, cards = capture
    events = decode(ANGEL, *(data[at : at + size] for at in range(0, len(data), size)))
    assert names(events) == cards
    assert [event.card for event in events if getattr(event, "burn", False)] == ["2C", "JD", "2C", "7S", "6C"]
    assert not any(isinstance(event, Gap) for event in events)


def test_the_capture_over_a_pty(capture, needs_pty):
    import serial

    (data, cards), rng, chunks = capture, random.Random(1), []
    shoe, reader = os.openpty()
    try:
        with serial.Serial(os.ttyname(reader), 4800, timeout=10) as port:
            while data:
                sent = os.write(shoe, data[: rng.randint(1, 40)])
                chunks.append(port.read(sent))
                data = data[sent:]
    finally:
        os.close(shoe)
        os.close(reader)
    assert names(decode(ANGEL, *chunks)) == cards


def test_one_bad_copy_of_every_frame_loses_nothing(capture):
    (data, cards), rng, damaged = capture, random.Random(2), b""
    for _, copies in groupby(re.findall(rb"\x05[^\x05]*", data)):
        copies = [*map(bytearray, copies)]
        rng.choice(copies)[rng.randrange(6)] ^= 1 << rng.randrange(8)
        damaged += b"".join(copies)
    events = decode(ANGEL, damaged)
    assert names(events) == cards
    assert not any(isinstance(event, Gap) for event in events)


def test_a_known_frame():
    assert decode(ANGEL, bytes.fromhex("05354981AC033532")) == [CardRead("QC")]
    bad = bytes.fromhex("05354981AC033533")
    assert decode(ANGEL, bad) == [Noise(bad, "checksum")]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("8D8180 9D9180 1I81b1 2I91b2 3Gc0", "AS 2S"),
        ("1D8180 3D8280 4I81b1 5I91b2 6I82b3 7Gc0", "AS gap 2S 3S"),
        ("1D8180 2D9180 4I91b2 5Gc0", "?? 2S gap"),
        ("1D8180 2I81b1 4D8180 5I81b2", "AS gap 2S"),
        ("1D8180 2da080 3i81b9 4I81b1 5Gc0 6D8180 7I81b2", "AS 9S* 2S"),
        ("1D8180 2da080 3I81b1 4Gc0 5R8180 6D9180 7I81b9 8I91b2", "AS 9S 2S"),
        ("1D8180 2da080 3I81b1 4Gc0 5D8180 6I81b2", "AS ??* 2S"),
        ("1D8180 2da080 3i81b9 4I81b1 5Gc0 6R8180 7I81b9", "AS 9S*"),
        ("1D8180 3da080 4i81b9 5I81b1 6I91b2", "AS gap 2S 9S*"),
        ("1D81b1 2I81b1", "AS"),
        ("1D8180 2I81be 3Gc0", "??"),
        ("1D8180 0S 1D8180 2I81b1", "?? AS"),
    ],
)
def test_cards_come_in_the_order_drawn(text, told):
    assert story(decode(ANGEL, frames(text))) == told


def test_a_card_given_up_at_a_break_is_not_counted_again():
    decoder = ANGEL.decoder()
    events = decoder.feed(frames("1D8180 2D9180")) + decoder.finish()
    events += decoder.feed(frames("2D9180 3D8280 4I81b1 5I91b2 6I82b3 7Gc0"))
    assert story(events) == "?? ?? 3S"


def test_held_cards_are_bounded():
    events = ANGEL.decoder().feed(frames(" ".join(f"{n % 9 + 1}da080" for n in range(1000))))
    assert events.count(Drawn()) == 1000
    assert len(names(events)) == 1000 - 32


def test_restarts_errors_and_contradictions_are_reported():
    events = decode(ANGEL, frames("0S 0S 1E82 2e82 3D81b1 4I81b2"))
    assert [type(event) for event in events] == [Restart, Restart, Alarm, Notice, CardRead, Alarm]


def test_the_encoder_deals_baccarat_as_the_captured_shoe_did(capture):
    (data, cards), encoder = capture, ANGEL.encoder()

    def said(stream):
        found = [frame for frame, _ in groupby(re.findall(rb"\x05.([DI]..)\x03", stream, re.DOTALL))]
        return found[:70]

    assert said(b"".join(map(encoder.card, cards[:35]))) == said(data)


# 01 ^ 00 ^ 00 ^ 00 ^ 0A = 0B, and so on.
A, B, C = b"\x02010000000A0B\x03", b"\x02010000000B0A\x03", b"\x02010000000C0D\x03"


@pytest.fixture
def tags(tmp_path):
    (tmp_path / "tags.csv").write_text("010000000a,QC\n010000000B,QC\n", "utf-8")
    return {"map": str(tmp_path / "tags.csv")}


def test_each_tag_is_one_card(tags):
    events = decode(load_protocol("rfid", tags), A * 50, B * 2, C)
    assert events == [CardRead("QC"), CardRead("QC"), Unread("tag 010000000C is not in the card map")]


def test_a_tag_that_returns(tags):
    protocol = load_protocol("rfid", tags)
    assert [type(event) for event in decode(protocol, A, B, A, A)] == [CardRead, CardRead, Notice]
    assert names(decode(protocol, A, B, C, A)) == ["QC", "QC", "??", "QC"]
    assert names(decode(load_protocol("rfid", {**tags, "memory": "3"}), A, B, C, A)) == ["QC", "QC", "??"]


def test_without_a_map_tags_are_only_for_enrolling():
    protocol = load_protocol("rfid")
    (event,) = decode(protocol, protocol.encoder().card("QC"))
    assert "shoecert shoe enrol" in event.reason
    assert protocol.raw_codes().feed(A + A + C.replace(b"0D", b"0E") + B) == ["010000000A", "010000000B"]


def test_the_encoder_takes_its_tags_from_the_map(tags):
    encoder = load_protocol("rfid", tags).encoder()
    assert encoder.card("QC") + encoder.card("QC") == A * 3 + B * 3
    with pytest.raises(InputError, match="too few tags"):
        encoder.card("QC")


@pytest.mark.parametrize("text", ["1.23E+09,QC", "010000000a,QC\n010000000A,QH"])
def test_a_damaged_tag_map_is_refused(tmp_path, text):
    (tmp_path / "map").write_text(text, "utf-8")
    with pytest.raises(InputError, match="tag"):
        load_protocol("rfid", {"map": str(tmp_path / "map")})
