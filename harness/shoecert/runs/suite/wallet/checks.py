"""Holds the answer to a request, and the look after it, to what that request may do."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from shoecert.judge.difference import Difference
from shoecert.runs.suite.driving.player import Request, told
from shoecert_drivers.tables.replies import Reply
from shoecert_engine.hands import INSURE
from shoecert_engine.money import EXACT, ZERO, format_amount

from .duties import Duty
from .effects import CENT, Effect
from .state import Held, State, View


class Step(NamedTuple):
    """A request and its outcome."""

    request: Request
    accepted: bool
    after: View
    name: str
    """What a cause calls it: the request, or what it brought about."""

    @property
    def told(self) -> str:
        seat = f" on seat {self.request['seat']}" if self.request["op"] == "act" else ""
        return f"{told(self.request)}{seat}{'' if self.accepted else ', which was refused'}"

    def differs(
        self,
        kind: str,
        topic: str,
        changed: str,
        what: str,
        expected: str,
        observed: str,
        seat: int | None = None,
    ) -> Difference:
        text = f"after {self.told}, {what} {observed}, but {expected} was due"
        refused = "decision" if self.request["op"] == "act" else self.request["op"]
        cause = (
            f"{changed} after {self.name}" if self.accepted else f"a refused {refused} that changed the table"
        )
        return Difference(
            kind, topic, cause, text, expected, observed, seat, under_any_rules=not self.accepted
        )


def duty_difference(step: Step, reply: Reply, duty: Duty) -> Difference:
    request, seat = step.request, step.request.get("seat")
    if reply.ok:
        text = f"the table allowed {step.told}, but {duty.why}"
        wrong = Difference("decision", duty.topic, duty.cause, text, "refused", "allowed", seat)
        return wrong._replace(setting=duty.setting, under_any_rules=duty.under_any_rules)
    text = f"the table refused {told(request)} ({str(reply.reason)[:120]}), but the rules allow it"
    cause = f"{request.get('action', request['op'])} refused wrongly"
    return Difference("decision", duty.topic, cause, text, "allowed", "refused", seat)


def clock_difference(step: Step, phase: str, seconds_left: Decimal | None) -> Difference | None:
    after = step.after
    if after.phase != phase:
        return step.differs(
            "decision", "round-running", "the wrong phase", "the phase was", phase, after.phase
        )
    if after.seconds_left != seconds_left:
        left = _amount(seconds_left), _amount(after.seconds_left)
        wrong = step.differs("decision", "confirm", "the wrong time left", "the seconds left were", *left)
        return wrong._replace(setting="betting_seconds")
    return None


def balance_difference(state: State, step: Step, *sound: Mapping[str, Decimal]) -> Difference | None:
    """Each of `sound` is a set of balances that the table may show."""
    shown = step.after.balances
    for player, due in sound[0].items() if shown != sound[0] else ():
        balance = shown.get(player)
        if balance is None or not any(_to_the_cent(balance, each[player]) for each in sound):
            amounts = _amount(due), _amount(balance)
            wrong = step.differs(
                "payout", "balance", "a wrong balance", f"the balance of {player} was", *amounts
            )
            # Settings decide what insurance costs, and the returns of a round that has no record to go by.
            has_ended = step.after.phase == "settled" != state.view.phase
            is_open = step.request.get("action") == INSURE or (has_ended and len(sound) == 1)
            overpaid = None if balance is None else EXACT.subtract(balance, due)
            return wrong._replace(overpaid=overpaid, under_any_rules=wrong.under_any_rules or not is_open)
    for player, balance in shown.items() if shown is not state.view.balances else ():
        if balance < 0 <= state.view.balances.get(player, ZERO) and not state.is_blamed(player):
            text = f"after {step.told}, the balance of {player} was {format_amount(balance)}"
            return Difference("stake", "balance", "a negative balance", text, "0", format_amount(balance))
    return None


def _to_the_cent(shown: Decimal, due: Decimal) -> bool:
    """A wallet that counts in cents may round a sum that has a fraction of one."""
    return shown == due or (bool(EXACT.remainder(due, CENT)) and EXACT.subtract(shown, due).copy_abs() < CENT)


def seat_difference(state: State, step: Step, effect: Effect) -> Difference | None:
    before, after = state.view.seats, step.after.seats
    for seat in sorted({*before, *after, *effect.taken}):
        old, new = before.get(seat), after.get(seat)
        if old is not None and old == new and seat not in effect.bets and seat not in effect.must_go:
            continue
        due = None if seat in effect.must_go else effect.taken.get(seat, old)
        if new is None and (due is None or seat in effect.may_go):
            continue
        if due is None or new is None or due.player != new.player or not _role_fits(state, step, due, new):
            topic = effect.must_go.get(
                seat, "extra-seat" if new and due and due.player == new.player else "seats"
            )
            states = _holder(due), _holder(new)
            return step.differs(
                "decision", topic, "a seat wrongly held or freed", "the seat was", *states, seat
            )
        bets = effect.bets.get(seat, [due.bet])
        # A negative bet has had its finding, and no rule says what becomes of one.
        if new.bet not in bets and due.bet >= 0:
            amounts = format_amount(bets[0]), format_amount(new.bet)
            return step.differs("stake", effect.topic, "a wrong bet", "the bet was", *amounts, seat)
        if (due.confirmed or new.confirmed) and (
            wrong := _confirmation_difference(state, step, seat, due, new)
        ):
            return wrong
    return None


def _role_fits(state: State, step: Step, due: Held, new: Held) -> bool:
    """When a main seat goes, an extra one may take its place."""
    if not state.timed or new.extra == due.extra:
        return True
    mains = [held for held in step.after.held_by(new.player).values() if not held.extra]
    return due.extra and len(mains) == 1


def _confirmation_difference(state: State, step: Step, seat: int, old: Held, new: Held) -> Difference | None:
    own_request = step.accepted and step.request.get("player") == new.player
    op = step.request["op"] if own_request else None
    if not new.confirmed:
        # A player who changes anything may be asked to confirm again.
        sound = (
            step.after.phase != "betting"
            or op not in (None, "confirm")
            or new.player in state.away
            or not new.bet
        )
    elif step.after.phase != "betting" or not new.bet:
        sound = False
    else:
        stands = old.confirmed and (new.bet <= old.bet or not state.must_confirm)
        taken_confirmed = op == "sit" and new.player in state.period.confirmers
        sound = op == "confirm" or stands or taken_confirmed or (own_request and not state.must_confirm)
    if sound:
        return None
    states = ("unconfirmed", "confirmed") if new.confirmed else ("confirmed", "unconfirmed")
    what = f"the bet of {format_amount(new.bet)} was"
    return step.differs("decision", "confirm", f"a bet wrongly {states[1]}", what, *states, seat)


def unconfirmed_difference(state: State, step: Step) -> Difference | None:
    """After an accepted `confirm`."""
    own = step.after.held_by(step.request["player"])
    can_play = all(state.within_limits(held.bet) for held in own.values() if held.bet)
    for seat, held in own.items() if can_play and state.view.phase == "betting" else ():
        if held.bet and not held.confirmed and not state.is_uncovered(held.player):
            topic = "confirm-all" if len(own) > 1 and "confirm-all" in state.bound else "confirm"
            what = f"the bet of {format_amount(held.bet)} was"
            return step.differs(
                "decision", topic, "a bet wrongly unconfirmed", what, "confirmed", "unconfirmed", seat
            )
    return None


def uncovered_difference(state: State, step: Step) -> Difference | None:
    """After an accepted `repeat`, the one request that can raise bets by an amount that it does not name."""
    player, after = step.request["player"], step.after
    bets, balance = after.bet_by(player), after.balances.get(player, ZERO)
    if "balance" in state.bound and bets > max(balance, state.view.bet_by(player)):
        text = f"after {step.told}, {player} has {format_amount(bets)} bet on a balance of {format_amount(balance)}"
        seat = min(after.held_by(player))
        return Difference(
            "stake", "balance", "a repeat beyond the balance", text, _amount(balance), _amount(bets), seat
        )
    return None


def missing_warnings(state: State, step: Step, effect: Effect) -> Iterator[Difference]:
    """After an accepted request that raised no warning."""
    if "extra-seat-warning" in state.bound and state.view.phase == "betting":
        for seat in (seat for seat, held in effect.taken.items() if held.extra):
            text = f"{told(step.request)} raised no warning, but an extra seat must"
            cause = "no warning on an extra seat"
            yield Difference("decision", "extra-seat-warning", cause, text, "a warning", "none", seat)


def limit_differences(state: State, stakes: Mapping[int, Decimal]) -> Iterator[Difference]:
    """For the opening stakes that were dealt to."""
    rules = state.rules
    for seat, stake in stakes.items():
        if not state.within_limits(stake) and seat not in state.period.blamed:
            under = stake < rules.min_bet
            due = (
                f"at least {format_amount(rules.min_bet)}"
                if under
                else f"at most {format_amount(rules.max_bet or ZERO)}"
            )
            text = f"a stake of {format_amount(stake)} was played, but a bet is {due}"
            cause = f"a bet {'under the minimum' if under else 'over the maximum'} was played"
            wrong = Difference("stake", "bet-limits", cause, text, due, format_amount(stake), seat)
            yield wrong._replace(setting="min_bet" if under else "max_bet")


def _amount(amount: Decimal | None) -> str:
    return "none" if amount is None else format_amount(amount)


def _holder(held: Held | None) -> str:
    return "free" if held is None else f"{held.player[:60]}'s{' extra seat' * held.extra}"
