"""Compares each logged wager with what the engine says was due."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from shoecert.judge.difference import Difference
from shoecert_drivers.logs.records import SeatRecord, WagerRecord
from shoecert_engine.cards import total
from shoecert_engine.decisions import NO_INSURANCE
from shoecert_engine.hands import DOUBLE, EVEN_MONEY, SPLIT, SURRENDER, Hand, Seat
from shoecert_engine.money import EXACT, ZERO, add, format_amount, format_money
from shoecert_engine.sequence import Deal

from .logged_party import described

_RESULTS = {
    "blackjack-pays": "a winning blackjack",
    "dealer-blackjack": "a loss to the dealer's blackjack",
    "win": "a win",
    "lose": "a loss",
    "push": "a push",
    "bust": "a bust",
    "dealer-bust": "a win on a dealer bust",
    "split-21": "a split 21",
    "surrender": "a surrender",
    "card-cap": "a win at the card cap",
    "even-money": "even money",
    "cash-out": "a cash-out",
    "insurance-win": "winning insurance",
    "insurance-lose": "losing insurance",
    "split-hands": "a split seat",
}
_DECIDED_BY: dict[str | None, str] = {
    "blackjack-pays": "blackjack_pays",
    "insurance-win": "insurance_pays",
    "split-21": "split_21_is_blackjack",
    "card-cap": "at_max_cards",
    "surrender": "surrender",
    "even-money": "even_money",
}
"""The setting that decides what a result pays."""

_VOID = "a void round"
WRONG_REFUND = (f"{_VOID} overpaid", f"{_VOID} underpaid")
"""The causes of a void round that did not give its stakes back."""


def compare_wagers(deal: Deal, logged_seats: dict[int, SeatRecord]) -> list[Difference]:
    differences: list[Difference] = []
    for seat in deal.seats:
        logged = logged_seats[seat.number]
        if len(seat.hands) == 1 and logged.insurance is None and logged.returned is None:
            hand, told = seat.hands[0], logged.hands[0]
            offered = logged.insurance_offered
            offer_agrees = offered is None or offered == seat.insurance_offered
            if told.returned == hand.returned and told.stake == hand.stake and offer_agrees:
                continue
        differences += _compare_seat(deal, seat, logged)
    return differences


def returned_to(seat: SeatRecord) -> Decimal:
    """All that the table says came back on the main game."""
    if seat.returned is not None:
        return seat.returned
    parts = [hand.returned for hand in seat.hands] + ([seat.insurance.returned] if seat.insurance else [])
    return add(part or ZERO for part in parts)


def staked_by(seat: SeatRecord) -> Decimal:
    on_hands = add(hand.stake for hand in seat.hands) if seat.hands else seat.stake
    return add([on_hands, seat.insurance.stake if seat.insurance else ZERO])


def compare_balances(seat: SeatRecord) -> Iterator[Difference]:
    """The player's balance must move by what the table says that the seat won or lost."""
    if seat.wallet_net is None or any(bet.returned is None for bet in seat.side_bets):
        return
    back = add([returned_to(seat), *(bet.returned or ZERO for bet in seat.side_bets)])
    net = EXACT.subtract(back, add([staked_by(seat), *(bet.stake for bet in seat.side_bets)]))
    if net != seat.wallet_net:
        due, moved = (format_money(amount, seat.currency) for amount in (net, seat.wallet_net))
        yield Difference(
            "wallet",
            None,
            "a balance that did not move by the seat's result",
            f"the balance moved by {moved}, but the seat's result was {due}",
            format_amount(net),
            format_amount(seat.wallet_net),
            seat.seat,
            overpaid=EXACT.subtract(seat.wallet_net, net),
            under_any_rules=True,
            currency=seat.currency,
        )


def _staked_by_actions(seat: SeatRecord) -> Decimal:
    actions = [action for hand in seat.hands for action in hand.actions]
    hands = max(len(seat.hands), 1 + actions.count(SPLIT))
    return EXACT.multiply(seat.stake, hands + actions.count(DOUBLE))


def stakes_fit_actions(seat: SeatRecord) -> bool:
    """For a void round, which need not list its actions: a hand with none may have doubled."""
    doubled = EXACT.multiply(seat.stake, 2)
    unlisted = [h for h in seat.hands if h.stake == doubled and not h.actions and len(h.cards) in (0, 3)]
    most = EXACT.add(_staked_by_actions(seat), EXACT.multiply(seat.stake, len(unlisted)))
    return add(hand.stake for hand in seat.hands) <= most


def compare_refund(seat: SeatRecord) -> Iterator[Difference]:
    """In a void round every stake comes back."""
    wagers = [(hand.stake, hand.returned, number) for number, hand in enumerate(seat.hands, 1)]
    insurance = [(seat.insurance.stake, seat.insurance.returned, None)] if seat.insurance else []
    owed = [(stake, back, hand) for stake, back, hand in (*wagers, *insurance) if back not in (None, stake)]
    at_least = EXACT.add(_staked_by_actions(seat), seat.insurance.stake if seat.insurance else ZERO)
    whole = max(staked_by(seat), at_least)
    if not owed and returned_to(seat) != whole:
        owed = [(whole, returned_to(seat), None)]
    outside = [number for number, hand in enumerate(seat.hands, 1) if hand.outside_rules]
    for stake, back, hand in owed:
        if not (outside and hand in outside + [None] * (stake == whole)):
            yield refund_difference(stake, back or ZERO, seat.seat, seat.currency)._replace(hand=hand)


def refund_difference(stake: Decimal, back: Decimal, seat: int, currency: str | None) -> Difference:
    return _payout(None, _VOID, "a stake in a void round", stake, back, seat, currency)


def wager_outcome(hand: Hand) -> str:
    return _RESULTS[hand.result]


def is_paid(hand: Hand, due: Decimal, returned: Decimal) -> bool:
    """Half a stake that its currency cannot pay is due rounded. A table that keeps the fraction is right too."""
    return returned == due or (hand.result == SURRENDER and returned == EXACT.divide(hand.stake, 2))


def _compare_seat(deal: Deal, seat: Seat, logged: SeatRecord) -> list[Difference]:
    found = list(compare_insurance(deal, seat, logged.insurance, logged.insurance_offered))
    returns = _returns_due(deal, seat, logged)
    outside = any(told.outside_rules for told in logged.hands)
    for number, (hand, told, due) in enumerate(zip(seat.hands, logged.hands, returns, strict=True), 1):
        # The one stake that a blackjack takes from the seat may have come off the hand that is not judged.
        if told.outside_rules or (outside and hand.result == "dealer-blackjack" and _takes_one_stake(deal)):
            continue
        if told.stake != hand.stake:
            topic = "double" if hand.doubled else "split-hands" if hand.from_split else "deal"
            what = "a doubled hand" if hand.doubled else "a split hand" if hand.from_split else "the hand"
            found.append(_stake(topic, what, hand.stake, told.stake, seat)._replace(hand=number))
        if told.returned is None or is_paid(hand, due, told.returned):
            continue
        if not _paid(hand.stake, due, told.stake, told.returned):
            what = (
                f"{_RESULTS[hand.result]}, {_versus(hand, deal)} on a stake of {format_amount(hand.stake)},"
            )
            paid = payout_difference(hand.result, _RESULTS[hand.result], what, due, told.returned, seat)
            found.append(paid._replace(hand=number, setting=paid.setting or _against_blackjack(hand, deal)))
    explained = outside or any(difference.kind != "decision" or logged.insurance for difference in found)
    if logged.returned is not None and not explained and not _sum_is_paid(seat, logged.returned):
        topic = "split-hands" if len(seat.hands) > 1 else seat.hands[0].result
        topic = "insurance-win" if seat.insurance_returned else topic
        what = f"the seat as a whole, with {format_amount(seat.staked)} staked,"
        found.append(payout_difference(topic, _RESULTS[topic], what, seat.returned, logged.returned, seat))
    return found


def _sum_is_paid(seat: Seat, returned: Decimal) -> bool:
    due, paid = (EXACT.subtract(whole, seat.insurance_returned) for whole in (seat.returned, returned))
    return is_paid(seat.hands[0], due, paid)


def _takes_one_stake(deal: Deal) -> bool:
    return deal.rules.dealer_blackjack_takes == "original"


def _against_blackjack(hand: Hand, deal: Deal) -> str | None:
    """The setting, if any, that decides what this hand loses to the dealer's blackjack."""
    if not deal.dealer.blackjack or hand.blackjack or hand.total > 21:
        return None
    if hand.closed_by == SURRENDER:
        return "surrender"
    if hand.total == 21:
        return "dealer_blackjack_beats_21"
    return "dealer_blackjack_takes" if hand.doubled or hand.from_split else None


def _versus(hand: Hand, deal: Deal) -> str:
    if hand.result in ("blackjack-pays", EVEN_MONEY):
        return " ".join(hand.cards)
    if hand.result in ("bust", "surrender"):
        return described(hand)
    return f"{described(hand)} against {described(deal.dealer)}"


def _returns_due(deal: Deal, seat: Seat, logged: SeatRecord) -> list[Decimal]:
    due = [hand.returned for hand in seat.hands]
    if _takes_one_stake(deal):
        # The rules take one opening stake from the seat, and do not say from which of its hands.
        losers = [place for place, hand in enumerate(seat.hands) if hand.result == "dealer-blackjack"]
        for charged in losers[1:]:
            other = list(due)
            other[losers[0]] = seat.hands[losers[0]].stake
            other[charged] = EXACT.subtract(seat.hands[charged].stake, seat.stake)
            if other == [hand.returned for hand in logged.hands]:
                return other
    return due


def compare_insurance(
    deal: Deal, seat: Seat, told: WagerRecord | None, offered: bool | None
) -> Iterator[Difference]:
    """Of a seat, or of a backer."""
    up = deal.dealer.cards[0]
    if not seat.insurance_offered:
        # A log may count the offer of even money as one of insurance.
        in_its_place = deal.rules.even_money and up[0] == "A" and _was_dealt_blackjack(seat)
        if told or (offered and not in_its_place):
            did = "sold" if told else "offered"
            why, cause, setting = "it is offered under an ace only", "insurance with no ace up", None
            if not deal.rules.insurance:
                _, why, setting = NO_INSURANCE
                cause = "insurance in a game that has none"
            elif in_its_place:
                why, cause = (
                    "a blackjack is offered even money in its place",
                    "insurance in place of even money",
                )
                setting = "even_money"
            text = f"insurance was {did} with {up} up, but {why}"
            yield Difference(
                "decision", "insurance-offer", cause, text, "not offered", did, seat.number, setting=setting
            )
        return
    if offered is False:
        text = f"insurance was not offered with {up} up, but every seat is due the offer"
        cause = "insurance not offered under an ace"
        offer = ("offered", "not offered")
        yield Difference("decision", "insurance-offer", cause, text, *offer, seat.number, setting="insurance")
    if told is None or seat.insured is None:
        return
    if told.stake != seat.insured:
        what = f"insurance on a stake of {format_amount(seat.stake)}"
        yield _stake("insurance-cost", what, seat.insured, told.stake, seat)._replace(
            cause="insurance charged wrongly"
        )
    due = seat.insurance_returned
    if told.returned is not None and not _paid(seat.insured, due, told.stake, told.returned):
        topic = "insurance-win" if deal.dealer.blackjack else "insurance-lose"
        what = f"{_RESULTS[topic]} of {format_amount(seat.insured)}"
        yield payout_difference(topic, _RESULTS[topic], what, due, told.returned, seat)


def _was_dealt_blackjack(seat: Seat) -> bool:
    return len(seat.hands) == 1 and total(seat.hands[0].cards[:2]) == 21


def _paid(due_stake: Decimal, due: Decimal, stake: Decimal, returned: Decimal) -> bool:
    """A return in proportion to a wrong stake is that one fault, not a second."""
    if returned == due or stake == due_stake:
        return returned == due
    return Fraction(returned) * Fraction(due_stake) == Fraction(due) * Fraction(stake)


def _stake(topic: str, what: str, due: Decimal, charged: Decimal, seat: Seat) -> Difference:
    currency, values = seat.currency, (format_amount(due), format_amount(charged))
    text = f"{what} was charged {format_money(charged, currency)}, but {format_money(due, currency)} was due"
    return Difference(
        "stake", topic, f"{what} charged wrongly", text, *values, seat.number, currency=currency
    )


def payout_difference(
    topic: str, result: str, what: str, due: Decimal, paid: Decimal, seat: Seat
) -> Difference:
    return _payout(topic, result, what, due, paid, seat.number, seat.currency)


def _payout(
    topic: str | None, result: str, what: str, due: Decimal, paid: Decimal, seat: int, currency: str | None
) -> Difference:
    expected, observed = format_amount(due), format_amount(paid)
    text = f"{what} returned {format_money(paid, currency)}, but {format_money(due, currency)} was due"
    cause = f"{result} {'overpaid' if paid > due else 'underpaid'}"
    overpaid, setting = EXACT.subtract(paid, due), _DECIDED_BY.get(topic)
    return Difference(
        "payout",
        topic,
        cause,
        text,
        expected,
        observed,
        seat,
        None,
        overpaid,
        setting=setting,
        currency=currency,
    )
