"""Plays generated rounds on a table."""

from collections.abc import Callable

from shoecert.scenarios.exploring.generate import Case, generate
from shoecert_engine import Rules, play_round
from shoecert_engine.cards import Card
from shoecert_engine.hands import Hand, Seat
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
    acts, moves = iter(case.acts), list[Move]()

    def next_accepted(seat: Seat, hand: Hand, up: Card, offered: tuple[str, ...]) -> str:
        while True:
            number, action = next(acts)
            moves.append(Move(number, action, refused=number != seat.number or action not in offered))
            if not moves[-1].refused:
                return action

    play_round(rules, case.bets, case.cards, next_accepted)
    moves += (Move(number, action, refused=True) for number, action in acts)
    bets = [{"seat": bet.seat, "stake": format_amount(bet.stake)} for bet in case.bets]
    return Episode({"op": "deal", "cards": list(case.cards), "bets": bets}, moves)
