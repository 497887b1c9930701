"""Reading the bets of a deal. What is malformed raises ValueError, and what the game forbids a refusal."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from .layout import FOLLOWABLE, Backer, Seat, SideBet
from .money import read_amount, read_signed_amount
from .refusal import Refusal, require
from .settings import Settings


def read_bet(bet: object, settings: Settings) -> Seat:
    if not isinstance(bet, Mapping) or type(bet.get("seat")) is not int or "stake" not in bet:
        raise ValueError(f"{bet!r} is not a bet: give a whole number as its seat, and a stake")
    stake = read_amount(bet["stake"], f"the stake of seat {bet['seat']}")
    if not stake:
        raise ValueError(f"the stake of seat {bet['seat']} is 0: raise it, or leave the bet out")
    seat = Seat(bet["seat"], stake, _player(bet))
    seat.side_bets = [_read_side_bet(each, settings) for each in _listed(bet, "side_bets")]
    seat.behind = [_read_backer(each, settings) for each in _listed(bet, "behind")]
    return seat


def _listed(bet: Mapping[str, Any], key: str) -> Sequence[Mapping[str, Any]]:
    if key not in bet:
        return ()
    wagers = bet[key]
    if not isinstance(wagers, list | tuple) or not all(isinstance(each, Mapping) for each in wagers):
        raise ValueError(f"{key} of seat {bet['seat']} cannot be {wagers!r}: give a list of objects")
    return wagers


def _read_side_bet(bet: Mapping[str, Any], settings: Settings) -> SideBet:
    name = bet.get("name")
    if not isinstance(name, str):
        raise ValueError(f"{bet!r} is not a side bet: give its name as text, and a stake")
    paytable = next((each for each in settings.paytables if each.is_called(name)), None)
    if paytable is None:
        raise Refusal(f"this game has no side bet {name!r}")
    return SideBet(_stake(bet, "a side bet"), name=name, paytable=paytable)


def _read_backer(bet: Mapping[str, Any], settings: Settings) -> Backer:
    require(settings.bet_behind != "unchecked", "this game takes no bets behind: bet_behind is unchecked")
    follows, insures = bet.get("follows", ()), bet.get("insures", False)
    if not isinstance(follows, list | tuple) or not all(each in FOLLOWABLE for each in follows):
        raise ValueError(f"follows cannot be {follows!r}: list double, split, both or neither")
    if not isinstance(insures, bool):
        raise ValueError(f"insures cannot be {insures!r}: give true or false")
    asked = tuple(action for action in FOLLOWABLE if action in follows)
    return Backer(
        _stake(bet, "a bet behind"),
        player=_player(bet),
        follows=asked if settings.bet_behind == "chooses" else None,
        insures=insures,
    )


def _stake(bet: Mapping[str, Any], kind: str) -> Fraction:
    stake = read_signed_amount(bet.get("stake"), f"the stake of {kind}")
    require(stake > 0, f"the stake of {kind} must be above 0")
    return stake


def _player(bet: Mapping[str, Any]) -> str | None:
    return None if bet.get("player") is None else str(bet["player"])
