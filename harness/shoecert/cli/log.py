"""shoecert log"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, TextIO

import typer

from shoecert.core.reasons import counted
from shoecert_drivers.logs.converting import write_csv, write_jsonl
from shoecert_drivers.logs.drafting.guesses import Draft, as_toml
from shoecert_drivers.logs.drafting.own_layout import own_layout
from shoecert_drivers.logs.drafting.sample import sample_of
from shoecert_drivers.logs.jsonl import parse_raw
from shoecert_drivers.logs.mapping.caveats import caveats_of
from shoecert_drivers.logs.mapping.load import load_mapping
from shoecert_drivers.logs.mapping.model import Mapping
from shoecert_drivers.logs.readers import read_log
from shoecert_drivers.logs.records import (
    ADDED_STAKES,
    DECISIONS,
    HOLE_CARD,
    MONEY,
    RETURNS,
    BadRecord,
    LogEntry,
    RoundRecord,
)
from shoecert_engine.errors import InputError

from . import options as opt
from .commands import App
from .new_file import FOR_EXCEL, new_file

app = App(help="Logs in a vendor's own layout.")

_Log = Annotated[Path, typer.Argument(metavar="FILE", help="The table's log.")]
_NewFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write to this new file, and not to stdout.")
]
_WRITERS = {"jsonl": write_jsonl, "csv": write_csv}
_BEYOND_CSV = {
    "timeline": "The timeline, by which the dealer's procedure is judged.",
    "wallet_net": "How far each player's balance moved.",
    ADDED_STAKES: "That the log does not give what a double or a split was charged.",
    RETURNS: "That the log gives only profit or loss, and not what came back.",
    HOLE_CARD: "That the log does not show which of the dealer's cards was the hole card.",
}
_NAMED = 10
_SOME_UNREAD = 3


@app.command()
def inspect(log: _Log, log_format: opt.LogFormat = None, out: _NewFile = None) -> None:
    """Draft a mapping for a log, and say what could not be placed."""
    sample = sample_of(log, log_format)
    if layout := own_layout(sample):
        use = "give it to --ledger" if layout == "ledger" else "audit it"
        opt.tell(f"{log.name} is in shoecert's own layout, the {layout}: {use} with no mapping.")
        return
    draft = Draft(sample)
    with _output(out) as file:
        file.write(as_toml(draft, log.name))
    opt.tell(
        f"Read {counted(len(sample.rows), 'record')} of {log.name} as {sample.log_format}: {draft.shape}."
    )
    if draft.questions:
        opt.tell("Before an audit, settle these and delete them from to_confirm:")
    for question in draft.questions:
        opt.tell(f"- {question}")
    if draft.options["row"] == "transaction":
        opt.tell(f"To use it: shoecert audit LOG --ledger {log} --ledger-mapping {out or 'FILE'}")
    else:
        opt.tell(f"To see the rounds as they are read: shoecert log convert {log} --mapping {out or 'FILE'}")


@app.command()
def convert(
    log: _Log,
    log_format: opt.LogFormat = None,
    mapping: opt.LogMapping = None,
    to: Annotated[
        str | None,
        typer.Option(metavar="jsonl|csv", help="If not given, csv for an --out that ends in .csv."),
    ] = None,
    out: _NewFile = None,
) -> None:
    """Write a log as JSON Lines or flat CSV. Exit 3 if it has no round, or a record that cannot be read."""
    name = (to or ("csv" if out and out.suffix.lower() == ".csv" else "jsonl")).lower()
    if name not in _WRITERS:
        raise InputError(f"--to takes jsonl or csv, and not {to!r}")
    # A draft may be looked at, but a file made from one could be audited with no question asked.
    layout = load_mapping(mapping, draft=out is None) if mapping else Mapping()
    dropped: dict[str, None] = {}
    entries = map(parse_raw, read_log(log, log_format, layout, partial(_note, dropped)))
    first = list(islice(entries, 1))
    counts: Counter[str] = Counter()
    beyond_csv: dict[str, None] = {}
    rounds = _noted(chain(first, entries), counts, dropped)
    if name == "csv":
        rounds = _fit_for_csv(rounds, beyond_csv)
        # Most refusals show in the first round, and then not even a header is written.
        rounds = chain(list(islice(rounds, 1)), rounds)
    with _output(out) as file:
        _WRITERS[name](rounds, file)
    opt.tell(f"Wrote {counted(counts['read'], 'round')}{f' to {out}' if out else ''}.")
    if counts["bad"]:
        opt.tell(
            f"{counted(counts['bad'], 'record')} could not be read, and will stay unchecked in an audit."
        )
    if dropped:
        opt.tell(f"Left out, as the format does not have them: {', '.join(dropped)}.")
    if beyond_csv:
        opt.tell(
            "Flat CSV has no place for these, so the copy may pass where the log does not. JSON Lines keeps them:"
        )
        for part in beyond_csv:
            opt.tell(f"- {part}")
    if caveats := list(caveats_of(layout)):
        opt.tell("An audit of the copy will not say that these go unchecked, so certify from the original:")
        for caveat in caveats:
            opt.tell(f"- {caveat}")
    if counts["bad"] or not counts["read"]:
        raise typer.Exit(_SOME_UNREAD)


def _noted(entries: Iterable[LogEntry], counts: Counter[str], dropped: dict[str, None]) -> Iterator[LogEntry]:
    for entry in entries:
        if isinstance(entry, BadRecord):
            counts["bad"] += 1
            if counts["bad"] <= _NAMED:
                opt.tell(f"{entry.source}: {entry.problem}")
        else:
            counts["read"] += 1
            for key in entry.ignored_keys:
                _note(dropped, key)
        yield entry


def _fit_for_csv(entries: Iterable[LogEntry], left_out: dict[str, None]) -> Iterator[LogEntry]:
    for entry in entries:
        if isinstance(entry, RoundRecord):
            lacking = " and no ".join(what for what in (MONEY, DECISIONS) if what in entry.lacks)
            if doubt := entry.incomplete or entry.unreliable or (lacking and f"it has no {lacking}"):
                raise InputError(
                    f"{entry.source}: flat CSV has no place for this about round {entry.round}: {doubt}. "
                    "The copy could get another verdict, so convert to JSON Lines, with --to jsonl"
                )
            parts = [*entry.lacks, *["timeline"] * bool(entry.timeline)]
            parts += ["wallet_net" for seat in entry.seats if seat.wallet_net is not None]
            left_out |= dict.fromkeys(_BEYOND_CSV[part] for part in parts)
        yield entry


def _note(dropped: dict[str, None], part: str) -> None:
    if len(dropped) < _NAMED:
        dropped[part] = None


def _output(path: Path | None) -> AbstractContextManager[TextIO]:
    return new_file(path, FOR_EXCEL if path and path.suffix.lower() == ".csv" else "utf-8")
