"""The order of a round, from the first card to the last payment.

At every point the engine works out what is due and a `Party` says what happened. A party that plays by
the rules only ever does what is due. One that replays a log can note a difference and carry on, so the
rest of a faulty round is still judged and its draw order is still known.
"""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from operator import itemgetter
from typing import NoReturn, Protocol

from .cards import POINTS, Card, best_total
from .decisions import (
    EARLY_SURRENDER_OFFER,
    EVEN_MONEY_OFFER,
    PEEK,
    dealer_must_draw,
    offers,
    peeks,
    timed_out_action,
)
from .errors import InputError
from .hands import (
    CASH_OUT,
    DECLINE,
    DOUBLE,
    EVEN_MONEY,
    GIVEN_UP,
    HIT,
    SPLIT,
    STAND,
    TIME_OUT,
    Backing,
    Hand,
    Seat,
    SideWager,
)
from .money import EXACT
from .payouts import amounts, settle, settle_behind, settle_side_bets
from .settings import Rules
from .side_bets import DEALER

_by_seat = itemgetter(0)

AnyBet = tuple[int, Decimal, str | None, Sequence[tuple[str, Decimal]], Sequence[Backing], str | None]
"""A `Bet`, or a plain tuple of its fields, which a long audit builds faster."""


class Party(Protocol):
    def seat_cards(self, seat: int, serial: int) -> Callable[[], Card]:
        """Where the cards for one hand come from."""

    def dealer_cards(self, hole_first: bool) -> Callable[[], Card]: ...

    def insures(self, seat: Seat) -> bool: ...

    def decide(self, seat: Seat, hand: Hand, offered: tuple[str, ...]) -> str | None:
        """The hand's next action, or None when it takes no more. Also called when nothing is offered.

        The offers of even money and of early surrender come here too, and take the action or `DECLINE`.
        """

    def dealer_draws(self, dealer: Hand, due: bool, topic: str) -> bool:
        """Whether the dealer takes a card, given whether the rule named by `topic` asks for one."""


class Deal:
    """One round. `play` runs it to the end, and the attributes then hold the outcome."""

    __slots__ = (
        "_other_wagers",
        "arose",
        "dealer",
        "drawn",
        "party",
        "rules",
        "seats",
        "settings_used",
        "spare",
    )

    def __init__(
        self,
        rules: Rules,
        bets: Iterable[AnyBet],
        party: Party,
        spare: dict[str | None, Decimal] | None = None,
    ) -> None:
        self.rules = rules
        self.party = party
        self.spare = spare
        """What each player has left to double, split and insure with. None means no limit."""
        self.seats: list[Seat] = []
        """In playing order."""
        self._other_wagers: list[tuple[Seat, Sequence[Backing]]] = []
        """The seats that have side bets or bets behind."""
        in_order = sorted(bets, key=_by_seat, reverse=rules.seat_order == "descending")
        for number, stake, player, side_bets, behind, currency in in_order:
            seat = Seat(number, stake, player, Hand(party.seat_cards(number, 0), stake), currency)
            self.seats.append(seat)
            if side_bets or behind:
                seat.side_bets = [
                    SideWager(rules.side_bet(name) or _unknown(name), bet) for name, bet in side_bets
                ]
                self._other_wagers.append((seat, behind))
        self.dealer = Hand(party.dealer_cards(rules.hole_card == "first"))
        """Up card first, then the hole card and the draws."""
        self.drawn: list[Card] = []
        """Every card, in the order it left the shoe."""
        self.arose = {"deal", "card-values", "dealer-turn"}
        """The topics whose situation came up."""
        self.settings_used: set[str] = set()
        """The settings that the cards and money depended on."""

    def play(self) -> None:
        for step in self._steps():
            step(self)

    @classmethod
    def play_all(cls, deals: Sequence["Deal"]) -> None:
        """Play rounds whose parties share nothing. A step at a time for all of them is faster."""
        for step in cls._steps():
            for deal in deals:
                step(deal)

    @classmethod
    def _steps(cls) -> tuple[Callable[["Deal"], None], ...]:
        return cls._deal_opening_cards, cls._insure_and_peek, cls._play_seats, cls._play_dealer, cls._settle

    def _insure_and_peek(self) -> None:
        up = POINTS[self.dealer.cards[0]]
        if up == 1:
            self._offer_insurance()
        if up == 1 or up == 10:
            self._peek(up)

    def _play_seats(self) -> None:
        for seat in self.seats:
            for hand in seat.hands:  # grows as hands are split
                self._play_hand(seat, hand)

    def _settle(self) -> None:
        settle(self.rules, self.seats, self.dealer, self.arose, self.settings_used)
        for seat, behind in self._other_wagers:
            self._settle_other_wagers(seat, behind)

    def _settle_other_wagers(self, seat: Seat, behind: Sequence[Backing]) -> None:
        rules, dealer, settings_used = self.rules, self.dealer, self.settings_used
        settle_side_bets(rules, seat, dealer, self.arose, settings_used)
        if behind:
            self.arose.add("bets-behind")
            settings_used.add("bet_behind")
            seat.backers = [
                (each, settle_behind(rules, seat, each, dealer, settings_used)) for each in behind
            ]

    def _give(self, hands: Iterable[Hand]) -> None:
        """A card to each in turn."""
        drawn = self.drawn
        for hand in hands:
            card = hand._draw()
            drawn.append(card)
            hand.cards.append(card)
            points = POINTS[card]
            hand.total = hand.low = hand.low + points
            if points == 1 or hand.has_ace:
                hand.has_ace = True
                hand.total = best_total(hand.low, True)
                self.arose.add("ace")

    def _deal_opening_cards(self) -> None:
        dealer, hole_card = self.dealer, self.rules.hole_card
        hands = [seat.hands[0] for seat in self.seats]
        self._give([*hands, dealer, *hands] if hole_card == "none" else [*hands, dealer] * 2)
        for hand in hands:
            if hand.total == 21:
                hand.blackjack = True
                self.arose.add("blackjack")
        for seat, _ in self._other_wagers:
            seat.opening = tuple(seat.hands[0].cards)
        dealer.blackjack = dealer.total == 21
        if hole_card == "first":
            dealer.cards.reverse()
        if len(hands) > 1:
            self.arose.add("seat-order")
            if self.rules.seats_per_player > 1:
                players = [seat.player for seat in self.seats if seat.player is not None]
                if len(set(players)) < len(players) or self.rules.seats_per_player >= self.rules.seats:
                    self.arose.add("several-hands")

    def _offer_insurance(self) -> None:
        self.arose.add("insurance-offer")
        self.settings_used.add("insurance")
        for seat in self.seats:
            if self.rules.even_money and seat.hands[0].blackjack:
                self.arose.add(EVEN_MONEY)
                self.settings_used.add("even_money")
                self._takes(seat, EVEN_MONEY_OFFER)
                continue
            due = amounts(self.rules, seat.stake, seat.currency)
            seat.insurance_offered = self.rules.insurance and self._covers(seat, due.insurance_stake)
            if seat.insurance_offered and self.party.insures(seat):
                seat.insured = self._charge(seat, due.insurance_stake)
                self.arose.add("insurance-cost")
                self.settings_used.update(due.rounded.get("insurance-cost", ()))

    def _takes(self, seat: Seat, offer: tuple[str, str]) -> bool:
        """A turn before play, which ends the hand unless it is declined."""
        hand = seat.hands[0]
        if self.party.decide(seat, hand, offer) == DECLINE:
            return False
        hand.actions.append(offer[0])
        hand.closed_by = offer[0]
        return True

    def _peek(self, up: int) -> None:
        rules = self.rules
        if rules.surrender == "early" and rules.hole_card != "none" and peeks(rules, up):
            self.settings_used.add("peek")
            for seat in self.seats:
                hand = seat.hands[0]
                hand.declined_surrender = not (hand.blackjack or self._takes(seat, EARLY_SURRENDER_OFFER))
        if not self.dealer.blackjack:
            return
        self.settings_used.add("peek")
        if peeks(rules, up):
            self.arose.add("peek")
            for seat in self.seats:
                seat.hands[0].closed_by = seat.hands[0].closed_by or PEEK

    def _covers(self, seat: Seat, amount: Decimal) -> bool:
        return self.spare is None or self.spare[seat.player] >= amount

    def _charge(self, seat: Seat, amount: Decimal) -> Decimal:
        if self.spare is not None:
            self.spare[seat.player] = EXACT.subtract(self.spare[seat.player], amount)
        return amount

    def _play_hand(self, seat: Seat, hand: Hand) -> None:
        rules, decide = self.rules, self.party.decide
        if len(hand.cards) == 1:
            self._complete_half(hand)
        while True:
            offered = offers(rules, seat, hand)
            if self.spare is not None and not self._covers(seat, seat.stake):
                offered = tuple(action for action in offered if action not in (DOUBLE, SPLIT))
                offered = () if offered == (STAND,) else offered
            action = decide(seat, hand, offered)
            if action is None:
                return
            hand.actions.append(action)
            if action == STAND:
                hand.closed_by = STAND
                self.arose.add(STAND)
                return
            if action == HIT:
                self.arose.add(HIT)
                self._give((hand,))
                hand.blackjack = False
                if hand.total == 21:
                    self.settings_used.add("stand_on_21")
            elif action == DOUBLE:
                self._double(seat, hand)
            elif action == SPLIT:
                self._split(seat, hand)
            elif action == TIME_OUT:
                hand.actions.pop()
                hand.timed_out, decide = True, self._decide_for_player
                self.arose.add(TIME_OUT)
                self.settings_used.add("timeout_decision")
            else:
                hand.closed_by = action
                hand.blackjack &= action != CASH_OUT
            if len(hand.cards) == rules.max_cards and hand.total <= 21:
                self.arose.add("card-cap")
                self.settings_used.update(("max_cards", "at_max_cards"))

    def _decide_for_player(self, seat: Seat, hand: Hand, offered: tuple[str, ...]) -> str | None:
        return timed_out_action(self.rules, hand.total) if offered else None

    def _double(self, seat: Seat, hand: Hand) -> None:
        self.arose.add(DOUBLE)
        if hand.from_split:
            self.settings_used.add("double_after_split")
        if len(hand.cards) > 2:
            self.settings_used.add("double_after_hit")
        self._charge(seat, seat.stake)
        hand.stake = amounts(self.rules, seat.stake).doubled_stake
        hand.doubled, hand.closed_by, hand.blackjack = True, DOUBLE, False
        self._give((hand,))

    def _split(self, seat: Seat, hand: Hand) -> None:
        rules, hands = self.rules, seat.hands
        self.arose.update(("split-pair", "split-hands"))
        if hand.cards[0][0] != hand.cards[1][0]:
            self.settings_used.add("split_by")
        if hand.from_split:
            self.settings_used.update(("max_hands", "resplit_plays"))
        other = Hand(
            self.party.seat_cards(seat.number, len(hands)), self._charge(seat, seat.stake), len(hands)
        )
        # `hand` is the half that plays on, and `other` the one that waits.
        second_plays = rules.split_plays == "second"
        other.cards.append(hand.cards.pop(0 if second_plays else 1))
        hands.insert(len(hands) if rules.resplit_plays == "last" else hands.index(hand) + 1, other)
        for half in (hand, other):
            half.from_split = True
            half.low = POINTS[half.cards[0]]
            half.has_ace = half.low == 1
            half.total = best_total(half.low, half.has_ace)
        if rules.split_deal == "both-first":
            for half in (other, hand) if second_plays else (hand, other):
                self._complete_half(half)
        else:
            self._complete_half(hand)

    def _complete_half(self, hand: Hand) -> None:
        self._give((hand,))
        hand.blackjack = hand.total == 21 and self.rules.split_21_is_blackjack
        first, second = (POINTS[card] for card in hand.cards)
        if first == 1:
            self.arose.update(("split-aces", "double-split-aces"))
        if first == second:
            self.arose.add("resplit-aces" if first == 1 else "resplit")

    def _play_dealer(self) -> None:
        rules, dealer = self.rules, self.dealer
        if rules.hole_card == "none":
            self._give((dealer,))
            dealer.blackjack = dealer.total == 21
        waited_on = self._a_wager_waits()
        while True:
            total = dealer.total
            due = dealer_must_draw(rules, dealer)
            topic = "dealer-draw" if due else "dealer-stand"
            if waited_on:
                if total <= 21 and not dealer.blackjack:
                    self.arose.add(topic)
            elif due:
                self.settings_used.add("dealer_draws")
                due = self._draws_for_no_hand()
                if not due or len(dealer.cards) == 2:
                    topic = "dealer-turn"
            if not self.party.dealer_draws(dealer, due, topic):
                return
            self._give((dealer,))
            dealer.blackjack = False

    def _a_wager_waits(self) -> bool:
        for seat in self.seats:
            for hand in seat.hands:
                if hand.total <= 21 and not hand.blackjack and hand.closed_by not in GIVEN_UP:
                    return True
        return any(wager.bet.cards == DEALER for seat, _ in self._other_wagers for wager in seat.side_bets)

    def _draws_for_no_hand(self) -> bool:
        if self.rules.dealer_draws == "after-busts":
            return not all(hand.blackjack for seat in self.seats for hand in seat.hands)
        return self.rules.dealer_draws == "always"


def _unknown(name: str) -> NoReturn:
    raise InputError(f"this game has no side bet {name[:60]!r}")
