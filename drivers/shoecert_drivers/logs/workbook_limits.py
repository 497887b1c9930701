"""Refuses a workbook that would take minutes or gigabytes to read, before openpyxl builds any of it."""

from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

from shoecert_engine.errors import InputError

MAX_SHEET_ROWS, MAX_SHEET_COLUMNS = 1 << 20, 1 << 14
"""Excel's own limits."""
MAX_UNPACKED = 2 << 30
MAX_HELD = 256 << 20
"""For the parts that openpyxl holds in memory, which is all but the sheets."""
FREELY_UNPACKED, MAX_RATIO = 2 << 20, 100
"""For the whole, and for each part. A sheet of rounds packs to about a tenth."""
MAX_ROW_BYTES = 4 << 20
_BLOCK = 1 << 16


def check_workbook_size(archive: ZipFile, name: str) -> None:
    parts = archive.infolist()
    sheets = [part for part in parts if "worksheets/" in part.filename]
    unpacked = sum(part.file_size for part in parts)
    held = unpacked - sum(part.file_size for part in sheets)
    sizes = [(part.file_size, part.compress_size) for part in parts]
    sizes.append((unpacked, sum(packed for _, packed in sizes)))
    packs_too_well = any(size > max(FREELY_UNPACKED, MAX_RATIO * packed) for size, packed in sizes)
    if unpacked > MAX_UNPACKED or held > MAX_HELD or packs_too_well:
        raise InputError(f"{name} unpacks to {unpacked >> 20:,} MB, which is past the limit: save it as CSV")
    for part in sheets:
        with archive.open(part) as sheet:
            if part.filename.endswith(".xml") and _has_huge_row(sheet):
                raise InputError(
                    f"{name} has a row of over {MAX_SHEET_COLUMNS:,} cells or {MAX_ROW_BYTES >> 20} MB: "
                    "save it again as xlsx or CSV"
                )


def _has_huge_row(sheet: IO[bytes]) -> bool:
    """openpyxl holds a whole row in memory. Broken XML is left to it, since the rows before are still read."""
    parser = expat.ParserCreate()
    cells = most = start = end = 0

    def on_element(tag: str, _: object) -> None:
        nonlocal cells, most, start, end
        if tag == "c" or tag.endswith(":c"):
            cells, end = cells + 1, parser.CurrentByteIndex
        elif tag == "row" or tag.endswith(":row"):
            most, cells, start = max(most, cells), 0, parser.CurrentByteIndex

    parser.StartElementHandler, parser.ordered_attributes = on_element, True
    try:
        while block := sheet.read(_BLOCK):
            parser.Parse(block)
            if max(most, cells) > MAX_SHEET_COLUMNS or end - start > MAX_ROW_BYTES:
                return True
    except expat.ExpatError:
        pass
    return False
