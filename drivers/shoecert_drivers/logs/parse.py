"""Checks a decoded round-log object and turns it into a record."""

from collections import Counter
from contextlib import suppress
from dataclasses import fields
from decimal import Decimal
from typing import Any

from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError
from shoecert_engine.hands import CASH_OUT

from ..text import check_format, printable
from .amounts import currency_of, read_amount, stated_currency
from .currencies import within
from .feed_keys import FEED_KEYS, add_feed_keys, with_stand_ins
from .fields import (
    ACTIONS,
    CURRENCIES_MET,
    MAX_BEHIND,
    MAX_BURNED,
    MAX_CARDS,
    MAX_HANDS,
    MAX_SEATS,
    amount_in,
    cards_in,
    flag_in,
    list_in,
    read_follows,
    reason_in,
    text_in,
    whole_in,
)
from .keys import BEHIND_KEYS, HAND_KEYS, ROUND_KEYS, SEAT_KEYS, TYPED_ROUND_KEYS, WAGER_KEYS, with_own_keys
from .placeholders import given, is_absent
from .records import (
    OPEN_END,
    TYPED,
    BadRecord,
    HandRecord,
    LogEntry,
    OpenEnd,
    OpenEnded,
    RoundRecord,
    SeatRecord,
    WagerRecord,
    note_extras,
)
from .usual_rounds import usual_object, usual_seats

_BET_WITH_CURRENCY = object()
_CORRECTION_KEYS = frozenset({"from", "to"})


def parse_round(data: object, source: str = "") -> LogEntry:
    """A record, or the reason why there is none. Only a newer `format` raises."""
    return usual_object(data, source) or parse_in_full(data, source)


def parse_in_full(data: object, source: str) -> LogEntry:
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
    for key in ("round", "table", "shoe", "dealer_id"):
        with suppress(InputError):
            setattr(record, key, text_in(data, key))
    return record


def _round(data: dict[str, Any], source: str, ignored: list[str]) -> RoundRecord:
    round_id = text_in(data, "round")
    if not round_id:
        raise InputError('"round" is missing')
    if "format" in data:
        check_format(given(data, "format"), "it")
    if "lacks" in data:
        data = with_stand_ins(data)
    void = reason_in(data, "void") if "void" in data else None
    listed = list_in(data, "seats", MAX_SEATS, required=void is None)
    dealer = cards_in(data, "dealer", required=void is None and bool(listed))
    unusual: list[object] = []
    if seats := usual_seats(listed):
        unusual += [seat for seat in seats if seat.side_bets or seat.currency]
    else:
        seats = [_seat(seat, void is None, unusual, ignored) for seat in listed]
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
    if "observed_by" in data and given(data, "observed_by"):
        record.extras = (TYPED,)
    if "currency" in data and (currency := _currency_in(data, ignored)):
        unusual.append(currency)
        for seat in seats:
            seat.currency = within(seat.currency, currency)
    if not FEED_KEYS.isdisjoint(data):
        add_feed_keys(record, data, ignored)
    if unusual:
        if _BET_WITH_CURRENCY in unusual:
            for seat in seats:
                _share_currency(seat)
        note_extras(record)
    if ignored:
        record.ignored_keys = tuple(printable(key[:40]) for key in dict.fromkeys(ignored))
    return record


def _returned_in(data: dict[str, Any]) -> Decimal | None:
    return None if given(data, "returned") is None else amount_in(data, "returned")


def _currency_in(data: dict[str, Any], ignored: list[str]) -> str | None:
    """A value that can be no currency is passed over and named, as an unknown key is."""
    currency = stated_currency(data["currency"])
    if currency is None and not is_absent(data["currency"]):
        ignored.append("currency")
    return currency


def _currency_of(data: dict[str, Any], ignored: list[str]) -> str | None:
    if "currency" in data:
        _currency_in(data, ignored)
    elif not (CURRENCIES_MET or (type(insurance := data.get("insurance")) is dict and len(insurance) > 2)):
        return None
    return currency_of(data)


def _share_currency(seat: SeatRecord) -> None:
    """A bet keeps only a currency that is not its seat's. A side bet, being the same player's, may name that."""
    for bet in seat.side_bets:
        if bet.currency and (seat.currency is None or within(seat.currency, bet.currency) == bet.currency):
            seat.currency = bet.currency
    for bet in seat.side_bets + seat.behind:
        if bet.currency and within(bet.currency, seat.currency) == seat.currency:
            bet.currency = None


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


def _seat(data: Any, played: bool, unusual: list[object], ignored: list[str]) -> SeatRecord:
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
        seat.currency = _currency_of(data, ignored)
        if (moved := given(data, "wallet_net")) is not None:
            seat.wallet_net = read_amount(str(moved), signed=True)
    except InputError as error:
        raise InputError(f"seat {number}: {error}") from None
    if seat.side_bets or seat.behind or seat.currency or any(h.timed_out or h.outside_rules for h in hands):
        has_own = any(bet.currency for bet in seat.side_bets + seat.behind)
        unusual.append(_BET_WITH_CURRENCY if has_own else seat)
    return seat


def _add_other_wagers(seat: SeatRecord, data: dict[str, Any], ignored: list[str]) -> None:
    seat.insurance = _insurance(data.get("insurance"), seat.returned is None, ignored)
    seat.insurance_offered = flag_in(data, "insurance_offered")
    if "side_bets" in data:
        bets = list_in(data, "side_bets", MAX_HANDS, required=False)
        seat.side_bets = tuple(filter(None, (_wager(bet, "a side bet", ignored) for bet in bets)))
    if "behind" in data:
        bets = list_in(data, "behind", MAX_BEHIND, required=False)
        seat.behind = tuple(filter(None, (_wager(bet, "a bet behind", ignored, BEHIND_KEYS) for bet in bets)))


def _insurance(data: Any, needs_return: bool, ignored: list[str]) -> WagerRecord | None:
    wager = _wager(data, "insurance", ignored)
    # Many tables write declined insurance as a pair of zeros.
    if wager is None or not (wager.stake or wager.returned):
        return None
    wager.currency = None  # It is that of the bet that it insures.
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
        (reason_in(data, "outside_rules") if "outside_rules" in data else None)
        or (CASH_OUT if CASH_OUT in actions else None),
    )


def _wager(data: Any, what: str, ignored: list[str], keys: frozenset[str] = WAGER_KEYS) -> WagerRecord | None:
    if is_absent(data):
        return None
    if type(data) is not dict:
        raise InputError(f"{what} is not an object with a stake and what was returned")
    if all(map(is_absent, data.values())):
        return None
    try:
        data = with_own_keys(data, keys, ignored)
        returned = _returned_in(data)
        wager = WagerRecord(
            amount_in(data, "stake"), returned, text_in(data, "name") or "", text_in(data, "player")
        )
        if "insurance" in data:
            wager.insurance = _insurance(data["insurance"], False, ignored)
        if (follows := given(data, "follows")) is not None:
            wager.follows = read_follows(follows)
        wager.currency = _currency_of(data, ignored)
    except InputError as error:
        raise InputError(f"{what}: {error}") from None
    return wager
