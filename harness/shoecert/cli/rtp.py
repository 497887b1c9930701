"""shoecert rtp"""

from decimal import Decimal
from typing import Annotated

import typer

from shoecert.core.profile import load_profile
from shoecert_engine.errors import InputError
from shoecert_engine.money import format_amount, parse_amount
from shoecert_engine.settings import Rules

from . import options as opt
from .views.console import console
from .views.progress import progress_bar
from .views.theory import show_theory


def rtp_command(
    profile: opt.ProfileName,
    settings: opt.Settings = None,
    stake: Annotated[
        str | None,
        typer.Option(
            metavar="AMOUNT", show_default="min_bet", help="The stake at which payments are rounded."
        ),
    ] = None,
    readings: Annotated[
        bool, typer.Option(help="Also work out each other reading of an open setting.")
    ] = True,
    as_json: opt.AsJson = False,
) -> None:
    """The exact return to player, the dealer's odds and the best play."""
    from shoecert.core.theory import theory_of

    game = load_profile(profile, settings or ())
    amount = None if stake is None else _stake(stake, game.rules)
    theory = theory_of(game, amount, readings=readings, progress=progress_bar)
    if as_json:
        print(theory.model_dump_json(indent=2, ensure_ascii=True))
    else:
        show_theory(console(), theory)


def _stake(text: str, rules: Rules) -> Decimal:
    """Rounding at a stake that the table does not take would give a return that nobody gets."""
    amount = parse_amount(text)
    if amount < rules.min_bet:
        least = format_amount(rules.min_bet)
        raise InputError(
            f"--stake is under the table's least: give {least} or more, or lower min_bet with --set"
        )
    if rules.max_bet is not None and amount > rules.max_bet:
        most = format_amount(rules.max_bet)
        raise InputError(
            f"--stake is over the table's most: give {most} or less, or raise max_bet with --set"
        )
    return amount
