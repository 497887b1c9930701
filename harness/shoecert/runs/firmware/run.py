"""Runs the firmware scenarios on a shoe, or on the emulator."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from shoecert.core.events import Ask, Emit, Note
from shoecert.core.result import Input
from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.shoe_input import ShoeSource, describe_shoe
from shoecert.runs.feature_copies import take_features
from shoecert.runs.kind import Finished
from shoecert.scenarios.bridge import Case, run_cases
from shoecert.scenarios.features import built_in_firmware_features
from shoecert.scenarios.firmware.checks import Action
from shoecert.scenarios.firmware.forms import Check
from shoecert.scenarios.firmware.selection import Planned, plan, select
from shoecert_drivers.journal import GAP, JournalWriter
from shoecert_drivers.shoes.captures import SHOE
from shoecert_drivers.shoes.detect import diagnose
from shoecert_drivers.shoes.listener import ShoeListener
from shoecert_drivers.shoes.protocols import ShoeProtocol, load_protocol, protocol_names
from shoecert_drivers.shoes.sources import is_live
from shoecert_engine.errors import InputError

from .judging import FirmwareRun, Judged, judge_firmware, judge_scenario
from .operators import CountingShoe, EmulatedOperator, Operator, PromptedOperator
from .record import AS_ASKED, BEGIN, DONE, MISTAKE, SKIPPED, note, note_trial, read_record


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

    def _test_step(self, planned: Planned, place: int) -> None:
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
            self._listener.read_to_pause()
        if isinstance(step, Action):
            note(self._journal, planned.number, place, BEGIN, planned.scenario.steps[place].text)
            if not self._listener.connected:
                self._journal.mark(SHOE, GAP, "the link to the shoe went down before the step")
            done = self._perform(step)
            self._listener.read_to_pause()
            note(self._journal, planned.number, place, DONE if done else SKIPPED)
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

    def _perform(self, action: Action) -> bool:
        answering = self._listener.answering
        if action.trial is None or answering is None:
            return self._operator.perform(action)
        answering.trial, answering.tried_on = action.trial, b""
        done = self._operator.perform(action)
        answering.trial = None
        note_trial(self._journal, action.trial, answering.tried_on)
        return done

    def _judge(self, planned: Planned, place: int) -> Judged:
        return judge_scenario(planned, read_record(self._path)[planned.number], self._protocol, place + 1)


EMULATOR = "emulator"
_EMULATED = Input(role="operator", name="played by the emulator", transport="in process", declared="emulator")
_PROMPTED = Input(role="operator", name="prompted", transport="terminal")


def run_firmware(
    folder: EvidenceFolder,
    shoe: ShoeSource,
    features: Sequence[Path] = (),
    tags: str | None = None,
    faults: Sequence[str] = (),
    *,
    emit: Emit,
    ask: Ask | None,
) -> Finished:
    """With no `ask`, nobody is there to draw cards through a real shoe."""
    protocol = _protocol(shoe, faults)
    paths = features or built_in_firmware_features()
    select(paths, tags)  # So that a fault is reported in the user's file, and not in its copy.
    copies = [take_features(folder, path) for path in paths]
    planned = plan(select(copies, tags), protocol, answered=not shoe.listen_only)
    with ExitStack() as stack:
        emulator = None
        if shoe.source == EMULATOR:
            # On a tap another computer answers the shoe, so there the emulator waits for no answer.
            spoken = replace(protocol, host=None) if shoe.listen_only else protocol
            emulator = stack.enter_context(CountingShoe(spoken, "auto", faults=faults))
            shoe = replace(shoe, source=emulator.source, declared="emulator", options=protocol.options)
        path = folder.new_input("firmware.journal")
        listener = stack.enter_context(shoe.listener(protocol))
        header = listener.metadata(shoe.declared or "undeclared")
        journal = listener.journal = stack.enter_context(JournalWriter.create(path, header))
        capture = describe_shoe(shoe, path, folder)
        operator: Operator | None = None
        if emulator:
            operator = EmulatedOperator(listener, protocol, emulator)
        elif ask:
            operator = PromptedOperator(listener, protocol, emit, ask)
        if operator:
            Session(planned, protocol, listener, operator, journal, path, emit).run()
        listener.finish("the scenarios ended")
    run = FirmwareRun(
        features=[folder.relative(copy) for copy in copies],
        tags=tags,
        shoe=capture,
        operator=(_EMULATED if emulator else _PROMPTED) if operator else None,
        faults=list(faults),
    )
    return Finished(run, judge_firmware(run, folder.base, folder.findings_file))


def _protocol(shoe: ShoeSource, faults: Sequence[str]) -> ShoeProtocol:
    if not shoe.protocol:
        raise InputError(f"--shoe needs --protocol: one of {', '.join(protocol_names())}")
    if shoe.source == EMULATOR:
        if shoe.declared == "hardware":
            raise InputError("the emulator cannot be declared hardware: leave out --declare")
        own_tags = {"map": EMULATOR} if shoe.protocol.lower() == "rfid" else {}
        return load_protocol(shoe.protocol, {**own_tags, **shoe.options})
    if faults:
        raise InputError("--fault is for the emulator: use --shoe emulator, or leave it out")
    if not is_live(shoe.source) and Path(shoe.source).exists():
        raise InputError(
            f"{shoe.source} is a file, and the firmware scenarios need a shoe to draw from: "
            "name its port, or check a capture with shoecert shoe test"
        )
    return load_protocol(shoe.protocol, shoe.options)
