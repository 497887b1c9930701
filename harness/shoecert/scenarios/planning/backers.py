"""Puts bets behind on hands that are dealt anyway."""

from collections.abc import Callable, Iterator, Sequence

from shoecert_drivers.logs.records import BET_BEHIND
from shoecert_engine import Rules
from shoecert_engine.hands import DOUBLE, EVEN_MONEY, FOLLOWS_ALL, SPLIT, SURRENDER, Backing, Seat
from shoecert_engine.sequence import Deal

from .dealing import ANY_STAKE
from .layouts import Layout, Trial
from .situations import kinds

SOURCE = "bets-behind"


def _ends(*wanted: str) -> Callable[[Seat, Deal], bool]:
    return lambda seat, deal: len(seat.hands) == 1 and kinds(seat).issuperset(wanted)


def _splits_unevenly(seat: Seat, deal: Deal) -> bool:
    """So that it shows which hands the backer was on."""
    returns = [hand.returned for hand in seat.hands]
    return len(set(returns)) > 1 and all(returns[1:])


def _wins_on_a_split_21(seat: Seat, deal: Deal) -> bool:
    return any(
        h.from_split and (len(h.cards), h.total) == (2, 21) and h.returned > h.stake for h in seat.hands
    )


def backer_trials(rules: Rules) -> Iterator[tuple[Trial, Backing]]:
    def trial(
        words: str,
        holds: Callable[[Seat, Deal], bool],
        follows: tuple[str, ...] = FOLLOWS_ALL,
        insures: bool = False,
    ) -> tuple[Trial, Backing]:
        found = Trial(f"A bet behind {words}", SOURCE, BET_BEHIND, "bets-behind", holds)
        return found, Backing(ANY_STAKE, follows, insures)

    if rules.bet_behind == "unchecked":
        return
    chooses = rules.bet_behind == "chooses"
    if rules.max_hands > 1:
        yield trial("follows a split", _splits_unevenly)
        yield trial("is on a split hand's 21", _wins_on_a_split_21)
        if chooses:
            yield trial("does not follow a split", _splits_unevenly, (DOUBLE,))
    if rules.double_on != "none":
        yield trial("follows a double", _ends(DOUBLE, "win"))
        if chooses:
            yield trial("does not follow a double", _ends(DOUBLE, "win"), (SPLIT,))
    if rules.insurance:
        yield trial(
            "insures where the seat does not", _under_an_ace(blackjack=True, insured=False), insures=True
        )
        yield trial("does not insure with the seat", _under_an_ace(blackjack=True, insured=True))
        yield trial("loses its own insurance", _under_an_ace(blackjack=False, insured=True), insures=True)
    if rules.surrender != "none":
        yield trial("is on a surrender", _ends(SURRENDER))
    if rules.even_money:
        yield trial("is on even money", _ends(EVEN_MONEY))
    yield trial("is on a blackjack", _ends("blackjack"))
    for result, words in (("win", "wins"), ("push", "pushes"), ("lose", "loses")):
        yield trial(words, _ends(result, "stand"))


def _under_an_ace(*, blackjack: bool, insured: bool) -> Callable[[Seat, Deal], bool]:
    return lambda seat, deal: (
        seat.insurance_offered and (deal.dealer.blackjack, seat.insured is not None) == (blackjack, insured)
    )


def place_backers(
    rules: Rules, layouts: Sequence[Layout], wanted: Sequence[tuple[Trial, Backing]]
) -> list[Trial]:
    """Gives those for which no hand is dealt."""
    deals = [(layout, layout.dealt(rules)) for layout in layouts] if wanted else []
    unmet = []
    for trial, backing in wanted:
        seats = [(layout, s.number) for layout, deal in deals for s in deal.seats if trial.holds(s, deal)]
        if not seats:
            unmet.append(trial)
            continue
        # Two backers on a seat show that each is paid by their own stake and choices.
        layout, seat = min(seats, key=lambda each: abs(len(each[0].parts[each[1]].behind) - 1))
        part = layout.parts[seat]
        layout.parts[seat] = part._replace(behind=(*part.behind, backing))
        layout.trials.append((trial, seat))
    return unmet
