"""Asks the tech to look at the deck, where only the deck can tell whose fault the reads are."""

from shoecert.core.card_order import order_rows
from shoecert.core.events import Ask, Emit, Note, agrees
from shoecert_drivers.interrupts import stopping

from .judging import Comparison, DeckWas


def ask_about_deck(compared: Comparison, ask: Ask, emit: Emit) -> DeckWas | None:
    """None if there is nothing to ask, or the tech leaves without an answer."""
    try:
        if compared.in_other_order:
            emit(Note("The shoe read every card, but in this order:", "heading"))
            for row in filter(None, order_rows(compared.known)):
                emit(Note(row, "cards"))
            emit(Note("A shoe that confuses suits can do that. Spread the cards out, the first drawn first."))
            if _yes(ask, "Are the cards themselves in just that order, suits too?"):
                return "as read"
            return "as listed" if _yes(ask, "Are they in the order that was asked for?") else None
        if slips := compared.slips:
            emit(Note("Look at the cards. The shoe is not to blame if:", "heading"))
            for slip in slips:
                emit(Note(f"- {slip}"))
            emit(Note("Yes withdraws this check, which stays on record. No counts it against the shoe."))
            return "mishandled" if _yes(ask, "Is that what happened?") else "as listed"
    except KeyboardInterrupt:
        emit(Note("No answer: the check is saved as it was read.", "heading"))
    return None


def _yes(ask: Ask, question: str) -> bool:
    # A signal may have ended the drawing, and the next must still end the question.
    stopping.clear()
    return agrees(ask, question, "[y/n]")
