"""What a table's episodes came to, and what the run says that it did not check."""

from collections.abc import Iterator, Sequence

from shoecert.core.profile import Profile
from shoecert.core.reasons import Reason, blocking, gap, routine
from shoecert.core.result import Result
from shoecert.judge.conclude import OTHER_READING
from shoecert.judge.recorded import binding_limits
from shoecert.judge.verdict import FAILED, PASSED, UNPROVEN_KINDS, RoundVerdict
from shoecert.runs.missed import NOTHING_RUN, left_out, not_run, unmapped_betting
from shoecert.scenarios.runner import Outcome
from shoecert.scenarios.scenario import PROCEDURE
from shoecert_drivers.logs.records import BET_BEHIND, SIDE_BET, RoundRecord
from shoecert_drivers.tables.replies import Reply
from shoecert_drivers.tables.wagers import BETS_BEHIND, SIDE_BETS, TIME_OUTS, capabilities_for

from .driving.player import OPTIONAL_REQUESTS, episodes_of
from .driving.stakes import within_limits
from .driving.transcript import Exchanges
from .driving.verdicts import EpisodeVerdict
from .inputs import SuiteRun
from .wallet.reach import Reach


class TableOutcome:
    """What the table's episodes came to, by scenario."""

    def __init__(self) -> None:
        self.hello: Reply | None = None
        self.lost: str | None = None
        self.by_scenario: dict[int, dict[str, tuple[str, Reason | None]]] = {}
        self.has_side_bets = self.has_bets_behind = self.lacks_suits = False
        self.currency: str | None = None
        self._first_round: str | None = None
        self._begin()

    def _begin(self) -> None:
        """The episodes are judged again if the table follows another reading."""
        self.generated = 0
        """The generated rounds that were checked."""
        self.explored_failures: dict[str, list[Exchanges]] = {}
        """The first explored round to show each cause, after the earlier rounds of its session."""
        self.reach, self.chose_otherwise = Reach(), 0
        self.session_problem: Reason | None = None
        self._session: list[Exchanges] = []

    def note(self, verdict: RoundVerdict) -> None:
        assert isinstance(verdict, EpisodeVerdict)
        went, status = verdict.went, verdict.status
        if went.round_id == self._first_round:
            self._begin()
        self._first_round = self._first_round or went.round_id
        self.lost = went.lost or self.lost
        if isinstance(record := verdict.entry, RoundRecord):
            self.has_side_bets |= SIDE_BET in record.extras
            self.has_bets_behind |= BET_BEHIND in record.extras
            self.lacks_suits |= any(len(card) == 1 for card in record.cards)
        if went.wallet and not went.lost:
            self.reach.add(went)
        if went.scenario is not None:
            self.chose_otherwise += verdict.chose_otherwise
            self.by_scenario.setdefault(went.scenario, {})[went.round_id] = status, _why(verdict)
        elif went.in_session:
            is_first = not went.said or went.said[0][0]["op"] == "reset"
            self._session = [went] if is_first else [*self._session, went]
            if status not in (PASSED, FAILED) and not went.lost:
                self.session_problem = self.session_problem or _why(verdict)
            for difference in verdict.differences if status == FAILED else ():
                if difference.kind not in UNPROVEN_KINDS:
                    self.explored_failures.setdefault(difference.cause, self._session)
        else:
            self.generated += status in (PASSED, FAILED)
            if status == FAILED:
                self.explored_failures.setdefault(verdict.differences[0].cause, [went])


def _why(verdict: RoundVerdict) -> Reason | None:
    first = next(iter(verdict.differences), None)
    return blocking(first.kind, first.text) if first else verdict.unchecked


NO_CLAUSE_TRIED = blocking(
    "no-clause-tried",
    "No scenario that ran counts for any clause of the rulebook.",
    "Give the clauses their topics under [topics] in the profile: 'shoecert rules new' lists them.",
)
ENGINE_ONLY = gap(
    "engine-only", "No table was named: this run proves the reference engine and the scenarios, and no table."
)
SOFTWARE_ONLY = routine(
    "software-only",
    "The shuffle, the physical cards and the dealer: the table's software was given stacked shoes.",
)
NO_SESSIONS = gap(
    "no-sessions",
    "The wallet beyond the written scenarios: long sessions, large balances, and every request in every phase.",
    "--explore 300 tries them, unless --tags leaves betting out.",
)
NO_PROCEDURE = routine(
    "procedure-scenarios",
    "The dealer's procedure ({count:scenario}): the table protocol does not show it.",
    "Audit the table's event log.",
)
NO_WALLET = gap("no-wallet", "The wallet: the table lacks the capability betting.")
NO_MAXIMUM = routine("no-maximum", "The largest bet: the profile sets no max_bet.")
_NOT_OFFERED = {
    "disconnect": "A disconnect in mid-round",
    "transfer": "Money moved into or out of a wallet in mid-round",
}
_NOT_PLAYED = {SIDE_BETS: "Side bets", BETS_BEHIND: "Bets behind", TIME_OUTS: "What a time-out decides"}


def why_inconclusive(
    run: SuiteRun, result: Result, missed: Sequence[Reason], table: TableOutcome
) -> Iterator[Reason]:
    if table.lost:
        yield blocking("table-lost", "The run ended early: {how}.", how=table.lost.rstrip("."))
    if not any(each.status in ("passed", "failed") for each in result.scenario_results):
        yield NOTHING_RUN
    elif result.clauses and not any(each.passed + each.failed for each in result.clauses.values()):
        yield NO_CLAUSE_TRIED
    if result.unresolved:
        yield OTHER_READING(settings=result.profile_lines)
    yield from not_run(missed)
    if left := run.explore - table.generated:
        text = "{count} of the {asked} generated rounds were not checked."
        yield blocking("generated-unchecked", text, count=left, asked=run.explore)
    if (left := run.sessions - table.reach.rounds) > 0:
        text = "{count} of the {asked} rounds of betting sessions were not dealt."
        yield blocking("sessions-not-dealt", text, count=left, asked=run.sessions)
    if why := table.session_problem:
        yield blocking("sessions-unchecked", "Betting sessions were not checked in full: {why}.", why=why)


def not_checked(
    run: SuiteRun, result: Result, proven: Sequence[Outcome], profile: Profile, table: TableOutcome
) -> Iterator[Reason]:
    yield SOFTWARE_ONLY if run.table else ENGINE_ONLY
    if run.table:
        yield from _of_the_wallet(run, profile, table)
        yield from _of_the_table(proven, profile, table)
    not_applicable = [each for each in proven if each.status == "not_applicable"]
    others = [
        each for each in not_applicable if each.departs or not (run.table and each.scenario.engine_only)
    ]
    on_procedure = _on_procedure(not_applicable) - _on_procedure(others)
    yield from left_out(
        result, run.tags, others, engine_only=len(not_applicable) - len(others) - on_procedure
    )
    if on_procedure:
        yield NO_PROCEDURE(count=on_procedure)
    yield from unmapped_betting((each.scenario for each in proven), profile)


def _on_procedure(outcomes: Sequence[Outcome]) -> int:
    return sum(PROCEDURE in each.scenario.tags for each in outcomes)


def _of_the_wallet(run: SuiteRun, profile: Profile, table: TableOutcome) -> Iterator[Reason]:
    if table.hello is None:
        return
    capabilities, rules = table.hello.capabilities, profile.rules
    if "betting" not in capabilities:
        yield NO_WALLET
        return
    if not run.sessions:
        yield NO_SESSIONS
    else:
        yield from table.reach.not_tried(capabilities, has_timer=rules.betting_seconds > 0)
    for capability in dict.fromkeys(OPTIONAL_REQUESTS.values()):
        if capability not in capabilities:
            text = "{what}: the table lacks the optional capability {capability}."
            yield gap(f"no-{capability}", text, what=_NOT_OFFERED[capability], capability=capability)
    if table.chose_otherwise:
        text = "The written outcome of {count:scenario}, where the table made another choice that the rules allow."
        yield routine("chose-otherwise", text, count=table.chose_otherwise)
    if rules.max_bet is None:
        yield NO_MAXIMUM


def _of_the_table(proven: Sequence[Outcome], profile: Profile, table: TableOutcome) -> Iterator[Reason]:
    limits = binding_limits(profile)
    scripts = [each.script for each in proven if each.script]
    if moved := sum(any(within_limits(e, limits) != e for e in episodes_of(script)) for script in scripts):
        text = "The written stakes of {count:scenario}: the table played stakes within its bet limits."
        yield gap("stakes-moved", text, count=moved)
    for capability in capabilities_for(profile.rules):
        if table.hello and capability not in table.hello.capabilities:
            text = "{what}: the table lacks the capability {capability}."
            yield gap(f"no-{capability}", text, what=_NOT_PLAYED[capability], capability=capability)
    if table.has_side_bets and not profile.side_bets:
        yield gap("side-bets", "Side bets in the table's records: these rules do not cover them.")
    if table.has_bets_behind and profile.rules.bet_behind == "unchecked":
        yield gap("bets-behind", "Bets behind in the table's records: these rules do not cover them.")
    if table.lacks_suits:
        yield gap("no-suits-in-records", "Suits, where the table's records give none.")
