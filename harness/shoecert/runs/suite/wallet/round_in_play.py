"""Follows a round that is dealt to bets, where a balance may not cover what the cards allow."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from shoecert.judge.difference import Difference
from shoecert.judge.rounds.logged_party import described
from shoecert.judge.rounds.wagers import returned_to
from shoecert.runs.suite.driving.player import Request
from shoecert.runs.suite.driving.records import Judged
from shoecert.runs.suite.driving.turns import ACTION_TOPICS, question_in, turn_difference
from shoecert_drivers.tables.replies import Reply, TurnReply
from shoecert_engine import Bet, InputError, Round
from shoecert_engine.hands import DECLINE, DOUBLE, INSURE, SPLIT, STAND, TIME_OUT
from shoecert_engine.money import EXACT, ZERO, format_amount
from shoecert_engine.round import Turn

from .duties import Duty, refusal_under_any_rules
from .state import State

PAID_FOR = (DOUBLE, SPLIT, INSURE)
NO_ROUND = refusal_under_any_rules(
    "round-running", "a decision accepted with no round in play", "no round is in play"
)


class RoundInPlay:
    """The engine plays it with no limit on money. What a balance cannot cover, a table may offer or not."""

    def __init__(self, state: State, dealt: Request, bets: list[Bet]) -> None:
        self.dealt, self.bets = dealt, bets
        self.holders = {bet.seat: str(bet.player) for bet in bets}
        self.all_could_insure = True
        self._state = state
        self._offered: list[str] = []
        self.engine: Round | None = None
        """None once the table is out of step with it."""
        self.if_dealt_rightly: list[Difference] = []
        """What was found that would be no fault of its own if the cards went to other hands."""
        try:
            self.engine = Round(state.rules, bets, dealt["cards"])
        except InputError:  # The bets are ones that no round can have, and that has been found.
            return

    def duty(self, seat: int, action: str) -> Duty | None:
        engine, state = self.engine, self._state
        if engine is None:
            return None
        if engine.turn is None:
            return NO_ROUND
        if seat != engine.turn.seat:
            why = f"it was the turn of seat {engine.turn.seat}"
            return Duty(False, "seat-order", "a decision accepted out of turn", why)
        if refused := engine.refusal(action, seat):
            if action in self._offered:  # The offer has been found, and this is the same fault.
                return None
            hand = described(engine.seat(seat).hands[engine.turn.hand - 1])
            cause = f"{action} allowed, but {refused.reason}"
            return Duty(False, refused.topic, cause, f"{refused.reason} ({hand})", refused.setting)
        player, cost = self.holders[seat], engine.cost(action, seat)
        if cost and cost > (balance := state.view.balances.get(player, ZERO)):
            why = f"it costs {format_amount(cost)}, and {player} has {format_amount(balance)}"
            return Duty(False, "balance", f"{action} accepted beyond the balance", why)
        if action == TIME_OUT:
            return Duty(True, TIME_OUT)
        if action not in self._offered or (cost and player in state.period.moved_money):
            return None
        if player in state.away and action not in (STAND, DECLINE):
            return None
        return Duty(True, ACTION_TOPICS.get(action, action))

    def take(self, seat: int, action: str) -> Decimal | None:
        """Make a decision that the table accepted, and give its cost. None if the engine cannot follow."""
        if self.engine is None or self.engine.refusal(action, seat):
            self.engine = None
            return None
        cost = self.engine.cost(action, seat)
        return cost if self._act(action) else None

    def follow(self, reply: Reply, balances: Mapping[str, Decimal]) -> Difference | None:
        """Compare the table's next turn with the engine's. `balances` are what is left to pay with."""
        told, optional = reply.turn, set[str]()
        self._offered = told.offered if told else []
        while (engine := self.engine) and (due := engine.turn):
            player = self.holders[due.seat]
            optional = {
                action
                for action in due.offered
                if action in PAID_FOR
                and (
                    engine.cost(action, due.seat) > balances.get(player, ZERO)
                    or player in self._state.period.moved_money
                )
            }
            self.all_could_insure &= INSURE not in optional
            left = [action for action in due.offered if action not in optional]
            if len(left) > 1 or _is_turn(told, due):
                break
            self._act(left[0])
        if engine is None:
            return None
        if told and optional:
            reply = reply.model_copy(
                update={"turn": told.model_copy(update={"offered": [*optional, *told.offered]})}
            )
        difference = turn_difference(engine, reply)
        if difference and not (engine.turn and _is_turn(told, engine.turn)):
            self.engine = None
            self.if_dealt_rightly.append(difference)
        return difference

    def balances_after(self, balances: dict[str, Decimal], judged: Judged) -> Iterator[dict[str, Decimal]]:
        """The balances by the rules, then by the table's record: a payment that is wrong in both is one fault."""
        returns = []
        if self.engine:
            returns.append({seat.number: seat.returned for seat in self.engine.deal.seats})
            if judged.record:
                returns.append({seat.seat: returned_to(seat) for seat in judged.record.seats})
        elif not self.bets:
            returns.append({})
        for returned in returns:
            total = dict(balances)
            for seat, player in self.holders.items():
                if player in total:
                    total[player] = EXACT.add(total[player], returned.get(seat, ZERO))
            yield total

    def _act(self, action: str) -> bool:
        assert self.engine is not None
        try:
            self.engine.act(action)
        except InputError:  # The shoe ran out, since the table played longer than any round does.
            self.engine = None
        return self.engine is not None


def _is_turn(told: TurnReply | None, due: Turn) -> bool:
    """Whether the table is asking this hand this kind of question."""
    if told is None or (told.seat, told.hand) != (due.seat, due.hand):
        return False
    return question_in(told.offered) == question_in(due.offered)
