"""Looks for a card that nobody may know yet in the parts of a reply that the protocol does not define."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from functools import lru_cache
from typing import Any

from shoecert.judge.difference import Difference
from shoecert_drivers.tables.replies import Reply
from shoecert_engine.cards import POINTS, Card, parse_card, same_card
from shoecert_engine.errors import InputError
from shoecert_engine.round import Round

_IN_PROSE = re.compile(r"(?<![^\W_])(?:(?:10|[2-9TJQKA])[SHDC♠♥♦♣]|[TJQK][shdc])(?![^\W_])")
_SEPARATORS = re.compile(r"[\s,;|/]+")
_TAKES_BARE_RANKS = re.compile(r"hole|hidden|down|(?:dealer|cards|shoe|deck)\[\]$", re.IGNORECASE)
_NAMES = {card: [other for other in POINTS if same_card(card, other)] for card in POINTS}
_SURE_RUN = 8
"""So many cards in the shoe's own order are the shoe, whatever else is listed with them."""


def hidden_card_shown(round_: Round, reply: Reply, op: str, last_round: Set[Card]) -> Difference | None:
    """`round_` is in step with the table. A reply may recall the cards of `last_round`."""
    if round_.turn is None or not (named := _cards_by_key(reply)):
        return None
    drawn, hole = list(round_.deal.drawn), round_.deal.dealer.cards[1:2]
    to_come = round_.cards[len(drawn) :]
    for card in hole:
        drawn.remove(card)
    seen = _names_of((*drawn, *last_round))
    for key, cards in named.items():
        if not (unseen := [card for card in cards if card not in seen]):
            continue
        accounted_for = seen | _names_of(hole)
        beyond = [card for card in unseen if card not in accounted_for]
        next_up = [card for card in to_come if card not in accounted_for]
        # A key that also names other cards tells of other rounds, and may match by chance.
        if not _names_of(beyond).issuperset(next_up[: min(len(set(beyond)), _SURE_RUN)]):
            continue
        if len(beyond) < len(unseen):
            text = f"the reply to {op} shows the hole card {hole[0]} under {key!r}, before the seats have finished"
            return Difference("deal", "deal", "a reply that shows the hole card", text, "hidden", hole[0])
        text = f"the reply to {op} shows {beyond[0]} under {key!r}, while it is still in the shoe"
        return Difference("deal", "deal", "a reply that shows the cards to come", text, "hidden", beyond[0])
    return None


def _names_of(cards: Iterable[Card]) -> set[Card]:
    """Each way to name one of them: a bare rank stands for any suit."""
    return {name for card in cards for name in _NAMES[card]}


def _cards_by_key(reply: Reply) -> dict[str, list[Card]]:
    loose: dict[str, Any] = {"": reply.model_extra, "reason": reply.reason, "round": reply.round}
    if reply.turn:
        loose["turn"] = reply.turn.model_extra
    if reply.table:
        loose["table"] = reply.table.model_extra
        loose["table.seats"] = [seat.model_extra for seat in reply.table.seats if seat.model_extra]
    found = defaultdict(list)
    for key, value in loose.items():
        for path, card in _cards_in(key, value) if value else ():
            found[path.strip(".").replace("[]", "")[:60]].append(card)
    return found


def _cards_in(path: str, value: object) -> Iterator[tuple[str, Card]]:
    if isinstance(value, list):
        for each in value:
            yield from _cards_in(f"{path}[]", each)
    elif isinstance(value, dict):
        parts = {key.lower(): str(part) for key, part in value.items()}
        rank = parts.get("rank", parts.get("value"))
        if rank and "suit" in parts:
            yield from _cards_in(path, ("10" if rank == "10" else rank[0]) + parts["suit"][:1])
        for key, part in value.items():
            yield from _cards_in(f"{path}.{key}", part)
    elif isinstance(value, str):
        yield from ((path, card) for card in _cards_named(value, bool(_TAKES_BARE_RANKS.search(path))))


@lru_cache(maxsize=1024)
def _cards_named(text: str, bare_ranks: bool) -> list[Card]:
    with suppress(InputError):
        cards = [parse_card(word) for word in _SEPARATORS.split(text.strip())]
        return [card for card in cards if bare_ranks or len(card) == 2]
    # In capitals, AS and AD are words too.
    words = ("AS", "AD", "AH") if len(text.split()) > 2 and text.isupper() else ()
    return [parse_card(word) for word in _IN_PROSE.findall(text) if word not in words]
