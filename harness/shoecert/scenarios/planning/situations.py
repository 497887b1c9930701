"""The situations that a plan tries to bring about, and what each is worth.

They are drawn from the game and not from a list of faults, since a table can be wrong in any of them.
"""

from collections.abc import Iterable, Iterator
from itertools import product

from shoecert.judge.rounds.logged_party import total_of
from shoecert_engine import Rules
from shoecert_engine.cards import POINTS, total
from shoecert_engine.hands import EVEN_MONEY, HIT, SPLIT, SURRENDER, TIME_OUT, Hand, Seat
from shoecert_engine.sequence import Deal

CLAUSE, ESSENTIAL, WANTED, MAJOR, USEFUL, MINOR = 4000, 1500, 350, 12, 4, 1
"""A whole plan has the first three kinds. Where the aces run out, those that are only wanted go without."""
Situation = tuple[object, ...]
"""Its worth, then what it is. One that is essential or wanted is a phrase, since a plan that lacks it says so."""

_ENDINGS = frozenset({"win", "lose", "push", "bust", "blackjack", "double", "split"})
_SHAPES = {
    "blackjack": "a blackjack",
    "doubled": "a doubled hand",
    "split": "a split hand",
    "plain": "a hand",
}
_FATES = {"win": "wins", "lose": "loses", "push": "pushes", "bust": "busts"}
_FATES |= {
    "dealer-blackjack": "loses to a blackjack",
    SURRENDER: "surrenders",
    EVEN_MONEY: "takes even money",
}
_ACES = ("no ace", "one ace", "two aces", "three aces")
_RESULTS = {"dealer-bust": "win", "blackjack-pays": "win", "split-21": "win", "card-cap": "win"}


class Index:
    """Gives each situation a bit, so that sets of them are cheap to compare."""

    def __init__(self) -> None:
        self._bits: dict[Situation, int] = {}
        self._by_worth = dict.fromkeys((CLAUSE, ESSENTIAL, WANTED, MAJOR, USEFUL, MINOR), 0)

    def mask(self, situations: Iterable[Situation]) -> int:
        mask = 0
        for situation in situations:
            if (bit := self._bits.get(situation)) is None:
                bit = self._bits[situation] = 1 << len(self._bits)
                assert isinstance(situation[0], int)
                self._by_worth[situation[0]] |= bit
            mask |= bit
        return mask

    def best(self, mask: int) -> int:
        """The worth of the worthiest."""
        return next((worth for worth, bits in self._by_worth.items() if mask & bits), 0)

    def worth(self, mask: int) -> int:
        return sum([worth * (mask & bits).bit_count() for worth, bits in self._by_worth.items()])


def _totals(cards: list[str]) -> list[tuple[int, bool]]:
    """After each card from the second."""
    return [total_of(cards[:end]) for end in range(2, len(cards) + 1)]


def _total(value: int, soft: bool) -> str:
    return f"a {'soft' if soft else 'hard'} {value}"


def in_words(rules: Rules, deal: Deal) -> dict[str, bool]:
    """A round's key situations, and whether each is essential. `untried` names those of the rare rules."""
    found = [*of_dealer(deal), *of_table(deal)]
    found += (each for seat in deal.seats for each in of_seat(rules, seat, deal.dealer))
    key = (each for each in found if each[0] in (ESSENTIAL, WANTED) and len(each) == 2)
    return {str(words): worth == ESSENTIAL for worth, words in key}


def of_dealer(deal: Deal) -> Iterator[Situation]:
    dealer = deal.dealer
    up, hole, *draws = (card[0] for card in dealer.cards)
    if dealer.total < 17:
        return
    *passed, (final, soft) = _totals(dealer.cards)
    yield WANTED, f"the dealer shows {up}"
    yield MAJOR, "hole card", hole
    yield WANTED if len(dealer.cards) < 6 else MAJOR, f"the dealer holds {min(len(dealer.cards), 6)} cards"
    if dealer.blackjack:
        yield USEFUL, "dealer blackjack", up, hole
        yield ESSENTIAL, f"the dealer has a blackjack under {'an ace' if up == 'A' else 'a ten'}"
        return
    yield from (
        (MAJOR, "hole card of a round that is played", hole, each) for each in ("win", "lose", "push")
    )
    yield ESSENTIAL if final == 17 else MAJOR, f"the dealer ends on {_total(min(final, 23), soft)}"
    yield MAJOR, "dealer ends, having drawn or not", min(final, 22), soft and final == 17, bool(draws)
    yield ESSENTIAL, f"the dealer ends on {final}" if final <= 21 else "the dealer busts"
    yield MAJOR, "dealer under", min(POINTS[up], 2) if POINTS[up] < 10 else 10, bool(draws), final > 21
    for value, was_soft in passed:
        worth = ESSENTIAL if value == 16 else MAJOR if value >= 12 else MINOR
        yield worth, f"the dealer draws on {_total(value, was_soft)}"
        if value >= 12:
            yield WANTED, f"the dealer draws on {value}"
    if any(was_soft for _, was_soft in passed) and not soft and final <= 21:
        yield ESSENTIAL, "the dealer's ace drops to one"
    if [up, hole, *draws].count("A") > 1:
        yield MAJOR, "the dealer has several aces"
    yield USEFUL, "dealer stops on", final
    yield from ((USEFUL, "dealer draws", rank) for rank in draws)
    yield from ((USEFUL, "dealer draws holding", card[0]) for card in dealer.cards[:-1] if draws)


def of_open_round(dealer: Hand) -> Iterator[Situation]:
    """What a round that any hand may join lets the seats meet."""
    if not dealer.blackjack:
        up = dealer.cards[0][0]
        yield ESSENTIAL, "open to any hand", min(dealer.total, 22)
        yield from ((MAJOR, "open to any hand under", up, each) for each in ("lose", "push", "bust"))
        if not 20 <= dealer.total <= 21:
            yield WANTED if up == "A" else MAJOR, "easily beaten under", up


def of_meeting(dealer: Hand, done: Iterable[str]) -> Iterator[Situation]:
    """What a seat does, by `kinds`, against each trait of the dealer's hand."""
    up, hole = (card[0] for card in dealer.cards[:2])
    for kind in done:
        worth = USEFUL if kind in _ENDINGS else MINOR
        yield MAJOR if kind in ("win", "lose") else worth, kind, "under", up
        yield (
            MAJOR if kind in ("win", "lose") else worth,
            kind,
            "against",
            min(dealer.total, 22),
            dealer.blackjack,
        )
        yield worth, kind, "against cards", min(len(dealer.cards), 6)
        yield MINOR, kind, "over", hole


def of_table(deal: Deal) -> Iterator[Situation]:
    """Those that another hand at the table would prevent."""
    hands = [hand for seat in deal.seats for hand in seat.hands]
    waiting = [hand.total for hand in hands if hand.total <= 21 and not hand.blackjack]
    if total(deal.dealer.cards[:2]) >= 17:
        return
    if all(hand.blackjack for hand in hands):
        yield ESSENTIAL, "only blackjacks, and a dealer under 17"
    elif all(hand.total > 21 for hand in hands):
        yield ESSENTIAL, "only busts, and a dealer under 17"
    elif waiting and any(max(waiting) < value < 17 for value, _ in _totals(deal.dealer.cards)):
        yield ESSENTIAL, "the dealer is ahead of every hand before 17"


def kinds(seat: Seat) -> frozenset[str]:
    """What every seat should get to do once."""
    found = {_RESULTS.get(hand.result, hand.result) for hand in seat.hands}
    found |= {action for hand in seat.hands for action in hand.actions}
    found |= {"blackjack" for hand in seat.hands if hand.result == "blackjack-pays"}
    if seat.insured is not None:
        found.add("insurance wins" if seat.insurance_returned else "insurance loses")
    return frozenset(found)


def of_seat(rules: Rules, seat: Seat, dealer: Hand) -> Iterator[Situation]:
    against: object = min(dealer.total, 22)
    if dealer.blackjack:
        against = "blackjack under an ace" if POINTS[dealer.cards[0]] == 1 else "blackjack under a ten"
    results = tuple(_RESULTS.get(hand.result, hand.result) for hand in seat.hands)
    first = seat.hands[0]
    if seat.insurance_offered:
        insured = seat.insured is not None
        yield (
            ESSENTIAL,
            f"insurance {'taken' if insured else 'declined'} against {'a' if dealer.blackjack else 'no'} blackjack",
        )
        yield (
            MAJOR if insured else USEFUL,
            "insurance and hand",
            insured,
            dealer.blackjack,
            results[0],
            first.blackjack,
        )
        if insured:
            yield MAJOR, "insurance and play", first.doubled, first.from_split
    if rules.even_money and first.blackjack and POINTS[dealer.cards[0]] == 1:
        yield ESSENTIAL, EVEN_MONEY, first.closed_by == EVEN_MONEY, dealer.blackjack
    if rules.surrender == "early" and first.closed_by == SURRENDER:
        yield ESSENTIAL, "early surrender", dealer.blackjack and against
    if rules.at_max_cards == "win-always" and any(hand.result == "card-cap" for hand in seat.hands):
        yield ESSENTIAL, "wins at the cap", dealer.blackjack
    if first.from_split:
        yield ESSENTIAL, f"a split into {len(results)} hands"
        yield MAJOR, "split of", POINTS[first.cards[0]]
        yield MAJOR if len(results) == 2 else MINOR, "split results", tuple(sorted(results))
        yield USEFUL, "split results in order", results[:2]
        if results.count("win") == 1 and len(set(results)) > 1:
            yield ESSENTIAL, "split hands fare differently"
        if len(first.cards) > 2 and first.cards[2][0] != seat.hands[1].cards[1][0]:
            yield ESSENTIAL, "the first half draws before the second plays"
        if first.actions.count(SPLIT) > 1 and len({hand.cards[1][0] for hand in seat.hands}) == len(results):
            yield ESSENTIAL, "the first half splits again"
        # The checks need these: the table must refuse to split them.
        one, two = (POINTS[card] for card in seat.hands[-1].cards[:2])
        if one == two:
            yield WANTED, f"a split {'ace' if one == 1 else 'hand'} pairs again"
        if first.cards[0][0] != seat.hands[1].cards[0][0]:
            yield ESSENTIAL, "split of unlike tens"
    for (place, hand), result in zip(enumerate(seat.hands), results, strict=True):
        yield from _of_hand(rules, hand, result, dealer, against)
        if hand.from_split:
            yield USEFUL if hand.doubled else MAJOR, "half", min(place, 2), result, hand.doubled


def of_time_out(hand: Hand) -> Iterator[Situation]:
    """Of a hand whose every decision was the table's."""
    (opening, soft), (final, _) = total_of(hand.cards[:2]), total_of(hand.cards)
    yield ESSENTIAL, TIME_OUT, "on 11 or less", opening <= 11
    found = {
        "on 11": opening == 11,
        "ends on 12": final == 12,
        "soft": soft,
        "draws twice": len(hand.cards) > 3,
        "wins": _RESULTS.get(hand.result, hand.result) == "win",
    }
    yield from ((ESSENTIAL, TIME_OUT, name) for name, holds in found.items() if holds)


def _of_hand(rules: Rules, hand: Hand, result: str, dealer: Hand, against: object) -> Iterator[Situation]:
    ranks = [card[0] for card in hand.cards]
    *passed, (final, soft) = _totals(hand.cards)
    shape = (
        "blackjack"
        if hand.blackjack
        else "doubled"
        if hand.doubled
        else "split"
        if hand.from_split
        else "plain"
    )
    yield ESSENTIAL if shape != "split" else MAJOR, f"{_SHAPES[shape]} {_FATES.get(result, result)}"
    if dealer.blackjack:
        yield ESSENTIAL, f"{_SHAPES[shape]} against a {against}"
        held = "21" if final == 21 else "over 21" if final > 21 else "under 21"
        worth = ESSENTIAL if final == 21 and shape == "plain" else USEFUL
        yield worth, f"{_SHAPES[shape]} of {held} against a {against}"
        return
    if against == 22:
        yield (
            ESSENTIAL if shape == "plain" else MAJOR,
            f"{_SHAPES[shape]} {'busts' if final > 21 else 'stands'} and the dealer busts",
        )
    if against == 21 == final:
        yield ESSENTIAL if shape != "split" else MAJOR, f"{_SHAPES[shape]} of 21 against a drawn 21"
    if hand.from_split:
        if len(ranks) == 2 and final == 21:
            yield (
                ESSENTIAL if result == "win" else USEFUL,
                f"a split {'ace' if ranks[0] == 'A' else 'ten'} makes 21 and {_FATES.get(result, result)}",
            )
        if hand.doubled:
            yield ESSENTIAL, "double after a split"
            yield MAJOR, "double after a split", result
    if len(ranks) == rules.max_cards and final <= 21:
        yield ESSENTIAL if result != "win" else MAJOR, "at the cap", final < 21, result == "win"
    if (
        len(ranks) > 2
        and not hand.from_split
        and POINTS[ranks[0]] == POINTS[ranks[1]]
        and HIT in hand.actions
    ):
        plays_on = passed[1][0] < 21 if len(passed) > 1 else final < 21
        yield WANTED if plays_on else MAJOR, f"a pair is hit, and {'plays on' if plays_on else 'ends'}"
    # A miscounted hand shows only where the right count saves the stake.
    counts = result in ("win", "push")
    # Against a bust, a soft hand would win with its aces low too.
    if counts and (aces := ranks.count("A")) and not (hand.blackjack or (soft and against == 22)):
        yield (
            ESSENTIAL if aces < 3 else MAJOR,
            f"a {'soft' if soft else 'hard'} hand with {_ACES[min(aces, 3)]}",
        )
        # Earlier in a hand, a wrong bust would pass for a player who stopped short.
        if passed and passed[-1][1] and not soft:
            yield (
                ESSENTIAL if aces < 3 else MAJOR,
                f"the last card makes a hand with {_ACES[min(aces, 3)]} hard",
            )
    if final <= 21:
        # A hand that loses shows a bonus for many cards, and one that wins shows a cap on them.
        held = f"a hand of {min(len(ranks), 8)} cards {_FATES.get(result, result)}"
        yield WANTED if result == "win" or (result == "lose" and len(ranks) < 7) else MAJOR, held
        if final >= 17 and dealer.total <= 21 and abs(final - dealer.total) <= 1:
            worth = USEFUL if result == "lose" else WANTED
            yield (
                worth if not hand.blackjack else MINOR,
                f"a hand of {final} meets the dealer's {dealer.total}",
            )
            yield USEFUL, "close and soft", soft, len(ranks) > 2, result
    yield USEFUL, "ends", max(min(final, 23), 11), soft, counts
    yield MAJOR if 12 <= final <= 22 else USEFUL, "ends on", final, result
    yield MAJOR, "ends soft or hard", soft, result, hand.doubled
    yield USEFUL, "ends holding", len(ranks), result
    yield MINOR, "meets", max(min(final, 22), 16), against, shape
    if hand.blackjack:
        yield from ((USEFUL, "blackjack with", rank, ranks[0] == "A") for rank in ranks if rank != "A")
    if hand.doubled:
        yield MAJOR, "doubles on a soft hand", passed[-1][1]
        yield USEFUL, "doubles on", max(min(passed[-1][0], 13), 8), passed[-1][1]
        yield MINOR, "doubles into", POINTS[ranks[-1]]
    else:
        yield from ((USEFUL, "hits", *state) for state in passed)
    if result == "push":
        yield from ((MAJOR, "counted exactly", rank) for rank in ranks)
    yield from ((USEFUL, "holds", *each) for each in product(ranks, [result]))
