"""The link against small tables that misbehave."""

import os
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

from shoecert_drivers.tables.link import MAX_LINE, TableLost, open_table
from shoecert_drivers.tables.pipes import Pipes, ThreadedPipes
from shoecert_drivers.tables.process import split_command
from shoecert_drivers.tables.stderr_log import KEPT
from shoecert_engine.errors import InputError
from tests.processes import still_running

PRELUDE = """
import os, signal, subprocess, sys, time
ask = sys.stdin.buffer.readline
def say(data):
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
"""
ECHO = "while line := ask(): say(line)"
# Three processes that ignore SIGTERM and the end of their input; the last has left the process group.
FAMILY = """
signal.signal(signal.SIGTERM, signal.SIG_IGN)
idle = [sys.executable, "-S", "-c", "import time; time.sleep(60)"]
children = [subprocess.Popen(idle, start_new_session=apart).pid for apart in (False, True)]
ask()
say(b"%d %d %d\\n" % (os.getpid(), *children))
ask()
"""
needs_proc = pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="looks for processes in /proc")


@pytest.fixture
def short_grace(monkeypatch):
    """For tables that never end by themselves, so that the whole grace period would be waited out."""
    monkeypatch.setattr("shoecert_drivers.tables.process._GRACE", 0.05)


@pytest.fixture
def address(tmp_path):
    def write(body):
        script = tmp_path / "a table.py"
        script.write_text(PRELUDE + body, encoding="utf-8")
        return f'exec:"{sys.executable}" -S "{script}"'

    return write


@pytest.fixture(params=[Pipes, ThreadedPipes])
def table(address, tmp_path, request, monkeypatch):
    monkeypatch.setattr("shoecert_drivers.tables.process.Pipes", request.param)
    return lambda body, timeout=20: open_table(address(body), timeout=timeout, stderr_path=tmp_path / "err")


def living(pids):
    def state(pid):
        try:
            return Path(f"/proc/{int(pid)}/stat").read_bytes().rpartition(b")")[2].split()[0]
        except OSError:
            return b"Z"

    return [pid for pid in pids if state(pid) != b"Z"]


def test_lines_come_back_whole_up_to_the_limit(table):
    with table(ECHO) as link:
        assert link.transport == "exec"
        assert [link.exchange(line) for line in (b"a", b"b\n", b"c\r\n")] == [b"a", b"b", b"c"]
        assert link.exchange(b"x" * MAX_LINE) == b"x" * MAX_LINE
        link.expect_silence()
    with pytest.raises(TableLost, match="closed"):
        link.exchange(b"a")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("sys.exit(7)", "ended with exit code 7"),
        ("ask(); say(b'{\"ok'); sys.exit(0)", "exit code 0, leaving a line unfinished"),
        ("ask(); say(b'x' * (2**20 + 1) + b'\\n'); ask()", "over 1 MB"),
        ("ask()\nwhile True: say(b'x' * 65536)", "over 1 MB"),
        ("ask()\nwhile True: say(b'{}\\n' * 1000)", "flood"),
        ("ask(); say(b'{}\\n\\x1b[2J\\n'); ask()", r"nobody asked for: '\\x1b\[2J'"),
    ],
)
def test_a_table_that_misbehaves_is_lost_for_good(table, body, reason):
    with table(body) as link:
        for _ in range(2):
            with pytest.raises(TableLost, match=reason):
                link.exchange(b"{}")


def test_a_table_that_closes_its_output_is_lost(table, short_grace):
    with table("os.close(1); time.sleep(60)") as link, pytest.raises(TableLost, match="closed its output"):
        link.exchange(b"{}")


@pytest.mark.parametrize("body", ["time.sleep(60)", "while True: ask(1); say(b' '); time.sleep(0.01)"])
def test_a_table_that_reads_nothing_or_drips_times_out(table, body):
    with table(body, timeout=0.1) as link, pytest.raises(TableLost, match=r"no reply within 0\.1 seconds"):
        link.exchange(b"x" * MAX_LINE)


def test_a_banner_is_not_taken_for_a_reply(table):
    with table("say(b'Welcome\\n')\n" + ECHO) as link:
        with pytest.raises(TableLost, match="nobody asked for: 'Welcome'"):
            link.expect_silence(20)
        with pytest.raises(TableLost, match="Welcome"):
            link.exchange(b"{}")


def test_stderr_keeps_its_head_and_tail(table, tmp_path):
    body = "sys.stderr.buffer.write(b'first\\n' + b'noise\\n' * 10**6 + b'\\x1blast\\n'); sys.exit(1)"
    with table(body) as link, pytest.raises(TableLost, match="exit code 1"):
        link.exchange(b"{}")
    kept = (tmp_path / "err").read_bytes()
    assert kept.startswith(b"first\n") and kept.endswith(b"last\n")
    assert b"[%d bytes left out]" % (6_000_012 - 2 * KEPT) in kept
    assert len(kept) < 2 * KEPT + 100


@pytest.mark.parametrize("size", [5, KEPT + 1, 2 * KEPT])
def test_stderr_within_the_cap_is_kept_whole(table, tmp_path, size):
    with table(f"sys.stderr.buffer.write((b'0123456' * 10**5)[:{size}]); sys.stderr.flush()\n{ECHO}") as link:
        link.exchange(b"{}")
    assert (tmp_path / "err").read_bytes() == (b"0123456" * 10**5)[:size]


def test_a_header_that_an_adapter_repeats_is_masked(table, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOECERT_HEADER_X_API_KEY", "k-93f1c07a")
    body = "key = os.environ['SHOECERT_HEADER_X_API_KEY']; print('key', key, file=sys.stderr)\n"
    with table(body + "ask(); say(key.encode() + b'\\n')") as link:
        assert link.exchange(b"{}") == b"[hidden]"
    assert (tmp_path / "err").read_text().strip() == "key [hidden]"


def test_a_sound_table_sees_the_end_of_its_input_before_it_is_stopped(table, tmp_path):
    with table(ECHO + "\nprint('saved', file=sys.stderr)") as link:
        link.exchange(b"{}")
    assert (tmp_path / "err").read_text().strip() == "saved"


@needs_proc
def test_closing_leaves_no_process(table, short_grace):
    before = psutil.Process().children()
    with table(FAMILY + "time.sleep(60)") as link:
        pids = link.exchange(b"{}").split()
        assert len(living(pids)) == 3
    assert living(pids) == []
    assert psutil.Process().children() == before


@needs_proc
def test_the_children_of_a_dead_table_are_stopped(table):
    child = "subprocess.Popen(['sleep', '60'], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)"
    body = f"ask(); say(b'%d\\n' % {child}.pid); ask()"
    with table(body) as link:
        pid = link.exchange(b"{}")
        with pytest.raises(TableLost, match="exit code 0"):
            link.exchange(b"{}")
    assert living([pid]) == []


@needs_proc
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_leaves_no_process(address, tmp_path, name):
    number = getattr(signal, name)
    run = """
import pathlib, signal, sys
from shoecert_drivers.tables import process
from shoecert_drivers.tables.link import open_table
process._GRACE = 0.05
signal.signal(signal.SIGINT, signal.default_int_handler)
with open_table(sys.argv[1], timeout=60, stderr_path=pathlib.Path(sys.argv[2])) as link:
    print(link.exchange(b"").decode(), flush=True)
    link.exchange(b"")
"""
    command = [sys.executable, "-c", run, address(FAMILY + "time.sleep(60)"), tmp_path / "err"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as harness:
        pids = harness.stdout.readline().split()
        assert len(living(pids)) == 3
        guard = [each for each in psutil.Process(harness.pid).children() if each.pid != int(pids[0])]
        harness.send_signal(number)
        assert harness.wait(20) == -number
    assert still_running(guard) == []
    assert living(pids) == []


def test_tcp(tmp_path):
    def echo_once():
        with listener.accept()[0] as connection:
            connection.sendall(connection.recv(100))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=echo_once, daemon=True).start()
        address = f"tcp://127.0.0.1:{listener.getsockname()[1]}"
        with open_table(address, timeout=20, stderr_path=tmp_path / "err") as link:
            assert (link.transport, link.exchange(b"a")) == ("tcp", b"a")
            with pytest.raises(TableLost, match="closed the connection"):
                link.exchange(b"b")
        silent = open_table(address, timeout=0.05, stderr_path=tmp_path / "err")
        with silent, pytest.raises(TableLost, match="no reply"):
            silent.exchange(b"a")


def test_a_refused_connection(tmp_path):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{not_listening.getsockname()[1]}"
        with pytest.raises(InputError, match="cannot connect"):
            open_table(address, timeout=5, stderr_path=tmp_path / "err")


@pytest.mark.parametrize(
    ("address", "timeout", "message"),
    [
        ("adapter.py", 1, "exec:COMMAND or tcp"),
        ("tcp://nowhere", 1, "HOST:PORT"),
        ("tcp://:1", 1, "HOST:PORT"),
        ("tcp://127.0.0.1:65536", 1, "HOST:PORT"),
        ("exec: ", 1, "no command"),
        ('exec:"open', 1, "quotes"),
        ("exec:no-such-table-command", 1, "not found"),
        (f"exec:{os.curdir}{os.sep}", 1, "cannot be started"),
        ("exec:x", 0, "timeout"),
        ("exec:x", float("nan"), "timeout"),
    ],
)
def test_bad_input(tmp_path, address, timeout, message):
    with pytest.raises(InputError, match=message):
        open_table(address, timeout=timeout, stderr_path=tmp_path / "err")


def test_commands_are_split_as_each_system_does():
    assert split_command(r"run 'a b' c\ d #1 $HOME", windows=False) == ["run", "a b", "c d", "#1", "$HOME"]
    words = split_command(r'"C:\My Apps\t.exe" C:\O' + "'Neil" + r' --in="a b" ""', windows=True)
    assert words == [r"C:\My Apps\t.exe", r"C:\O'Neil", "--in=a b", ""]
