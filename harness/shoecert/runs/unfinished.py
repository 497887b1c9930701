"""What a run that was never sealed had found by the time it stopped."""

import shutil
import tempfile
from pathlib import Path

from pydantic import ValidationError

from shoecert.core.result import Result
from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.manifest import INPUTS, Damaged
from shoecert_engine.errors import InputError

from .checklist.run import JOURNAL, checklist_so_far
from .watch.recording import STARTED, finish_watch


def result_so_far(folder: Path) -> Result | None:
    """None if it cannot be told. Only a watch and a checklist keep enough as they go."""
    try:
        if (folder / INPUTS / JOURNAL).is_file():
            return checklist_so_far(folder)
        if (folder / STARTED).is_file():
            # Judging writes the log, and the folder must stay as it can be resumed.
            with tempfile.TemporaryDirectory(prefix="shoecert-") as scratch:
                copy = Path(shutil.copytree(folder, Path(scratch, "watch")))
                return finish_watch(EvidenceFolder(copy)).result
    except (InputError, ValidationError, Damaged, OSError):
        pass
    return None
