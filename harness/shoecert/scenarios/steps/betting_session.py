"""The table of a betting scenario: it takes each request on the engine, and keeps them all for the script."""

from collections.abc import Sequence
from typing import Any

from shoecert.scenarios.scenario import Step, StepFailed
from shoecert_drivers.tables.engine_table import EngineTable
from shoecert_engine import InputError, Rules, Table
from shoecert_engine.sequence import Deal

from .betting_words import STRANGER
from .draft import Draft
from .playing import walk
from .stacking import StepParty


class Session:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.balances: dict[str, str] = {}
        self.sent: list[tuple[int, dict[str, Any]]] = []
        """Each request, after the line of its step."""
        self.open_lines: set[int] = set()
        """The lines of the steps whose requests a table may accept or refuse."""
        self.dealt_by: Step | None = None
        """The step that dealt a round whose cards and decisions are still being read."""
        self.warned: dict[str, bool] = {}
        """Whether each player's latest seat came with a warning."""
        self.rounds = 0
        self._engine = EngineTable(rules)
        self._decisions_before: list[int] = []

    def table(self, step: Step) -> Table:
        """The first step that needs the table sets it up, with the balances given until then."""
        if self._engine.table is None:
            reset = {"op": "reset", "balances": dict(self.balances)}
            self._engine.handle(reset)
            self.sent.append((step.line, reset))
        assert self._engine.table
        return self._engine.table

    def send(self, step: Step, **request: Any) -> dict[str, Any]:
        round_ = self.table(step).round
        if request.get("player") not in (None, STRANGER, *self.balances):
            name = request["player"]
            raise StepFailed(step, f"{name} has no balance: begin with 'Given {name} has a balance of 100'")
        self.sent.append((step.line, request))
        self._decisions_before.append(len(round_.history) if round_ else 0)
        return self._engine.handle(request)

    def do(self, step: Step, **request: Any) -> dict[str, Any]:
        reply = self.send(step, **request)
        if not reply["ok"]:
            raise StepFailed(step, f"it is refused: {reply['reason']}")
        return reply

    def start(self, step: Step, cards: Sequence[str] = ()) -> None:
        self.rounds += 1
        self.do(step, op="start", round=str(self.rounds), cards=list(cards))

    def play(self, draft: Draft) -> None:
        """Play the round that has been read, with its checks and attempts each at its moment."""
        step, self.dealt_by = self.dealt_by, None
        if step is None:
            raise StepFailed(None, "cards and decisions need a round: put 'When the round is dealt' first")
        table = self.table(step)
        playing = {bet.seat for bet in table.bets_that_play()}
        for seat, (_, staked) in draft.bets.items():
            if seat not in playing:
                raise StepFailed(staked, "in a betting scenario the players place the bets")
        for event in draft.events:
            if event.seat is not None and event.seat not in playing:
                raise StepFailed(event.step, f"seat {event.seat} has no bet in this round")
        if draft.shoe is None and not draft.dealer:
            raise StepFailed(step, "no step names the dealer's cards: 'the dealer shows 9 over a hidden 7'")
        # Balances decide what is offered, so the shoe is stacked with them.
        party = StepParty(self.rules, draft)
        deal = Deal(self.rules, table.bets_that_play(), party, table.spare())
        deal.play()
        party.check_all_used(deal)
        self.start(step, deal.drawn)
        assert table.round
        first, self._decisions_before = len(self.sent), []
        acts = walk(table.round, draft, party.taken)
        # The walk has sent the betting attempts. Each act goes in after those that were made before it.
        ordered = [
            (made, 0, sent) for made, sent in zip(self._decisions_before, self.sent[first:], strict=True)
        ]
        made = 0
        for act in acts:
            ordered.append((made, 1, (act.line, act.request())))
            made += act.refused is None
        self.sent[first:] = [sent for *_, sent in sorted(ordered, key=lambda entry: entry[:2])]

    def require_no_round(self) -> None:
        if self.dealt_by:
            raise InputError("a round has been dealt: 'When betting opens' ends it")
