"""The operator's three sessions. They are the terminal's, with a tablet to show their steps and answer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from shoecert.core.card_order import SORTED
from shoecert.core.events import Emit, EndOfInput, Event, Note, Question
from shoecert.evidence.folder import EvidenceFolder
from shoecert.review.sealing import run_and_seal
from shoecert.runs.checklist.run import ChecklistOptions, run_checklist
from shoecert.runs.fleet.confirming import confirm_names
from shoecert.runs.kind import Finished
from shoecert.runs.reader.check import PATIENCE_SECONDS
from shoecert.runs.reader.record_names import new_record
from shoecert.runs.reader.run import Pack, run_shoe_test
from shoecert.runs.watch.carrying_on import save_position
from shoecert.runs.watch.recording import WatchOptions
from shoecert.runs.watch.run import watch

from .data import DataFolder
from .file import Table
from .holding import is_one_deck
from .tablet import DeckDue, DrawingDue, Session

_MOST_CARDS = 130
"""Enough for a shoe that reads each card twice. A table that plays on must not keep a check going."""
_LOADED = Question("Is the deck in the shoe, with card 1 in front?", "", {"y": "Yes, start drawing"})


def shoe_check(table: Table, session: Session, data: DataFolder) -> Path | None:
    """Gives the sealed folder, or None if the operator left before the drawing."""
    assert table.shoe is not None
    pack = Pack(1, SORTED)

    def pick(doubt: str, question: str, choices: Sequence[str]) -> int:
        session(Note(doubt, "alert"))
        return int(
            session.ask(Question(question, "", {str(place): each for place, each in enumerate(choices)}))
        )

    # The questions on the deck name the cards that were read, which could otherwise be those of real play.
    def ask(question: str) -> str:
        if not is_one_deck(session.cards_read):
            raise EndOfInput
        return session.ask(question)

    def emit(event: Event) -> None:
        if not isinstance(event, Note) or is_one_deck(session.cards_read):
            session(event)

    try:
        serial, firmware = confirm_names(
            data.shoes, session.fields["serial"], session.fields["firmware"], pick
        )
        session(DeckDue(pack.cards()))
        session.ask(_LOADED)
    except EndOfInput:
        return None
    shoe = replace(
        table.shoe,
        on_open=lambda: session(DrawingDue(len(pack.cards()))),
        until=lambda: session.is_ending or session.cards_out >= _MOST_CARDS,
    )
    out = new_record(data.shoes, serial)
    run = partial(
        run_shoe_test,
        source=shoe,
        pack=pack,
        serial=serial,
        firmware=firmware,
        patience=PATIENCE_SECONDS,
        on_events=session.hear,
        for_play=True,
        emit=emit,
        ask=ask,
    )
    session.result = run_and_seal(run, out, table.details)
    return out


def planned_shoe(
    table: Table, session: Session, out: Path, options: WatchOptions, emit: Emit, position: Path
) -> None:
    def run(folder: EvidenceFolder) -> Finished:
        finished = watch(folder, table.profile, options, emit, session.ask)
        save_position(folder.path, position)
        return finished

    session.result = run_and_seal(run, out, table.details, resume=options.resume)


def checklist(table: Table, session: Session, out: Path) -> None:
    options = ChecklistOptions(resume=True, on_tablet=True)
    if not session.resumes:
        bench = table.bench | ({"operator": name} if (name := session.fields.get("operator")) else {})
        options = ChecklistOptions(
            table.profile, bench=bench, details=table.details, plan=table.plan, on_tablet=True
        )
    run = partial(run_checklist, options=options, emit=session, ask=session.ask, piped=False)
    session.result = run_and_seal(run, out, table.details, resume=options.resume)
