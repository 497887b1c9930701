"""Whether a logged seat's cards fit its decisions, and which hand each card went to."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from shoecert.core.reasons import counted
from shoecert.judge.difference import Difference
from shoecert_drivers.logs.fields import Cache
from shoecert_drivers.logs.records import SeatRecord
from shoecert_engine.cards import Card
from shoecert_engine.hands import CASH_OUT, DOUBLE, HIT, SPLIT, STAND
from shoecert_engine.settings import Rules

_Held = TypeVar("_Held")
"""A card, or the event that dealt it."""


class Shape(NamedTuple):
    cards: int
    """How many cards a hand ends with after these actions."""
    splits: int
    flaw: Difference | None


@lru_cache(maxsize=4096)
def shape_of(actions: tuple[str, ...]) -> Shape:
    splits = actions.count(SPLIT)
    played = ", ".join(actions)
    flaw = None
    if STAND in actions[:-1]:
        text = f"the hand went on after it stood ({played}), but standing ends it"
        flaw = Difference(
            "decision", "stand", "a hand went on after standing", text, "no more actions", played
        )
    elif CASH_OUT in actions and actions[actions.index(CASH_OUT) + 1 :] not in ((), (STAND,)):
        text = f"the hand went on after it was cashed out ({played}), but that ends it"
        flaw = Difference(
            "decision", "stand", "a hand went on after a cash-out", text, "no more actions", played
        )
    elif actions[:splits] != (SPLIT,) * splits:
        text = f"the hand was split after another decision ({played}), but only two opening cards may be"
        flaw = Difference(
            "decision", "split-pair", "a split after another decision", text, "no split", played
        )
    return Shape(2 + actions.count(HIT) + actions.count(DOUBLE), splits, flaw)


def _cards_if_unsplit(actions: tuple[str, ...]) -> int | None:
    shape = shape_of(actions)
    return None if shape.splits or shape.flaw else shape.cards


_CARDS_IF_UNSPLIT = Cache(_cards_if_unsplit)


def misfit(seat: SeatRecord) -> Difference | None:
    """Why the seat cannot be replayed, if it cannot."""
    hands = seat.hands
    if len(hands) == 1 and _CARDS_IF_UNSPLIT[hands[0].actions] == len(hands[0].cards):
        return None
    hands_made = 1
    for number, hand in enumerate(seat.hands, 1):
        if number > hands_made:
            break
        shape = shape_of(hand.actions)
        if shape.flaw:
            return shape.flaw._replace(seat=seat.seat, hand=number)
        if len(hand.cards) != shape.cards:
            return _wrong_count(seat.seat, number, hand.cards, hand.actions, shape)
        hands_made += shape.splits
    if hands_made == len(seat.hands):
        return None
    text = f"the seat has {counted(len(seat.hands), 'hand')}, but its splits make {hands_made}"
    cause = "hands that do not match the splits"
    return Difference("deal", "split-hands", cause, text, str(hands_made), str(len(seat.hands)), seat.seat)


def _wrong_count(
    seat: int, hand: int, cards: list[Card], actions: tuple[str, ...], shape: Shape
) -> Difference:
    topic = "split-hands" if shape.splits else "deal"
    topic = "double" if DOUBLE in actions else "hit" if HIT in actions else topic
    after = f" after {', '.join(actions)}" if actions else ""
    text = (
        f"the hand has {counted(len(cards), 'card')} ({' '.join(cards)}), but {shape.cards} were due{after}"
    )
    cause = f"a hand with too {'few' if len(cards) < shape.cards else 'many'} cards"
    return Difference(
        "deal", topic, cause, text, f"{shape.cards} cards", counted(len(cards), "card"), seat, hand
    )


def split_tree(seat: SeatRecord, resplit_plays: str) -> tuple[list[int], list[list[int]]]:
    """Hands are numbered in the order they were made. Gives the log's hands, and those split off each."""
    in_play = [0]
    children: list[list[int]] = [[]]
    for place, hand in enumerate(seat.hands):
        for _ in range(shape_of(hand.actions).splits):
            children[in_play[place]].append(len(children))
            in_play.insert(len(in_play) if resplit_plays == "last" else place + 1, len(children))
            children.append([])
    return in_play, children


def split_history(
    seat: SeatRecord, rules: Rules, ended_with: Sequence[list[_Held]]
) -> list[tuple[int, list[_Held]]]:
    """For each hand in the order it was made: its place in the log, and the cards drawn to it.

    A log shows only where cards ended up. A card that a split moved was drawn to the hand that was split.
    """
    in_play, children = split_tree(seat, rules.resplit_plays)
    held: dict[int, list[_Held]] = {}
    for serial in reversed(range(len(children))):
        cards = ended_with[in_play.index(serial)]
        moved = [held[child][0] for child in children[serial]]
        held[serial] = moved + cards if rules.split_plays == "second" else cards[:1] + moved + cards[1:]
    # Only the opening hand drew its own first card.
    return [(in_play.index(serial), held[serial][1 if serial else 0 :]) for serial in range(len(children))]
