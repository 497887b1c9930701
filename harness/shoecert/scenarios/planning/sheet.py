"""Writes a plan's folder: plan.json, and the sheet to print."""

import hashlib
import re
from collections import Counter
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path

from shoecert_drivers.text import printable
from shoecert_engine.cards import RANKS, SUITS
from shoecert_engine.errors import InputError

from .model import Plan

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


def sheet_html(plan: Plan) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    return environment.get_template(SHEET).render(
        plan=plan,
        id=plan_id(plan),
        forced=plan.forced,
        stakes=stake_range(plan),
        others=any(planned.returns for planned in plan.rounds),
        needed=Counter(card for planned in plan.rounds for card in planned.cards),
        ranks=RANKS,
        suits=dict(zip(SUITS, "♠♥♦♣", strict=True)),
        seat_step=_SEAT_STEP.fullmatch,
    )
