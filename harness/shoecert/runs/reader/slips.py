"""The slips of the hand that would give the same reads as a faulty shoe."""

from collections import Counter

from shoecert_engine.cards import Card

from .matching import DROPPED, EXTRA, MISREAD, NOT_READ, PROVEN, SWAPPED, Mismatch

MOST_SLIPS = 4
"""More faults than this are not put down to the hand."""


def slips(expected: list[Card], known: list[Card], mismatches: list[Mismatch]) -> list[str]:
    """What must have happened if the shoe is sound. Empty if no slip explains the faults.

    No hand makes a shoe report a card more often than the pack holds it.
    """
    faults = [each for each in mismatches if each.kind in PROVEN or _is_spare_card(each)]
    if len(faults) > MOST_SLIPS or Counter(known) - Counter(expected):
        return []
    moved = {each.observed for each in faults if each.kind == EXTRA}
    return [
        _slip(each, len(expected)) for each in faults if each.kind != DROPPED or each.expected not in moved
    ]


def _is_spare_card(mismatch: Mismatch) -> bool:
    return mismatch.kind == NOT_READ and mismatch.expected is None


def _slip(fault: Mismatch, last: int) -> str:
    place = f"after card {fault.position}" if fault.position else "before the first card"
    if fault.kind == SWAPPED:
        first, second = str(fault.observed).split()
        return f"{first} lay before {second}, at card {fault.position}"
    if fault.kind == MISREAD:
        return f"{fault.observed} lay in place of {fault.expected}, at card {fault.position}"
    if fault.kind == EXTRA:
        return f"{fault.observed} lay out of place, {place}"
    if fault.kind == NOT_READ:
        return f"a joker or another spare card lay {place}"
    how = "stayed in the shoe" if fault.position == last else "was drawn as one with its neighbour"
    return f"{fault.expected}, card {fault.position}, {how} or is not in the deck"
