"""Makes a scenario's requests of a table. It judges nothing: that is done afterwards, from the transcript."""

import random
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from shoecert.scenarios.script import Script
from shoecert_drivers.tables.replies import Reply
from shoecert_engine.cards import DECK, SUITS, Card
from shoecert_engine.hands import DECLINE, INSURE, STAND

Request = dict[str, Any]
Ask = Callable[[Request], Reply]

LOOK: Request = {"op": "look"}
_MOST_EXTRA_TURNS = 100


class Move(NamedTuple):
    seat: int
    action: str
    refused: bool


class Episode(NamedTuple):
    """What is judged as one: a round of a playing scenario, or a whole betting scenario."""

    opening: Request
    moves: Sequence[Move] = ()
    requests: Sequence[Request] = ()
    """The rest of a betting scenario."""

    @property
    def capability(self) -> str:
        return "play" if self.opening["op"] == "deal" else "betting"


def episodes_of(script: Script) -> list[Episode]:
    if script.requests:
        return [Episode(script.requests[0], requests=script.requests[1:])]
    return [
        Episode(
            played.deal_request(""),
            [Move(act.seat, act.action, act.refused is not None) for act in played.acts],
        )
        for played in script.rounds
    ]


def play_episode(ask: Ask, episode: Episode, round_id: str) -> None:
    reply = ask(_dealt(episode.opening, round_id))
    if not reply.ok:
        return
    if episode.capability == "play":
        _play_round(ask, reply, episode.moves)
        return
    ask(LOOK)
    for request in episode.requests:
        reply = ask(_dealt(request, round_id))
        if request["op"] != "act" or reply.round is not None:
            ask(LOOK)


def _dealt(request: Request, round_id: str) -> Request:
    if "cards" not in request:
        return request
    return request | {"round": round_id, "cards": stacked_shoe(request["cards"], round_id)}


def _play_round(ask: Ask, reply: Reply, moves: Iterable[Move]) -> None:
    """Follow the moves while the table lets them be followed, then play the round out for its record."""
    waiting = deque(moves)
    while waiting:
        move, turn = waiting[0], reply.turn
        if not move.refused and (turn is None or turn.seat != move.seat or move.action not in turn.offered):
            break
        waiting.popleft()
        answer = ask({"op": "act", "seat": move.seat, "action": move.action})
        reply = answer if answer.ok else reply
        if answer.ok == move.refused:
            break
    planned: dict[int, deque[str]] = {}
    for move in waiting:
        if not move.refused:
            planned.setdefault(move.seat, deque()).append(move.action)
    for _ in range(_MOST_EXTRA_TURNS):
        if not reply.ok or reply.turn is None or not reply.turn.offered:
            return
        action = _next_best(planned, reply.turn.seat, reply.turn.offered)
        reply = ask({"op": "act", "seat": reply.turn.seat, "action": action})


def _next_best(planned: Mapping[int, deque[str]], seat: int, offered: list[str]) -> str:
    actions = planned.get(seat, deque())
    while actions and actions[0] in (INSURE, DECLINE) and actions[0] not in offered:
        actions.popleft()
    if actions and actions[0] in offered:
        return actions.popleft()
    return next((action for action in (DECLINE, STAND) if action in offered), offered[0])


SPARES = 60


def stacked_shoe(cards: Sequence[Card], salt: str) -> list[Card]:
    """The cards with suits, then spares. `salt` varies both from round to round, the same in every run."""
    chance = random.Random(salt)
    used = Counter(card for card in cards if len(card) == 2)
    shoe = []
    for card in cards:
        if len(card) == 1:
            card = min((card + suit for suit in chance.sample(SUITS, 4)), key=used.__getitem__)
            used[card] += 1
        shoe.append(card)
    spares = sorted(chance.sample(DECK, len(DECK)), key=used.__getitem__)
    return shoe + (spares * 2)[:SPARES]
