"""Writes a plan's folder, and the sheets to print."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path

from shoecert.core.profile import Profile
from shoecert.scenarios.checklist.items import Item
from shoecert_drivers.text import printable
from shoecert_engine.cards import RANKS, SUITS
from shoecert_engine.errors import InputError

from .budget import HOUR
from .model import Plan, PlannedCheck, PlannedItem, PlannedRound

PLAN, SHEET = "plan.json", "sheet.html"
_SEAT_STEP = re.compile(r"Seat (\d)(?:, (side bet|behind))?: stake ([\d.]+); (.*)")


def check_free(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file: give --out a folder")
    if (folder / PLAN).exists() or (folder / SHEET).exists():
        raise InputError(
            f"{folder} already holds a plan, which a shoe may be stacked from: give --out a new folder"
        )


def write_plan(plan: Plan, folder: Path) -> None:
    files = {PLAN: plan_json(plan), SHEET: sheet_html(plan)}
    check_free(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as undo:
        for name, text in files.items():
            try:
                with (folder / name).open("x", encoding="utf-8", newline="\n") as file:
                    # Half a plan would stand in the way of the next try.
                    undo.callback((folder / name).unlink)
                    file.write(text)
            except FileExistsError:
                raise InputError(f"{folder} is in use by another plan: give --out a new folder") from None
        undo.pop_all()


def plan_json(plan: Plan) -> str:
    return plan.model_dump_json(indent=2, ensure_ascii=True) + "\n"


def plan_id(plan: Plan) -> str:
    """The start of plan.json's SHA-256, which ties a printed page to its file."""
    return hashlib.sha256(plan_json(plan).encode()).hexdigest()[:8]


def stake_range(plan: Plan) -> str:
    stakes = [bet.stake for planned in plan.rounds for bet in planned.bets]
    return f"{min(stakes, key=Decimal)} to {max(stakes, key=Decimal)}"


def time_taken(plan: Plan) -> str:
    parts = ", ".join(f"{part} {minutes:g}" for part, minutes in plan.minutes_by_part.items())
    over = ", which is over the hour" * ((plan.minutes or 0) > HOUR)
    return f"an estimated {plan.minutes:g} minutes at the table{over}: {parts}"


def _to_stack(planned: PlannedRound) -> list[str]:
    return [card[0] if place in planned.any_suit else card for place, card in enumerate(planned.cards, 1)]


def _moment(planned: PlannedRound, check: PlannedCheck) -> str:
    if check.turn is None:
        return "while bets are open"
    if check.turn > len(planned.actions):
        return "after the last decision"
    seat = planned.actions[check.turn - 1].seat
    nth = sum(each.seat == seat for each in planned.actions[: check.turn])
    return f"before decision {nth} of seat {seat}"


def sheet_html(plan: Plan) -> str:
    packets = {planned.round: _to_stack(planned) for planned in plan.rounds}
    return _render(
        SHEET,
        plan=plan,
        id=plan_id(plan),
        forced=plan.forced,
        stakes=stake_range(plan),
        time=time_taken(plan) if plan.minutes else "",
        others=any(planned.returns for planned in plan.rounds),
        packets=packets,
        needed=Counter(card for cards in packets.values() for card in cards),
        items=plan.checklist,
        moment=_moment,
        seat_step=_SEAT_STEP.fullmatch,
    )


def write_checklist_sheet(profile: Profile, items: Sequence[Item], path: Path) -> None:
    text = _render("checklist.html", profile=profile.name, items=list(map(PlannedItem.of, items)))
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{path} exists already: give --sheet a new file, such as checklist.html") from None


def _render(template: str, **values: object) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.globals.update(ranks=RANKS, suits=dict(zip(SUITS, "♠♥♦♣", strict=True)))
    return environment.get_template(template).render(values)
