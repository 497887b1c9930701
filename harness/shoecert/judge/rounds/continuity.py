"""Tells whether a log shows which round was dealt just before another."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from shoecert_drivers.logs.numbering import moment_of, split_number
from shoecert_drivers.logs.records import LogEntry, RoundRecord

from .shoe_changes import ShoeChanges, ShoeInUse

_SHOES_KEPT = 10_000
_LONGEST_WORD = 5


Place = tuple[str, str | None, str | None]
"""A round's id, time and shoe id. A plain tuple, since one is made for every round."""


@dataclass(frozen=True)
class RoundsBefore:
    """A table's latest rounds in an earlier log, which the next log goes straight on from."""

    places: list[Place]
    dealer_id: str | None


def opening_number(name: str) -> int | None:
    """0 or 1, if that is the round's number. A random id may end in either by chance."""
    prefix, number = split_number(name)
    is_count = not prefix[-1:].isalpha() or (prefix.isalpha() and len(prefix) <= _LONGEST_WORD)
    return number if is_count and number in (0, 1) else None


def _step(before: Place, after: Place) -> int | None:
    (prefix, first), (other, second) = split_number(before[0]), split_number(after[0])
    return None if first is None or second is None or prefix != other else second - first


def _goes_back(before: Place, after: Place) -> bool:
    (_, earlier, old_shoe), (name, later, shoe) = before, after
    first, second = moment_of(earlier), moment_of(later)
    if first is not None and second is not None and first != second:
        return second < first
    step = _step(before, after) or 0
    starts_again = opening_number(name) is not None and (step < -1 or shoe != old_shoe)
    return step < 0 and not starts_again


def follows(recent: Sequence[Place], place: Place) -> bool:
    """Whether nothing shows a round between a table's latest records and this one, or another order."""
    step = _step(recent[-1], place)
    if step == 1:
        return not _goes_back(recent[-1], place)
    if any(_goes_back(*pair) for pair in pairwise([*recent, place])):
        return False
    steps = [each for pair in pairwise(recent) if (each := _step(*pair)) is not None and each > 0]
    if not steps:
        return step is None
    # Tables that share one count step by one now and then.
    if 3 * steps.count(1) < 2 * len(steps):
        return True
    # The numbers may run on under another prefix, such as the shoe's id.
    return step is None and split_number(place[0])[1] == (split_number(recent[-1][0])[1] or 0) + 1


@dataclass
class Outline:
    """What only a whole log shows. Live play has none."""

    has_burns: bool = False
    has_burn_marks: bool = False
    """Whether its capture marks any card as burned."""
    out_of_order: set[int | str | None] = field(default_factory=set)

    @classmethod
    def of(cls, entries: Iterable[LogEntry]) -> "Outline":
        outline, changes = cls(), ShoeChanges()
        latest: dict[int | str | None, Place] = {}
        for record in entries:
            if not isinstance(record, RoundRecord):
                continue
            outline.has_burns |= record.burned is not None
            key = _key(record, changes.shoe_of(record))
            if record.resettled is None:
                place = record.round, record.time, record.shoe
                if (before := latest.pop(key, None)) and _goes_back(before, place):
                    outline.out_of_order.add(key)
                latest[key] = place
                if len(latest) > _SHOES_KEPT:
                    del latest[next(iter(latest))]
        return outline

    def in_order(self, record: RoundRecord, shoe: ShoeInUse | None) -> bool:
        """Whether the rounds of this one's shoe are logged in playing order."""
        return _key(record, shoe) not in self.out_of_order


def _key(record: RoundRecord, shoe: ShoeInUse | None) -> int | str | None:
    return shoe.serial if shoe else record.table
