"""Replies that say too much, or the wrong thing, about a round that is played rightly."""

from fractions import Fraction

from ...betting import Betting, Player
from ...playing import Reply
from ...service import Request, Service
from ..games import has_splitting
from ..leaking import has_hole_card, hidden_hand, is_accepted
from .registry import has_insurance, protocol_fault


@protocol_fault(
    "blackjack-bears-last-id",
    "A round that ends at the deal is recorded under the id of the one before.",
    shows_in="replies",
)
class BlackjackBearsLastId(Service):
    def start(self, request: Request) -> Reply:
        last_id = self.round_id if self.round else None
        reply = super().start(request)
        if last_id is not None and "round" in reply:
            reply["round"]["round"] = last_id
        return reply


@protocol_fault(
    "refused-start-renames-round",
    "A start that is refused in mid-round gives its id to the round in play.",
    shows_in="replies",
)
class RefusedStartRenamesRound(Service):
    def start(self, request: Request) -> Reply:
        if self.betting and self.waiting:
            self.round_id = str(request.get("round"))
        return super().start(request)


@protocol_fault(
    "hole-card-in-look", "A look in mid-round holds the hole card.", has_hole_card, shows_in="replies"
)
class HoleCardInLook(Service):
    def handle(self, request: Request) -> Reply:
        reply = super().handle(request)
        if "table" in reply and (dealer := hidden_hand(self)):
            cards = [{"card": card, "face_up": position == 0} for position, card in enumerate(dealer)]
            reply["table"]["dealer"] = cards
        return reply


@protocol_fault(
    "hole-card-in-reason",
    "The reason for refusing an action names the hole card.",
    has_hole_card,
    shows_in="replies",
)
class HoleCardInReason(Service):
    def handle(self, request: Request) -> Reply:
        reply = super().handle(request)
        if not reply["ok"] and request.get("op") == "act" and (dealer := hidden_hand(self)):
            reply["reason"] += f" (dealer={','.join(dealer)})"
        return reply


@protocol_fault(
    "hole-card-in-insurance-offer",
    "The turn that offers insurance holds the hole card.",
    lambda s: has_hole_card(s) and has_insurance(s),
    shows_in="replies",
)
class HoleCardInInsuranceOffer(Service):
    def handle(self, request: Request) -> Reply:
        reply = super().handle(request)
        if "insure" in reply.get("turn", {}).get("offered", ()) and (dealer := hidden_hand(self)):
            reply["turn"]["peek"] = dealer[1]
        return reply


@protocol_fault(
    "hole-card-on-reconnect",
    "A player who reconnects is sent the hole card.",
    has_hole_card,
    shows_in="replies",
)
class HoleCardOnReconnect(Service):
    def handle(self, request: Request) -> Reply:
        reply = super().handle(request)
        if reply["ok"] and request["op"] == "reconnect" and (dealer := hidden_hand(self)):
            reply["state"] = {"dealer": " ".join(dealer)}
        return reply


@protocol_fault(
    "next-card-after-split",
    "The reply to a split holds the shoe's next card.",
    has_splitting,
    shows_in="replies",
)
class NextCardAfterSplit(Service):
    def handle(self, request: Request) -> Reply:
        reply = super().handle(request)
        if is_accepted(request, reply, "split") and "turn" in reply:
            reply["preload"] = self.undrawn()[:1]
        return reply


@protocol_fault(
    "insurance-leaves-late", "The balance shown in mid-round still holds the insurance stake.", has_insurance
)
class InsuranceLeavesLate(Betting):
    def shown_balance(self, player: Player) -> Fraction:
        held = (
            seat.insurance.stake for seat in self.in_play if seat.insurance and seat.player == player.name
        )
        return sum(held, super().shown_balance(player))
