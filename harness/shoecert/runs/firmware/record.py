"""The operator's part of the journal, and the shoe's bytes cut at its step boundaries."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from shoecert_drivers import journal
from shoecert_drivers.shoes.captures import HOST, SHOE

OPERATOR = "operator"
BEGIN, DONE, SKIPPED, AS_ASKED, MISTAKE = "begin", "done", "skipped", "as-asked", "slip"


@dataclass
class Recorded:
    """One scenario. Steps are counted from 0."""

    data: dict[int, bytes] = field(default_factory=dict)
    answers: dict[int, str] = field(default_factory=dict)
    lost: dict[int, str] = field(default_factory=dict)
    """Why bytes of a step may be missing."""
    tried_on: dict[int, bytes] = field(default_factory=dict)
    """The message that the host refused, or left unacknowledged, on purpose."""


def note(writer: journal.JournalWriter, scenario: int, step: int, what: str, text: str = "") -> None:
    writer.mark(OPERATOR, journal.NOTE, f"{scenario} {step} {what} {text}".strip())


def note_trial(writer: journal.JournalWriter, trial: str, message: bytes) -> None:
    writer.mark(HOST, journal.NOTE, f"{trial} {message.hex()}".strip())


def read_record(path: Path) -> dict[int, Recorded]:
    """By scenario number. Bytes from outside any step are under 0."""
    record: dict[int, Recorded] = defaultdict(Recorded)
    scenario = step = 0
    for entry in journal.read_journal(path):
        if isinstance(entry, journal.Chunk):
            if entry.source == SHOE:
                record[scenario].data[step] = record[scenario].data.get(step, b"") + entry.data
        elif entry.source == OPERATOR:
            match entry.text.split():
                case [number, place, what, *_] if number.isdecimal() and place.isdecimal():
                    record[int(number)].answers[int(place)] = what
                    scenario, step = (int(number), int(place)) if what == BEGIN else (0, 0)
        elif entry.source == HOST:
            record[scenario].tried_on[step] = bytes.fromhex(entry.text.partition(" ")[2])
        elif entry.kind not in (journal.NOTE, journal.END):
            record[scenario].lost.setdefault(step, entry.text or entry.kind)
    return record
