"""shoecert spec lint, shoecert spec steps and shoecert spec side-bets"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shoecert.core.profile import built_in_profiles, load_profile
from shoecert.core.reasons import counted
from shoecert_engine.errors import InputError

from . import options as opt
from .views.console import console, heading, say

if TYPE_CHECKING:
    from shoecert.scenarios.lint import Report

_Profile = Annotated[
    str | None,
    typer.Option(
        "--profile", metavar="P", help="A built-in profile or a TOML file. Default: every built-in."
    ),
]
_Features = Annotated[
    list[Path] | None,
    typer.Option("--features", metavar="DIR", help="Feature files in place of the built-in ones. Repeats."),
]


def lint_command(profile: _Profile = None, features: _Features = None, as_json: opt.AsJson = False) -> None:
    """Find faults in feature files, and clauses with no scenario."""
    from shoecert.scenarios.features import built_in_features, built_in_firmware_features
    from shoecert.scenarios.lint import lint

    profiles = [load_profile(name) for name in (built_in_profiles() if profile is None else [profile])]
    built_in = built_in_features() + (built_in_firmware_features() if profile is None else [])
    report = lint(features or built_in, profiles)
    if as_json:
        opt.print_json(_as_json(report))
    else:
        _show(report)
    raise typer.Exit(1 if report.problems else 0)


def _as_json(report: "Report") -> dict[str, object]:
    problems, notes = (
        [
            {"file": each.path and each.path.as_posix(), "line": each.line, "message": each.message}
            for each in found
        ]
        for found in (report.problems, report.notes)
    )
    coverage = [row._asdict() for row in report.coverage]
    return {"format": 1, **report._asdict(), "problems": problems, "notes": notes, "coverage": coverage}


def _show(report: "Report") -> None:
    out = console()
    for name in dict.fromkeys(row.profile for row in report.coverage):
        heading(out, f"Scenarios by clause: {name}")
        rows = [row for row in report.coverage if row.profile == name]
        width = max(len(row.clause) for row in rows)
        for row in rows:
            idle = row.scenarios - row.applicable
            note = f"  and {idle} not applicable" if idle else ""
            say(out, f"{row.clause:{width}} {row.applicable:4}{note}", "" if row.applicable else "red", 2)
    for title, listed in (("Valid, with nothing to check", report.notes), ("Problems", report.problems)):
        if listed:
            heading(out, title)
        for each in listed:
            say(out, each)
    found = counted(len(report.problems), "problem") if report.problems else "No problem"
    heading(out, f"{found} in {counted(report.scenarios, 'scenario')} from {counted(report.files, 'file')}")


def side_bets_command(profile: opt.ProfileName = "live", settings: opt.Settings = None) -> None:
    """Print the scenarios that are generated from the profile's side bets."""
    from shoecert.scenarios.features import built_in_features
    from shoecert.scenarios.generated import generated_feature

    game = load_profile(profile, settings or ())
    if (feature := generated_feature(built_in_features(), game)) is None:
        raise InputError(f"the profile {game.name} has no side bet: name one that has with --profile")
    typer.echo(feature.text.encode(), nl=False)


def steps_command(as_json: opt.AsJson = False) -> None:
    """The step forms that scenarios are written in."""
    from shoecert.scenarios.firmware.forms import FORMS as FIRMWARE_FORMS
    from shoecert.scenarios.steps.forms import FORMS

    if as_json:
        listed = {
            name: [
                {"keyword": each.keyword, "example": each.example, "meaning": each.meaning} for each in forms
            ]
            for name, forms in (("steps", FORMS), ("firmware_steps", FIRMWARE_FORMS))
        }
        opt.print_json({"format": 1, **listed})
        return
    out = console()
    for form in (*FORMS, *FIRMWARE_FORMS):
        if form is FIRMWARE_FORMS[0]:
            heading(out, "In firmware scenarios (spec run --shoe):")
        say(out, f"{form.keyword} {form.example}", "bold")
        say(out, form.meaning, indent=4)
