"""Tells a round that the engine played, step by step, with the clause behind each."""

from collections.abc import Iterator

from shoecert.core.profile import Profile
from shoecert.judge.rounds.logged_party import described
from shoecert_engine.hands import DECLINE, DOUBLE, HIT, INSURE, SPLIT, Hand, Seat
from shoecert_engine.money import format_amount
from shoecert_engine.round import Round
from shoecert_engine.sequence import Deal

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
}
_VERBS = {"hit": "hits", "stand": "stands", "double": "doubles", "split": "splits", "surrender": "surrenders"}


def narrate(played: Round, profile: Profile) -> Iterator[str]:
    for line, topic in _steps(played):
        clause = profile.clause_for(topic)
        yield f"{line} ({clause})." if clause else f"{line}."


def _steps(played: Round) -> Iterator[tuple[str, str | None]]:
    deal = played.deal
    again = Round(played.rules, played.bets, played.cards)
    for seat in again.deal.seats:
        yield (
            f"Seat {seat.number} stakes {format_amount(seat.stake)} and is dealt {described(seat.hands[0])}",
            "deal",
        )
    yield f"The dealer shows {deal.dealer.cards[0]}", "deal"
    for turn, action in played.history:
        before, name = len(again.deal.drawn), _name(again.seat(turn.seat), turn.hand)
        again.act(action)
        seat = again.seat(turn.seat)
        hand = seat.hands[turn.hand - 1]
        if action == INSURE and seat.insured is not None:
            yield f"Seat {seat.number} insures for {format_amount(seat.insured)}", "insurance-cost"
        elif action == DECLINE:
            yield f"Seat {seat.number} declines insurance", "insurance-offer"
        elif action == SPLIT:
            yield (
                f"{name} splits into {' and '.join(' '.join(half.cards) for half in seat.hands)}",
                "split-hands",
            )
        elif action in (HIT, DOUBLE):
            yield f"{name} {_VERBS[action]} and draws {again.deal.drawn[before]}: {described(hand)}", action
        else:
            yield f"{name} {_VERBS[action]} on {described(hand)}", action
    yield from _dealer_steps(deal)
    for seat in deal.seats:
        yield from _settlement(seat)


def _dealer_steps(deal: Deal) -> Iterator[tuple[str, str | None]]:
    dealer = deal.dealer
    if "peek" in deal.arose:
        yield f"The dealer peeks at {dealer.cards[1]} and has blackjack, which ends the round", "peek"
        return
    yield f"The dealer's second card is {dealer.cards[1]}", "dealer-turn"
    if len(dealer.cards) > 2:
        yield f"The dealer draws {' '.join(dealer.cards[2:])}", "dealer-draw"
    if dealer.total > 21:
        yield f"The dealer busts with {described(dealer)}", "dealer-bust"
    elif dealer.total < 17:
        yield f"No hand waits on the dealer, who stays on {described(dealer)}", "dealer-turn"
    else:
        yield f"The dealer stands on {described(dealer)}", "dealer-stand"


def _settlement(seat: Seat) -> Iterator[tuple[str, str | None]]:
    for place, hand in enumerate(seat.hands, 1):
        yield f"{_name(seat, place)}: {_cards(hand)} {_OUTCOMES[hand.result]}; {_paid(hand)}", hand.result
    if seat.insured is not None:
        won = seat.insurance_returned > 0
        back = f"{format_amount(seat.insurance_returned)} comes back on {format_amount(seat.insured)}"
        yield (
            f"Seat {seat.number}: insurance {'wins' if won else 'loses'}; {back}",
            f"insurance-{'win' if won else 'lose'}",
        )
    yield f"Seat {seat.number} nets {'+' if seat.net > 0 else ''}{format_amount(seat.net)}", None


def _name(seat: Seat, place: int) -> str:
    return f"Seat {seat.number}" + (f", hand {place}" if len(seat.hands) > 1 else "")


def _cards(hand: Hand) -> str:
    return " ".join(hand.cards) if hand.result == "blackjack-pays" else described(hand)


def _paid(hand: Hand) -> str:
    return f"{format_amount(hand.returned)} comes back on {format_amount(hand.stake)}"
