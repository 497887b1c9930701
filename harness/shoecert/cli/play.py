"""shoecert play"""

import json
from typing import Annotated

import typer

from shoecert.core.profile import Profile, load_profile, settings_line
from shoecert.judge.rounds.logged_party import described
from shoecert.tools.narration import narrate
from shoecert_drivers.logs.drafting.vocabulary import LETTERS
from shoecert_drivers.logs.records import as_json as record_json
from shoecert_drivers.logs.records import record_of
from shoecert_engine import Bet, InputError, Refused, Round
from shoecert_engine.cards import parse_cards
from shoecert_engine.errors import did_you_mean
from shoecert_engine.hands import DECLINE, INSURE, REQUESTED_ACTIONS, SURRENDER, SideStake
from shoecert_engine.money import parse_amount

from . import options as opt
from .views.console import console, say


def play_command(
    cards: Annotated[str, typer.Argument(metavar="CARDS", help='The shoe from the top, such as "T A 8 6".')],
    actions: Annotated[
        str, typer.Option(metavar="LIST", help="One for each turn, such as decline,hit,stand.")
    ] = "",
    stakes: Annotated[
        list[str] | None,
        typer.Option("--stake", metavar="[SEAT=]AMOUNT", help="Repeat for more seats.", show_default="10"),
    ] = None,
    side_bets: Annotated[
        list[str] | None,
        typer.Option(
            "--side-bet", metavar="NAME=AMOUNT", help="One of the profile's, on every seat. Repeats."
        ),
    ] = None,
    profile: opt.ProfileName = "live",
    settings: opt.Settings = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print it as a round record.")] = False,
) -> None:
    """Play one round on the reference engine, and explain it."""
    game = load_profile(profile, settings or ())
    shoe = parse_cards(cards)
    try:
        played = Round(game.rules, _bets(stakes or ["10"], side_bets or []), shoe)
    except Refused as refused:
        raise InputError(_cited(game, refused)) from None
    _take(played, actions.lower().replace(",", " ").split(), game)
    for wager in (wager for seat in played.deal.seats for wager in seat.side_bets if wager.line is None):
        raise InputError(f"{wager.bet.name} depends on suits here: write each card with its own, such as TH")
    if as_json:
        print(json.dumps(record_json(record_of(played.deal))))
        return
    out = console()
    for line in narrate(played, game):
        say(out, line)
    if spare := shoe[len(played.deal.drawn) :]:
        say(out, f"Left in the shoe: {' '.join(spare)}", "dim")
    if assumed := game.assumed(played.deal.settings_used):
        say(out, f"Assumed: {settings_line(assumed)}", "dim")


def _side_stake(text: str) -> SideStake:
    name, _, amount = text.rpartition("=")
    if not name.strip():
        raise InputError(f'--side-bet takes NAME=AMOUNT, such as "21+3=5", and not {text!r}')
    return SideStake(name.strip(), parse_amount(amount))


def _bets(stakes: list[str], side_bets: list[str]) -> list[Bet]:
    bets, side_stakes = [], tuple(map(_side_stake, side_bets))
    for place, stake in enumerate(stakes, 1):
        seat, _, amount = stake.rpartition("=")
        if seat and not (seat.isdecimal() and len(seat) < 5):
            raise InputError(f"--stake takes AMOUNT or SEAT=AMOUNT, such as 3=25, and not {stake!r}")
        bets.append(Bet(int(seat or place), parse_amount(amount), side_bets=side_stakes))
    return bets


def _take(played: Round, words: list[str], game: Profile) -> None:
    for number, word in enumerate(words, 1):
        action = LETTERS.get(word, word)
        if action not in REQUESTED_ACTIONS:
            raise InputError(f"there is no action {word!r}{did_you_mean(word, REQUESTED_ACTIONS)}")
        _decline_unanswered(played, action)
        # As in a log, a last stand may be written on a hand that had ended by itself.
        if played.turn is None and action == "stand" and number == len(words):
            return
        try:
            played.act(action)
        except Refused as refused:
            raise InputError(f"action {number}, {action}, is refused: {_cited(game, refused)}") from None
    _decline_unanswered(played, None)
    if (turn := played.turn) is not None:
        hand = played.seat(turn.seat).hands[turn.hand - 1]
        raise InputError(
            f"seat {turn.seat} has {described(hand)} and is still to act: "
            f"add one of {', '.join(turn.offered)} to --actions"
        )


def _decline_unanswered(played: Round, action: str | None) -> None:
    """As in a log, an early surrender that is declined need not be written, nor insurance before one that is taken."""
    while (turn := played.turn) and DECLINE in turn.offered and action not in turn.offered:
        surrenders_early = action == SURRENDER and played.rules.surrender == "early"
        if SURRENDER not in turn.offered and not (surrenders_early and INSURE in turn.offered):
            return
        played.act(DECLINE)


def _cited(game: Profile, refused: Refused) -> str:
    clause = game.clause_for(refused.topic, refused.setting)
    return refused.reason + (f" ({clause})" if clause else "")
