"""Turns cards named by hand into a shoe, by letting the engine ask for each card by its recipient."""

from collections import defaultdict, deque
from typing import NamedTuple

from shoecert.scenarios.party import DEALER, ScriptedParty, as_dealt
from shoecert.scenarios.scenario import Step, StepFailed
from shoecert_engine import Rules
from shoecert_engine.cards import Card, same_card
from shoecert_engine.decisions import refusal
from shoecert_engine.hands import DECLINE, INSURE, SPLIT, TIME_OUT, Hand, Seat
from shoecert_engine.sequence import Deal

from .draft import Draft, Move, Named, needs_no_step


class Stack(NamedTuple):
    cards: list[Card]
    moves: list[Move]
    """In playing order, without the "if asked" moves that were not."""
    by_seat: dict[int, list[Card]]
    would_draw: list[Card]


def stack(rules: Rules, draft: Draft) -> Stack:
    party = StepParty(rules, draft)
    deal = Deal(rules, [bet for bet, _ in draft.bets.values()], party)
    deal.play()
    would_draw = party.check_all_used(deal)
    for seat in deal.seats:
        for wager in seat.side_bets:
            if wager.line is None:
                cards = " ".join(wager.bet.cards_of(seat.opening, deal.dealer.cards))
                raise StepFailed(
                    draft.side_bets[seat.number, wager.bet.name],
                    f"{cards} do not settle this side bet: give each card its suit, as in TH",
                )
    return Stack(deal.drawn, party.taken, party.received, would_draw)


class StepParty(ScriptedParty):
    """The party that does what the steps say, and fails where they say too much or too little."""

    def __init__(self, rules: Rules, draft: Draft) -> None:
        super().__init__()
        self.rules = rules
        self.draft = draft
        self.shoe = None if draft.shoe is None else deque(draft.shoe)
        self.named: dict[tuple[int, int], deque[Named]] = defaultdict(deque)
        self.moves: dict[int, deque[Move]] = defaultdict(deque)
        self.taken: list[Move] = []
        self.received: dict[int, list[Card]] = defaultdict(list)
        self.last_hand: dict[int, int] = {}
        self.latest: dict[int, Step] = {seat: step for seat, (_, step) in draft.bets.items()}
        self.named[DEALER].extend(as_dealt(rules, draft.dealer))
        for seat, cards in draft.opening.items():
            self.named[seat, 0].extend(cards)
        for event in draft.events:
            if isinstance(event, Move):
                self.moves[event.seat].append(event)

    def dealer_draws(self, dealer: Hand, due: bool, topic: str) -> bool:
        if len(dealer.cards) == 2:
            self.named[DEALER].extend(self.draft.dealer_draws or ())
        if due and self.shoe is None and not self.named[DEALER]:
            raise StepFailed(
                self.draft.dealer_step,
                f"the dealer draws to {' '.join(dealer.cards)} ({dealer.total}), and no step names the card",
            )
        return due

    def choose(self, seat: Seat, hand: Hand, offered: tuple[str, ...]) -> str:
        number, waiting = seat.hands.index(hand) + 1, self.moves[seat.number]
        if needs_no_step(self.rules, hand, offered) and not (waiting and waiting[0].answers(offered)):
            self.taken.append(Move(self.latest[seat.number], seat.number, None, DECLINE, unwritten=True))
            return DECLINE
        while waiting and waiting[0].if_asked and DECLINE not in offered:
            if (waiting[0].hand or self.last_hand.get(seat.number, 1)) >= number:
                break
            waiting.popleft()
        asked = f"hand {number} of seat {seat.number} ({' '.join(hand.cards)})"
        if not waiting:
            steps = [event.step for event in self.draft.events if event.seat == seat.number]
            raise StepFailed(
                steps[-1] if steps else self.latest[seat.number],
                f"the round is unfinished: {asked} is offered {', '.join(offered)}, and no step answers",
            )
        move = waiting.popleft()
        if move.hand not in (None, number):
            raise StepFailed(move.step, f"it is the turn of {asked}")
        if move.action == TIME_OUT and DECLINE not in offered:
            if self.rules.timeout_decision == "any":
                raise StepFailed(
                    move.step, "these rules do not say what a time-out decides: set timeout_decision"
                )
        elif not move.answers(offered):
            before_play = DECLINE in offered or move.action in (INSURE, DECLINE)
            why = None if before_play else refusal(self.rules, seat, hand, move.action)
            reason = f": {why.reason}" if why else ""
            raise StepFailed(move.step, f"{asked} is offered only {', '.join(offered)}{reason}")
        serials = (hand.serial, len(seat.hands)) if move.action == SPLIT else (hand.serial,) * len(move.cards)
        for serial, card in zip(serials, move.cards, strict=False):
            self.named[seat.number, serial].append(Named(card, move.step))
        self.taken.append(move)
        self.latest[seat.number], self.last_hand[seat.number] = move.step, number
        return move.action

    def draw(self, seat: int, serial: int) -> Card:
        who, step = (f"seat {seat}", self.latest[seat]) if seat else ("the dealer", self.draft.dealer_step)
        queue = self.named[seat, serial]
        named = queue.popleft() if queue else None
        if self.shoe is None:
            if named is None:
                raise StepFailed(step, f"{who} is due a card, and no step names it")
            card = named.card
        elif not self.shoe:
            assert self.draft.shoe
            raise StepFailed(self.draft.shoe[0].step, f"the shoe is empty, and {who} is due a card")
        else:
            card = self.shoe.popleft().card
            if named and not same_card(card, named.card):
                raise StepFailed(named.step, f"the shoe gives {who} {card}, not {named.card}")
        self.received[seat].append(card)
        return card

    def check_all_used(self, deal: Deal) -> list[Card]:
        """Fail on any move or card left over, and return the cards that the dealer only would have drawn."""
        for seat in deal.seats:
            for move in self.moves[seat.number]:
                if not move.if_asked:
                    why = refusal(self.rules, seat, seat.hands[-1], move.action)
                    reason = f": {why.reason}" if why else ""
                    raise StepFailed(move.step, f"seat {seat.number} is asked nothing more{reason}")
                if (move.hand or 1) > len(seat.hands):
                    raise StepFailed(move.step, f"seat {seat.number} has no hand {move.hand}")
        unneeded = self.draft.dealer_may_stop and len(deal.dealer.cards) == 2
        would_draw = [named.card for named in self.named.pop(DEALER)] if unneeded else []
        for left in (*self.named.values(), self.shoe):
            if left:
                raise StepFailed(
                    left[0].step,
                    f"{' '.join(named.card for named in left)} is named and never drawn "
                    f"(the dealer ends with {' '.join(deal.dealer.cards)})",
                )
        return would_draw
