"""Lays what the shoe read beside the steps of a round."""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from shoecert.evidence.shoe_input import ShoeCapture
from shoecert_drivers.shoes.captures import locate_cards
from shoecert_drivers.shoes.events import CardRead, Unread
from shoecert_engine.cards import POINTS, same_card

from .model import ShoeCard, Step

UNREAD = "??"


def read_cards(capture: ShoeCapture, folder: Path, numbers: Sequence[int]) -> list[ShoeCard]:
    """These physical cards, in rising order, as the capture has them: the judge may have evened them out."""
    wanted = set(numbers)
    offsets = locate_cards(folder / capture.file, capture.load_protocol(folder), wanted)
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
    dealt = [step.card for step in steps if step.card]
    pairs = _paired([_evened(c, any_ten) for c in dealt], [_evened(c.card, any_ten) for c in read])
    merged: list[Step] = []
    for step in steps:
        if step.card:
            for ours, theirs in pairs:
                seen = None if theirs is None else read[theirs]
                if ours is not None:
                    step.shoe, step.shoe_agrees = seen, _agrees(step.card, seen, any_ten)
                    break
                merged.append(_stray(seen))
        merged.append(step)
    return merged + [_stray(read[theirs]) for _, theirs in pairs if theirs is not None]


def _stray(seen: ShoeCard | None) -> Step:
    return Step(kind="stray", shoe=seen)


def _evened(card: str, any_ten: bool) -> str:
    return "T" + card[1:] if any_ten and POINTS.get(card) == 10 else card


def _agrees(card: str, seen: ShoeCard | None, any_ten: bool) -> bool | None:
    if seen is None:
        return False
    return None if seen.card == UNREAD else same_card(_evened(card, any_ten), _evened(seen.card, any_ten))


def _paired(dealt: list[str], read: list[str]) -> Iterator[tuple[int | None, int | None]]:
    if len(dealt) == len(read):
        yield from ((place, place) for place in range(len(dealt)))
        return
    if any(len(card) == 1 for card in (*dealt, *read)):
        dealt, read = [card[0] for card in dealt], [card[0] for card in read]
    for part in Levenshtein.opcodes(dealt, read):
        yield from zip_longest(range(part.src_start, part.src_end), range(part.dest_start, part.dest_end))
