"""Protocol files with a [frame]. The frames are built here, apart from the emulator."""

import binascii
import random
import zlib
from functools import reduce
from itertools import pairwise
from operator import xor

import pytest

from shoecert_drivers.shoes.checksums import CHECKSUM_NAMES, checksum_named
from shoecert_drivers.shoes.events import Alarm, CardRead, Noise, Notice, Unread
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_engine.cards import DECK
from shoecert_engine.errors import InputError
from tests.drivers.fuzz.decoder_targets import POLLED, decode
from tests.support import sampled

CARD = "pattern = 'C(?P<code>..)'\n"
XOR = CARD + '[frame]\nstart = "02"\nend = "03"\nchecksum = "xor"\n'
ANSWERED = XOR + '[host]\nack = "06"\nnak = "15"\n'
SUMS = {
    None: (0, lambda data: 0),
    "xor": (1, lambda data: reduce(xor, data, 0)),
    "sum8": (1, lambda data: sum(data) % 256),
    "crc-16/xmodem": (2, lambda data: binascii.crc_hqx(data, 0)),
    "CRC-16/CCITT-FALSE": (2, lambda data: binascii.crc_hqx(data, 0xFFFF)),
    "crc-32": (4, zlib.crc32),
}


@pytest.fixture
def protocol(tmp_path):
    def load(text, cards=None):
        if cards:
            (tmp_path / "map.csv").write_text("\n".join(f"{code},{card}" for code, card in cards.items()))
        (tmp_path / "shoe.toml").write_text(("map = 'map.csv'\n" if cards else "") + text, "utf-8")
        return load_protocol(str(tmp_path / "shoe.toml"))

    return load


def xor_frame(payload, damage=0):
    return b"\x02%s%c\x03" % (payload, reduce(xor, payload) ^ damage)


def polled_frame(payload):
    body = bytes([len(payload)]) + payload
    return b"\xaa\x55" + body + binascii.crc_hqx(body, 0).to_bytes(2)


def in_chunks(data, chance):
    cuts = [0, *sorted(chance.choices(range(len(data)), k=len(data) // 3)), len(data)]
    return [data[start:stop] for start, stop in pairwise(cuts)]


def test_the_sample_passes_as_a_sorted_deck_and_the_emulator_sends_the_same_bytes(cli, shared):
    file, dump = (shared / "samples/protocols" / name for name in ("framed.toml", "framed.bin"))
    assert cli("shoe", "test", dump, "--protocol", file, "--order", "sorted").code == 0
    assert b"".join(map(load_protocol(str(file)).encoder().card, DECK)) == dump.read_bytes()


# The catalogue's check values for the digits 1 to 9, whose bytes add up to 0x1DD.
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("crc-16/modbus", 0x4B37),
        ("CRC-16/KERMIT", 0x2189),
        ("crc-8", 0xF4),
        ("sum8-negated", 0x23),
        ("sum8-inverted", 0x22),
        ("sum16", 0x1DD),
    ],
)
def test_checksums_by_name(name, value):
    assert checksum_named(name).of(b"123456789") == value


def test_every_listed_checksum_fits_its_size():
    assert all(checksum_named(name).of(b"QC") < 256 ** checksum_named(name).size for name in CHECKSUM_NAMES)


@pytest.mark.parametrize("seeds", sampled([range(25), range(25, 600)]))
def test_invented_frames_with_codes_that_equal_their_marks(protocol, seeds):
    for seed in seeds:
        chance = random.Random(seed)
        start, end = (chance.randbytes(chance.randint(least, 2)) for least in (1, 0))
        length_bytes = chance.randint(0 if end else 1, 2)
        name, order = chance.choice(list(SUMS)), chance.choice(["big", "little"])
        size, checksum = SUMS[name]
        codes = list(dict.fromkeys([*start, *end, 0, 10, 13, 32, *chance.sample(range(256), 60)]))[:52]
        frames = {}
        for code, card in zip(codes, DECK, strict=True):
            body = (2).to_bytes(length_bytes, order) if length_bytes else b""
            body += bytes([0x7E, code])
            frames[card] = start + body + checksum(body).to_bytes(size, order) + end
        loaded = protocol(
            f"codes = 'hex'\npattern = '\\x7E(?P<code>.)'\n[frame]\nstart = '{start.hex(' ')}'\nend = '{end.hex()}'\n"
            f"length_bytes = {length_bytes}\nchecksum = '{name or 'none'}'\nbyte_order = '{order}'",
            {f"{code:02x}": card for code, card in zip(codes, DECK, strict=True)},
        )
        dealt = chance.choices(DECK, k=120)
        data = b"".join(frames[card] for card in dealt)
        assert decode(loaded, *in_chunks(data, chance)) == [*map(CardRead, dealt)], seed
        assert b"".join(map(loaded.encoder().card, dealt)) == data
        decoder = loaded.decoder()
        assert all(decoder.feed(frames[card]) == [CardRead(card)] for card in dealt), seed


@pytest.mark.parametrize(
    ("keys", "frame"),
    [
        (
            'start = "02"\nend = "03"\nchecksum = "xor"\nchecksum_covers = ["payload", "end"]',
            b"\x02CQC\x03\x52",
        ),
        ('start = "24"\nend = "0D 0A"\nchecksum = "sum8"\nchecksum_as = "hex"', b"$CQCd7\r\n"),
        (
            'start = "F0"\npayload_bytes = 3\nchecksum = "sum8"\nchecksum_covers = ["start", "payload"]',
            b"\xf0CQC\xc7",
        ),
        ('end = "3B"', b"CQC;"),
        ('start = "0x02"\nend = "0x03"', b"\x02CQC\x03\r\n"),
        ("payload_bytes = 3", b"CQC"),
    ],
)
def test_other_layouts(protocol, keys, frame):
    loaded = protocol(f"{CARD}[frame]\n{keys}")
    assert decode(loaded, *(bytes([byte]) for byte in frame * 3)) == [CardRead("QC")] * 3


def test_a_false_start_with_a_long_length_holds_up_no_card():
    decoder = load_protocol(str(POLLED)).decoder()
    assert decoder.feed(b"\xaa\x55\xf0" + polled_frame(b"\x01C\x4c")) == [
        Noise(b"\xaa\x55\xf0"),
        CardRead("QC"),
    ]


def test_no_single_damaged_byte_gives_another_card_or_costs_a_neighbour():
    loaded, frames = load_protocol(str(POLLED)), [polled_frame(b"%cC%c" % (n, 0x10 + n)) for n in (1, 2, 3)]
    for at in range(len(frames[1])):
        for put in (b"", b"\xaa", b"\x55", b"\x00", b"\x04", b"\xff"):
            damaged = frames[1][:at] + put + frames[1][at + 1 :]
            if damaged != frames[1]:
                events = decode(loaded, frames[0] + damaged + frames[2])
                assert [each.card for each in events if isinstance(each, CardRead)] == ["AS", "3S"]
                assert any(isinstance(each, Noise) and not each.harmless for each in events)


@pytest.mark.parametrize(
    ("text", "following", "harmless"),
    [(ANSWERED, b"CQC", True), (ANSWERED, b"C7D", False), (XOR, b"CQC", False)],
)
def test_a_bad_frame_hides_no_card_only_if_the_shoe_resends_and_did(protocol, text, following, harmless):
    bad, card = decode(protocol(text), xor_frame(b"CQC", damage=1) + xor_frame(following))
    assert (bad.reason, bad.harmless, card) == ("checksum", harmless, CardRead(following[1:].decode()))


def test_like_cards_count_twice_unless_they_bear_one_number(protocol):
    assert decode(protocol(ANSWERED), xor_frame(b"CQC") * 2) == [CardRead("QC")] * 2
    first, second = (polled_frame(b"%cC\x4c" % number) for number in (1, 2))
    assert decode(load_protocol(str(POLLED)), first * 3 + second) == [CardRead("QC")] * 2
    lines = protocol("pattern = '(?P<sequence>\\d) (?P<code>..)'\nunread = 'NR'")
    assert [type(each) for each in decode(lines, b"1 QC\n1 QC\n2 QC\nNR\nNR\n")] == [CardRead] * 2 + [
        Unread
    ] * 2


def test_copies_count_once_and_a_damaged_one_hides_nothing(protocol):
    loaded, frame = protocol("copies = 3\n" + XOR), xor_frame(b"CQC")
    events = decode(loaded, frame * 4, xor_frame(b"CQC", damage=1), frame, xor_frame(b"C2H") * 3)
    assert [getattr(each, "card", None) or each.harmless for each in events] == ["QC", "QC", True, "2H"]
    assert loaded.encoder().card("QC") == frame * 3


def test_answers_that_say_nothing_give_one_notice_and_no_noise():
    status, alarm = polled_frame(b"\x07S\x00"), polled_frame(b"\x02E1")
    events = decode(
        load_protocol(str(POLLED)), b"\x04" * 5000, status * 3, polled_frame(b"\x01C\x4c"), b"\x04", alarm
    )
    assert [type(each) for each in events] == [Notice, CardRead, Alarm]


def test_a_sound_frame_that_no_pattern_matches_is_acknowledged_and_may_hide_a_card(protocol):
    loaded, frame = protocol(ANSWERED), xor_frame(b"X1")
    receiver = loaded.host.receiver()
    assert [(each.message, each.sound) for each in receiver.feed(frame) + receiver.quiet()] == [(frame, True)]
    assert [(each.reason, each.harmless) for each in decode(loaded, frame)] == [("", False)]


def test_half_a_frame_is_not_answered_at_a_pause(protocol):
    receiver, frame = protocol(ANSWERED).host.receiver(), xor_frame(b"CQC")
    assert receiver.feed(frame[:3]) + receiver.quiet() == []
    assert [each.sound for each in receiver.feed(frame[3:])] == [True]


def test_binary_codes_can_be_enrolled(cli, tmp_path):
    (tmp_path / "shoe.toml").write_text(POLLED.read_text("utf-8").replace("map =", "# "), "utf-8")
    (tmp_path / "dump").write_bytes(b"".join(polled_frame(b"%cC%c" % (n, n + 1)) * 2 for n in range(52)))
    shoe = (tmp_path / "dump", "--protocol", tmp_path / "shoe.toml")
    assert cli("shoe", "enrol", *shoe, "--decks", 1, "--out", tmp_path / "map.csv").code == 0
    assert "\n0D,KS\n" in (tmp_path / "map.csv").read_text("utf-8")
    assert cli("shoe", "read", *shoe, "--option", f"map={tmp_path / 'map.csv'}").out.split() == list(DECK)
    assert set(cli("shoe", "read", *shoe).out.split()) == {"??"}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('[frame]\nstart = "02"', "where a frame ends"),
        ("[frame]\nlength_bytes = 1", "where a frame starts"),
        ('[frame]\nstart = "2"\nend = "03"', r"start in \[frame\] as bytes in hex"),
        ("[frame]\nstart = 0x02", r"start in \[frame\] as bytes in hex"),
        ('[frame]\nend = "03"\nchecksum = "crc-16/modbuss"', "did you mean 'crc-16/modbus'"),
        ('[frame]\nend = "03"\nchecksum = 8', "a name in quotes"),
        ('[frame]\nend = "03"\nbyte_order = "LSB"', '"big" or "little"'),
        ('[frame]\nend = "03"\nlength_bytes = 9', "up to 4"),
        ('[frame]\nend = "03"\nlength_bytes = 1\npayload_bytes = 2', "keep one"),
        ('[frame]\nend = "03"\nchecksum_covers = ["length"]', 'a list of "payload"'),
        ('[frame]\nend = "03"\nbaud = 9600', "above the first"),
        ('[[frame]]\nend = "03"', "once"),
        ('start = "02"', "did you mean 'frame'"),
        ('[host]\nack = "06"\nnak = "06"', "same bytes"),
        ("[host]\npoll_seconds = 1", "no poll"),
        ('[host]\npoll = "05"\npoll_seconds = 0', "a number from"),
        ('[host]\npoll = "05"\npoll_seconds = nan', "a number from"),
        ('[host]\npoll = "05"\nno_card = "04"', "with ignore"),
        ("copies = 0", "from 1 to 100"),
        ("codes = 'bytes'", '"text" or "hex"'),
    ],
)
def test_a_bad_table_is_refused(protocol, text, complaint):
    with pytest.raises(InputError, match=complaint):
        protocol(CARD + text)


def test_a_hex_code_that_lost_its_zero_is_refused(protocol):
    with pytest.raises(InputError, match="leading zero"):
        protocol("codes = 'hex'\n" + XOR, {"1": "AS"})
