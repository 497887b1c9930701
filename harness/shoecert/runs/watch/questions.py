"""Asks the operator of a planned shoe about its cards, checks and typed rounds, and lets them correct an answer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from shoecert.core.events import YES_OR_NO, Ask, Emit, Event, Note, Question, agrees
from shoecert.core.profile import Profile
from shoecert.runs.checklist.answers import Answer
from shoecert.runs.checklist.session import CONFIRM_NO, WHAT_HAPPENED
from shoecert.scenarios.planning.model import PlannedCheck
from shoecert_drivers.journal import JournalWriter
from shoecert_engine.cards import parse_card
from shoecert_engine.errors import InputError

from .answers import Answers, CheckAnswer, Mismatch
from .deviations import Attempt
from .guide import Guide, Upcoming
from .matching import typed_id
from .typed_rounds import OtherPacket, RoundForm

_ANSWERS: dict[str, Answer] = {"y": "yes", "yes": "yes", "n": "no", "no": "no", "s": "skip", "skip": "skip"}
_WHICH_CARD = Question(
    "Look at the card itself. What is it?", "(Enter if you cannot tell)", {"": "I cannot tell"}, "text"
)
_DID_IT_HOLD = Question(
    "Did it hold?",
    "y, n, s (not tried), or review:",
    YES_OR_NO | {"s": "Not tried", "review": "Review answers"},
)


@dataclass(frozen=True)
class CheckDue(Event):
    round: str
    number: int
    check: PlannedCheck


@dataclass(frozen=True)
class Review(Event):
    """Answers that may be corrected, each with its number, out of `total`."""

    lines: Sequence[tuple[int, str]]
    total: int


class _Given(NamedTuple):
    text: str
    is_plain: bool
    """It counts against nobody, and leaves nothing unchecked."""
    ask_again: Callable[[], object]


class Questions:
    def __init__(
        self,
        guide: Guide,
        profile: Profile,
        answers: Answers,
        journal: JournalWriter,
        emit: Emit,
        ask: Ask | None,
        retyped: Callable[[Attempt, dict[str, Any]], object],
    ) -> None:
        """With no `ask`, nobody is there. `retyped` is given the corrected record of a typed round."""
        self._guide, self._profile, self._answers, self._journal = guide, profile, answers, journal
        self._emit, self._asker, self._retyped = emit, ask, retyped
        self.typed: dict[str, dict[str, Any]] = {}
        """The typed records, by id."""
        self._attempts_asked = 0
        self._reviewing = False

    def _ask(self, question: str) -> str:
        """`review` may be typed at any question."""
        assert self._asker is not None
        while (answer := self._asker(question)).lower() == "review" and not self._reviewing:
            self._review("Carry on?", every=True)
        return answer

    def _say(self, line: str) -> None:
        self._emit(Note(line))

    def raise_open(self) -> bool:
        """Whether there were any."""
        raised = False
        for mismatch in self._guide.wrong_cards():
            self._wrong_card(mismatch)
            raised = True
        while self._asker and self._attempts_asked < len(self._guide.attempts):
            raised |= self._checks_of(self._guide.attempts[self._attempts_asked])
            self._attempts_asked += 1
        return raised

    def _wrong_card(self, mismatch: Mismatch) -> None:
        answer = self._identify(mismatch.model_copy(update={"number": len(self._answers.cards)}))
        outcome = "The reader misread it, and fails." if answer.reader_failed else "That is not as planned."
        self._emit(Note(f"{outcome} {self._guide.recovery(mismatch.round)}", "alert"))

    def _identify(self, mismatch: Mismatch) -> Mismatch:
        where = f"Packet {mismatch.round}, card {mismatch.position}"
        self._emit(
            Note(f"{where}: the shoe read {mismatch.read}, and the plan has {mismatch.planned}.", "alert")
        )
        answer = unknown = mismatch.model_copy(update={"physical": None})
        while self._asker and (typed := self._ask(_WHICH_CARD)):
            try:
                answer = mismatch.model_copy(update={"physical": parse_card(typed)})
            except InputError as error:
                self._say(f"Not taken: {error}.")
                continue
            question = f"This fails the reader. Is card {mismatch.position} really {answer.physical}?"
            if not answer.reader_failed or agrees(self._ask, question):
                break
            answer = unknown
        self._answers.record(self._journal, answer)
        return answer

    def _checks_of(self, attempt: Attempt) -> bool:
        name, raised = attempt.planned.round, False
        for number, check in enumerate(attempt.planned.checks, 1):
            if (name, attempt.number, number) in self._answers.checks:
                continue
            if attempt.bears_out(check, "no", self._guide.plan):
                self._check(attempt, number)
                raised = True
            else:
                self._say(f"CHECK {number} of round {name} is not asked: the round strayed before its turn.")
        return raised

    def _check(self, attempt: Attempt, number: int) -> None:
        name, answer = attempt.planned.round, None
        self._emit(CheckDue(name, number, attempt.planned.checks[number - 1]))
        while answer is None:
            answer = _ANSWERS.get(self._ask(_DID_IT_HOLD).lower())
            if answer == "no" and not agrees(self._ask, CONFIRM_NO):
                answer = None
        given = CheckAnswer(round=name, attempt=attempt.number, check=number, answer=answer)
        self._answers.record(self._journal, given)
        if answer == "no" and (note := self._ask(WHAT_HAPPENED)):
            self._answers.record(self._journal, given.model_copy(update={"note": note}))

    def type_round(self, due: Upcoming, shown: Callable[[], Upcoming | None]) -> dict[str, Any]:
        """The record of the round that was played. `shown` gives the one that the shoe shows by now."""

        def ask(question: str) -> str:
            answer = self._ask(question)
            if (now := shown()) and now.planned is not due.planned and now.instead_of:
                raise OtherPacket(now.planned.round)
            return answer

        name = due.planned.round
        asker: Ask = ask
        while True:
            form = self._form(name, asker)
            try:
                if name != due.planned.round and not self._was_played_as(name):
                    record = form.give_up(f"the seats played round {due.planned.round} on packet {name}")
                else:
                    record = form.fill()
            except OtherPacket as other:
                if other.name in self._guide.rounds:
                    name, asker = other.name, self._ask
                else:
                    self._say(f"Not taken: the plan has no packet {other.name[:24]}.")
            else:
                self.typed[record["round"]] = record
                return record

    def _was_played_as(self, name: str) -> bool:
        self._emit(Note(f"That was packet {name}. What you typed of this round is not kept.", "alert"))
        return agrees(self._ask, f"Were the seats, stakes and decisions those of round {name}?")

    def _form(self, name: str, ask: Ask, attempt: int | None = None) -> RoundForm:
        attempt = attempt or 1 + sum(each.planned.round == name for each in self._guide.attempts)
        planned, read = self._guide.rounds[name], self._guide.stack.read
        return RoundForm(
            planned,
            self._profile,
            self._journal,
            ask,
            self._say,
            typed_id(name, attempt),
            lambda: read.get(name, ()),
        )

    def _retype(self, attempt: Attempt) -> None:
        form = self._form(attempt.planned.round, self._ask, attempt.number)
        try:
            self.typed[attempt.record.round] = record = form.amend(self.typed[attempt.record.round])
        except OtherPacket:
            self._say("Not taken: type `skip` for a round that was dealt from another packet.")
        else:
            self._retyped(attempt, record)

    def last_review(self, *, may_deal: bool) -> None:
        """Before the run is sealed. If the operator asks for a packet again, the guide has it to come."""
        if self._asker and (any(self._given()) or (may_deal and self._guide.strayed)):
            # Ctrl-C in this review ends the run, and does not bring another.
            with suppress(KeyboardInterrupt):
                self._review("Finish and give the verdict?", may_deal=may_deal)

    def _review(self, question: str, *, every: bool = False, may_deal: bool = False) -> None:
        self._reviewing = True
        try:
            while True:
                given = dict(enumerate(self._given(), 1))
                lines = [(number, each.text) for number, each in given.items() if every or not each.is_plain]
                self._emit(Review(lines, len(given)))
                if strayed := self._guide.strayed if may_deal else []:
                    advice = f"To restack one and deal it again, type `deal {strayed[0]}`."
                    self._say(f"Packets that did not go as planned: {', '.join(strayed)}. {advice}")
                hint = "y, list, or an answer's number to correct it:" if given else "y:"
                choices = {"y": "Yes"} | {f"deal {name}": f"Deal packet {name} again" for name in strayed}
                choices |= {str(number): each.text for number, each in given.items()}
                word, _, rest = self._ask(Question(question, hint, choices)).partition(" ")
                every = word.lower() in ("l", "list")
                if word.lower() in ("y", "yes"):
                    return
                if may_deal and word.lower() == "deal" and rest.strip() in self._guide.rounds:
                    self._guide.deal_again(rest.strip())
                    return
                if chosen := {str(number): each for number, each in given.items()}.get(word):
                    chosen.ask_again()
        finally:
            self._reviewing = False

    def _given(self) -> Iterator[_Given]:
        for attempt in self._guide.attempts:
            name, record = attempt.planned.round, attempt.record
            if record.round in self.typed:
                text = f"Round {record.round} as typed: {attempt.status}"
                yield _Given(text, attempt.status == "passed", partial(self._retype, attempt))
            for number, check in enumerate(attempt.planned.checks, 1):
                if said := self._answers.checks.get((name, attempt.number, number)):
                    text = f"Round {name}, {check.name}: {said[-1].answer}"
                    yield _Given(text, said[-1].answer == "yes", partial(self._check, attempt, number))
        for *_, last in self._answers.cards.values():
            text = f"Packet {last.round}, card {last.position}, read as {last.read}: {last.physical or 'not known'}"
            yield _Given(text, False, partial(self._identify, last))
