"""Tells a log's format from its content."""

import re
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

from shoecert_engine.errors import InputError

from ..files import BLOCK, blocks, open_bytes
from ..text import open_text
from .delimited import DELIMITERS
from .exact_json import is_object

BUILT_IN = ("jsonl", "json", "csv", "tsv", "xlsx", "xml")
FREELY_UNPACKED, MAX_RATIO = 32 << 20, 250
_ARRAY = re.compile(r"\[\s*[\[\]{]")
_ELEMENT = re.compile(r"<(?:\?xml|!--|[A-Za-z_][\w.:-]*(?:\s+[\w.:-]+\s*=|\s*/?>))")
_WRAPPER = re.compile(r'"rounds"\s*:\s*\[', re.IGNORECASE)
_ROUND_KEY = re.compile(r'"(?:round|seats)"\s*:', re.IGNORECASE)


def format_of(path: Path) -> str:
    with open_bytes(path, "log") as file:
        magic = file.read(4)
    if magic == b"PK\x03\x04":
        return "xlsx"
    if magic == b"\xd0\xcf\x11\xe0":
        raise InputError(f"{path.name} is an old or password-protected workbook: save it as xlsx or CSV")
    head = text_head(path)
    if _ELEMENT.match(head):
        return "xml"
    lines = [line for line in head.split("\n") if line.strip()][:20]
    if _ARRAY.match(head) or wraps_rounds(head):
        return "json"
    if (
        any(line.startswith("{") and is_object(line) for line in lines)
        and lines[0].rstrip() != "{"
        and not lines[0].rstrip().endswith("[")
    ):
        return "jsonl"
    if head.startswith("{"):
        spans_lines = len(lines) > 1 and not all(line.startswith("{") for line in lines)
        return "json" if spans_lines or lines[0].rstrip().endswith("},") else "jsonl"
    tabular = [line for line in lines if any(line.count(mark) >= 2 for mark in DELIMITERS)]
    if not tabular or "\x00" in head or '":' in tabular[0]:
        return "csv" if path.name.lower().endswith((".csv", ".tsv")) else "jsonl"
    return "csv"


def text_head(path: Path) -> str:
    with open_text(path, "log") as file:
        return file.read(BLOCK).lstrip()


def wraps_rounds(head: str) -> bool:
    """Whether a document keeps its rounds under the key `rounds`, and is not a round itself."""
    wrapper = _WRAPPER.search(head)
    return bool(head.startswith("{") and wrapper and not _ROUND_KEY.search(head, 0, wrapper.start()))


def check_unpacked_size(path: Path) -> None:
    """Refuse a small gzip file that would take hours to read."""
    with open_bytes(path, "log") as file:
        packed = not file.seekable()
    if not path.is_file():
        raise InputError(f"log {path} is not a plain file, and must be read twice: save it first")
    status = path.stat()
    if packed and _unpacks_too_far(path, status.st_size, status.st_mtime_ns):
        raise InputError(
            f"{path.name} unpacks to over {MAX_RATIO} times its size, as no log does: "
            "if it is one, unpack it first"
        )


@lru_cache(maxsize=1024)
def _unpacks_too_far(path: Path, size: int, changed: int) -> bool:
    limit = max(FREELY_UNPACKED, MAX_RATIO * size)
    with open_bytes(path, "log") as file:
        return any(total > limit for total in accumulate(map(len, blocks(file))))
