"""shoecert rules"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from shoecert.core.profile import (
    ASSUMED,
    Profile,
    built_in_profiles,
    load_profile,
    setting_line,
    settings_line,
    toml_value,
)
from shoecert.core.rulebook import Defect
from shoecert.core.window import Window
from shoecert.evidence.folder import evidence_folder
from shoecert.runs.audit import Recorded, gather
from shoecert_engine.settings import SETTINGS

from . import options as opt
from .commands import App
from .new_file import check_free, new_file
from .views.console import bullets, console, heading, progress_bar, say

app = App(help="The rules that a table is held to.")


@app.command()
def show(
    profile: opt.ProfileName = "live", settings: opt.Settings = None, as_json: opt.AsJson = False
) -> None:
    """Show the clauses, settings and side bets. Defects in the rule document are listed too."""
    game = load_profile(profile, settings or ())
    warnings: list[str] = []
    if game.side_bets or game.currencies:
        from shoecert.core.side_bet_returns import warnings_on

        warnings += warnings_on(game)
    if as_json:
        opt.print_json(game.model_dump(mode="json") | {"warnings": warnings})
    else:
        show_profile(console(), game)
        bullets(console(), "Warnings", warnings, most=len(warnings))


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
    if inference.exit_code:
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


def show_profile(out: Console, profile: Profile) -> None:
    say(out, f"{profile.name}: {profile.title} (rulebook version {profile.version or 'not given'})", "bold")
    heading(out, "Clauses")
    for clause in profile.clauses:
        say(out, f"- {clause.id}  {clause.text}", indent=2)
    heading(out, "Settings")
    lines = {name: setting_line(name, value) for name, value in profile.values.items()}
    for name, line in lines.items():
        entry = profile.settings[name]
        origin = entry.origin
        if origin == ASSUMED:
            others = ", ".join(map(toml_value, entry.readings[1:]))
            origin = "assumed, open" + (f"; also {others}" if others else "")
        say(out, f"{line:<40} {origin}", "yellow" if entry.origin == ASSUMED else "", indent=2)
        say(out, SETTINGS[name].meaning, "dim", indent=6)
    own = [f"{code}: {settings_line(values)}" for code, values in profile.currencies.items()]
    bullets(out, "Currencies with settings of their own", own, most=len(own))
    if profile.side_bets:
        from .views.paytables import show_paytables

        show_paytables(out, profile)
    bullets(out, "Departures from the rulebook", [str(departure) for departure in profile.departures])
    bullets(out, "Defects in the rule document", [describe_defect(d) for d in profile.defects])


def describe_defect(defect: Defect) -> str:
    parts = [f"{', '.join(defect.clauses)}: {defect.problem}"]
    if defect.reading:
        parts.append(f"Binding reading: {defect.reading}")
    if defect.setting:
        parts.append(f"See the setting {defect.setting}.")
    return " ".join(parts)
