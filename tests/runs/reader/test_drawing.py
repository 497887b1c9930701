"""What the tech is told while drawing, and when the drawing ends."""

from types import SimpleNamespace

import pytest

from shoecert.runs.reader.drawing import Drawing
from shoecert.runs.reader.run import _Finish
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.events import CardRead, Notice
from shoecert_drivers.shoes.protocols import load_protocol
from tests.processes import read_until, started
from tests.runs.reader.reading import SORTED, beetek, changed


def listener(seconds, data=b""):
    return SimpleNamespace(clock=SimpleNamespace(seconds=seconds), first_bytes=data, bytes_read=len(data))


def told(data, seconds=0, in_order=True):
    notes, protocol = [], load_protocol("beetek")
    drawing = Drawing(SORTED, in_order, protocol, notes.append, listen_only=False)
    drawing.hear(protocol.decoder().feed(data))
    for now in (0, seconds, 2 * seconds):
        drawing.polled(listener(now, data))
    return [note.text for note in notes]


@pytest.mark.parametrize(
    ("read", "words"),
    [
        (SORTED, None),
        ([b"\xff", *changed(17, b"[Game]<Game>")], None),
        (changed(17, "9H"), "card 17 is 4H, and the shoe read 9H"),
        (changed(17), "card 17 is 4H, and the shoe read 5H"),
        (changed(17, "4H", "4H"), "card 18 is 5H, and the shoe read 4H"),
        (changed(17, "5H", "4H", removing=2), "card 17 is 4H, and the shoe read 5H"),
        ([b"[Manual Burn Cards]<Card:%sS>" % rank for rank in (b"A", b"2")] + SORTED[2:], "card 1 as burned"),
        (SORTED[:-1], "card 52 of 52, KC"),
    ],
)
def test_one_fault_is_named_once(read, words):
    assert [words in note for note in told(beetek(read), 10)] == [True] * bool(words)


def test_the_card_that_a_shuffled_pack_lacks_is_named_after_a_pause():
    data = beetek(changed(17)[::-1])
    assert told(data, 1, in_order=False) == []
    assert "card 52 of 52, 4H" in told(data, 10, in_order=False)[0]


@pytest.mark.parametrize(
    ("data", "seconds", "words"),
    [(b"\xf8\x80\x00\x78" * 40, 0, "baud"), (b"AS\r\n2S\r\n3S\r\n4S\r\n", 3, "--protocol barcode")],
)
def test_a_wrong_baud_rate_or_protocol_is_named_once(data, seconds, words):
    assert [words in note for note in told(data, seconds)] == [True]


@pytest.mark.parametrize(
    ("read", "again"), [(SORTED, Notice("alive")), (SORTED[:-1], Notice("alive")), ([], CardRead("AS"))]
)
def test_only_new_cards_keep_a_check_going(read, again):
    finish = _Finish(SORTED, True, 60)
    finish.hear([*map(CardRead, read)])
    for seconds in range(80):
        finish.hear([again])
        finish.polled(listener(seconds))
    assert finish()


@pytest.mark.exhaustive
def test_it_is_told_before_the_end_where_stderr_is_no_terminal(needs_pty, tmp_path):
    with EmulatedShoe(load_protocol("beetek"), "pty") as shoe:
        check = ("shoe", "check", shoe.source, "--protocol", "beetek", "--serial", 1, "--firmware", 1)
        with started(*check, "--records", tmp_path) as process:
            read_until(process.stderr, "Listening")
            shoe.send(beetek(changed(17, "9H")[:-1]))
            read_until(process.stderr, "card 17 is 4H, and the shoe read 9H")
            read_until(process.stderr, "card 52 of 52, KC")
            shoe.draw("KC")
            assert process.wait(60) == 1
