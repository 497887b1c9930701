"""What each wager is due."""

from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from .hands import SURRENDER, Hand, Seat
from .money import EXACT, ZERO, round_to_unit
from .settings import Rules

_STAKES_KEPT = 10_000


class Amounts(NamedTuple):
    """All the sums that one stake can lead to. Returns include the stake."""

    win: Decimal
    blackjack: Decimal
    surrender: Decimal
    doubled_stake: Decimal
    insurance_stake: Decimal
    insurance_win: Decimal
    rounded: dict[str, tuple[str, ...]]
    """By topic, the rounding settings that its sum depends on."""


def amounts(rules: Rules, stake: Decimal) -> Amounts:
    known: dict[Decimal, Amounts] = rules._amounts
    found = known.get(stake)
    if found is None:
        if len(known) >= _STAKES_KEPT:
            known.clear()
        found = known[stake] = _work_out(rules, stake)
    return found


def _work_out(rules: Rules, stake: Decimal) -> Amounts:
    rounded: dict[str, tuple[str, ...]] = {}

    def pay(exact: Fraction, *topics: str) -> Decimal:
        paid = round_to_unit(exact, rules.payout_unit, rules.rounding)
        if paid != exact:
            rounded.update(dict.fromkeys(topics, ("payout_unit", "rounding")))
        elif exact.denominator > 1:
            rounded.update(dict.fromkeys(topics, ("payout_unit",)))
        return paid

    whole = Fraction(stake)
    premium = pay(whole / 2, "insurance-cost")
    return Amounts(
        win=EXACT.add(stake, pay(whole, "win", "dealer-bust", "split-21", "card-cap")),
        blackjack=EXACT.add(stake, pay(whole * rules.blackjack_pays.fraction, "blackjack-pays")),
        surrender=EXACT.divide(stake, 2),
        doubled_stake=EXACT.multiply(stake, 2),
        insurance_stake=premium,
        insurance_win=EXACT.add(
            premium, pay(Fraction(premium) * rules.insurance_pays.fraction, "insurance-win")
        ),
        rounded=rounded,
    )


def settle(rules: Rules, seats: list[Seat], dealer: Hand, arose: set[str], settings_used: set[str]) -> None:
    """Fill in what every hand and insurance bet gets back."""
    if dealer.blackjack:
        for seat in seats:
            _settle_against_blackjack(rules, seat, arose, settings_used)
        return
    dealer_total = dealer.total
    cap = rules.max_cards if rules.at_max_cards == "win" else 0
    for seat in seats:
        if seat.insured is not None:
            arose.add("insurance-lose")
        for hand in seat.hands:
            total = hand.total
            if total > 21:
                result = "bust"
            elif hand.closed_by == SURRENDER:
                result = "surrender"
                hand.returned = amounts(rules, hand.stake).surrender
            elif hand.blackjack:
                result = "blackjack-pays"
            elif cap and len(hand.cards) >= cap:
                result = "card-cap"
            elif dealer_total > 21:
                result = "dealer-bust"
            elif total > dealer_total:
                result = "win"
            elif total == dealer_total:
                result = "push"
                hand.returned = hand.stake
            else:
                result = "lose"
            arose.add(result)
            if result in _WINS:
                due = amounts(rules, hand.stake)
                hand.returned = due.blackjack if hand.blackjack else due.win
                if result in due.rounded:
                    settings_used.update(due.rounded[result])
                if total == 21 and hand.from_split and len(hand.cards) == 2:
                    result = "split-21"
                    arose.add(result)
                    settings_used.add("split_21_is_blackjack")
            hand.result = result


_WINS = frozenset({"win", "dealer-bust", "blackjack-pays", "card-cap"})


def _settle_against_blackjack(rules: Rules, seat: Seat, arose: set[str], settings_used: set[str]) -> None:
    if seat.insured is not None:
        due = amounts(rules, seat.stake)
        seat.insurance_returned = due.insurance_win
        arose.add("insurance-win")
        settings_used.update(due.rounded.get("insurance-win", ()))
    opening_stake_lost = False
    for hand in seat.hands:
        if hand.total == 21 and not hand.blackjack:
            settings_used.add("dealer_blackjack_beats_21")
        if hand.total > 21:
            hand.result = "bust"
        elif hand.blackjack or (hand.total == 21 and not rules.dealer_blackjack_beats_21):
            hand.result, hand.returned = "push", hand.stake
        else:
            hand.result = "dealer-blackjack"
            if hand.doubled or hand.from_split:
                settings_used.add("dealer_blackjack_takes")
            if rules.dealer_blackjack_takes == "original":
                hand.returned = EXACT.subtract(hand.stake, ZERO if opening_stake_lost else seat.stake)
                opening_stake_lost = True
        arose.add(hand.result)
