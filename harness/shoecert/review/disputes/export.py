"""Findings and refunds as CSV that a spreadsheet opens and never runs."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import groupby
from typing import TextIO

from shoecert.core.events import Progress
from shoecert.core.result import Finding
from shoecert.judge.verdict import RoundVerdict
from shoecert.report.pseudonyms import Pseudonyms
from shoecert.runs.kind import StoredRun
from shoecert.runs.stored import findings_of
from shoecert_drivers.logs.records import LogEntry, RoundRecord
from shoecert_drivers.text import printable
from shoecert_engine.errors import InputError
from shoecert_engine.money import format_amount

from .holders import Holder, holders_of
from .opened import Opened
from .refunds import Refund

COLUMNS = (*Finding.model_fields, "player", "time")
REFUND_COLUMNS = ("player", "currency", "owed", "rounds", "owed_on")
_ROUNDS_NAMED = 20
_AMOUNT_COLUMNS = ("expected", "observed", "overpaid", "repaid", "owed")
_ID_COLUMNS = ("table", "shoe", "round", "dealer_id", "player", "time")
_AMOUNT = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_ALTERED_AS_A_NUMBER = re.compile(r"0[0-9]+|[0-9]{16,}|[0-9]+[eE][0-9]+")
_FORMULA_SIGNS = ("=", "+", "-", "@", "\u2212")


def write_findings(
    opened: Opened, file: TextIO, line_end: str, names: Pseudonyms, progress: Progress
) -> tuple[int, list[str]]:
    """Gives the number of findings written, and what the reader must know."""
    writer, count, notes = csv.writer(file, lineterminator=line_end), 0, []
    writer.writerow(("run",) * opened.is_job + COLUMNS)
    for name, run in opened.runs.items():
        first = [text_cell(name)] * opened.is_job
        with progress("rounds read", None) as step:
            rounds = _BlamedRounds(run, step)
            for place, of_round in groupby(findings_of(run), _place):
                findings = list(of_round)
                for fields in _rows(findings, rounds.take(place), names):
                    writer.writerow(first + [_cell(*field) for field in fields.items()])
                count += len(findings)
        if rounds.problem:
            notes.append(
                f"Players and times are missing, since {run.path} cannot be judged: {rounds.problem}"
            )
    return count, notes


def _rows(
    findings: Sequence[Finding], verdict: RoundVerdict | None, names: Pseudonyms
) -> Iterator[dict[str, str | int | None]]:
    holders = holders_of(verdict, findings) if verdict else [Holder()] * len(findings)
    time = verdict.entry.time if verdict and isinstance(verdict.entry, RoundRecord) else None
    for finding, holder in zip(findings, holders, strict=True):
        yield vars(names.finding(finding)) | {
            "currency": finding.currency or holder.currency,
            "player": holder.player and names.name(holder.player),
            "time": time,
        }


def _place(each: Finding | LogEntry) -> int:
    return hash((each.source, each.round, each.shoe, each.table))


class _BlamedRounds:
    """The rounds that have findings. Both come in one order, so few rounds are held at a time."""

    def __init__(self, run: StoredRun, step: Callable[[], object]) -> None:
        self.problem: str | None = None
        of_rounds = (each for each in findings_of(run) if each.round is not None)
        self._wanted = Counter(place for place, _ in groupby(of_rounds, _place))
        self._held: dict[Hashable, RoundVerdict] = {}
        self._verdicts = self._read(run, step)

    def _read(self, run: StoredRun, step: Callable[[], object]) -> Iterator[RoundVerdict]:
        try:
            for verdict in run.kind.rounds(run) if run.kind.has_rounds else ():
                step()
                yield verdict
        except InputError as error:
            # The findings are still worth having, as when the log's plug-in is not installed here.
            self.problem = str(error)

    def take(self, place: int) -> RoundVerdict | None:
        if not self._wanted[place]:
            return None
        while place not in self._held and (verdict := next(self._verdicts, None)):
            if self._wanted[met := _place(verdict.entry)]:
                self._held[met] = verdict
        self._wanted[place] -= 1
        return self._held.get(place) if self._wanted[place] else self._held.pop(place, None)


def write_refunds(refunds: Sequence[Refund], file: TextIO, line_end: str, names: Pseudonyms) -> None:
    writer = csv.writer(file, lineterminator=line_end)
    writer.writerow(REFUND_COLUMNS)
    for refund in refunds:
        holder, parts = refund
        named = [f"{format_amount(amount)} on round {where}" for where, amount in parts[:_ROUNDS_NAMED]]
        more = [f"and {len(parts) - len(named):,} more"] * (len(parts) > len(named))
        player = names.name(holder.player) if holder.player else f"(no id) {holder.place}"
        cells = player, holder.currency, format_amount(refund.owed), len(parts), " | ".join(named + more)
        writer.writerow(map(_cell, REFUND_COLUMNS, cells))


def _cell(column: str, value: str | int | None) -> str | int | None:
    if not isinstance(value, str) or (column in _AMOUNT_COLUMNS and _AMOUNT.fullmatch(value)):
        return value
    return (
        f"'{value}" if column in _ID_COLUMNS and _ALTERED_AS_A_NUMBER.fullmatch(value) else text_cell(value)
    )


def text_cell(value: str) -> str:
    text = printable(value)
    if ";" in text:
        # Where the semicolon separates lists, a spreadsheet starts a new cell after each one.
        first, *rest = text.split(";")
        text = ";".join([first, *(f"'{part}" if _starts_a_formula(part) else part for part in rest)])
    return f"'{text}" if value[:1].isspace() or _starts_a_formula(text) else text


def _starts_a_formula(text: str) -> bool:
    for character in text:
        if character.isascii() and character not in ' "':
            return character in _FORMULA_SIGNS
        if character != '"' and unicodedata.category(character) not in ("Zs", "Cf"):
            return unicodedata.normalize("NFKC", character).startswith(_FORMULA_SIGNS)
    return False
