"""shoecert plan"""

from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.bench import Bench, load_bench
from shoecert.core.profile import load_profile
from shoecert.evidence.folder import check_outside_evidence

from . import options as opt
from .spec import Features, Tags
from .views.console import console


def plan_command(
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="Write plan.json and sheet.html here.")],
    profile: Annotated[
        str | None,
        typer.Option(
            metavar="P", help="live (the default), live-vip, online, online-multihand, or a TOML file."
        ),
    ] = None,
    settings: opt.Settings = None,
    tags: Tags = None,
    features: Features = None,
    top_up: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Plan what the watch with this evidence did not run.")
    ] = None,
    bench: opt.BenchFile = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the plan as JSON, and nothing else.")
    ] = False,
) -> None:
    """Pack the scenarios into one shoe to stack by hand, with a sheet to print."""
    from shoecert.scenarios.planning.planner import make_plan
    from shoecert.scenarios.planning.sheet import check_free, plan_json, write_plan
    from shoecert.tools import top_up as topping

    from .views.plan import show_plan

    check_outside_evidence(out / "plan.json")
    check_free(out)
    named = load_bench(bench) if bench else Bench()
    name, changes = profile or named.profile, [*named.set_list, *(settings or ())]
    if top_up and not name:
        game = topping.watched_profile(top_up).with_settings(opt.assignments(changes, "--set"))
    else:
        game = load_profile(name or "live", changes)
    plan = (
        topping.top_up(top_up, game, features or (), tags)
        if top_up
        else make_plan(game, features or (), tags)
    )
    write_plan(plan, out)
    if as_json:
        print(plan_json(plan), end="")
    else:
        show_plan(console(), plan, out)
