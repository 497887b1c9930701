"""The folder that a run writes its inputs and result into."""

import errno
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from shoecert_engine.errors import InputError

from .details import Details
from .manifest import FINDINGS, INPUTS, MANIFEST, UNFINISHED, holds_evidence
from .marker import Marker
from .names import portable_name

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

    def __init__(self, path: Path, marker: Marker | None = None, details: Details | None = None) -> None:
        self.details = details or Details()
        self.path = path
        self.marker = marker
        self.started = now()
        self._names = {taken.name for taken in path.glob(f"{INPUTS}/*")}

    @property
    def kept(self) -> bool:
        return self.marker is not None

    @property
    def base(self) -> Path:
        """Where the paths that `relative` gives start from."""
        return self.path if self.kept else Path()

    @property
    def findings_file(self) -> Path | None:
        return self.path / FINDINGS if self.kept else None

    def new_input(self, name: str) -> Path:
        """A free place under inputs/, with a name that every system can store."""
        unique = portable_name(name, self._names)
        self._names.add(unique)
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

    def relative(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix() if self.kept else str(path)

    def write(self, name: str, text: str) -> None:
        if self.kept:
            (self.path / name).write_text(text + "\n", encoding="utf-8", newline="\n")


@contextmanager
def evidence_folder(
    out: Path | None, details: Details | None = None, *, resume: bool = False
) -> Iterator[EvidenceFolder]:
    """The folder is marked unfinished until it is sealed. A run that cannot start leaves nothing behind."""
    if out is None:
        with tempfile.TemporaryDirectory(prefix="shoecert-", ignore_cleanup_errors=True) as scratch:
            yield EvidenceFolder(Path(scratch))
        return
    if resume:
        if not (out / UNFINISHED).is_file():
            state = "is finished and sealed" if (out / MANIFEST).exists() else "holds no unfinished run"
            raise InputError(
                f"--out {out} {state}, so there is nothing to resume: start anew in another folder"
            )
        with Marker.take_over(out) as marker:
            yield EvidenceFolder(out, marker, details)
        return
    existed = out.exists()
    with _claim(out) as marker:
        try:
            yield EvidenceFolder(out, marker, details)
        except (InputError, OSError) as error:
            if isinstance(error, OSError) and error.errno not in BAD_PATH_ERRORS:
                raise
            # Copies can be made again; what came from a port cannot.
            if not any(out.glob(f"{INPUTS}/*.journal")):
                with suppress(OSError):
                    for entry in _contents(out):
                        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
                    marker.remove()
                    if not existed:
                        out.rmdir()
            raise


def _claim(out: Path) -> Marker:
    in_use = InputError(f"--out {out} is in use, and an earlier run is never overwritten: name a new folder")
    check_outside_evidence(out)
    if out.exists() and (not out.is_dir() or _contents(out)):
        raise in_use
    try:
        out.mkdir(parents=True, exist_ok=True)
        marker = Marker.create(out)
    except FileExistsError:
        raise in_use from None
    except OSError as error:
        raise InputError(f"--out {out} cannot be written ({error.strerror}): choose another folder") from None
    # Another run may have come and gone since the folder was seen to be empty.
    if _contents(out):
        marker.remove()
        raise in_use
    return marker


def _contents(folder: Path) -> list[Path]:
    return [entry for entry in folder.iterdir() if entry.name != UNFINISHED]
