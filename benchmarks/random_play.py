"""Seeded random games on the engine, recorded as a player would see them, to tell two engines apart."""

import sys
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from shoecert.core.profile import load_profile
from shoecert_engine import Bet, Refused, Round, Rules, Table, play_round
from shoecert_engine.cards import RANKS, SUITS, total
from shoecert_engine.hands import HIT, REQUESTED_ACTIONS, TIME_OUT
from shoecert_engine.settings import SETTINGS
from tests.wager_games import random_bet, random_side_bets

# Narrow packs bring up splits, long hands and blackjacks far more often than a full one.
PACKS = (RANKS, RANKS, "AT", "AKQ56", "A23", "A2", "88T3", "AA9T", "456T", "A6T")
STAKES = ("1", "5", "10", "25", "5.01", "7.35", "0.5")
_LIVE = load_profile("live")


def _random_rules(rng: Random) -> Rules:
    settings = {name: rng.choice(setting.values) for name, setting in SETTINGS.items() if setting.values}
    profile = _LIVE.with_side_bets(random_side_bets(rng) if rng.random() < 0.6 else ())
    return profile.rules.changed(
        **settings
        | {
            "min_bet": rng.choice((1, 5)),
            "max_bet": rng.choice(("none", 25)),
            "chips": rng.choice(("any", "1 5 25")),
            "betting_seconds": rng.choice((0, 20, 20)),
            "unseat_lock_seconds": 10,
            "idle_rounds": rng.randrange(4),
        }
    )


RULES = [_random_rules(Random(seed)) for seed in range(150)]


def observe(seed: int) -> list[object]:
    """Offers, refusals, cards and money. Which clause a refusal cites, and its wording, are left out."""
    rng = Random(seed)
    rules, seen = replace(rng.choice(RULES)), list[object]()
    (_session if seed % 5 == 0 else _rounds)(rules, rng, seen)
    return seen


def _shoe(rng: Random) -> list[str]:
    return rng.choices([rank + suit for rank in rng.choice(PACKS) for suit in SUITS[:3]], k=250)


def _attempt(seen: list[object], action: Callable[..., object], *arguments: object) -> object:
    try:
        result = action(*arguments)
    except Refused:
        seen.append("refused")
        return None
    seen.append(result if isinstance(result, bool) else None)
    return result


def _rounds(rules: Rules, rng: Random, seen: list[object]) -> None:
    for _ in range(3):
        seats = rng.sample(range(1, rules.seats + 1), min(rules.seats, rng.choice((1, 1, 2))))
        bets, shoe = [random_bet(rules, seat, STAKES, rng) for seat in seats], _shoe(rng)
        if rng.random() < 0.1:
            bets = [*bets, Bet(rng.randrange(9), Decimal(rng.randrange(2)))][: rng.randrange(4)]
        if isinstance(round_ := _attempt(seen, Round, rules, bets, shoe), Round):
            _play(round_, rng, seen)
            deal = play_round(rules, bets, shoe, lambda seat, hand, up, offered: offered[-1])
            seen.append((total(shoe[:3]), [seat.net for seat in deal.seats]))


def _play(round_: Round, rng: Random, seen: list[object]) -> None:
    while True:
        seen.append(
            (round_.turn, round_.refusal(rng.choice(REQUESTED_ACTIONS), rng.choice((None, 1, 2))) is None)
        )
        if round_.turn is None:
            break
        offered = round_.turn.offered
        _attempt(seen, round_.act, rng.choice((*offered, *offered, offered[0], offered[-1], HIT, TIME_OUT)))
    deal = round_.deal
    seen.append((deal.drawn, deal.dealer.cards, deal.dealer.total, deal.dealer.blackjack))
    for seat in deal.seats:
        seen.append((seat.number, seat.insured, seat.insurance_offered, seat.net))
        seen.extend(
            (hand.cards, hand.total, hand.stake, hand.returned, hand.timed_out) for hand in seat.hands
        )
        seen.extend(wager.returned for wager in seat.side_bets)
        seen.extend((backer.insured, backer.staked, backer.returned) for _, backer in seat.backers)


def _session(rules: Rules, rng: Random, seen: list[object]) -> None:
    now = 100.0
    balances = {name: Decimal(rng.choice((5, 10, 15, 20, 30, 100))) for name in ("Ann", "Bob")}
    table = Table(rules, balances, lambda: now)
    for _ in range(4):
        for _ in range(rng.choice((0, 8, 16))):
            name = rng.choice(("Ann",) * 8 + ("Bob", "Bob", "Eve"))
            held = [place.seat for place in table.seats if place.player == name]
            seat = rng.choice(held) if held and rng.random() < 0.9 else rng.randrange(9)
            amount = Decimal(rng.choice((0, 1, 2, 5, 5, 5, 25)))
            moves: list[tuple[Any, tuple[object, ...]]] = [
                *[(table.sit, (rng.randrange(rules.seats + 2),)), (table.chip, (seat, amount))] * 3,
                (table.leave, (seat,)),
                (table.lower, (seat, amount)),
                *((move, ()) for move in (table.undo, table.cancel, table.repeat, table.confirm)),
            ]
            move, arguments = rng.choice(moves)
            _attempt(seen, move, name, *arguments)
            now += rng.choice((0, 0, 1, 1, 5))
            seen.append((table.phase, table.seconds_left, table.seats))
        _attempt(seen, table.confirm, "Ann")
        _attempt(seen, table.open)
        round_ = table.start(_shoe(rng))
        _attempt(seen, table.start, _shoe(rng))
        _attempt(seen, table.sit, "Bob", 1)
        seen.append((table.phase, table.seconds_left, table.seats, table.balances))
        if round_:
            _play(round_, rng, seen)
        seen.append((table.phase, table.seats, table.balances))
        table.open()
        seen.append(table.seats)
