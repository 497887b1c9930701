"""The fleet, and one shoe's history, in 80 columns."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

from rich.console import Console
from rich.text import Text

from shoecert.core.reasons import counted
from shoecert.runs.fleet.checks import Totals
from shoecert.runs.fleet.firmware import Version
from shoecert.runs.fleet.listing import STATUSES, Fleet, History, Shoe
from shoecert.runs.fleet.records import Unusable
from shoecert.runs.fleet.wording import TRENDS, comparisons, meaning_of
from shoecert.runs.reader.bounds import percent

from .console import Row, bullets, columns, heading, say, table, text

_WIDTH, _CHECKS_SHOWN, _NAMES_SHOWN = 80, 20, 10
_FIRMWARE_WIDTH = 16
_STYLES = {"NO-GO": "bold red", "worse": "bold red", "fit": "green", "GO": "green"}


def show_fleet(out: Console, fleet: Fleet) -> None:
    """The count comes last, where the eye is when the output stops."""
    titles = ("Shoe", "State", "Last check", "Outcome", "Firmware", "NO-GO", "Bound", "Trend")
    _fitted_table(out, titles, [_shoe_row(shoe) for shoe in fleet.shoes])
    if fleet.shoes:
        say(out, "NO-GO and the 95% bound on the error rate are of the shoe's present firmware.", "dim")
    _show_firmware(out, fleet.firmware)
    show_unusable(out, fleet.unusable)
    bullets(out, "Copies of other records, counted once", fleet.copies, _NAMES_SHOWN)
    bullets(out, "Not records, and passed over", fleet.strays, _NAMES_SHOWN)
    if fleet.shoes:
        heading(out, counted(len(fleet.shoes), "shoe"))
    counts = Counter(shoe.status for shoe in fleet.shoes)
    for status in filter(counts.get, STATUSES):
        some = [shoe.serial for shoe in fleet.shoes if shoe.status == status]
        named = f" ({', '.join(some)})" if status != "fit" and len(some) <= _NAMES_SHOWN else ""
        meaning = meaning_of(status, fleet.overdue_days)
        say(out, Text.assemble(f"- {len(some):,} ", _marked(status), text(f"{named}: {meaning}.")), indent=2)


def show_history(out: Console, history: History, *, every: bool) -> None:
    shoe, checks = history.shoe, history.checks if every else history.checks[-_CHECKS_SHOWN:]
    earlier = len(history.checks) - len(checks)
    say(out, f"Shoe {shoe.serial}" + f" ({earlier:,} earlier checks with --all)" * bool(earlier), "bold")
    rows: list[Row] = [
        (
            f"{each.time.astimezone(UTC):%Y-%m-%d %H:%M}",
            _marked(each.outcome),
            _clipped(each.firmware, _FIRMWARE_WIDTH),
            f"{each.cards:,}",
            f"{each.errors:,}",
            "not counted" if each.withdrawn is not None and not each.emulator else "emulator" * each.emulator,
        )
        for each in checks
    ]
    if rows:
        table(out, ("Time, UTC", "Outcome", "Firmware", "Cards", "Errors", ""), rows)
    why = [f"{_day(each.time)}: {each.withdrawn}" for each in checks if each.withdrawn]
    bullets(out, "Why checks were withdrawn", why)
    if history.firmware:
        heading(out, "By firmware" + ", on an emulator" * shoe.emulator)
        show_totals(out, history.firmware, shoe.firmware)
    show_unusable(out, history.unusable)
    out.print()
    say(out, f"Trend: {TRENDS[shoe.trend]}")
    if shoe.overdue and shoe.status not in ("overdue", "emulator"):
        say(out, f"Overdue: {meaning_of('overdue', history.overdue_days)}.")
    say(
        out,
        Text.assemble(
            "State: ", _marked(shoe.status), f" ({meaning_of(shoe.status, history.overdue_days)})."
        ),
    )


def show_totals(out: Console, versions: Sequence[Totals], present: str | None) -> None:
    rows = [
        (
            _clipped(each.firmware, _FIRMWARE_WIDTH) + " (this one)" * (each.firmware == present),
            *(f"{number:,}" for number in (each.checks, each.no_go, each.cards, each.errors)),
            "-" if each.error_rate_bound is None else f"under {percent(each.error_rate_bound)}",
        )
        for each in versions
    ]
    table(out, ("Firmware", "Checks", "NO-GO", "Cards", "Errors", "Error rate, at 95%"), rows)
    if withdrawn := sum(each.withdrawn for each in versions):
        say(out, f"Not counted: {counted(withdrawn, 'withdrawn check')}.", indent=2)


def show_unusable(out: Console, unusable: Sequence[Unusable]) -> None:
    bullets(
        out, "Records that cannot be used, and are in no figure", [*map(str, unusable)][::-1], _NAMES_SHOWN
    )


def _shoe_row(shoe: Shoe) -> Row:
    return (
        shoe.serial,
        _marked(shoe.status),
        _day(shoe.last_check) if shoe.last_check else "-",
        _marked(shoe.last_outcome) if shoe.last_outcome else "-",
        _clipped(shoe.firmware or "-", 8),
        f"{shoe.no_go}/{shoe.checks}" if shoe.checks else "-",
        "-" if shoe.error_rate_bound is None else f"<{percent(shoe.error_rate_bound)}",
        _marked("worse") if shoe.trend == "worse" else shoe.trend.replace("-", " "),
    )


def _fitted_table(out: Console, titles: Sequence[str], rows: Sequence[Row]) -> None:
    """A name that leaves no room for the rest of its row gets a line to itself, and is never cut."""
    rest = list(columns([row[1:] for row in rows], titles[1:])) if rows else []
    names = [text(titles[0], "dim"), *(text(row[0]) for row in rows)]
    room = max(out.width if out.is_terminal else _WIDTH, _WIDTH) - 2 - max(map(len, rest), default=0)
    width = max((each.cell_len for each in names if each.cell_len <= room), default=0)
    for first, line in zip(names, rest, strict=False):
        if first.cell_len > width:
            say(out, first)
            first = Text()
        out.print(Text.assemble(first, " " * (width + 2 - first.cell_len), line), soft_wrap=True)


def _show_firmware(out: Console, versions: Sequence[Version]) -> None:
    if len(versions) > 1:
        heading(out, "Firmware, over all real shoes")
        rows = [
            (
                _clipped(each.firmware, 2 * _FIRMWARE_WIDTH),
                *(f"{n:,}" for n in (each.shoes, each.checks, each.faulty_checks, each.cards, each.errors)),
            )
            for each in versions
        ]
        table(out, ("Firmware", "Shoes", "Checks", "Faulty", "Cards", "Errors"), rows)
        for line, blames in comparisons(versions):
            say(out, line, "bold red" * blames, indent=2)


def _marked(word: str) -> Text:
    return text(word, _STYLES.get(word, "bold yellow"))


def _day(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d}"


def _clipped(name: str, width: int) -> str:
    """Its end is kept, where versions differ."""
    shown = text(name).plain
    return shown if len(shown) <= width else f"…{shown[1 - width :]}"
