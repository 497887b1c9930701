"""shoecert plan"""

from math import inf
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from shoecert.core.reasons import counted
from shoecert.evidence.folder import check_outside_evidence
from shoecert.scenarios.planning.model import Plan
from shoecert.scenarios.planning.planner import make_plan
from shoecert.scenarios.planning.sheet import (
    PLAN,
    SHEET,
    check_free,
    plan_id,
    plan_json,
    stake_range,
    time_taken,
    write_plan,
)
from shoecert.tools import top_up as topping
from shoecert_engine.errors import InputError

from . import options as opt
from .views.console import bullets, console, heading, say


def plan_command(
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="Write plan.json and sheet.html here.")],
    bench: opt.BenchOptions,
    job: opt.InJob = None,
    tags: opt.Tags = None,
    features: opt.Features = None,
    top_up: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Plan what the watch with this evidence did not run.")
    ] = None,
    minutes: Annotated[
        float | None,
        typer.Option(metavar="N", help="Fit this time at the table, checklist included, and not an hour."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the plan as JSON, and nothing else.")
    ] = False,
) -> None:
    """Pack the scenarios into one shoe to stack by hand, with a sheet to print. The default profile is live."""
    check_outside_evidence(out / "plan.json")
    check_free(out)
    if minutes is not None and not 0 < minutes < inf:
        raise InputError(f"--minutes {minutes:g} is no length of time: give a number above zero")
    if minutes and top_up:
        raise InputError("a top-up holds all that was not run, however long that takes: leave out --minutes")
    if top_up and not bench.name:
        game = topping.watched_profile(top_up).with_settings(opt.assignments(bench.changes, "--set"))
    else:
        game = bench.game(default="live")
    plan = (
        topping.top_up(top_up, game, features or (), tags)
        if top_up
        else make_plan(game, features or (), tags, minutes=minutes)
    )
    check_outside_evidence(out / PLAN)  # A run may have taken the folder meanwhile.
    write_plan(plan, out)
    if as_json:
        print(plan_json(plan), end="")
    else:
        show_plan(console(), plan, out, job)


def show_plan(out: Console, plan: Plan, folder: Path, job: Path | None = None) -> None:
    rounds, settings = plan.rounds, plan.settings
    cards = sum(len(planned.cards) for planned in rounds)
    spares = cards - sum(planned.cards_used for planned in rounds)
    scenarios = counted(sum(len(planned.scenarios) for planned in rounds), "scenario")
    bets = counted(sum(len(planned.bets) for planned in rounds), "bet")
    side_bets = sum(len(bet.side_bets) for planned in rounds for bet in planned.bets)
    behind = sum(len(bet.behind) for planned in rounds for bet in planned.bets)
    others = [counted(side_bets, "side bet")] * bool(side_bets) + [f"{counted(behind, 'bet')} behind"] * bool(
        behind
    )
    say(out, f"Plan {plan_id(plan)} for {plan.profile}: {counted(len(rounds), 'round')}", "bold")
    checks = sum(len(planned.checks) for planned in rounds)
    for line in (
        time_taken(plan),
        f"{cards} of the pack's {52 * settings['decks']} cards, {spares} of them spares",
        f"{bets}, with stakes from {stake_range(plan)}" + "".join(f"; {each}" for each in others),
        f"{scenarios}, on {counted(len(plan.clauses), 'playing clause')}",
        *[f"{counted(checks, 'check')} in the rounds, and {counted(len(plan.checklist), 'checklist item')}"]
        * bool(checks or plan.checklist),
        f"tells {counted(len(plan.readings), 'other reading')} of open settings from the profile's",
    ):
        say(out, line, indent=2)
    bullets(out, "Left out", plan.left_out)
    heading(out, "Next")
    work = "force its cards" if plan.forced else "stack its packets"
    if job:
        say(
            out, f"Print {folder / SHEET} and {work}. 'shoecert job status' then gives the command.", indent=2
        )
        return
    for line in (
        f"- Check seat_order ({settings['seat_order']}), hole_card ({settings['hole_card']}) and the stakes "
        "with the table. If it differs, plan again with --set.",
        f"- Print {folder / SHEET} and {work}.",
        f"- Run 'shoecert watch' with --plan {folder / PLAN} and the same profile.",
        *[f"- Run 'shoecert checklist' with --plan {folder / PLAN} too."] * bool(plan.checklist),
    ):
        say(out, line, indent=2)
