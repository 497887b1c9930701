"""What a shoe sends beside its cards reaches the result, and noise stops a PASS only if it could hide a card."""

import pytest

from shoecert import ShoeSource, Window, audit
from shoecert_drivers.journal import JournalWriter
from shoecert_drivers.shoes.protocols import load_protocol
from tests.drivers.logs.support import saved
from tests.support import hand, round_of, seat, settled, write_log

ROUNDS = ["TS 9H KD TC", "9S 8H QD TD", "KS 7D JH KC"]
OPTIONS = {"rfid": {"map": "emulator"}}


@pytest.fixture
def log(tmp_path):
    deals = [each.split() for each in ROUNDS]
    records = [
        round_of(f"{up} {hole}", seat(hand(f"{one} {two}", "stand", "20")), number=number)
        for number, (one, up, two, hole) in enumerate(deals, 1)
    ]
    return write_log(tmp_path / "log", records)


def messages(protocol):
    encoder = load_protocol(protocol, OPTIONS.get(protocol, {})).encoder()
    return [encoder.card(card) for card in " ".join(ROUNDS).split()] + [encoder.flush()]


def audited(log, protocol, sent, **window):
    shoe = ShoeSource(str(saved(log.parent, b"".join(sent), "capture")), protocol, OPTIONS.get(protocol, {}))
    return audit([log], settled(), shoe=shoe, window=Window(**window))


def inserted(protocol, place, data):
    sent = messages(protocol)
    return [*sent[:place], data, *sent[place:]]


@pytest.mark.parametrize(
    ("protocol", "noise", "verdict"),
    [
        ("beetek", b"\x00", "PASS"),
        ("beetek", b"2026-03-01 19:02:11.250 ", "PASS"),
        ("beetek", b"\xf8\xfe\xf9\xff", "INCONCLUSIVE"),
        ("beetek", b"[", "INCONCLUSIVE"),
        ("beetek", b"S>\r\n", "INCONCLUSIVE"),
        ("beetek", b"[Game]<Alarm:E3>", "INCONCLUSIVE"),
        ("barcode", b"\xf8\xfe\r\n", "INCONCLUSIVE"),
        ("rfid", b"\xff", "PASS"),
        ("rfid", b"\x02EE01", "INCONCLUSIVE"),
        ("angel-eye", b"\xf8" * 40, "PASS"),  # the frames' numbers run on
        ("angel-eye", b"\xf8" * 54, "INCONCLUSIVE"),  # as they would after nine more
    ],
)
@pytest.mark.parametrize("place", [4, 6])
def test_noise_is_named_and_stops_a_pass_if_it_could_hide_a_card(log, protocol, noise, verdict, place):
    result = audited(log, protocol, inserted(protocol, place, noise))
    assert (result.verdict, result.findings) == (verdict, [])
    assert any(f"after card {place + (b'E3' in noise)}" in line for line in result.not_checked)


@pytest.mark.parametrize("protocol", ["rfid", "angel-eye"])
@pytest.mark.parametrize(("place", "byte"), [(0, 3), (5, 3), (11, -4)])
def test_one_spoilt_copy_of_a_frame_hides_nothing(log, protocol, place, byte):
    sent = [bytearray(each) for each in messages(protocol)]
    sent[place][byte] ^= 0x01
    assert audited(log, protocol, sent).verdict == "PASS"


@pytest.mark.parametrize(("place", "bound"), [(0, {"from_round": "1"}), (12, {"to_round": "3"})])
def test_noise_at_an_end_counts_unless_the_window_leaves_it_out(log, place, bound):
    sent = inserted("beetek", place, b"[Game]<Ca")
    assert [audited(log, "beetek", sent, **w).verdict for w in ({}, bound)] == ["INCONCLUSIVE", "PASS"]


def test_a_recording_that_lost_its_end_cannot_pass(log):
    with JournalWriter.create(log.parent / "whole", {}) as journal:
        journal.write("shoe", b"".join(messages("beetek")))
        journal.mark("shoe", "end")
    whole = (log.parent / "whole").read_bytes()
    lines = whole.splitlines(keepends=True)
    verdicts = [audited(log, "beetek", each).verdict for each in (lines, lines[:-1], [whole[:-9]])]
    assert verdicts == ["PASS", "INCONCLUSIVE", "INCONCLUSIVE"]


@pytest.mark.parametrize("command", ["audit", "watch"])
@pytest.mark.parametrize(
    ("place", "where"), [(4, "after card 4, before round 2"), (9, "after card 9, in round 3")]
)
def test_an_alarm_is_told_with_its_text_and_place(cli, log, command, place, where):
    sent = inserted("beetek", place, b"[GameAlarm]<Alarm:Lid {open}>\r\n<W0x01>\r\n")
    options = [
        "--shoe",
        saved(log.parent, b"".join(sent), "capture"),
        "--protocol",
        "beetek",
        "--profile",
        "live",
    ]
    logs, out = [log] if command == "audit" else ["--log", log, "--rounds", 3], log.parent / "out"
    ran = cli(command, *logs, *options, "--json", "--out", out)
    result = ran.json
    assert (f"alarm after card {place} was: Lid" in ran.err) == (command == "watch")
    assert (result["verdict"], result["listed"]) == (
        "PASS",
        [f"The shoe raised an alarm {where}: Lid {{open}}"],
    )
    assert any(f"“warning W0x01” {where}" in line for line in result["not_checked"])
    assert "Lid {open}" in (out / "report.html").read_text("utf-8")


def test_a_watch_keeps_back_the_words_of_an_alarm_in_a_round_that_is_not_settled(cli, log):
    capture = saved(
        log.parent, b"".join(inserted("beetek", 8, b"[Game]<Alarm:TD pulled back>")[:9]), "capture"
    )
    log.write_text(log.read_text("utf-8").splitlines()[0] + "\n", "utf-8")
    shoe = "--shoe", capture, "--protocol", "beetek"
    ran = cli(
        "watch",
        "--log",
        log,
        "--rounds",
        1,
        *shoe,
        "--profile",
        "live",
        "--json",
        "--out",
        log.parent / "out",
    )
    assert "alarm after card 8" in ran.err and "TD" not in ran.err
