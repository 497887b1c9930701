"""The verdict on a shoe that is answered, from recordings of what it sent."""

from functools import reduce
from operator import xor

import pytest

from shoecert.runs.reader.run import Pack
from shoecert_drivers.journal import END, JournalWriter
from tests.runs.reader.reading import SORTED, blockers, changed, judge

ONE_WAY = """
pattern = 'C(?P<code>..)'
[frame]
start = "02"
length_bytes = 1
checksum = "xor"
end = "03"
"""
TWO_WAY = ONE_WAY + '[host]\nack = "06"\nnak = "15"\n'


def frame(card):
    """A card with `!` after it has a bad checksum."""
    body = b"\x03C" + card[:2].encode()
    return b"\x02" + body + bytes([reduce(xor, body) ^ card.endswith("!")]) + b"\x03"


@pytest.fixture
def heard(tmp_path):
    def judged(cards, *, answered=True, text=TWO_WAY, **more):
        (protocol := tmp_path / "shoe.toml").write_text(text)
        shoe = {"transport": "serial COM3", "declared": "emulator", "protocol": str(protocol)}
        with JournalWriter.create(tmp_path / "journal", {"shoe": shoe | {"answered": answered}}) as journal:
            for card in cards:
                journal.write("shoe", frame(card))
            journal.mark("shoe", END, "done")
        return judge(tmp_path, (tmp_path / "journal").read_bytes(), str(protocol), for_play=True, **more)

    return judged


@pytest.mark.parametrize("pack", [Pack(order="sorted"), Pack()])
def test_a_frame_that_is_sent_again_passes_and_is_counted(heard, pack):
    result = heard(changed(9, "9S!", "9S!", "9S"), pack=pack)
    assert (result.verdict, any("2 frames" in line for line in result.not_checked)) == ("PASS", True)


def test_a_bad_checksum_on_a_one_way_line_does_not_pass(heard):
    assert blockers(heard(changed(9, "9S!", "9S"), answered=False, text=ONE_WAY)) == ["link-errors"]


@pytest.mark.parametrize("place", [1, 9, 52])
def test_a_card_that_is_asked_for_and_not_sent_again_is_dropped(heard, place):
    result = heard(changed(place, SORTED[place - 1] + "!"), ask=pytest.fail)
    assert (result.verdict, result.cards.dropped) == ("FAIL", 1)
    assert "not sent again" in result.findings[0].message
    assert "frames-resent" not in [reason.code for reason in result.reasons]


def test_one_that_nobody_asked_for_is_lost(heard):
    assert blockers(heard(changed(9, "9S!"), answered=False)) == ["cards-lost"]


@pytest.mark.parametrize("cards", [[], ["AS"], ["AS"] * 60, [card for card in SORTED for _ in range(3)]])
def test_a_shoe_that_gets_no_answer_is_not_failed(heard, cards):
    result = heard(cards, answered=False)
    assert (result.verdict, blockers(result)) == ("INCONCLUSIVE", ["shoe-unanswered"])


@pytest.mark.parametrize(
    ("cards", "answered"),
    [(changed(9, "9S", "9S"), True), (changed(9, "9S", "9S"), False), (["AS"] * 60, True)],
)
def test_a_card_that_comes_twice_fails(heard, cards, answered):
    result = heard(cards, answered=answered)
    assert (result.verdict, result.cards.extra > 0) == ("FAIL", True)
    assert any("lost acknowledgement" in finding.message for finding in result.findings)
