"""Choices in how a reply is written."""

from collections.abc import Iterator
from typing import Any

from ..cards import best_total
from ..playing import Reply
from ..service import Request, Service
from .registry import choice


def _seats(reply: Reply) -> list[dict[str, Any]]:
    seats: list[dict[str, Any]] = reply["round"]["seats"] if "round" in reply else []
    return seats


def _amounts(reply: Reply) -> Iterator[tuple[dict[str, Any], str]]:
    """Where each amount is: an object, and its key."""
    if table := reply.get("table"):
        yield from ((table["balances"], name) for name in table["balances"])
        yield from ((seat, "bet") for seat in table["seats"])
    for seat in _seats(reply):
        yield seat, "stake"
        behind = seat.get("behind", [])
        insurances = (holder.get("insurance") for holder in (seat, *behind))
        for wager in filter(None, [*seat["hands"], *seat.get("side_bets", []), *behind, *insurances]):
            yield wager, "stake"
            yield wager, "returned"


@choice("two-decimals", 'Amounts have at least two decimals, as in "10.00".')
class TwoDecimals(Service):
    def handle(self, request: Request) -> Reply:
        reply = super().handle(request)
        for holder, key in _amounts(reply):
            whole, _, part = holder[key].partition(".")
            holder[key] = f"{whole}.{part:0<2}"
        return reply


@choice("tens-in-digits", 'Records write a ten as "10S", not "TS".')
class TensInDigits(Service):
    def handle(self, request: Request) -> Reply:
        reply = super().handle(request)
        if "round" in reply:
            hands = (hand["cards"] for seat in _seats(reply) for hand in seat["hands"])
            for cards in (reply["round"]["dealer"], *hands):
                cards[:] = [card.replace("T", "10") for card in cards]
        return reply


@choice(
    "brief-records",
    "Records leave out the player, the offer of insurance, and a closing stand where they may.",
)
class BriefRecords(Service):
    def handle(self, request: Request) -> Reply:
        reply = super().handle(request)
        for seat in _seats(reply):
            seat.pop("player", None)
            del seat["insurance_offered"]
            # Against a blackjack, a hand with no actions is one that was never asked.
            if self.round and not self.round.dealer_has_blackjack():
                for hand in seat["hands"]:
                    if "timed_out" in hand:  # The protocol asks for the table's own decisions.
                        continue
                    hand["actions"] = [action for action in hand["actions"] if action != "stand"]
        return reply


@choice(
    "lists-backwards", "The seats and balances of a look, and the offers of a turn, come in reverse order."
)
class ListsBackwards(Service):
    def handle(self, request: Request) -> Reply:
        reply = super().handle(request)
        if table := reply.get("table"):
            table["seats"].reverse()
            table["balances"] = dict(reversed(table["balances"].items()))
        if turn := reply.get("turn"):
            turn["offered"].reverse()
        return reply


@choice(
    "extra-keys", "Replies have keys of the table's own, such as a serial number that refusals also advance."
)
class ExtraKeys(Service):
    _serial = 0

    def handle(self, request: Request) -> Reply:
        reply = super().handle(request)
        self._serial += 1
        reply["serial"] = self._serial
        if table := reply.get("table"):
            table |= {"currency": "EUR", "serial": self._serial}
            for seat in table["seats"]:
                seat["label"] = f"Box {seat['seat']}"
        return reply


@choice("shows-open-cards", "A turn, and a look in mid-round, hold the cards that lie face up.")
class ShowsOpenCards(Service):
    def handle(self, request: Request) -> Reply:
        reply = super().handle(request)
        holder = reply.get("turn") or reply.get("table")
        if holder and self.round and self.waiting:
            hands = [
                {"seat": seat.number, "cards": list(hand.cards), "total": best_total(hand.cards)}
                for seat in self.round.seats
                for hand in seat.hands
            ]
            holder["face_up"] = {"dealer": self.round.dealer[:1], "hands": hands}
        return reply
