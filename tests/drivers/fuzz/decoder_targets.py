"""A fuzz target for each decoder. With atheris installed:

python -m tests.drivers.fuzz.decoder_targets angel-eye -max_total_time=60
"""

import binascii
import re
import sys
from collections import deque
from functools import partial, reduce
from operator import xor
from pathlib import Path

EXAMPLE = Path(__file__).parents[3] / "examples/drivers/protocol-file/numbered.toml"
POLLED = EXAMPLE.with_name("polled.toml")
TARGETS = {
    "angel-eye": ("angel-eye", {}),
    "barcode": ("barcode", {}),
    "beetek": ("beetek", {}),
    "rfid": ("rfid", {"map": "emulator"}),
    "protocol-file": (str(EXAMPLE), {}),
    "frames-with-length": (str(POLLED), {}),
    "frames-with-end": (str(Path(__file__).with_name("delimited.toml")), {}),
}


def load(target):
    from shoecert_drivers.shoes.protocols import load_protocol

    return load_protocol(*TARGETS[target])


def decode(protocol, *chunks):
    decoder = protocol.decoder()
    return [event for chunk in chunks for event in decoder.feed(chunk)] + decoder.finish()


def angel_frame(body):
    return b"\x05%s\x03%02X" % (body, reduce(xor, body, 3))


def sound_frames(name, data):
    """The frames whose checksums hold, found without the decoders' own code."""
    if name.endswith("polled.toml"):
        found = re.findall(rb"(?=(\xaa\x55\x03.[BCE]...))", data, re.DOTALL)
        return [frame for frame in found if not binascii.crc_hqx(frame[2:], 0)]
    if name.endswith("delimited.toml"):
        found = re.findall(rb"(?=(\x02(?:[BC]..|N).\x03))", data, re.DOTALL)
        return [frame for frame in found if sum(frame[1:-2]) % 256 == frame[-2]]
    if name == "rfid":
        found = re.findall(rb"\x02([0-9A-Fa-f]{12})\r?\n?\x03", data)
        return [b"\x02%s\x03" % tag for tag in found if not reduce(xor, bytes.fromhex(tag.decode()))]
    found = re.findall(rb"(\x05([^\x03\x05]+)\x03[^\x05]{2})", data)
    return [frame for frame, body in found if frame == angel_frame(body)]


def held_bytes(value):
    if isinstance(value, bytes | bytearray | str):
        return len(value)
    if isinstance(value, dict):
        # Tables of known messages are of fixed size, and no buffer.
        return held_bytes([each for name, each in value.items() if name not in ("_seen", "_cards")])
    if isinstance(value, list | tuple | deque | set):
        return sum(8 + held_bytes(each) for each in value)
    if callable(value):
        return 0
    names = getattr(value, "__slots__", ())
    return held_bytes(getattr(value, "__dict__", None) or [getattr(value, name) for name in names])


def check(protocol, data):
    from shoecert_drivers.shoes.events import CardRead, Unread
    from shoecert_engine.cards import POINTS

    def cards(events):
        return [event for event in events if isinstance(event, CardRead | Unread)]

    events = decode(protocol, data)
    assert all(event.card in POINTS for event in events if isinstance(event, CardRead))

    size = data[0] % 16 + 1 if data else 1
    assert decode(protocol, *(data[at : at + size] for at in range(0, len(data), size))) == events

    if protocol.checksums:
        assert cards(decode(protocol, *sound_frames(protocol.name, data))) == cards(events)

    decoder, encoder = protocol.decoder(), protocol.encoder()
    decoder.feed(data)
    assert held_bytes(decoder) < 8192
    # The first message may be spoilt by what precedes it.
    lead = encoder.card("2C") + encoder.flush()
    after = decoder.feed(lead + encoder.card("QH") + encoder.flush()) + decoder.finish()
    if protocol.tags_each_card and encoder_tag_in(data):
        return
    assert cards(after)[-1] == CardRead("QH")


def encoder_tag_in(data):
    """Whether the input already showed the tag that the check ends on, which is then rightly a repeat."""
    return b"EE18000001" in data.upper()


def main():
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"name a target first: {', '.join(TARGETS)}")
    try:
        import atheris
    except ImportError:
        sys.exit(
            "atheris is not installed: install it, or run the seeded form with pytest tests/drivers/fuzz"
        )
    with atheris.instrument_imports(include=["shoecert_drivers"]):
        protocol = load(sys.argv.pop(1))
    target = partial(check, protocol)
    atheris.Setup(sys.argv, lambda data: target(data))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
