"""shoecert plan"""

from pathlib import Path
from typing import Annotated

import typer

from shoecert.evidence.folder import check_outside_evidence

from . import options as opt
from .views.console import console


def plan_command(
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="Write plan.json and sheet.html here.")],
    bench: opt.BenchOptions,
    tags: opt.Tags = None,
    features: opt.Features = None,
    top_up: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Plan what the watch with this evidence did not run.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the plan as JSON, and nothing else.")
    ] = False,
) -> None:
    """Pack the scenarios into one shoe to stack by hand, with a sheet to print. The default profile is live."""
    from shoecert.scenarios.planning.planner import make_plan
    from shoecert.scenarios.planning.sheet import check_free, plan_json, write_plan
    from shoecert.tools import top_up as topping

    from .views.plan import show_plan

    check_outside_evidence(out / "plan.json")
    check_free(out)
    if top_up and not bench.name:
        game = topping.watched_profile(top_up).with_settings(opt.assignments(bench.changes, "--set"))
    else:
        game = bench.game(default="live")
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
