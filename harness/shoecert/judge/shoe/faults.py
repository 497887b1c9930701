"""Puts into words how the shoe and the log disagree."""

from rapidfuzz.distance import Levenshtein

from shoecert.core.reasons import counted
from shoecert.judge.difference import Difference
from shoecert_engine.cards import Card, same_card

from .pairing import UNREAD

OUT_OF_ORDER = "cards that left the shoe in another order"
DROPPED = "a card that the shoe did not report"
DOUBLED = "a card reported twice"
NOT_LOGGED = "a card that is not in the log"
MISREAD = "a card read differently"
BETWEEN_ROUNDS = "cards between rounds"
NOT_SEEN = "a round that the shoe did not see"


def shoe_difference(cause: str, text: str, expected: list[Card], observed: list[Card]) -> Difference:
    return Difference("shoe", None, cause, text, listed(expected), listed(observed))


def listed(cards: list[Card], most: int = 60) -> str:
    return " ".join(cards[:most]) + (" …" if len(cards) > most else "") or "no card"


def within_round(due: list[Card], read: list[Card], in_order: bool) -> tuple[Difference, int]:
    """The difference, and the place in `read` at which it begins."""
    if not in_order:
        text = f"the log lists {listed(sorted(due))}, but the shoe read {listed(sorted(read))}"
        return shoe_difference("cards that differ from the log", text, due, read), 0
    shared = min(len(due), len(read))
    first = next((n for n, (a, b) in enumerate(zip(due, read, strict=False)) if not _agree(a, b)), shared)
    tail = 0
    while tail < shared - first and _agree(due[-1 - tail], read[-1 - tail]):
        tail += 1
    logged, seen = due[first : len(due) - tail], read[first : len(read) - tail]
    place = f"card {first + 1} of the round"
    if not seen:
        cause = DROPPED
        text = f"the log has {listed(logged)} as {place}, but the shoe did not report it"
    elif not logged:
        doubled = len(seen) == 1 and first > 0 and read[first - 1] == seen[0]
        cause = DOUBLED if doubled else NOT_LOGGED
        again = " a second time" if doubled else ""
        text = f"the shoe reported {listed(seen)}{again} as {place}, but the log has no such card"
    elif len(logged) == len(seen) == 1:
        cause = MISREAD
        text = f"the log has {logged[0]} as {place}, but the shoe read {seen[0]}"
    elif sorted_ranks(logged) == sorted_ranks(seen) and (
        sorted(logged) == sorted(seen) or min(map(len, logged + seen)) == 1
    ):
        cause = "two cards swapped" if len(logged) == 2 else OUT_OF_ORDER
        text = f"from {place} the deal needs {listed(logged, 8)}, but the shoe read {listed(seen, 8)}"
    else:
        changes = counted(Levenshtein.distance(logged, seen), "card")
        cause = "cards that differ from the log"
        text = (
            f"from {place} the log has {listed(logged)}, but the shoe read {listed(seen)} ({changes} apart)"
        )
    if "T" in logged and any(card[0] in "JQK" for card in seen):
        text += "; a bare T is read as a ten, and --any-ten reads it as any ten-value card"
    return shoe_difference(cause, text, logged, seen), first


def before_round(strays: list[Card], marked: int, burned: int | None) -> Difference:
    if burned is None:
        text = (
            f"{counted(len(strays), 'card')} left the shoe before this round ({listed(strays)}), "
            "but no logged round or burn accounts for that"
        )
        return shoe_difference(BETWEEN_ROUNDS, text, [], strays)
    seen = len(strays) + marked
    text = f"the log counts {counted(burned, 'card')} burned before this round, but the shoe saw {seen}"
    return Difference("shoe", None, "burn counts that differ", text, f"{burned} burned", f"{seen} burned")


def _agree(logged: Card, read: Card) -> bool:
    return read == UNREAD or same_card(logged, read)


def sorted_ranks(cards: list[Card]) -> list[str]:
    return sorted(card[0] for card in cards)
