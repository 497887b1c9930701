"""Findings as CSV that a spreadsheet opens and never runs."""

import csv
import re
import unicodedata
from typing import TextIO

from shoecert.core.result import Finding
from shoecert.report.pseudonyms import Pseudonyms
from shoecert.runs.kind import StoredRun
from shoecert.runs.stored import findings_of, parts_of
from shoecert_drivers.text import printable

COLUMNS = tuple(Finding.model_fields)
_AMOUNT_COLUMNS = ("expected", "observed", "overpaid", "repaid")
_ID_COLUMNS = ("table", "shoe", "round", "dealer_id")
_AMOUNT = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_ALTERED_AS_A_NUMBER = re.compile(r"0[0-9]+|[0-9]{16,}|[0-9]+[eE][0-9]+")
_FORMULA_SIGNS = ("=", "+", "-", "@", "\u2212")


def write_findings(run: StoredRun, file: TextIO, line_end: str, *, pseudonyms: bool) -> int:
    """Gives the number of findings written."""
    parts, writer, count = parts_of(run), csv.writer(file, lineterminator=line_end), 0
    is_job = run.result.job is not None
    names = Pseudonyms(pseudonyms or run.record.details.pseudonyms)
    writer.writerow(("run",) * is_job + COLUMNS)
    for name, part in parts.items():
        first = [text_cell(name)] * is_job
        for finding in findings_of(part):
            writer.writerow(first + [_cell(*field) for field in vars(names.finding(finding)).items()])
            count += 1
    return count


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
