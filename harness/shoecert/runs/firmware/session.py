"""Takes an operator through the steps, and notes each boundary and answer in the journal."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pytest

from shoecert.core.events import Emit, Note
from shoecert.scenarios.bridge import Case, run_cases
from shoecert.scenarios.firmware.actions import Action
from shoecert.scenarios.firmware.forms import Check
from shoecert.scenarios.firmware.selection import Planned
from shoecert_drivers.journal import GAP, JournalWriter
from shoecert_drivers.shoes.captures import SHOE
from shoecert_drivers.shoes.detect import diagnose
from shoecert_drivers.shoes.listener import ShoeListener
from shoecert_drivers.shoes.protocols import ShoeProtocol

from .judging import Judged, judge_scenario
from .operators import Operator
from .record import AS_ASKED, BEGIN, DONE, MISTAKE, SKIPPED, note, read_record


class Session:
    def __init__(
        self,
        planned: Sequence[Planned],
        protocol: ShoeProtocol,
        listener: ShoeListener,
        operator: Operator,
        journal: JournalWriter,
        path: Path,
        emit: Emit,
    ) -> None:
        self.planned = [each for each in planned if not each.not_applicable]
        self._protocol, self._listener, self._operator = protocol, listener, operator
        self._journal, self._path, self._emit = journal, path, emit
        self._not_understood = False

    def run(self) -> None:
        """Through pytest-bdd. The outcomes are not taken from it: they are judged afterwards, from the journal."""
        run_cases([Case(each.scenario, partial(self._test_step, each)) for each in self.planned])

    def _test_step(self, planned: Planned, place: int, _text: str) -> None:
        judged = self.step(planned, place)
        if judged.status == "failed":
            pytest.fail(judged.message, pytrace=False)
        if judged.status != "passed":
            pytest.skip(judged.message)

    def step(self, planned: Planned, place: int) -> Judged:
        """Do one step, and say how the scenario stands after it."""
        operator, step = self._operator, planned.steps[place]
        if self._not_understood or operator.gone:
            return Judged("not_run", "the run has ended")
        if place == 0:
            count = f"{self.planned.index(planned) + 1} of {len(self.planned)}"
            self._emit(
                Note(f"{count}: {planned.scenario.name} ({', '.join(planned.scenario.clauses)})", "heading")
            )
            self._listener.poll(0)
        if isinstance(step, Action):
            note(self._journal, planned.number, place, BEGIN, planned.scenario.steps[place].text)
            if not self._listener.connected:
                self._journal.mark(SHOE, GAP, "the link to the shoe went down before the step")
            note(self._journal, planned.number, place, DONE if operator.perform(step) else SKIPPED)
        judged = self._judge(planned, place)
        if isinstance(step, Check) and judged.status != "passed":
            if wrong := diagnose(self._path, self._protocol):
                self._not_understood, judged = True, Judged("not_run", wrong.rstrip("."))
            elif judged.status == "not_run" and judged.breach:
                if (answer := operator.did_as_asked(judged.breach.message)) is not None:
                    note(self._journal, planned.number, place, AS_ASKED if answer else MISTAKE)
                judged = self._judge(planned, place)
        if judged.status != "passed" or place == len(planned.steps) - 1:
            outcome = judged.status.replace("_", " ").capitalize()
            self._emit(Note(f"{outcome}: {judged.message}." if judged.message else f"{outcome}."))
        return judged

    def _judge(self, planned: Planned, place: int) -> Judged:
        return judge_scenario(planned, read_record(self._path)[planned.number], self._protocol, place + 1)
