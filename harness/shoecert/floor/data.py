"""The data folder: where each thing lies in it."""

import hashlib
import os
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from shoecert.evidence.manifest import UNFINISHED
from shoecert.evidence.names import portable_name

Kind = Literal["watch", "planned", "checklist", "shoe-check"]
_RUN = re.compile(r"\d{8}-\d{6}-\d{6}(?:-(watch|planned|checklist))?")


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path = path.resolve()
        self.tables, self.shoes, self.uploads = path / "tables", path / "shoes", path / "uploads"
        self.index, self.lock = path / "index.sqlite", path / "serve.lock"
        self.acknowledgements = path / "acknowledgements.journal"

    def home(self, table: str) -> Path:
        """A name that a file system may not take, or may confuse with another, gets a digest."""
        plain = portable_name(re.sub(r"[^A-Za-z0-9_-]", "_", table))
        digest = "" if plain == table else "-" + hashlib.sha256(table.encode()).hexdigest()[:8]
        return self.tables / (plain + digest)

    def position(self, table: str) -> Path:
        return self.home(table) / "position.journal"

    def new_run(self, table: str, kind: Kind) -> Path:
        """Names sort by time."""
        return self.home(table) / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{kind}"

    def name_of(self, run: Path) -> str:
        return run.relative_to(self.path).as_posix()

    def runs(self) -> Iterator[Path]:
        for home in (*_folders(self.tables), *_folders(self.shoes)):
            yield from runs_in(home)


def runs_in(home: Path) -> list[Path]:
    """Oldest first."""
    return sorted(path for path in _folders(home) if _RUN.fullmatch(path.name))


def is_unfinished(run: Path) -> bool:
    return (run / UNFINISHED).exists()


def kind_of(run: Path) -> Kind:
    kinds: dict[str, Kind] = {"watch": "watch", "planned": "planned", "checklist": "checklist"}
    return kinds.get(run.name.rpartition("-")[2], "shoe-check")


def _folders(parent: Path) -> list[Path]:
    """A link is not followed, since it could lead out of the data folder."""
    if not parent.is_dir():
        return []
    with os.scandir(parent) as entries:
        return [Path(each.path) for each in entries if each.is_dir(follow_symlinks=False)]
