"""A plan's summary in the terminal."""

from pathlib import Path

from rich.console import Console

from shoecert.core.reasons import counted
from shoecert.scenarios.planning.model import Plan
from shoecert.scenarios.planning.sheet import PLAN, SHEET, plan_id, stake_range

from .console import bullets, heading, say


def show_plan(out: Console, plan: Plan, folder: Path) -> None:
    rounds, settings = plan.rounds, plan.settings
    cards = sum(len(planned.cards) for planned in rounds)
    spares = cards - sum(planned.cards_used for planned in rounds)
    scenarios = counted(sum(len(planned.scenarios) for planned in rounds), "scenario")
    bets = counted(sum(len(planned.bets) for planned in rounds), "bet")
    say(out, f"Plan {plan_id(plan)} for {plan.profile}: {counted(len(rounds), 'round')}", "bold")
    for line in (
        f"{cards} of the pack's {52 * settings['decks']} cards, {spares} of them spares",
        f"{bets}, with stakes from {stake_range(plan)}",
        f"{scenarios}, on {counted(len(plan.clauses), 'playing clause')}",
        f"tells {counted(len(plan.readings), 'other reading')} of open settings from the profile's",
    ):
        say(out, line, indent=2)
    bullets(out, "Left out", plan.left_out)
    heading(out, "Next")
    work = "force its cards" if plan.forced else "stack its packets"
    for line in (
        f"- Check seat_order ({settings['seat_order']}), hole_card ({settings['hole_card']}) and the stakes "
        "with the table. If it differs, plan again with --set.",
        f"- Print {folder / SHEET} and {work}.",
        f"- Run 'shoecert watch' with --plan {folder / PLAN} and the same profile.",
    ):
        say(out, line, indent=2)
