"""shoecert shoe list, and shoe history. What they need is imported late, so that other commands start no slower."""

import csv
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from shoecert.core.reasons import counted
from shoecert.core.result import Result
from shoecert.runs.reader.bounds import percent, reads_needed
from shoecert_engine.errors import InputError

from . import options as opt
from . import prompts
from .commands import App
from .views.console import console, heading, say

Records = Annotated[
    Path | None,
    typer.Option(
        "--records",
        "--out",
        metavar="DIR",
        envvar="SHOECERT_RECORDS",
        show_default="shoecert-records in your home folder",
        help="Where every shoe's records are kept.",
    ),
]


@dataclass(frozen=True)
class ListOptions:
    """What to read, and how to give it."""

    # Here --out would be taken for the file to write, so it is no other name for --records.
    records: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            envvar="SHOECERT_RECORDS",
            show_default="shoecert-records in your home folder",
            help="Where every shoe's records are kept, or one shoe's folder.",
        ),
    ] = None
    overdue_days: Annotated[
        int, typer.Option(metavar="N", min=1, max=36_500, help="A shoe is overdue after N days with no GO.")
    ] = 7
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the rows as CSV, and nothing else.")] = False
    as_json: opt.AsJson = False
    strict: Annotated[
        bool,
        typer.Option(
            "--strict", help="Exit 1 for a shoe that is NO-GO or worse, and 3 for any other not fit."
        ),
    ] = False

    def __post_init__(self) -> None:
        if self.as_csv and self.as_json:
            raise InputError("give --csv or --json, and not both")


def records_folder(given: Path | None) -> Path:
    return given or Path.home() / "shoecert-records"


def list_command(options: ListOptions) -> None:
    """List every shoe on record, troubled ones first."""
    from shoecert.runs.fleet.listing import Shoe, exit_code, fleet_of
    from shoecert.runs.fleet.records import read_records

    from .views.fleet import show_fleet, show_unusable

    folder, now = records_folder(options.records), _now()
    fleet = fleet_of(read_records(folder, now), now, options.overdue_days)
    if options.as_json:
        opt.print_json(fleet)
    elif options.as_csv:
        _print_csv([each.name for each in fields(Shoe)], fleet.model_dump(mode="json")["shoes"])
        show_unusable(console(stderr=True), fleet.unusable)
    else:
        show_fleet(console(), fleet)
    if not fleet.shoes:
        opt.tell(f"No check is on record in {folder}. 'shoecert shoe check' makes one.")
    if options.strict:
        raise typer.Exit(exit_code(fleet.shoes))


def history_command(
    *,
    serial: Annotated[str, typer.Argument(metavar="SERIAL", help="The shoe's serial number.")],
    options: ListOptions,
    every: Annotated[bool, typer.Option("--all", help="Show every check, and not only the latest.")] = False,
) -> None:
    """Show one shoe's checks, its error bound and its trend."""
    from shoecert.runs.fleet.listing import Entry, exit_code, history_of
    from shoecert.runs.fleet.records import read_records

    from .views.fleet import show_history, show_unusable

    now = _now()
    history = history_of(
        read_records(records_folder(options.records), now), serial, now, options.overdue_days
    )
    if options.as_json:
        opt.print_json(history)
    elif options.as_csv:
        rows = (each | {"serial": history.shoe.serial} for each in history.model_dump(mode="json")["checks"])
        _print_csv(["serial", *(each.name for each in fields(Entry))], rows)
        show_unusable(console(stderr=True), history.unusable)
    else:
        show_history(console(), history, every=every)
    if options.strict:
        raise typer.Exit(exit_code([history.shoe]))


def _print_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    from shoecert.review.disputes.export import text_cell

    def cell(value: object) -> object:
        if isinstance(value, str):
            return text_cell(value)
        return str(value).lower() if isinstance(value, bool) else value

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([cell(row[column]) for column in columns] for row in rows)


def confirmed_names(records: Path, serial: str, firmware: str) -> tuple[str, str]:
    from shoecert.runs.fleet.confirming import confirm_names

    return confirm_names(records, serial, firmware, _pick)


def _pick(doubt: str, question: str, choices: Sequence[str]) -> int:
    if not prompts.can_ask():
        opt.tell(f"Warning: {doubt} It is recorded as typed.")
        return -1
    opt.tell(doubt)
    return prompts.pick(question, choices)


def show_after_check(out: Console, records: Path, result: Result, rate: float | None) -> None:
    from shoecert.runs.fleet.checks import Totals, by_firmware, by_shoe
    from shoecert.runs.fleet.records import read_records

    from .views.fleet import show_totals

    test, emulator = result.shoe_test, result.evidence[0].declared == "emulator"
    assert test and test.serial and test.firmware
    found = read_records(records, _now(), only=test.serial)
    checks = by_shoe(each for each in found.checks if each.emulator == emulator).get(test.serial.upper(), [])
    versions = {key: Totals.of(group) for key, group in by_firmware(checks).items()}
    if this := versions.get(test.firmware.upper()):
        heading(out, f"Shoe {test.serial}, over all its checks" + " on an emulator" * emulator)
        show_totals(out, [*versions.values()], this.firmware)
        if rate is not None and this.error_rate_bound is not None:
            more = reads_needed(rate, this.errors) - this.cards
            state = f"needs {more:,} more cards with no error" if more > 0 else "is proven"
            say(out, f"A rate under {percent(rate)} {state}.", indent=2)
    if unusable := [each for each in found.unusable if each.may_be_of(test.serial)]:
        left_out = f"Not counted: {counted(len(unusable), 'record')} that cannot be used"
        say(out, f"{left_out}, which 'shoecert shoe history' names.", indent=2)


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def add_commands(app: App) -> None:
    app.command("list")(list_command)
    app.command("history")(history_command)
