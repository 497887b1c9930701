"""Side bets and bets behind for a generated round, and cards that bring up their rare lines."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from random import Random
from typing import NamedTuple

from shoecert_engine import Bet, Rules
from shoecert_engine.cards import POINTS, Card
from shoecert_engine.hands import DOUBLE, FOLLOWS_ALL, SPLIT, Backing, SideStake
from shoecert_engine.odds.side_bets import Situation, situations
from shoecert_engine.side_bets import DEALER, SideBet

BACKERS = ("Bob", "Cy", "Dee")
_CHOICES = ((), (DOUBLE,), (SPLIT,), FOLLOWS_ALL)


class Aim(NamedTuple):
    """The cards that a round is to begin with. A bare rank takes any suit."""

    seat: int = 0
    opening: Sequence[Card] = ()
    dealer: Sequence[Card] = ()
    """The up card first."""


def with_other_wagers(rules: Rules, bet: Bet, stakes: Sequence[Decimal], random: Random) -> Bet:
    """Under rules that have neither, it takes nothing from `random`, so their seeded rounds stay the same."""
    if rules.side_bets and random.random() < 0.7:
        count = min(random.choice((1, 1, 2, 3, len(rules.side_bets))), len(rules.side_bets))
        # Many tables take no side bet above the seat's own stake.
        covered = [stake for stake in stakes if stake <= bet.stake]
        placed = (
            SideStake(each.name, random.choice(covered)) for each in random.sample(rules.side_bets, count)
        )
        bet = bet._replace(side_bets=tuple(placed))
    if rules.bet_behind != "unchecked" and random.random() < 0.5:
        choices = _CHOICES if rules.bet_behind == "chooses" else (FOLLOWS_ALL,)
        behind = (
            Backing(random.choice(stakes), random.choice(choices), random.random() < 0.4, player)
            for player in BACKERS[: random.choice((1, 1, 2, 3))]
        )
        bet = bet._replace(behind=tuple(behind))
    return bet


def aim_for(rules: Rules, bets: Sequence[Bet], random: Random) -> Aim:
    """In half of the rounds with a side bet, each line of one is as likely as any other."""
    placed = [(bet.seat, rules.side_bet(name)) for bet in bets for name, _ in bet.side_bets]
    if not placed or random.random() < 0.5:
        return Aim()
    seat, side_bet = random.choice(placed)
    assert side_bet is not None
    met = random.choice(random.choice(_by_line(side_bet, rules.decks, rules.dealer_hits_soft_17)))
    blackjack = random.sample(("A", random.choice("TJQK")), 2)
    if side_bet.cards == DEALER:
        return Aim(seat, blackjack if met.seat_blackjack else (), met.cards)
    dealer = list(met.cards[2:])
    if met.dealer_blackjack:
        dealer = [*dealer, "K" if POINTS[dealer[0]] == 1 else "A"] if dealer else blackjack
    return Aim(seat, random.sample(met.cards[:2], 2), dealer)


@lru_cache(maxsize=32)
def _by_line(bet: SideBet, decks: int, hits_soft_17: bool) -> list[list[Situation]]:
    found = defaultdict(list)
    for each in situations(Rules(decks=decks, dealer_hits_soft_17=hits_soft_17), bet):
        found[bet.line_on(each.cards, each.seat_blackjack, each.dealer_blackjack)].append(each)
    return list(found.values())
