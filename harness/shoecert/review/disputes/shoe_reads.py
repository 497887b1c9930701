"""Puts what the shoe read beside the steps of a round."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from shoecert.evidence.shoe_input import ShoeCapture
from shoecert.judge.shoe.pairing import UNREAD, paired
from shoecert_drivers.shoes.events import CardRead, Unread
from shoecert_engine.cards import POINTS, same_card

from .model import ShoeCard, Step


def read_cards(capture: ShoeCapture, folder: Path, numbers: Sequence[int]) -> list[ShoeCard]:
    """These physical cards, in rising order, as the capture has them: the judge may have taken tens as one."""
    wanted = set(numbers)
    offsets = capture.offsets(folder, wanted)
    cards = (e for batch in capture.events(folder) for e in batch if isinstance(e, CardRead | Unread))
    return [
        ShoeCard(
            card=event.card if isinstance(event, CardRead) else UNREAD,
            number=number,
            offset=offsets.get(number),
            burn=event.burn,
        )
        for number, event in enumerate(islice(cards, max(wanted, default=0)), 1)
        if number in wanted
    ]


def beside(steps: list[Step], read: Sequence[ShoeCard], *, any_ten: bool = False) -> list[Step]:
    """The steps with the shoe's card on each, and a step of its own for each card that the log lacks."""
    dealt = [_as_compared(step.card, any_ten) for step in steps if step.card]
    seen = [_as_compared(each.card, any_ten) for each in read]
    pairs = iter(paired(dealt, seen))
    merged: list[Step] = []
    for step in steps:
        for ours, theirs in pairs if step.card else ():
            card = None if theirs is None else read[theirs]
            if ours is not None:
                step.shoe, step.shoe_agrees = card, theirs is not None and _agrees(dealt[ours], seen[theirs])
                break
            merged.append(Step(kind="stray", shoe=card))
        merged.append(step)
    return merged + [Step(kind="stray", shoe=read[theirs]) for _, theirs in pairs if theirs is not None]


def _as_compared(card: str, any_ten: bool) -> str:
    return "T" + card[1:] if any_ten and POINTS.get(card) == 10 else card


def _agrees(dealt: str, seen: str) -> bool | None:
    return None if seen == UNREAD else same_card(dealt, seen)
