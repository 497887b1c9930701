"""Checks a decoded round-log object and turns it into a record."""

from collections import Counter
from contextlib import suppress
from dataclasses import fields
from decimal import Decimal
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
)
from .keys import HAND_KEYS, ROUND_KEYS, SEAT_KEYS, TYPED_ROUND_KEYS, WAGER_KEYS, with_own_keys
from .placeholders import given, is_absent
from .records import (
    BET_BEHIND,
    OPEN_END,
    SIDE_BET,
    TIMED_OUT,
    TYPED,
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

_CORRECTION_KEYS = frozenset({"from", "to"})
_USUAL_SEAT_KEYS = frozenset({"seat", "stake", "hands", "player", "insurance_offered"})


def parse_round(data: object, source: str = "") -> LogEntry:
    """A record, or the reason why there is none. Only a newer `format` raises."""
    if not isinstance(data, dict):
        return BadRecord(source, "it is not a JSON object, so it is not a round")
    ignored: list[str] = []
    try:
        data = with_own_keys(data, TYPED_ROUND_KEYS if "observed_by" in data else ROUND_KEYS, ignored)
    except InputError as error:
        return _bad(data, source, error)
    if type(data.get("format")) is int:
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
        check_format(given(data, "format"), "it")
    void = reason_in(data, "void") if "void" in data else None
    listed = list_in(data, "seats", MAX_SEATS, required=void is None)
    dealer = cards_in(data, "dealer", required=void is None and bool(listed))
    unjudged = [TYPED] if "observed_by" in data and given(data, "observed_by") else []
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
        whole_in(data, "burned", MAX_BURNED) if "burned" in data and not is_absent(data["burned"]) else None,
        void,
    )
    if "cards" in data:
        _add_cards_drawn(record, cards_in(data, "cards", required=False))
    if "corrected" in data:
        changes = list_in(data, "corrected", MAX_CARDS, required=False)
        record.corrected = tuple(_correction(change, ignored) for change in changes if not is_absent(change))
    if "resettled" in data:
        record.resettled = reason_in(data, "resettled")
    if unjudged:
        record.unjudged = tuple(unjudged)
    if ignored:
        record.ignored_keys = tuple(printable(key[:40]) for key in dict.fromkeys(ignored))
    return record


def _returned_in(data: dict[str, Any]) -> Decimal | None:
    return None if given(data, "returned") is None else amount_in(data, "returned")


def _add_cards_drawn(record: RoundRecord, drawn: list[Card]) -> None:
    """A void round may list cards that no hand holds."""
    held = Counter(record.cards)
    if drawn and (held - Counter(drawn) or (record.void is None and len(drawn) > held.total())):
        raise InputError('its "cards" are not those of its hands and its dealer')
    for card in drawn:
        held[card] -= 1
        if held[card] < 0:
            record.dealer.append(card)


def _correction(data: Any, ignored: list[str]) -> tuple[Card, Card]:
    data = with_own_keys(data, _CORRECTION_KEYS, ignored) if type(data) is dict else data
    if type(data) is not dict or given(data, "from") is None or given(data, "to") is None:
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
            seat.player = text_in(data, "player")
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
        returned = _returned_in(data)
        stake = amount_in(data, "stake")
        listed = list_in(data, "hands", MAX_HANDS, required=played)
        hands = [_hand(hand, returned is None, played, ignored) for hand in listed]
        if not stake:
            raise InputError("its stake is 0; leave out seats with no bet")
        if not hands and (played or returned is None):
            raise InputError('"hands" is empty' if played else '"returned" is missing')
        seat = SeatRecord(number, stake, hands, text_in(data, "player"), returned=returned)
        _add_other_wagers(seat, data, ignored)
        if len(CURRENCIES_MET) > 1:
            check_one_currency([data])
    except InputError as error:
        raise InputError(f"seat {number}: {error}") from None
    unjudged += [SIDE_BET] * len(seat.side_bets) + [BET_BEHIND] * len(seat.behind)
    unjudged += [TIMED_OUT for hand in hands if hand.timed_out]
    return seat


def _add_other_wagers(seat: SeatRecord, data: dict[str, Any], ignored: list[str]) -> None:
    seat.insurance = _insurance(data.get("insurance"), seat.returned is None, ignored)
    seat.insurance_offered = flag_in(data, "insurance_offered")
    if "side_bets" in data:
        bets = list_in(data, "side_bets", MAX_HANDS, required=False)
        seat.side_bets = tuple(filter(None, (_wager(bet, "a side bet", ignored) for bet in bets)))
    if "behind" in data:
        bets = list_in(data, "behind", MAX_BEHIND, required=False)
        seat.behind = tuple(filter(None, (_wager(bet, "a bet behind", ignored) for bet in bets)))


def _insurance(data: Any, needs_return: bool, ignored: list[str]) -> WagerRecord | None:
    wager = _wager(data, "insurance", ignored)
    # Many tables write declined insurance as a pair of zeros.
    if wager is None or not (wager.stake or wager.returned):
        return None
    if wager.returned is None and needs_return:
        raise InputError('insurance: "returned" is missing, and a missing amount is never read as zero')
    return wager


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
        amount_in(data, "returned") if needs_return else _returned_in(data),
        bool(flag_in(data, "timed_out")),
    )


def _wager(data: Any, what: str, ignored: list[str]) -> WagerRecord | None:
    if is_absent(data):
        return None
    if type(data) is not dict:
        raise InputError(f"{what} is not an object with a stake and what was returned")
    if all(map(is_absent, data.values())):
        return None
    try:
        data = with_own_keys(data, WAGER_KEYS, ignored)
        returned = _returned_in(data)
        return WagerRecord(
            amount_in(data, "stake"), returned, text_in(data, "name") or "", text_in(data, "player")
        )
    except InputError as error:
        raise InputError(f"{what}: {error}") from None
