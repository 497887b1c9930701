"""A logged round as the engine replays it, step by step."""

from collections.abc import Callable

from shoecert.judge.rounds.logged_party import LoggedParty, described, total_of
from shoecert.judge.rounds.shape import misfit
from shoecert_drivers.logs.records import RoundRecord, SeatRecord
from shoecert_engine.cards import Card
from shoecert_engine.decisions import refusal
from shoecert_engine.hands import CASH_OUT, DECLINE, INSURE, SPLIT, Hand, Seat
from shoecert_engine.settings import Rules

from .model import Step, Wager
from .wagers import wagers_of

NO_ORDER = (
    "The cards do not fit the decisions, so the order in which they had to leave the shoe is not known."
)
OVERDREW = (
    "What was due is worked out on the dealer's hand without the cards that were not due. "
    "A finding on a payment takes that hand as it fell."
)
STOOD_SHORT = (
    "What was due is worked out on the dealer's hand as it lay: the card still owed was never drawn."
)


class _StepRecorder(LoggedParty):
    """Writes down each thing that the engine takes from the log."""

    def __init__(self, rules: Rules, seats: dict[int, SeatRecord], dealer_log: list[Card]) -> None:
        super().__init__(rules, seats, dealer_log)
        self.steps: list[Step] = []
        self.stood_short = False
        self._split_hands: list[tuple[Step, Seat, Hand]] = []
        self.deal = self.new_deal()
        self.deal.play()
        for step, seat, hand in self._split_hands:
            step.hand = seat.hands.index(hand) + 1

    def seat_cards(self, seat: int, serial: int) -> Callable[[], Card]:
        draw = super().seat_cards(seat, serial)

        def noted() -> Card:
            holder = next(each for each in self.deal.seats if each.number == seat)
            hand, card = next(each for each in holder.hands if each.serial == serial), draw()
            step = Step(kind="card", card=card, total=_total([*hand.cards, card]))
            step.topic = hand.actions[-1] if hand.cards[1:] else "split-hands" if hand.from_split else "deal"
            self._note(step, holder, hand)
            return card

        return noted

    def dealer_cards(self, hole_first: bool) -> Callable[[], Card]:
        draw = super().dealer_cards(hole_first)
        has_hole = self.rules.hole_card != "none"

        def noted() -> Card:
            held, card = self.dealer.cards, draw()
            hidden = has_hole and len(held) == (0 if hole_first else 1)
            step = Step(kind="card", to="dealer", card=card, hidden=hidden, total=_total([*held, card]))
            step.topic = "dealer-draw" if held[1:] else "dealer-turn" if held and not has_hole else "deal"
            step.not_due = "no card was due" if self.overdrew_from else None
            self.steps.append(step)
            return card

        return noted

    def insures(self, seat: Seat) -> bool:
        insured = super().insures(seat)
        action, topic = (INSURE, "insurance-cost") if insured else (DECLINE, "insurance-offer")
        self._note(Step(kind="decision", action=action, topic=topic), seat, seat.hands[0])
        return insured

    def decide(self, seat: Seat, hand: Hand, offered: tuple[str, ...]) -> str | None:
        noted = len(self.differences)
        if action := super().decide(seat, hand, offered):
            refused = None if action in (*offered, CASH_OUT) else refusal(self.rules, seat, hand, action)
            step = _decision(
                action, hand, "split-pair" if action == SPLIT else offered[0] if action == DECLINE else action
            )
            logged = self.hands[seat.number][hand.serial]
            step.timed_out = (
                logged.timed_out and action != DECLINE and len(hand.actions) == len(logged.actions) - 1
            )
            never_asked = "it was never asked" if len(self.differences) > noted else None
            step.not_due = refused.reason if refused else never_asked
            self._note(step, seat, hand)
        return action

    def dealer_draws(self, dealer: Hand, due: bool, topic: str) -> bool:
        if not (drew := super().dealer_draws(dealer, due, topic)):
            self.stood_short = due and not self.overdrew_from
            if dealer.total > 21:
                step = _decision("bust", dealer, "dealer-bust")
            else:
                step = _decision("stand", dealer, "peek" if "peek" in self.deal.arose else topic)
            step.to = "dealer"
            step.not_due = "a card was due" if self.stood_short else None
            self.steps.append(step)
        return drew

    def _note(self, step: Step, seat: Seat, hand: Hand) -> None:
        step.to, step.seat = "seat", seat.number
        self.steps.append(step)
        if hand.from_split:
            self._split_hands.append((step, seat, hand))


def _decision(action: str, hand: Hand, topic: str) -> Step:
    return Step(kind="decision", action=action, total=_total(hand.cards), topic=topic, held=described(hand))


def _total(cards: list[Card]) -> str:
    total, soft = total_of(cards)
    return f"soft {total}" if soft else str(total)


def replayed(rules: Rules, record: RoundRecord) -> tuple[list[Step], list[Wager], list[str]]:
    """The steps, the wagers, and what the reader must know of them."""
    fitting = {seat.seat: seat for seat in record.seats if not misfit(seat)}
    if record.void is not None or not fitting or len(record.dealer) < 2:
        return [], wagers_of(rules, record, None), [NO_ORDER] * (record.void is None and bool(record.seats))
    played = _StepRecorder(rules, fitting, record.dealer)
    deal = _StepRecorder(rules, fitting, record.dealer[: played.overdrew_from or None]).deal
    whole, wagers = len(fitting) == len(record.seats), wagers_of(rules, record, deal)
    notes = [OVERDREW] * bool(played.overdrew_from) + [STOOD_SHORT] * played.stood_short
    return (played.steps, wagers, notes) if whole else ([], wagers, [NO_ORDER, *notes])
