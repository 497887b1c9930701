"""Gives a row whose table, shoe or round was altered back to its round, which is then not judged.

Apart, each half would be judged as a whole round, and could pass unseen or blame the table for the gap. Two
real rounds in a row can have the same dealer's cards, so a row whose id keeps to the count is left alone.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any

from rapidfuzz.distance import Levenshtein

from ..numbering import split_number
from .grouping import Identity, Opener, Part, alike, follows

_RUNS_AROUND, ROWS_IN_A_RUN = 30, 200


@dataclass(slots=True)
class _Run:
    """Rows in a row that agree on their ids and on the dealer's cards."""

    parts: list[Part]
    identity: Identity
    dealer: list[str] | None

    def stated(self, key: str) -> Any:
        return next((part.fields[key] for part in self.parts if part.fields and key in part.fields), None)

    def open(self, opened: Opener) -> "_Run":
        if self.parts and self.parts[0].unopened:
            self.parts = list(opened(self.parts))
            self.dealer = self.stated("dealer")  # A row that turns out unreadable states none.
        return self


def with_mistyped_ids_marked(parts: Iterable[Part], opened: Opener) -> Iterator[Part]:
    edge = [_Run([], Identity(), None)] * _RUNS_AROUND
    window = deque(edge, 2 * _RUNS_AROUND + 1)
    for run in chain(_runs(parts, opened), edge):
        window.append(run)
        if len(window) < 2 * _RUNS_AROUND + 1:
            continue
        run = window[_RUNS_AROUND]
        if run.identity.round and (len(run.parts) == 1 == run.parts[0].size or run.dealer is None):
            for other in (window[_RUNS_AROUND - 1], window[_RUNS_AROUND + 1]):
                if (
                    other.dealer
                    and run.dealer in (None, other.dealer)
                    and _is_from(run, other, window, opened)
                ):
                    _join_to_round(run, other)
                    break
        yield from run.parts


def _runs(parts: Iterable[Part], opened: Opener) -> Iterator[_Run]:
    run = None
    for arrived in parts:
        joins = run is not None and alike(arrived.identity, run.identity)
        if run and joins:
            run.open(opened)
        for part in opened([arrived]) if joins and arrived.unopened else (arrived,):
            dealer = part.fields.get("dealer") if part.fields else None
            if (
                run is None
                or not joins
                or (dealer and run.dealer and dealer != run.dealer)
                or len(run.parts) == ROWS_IN_A_RUN
            ):
                if run:
                    yield run
                run = _Run([part], part.identity, dealer)
            else:
                run.parts.append(part)
                run.identity, run.dealer = run.identity.filled_from(part.identity), run.dealer or dealer
    if run:
        yield run


def _join_to_round(run: _Run, other: _Run) -> None:
    (key,) = _differing(run.identity, other.identity)
    own, theirs = (repr(getattr(each.identity, key)[:40]) for each in (run, other))
    problem = (
        f"its {key} is {own}, and the row beside it, which seems to be of the same round, has {theirs}: "
        "correct one of them"
    )
    run.parts = [replace(part, identity=other.identity, fields=None, problem=problem) for part in run.parts]
    run.identity = other.identity


def _differing(one: Identity, other: Identity) -> list[str]:
    return [key for key, a, b in zip(Identity._fields, one, other, strict=True) if a and b and a != b]


def _is_from(run: _Run, other: _Run, around: Iterable[_Run], opened: Opener) -> bool:
    differing = _differing(run.identity, other.identity)
    if len(differing) != 1 or run.open(opened).stated("rows") == len(run.parts):
        return False
    if not _could_be_one_round(run, other.open(opened)):
        return False
    window = [each.open(opened) for each in around]
    namesakes = [each for each in window if each is not run and each.identity == run.identity]
    if namesakes:
        return run.dealer is not None and all(each.dealer not in (None, run.dealer) for each in namesakes)
    if run.dealer is None:
        return run.stated("void") is None
    before, after = (
        next(
            (each.identity for each in side if each.parts and each.identity.table == run.identity.table), None
        )
        for side in (window[_RUNS_AROUND - 1 :: -1], window[_RUNS_AROUND + 1 :])
    )
    if differing == ["table"]:
        return not ((before and follows(before, run.identity)) or (after and follows(run.identity, after)))
    return differing == ["shoe"] or not _keeps_count(run, other, before, after, window)


def _could_be_one_round(run: _Run, other: _Run) -> bool:
    """Whether no seat would have more hands than its splits make."""
    if not all(part.fields for part in (*run.parts, *other.parts)):
        return False
    spare: dict[int | None, int] = {}
    for seat in (seat for part in (*run.parts, *other.parts) for seat in (part.fields or {})["seats"]):
        splits = sum(hand.get("actions", []).count("split") for hand in seat["hands"])
        spare[seat.get("seat")] = spare.get(seat.get("seat"), 1) + splits - len(seat["hands"])
    has_seats = all(part.fields and part.fields["seats"] for part in run.parts)
    return has_seats and min(spare.values()) >= 0


def _keeps_count(
    run: _Run, other: _Run, before: Identity | None, after: Identity | None, window: Sequence[_Run]
) -> bool:
    own, theirs = run.identity.round or "", other.identity.round or ""
    if before == after:
        return False
    rounds = [each for each in window if each.dealer and each is not run]
    # Made-up logs give every round the same cards.
    varied = all(a.dealer != b.dealer or a.identity == b.identity for a, b in pairwise(rounds))
    if varied and (time := run.stated("time")):
        at_once = {each.identity for each in rounds if each.stated("time") == time}
        if at_once == {other.identity} and len({each.identity for each in rounds}) > 1:
            return False
    (prefix, number), (their_prefix, neighbour) = split_number(own), split_number(theirs)
    if number is None or neighbour is None or prefix != their_prefix:
        # Ids with no count, such as UUIDs, are equally long and far apart.
        return len(own) == len(theirs) and Levenshtein.distance(own, theirs) > 2
    first, last = (split_number(each.round)[1] if each else None for each in (before, after))
    if before and after and first is not None and last is not None:
        if before.shoe == after.shoe or last - first in (1, 2):
            return first < number < last or first > number > last
        return first < number < last or abs(number - neighbour) == 1
    numbers = [n for each in rounds if (n := split_number(each.identity.round)[1]) is not None]
    if before is None and len(numbers) > 1 and abs(numbers[1] - number) == 1 and numbers[1] != neighbour:
        return True  # It is the other row that breaks the count.
    # At an end of the log, only the chance of the same cards twice running speaks against the next number.
    step = max((abs(a - b) for a, b in pairwise(numbers)), default=1)
    unlikely = varied and len(set(numbers)) > 2 and all(len(card) == 2 for card in run.dealer or ())
    return not unlikely and abs(number - neighbour) <= max(2 * step - 1, 1)
