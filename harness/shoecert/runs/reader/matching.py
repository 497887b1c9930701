"""Compares what a shoe read with the cards that were drawn from it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from shoecert.core.result import LinkError
from shoecert.judge.shoe.pairing import UNREAD
from shoecert_drivers.shoes.events import (
    BAD_CHECKSUM,
    Alarm,
    CardRead,
    Gap,
    Noise,
    Restart,
    ShoeEvent,
    Unread,
)
from shoecert_engine.cards import Card

MISREAD, DROPPED, EXTRA, SWAPPED, NOT_READ = "misread", "dropped", "extra", "swapped", "unread"
LOST, NOT_REACHED = "lost", "not reached"
"""Missing where the link failed, and missing because the run began late or ended early. Neither is blamed."""
PROVEN = (MISREAD, DROPPED, EXTRA, SWAPPED)
ALARM, NOISE, CHECKSUM = "alarm", "noise", "bad checksum"

_IN_STEP, _REACH, _MOST_OUT_OF_STEP = 4, 60, 60
_SKIPS = sorted(
    ((a, b) for a in range(_REACH) for b in range(_REACH) if a or b), key=lambda s: (max(s), sum(s))
)


class Reads:
    """A shoe's stream, sorted into the cards it read and the errors on its link."""

    def __init__(self, batches: Iterable[Sequence[ShoeEvent]]) -> None:
        self.cards: list[Card] = []
        self.burned: list[int] = []
        """The reads that were marked as burned, counted from 1."""
        self.link_errors: list[LinkError] = []
        for event in chain.from_iterable(batches):
            if isinstance(event, CardRead | Unread):
                self.cards.append(event.card if isinstance(event, CardRead) else UNREAD)
                if event.burn:
                    self.burned.append(len(self.cards))
            elif trouble := link_trouble(event):
                self._note(*trouble, isinstance(event, Noise | Alarm) and event.harmless)

    def errors_of(self, kind: str) -> list[LinkError]:
        return [error for error in self.link_errors if error.kind == kind]

    def cuts(self, *, asked_again: bool) -> set[int]:
        """After how many reads the link may have lost cards. One that was asked for again is the shoe's to send."""
        no_loss = (ALARM, CHECKSUM) if asked_again else (ALARM,)
        return {error.after_card for error in self.link_errors if error.kind not in no_loss}

    def _note(self, kind: str, text: str, harmless: bool) -> None:
        last = self.link_errors[-1] if self.link_errors else None
        if last and (last.kind, last.after_card, last.harmless) == (kind, len(self.cards), harmless):
            last.count += 1
        # Switching the shoe on is no fault.
        elif kind != "restart" or self.cards:
            self.link_errors.append(
                LinkError(kind=kind, after_card=len(self.cards), text=text, harmless=harmless)
            )


def link_trouble(event: ShoeEvent) -> tuple[str, str] | None:
    if isinstance(event, Gap):
        return "sequence gap" if event.sequence else "disconnect", event.reason
    if isinstance(event, Noise):
        if event.reason == BAD_CHECKSUM:
            return CHECKSUM, "a message failed its checksum"
        return NOISE, "bytes that formed no message"
    if isinstance(event, Restart):
        return "restart", "the shoe powered up again"
    return (ALARM, event.text) if isinstance(event, Alarm) else None


class Mismatch(NamedTuple):
    kind: str
    position: int | None
    """In the known order, from 1; for an extra card, that of the card before. None if no order is known."""
    expected: str | None
    observed: str | None
    card_number: int | None
    """Which of the shoe's reads it is, or comes before."""


def against_order(
    order: Sequence[Card], read: Sequence[Card], cuts: set[int], cut_short: bool
) -> list[Mismatch]:
    """`cut_short` says that the run was ended for it, so that a missing last card is not the reader's doing."""
    mismatches: list[Mismatch] = []
    due = seen = out_of_step = 0
    while due < len(order) and seen < len(read) and out_of_step < _MOST_OUT_OF_STEP:
        if order[due] == read[seen]:
            due, seen = due + 1, seen + 1
            continue
        skip = _back_in_step(order, read, due, seen, seen in cuts)
        out_of_step = 0 if skip else out_of_step + 1
        more_due, more_seen = skip or (1, 1)
        mismatches += _stretch(order[due : due + more_due], read[seen : seen + more_seen], due, seen, cuts)
        due, seen = due + more_due, seen + more_seen
    if due == len(order):
        mismatches += _stretch([], read[seen:], due, seen, cuts)
    # One card missing at either end is a drop. More than that is a run that began late or ended early.
    last = (
        LOST if seen in cuts else DROPPED if len(order) - due == 1 and read and not cut_short else NOT_REACHED
    )
    mismatches += [
        Mismatch(last, place + 1, order[place], None, seen + 1) for place in range(due, len(order))
    ]
    late = sum(mismatch.kind == DROPPED and mismatch.card_number == 1 for mismatch in mismatches)
    return [
        mismatch._replace(kind=NOT_REACHED) if n < late > 1 else mismatch
        for n, mismatch in enumerate(mismatches)
    ]


def card_for_card(order: Sequence[Card], read: Sequence[Card]) -> list[Mismatch]:
    """For reads that hold each card once. Aligning them would call a misread suit dropped, and then extra."""
    pairs = enumerate(zip(order, read, strict=True), 1)
    return [Mismatch(MISREAD, number, due, card, number) for number, (due, card) in pairs if due != card]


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
) -> Iterator[Mismatch]:
    if len(order) == 2 and list(order) == list(reversed(read)):
        yield Mismatch(SWAPPED, due + 1, " ".join(order), " ".join(read), seen + 1)
        return
    cut = any(place in cuts for place in range(seen, seen + len(read) + 1))
    for edit in Levenshtein.editops(list(order), list(read)):
        position, number = due + edit.src_pos + 1, seen + edit.dest_pos + 1
        if edit.tag == "delete":
            yield Mismatch(LOST if cut else DROPPED, position, order[edit.src_pos], None, number)
        elif edit.tag == "insert":
            card = read[edit.dest_pos]
            yield Mismatch(NOT_READ if card == UNREAD else EXTRA, position - 1, None, card, number)
        else:
            card = read[edit.dest_pos]
            yield Mismatch(
                NOT_READ if card == UNREAD else MISREAD, position, order[edit.src_pos], card, number
            )


def against_pack(
    pack: Sequence[Card], read: Sequence[Card], cuts: set[int], cut_short: bool
) -> list[Mismatch]:
    """With the order unknown only counts can be compared, so which card was missed is often not known."""
    left = Counter(pack)
    unread, surplus = [], []
    for number, card in enumerate(read, 1):
        if card == UNREAD:
            unread.append(Mismatch(NOT_READ, None, None, UNREAD, number))
        elif left[card]:
            left[card] -= 1
        else:
            surplus.append(Mismatch(EXTRA, None, None, card, number))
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
        return unread + surplus + [Mismatch(kind, None, None, None, None)] * short
    return [
        *unread,
        *(mismatch._replace(kind=MISREAD, expected=candidates) for mismatch in surplus[:misread]),
        *surplus[misread:],
        *(Mismatch(kind, None, card, None, None) for card in named),
    ]
