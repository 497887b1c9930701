"""shoecert job"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.reasons import counted
from shoecert.evidence.manifest import PDF, REPORT
from shoecert.review.job import changes
from shoecert.review.job.folder import WITHDRAWN, JobFolder
from shoecert.review.job.next_steps import command, status_of

from . import options as opt
from .commands import App
from .new_file import free_path
from .report import check_can_report
from .views.console import console, progress_bar, say
from .views.job import show_next, show_status

app = App(help="A job: one table, from its rulebook to a signed report.")

_Job = Annotated[Path, typer.Argument(metavar="DIR", help="The job's folder.")]
_Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why. The report prints it.")]


class _Finding(StrEnum):
    holds = "holds"
    fails = "fails"
    out_of_scope = "out-of-scope"


@app.command()
def new(
    *,
    folder: _Job,
    bench: opt.BenchOptions,
    details: opt.DetailsFile = None,
    table: Annotated[
        str | None, typer.Option(metavar="T", help="The table's software, if the suite can drive it.")
    ] = None,
) -> None:
    """Start a job. It requires the evidence that suits the game."""
    game = bench.game()
    changes.start(folder, game, details, bench.bench, table)
    _done(folder, f"Started {folder}, a job on {game.title or game.name}.")


@app.command()
def status(folder: _Job, as_json: opt.AsJson = False, verbose: opt.Verbose = False) -> None:
    """The verdict so far, what is missing, and the command to run next."""
    job = JobFolder.open(folder)
    found = status_of(job)
    if as_json:
        opt.print_json(found)
    else:
        show_status(console(), job, found, verbose=verbose)
    raise typer.Exit(job.result.exit_code)


@app.command()
def settle(
    folder: _Job,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="The questionnaire, if it came back as another file."),
    ] = None,
    settings: opt.Settings = None,
) -> None:
    """Take the maker's answers on the open settings."""
    names = changes.settle(folder, file, opt.assignments(settings, "--set"))
    departing = [
        f"{each}." for each in JobFolder.open(folder).own_profile.departures if each.setting in names
    ]
    _done(folder, f"Settled {counted(len(names), 'setting')}.", *departing)


@app.command()
def add(
    folder: _Job, runs: Annotated[list[Path], typer.Argument(metavar="RUN", help="Evidence folders.")]
) -> None:
    """Take in runs that were made without --job. Each is verified and copied."""
    added = changes.add(folder, runs)
    lines = [f"Added {run.path} as {name}: {run.result.verdict}." for name, run in added.items()]
    _done(folder, *lines, *["A run that the job had already was passed over."] * (len(added) < len(runs)))


@app.command()
def attest(
    *,
    folder: _Job,
    clause: Annotated[
        str,
        typer.Argument(
            metavar="CLAUSE", help="Its id, or side-bets or bets-behind to put those out of scope."
        ),
    ],
    finding: Annotated[_Finding, typer.Option(help="What you found.")],
    by: Annotated[str, typer.Option(metavar="NAME", help="Who found it.")],
    reason: _Reason,
    attach: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A file that supports it. Repeats.")
    ] = None,
) -> None:
    """Record a person's own finding on a clause. It never outranks a run's."""
    made = changes.attest(folder, clause, finding.value, by, reason, attach or ())
    counts = JobFolder.open(folder).result.clauses.get(made.clause)
    outranked = ["A run found that it fails, and that finding stands."] * bool(counts and counts.failed)
    _done(
        folder,
        f"{made.by} attests: {made.clause} {made.outcome.replace('out-of-', 'is out of ')}.",
        *outranked,
    )


@app.command()
def withdraw(
    folder: _Job,
    run: Annotated[str, typer.Argument(metavar="RUN", help="Its name in 'job status'.")],
    reason: _Reason,
) -> None:
    """Take a run out of the job. The report says so, with its verdict and your reason."""
    gone = changes.withdraw(folder, run, reason)
    _done(folder, f"Withdrew {gone.run} ({gone.verdict}). What there is of it is in {folder / WITHDRAWN}.")


@app.command()
def report(
    *,
    folder: _Job,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for it, in place of one in the job.")
    ] = None,
    pdf: opt.Pdf = False,
    pseudonyms: opt.HidePlayers = False,
    as_json: opt.AsJson = False,
    verbose: opt.Verbose = False,
) -> None:
    """Verify every run, and seal the document to sign."""
    from shoecert.review.job.reporting import report_on

    job = JobFolder.open(folder)
    out = out or free_path(str(job.path / "report"))
    check_can_report(out, pdf)
    result = report_on(job, out, pseudonyms=pseudonyms, pdf=pdf, progress=progress_bar)
    opt.ReportOutput(as_json, verbose).show(result, next_step=False)
    page = out / (PDF if pdf else REPORT)
    if result.verdict == "INCONCLUSIVE":
        opt.tell(f"{page} is not a certificate. To see what is left: {command('job', 'status', folder)}")
    else:
        opt.tell(f"Read {page}, then: {command('sign', out, '--key', 'KEY')}")
    raise typer.Exit(result.exit_code)


def _done(folder: Path, *lines: str) -> None:
    for line in lines:
        say(console(), line)
    show_next(console(), status_of(JobFolder.open(folder)))
