"""Carries out a run in its evidence folder, and seals what it gives back."""

import hashlib
import os
import platform
import uuid
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path

from shoecert.core.resources import tool_version
from shoecert.core.result import Result
from shoecert.evidence.details import Details
from shoecert.evidence.folder import EvidenceFolder, evidence_folder, now
from shoecert.evidence.manifest import (
    JUNIT,
    MANIFEST,
    PDF,
    PROFILE,
    REPORT,
    RESULT,
    RUN,
    UNFINISHED,
    hash_files,
    manifest_bytes,
    sha256,
)
from shoecert.report.pdf import NotPrinted, find_browser, print_pdf
from shoecert.runs.kind import Finished, RunRecord, StoredRun
from shoecert.runs.stored import judged_files
from shoecert_engine.errors import InputError


class SealedWithoutPdf(InputError):
    """The evidence is whole and has its verdict. Only the PDF that was asked for is missing."""

    def __init__(self, out: Path, result: Result, why: str) -> None:
        super().__init__(
            f"there is no {PDF}, since {why}. The evidence in {out} is sealed without it, and its verdict is "
            f"{result.verdict}: print {REPORT} from a browser to a place outside that folder, or run again"
        )
        self.result = result


def run_and_seal(
    run: Callable[[EvidenceFolder], Finished],
    out: Path | None = None,
    details: Details | None = None,
    *,
    resume: bool = False,
    pdf: bool = False,
) -> Result:
    """With no `out`, the run works in a scratch folder and nothing is kept.

    With `pdf`, the report is printed too. If that fails, `SealedWithoutPdf` is raised once the rest is sealed.
    """
    if pdf and out is None:
        raise InputError("--pdf needs --out, the folder that is to hold the PDF")
    browser = find_browser() if pdf else None
    with evidence_folder(out, details, resume=resume) as folder:
        finished = run(folder)
        if not folder.marker:
            return finished.result
        hashes = _write_result(folder, finished)
        why_no_pdf = None
        if browser:
            try:
                print_pdf(browser, folder.path / REPORT, folder.path / PDF)
                hashes[PDF] = sha256(folder.path / PDF)
            except NotPrinted as why:
                why_no_pdf = str(why)
        _write_manifest(folder.path, hashes)
        folder.marker.remove()
    if why_no_pdf:
        raise SealedWithoutPdf(folder.path, finished.result, why_no_pdf)
    return finished.result


@cache
def build_digest() -> str:
    """Changes with any line that judges a run or draws its report, whether or not the version does."""
    digest = hashlib.sha256()
    for package in ("shoecert", "shoecert_drivers", "shoecert_engine"):
        home = Path(import_module(package).__path__[0])
        files = (path for path in home.rglob("*") if path.suffix in (".py", ".html", ".css"))
        for name in sorted(path.relative_to(home).as_posix() for path in files):
            digest.update(name.encode() + b"\0" + (home / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def _write_result(folder: EvidenceFolder, finished: Finished) -> dict[str, str]:
    """Gives the hash of each file in the folder."""
    # Only a run that is kept pays for loading these.
    from shoecert.report.junit import junit_xml
    from shoecert.report.page import report_html

    kind, result, profile = finished
    record = RunRecord(
        id=str(uuid.uuid4()),
        command=kind.command,
        shoecert=tool_version(),
        build=build_digest(),
        system=f"Python {platform.python_version()} on {platform.system()} {platform.machine()}",
        started=folder.started,
        finished=now(),
        details=folder.details,
        job=kind.model_dump(mode="json"),
    )
    if profile is not None:
        folder.write(PROFILE, profile.model_dump_json(indent=2))
    folder.write(RUN, record.model_dump_json(indent=2, ensure_ascii=True))
    folder.write(RESULT, result.to_json())
    folder.write(JUNIT, junit_xml(result))
    hashes = hash_files(folder.path, leave_out={UNFINISHED, MANIFEST, REPORT})
    stored = StoredRun(folder.path, record, kind, result, profile, judged_files(hashes))
    folder.write(REPORT, report_html(stored))
    return hashes | {REPORT: sha256(folder.path / REPORT)}


def _write_manifest(folder: Path, hashes: dict[str, str]) -> None:
    (folder / MANIFEST).write_bytes(manifest_bytes(hashes))
    # The marker goes only once the rest is on the disk: a full one may refuse a write this late.
    for name in (*hashes, MANIFEST):
        with (folder / name).open("ab") as file:
            os.fsync(file.fileno())
