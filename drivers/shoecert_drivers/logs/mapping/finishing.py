"""Works out what a log implies and does not say, and gives the round in the round-log format.

Whatever is worked out here cannot be checked, and `caveats.py` must say so.
"""

from decimal import Decimal

from shoecert_engine.cards import total
from shoecert_engine.currencies import minor_unit
from shoecert_engine.errors import InputError
from shoecert_engine.hands import DOUBLE, FOLLOWS_ALL, LOGGED_ACTIONS, SPLIT
from shoecert_engine.money import EXACT, ZERO, add, format_money

from ..currencies import codes_of, within
from ..records import ADDED_STAKES, DECISIONS, MONEY, RETURNS, doubled_hands, staked_behind
from .extract import Fields
from .model import DECLINE, GROUP, INSURE, TIMED_OUT, Mapping, Section
from .times import MOMENTS, timeline_from
from .values import Unfinished

_INSURANCE = frozenset({"insurance_stake", "insurance_returned", "insurance_net"})
_NOT_OF_THE_LOG = frozenset({"rows", "skip", "seats", "settled", "dealer_times", *MOMENTS})


def finished(fields: Fields, mapping: Mapping) -> Fields:
    if "unreadable" in fields:
        raise InputError(fields["unreadable"])
    if "settled" in mapping.round and not fields.get("settled"):
        raise Unfinished("the log does not show it settled")
    if (
        "outcome" in mapping.hand
        and "void" not in fields
        and not all("outcome" in hand for seat in fields["seats"] for hand in seat["hands"])
    ):
        raise Unfinished("a hand has no outcome yet, so the round is unfinished")
    record = {key: value for key, value in fields.items() if key not in _NOT_OF_THE_LOG}
    if mapping.currency:
        record.setdefault("currency", mapping.currency)
    record["seats"] = []
    ace_up = (fields.get("dealer") or [""])[0].startswith("A")
    for seat in fields["seats"]:
        if "seat" not in seat:
            raise InputError("the seat's number is missing")
        try:
            made = (
                _seat(seat, mapping, ace_up, record.get("currency"))
                if mapping.has_money
                else _cards_only(seat, mapping)
            )
            record["seats"].append(made)
        except InputError as error:
            raise InputError(f"seat {seat['seat']}: {error}") from None
    if not mapping.own_layout:
        _add_what_feeds_have(record, fields, mapping)
    return record


def _add_what_feeds_have(record: Fields, fields: Fields, mapping: Mapping) -> None:
    if lacks := lacks_of(mapping):
        record["lacks"] = lacks
    pairs = list(zip(record["seats"], fields["seats"], strict=True))
    if "dealer_times" in mapping.round and "void" not in fields:
        seats = [(made["seat"], seat, _in_playing_order(seat["hands"])) for made, seat in pairs]
        record["timeline"] = timeline_from(fields, seats)
    for made, seat in pairs:
        if seat.get("stake_at_close", made.get("stake")) != made.get("stake"):
            record["incomplete"] = (
                "a stake changed after betting closed, by the order of messages that have no times"
            )
    shows_end = "settled" in mapping.round or "outcome" in mapping.hand
    if mapping.row == "message" and not shows_end and total(fields.get("dealer", ())) < 17:
        record["unreliable"] = (
            "the mapping has neither settled nor outcome, so a later message may have more of the dealer's cards"
        )


def lacks_of(mapping: Mapping) -> list[str]:
    lacks = [MONEY] * (not mapping.has_money) + [DECISIONS] * (not mapping.has_decisions)
    if lacks == [DECISIONS]:
        lacks += [ADDED_STAKES] * ("stake" not in mapping.hand)
        lacks += [RETURNS] * ("returned" not in mapping.hand and "returned" not in mapping.seat)
    return lacks


def _cards_only(fields: Fields, mapping: Mapping) -> Fields:
    seat = _picked(fields, ("seat", "player", "insurance_offered"))
    seat["seat"] += 1 - mapping.first_seat
    seat["hands"] = [_play(hand) for hand in _in_playing_order(fields["hands"])]
    if any(INSURE in hand.get("actions", ()) for hand in fields["hands"]):
        seat["insurance_offered"] = True
    return seat


def _seat(fields: Fields, mapping: Mapping, ace_up: bool, currency: str | None) -> Fields:
    seat = _picked(fields, ("seat", "player", "insurance_offered", "currency"))
    if "currency" in seat:
        currency = within(seat["currency"], currency)
    seat["seat"] += 1 - mapping.first_seat
    if "balance_after" in mapping.seat:
        before, after = (_needed(fields, key, mapping.seat) for key in ("balance_before", "balance_after"))
        moved = seat["wallet_net"] = EXACT.subtract(after, before)
        if not any(key in section for key in ("returned", "net") for section in (mapping.seat, mapping.hand)):
            fields = fields | {"net": moved}
    listed = _in_playing_order(fields["hands"])
    if "stake" in mapping.seat.locators or not listed:
        seat["stake"] = _needed(fields, "stake", mapping.seat)
    else:
        first = listed[0]
        stake = _needed(first, "stake", mapping.hand)
        halved = _doubled(first) and "double_stake" not in mapping.hand.locators
        seat["stake"] = EXACT.divide(stake, 2) if halved else stake
    hands = seat["hands"] = []
    said: set[str] = set()
    for hand in listed:
        hands.append(_hand(hand, seat["stake"], mapping))
        said.update(hand.get("actions", ()))
    insurance = None
    if INSURE in said or not _INSURANCE.isdisjoint(fields):
        insurance = _insurance(fields, seat["stake"], said, mapping.seat, ace_up, currency)
    if insurance:
        seat["insurance"] = insurance
    if INSURE in said or DECLINE in said:
        seat.setdefault("insurance_offered", True)
    if "net" in fields:
        staked = add([hand["stake"] for hand in hands] or [seat["stake"]])
        whole = {"stake": EXACT.add(staked, insurance["stake"] if insurance else ZERO)}
        charged = whole["stake"]
        _settle(whole, fields["net"], "stake" not in mapping.hand.locators and bool(hands))
        if whole["stake"] != charged:
            hands[-1]["stake"] = add([hands[-1]["stake"], whole["stake"], EXACT.minus(charged)])
        seat["returned"] = whole["returned"]
    elif "returned" in fields:
        seat["returned"] = fields["returned"]
    elif not mapping.own_layout and ("net" in mapping.seat.locators or "returned" in mapping.seat.locators):
        _needed(fields, "net" if "net" in mapping.seat.locators else "returned", mapping.seat)
    if fields["side_bets"]:
        seat["side_bets"] = list(map(_side_bet, fields["side_bets"]))
    if fields["behind"]:
        seat["behind"] = [_behind(bet, seat, mapping, ace_up, currency) for bet in fields["behind"]]
    return seat


def _picked(fields: Fields, keys: tuple[str, ...]) -> Fields:
    picked = {}
    for key in keys:
        if key in fields:
            picked[key] = fields[key]
    return picked


def _needed(fields: Fields, key: str, section: Section) -> Decimal:
    if key not in fields:
        locator = section.locators.get(key)
        name = locator.columns[0] if locator and locator.columns else key
        raise InputError(f"{name!r} is missing, and a missing amount is never read as zero")
    amount: Decimal = fields[key]
    return amount


def _in_playing_order(hands: list[Fields]) -> list[Fields]:
    if len(hands) == 1 and hands[0].get("hand", 1) in (0, 1):
        return hands
    numbers = sorted(hand["hand"] for hand in hands if "hand" in hand)
    if not numbers:
        return hands
    if numbers not in (list(range(len(hands))), list(range(1, len(hands) + 1))):
        shown = ", ".join(map(str, numbers[:10]))
        raise InputError(f"its hands are numbered {shown}: one is lost, repeated or has no number")
    return sorted(hands, key=lambda hand: hand["hand"])


def _doubled(hand: Fields) -> bool:
    return "double" in hand.get("actions", ())


def _play(fields: Fields) -> Fields:
    hand = _picked(fields, ("cards", "returned", "outside_rules"))
    if "actions" in fields:
        hand["actions"] = [*filter(LOGGED_ACTIONS.__contains__, fields["actions"])]
    if fields.get("timed_out") or TIMED_OUT in fields.get("actions", ()):
        hand["timed_out"] = True
    return hand


def _hand(fields: Fields, opening: Decimal, mapping: Mapping) -> Fields:
    hand = _play(fields)
    if "stake" not in mapping.hand.locators:
        hand["stake"] = EXACT.multiply(opening, 1 + _doubled(fields))
    else:
        hand["stake"] = _needed(fields, "stake", mapping.hand)
        if "double_stake" in mapping.hand.locators and (_doubled(fields) or "double_stake" in fields):
            hand["stake"] = EXACT.add(hand["stake"], _needed(fields, "double_stake", mapping.hand))
    if "net" in mapping.hand.locators:
        _settle(hand, _needed(fields, "net", mapping.hand), "stake" not in mapping.hand.locators)
    elif "returned" in mapping.hand.locators and not mapping.own_layout:
        _needed(fields, "returned", mapping.hand)
    return hand


def _settle(wager: Fields, net: Decimal, stake_is_derived: bool = False) -> None:
    """Set what was returned. A loss above a stake that was only worked out shows what the table took."""
    loss = EXACT.minus(net)
    if loss > wager["stake"]:
        if not stake_is_derived:
            raise InputError(f"it has a loss of {loss:f} on a stake of {wager['stake']:f}")
        wager["stake"] = loss
    wager["returned"] = EXACT.add(wager["stake"], net)


def _insurance(
    fields: Fields, opening: Decimal, said: set[str], section: Section, ace_up: bool, currency: str | None
) -> Fields | None:
    """Of a seat, or of a backer."""
    if ace_up and "insurance_returned" in fields and "insurance_stake" in section and DECLINE not in said:
        # Insurance that was lost returns 0 too.
        _needed(fields, "insurance_stake", section)
    paid = fields.get("insurance_returned") or fields.get("insurance_net")
    if not (fields.get("insurance_stake") or paid or INSURE in said):
        return None
    if "insurance_stake" in section:
        wager = {"stake": _needed(fields, "insurance_stake", section)}
    else:
        wager = {"stake": _half(opening, currency)}
    if not wager["stake"] or (DECLINE in said and INSURE not in said):
        raise InputError("its actions and its amounts differ on whether it took insurance")
    if "insurance_net" in section:
        _settle(wager, _needed(fields, "insurance_net", section))
    elif "insurance_returned" in fields:
        wager["returned"] = fields["insurance_returned"]
    return wager


def _half(opening: Decimal, currency: str | None) -> Decimal:
    half, unit = EXACT.divide(opening, 2), minor_unit(codes_of(currency)[0]) if currency else None
    if unit and EXACT.remainder(half, unit):
        raise InputError(
            f"half of {format_money(opening, currency)} must be rounded, so what its insurance cost is not "
            "known: give insurance_stake in the mapping"
        )
    return half


def _side_bet(fields: Fields) -> Fields:
    bet = _picked(fields, ("name", "player", "currency", "stake", "returned"))
    if "net" in fields and "stake" in fields:
        _settle(bet, fields["net"])
    return bet


def _behind(fields: Fields, seat: Fields, mapping: Mapping, ace_up: bool, currency: str | None) -> Fields:
    bet = _picked(fields, ("player", "currency", "stake", "returned", "follows"))
    section = mapping.behind[fields[GROUP]]
    doubled = doubled_hands(
        seat["stake"], [(hand["stake"], hand.get("actions", ())) for hand in seat["hands"]]
    )
    stake = _needed(fields, "stake", section)
    arose = [DOUBLE] * any(doubled) + [SPLIT] * (len(doubled) > 1)
    chosen = {action: fields[f"follows_{action}"] for action in FOLLOWS_ALL if f"follows_{action}" in fields}
    # A log may leave a choice blank where it did not arise.
    if chosen and chosen.keys() >= set(arose):
        bet["follows"] = [action for action, follows in chosen.items() if follows]
    if insurance := _insurance(fields, stake, set(), section, ace_up, within(bet.get("currency"), currency)):
        bet["insurance"] = insurance
    # Without the backer's choice, what was at stake is not known, and so nor is what came back.
    if "net" in fields and ("follows" in bet or not arose):
        whole = {"stake": staked_behind(stake, bet.get("follows", ()), doubled)}
        _settle(whole, fields["net"])
        bet["returned"] = whole["returned"]
    return bet
