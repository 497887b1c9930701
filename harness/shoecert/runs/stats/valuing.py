"""Replays a round, and splits each seat's result into the game's edge, its own decisions and chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import compress
from math import isfinite
from typing import NamedTuple

from shoecert.judge.rounds.logged_party import LoggedParty
from shoecert.judge.rounds.shape import misfit
from shoecert.judge.rounds.wagers import compare_wagers, returned_to, staked_by
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.cards import POINTS, Card
from shoecert_engine.hands import DECLINE, INSURE, SPLIT, SURRENDER, Hand, Seat
from shoecert_engine.money import EXACT, ZERO, add
from shoecert_engine.odds.analysis import Analysis, Dealers
from shoecert_engine.sequence import Deal
from shoecert_engine.settings import Rules

BITS = 6
_PACKED = {card: 1 << BITS * (points - 1) for card, points in POINTS.items()}
"""Summed over cards, these count each value in `BITS` bits."""
_pack = _PACKED.__getitem__
NOT_DRAWN, BUST = -1, 5
_SEAT_VARIANCE, _SEAT_COVARIANCE = 1.3, 0.5
# A split hand is valued as if unsplit. These bound the error of that, in stakes for each decision.
_SPLIT_HAND_ERROR, _RESPLIT_ERROR = 0.02, 0.5


@dataclass(slots=True)
class Played:
    """A round that was played by the rules. Floats are expectations, and never money that changed hands."""

    staked: Decimal
    net: Decimal
    wrongly_paid: Decimal
    decisions: float
    insurance: float
    rounding: float
    doubt: float
    usual_square: float
    luck: list[float]
    """By seat, as are `held` and `opening`."""
    held: list[int]
    opening: list[int]
    dealer: int
    up: int
    hole: int
    dealer_blackjack: bool
    outcome: int
    """17 to 21 from 0, `BUST`, or `NOT_DRAWN` where no hand waited or the dealer had a blackjack."""


class Replayed(NamedTuple):
    cards: list[Card]
    in_order: bool
    played: Played | None
    differs: bool


# A table sees the same few amounts again and again, and a decimal is slow to convert.
_float = lru_cache(maxsize=4096)(float)


@lru_cache(maxsize=4096)
def _net(returned: Decimal, stake: Decimal) -> tuple[Decimal, float]:
    net = EXACT.subtract(returned, stake)
    return net, float(net)


_DEALERS: Dealers = {}


@lru_cache(maxsize=8)
def analysis_of(rules: Rules) -> Analysis:
    """At a stake whose payments need no rounding."""
    stake = EXACT.multiply(rules.payout_unit, 2 * rules.blackjack_pays.per * rules.insurance_pays.per)
    return Analysis(rules, stake, _DEALERS)


class _Choices(LoggedParty):
    """Values each decision as it is replayed: its worth, less that of the play that the exact return assumes."""

    __slots__ = ("analysis", "doubt", "gains", "known")
    analysis: Analysis
    known: dict[object, float]
    gains: dict[int, float]
    """By seat, in opening stakes."""
    doubt: float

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
            if hand.from_split:
                self.doubt += float(seat.stake) * (_RESPLIT_ERROR if SPLIT in offered else _SPLIT_HAND_ERROR)
        return action

    def _gain(self, hand: Hand, up: Card, offered: tuple[str, ...], action: str) -> float:
        best = self.analysis.best_action(hand.cards, up, offered, from_split=hand.from_split)
        worths = self.analysis.worths(hand.cards, up, (best, action))
        gain = worths[action] - worths[best]
        # A hand that the pack cannot deal has no worth, and is reported as too many copies.
        return gain if isfinite(gain) else 0.0


class Valuer:
    def __init__(self, rules: Rules) -> None:
        self.rules, self.analysis = rules, analysis_of(rules)
        self._gains: dict[object, float] = {}

    def replay(self, records: Sequence[RoundRecord]) -> list[Replayed]:
        """Each stage takes all the rounds in turn, which the processor's caches make faster."""
        fit = [len(record.dealer) > 1 and not any(map(misfit, record.seats)) for record in records]
        games = [self._set_up(record) for record in compress(records, fit)]
        for deal, _ in games:
            deal.play()
        differing = [bool(party.differences or compare_wagers(deal, party.seats)) for deal, party in games]
        replayed = (
            Replayed(
                deal.drawn, True, None if party.differences else self._value(deal, party, differs), differs
            )
            for (deal, party), differs in zip(games, differing, strict=True)
        )
        return [
            next(replayed) if fits else Replayed(record.cards, False, None, True)
            for record, fits in zip(records, fit, strict=True)
        ]

    def _set_up(self, record: RoundRecord) -> tuple[Deal, _Choices]:
        party = _Choices(self.rules, {seat.seat: seat for seat in record.seats}, record.dealer)
        party.analysis, party.known = self.analysis, self._gains
        party.gains, party.doubt = {}, 0.0
        return party.new_deal(), party

    def _value(self, deal: Deal, party: _Choices, mispaid: bool) -> Played:
        dealer, drawn, second = deal.dealer, deal.drawn, len(deal.seats) + 1
        up, edge, rounds_off = dealer.cards[0], self.analysis.player_ev, "rounding" in deal.settings_used
        plus, minus, gains = EXACT.add, EXACT.subtract, party.gains
        staked = due = ZERO
        decisions = insurance = rounding = squares = 0.0
        luck, held, opening, waits = [], [], [], False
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
                waits = waits or (hand.total <= 21 and not hand.blackjack and hand.closed_by != SURRENDER)
            gain = stake * gains.get(seat.number, 0.0) if gains else 0.0
            if seat.insurance_offered:
                net = plus(net, minus(seat.insurance_returned, seat.insured or ZERO))
                insured = self._insurance_gain(seat, (first, other), up)
                won, gain, insurance = float(net), gain + insured, insurance + insured
            trimmed = self._rounding(seat) if rounds_off else 0.0
            luck.append(won - stake * edge - gain - trimmed)
            held.append(own)
            opening.append(_PACKED[first] + _PACKED[other])
            staked, due = plus(staked, seat.stake), plus(due, net)
            decisions, rounding, squares = decisions + gain, rounding + trimmed, squares + stake * stake
        logged = party.seats.values()
        paid = minus(add(map(returned_to, logged)), add(map(staked_by, logged))) if mispaid else due
        return Played(
            staked=staked,
            net=paid,
            wrongly_paid=minus(paid, due),
            decisions=decisions,
            insurance=insurance,
            rounding=rounding,
            doubt=party.doubt,
            usual_square=(_SEAT_VARIANCE - _SEAT_COVARIANCE) * squares
            + _SEAT_COVARIANCE * _float(staked) ** 2,
            luck=luck,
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
            (hand.stake, hand.returned, rules.blackjack_pays.fraction if hand.blackjack else 1)
            for hand in seat.hands
            if hand.returned > hand.stake
        ]
        if seat.insured and seat.insurance_returned:
            wins.append((seat.insured, seat.insurance_returned, rules.insurance_pays.fraction))
        return sum(float(back) - float(stake) * float(1 + odds) for stake, back, odds in wins)
