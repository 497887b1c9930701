"""A session as requests that can be edited and played again."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from shoecert.runs.suite.driving.player import Episode, Request
from shoecert.runs.suite.driving.records import readable_record
from shoecert.runs.suite.driving.transcript import ASIDE, Exchanges
from shoecert.scenarios.steps.betting_steps import AGAINST_19
from shoecert.scenarios.steps.betting_words import chips_up_to
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine import Rules
from shoecert_engine.cards import Card
from shoecert_engine.hands import STAND
from shoecert_engine.money import format_amount

_CARDS_KEPT = 40
"""Of a shoe whose round has no record, and so no count of its cards."""


class Sent(NamedTuple):
    request: Request
    by_seat: Mapping[int, Sequence[Card]] = MappingProxyType({})
    """For a `start` whose round ended: the cards that each seat received. Its shoe then has no spares."""
    was_refused: bool = False

    @property
    def op(self) -> str:
        return str(self.request["op"])


class PlainRounds(NamedTuple):
    """One player sits down, and bets the minimum with the same result round after round."""

    player: str
    seat: int
    result: str
    rounds: int

    def requests(self, rules: Rules) -> Iterator[Request]:
        own = {"player": self.player, "seat": self.seat}
        yield {"op": "sit", **own}
        for _ in range(self.rounds):
            for chip in chips_up_to(rules, rules.min_bet):
                yield {"op": "chip", **own, "amount": format_amount(chip)}
            yield {"op": "confirm", "player": self.player}
            yield {"op": "start", "round": "", "cards": plain_cards(self.result)}
            yield {"op": "act", "seat": self.seat, "action": STAND}
            yield {"op": "open"}


def plain_cards(result: str, seats: int = 1) -> list[Card]:
    """The shoe for seats that stand, where each `wins`, `pushes` or `loses`."""
    first, second = AGAINST_19[result].split()
    return [*[first] * seats, "9", *[second] * seats, "T"]


class SessionCase(NamedTuple):
    balances: Mapping[str, str]
    sent: Sequence[Sent]
    plain: PlainRounds | None = None
    """They come before `sent`."""

    def leading(self, rules: Rules) -> list[Request]:
        """The requests that come before `sent`."""
        return [
            {"op": "reset", "balances": dict(self.balances)},
            *(self.plain.requests(rules) if self.plain else ()),
        ]

    def episode(self, rules: Rules) -> Episode:
        reset, *plain = self.leading(rules)
        return Episode(reset, requests=[*plain, *(each.request for each in self.sent)])


def scripted(played: Iterable[Exchanges]) -> Iterator[tuple[Exchanges, int]]:
    """The place of each request that a case has: no look, and no reset that was refused."""
    for went in played:
        for place, (request, reply) in enumerate(went.said):
            op = request["op"]
            if op != "look" and went.roles.get(place) != ASIDE and (reply.ok or op != "reset"):
                yield went, place


def as_sent(played: Sequence[Exchanges]) -> list[Sent]:
    """From the reset on, with each shoe cut down to the cards that its round took."""
    records: dict[str, RoundRecord | None] = {}
    dealing = ""
    for request, reply in (each for went in played for each in went.said if each[1].ok):
        dealing = request.get("round", dealing)
        if reply.round and request["op"] != "look":
            records.setdefault(dealing, readable_record(reply.round))
    sent = []
    for request, reply in (went.said[place] for went, place in scripted(played)):
        each = _shoe_cut(request, records.get(request["round"])) if "round" in request else Sent(request)
        sent.append(each._replace(was_refused=not reply.ok))
    return sent


def _shoe_cut(start: Request, record: RoundRecord | None) -> Sent:
    request = {"op": "start", "round": ""}
    if record is None or not record.seats:
        return Sent(request | {"cards": start["cards"][:_CARDS_KEPT]})
    by_seat = {seat.seat: [card for hand in seat.hands for card in hand.cards] for seat in record.seats}
    return Sent(request | {"cards": start["cards"][: len(record.cards)]}, by_seat)
