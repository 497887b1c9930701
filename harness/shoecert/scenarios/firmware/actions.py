"""What a step has the operator do."""

from dataclasses import dataclass, replace
from typing import Literal

from shoecert_engine.cards import Card, parse_card

_RANKS = "A23456789TJQK"
SORTED_PACK = tuple(parse_card(rank + suit) for suit in "SHDC" for rank in _RANKS)
_SPARES = tuple(parse_card(rank + suit) for rank in "K4QJ" for suit in "SHDC")


@dataclass(frozen=True, slots=True)
class Action:
    kind: Literal["draw", "unreadable", "power", "idle"]
    cards: tuple[Card, ...] = ()
    burn: bool = False
    fast: bool = False
    seconds: int = 0

    def in_whole_rounds(self) -> "Action":
        """With cards added to end the last baccarat round, without which a late shoe discloses nothing."""
        if self.kind != "draw" or self.burn:
            return self
        spares = sorted(_SPARES, key=lambda card: card in self.cards)
        stacked, used = (*self.cards, *spares), 0
        while used < len(self.cards):
            used += _round_length(stacked[used : used + 6])
        return replace(self, cards=stacked[:used])

    def rounds(self) -> list[tuple[Card, ...]]:
        """The cards of a draw in whole rounds, round by round."""
        found, rest = [], self.cards
        while rest:
            length = _round_length(rest[:6])
            found.append(rest[:length])
            rest = rest[length:]
        return found


def _round_length(cards: tuple[Card, ...]) -> int:
    """How many of these cards a round of punto banco takes."""
    points = [rank if (rank := _RANKS.index(card[0]) + 1) < 10 else 0 for card in cards]
    player, banker = (points[0] + points[2]) % 10, (points[1] + points[3]) % 10
    if max(player, banker) >= 8:
        return 4
    if player > 5:
        return 5 if banker <= 5 else 4
    third = points[4]
    draws_on = {3: third != 8, 4: 2 <= third <= 7, 5: 4 <= third <= 7, 6: 6 <= third <= 7, 7: False}
    return 6 if draws_on.get(banker, True) else 5
