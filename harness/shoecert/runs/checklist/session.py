"""Takes an operator through a checklist, and journals each answer as it is given."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from shoecert.core.events import YES_OR_NO, Ask, Emit, EndOfInput, Event, Note, Question, agrees
from shoecert.core.profile import Profile
from shoecert.core.result import Finding
from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.manifest import sha256
from shoecert.scenarios.checklist.items import Item
from shoecert_drivers.interrupts import terminated
from shoecert_drivers.journal import JournalWriter
from shoecert_engine.errors import InputError

from .answers import SHOWN, SOURCE, Answers, Attachment, Entry
from .judging import findings_of


@dataclass(frozen=True)
class Started(Event):
    """`answers` goes on changing as they are given."""

    profile: Profile
    folder: Path
    items: Sequence[Item]
    answers: Answers


@dataclass(frozen=True)
class ItemDue(Event):
    number: int
    of: int
    item: Item

    @property
    def title(self) -> str:
        return f"Item {self.number} of {self.of}: {self.item.name} ({', '.join(self.item.clauses)})"

    def rows(self) -> Iterator[tuple[str, str, bool]]:
        """Each line's step number, its words, and whether it is a check."""
        place = 0
        for line in self.item.lines:
            place += line.step is not None
            is_check = line.role == "check"
            yield f"{place}." if line.step else "", "CHECK " * is_check + line.text, is_check

    def __str__(self) -> str:
        return "\n".join([self.title, *(f"{step} {words}".strip() for step, words, _ in self.rows())])


@dataclass(frozen=True)
class AnsweredNo(Event):
    findings: Sequence[Finding]


class ListAsked(Event):
    """The operator is to see every item with its answer."""


class ReviewDue(Event):
    """Before the run is sealed, the operator is to see the answers that stand in the way of a PASS."""


class HelpAsked(Event):
    """The operator is to see what they can type."""


CONFIRM_NO = "This counts against the table. Did you follow the steps exactly?"
WHAT_HAPPENED = Question("What did the table do?", "Enter for no note:", {"": "No note"}, "text")
_SCREENSHOT = Question("Screenshot to attach?", "Enter for none:", {"": "None"}, "file")
_MOST_MISSES = 20


class Session:
    def __init__(
        self,
        items: Sequence[Item],
        profile: Profile,
        answers: Answers,
        journal: JournalWriter,
        folder: EvidenceFolder,
        emit: Emit,
        ask: Ask,
        *,
        piped: bool = False,
    ) -> None:
        """A script that pipes its answers in is not asked to confirm one."""
        self._items, self._profile, self._answers = items, profile, answers
        self._journal, self._folder, self._ask = journal, folder, ask
        self._emit, self._piped = emit, piped
        self._end = len(items) + 1
        self._visited: list[int] = []
        """The items that were left, for `back`."""

    def run(self) -> None:
        """Returns when the run is to be sealed. Ctrl-C raises KeyboardInterrupt, so that it can be resumed."""
        try:
            self._emit(Started(self._profile, self._folder.path, self._items, self._answers))
            number: int | None = self._next_open(0)
            while number is not None:
                number = self._visit(number)
        except KeyboardInterrupt as stop:
            if not (isinstance(stop, EndOfInput) or terminated.is_set()):
                raise

    def _next_open(self, after: int) -> int:
        numbers = [*range(after + 1, self._end), *range(1, after)]
        return next((each for each in numbers if not self._answers.by_item[each].answer), self._end)

    def _visit(self, number: int) -> int | None:
        if number == self._end:
            self._emit(ListAsked() if self._piped else ReviewDue())
            items = {str(place): item.name for place, item in enumerate(self._items, 1)}
            hint = "y, list, or an item's number to correct it:"
            question = Question("Finish and give the verdict?", hint, {"y": "Finish"} | items)
        else:
            due = ItemDue(number, len(self._items), self._items[number - 1])
            self._emit(due)
            self._journal.mark(SOURCE, SHOWN, str(due))
            choices = YES_OR_NO | {"s": "Skip"} | ({"back": "Back"} if number > 1 or self._visited else {})
            question = Question(
                f"{number}/{due.of} All as written?", "y, n, s(kip), ? for more:", choices, "remarks"
            )
        # Endless input that is no answer must not keep the run from its verdict.
        for _ in range(_MOST_MISSES if self._piped else 10**9):
            try:
                word, _, rest = self._ask(question).partition(" ")
                if word.lower() in ("q", "quit") and not rest:
                    if self._sure():
                        return None
                elif number == self._end and word.lower() in ("y", "yes"):
                    return None
                elif (goal := self._obey(number, word.lower(), rest.strip())) is not None:
                    return goal
            except InputError as error:
                self._emit(Note(f"Not taken: {error}."))
        return None

    def _obey(self, number: int, word: str, rest: str) -> int | None:
        """The item to go to, or None to stay."""
        if word in ("b", "back") and not rest:
            return self._visited.pop() if self._visited else max(number - 1, 1)
        if word in ("g", "go", "b", "back") or (word.isdecimal() and not rest):
            goal = _numbers(rest or word, len(self._items), "an item")[0]
            self._visited.append(number)
            return goal
        if word in ("l", "list"):
            self._emit(ListAsked())
        elif word in ("?", "h", "help"):
            self._emit(HelpAsked())
        elif number == self._end:
            raise InputError("type y to finish, or the number of an item")
        elif word == "note":
            self._note(number, rest or self._ask("Note:"))
        elif word in ("a", "attach"):
            self._attach(number, rest or self._ask("File:"))
        elif word or not self._answers.by_item[number].answer:
            if not self._answer(number, word, rest):
                return number
            self._visited.append(number)
            return self._next_open(number)
        else:
            return self._next_open(number)
        return None

    def _answer(self, number: int, word: str, rest: str) -> bool:
        """Whether it stands."""
        if word in ("y", "yes") and not rest:
            self._record(Entry(item=number, answer="yes"))
        elif word in ("s", "skip"):
            self._record(Entry(item=number, answer="skip", note=rest or None))
        elif word in ("n", "no"):
            return self._deny(number, rest)
        else:
            raise InputError("type y, n or s, or ? for help")
        return True

    def _deny(self, number: int, typed: str) -> bool:
        item = self._items[number - 1]
        most = len(item.steps)
        steps = _numbers(typed, most, "a step") if typed else [1] if most == 1 else None
        if not (self._piped or agrees(self._ask, CONFIRM_NO)):
            self._emit(Note("Not kept. Do the item again."))
            return False
        self._record(Entry(item=number, answer="no", steps=steps))

        def name_steps(text: str) -> None:
            self._record(Entry(item=number, steps=_numbers(text, most, "a step")))

        if steps is None:
            choices = {str(step): f"Step {step}" for step in range(1, most + 1)} | {"": "I cannot say"}
            hint = f"1-{most}, or Enter if you cannot say:"
            self._follow_up(Question("Which step went wrong?", hint, choices), name_steps)
        self._follow_up(WHAT_HAPPENED, lambda text: self._note(number, text))
        self._follow_up(_SCREENSHOT, lambda text: self._attach(number, text))
        self._emit(AnsweredNo(list(findings_of(item, self._answers.by_item[number], self._profile))))
        return True

    def _follow_up(self, question: str, take: Callable[[str], None]) -> None:
        for _ in range(_MOST_MISSES):
            try:
                if text := self._ask(question):
                    take(text)
                return
            except InputError as error:
                self._emit(Note(f"Not taken: {error}."))

    def _note(self, number: int, text: str) -> None:
        if text:
            self._record(Entry(item=number, note=text))
            self._emit(Note(f"Noted on item {number}."))

    def _attach(self, number: int, typed: str) -> None:
        if not typed:
            return
        try:
            copy = self._folder.take(_typed_file(typed), "the attachment")
        except OSError as error:
            raise InputError(f"{typed[:200]} cannot be copied ({error.strerror})") from None
        attachment = Attachment(file=self._folder.relative(copy), sha256=sha256(copy))
        self._record(Entry(item=number, attachment=attachment))
        self._emit(Note(f"Attached to item {number} as {attachment.file}."))

    def _sure(self) -> bool:
        question = (
            "Unanswered items will count as not run, and cannot be done later in this folder. End? y/n:"
        )
        return self._next_open(0) == self._end or self._ask(question).lower() in ("y", "yes")

    def _record(self, entry: Entry) -> None:
        self._answers.record(self._journal, entry)


def _numbers(text: str, most: int, what: str) -> list[int]:
    known = {str(number): number for number in range(1, most + 1)}
    words = text.replace(",", " ").split()
    if not words or not known.keys() >= set(words):
        raise InputError(f"give only the number of {what}, from 1 to {most}")
    return [known[word] for word in words]


def _typed_file(typed: str) -> Path:
    """A file that is dragged into a terminal arrives quoted, escaped or as a URL."""
    bare = typed.strip("\"'")
    url = re.sub(r"^file://(?:/(?=[A-Za-z]:))?", "", unquote(bare))
    for spelling in (typed, bare, re.sub(r"\\(.)", r"\1", bare), url):
        path = Path.home() / spelling[2:] if spelling[:2] in ("~/", "~\\") else Path(spelling)
        if path.is_file():
            return path
    raise InputError(f"there is no file {bare[:200]}: check the path, or drag the file into this window")
