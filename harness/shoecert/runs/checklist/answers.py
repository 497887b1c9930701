"""What the operator said about each item of a checklist, as it stands in the journal."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from shoecert_drivers.journal import CUT, RESUME, JournalWriter, Mark, read_journal

SOURCE, ENTRY, SHOWN = "operator", "checklist", "shown"
PIPED, TABLET = "piped", "tablet"
"""Marks for where answers came from, if not from a terminal."""
Answer = Literal["yes", "no", "skip"]


class Attachment(BaseModel):
    file: str
    """Relative to the evidence folder."""
    sha256: str


class Entry(BaseModel):
    item: int
    """From 1."""
    answer: Answer | None = None
    steps: list[int] | None = None
    """The numbered steps that the last "no" is about."""
    note: str | None = None
    attachment: Attachment | None = None


@dataclass
class Said:
    answers: list[Answer] = field(default_factory=list)
    """The last one stands, and the others were corrected."""
    steps: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)

    @property
    def answer(self) -> Answer | None:
        return self.answers[-1] if self.answers else None


class Answers:
    def __init__(self) -> None:
        self.by_item: dict[int, Said] = defaultdict(Said)
        self.damaged: list[str] = []
        self.piped = self.on_tablet = False

    def add(self, entry: Entry) -> None:
        said = self.by_item[entry.item]
        if entry.answer:
            said.steps = []
            said.answers += [entry.answer] if entry.answer != said.answer else []
        said.steps = entry.steps or said.steps
        said.notes += [entry.note] if entry.note else []
        said.attachments += [entry.attachment] if entry.attachment else []

    def record(self, journal: JournalWriter, entry: Entry) -> None:
        journal.mark(SOURCE, ENTRY, entry.model_dump_json(exclude_none=True))
        self.add(entry)


def read_answers(path: Path) -> Answers:
    answers, after_cut = Answers(), False
    for mark in read_journal(path):
        if not isinstance(mark, Mark):
            continue
        if mark.kind == CUT:
            answers.damaged.append(mark.text)
        elif mark.kind == RESUME and after_cut:
            # Torn as the run was killed. The operator saw what stood on resuming.
            answers.damaged.pop()
        elif mark.kind == PIPED:
            answers.piped = True
        elif mark.kind == TABLET:
            answers.on_tablet = True
        elif mark.kind == ENTRY:
            try:
                answers.add(Entry.model_validate_json(mark.text))
            except ValidationError:
                answers.damaged.append(f"the entry of {mark.time} cannot be read")
        after_cut = mark.kind == CUT
    return answers
