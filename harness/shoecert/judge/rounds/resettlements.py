"""Joins each resettlement to its round, which counts once. Every payment stays judged as it was made."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

from shoecert.core.reasons import blocking
from shoecert.judge.difference import Difference
from shoecert_drivers.logs.records import (
    BET_BEHIND,
    HandRecord,
    LogEntry,
    RoundRecord,
    SeatRecord,
    WagerRecord,
)
from shoecert_engine.money import EXACT, add, format_money
from shoecert_engine.settings import Rules

from .cut_off import with_last_row_doubted
from .replay import Limits, Replay, replay
from .wagers import returned_to, staked_by

OTHER_DEAL = blocking("other-deal", "resettled, and not on the cards and stakes of its first record")


class Resettlements:
    """Where a log's resettlements are. A log may give them any time later, or before their rounds."""

    def __init__(self, entries: Iterable[LogEntry]) -> None:
        names, resettled = array("q"), {}
        for place, entry in enumerate(entries):
            names.append(
                hash((entry.table, entry.shoe, entry.round)) if isinstance(entry, RoundRecord) else 0
            )
            if isinstance(entry, RoundRecord) and entry.resettled is not None:
                resettled[place] = entry
        originals: dict[int, list[int]] = {names[place]: [] for place in resettled}
        for place, name in enumerate(names):
            if name in originals and place not in resettled:
                originals[name].append(place)
        self._later: dict[int, list[RoundRecord]] = defaultdict(list)
        self._joined: set[int] = set()
        for place, record in resettled.items():
            if found := originals[names[place]]:
                # Where ids come round again, it is the latest round of that name.
                self._later[found[max(bisect_left(found, place) - 1, 0)]].append(record)
                self._joined.add(place)
            else:
                found.append(place)

    def __bool__(self) -> bool:
        return bool(self._joined)

    def joined(self, entries: Iterable[LogEntry]) -> Iterator[LogEntry]:
        """The same log, with each resettlement inside its round."""
        for place, entry in enumerate(entries):
            if place in self._later and isinstance(entry, RoundRecord):
                entry.resettlements = tuple(self._later[place])
            if place not in self._joined:
                yield entry


def replay_settlements(rules: Rules, record: RoundRecord, limits: Limits) -> Replay:
    """As `replay`, with the round's resettlements."""
    first = replay(rules, record, limits)
    if not record.resettlements:
        return first
    last, doubt, in_part = record.resettlements[-1], first.doubt, first.judged_in_part
    found, differences = list(first.differences), list(_with_repayments(first.differences, record, last))
    for later in record.resettlements:
        later.any_ten = record.any_ten
        again = replay(rules, later, limits)
        doubt = doubt or again.doubt or (None if _same_deal(record, first, later, again) else OTHER_DEAL)
        in_part = in_part or again.judged_in_part
        new = with_last_row_doubted(later, [d for d in again.differences if d not in found])
        found += new
        new = new if later is last else list(_with_repayments(new, later, last))
        differences += [d._replace(text=f"as resettled at {later.source}, {d.text}") for d in new]
    return replace(
        first,
        differences=differences,
        doubt=doubt,
        voided_later=last.void is not None,
        judged_in_part=in_part,
    )


def _same_deal(record: RoundRecord, first: Replay, later: RoundRecord, again: Replay) -> bool:
    if {(s.seat, s.stake) for s in record.seats} != {(s.seat, s.stake) for s in later.seats}:
        return False
    if first.in_order and again.in_order:
        return first.cards == again.cards
    # A void record does not give the order.
    return sorted(first.cards) == sorted(again.cards)


def _with_repayments(
    differences: list[Difference], first: RoundRecord, last: RoundRecord
) -> Iterator[Difference]:
    """What a seat got back is told once, so that the sums can be added up."""
    before, after = ({seat.seat: seat for seat in record.seats} for record in (first, last))
    left = {n: EXACT.subtract(_net(after[n]), _net(before[n])) for n in before.keys() & after.keys()}
    for difference in differences:
        seats = [n for n in left if difference.seat in (None, n)]
        if difference.wager and seats:
            yield _told_repaid(
                difference, _on_other_wager(difference, before[seats[0]], after[seats[0]]), last
            )
            continue
        if len({before[n].currency for n in seats}) != 1 or (
            difference.overpaid is None and difference.kind != "stake" and len(differences) > 1
        ):
            yield difference
            continue
        own = None if difference.seat is None else _on_wager(difference, before[seats[0]], after[seats[0]])
        shares = {n: left[n] for n in seats} if own is None else {seats[0]: own}
        left |= {n: EXACT.subtract(left[n], share) for n, share in shares.items()}
        yield _told_repaid(
            difference._replace(currency=before[seats[0]].currency), add(shares.values()), last
        )


def _told_repaid(difference: Difference, repaid: Decimal | None, last: RoundRecord) -> Difference:
    if repaid is None:
        return difference
    moved = f"{format_money(repaid.copy_abs(), difference.currency)} was {'taken back' if repaid < 0 else 'repaid'}"
    return difference._replace(text=f"{difference.text}; {moved} at {last.source}", repaid=repaid)


def _on_other_wager(difference: Difference, before: SeatRecord, after: SeatRecord) -> Decimal | None:
    """Of a side bet or a bet behind. None unless the later record has the same one."""
    first, later = (s.behind if difference.wager == BET_BEHIND else s.side_bets for s in (before, after))
    told = first[(difference.wager_number or 1) - 1]
    alike = [[bet for bet in bets if _placed(bet) == _placed(told)] for bets in (first, later)]
    again = next((new for old, new in zip(*alike, strict=False) if old is told), None)
    if again is None:
        return None
    if _is_of_insurance(difference):
        return _moved(difference, told.insurance, again.insurance)
    return _moved(difference, told, again)


def _placed(bet: WagerRecord) -> tuple[object, ...]:
    return bet.name.casefold(), bet.player, bet.stake, bet.currency


def _is_of_insurance(difference: Difference) -> bool:
    return (difference.topic or "").startswith("insurance")


def _net(seat: SeatRecord) -> Decimal:
    return EXACT.subtract(returned_to(seat), staked_by(seat))


def _on_wager(difference: Difference, before: SeatRecord, after: SeatRecord) -> Decimal | None:
    """None unless both records give the wager that the difference is about an amount of its own."""
    old: HandRecord | WagerRecord | None = before.insurance
    new: HandRecord | WagerRecord | None = after.insurance
    if difference.hand is not None and len(before.hands) == len(after.hands) >= difference.hand:
        old, new = before.hands[difference.hand - 1], after.hands[difference.hand - 1]
    elif not _is_of_insurance(difference):
        return None
    return _moved(difference, old, new)


def _moved(
    difference: Difference, old: HandRecord | WagerRecord | None, new: HandRecord | WagerRecord | None
) -> Decimal | None:
    if old is None or new is None or old.returned is None or new.returned is None:
        return None
    if difference.kind == "stake":
        return EXACT.subtract(old.stake, new.stake)
    return EXACT.subtract(new.returned, old.returned)
