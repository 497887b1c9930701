"""An emulated studio to rehearse on: the simulated table deals through the emulated shoe and writes its log."""

import json
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, cycle
from typing import Any, TextIO

from shoecert.core.profile import Profile
from shoecert.scenarios.planning.model import Plan, PlannedRound
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.tables.simulated import SimulatedTable, play_session
from shoecert_engine.cards import DECK, RANKS, SUITS, Card
from shoecert_engine.errors import InputError
from shoecert_engine.hands import DECLINE, STAND, TIME_OUT
from shoecert_engine.money import format_amount, parse_amount


@dataclass(frozen=True)
class Dealt:
    record: dict[str, Any]
    cards: Sequence[Card]
    burned_before: Sequence[Card] = ()
    burned_after: Sequence[Card] = ()


def ordinary_rounds(profile: Profile, rounds: int, seed: int, faults: Sequence[str]) -> Iterator[Dealt]:
    return (Dealt(p.record, p.cards, p.burned) for p in play_session(profile.terms, rounds, seed, faults))


def planned_rounds(
    profile: Profile,
    plan: Plan,
    faults: Sequence[str] = (),
    misstacked: Iterable[str] = (),
    *,
    order: str | None = None,
    wrong_stakes: Iterable[str] = (),
    suits_seed: int | None = None,
) -> list[Dealt]:
    """`misstacked` holds ROUND:CARD for each card of the wrong rank, and `wrong_stakes` holds ROUND:SEAT.

    `order` lists the packets to deal, and 4/5 in it stands for round 4's bets on packet 5. A slip is made in the
    first deal of its packet only. With `suits_seed`, the suits that the plan leaves free are random.
    """
    plan.check_wagers(profile, "give --profile the one that it was made for")
    rounds, suits = {planned.round: planned for planned in plan.rounds}, random.Random(suits_seed)
    slipped = {name: planned.model_copy(deep=True) for name, planned in rounds.items()}
    for place in misstacked:
        name, _, position = place.rpartition(":")
        packet = slipped[name].cards if name in slipped else []
        if not (position.isdecimal() and 1 <= int(position) <= len(packet)):
            raise InputError(f"--misstack {place} is no card of the plan: write ROUND:CARD, such as 3:1")
        card = packet[int(position) - 1]
        packet[int(position) - 1] = RANKS[(RANKS.index(card[0]) + 4) % len(RANKS)] + card[1:]
    for place in wrong_stakes:
        name, _, seat = place.rpartition(":")
        bet = next((b for b in (slipped[name].bets if name in slipped else ()) if str(b.seat) == seat), None)
        if bet is None:
            raise InputError(f"--wrong-stake {place} is no bet of the plan: write ROUND:SEAT, such as 3:1")
        least = profile.rules.min_bet
        bet.stake = format_amount(2 * least if parse_amount(bet.stake) == least else least)
    table, dealt = SimulatedTable(profile.terms, faults), []
    for number, entry in enumerate(rounds if order is None else map(str.strip, order.split(",")), 1):
        staked, _, name = (entry, "", entry) if entry in rounds else entry.partition("/")
        if not rounds.keys() >= {staked, name}:
            raise InputError(
                f"--order has {entry!r}, which is no packet of the plan: write it as 1,3,2 or 1,2/3"
            )
        planned = slipped.pop(name, rounds[name])
        free = () if suits_seed is None else planned.any_suit
        packet = [c[0] + suits.choice(SUITS) if at in free else c for at, c in enumerate(planned.cards, 1)]
        bets = planned.bets if staked == name else rounds[staked].bets
        logged = planned.model_copy(update={"bets": bets, "round": name if order is None else str(number)})
        dealt.append(_play(table, logged, packet))
    return dealt


def _play(table: SimulatedTable, planned: PlannedRound, packet: list[Card]) -> Dealt:
    scripts: dict[int, list[str]] = {}
    for turn in planned.actions:
        scripts.setdefault(turn.seat, []).append(turn.action)
    # A dealer who runs out of a packet takes what lies beside the shoe.
    reply = table.deal(planned.round, chain(packet, cycle(DECK)), [bet.model_dump() for bet in planned.bets])
    while asked := reply.get("turn"):
        reply = table.act(asked["seat"], _choice(scripts.get(asked["seat"], []), asked))
    drawn = list(table.drawn)
    return Dealt(reply["round"], drawn, burned_after=packet[len(drawn) :])


def _choice(script: list[str], asked: Mapping[str, Any]) -> str:
    """The seat's next scripted action. One who is asked something else declines or stands."""
    if DECLINE in asked["offered"] and not (script and script[0] in asked["offered"]):
        return DECLINE
    while script:
        if (action := script.pop(0)) in (*asked["offered"], TIME_OUT):
            return action
    return STAND


def deal(rounds: Iterable[Dealt], shoe: EmulatedShoe, log: TextIO, before_round: Callable[[], object]) -> int:
    """Gives the number of rounds dealt before the reader left."""
    dealt = 0
    try:
        for each in rounds:
            before_round()
            for cards, burn in ((each.burned_before, True), (each.cards, False), (each.burned_after, True)):
                for card in cards:
                    shoe.draw(card, burn)
            shoe.flush()
            print(json.dumps(each.record), file=log, flush=True)
            dealt += 1
    except ConnectionError:
        pass
    return dealt
