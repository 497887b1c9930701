"""Brings the rows of each round together, wherever they stand in the files.

A round that is judged without one of its rows could pass unseen, or blame the table for the gap. So no round
is given out before every file is read. The rows wait in a temporary database, which keeps memory flat.
"""

import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice, pairwise
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from shoecert_engine.errors import InputError

from ..numbering import split_number
from ..records import OpenEnd
from .pages import Rows, goes_on, is_another_round

MAX_ROWS = 20_000
_NEAR = 100
"""Tables with a row this close to a damaged one are taken to be writing to the file together."""
_AFTER_IDENTITY = attrgetter("fields", "problem", "placed", "doubt", "file", "end", "size", "unopened")
_IN_ORDER = """
    SELECT first, parts FROM (SELECT name, min(rowid) AS first FROM runs GROUP BY name)
    JOIN runs USING (name) ORDER BY first, runs.rowid"""


class Identity(NamedTuple):
    table: str | None = None
    shoe: str | None = None
    round: str | None = None

    def filled_from(self, other: "Identity") -> "Identity":
        return self if self == other else Identity(*(a or b for a, b in zip(self, other, strict=True)))


@dataclass(slots=True)
class Part:
    """One row of a round, or several in a row that are still `unopened`."""

    source: str
    identity: Identity
    fields: dict[str, Any] | None
    problem: str | None = None
    placed: bool = True
    """False where the damage may reach the round's id."""
    doubt: bool = False
    """Not a row of this round for sure, but a damaged one that could be."""
    file: int = 0
    """Which of the logs it is in."""
    end: OpenEnd | None = None
    size: int = 1
    """How many rows it stands for."""
    unopened: Any = None
    """Undamaged lines with the same ids and dealer's cards, of which nothing else has been read."""


Opener = Callable[[Iterable[Part]], Iterator[Part]]
"""Gives a part for each row."""


def rounds_of(parts: Iterable[Part], opened: Opener) -> Iterator[list[Part]]:
    """The rounds in the order of their first rows. One past the limit is cut short, with over `MAX_ROWS` rows."""
    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as store:
            store.executescript("PRAGMA page_size = 32768; PRAGMA journal_mode = OFF")  # For speed.
            store.execute("CREATE TABLE runs (name TEXT, file INT, parts BLOB)")
            store.executemany("INSERT INTO runs VALUES (?, ?, ?)", _named_runs(_placed(parts, opened)))
            store.execute("CREATE INDEX by_name ON runs (name)")
            _separate_repeats(store, opened)
            for _, runs in groupby(store.execute(_IN_ORDER), key=itemgetter(0)):
                yield _unpacked(runs)
    except sqlite3.OperationalError as error:
        raise InputError(f"the log's rows could not be sorted ({error}): free some temporary space") from None


def _separate_repeats(store: sqlite3.Connection, opened: Opener) -> None:
    """Where a later file has an id again and does not go on with its round, that is a record of its own."""
    store.execute("CREATE TABLE shared AS SELECT name FROM runs GROUP BY name HAVING min(file) < max(file)")

    def rows(*files: list[Part]) -> Rows:
        return [part.fields for own in files for part in islice(opened(own), MAX_ROWS) if part.fields]

    # In a file that uses ids anew, two rounds with the same dealer's cards are a coincidence.
    anew: set[int] = set()
    for _, files in _shared(store):
        for (_, before), (file, later) in pairwise(files):
            if file not in anew and is_another_round(rows(before), rows(later)):
                anew.add(file)
    for name, files in _shared(store):
        current, earlier = name, [files[0][1]]
        for file, later in files[1:]:
            if file in anew or not goes_on(rows(*earlier), rows(later)):
                current, earlier = f"{name} {file}", []
            earlier.append(later)
            store.execute("UPDATE runs SET name = ? WHERE name = ? AND file = ?", (current, name, file))


def _shared(store: sqlite3.Connection) -> Iterator[tuple[str, list[tuple[int, list[Part]]]]]:
    """Each id that is in several files, with its parts in each."""
    for (name,) in store.execute("SELECT name FROM shared"):
        runs = store.execute("SELECT file, parts FROM runs WHERE name = ? ORDER BY rowid", (name,))
        yield name, [(file, _unpacked(own)) for file, own in groupby(runs, key=itemgetter(0))]


def _packed(run: list[Part]) -> bytes:
    """Plain tuples are stored several times faster than objects."""
    return pickle.dumps([(p.source, (*p.identity,), _AFTER_IDENTITY(p)) for p in run])


def _unpacked(runs: Iterable[tuple[int, bytes]]) -> list[Part]:
    """It stops once they have over `MAX_ROWS` rows."""
    parts, rows = [], 0
    for _, run in runs:
        for source, names, rest in pickle.loads(run):
            parts.append(part := Part(source, Identity._make(names), *rest))
            if (rows := rows + part.size) > MAX_ROWS:
                return parts
    return parts


def _named_runs(parts: Iterable[Part]) -> Iterator[tuple[str, int, bytes]]:
    run: list[Part] = []
    identity = Identity()
    for number, part in enumerate(chain(parts, [Part("", Identity(), None)])):
        joins = alike(part.identity, identity)
        if run and (not joins or len(run) > MAX_ROWS or part.file != run[0].file):
            yield ascii((*identity,)) if identity.round else str(number), run[0].file, _packed(run)
            run = []
        if not joins:
            identity = part.identity
        elif identity != part.identity:
            identity = identity.filled_from(part.identity)
        run.append(part)


def alike(one: Identity, other: Identity) -> bool:
    """People write the table and the shoe on one row of a round only."""
    if one.round is None or one.round != other.round:
        return False
    return one == other or all(a == b or None in (a, b) for a, b in zip(one, other, strict=True))


def _placed(parts: Iterable[Part], opened: Opener) -> Iterator[Part]:
    """Give each damaged row to its round, or else mark as doubtful the rounds that it may belong to."""
    latest: dict[str | None, tuple[int, Identity]] = {}
    awaited: dict[str | None, Part] = {}
    before, loose, rows = Identity(), list[Part](), 0

    def arriving() -> Iterator[Part | None]:
        for part in parts:
            # A doubt takes its place after a round's first row.
            if loose or (awaited and (part.identity.table in awaited or None in awaited)):
                yield from opened([part])
            else:
                yield part
        yield None

    for part in arriving():
        number, rows = rows, rows + (part.size if part else 0)
        if part is not None and not part.placed:
            loose.append(part)
            if len(loose) < _NEAR:
                continue
        after = part.identity if part and part.placed else Identity()
        for stray in loose:
            if stray.identity.round and _fits(stray.identity, before, after):
                yield stray
                continue
            doubt = replace(stray, doubt=True)
            near = [identity for seen, identity in latest.values() if number - len(loose) - seen <= _NEAR]
            if near == [after]:
                yield replace(stray, identity=after)
                continue
            yield from (replace(doubt, identity=identity) for identity in near)
            yield replace(stray, identity=Identity())
            awaited |= dict.fromkeys([after.table, *(identity.table for identity in near)], doubt)
        loose = []
        if part is not None and part.placed:
            yield part
            if doubted := awaited.pop(after.table, None) or awaited.pop(None, None):
                yield replace(doubted, identity=after)
            latest.pop(after.table, None)
            before, latest[after.table] = after, (rows - 1, after)
            if len(latest) > _NEAR:
                del latest[next(iter(latest))]


def _fits(stray: Identity, before: Identity, after: Identity) -> bool:
    """Whether a damaged row's id can be believed: it is a neighbour's, or the next in their count."""
    return stray in (before, after) or follows(before, stray) or follows(stray, after)


def follows(one: Identity, other: Identity) -> bool:
    prefix, number = split_number(one.round)
    return one[:2] == other[:2] and number is not None and split_number(other.round) == (prefix, number + 1)
