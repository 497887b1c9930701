"""shoecert rules"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.profile import built_in_profiles, load_profile
from shoecert.core.window import Window
from shoecert.evidence.folder import evidence_folder
from shoecert.runs.audit import Recorded, gather

from . import options as opt
from .commands import App
from .new_file import check_free, new_file
from .views.console import console
from .views.progress import progress_bar
from .views.rules import show_profile

app = App(help="The rules that a table is held to.")


@app.command()
def show(
    profile: opt.ProfileName = "live", settings: opt.Settings = None, as_json: opt.AsJson = False
) -> None:
    """Show the clauses and settings. Defects in the rule document are listed too."""
    game = load_profile(profile, settings or ())
    if as_json:
        opt.print_json(game)
    else:
        show_profile(console(), game)


@app.command()
def new(
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write it to this new file.")] = None,
) -> None:
    """Write a commented rulebook to start from."""
    from shoecert.tools.new_rulebook import new_rulebook

    with new_file(out) as file:
        file.write(new_rulebook())
    if out is not None:
        opt.tell(f"The rulebook is in {out}")


@app.command()
def infer(
    logs: opt.Logs,
    profile: Annotated[
        str | None,
        typer.Option(metavar="P", help="The profile to extend. By default, the built-in one that fits best."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="A setting that you know. It is kept. Repeats."),
    ] = None,
    log_format: opt.LogFormat = None,
    mapping: opt.LogMapping = None,
    table: opt.Table = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the profile to this new file.")
    ] = None,
    as_json: opt.AsJson = False,
) -> None:
    """Write the profile that a log's table plays. It is a description, and not a certificate.

    Exit 0 if every round that was read fits it, 1 if some do not, and 3 if none could be read.
    """
    from shoecert.tools.inference.run import infer as infer_profile
    from shoecert.tools.inference.writing import profile_text, summary

    if out is not None:
        check_free(out)
    names = built_in_profiles() if profile is None else [profile]
    bases = {_as_extended(name, out): load_profile(name, settings or ()) for name in names}
    given = opt.assignments(settings, "--set")
    with evidence_folder(None) as folder:
        run = gather(folder, Recorded(logs, None, Window(table=table), log_format, mapping))
        inference = infer_profile(run, bases, given, progress_bar)
    if as_json:
        opt.print_json(inference)
    if inference.settings and out is not None:
        with new_file(out) as file:
            file.write(profile_text(inference))
        opt.tell(f"The profile is in {out}")
    elif inference.settings and not as_json:
        print(profile_text(inference), end="")
    opt.tell(summary(inference))
    if not inference.settings:
        for record in inference.unreadable[:3]:
            opt.tell(record.message)
    raise typer.Exit(inference.exit_code)


def _as_extended(name: str, out: Path | None) -> str:
    """The name by which the written profile finds this one."""
    if name.strip().lower() in built_in_profiles():
        return name.strip().lower()
    path = Path(name).resolve()
    if out is not None:
        with suppress(ValueError):  # On Windows, no relative path leads to another drive.
            return f"./{Path(os.path.relpath(path, out.resolve().parent)).as_posix()}"
    return path.as_posix()
