"""Seeded tables, fair and crooked, played by the engine. The benchmark uses them too."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from itertools import cycle, zip_longest
from random import Random

from shoecert.core.paytables import SideBetEntry
from shoecert.runs.stats.valuing import analysis_of
from shoecert_drivers.logs.records import note_extras, record_of
from shoecert_engine.cards import DECK, POINTS, total
from shoecert_engine.hands import Bet, SideStake
from shoecert_engine.round import play_round

RUN = 12


def fair(rng, decks, last):
    pack = list(DECK * decks)
    rng.shuffle(pack)
    return pack


def short_of_tens(rng, decks, last):
    """One ten-value card is missing from each deck."""
    pack = list(DECK * decks)
    for card in (["TS", "JH", "QD", "KC", "TH", "JD", "QC", "KS"])[:decks]:
        pack.remove(card)
    rng.shuffle(pack)
    return pack


def repeating(rng, decks, last):
    """One run of the last shoe's cards survives the shuffle, and lands anywhere."""
    if len(last) < RUN:
        return fair(rng, decks, last)
    start = rng.randrange(len(last) - RUN + 1)
    run, pack = last[start : start + RUN], list(DECK * decks)
    for card in run:
        pack.remove(card)
    rng.shuffle(pack)
    place = rng.randrange(len(pack) + 1)
    return pack[:place] + run + pack[place:]


def continuous(rng, decks, last):
    """A machine that takes the cards back after each round, too late for the next."""
    pack = list(DECK * decks)
    for card in last:
        pack.remove(card)
    return rng.sample(pack, min(len(pack), 80))


def swapping_up_cards(rng, decks, last):
    """For one seat: the dealer trades a 4, 5 or 6 for the player's 7, 8 or 9. The cards dealt are a fair sample."""
    pack = rng.sample(DECK * decks, 45)
    for place in (0, 2):
        if pack[1][0] in "456" and pack[place][0] in "789":
            pack[1], pack[place] = pack[place], pack[1]
    return pack


def with_side_bets(profile, *names):
    return profile.with_side_bets([SideBetEntry(include=name) for name in names])


def breaking_pairs(share):
    """A rig: this share of the seats that were due a pair get another of the cards that are left."""

    def rig(rng, pack, start, seats):
        for first in range(start, start + seats):
            second = first + seats + 1
            if pack[first][0] == pack[second][0] and rng.random() < share:
                others = [n for n in range(start + 2 * seats + 2, len(pack)) if pack[n][0] != pack[first][0]]
                other = rng.choice(others)
                pack[second], pack[other] = pack[other], pack[second]

    return rig


def sparing_the_dealer(rng, pack, start, seats):
    """A rig for one seat that stands: what is left is shuffled again if the dealer would bust with five cards."""
    while total([pack[start], pack[start + 2]]) >= 12:
        held = [pack[start + 1], pack[start + 3]]
        while total(held) < 17:
            held.append(pack[start + 2 + len(held)])
        if len(held) < 5 or total(held) <= 21:
            return
        pack[start + 4 :] = rng.sample(pack[start + 4 :], len(pack) - start - 4)


def cashing_out(record):
    """Each hand of 12 to 16 that stood is sold for 0.7 of its stake, while another keeps the dealer playing."""
    hands = [each for seat in record.seats for each in seat.hands]
    if any(each.actions == ("stand",) and total(each.cards) > 16 for each in hands):
        for each in hands:
            if each.actions[-1:] == ("stand",) and 12 <= total(each.cards) <= 16:
                each.actions, each.outside_rules = (*each.actions[:-1], "cash-out"), "cash-out"
                each.returned = each.stake * Decimal("0.7")
    return note_extras(record)


@cache
def _best(rules):
    analysis = analysis_of(rules)
    return cache(lambda cards, up, offered, split: analysis.best_action(cards, up, offered, from_split=split))


@dataclass
class Table:
    profile: object
    seats: int = 5
    players: str = "best"
    """`best`, `random`, `timid` (never risks a bust), or `counting` (best play, and bets 1 to 50 by the count)."""
    shuffle: Callable = fair
    name: str | None = None
    shoe_ids: bool = True
    spelling: Callable = str
    dealt: float = 0.75
    side_bets: str = "never"
    """Or `always`, or `counting`: every seat bets, but only while over 35% of the cards left are tens."""
    rig: Callable | None = None
    """Reorders the pack before each round."""
    rewrite: Callable = lambda record: record
    currencies: tuple = ((None, 1),)
    """The seats take these in turn, each with what its stakes are multiplied by."""

    def rounds(self, seed, *, rounds=10**9, shoes=10**9):
        for record, _, _ in self.play(seed, rounds=rounds, shoes=shoes):
            yield record

    def play(self, seed, *, rounds=10**9, shoes=10**9):
        """Each record, with the cards burned before it and its own in order."""
        rng, rules = Random(seed), self.profile.rules
        choose, size = self.strategy(rng), 52 * rules.decks
        out, shoe, count = [], 0, 0
        for number in range(1, rounds + 1):
            burned = []
            if not out or rules.shuffle == "per-round" or len(out) > self.dealt * size:
                if shoe == shoes:
                    return
                shoe, count = shoe + 1, 0
                cards = map(self.spelling, pack := self._pack(rng, out))
                burned = [next(cards)] if rules.shuffle == "per-shoe" else []
                out = pack[: len(burned)]
            hot = count * 52 / (size - len(out)) >= 2
            stakes = [
                Decimal((500 if hot else 10) if self.players == "counting" else rng.choice((10, 10, 25, 100)))
                for _ in range(self.seats)
            ]
            if self.rig:
                self.rig(rng, pack, len(out), self.seats)
            deal = play_round(rules, self._bets(stakes, out), cards, choose)
            out = pack[: len(out) + len(deal.drawn)]
            count += sum((2 <= POINTS[card] <= 6) - (POINTS[card] in (1, 10)) for card in deal.drawn)
            record = self.rewrite(record_of(deal, str(number)))
            record.source, record.table, record.dealer_id = f"log:{number}", self.name, f"d{number // 40 % 3}"
            record.shoe, record.burned = str(shoe) if self.shoe_ids else None, len(burned) or None
            yield record, burned, deal.drawn

    def _bets(self, stakes, out):
        rules, placed = self.profile.rules, self.side_bets == "always"
        if self.side_bets == "counting":
            tens = 16 * rules.decks - sum(POINTS[card] == 10 for card in out)
            placed = tens > 0.35 * (52 * rules.decks - len(out))
        side_bets = tuple(SideStake(bet.name, Decimal(2)) for bet in rules.side_bets if placed)
        return [
            Bet(n, stake * rate, side_bets=side_bets, currency=currency)
            for n, (stake, (currency, rate)) in enumerate(zip(stakes, cycle(self.currencies)), 1)
        ]

    def _pack(self, rng, last):
        rules = self.profile.rules
        if rules.shuffle == "per-round" and self.shuffle in (fair, short_of_tens):
            return rng.sample(_whole_pack(self.shuffle, rules.decks), min(14 + 7 * self.seats + 15, 50))
        return self.shuffle(rng, rules.decks, last)

    def strategy(self, rng):
        best = _best(self.profile.rules)

        def choose(seat, hand, up, offered):
            if self.players == "random":
                return rng.choice(offered)
            if self.players == "timid":
                return (
                    offered[0]
                    if "insure" in offered
                    else "hit"
                    if hand.total < 12 and "hit" in offered
                    else "stand"
                )
            return best(tuple(sorted(card[0] for card in hand.cards)), up[0], offered, hand.from_split)

        return choose


def many_tables(tables, sizes, seed, *, interleaved=False):
    """A log of a table for each size, which deals that many rounds. `tables` are the kinds, taken in turn."""
    logs = [
        [*replace(tables[n % len(tables)], name=f"t{n}").rounds(f"{seed} {n}", rounds=size)]
        for n, size in enumerate(sizes)
    ]
    return [record for part in (zip_longest(*logs) if interleaved else logs) for record in part if record]


def renamed(records, field, rounds):
    """One table's rounds, with a new `table`, `shoe` or `dealer_id` after every so many."""
    records = list(records)
    for place, record in enumerate(records):
        setattr(record, field, f"{getattr(record, field)}-{place // rounds}")
    return records


@cache
def _whole_pack(shuffle, decks):
    return shuffle(Random(0), decks, [])


def ranks_only(card):
    return card[0]


def values_only(card):
    return "T" if POINTS[card] == 10 else card[0]
