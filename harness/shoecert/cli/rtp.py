"""shoecert rtp"""

from decimal import Decimal
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from shoecert.core.profile import Profile, load_profile, setting_line, toml_value
from shoecert.core.theory import Play, Theory, theory_of
from shoecert.runs.returns import run_returns
from shoecert_engine.errors import InputError
from shoecert_engine.money import format_amount, parse_amount
from shoecert_engine.settings import Rules

from . import options as opt
from .views.console import bullets, console, heading, progress_bar, say, text
from .views.paytables import show_paytables

_LETTERS = {"hit": "H", "stand": "S", "double": "D", "split": "P", "surrender": "R"}
_STYLES = {"stand": "yellow", "double": "green", "split": "cyan", "surrender": "magenta"}
_KEY = "H hit, S stand, D double, P split, R surrender. A small letter is the play where the first is not offered."


def rtp_command(
    *,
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
    output: opt.Output,
) -> None:
    """The exact return to player, the dealer's odds and the best play."""
    game = load_profile(profile, settings or ())
    amount = None if stake is None else _stake(stake, game.rules)
    if output.out:
        output.seal(lambda folder: run_returns(folder, game, amount))
    theory = theory_of(game, amount, readings=readings, progress=progress_bar)
    if output.as_json:
        opt.print_json(theory)
    else:
        _show(console(), theory, game)
    output.end(0)


def _stake(text: str, rules: Rules) -> Decimal:
    """Rounding at a stake that the table does not take would give a return that nobody gets."""
    amount = parse_amount(text)
    if amount < rules.min_bet:
        least = format_amount(rules.min_bet)
        raise InputError(
            f"--stake is under the table's minimum: give {least} or more, or lower min_bet with --set"
        )
    if rules.max_bet is not None and amount > rules.max_bet:
        most = format_amount(rules.max_bet)
        raise InputError(
            f"--stake is over the table's maximum: give {most} or less, or raise max_bet with --set"
        )
    return amount


def _show(out: Console, theory: Theory, game: Profile) -> None:
    heading(out, "The dealer's hand by up card, in percent")
    outcomes = next(iter(theory.dealer.values()))
    say(out, "  " + "".join(f"{name:>10}" for name in outcomes), "dim", 2)
    for up, row in theory.dealer.items():
        say(out, f"{up:<2}" + "".join(f"{100 * chance:10.4f}" for chance in row.values()), indent=2)
    _show_chart(out, theory)
    _show_readings(out, theory)
    show_paytables(out, game)
    bullets(out, "The profile departs from its rulebook", theory.departures)
    bullets(out, "Not modelled", theory.not_modelled)
    heading(out, f"Return to player {theory.rtp_percent:.4f}%, house edge {-theory.player_ev_percent:z.4f}%")
    say(
        out,
        f"Profile {theory.profile}; one seat off a full shoe, best play (CDZ-), as a share of the opening stake, "
        f"with payments rounded at a stake of {theory.stake}.",
    )
    insurance = "There is no insurance."
    if theory.insurance_ev_percent is not None:
        insurance = f"The house edge on insurance is {-theory.insurance_ev_percent:z.4f}%."
    say(out, f"A seat has a blackjack in {100 * theory.blackjack_chance:.4f}% of rounds. {insurance}")
    if theory.side_bets:
        returns = (f"{name} {bet.rtp_percent:.4f}%" for name, bet in theory.side_bets.items())
        say(out, f"That is the main game. The side bets return: {', '.join(returns)}.")


def _show_chart(out: Console, theory: Theory) -> None:
    heading(out, "Best play on the first two cards")
    say(out, " " * 10 + "".join(f"{up:<4}" for up in next(iter(theory.strategy.values()))), "dim", 2)
    for hand, row in theory.strategy.items():
        say(out, Text.assemble(f"{hand:<10}", *map(_cell, row.values())), indent=2)
    say(out, _KEY, "dim", 2)
    if theory.strategy_exceptions:
        own = (f"{each.action} {each.cards} against {each.up}" for each in theory.strategy_exceptions)
        say(out, f"Except: {'; '.join(own)}.", indent=2)


def _cell(play: Play) -> Text:
    letters = _LETTERS[play.action] + (_LETTERS[play.otherwise].lower() if play.otherwise else "")
    return text(f"{letters:<4}", _STYLES.get(play.action, ""))


def _show_readings(out: Console, theory: Theory) -> None:
    if not theory.readings:
        return
    heading(out, "What the rules leave open, in points of return to the player")
    moving = [reading for reading in theory.readings if reading.change_percent]
    for reading in sorted(moving, key=lambda reading: -abs(reading.change_percent)):
        assumed = toml_value(theory.assumptions[reading.setting])
        other = setting_line(reading.setting, reading.value)
        say(out, f"{reading.change_percent:+10.5f}  {other}, not {assumed}", indent=2)
    still = dict.fromkeys(r.setting for r in theory.readings if all(r.setting != m.setting for m in moving))
    if still:
        say(out, f"No effect by themselves at this stake: {', '.join(still)}.", indent=2)
