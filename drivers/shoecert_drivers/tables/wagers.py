"""The bets of a `deal`, as a request has them and as the engine does."""

from collections.abc import Iterator, Mapping
from typing import Any

from shoecert_engine import Bet, InputError, Rules
from shoecert_engine.hands import FOLLOWS_ALL, Backing, SideStake
from shoecert_engine.money import format_amount

from .fields import amount_field, field

SIDE_BETS, BETS_BEHIND, TIME_OUTS = "side-bets", "bets-behind", "time-outs"


def capabilities_for(rules: Rules) -> list[str]:
    """What a table needs, beyond `play` and `betting`, to be tried on all of these rules."""
    needs = {
        SIDE_BETS: bool(rules.side_bets),
        BETS_BEHIND: rules.bet_behind != "unchecked",
        TIME_OUTS: rules.timeout_decision != "any",
    }
    return [capability for capability, is_needed in needs.items() if is_needed]


def bets_in(request: Mapping[str, Any]) -> tuple[Bet, ...]:
    """Raises InputError if one is malformed. Whether the rules allow them is the engine's to say."""
    return tuple(
        Bet(
            field(bet, "seat", int),
            amount_field(bet, "stake"),
            side_bets=tuple(map(_side_stake, _listed(bet, "side_bets"))),
            behind=tuple(map(_backing, _listed(bet, "behind"))),
        )
        for bet in field(request, "bets", list)
    )


def bet_request(bet: Bet) -> dict[str, Any]:
    others = {
        "side_bets": [{"name": name, "stake": format_amount(stake)} for name, stake in bet.side_bets],
        "behind": [dict(_backing_fields(each)) for each in bet.behind],
    }
    return {"seat": bet.seat, "stake": format_amount(bet.stake)} | {k: v for k, v in others.items() if v}


def _backing_fields(backing: Backing) -> Iterator[tuple[str, object]]:
    if backing.player is not None:
        yield "player", backing.player
    yield "stake", format_amount(backing.stake)
    yield "follows", list(backing.follows)
    if backing.insures:
        yield "insures", True


def _listed(message: Mapping[str, Any], name: str) -> list[Any]:
    return field(message, name, list) if name in message else []


def _side_stake(bet: Any) -> SideStake:
    return SideStake(field(bet, "name", str), amount_field(bet, "stake", signed=True))


def _backing(bet: Any) -> Backing:
    stake, follows = amount_field(bet, "stake", signed=True), _listed(bet, "follows")
    if not all(each in FOLLOWS_ALL for each in follows):
        raise InputError("follows lists double, split, both or neither")
    return Backing(
        stake,
        tuple(action for action in FOLLOWS_ALL if action in follows),
        "insures" in bet and field(bet, "insures", bool),
        None if bet.get("player") is None else field(bet, "player", str),
    )
