"""Compares a round's side bets, bets behind and time-outs with what the engine says was due."""

from collections.abc import Iterator
from decimal import Decimal

from shoecert.core.reasons import Reason, blocking
from shoecert.judge.difference import Difference
from shoecert_drivers.logs.records import BET_BEHIND, SeatRecord, WagerRecord, doubled_hands, staked_behind
from shoecert_engine.cards import total
from shoecert_engine.decisions import timed_out_action
from shoecert_engine.hands import CASH_OUT, DOUBLE, FOLLOWS_ALL, HIT, SPLIT, TIME_OUT, Hand, Seat, SideWager
from shoecert_engine.money import ZERO, add, format_amount
from shoecert_engine.payouts import settle_behind
from shoecert_engine.sequence import Deal
from shoecert_engine.settings import Rules
from shoecert_engine.side_bets import LOST, Line, SideBet

from .logged_party import described, judged_behind, judged_side_bets
from .wagers import compare_insurance, is_paid, payout_difference, refund_difference, wager_outcome

UNKNOWN_SIDE_BET = blocking(
    "unknown-side-bet",
    "a side bet that the profile does not define, {name}",
    "Define it in the profile, or give the log's name for it under also_called.",
)
CARDS_TOO_VAGUE = blocking(
    "side-bet-needs-suits",
    "the side bet {name} depends on suits, or on which ten-value card it was, and the log does not say",
    "Export the cards with their ranks and suits.",
)
NO_RETURN = blocking(
    "no-return",
    "the log does not say what {wager} returned",
    "A missing amount is never read as zero: export it.",
)
OTHER_CURRENCY = blocking("side-bet-currency", "the side bet {name} is in another currency than its seat")
NO_CHOICE = blocking(
    "no-follows",
    "the log does not say whether a bet behind followed a double or a split",
    'Export each backer\'s choice as "follows".',
)


class OtherWagers:
    """`compare` fills in the attributes."""

    __slots__ = ("_any_ten", "_deal", "differences", "doubt", "paid_on", "unjudged")

    def __init__(self, deal: Deal, any_ten: bool) -> None:
        self._deal, self._any_ten = deal, any_ten
        self.differences: list[Difference] = []
        self.doubt: Reason | None = None
        self.unjudged: list[WagerRecord] = []
        self.paid_on: list[tuple[str, str | None]] = []
        """For each wager that was checked: its name, and the line that it met. None for a wrong payment."""

    def compare(self, logged_seats: dict[int, SeatRecord]) -> "OtherWagers":
        rules = self._deal.rules
        for seat in self._deal.seats:
            logged = logged_seats[seat.number]
            if logged.side_bets and rules.side_bets:
                self._compare_side_bets(seat, logged)
            if logged.behind and rules.bet_behind != "unchecked":
                self._compare_behind(seat, logged)
            if rules.timeout_decision != "any":
                self._compare_time_outs(seat, logged)
        return self

    def _compare_side_bets(self, seat: Seat, logged: SeatRecord) -> None:
        deal, told_of = self._deal, logged.side_bets
        if len(seat.side_bets) < len(told_of):
            told_of = tuple(judged_side_bets(deal.rules, logged))
            for told in logged.side_bets:
                if told not in told_of:
                    self._unplayed(seat, logged, told, deal.rules.side_bet(told.name))
        for wager, told in zip(seat.side_bets, told_of, strict=True):
            bet, line = wager.bet, wager.line
            if self._any_ten:
                cards = bet.cards_of(seat.opening, deal.dealer.cards)
                line = bet.line_on(cards, total(seat.opening) == 21, deal.dealer.blackjack, any_ten=True)
            if line is None:
                self._doubt(told, CARDS_TOO_VAGUE(name=bet.name))
            elif told.currency and told.currency != seat.currency:
                self._doubt(told, OTHER_CURRENCY(name=bet.name))
            elif told.returned == wager.returned:
                self.paid_on.append((bet.name, line.name))
            elif told.returned is None:
                self._doubt(told, NO_RETURN(wager=f"the side bet {bet.name}"))
            else:
                self._wrong(
                    bet.name, _side_bet_difference(deal, seat, wager, line, told.returned), told, logged
                )

    def _unplayed(self, seat: Seat, logged: SeatRecord, told: WagerRecord, bet: SideBet | None) -> None:
        """Many tables write a pair of zeros for a side bet that was not placed."""
        if bet is None and (told.stake or told.returned):
            self._doubt(
                told, UNKNOWN_SIDE_BET(name=repr(told.name[:60]) if told.name else "which has no name")
            )
        elif bet and told.returned:
            what = f"{bet.name}, with no stake,"
            self._wrong(
                bet.name,
                payout_difference(bet.topic, bet.name, what, ZERO, told.returned, seat),
                told,
                logged,
            )

    def _compare_behind(self, seat: Seat, logged: SeatRecord) -> None:
        deal, told_of = self._deal, judged_behind(logged)
        for told in logged.behind if len(told_of) < len(logged.behind) else ():
            if not told.stake and told.returned:
                what = "a bet behind, with no stake,"
                wrong = payout_difference("bets-behind", BET_BEHIND, what, ZERO, told.returned, seat)
                self._wrong(BET_BEHIND, wrong._replace(currency=told.currency or seat.currency), told, logged)
        for (backing, backer), told in zip(seat.backers, told_of, strict=True):
            found = [
                each._replace(text=f"for a bet behind, {each.text}", cause=f"behind a seat, {each.cause}")
                for each in compare_insurance(deal, backer, told.insurance, None)
            ]
            choices = [] if told.follows is not None else [(), (DOUBLE,), (SPLIT,)]
            others = (
                settle_behind(deal.rules, seat, backing._replace(follows=c), deal.dealer, set())
                for c in choices
            )
            if any(hand.outside_rules for hand in logged.hands[: len(backer.hands)]):
                self._doubt(told, None)  # The round is unchecked for that hand.
            elif told.returned is None or (told.insurance and told.insurance.returned is None):
                self._doubt(told, NO_RETURN(wager="a bet behind"))
            elif any(on_hands(other) != on_hands(backer) for other in others):
                self._doubt(told, NO_CHOICE)
            elif not is_paid(backer.hands[0], on_hands(backer), told.returned):
                found.append(_behind_difference(deal, seat, backer, told, told.returned))
            elif not found:
                self.paid_on.append((BET_BEHIND, ""))
            if found:
                self.paid_on.append((BET_BEHIND, None))
            self.differences += (_about(each, BET_BEHIND, told, logged.behind) for each in found)

    def _compare_time_outs(self, seat: Seat, logged: SeatRecord) -> None:
        for place, (hand, told) in enumerate(zip(seat.hands, logged.hands, strict=True), 1):
            if told.timed_out and hand.actions and hand.closed_by != CASH_OUT:
                self._deal.arose.add(TIME_OUT)
                self.differences += _time_out_difference(self._deal.rules, seat.number, place, hand)

    def _wrong(self, name: str, difference: Difference, told: WagerRecord, logged: SeatRecord) -> None:
        self.paid_on.append((name, None))
        self.differences.append(
            _about(difference, name, told, logged.behind if name == BET_BEHIND else logged.side_bets)
        )

    def _doubt(self, told: WagerRecord, reason: Reason | None) -> None:
        self.unjudged.append(told)
        self.doubt = self.doubt or reason


def _about(
    difference: Difference, name: str, told: WagerRecord, among: tuple[WagerRecord, ...]
) -> Difference:
    place = next(place for place, each in enumerate(among, 1) if each is told)
    return difference._replace(wager=name, wager_number=place)


def on_hands(backer: Seat) -> Decimal:
    return add(hand.returned for hand in backer.hands)


def _side_bet_difference(deal: Deal, seat: Seat, wager: SideWager, line: Line, paid: Decimal) -> Difference:
    bet = wager.bet
    cards = " ".join(bet.cards_of(seat.opening, deal.dealer.cards))
    met = "no line" if line is LOST else f"{line.name}, {line.odds}"
    what = f"{bet.name} with {cards} ({met}), on a stake of {format_amount(wager.stake)},"
    result = f"{bet.name} ({'no line' if line is LOST else line.name})"
    return payout_difference(bet.topic, result, what, wager.returned, paid, seat)


def _behind_difference(deal: Deal, seat: Seat, backer: Seat, told: WagerRecord, paid: Decimal) -> Difference:
    outcomes = " and ".join(wager_outcome(hand) for hand in backer.hands)
    staked = add(hand.stake for hand in backer.hands)
    what = f"a bet behind of {format_amount(backer.stake)}"
    if len(seat.hands) > 1 or seat.hands[0].doubled:
        what += (
            f", with {format_amount(staked)} in all at stake"
            if staked > backer.stake
            else " that did not follow"
        )
    wrong = payout_difference(
        "bets-behind", "a bet behind", f"{what}, on {outcomes},", on_hands(backer), paid, backer
    )
    return wrong._replace(setting="bet_behind")


def _time_out_difference(rules: Rules, seat: int, place: int, hand: Hand) -> Iterator[Difference]:
    made = hand.actions[-1]
    before = hand.cards[:-1] if made in (HIT, DOUBLE) else hand.cards
    due = timed_out_action(rules, total(before))
    if made != due:
        on = (
            f"on {total(before)} ({' '.join(before)})"
            if made != SPLIT
            else f"a pair, to make {described(hand)}"
        )
        text = f"the time ran out and the table chose to {made} {on}"
        text += ", but a time-out never splits" if made == SPLIT else f", but it had to {due}"
        cause = f"a time-out that chose to {made}"
        yield Difference(
            "decision", TIME_OUT, cause, text, due, made, seat, place, setting="timeout_decision"
        )


def compare_other_refunds(rules: Rules, seat: SeatRecord) -> tuple[list[Difference], Reason | None]:
    """In a void round, of the side bets and bets behind that these rules cover."""
    found: list[Difference] = []
    doubt = None
    for told in seat.side_bets if rules.side_bets else ():
        bet = rules.side_bet(told.name)
        if told.returned == told.stake or not (told.stake or told.returned):
            continue
        if bet is None:
            doubt = UNKNOWN_SIDE_BET(name=repr(told.name[:60]))
        elif told.returned is None:
            doubt = NO_RETURN(wager=f"the side bet {bet.name}")
        else:
            wrong = refund_difference(told.stake, told.returned, seat.seat, told.currency or seat.currency)
            wrong = wrong._replace(topic=bet.topic, text=f"for {bet.name}, {wrong.text}")
            found.append(_about(wrong, bet.name, told, seat.side_bets))
    for told in seat.behind if rules.bet_behind != "unchecked" else ():
        owed = [(refunds_behind(rules, seat, told), told.returned)]
        owed += [([told.insurance.stake], told.insurance.returned)] if told.insurance else []
        for stakes, back in owed:
            if back is None and stakes[0]:
                doubt = NO_RETURN(wager="a bet behind")
            elif back is not None and back not in stakes:
                wrong = refund_difference(stakes[0], back, seat.seat, told.currency or seat.currency)
                wrong = wrong._replace(topic="bets-behind", text=f"for a bet behind, {wrong.text}")
                found.append(_about(wrong, BET_BEHIND, told, seat.behind))
    return found, doubt


def refunds_behind(rules: Rules, seat: SeatRecord, told: WagerRecord) -> list[Decimal]:
    """What the backer may have had on the hands of a void round, the least first."""
    doubled = doubled_hands(seat.stake, [(hand.stake, hand.actions) for hand in seat.hands])
    choices: list[tuple[str, ...]] = [FOLLOWS_ALL]
    if rules.bet_behind == "chooses":
        choices = [(), (DOUBLE,), (SPLIT,), FOLLOWS_ALL] if told.follows is None else [told.follows]
    return [staked_behind(told.stake, follows, doubled) for follows in choices]
