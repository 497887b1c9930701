"""What every registered protocol must do."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shoecert_drivers.shoes.events import CardRead, Drawn, Gap, Noise, Restart, Unread
from shoecert_engine.cards import DECK
from tests.drivers.fuzz.decoder_targets import TARGETS, decode, load
from tests.support import sampled

pytestmark = pytest.mark.parametrize("protocol", [*map(load, TARGETS)], ids=list(TARGETS))


def cards_in(events):
    return [event for event in events if isinstance(event, CardRead | Unread)]


def has_binary_frames(protocol):
    return protocol.name.endswith(".toml") and not protocol.text_lines


def rough_streams(protocol):
    encoder = protocol.encoder()
    sent = [encoder.card(card, burn) for card in DECK[:8] for burn in (False, True)]
    messages = st.sampled_from([*sent, encoder.unread()])
    fragments = st.builds(lambda data, end: data[:end], messages, st.integers(0, 40))
    runs = st.builds(bytes.__mul__, st.sampled_from([b" ", b"x", b"\n", b"\0 "]), st.integers(1, 700))
    return st.lists(messages | fragments | runs | st.binary(max_size=12), max_size=12).map(b"".join)


@pytest.mark.parametrize("burn", [False, True])
def test_every_card_round_trips_twice_running(protocol, burn):
    encoder, cards = protocol.encoder(), [card for card in DECK for _ in range(2)]
    events = decode(protocol, *(encoder.card(card, burn) for card in cards), encoder.flush())
    assert [event for event in events if event != Drawn()] == [
        CardRead(card, burn and protocol.marks_burns) for card in cards
    ]


def test_each_unread_card_counts_once(protocol):
    encoder = protocol.encoder()
    events = decode(protocol, encoder.unread(), encoder.unread(burn=True), encoder.flush())
    marked = protocol.marks_burns and not protocol.name.endswith(".toml")
    assert [event.burn for event in events if isinstance(event, Unread)] == [False, marked]
    assert not any(isinstance(event, (CardRead, Noise)) for event in events)


@pytest.mark.parametrize("examples", sampled([8, 30]))
def test_chunking_changes_nothing(protocol, examples):
    @settings(max_examples=examples)
    @given(data=st.data())
    def check(data):
        stream = data.draw(rough_streams(protocol))
        cuts = [0, *sorted(data.draw(st.lists(st.integers(0, len(stream)), max_size=8))), len(stream)]
        whole = decode(protocol, stream)
        assert decode(protocol, *(stream[start:end] for start, end in pairwise(cuts))) == whole
        assert decode(protocol, *(bytes([byte]) for byte in stream)) == whole
        # In a binary protocol a space is a byte like any other.
        blank = b"" if has_binary_frames(protocol) else None
        assert all(event.data.strip(blank) for event in whole if isinstance(event, Noise))

    check()


@pytest.mark.parametrize("examples", sampled([8, 30]))
def test_it_is_back_in_step_by_the_next_whole_message(protocol, examples):
    @settings(max_examples=examples)
    @given(data=st.data())
    def check(data):
        encoder = protocol.encoder()
        stream = data.draw(rough_streams(protocol)) + encoder.card("2C") + encoder.flush()
        stream += encoder.card("QH") + encoder.flush()
        assert cards_in(decode(protocol, stream))[-1] == CardRead("QH")

    check()


def test_garbage_is_reported_and_not_hoarded(protocol):
    decoder = protocol.decoder()
    events = [event for _ in range(100) for event in decoder.feed(b"\xfe" * 1000)]
    held = decoder.finish()
    # A protocol file's frame may hold 1,024 bytes of payload.
    assert sum(len(each.data) for each in held) <= (2048 if has_binary_frames(protocol) else 1024)
    assert b"".join(event.data for event in [*events, *held]) == b"\xfe" * 100_000


def test_a_cut_off_message_is_noise_and_the_decoder_goes_on(protocol):
    message = protocol.encoder().card("QC", burn=True)
    one_copy = len(message) // 3 if protocol.checksums else len(message.rstrip())
    for end in range(1, one_copy):
        decoder = protocol.decoder()
        assert decoder.feed(message[:end]) + decoder.finish() == [Noise(message[:end].rstrip())]
        assert decoder.feed(message) + decoder.finish() == [CardRead("QC", protocol.marks_burns)]


def test_the_encoder_does_what_the_traits_say(protocol):
    encoder = protocol.encoder()
    assert decode(protocol, encoder.restart()) == [Restart()] * protocol.announces_restart
    first = encoder.card("2C")
    assert (CardRead("2C") not in decode(protocol, first)) == protocol.discloses_late
    if protocol.sequenced:
        encoder.skip()
        events = decode(protocol, first, encoder.card("3C"), encoder.flush())
        assert [event.reason.split()[0] for event in events if isinstance(event, Gap)] == ["sequence"]
        assert cards_in(events) == [CardRead("2C"), CardRead("3C")]
    if protocol.checksums:
        encoder = protocol.encoder()
        events = decode(
            protocol, encoder.card("2C"), encoder.corrupt("3C"), encoder.card("4C"), encoder.flush()
        )
        assert cards_in(events) == [CardRead("2C"), CardRead("4C")]
        assert {event.reason for event in events if isinstance(event, Noise)} == {"checksum"}
