"""What one run of a scenario has built up. Every step form works on this."""

from collections.abc import Callable

from shoecert.scenarios.scenario import NotApplicable, Scenario, Step, StepFailed
from shoecert.scenarios.script import RoundScript, Script
from shoecert_engine import InputError, Round, Rules, Table
from shoecert_engine.settings import MAX_SEATS
from shoecert_engine.side_bets import SideBet

from .betting_session import Session
from .draft import Check, Draft, Moment, Untrue
from .event_log import Change
from .playing import play


class State:
    step: Step
    """The step being read."""

    def __init__(self, scenario: Scenario, rules: Rules) -> None:
        self.scenario = scenario
        self.rules = rules
        self.draft = Draft()
        self.rounds: list[RoundScript] = []
        self.own_side_bets: tuple[SideBet, ...] = ()
        """Those that its steps define, which take the place of the profile's."""
        self.log_changes: list[tuple[int, Step, Change]] = []
        """To the event log, each with its round's place and its step."""
        self.unaudited: Step | None = None
        """A change to the log that no step has checked."""
        self._session: Session | None = None

    @property
    def has_players(self) -> bool:
        return self._session is not None

    @property
    def session(self) -> Session:
        """The first step to ask for it makes this a betting scenario."""
        if self._session is None:
            if self.rounds or self.draft.bets:
                raise InputError("betting steps cannot follow 'seat N stakes': let a player sit and bet")
            self._session = Session(self.rules)
        return self._session

    @property
    def step_by_step(self) -> bool:
        """Whether a step of play takes effect at once: in a betting scenario with no round being described."""
        return self._session is not None and self._session.dealt_by is None

    def needs(self, met: bool, what: str) -> None:
        """A scenario tagged by topic is for any table that has this. One with clause tags goes on, and fails."""
        if not met and self.scenario.topics:
            raise NotApplicable(f"needs {what}")

    def for_the_engine(self, why: str) -> None:
        if not self.scenario.engine_only:
            raise InputError(f"{why}: tag the scenario @engine")

    def needs_seats(self, seat: int, held: int) -> None:
        """`held` is how many seats its player holds with this one."""
        seats, each = self.rules.seats, self.rules.seats_per_player
        self.needs(seat <= seats or seat > MAX_SEATS, f"seats to be {seat} or more, and it is {seats}")
        self.needs(held <= each, f"seats_per_player to be {held} or more, and it is {each}")

    def at_table(self, run: Callable[[Table], None]) -> None:
        """Run a betting step now or, within a round, once the decisions above it are made."""
        table = self.session.table(self.step)
        if self.session.dealt_by:
            self.expect(Moment.TABLE, lambda _: run(table))
            return
        try:
            run(table)
        except Untrue as untrue:
            raise StepFailed(self.step, str(untrue)) from None

    def expect(
        self,
        moment: Moment,
        verify: Callable[[Round], None],
        seat: int | None = None,
        attempt: str | None = None,
    ) -> None:
        if self.step_by_step:
            self.at_table(lambda table: verify(_round_at(table, moment, seat)))
            return
        self.draft.events.append(Check(self.step, moment, verify, seat, attempt))
        self.draft.fixed_seating |= moment is Moment.TABLE

    def end_round(self) -> None:
        """Play the round that the steps have described, and start on a blank one."""
        if self._session:
            self._session.play(self.draft)
        else:
            self.rounds.append(play(self.rules, self.draft))
        self.draft = Draft()

    def finish(self) -> Script:
        if self.unaudited:
            raise StepFailed(
                self.unaudited, "nothing checks it: end with a step such as 'the audit finds no breach'"
            )
        if self.draft != Draft():
            self.end_round()
        sent, open_lines = (self._session.sent, self._session.open_lines) if self._session else ([], set())
        return Script(
            rounds=tuple(self.rounds),
            requests=tuple(request for _, request in sent),
            request_lines=tuple(line for line, _ in sent),
            open_requests=frozenset(
                place for place, (line, _) in enumerate(sent) if line in open_lines or self.scenario.must_hold
            ),
        )


def _round_at(table: Table, moment: Moment, seat: int | None) -> Round:
    if table.round is None:
        raise Untrue("no round has been dealt: put 'When the round is dealt' first")
    if seat is not None and all(bet.seat != seat for bet in table.round.bets):
        raise Untrue(f"seat {seat} has no bet in this round")
    if moment is Moment.END and table.round.turn:
        raise Untrue(f"the round is unfinished: it is the turn of seat {table.round.turn.seat}")
    return table.round
