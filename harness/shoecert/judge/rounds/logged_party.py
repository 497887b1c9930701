"""Feeds a logged round to the engine, noting each step that was not due."""

from collections.abc import Callable, Sequence

from shoecert.judge.difference import Difference
from shoecert_drivers.logs.records import HandRecord, SeatRecord, WagerRecord
from shoecert_engine.cards import POINTS, Card, total
from shoecert_engine.decisions import PEEK, refusal
from shoecert_engine.hands import CASH_OUT, DECLINE, EVEN_MONEY, FOLLOWS_ALL, STAND, Backing, Hand, Seat
from shoecert_engine.sequence import AnyBet, Deal
from shoecert_engine.settings import Rules

from .shape import split_history


def described(hand: Hand) -> str:
    worth = "blackjack" if hand.blackjack else f"{'soft ' if hand.soft else ''}{hand.total}"
    return f"{worth} ({' '.join(hand.cards)})"


def total_of(cards: Sequence[Card]) -> tuple[int, bool]:
    """The total, and whether it is soft."""
    best = total(cards)
    return best, best != sum(POINTS[card] for card in cards)


def judged_side_bets(rules: Rules, seat: SeatRecord) -> list[WagerRecord]:
    return [bet for bet in seat.side_bets if bet.stake and rules.side_bet(bet.name)]


def judged_behind(seat: SeatRecord) -> list[WagerRecord]:
    return [bet for bet in seat.behind if bet.stake]


def bet_of(rules: Rules, seat: SeatRecord) -> AnyBet:
    """With its `judged_side_bets`, and with its `judged_behind` where these rules cover those."""
    side_bets = [(bet.name, bet.stake) for bet in seat.side_bets if bet.stake and rules.side_bet(bet.name)]
    behind = _backings(seat) if seat.behind and rules.bet_behind != "unchecked" else ()
    return seat.seat, seat.stake, seat.player, side_bets, behind, seat.currency


def _backings(seat: SeatRecord) -> list[Backing]:
    return [
        Backing(
            bet.stake,
            FOLLOWS_ALL if bet.follows is None else bet.follows,
            bet.insurance is not None,
            bet.player,
            bet.currency or seat.currency,
        )
        for bet in judged_behind(seat)
    ]


class LoggedParty:
    __slots__ = ("dealer", "dealer_log", "differences", "hands", "overdrew_from", "rules", "seats", "splits")
    dealer: Hand

    def __init__(self, rules: Rules, seats: dict[int, SeatRecord], dealer_log: list[Card]) -> None:
        self.rules = rules
        self.seats = seats
        self.dealer_log = dealer_log
        self.hands: dict[int, list[HandRecord]] = {}
        """Each seat's logged hands, in the order they were made."""
        self.splits: dict[int, list[list[Card]]] = {}
        self.differences: list[Difference] = []
        self.overdrew_from = 0
        """How many cards the dealer held on drawing one that was not due."""

    def new_deal(self) -> Deal:
        """The engine's round on the logged bets, not yet played."""
        bets = [
            bet_of(self.rules, s)
            if s.side_bets or s.behind
            else (s.seat, s.stake, s.player, (), (), s.currency)
            for s in self.seats.values()
        ]
        deal = Deal(self.rules, bets, self)
        self.dealer = deal.dealer
        return deal

    def seat_cards(self, seat: int, serial: int) -> Callable[[], Card]:
        logged = self.seats[seat]
        if len(logged.hands) == 1:
            self.hands[seat] = logged.hands
            return iter(logged.hands[0].cards).__next__
        if serial == 0:
            history = split_history(logged, self.rules, [hand.cards for hand in logged.hands])
            self.hands[seat] = [logged.hands[place] for place, _ in history]
            self.splits[seat] = [cards for _, cards in history]
        return iter(self.splits[seat][serial]).__next__

    def dealer_cards(self, hole_first: bool) -> Callable[[], Card]:
        cards = self.dealer_log
        return iter([cards[1], cards[0], *cards[2:]] if hole_first else cards).__next__

    def insures(self, seat: Seat) -> bool:
        return self.seats[seat.number].insurance is not None

    def decide(self, seat: Seat, hand: Hand, offered: tuple[str, ...]) -> str | None:
        actions = self.hands[seat.number][hand.serial].actions
        taken = len(hand.actions)
        if taken == len(actions):
            if not offered:
                return None
            if DECLINE in offered:
                return DECLINE
            if not taken and not hand.from_split and self._dealer_has_blackjack():
                self._note_never_asked(seat, hand)
            return STAND
        action = actions[taken]
        if action in offered:
            return action
        if DECLINE in offered:
            return DECLINE
        if action == STAND and (hand.closed_by != PEEK or hand.blackjack):
            return None
        if action == CASH_OUT:
            return action
        self._note_refused(seat, hand, action)
        return action

    def dealer_draws(self, dealer: Hand, due: bool, topic: str) -> bool:
        drew = len(dealer.cards) < len(self.dealer_log)
        if drew != due and not self.overdrew_from:
            self._note_dealer(dealer, drew, topic)
        return drew

    def _dealer_has_blackjack(self) -> bool:
        """By the log, since with no hole card the dealer's second card is still to come."""
        return {POINTS[self.dealer_log[0]], POINTS[self.dealer_log[1]]} == {1, 10}

    def _peek_noted(self) -> bool:
        return any(difference.topic == PEEK for difference in self.differences)

    def _note_never_asked(self, seat: Seat, hand: Hand) -> None:
        if not self._peek_noted():
            text = (
                f"{described(hand)} was never asked to play against the dealer's blackjack, "
                f"but with {self.dealer.cards[0]} up there is no peek and a decision was due"
            )
            cause = "a round ended by a peek that the rules do not have"
            self.differences.append(
                Difference(
                    "decision", PEEK, cause, text, "a decision", "none", seat.number, 1, setting="peek"
                )
            )

    def _note_refused(self, seat: Seat, hand: Hand, action: str) -> None:
        refused = refusal(self.rules, seat, hand, action)
        assert refused is not None
        where = (seat.number, seat.hands.index(hand) + 1)
        if self.dealer.blackjack and self._peek_noted():
            return
        if any((seen.seat, seen.hand, seen.topic) == (*where, refused.topic) for seen in self.differences):
            return
        doing = "take even money" if action == EVEN_MONEY else action
        text = f"the table let {described(hand)} {doing}, but {refused.reason}"
        cause = (
            "play went on after the peek"
            if refused.topic == PEEK
            else f"{action} allowed, but {refused.reason}"
        )
        self.differences.append(
            Difference(
                "decision",
                refused.topic,
                cause,
                text,
                f"no {action}",
                action,
                *where,
                setting=refused.setting,
            )
        )

    def _note_dealer(self, dealer: Hand, drew: bool, topic: str) -> None:
        total = f"{'soft ' if dealer.soft else ''}{dealer.total}"
        if topic == "dealer-turn":
            cause = f"the dealer {'drew' if drew else 'did not draw'} with no hand waiting"
        elif dealer.total < 16 or dealer.total > 17:
            cause = "the dealer drew on more than 17" if drew else "the dealer stood on less than 16"
        else:
            cause = f"the dealer {'drew' if drew else 'stood'} on {total}"
        if drew:
            self.overdrew_from = len(dealer.cards)
            why = "no hand was waiting and no card was due" if topic == "dealer-turn" else "had to stand"
            text = f"the dealer drew {self.dealer_log[len(dealer.cards)]} on {described(dealer)}, but {why}"
        else:
            text = f"the dealer stood on {described(dealer)}, but had to draw"
        on_soft_17 = "dealer_hits_soft_17" if dealer.soft and dealer.total == 17 else None
        expected, observed = ("stand", "draw") if drew else ("draw", "stand")
        self.differences.append(
            Difference(
                "dealer",
                topic,
                cause,
                text,
                f"{expected} on {total}",
                f"{observed} on {total}",
                stood_early=not drew,
                setting="dealer_draws" if topic == "dealer-turn" else on_soft_17,
            )
        )
