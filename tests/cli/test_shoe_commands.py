import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from serial.tools.list_ports_common import ListPortInfo

from shoecert.evidence.shoe_input import ShoeCapture
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.events import CardRead
from shoecert_drivers.shoes.protocols import load_protocol
from tests.support import sampled

BEETEK = (
    b"[Manual Burn Cards]<Card:2C>\xff\x1b[2J[Game]<Game>[Game]<Alarm:E3 Card Not Read>[Game]<Card:QC>\r\n"
)


@pytest.fixture
def dump(tmp_path):
    path = tmp_path / "dump"
    path.write_bytes(BEETEK)
    return path


def test_stdout_has_one_line_for_each_physical_card(cli, dump):
    ran = cli("shoe", "read", dump, "--protocol", "beetek")
    assert (ran.code, ran.out) == (0, "2C\n??\nQC\n")
    assert [line.split(":")[0] for line in ran.err.splitlines()] == ["burn", "noise", "unread", "alarm"]
    assert "\x1b" not in ran.err
    assert cli("shoe", "read", dump, "--protocol", "beetek", "--count", 2).out == "2C\n??\n"


@pytest.mark.parametrize(
    ("data", "protocol", "said"),
    [
        (b"[Game]<Card:QC>\r\n" * 9, "barcode", "use --protocol beetek"),
        (b"QC\r\n2H\r\n", "beetek", "use --protocol barcode"),
        (b"\xf8\x80\x00" * 50, "beetek", "wrong baud rate"),
        (b"0001\n0002\n", "barcode", "card map"),
        (b"", "barcode", "no bytes at all"),
    ],
)
def test_a_stream_that_is_not_understood_is_never_an_empty_shoe(cli, shared, dump, data, protocol, said):
    dump.write_bytes(data)
    ran = cli("shoe", "read", dump, "--protocol", protocol)
    assert (ran.code, ran.out, said in ran.err) == (3, "", True)
    log = dump.with_name("log.jsonl")
    log.write_bytes(b"".join((shared / "samples/live.jsonl").read_bytes().splitlines(keepends=True)[:2]))
    result = cli("audit", log, "--profile", "live", "--shoe", dump, "--protocol", protocol, "--json").json
    assert result["verdict"] == "INCONCLUSIVE"
    assert said in result["inconclusive"][0]
    assert said in result["not_checked"][0]


def test_the_real_capture_is_detected(cli, shared):
    found = cli("shoe", "detect", shared / "data/angel-eye-capture.bin", "--json").json
    assert (found["protocol"], found["baud"], found["cards"]) == ("angel-eye", 4800, 89)


def test_bytes_that_fit_nothing_are_shown_in_hex(cli, dump):
    dump.write_bytes(b"\xaa\x1bQC" * 100)
    ran = cli("shoe", "detect", dump)
    assert (ran.code, "shoe learn" in ran.err) == (3, True)
    assert ran.err.count(f"{'AA 1B 51 43 ' * 4} {'..QC' * 4}\n") == 4
    heard = cli("shoe", "detect", dump, "--json").json["heard"]
    assert heard == [{"line": None, "hex": ("AA 1B 51 43 " * 16).strip()}]


def test_a_quick_repeat_is_flagged_and_never_dropped(cli, monkeypatch):
    monkeypatch.setattr("shoecert.cli.shoe._QUICK_REPEAT_SECONDS", 60)
    with EmulatedShoe(load_protocol("barcode"), "socket") as shoe, ThreadPoolExecutor(1) as tech:
        tech.submit(shoe.send, b"QC\nQC\n2H\n")
        ran = cli("shoe", "read", shoe.source, "--protocol", "barcode", "--count", 3)
    assert ran.out.split() == ["QC", "QC", "2H"]
    assert (ran.err.count("repeat:"), "repeat: card 2 is QC" in ran.err) == (1, True)


def test_a_silent_port_exits_3(cli):
    for arguments in (("read", "--protocol", "beetek", "--idle", 0.1), ("detect", "--seconds", 0.1)):
        with EmulatedShoe(load_protocol("beetek")) as shoe:
            ran = cli("shoe", *arguments, shoe.source)
        assert (ran.code, ran.out, "no bytes at all" in ran.err) == (3, "", True)


def test_the_evidence_keeps_a_protocol_file_and_its_map(cli, dump, tmp_path):
    home, log = tmp_path / "acme", tmp_path / "log.jsonl"
    home.mkdir()
    (home / "acme.toml").write_text("pattern = 'C (?P<code>.+)'\nmap = 'codes.csv'\n", encoding="utf-8")
    (home / "codes.csv").write_text("17,QC\n", encoding="utf-8")
    dump.write_bytes(b"C 17\n")
    log.write_text(
        cli("play", "TS 9H 8D TC", "--actions", "stand", "--profile", "live", "--json").out, "utf-8"
    )
    shoe = ("--shoe", dump, "--protocol", home / "acme.toml")
    cli("audit", log, "--profile", "live", *shoe, "--out", tmp_path / "out")
    shutil.rmtree(home)
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    kept = ShoeCapture(**json.loads((moved / "run.json").read_bytes())["job"]["shoe"])
    assert list(kept.events(moved)) == [[CardRead("QC")]]


def test_ports_are_listed(cli, monkeypatch):
    port = ListPortInfo("COM7", skip_link_detection=True)
    port.description, port.serial_number = "USB Serial", "A50285BI"
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: [port])
    assert cli("shoe", "ports").out == "COM7  USB Serial  serial number A50285BI\n"
    assert cli("shoe", "ports", "--json").json["ports"][0]["device"] == "COM7"


@pytest.mark.parametrize("ending", sampled(["SIGKILL", "SIGINT"]))
@pytest.mark.exhaustive
def test_a_recording_outlives_ctrl_c_and_kill(cli, needs_pty, tmp_path, ending):
    record = tmp_path / "journal"
    # A test run in the background inherits an ignored SIGINT.
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from shoecert.cli.main import main; main()"
    )
    with EmulatedShoe(load_protocol("beetek"), "pty") as shoe:
        arguments = ["shoe", "read", shoe.source, "--protocol", "beetek", "--idle", "20", "--record", record]
        with subprocess.Popen(
            [sys.executable, "-c", program, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as reader:
            assert b"Listening" in reader.stderr.readline()
            for card in ("QC", "2H"):
                shoe.draw(card)
                assert reader.stdout.readline().decode() == f"{card}\n"
            os.kill(reader.pid, getattr(signal, ending))
            assert reader.wait(20) == (-9 if ending == "SIGKILL" else 0)
    again = cli("shoe", "read", record)
    assert (again.code, again.out, "no end mark" in again.err) == (0, "QC\n2H\n", ending == "SIGKILL")
    assert cli("shoe", "read", record, "--protocol", "barcode").code == 3
