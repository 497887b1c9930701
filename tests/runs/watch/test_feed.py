import json
import socket

import pytest

from shoecert.core.bench import load_bench
from shoecert_drivers.journal import JournalWriter
from shoecert_drivers.logs.feed import feed_lines, open_feed
from shoecert_drivers.logs.jsonl import parse_line
from shoecert_engine.errors import InputError


def line(number):
    return json.dumps({"round": number})


def append(path, text):
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def take(feed, count):
    lines = []
    while len(lines) < count:
        got = feed.poll(20)
        assert got, f"only {lines} came"
        lines += got
    return lines


@pytest.mark.parametrize("rotation", ["rename", "copy and truncate"])
def test_a_rotated_log_gives_each_line_once(tmp_path, rotation):
    log, old = tmp_path / "t.jsonl", tmp_path / "t.jsonl.1"
    append(log, line(1) + "\n" + line(2)[:5])
    with open_feed(str(log)) as feed, JournalWriter.create(tmp_path / "j", {}) as feed.journal:
        assert take(feed, 1) == [line(1)]
        append(log, line(2)[5:] + "\n")
        if rotation == "rename":
            log.rename(old)
        else:
            old.write_bytes(log.read_bytes())
            log.write_bytes(b"")
        append(log, line(3) + "\n")
        assert take(feed, 2) == [line(2), line(3)]
    assert list(feed_lines(tmp_path / "j")) == [line(1), line(2), line(3)]


def test_a_resumed_feed_starts_where_its_journal_ends(tmp_path):
    log = tmp_path / "t.jsonl"
    with open_feed(str(log)) as feed, JournalWriter.create(tmp_path / "j", {}) as feed.journal:
        append(log, line(1) + "\n" + line(2)[:5])
        take(feed, 1)
    append(log, line(2)[5:] + "\n")
    with open_feed(str(log), resume=tmp_path / "j") as feed:
        assert take(feed, 1) == [line(2)]


def test_a_dropped_connection_is_a_bad_record_and_the_feed_goes_on():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(20)
        with open_feed(f"tcp://127.0.0.1:{server.getsockname()[1]}") as feed:
            with server.accept()[0] as link:
                link.sendall(f"{line(1)}\n{line(2)[:5]}".encode())
            first, cut = take(feed, 2)
            while not feed.connected:
                feed.poll(0.05)
            with server.accept()[0] as link:
                link.sendall(f"{line(3)}\n".encode())
                assert (first, take(feed, 1)) == (line(1), [line(3)])
    assert "middle of a line" in parse_line(cut, "feed:2").problem


def test_a_list_in_a_bench_file_is_a_setting_as_in_a_profile(cli, tmp_path):
    (tmp_path / "bench.toml").write_text("[set]\nchips = [1, 5, 25]\n")
    (setting,) = load_bench(tmp_path / "bench.toml").set_list
    assert setting == "chips=1 5 25"
    assert cli("rules", "show", "--profile", "live", "--set", setting).code == 0


def test_a_bench_file_names_paths_from_its_own_folder(tmp_path):
    path = tmp_path / "bench.toml"
    path.write_text(
        'profile = "live"\nlog = "r.jsonl"\nshoe = "COM3"\nfirmware = 2.10\n[set]\ndecks = 6\n', "utf-16"
    )
    bench = load_bench(path)
    assert (bench.profile, bench.log, bench.shoe) == ("live", str(tmp_path / "r.jsonl"), "COM3")
    assert (bench.firmware, bench.set_list) == ("2.10", ["decks=6"])


@pytest.mark.parametrize(
    ("text", "cure"),
    [('feed = "x"', "did you mean 'log'"), ('baud = "fast"', "whole number"), ("format = 2", "upgrade")],
)
def test_a_wrong_bench_file_names_the_cure(tmp_path, text, cure):
    (tmp_path / "bench.toml").write_text(text)
    with pytest.raises(InputError, match=cure):
        load_bench(tmp_path / "bench.toml")
