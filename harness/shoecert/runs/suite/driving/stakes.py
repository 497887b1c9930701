"""Keeps a scenario's stakes within a table's limits, since a sound table would refuse the deal."""

from decimal import Decimal

from shoecert.judge.rounds.replay import Limits
from shoecert_engine.money import EXACT, format_amount, parse_amount

from .player import Episode


def within_limits(episode: Episode, limits: Limits) -> Episode:
    """The table is compared with the engine on the stakes that were sent, so other stakes prove as much."""
    if episode.is_betting:
        return episode
    bets = [bet | {"stake": _fitted(bet["stake"], *limits)} for bet in episode.opening["bets"]]
    return episode._replace(opening=episode.opening | {"bets": bets})


def _fitted(written: str, least: Decimal | None, most: Decimal | None) -> str:
    stake = parse_amount(written)
    if least is not None and stake < least:
        # Adding keeps the seats' stakes apart, and keeps their cents.
        stake = EXACT.add(stake, least)
    return format_amount(stake if most is None else min(stake, most))
