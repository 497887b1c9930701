"""A short cut for nearly every round of a log: msgspec checks its keys and types in one pass.

It takes only a round with nothing amiss. `parse_in_full` takes the rest, defines the result, and says what is wrong.
"""

from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from shoecert_engine.cards import POINTS
from shoecert_engine.errors import InputError
from shoecert_engine.hands import EVEN_MONEY, HAND_ACTIONS

from .amounts import stated_currency
from .currencies import within
from .fields import MAX_BURNED, MAX_CARDS, MAX_HANDS, MAX_SEATS, PLAIN_AMOUNTS, Cache, text_in
from .records import HandRecord, RoundRecord, SeatRecord, WagerRecord, note_extras

if TYPE_CHECKING:
    _Card: TypeAlias = str
    _Action: TypeAlias = str
else:
    _Card, _Action = Literal[*POINTS], Literal[*HAND_ACTIONS, EVEN_MONEY]
_Cards: TypeAlias = Annotated[list[_Card], Meta(max_length=MAX_CARDS)]
_Text: TypeAlias = str | int | UnsetType | None
_Amount: TypeAlias = Any
"""Text or a number. As keys, 1 and true are alike, so amounts are looked up as text."""


class _Object(Struct, forbid_unknown_fields=True, gc=False):
    pass


class _Hand(_Object):
    cards: _Cards
    actions: Annotated[tuple[_Action, ...], Meta(max_length=MAX_CARDS)]
    stake: _Amount
    returned: _Amount


class _Wager(_Object):
    stake: _Amount
    returned: _Amount


class _SideBet(_Wager):
    name: str


class _Seat(_Object):
    seat: int
    stake: _Amount
    hands: Annotated[list[_Hand], Meta(min_length=1, max_length=MAX_HANDS)]
    player: _Text = UNSET
    insurance_offered: bool | UnsetType | None = UNSET
    insurance: _Wager | UnsetType | None = UNSET
    side_bets: Annotated[list[_SideBet], Meta(max_length=MAX_HANDS)] | UnsetType = UNSET
    currency: str | UnsetType = UNSET


class _Round(_Object):
    round: str | int
    dealer: _Cards
    seats: Annotated[list[_Seat], Meta(min_length=1, max_length=MAX_SEATS)]
    format: Literal[1] | UnsetType = UNSET
    table: _Text = UNSET
    shoe: _Text = UNSET
    time: _Text = UNSET
    dealer_id: _Text = UNSET
    burned: Annotated[int, Meta(ge=0, le=MAX_BURNED)] | UnsetType = UNSET
    currency: str | UnsetType = UNSET


_decode = msgspec.json.Decoder(_Round, float_hook=Decimal).decode
_Seats = list[_Seat]
_UNUSUAL = (msgspec.MsgspecError, LookupError, ValueError, ArithmeticError, RecursionError, InputError)


def usual_line(line: str, source: str) -> RoundRecord | None:
    """msgspec keeps the last of a key given twice. So what it kept must account for each colon of the line."""
    if "\\" in line and "\\u003" in line:
        return None  # A colon written as an escape would not be counted.
    try:
        record, colons = _record(_decode(line), source)
    except _UNUSUAL:
        return None
    return record if colons == line.count(":") else None


def usual_object(data: object, source: str) -> RoundRecord | None:
    try:
        return _record(msgspec.convert(data, _Round), source)[0]
    except _UNUSUAL:
        return None


def usual_seats(listed: list[Any]) -> list[SeatRecord] | None:
    """For a round that has something unusual outside its seats."""
    try:
        return _seats(msgspec.convert(listed, _Seats))[0]
    except _UNUSUAL:
        return None


def _record(read: _Round, source: str) -> tuple[RoundRecord, int]:
    """With the number of colons that it takes to write as JSON."""
    seats, colons, has_extras = _seats(read.seats)
    record = RoundRecord(_text(read.round) or "", read.dealer, seats, source)
    if not record.round:
        raise ValueError
    colons += 3 + (read.format is not UNSET)
    if read.table is not UNSET:
        record.table = _NAMES[read.table]
        colons += 1
    if read.shoe is not UNSET:
        record.shoe = _NAMES[read.shoe]
        colons += 1
    if read.time is not UNSET:
        record.time = _text(read.time)
        colons += 1 + f"{read.time}".count(":")
    if read.dealer_id is not UNSET:
        record.dealer_id = _NAMES[read.dealer_id]
        colons += 1
    if read.burned is not UNSET:
        record.burned = read.burned
        colons += 1
    if read.currency is not UNSET:
        currency, has_extras = _currency(read.currency), True
        for seat in seats:
            seat.currency = within(seat.currency, currency)
        colons += 1
    return note_extras(record) if has_extras else record, colons


def _seats(listed: list[_Seat]) -> tuple[list[SeatRecord], int, bool]:
    """With their colons, and whether they may have anything that `note_extras` looks for."""
    seats, numbers, colons, has_extras = [], set(), 0, False
    for given in listed:
        hands = []
        for hand in given.hands:
            staked, returned = PLAIN_AMOUNTS[f"{hand.stake}"], PLAIN_AMOUNTS[f"{hand.returned}"]
            hands.append(HandRecord(hand.cards, hand.actions, staked, returned))
            colons += 4
        seat = SeatRecord(given.seat, PLAIN_AMOUNTS[f"{given.stake}"], hands)
        colons += 3
        if not seat.stake or given.seat in numbers:
            raise ValueError
        if given.insurance_offered is not UNSET:
            seat.insurance_offered = given.insurance_offered
            colons += 1
        if given.player is not UNSET:
            seat.player = _NAMES[given.player]
            colons += 1
        if given.insurance is None:
            colons += 1
        elif given.insurance is not UNSET:
            bet = _wager(given.insurance)
            seat.insurance = bet if bet.stake or bet.returned else None
            colons += 3
        if given.side_bets is not UNSET:
            seat.side_bets = tuple([_wager(bet, _name(bet.name)) for bet in given.side_bets])
            colons, has_extras = colons + 1 + 3 * len(given.side_bets), True
        if given.currency is not UNSET:
            seat.currency = _currency(given.currency)
            colons, has_extras = colons + 1, True
        seats.append(seat)
        numbers.add(given.seat)
    return seats, colons, has_extras


def _wager(given: _Wager, name: str = "") -> WagerRecord:
    return WagerRecord(PLAIN_AMOUNTS[f"{given.stake}"], PLAIN_AMOUNTS[f"{given.returned}"], name)


def _text(value: str | int | None) -> str | None:
    return text_in({"it": value}, "it")


def _name(value: str) -> str:
    if not (name := _NAMES[value]):
        raise KeyError(value)
    return name


def _currency(value: str) -> str:
    if (currency := stated_currency(value)) is None:
        raise KeyError(value)
    return currency


_NAMES = Cache(_text)
