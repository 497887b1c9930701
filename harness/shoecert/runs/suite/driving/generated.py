"""Plays generated rounds on a table."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from shoecert.scenarios.exploring.generate import Case, generate
from shoecert_drivers.tables.wagers import BETS_BEHIND, SIDE_BETS, TIME_OUTS, bet_request
from shoecert_engine import Rules, play_round
from shoecert_engine.cards import Card
from shoecert_engine.hands import TIME_OUT, Hand, Seat

from .player import Episode, Move, is_open
from .session import Session


def play_generated(session: Session, rules: Rules, count: int, seed: int, step: Callable[[], object]) -> None:
    for number, case in enumerate(cases_for(session, rules, count, seed), 1):
        if session.lost:
            return
        session.play(episode_of(rules, case), f"x{number}", None, rules)
        step()


def cases_for(session: Session, rules: Rules, count: int, seed: int) -> Iterator[Case]:
    """Generated rounds that need no capability which the table lacks."""
    has = session.capabilities
    playable = replace(
        rules,
        side_bets=rules.side_bets if SIDE_BETS in has else (),
        bet_behind=rules.bet_behind if BETS_BEHIND in has else "unchecked",
        timeout_decision=rules.timeout_decision if TIME_OUTS in has else "any",
    )
    return generate(playable, count, seed)


def episode_of(rules: Rules, case: Case) -> Episode:
    acts, moves = iter(case.acts), list[Move]()

    def next_accepted(seat: Seat, hand: Hand, up: Card, offered: tuple[str, ...]) -> str:
        while True:
            number, action = next(acts)
            is_allowed = is_open(action, offered) and (action != TIME_OUT or rules.timeout_decision != "any")
            moves.append(Move(number, action, refused=number != seat.number or not is_allowed))
            if not moves[-1].refused:
                return action

    play_round(rules, case.bets, case.cards, next_accepted)
    moves += (Move(number, action, refused=True) for number, action in acts)
    bets = [bet_request(bet) for bet in case.bets]
    return Episode({"op": "deal", "cards": list(case.cards), "bets": bets}, moves)
