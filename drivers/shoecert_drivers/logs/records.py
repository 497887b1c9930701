"""What a table says happened in a round."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

from shoecert_engine.cards import Card
from shoecert_engine.hands import CASH_OUT, DOUBLE, SPLIT, Backing, Seat
from shoecert_engine.money import EXACT, add, format_amount
from shoecert_engine.sequence import Deal

from .timeline import NO_TIMELINE, Timeline, timeline_json

SIDE_BET, BET_BEHIND, TIMED_OUT = "side bet", "bet behind", "timed-out hand"
TYPED, OUTSIDE_RULES = "typed round", "hand outside the rules"

MONEY, DECISIONS, ADDED_STAKES, RETURNS, HOLE_CARD = (
    "money",
    "decisions",
    "added-stakes",
    "returns",
    "hole-card",
)
LACKS = (MONEY, DECISIONS, ADDED_STAKES, RETURNS, HOLE_CARD)
"""What a log may leave out: every amount, every decision, what a double or a split was charged, what came
back apart from the profit or loss, and which of the dealer's first two cards was dealt face down."""

# These are not frozen only because a frozen dataclass takes three times as long to build.


@dataclass(slots=True)
class HandRecord:
    cards: list[Card]
    actions: tuple[str, ...]
    stake: Decimal
    returned: Decimal | None
    """None only where the seat gives one sum."""
    timed_out: bool = False
    """Whether the table decided for a player who did not."""
    outside_rules: str | None = None
    """Why no rule says what the hand returns: the log's own words, or `cash-out`."""


@dataclass(slots=True)
class WagerRecord:
    stake: Decimal
    returned: Decimal | None
    name: str = ""
    player: str | None = None
    currency: str | None = None
    """None where it is the seat's."""
    follows: tuple[str, ...] | None = None
    """For a bet behind, the backer's choice of doubles and splits. None where the log does not say."""
    insurance: "WagerRecord | None" = None
    """A backer's own."""


@dataclass(slots=True)
class SeatRecord:
    seat: int
    stake: Decimal
    hands: list[HandRecord]
    player: str | None = None
    insurance: WagerRecord | None = None
    insurance_offered: bool | None = None
    returned: Decimal | None = None
    side_bets: tuple[WagerRecord, ...] = ()
    behind: tuple[WagerRecord, ...] = ()
    """Bets by other players on this seat's hand."""
    currency: str | None = None
    """As `currency_named` gives it. The round's, where the seat has none of its own."""
    wallet_net: Decimal | None = None
    """How far the player's balance moved for this seat's bets, where the log gives balances."""


@dataclass(slots=True)
class RoundRecord:
    round: str
    dealer: list[Card]
    seats: list[SeatRecord]
    source: str = ""
    """The file and line that it was read from."""
    table: str | None = None
    shoe: str | None = None
    time: str | None = None
    dealer_id: str | None = None
    burned: int | None = None
    void: str | None = None
    corrected: tuple[tuple[Card, Card], ...] = ()
    """Each card that the table changed: what it first took it for, and what the record now holds."""
    resettled: str | None = None
    extras: tuple[str, ...] = ()
    """An entry for each thing in the record beyond the plain main game: `SIDE_BET` and its like."""
    currencies: tuple[str, ...] = ()
    """Those of its wagers, once each."""
    any_ten: bool = False
    """Whether its log writes every ten-value card as a ten."""
    ignored_keys: tuple[str, ...] = ()
    """Keys that the format does not have."""
    timeline: Timeline = NO_TIMELINE
    """With one, the hands of a split stand as they were laid out, each beside the hand that it came from."""
    lacks: tuple[str, ...] = ()
    """Of `LACKS`. Without `MONEY` every stake is 1 and returns 0, and neither means anything."""
    incomplete: str | None = None
    """What the log has lost of this round, which may still fail and cannot pass."""
    unreliable: str | None = None
    """Why a difference in this round may be the log's and not the table's."""
    resettlements: "tuple[RoundRecord, ...]" = field(default=(), compare=False)
    """The later records of this round, once the whole log has been searched for them."""

    @property
    def cards(self) -> list[Card]:
        """Every card of the round, in no particular order."""
        return self.dealer + [card for seat in self.seats for hand in seat.hands for card in hand.cards]


class OpenCell(NamedTuple):
    """A field that more characters at the end of the file would have changed."""

    field: str
    seat: int | None = None
    cards: tuple[Card, ...] | None = None
    """Those of its hand, for a hand's field."""
    amount: Decimal | None = None
    alone: bool = False
    """Whether a cut here could leave no trace but a wrong payment."""
    bets: str | None = None
    """For a bet's field, `side_bets` or `behind`."""
    number: int | None = None
    """That bet's place among those of its seat, from 1. None if the row as it stands has no bet there."""


class OpenEnd(NamedTuple):
    source: str
    cells: tuple[OpenCell, ...]


OPEN_END = "shoecert_open_end"
"""The key under which a reader passes an `OpenEnd`. No JSON value is one, so a log cannot claim it."""


@dataclass(slots=True)
class OpenEnded(RoundRecord):
    """A round that has its file's last row, where that has no line end."""

    end: OpenEnd = field(kw_only=True)


@dataclass(slots=True)
class BadRecord:
    """A place in a log where a round should be, and why it cannot be judged."""

    source: str
    problem: str
    round: str | None = None
    table: str | None = None
    shoe: str | None = None
    dealer_id: str | None = None
    unfinished: bool = False
    """Whether nothing in a feed shows that the round is over."""
    joined_late: bool = False
    """Whether the feed lacks the round's opening."""


LogEntry: TypeAlias = RoundRecord | BadRecord

RawRound: TypeAlias = tuple[str, str | dict[str, Any]] | BadRecord
"""What a reader gives: a source such as `FILE:LINE`, with a round in the round-log format, as text or decoded."""


def doubled_hands(opening: Decimal, hands: Sequence[tuple[Decimal, Sequence[str]]]) -> list[bool]:
    """Whether each hand doubled, by its stake and actions. A void round may list neither all of those nor all hands."""
    doubled = [DOUBLE in actions or stake > opening for stake, actions in hands]
    return doubled + [False] * (1 + sum(actions.count(SPLIT) for _, actions in hands) - len(doubled))


def staked_behind(stake: Decimal, follows: Container[str], doubled: Sequence[bool]) -> Decimal:
    """All that a backer with this opening stake has on such hands."""
    backed = doubled if SPLIT in follows else doubled[:1]
    return EXACT.multiply(stake, len(backed) + sum(backed) * (DOUBLE in follows))


def note_extras(record: RoundRecord) -> RoundRecord:
    """Fill in `extras` and `currencies` from the seats."""
    extras, currencies = list(record.extras), []
    for seat in record.seats:
        currencies.append(seat.currency)
        extras += (SIDE_BET,) * len(seat.side_bets)
        if seat.behind:
            extras += (BET_BEHIND,) * len(seat.behind)
            currencies += [bet.currency for bet in seat.behind]
        for hand in seat.hands:
            if hand.timed_out or hand.outside_rules:
                extras += [TIMED_OUT] * hand.timed_out + [OUTSIDE_RULES] * bool(hand.outside_rules)
    record.extras, record.currencies = tuple(extras), tuple(dict.fromkeys(filter(None, currencies)))
    return record


def record_of(deal: Deal, round_id: str = "1") -> RoundRecord:
    """The record that a sound table would write of a round that the engine played."""
    seats = [
        SeatRecord(
            seat.number,
            seat.stake,
            [
                HandRecord(list(h.cards), tuple(h.actions), h.stake, h.returned, h.timed_out)
                for h in seat.hands
            ],
            seat.player,
            _insurance_of(seat),
            seat.insurance_offered,
            side_bets=tuple(WagerRecord(each.stake, each.returned, each.bet.name) for each in seat.side_bets),
            behind=tuple(_behind(*each, deal.rules.bet_behind == "chooses") for each in seat.backers),
            currency=seat.currency,
        )
        for seat in sorted(deal.seats, key=lambda seat: seat.number)
    ]
    return note_extras(RoundRecord(round_id, list(deal.dealer.cards), seats))


def _insurance_of(seat: Seat) -> WagerRecord | None:
    return None if seat.insured is None else WagerRecord(seat.insured, seat.insurance_returned)


def _behind(backing: Backing, backer: Seat, chooses: bool) -> WagerRecord:
    returned, follows = add(hand.returned for hand in backer.hands), backing.follows if chooses else None
    return WagerRecord(
        backing.stake, returned, "", backing.player, backing.currency, follows, _insurance_of(backer)
    )


def as_json(record: RoundRecord) -> dict[str, Any]:
    """The record in the round-log format."""
    return _given(
        round=record.round,
        time=record.time,
        table=record.table,
        shoe=record.shoe,
        dealer_id=record.dealer_id,
        burned=record.burned,
        void=record.void,
        resettled=record.resettled,
        corrected=[{"from": was, "to": now} for was, now in record.corrected] or None,
        dealer=record.dealer,
        seats=[_seat_json(seat, MONEY not in record.lacks) for seat in record.seats],
        lacks=list(record.lacks) or None,
        incomplete=record.incomplete,
        unreliable=record.unreliable,
        timeline=timeline_json(record.timeline) or None,
    )


def _seat_json(seat: SeatRecord, with_money: bool) -> dict[str, Any]:
    if not with_money:
        hands = [_given(**_hand_json(hand) | {"stake": None, "returned": None}) for hand in seat.hands]
        return _given(
            seat=seat.seat, player=seat.player, insurance_offered=seat.insurance_offered, hands=hands
        )
    return _given(
        seat=seat.seat,
        player=seat.player,
        currency=seat.currency,
        stake=seat.stake,
        insurance_offered=seat.insurance_offered,
        insurance=seat.insurance and _wager_json(seat.insurance),
        hands=[_hand_json(hand) for hand in seat.hands],
        returned=seat.returned,
        wallet_net=seat.wallet_net,
        side_bets=[_wager_json(bet) for bet in seat.side_bets] or None,
        behind=[_wager_json(bet) for bet in seat.behind] or None,
    )


def _hand_json(hand: HandRecord) -> dict[str, Any]:
    return _given(
        cards=hand.cards,
        actions=list(hand.actions),
        timed_out=hand.timed_out or None,
        outside_rules=None
        if hand.outside_rules == CASH_OUT and CASH_OUT in hand.actions
        else hand.outside_rules,
        stake=hand.stake,
        returned=hand.returned,
    )


def _wager_json(wager: WagerRecord) -> dict[str, Any]:
    return _given(
        name=wager.name or None,
        player=wager.player,
        currency=wager.currency,
        stake=wager.stake,
        returned=wager.returned,
        follows=None if wager.follows is None else list(wager.follows),
        insurance=wager.insurance and _wager_json(wager.insurance),
    )


def _given(**fields: object) -> dict[str, Any]:
    return {
        name: format_amount(value) if isinstance(value, Decimal) else value
        for name, value in fields.items()
        if value is not None
    }
