"""`findings.jsonl`, which holds every finding of a run, where a result may hold only some."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

WriteFinding = Callable[[Mapping[str, object]], object]


@contextmanager
def findings_writer(path: Path | None, *, append: bool = False) -> Iterator[WriteFinding | None]:
    """Gives a function that takes the fields of one finding, or None if there is no file to keep them in."""
    if path is None:
        yield None
        return
    with path.open("a" if append else "w", encoding="ascii", newline="\n") as file:
        yield lambda fields: file.write(json.dumps(fields) + "\n")
