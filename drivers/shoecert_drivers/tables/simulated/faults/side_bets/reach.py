"""What a side bet can pay from a given pack, which decides whether a fault can show."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property, lru_cache

from ...conditions import Conditions, Shown
from ...paytables import Line, Paytable
from ...round import Round
from ...settings import Settings
from ..registry import Condition, fault
from .deals import Deal, Repeats, deals_for, repeats_in, suits_for

LOST = Fraction(0)
# What a stake of 1 returns, for each way to give suits to some ranks.
Returns = tuple[Fraction, ...]
Register = Callable[[type[Round]], type[Round]]
_Kind = tuple[tuple[bool, ...], Repeats]
_Key = tuple[_Kind, bool, bool]
_SOUND = Conditions()
_LARGE_STAKE_IN_UNITS = 10**9  # Rounding then hides no difference in odds.


class Reach:
    def __init__(self, paytable: Paytable, decks: int, hits_soft_17: bool) -> None:
        self.paytable = paytable
        self.deals = deals_for(paytable.cards, decks, hits_soft_17)
        self._decks = decks
        self._kinds: dict[str, _Kind] = {}
        self._returns: dict[_Key, Returns] = {}
        self._possible: dict[_Key, frozenset[Fraction]] = {}

    def returns(self, deal: Deal) -> Returns:
        key = self._key(deal)
        if key not in self._returns:
            lines = (_SOUND.line_paid(self.paytable, shown) for shown in self._with_suits(deal))
            self._returns[key] = tuple(LOST if line is None else 1 + line.odds for line in lines)
        return self._returns[key]

    def possible(self, deal: Deal) -> frozenset[Fraction]:
        key = self._key(deal)
        if key not in self._possible:
            self._possible[key] = frozenset(self.returns(deal))
        return self._possible[key]

    def can_change(self, deal: Deal, ranks: str) -> bool:
        """Whether the return may differ when the bet is judged on other cards, of these ranks."""
        return len(self.possible(deal) | self.possible(deal._replace(judged=ranks))) > 1

    @cached_property
    def paying(self) -> list[Deal]:
        """The deals on which something can come back."""
        return [deal for deal in self.deals if any(self.possible(deal))]

    @cached_property
    def outcomes(self) -> list[Shown]:
        """One hand for each set of lines that can hold together."""
        by_lines = {
            (*(_SOUND.holds(line, shown) for line in self.paytable.lines), *shown[2:]): shown
            for shown in self.hands_read_by(_SOUND)
        }
        return list(by_lines.values())

    @cached_property
    def lines_paid(self) -> set[Line]:
        return {line for shown in self.outcomes if (line := _SOUND.line_paid(self.paytable, shown))}

    def hands_read_by(self, table: Conditions) -> Iterator[Shown]:
        """Ranks that both this table and a sound one read alike are given once, in every suit."""
        read: dict[str, tuple[bool, ...]] = {}
        seen = set()
        for deal in self.deals:
            ranks = deal.judged
            if ranks not in read:
                read[ranks] = self._kind(ranks)[0] if table is _SOUND else self._fits(table, ranks)
            key = read[ranks], self._key(deal)
            if key not in seen:
                seen.add(key)
                yield from self._with_suits(deal)

    def _fits(self, table: Conditions, ranks: str) -> tuple[bool, ...]:
        return tuple(table.ranks_fit(line, ranks) for line in self.paytable.lines)

    def _key(self, deal: Deal) -> _Key:
        return self._kind(deal.judged), deal.seat_blackjack, deal.dealer_blackjack

    def _kind(self, ranks: str) -> _Kind:
        if ranks not in self._kinds:
            self._kinds[ranks] = self._fits(_SOUND, ranks), repeats_in(ranks, self._decks)
        return self._kinds[ranks]

    def _with_suits(self, deal: Deal) -> Iterator[Shown]:
        for suits in suits_for(self._kind(deal.judged)[1], self._decks):
            yield Shown(deal.judged, suits, deal.seat_blackjack, deal.dealer_blackjack)


_reach = lru_cache(maxsize=64)(Reach)


def reaches(settings: Settings, *cards: str, touched: Callable[[Line], bool] = bool) -> Iterator[Reach]:
    """Of each bet that is on one of `cards`, or on any, and has a line that is `touched`."""
    for paytable in settings.paytables:
        if (not cards or paytable.cards in cards) and any(map(touched, paytable.lines)):
            yield _reach(paytable, settings.decks, settings.dealer_hits_soft_17)


def sets(*conditions: str) -> Callable[[Line], bool]:
    return lambda line: any(getattr(line, name) is not None for name in conditions)


def pays(test: Callable[[Line], bool] = bool) -> Condition:
    """Where some line that passes the test can be the one paid."""
    return lambda s: any(test(line) for reach in reaches(s, touched=test) for line in reach.lines_paid)


def misreading(name: str, description: str, touched: Callable[[Line], bool]) -> Register:
    """Register a fault in a condition. It applies where it changes what some hand is paid."""
    return _found_by_trial(name, description, touched, Reach.hands_read_by)


def wrong_line(name: str, description: str) -> Register:
    """Register a fault in choosing among the lines that hold."""
    return _found_by_trial(name, description, bool, lambda reach, _: iter(reach.outcomes))


def _found_by_trial(
    name: str,
    description: str,
    touched: Callable[[Line], bool],
    hands: Callable[[Reach, Round], Iterator[Shown]],
) -> Register:
    def register(part: type[Round]) -> type[Round]:
        def shows(settings: Settings) -> bool:
            sound, faulty = (each(settings, [], lambda *_: True, str) for each in (Round, part))
            stake = settings.payout_unit * _LARGE_STAKE_IN_UNITS
            return any(
                sound.paytable_return(reach.paytable, shown, stake)
                != faulty.paytable_return(reach.paytable, shown, stake)
                for reach in reaches(settings, touched=touched)
                for shown in hands(reach, faulty)
            )

        return fault(name, description, shows)(part)

    return register
