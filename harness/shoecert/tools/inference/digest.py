"""Reduces a log of any length to the rounds that can tell settings apart."""

from collections import Counter
from collections.abc import Hashable, Iterator
from decimal import Decimal
from random import Random

from shoecert.core.profile import Profile
from shoecert.judge.rounds.logged_party import total_of
from shoecert.judge.rounds.repeats import PackCounter, SeenRounds
from shoecert_drivers.logs.records import MONEY, BadRecord, LogEntry, RoundRecord, SeatRecord
from shoecert_engine.cards import POINTS
from shoecert_engine.hands import DOUBLE, EVEN_MONEY, SPLIT, SURRENDER
from shoecert_engine.money import EXACT
from shoecert_engine.settings import SETTINGS, Plain

from .side_bets import SideBets

ENOUGH = 100
"""Rounds against a value are counted this far."""

_AT_RANDOM, _OF_EACH_KIND, _KINDS_PER_TRAIT = 1000, 3, 250
_TABLES_NAMED = 10


class Digest:
    """Keeps a random sample, the first few rounds of every kind, and the counts that need every round."""

    def __init__(self, base: Profile) -> None:
        self.rounds = 0
        self.longest_hand = 0
        self.stakes: dict[str | None, tuple[Decimal, Decimal]] = {}
        """By currency, the least opening stake and the most."""
        self.side_bets = SideBets(base)
        self.tables: dict[str, None] = {}
        self._packs = {
            (shuffle, decks): PackCounter(base.rules.changed(shuffle=shuffle, decks=decks))
            for shuffle in SETTINGS["shuffle"].values
            for decks in SETTINGS["decks"].values
        }
        self.over_pack: dict[tuple[Plain, Plain], int] = dict.fromkeys(self._packs, 0)
        """By `shuffle` and `decks`, the rounds that had a copy of a card too many."""
        self._seen = SeenRounds()
        self._chance = Random(0)
        self._random: list[RoundRecord] = []
        self._rare: list[RoundRecord] = []
        self._kinds: dict[Hashable, int] = {}
        self._kinds_of: Counter[Hashable] = Counter()

    @property
    def kept(self) -> list[RoundRecord]:
        return list({id(record): record for record in (*self._rare, *self._random)}.values())

    def add(self, entry: LogEntry) -> None:
        if isinstance(entry, BadRecord) or self._seen.is_repeat(entry):
            return
        self._count_cards(entry)
        if entry.void is not None or not entry.seats:
            return
        self.rounds += 1
        if entry.table is not None and len(self.tables) < _TABLES_NAMED:
            self.tables[entry.table] = None
        for seat in entry.seats:
            if (stake := seat.stake) and MONEY not in entry.lacks:
                least, most = self.stakes.get(seat.currency, (stake, stake))
                self.stakes[seat.currency] = min(least, stake), max(most, stake)
            for hand in seat.hands:
                self.longest_hand = max(self.longest_hand, len(hand.cards))
        if entry.extras:
            self.side_bets.add(entry)
        if self._is_rare(entry):
            self._rare.append(entry)
        if len(self._random) < _AT_RANDOM:
            self._random.append(entry)
        elif (place := self._chance.randrange(self.rounds)) < _AT_RANDOM:
            self._random[place] = entry

    def _count_cards(self, record: RoundRecord) -> None:
        cards, shoe = record.cards, self._seen.shoe
        excess = {key: pack.count(record, cards, shoe) for key, pack in self._packs.items()}
        for key in [key for key, found in excess.items() if found and found.kind == "shoe"]:
            self.over_pack[key] += 1
            if self.over_pack[key] >= ENOUGH:
                del self._packs[key]

    def _is_rare(self, record: RoundRecord) -> bool:
        rare = False
        for kind in _kinds(record):
            times = self._kinds.get(kind, 0)
            if times >= _OF_EACH_KIND or (not times and self._kinds_of[kind[0]] >= _KINDS_PER_TRAIT):
                continue
            self._kinds_of[kind[0]] += not times
            self._kinds[kind] = times + 1
            rare = True
        return rare


def _kinds(record: RoundRecord) -> Iterator[tuple[Hashable, ...]]:
    """What is notable in a round, trait by trait. A trait left out loses evidence, and cannot invent any."""
    dealer = record.dealer
    dealer_total, soft = total_of(dealer)
    natural = dealer_total == 21 and len(dealer) == 2 and POINTS[dealer[0]]
    standing = set()
    for seat in record.seats:
        hands, stake = len(seat.hands), seat.stake
        odd_part = EXACT.remainder(stake, 10)
        yield "seat", seat.seat
        yield from _kinds_of_extras(seat) if record.extras or record.currencies else ()
        if seat.insurance:
            yield "insurance", bool(natural), odd_part
        if seat.insurance_offered is not None and dealer and POINTS[dealer[0]] == 1:
            yield "insurance offer", seat.insurance_offered
        for hand in seat.hands:
            cards, actions = hand.cards, hand.actions
            total = total_of(cards)[0]
            two_card_21 = total == 21 and len(cards) == 2
            last = actions[-1] if actions else None
            standing.add("bust" if total > 21 else (two_card_21 and min(hands, 2), last == SURRENDER))
            if last == EVEN_MONEY:
                yield (EVEN_MONEY,)
            if natural:
                yield "against blackjack", natural, last, hands > 1, total == 21, total > 21, two_card_21
            if two_card_21:
                yield "21", hands > 1, odd_part
            elif len(cards) > 2:
                yield "long", len(cards), total > 21, total < dealer_total <= 21, total == dealer_total
                before = total_of(cards[:-1])
                if last == DOUBLE:
                    yield "double", before, len(cards) > 3, hands > 1
                elif before[0] == 21 or total_of(cards[:-2])[0] == 21:
                    yield "drew on 21", last
            if hands > 1 and cards:
                aces = POINTS[cards[0]] == 1
                unlike = any(other.cards[:1] and other.cards[0][0] != cards[0][0] for other in seat.hands)
                yield "split", hands, aces, unlike, actions.count(SPLIT), last == DOUBLE, len(cards) > 2
            elif last == SURRENDER or odd_part != int(odd_part):
                yield "stake", last == SURRENDER, odd_part
    short = dealer_total < 17 or (dealer_total == 17 and soft and "soft")
    waiting = (False, False) in standing or frozenset(standing)
    yield "dealer", short, len(dealer) > 2, total_of(dealer[:-1]) == (17, True), waiting
    players = [seat.player for seat in record.seats if seat.player is not None]
    if len(set(players)) < len(players):
        yield "seats held", max(Counter(players).values())


def _kinds_of_extras(seat: SeatRecord) -> Iterator[tuple[Hashable, ...]]:
    doubled = any(DOUBLE in hand.actions for hand in seat.hands)
    for bet in seat.behind:
        yield "behind", bet.follows, doubled, len(seat.hands) > 1
    for hand in seat.hands:
        if hand.timed_out:
            yield "time-out", hand.actions[-2:], total_of(hand.cards)[0] <= 11
        if seat.currency and len(hand.cards) == 2 and total_of(hand.cards)[0] == 21:
            yield "currency", seat.currency, EXACT.remainder(seat.stake, 2)
