"""Adds up verdicts by dealer, in bounded memory."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from shoecert.core.dealing import DealerFigures, Dealing, Period, Work
from shoecert.core.reasons import counted
from shoecert.judge.difference import Difference
from shoecert.judge.rounds.handling import MID_SHOE, Depth, Handling
from shoecert.judge.rounds.house_procedure import PAST_CUT_CARD, TOO_DEEP
from shoecert.judge.rounds.procedure import time_out_waits
from shoecert.judge.rounds.repeats import OVER_THE_PACK
from shoecert.judge.rounds.timed_party import TimedParty
from shoecert.judge.verdict import PASSED, UNPROVEN_KINDS, RoundVerdict
from shoecert_drivers.logs.records import TIMED_OUT, RoundRecord
from shoecert_drivers.logs.timeline import SECOND, instant_of, seconds
from shoecert_engine.errors import InputError
from shoecert_engine.settings import Rules

from . import habits
from .habits import Habits
from .standing_out import Mark, marks
from .trend import Counts, Trend

OTHERS = "(others)"
_NAMES_KEPT = 2000
_LONGEST_ROUND = 600 * SECOND
_MARKS_SAID = 20
_ONCE_A_SHOE = (TOO_DEEP, PAST_CUT_CARD, *OVER_THE_PACK)
"""One slip can fail every later round of its shoe."""


def may_be_the_dealers(difference: Difference) -> bool:
    """Not the wallet's, the reader's, the clock's or the log's. At some tables the dealer pays too."""
    return not (
        difference.kind in (*UNPROVEN_KINDS, "wallet")
        or difference.points_to == "reader"
        or difference.setting == "decision_seconds"
    )


@dataclass(slots=True)
class _Dealer:
    kinds: Counter[str] = field(default_factory=Counter)
    repeats: int = 0
    """The errors that only follow from one earlier in the shoe."""
    overrun_shoe: object = None
    habits: Habits = field(default_factory=Habits)


class DealersTable:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._dealers: defaultdict[str | None, _Dealer] = defaultdict(_Dealer)
        self._trend: Trend | None = None
        self._depths: dict[str | None, Depth] = {}
        self._latest: dict[str | None, tuple[str, int]] = {}
        """By table, the dealer and the time of its latest round."""
        self._is_of_a_log = self._has_burns = False
        self._shortest_time_out: int | None = None

    def add(self, record: RoundRecord, verdict: RoundVerdict) -> None:
        """A round with no dealer, no timeline and no `handling` need not be given."""
        if verdict.dealt_before:
            return
        if verdict.handling:
            self._add_handling(record, verdict.handling)
        if record.dealer_id is not None:
            self._add_work(self._kept(record.dealer_id), record, verdict)
        if record.timeline and TIMED_OUT in record.extras and verdict.status == PASSED:
            self._add_time_outs(verdict)

    def _kept(self, name: str) -> str:
        return name if name in self._dealers or len(self._dealers) < _NAMES_KEPT else OTHERS

    def _habits(self, name: str | None) -> Habits:
        return self._dealers[name and self._kept(name)].habits

    def _add_handling(self, record: RoundRecord, handling: Handling) -> None:
        self._is_of_a_log = True
        self._has_burns |= handling.recorded
        burns, occasion = self._habits(record.dealer_id).burns, handling.occasion
        if occasion and handling.burned is not None and (handling.burned or occasion != MID_SHOE):
            burns[occasion][handling.burned] += 1
        if handling.in_play:
            burns[MID_SHOE][handling.in_play] += 1
        if handling.depth and handling.depth is not self._depths.get(record.table):
            self._end_shoe(record.table)
            if len(self._depths) >= _NAMES_KEPT:
                self._end_shoe(next(iter(self._depths)))
            self._depths[record.table] = handling.depth

    def _end_shoe(self, table: str | None) -> None:
        if depth := self._depths.pop(table, None):
            self._habits(depth.dealer_id).add_shoe(depth)

    def _add_work(self, name: str, record: RoundRecord, verdict: RoundVerdict) -> None:
        assert verdict.replay is not None
        dealer, moment = self._dealers[name], _moment(record)
        self._trend = self._trend or Trend(moment)
        counts = self._trend.counts(name, moment)
        counts.rounds += 1
        if record.void is not None or verdict.replay.voided_later:
            counts.voids += bool(verdict.replay.cards)
        if record.corrected or record.resettlements:
            counts.corrections += any(each.corrected for each in (record, *record.resettlements))
        if verdict.differences and (errors := [*filter(may_be_the_dealers, verdict.differences)]):
            counts.errors += 1
            dealer.kinds.update({each.kind for each in errors})
            if verdict.shoe and all(each.cause in _ONCE_A_SHOE for each in errors):
                dealer.repeats += dealer.overrun_shoe == verdict.shoe.serial
                dealer.overrun_shoe = verdict.shoe.serial
        before = self._latest.pop(record.table, None)
        if moment is not None and len(self._latest) < _NAMES_KEPT:
            self._latest[record.table] = name, moment
            if before and before[0] == name and 0 < (span := abs(moment - before[1])) <= _LONGEST_ROUND:
                counts.timed += 1
                counts.span += span

    def _add_time_outs(self, verdict: RoundVerdict) -> None:
        record = verdict.as_played
        assert isinstance(record, RoundRecord)
        if party := TimedParty.of(self._rules, {seat.seat: seat for seat in record.seats}, record):
            party.new_deal().play()
            waits = [wait for event, wait in time_out_waits(party) if event.time and wait > 0]
            self._shortest_time_out = min(filter(None, [self._shortest_time_out, *waits]), default=None)

    def result(self) -> Dealing | None:
        """None for driven play, which has no shoes and no dealers."""
        for table in list(self._depths):
            self._end_shoe(table)
        for dealer in () if self._has_burns else self._dealers.values():
            dealer.habits.burns.clear()
        unnamed = self._habits(None).figures()
        dealing = Dealing(
            pack=52 * self._rules.decks,
            unnamed=unnamed if unnamed.model_dump(exclude_defaults=True) else None,
            shortest_time_out=None if self._shortest_time_out is None else seconds(self._shortest_time_out),
        )
        if self._trend:
            self._add_dealers(dealing, self._trend)
        is_wanted = dealing.dealers or dealing.unnamed or dealing.shortest_time_out
        return dealing if self._is_of_a_log and is_wanted else None

    def _add_dealers(self, dealing: Dealing, trend: Trend) -> None:
        periods = dict(sorted(trend.periods.items()))
        named = {name: dealer for name, dealer in self._dealers.items() if name is not None}
        totals = {name: Counts.of(period[name] for period in periods.values()) for name in named}
        tested = {name: replace(own, errors=own.errors - named[name].repeats) for name, own in totals.items()}
        found = sorted(marks(tested), key=lambda mark: (mark.chance, mark.dealer))
        figures = {
            name: DealerFigures(
                **totals[name].fields(),
                **dict(dealer.habits.figures()),
                errors_by_kind=dict(sorted(dealer.kinds.items(), key=lambda each: (-each[1], each[0]))),
                stands_out={mark.what: mark.chance for mark in found if mark.dealer == name},
                trend=[Work(**period[name].fields()) for period in periods.values()],
            )
            for name, dealer in named.items()
        }
        dealing.dealers = dict(sorted(figures.items(), key=_worst_first))
        dealing.periods = [
            Period(start=trend.label(start), **Counts.of(period.values()).fields())
            for start, period in periods.items()
        ]
        dealing.period_length, dealing.period_unit = trend.length, trend.unit
        dealing.remarks = [
            *_on_marks(found[:_MARKS_SAID], totals),
            *self._on_habits({name: each.habits for name, each in named.items()}, dealing.pack),
        ]

    def _on_habits(self, dealers: Mapping[str, Habits], pack: int) -> Iterator[str]:
        """Where the house has set a burn, the findings say who differs from it."""
        if isinstance(self._rules.burn_new_shoe, str):
            yield from habits.on_burns_at_a_new_shoe(dealers)
        yield from habits.on_depth(dealers, pack)
        if isinstance(self._rules.burn_new_dealer, str):
            yield from habits.on_burns_on_taking_over(dealers)
        yield from habits.on_burns_in_mid_shoe(dealers)


def _moment(record: RoundRecord) -> int | None:
    if record.timeline and record.timeline[0].time:
        return min(event.at for event in record.timeline)
    try:
        return instant_of(record.time) if record.time else None
    except InputError:
        return None


def _worst_first(dealer: tuple[str, DealerFigures]) -> tuple[object, ...]:
    name, each = dealer
    return not each.stands_out, -each.errors, -each.voids - each.corrections, name


def _on_marks(found: Sequence[Mark], totals: Mapping[str, Counts]) -> Iterator[str]:
    whole = Counts.of(totals.values())
    for name, what, _ in found:
        own = totals[name]
        seen = getattr(own, what)
        yield (
            f"{name} stands out: {counted(seen, what[:-1])} in {counted(own.rounds, 'round')}, "
            f"against {getattr(whole, what) - seen:,} in the others' {whole.rounds - own.rounds:,}."
        )
