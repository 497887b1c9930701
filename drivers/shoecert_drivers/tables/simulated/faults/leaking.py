"""What the faults that give away the hole card share."""

from ..playing import Reply
from ..service import Request, Service
from ..settings import Settings


def has_hole_card(settings: Settings) -> bool:
    return settings.hole_card != "none"


def hidden_hand(service: Service) -> list[str]:
    """The dealer's cards while one of them is face down, and otherwise none."""
    if service.round is None or service.waiting is None or len(service.round.dealer) < 2:
        return []
    return list(service.round.dealer)


def is_accepted(request: Request, reply: Reply, action: str) -> bool:
    return bool(reply["ok"]) and request["op"] == "act" and request["action"] == action
