"""The report on a job's working folder."""

import tempfile
from pathlib import Path

from shoecert.core.events import Progress
from shoecert.core.result import Result
from shoecert.review.sealing import run_and_seal
from shoecert.runs.job.stated import is_attached
from shoecert.runs.returns import run_returns
from shoecert.runs.stored import open_run

from .folder import JobFolder
from .gathering import Gathered, seal_report


def report_on(job: JobFolder, out: Path, *, pseudonyms: bool, pdf: bool, progress: Progress) -> Result:
    """The return needs no table, so it is worked out here unless a run of the job has it."""
    runs, kind = [*job.runs.values()], job.as_report.model_copy(update={"runs": []})
    files = (file for each in job.file.attested for file in each.attachments.items())
    attachments = {name: job.path / name for name, digest in files if is_attached(job.path, name, digest)}
    with tempfile.TemporaryDirectory(prefix="shoecert-") as scratch:
        if job.result.returns is None:
            run_and_seal(lambda folder: run_returns(folder, job.profile), Path(scratch, "rtp"), job.details)
            runs.append(open_run(Path(scratch, "rtp")))
        gathered = Gathered(kind, runs, job.profile, job.details, attachments=attachments)
        return seal_report(gathered, out, pseudonyms=pseudonyms, pdf=pdf, progress=progress)
