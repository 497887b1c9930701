"""Makes a scenario's requests of a table. It judges nothing: that is done afterwards, from the transcript."""

import random
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count
from typing import Any, NamedTuple, Protocol

from shoecert.scenarios.script import Script
from shoecert_drivers.tables.replies import Reply
from shoecert_drivers.tables.wagers import BETS_BEHIND, SIDE_BETS, TIME_OUTS
from shoecert_engine.cards import DECK, SUITS, Card
from shoecert_engine.hands import DECLINE, EVEN_MONEY, HIT, INSURE, SPLIT, STAND, TIME_OUT
from shoecert_engine.payouts import amounts
from shoecert_engine.settings import Rules

from .transcript import ASIDE, OPEN
from .turns import question_in

Request = dict[str, Any]

LOOK: Request = {"op": "look"}
OPTIONAL_REQUESTS = {"disconnect": "disconnect", "reconnect": "disconnect", "transfer": "transfer"}
"""The capability that each needs."""
MOST_TURNS = 100


class Ask(Protocol):
    def __call__(self, request: Request, role: str | None = None) -> Reply: ...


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
    open_requests: frozenset[int] = frozenset()
    """The places of those that a table may accept or refuse, counted from the opening."""

    @property
    def is_betting(self) -> bool:
        return bool(self.opening["op"] != "deal")

    @property
    def capabilities(self) -> list[str]:
        """What a table needs for it: `play` or `betting`, then any others."""
        bets = self.opening.get("bets", ())
        actions = [move.action for move in self.moves] + [each.get("action") for each in self.requests]
        needs = {
            SIDE_BETS: any(bet.get("side_bets") for bet in bets),
            BETS_BEHIND: any(bet.get("behind") for bet in bets),
            TIME_OUTS: TIME_OUT in actions,
        }
        optional = {
            OPTIONAL_REQUESTS[each["op"]] for each in self.requests if each["op"] in OPTIONAL_REQUESTS
        }
        return ["betting" if self.is_betting else "play", *filter(needs.get, needs), *sorted(optional)]


def episodes_of(script: Script) -> list[Episode]:
    if script.requests:
        return [Episode(script.requests[0], requests=script.requests[1:], open_requests=script.open_requests)]
    return [
        Episode(
            played.deal_request(""),
            [Move(act.seat, act.action, act.refused is not None) for act in played.acts],
        )
        for played in script.rounds
    ]


def told(request: Request) -> str:
    if request["op"] == "act":
        return str(request["action"])
    details = [f"{key} {request[key]}" for key in ("player", "seat", "amount", "seconds") if key in request]
    return str(request["op"]) + (f" ({', '.join(details)})" if details else "")


def play_episode(ask: Ask, episode: Episode, round_id: str, rules: Rules) -> None:
    reply = ask(_dealt(episode.opening, round_id))
    if not reply.ok:
        return
    if not episode.is_betting:
        _play_round(ask, reply, episode.moves)
        return
    ask(LOOK)
    ids, money_moved = round_ids(round_id), False
    for place, request in enumerate(episode.requests, 1):
        op = request["op"]
        role = OPEN if place in episode.open_requests else None
        reply = ask(_dealt(request, next(ids)) if op == "start" else request, role)
        look = ask(LOOK)
        money_moved = op == "transfer" or (money_moved and op != "open")
        if reply.ok and op in ("start", "act") and not money_moved:
            _pass_uncovered_turns(ask, reply, look, rules)


def round_ids(first: str) -> Iterator[str]:
    """Each deal of an episode has an id of its own, so that a record of the wrong one shows."""
    return chain([first], (f"{first}-{number}" for number in count(2)))


def _pass_uncovered_turns(ask: Ask, reply: Reply, look: Reply, rules: Rules) -> None:
    """The engine gives no turn in which a seat can afford no choice. A table may, and must then refuse it."""
    for _ in range(MOST_TURNS):
        turn, table = reply.turn, look.table
        held = (
            next((each for each in table.seats if each.seat == turn.seat), None) if turn and table else None
        )
        if not (turn and table and held) or HIT in turn.offered or held.bet <= 0:
            return
        question = question_in(turn.offered)
        insuring = question == INSURE
        cost = amounts(rules, held.bet).insurance_stake if insuring else held.bet
        if (question and not insuring) or cost <= table.balances.get(held.player, cost):
            return
        for action in (INSURE, DECLINE) if insuring else (SPLIT, STAND):
            reply, look = ask({"op": "act", "seat": turn.seat, "action": action}, ASIDE), ask(LOOK)
            if reply.ok:
                break


def _dealt(request: Request, round_id: str) -> Request:
    if "cards" not in request:
        return request
    return request | {"round": round_id, "cards": stacked_shoe(request["cards"], round_id)}


def _play_round(ask: Ask, reply: Reply, moves: Iterable[Move]) -> None:
    """Follow the moves while the table lets them be followed, then play the round out for its record."""
    waiting = deque(moves)
    while waiting:
        move, turn = waiting[0], reply.turn
        if not move.refused and (
            turn is None or turn.seat != move.seat or not is_open(move.action, turn.offered)
        ):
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
    play_out(ask, reply, planned)


def play_out(ask: Ask, reply: Reply, planned: Mapping[int, deque[str]] | None = None) -> None:
    """`reply` holds the turn that is due."""
    for _ in range(MOST_TURNS):
        if not reply.ok or reply.turn is None or not reply.turn.offered:
            return
        action = next_best(planned or {}, reply.turn.seat, reply.turn.offered)
        reply = ask({"op": "act", "seat": reply.turn.seat, "action": action})


def is_open(action: str, offered: Sequence[str]) -> bool:
    """A time-out is never offered, and can come on any turn of play."""
    return DECLINE not in offered if action == TIME_OUT else action in offered


def next_best(planned: Mapping[int, deque[str]], seat: int, offered: list[str]) -> str:
    actions = planned.get(seat, deque())
    while actions and actions[0] in (INSURE, EVEN_MONEY, DECLINE) and actions[0] not in offered:
        actions.popleft()
    if actions and is_open(actions[0], offered):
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
    spares = sorted(DECK, key=lambda card: used.get(card, 0) + chance.random())
    return shoe + (spares * 2)[:SPARES]
