"""Tells a round that the engine played, step by step, with the clause behind each."""

from collections.abc import Iterator
from decimal import Decimal

from shoecert.core.profile import Profile
from shoecert.judge.rounds.logged_party import described
from shoecert.review.disputes.model import Step
from shoecert.review.disputes.steps import replayed
from shoecert_drivers.logs.records import record_of
from shoecert_engine.hands import Seat
from shoecert_engine.money import EXACT, add, format_amount
from shoecert_engine.round import Round
from shoecert_engine.side_bets import LOST

_OUTCOMES = {
    "blackjack-pays": "is a blackjack and wins",
    "dealer-blackjack": "meets the dealer's blackjack",
    "win": "beats the dealer",
    "lose": "is under the dealer",
    "push": "ties",
    "bust": "has bust",
    "dealer-bust": "wins as the dealer busts",
    "split-21": "wins as a split 21",
    "surrender": "was surrendered",
    "card-cap": "wins at the card cap",
    "even-money": "took even money",
}
_WHY_THE_DEALER_STANDS = {
    "peek": ", and the peek ends the round",
    "dealer-turn": ", since no hand waits",
}


def narrate(played: Round, profile: Profile) -> Iterator[str]:
    steps, _, _ = replayed(played.rules, record_of(played.deal))
    lines = [(_sentence(step), step.topic) for step in steps]
    lines += [line for seat in played.deal.seats for line in _settlement(seat)]
    for line, topic in lines:
        clause = profile.clause_for(topic)
        yield f"{line} ({clause})." if clause else f"{line}."


def _sentence(step: Step) -> str:
    who = "The dealer" if step.to == "dealer" else str(step.who).capitalize()
    if step.hidden:
        return f"{who} is dealt {step.card} face down"
    if step.card:
        return f"{who} is dealt {step.card}" + ("" if step.topic == "deal" else f" and has {step.total}")
    if step.held is None:
        return f"{who} {step.verb}"
    return f"{who} {step.verb} on {step.held}{_WHY_THE_DEALER_STANDS.get(step.topic or '', '')}"


def _settlement(seat: Seat) -> Iterator[tuple[str, str | None]]:
    name = f"Seat {seat.number}"
    for place, hand in enumerate(seat.hands, 1):
        which = f", hand {place}" if len(seat.hands) > 1 else ""
        cards = " ".join(hand.cards) if hand.result in ("blackjack-pays", "even-money") else described(hand)
        yield (
            f"{name}{which}: {cards} {_OUTCOMES[hand.result]}; {_paid(hand.returned, hand.stake)}",
            hand.result,
        )
    if seat.insured is not None:
        result = "win" if seat.insurance_returned else "lose"
        yield (
            f"{name}: insurance {result}s; {_paid(seat.insurance_returned, seat.insured)}",
            f"insurance-{result}",
        )
    for wager in seat.side_bets:
        line = wager.line or LOST
        met = "meets no line" if line is LOST else f"meets {line.name}, {line.odds}"
        yield f"{name}: {wager.bet.name} {met}; {_paid(wager.returned, wager.stake)}", wager.bet.topic
    net = add([seat.net, *(EXACT.subtract(wager.returned, wager.stake) for wager in seat.side_bets)])
    yield f"{name} nets {'+' if net > 0 else ''}{format_amount(net)}", None


def _paid(returned: Decimal, stake: Decimal) -> str:
    return f"{format_amount(returned)} comes back on {format_amount(stake)}"
