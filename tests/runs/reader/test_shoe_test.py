"""`shoe test` and `shoe check`."""

import random
import select
import socket
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from shoecert import ShoeSource
from shoecert.review.sealing import run_and_seal
from shoecert.runs.reader.bounds import reads_needed, upper_bound
from shoecert.runs.reader.run import Pack, _Finish, run_shoe_test
from shoecert_drivers.shoes.detect import PortInfo
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.events import CardRead
from shoecert_drivers.shoes.protocols import load_protocol
from tests.runs.reader.reading import SORTED, changed


@pytest.fixture
def shoe_test(cli, tmp_path):
    def run(read, *options):
        (tmp_path / "read.txt").write_text("\n".join(read))
        return cli("shoe", "test", tmp_path / "read.txt", "--protocol", "barcode", "--json", *options)

    return run


def faults(result):
    return {
        name: count for name, count in result["cards"].items() if count and name not in ("expected", "read")
    }


# 1 - 0.05 ** (1 / n) with no errors, and the 95% quantile of Beta(k + 1, n - k) with k.
@pytest.mark.parametrize(
    ("errors", "reads", "bound"), [(0, 52, 0.05598), (1, 100, 0.04656), (5, 1000, 0.01048), (3, 3, 1)]
)
def test_the_bound_is_clopper_pearson(errors, reads, bound):
    assert upper_bound(errors, reads) == pytest.approx(bound, abs=1e-5)


def test_reads_needed():
    assert (reads_needed(0.01), reads_needed(0.001), reads_needed(0.05, errors=1)) == (299, 2995, 93)


@pytest.mark.parametrize(
    ("read", "code", "found", "positions"),
    [
        (SORTED, 0, {}, []),
        (changed(1), 1, {"dropped": 1}, [1]),
        (changed(20), 1, {"dropped": 1}, [20]),
        (changed(51), 1, {"dropped": 1}, [51]),
        (changed(52), 1, {"dropped": 1}, [52]),
        (changed(20, removing=3), 1, {"dropped": 3}, [20, 21, 22]),
        (changed(6, "9S"), 1, {"misread": 1}, [6]),
        (changed(6, "7S"), 1, {"misread": 1}, [6]),
        (changed(52, "2S"), 1, {"misread": 1}, [52]),
        (changed(6, "6S", "6S"), 1, {"extra": 1}, [6]),
        (changed(52, "KC", "KC"), 1, {"extra": 1}, [52]),
        (changed(6, "7S", "6S", removing=2), 1, {"misread": 2}, [6]),
        (changed(6, "6"), 1, {"misread": 1}, [6]),
        (["A", *changed(9, "9H")[1:]], 1, {"misread": 2}, [1, 9]),
        ([card[0] for card in SORTED], 0, {}, []),
        (changed(6, "NR"), 3, {"unread": 1}, [6]),
        (SORTED[:30], 3, {}, []),
        (SORTED[10:], 3, {}, []),
        (SORTED[::-1], 3, {}, []),
        (random.Random(1).sample(SORTED, 52), 3, {}, []),
        ([], 3, {}, []),
    ],
)
def test_a_known_order(shoe_test, read, code, found, positions):
    ran = shoe_test(read, "--order", "sorted")
    assert (ran.code, faults(ran.json)) == (code, found)
    assert [finding["position"] for finding in ran.json["findings"]] == positions
    assert "rounds" not in ran.json


@pytest.mark.parametrize("seed", range(20))
def test_scattered_faults_in_a_shuffled_order_are_each_one_fault(shoe_test, tmp_path, seed):
    chance = random.Random(seed)
    order = chance.sample(SORTED * 8, 416)
    (tmp_path / "order.txt").write_text("\n".join(order))
    read, expected = list(order), {}
    for place in sorted(chance.sample(range(5, 410, 8), 12), reverse=True):
        how = chance.choice(["misread", "dropped", "extra", "unread"])
        other = chance.choice([card for card in SORTED if card != order[place]])
        read[place : place + 1] = {
            "misread": [other],
            "dropped": [],
            "extra": [order[place]] * 2,
            "unread": ["NR"],
        }[how]
        expected[how] = expected.get(how, 0) + 1
    assert faults(shoe_test(read, "--order", tmp_path / "order.txt").json) == expected


@pytest.mark.parametrize(
    ("read", "code", "found"),
    [
        (SORTED[::-1], 0, {}),
        (changed(6), 1, {"dropped": 1}),
        (changed(6, "9S"), 1, {"misread": 1}),
        (changed(6, "6S", "6S"), 1, {"extra": 1}),
        (changed(6, "NR"), 3, {"unread": 1}),
        (SORTED[:30], 3, {}),
    ],
)
def test_a_shuffled_pack(shoe_test, read, code, found):
    ran = shoe_test(read, "--decks", 1)
    assert (ran.code, faults(ran.json)) == (code, found)


def test_counts_cannot_see_swapped_sixes_and_nines_and_say_so(shoe_test):
    read = [card.translate(str.maketrans("69", "96")) for card in SORTED]
    counted = shoe_test(read, "--decks", 1)
    assert (counted.code, "identity" in counted.json["not_checked"][0]) == (0, True)
    ordered = shoe_test(read, "--order", "sorted").json
    assert faults(ordered) == {"misread": 8}
    assert {"card": "6H", "read_as": "9H", "count": 1} in ordered["shoe_test"]["confusions"]


@pytest.mark.parametrize(
    ("order", "read", "ended"),
    [
        (SORTED, SORTED, True),
        (SORTED, changed(6), True),
        ([*SORTED[:50], "KC", "KC"], [*SORTED[:50], "KC"], False),
        (SORTED, changed(6, "6S", "6S")[:-1], False),
    ],
)
def test_a_short_pause_ends_a_test_only_if_no_card_can_be_left(order, read, ended):
    finish = _Finish(order, True, None)
    finish.hear([*map(CardRead, read)])
    for seconds in (0, 4):
        finish.polled(SimpleNamespace(clock=SimpleNamespace(seconds=seconds)))
    assert finish() == ended


def test_too_few_reads_for_the_rate_asked_is_inconclusive(shoe_test):
    ran = shoe_test(SORTED, "--order", "sorted", "--max-error-rate", "1%")
    assert (ran.code, ran.json["shoe_test"]["reads_needed"]) == (3, 299)
    assert shoe_test(SORTED * 6, "--order", "sorted", "--decks", 6, "--max-error-rate", "0.01").code == 0


def test_the_wrong_protocol_is_said_so(cli, tmp_path):
    encoder = load_protocol("beetek").encoder()
    (tmp_path / "dump").write_bytes(b"".join(map(encoder.card, SORTED)))
    for protocol in ("barcode", "angel-eye"):
        ran = cli("shoe", "test", tmp_path / "dump", "--protocol", protocol, "--decks", 1, "--json")
        assert (ran.code, "beetek" in ran.json["inconclusive"][0]) == (3, True)


@pytest.mark.parametrize(
    ("protocol", "fault", "verdict", "named"),
    [
        ("beetek", None, "PASS", None),
        ("angel-eye", None, "PASS", None),
        ("beetek", "misread@9", "FAIL", "misread"),
        ("beetek", "drop@9", "FAIL", "dropped"),
        ("beetek", "double@9", "FAIL", "extra"),
        ("barcode", "swap@9", "FAIL", "swapped"),
        ("barcode", "swaps-6-and-9", "FAIL", "misread"),
        ("beetek", "unread@9", "INCONCLUSIVE", "unread"),
        ("beetek", "noise@9", "PASS", "noise"),
        ("rfid", "bad-checksum@9", "INCONCLUSIVE", "bad checksum"),
        ("angel-eye", "bad-checksum@9", "INCONCLUSIVE", "bad checksum"),
        ("angel-eye", "sequence-gap@9", "INCONCLUSIVE", "sequence gap"),
        ("angel-eye", "restart@9", "INCONCLUSIVE", "restart"),
        ("beetek", "disconnect@9", "INCONCLUSIVE", "disconnect"),
    ],
)
def test_each_emulated_fault_is_caught_and_named_on_a_live_link(
    needs_pty, monkeypatch, protocol, fault, verdict, named
):
    monkeypatch.setattr("shoecert.runs.reader.run.SETTLE_SECONDS", 0.1)
    options = {"map": "emulator"} if protocol == "rfid" else {}
    transport = "socket" if named == "disconnect" else "pty"
    emulated = EmulatedShoe(load_protocol(protocol, options), transport, faults=[fault] if fault else [])
    with ThreadPoolExecutor(1) as tech, emulated as shoe:

        def draw():
            for card in SORTED:
                shoe.draw(card)
            shoe.flush()

        source = ShoeSource(shoe.source, protocol, options, on_open=lambda: tech.submit(draw))
        result = run_and_seal(lambda folder: run_shoe_test(folder, source, Pack(order="sorted"), patience=20))
    names = {finding.cause for finding in result.findings} | {e.kind for e in result.shoe_test.link_errors}
    assert result.verdict == verdict
    assert named in names if named else not names


def test_check_gives_go_or_no_go_and_adds_up_by_firmware(cli, tmp_path):
    def check(read, firmware):
        (tmp_path / "read.txt").write_text("\n".join(read))
        shoe = [tmp_path / "read.txt", "--serial", "A/1", "--firmware", firmware]
        return cli("shoe", "check", *shoe, "--records", tmp_path / "records")

    first = check(SORTED, "1.0")
    assert (first.code, " GO " in first.out, "5.6%" in first.out) == (0, True, True)
    assert "2.84%" in check(SORTED, "1.0").out
    newer = check(changed(6, "9S"), "1.1")
    assert (newer.code, " NO-GO " in newer.out, "2.84%" in newer.out, "1.1 (this one)" in newer.out) == (
        1,
        True,
        True,
        True,
    )
    assert len(list((tmp_path / "records").glob("*/*/result.json"))) == 3


@pytest.mark.parametrize(("ports", "words"), [([], "no serial port"), (["COM3", "COM4"], "COM3")])
def test_check_opens_no_port_that_it_is_unsure_of(cli, monkeypatch, ports, words):
    monkeypatch.setattr(
        "shoecert.cli.shoe_check.list_ports", lambda: [PortInfo(p, "USB", None, None) for p in ports]
    )
    ran = cli("shoe", "check")
    assert (ran.code, words in ran.err) == (2, True)


def test_check_sets_no_baud_rate_on_a_tap_to_find_the_protocol(cli):
    with socket.create_server(("127.0.0.1", 0)) as server:
        source = f"rfc2217://127.0.0.1:{server.getsockname()[1]}"
        ran = cli("shoe", "check", source, "--listen-only", "--serial", "A", "--firmware", "1")
        assert (ran.code, "--listen-only" in ran.err) == (2, True)
        assert not select.select([server], [], [], 0)[0]
