"""Finds where in the stream a round lies when its cards are not simply next.

Each way of placing the round has a cost: one for a fault, and a little for every card left unexplained.
The cheapest path through this round and the next few wins. The later rounds are what tell a dropped card
from a misread one, and keep a chance match from pulling the rest out of step.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz.distance import OSA

from .card_stream import UNREAD_CODE, CardStream, lacks_suits, ranks_only

NEAR, FAR = 3_000, 500_000
"""How many cards ahead a round is looked for: as a rule, and now and then while the place is lost."""

_FAULT, _CARD, _EXCUSED, _TIE_BREAK = 1.0, 0.35, 0.9, 1e-6

EXACT, UNSEEN, CUT, WRONG, ABSENT = "exact", "unseen", "cut", "wrong", "absent"


@dataclass(slots=True)
class Wanted:
    """The cards that a logged round should have drawn."""

    codes: str
    in_order: bool
    burned: int | None
    fits: dict[tuple[int, bool, int], list["Fit"]] = field(default_factory=dict)


class Fit(NamedTuple):
    cost: float
    start: int
    end: int
    body: str
    """EXACT; UNSEEN but for unread cards; CUT by lost data; WRONG; or ABSENT from the stream."""


class Fitter:
    def __init__(self, stream: CardStream) -> None:
        self.stream = stream

    def view(self, wanted: Wanted) -> tuple[str, bool]:
        """The round's codes as they can be compared with the stream, and whether that is by rank alone."""
        by_rank = self.stream.bare or lacks_suits(wanted.codes)
        return ranks_only(wanted.codes) if by_rank else wanted.codes, by_rank

    def due_start(self, wanted: Wanted, position: int) -> int:
        if not wanted.burned:
            return position
        marked = sum(marks.burns for _, marks in self.stream.marks(position, position))
        return position + max(wanted.burned - marked, 0)

    def surplus(self, wanted: Wanted, position: int, start: int) -> int:
        """How many more cards lie before the round than the log and the burn marks account for."""
        if wanted.burned is None:
            return start - position
        return start - position + sum(m.burns for _, m in self.stream.marks(position, start)) - wanted.burned

    def exact(self, wanted: Wanted, position: int) -> Fit | None:
        start = self.due_start(wanted, position)
        if start > position and self.surplus(wanted, position, start):
            # The counted burn was marked further on, so the card here is not it.
            return None
        codes, by_rank = self.view(wanted)
        got = self.stream.slice(start, start + len(codes), by_rank)
        if start <= self.stream.end and (
            got == codes or (not wanted.in_order and sorted(got) == sorted(codes))
        ):
            return Fit(0, start, start + len(codes), EXACT)
        return None

    def best(
        self, rounds: Sequence[Wanted | None], position: int, loose: bool, reach: int, last: bool
    ) -> Fit:
        """The best place for the first of `rounds`. None stands for a record that could not be read.

        `loose` excuses cards before the first round, and `last` says that the log ends with these rounds.
        """
        queue: list[tuple[float, int, int, bool, Fit | None]] = [(0, 0, position, loose, None)]
        done = set()
        while True:
            cost, depth, at, excused, first = heapq.heappop(queue)
            if (depth, at, excused) in done:
                continue
            done.add((depth, at, excused))
            if depth > len(rounds):
                assert first is not None
                return first
            if depth == len(rounds):
                left_over = last and not excused and at < self.stream.end
                heapq.heappush(queue, (cost + _EXCUSED * left_over, depth + 1, at, excused, first))
            elif (wanted := rounds[depth]) is None:
                heapq.heappush(queue, (cost, depth + 1, at, True, first))
            else:
                following = rounds[depth + 1] if depth + 1 < len(rounds) else None
                for fit in self._fits(wanted, following, at, excused, reach if at == position else NEAR):
                    still_loose = fit.body == ABSENT or (excused and fit.start == fit.end)
                    heapq.heappush(queue, (cost + fit.cost, depth + 1, fit.end, still_loose, first or fit))

    def _fits(self, wanted: Wanted, following: Wanted | None, at: int, loose: bool, reach: int) -> list[Fit]:
        if exact := self.exact(wanted, at):
            return [exact]
        # Without the round after it the search is narrower, so that answer is not kept.
        key = (at, loose, min(at + reach, self.stream.end))
        fits = wanted.fits.get(key)
        if fits is None:
            fits = list(self._enumerate(wanted, following, at, loose, reach))
            if following is not None:
                wanted.fits[key] = fits
        return fits

    def _enumerate(
        self, wanted: Wanted, following: Wanted | None, at: int, loose: bool, reach: int
    ) -> Iterator[Fit]:
        size, stream_end = len(wanted.codes), self.stream.end
        codes, by_rank = self.view(wanted)
        lost_here = bool(self._cuts(at, at))
        yield Fit(size * _CARD + (0 if lost_here else _FAULT), at, at, CUT if lost_here else ABSENT)
        due = min(self.due_start(wanted, at), stream_end)
        for start in sorted({due, at, *self._other_starts(wanted, following, at, reach)}):
            if not at <= start <= stream_end:
                continue
            before = self._cost_before(wanted, at, start, loose)
            cuts = self._cuts(start, start + size)
            near = start in (due, at) or cuts
            sizes = range(1, size + size // 2 + 2) if near else range(max(size - 1, 1), size + 2)
            for end in (start + length for length in sizes if start + length <= stream_end):
                got = self.stream.slice(start, end, by_rank)
                inside = [cut - start for cut in cuts if cut <= end]
                if body := _compare(codes, got, wanted.in_order, inside, not loose and not lost_here):
                    yield Fit(before + body[0], start, end, body[1])

    def _other_starts(self, wanted: Wanted, following: Wanted | None, at: int, reach: int) -> Iterator[int]:
        due = self.due_start(wanted, at)
        yield from (due - 1, due + 1, due + 2)
        codes, by_rank = self.view(wanted)
        if wanted.in_order:
            yield from self._sightings(codes, at, NEAR, by_rank)
        if following is None or not following.in_order:
            return
        next_codes, next_by_rank = self.view(following)
        for found in self._sightings(next_codes, at, NEAR, next_by_rank):
            end = found - (self.due_start(following, found) - found)
            yield from range(end - len(codes) - 1, end - len(codes) + 2)
        if reach > NEAR:
            both = wanted.codes + following.codes
            by_rank = by_rank or next_by_rank
            yield from self._sightings(ranks_only(both) if by_rank else both, at, reach, by_rank)

    def _sightings(self, codes: str, at: int, reach: int, by_rank: bool) -> Iterator[int]:
        start = at
        for _ in range(3):
            found = self.stream.find(codes, start, at + reach, by_rank)
            if found is None:
                return
            yield found
            start = found + 1

    def _cuts(self, first: int, last: int) -> list[int]:
        """The places at which cards may be missing through nobody's fault."""
        cuts = [position for position, marks in self.stream.marks(first, last) if marks.gap or marks.noise]
        if first == 0:
            cuts.insert(0, 0)
        if self.stream.ended and first <= self.stream.end <= last:
            cuts.append(self.stream.end)
        return cuts

    def _doubled(self, at: int, start: int) -> bool:
        """Whether a spare card repeats the last round's last card, or this round's first."""
        card = self.stream.slice
        return card(at - 1, at) == card(at, at + 1) or card(start - 1, start) == card(start, start + 1)

    def _cost_before(self, wanted: Wanted, at: int, start: int, loose: bool) -> float:
        surplus = self.surplus(wanted, at, start)
        if surplus == 0:
            return 0
        distance = abs(surplus) * _TIE_BREAK
        if loose or at == 0 or any(marks.gap for _, marks in self.stream.marks(at, start)):
            return _EXCUSED + distance
        if 0 < surplus <= self.stream.slice(at, start).count(UNREAD_CODE):
            return _CARD + distance
        if surplus == 1 and self._doubled(at, start):
            # Cheaper than counting it into a neighbour that has a fault of its own.
            return _CARD * 0.9
        return _FAULT + 0.02 * min(abs(surplus), 10) + distance


def edits(codes: str, got: str, in_order: bool) -> int:
    """How many cards must be changed, added, removed or swapped with a neighbour."""
    if in_order:
        return int(OSA.distance(codes, got))
    return max((Counter(codes) - Counter(got)).total(), (Counter(got) - Counter(codes)).total())


def _compare(
    codes: str, got: str, in_order: bool, cuts: list[int], in_step: bool
) -> tuple[float, str] | None:
    """The cost of reading `got` as this round, or None if it is too unlike it."""
    size = len(codes)
    distance = edits(codes, got, in_order)
    if distance == 0:
        return 0, EXACT
    unread = got.count(UNREAD_CODE)
    if distance <= unread:
        return _CARD * (0.5 * unread + abs(len(got) - size)), UNSEEN
    missing = size - len(got)
    if cuts and missing > 0 and _fits_around(codes, got, in_order, cuts, distance - unread <= missing):
        return _CARD * (missing + 0.5 * unread), CUT
    if missing == 0 and sorted(got) == sorted(codes):
        return _FAULT + _CARD / 2, WRONG
    a_run_dropped = in_step and distance == missing and len(got) >= 3
    if a_run_dropped or distance - unread <= max(size // (2 if in_step else 3), 1):
        return _FAULT + _CARD * distance, WRONG
    return None


def _fits_around(codes: str, got: str, in_order: bool, cuts: list[int], only_lacks_cards: bool) -> bool:
    """Whether all that is missing could have been lost at the cuts."""
    if not only_lacks_cards or not in_order:
        return only_lacks_cards
    head, tail = got[: cuts[0]], got[cuts[-1] :]
    pairs = (*zip(head, codes, strict=False), *zip(reversed(tail), reversed(codes), strict=False))
    return all(seen in (due, UNREAD_CODE) for seen, due in pairs)
