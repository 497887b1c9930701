"""Replays a round, and splits each seat's result into the game's edge, its own decisions and chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import chain, compress
from math import isfinite
from typing import NamedTuple, TypeVar

from shoecert.judge.difference import Difference
from shoecert.judge.rounds.logged_party import LoggedParty
from shoecert.judge.rounds.other_wagers import OtherWagers
from shoecert.judge.rounds.replay import replay
from shoecert.judge.rounds.shape import misfit
from shoecert.judge.rounds.wagers import compare_wagers, returned_to, staked_by
from shoecert_drivers.logs.records import RoundRecord, SeatRecord
from shoecert_engine.cards import POINTS, Card
from shoecert_engine.decisions import PEEK
from shoecert_engine.hands import (
    CASH_OUT,
    DECLINE,
    EVEN_MONEY,
    GIVEN_UP,
    INSURE,
    SPLIT,
    STAND,
    SURRENDER,
    Hand,
    Seat,
)
from shoecert_engine.money import EXACT, ZERO, add
from shoecert_engine.odds.analysis import Analysis, Dealers
from shoecert_engine.sequence import Deal
from shoecert_engine.settings import Rules

from .catalogue import Floats
from .placed_bets import BetReader, LeftOut, Placed

BITS = 6
_PACKED = {card: 1 << BITS * (points - 1) for card, points in POINTS.items()}
"""Summed over cards, these count each value in `BITS` bits."""
_pack = _PACKED.__getitem__
NOT_DRAWN, BUST = -1, 5
_SEAT_VARIANCE, _SEAT_COVARIANCE = 1.3, 0.5
# A split hand is valued as if unsplit. These bound the error of that, in stakes for each decision.
_SPLIT_HAND_ERROR, _RESPLIT_ERROR = 0.02, 0.5
_ONE, _PLACES_OF_A_STAKE = Decimal(1), 9
_Number = TypeVar("_Number", float, Floats)


def usual_square(stakes: _Number, squares: _Number) -> _Number:
    """The usual variance of a round's luck, from the sum of its stakes and that of their squares."""
    return (_SEAT_VARIANCE - _SEAT_COVARIANCE) * squares + _SEAT_COVARIANCE * stakes**2


@dataclass(slots=True)
class SeatResult:
    """In the main game. Floats are expectations, and never money that changed hands."""

    currency: str | None
    staked: Decimal
    net: Decimal
    wrongly_paid: Decimal
    size: float
    """The opening stake again."""
    decisions: float
    insurance: float
    rounding: float
    outside_rules: float
    luck: float
    doubt: float

    def in_stakes(self) -> "SeatResult":
        if not (size := self.size):
            return SeatResult(None, ZERO, ZERO, ZERO, 0, 0, 0, 0, 0, 0, 0)
        return SeatResult(
            None,
            _ONE,
            _share(self.net, self.staked),
            self.wrongly_paid and _share(self.wrongly_paid, self.staked),
            1,
            self.decisions / size,
            self.insurance / size,
            self.rounding / size,
            self.outside_rules / size,
            self.luck / size,
            self.doubt / size,
        )


@dataclass(slots=True)
class Played:
    """A round that was played by the rules."""

    seats: list[SeatResult]
    """In playing order, as are `in_stakes`, `held` and `opening`."""
    in_stakes: list[SeatResult]
    held: list[int]
    opening: list[int]
    dealer: int
    up: int
    hole: int
    dealer_blackjack: bool
    outcome: int
    """17 to 21 from 0, `BUST`, or `NOT_DRAWN` where no hand waited or the dealer had a blackjack."""
    side_bets: Sequence[Placed] = ()
    first_cards: Sequence[Card] = ()
    """With side bets: the dealer's first two, the up card first, and then each seat's."""


class Replayed(NamedTuple):
    cards: list[Card]
    in_order: bool
    played: Played | None
    differs: bool
    left_out: Sequence[LeftOut] = ()


# A table sees the same few amounts again and again, and a decimal is slow to convert.
_float = lru_cache(maxsize=4096)(float)


@lru_cache(maxsize=4096)
def _net(returned: Decimal, stake: Decimal) -> tuple[Decimal, float]:
    net = EXACT.subtract(returned, stake)
    return net, float(net)


@lru_cache(maxsize=4096)
def _share(amount: Decimal, stake: Decimal) -> Decimal:
    units = round(Fraction(amount) / Fraction(stake) * 10**_PLACES_OF_A_STAKE)
    return EXACT.scaleb(Decimal(units), -_PLACES_OF_A_STAKE)


_DEALERS: Dealers = {}


@lru_cache(maxsize=8)
def analysis_of(rules: Rules) -> Analysis:
    """At a stake whose payments need no rounding."""
    stake = EXACT.multiply(rules.payout_unit, 2 * rules.blackjack_pays.per * rules.insurance_pays.per)
    return Analysis(rules, stake, _DEALERS)


class _Choices(LoggedParty):
    """Values each decision as it is replayed: its worth, less that of the play that the exact return assumes."""

    __slots__ = ("analysis", "cashed_out", "doubts", "gains", "known")
    analysis: Analysis
    known: dict[object, float]
    gains: dict[int, float]
    """By seat, in opening stakes, as are the next two."""
    doubts: dict[int, float]
    cashed_out: dict[int, float]
    """What the hands that were cashed out would have returned on average, under best play."""

    def decide(self, seat: Seat, hand: Hand, offered: tuple[str, ...]) -> str | None:
        action = LoggedParty.decide(self, seat, hand, offered)
        if action in offered:
            up = self.dealer.cards[0]
            situation = (sum(map(_pack, hand.cards)), POINTS[up], offered, action, hand.from_split)
            gain = self.known.get(situation)
            if gain is None:
                gain = self.known[situation] = self._gain(hand, up, offered, action)
            if gain:
                self.gains[seat.number] = self.gains.get(seat.number, 0) + gain
        elif action == CASH_OUT:
            returns = float(hand.stake) / (float(seat.stake) or 1) * (1 + self._worth(hand, offered))
            self.cashed_out[seat.number] = self.cashed_out.get(seat.number, 0) + returns
        else:
            return action
        if hand.from_split:
            error = _RESPLIT_ERROR if SPLIT in offered else _SPLIT_HAND_ERROR
            self.doubts[seat.number] = self.doubts.get(seat.number, 0) + error
        return action

    def _worth(self, hand: Hand, offered: tuple[str, ...]) -> float:
        """Net, for each unit of the hand's stake. Leaving such hands out would not do, since players pick them."""
        if hand.closed_by in (SURRENDER, EVEN_MONEY):
            return -0.5 if hand.closed_by == SURRENDER else 1
        if hand.blackjack:
            has_one = sorted(POINTS[card] for card in self.dealer_log[:2]) == [1, 10]
            return 0 if has_one else float(self.rules.blackjack_pays.fraction)
        if hand.total > 21 or hand.closed_by == PEEK:
            return -1
        up = self.dealer.cards[0]
        best = self.analysis.best_action(hand.cards, up, offered or (STAND,), from_split=hand.from_split)
        worth = self.analysis.worths(hand.cards, up, (best,))[best]
        return worth if isfinite(worth) else 0

    def _gain(self, hand: Hand, up: Card, offered: tuple[str, ...], action: str) -> float:
        best = self.analysis.best_action(hand.cards, up, offered, from_split=hand.from_split)
        worths = self.analysis.worths(hand.cards, up, offered if DECLINE in offered else (best, action))
        gain = worths[action] - worths[best]
        # A hand that the pack cannot deal has no worth, and is reported as too many copies.
        return gain if isfinite(gain) else 0.0


class Valuer:
    def __init__(self, rules: Rules) -> None:
        self.rules, self.analysis = rules, analysis_of(rules)
        self._gains: dict[object, float] = {}
        self._bets = BetReader(rules)

    def replay(self, records: Sequence[RoundRecord]) -> list[Replayed]:
        """Each stage takes all the rounds in turn, which the processor's caches make faster."""
        fit = [len(record.dealer) > 1 and not any(map(misfit, record.seats)) for record in records]
        games = [(*self._set_up(record), record) for record in compress(records, fit)]
        for deal, _, _ in games:
            deal.play()
        faults = [self._faults(*game) for game in games]
        replayed = (self._replayed(*game, *found) for game, found in zip(games, faults, strict=True))
        return [
            next(replayed) if fits else Replayed(record.cards, False, None, True)
            for record, fits in zip(records, fit, strict=True)
        ]

    def _set_up(self, record: RoundRecord) -> tuple[Deal, _Choices]:
        party = _Choices(self.rules, {seat.seat: seat for seat in record.seats}, record.dealer)
        party.analysis, party.known = self.analysis, self._gains
        party.gains, party.doubts, party.cashed_out = {}, {}, {}
        return party.new_deal(), party

    def _faults(
        self, deal: Deal, party: _Choices, record: RoundRecord
    ) -> tuple[bool, bool, list[Difference]]:
        """Whether the play differs from the rules, whether anything does, and the main game's wrong amounts."""
        money = [] if party.differences else compare_wagers(deal, party.seats)
        others = OtherWagers(deal, record.any_ten).compare(party.seats).differences if record.extras else ()
        differs = bool(party.differences or money or others)
        if differs and (record.extras or record.currencies) and not replay(self.rules, record).differences:
            # An audit blames nothing that an undefined side bet, or a currency's sign, may explain.
            return False, False, []
        return bool(party.differences), differs, money

    def _replayed(
        self,
        deal: Deal,
        party: _Choices,
        record: RoundRecord,
        off_rule: bool,
        differs: bool,
        money: list[Difference],
    ) -> Replayed:
        if off_rule:
            return Replayed(deal.drawn, True, None, True)
        played = self._value(deal, party, money, bool(money or record.extras or record.currencies))
        bets = [*self._bets.bets(deal, record)] if record.extras and self.rules.side_bets else ()
        if placed := [bet for bet in bets if isinstance(bet, Placed)]:
            drawn, seats = deal.drawn, len(deal.seats)
            pairs = zip(drawn[:seats], drawn[seats + 1 :], strict=False)
            played.side_bets, played.first_cards = (
                placed,
                [*deal.dealer.cards[:2], *chain.from_iterable(pairs)],
            )
        return Replayed(deal.drawn, True, played, differs, [bet for bet in bets if isinstance(bet, LeftOut)])

    def _value(self, deal: Deal, party: _Choices, money: list[Difference], may_differ: bool) -> Played:
        """`may_differ` is whether the log's amounts can be other than the engine's."""
        dealer, drawn, second = deal.dealer, deal.drawn, len(deal.seats) + 1
        up, edge, rounds_off = dealer.cards[0], self.analysis.player_ev, "rounding" in deal.settings_used
        plus, minus, gains, doubts = EXACT.add, EXACT.subtract, party.gains, party.doubts
        seats, held, opening, waits = [], [], [], False
        for seat, first, other in zip(deal.seats, drawn, drawn[second:], strict=False):
            stake, net, won, own = _float(seat.stake), ZERO, 0.0, 0
            for hand in seat.hands:
                if net:
                    net = plus(net, minus(hand.returned, hand.stake))
                    won = float(net)
                else:
                    net, won = _net(hand.returned, hand.stake)
                for card in hand.cards:
                    own += _PACKED[card]
                waits = waits or (hand.total <= 21 and not hand.blackjack and hand.closed_by not in GIVEN_UP)
            gain, insured = stake * gains.get(seat.number, 0.0) if gains else 0.0, 0.0
            if seat.insurance_offered:
                net = plus(net, minus(seat.insurance_returned, seat.insured or ZERO))
                insured = self._insurance_gain(seat, (first, other), up)
                won, gain = float(net), gain + insured
            trimmed = self._rounding(seat) if rounds_off or seat.currency else 0.0
            luck, doubt = (
                won - stake * edge - gain - trimmed,
                stake * doubts.get(seat.number, 0) if doubts else 0.0,
            )
            result = SeatResult(
                seat.currency, seat.stake, net, ZERO, stake, gain, insured, trimmed, 0.0, luck, doubt
            )
            if may_differ:
                _as_paid(
                    result, party.seats[seat.number], money, stake * party.cashed_out.get(seat.number, 0)
                )
            seats.append(result)
            held.append(own)
            opening.append(_PACKED[first] + _PACKED[other])
        return Played(
            seats=seats,
            in_stakes=[seat.in_stakes() for seat in seats],
            held=held,
            opening=opening,
            dealer=sum(map(_pack, dealer.cards)),
            up=POINTS[up] - 1,
            hole=POINTS[dealer.cards[1]] - 1,
            dealer_blackjack=dealer.blackjack,
            outcome=min(dealer.total - 17, BUST) if waits and not dealer.blackjack else NOT_DRAWN,
        )

    def _insurance_gain(self, seat: Seat, cards: Sequence[Card], up: Card) -> float:
        situation = sum(map(_pack, cards))
        if situation not in self._gains:
            self._gains[situation] = self.analysis.worths(cards, up, (INSURE, DECLINE))[INSURE]
        worth = self._gains[situation]
        return 2 * float(seat.insured or 0) * worth - float(seat.stake) * max(worth, 0)

    def _rounding(self, seat: Seat) -> float:
        """What the seat won, less what the odds would give with no rounding."""
        rules = self.rules
        wins = [
            (
                hand.stake,
                hand.returned,
                rules.blackjack_pays.fraction if hand.blackjack and hand.result != EVEN_MONEY else 1,
            )
            for hand in seat.hands
            if hand.returned > hand.stake
        ]
        if seat.hands[0].result == SURRENDER:
            wins.append((seat.stake, seat.hands[0].returned, Fraction(-1, 2)))
        if seat.insured and seat.insurance_returned:
            wins.append((seat.insured, seat.insurance_returned, rules.insurance_pays.fraction))
        return sum(float(back) - float(stake) * float(1 + odds) for stake, back, odds in wins)


def _as_paid(result: SeatResult, logged: SeatRecord, money: list[Difference], cashed_out: float) -> None:
    """Puts what the log says in place of what was due, and accounts for the difference. None of it is luck."""
    paid = EXACT.subtract(returned_to(logged), staked_by(logged))
    more, result.net = EXACT.subtract(paid, result.net), paid
    wrong = [each for each in money if each.seat == logged.seat]
    if any(hand.outside_rules for hand in logged.hands):
        result.wrongly_paid = add(each.overpaid or ZERO for each in wrong)
        result.outside_rules = float(EXACT.subtract(more, result.wrongly_paid)) - cashed_out
        result.luck += cashed_out
    elif wrong:
        result.wrongly_paid = more
    else:
        # An audit takes either of two roundings where a currency leaves it in doubt.
        result.rounding += float(more)
