"""Where a job stands, and what to do next."""

from textwrap import shorten

from rich.console import Console

from shoecert.core.reasons import counted
from shoecert.judge.verdict import UNPROVEN_KINDS
from shoecert.review.job.folder import JobFolder
from shoecert.review.job.next_steps import BLANKS, JobStatus, command

from .console import badge, bullets, heading, say, table, text

_MISSING_SHOWN, _FINDINGS_SHOWN, _LINE = 6, 2, 150
_NO_EVIDENCE = {
    "emulator": "an emulator, which counts for nothing",
    "engine": "no table, so it counts for nothing",
}


def show_status(out: Console, job: JobFolder, status: JobStatus, *, verbose: bool) -> None:
    """The next step comes last, so that it is on the screen however long the rest is."""
    say(out, f"Job {job.path}: {job.profile.title or job.profile.name}", "bold")
    rows: list[tuple[str, str, str]] = [
        (name, run.verdict, "covered by another run" if run.made_good else _NO_EVIDENCE.get(run.basis, ""))
        for name, run in zip(job.runs, status.job.runs, strict=True)
        if run.basis != "theory"
    ]
    rows += [(each.clause, each.outcome, f"attested by {each.by}") for each in status.job.attested]
    rows += [(each.run, each.verdict, "withdrawn") for each in status.job.withdrawn]
    if rows:
        table(out, (), rows)
    found = [each.message for each in job.result.findings if each.kind not in UNPROVEN_KINDS]
    bullets(out, "Found", found, len(found) if verbose else _FINDINGS_SHOWN, "--verbose")
    if verbose:
        if status.missing:
            heading(out, "Missing")
        for each in status.missing:
            say(out, f"- {each.what}", indent=2)
            out.print(text(f"    {each.next}"), soft_wrap=True)
        bullets(out, "Also not checked", [each.text for each in job.result.reasons_at("gap", "routine")])
    else:
        bullets(
            out,
            "Missing",
            [shorten(each.what, _LINE, placeholder=" …") for each in status.missing],
            _MISSING_SHOWN,
        )
    out.print()
    say(out, badge(status.verdict, status.verdict, _standing(job, status)))
    for name in [name for name, run in job.runs.items() if run.result.verdict == "FAIL"][:1]:
        say(out, "To retest after a fix, first take the failed run out:")
        out.print(
            text(f"  {command('job', 'withdraw', job.path, name, '--reason', 'REASON')}"), soft_wrap=True
        )
    show_next(out, status)


def _standing(job: JobFolder, status: JobStatus) -> str:
    if status.verdict == "FAIL":
        return f"{counted(status.findings_total, 'finding')}. 'shoecert export' lists them for the maker."
    if status.missing:
        return f"so far, with {counted(len(status.missing), 'gap')} to close."
    left = len(status.not_checked)
    return "Nothing is missing." + f" The report lists {counted(left, 'point')} as not checked." * bool(left)


def show_next(out: Console, status: JobStatus) -> None:
    if status.next is None:
        say(out, f"The report in {status.report} is signed.")
        return
    say(out, f"Next: {status.missing[0].first or ''}" if status.missing else "Next:", "bold")
    out.print(text(f"  {status.next}"), soft_wrap=True)
    words = status.next.split()
    notes = [f"{word} is {meaning}." for word, meaning in BLANKS.items() if word in words]
    if notes := notes + ["Declare hardware only if the shoe is real."] * ("--declare" in words):
        say(out, " ".join(notes), "dim", 2)
