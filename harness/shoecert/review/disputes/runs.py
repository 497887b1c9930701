"""The runs of an evidence folder, and their findings."""

from collections.abc import Iterator

from shoecert.core.result import Finding
from shoecert.evidence.manifest import Damaged
from shoecert.runs.kind import StoredRun
from shoecert.runs.stored import open_run
from shoecert_engine.errors import InputError


def parts_of(run: StoredRun) -> dict[str, StoredRun]:
    """A job's runs by their folders. Any other run is its own one part, with no name."""
    if run.result.job is None:
        return {"": run}
    # The names in run.json, unlike those in the result, are known to lie inside the folder.
    return {name: open_run(run.path / name) for name in run.kind.parts}


def findings_of(run: StoredRun) -> Iterator[Finding]:
    try:
        yield from run.findings()
    except Damaged as damage:
        raise InputError(f"{run.path} is not whole: {damage.args[0]} 'shoecert verify' says more") from None
