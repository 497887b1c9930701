"""Finds a finding's card in the shoe's capture."""

from collections.abc import Iterable
from typing import NamedTuple

from shoecert.core.result import Finding
from shoecert.runs.kind import StoredRun
from shoecert_drivers.shoes.captures import locate_cards
from shoecert_engine.errors import InputError


class CapturePosition(NamedTuple):
    card: int
    """Counted from 1 at the start of the capture, with burns."""
    file: str
    offset: int | None
    """The bytes that the shoe had sent when the card was complete. None if the capture ends before it."""


def places_in_capture(run: StoredRun, findings: Iterable[Finding]) -> dict[int, CapturePosition]:
    """By `Finding.card_number`."""
    numbers = sorted({finding.card_number for finding in findings if finding.card_number})
    if not numbers or (captured := run.kind.captured) is None:
        return {}
    # The judge never sees the cards before the window, so it counts from the window's first.
    skipped = (captured.window.from_card or 1) - 1
    capture = captured.shoe
    try:
        protocol = capture.load_protocol(run.path)
        offsets = locate_cards(run.path / capture.file, protocol, (number + skipped for number in numbers))
    except InputError:
        offsets = {}
    return {n: CapturePosition(n + skipped, capture.file, offsets.get(n + skipped)) for n in numbers}
