"""Checks a decoded round-log object and turns it into a record."""

from contextlib import suppress
from dataclasses import fields
from typing import Any

from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError

from ..text import check_format, printable
from .amounts import check_one_currency
from .fields import (
    ACTIONS,
    CURRENCIES_MET,
    MAX_CARDS,
    PLAIN_AMOUNTS,
    amount_in,
    card_of,
    cards_in,
    flag_in,
    list_in,
    reason_in,
    text_in,
    whole_in,
    with_own_keys,
)
from .records import (
    BET_BEHIND,
    OPEN_END,
    SIDE_BET,
    TIMED_OUT,
    BadRecord,
    HandRecord,
    LogEntry,
    OpenEnd,
    OpenEnded,
    RoundRecord,
    SeatRecord,
    WagerRecord,
)

MAX_SEATS = 100
MAX_HANDS = 32
MAX_BURNED = 1000
MAX_BEHIND = 10_000

ROUND_KEYS = frozenset(
    {"format", "round", "table", "shoe", "time", "dealer_id", "dealer", "seats", "cards"}
    | {"burned", "void", "corrected", "resettled", "observed_by", "corrections"}
)
_USUAL_SEAT_KEYS = frozenset({"seat", "stake", "hands", "player", "insurance_offered"})
SEAT_KEYS = _USUAL_SEAT_KEYS | {"insurance", "returned", "side_bets", "behind"}
HAND_KEYS = frozenset({"cards", "actions", "stake", "returned", "timed_out"})
WAGER_KEYS = frozenset({"stake", "returned", "name", "player"})


def parse_round(data: object, source: str = "") -> LogEntry:
    """A record, or the reason why there is none. Only a newer `format` raises."""
    if not isinstance(data, dict):
        return BadRecord(source, "it is not a JSON object, so it is not a round")
    ignored: list[str] = []
    try:
        data = with_own_keys(data, ROUND_KEYS, ignored)
    except InputError as error:
        return _bad(data, source, error)
    if isinstance(data.get("format"), int):
        check_format(data["format"], f"the round log at {source}")
    try:
        return _round(data, source, ignored)
    except InputError as error:
        return _bad(data, source, error)


def parse_decoded(data: Any, source: str) -> LogEntry:
    """As `parse_round`, for a round that a reader has built and may have marked with `OPEN_END`."""
    end = data.get(OPEN_END) if isinstance(data, dict) else None
    if not isinstance(end, OpenEnd):
        return parse_round(data, source)
    record = parse_round({key: value for key, value in data.items() if key != OPEN_END}, source)
    if isinstance(record, BadRecord):
        return record
    return OpenEnded(**{field.name: getattr(record, field.name) for field in fields(record)}, end=end)


def _bad(data: Any, source: str, error: InputError) -> BadRecord:
    record = BadRecord(source, str(error))
    for key in ("round", "table", "shoe"):
        with suppress(InputError):
            setattr(record, key, text_in(data, key))
    return record


def _round(data: dict[str, Any], source: str, ignored: list[str]) -> RoundRecord:
    round_id = text_in(data, "round")
    if not round_id:
        raise InputError('"round" is missing')
    if "format" in data:
        check_format(data["format"], "it")
    void = reason_in(data, "void") if "void" in data else None
    listed = list_in(data, "seats", MAX_SEATS, required=void is None)
    dealer = cards_in(data, "dealer", required=void is None and bool(listed))
    unjudged: list[str] = []
    seats = [_usual_seat(seat) or _seat(seat, void is None, unjudged, ignored) for seat in listed]
    if len(seats) > 1 and len({seat.seat for seat in seats}) < len(seats):
        raise InputError("it lists one seat twice")
    record = RoundRecord(
        round_id,
        dealer,
        seats,
        source,
        text_in(data, "table") if "table" in data else None,
        text_in(data, "shoe"),
        text_in(data, "time") if "time" in data else None,
        text_in(data, "dealer_id") if "dealer_id" in data else None,
        whole_in(data, "burned", MAX_BURNED) if data.get("burned") is not None else None,
        void,
    )
    if void is not None and not record.cards:
        record.dealer = cards_in(data, "cards", required=False)
    if "corrected" in data:
        record.corrected = tuple(map(_correction, list_in(data, "corrected", MAX_CARDS, required=False)))
    if "resettled" in data:
        record.resettled = reason_in(data, "resettled")
    if unjudged:
        record.unjudged = tuple(unjudged)
    if ignored:
        record.ignored_keys = tuple(printable(key[:40]) for key in dict.fromkeys(ignored))
    return record


def _correction(data: Any) -> tuple[Card, Card]:
    if type(data) is not dict or data.get("from") is None or data.get("to") is None:
        raise InputError('an entry of "corrected" needs the card it was changed "from" and "to"')
    was, now = cards_in({"corrected": [data["from"], data["to"]]}, "corrected", required=True)
    return was, now


def _usual_seat(data: Any) -> SeatRecord | None:
    """A short cut for nearly every seat: one hand and nothing amiss. `_seat` takes the rest, and says why."""
    try:
        (hand,) = data["hands"]
        number, cards, actions = data["seat"], hand["cards"], hand["actions"]
        stake, staked, returned = data["stake"], hand["stake"], hand["returned"]
        # As keys, 1 and true are alike.
        if not (type(stake) is type(staked) is type(returned) is str):
            stake, staked, returned = str(stake), str(staked), str(returned)
        stake = PLAIN_AMOUNTS[stake]
        if not (type(number) is int and stake and type(cards) is type(actions) is list):
            return None
        if len(hand) != 4 or len(cards) > MAX_CARDS:
            return None
        cards = [*map(card_of, cards)]
        played = HandRecord(cards, ACTIONS[tuple(actions)], PLAIN_AMOUNTS[staked], PLAIN_AMOUNTS[returned])
        seat = SeatRecord(number, stake, [played])
        if len(data) == 4 and type(offered := data.get("insurance_offered")) is bool:
            seat.insurance_offered = offered
        elif len(data) > 3:
            if not _USUAL_SEAT_KEYS.issuperset(data):
                return None
            seat.player = text_in(data, "player") or None
            seat.insurance_offered = flag_in(data, "insurance_offered")
    except (LookupError, TypeError, ValueError, InputError):
        return None
    return seat


def _seat(data: Any, played: bool, unjudged: list[str], ignored: list[str]) -> SeatRecord:
    if type(data) is not dict:
        raise InputError('an entry of "seats" is not an object')
    data = with_own_keys(data, SEAT_KEYS, ignored)
    number = data.get("seat")
    if type(number) is not int:
        number = whole_in(data, "seat", MAX_SEATS)
    try:
        returned = amount_in(data, "returned") if data.get("returned") is not None else None
        stake = amount_in(data, "stake")
        listed = list_in(data, "hands", MAX_HANDS, required=played)
        hands = [_hand(hand, returned is None, played, ignored) for hand in listed]
        if not stake:
            raise InputError("its stake is 0; leave out seats with no bet")
        if not hands and (played or returned is None):
            raise InputError('"hands" is empty' if played else '"returned" is missing')
        seat = SeatRecord(number, stake, hands, text_in(data, "player") or None, returned=returned)
        _add_other_wagers(seat, data, ignored)
        if len(CURRENCIES_MET) > 1:
            check_one_currency([data])
    except InputError as error:
        raise InputError(f"seat {number}: {error}") from None
    unjudged += [SIDE_BET] * len(seat.side_bets) + [BET_BEHIND] * len(seat.behind)
    unjudged += [TIMED_OUT for hand in hands if hand.timed_out]
    return seat


def _add_other_wagers(seat: SeatRecord, data: dict[str, Any], ignored: list[str]) -> None:
    if (insurance := data.get("insurance")) is not None:
        wager = _wager(insurance, "insurance", seat.returned is None, ignored)
        # Many tables write declined insurance as a pair of zeros.
        seat.insurance = wager if wager.stake or wager.returned else None
    seat.insurance_offered = flag_in(data, "insurance_offered")
    if "side_bets" in data:
        bets = list_in(data, "side_bets", MAX_HANDS, required=False)
        seat.side_bets = tuple(_wager(bet, "a side bet", False, ignored) for bet in bets)
    if "behind" in data:
        bets = list_in(data, "behind", MAX_BEHIND, required=False)
        seat.behind = tuple(_wager(bet, "a bet behind", False, ignored) for bet in bets)


def _hand(data: Any, needs_return: bool, played: bool, ignored: list[str]) -> HandRecord:
    if type(data) is not dict:
        raise InputError('an entry of "hands" is not an object')
    data = with_own_keys(data, HAND_KEYS, ignored)
    try:
        actions = ACTIONS[tuple(list_in(data, "actions", MAX_CARDS, required=played))]
    except TypeError:
        raise InputError('"actions" holds something that is not an action') from None
    return HandRecord(
        cards_in(data, "cards", required=played),
        actions,
        amount_in(data, "stake"),
        amount_in(data, "returned") if needs_return or data.get("returned") is not None else None,
        bool(flag_in(data, "timed_out")),
    )


def _wager(data: Any, what: str, needs_return: bool, ignored: list[str]) -> WagerRecord:
    if type(data) is not dict:
        raise InputError(f"{what} is not an object with a stake and what was returned")
    try:
        data = with_own_keys(data, WAGER_KEYS, ignored)
        returned = amount_in(data, "returned") if needs_return or data.get("returned") is not None else None
        return WagerRecord(
            amount_in(data, "stake"), returned, text_in(data, "name") or "", text_in(data, "player")
        )
    except InputError as error:
        raise InputError(f"{what}: {error}") from None
