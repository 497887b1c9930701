"""Alarms, burn marks and noise, from a shoe that reads every card rightly."""

from functools import reduce
from operator import xor

import pytest

from shoecert_drivers.shoes.protocols import load_protocol
from tests.runs.reader.reading import SORTED, beetek, blockers, changed, judge

ALARM = b"[GameAlarm]<Alarm:E7 Sensor Fault>\r\n"
BURNED = [f"[Manual Burn Cards]<Card:{card}>\r\n".encode() for card in SORTED]


def after_each(data):
    return [each for card in SORTED for each in (card, data)]


@pytest.mark.parametrize(
    ("sent", "in_check", "in_test"),
    [
        (after_each(ALARM), ["alarms"], ["alarms"]),
        ([ALARM, *SORTED], ["alarms"], []),
        (changed(9, ALARM, ALARM, ALARM, "9S"), ["alarms"], ["alarms"]),
        (after_each(b"rd:4\r\n")[:20] + SORTED[10:], ["noisy-line"], []),
        (BURNED, ["burn-marks"], ["burn-marks"]),
        (changed(9, BURNED[8]), ["burn-marks"], []),
        (after_each(b"rd:4\r\n"), ["noisy-line"], ["noisy-line"]),
        (changed(9, b"rd:4\r\n", "9S"), ["noisy-line"], []),
        ([b"\xff\xfe\xfdBOOT 1.2\r\n", *SORTED], [], []),
        (changed(9, b"\xff", "9S"), [], []),
        (after_each(b"12:00:01 ")[:-1], [], []),
        (after_each(b"<W0x01>"), [], []),
    ],
)
def test_what_rules_out_go_and_what_rules_out_a_pass(tmp_path, sent, in_check, in_test):
    for for_play, codes in ((True, in_check), (False, in_test)):
        result = judge(tmp_path, beetek(sent), for_play=for_play)
        assert (result.verdict, blockers(result)) == ("INCONCLUSIVE" if codes else "PASS", codes)
        assert result.shoe_test.errors == 0
        # What rules out GO is at least said by a test.
        assert not in_check or result.reasons_at("blocking", "gap")


def test_a_studio_may_play_in_burn_mode(tmp_path):
    assert "--option burn-mode=game" in judge(tmp_path, beetek(BURNED), for_play=True).inconclusive[0]
    assert judge(tmp_path, beetek(BURNED), options={"burn-mode": "game"}, for_play=True).verdict == "PASS"


def angel_eye(messages):
    bodies = [b"%d%s\x03" % (n % 9 + 1, message) for n, message in enumerate(messages)]
    return b"".join(b"\x05%s%02X" % (body, reduce(xor, body)) for body in bodies)


def baccarat(error, every, overdrawn=()):
    """A sorted deck whose first two cards are the opening burn, with an error after every so many."""
    places = {0: 0xC0, 1: 0xD1}
    for n, card in enumerate(SORTED):
        value = 0x80 | ("DCSH".index(card[1]) + 1) << 4 | n % 13 + 1
        place = places.get(n, (0x81, 0x91, 0x82, 0x92)[(n - 2) % 4])
        yield (b"d" if n in overdrawn else b"D") + bytes([place, value])
        if n % every == every - 1:
            yield from (b"E" + bytes([0x80 | error]), b"e" + bytes([0x80 | error]))


@pytest.mark.parametrize(
    ("messages", "codes"),
    [
        (baccarat(2, 31, overdrawn=[30]), []),
        (baccarat(6, 31), ["alarms"]),
        (baccarat(2, 1), ["alarms"]),
        (baccarat(2, 99, overdrawn=range(20, 30)), ["burn-marks"]),
    ],
)
def test_a_baccarat_shoe_may_burn_at_the_start_and_be_overdrawn(tmp_path, messages, codes):
    power_up = load_protocol("angel-eye").encoder().restart()
    result = judge(tmp_path, power_up + angel_eye(messages), "angel-eye", for_play=True)
    assert (result.verdict, blockers(result)) == ("INCONCLUSIVE" if codes else "PASS", codes)


@pytest.mark.parametrize(
    ("name", "words"),
    [("alarm-every-card", "E7 Sensor Fault"), ("stuck-in-burn", "burn mode"), ("factory-order", "new-deck")],
)
def test_the_outside_cases_end_in_what_to_do(cli, shared, tmp_path, name, words):
    shoe = (shared / "cases" / f"{name}.bin", "--protocol", "beetek", "--serial", 1, "--firmware", 1)
    ran = cli("shoe", "check", *shoe, "--records", tmp_path)
    answer = ran.out.splitlines()[-1]
    assert (ran.code, "NO-GO" in answer, words in answer) == (3, True, True)
    assert "error rate is under" not in ran.out
