"""The folder that a run writes its inputs and result into."""

import errno
import json
import os
import platform
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel

from shoecert.core.profile import Profile
from shoecert.core.resources import tool_version
from shoecert.core.result import Result
from shoecert.report.junit import junit_xml
from shoecert_engine.errors import InputError

from .details import Details
from .manifest import hash_files, manifest_bytes, sha256
from .names import (
    FEATURES,
    FINDINGS,
    INPUTS,
    JUNIT,
    MANIFEST,
    PROFILE,
    REPORT,
    RESULT,
    RUN,
    UNFINISHED,
    holds_evidence,
)
from .stored import RunRecord, StoredRun, judged_files

BAD_PATH_ERRORS = (
    errno.ENAMETOOLONG,
    errno.ENOENT,
    errno.ENOTDIR,
    errno.EISDIR,
    errno.ELOOP,
    errno.EACCES,
    errno.EINVAL,
)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def check_outside_evidence(path: Path) -> None:
    for folder in filter(holds_evidence, path.resolve().parents):
        raise InputError(f"{path} would break the seal of the evidence in {folder}: name a place outside it")


class EvidenceFolder:
    """Where a run keeps what it judges. Without `--out` it is a scratch folder that is thrown away."""

    def __init__(self, path: Path, *, kept: bool, details: Details | None = None) -> None:
        self.details = details or Details()
        self.path = path
        self.kept = kept
        self.started = now()
        self._names = {taken.name.casefold() for taken in path.glob(f"{INPUTS}/*")}

    @property
    def findings_file(self) -> Path | None:
        return self.path / FINDINGS if self.kept else None

    def new_input(self, name: str) -> Path:
        """A free place under inputs/, with a name that every system can store."""
        safe = unique = re.sub(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]', "_", name)
        number = 1
        while unique.casefold() in self._names:
            number += 1
            unique = f"{number}-{safe}"
        self._names.add(unique.casefold())
        (self.path / INPUTS).mkdir(exist_ok=True)
        return self.path / INPUTS / unique

    def take(self, source: Path, what: str) -> Path:
        """The file to judge: a copy in the folder if it is kept, or if `source` can be read only once."""
        if source.is_dir():
            raise InputError(f"{what} {source} is a folder: name a file inside it")
        try:
            with source.open("rb") as original:
                if source.is_file() and not self.kept:
                    return source
                copy = self.new_input(source.name)
                with copy.open("xb") as file:
                    shutil.copyfileobj(original, file)
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(f"{what} {source} does not exist: check the path") from None
        except PermissionError:
            raise InputError(f"{what} {source} may not be read: get read permission, or use a copy") from None
        return copy

    def take_features(self, source: Path) -> Path:
        """As `take`, for a feature file or a folder of them. Its name and layout are kept."""
        from shoecert.scenarios.features import feature_files

        if not self.kept:
            return source
        top = source if source.is_dir() else source.parent
        home = self.path / FEATURES / top.resolve().name
        while home.exists():
            home = home.parent / "_" / top.resolve().name
        for file in feature_files([source]):
            copy = home / file.relative_to(top)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        # A file that is named by itself runs whatever its suffix.
        return home if source.is_dir() or source.suffix.lower() == ".feature" else home / source.name

    def relative(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix() if self.kept else str(path)

    def write(self, name: str, text: str) -> None:
        if self.kept:
            (self.path / name).write_text(text + "\n", encoding="utf-8", newline="\n")

    def finish(self, result: Result, profile: Profile | None, run: BaseModel) -> None:
        """Write the result and seal the folder. `run` holds all else that judging it again needs."""
        if not self.kept:
            return
        from shoecert.report.page import report_html

        if profile is not None:
            self.write(PROFILE, profile.model_dump_json(indent=2))
        record = RunRecord(
            id=str(uuid.uuid4()),
            command=result.command,
            shoecert=tool_version(),
            system=f"Python {platform.python_version()} on {platform.system()} {platform.machine()}",
            started=self.started,
            finished=now(),
            details=self.details,
            job=run.model_dump(mode="json"),
        )
        self.write(RUN, record.model_dump_json(indent=2, ensure_ascii=True))
        self.write(RESULT, result.to_json())
        self.write(JUNIT, junit_xml(result))
        if not (self.path / FINDINGS).exists():
            lines = "".join(json.dumps(finding.model_dump()) + "\n" for finding in result.findings)
            (self.path / FINDINGS).write_text(lines, encoding="ascii", newline="\n")
        hashes = hash_files(self.path, leave_out={UNFINISHED, MANIFEST, REPORT})
        self.write(REPORT, report_html(StoredRun(self.path, record, result, profile, judged_files(hashes))))
        hashes[REPORT] = sha256(self.path / REPORT)
        (self.path / MANIFEST).write_bytes(manifest_bytes(hashes))
        # The marker goes only once the rest is on the disk: a full one may refuse a write this late.
        for name in (*hashes, MANIFEST):
            with (self.path / name).open("ab") as file:
                os.fsync(file.fileno())
        (self.path / UNFINISHED).unlink()


@contextmanager
def evidence_folder(
    out: Path | None, details: Details | None = None, *, resume: bool = False
) -> Iterator[EvidenceFolder]:
    """The folder is marked unfinished until `finish`. A run that cannot start leaves nothing behind."""
    if out is None:
        with tempfile.TemporaryDirectory(prefix="shoecert-", ignore_cleanup_errors=True) as scratch:
            yield EvidenceFolder(Path(scratch), kept=False)
        return
    if resume:
        if not (out / UNFINISHED).is_file():
            state = "is finished and sealed" if (out / MANIFEST).exists() else "holds no unfinished run"
            raise InputError(
                f"--out {out} {state}, so there is nothing to resume: start anew in another folder"
            )
        yield EvidenceFolder(out, kept=True, details=details)
        return
    check_outside_evidence(out)
    existed = out.exists()
    if existed and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"--out {out} is in use, and an earlier run is never overwritten: name a new folder")
    try:
        out.mkdir(parents=True, exist_ok=True)
        with (out / UNFINISHED).open("x", encoding="utf-8") as marker:
            marker.write("This run did not finish. The folder holds what it received, and no verdict.\n")
    except OSError as error:
        raise InputError(f"--out {out} cannot be written ({error.strerror}): choose another folder") from None
    try:
        yield EvidenceFolder(out, kept=True, details=details)
    except (InputError, OSError) as error:
        if isinstance(error, OSError) and error.errno not in BAD_PATH_ERRORS:
            raise
        # Copies can be made again; what came from a port cannot.
        if not any(out.glob(f"{INPUTS}/*.journal")):
            with suppress(OSError):
                for entry in out.iterdir():
                    shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
                if not existed:
                    out.rmdir()
        raise
