"""Ends a watch's folder and begins its next, with no byte lost or judged twice, even if the process is killed."""

import shutil
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from shoecert.core.profile import Profile
from shoecert.evidence.folder import now
from shoecert.evidence.manifest import INPUTS
from shoecert.evidence.marker import Marker
from shoecert.judge.rounds.continuity import RoundsBefore
from shoecert_drivers import journal_cut
from shoecert_drivers.journal import END, JournalWriter, read_metadata
from shoecert_drivers.journal_cut import Cut
from shoecert_drivers.logs.feed_text import LineSplitter
from shoecert_drivers.logs.records import RoundRecord, as_json
from shoecert_drivers.shoes.captures import SHOE
from shoecert_engine.errors import InputError

from .feed_reader import FeedReader
from .judging import WatchRun
from .recording import CUT_BETWEEN_ROUNDS, STARTED, Begun

_NEXT, _HEAD = ".next", ".head"
_ROUNDS_COMPARED = 10


@dataclass(frozen=True)
class Division:
    cut: Cut | None
    """None is after all that has come."""
    before: RoundsBefore | None
    """None if it may fall inside a round."""


def cut_after(folder: Path, run: WatchRun, lines: int, cards: int | None) -> Cut | None:
    """None if the shoe's bytes cannot be divided there."""
    journal, shoe = folder / run.journal, run.audit.shoe
    if shoe is None:
        return Cut(journal_cut.end_of_line(journal, lines))
    place = journal_cut.between_cards(journal, shoe.load_protocol(folder), cards) if cards else None
    return None if place is None else Cut(journal_cut.end_of_line(journal, lines), place)


def cut_before(
    folder: Path, run: WatchRun, profile: Profile, record: RoundRecord, line: int, cards: int | None
) -> Cut | None:
    """The cut before a round that begins at this line and follows that many cards.

    None unless the round would be read from the new folder just as it was from this one.
    """
    journal, cut = folder / run.journal, cut_after(folder, run, line - 1, cards)
    if cut is None:
        return None
    lines = LineSplitter().replay(
        journal_cut.after(journal, cut, run.audit.layout(folder)), complete_only=False
    )
    reader = FeedReader(run.model_copy(update={"from_mid_play": False}, deep=True), folder, profile)
    first = [*islice(reader.read_all(lines), _ROUNDS_COMPARED)]
    if not first or first[0].edge or not isinstance(again := first[0].entry, RoundRecord):
        return None
    # A late record of an earlier round would make a broken round there.
    whole = all(isinstance(each.entry, RoundRecord) or each.edge or each is first[-1] for each in first)
    return cut if whole and as_json(again) == as_json(record) else None


def divide(old: Path, new: Path, division: Division) -> None:
    """Nothing may be writing to the old folder's journal. The new folder appears whole or not at all."""
    begun = Begun.read(old)
    run, journal = begun.job, old / begun.job.journal
    cut = division.cut or Cut(feed=journal_cut.end_of_records(journal, with_unended=False))
    metadata, making = read_metadata(journal), old.with_name(_NEXT)
    shutil.copytree(old / INPUTS, making / INPUTS, ignore=lambda *_: [journal.name])
    with JournalWriter.create(making / run.journal, metadata, buffered=True) as rest:
        for entry in journal_cut.after(journal, cut, run.audit.layout(old)):
            rest.copy(entry)
    run.audit.follows, run.audit.before = old.name, division.before
    run.from_mid_play, begun.started = division.before is None, now()
    (making / STARTED).write_text(begun.model_dump_json(indent=2) + "\n", encoding="utf-8", newline="\n")
    Marker.create(making).close()
    head = old.with_name(old.name + _HEAD)
    with JournalWriter.create(
        head, metadata | {CUT_BETWEEN_ROUNDS: bool(division.before)}, buffered=True
    ) as kept:
        for entry in journal_cut.before(journal, cut):
            kept.copy(entry)
        if run.audit.shoe:
            kept.mark(SHOE, END, f"the watch carries on in {new.name}")
    making.rename(new)
    head.replace(journal)


def mend_division(home: Path) -> None:
    """Finish or undo one that was interrupted among the folders in `home`."""
    undone = (home / _NEXT).exists()
    for head in home.glob(f"*{_HEAD}"):
        if undone:
            head.unlink()
        else:
            old = head.with_suffix("")
            head.replace(old / Begun.read(old).job.journal)
    if undone:
        shutil.rmtree(home / _NEXT)


def save_position(folder: Path, position: Path) -> None:
    """Note how far an ended watch read its feed's file, for the next to go on from."""
    run = Begun.read(folder).job
    journal, making = folder / run.journal, position.with_suffix(".new")
    cut = Cut(feed=journal_cut.end_of_records(journal, with_unended=True))
    marks = [*journal_cut.feed_opening(journal_cut.before(journal, cut), run.audit.layout(folder))]
    if not marks:
        return
    making.unlink(missing_ok=True)
    with JournalWriter.create(making, {"log": run.bench.get("log")}) as saved:
        for mark in marks:
            saved.copy(mark)
    making.replace(position)


def is_position_in(position: Path, log: str) -> bool:
    """A server sends no earlier lines again, so only a file has one."""
    try:
        return "://" not in log and position.exists() and read_metadata(position).get("log") == log
    except InputError:
        return False
