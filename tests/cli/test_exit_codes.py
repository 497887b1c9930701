"""Only a proven difference exits 1, and no trouble with the output turns one verdict into another."""

import os
import subprocess
import sys

import pytest

from shoecert.cli.wildcards import expand_wildcards
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.protocols import load_protocol
from tests.processes import SHOECERT, needs_posix, read_until, started
from tests.support import hand, round_of, seat, write_log

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full or the C library")
RETURNED = {0: "20", 1: "0", 3: None}
TROUBLES = [">&0 2>&0", ">/dev/full 2>&1", ">&- 2>&- <&-", ">&0", "2>&0", ">/dev/full", "2>/dev/full", "2>&-"]
"""Descriptor 0 is a pipe whose reader has left."""


def log_that_gives(code, folder):
    record = round_of("TH 8H", seat(hand("TS TD", "stand", RETURNED[code]), player="Łukasz"))
    return write_log(folder / "log.jsonl", [record])


def redirected(trouble, *arguments, **variables):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as closed:
        command = ["sh", "-c", f'exec "$@" {trouble}', "sh", *SHOECERT, *map(str, arguments)]
        return subprocess.run(command, stdin=closed, capture_output=True, env=os.environ | variables)


def keeps_its_verdict(cli, folder, code, trouble, *more):
    log, out = log_that_gives(code, folder), folder / "out"
    ran = redirected(trouble, "audit", log, "--profile", "live", "--out", out, *more)
    assert (ran.returncode, b"Traceback" in ran.stderr, cli("verify", out).code) == (code, False, 0)


@needs_linux
def test_a_closed_pipe_is_no_fail(cli, tmp_path):
    keeps_its_verdict(cli, tmp_path, 0, TROUBLES[0])


@needs_linux
@pytest.mark.exhaustive
@pytest.mark.parametrize("trouble", TROUBLES)
@pytest.mark.parametrize(("code", "more"), [(0, ["--json"]), (1, []), (3, ["--verbose"])])
def test_a_verdict_is_kept_and_sealed_whatever_becomes_of_the_output(cli, tmp_path, code, more, trouble):
    keeps_its_verdict(cli, tmp_path, code, trouble, *more)


@needs_linux
@pytest.mark.exhaustive
@pytest.mark.parametrize("trouble", TROUBLES[:3])
@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("--help", 0),
        ("nonsense", 2),
        ("audit missing --profile live", 2),
        ("spec run --tags LIVE-15", 0),
        ("watch --profile live --log log.jsonl --rounds 1", 1),
    ],
)
def test_other_commands_keep_their_exit_codes(tmp_path, monkeypatch, command, code, trouble):
    monkeypatch.chdir(log_that_gives(1, tmp_path).parent)
    assert redirected(trouble, *command.split()).returncode == code


@needs_linux
@pytest.mark.parametrize(
    ("trouble", "code", "said"),
    [(">/dev/full", 4, b"No space"), pytest.param(">&0", 0, b"", marks=pytest.mark.exhaustive)],
)
def test_output_that_is_the_whole_job_is_not_lost_in_silence(tmp_path, trouble, code, said):
    ran = redirected(trouble, "log", "convert", log_that_gives(0, tmp_path))
    assert (ran.returncode, said in ran.stderr) == (code, True)


@needs_posix
@pytest.mark.exhaustive
def test_shoe_read_ends_when_its_reader_has_left():
    with (
        EmulatedShoe(load_protocol("beetek")) as shoe,
        started("shoe", "read", shoe.source, "--protocol", "beetek") as process,
    ):
        read_until(process.stderr, "Listening")
        process.stdout.close()
        shoe.draw("QC")
        assert process.wait(60) == 0


@pytest.mark.parametrize(
    "error", [SystemExit(0), SystemExit(1), SystemExit("no"), MemoryError(), BaseException()], ids=repr
)
def test_an_exit_from_within_is_no_verdict(cli, tmp_path, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr("shoecert.cli.audit.run_audit", fail)
    ran = cli("audit", log_that_gives(0, tmp_path), "--profile", "live")
    assert (ran.code, "no verdict" in ran.err) == (4, True)


@needs_linux
@pytest.mark.parametrize(
    ("module", "source", "trouble"),
    [
        ("typer", "raise ImportError", ""),
        ("typer", "raise ImportError", "2>/dev/full"),
        ("pydantic", "raise ImportError", ""),
        ("pydantic", "import ctypes; ctypes.CDLL(None).exit(1)", ""),
    ],
)
def test_a_broken_library_is_no_verdict(tmp_path, module, source, trouble):
    (tmp_path / f"{module}.py").write_text(source)
    path = os.pathsep.join([str(tmp_path), *sys.path])
    ran = redirected(trouble, "audit", log_that_gives(0, tmp_path), "--profile", "live", PYTHONPATH=path)
    assert (ran.returncode, b"Traceback" in ran.stderr) == (4, False)


@needs_posix
def test_a_pipe_gets_utf_8_whatever_the_locale(tmp_path):
    log = log_that_gives(0, tmp_path)
    assert (
        ",Łukasz,".encode()
        in redirected("", "log", "convert", log, "--to", "csv", PYTHONIOENCODING="cp1252").stdout
    )


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("audit *.log --profile live", "audit 1.log 2.log [1].log --profile live"),
        ("audit [1].log [1].l?g", "audit [1].log [1].log"),
        ("audit *.csv", "audit *.csv"),
        ("--features ?.log --json", "--features 1.log --features 2.log --json"),
    ],
)
def test_wildcards_as_windows_has_them(tmp_path, monkeypatch, typed, meant):
    monkeypatch.chdir(tmp_path)
    for name in ("2.log", "[1].log", "1.log"):
        (tmp_path / name).touch()
    assert expand_wildcards(typed.split()) == meant.split()
