"""An emulated studio to rehearse on: the simulated table deals through the emulated shoe and writes its log."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, cycle
from typing import Any, TextIO

from shoecert.core.profile import Profile
from shoecert.scenarios.planning.model import Plan, PlannedRound
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.tables.simulated import SimulatedTable, play_session
from shoecert_engine.cards import DECK, RANKS, Card
from shoecert_engine.errors import InputError
from shoecert_engine.hands import DECLINE, STAND, TIME_OUT


@dataclass(frozen=True)
class Dealt:
    record: dict[str, Any]
    cards: Sequence[Card]
    burned_before: Sequence[Card] = ()
    burned_after: Sequence[Card] = ()


def ordinary_rounds(profile: Profile, rounds: int, seed: int, faults: Sequence[str]) -> Iterator[Dealt]:
    return (Dealt(p.record, p.cards, p.burned) for p in play_session(profile.terms, rounds, seed, faults))


def planned_rounds(
    profile: Profile, plan: Plan, faults: Sequence[str] = (), misstacked: Iterable[str] = ()
) -> list[Dealt]:
    """`misstacked` holds ROUND:CARD for each card that is to be of the wrong rank."""
    plan.check_wagers(profile, "give --profile the one that it was made for")
    packets = {planned.round: list(planned.cards) for planned in plan.rounds}
    for place in misstacked:
        name, _, position = place.rpartition(":")
        packet = packets.get(name, [])
        if not (position.isdecimal() and 1 <= int(position) <= len(packet)):
            raise InputError(f"--misstack {place} is no card of the plan: write ROUND:CARD, such as 3:1")
        card = packet[int(position) - 1]
        packet[int(position) - 1] = RANKS[(RANKS.index(card[0]) + 4) % len(RANKS)] + card[1:]
    table = SimulatedTable(profile.terms, faults)
    return [_play(table, planned, packets[planned.round]) for planned in plan.rounds]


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
