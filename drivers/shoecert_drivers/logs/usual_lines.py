"""A short cut for nearly every line of a round log: msgspec checks its keys and types as it reads it.

It takes only a line with nothing amiss. `parse_round` takes the rest, defines the result, and says what is wrong.
"""

from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from shoecert_engine.cards import POINTS
from shoecert_engine.errors import InputError
from shoecert_engine.hands import EVEN_MONEY, HAND_ACTIONS

from .currencies import currency_named, within
from .fields import MAX_CARDS, PLAIN_AMOUNTS, Cache, text_in
from .parse import MAX_BURNED, MAX_HANDS, MAX_SEATS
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


def usual_round(line: str, source: str) -> RoundRecord | None:
    if "\\" in line and "\\u003" in line:
        return None  # A colon written as an escape would not be counted.
    try:
        return _record(_decode(line), source, line.count(":"))
    except (msgspec.MsgspecError, LookupError, ValueError, ArithmeticError, RecursionError, InputError):
        return None


def _record(read: _Round, source: str, colons: int) -> RoundRecord | None:
    """In one function, to save a call for each seat.

    msgspec keeps the last of a key given twice. So each key that it kept takes one off the line's `colons`,
    and none may be left over.
    """
    seats, numbers, has_extras = [], set(), False
    for given in read.seats:
        hands = []
        for hand in given.hands:
            staked, returned = PLAIN_AMOUNTS[f"{hand.stake}"], PLAIN_AMOUNTS[f"{hand.returned}"]
            hands.append(HandRecord(hand.cards, hand.actions, staked, returned))
            colons -= 4
        seat = SeatRecord(given.seat, PLAIN_AMOUNTS[f"{given.stake}"], hands)
        colons -= 3
        if not seat.stake:
            return None
        if given.insurance_offered is not UNSET:
            seat.insurance_offered = given.insurance_offered
            colons -= 1
        if given.player is not UNSET:
            seat.player = _NAMES[given.player]
            colons -= 1
        if given.insurance is None:
            colons -= 1
        elif given.insurance is not UNSET:
            bet = _wager(given.insurance)
            seat.insurance = bet if bet.stake or bet.returned else None
            colons -= 3
        if given.side_bets is not UNSET:
            seat.side_bets, has_extras = (
                tuple([_wager(bet, _name(bet.name)) for bet in given.side_bets]),
                True,
            )
            colons -= 1 + 3 * len(given.side_bets)
        if given.currency is not UNSET:
            seat.currency, has_extras = currency_named(_name(given.currency)), True
            colons -= 1
        seats.append(seat)
        numbers.add(given.seat)
    record = RoundRecord(_text(read.round) or "", read.dealer, seats, source)
    colons -= 3 + (read.format is not UNSET)
    if read.table is not UNSET:
        record.table = _NAMES[read.table]
        colons -= 1
    if read.shoe is not UNSET:
        record.shoe = _NAMES[read.shoe]
        colons -= 1
    if read.time is not UNSET:
        record.time = _text(read.time)
        colons -= 1 + f"{read.time}".count(":")
    if read.dealer_id is not UNSET:
        record.dealer_id = _NAMES[read.dealer_id]
        colons -= 1
    if read.burned is not UNSET:
        record.burned = read.burned
        colons -= 1
    if read.currency is not UNSET:
        currency, has_extras = currency_named(_name(read.currency)), True
        for seat in seats:
            seat.currency = within(seat.currency, currency)
        colons -= 1
    if colons or not record.round or len(numbers) < len(seats):
        return None
    return note_extras(record) if has_extras else record


def _wager(given: _Wager, name: str = "") -> WagerRecord:
    return WagerRecord(PLAIN_AMOUNTS[f"{given.stake}"], PLAIN_AMOUNTS[f"{given.returned}"], name)


def _text(value: str | int | None) -> str | None:
    return text_in({"it": value}, "it")


def _name(value: str) -> str:
    if not (name := _NAMES[value]):
        raise KeyError(value)
    return name


_NAMES = Cache(_text)
