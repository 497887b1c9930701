"""What a table's episodes came to, and what the run says that it did not check."""

from collections import Counter
from collections.abc import Iterator, Sequence

from shoecert.core.profile import Profile
from shoecert.core.reasons import Reason, blocking, gap, routine
from shoecert.core.result import Result
from shoecert.judge.conclude import OTHER_READING
from shoecert.judge.recorded import binding_limits
from shoecert.judge.verdict import FAILED, PASSED, RoundVerdict
from shoecert.runs.missed import NOTHING_RUN, left_out, not_run, unmapped_betting
from shoecert.scenarios.runner import Outcome
from shoecert_drivers.logs.records import SIDE_BET, RoundRecord
from shoecert_drivers.tables.replies import Reply

from .driving.compare import EpisodeVerdict
from .driving.player import episodes_of
from .driving.stakes import within_limits
from .inputs import SuiteRun


class TableOutcome:
    """What the table's episodes came to, by scenario."""

    def __init__(self) -> None:
        self.hello: Reply | None = None
        self.lost: str | None = None
        self.by_scenario: dict[int, dict[str, tuple[str, Reason | None]]] = {}
        self.explored: Counter[str] = Counter()
        self.explored_failures: dict[str, str] = {}
        """The first generated round to show each cause."""
        self.has_side_bets = self.lacks_suits = False
        self._first_round: str | None = None

    def note(self, verdict: RoundVerdict) -> None:
        assert isinstance(verdict, EpisodeVerdict)
        went, status = verdict.went, verdict.status
        if went.round_id == self._first_round:
            self.explored, self.explored_failures = Counter(), {}
        self._first_round = self._first_round or went.round_id
        self.lost = went.lost or self.lost
        if isinstance(record := verdict.entry, RoundRecord):
            self.has_side_bets |= SIDE_BET in record.unjudged
            self.lacks_suits |= any(len(card) == 1 for card in record.cards)
        if went.scenario is not None:
            first = next(iter(verdict.differences), None)
            why = blocking(first.kind, first.text) if first else verdict.unchecked
            self.by_scenario.setdefault(went.scenario, {})[went.round_id] = status, why
            return
        self.explored[status] += 1
        if status == FAILED:
            self.explored_failures.setdefault(verdict.differences[0].cause, went.round_id)


ENGINE_ONLY = gap(
    "engine-only", "No table was named: this run proves the reference engine and the scenarios, and no table."
)
SOFTWARE_ONLY = routine(
    "software-only",
    "The shuffle, the physical cards and the dealer: the table's software was given stacked shoes.",
)
MAXIMUM_NOT_TRIED = routine(
    "maximum-not-tried",
    "What the table does with a bet over max_bet: no clause says, so no built-in scenario tries one.",
    "An audit holds logged stakes to it.",
)


def why_inconclusive(
    run: SuiteRun, result: Result, missed: Sequence[Reason], table: TableOutcome
) -> Iterator[Reason]:
    if table.lost:
        yield blocking("table-lost", "The run ended early: {how}.", how=table.lost.rstrip("."))
    if not any(each.status in ("passed", "failed") for each in result.scenario_results):
        yield NOTHING_RUN
    if result.unresolved:
        yield OTHER_READING(settings=result.profile_lines)
    yield from not_run(missed)
    if left := run.explore - table.explored[PASSED] - table.explored[FAILED]:
        text = "{count} of the {asked} generated rounds were not checked."
        yield blocking("generated-unchecked", text, count=left, asked=run.explore)


def not_checked(
    run: SuiteRun, result: Result, proven: Sequence[Outcome], profile: Profile, table: TableOutcome
) -> Iterator[Reason]:
    yield SOFTWARE_ONLY if run.table else ENGINE_ONLY
    if run.table:
        yield from _of_the_table(proven, profile, table)
    not_applicable = [each for each in proven if each.status == "not_applicable"]
    others = [
        each for each in not_applicable if each.departs or not (run.table and each.scenario.engine_only)
    ]
    yield from left_out(result, run.tags, others, engine_only=len(not_applicable) - len(others))
    yield from unmapped_betting((each.scenario for each in proven), profile)


def _of_the_table(proven: Sequence[Outcome], profile: Profile, table: TableOutcome) -> Iterator[Reason]:
    limits = binding_limits(profile)
    if profile.rules.max_bet is not None:
        yield MAXIMUM_NOT_TRIED
    scripts = [each.script for each in proven if each.script]
    if moved := sum(any(within_limits(e, limits) != e for e in episodes_of(script)) for script in scripts):
        text = "The written stakes of {count:scenario}: the table played stakes within its bet limits."
        yield gap("stakes-moved", text, count=moved)
    if table.has_side_bets:
        yield gap("side-bets", "Side bets in the table's records: these rules do not cover them.")
    if table.lacks_suits:
        yield gap("no-suits-in-records", "Suits, where the table's records give none.")
