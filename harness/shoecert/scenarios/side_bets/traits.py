"""What makes some cards worth dealing to a side bet: the ways in which a table could misread them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from shoecert_engine.cards import POINTS, RANKS, Card
from shoecert_engine.side_bets import COLOURS, LOST, SUIT_CONDITIONS, Line, SideBet

from .deals import Kind

Detail: TypeAlias = Callable[[Sequence[Card]], str]
_Way: TypeAlias = tuple[str, Detail | None]

_BOUNDARY, _VARIANT, _RANK = range(3)
_SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}


class Trait(NamedTuple):
    urgency: int
    """The lowest go first, in case there is no room for all."""
    line: str
    """The name of the line that it tries."""
    text: str
    detail: Detail | None = None
    """Tells apart the orders of the cards that are each worth dealing."""

    def words(self, cards: Sequence[Card]) -> str:
        return self.text + (self.detail(cards) if self.detail else "")


def traits_of(bet: SideBet, kind: Kind) -> tuple[Line, list[Trait]]:
    """The line that is paid, and what these cards would show."""
    unmet = [(line, line.unmet(kind.facts)) for line in bet.lines]
    paid, *also = [line for line, missing in unmet if not missing] or [LOST]
    traits = []
    for line, missing in unmet:
        if line is paid:
            break
        if len(missing) == 1 and line.pays != paid.pays:
            miss = f'misses "{line.name}" on {missing[0]}'
            traits.append(Trait(_BOUNDARY, line.name, miss))
            ways = _near_misses(missing[0], dict(line.conditions)[missing[0]], kind)
            traits += (
                Trait(_VARIANT if by else _BOUNDARY, line.name, f"{miss}: {way}", by) for way, by in ways
            )
    traits += (Trait(_BOUNDARY, paid.name, f'"{paid.name}" comes before "{line.name}"') for line in also)
    if paid is not LOST:
        for urgency, (way, detail) in _ways_to_meet(paid, kind):
            traits.append(Trait(urgency, paid.name, f'"{paid.name}" {way}', detail))
        traits += (
            Trait(_RANK, "", f"a paid hand with the rank {rank}") for rank in dict.fromkeys(kind.ranks)
        )
    return paid, traits


def _ways_to_meet(line: Line, kind: Kind) -> Iterator[tuple[int, _Way]]:
    asked, ranks, best = dict(line.conditions), kind.ranks, kind.facts["total"]
    if len(kind.suits) <= 2 and (asked.get("same_rank") or asked.keys() & SUIT_CONDITIONS):
        yield _VARIANT, (f"in {_suits(kind)}", None)
    if asked.get("same_rank"):
        yield _RANK, (f"in the rank {ranks[0]}", None)
    if asked.get("straight"):
        if ranks[0] == "A":
            yield _BOUNDARY, (f"with the ace {'high' if ranks[-1] == 'K' else 'low'}", None)
        yield _RANK, (f"on {' '.join(ranks)}", None)
    if (asked.get("straight") or "ranks" in asked) and len(ranks) <= 3:
        yield _VARIANT, ("in the order", _order)
    if "total" in asked or "bust" in asked:
        aces = ranks.count("A")
        if aces:
            counted = "11" if best != _low(ranks) else "1"
            yield _VARIANT, (f"with {'aces, the first' if aces > 1 else 'an ace'} as {counted}", None)
    if "total" in asked:
        yield from ((_RANK, (f"with the rank {rank}", None)) for rank in dict.fromkeys(ranks))
    if "bust" in asked and best in (21, 22, 26):
        yield _VARIANT, (f"on {best}", None)
    if "count_from" in asked and len(ranks) - int(asked["count_from"]) < 3:
        yield _BOUNDARY, (f"with {len(ranks)} cards", None)


def _near_misses(name: str, wanted: Any, kind: Kind) -> Iterator[_Way]:
    """The ways in which cards that fail only this condition come close to it."""
    ranks, suits, facts = kind.ranks, kind.suits, kind.facts
    match name, wanted:
        case "same_rank", True:
            if all(POINTS[rank] == 10 for rank in ranks):
                yield ("a ten and a face card" if "T" in ranks else "different face cards"), None
            if len(ranks) > 2 and _has_odd_one(ranks):
                yield "one other rank", _odd_rank
            if facts["straight"]:
                yield "neighbouring ranks", None
        case "same_suit", True if len(suits) == 2:
            yield ("one colour" if facts["same_colour"] else "both colours"), _odd_suit
            if facts["same_colour"]:
                yield _suits(kind), None
        case (("same_suit" | "same_colour"), False):
            yield _suits(kind), None
        case "same_colour", True if len(suits) == 2:
            yield _suits(kind), None
            yield "both colours", _odd_colour
        case "suit", _ if len(suits) == 1:
            yield _suits(kind), None
        case "suit", _ if len(suits) == 2 and wanted in suits:
            yield "one other suit", _odd_from(wanted)
        case "straight", True:
            yield from ((way, None) for way in _near_runs(ranks))
        case "ranks", _:
            yield from _near_ranks(wanted, ranks)
        case "total", _:
            yield from _one_off(int(str(facts["total"])) - wanted)
            if "A" in ranks and (wanted - _low(ranks)) in range(0, 10 * ranks.count("A") + 1, 10):
                yield "an ace counted otherwise would make it", None
        case (("count" | "count_from"), _):
            yield from _one_off(len(ranks) - wanted)
        case "bust", _:
            if facts["total"] in (21, 22):
                yield f"a total of {facts['total']}", None
            if facts["total"] != _low(ranks) and ranks.count("A") > 1:
                yield "aces that would bust as 11 each", None
        case (("seat_blackjack" | "dealer_blackjack"), True):
            if facts["seat_blackjack"] or facts["dealer_blackjack"]:
                yield "the other hand has the blackjack", None


def _near_runs(ranks: str) -> Iterator[str]:
    places = sorted({RANKS.index(rank) for rank in ranks})
    span, points = places[-1] - places[0] + 1, sorted(POINTS[rank] for rank in ranks)
    if len(places) < len(ranks):
        if span <= len(ranks) and len(places) > 1:
            yield "a pair within the span of a run" if span == len(ranks) else "a pair and its neighbour"
    elif sum((place + 1) % len(RANKS) not in places for place in places) == 1:
        yield "a run that turns at the ace"
    elif points == list(range(points[0], points[0] + len(ranks))):
        yield "a run by value, with a face card for the ten"
    elif all(point in (1, 10) for point in points):
        yield f"{'an ace and ' * (points[0] == 1)}ten-value cards with a gap"
    elif span == len(ranks) + 1:
        yield "a gap of one"


def _near_ranks(wanted: str, ranks: str) -> Iterator[_Way]:
    if len(ranks) != len(wanted):
        if abs(len(ranks) - len(wanted)) == 1 and (
            Counter(wanted) < Counter(ranks) or Counter(ranks) < Counter(wanted)
        ):
            yield f"one card {'more' if len(ranks) > len(wanted) else 'fewer'}", None
        return
    if sorted(map(POINTS.__getitem__, ranks)) == sorted(map(POINTS.__getitem__, wanted)):
        yield "other ten-value cards", None
    elif _low(ranks) == _low(wanted):
        yield "the same total", None
    if set(ranks) <= set(wanted):
        yield "one of its ranks in place of another", None
    elif (Counter(ranks) - Counter(wanted)).total() == 1:
        yield "one other rank", _odd_from(wanted)


def _one_off(difference: int) -> Iterator[_Way]:
    if abs(difference) == 1:
        yield f"one {'over' if difference > 0 else 'under'}", None


def _low(ranks: str) -> int:
    return sum(POINTS[rank] for rank in ranks)


def _suits(kind: Kind) -> str:
    return " and ".join(_SUIT_NAMES[suit] for suit in kind.suits)


def _has_odd_one(values: Sequence[object]) -> bool:
    return sorted(Counter(values).values()) == [1, len(values) - 1]


def _odd_place(values: Sequence[object]) -> str:
    if len(values) < 3 or not _has_odd_one(values):
        return ""
    return _place([values.count(each) == 1 for each in values])


def _place(is_odd: Sequence[bool]) -> str:
    place = is_odd.index(True)
    return f", the odd card {'first' if place == 0 else 'last' if place == len(is_odd) - 1 else 'between'}"


def _odd_rank(cards: Sequence[Card]) -> str:
    return _odd_place([card[0] for card in cards])


def _odd_suit(cards: Sequence[Card]) -> str:
    return _odd_place([card[1] for card in cards])


def _odd_colour(cards: Sequence[Card]) -> str:
    return _odd_place([card[1] in COLOURS["red"] for card in cards])


@cache
def _odd_from(wanted: str) -> Detail:
    """`wanted` holds ranks or a suit, which share no letter. It is cached so that like traits are equal."""

    def detail(cards: Sequence[Card]) -> str:
        is_odd = [set(card).isdisjoint(wanted) for card in cards]
        return _place(is_odd) if sum(is_odd) == 1 else ""

    return detail


def _order(cards: Sequence[Card]) -> str:
    """Each card's place by rank, from 1. An ace beside a king is the highest."""
    ladder = RANKS[1:] + "A" if any(card[0] == "K" for card in cards) else RANKS
    ranks = sorted({card[0] for card in cards}, key=ladder.index)
    return "".join(f" {ranks.index(card[0]) + 1}" for card in cards)
