from concurrent.futures import ThreadPoolExecutor

import pytest

from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.events import CardRead, Gap, Noise, Restart, Unread
from shoecert_drivers.shoes.firmware import Firmware
from shoecert_drivers.shoes.port import LinkDown, Port
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_engine.cards import DECK
from shoecert_engine.errors import InputError

BEETEK = load_protocol("beetek")


def play(faults, script, name="beetek", seed=0):
    """The script's words are cards, `?` for an unreadable one, and the firmware's other methods."""
    protocol, sent = load_protocol(name), []
    firmware = Firmware(protocol, sent.append, faults=faults.split(), seed=seed)
    for word in [*script.split(), "flush"]:
        if word.isalpha() and word.islower():
            getattr(firmware, word)()
        else:
            firmware.draw(None if word == "?" else word[:2], burn="b" in word, fast="f" in word)
    decoder = protocol.decoder()
    return decoder.feed(b"".join(sent)) + decoder.finish(), firmware.injected


def faces(events):
    reads = [event for event in events if isinstance(event, (CardRead, Unread))]
    return " ".join(getattr(read, "card", "?") + "b" * read.burn for read in reads)


@pytest.mark.parametrize(
    ("fault", "script", "reported", "positions"),
    [
        ("drop@1,3", "AS 2S 3S 4S", "2S 4S", [1, 3]),
        ("double@2", "AS 2S 3S", "AS 2S 2S 3S", [2]),
        ("unread@2", "AS 2S 3S", "AS ? 3S", [2]),
        ("swap@1,3", "AS 2S 3S", "2S AS 3S", [1]),
        ("swaps-6-and-9", "6S 7S 9H", "9S 7S 6H", [1, 3]),
        ("drops-like-cards", "AS AS AH AS", "AS AH AS", [2]),
        ("ignores-burn", "ASb 2S", "AS 2S", [1]),
        ("drops-fast", "ASf 2Sf 3S 4Sf 5Sf", "AS 2S 3S 5S", [4]),
        ("replays-after-restart", "AS 2S restart 3S", "AS 2S 2S 3S", [2]),
        ("", "ASb ? idle restart 2Sf", "ASb ? 2S", []),
    ],
)
def test_a_fault_changes_what_is_reported(fault, script, reported, positions):
    events, injected = play(fault, script)
    assert faces(events) == reported
    assert injected == [(position, fault.partition("@")[0]) for position in positions]


@pytest.mark.parametrize(
    ("fault", "script"),
    [("misread@2", "AS 2S"), ("guesses-unread", "AS ?"), ("chatters-when-idle", "AS idle")],
)
def test_a_made_up_card_comes_with_no_alarm(fault, script):
    (first, second), _ = play(fault, script)
    assert first == CardRead("AS")
    assert second.card in set(DECK) - {script[-2:]}


@pytest.mark.parametrize("name", ["beetek", "barcode", "angel-eye"])
def test_noise_spoils_no_card(name):
    events, _ = play("noise=1", "AS 2S 3S", name)
    assert faces(events) == "AS 2S 3S"
    assert any(isinstance(event, Noise) for event in events)


@pytest.mark.parametrize(
    ("fault", "sign"), [("bad-checksum", Noise), ("sequence-gap", Gap), ("restart", Restart)]
)
def test_a_link_fault_shows(fault, sign):
    events, injected = play(f"{fault}@3", " ".join(DECK[:8]), "angel-eye")
    assert any(isinstance(event, sign) for event in events)
    assert injected == [(3, fault)]


def test_a_stall_lasts_until_a_restart():
    events, injected = play("stalls-at-wrap", " ".join([*DECK[:12], "restart", "KC"]), "angel-eye")
    assert (faces(events), injected) == ("AS 2S 3S 4S 5S 6S 7S 8S 9S KC", [(10, "stalls-at-wrap")])


def test_a_rate_follows_the_seed():
    first, again, other = (play("drop=10%", " ".join(DECK * 20), seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert 70 < len(first[1]) == 1040 - len(first[0]) < 140


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("missread", "did you mean 'misread'"),
        ("bad-checksum", "beetek cannot express"),
        ("drop@0", "from 1"),
        ("drop=nan", "from 0 to 1"),
        ("drops-fast@3", "no position"),
        ("disconnect", "socket transport"),
    ],
)
def test_a_fault_that_cannot_be_had_is_refused(fault, message):
    with pytest.raises(InputError, match=message):
        EmulatedShoe(BEETEK, "pty", faults=[fault])


def read_until_down(source):
    decoder, events = BEETEK.decoder(), []
    with Port(source, BEETEK.line) as port, pytest.raises(LinkDown):
        while True:
            events += decoder.feed(port.read(4096))
    return faces(events)


def deal(shoe):
    with shoe:
        assert shoe.wait_for_reader(20)
        for card in DECK[:7]:
            shoe.draw(card)


def test_a_disconnect_loses_cards_and_takes_a_new_connection():
    shoe = EmulatedShoe(BEETEK, faults=["disconnect@3"])
    with ThreadPoolExecutor(1) as dealer:
        dealt = dealer.submit(deal, shoe)
        assert [read_until_down(shoe.source), read_until_down(shoe.source)] == ["AS 2S", "6S 7S"]
        dealt.result()


def test_dealing_waits_for_the_reader_of_a_pty(needs_pty):
    shoe = EmulatedShoe(BEETEK, "pty")
    assert not shoe.wait_for_reader(0)
    with ThreadPoolExecutor(1) as dealer:
        dealt = dealer.submit(deal, shoe)
        assert read_until_down(shoe.source) == "AS 2S 3S 4S 5S 6S 7S"
        dealt.result()
