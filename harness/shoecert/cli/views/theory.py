"""A game's exact figures, for a person at a terminal."""

from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from shoecert.core.profile import setting_line, toml_value

from .console import bullets, heading, say, text

if TYPE_CHECKING:
    from shoecert.core.theory import Play, Theory

_LETTERS = {"hit": "H", "stand": "S", "double": "D", "split": "P", "surrender": "R"}
_STYLES = {"stand": "yellow", "double": "green", "split": "cyan", "surrender": "magenta"}
_KEY = "H hit, S stand, D double, P split, R surrender. A small letter is the play where the first is not offered."


def show_theory(out: Console, theory: "Theory") -> None:
    heading(out, "The dealer's hand by up card, in percent")
    outcomes = next(iter(theory.dealer.values()))
    say(out, "  " + "".join(f"{name:>10}" for name in outcomes), "dim", 2)
    for up, row in theory.dealer.items():
        say(out, f"{up:<2}" + "".join(f"{100 * chance:10.4f}" for chance in row.values()), indent=2)
    _show_chart(out, theory)
    _show_readings(out, theory)
    bullets(out, "The profile departs from its rulebook", theory.departures)
    bullets(out, "Not modelled", theory.not_modelled)
    heading(out, f"Return to player {theory.rtp_percent:.4f}%, house edge {-theory.player_ev_percent:z.4f}%")
    say(
        out,
        f"Profile {theory.profile}; one seat off a full shoe, best play (CDZ-), as a share of the opening stake, "
        f"with payments rounded at a stake of {theory.stake}.",
    )
    say(
        out,
        f"A seat has a blackjack in {100 * theory.blackjack_chance:.4f}% of rounds. "
        f"The house edge on insurance is {-theory.insurance_ev_percent:z.4f}%.",
    )


def _show_chart(out: Console, theory: "Theory") -> None:
    heading(out, "Best play on the first two cards")
    say(out, " " * 10 + "".join(f"{up:<4}" for up in next(iter(theory.strategy.values()))), "dim", 2)
    for hand, row in theory.strategy.items():
        say(out, Text.assemble(f"{hand:<10}", *map(_cell, row.values())), indent=2)
    say(out, _KEY, "dim", 2)
    if theory.strategy_exceptions:
        own = (f"{each.action} {each.cards} against {each.up}" for each in theory.strategy_exceptions)
        say(out, f"Except: {'; '.join(own)}.", indent=2)


def _cell(play: "Play") -> Text:
    letters = _LETTERS[play.action] + (_LETTERS[play.otherwise].lower() if play.otherwise else "")
    return text(f"{letters:<4}", _STYLES.get(play.action, ""))


def _show_readings(out: Console, theory: "Theory") -> None:
    if not theory.readings:
        return
    heading(out, "What the rules leave open, in points of return to the player")
    moving = [reading for reading in theory.readings if reading.change_percent]
    for reading in sorted(moving, key=lambda reading: -abs(reading.change_percent)):
        assumed = toml_value(theory.assumptions[reading.setting])
        say(
            out,
            f"{reading.change_percent:+10.5f}  {setting_line(reading.setting, reading.value)}, not {assumed}",
            indent=2,
        )
    still = dict.fromkeys(r.setting for r in theory.readings if all(r.setting != m.setting for m in moving))
    if still:
        say(out, f"Worth nothing by themselves at this stake: {', '.join(still)}.", indent=2)
