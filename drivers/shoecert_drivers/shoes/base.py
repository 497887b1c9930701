"""What a shoe protocol consists of."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError

from .events import ShoeEvent


class Decoder(Protocol):
    """Bytes in, events out, with no I/O. The events do not depend on how the bytes are chunked."""

    def feed(self, data: bytes) -> list[ShoeEvent]: ...

    def finish(self) -> list[ShoeEvent]:
        """End the stream, or cross a gap in it. A cut-off message is noise. Feeding may go on."""


class CodeReader(Protocol):
    """Bytes in, the codes or tags in them out, spelt as a card map must spell them."""

    def feed(self, data: bytes) -> list[str]: ...


class Encoder(Protocol):
    """The bytes that a shoe of this kind sends. Subclass it to inherit all but `card` and `unread`."""

    def card(self, card: Card, burn: bool = False) -> bytes: ...

    def unread(self, burn: bool = False) -> bytes: ...

    def flush(self) -> bytes:
        """End a round or a run: a shoe that discloses late does so now."""
        return b""

    def restart(self) -> bytes:
        """What the shoe says at power-up, if anything."""
        return b""

    def corrupt(self, card: Card) -> bytes:
        """This card's message, with a bad checksum in every copy."""
        raise InputError("this protocol has no checksum to corrupt: choose another fault")

    def skip(self) -> None:
        """Lose a sequence number."""
        raise InputError("this protocol has no sequence number to lose: choose another fault")


@dataclass(frozen=True, slots=True)
class Received:
    """One message of the shoe's, as its host must answer it."""

    message: bytes
    sound: bool
    """False if its checksum is wrong."""
    ack: bytes = b""
    """What accepts it."""
    nak: bytes = b""
    """What asks for it again."""
    has_card: bool = True


class Receiver(Protocol):
    """Bytes in, the messages to answer out, with no I/O. Subclass it to inherit `quiet`."""

    def feed(self, data: bytes) -> list[Received]: ...

    def quiet(self) -> list[Received]:
        """The line has paused, so a message whose end was in doubt is whole."""
        return []


@dataclass(frozen=True, slots=True)
class Host:
    """What a two-way shoe expects of the computer that reads it."""

    receiver: Callable[[], Receiver] | None = None
    acknowledges: bool = False
    """Whether the receiver's messages have an `ack`."""
    asks_again: bool = False
    """Whether they have a `nak`."""
    poll: bytes = b""
    poll_seconds: float = 0.1


@dataclass(frozen=True, slots=True)
class LineSettings:
    baud: int = 9600
    bits: int = 8
    parity: str = "N"
    stop: int = 1

    def __str__(self) -> str:
        return f"{self.baud} {self.bits}{self.parity}{self.stop}"

    def framed(self, framing: str) -> "LineSettings":
        """With the data bits, parity and stop bits of `framing`, such as `8N1`."""
        if not (parts := re.fullmatch("([5-8])([NEOMS])([12])", framing.strip().upper())):
            raise InputError(
                f"{framing!r} is not a line setting: give the data bits (5 to 8), the parity (N, E, O, M or S) "
                "and the stop bits (1 or 2), such as 8N1 or 7E1"
            )
        return LineSettings(self.baud, int(parts[1]), parts[2], int(parts[3]))


@dataclass(frozen=True, slots=True)
class ShoeProtocol:
    """A protocol with its options applied."""

    name: str
    decoder: Callable[[], Decoder]
    encoder: Callable[[], Encoder]
    line: LineSettings = field(default_factory=LineSettings)
    marks_burns: bool = False
    options: Mapping[str, str] = field(default_factory=dict)
    """The options as given: loading the protocol with them again gives the same protocol."""
    files: tuple[Path, ...] = ()
    """Every file that it was built from: a protocol file first, then any card map."""
    text_lines: bool = False
    """Whether a dump may be a text file from an editor: in UTF-16, or with no newline at its end."""
    checksums: bool = False
    sequenced: bool = False
    reports_unread: bool = False
    announces_restart: bool = False
    discloses_late: bool = False
    tags_each_card: bool = False
    """Whether each physical card has its own tag, so that repeats of one tag are one card."""
    confirmed: str = "not stated by its driver"
    """How far the driver is confirmed."""
    raw_codes: Callable[[], CodeReader] | None = None
    """Reads codes without looking them up, to enrol a pack. None where the shoe names the cards itself."""
    host: Host | None = None
    """None for a shoe that is never written to."""

    @property
    def short_name(self) -> str:
        """Without a protocol file's folder, which would make a sentence change when the evidence is moved."""
        return Path(self.name).name

    @property
    def poll_seconds(self) -> float:
        """0 unless the shoe is polled."""
        return self.host.poll_seconds if self.host and self.host.poll else 0


@dataclass(frozen=True, slots=True)
class Driver:
    """A protocol's entry in the registry. `build` is given only the options named here."""

    options: tuple[str, ...]
    build: Callable[[Mapping[str, str]], ShoeProtocol]
