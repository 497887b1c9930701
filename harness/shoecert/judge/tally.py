"""Adds up verdicts on rounds, in constant memory, and makes the result of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from typing import Any

from shoecert.core.findings_file import WriteFinding
from shoecert.core.profile import Profile
from shoecert.core.reasons import Reason, blocking, gap
from shoecert.core.result import (
    ClauseCounts,
    Example,
    Finding,
    KeptFindings,
    Result,
    RoundCounts,
    WagerCounts,
    decide,
)
from shoecert_drivers.logs.records import BET_BEHIND, DECISIONS, MONEY, RoundRecord, as_json
from shoecert_engine.money import format_amount
from shoecert_engine.settings import Affects, Rules, settings_that

from .dealers.table import DealersTable
from .difference import Difference
from .evidence import Remarks
from .notable_events import NotableEvents
from .verdict import FAILED, PASSED, UNCHECKED, UNPROVEN_KINDS, VOID, RoundVerdict

ROUNDS_UNCHECKED = blocking("rounds-unchecked", "{which}: {why}.")
JUDGED_IN_PART = gap(
    "judged-in-part",
    "The rest of {count:round} in which a difference stopped the comparison. Other defects may lie there.",
    "Mend that difference, and run again.",
)

_EXAMPLES = 100
_SITUATIONS_KEPT = 5000
_NAMES_KEPT = 2000
_ORDER_SETTINGS = {"seat-order": ("seat_order",), "split-hands": ("split_deal", "split_plays")}
"""By topic, the settings that only a shoe or a timeline can show."""
_ORDER_TOPICS = frozenset(_ORDER_SETTINGS)


def finding_fields(profile: Profile, verdict: RoundVerdict, difference: Difference) -> dict[str, Any]:
    entry, clause = verdict.entry, difference.clause_in(profile)
    where = [f"Round {entry.round}" if entry.round is not None else f"At {entry.source}"]
    if difference.seat is not None:
        where.append(f"seat {difference.seat}")
    if difference.hand is not None and _was_split(verdict, difference.seat):
        where.append(f"hand {difference.hand}")
    if difference.kind == "record" and entry.round is not None:
        where.append(f"at {entry.source}")
    in_part = verdict.judged_in_part and difference.kind not in UNPROVEN_KINDS
    message = f"{', '.join(where)}: {difference.text}{f' ({clause})' if clause else ''}."
    message += " The round was judged only in part." * in_part
    return {
        "table": entry.table,
        "shoe": entry.shoe,
        "round": entry.round,
        "seat": difference.seat,
        "hand": difference.hand,
        "kind": difference.kind,
        "clause": clause,
        "expected": difference.expected,
        "observed": difference.observed,
        "source": entry.source,
        "message": f"{message} Dealer: {entry.dealer_id}." if entry.dealer_id else message,
        "cause": difference.cause,
        "overpaid": None if difference.overpaid is None else format_amount(difference.overpaid),
        "scenario": verdict.scenario,
        "dealer_id": entry.dealer_id,
        "card_number": difference.card_number,
        "points_to": difference.points_to,
        "topic": difference.topic,
        "repaid": None if difference.repaid is None else format_amount(difference.repaid),
        "judged_in_part": in_part,
        "wager": difference.wager,
        "wager_number": difference.wager_number,
        "currency": difference.currency,
        "event_time": difference.event_time,
    }


def _was_split(verdict: RoundVerdict, number: int | None) -> bool:
    seats = verdict.entry.seats if isinstance(verdict.entry, RoundRecord) else []
    return any(seat.seat == number and len(seat.hands) > 1 for seat in seats)


class _Breakdown(dict[str, Counter[str]]):
    """Statuses by the name of a table or a dealer."""

    def __missing__(self, name: str) -> Counter[str]:
        return self.setdefault(name if len(self) < _NAMES_KEPT else "(others)", Counter())

    def counts(self) -> dict[str, RoundCounts] | None:
        return {name: RoundCounts(total=each.total(), **each) for name, each in self.items()} or None


class Tally:
    def __init__(self, profile: Profile, write_finding: WriteFinding | None) -> None:
        self.profile = profile
        self.statuses: Counter[str] = Counter()
        self.findings: list[Finding] = []
        self.findings_total = 0
        self._kept = KeptFindings()
        self._write_finding = write_finding
        self._examples: list[Example] = []
        self._situations: dict[frozenset[str], int] = defaultdict(int)
        self._clauses = {clause.id: ClauseCounts() for clause in profile.clauses}
        self._settings_used: set[str] = set()
        self._ordered_by_shoe: set[str] = set()
        self._unchecked: dict[str, list[Any]] = {}
        self._unproven: Counter[str] = Counter()
        self._judged_in_part = 0
        self._events = NotableEvents()
        self._paid_on: dict[tuple[str, str | None], int] = defaultdict(int)
        self._currencies: Counter[str] = Counter()
        self._by_table, self._by_dealer = _Breakdown(), _Breakdown()
        self._dealers = DealersTable(profile.rules)

    def add(self, verdict: RoundVerdict) -> None:
        status, entry, replay = verdict.status, verdict.entry, verdict.replay
        self.statuses[status] += 1
        if entry.table is not None:
            self._by_table[entry.table][status] += 1
        if verdict.differences:
            self._add_findings(verdict, status)
        if status != PASSED and (why := verdict.why_unchecked) is not None:
            span = self._unchecked.setdefault(why.text, [0, entry.round, None, why])
            span[0], span[2] = span[0] + 1, entry.round
        if replay is None or not isinstance(entry, RoundRecord):
            return
        if entry.dealer_id is not None:
            self._by_dealer[entry.dealer_id][status] += 1
        if entry.dealer_id is not None or verdict.handling or entry.timeline:
            self._dealers.add(entry, verdict)
        if replay.paid_on and not verdict.dealt_before:
            for outcome in replay.paid_on:
                self._paid_on[outcome] += 1
        for currency in entry.currencies:
            is_kept = currency in self._currencies or len(self._currencies) < _NAMES_KEPT
            self._currencies[currency if is_kept else "(others)"] += 1
        if replay.settings_used:
            self._settings_used |= replay.settings_used
        if (verdict.witnessed or entry.timeline) and not self._ordered_by_shoe >= _ORDER_TOPICS:
            self._ordered_by_shoe |= replay.arose
        if status == PASSED:
            self._situations[frozenset(replay.arose)] += 1
            if len(self._situations) > _SITUATIONS_KEPT:
                self._count_situations()
        self._events.add(entry, verdict)

    def result(self, remarks: Remarks) -> Result:
        self._count_situations()
        statuses = self.statuses
        reasons = [
            *self._why_inconclusive(),
            *([JUDGED_IN_PART(count=self._judged_in_part)] if self._judged_in_part else []),
            *remarks.reasons,
            *self._events.reasons(self.profile.rules),
        ]
        return Result(
            verdict=decide(
                failed=statuses[FAILED] > 0,
                checked=statuses[PASSED] > 0,
                unchecked=any(reason.level == "blocking" for reason in reasons) or statuses[UNCHECKED] > 0,
            ),
            profile=self.profile.name,
            rounds=RoundCounts(total=statuses.total(), **statuses),
            findings=self.findings,
            findings_total=self.findings_total,
            reasons=reasons,
            assumptions=self._assumptions(remarks.settings_used),
            departures=[str(departure) for departure in self.profile.departures],
            tables=self._by_table.counts(),
            dealers=self._by_dealer.counts(),
            dealing=self._dealers.result(),
            log_lacks=[what for what in (MONEY, DECISIONS) if self._events.omissions.lacks[what]] or None,
            timed_rounds=self._events.omissions.timed or None,
            wagers=self._wagers() or None,
            currencies=dict(self._currencies.most_common()) or None,
            clauses=self._clauses,
            examples=self._examples,
        )

    def _wagers(self) -> dict[str, WagerCounts]:
        rules = self.profile.rules
        wagers = {
            bet.name: WagerCounts(lines={line.name: 0 for line in bet.lines}) for bet in rules.side_bets
        }
        if rules.bet_behind != "unchecked":
            wagers[BET_BEHIND] = WagerCounts()
        for (name, line), count in self._paid_on.items():
            if line is None:
                wagers[name].wrong += count
                continue
            wagers[name].right += count
            if line:
                wagers[name].lines[line] += count
        return wagers

    def _add_findings(self, verdict: RoundVerdict, status: str) -> None:
        self.findings_total += len(verdict.differences)
        self._judged_in_part += verdict.judged_in_part and status == FAILED
        if status == UNCHECKED:
            self._unproven[verdict.differences[0].kind] += 1
        failed_clauses = set()
        for difference in verdict.differences:
            clause = difference.clause_in(self.profile)
            if clause is not None and clause not in failed_clauses and difference.kind not in UNPROVEN_KINDS:
                failed_clauses.add(clause)
                self._clauses[clause].failed += 1
            kept = self._kept.admits((difference.kind, clause, difference.cause))
            if kept or self._write_finding:
                fields = finding_fields(self.profile, verdict, difference)
                if kept:
                    self.findings.append(Finding(**fields))
                if self._write_finding:
                    self._write_finding(fields)
        if len(self._examples) < _EXAMPLES and (example := example_of(verdict, self.profile.rules)):
            self._examples.append(example)

    def _count_situations(self) -> None:
        for situation, rounds in self._situations.items():
            for clause in self.profile.clauses_on(situation):
                self._clauses[clause].passed += rounds
        self._situations.clear()

    def _why_inconclusive(self) -> Iterator[Reason]:
        if not self.statuses:
            yield blocking("no-rounds", "There are no rounds, so nothing was checked.")
        elif self.statuses[VOID] == self.statuses.total():
            yield blocking("all-void", "Every round is void or has no seats, so no play was checked.")
        if count := self._unproven["record"]:
            text = "{count:record} that could not be judged: unreadable, cut off, repeated or in doubt."
            yield blocking("bad-records", text, count=count)
        if count := self._unproven["unresolved"]:
            text = "{count:round} that only another reading of an open setting explains."
            yield blocking("unresolved-rounds", text, count=count)
        for count, first, last, why in self._unchecked.values():
            which = f"Round {first}" if count == 1 else f"{count:,} rounds, from {first} to {last}"
            yield ROUNDS_UNCHECKED(which=which, count=count, why=why)

    def _assumptions(self, more: Set[str]) -> dict[str, Any]:
        settings_used = self._settings_used | more
        if self.statuses[PASSED] + self.statuses[FAILED] > self._events.without_shoe_id:
            settings_used |= set(settings_that(Affects.PACK))
        for topic, settings in _ORDER_SETTINGS.items():
            if topic in self._ordered_by_shoe:
                settings_used.update(settings)
        return self.profile.assumed(settings_used)


def example_of(verdict: RoundVerdict, rules: Rules) -> Example | None:
    if verdict.replay is None or not isinstance(record := verdict.as_played, RoundRecord):
        return None
    return Example(
        source=record.source,
        round=record.round,
        record=as_json(record),
        due_order=verdict.replay.cards if verdict.replay.in_order else None,
        shoe_read=(verdict.read or verdict.replay.cards) if verdict.witnessed else None,
        covered=covered_wagers(record, rules),
    )


def covered_wagers(record: RoundRecord, rules: Rules) -> list[str]:
    names = {bet.name for seat in record.seats for bet in seat.side_bets if rules.side_bet(bet.name)}
    return sorted(names) + [BET_BEHIND] * (rules.bet_behind != "unchecked")
