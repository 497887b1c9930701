"""The fuzz targets, fed by a seeded mutator."""

import random

import pytest

from shoecert_engine.cards import DECK
from tests.drivers.fuzz.decoder_targets import TARGETS, angel_frame, check, load
from tests.support import sampled


def mutated_deal(protocol, rng):
    encoder = protocol.encoder()
    data = bytearray()
    for card in rng.choices(DECK, k=rng.randint(1, 12)):
        data += encoder.unread() if rng.random() < 0.1 else encoder.card(card, rng.random() < 0.2)
    for _ in range(rng.randint(0, 12)):
        at, other = rng.randint(0, len(data)), rng.randint(0, len(data))
        data[at : at + rng.choice([0, 1, 1, 30])] = rng.choice(
            [b"", rng.randbytes(1), rng.randbytes(20), data[other : other + 40], rng.randbytes(1) * 600]
        )
    return bytes(data)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("runs", sampled([40, 200]))
def test_damaged_deals(target, runs):
    protocol, rng = load(target), random.Random(1)
    for _ in range(runs):
        check(protocol, mutated_deal(protocol, rng))


@pytest.mark.parametrize("target", TARGETS)
def test_a_long_run_of_random_bytes(target):
    check(load(target), random.Random(2).randbytes(30_000))


@pytest.mark.parametrize("runs", sampled([40, 200]))
def test_sound_angel_eye_frames_in_a_senseless_order(runs):
    protocol, rng = load("angel-eye"), random.Random(3)

    def frame():
        kind = rng.choice("DDDDIIdiRGSE")
        payload = [rng.choice(b"\x81\x91\x82\x92\x83\xa0\xc0"), rng.choice(b"\x80\x80\xac\xb1\xff")]
        size = {"S": 0, "G": 1, "E": 1}.get(kind, 2)
        return angel_frame(b"%d%s%s" % (rng.randrange(10), kind.encode(), bytes(payload[:size])))

    for _ in range(runs):
        check(protocol, b"".join(frame() for _ in range(rng.randint(1, 80))))
