"""Each decoder's speed, as a multiple of a full 115,200-baud line.

Exits 1 if a built-in or line decoder is under 100, or a decoder of frames from a protocol file under 20.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

from shoecert_drivers.shoes.checksums import checksum_named
from shoecert_drivers.shoes.events import count_cards
from shoecert_drivers.shoes.protocols import ShoeProtocol, load_protocol
from shoecert_engine.cards import DECK

LINE_BYTES_PER_SECOND = 115_200 / 10
LEAST, LEAST_FRAMED = 100, 20
CARDS = 50_000
CHUNK = 4096
EXAMPLE = Path(__file__).parents[1] / "examples/drivers/protocol-file/numbered.toml"
FRAMES = {
    "frames, end, xor": 'start = "02"\nend = "03"\nchecksum = "xor"',
    "frames, length, sum8": 'start = "AA"\nlength_bytes = 1\nchecksum = "sum8"',
    "frames, both, CRC-32": 'start = "02"\nlength_bytes = 2\nend = "03"\nchecksum = "crc-32"',
}
COUNTED = """
pattern = '(?P<sequence>...)C(?P<code>..)'
[frame]
start = "02"
length_bytes = 1
end = "03"
checksum = "crc-16/modbus"
"""


def bytes_per_second(protocol: ShoeProtocol, data: bytes, cards: int | None) -> float:
    """The best of three runs, in processor time."""
    chunks = [data[at : at + CHUNK] for at in range(0, len(data), CHUNK)]
    times = []
    for _ in range(3):
        decoder, start = protocol.decoder(), time.process_time()
        found = sum(count_cards(decoder.feed(chunk)) for chunk in chunks) + count_cards(decoder.finish())
        times.append(time.process_time() - start)
        if cards not in (None, found):
            sys.exit(f"{protocol.name} gave {found} of {cards} cards")
    return len(data) / max(min(times), time.get_clock_info("process_time").resolution)


def from_text(text: str) -> ShoeProtocol:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "shoe.toml")).write_text(text, "utf-8")
        return load_protocol(str(path))


def encoded(protocol: ShoeProtocol, cards: list[str]) -> bytes:
    encoder = protocol.encoder()
    return b"".join(map(encoder.card, cards)) + encoder.flush()


def never_alike(cards: list[str]) -> bytes:
    """Under a long counter no frame comes twice, so the decoder can remember none."""
    crc = checksum_named("crc-16/modbus").of
    bodies = (b"\x06%sC%s" % (number.to_bytes(3), card.encode()) for number, card in enumerate(cards))
    return b"".join(b"\x02%s%s\x03" % (body, crc(body).to_bytes(2)) for body in bodies)


def main() -> int:
    rng = random.Random(1)
    cards, noise = rng.choices(DECK, k=CARDS), rng.randbytes(1 << 20)
    protocols = {name: load_protocol(name) for name in ("angel-eye", "barcode", "beetek")}
    protocols["rfid"] = load_protocol("rfid", {"map": "emulator"})
    protocols["lines"] = load_protocol(str(EXAMPLE))
    framed = {name: from_text(f"pattern = 'C(?P<code>..)'\n[frame]\n{keys}") for name, keys in FRAMES.items()}
    framed["frames, polled.toml"] = load_protocol(str(EXAMPLE.with_name("polled.toml")))
    runs = [(name, each, encoded(each, cards), LEAST) for name, each in protocols.items()]
    runs += [(name, each, encoded(each, cards), LEAST_FRAMED) for name, each in framed.items()]
    runs.append(("frames, no two alike", from_text(COUNTED), never_alike(cards), LEAST_FRAMED))
    print(f"{'decoder':22} {'cards, MB/s':>12} {'x line':>8} {'noise, x line':>14}")
    slow = False
    for name, protocol, data, least in runs:
        rate = bytes_per_second(protocol, data, CARDS)
        clean, noisy = (
            speed / LINE_BYTES_PER_SECOND for speed in (rate, bytes_per_second(protocol, noise, None))
        )
        print(f"{name:22} {rate / 1e6:12.1f} {clean:8.0f} {noisy:14.0f}")
        slow |= min(clean, noisy) < least
    return int(slow)


if __name__ == "__main__":
    sys.exit(main())
