"""What the operator said about a planned shoe's cards and checks, as it stands in the journal."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from shoecert.runs.checklist.answers import SOURCE, Answer
from shoecert_drivers.journal import Chunk, JournalWriter, Mark, read_journal
from shoecert_engine.cards import Card, same_card

STACK = "stack"
"""The journal source for the answers on cards."""
CHECK = "check"


class Mismatch(BaseModel):
    round: str
    position: int
    """In the round's packet, from 1."""
    planned: Card
    read: Card
    physical: Card | None = None
    """What the operator says the card is."""
    number: int | None = None
    """Among the questions on cards, from 0. A later answer with the same number corrects this one."""

    @property
    def reader_failed(self) -> bool:
        return self.physical is not None and not same_card(self.physical, self.read)


CheckKey = tuple[str, int, int]


class CheckAnswer(BaseModel):
    round: str
    attempt: int
    """Which deal of that packet, from 1."""
    check: int
    """Its place among the round's checks, from 1."""
    answer: Answer
    note: str = ""

    @property
    def key(self) -> CheckKey:
        return self.round, self.attempt, self.check


@dataclass
class Answers:
    """Of each question's answers, the last one stands."""

    cards: dict[int, list[Mismatch]] = field(default_factory=dict)
    checks: dict[CheckKey, list[CheckAnswer]] = field(default_factory=dict)

    @property
    def misreads(self) -> list[Mismatch]:
        return [said[-1] for said in list(self.cards.values()) if said[-1].reader_failed]

    def add(self, answer: Mismatch | CheckAnswer) -> None:
        if isinstance(answer, CheckAnswer):
            self.checks.setdefault(answer.key, []).append(answer)
        else:
            number = len(self.cards) if answer.number is None else answer.number
            self.cards.setdefault(number, []).append(answer.model_copy(update={"number": number}))

    def record(self, journal: JournalWriter, answer: Mismatch | CheckAnswer) -> None:
        if isinstance(answer, CheckAnswer):
            journal.mark(SOURCE, CHECK, answer.model_dump_json())
        else:
            journal.write(STACK, answer.model_dump_json().encode())
        self.add(answer)


def read_answers(path: Path) -> Answers:
    answers = Answers()
    for entry in read_journal(path):
        if isinstance(entry, Chunk) and entry.source == STACK:
            answers.add(Mismatch.model_validate_json(entry.data))
        elif isinstance(entry, Mark) and (entry.source, entry.kind) == (SOURCE, CHECK):
            answers.add(CheckAnswer.model_validate_json(entry.text))
    return answers
