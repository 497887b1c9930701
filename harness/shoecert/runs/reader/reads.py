"""A shoe's stream, sorted into the cards it read and the trouble on its link."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from shoecert.core.result import LinkError
from shoecert_drivers.shoes.events import (
    BAD_CHECKSUM,
    Alarm,
    CardRead,
    Gap,
    Noise,
    Restart,
    ShoeEvent,
    Unread,
)
from shoecert_engine.cards import Card

UNREAD = "??"


@dataclass
class Reads:
    cards: list[Card] = field(default_factory=list)
    link_errors: list[LinkError] = field(default_factory=list)

    @classmethod
    def of(cls, batches: Iterable[Sequence[ShoeEvent]]) -> "Reads":
        reads = cls()
        for batch in batches:
            for event in batch:
                if isinstance(event, CardRead | Unread):
                    reads.cards.append(event.card if isinstance(event, CardRead) else UNREAD)
                elif trouble := link_trouble(event):
                    reads._note(*trouble)
        return reads

    def cuts(self) -> set[int]:
        """After how many reads the link may have lost cards."""
        return {error.after_card for error in self.link_errors if error.kind != "alarm"}

    def _note(self, kind: str, text: str) -> None:
        error = LinkError(kind=kind, after_card=len(self.cards), text=text)
        last = self.link_errors[-1] if self.link_errors else None
        repeats = last is not None and (last.kind, last.after_card) == (kind, error.after_card)
        # Switching the shoe on is no fault.
        if not repeats and not (kind == "restart" and not self.cards):
            self.link_errors.append(error)


def link_trouble(event: ShoeEvent) -> tuple[str, str] | None:
    if isinstance(event, Gap):
        return "sequence gap" if event.sequence else "disconnect", event.reason
    if isinstance(event, Noise):
        if event.reason == BAD_CHECKSUM:
            return "bad checksum", "a message failed its checksum"
        return "noise", "bytes that formed no message"
    if isinstance(event, Restart):
        return "restart", "the shoe powered up again"
    return ("alarm", event.text) if isinstance(event, Alarm) else None
