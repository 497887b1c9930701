"""Plug-ins, protocol files, and the maps that they are enrolled into."""

import tomllib

import pytest

from shoecert_drivers.journal import Chunk, read_journal
from shoecert_drivers.shoes.card_map import read_card_map, write_card_map
from shoecert_drivers.shoes.events import Alarm, CardRead, Noise, Notice, Unread
from shoecert_drivers.shoes.protocols import load_protocol, protocol_names
from shoecert_engine.errors import InputError
from tests.drivers.fuzz.decoder_targets import EXAMPLE, decode

PLUG_IN = EXAMPLE.parents[1] / "plug-in"


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(name, target):
        info = tmp_path / "lab_driver-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text("Name: lab-driver\nVersion: 1.0\n", "utf-8")
        (info / "entry_points.txt").write_text(f"[shoecert.shoes]\n{name} = {target}\n", "utf-8")
        monkeypatch.syspath_prepend(tmp_path)

    return install


def test_the_example_plug_in(install, monkeypatch):
    project = tomllib.loads((PLUG_IN / "pyproject.toml").read_text("utf-8"))["project"]
    monkeypatch.syspath_prepend(PLUG_IN)
    install(*project["entry-points"]["shoecert.shoes"].popitem())
    assert {"angel-eye", "barcode", "beetek", "one-byte", "rfid"} <= set(protocol_names())
    protocol = load_protocol("one-byte")
    assert decode(protocol, b"\x01", protocol.encoder().card("KC")) == [CardRead("AS"), CardRead("KC")]


TWO_WAY = """
from dataclasses import replace
from shoecert_drivers.shoes.base import *
from shoecert_one_byte import build

class Echo(Receiver):
    def feed(self, data):
        return [Received(bytes([byte]), True, ack=bytes([byte | 128]), nak=b"?") for byte in data]

DRIVER = Driver((), lambda options: replace(build(options), host=HOST))
"""


@pytest.fixture
def two_way(install, monkeypatch, tmp_path):
    def write(module, host):
        monkeypatch.syspath_prepend(PLUG_IN)
        (tmp_path / f"{module}.py").write_text(f"{TWO_WAY}\nHOST = {host}", "utf-8")
        install("lab", f"{module}:DRIVER")

    return write


def test_a_two_way_plug_in_is_answered_emulated_and_journalled(cli, two_way, tmp_path):
    two_way("lab_echo", "Host(Echo, acknowledges=True, asks_again=True, poll=b'P', poll_seconds=0.002)")
    run = ("spec", "run", "--json", "--shoe", "emulator", "--protocol", "lab", "--tags", "SHOE-12 or SHOE-13")
    assert cli(*run, "--out", tmp_path / "run").json["scenarios"]["passed"] == 2
    entries = read_journal(tmp_path / "run/inputs/firmware.journal")
    sent = b"".join(each.data for each in entries if isinstance(each, Chunk) and each.source == "host")
    # The 4S is refused, then it, QH, 9D, JC, 3H and 8D are each echoed.
    assert sent.replace(b"P", b"") == b"?" + bytes(128 + code for code in (4, 25, 35, 50, 16, 34))
    assert cli(*run, "--fault", "ignores-nak").code == 1


def test_a_refusal_that_was_never_made_does_not_pass(cli, two_way):
    no_cards = "lambda self, data: [replace(each, has_card=False) for each in Echo.feed(self, data)]"
    two_way("lab_blind", f"Host(type('Blind', (Echo,), {{'feed': {no_cards}}}), True, True)")
    ran = cli("spec", "run", "--json", "--shoe", "emulator", "--protocol", "lab", "--tags", "SHOE-12")
    assert (ran.code, ran.json["scenarios"]["not_run"]) == (3, 1)


@pytest.mark.parametrize(
    ("module", "host"),
    [("lab_text", "Host(poll='05')"), ("lab_none", "Host(acknowledges=True)"), ("lab_deaf", "Host(object)")],
)
def test_a_broken_host_is_named(two_way, module, host):
    two_way(module, host)
    with pytest.raises(InputError, match=r"protocol lab failed.*package lab-driver"):
        load_protocol("lab").host.receiver().feed(b"x")


@pytest.mark.parametrize(
    ("module", "source"),
    [
        ("lab_import", "import no_such_module"),
        ("lab_type", "DRIVER = 3"),
        ("lab_build", "DRIVER = Driver((), lambda options: None)"),
        ("lab_feed", "DRIVER = Driver((), lambda options: ShoeProtocol('lab', object, object))"),
    ],
)
def test_a_broken_plug_in_is_named_and_harms_no_other(install, tmp_path, module, source):
    (tmp_path / f"{module}.py").write_text(f"from shoecert_drivers.shoes.base import *\n{source}", "utf-8")
    install("lab", f"{module}:DRIVER")
    with pytest.raises(InputError, match=r"protocol lab failed.*package lab-driver"):
        decode(load_protocol("lab"), b"x")
    assert load_protocol("beetek").name == "beetek"


def test_the_example_protocol_file():
    protocol = load_protocol(str(EXAMPLE))
    data = b"CARD 051\r\nBURN 001\nCARD ???\nCARD 099\nERR jam\nREADY\nCARD 0511\n"
    events = decode(protocol, data)
    assert events[:2] == [CardRead("QC"), CardRead("AS", burn=True)]
    assert [type(event) for event in events[2:]] == [Unread, Unread, Alarm, Notice, Noise]
    assert protocol.raw_codes().feed(data) == ["051", "001", "099"]
    assert protocol.files == (EXAMPLE, EXAMPLE.with_name("numbered-cards.csv"))
    assert str(protocol.line) == "19200 8N1"
    assert load_protocol(protocol.name, protocol.options).files == protocol.files


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "no pattern"),
        ("format = 2", "format 2"),
        ("patern = 'x'", "did you mean 'pattern'"),
        ("pattern = 3", "as text"),
        ("pattern = '('", "not a regular expression"),
        ("pattern = '..'", "where the card is"),
        ("pattern = '(?P<code>..)'\nbaud = '9600'", "baud"),
        ("pattern = '(?P<code>..)'\nline = '9X1'", "parity"),
        ("pattern = '(?P<code>..)'\nmap = 'none.csv'", "does not exist"),
        ("pattern = '[CK](?P<code>..)'", "no template"),
        ("pattern = '(?P<code>..)'\ntemplate = 'C {code}'", "make them agree"),
    ],
)
def test_a_bad_protocol_file_is_refused(tmp_path, text, complaint):
    (tmp_path / "shoe.toml").write_text(text, "utf-8")
    with pytest.raises(InputError, match=complaint):
        load_protocol(str(tmp_path / "shoe.toml")).encoder().card("QC")


def test_a_pattern_that_would_hang_is_stopped_and_named(tmp_path, monkeypatch):
    monkeypatch.setattr("shoecert_drivers.shoes.grammar._MATCH_SECONDS", 0.01)
    (tmp_path / "shoe.toml").write_text("pattern = '(?P<code>(A|AA)+)'", "utf-8")
    with pytest.raises(InputError, match="pattern takes too long on the line 'AAA"):
        load_protocol(str(tmp_path / "shoe.toml")).decoder().feed(b"A" * 200 + b"!\n")


def test_barcode_raw_codes_are_spelt_as_the_map_needs_them():
    reader = load_protocol("barcode", {"prefix": "P"}).raw_codes()
    assert reader.feed(b"P]C00412\r\nNR\r\n\x00\r\nP77") + reader.feed(b"\n") == ["0412", "77"]


def test_a_written_map_reads_back_and_a_refused_one_changes_nothing(tmp_path):
    path, cards = tmp_path / "map.csv", {"007": "QC", "#1": "AS", "a,b c": "2H", 'x"y': "3D", "code": "4S"}
    write_card_map(path, cards)
    for code in ("format", "two\nlines", ""):
        with pytest.raises(InputError, match="cannot stand"):
            write_card_map(path, {code: "QC"})
    assert read_card_map(path) == cards


@pytest.mark.parametrize(
    "text",
    [
        '"format = 1",""\n"Card","Code","Note"\n"QC","007","worn, 2"\n,,\n',
        "sep=;\nformat = 1;\n;code;card;\n;007;QC;\n",
        "007,QC,\n,\n",
        "Pack report,\nBlue backs\n,\ncode,card\n007,QC\n",
        "007,QC\ncode,card\n",
    ],
)
def test_a_map_as_a_spreadsheet_saves_it(tmp_path, text):
    (tmp_path / "map.csv").write_text(text, "utf-8")
    assert read_card_map(tmp_path / "map.csv") == {"007": "QC"}


def test_many_slow_lines_are_refused_as_one_endless_line_is(tmp_path, monkeypatch):
    clock = iter(range(10_000))
    monkeypatch.setattr("time.thread_time", lambda: next(clock) / 2)
    (tmp_path / "shoe.toml").write_text("pattern = '(?P<code>(A|AA)+)'", "utf-8")
    decoder = load_protocol(str(tmp_path / "shoe.toml")).decoder()
    with pytest.raises(InputError, match="pattern takes too long"):
        decoder.feed(b"".join(b"A" * 24 + b"!%d\n" % number for number in range(10)))


@pytest.mark.parametrize("pattern", ["(?P<code>A{999999999})", "(?P<code>((A{999}){999}){999})"])
def test_a_pattern_too_large_to_compile_is_refused(tmp_path, pattern):
    (tmp_path / "shoe.toml").write_text(f"pattern = '{pattern}'", "utf-8")
    with pytest.raises(InputError, match="pattern repeats over 10,000 times"):
        load_protocol(str(tmp_path / "shoe.toml"))
