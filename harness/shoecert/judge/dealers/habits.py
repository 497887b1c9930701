"""Each dealer's burns and depth, and remarks on those who differ from the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from statistics import median_low

from shoecert.core.dealing import ShoeHandling
from shoecert.judge.rounds.handling import MID_SHOE, NEW_DEALER, NEW_SHOE, NEW_SHOE_AND_DEALER, Depth

_CARDS_IN_A_LONG_ROUND = 30
_DEALERS_NAMED = 5


@dataclass(slots=True)
class Habits:
    burns: defaultdict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    """By occasion, how often each number of cards was burned."""
    shoes: int = 0
    whole_shoes: Counter[int] = field(default_factory=Counter)
    """By the cards dealt from them."""
    deepest: int | None = None
    after_cut_card: int | None = None

    def add_shoe(self, depth: Depth) -> None:
        self.shoes += 1
        self.deepest = max(self.deepest or 0, depth.cards)
        if depth.whole and depth.ended:
            self.whole_shoes[depth.cards] += 1
        if depth.after_cut_card is not None:
            self.after_cut_card = max(self.after_cut_card or 0, depth.after_cut_card)

    @property
    def at_new_shoe(self) -> Counter[int]:
        return self.burns[NEW_SHOE] + self.burns[NEW_SHOE_AND_DEALER]

    @property
    def mean_depth(self) -> int | None:
        shoes = self.whole_shoes
        return round(sum(cards * n for cards, n in shoes.items()) / shoes.total()) if shoes else None

    def figures(self) -> ShoeHandling:
        return ShoeHandling(
            burns_new_shoe=dict(sorted(self.at_new_shoe.items())),
            burns_taking_over=dict(sorted(self.burns[NEW_DEALER].items())),
            burns_mid_shoe=dict(sorted(self.burns[MID_SHOE].items())),
            shoes=self.shoes,
            mean_depth=self.mean_depth,
            deepest=self.deepest,
            most_rounds_after_cut_card=self.after_cut_card,
        )


def span_of(numbers: Iterable[int]) -> str:
    """`1`, or `0 to 15`."""
    numbers = sorted(numbers)
    return " to ".join(map(str, dict.fromkeys(numbers[:1] + numbers[-1:])))


def on_burns_at_a_new_shoe(dealers: Mapping[str, Habits]) -> Iterator[str]:
    def usual(occasion: str) -> list[int]:
        return _commonest(each.burns[occasion] for each in dealers.values())

    for_shoe = usual(NEW_SHOE) or usual(NEW_SHOE_AND_DEALER)
    # A dealer who comes with the shoe may burn for both.
    for_both = {*for_shoe, *(one + other for one in for_shoe for other in usual(NEW_DEALER))}
    odd = {
        name
        for name, each in dealers.items()
        if each.burns[NEW_SHOE].keys() - for_shoe or each.burns[NEW_SHOE_AND_DEALER].keys() - for_both
    }
    return _on_burns("at a new shoe", {name: each.at_new_shoe for name, each in dealers.items()}, odd)


def on_burns_on_taking_over(dealers: Mapping[str, Habits]) -> Iterator[str]:
    burns = {name: each.burns[NEW_DEALER] for name, each in dealers.items()}
    usual = _commonest(burns.values())
    return _on_burns("on taking over", burns, {name for name, each in burns.items() if each.keys() - usual})


def _commonest(burns: Iterable[Counter[int]]) -> list[int]:
    return [cards for cards, _ in sum(burns, Counter[int]()).most_common(1)]


def _on_burns(when: str, burns: Mapping[str, Counter[int]], odd: set[str]) -> Iterator[str]:
    names = sorted(name for name in burns if burns[name])
    if len(names) > _DEALERS_NAMED:
        names.sort(key=lambda name: name not in odd)
    if odd and len({frozenset(burns[name]) for name in names}) > 1:
        yield f"Burns {when} differ: {_first([f'{name} burned {span_of(burns[name])}' for name in names])}."


def on_burns_in_mid_shoe(dealers: Mapping[str, Habits]) -> Iterator[str]:
    burns = {name: each.burns[MID_SHOE].total() for name, each in dealers.items()}
    names = sorted((name for name in burns if burns[name]), key=lambda name: (-burns[name], name))
    if 0 < len(names) < len(burns):
        often = [f"{name} {'once' if burns[name] == 1 else f'{burns[name]:,} times'}" for name in names]
        yield f"Only some dealers burned in mid-shoe: {_first(often)}."


def on_depth(dealers: Mapping[str, Habits], pack: int) -> Iterator[str]:
    """A cut card is placed by eye, and a round is finished after it, so small differences mean nothing."""
    depths = {name: each for name, each in dealers.items() if each.deepest is not None}
    means = [each.mean_depth for each in depths.values() if each.mean_depth is not None]
    if len(depths) < 2 or not means:
        return
    usual, allowed = median_low(means), max(pack // 10, _CARDS_IN_A_LONG_ROUND)
    found = []
    for name, each in depths.items():
        if each.deepest is not None and each.deepest > usual + allowed:
            found.append((usual - each.deepest, f"{name} dealt up to {each.deepest}"))
        elif each.mean_depth is not None and each.mean_depth < usual - allowed:
            found.append((usual - each.mean_depth, f"{name} dealt {each.mean_depth} on average"))
    if found:
        yield f"Depth differs: {_first([text for _, text in sorted(found)])}, where {usual} of {pack} cards is usual."


def _first(items: list[str]) -> str:
    left = len(items) - _DEALERS_NAMED
    return ", ".join(items[:_DEALERS_NAMED]) + f", and {left:,} more" * (left > 0)
