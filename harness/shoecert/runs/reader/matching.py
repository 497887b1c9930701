"""Sets what a shoe read against what went through it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from shoecert_engine.cards import Card

from .reads import UNREAD

MISREAD, DROPPED, EXTRA, SWAPPED, NOT_READ = "misread", "dropped", "extra", "swapped", "unread"
LOST, NOT_REACHED = "lost", "not reached"
"""Missing where the link failed, and missing because the run began late or ended early. Neither is blamed."""

_IN_STEP, _REACH, _HOPELESS = 4, 60, 60
_SKIPS = sorted(
    ((a, b) for a in range(_REACH) for b in range(_REACH) if a or b), key=lambda s: (max(s), sum(s))
)


class Slip(NamedTuple):
    kind: str
    position: int | None
    """In the known order, from 1; for an extra card, that of the card before. None if no order is known."""
    expected: str | None
    observed: str | None
    card_number: int | None
    """Which of the shoe's reads it is, or comes before."""


def against_order(order: Sequence[Card], read: Sequence[Card], cuts: set[int], cut_short: bool) -> list[Slip]:
    """`cut_short` says that the run was ended for it, so that a missing last card is not the reader's doing."""
    slips: list[Slip] = []
    due = seen = out_of_step = 0
    while due < len(order) and seen < len(read) and out_of_step < _HOPELESS:
        if order[due] == read[seen]:
            due, seen = due + 1, seen + 1
            continue
        skip = _back_in_step(order, read, due, seen, seen in cuts)
        out_of_step = 0 if skip else out_of_step + 1
        more_due, more_seen = skip or (1, 1)
        slips += _stretch(order[due : due + more_due], read[seen : seen + more_seen], due, seen, cuts)
        due, seen = due + more_due, seen + more_seen
    if due == len(order):
        slips += _stretch([], read[seen:], due, seen, cuts)
    # One card missing at either end is a drop. More than that is a run that began late or ended early.
    last = (
        LOST if seen in cuts else DROPPED if len(order) - due == 1 and read and not cut_short else NOT_REACHED
    )
    slips += [Slip(last, place + 1, order[place], None, seen + 1) for place in range(due, len(order))]
    late = sum(slip.kind == DROPPED and slip.card_number == 1 for slip in slips)
    return [slip._replace(kind=NOT_REACHED) if n < late > 1 else slip for n, slip in enumerate(slips)]


def _back_in_step(
    order: Sequence[Card], read: Sequence[Card], due: int, seen: int, after_cut: bool
) -> tuple[int, int] | None:
    """The fewest cards to pass over on each side after which the two agree again."""
    if read[seen] == UNREAD and _agree(order, read, due + 1, seen + 1) is not None:
        return 1, 1
    best: tuple[float, tuple[int, int]] | None = None
    far = [(skip, 0) for skip in range(_REACH, len(order) - due)] if after_cut or seen == 0 else []
    for more_due, more_seen in (*_SKIPS, *far):
        size = max(more_due, more_seen)
        if best is not None and size > best[0]:
            break
        if due + more_due > len(order) or seen + more_seen > len(read):
            continue
        agreeing = _agree(order, read, due + more_due, seen + more_seen)
        if agreeing is None:
            continue
        both_end = len(order) - due - more_due == len(read) - seen - more_seen
        doubt = 0 if agreeing == _IN_STEP or both_end else 0.25 if agreeing else 0.5 + (more_due != more_seen)
        if best is None or size + doubt < best[0]:
            best = size + doubt, (more_due, more_seen)
    return best[1] if best else None


def _agree(order: Sequence[Card], read: Sequence[Card], due: int, seen: int) -> int | None:
    """How many of the next few cards agree, or None if any does not."""
    pairs = list(zip(order[due : due + _IN_STEP], read[seen : seen + _IN_STEP], strict=False))
    return len(pairs) if all(card in (expected, UNREAD) for expected, card in pairs) else None


def _stretch(
    order: Sequence[Card], read: Sequence[Card], due: int, seen: int, cuts: set[int]
) -> Iterator[Slip]:
    if len(order) == 2 and list(order) == list(reversed(read)):
        yield Slip(SWAPPED, due + 1, " ".join(order), " ".join(read), seen + 1)
        return
    cut = any(place in cuts for place in range(seen, seen + len(read) + 1))
    for edit in Levenshtein.editops(list(order), list(read)):
        position, number = due + edit.src_pos + 1, seen + edit.dest_pos + 1
        if edit.tag == "delete":
            yield Slip(LOST if cut else DROPPED, position, order[edit.src_pos], None, number)
        elif edit.tag == "insert":
            card = read[edit.dest_pos]
            yield Slip(NOT_READ if card == UNREAD else EXTRA, position - 1, None, card, number)
        else:
            card = read[edit.dest_pos]
            yield Slip(NOT_READ if card == UNREAD else MISREAD, position, order[edit.src_pos], card, number)


def against_pack(pack: Sequence[Card], read: Sequence[Card], cuts: set[int], cut_short: bool) -> list[Slip]:
    """With the order unknown only counts can be compared, so which card was missed is often not known."""
    left = Counter(pack)
    unread, surplus = [], []
    for number, card in enumerate(read, 1):
        if card == UNREAD:
            unread.append(Slip(NOT_READ, None, None, UNREAD, number))
        elif left[card]:
            left[card] -= 1
        else:
            surplus.append(Slip(EXTRA, None, None, card, number))
    missing = list(left.elements())
    short = max(len(missing) - len(unread), 0)
    misread = min(len(surplus), short)
    candidates = " or ".join(dict.fromkeys(missing)) if len(set(missing)) <= 4 else None
    absent = short - misread
    unfinished = cut_short or absent > max(len(pack) // 10, 1)
    kind = LOST if cuts else NOT_REACHED if unfinished else DROPPED
    named = missing if absent == len(missing) else [candidates] * absent
    if unfinished:
        # Cards still in the shoe may be the missing ones, so a surplus card is not known to be a misread.
        return unread + surplus + [Slip(kind, None, None, None, None)] * short
    return [
        *unread,
        *(slip._replace(kind=MISREAD, expected=candidates) for slip in surplus[:misread]),
        *surplus[misread:],
        *(Slip(kind, None, card, None, None) for card in named),
    ]
