"""Keeps a scenario's stakes within a table's limits, since a sound table would refuse the deal."""

from decimal import Decimal

from shoecert.judge.rounds.replay import Limits
from shoecert_engine.money import EXACT, ZERO, format_amount, parse_amount

from .player import Episode, Request


def within_limits(episode: Episode, limits: Limits) -> Episode:
    """The table is compared with the engine on the stakes that were sent, so other stakes prove as much."""
    if episode.is_betting:
        return episode
    bets = [_fitted(bet, *limits) for bet in episode.opening["bets"]]
    return episode._replace(opening=episode.opening | {"bets": bets})


def _fitted(bet: Request, least: Decimal | None, most: Decimal | None) -> Request:
    """A seat's bet or a backer's. A profile gives side bets no limits, so they move with their seat's stake."""
    # Adding keeps the stakes apart, and keeps their cents.
    added = least if least is not None and parse_amount(bet["stake"]) < least else ZERO

    def moved(wager: Request) -> Request:
        stake = EXACT.add(parse_amount(wager["stake"]), added)
        return wager | {"stake": format_amount(stake if most is None else min(stake, most))}

    others = {
        "side_bets": [moved(each) for each in bet.get("side_bets", ())],
        "behind": [_fitted(each, least, most) for each in bet.get("behind", ())],
    }
    return moved(bet) | {key: wagers for key, wagers in others.items() if wagers}
