"""What a shoe reports. Events carry no time or offset, so decoders can hand out the same ones again."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from shoecert_engine.cards import Card

BAD_CHECKSUM = "checksum"


@dataclass(frozen=True, slots=True)
class CardRead:
    card: Card
    burn: bool = False


@dataclass(frozen=True, slots=True)
class Unread:
    """One physical card passed, and its value was never known."""

    reason: str
    burn: bool = False
    garbled: bool = field(default=False, compare=False)
    """Whether it came as a code that is not known, which may be two run together."""


@dataclass(frozen=True, slots=True)
class Alarm:
    """The shoe raised an alarm. It is no card by itself."""

    text: str
    harmless: bool = field(default=False, compare=False)
    """Whether it tells of a slip of the hand, as an overdraw does, and of no fault in the shoe."""


@dataclass(frozen=True, slots=True)
class Notice:
    """The shoe said something that is neither a card nor an alarm."""

    text: str


@dataclass(frozen=True, slots=True)
class Noise:
    """Bytes that formed no message, and so may hide a card."""

    data: bytes
    reason: str = ""
    """A code: `BAD_CHECKSUM` for a whole frame whose checksum is wrong, and otherwise empty."""
    harmless: bool = field(default=False, compare=False)
    """Whether the decoder can tell that they hide none."""


@dataclass(frozen=True, slots=True)
class Gap:
    """The link was down or data is known to be lost: any number of cards may have passed."""

    reason: str
    sequence: bool = False
    """Whether the shoe's own numbering shows the loss, on a link that stayed up."""
    damage: bool = field(default=False, compare=False)
    """Whether a part of the recording is lost, whatever the link did."""


@dataclass(frozen=True, slots=True)
class Restart:
    """The shoe announced a power-up."""


@dataclass(frozen=True, slots=True)
class Drawn:
    """A card was drawn and its value comes later. It is for live views, and counts as no card."""


ShoeEvent: TypeAlias = CardRead | Unread | Alarm | Notice | Noise | Gap | Restart | Drawn


def count_cards(events: Iterable[ShoeEvent]) -> int:
    """How many physical cards these events stand for, burns and unread cards included."""
    return sum(isinstance(event, (CardRead, Unread)) for event in events)
