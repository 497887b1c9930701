"""Plays generated rounds on a table."""

from collections.abc import Callable

from shoecert.scenarios.exploring.generate import Case, generate
from shoecert_engine import Round, Rules
from shoecert_engine.money import format_amount

from .player import Episode, Move
from .session import Session


def play_generated(session: Session, rules: Rules, count: int, seed: int, step: Callable[[], object]) -> None:
    for number, case in enumerate(generate(rules, count, seed), 1):
        if session.lost:
            return
        session.play(episode_of(rules, case), f"x{number}", None, rules)
        step()


def episode_of(rules: Rules, case: Case) -> Episode:
    played, moves = Round(rules, case.bets, case.cards), []
    for seat, action in case.acts:
        moves.append(Move(seat, action, played.refusal(action, seat) is not None))
        if not moves[-1].refused:
            played.act(action, seat)
    bets = [{"seat": bet.seat, "stake": format_amount(bet.stake)} for bet in case.bets]
    return Episode({"op": "deal", "cards": list(case.cards), "bets": bets}, moves)
