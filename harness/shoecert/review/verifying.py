"""Whether an evidence folder is whole, and whether its result follows from its inputs."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Literal

from packaging.version import InvalidVersion, Version
from pydantic import BaseModel, Field

from shoecert.core.resources import tool_version
from shoecert.core.result import Result, Verdict
from shoecert.evidence.manifest import (
    FINDINGS,
    JUNIT,
    MANIFEST,
    PDF,
    REPORT,
    RESULT,
    RUN,
    RUNS,
    SIGNATURE,
    Damaged,
    sha256,
)
from shoecert.evidence.marker import check_no_writer
from shoecert.evidence.signing import fingerprint, load_public_key, signer
from shoecert.report.junit import junit_xml
from shoecert.report.page import report_html
from shoecert.runs.kind import RunKind, StoredRun
from shoecert.runs.stored import read_run
from shoecert_engine.errors import InputError, NotInstalled

from .comparison import finding_differences, result_differences
from .sealing import build_digest
from .stated_verdict import contradictions

FIRST_RELEASE = Version("0.1.0")
CONSISTENCY_ONLY = (
    "Who made the folder. Without --key this proves consistency, not authorship: "
    "anyone can make a consistent folder from other inputs."
)
PDF_BY_HASH = f"Whether {PDF} says what {REPORT} does. It is held by its hash only, and is not printed again."
_EXIT_CODES = {"VERIFIED": 0, "NOT VERIFIED": 1, "JUDGED DIFFERENTLY": 3}


class Verification(BaseModel):
    format: int = 1
    outcome: Literal["VERIFIED", "NOT VERIFIED", "JUDGED DIFFERENTLY"] = "NOT VERIFIED"
    id: str | None = None
    written_by: str | None = None
    manifest_sha256: str | None = None
    verdict: Verdict | None = Field(default=None, description="The one that the folder states.")
    recomputed: Verdict | None = None
    signed_by: str | None = Field(default=None, description="The SHA-256 of the signer's public key.")
    problems: list[str] = []
    differences: list[str] = Field(
        default=[], description="Where this release judges an earlier one's run otherwise."
    )
    not_checked: list[str] = []

    @property
    def exit_code(self) -> int:
        return _EXIT_CODES[self.outcome]


def verify(folder: Path, key: Path | None = None) -> Verification:
    """`key` is the public key of whoever should have signed."""
    found = Verification()
    wanted = fingerprint(load_public_key(key)) if key else None
    check_no_writer(folder)
    try:
        run = read_run(folder)
        found.id, found.written_by, found.verdict = run.record.id, run.record.shoecert, run.result.verdict
        found.manifest_sha256 = sha256(folder / MANIFEST)
        _check_signature(folder, wanted, found)
        if PDF in run.files:
            found.not_checked.append(PDF_BY_HASH)
        # The report lists the files that there were before it was printed.
        _check_result(replace(run, files={n: digest for n, digest in run.files.items() if n != PDF}), found)
    except Damaged as damage:
        found.problems += damage.args
    if not found.problems:
        found.outcome = "JUDGED DIFFERENTLY" if found.differences else "VERIFIED"
    return found


def _check_signature(folder: Path, wanted: str | None, found: Verification) -> None:
    if (folder / SIGNATURE).exists():
        found.signed_by = signer(folder)
    if wanted is None:
        found.not_checked.append(CONSISTENCY_ONLY)
    elif found.signed_by != wanted:
        raise Damaged("It is signed with another key." if found.signed_by else "It is not signed.")


def _check_result(run: StoredRun, found: Verification) -> None:
    _check_release(run)
    same = run.record.build == build_digest()
    for name in run.kind.parts:
        _check_part(run.path / name, found)
    with tempfile.TemporaryDirectory(prefix="shoecert-") as scratch:
        try:
            again = _kind_as_run(run).judge_again(run, Path(scratch, FINDINGS))
        except NotInstalled as error:
            raise InputError(f"install the plug-in that this run used: {error}") from None
        except (InputError, ValueError, LookupError, IsADirectoryError, StopIteration) as error:
            why = " ".join(str(error).split())[:300] or "one is empty"
            if same or not isinstance(error, InputError):
                # A run that was sealed had been judged, so these inputs are not the ones it had.
                raise Damaged(f"The inputs cannot be judged: {why}.") from None
            found.problems += contradictions(run)
            found.differences.append(f"This release refuses the inputs: {why}.")
            return
        differences = list(result_differences(run.result, again, same_build=same))
        # The comparison may stop early, and Windows deletes no file that is open.
        with closing(replace(run, path=Path(scratch)).findings()) as every:
            differences += finding_differences(FINDINGS, run.findings(), every, same_build=same)
        reworded = sha256(Path(scratch, FINDINGS)) != sha256(run.path / FINDINGS)
    found.recomputed = again.verdict
    if not same:
        found.problems += contradictions(run)
        found.differences += differences
        found.not_checked.append(
            f"The wording of the result, and all but the verdict in {REPORT} and {JUNIT}: only the build of "
            f"shoecert {run.record.shoecert} that wrote them can draw them again. Their hashes hold."
        )
        return
    found.problems += [*differences, *_redrawn_differently(run, again)]
    if not differences and (reworded or run.result != again):
        found.not_checked.append("The wording of the findings, which is not as shoecert wrote it.")


def _kind_as_run(run: StoredRun) -> RunKind:
    """On Windows, 0.1.0 took feature files in an order that ignored letter case. They are listed in it."""
    tops = getattr(run.kind, "features", None)
    if not tops or run.record.shoecert != str(FIRST_RELEASE) or "Windows" not in run.record.system.split():
        return run.kind
    names = sorted(run.files, key=PureWindowsPath)
    files = [name for top in tops for name in names if f"{name}/".startswith(f"{top}/")]
    return run.kind.model_copy(update={"features": files})


def _check_part(folder: Path, found: Verification) -> None:
    part, name = verify(folder), f"{RUNS}/{folder.name}"
    found.problems += [f"In {name}: {line}" for line in part.problems]
    found.differences += [f"In {name}: {line}" for line in part.differences]
    found.not_checked += [f"In {name}: {line}" for line in part.not_checked if line != CONSISTENCY_ONLY]


def _check_release(run: StoredRun) -> None:
    try:
        written_by = Version(run.record.shoecert)
    except InvalidVersion:
        written_by = Version("0")
    if written_by < FIRST_RELEASE:
        raise Damaged(f"{RUN} names a release of shoecert that does not exist.")
    if written_by > Version(tool_version()):
        raise InputError(
            f"{run.path} is from shoecert {written_by}, and {tool_version()} cannot judge it: upgrade shoecert"
        )


def _redrawn_differently(run: StoredRun, again: Result) -> Iterator[str]:
    if json.loads((run.path / RESULT).read_bytes()) != json.loads(run.result.to_json()):
        yield f"{RESULT} has keys or values that shoecert does not write."
    for name, text in ((REPORT, report_html(replace(run, result=again))), (JUNIT, junit_xml(again))):
        if (run.path / name).read_bytes() != f"{text}\n".encode():
            yield f"{name} is not what the inputs and {RUN} give."
