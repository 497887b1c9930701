"""What a firmware step has the operator do, and what the shoe's events are then held against."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from shoecert.core.reasons import counted
from shoecert.judge.shoe.pairing import UNREAD, paired
from shoecert_drivers.shoes.angel_eye import round_length
from shoecert_drivers.shoes.answering import LinkTrial
from shoecert_drivers.shoes.events import (
    BAD_CHECKSUM,
    Alarm,
    CardRead,
    Gap,
    Noise,
    Restart,
    ShoeEvent,
    Unread,
)
from shoecert_engine.cards import Card

_SPARES = tuple(rank + suit for rank in "K4QJ" for suit in "SHDC")


@dataclass(frozen=True, slots=True)
class Action:
    kind: Literal["draw", "unreadable", "power", "idle"]
    cards: tuple[Card, ...] = ()
    burn: bool = False
    fast: bool = False
    seconds: int = 0
    trial: LinkTrial | None = None

    def in_whole_rounds(self) -> "Action":
        """With cards added to end the last baccarat round, without which a late shoe discloses nothing."""
        if self.kind != "draw" or self.burn:
            return self
        spares = sorted(_SPARES, key=lambda card: card in self.cards)
        stacked, used = (*self.cards, *spares), 0
        while used < len(self.cards):
            used += round_length(stacked[used:])
        return replace(self, cards=stacked[:used])

    def rounds(self) -> list[tuple[Card, ...]]:
        """The cards of a draw in whole rounds, round by round."""
        found, rest = [], self.cards
        while rest:
            length = round_length(rest)
            found.append(rest[:length])
            rest = rest[length:]
        return found


_MOST_NAMED = 6


class Done(NamedTuple):
    """An action, and what the shoe sent from its start until the line fell quiet after it."""

    action: Action
    events: list[ShoeEvent]


class Breach(NamedTuple):
    cause: str
    message: str
    expected: str | None = None
    observed: str | None = None
    may_be_operator: bool = False
    """Whether an operator who did something else than was asked would cause the same."""


def is_sequence_gap(event: ShoeEvent) -> bool:
    return isinstance(event, Gap) and event.sequence


def _asked(steps: Sequence[Done]) -> list[tuple[str, bool]]:
    return [
        (card, action.burn)
        for action, _ in steps
        for card in ((UNREAD,) if action.kind == "unreadable" else action.cards)
    ]


def _reported(steps: Sequence[Done]) -> list[tuple[str, bool]]:
    return [
        (event.card if isinstance(event, CardRead) else UNREAD, event.burn)
        for _, events in steps
        for event in events
        if isinstance(event, (CardRead, Unread))
    ]


def _differences(asked: list[str], read: list[str]) -> Iterator[tuple[str, str]]:
    wrong = [n for n, (card, got) in enumerate(zip(asked, read, strict=False)) if card != got]
    if (
        len(asked) == len(read)
        and len(wrong) == 2
        and asked[(n := wrong[0]) : n + 2] == read[n : n + 2][::-1]
    ):
        yield "swapped", f"cards {n + 1} and {n + 2} ({asked[n]} {asked[n + 1]}) were swapped"
        return
    number = 0
    for ours, theirs in paired(asked, read):
        got = None if theirs is None else read[theirs]
        if ours is None:
            yield "extra", f"an extra {got} came {f'after card {number}' if number else 'first'}"
            continue
        number, card = ours + 1, asked[ours]
        name = f"card {number} ({'the unreadable one' if card == UNREAD else card})"
        if got is None:
            yield "dropped", f"{name} was dropped"
        elif got == UNREAD != card:
            yield "unread", f"{name} was unread"
        elif card == UNREAD != got:
            yield "guessed", f"{name} was given the value {got}"
        elif got != card:
            yield "misread", f"{name} was misread as {got}"


def cards(steps: Sequence[Done]) -> Breach | None:
    asked, read = [card for card, _ in _asked(steps)], [card for card, _ in _reported(steps)]
    if asked == read:
        return None
    found = list(_differences(asked, read))
    more = f"; and {len(found) - _MOST_NAMED} more" if len(found) > _MOST_NAMED else ""
    message = "; ".join(text for _, text in found[:_MOST_NAMED]) + more
    return Breach(f"{found[0][0]} card", message, " ".join(asked), " ".join(read), may_be_operator=True)


def burns(steps: Sequence[Done]) -> Breach | None:
    def places(listed: list[tuple[str, bool]]) -> str:
        return ", ".join(str(place) for place, (_, burn) in enumerate(listed, 1) if burn) or "none"

    asked, marked = places(_asked(steps)), places(_reported(steps))
    message = f"cards burned: {asked}; cards marked as burned: {marked}"
    return (
        None if asked == marked else Breach("wrong burn mark", message, asked, marked, may_be_operator=True)
    )


def _powered(steps: Sequence[Done]) -> list[ShoeEvent]:
    """Switching a shoe off and on may put anything on the line, so those steps are left out."""
    return [event for action, events in steps if action.kind != "power" for event in events]


def framing(steps: Sequence[Done]) -> Breach | None:
    found = [each.data for each in _powered(steps) if isinstance(each, Noise) and each.reason != BAD_CHECKSUM]
    if not found:
        return None
    size = counted(sum(map(len, found)), "byte")
    return Breach("noise", f"noise: {size} formed no message, starting {found[0][:12].hex(' ')}")


def checksums(steps: Sequence[Done]) -> Breach | None:
    found = [each for each in _powered(steps) if isinstance(each, Noise) and each.reason == BAD_CHECKSUM]
    return Breach("bad checksum", f"{counted(len(found), 'frame')} had a bad checksum") if found else None


def sequence(steps: Sequence[Done]) -> Breach | None:
    found = [each.reason for each in _powered(steps) if isinstance(each, Gap) and is_sequence_gap(each)]
    message = f"{counted(len(found), 'sequence gap')}, starting with: {''.join(found[:1])}"
    return Breach("sequence gap", message) if found else None


def clean(steps: Sequence[Done]) -> Breach | None:
    if any(isinstance(event, Restart) for event in _powered(steps)):
        return Breach("restart", "the shoe restarted by itself", may_be_operator=True)
    return checksums(steps) or framing(steps) or sequence(steps)


def power_ups(steps: Sequence[Done]) -> Breach | None:
    for action, events in steps:
        if action.kind == "power" and not any(isinstance(event, Restart) for event in events):
            return Breach(
                "no power-up message", "the shoe did not announce its power-up", may_be_operator=True
            )
    return None


def silence(steps: Sequence[Done]) -> Breach | None:
    """A notice, such as that of going on standby, is no card and no alarm, and is allowed."""
    idle = [event for action, events in steps if action.kind == "idle" for event in events]
    said = [name for event in idle if (name := _unasked(event))]
    message = f"while left alone the shoe sent {', '.join(said[:_MOST_NAMED])}"
    return Breach("chatter when idle", message, may_be_operator=True) if said else None


def _unasked(event: ShoeEvent) -> str | None:
    match event:
        case CardRead(card=card):
            return f"the card {card}"
        case Unread():
            return "an unread card"
        case Alarm(text=text):
            return f"the alarm {text}"
        case Noise():
            return "noise"
        case Restart():
            return "a power-up message"
    return None
