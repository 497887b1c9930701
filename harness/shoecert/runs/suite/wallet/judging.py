"""Judges betting by what must hold after every request, and never by the engine's own choices."""

from collections.abc import Iterator, Set
from decimal import Decimal

from shoecert.core.reasons import blocking
from shoecert.judge.difference import Difference
from shoecert.runs.suite.driving.hidden_cards import hidden_card_shown
from shoecert.runs.suite.driving.player import Request, told
from shoecert.runs.suite.driving.records import MISDEALT, Judged, judge_record
from shoecert.runs.suite.driving.verdicts import EpisodeVerdict
from shoecert_drivers.tables.replies import Reply, TableView
from shoecert_engine import Bet, InputError, Rules
from shoecert_engine.money import EXACT, ZERO, parse_amount

from . import checks, effects
from .checks import Step
from .duties import Duty, duty_of
from .effects import CENT, Effect
from .hole_card_hints import Hints
from .round_in_play import NO_ROUND, RoundInPlay
from .state import Held, Idle, Memory, Period, State, View

RESET_REFUSED = blocking("reset-refused", "the table refused the reset ({said})")
LOOK_REFUSED = blocking(
    "look-refused", "the table refused a look ({said})", "It must answer one in every phase."
)


def judge_wallet(verdict: EpisodeVerdict, rules: Rules, bound: Set[str]) -> Memory:
    """Fill in the verdict on an episode of betting, and give what it leaves to the next."""
    judge = WalletJudge(verdict, rules, bound)
    for _ in judge.steps():
        pass
    return judge.state.memory if judge.state.view is not _NO_TABLE else Memory()


_NO_TABLE = View("", None, {}, {})


class WalletJudge:
    def __init__(self, verdict: EpisodeVerdict, rules: Rules, bound: Set[str]) -> None:
        self.state = State(rules, bound, verdict.before.view or _NO_TABLE, verdict.before)
        self._verdict = verdict
        self._round: RoundInPlay | None = None
        self._ended: RoundInPlay | None = None
        """The round that the last request ended."""
        self._hints = Hints()

    def steps(self) -> Iterator[tuple[int, Duty | None]]:
        """Judge each request in turn, and give its place in the episode and what the table's duty was."""
        verdict, said = self._verdict, self._verdict.went.said
        table: TableView | None = None
        for place, (request, reply) in enumerate(said):
            if request["op"] == "look":
                continue
            if request["op"] == "reset" and not reply.ok:
                verdict.unchecked = RESET_REFUSED(said=str(reply.reason)[:120])
                continue
            look = said[place + 1][1]
            if look.table is None:
                verdict.unchecked = LOOK_REFUSED(said=str(look.reason)[:120])
                return
            after = self.state.view if look.table is table else View.of(look.table)
            table = look.table
            self._ended = None
            duty = self._judge(request, reply, after)
            if len(after.seats) < len(table.seats):
                text = f"after {told(request)}, one seat is listed twice"
                self._note(
                    Difference("decision", "seats", "a seat that is held twice", text, "once", "twice")
                )
            if round_ := self._round or self._ended:
                self._look_for_leaks(round_, request["op"], reply)
                self._look_for_leaks(round_, "look", look)
            self.state.view = after
            yield place, duty

    def _look_for_leaks(self, round_: RoundInPlay, op: str, reply: Reply) -> None:
        verdict, engine = self._verdict, round_.engine
        if engine is None:
            return
        named = hidden_card_shown(engine, reply, op, self.state.last_round, verdict.is_unrelated)
        hinted = self._hints.add(engine, reply, op) if engine.turn and not verdict.went.in_session else None
        for leak in filter(None, (named, hinted)):
            round_.if_dealt_rightly.append(leak)
            self._note(leak)

    def _note(self, difference: Difference | None) -> bool:
        """One cause is one finding in an episode."""
        if difference is None:
            return False
        if difference.seat is not None:
            self.state.period.blamed.add(difference.seat)
        if all(difference.cause != other.cause for other in self._verdict.differences):
            self._verdict.differences.append(difference)
        return True

    def _judge(self, request: Request, reply: Reply, after: View) -> Duty | None:
        state, op = self.state, request["op"]
        if op == "reset":
            self._reset(Step(request, True, after, op))
            return None
        if op != "act":
            duty = duty_of(state, request)
        else:
            duty = self._round.duty(request["seat"], request["action"]) if self._round else NO_ROUND
        step = Step(request, reply.ok, after, "a decision" if op == "act" else op)
        if duty and duty.accept != reply.ok:
            self._note(checks.duty_difference(step, reply, duty))
            if reply.ok:
                self._lose_track(step)
                return duty
        if not reply.ok:
            if after is not state.view and after != state.view:
                self._hold_to(step, Effect("balance"))
        elif op == "act":
            self._act(step, reply)
        elif op == "start":
            self._start(step, reply)
        elif op == "wait":
            self._wait(step)
        elif op == "open":
            self._open(step)
        else:
            self._by_player(step, reply)
        return duty

    def _hold_to(
        self,
        step: Step,
        effect: Effect,
        phase: str | None = None,
        seconds_left: Decimal | None = None,
        balances: tuple[dict[str, Decimal], ...] = (),
    ) -> bool:
        """Whether the look is as it may be. With no `phase`, the clock must not have moved."""
        view = self.state.view
        clock = (view.phase, view.seconds_left) if phase is None else (phase, seconds_left)
        if self._note(checks.clock_difference(step, *clock)):
            self._lose_track(step)
            return False
        wrong_seat = self._note(checks.seat_difference(self.state, step, effect))
        wrong_money = self._note(checks.balance_difference(self.state, step, *(balances or (view.balances,))))
        return not (wrong_seat or wrong_money)

    def _lose_track(self, step: Step) -> None:
        """The table did what no sound one does, so go on from what it now shows."""
        state, op = self.state, step.request["op"]
        if "player" in step.request:
            own = step.after.held_by(step.request["player"])
            state.period.blamed |= own.keys()
            state.remember(step.request, step.after)
        if op in ("act", "start") or step.after.phase != state.view.phase:
            followed = self._round
            self._verdict.judged_in_part |= "playing" in (state.view.phase, step.after.phase)
            state.last_bets = dict.fromkeys(state.view.balances)
            state.idle = {player: Idle(state.rules.idle_rounds + 1, 0) for player in state.view.balances}
            if step.after.phase == "playing" and not (followed and op == "act"):
                self._round = RoundInPlay(state, {"cards": []}, [])
            elif step.after.phase != "playing":
                self._round = None
            if followed:
                followed.engine = None
            if step.after.phase == "betting":
                state.period = Period()

    def _reset(self, step: Step) -> None:
        old = self.state
        balances = {name: Decimal(amount) for name, amount in step.request["balances"].items()}
        self.state = State(
            old.rules, old.bound, View("", None, balances, {}), Memory(last_round=old.last_round)
        )
        self._round, self._verdict.unchecked = None, None
        self._hold_to(step, Effect("seats"), "betting", self._full_time())

    def _full_time(self) -> Decimal | None:
        return Decimal(self.state.rules.betting_seconds) or None

    def _by_player(self, step: Step, reply: Reply) -> None:
        state, request = self.state, step.request
        op, player = request["op"], request["player"]
        balances: tuple[dict[str, Decimal], ...] = ()
        if op == "transfer" and player in state.view.balances:
            moved = EXACT.add(state.view.balances[player], Decimal(request["amount"]))
            balances = ({**state.view.balances, player: moved},)
        effect = effects.of_a_player(state, request, step.after)
        if self._hold_to(step, effect, balances=balances):
            if op == "confirm":
                self._note(checks.unconfirmed_difference(state, step))
            elif op == "repeat":
                self._note(checks.uncovered_difference(state, step))
            elif not reply.warning:
                for difference in checks.missing_warnings(state, step, effect):
                    self._note(difference)
        state.remember(step.request, step.after)

    def _wait(self, step: Step) -> None:
        view = self.state.view
        if view.phase != "betting" or view.seconds_left is None:
            self._hold_to(step, effects.of_waiting(self.state))
        elif (left := EXACT.subtract(view.seconds_left, step.request["seconds"])) > 0:
            self._hold_to(step, effects.of_waiting(self.state), "betting", left)
        else:
            self._hold_to(step._replace(name="the close"), effects.of_closing(self.state), "closed")

    def _open(self, step: Step) -> None:
        state = self.state
        if state.view.phase == "betting" or step.after.phase == state.view.phase == "closed":
            self._hold_to(step, Effect("round-running"))
            return
        self._hold_to(step, effects.of_opening(state, step.after), "betting", self._full_time())
        state.period = Period()

    def _start(self, step: Step, reply: Reply) -> None:
        state, view = self.state, self.state.view
        is_dealt = reply.turn is not None or reply.round is not None
        if view.phase == "settled":
            if is_dealt:
                text = "the table dealt again, though betting had not opened since the last round"
                self._note(
                    Difference(
                        "decision", "round-running", "a bet dealt to twice", text, "refused", "allowed"
                    )
                )
                self._lose_track(step)
            else:
                self._hold_to(step, Effect("round-running"))
            return
        closing, stakes = effects.of_closing(state), _stakes_dealt(reply, step.after)
        if stakes is None:
            self._round = RoundInPlay(state, step.request, [])
            self._round.engine = None
        else:
            seats = {
                seat: held._replace(bet=stakes.get(seat, ZERO), confirmed=False)
                for seat, held in view.seats.items()
            }
            dealt_to = step.after._replace(phase="playing", seats=seats) if reply.turn is None else step.after
            if not self._note(
                checks.seat_difference(state, Step(step.request, True, dealt_to, "the close"), closing)
            ):
                for difference in checks.limit_differences(state, stakes):
                    self._note(difference)
            holders = {**step.after.seats, **view.seats}
            bets = [
                Bet(seat, stake, holders.get(seat, _NOBODY).player) for seat, stake in sorted(stakes.items())
            ]
            self._round = RoundInPlay(state, step.request, bets)
        balances = dict(view.balances)
        for bet in self._round.bets:
            if bet.player in balances:
                balances[bet.player] = EXACT.subtract(balances[bet.player], bet.stake)
        if reply.turn is not None:
            closing.bets = {seat: [held.bet] for seat, held in step.after.seats.items()}
        self._progress(
            step._replace(name="the deal"), reply, closing, balances if stakes is not None else None
        )

    def _act(self, step: Step, reply: Reply) -> None:
        assert self._round is not None
        seat, balances = step.request["seat"], dict(self.state.view.balances)
        cost = self._round.take(seat, step.request["action"])
        if cost and (player := self._round.holders[seat]) in balances:
            balances[player] = EXACT.subtract(balances[player], cost)
        name = step.request["action"] if cost else step.name
        self._progress(step._replace(name=name), reply, Effect("balance"), None if cost is None else balances)

    def _progress(
        self, step: Step, reply: Reply, effect: Effect, balances: dict[str, Decimal] | None
    ) -> None:
        """After a deal or a decision. `balances` are as it leaves them, before any return. None if not known."""
        state, round_, shown = self.state, self._round, dict(step.after.balances)
        assert round_ is not None
        if balances is not None:
            self._note(round_.follow(reply, balances))
        self._verdict.judged_in_part |= round_.engine is None and (reply.turn or reply.round) is not None
        if reply.turn is not None:
            self._hold_to(step, effect, "playing", None, (balances or shown,))
            return
        self._round, self._ended = None, round_
        judged = (
            self._judge_record(round_, reply.round) if reply.round and "round" in round_.dealt else Judged([])
        )
        sound = list(round_.balances_after(balances, judged)) if balances is not None else []
        settling = effects.of_settling(state, round_.holders, step.after)
        settling.may_go |= effect.may_go
        self._hold_to(step._replace(name="the round"), settling, "settled", None, (*sound,) or (shown,))
        state.idle = effects.idle_after(state, round_.holders)
        for player in set(round_.holders.values()):
            state.last_bets[player] = {bet.seat: bet.stake for bet in round_.bets if bet.player == player}
        if judged.record:
            state.last_round = frozenset(judged.record.cards)

    def _judge_record(self, round_: RoundInPlay, data: Request) -> Judged:
        verdict, engine = self._verdict, round_.engine
        if any(bet.stake < 0 for bet in round_.bets):  # That has had its finding, and no record can hold one.
            return Judged([])
        judged = judge_record(
            self.state.rules,
            round_.dealt,
            data,
            verdict.blank_record,
            engine,
            offers_bind=round_.all_could_insure,
            players=self.state.view.balances,
        )
        # The rules do not say how a table that takes a fraction of a cent rounds what it pays on it.
        odd = {bet.seat for bet in round_.bets if EXACT.remainder(bet.stake, CENT)}
        found = [
            d for d in judged.differences if d.seat not in odd or (d.overpaid or CENT).copy_abs() >= CENT
        ]
        verdict.add(judged._replace(differences=[]))
        for difference in found:
            if difference.kind in ("payout", "stake") and difference.seat:
                verdict.differences.append(difference)
            else:
                self._note(difference)
        if any(difference.cause == MISDEALT for difference in found):
            # With other cards the turns differ too, and that is the same fault.
            verdict.differences = [
                each for each in verdict.differences if each not in round_.if_dealt_rightly
            ]
            verdict.judged_in_part, self._ended = True, None
        return judged


_NOBODY = Held("", False, ZERO, False)


def _stakes_dealt(reply: Reply, after: View) -> dict[int, Decimal] | None:
    """The opening stakes by seat: as the table shows them, or as its record has them if the round is over."""
    if reply.turn is not None:
        return {seat: held.bet for seat, held in after.seats.items() if held.bet}
    try:
        seats = reply.round["seats"] if reply.round else []
        return {int(seat["seat"]): parse_amount(seat["stake"], signed=True) for seat in seats}
    except (InputError, LookupError, TypeError, ValueError):
        return None
