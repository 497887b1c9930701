"""The variants of real devices, from bytes that no encoder wrote."""

import random
import re
from functools import reduce
from itertools import pairwise
from operator import xor

import pytest

from shoecert import ShoeSource, audit
from shoecert_drivers.shoes.detect import detect
from shoecert_drivers.shoes.events import Alarm, CardRead, Drawn, Gap, Noise, Notice, Restart, Unread
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_engine.cards import DECK
from tests.drivers.fuzz.decoder_targets import decode
from tests.drivers.test_shoe_framed import ANGEL, frames, names, story
from tests.support import hand, round_of, sampled, seat, settled, write_log

BARCODE = load_protocol("barcode")
ANSWERS = [b"\x06", b"\x15\x02", b"\x15\x03", b"\x15\x05", b"\x15\x21", b"\x15\xff", b"\x02OPGP01\x030A"]
WRAPPERS = [b"\x02%s\x03", b"\x02%s\x03\r\n", b"\x02%s\r\n\x03", b"\x02%s\r\x03\n", b"%s\t"]


def chunked(data, rng):
    cuts = [0, *sorted(rng.choices(range(len(data) + 1), k=rng.randint(1, 30))), len(data)]
    return [data[start:end] for start, end in pairwise(cuts)]


def one_by_one(data):
    return [bytes([byte]) for byte in data]


def told(protocol, data):
    """The cards and the noise, which must be the same a byte at a time."""
    events = decode(protocol, data)
    assert decode(protocol, *one_by_one(data)) == events
    return " ".join("noise" if isinstance(event, Noise) else names([event])[0] for event in events)


def with_answers(data, rng):
    copies = re.findall(rb"\x05[^\x05]*", data)
    return b"".join(b"".join(rng.choices(ANSWERS, k=rng.randrange(3))) + copy for copy in [*copies, b""])


def tag_frame(number):
    tag = bytes([1, 0, 0, 0, number])
    return b"\x02%s%02X\r\n\x03" % (tag.hex().upper().encode(), reduce(xor, tag))


def saved_map(folder, codes):
    (folder / "map.csv").write_text("".join(f"{code},{card}\n" for code, card in codes.items()), "utf-8")
    return {"map": str(folder / "map.csv")}


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("1D81b1 2D91b2 3G90 4D81b1", "AS 2S AS"),
        ("1D81b1 2D91b2 3I81b1 4I91b2 5G90 6D81b1 7I81b1", "AS 2S AS"),
        ("1D81b1 2D91b2 3G90 4I81b1 5I91b2 6D81b3", "AS 2S 3S"),
        ("1D81b1 2da0b9 3G90 4D81b2", "AS 9S* 2S"),
        ("1D81b1 2da0b9 3i81b9 4G90 5D81b9", "AS 9S* 9S"),
        ("1D81b1 2da0b9 3G90 4R81b9 5D91b2 6I81b9 7I91b2", "AS 9S 2S"),
        ("1D81b1 2da0b9 3i81b9 4G90 5R8180 6D91b2", "AS 9S 2S"),
        ("1D81b1 2da080 3G90 4R81b9 5D91b2", "AS 9S 2S"),
        ("1D81b1 2da0b8 3da0b9 4i81b8 5i81b9 6G90 7R81b9", "AS 8S* 9S"),
        ("1D81b1 2D9180 3E81 4D82b3 5G90", "AS ?? 3S"),
        ("1D81b1 3I81b1 4I91b2 5G90", "AS gap 2S"),
        ("1D81b1 3D82b3 4I81b1 5I91b2 6I82b3", "AS gap 3S"),
        ("3D82b3 4I81b1 5I91b2 6I82b3", "3S"),
        ("1D81b1 2G90 4I81b1", "AS gap AS"),
    ],
)
def test_immediate_mode_gives_each_card_once_and_in_order(text, cards):
    decoder = ANGEL.decoder()
    assert story(decoder.feed(frames(text))) == cards
    assert decoder.finish() == []


def test_an_immediate_card_comes_with_its_first_copy_and_an_overdraw_with_the_next_draw():
    decoder = ANGEL.decoder()
    assert decoder.feed(bytes.fromhex("05 35 44 81 AC 03 35 46")) == [CardRead("QC")]
    assert decoder.feed(frames("6da0b9 7G90")) == [Drawn()]
    assert decoder.finish() == [CardRead("9S", burn=True)]


def test_a_reused_card_with_another_value_is_an_alarm():
    events = decode(ANGEL, frames("1da0b9 2R81b8"))
    assert events == [Drawn(), Alarm("the shoe gave one card as both 9S and 8S"), CardRead("9S")]


def test_the_emulator_speaks_immediate_mode():
    encoder = load_protocol("angel-eye", {"mode": "immediate"}).encoder()
    sent = b"".join(map(encoder.card, ["9S", "2S", "KS", "3S", "AS"])) + encoder.flush() + encoder.flush()
    assert sent == frames("1D81b9 2D91b2 3D82bd 4D92b3 5G90 6D81b1 7G90")


@pytest.mark.parametrize("result", ["f0", "f3"])
def test_a_forced_end_is_said_and_the_next_round_is_read(result):
    events = decode(ANGEL, frames(f"1D8180 2D9180 3I81b1 4G{result} 5I91b2 6D8180 7I81b3 8Gc0"))
    assert [event for event in events if event != Drawn()] == [
        CardRead("AS"),
        Notice("the round was ended by force"),
        Unread("the round was ended by force before the shoe disclosed the card"),
        CardRead("3S"),
    ]


@pytest.mark.parametrize("runs", sampled([2, 60]))
def test_answers_change_nothing_in_the_capture(shared, runs):
    data, rng = (shared / "data/angel-eye-capture.bin").read_bytes(), random.Random(1)
    events = decode(ANGEL, data)
    assert names(events) == (shared / "data/angel-eye-capture.cards.txt").read_text("utf-8").split()
    for _ in range(runs):
        assert decode(ANGEL, *chunked(with_answers(data, rng), rng)) == events


def test_a_refusal_may_have_any_code():
    for code in range(256):
        data = frames("0S").replace(b"\x05", b"\x15%c\x06\x15%c\x05" % (code, code)) + b"\x15%c" % code
        assert decode(ANGEL, data) == [Restart()]


def test_a_long_run_of_answers_is_neither_noise_nor_kept():
    decoder, run = ANGEL.decoder(), b"".join([*ANSWERS, b"\x02" + b"x" * 128 + b"\x03ff"]) * 20
    events = [event for chunk in chunked(run, random.Random(2)) for event in decoder.feed(chunk)]
    assert len(decoder._framer._pending) < 400
    assert events + decoder.finish() == []


@pytest.mark.parametrize("text", ["0S", "3P", "5D81ac", "5da0ac", "7Gc0"])
def test_no_remains_of_a_frame_pass_for_an_answer(text):
    frame = frames(text)[: len(frames(text)) // 3]
    for at in range(len(frame)):
        remains = [frame[: at + 1][: len(frame) - 1], frame[max(at, 1) :]]
        remains += [frame[:at] + mark + frame[at + 1 :] for mark in (b"\x02", b"\x06", b"\x15")]
        for data in remains:
            events = decode(ANGEL, b"\x06" + data + b"\x06")
            assert events
            assert all(isinstance(event, Noise) for event in events)


def damaged(data, rng, marks):
    data = bytearray(data)
    for _ in range(rng.randint(1, 8)):
        at = rng.randrange(len(data) + 1)
        new = rng.choice([b"", rng.randbytes(1), *one_by_one(marks), rng.choice(one_by_one(marks)) * 600])
        data[at : at + rng.choice([0, 1, 1, 9])] = new
    return bytes(data)


@pytest.mark.parametrize("runs", sampled([40, 2000]))
def test_damage_among_answers_loses_no_card_in_silence(runs):
    rng, sound = random.Random(3), frames("1D81b1 2D91b2 3D82b3 4D92b4 5G90 6P")
    for _ in range(runs):
        data = damaged(with_answers(sound, rng), rng, b"\x02\x03\x05\x06\x15")
        events = decode(ANGEL, data)
        assert decode(ANGEL, *chunked(data, rng)) == events
        assert names(events) == ["AS", "2S", "3S", "4S"] or any(
            isinstance(event, Gap) or (isinstance(event, Noise) and not event.harmless) for event in events
        )


def test_a_tag_frame_may_end_its_line(tmp_path):
    protocol = load_protocol("rfid", saved_map(tmp_path, {"010000000A": "QC", "010000000B": "KD"}))
    first, second = b"\x02010000000A0B\r\n\x03", b"\x02010000000B0A\r\n\x03"
    assert told(protocol, first * 3 + second) == "QC KD"
    assert told(protocol, first.replace(b"0B", b"0C") + second) == "noise KD"
    for cut in range(1, len(first)):
        assert told(protocol, first[:cut] + second) == told(protocol, first[cut:] + second) == "noise KD"


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_a_wrapped_code_is_given_as_soon_as_it_ends(wrapper):
    decoder = load_protocol("barcode", {"prefix": "P"}).decoder()
    for code in (b"QC", b"QC", b"PQC", b"]C0QC", b"P]C0QC", b"]C0PQC"):
        whole = (wrapper % code).rstrip(b"\r\n")
        assert decoder.feed(whole[:-1]) == []
        assert decoder.feed(whole[-1:]) == [CardRead("QC")]
        assert decoder.feed((wrapper % code)[len(whole) :]) == []
    assert decoder.feed(wrapper % b"NR") == [Unread("the scanner could not read the card")]
    assert decoder.finish() == []


@pytest.mark.parametrize("wrapper", WRAPPERS[:4])
def test_a_cut_off_frame_is_noise_and_never_another_card(tmp_path, wrapper):
    protocol = load_protocol("barcode", saved_map(tmp_path, {"1": "AS", "2": "2S", "12": "QC", "7": "7H"}))
    frame, other = wrapper % b"12", wrapper % b"7"
    for cut in range(1, frame.index(3) + 1):
        for remains in (frame[:cut], frame[cut:], frame[cut:] * 2):
            assert re.fullmatch("7H( noise)+ 7H", told(protocol, other + remains + other))
        assert told(protocol, frame[:cut] + b"\n") == "noise"


@pytest.mark.parametrize(
    ("data", "prefix", "cards"),
    [
        (b"QC\t\t\r\n\tKD\t\n5S\n", "", "QC KD 5S"),
        (b"AS\t2S\n3S\t4S\n", "", "AS 2S 3S 4S"),
        (b"n\tcard\n2\tQC\n3\tKD\n", "", "?? ?? noise noise"),
        (b"AS\t2\nS\t3S\t4S\t", "", "AS 2 noise 4S"),
        (b"]C0\tQC\nP\tKD\n", "P", "QC KD"),
        (b"\xef\xbb\xbf\x02QC\x03P\x02KD\x03", "P", "QC KD"),
        (b"A\tQC\nA\tKD\n", "A\t", "QC KD"),
        (b"\x02QC\r\x02KD\r", "\x02", "QC KD"),
        (b"\x02QC\r\nKD\r\n", "", "noise KD"),
        (b"\x02AS\t2S\t", "", "noise 2S"),
        (b"Q\x032\r\nKD\r\n", "", "noise noise KD"),
        (b"\x02AS\x032S\t3S\r\n\x02\x03", "", "AS 2S 3S noise"),
        (b"\x02" + b"x" * 512 + b"QC\nKD\n", "", "noise noise KD"),
    ],
)
def test_tabs_and_stray_marks_among_lines(data, prefix, cards):
    assert told(load_protocol("barcode", {"prefix": prefix}), data) == cards


@pytest.mark.parametrize("runs", sampled([100, 5000]))
def test_chunking_changes_nothing_in_a_damaged_scanner_stream(runs):
    rng = random.Random(4)
    for _ in range(runs):
        codes = rng.choices([b"QC", b"2", b"NR", b"]C0", b"10H"], k=12)
        sound = b"".join(rng.choice([*WRAPPERS, b"%s\r\n"]) % code for code in codes)
        data = damaged(sound, rng, b"\x02\x03\t\r\n x")
        assert decode(BARCODE, *chunked(data, rng)) == decode(BARCODE, data)


@pytest.mark.parametrize(
    ("protocol", "data"),
    [
        *(("barcode", b"".join(wrapper % card.encode() for card in DECK)) for wrapper in WRAPPERS),
        ("rfid", b"".join(map(tag_frame, range(52)))),
        ("rfid", b"".join(map(tag_frame, range(52))).replace(b"\r\n", b"")),
        ("angel-eye", b"".join(ANSWERS) * 9 + frames("1D81b1 2D91b2")),
    ],
    ids=range(8),
)
def test_each_variant_is_detected(tmp_path, protocol, data):
    (tmp_path / "dump").write_bytes(data)
    assert detect(str(tmp_path / "dump"), 1).protocol == protocol


@pytest.mark.parametrize("wrapper", [*WRAPPERS, None])
def test_each_variant_gives_its_codes_for_enrolment(wrapper):
    protocol = load_protocol("barcode", {"prefix": "P"}) if wrapper else load_protocol("rfid")
    codes = [f"01000000{number:02X}" for number in range(12)]
    sent = [wrapper % f"]C0P{code}".encode() if wrapper else tag_frame(n) for n, code in enumerate(codes)]
    reader = protocol.raw_codes()
    assert [code for byte in one_by_one(b"".join(sent)) for code in reader.feed(byte)] == codes


DEALT = ["TS", "9H", "KD", "TC", "9S", "8H", "QD", "TD"]
FIRST = "1D81ba 2D91c9 3D829d 4D92aa"
LATE = "1D8180 2D9180 3D8280 4D9280 5I81ba 6I91c9 7I829d 8I92aa 9G90"


@pytest.mark.parametrize(
    ("protocol", "data"),
    [
        ("angel-eye", frames(f"0S {FIRST} 5G90 6D81b9 7D91c8 8D829c 9D929a 1G90")),
        ("angel-eye", frames(f"{FIRST} 5E82 6da0b9 7e82 8G90 9R81b9 1D91c8 2D829c 3D929a")),
        ("angel-eye", frames(f"{FIRST} 5E82 6da0b1 7e82 8Gf0 9D81b9 1D91c8 2D829c 3D929a")),
        ("angel-eye", frames(f"{LATE} 1D8180 2D9180 3D8280 4D9280 5I81b9 6I91c8 7I829c 8I929a 9G90")),
        ("rfid", b"".join(map(tag_frame, range(8)))),
        *(("barcode", b"".join(wrapper % card.encode() for card in DEALT)) for wrapper in WRAPPERS[::2]),
    ],
    ids=range(8),
)
def test_a_sound_table_passes_an_audit_and_one_wrong_card_fails(tmp_path, protocol, data):
    tags = {f"01000000{number:02X}": card for number, card in enumerate(DEALT)}
    (tmp_path / "dump").write_bytes(with_answers(data, random.Random(5)) if protocol == "angel-eye" else data)
    shoe = ShoeSource(
        str(tmp_path / "dump"), protocol, saved_map(tmp_path, tags) if protocol == "rfid" else {}
    )
    for second, verdict in (("9S QD", "PASS"), ("9S JD", "FAIL")):
        rounds = [
            round_of("9H TC", seat(hand("TS KD", "stand", "20")), number=1),
            round_of("8H TD", seat(hand(second, "stand", "20")), number=2),
        ]
        result = audit([write_log(tmp_path / verdict, rounds)], settled(), shoe=shoe)
        assert result.verdict == verdict
        assert not any("bytes" in line.lower() for line in result.not_checked)
