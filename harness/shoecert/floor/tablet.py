"""A session as the operator's tablet sees it. All its state is here, so a reload of the page loses nothing."""

import secrets
import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from shoecert.core.events import EndOfInput, Event, Note, Question
from shoecert.core.result import Result
from shoecert.judge.verdict import PASSED
from shoecert.runs.checklist import session as checklist
from shoecert.runs.reader.drawing import DrawingEnded
from shoecert.runs.watch import run as watch
from shoecert.runs.watch.live import News
from shoecert.runs.watch.questions import CheckDue, Review
from shoecert_drivers.shoes.events import CardRead, ShoeEvent, count_cards
from shoecert_drivers.text import printable
from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError

from .data import Kind
from .holding import is_over

ABANDONED_SECONDS = 30 * 60
"""A session that holds a table's links ends if a question waits this long."""
LONGEST_ANSWER = 2000
_NOTES_SHOWN, _SECONDS_TO_THE_NEXT_STEP = 6, 3.0


class StaleAnswer(InputError):
    """It was meant for a step that is over, as when a button is pressed twice."""


@dataclass(frozen=True)
class DeckDue(Event):
    """The deck is to be sorted and loaded."""

    cards: Sequence[Card]


@dataclass(frozen=True)
class DrawingDue(Event):
    cards: int


@dataclass
class Session:
    kind: Kind
    changed: Callable[[], object]
    fields: dict[str, str] = field(default_factory=dict)
    """What the operator gave at the start."""
    resumes: Path | None = None
    id: str = field(default_factory=secrets.token_hex)
    step: str = field(default_factory=secrets.token_hex)
    """Names the question that waits, so that an answer cannot fall on the next."""
    question: Question | None = None
    showing: Event | None = None
    screens: int = 0
    """How many it has shown."""
    notes: deque[Note] = field(default_factory=lambda: deque(maxlen=_NOTES_SHOWN))
    begun: checklist.Started | watch.Started | None = None
    cards_out: int = 0
    result: Result | None = None
    run: str | None = None
    problem: str | None = None
    is_over: bool = False
    is_ending: bool = False
    cards_read: list[Card] = field(default_factory=list, repr=False)
    """In a shoe check. They are never shown."""
    _answer: str | None = None
    _before_review: Event | None = None
    _is_muted: bool = False
    _turn: threading.Condition = field(default_factory=threading.Condition)

    def __call__(self, event: Event) -> None:
        match event:
            case checklist.Started() | watch.Started():
                self.begun, self._is_muted = event, False
            case watch.Resuming():
                self._is_muted = True
            case DrawingDue():
                # What is said in the drawing names the cards as they are read, and the shoe might be in play.
                self.showing, self._is_muted = event, True
            case DrawingEnded():
                self.showing, self._is_muted = None, False
            case (
                DeckDue()
                | checklist.ItemDue()
                | checklist.ReviewDue()
                | watch.RoundDue()
                | CheckDue()
                | Review()
            ):
                if isinstance(event, Review):
                    self._before_review = self._before_review or self.showing
                self.showing = event
                self.screens += 1
            case checklist.AnsweredNo(findings):
                self.notes.extend(Note(f"Kept as a finding: {each.message}", "alert") for each in findings)
            case News(verdict, status, lines) if not self._is_muted:
                self.notes.clear()
                said = lines if is_over(verdict.entry, status) else ()
                name = f"Round {verdict.entry.round}" if verdict.entry.round else "A record"
                self.notes.append(
                    Note(" ".join([f"{name}: {status}.", *said]), "plain" if status == PASSED else "alert")
                )
            case Note() if not self._is_muted:
                self.notes.append(event)
            case _:
                return
        self.changed()

    def hear(self, events: Sequence[ShoeEvent]) -> None:
        self.cards_out += count_cards(events)
        self.cards_read += [each.card for each in events if isinstance(each, CardRead)][
            : 1000 - len(self.cards_read)
        ]
        self.changed()

    def ask(self, question: str) -> str:
        assert isinstance(question, Question)
        patience = None if self.kind == "checklist" else ABANDONED_SECONDS
        with self._turn:
            self.question, self.step = question, secrets.token_hex(8)
            self._turn.notify_all()
            self.changed()
            self._turn.wait_for(lambda: self._answer is not None or self.is_ending, patience)
            answer, self._answer, self.question = self._answer, None, None
        if isinstance(self.showing, Review) and answer == "y":
            # The question that the review broke into is asked again, with no event to say what it is about.
            self.showing, self._before_review = self._before_review, None
        self.changed()
        if answer is None:
            self.is_ending = True
            raise EndOfInput
        return answer

    def choose(self, step: str, choice: str) -> None:
        self._give(step, lambda asked: choice if choice in asked.choices else None)

    def write(self, step: str, text: str) -> None:
        """Typed text is never taken for a command, which could name a file on this machine."""
        text = printable(" ".join(text.split()))
        if not 0 < len(text) <= LONGEST_ANSWER:
            raise InputError(f"write from 1 to {LONGEST_ANSWER:,} characters")
        self._give(step, lambda asked: {"text": text, "remarks": f"note {text}"}.get(asked.takes or ""))

    def attach(self, step: str, file: Path) -> None:
        """Returns once the file is copied into the evidence."""
        self._give(
            step, lambda asked: {"file": str(file), "remarks": f"attach {file}"}.get(asked.takes or ""), None
        )

    def _give(
        self,
        step: str,
        answer_to: Callable[[Question], str | None],
        wait: float | None = _SECONDS_TO_THE_NEXT_STEP,
    ) -> None:
        with self._turn:
            if self.question is None or step != self.step or self._answer is not None:
                raise StaleAnswer("that step is over, and the answer was not taken: this is the present one")
            if (answer := answer_to(self.question)) is None:
                raise InputError("that is no answer to this question")
            self._answer = answer
            self.notes.clear()
            self._turn.notify_all()
            if self.kind == "checklist":
                self._turn.wait_for(lambda: self.step != step or self.is_over, wait)
            else:
                self._turn.wait_for(lambda: self.step != step or self.is_over, 0.2)

    def end(self) -> None:
        """With a verdict on what was seen."""
        with self._turn:
            self.is_ending = True
            self._turn.notify_all()
        self.changed()

    def finish(self) -> None:
        with self._turn:
            self.is_over, self.showing = True, None
            self._turn.notify_all()
        self.changed()
