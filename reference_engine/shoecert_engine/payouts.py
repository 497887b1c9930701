"""What each wager is due."""

from copy import copy
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from .cards import POINTS, total
from .hands import CASH_OUT, DOUBLE, EVEN_MONEY, FOLLOWS_ALL, SPLIT, SURRENDER, Backing, Hand, Seat
from .money import EXACT, ZERO, Ratio, round_to_unit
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


def amounts(rules: Rules, stake: Decimal, currency: str | None = None) -> Amounts:
    if currency:
        rules = rules.in_currency(currency)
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
    premium, half = pay(whole / 2, "insurance-cost"), EXACT.divide(stake, 2)
    if (smallest := rules.smallest_amount) and not EXACT.remainder(stake, smallest):
        # A returned stake is not rounded to the payout unit, but half a yen cannot be paid.
        half = round_to_unit(whole / 2, smallest, rules.rounding)
    return Amounts(
        win=EXACT.add(stake, pay(whole, "win", "dealer-bust", "split-21", "card-cap")),
        blackjack=EXACT.add(stake, pay(whole * rules.blackjack_pays.fraction, "blackjack-pays")),
        surrender=half,
        doubled_stake=EXACT.multiply(stake, 2),
        insurance_stake=premium,
        insurance_win=EXACT.add(
            premium, pay(Fraction(premium) * rules.insurance_pays.fraction, "insurance-win")
        ),
        rounded=rounded,
    )


def paid_at(rules: Rules, stake: Decimal, odds: Ratio) -> tuple[Decimal, bool]:
    """What a side bet returns at these odds, and whether the winnings were rounded."""
    known: dict[object, tuple[Decimal, bool]] = rules._amounts
    found = known.get((stake, odds))
    if found is None:
        if len(known) >= _STAKES_KEPT:
            known.clear()
        exact = Fraction(stake) * odds.fraction
        won = round_to_unit(exact, rules.payout_unit, rules.rounding)
        found = known[stake, odds] = EXACT.add(stake, won), won != exact
    return found


def settle(rules: Rules, seats: list[Seat], dealer: Hand, arose: set[str], settings_used: set[str]) -> None:
    """Fill in what every hand and insurance bet gets back."""
    if dealer.blackjack:
        for seat in seats:
            _settle_against_blackjack(rules, seat, arose, settings_used)
        return
    dealer_total = dealer.total
    cap = 0 if rules.at_max_cards == "stand" else rules.max_cards
    for seat in seats:
        if seat.insured is not None:
            arose.add("insurance-lose")
        for hand in seat.hands:
            total = hand.total
            if total > 21:
                result = "bust"
            elif hand.closed_by in _SETTLED_EARLY:
                result = _settle_early(rules, seat, hand)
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
                due = amounts(rules, hand.stake, seat.currency)
                hand.returned = due.blackjack if hand.blackjack else due.win
                if result in due.rounded:
                    settings_used.update(due.rounded[result])
                if total == 21 and hand.from_split and len(hand.cards) == 2:
                    result = "split-21"
                    arose.add(result)
                    settings_used.add("split_21_is_blackjack")
            hand.result = result


_WINS = frozenset({"win", "dealer-bust", "blackjack-pays", "card-cap"})
_SETTLED_EARLY = frozenset({SURRENDER, EVEN_MONEY, CASH_OUT})


def _settle_early(rules: Rules, seat: Seat, hand: Hand) -> str:
    """The decision that ended the hand is also its result. No rule says what a cash-out returns."""
    due = amounts(rules, hand.stake, seat.currency)
    hand.returned = {SURRENDER: due.surrender, EVEN_MONEY: due.doubled_stake}.get(hand.closed_by, ZERO)
    return hand.closed_by


def _settle_against_blackjack(rules: Rules, seat: Seat, arose: set[str], settings_used: set[str]) -> None:
    if seat.insured is not None:
        due = amounts(rules, seat.stake, seat.currency)
        seat.insurance_returned = due.insurance_win
        arose.add("insurance-win")
        settings_used.update(due.rounded.get("insurance-win", ()))
    opening_stake_lost = False
    for hand in seat.hands:
        if hand.total == 21 and not hand.blackjack:
            settings_used.add("dealer_blackjack_beats_21")
        if hand.total > 21:
            hand.result = "bust"
        elif hand.closed_by in _SETTLED_EARLY and (hand.closed_by != SURRENDER or rules.surrender == "early"):
            hand.result = _settle_early(rules, seat, hand)
        elif rules.at_max_cards == "win-always" and 0 < rules.max_cards <= len(hand.cards):
            hand.result, hand.returned = "card-cap", amounts(rules, hand.stake, seat.currency).win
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


def settle_side_bets(
    rules: Rules, seat: Seat, dealer: Hand, arose: set[str], settings_used: set[str]
) -> None:
    opening = seat.opening
    blackjack = POINTS[opening[0]] + POINTS[opening[1]] == 11 and total(opening) == 21
    for wager in seat.side_bets:
        bet = wager.bet
        line = wager.line = bet.line_on(bet.cards_of(opening, dealer.cards), blackjack, dealer.blackjack)
        arose.add(bet.topic)
        if line and line.pays:
            wager.returned, rounded = paid_at(rules.in_currency(seat.currency), wager.stake, line.pays)
            if rounded:
                settings_used.update(("payout_unit", "rounding"))


def settle_behind(rules: Rules, seat: Seat, backing: Backing, dealer: Hand, settings_used: set[str]) -> Seat:
    """The backer's stakes on the seat's hands, settled as a seat's own are."""
    follows = backing.follows if rules.bet_behind == "chooses" else FOLLOWS_ALL
    due = amounts(rules, backing.stake, backing.currency)
    hands = [copy(hand) for hand in (seat.hands if SPLIT in follows else seat.hands[:1])]
    for hand in hands:
        hand.stake = due.doubled_stake if hand.doubled and DOUBLE in follows else backing.stake
        hand.returned = ZERO
    backer = Seat(seat.number, backing.stake, backing.player, hands[0], backing.currency)
    backer.hands = hands
    backer.insurance_offered = rules.insurance and POINTS[dealer.cards[0]] == 1
    if backer.insurance_offered and backing.insures:
        backer.insured = due.insurance_stake
    settle(rules, [backer], dealer, set(), settings_used)
    return backer
