"""How a round that was played differs from the one that was planned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from shoecert.judge.shoe.pairing import UNREAD
from shoecert.judge.verdict import PASSED, VOID, RoundVerdict
from shoecert.runs.checklist.answers import Answer
from shoecert.scenarios.planning.model import Plan, PlannedBacker, PlannedBet, PlannedCheck, PlannedRound
from shoecert.scenarios.planning.packets import replay
from shoecert_drivers.logs.records import RoundRecord, SeatRecord, WagerRecord, record_of
from shoecert_engine import InputError, Round
from shoecert_engine.cards import Card, same_card
from shoecert_engine.hands import DECLINE, EVEN_MONEY, INSURE, STAND, TIME_OUT
from shoecert_engine.money import format_amount, parse_amount
from shoecert_engine.settings import Rules

from .matching import stakes_as_planned

NOT_AS_PLANNED = "not as planned"


@dataclass
class Attempt:
    """One deal of a packet."""

    planned: PlannedRound
    number: int
    """From 1."""
    verdict: RoundVerdict
    rules: Rules

    @property
    def record(self) -> RoundRecord:
        assert isinstance(self.verdict.entry, RoundRecord)
        return self.verdict.entry

    @property
    def drawn(self) -> Sequence[Card]:
        """Its cards in the order that they left the shoe, or none if that is not known."""
        replayed = self.verdict.replay
        return self.verdict.read or (replayed.cards if replayed and replayed.in_order else ())

    @property
    def deviation(self) -> str | None:
        if self.verdict.status == VOID:
            return "the round was void"
        return stack_deviation(self.planned, self.drawn) or script_deviation(
            self.planned, self.record, self.rules
        )

    @property
    def status(self) -> str:
        status = self.verdict.status
        return NOT_AS_PLANNED if status == PASSED and self.deviation else status

    @property
    def seats_lost(self) -> set[int] | None:
        """The seats whose wagers, decisions or cards were not as planned. None if the whole round was not."""
        deal, played = replay(self.rules, self.planned), self.verdict.as_played
        assert isinstance(played, RoundRecord)
        if deal is None or not self.drawn or not _same_cards([played.dealer], [deal.dealer.cards]):
            return None
        due, bets = {seat.number: seat for seat in deal.seats}, {bet.seat: bet for bet in self.planned.bets}
        if {seat.seat for seat in played.seats} != due.keys():
            return None
        lost = {
            seat.seat
            for seat in played.seats
            if not _same_cards([h.cards for h in seat.hands], [h.cards for h in due[seat.seat].hands])
        }
        lost |= {
            s.seat for s in self.record.seats if _seat_deviation(self.planned, bets[s.seat], s, self.rules)
        }
        return lost if lost and lost != due.keys() else None

    def bears_out(self, check: PlannedCheck, answer: Answer, plan: Plan) -> bool:
        """Whether the round was as planned until the check's turn, so that this answer proves something.

        A table that accepts what it should refuse changes that seat's stake or play, so a no survives that.
        """
        planned, record = self.planned, self.record
        if record.void is not None:
            return answer == "no"
        bets = {bet.seat: bet for bet in planned.bets}
        own = [(bets[seat.seat], seat) for seat in record.seats if seat.seat in {*check.seats} & {*bets}]
        if answer == "yes" and any(seat.stake != parse_amount(bet.stake) for bet, seat in own):
            return False
        if check.turn is None:
            shares = [stakes_as_planned(each, record) for each in plan.rounds]
            return stakes_as_planned(planned, record) == 1 or max(shares) < 1
        return {seat.seat for seat in record.seats} == bets.keys() and self._as_planned_until(check, answer)

    def _as_planned_until(self, check: PlannedCheck, answer: Answer) -> bool:
        planned, turn = self.planned, (check.turn or 1) - 1
        try:
            played = scripted(self.rules, planned, turn)
        except InputError:
            return False
        out = played.deal.drawn
        if self.drawn and not _same_cards([self.drawn[: len(out)]], [out]):
            return False
        if not all(any(same_card(card, each) for each in self.record.cards) for card in out):
            return False
        for seat in self.record.seats:
            is_own = seat.seat in check.seats
            unseen = (STAND, DECLINE, *(() if is_own else (INSURE, EVEN_MONEY)))
            due = [t.action for t in planned.actions[:turn] if t.seat == seat.seat and t.action not in unseen]
            made = [action for action in _decisions(seat, with_time_outs=False) if action not in unseen]
            goes_on = any(t.seat == seat.seat for t in planned.actions[turn:]) or (is_own and answer == "no")
            if TIME_OUT in due:
                if _decisions(seat, with_time_outs=True) != _decisions_due(planned, seat.seat, self.rules):
                    return False
            elif (made[: len(due)] if goes_on else made) != due:
                return False
            if played.turn and played.turn.seat == seat.seat:
                ended = [hand.cards for hand in played.seat(seat.seat).hands[: played.turn.hand - 1]]
                if not _same_cards([hand.cards for hand in seat.hands[: len(ended)]], ended):
                    return False
        return True


def scripted(rules: Rules, planned: PlannedRound, turns: int | None = None) -> Round:
    """The round after that many of its actions, or all of them."""
    played = Round(rules, [bet.for_engine() for bet in planned.bets], planned.cards)
    for step in planned.actions[:turns]:
        # As in a log, a stand may be written on a hand that has ended by itself.
        if step.action != STAND or (played.turn and played.turn.seat == step.seat):
            played.act(step.action, step.seat)
    return played


def _same_cards(hands: Sequence[Sequence[Card]], others: Sequence[Sequence[Card]]) -> bool:
    same_sizes = [*map(len, hands)] == [*map(len, others)]
    return same_sizes and all(all(map(same_card, *pair)) for pair in zip(hands, others, strict=True))


def stack_deviation(planned: PlannedRound, drawn: Sequence[Card]) -> str | None:
    for position, (card, due) in enumerate(zip(drawn, planned.cards, strict=False), 1):
        if card != UNREAD and not same_card(card, due):
            return f"card {position} of packet {planned.round} came as {card}, and the plan has {due}"
    return None


def script_deviation(planned: PlannedRound, record: RoundRecord, rules: Rules) -> str | None:
    """How the seats departed from the script, if they did."""
    seats, bets = {seat.seat: seat for seat in record.seats}, {bet.seat: bet for bet in planned.bets}
    if seats.keys() != bets.keys():
        return f"seats {_named(sorted(seats))} played, and the plan has {_named(sorted(bets))}"
    found = (_seat_deviation(planned, bets[number], seat, rules) for number, seat in seats.items())
    return next(filter(None, found), None)


def _seat_deviation(planned: PlannedRound, bet: PlannedBet, seat: SeatRecord, rules: Rules) -> str | None:
    name = f"seat {seat.seat}"
    if seat.stake != parse_amount(bet.stake):
        return f"{name} staked {format_amount(seat.stake)}, and the plan has {bet.stake}"
    if other := next(_other_wagers(bet, seat, rules), None):
        return f"{name} {other}"
    due = _decisions_due(planned, seat.seat, rules)
    if (made := _decisions(seat, with_time_outs=TIME_OUT in due)) == due:
        return None
    deviation = f"{name} played {_named(made or [STAND])}, and the plan has {_named(due or [STAND])}"
    return f"{deviation} (or the table ended the hand too soon)" if len(made) < len(due) else deviation


def _other_wagers(planned: PlannedBet, seat: SeatRecord, rules: Rules) -> Iterator[str]:
    placed = [(rules.side_bet(bet.name), bet.stake) for bet in seat.side_bets if bet.stake]
    for due in planned.side_bets:
        bet, stake = rules.side_bet(due.name), Decimal(due.stake)
        if (bet, stake) in placed:
            placed.remove((bet, stake))
        else:
            staked = next((format_amount(other) for each, other in placed if each is bet), "nothing")
            yield f"staked {staked} on {due.name}, and the plan has {due.stake}"
    for bet, stake in placed:
        if bet:
            yield f"staked {format_amount(stake)} on {bet.name}, which the plan does not have"
    behind = list(seat.behind)
    for backer in planned.behind:
        if found := next((each for each in behind if _is_backer(each, backer, rules)), None):
            behind.remove(found)
        else:
            yield f"has no bet behind of {backer.stake} with the choices that the plan gives {backer.player}"


def _is_backer(logged: WagerRecord, planned: PlannedBacker, rules: Rules) -> bool:
    """Tables name their players as they like."""
    due = planned.backing
    chose = rules.bet_behind != "chooses" or logged.follows is None or {*logged.follows} == {*due.follows}
    return chose and (logged.stake, logged.insurance is not None) == (due.stake, due.insures)


def _decisions_due(planned: PlannedRound, number: int, rules: Rules) -> list[str]:
    due = [t.action for t in planned.actions if t.seat == number and t.action not in (STAND, DECLINE)]
    if TIME_OUT in due and (deal := replay(rules, planned)):
        # A log has the table's decisions among the player's.
        seat = next(seat for seat in record_of(deal).seats if seat.seat == number)
        return _decisions(seat, with_time_outs=True)
    return due


def _decisions(seat: SeatRecord, *, with_time_outs: bool) -> list[str]:
    taken = [
        action
        for hand in seat.hands
        for action in (*hand.actions, *[TIME_OUT] * (with_time_outs and hand.timed_out))
        if action != STAND
    ]
    return [INSURE, *taken] if seat.insurance else taken


def _named(items: Sequence[object]) -> str:
    return ", ".join(map(str, items)) or "none"
