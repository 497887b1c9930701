"""Looks in a reply for the name of a card that nobody may know yet."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Set

from shoecert.judge.difference import Difference
from shoecert_drivers.tables.replies import Reply
from shoecert_engine.cards import POINTS, Card, same_card
from shoecert_engine.round import Round

from .loose_values import cards_by_key
from .records import readable_record
from .transcript import Exchanges

_NAMES = {card: [other for other in POINTS if same_card(card, other)] for card in POINTS}
_SURE_RUN = 8
"""So many cards in the shoe's own order are the shoe, whatever else is listed with them."""


def hidden_card_shown(
    round_: Round, reply: Reply, op: str, last_round: Set[Card], is_unrelated: Callable[[str], bool]
) -> Difference | None:
    """`round_` is in step with the table. A reply may recall the cards of `last_round`."""
    is_spent = round_.turn is None and round_.rules.shuffle == "per-round"
    if is_spent or not (named := cards_by_key(reply)):
        return None
    drawn, hole = list(round_.deal.drawn), round_.deal.dealer.cards[1:2] if round_.turn else []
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
        if not _names_of(beyond).issuperset(next_up[: min(len(set(beyond)), _SURE_RUN)]) or is_unrelated(key):
            continue
        if len(beyond) < len(unseen):
            text = f"the reply to {op} shows the hole card {hole[0]} under {key!r}, before the seats have finished"
            return Difference(
                "deal",
                "deal",
                "a reply that shows the hole card",
                text,
                "hidden",
                hole[0],
                under_any_rules=True,
            )
        text = f"the reply to {op} shows {beyond[0]} under {key!r}, while it is still in the shoe"
        leak = Difference("deal", "deal", "a reply that shows the cards to come", text, "hidden", beyond[0])
        return leak._replace(under_any_rules=True) if round_.turn else leak._replace(setting="shuffle")
    return None


def unrelated_keys(episodes: Iterable[Exchanges]) -> frozenset[str]:
    """The keys that often name cards of neither this round nor the last, as a history or "Studio 7C" does."""
    rounds, strays = Counter[str](), Counter[str]()
    shoe: list[Card] = []
    last: list[Card] = []
    named: dict[str, set[Card]] = defaultdict(set)
    for request, reply in (each for went in episodes for each in went.said):
        if reply.ok and "cards" in request:
            shoe, named = request["cards"], defaultdict(set)
        for key, cards in cards_by_key(reply).items():
            named[key].update(cards)
        if reply.round and request["op"] != "look" and (record := readable_record(reply.round)):
            for key, all_named in named.items():
                rounds[key] += 1
                strays[key] += not all_named <= _names_of(
                    (*last, *shoe[: len(record.cards) + len(all_named)])
                )
            last = record.cards
    return frozenset(key for key, count in rounds.items() if strays[key] > count / 4)


def _names_of(cards: Iterable[Card]) -> set[Card]:
    """Each way to name one of them: a bare rank stands for any suit."""
    return {name for card in cards for name in _NAMES[card]}
