"""shoecert report"""

from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.profile import load_profile
from shoecert.report.pdf import find_browser
from shoecert.review.job.gathering import report
from shoecert_engine.errors import InputError

from . import options as opt
from .views.console import console, progress_bar
from .views.shoe_report import show_shoe_report


def check_can_report(out: Path, pdf: bool) -> None:
    if out.suffix.lower() in (".html", ".pdf"):
        raise InputError(
            f"--out names a folder, which will hold report.html and the runs: leave out {out.suffix}"
        )
    if pdf:
        find_browser()


def report_command(
    *,
    folders: Annotated[
        list[Path],
        typer.Argument(metavar="DIR", help="The evidence folders of the job, or the records of shoe check."),
    ],
    profile: Annotated[
        str | None,
        typer.Option(metavar="P", help="The profile that settles the open settings, if the runs' do not."),
    ] = None,
    settings: opt.Settings = None,
    days: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=36_500, help="Of a records folder, only the last N days' checks."
        ),
    ] = None,
    pseudonyms: opt.HidePlayers = False,
    pdf: opt.Pdf = False,
    output: opt.ReportOutput,
) -> None:
    """Bring runs together in one report. 'shoecert job' does so step by step."""
    if settings and profile is None:
        raise InputError("--set needs --profile")
    output = output.always_kept("report")
    out = output.out
    assert out is not None
    check_can_report(out, pdf)
    game = load_profile(profile, settings or ()) if profile else None
    result = report(
        folders, out, game, output.details, pseudonyms=pseudonyms, pdf=pdf, progress=progress_bar, days=days
    )
    if result.profile is None and not output.as_json:
        show_shoe_report(console(), result, verbose=output.verbose)
        output.end(result.exit_code)
    output.end_with(result)
