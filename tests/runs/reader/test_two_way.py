"""Shoes that are acknowledged or polled, over a pty."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from shoecert import ShoeSource
from shoecert.review.sealing import run_and_seal
from shoecert.review.verifying import verify
from shoecert.runs.firmware import operators
from shoecert.runs.reader.run import Pack, run_shoe_test
from shoecert_drivers.journal import Chunk, read_journal
from shoecert_drivers.shoes.answering import Answering
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.events import CardRead
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_drivers.shoes.sources import record_shoe
from shoecert_engine.cards import DECK
from tests.drivers.fuzz.decoder_targets import POLLED
from tests.two_way_shoe import ACK, ANSWERS, FILE, NAK, POLL, POLLS, TwoWayShoe, frame

pytestmark = pytest.mark.usefixtures("needs_pty")


@pytest.fixture
def protocol_file(tmp_path):
    def write(host):
        (tmp_path / "shoe.toml").write_text(FILE + host, "utf-8")
        return str(tmp_path / "shoe.toml")

    return write


@pytest.fixture
def shoe_test(monkeypatch, tmp_path):
    monkeypatch.setattr("shoecert.runs.reader.run.SETTLE_SECONDS", 0.1)

    def run(source, protocol, draw, **options):
        source = ShoeSource(source, protocol, on_open=draw, **options)
        pack = Pack(order="sorted")
        return run_and_seal(lambda folder: run_shoe_test(folder, source, pack, patience=20), tmp_path / "run")

    return run


def sent_by_host(folder):
    entries = read_journal(folder / "inputs/shoe.journal")
    return b"".join(each.data for each in entries if isinstance(each, Chunk) and each.source == "host")


@pytest.mark.parametrize(
    ("host", "kind", "twin", "cause"),
    [
        (ANSWERS, {}, [("repeats", "9S")], "extra"),
        (ANSWERS, {"damaged": ["4S", "KS", "QC"]}, ["ignores-nak"], "dropped"),
        (POLLS, {"polled": True, "waits": False}, [("repeats", "9S")], "extra"),
        (ANSWERS + POLLS, {"polled": True, "damaged": ["4S"]}, ["ignores-nak"], "dropped"),
    ],
    ids=["waits", "resends", "polled", "all three"],
)
@pytest.mark.parametrize("faulty", [False, True])
def test_a_sound_shoe_passes_and_its_twin_fails(
    shoe_test, protocol_file, tmp_path, host, kind, twin, cause, faulty
):
    with TwoWayShoe(**kind, faults=twin if faulty else ()) as shoe:
        result = shoe_test(shoe.source, protocol_file(host), lambda: shoe.draw(DECK))
    expected = ("FAIL", {cause}) if faulty else ("PASS", set())
    assert (result.verdict, {finding.cause for finding in result.findings}) == expected
    assert sent_by_host(tmp_path / "run") == shoe.heard
    assert shoe.heard.count(NAK) == len(kind.get("damaged", ()))
    assert verify(tmp_path / "run").outcome == "VERIFIED"


@pytest.mark.parametrize("polled", [False, True])
def test_listen_only_sends_nothing_and_blames_no_one(shoe_test, protocol_file, tmp_path, polled):
    with TwoWayShoe(polled=polled) as shoe:
        file = protocol_file(ANSWERS + POLLS)
        result = shoe_test(shoe.source, file, lambda: shoe.draw(DECK), listen_only=True, idle=0.2)
    assert (shoe.heard, sent_by_host(tmp_path / "run"), result.verdict) == (b"", b"", "INCONCLUSIVE")
    assert "--listen-only" in result.inconclusive[0]


def test_answers_to_polls_count_as_silence_and_none_is_cut_off(protocol_file):
    events = []
    with TwoWayShoe(polled=True, waits=False) as shoe:
        protocol = load_protocol(protocol_file(POLLS))
        record_shoe(shoe.source, protocol, None, count=None, idle=0.1, on_events=events.extend)
    assert {type(event).__name__ for event in events} <= {"Notice"}
    assert set(shoe.heard) == set(POLL)


@pytest.mark.parametrize(
    ("host", "before", "damaged", "in_check", "in_test"),
    [
        (ANSWERS, 8, "9S", 0, 0),
        (ANSWERS, 8, "7H", 3, 0),
        (ANSWERS, 52, "7H", 3, 3),
        (POLLS, 8, "7H", 3, 3),
    ],
)
def test_a_bad_frame_is_excused_only_if_it_can_have_been_sent_again(
    cli, protocol_file, tmp_path, host, before, damaged, in_check, in_test
):
    frames = [frame(b"C" + card.encode()) for card in DECK]
    frames.insert(before, frame(b"C" + damaged.encode(), damage=1))
    (tmp_path / "dump").write_bytes(b"".join(frames))
    shoe = (tmp_path / "dump", "--protocol", protocol_file(host), "--order", "sorted")
    assert cli("shoe", "test", *shoe).code == in_test
    names = ("--serial", 1, "--firmware", 1, "--records", tmp_path / "records")
    assert cli("shoe", "check", *shoe, *names).code == in_check


def test_the_host_by_the_clock(protocol_file):
    sent = []
    host = Answering(
        load_protocol(protocol_file(ANSWERS + 'poll = "05"\npoll_seconds = 1')).host, sent.append
    )
    for now in (0, 0.5, 1):
        host.silent(now)
    assert sent == [POLL, POLL]
    bad = frame(b"CQC", damage=1)
    host.hear(bad[:4], 1.99)
    host.silent(2)  # A poll is due, and the shoe is in the middle of a frame.
    host.hear(bad[4:], 2)
    host.silent(2.1)
    host.hear(frame(b"CQC"), 2.2)
    for now in (2.3, 3, 3.1):
        host.silent(now)
    assert sent == [POLL, POLL, NAK, ACK, POLL]


@pytest.mark.parametrize(
    ("transport", "faults", "verdict"),
    [
        ("pty", ["bad-checksum@9", "misses-ack@20"], "PASS"),
        ("socket", ["bad-checksum@9", "ignores-nak"], "FAIL"),
    ],
)
def test_the_emulator_speaks_the_example(shoe_test, tmp_path, transport, faults, verdict):
    text = POLLED.read_text("utf-8").replace("0.02", "0.002")
    (tmp_path / "polled.toml").write_text(text, "utf-8")
    (tmp_path / "polled-cards.csv").write_bytes(POLLED.with_name("polled-cards.csv").read_bytes())
    file = str(tmp_path / "polled.toml")
    with ThreadPoolExecutor(1) as tech, EmulatedShoe(load_protocol(file), transport, faults=faults) as shoe:
        result = shoe_test(shoe.source, file, lambda: tech.submit(lambda: [*map(shoe.draw, DECK)]))
    assert result.verdict == verdict


def test_lines_are_acknowledged_too(tmp_path):
    (tmp_path / "shoe.toml").write_text("pattern = 'CARD (?P<code>..)'\n[host]\nack = '4F 4B 0D'", "utf-8")
    protocol, events = load_protocol(str(tmp_path / "shoe.toml")), []
    with ThreadPoolExecutor(1) as tech, EmulatedShoe(protocol) as shoe:
        record_shoe(
            shoe.source,
            protocol,
            tmp_path / "inputs/shoe.journal",
            count=3,
            idle=20,
            on_open=lambda: tech.submit(lambda: [*map(shoe.draw, ["QC", "QC", "2H"])]),
            on_events=events.extend,
        )
    assert (events, sent_by_host(tmp_path)) == ([*map(CardRead, ["QC", "QC", "2H"])], b"OK\r" * 3)


FIRMWARE = ("spec", "run", "--json", "--protocol")


@pytest.mark.parametrize(
    ("clause", "fault", "lost"),
    [
        pytest.param("SHOE-11", "stalls-without-ack", "2C", marks=pytest.mark.exhaustive),
        ("SHOE-12", "ignores-nak", "4S"),
        ("SHOE-13", "forgets-unpolled", "JC"),
    ],
)
def test_the_two_way_scenarios_on_the_emulator(cli, clause, fault, lost):
    run = (*FIRMWARE, POLLED, "--shoe", "emulator", "--tags", clause)
    sound = cli(*run)
    assert (sound.code, "second card" in " ".join(sound.json["not_checked"])) == (0, False)
    (finding,) = cli(*run, "--fault", fault).json["findings"]
    assert (finding["clause"], f"({lost}) was dropped" in finding["message"]) == (clause, True)


@pytest.mark.exhaustive
def test_every_scenario_passes_and_an_unnumbered_resend_is_named(cli, protocol_file, tmp_path):
    ran = cli(*FIRMWARE, protocol_file(ANSWERS + POLLS), "--shoe", "emulator", "--out", tmp_path / "run")
    assert (ran.code, ran.json["scenarios"]["passed"]) == (0, 10)
    assert "second card" in ran.json["not_checked"][0]
    assert verify((tmp_path / "run").rename(tmp_path / "moved")).outcome == "VERIFIED"


def test_a_tap_cannot_try_them_and_says_so(cli):
    ran = cli(*FIRMWARE, POLLED, "--shoe", "emulator", "--listen-only", "--tags", "SHOE-03 or SHOE-12")
    assert [each["status"] for each in ran.json["scenario_results"]] == ["passed", "not_applicable"]
    assert "--listen-only" in ran.json["scenario_results"][1]["message"]


@pytest.mark.parametrize(
    ("clause", "cards", "faults", "code"),
    [
        ("SHOE-12", ["4S QH 9D"], [], 0),
        ("SHOE-12", ["4S QH 9D", ""], ["ignores-nak"], 1),
        # This shoe has no timer, so it waits for ever.
        ("SHOE-11", ["7H 2C KD", ""], [], 1),
        ("SHOE-13", ["JC", "3H 8D"], [], 0),
    ],
)
@pytest.mark.exhaustive
def test_the_two_way_scenarios_with_an_operator(cli, protocol_file, monkeypatch, clause, cards, faults, code):
    monkeypatch.setattr(operators, "_LONGEST_SETTLING", 2)
    turns = list(cards)

    class Keyboard:
        def isatty(self):
            return True

        def readline(self):
            shoe.draw(drawn := turns.pop(0).split())
            return "\n" if drawn else "y\n"

    monkeypatch.setattr(sys, "stdin", Keyboard())
    with TwoWayShoe(polled=True, faults=faults) as shoe:
        ran = cli(*FIRMWARE, protocol_file(ANSWERS + POLLS), "--shoe", shoe.source, "--tags", clause)
    assert (ran.code, turns) == (code, [])
