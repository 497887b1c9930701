import subprocess
import sys
from functools import reduce
from operator import xor

import pytest

from shoecert_drivers.shoes.card_map import read_card_map
from shoecert_engine.cards import DECK

CODES = [f"{number:04}" for number in range(52)]
TAGS = [f"0A{number:08X}" for number in range(104)]


def lines(codes):
    return "".join(f"{code}\r\n" for code in codes).encode()


def frames(tags):
    return b"".join(b"\x02%s%02X\x03" % (tag.encode(), reduce(xor, bytes.fromhex(tag))) * 3 for tag in tags)


@pytest.fixture
def enrol(cli, tmp_path):
    def run(protocol, data, decks=1):
        (tmp_path / "dump").write_bytes(data)
        options = ("--protocol", protocol, "--decks", decks, "--out", tmp_path / "map")
        return cli("shoe", "enrol", tmp_path / "dump", *options)

    return run


def test_codes_are_enrolled_and_never_overwritten(enrol, tmp_path):
    assert enrol("barcode", lines(CODES * 2), 2).code == 0
    again = enrol("barcode", lines(reversed(CODES)))
    assert (again.code, "never overwritten" in again.err) == (2, True)
    assert read_card_map(tmp_path / "map") == dict(zip(CODES, DECK, strict=True))


def test_each_tag_is_enrolled_once(enrol, tmp_path):
    assert enrol("rfid", frames(TAGS), 2).code == 0
    assert read_card_map(tmp_path / "map") == dict(zip(TAGS, DECK * 2, strict=True))


@pytest.mark.parametrize(
    ("protocol", "data", "decks", "message"),
    [
        ("barcode", lines(CODES[1:]), 1, "only 51 of 52"),
        ("barcode", lines([*CODES, "joker"]), 1, "after the last of 52"),
        ("barcode", lines([*CODES[:4], "NR", *CODES[5:]]), 1, "card 5 (5S) could not be read"),
        ("barcode", lines(CODES[:2] + CODES[1:-1]), 1, "card 2 (2S) and card 3 (3S)"),
        ("rfid", frames(TAGS[:52] * 2), 2, "card 1 (AS) and card 53 (AS)"),
        ("rfid", lines(CODES), 1, "no rfid code was read"),
        ("beetek", b"", 1, "needs no map"),
    ],
    ids=["short", "long", "no-read", "two-meanings", "tag-twice", "wrong-protocol", "no-codes"],
)
def test_a_doubtful_pack_gives_no_map(enrol, tmp_path, protocol, data, decks, message):
    ran = enrol(protocol, data, decks)
    assert (ran.code, (tmp_path / "map").exists()) == (2, False)
    assert message in ran.err


def test_a_dump_has_its_faults_and_says_which_never_struck(cli, tmp_path):
    command = ("shoe", "emulate", "--protocol", "barcode", "--order", "sorted", "--to", tmp_path / "dump")
    ran = cli(*command, "--fault", "drop@1", "--fault", "double@99")
    assert "emulator" in ran.err
    assert "no occasion: double" in ran.err
    assert cli(*command).code == 2
    assert (tmp_path / "dump").read_bytes() == lines(DECK[1:])


def test_faults_are_listed_by_protocol(cli):
    assert "bad-checksum" in cli("shoe", "emulate", "--list-faults").out
    assert "bad-checksum" not in cli("shoe", "emulate", "--list-faults", "--protocol", "beetek").out


@pytest.mark.exhaustive
def test_the_emulator_serves_a_reader_and_ends_when_it_leaves(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("shoecert.tools.enrolment._AFTER_THE_LAST", 0.05)
    program = "import shoecert.tools.emulating as e, shoecert.__main__ as m; e._REOPEN = 0.2; m.main()"
    command = [sys.executable, "-c", program, "shoe", "emulate", "--protocol", "barcode", "--order", "sorted"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as emulator:
        try:
            source = emulator.stdout.readline().strip()
            ran = cli(
                "shoe", "enrol", source, "--protocol", "barcode", "--out", tmp_path / "map", "--idle", 20
            )
            assert (ran.code, emulator.wait(20)) == (0, 0)
        finally:
            emulator.kill()
    assert read_card_map(tmp_path / "map") == {card: card for card in DECK}
