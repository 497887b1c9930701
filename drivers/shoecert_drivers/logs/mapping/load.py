"""Reads a mapping file, and refuses whatever it does not understand."""

from collections.abc import Collection
from decimal import Decimal
from pathlib import Path
from typing import Any

from shoecert_engine.cards import SUITS, parse_card
from shoecert_engine.errors import InputError, did_you_mean
from shoecert_engine.hands import LOGGED_ACTIONS

from ...text import check_format
from ...toml_file import read_toml
from ..currencies import currency_named
from ..rows import HAND_MARK, SEAT_MARK, bare
from ..timeline import EVENTS
from .model import (
    ACTIONS,
    AMOUNT,
    CARDS,
    CREDIT,
    CURRENCY,
    DEALER_CARD,
    DEBIT,
    DECLINE,
    FLAG,
    FOLLOWS,
    HUNDREDTHS,
    ID,
    INSURE,
    KINDS,
    MINOR_UNITS,
    NET,
    PROMOTION,
    REASON,
    REFUND,
    TIMED_OUT,
    TIMES,
    UP,
    WHOLE_ROUNDS,
    Locator,
    Mapping,
    Pick,
    Section,
)
from .paths import check_path
from .times import MOMENTS
from .units import cent_factor
from .values import Values, spelling

_SWITCHES = ("any_ten", "short_rows", "fill_down")
_TEXTS = ("sheet", "records", "within", "hand_separator")
_LISTS = ("header", "joined", "unchecked", "to_confirm")
_CHOICES: dict[str, tuple[str, ...]] = {
    "row": ("hand", "seat", "round", "message", "event", "transaction"),
    "decimal": (".", ","),
}
_CHOICES |= dict.fromkeys(("first_seat", "first_hand"), ("0", "1"))
_KEYS: tuple[str, ...] = ("format", "delimiter", "cents", "currency", *_SWITCHES, *_TEXTS, *_LISTS, *_CHOICES)
_KEYS += (*KINDS, "messages", "cards", "suits", "actions", "events", "wagers", "seats", "types")
_MEANINGS = (*LOGGED_ACTIONS, INSURE, DECLINE, TIMED_OUT)
# What the table is judged on must come from the table.
_MAY_BE_CONSTANT = (
    "table",
    "shoe",
    "dealer_id",
    "burned",
    "seat",
    "player",
    "stake",
    "name",
    "currency",
    "follows",
)
NEEDED: dict[str, tuple[str, ...]] = {
    "round": ("round", "dealer"),
    "hand": ("cards",),
}
NEEDED |= {"correction": ("from", "to"), "side_bet": ("stake",), "behind": ("stake",)}
_ALONE = {"event": ("round", "event", "seat", "card"), "transaction": ("round", "player", "amount")}
"""The sections that place all the fields of their kind of row, and those that each needs."""


def load_mapping(path: Path, *, draft: bool = False) -> Mapping:
    """With `draft`, the guesses of `log inspect` need not be confirmed yet."""
    data = read_toml(path, "mapping")
    if not data:
        raise InputError(f"mapping {path.name} is empty: draft one with 'shoecert log inspect'")
    check_format(data.get("format"), f"mapping {path.name}")
    try:
        return mapping_from(data, draft=draft)
    except InputError as error:
        raise InputError(f"mapping {path.name}: {error}") from None


def mapping_from(data: dict[str, Any], *, draft: bool = False) -> Mapping:
    data = _known(data, _KEYS, "")
    given: dict[str, Any] = {key: _option(key, value) for key, value in data.items() if key != "format"}
    mapping = Mapping(**given, own_layout=not any(name in given for name in KINDS))
    if mapping.to_confirm and not draft:
        raise InputError(
            f"it is a draft. Settle each line of to_confirm, then delete it. The first: {mapping.to_confirm[0]}"
        )
    if alone := next((name for name in _ALONE if name in given), None):
        _check_alone(alone, mapping, given)
    elif not mapping.own_layout:
        _check_whole(mapping, "row" in given)
    elif mapping.row not in ("hand", *_ALONE):
        raise InputError("it gives row and places no field: add [round], [seat] and [hand]")
    if mapping.messages and mapping.row != "message":
        raise InputError('[messages] needs row = "message"')
    _check_units(mapping)
    return mapping


def _known(data: Any, keys: Collection[str], where: str) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise InputError(f"{where.strip()} must be a table of keys and values")
    ours, found = {bare(key): key for key in keys}, {}
    for key, value in data.items():
        if bare(key) not in ours:
            if where and bare(key) in map(bare, _KEYS) and bare(key) not in map(bare, KINDS):
                raise InputError(f"{where}has no key {key[:40]!r}: move it above the first [section]")
            raise InputError(f"{where or 'it '}has no key {key[:40]!r}{did_you_mean(key, keys)}")
        if ours[bare(key)] in found:
            raise InputError(f"{where or 'it '}gives {key!r} twice, in two spellings")
        found[ours[bare(key)]] = value
    return found


def _option(key: str, value: Any) -> Any:
    if key in _SWITCHES:
        return _switch(value, key)
    if key == "cents":
        units = str(value).lower() not in ("true", "false")
        return (
            _choice(value, ("true", "false", HUNDREDTHS, MINOR_UNITS), key) if units else _switch(value, key)
        )
    if key == "currency":
        return currency_named(_text(value.get("value") if isinstance(value, dict) else value, key))
    if key in _TEXTS:
        return _path(value, key) if key == "within" else _text(value, key)
    if key == "messages":
        return _picks(value)
    if key in _LISTS:
        texts = _texts(value, key)
        return tuple(_choice(text, ("cards", "actions"), key) for text in texts) if key == "joined" else texts
    if key in _CHOICES:
        choice = _choice(value, _CHOICES[key], key)
        return int(choice) if key.startswith("first_") else choice
    if key == "delimiter":
        if not isinstance(value, str) or len(value) != 1 or value in '"\r\n\0 ' or value.isalnum():
            raise InputError('delimiter must be one sign, such as ";" or "\\t"')
        return value
    if key in ("round", "seat", "hand", *_ALONE):
        return _section(key, value)
    if key in KINDS:
        return tuple(_section(key, one) for one in (value if isinstance(value, list) else [value]))
    return _spellings(key, value)


def _switch(value: Any, what: str) -> bool:
    if str(value).lower() not in ("true", "false"):
        raise InputError(f"{what} must be true or false")
    return str(value).lower() == "true"


def _text(value: Any, what: str) -> str:
    if type(value) not in (str, int) or not str(value).strip():
        raise InputError(f'{what} must be text in "quotes", and not empty')
    return str(value).strip()


def _path(value: Any, what: str) -> str:
    path = _text(value, what)
    try:
        check_path(path.replace(SEAT_MARK, "1").replace(HAND_MARK, "1").replace(UP, ""))
    except InputError as error:
        raise InputError(f"{what}: {error}") from None
    return path


def _picks(table: Any) -> dict[str, Pick]:
    if not isinstance(table, dict):
        raise InputError("messages must be a section, [messages], with a name and a filter on each line")
    picks = {}
    for name, given in table.items():
        what = f"[messages] {name[:40]}"
        keys = _known(
            given if isinstance(given, dict) else {"when": given}, ("when", "by", "before"), f"{what} "
        )
        if "when" not in keys or _text(keys.get("before", name), what) not in table:
            raise InputError(f"{what} needs when, and its before must be another name under [messages]")
        picks[name] = Pick(**{key: _path(value, what) for key, value in keys.items()})
    return picks


def _texts(value: Any, what: str) -> tuple[str, ...]:
    return tuple(_text(one, what) for one in (value if isinstance(value, list) else [value]))


def _choice(value: Any, choices: Collection[str], what: str) -> str:
    word = _text(value, what)
    for choice in choices:
        if bare(choice) == bare(word):
            return choice
    raise InputError(f"{what} is {word[:40]!r}, and must be one of {', '.join(map(repr, choices))}")


def _spellings(name: str, table: Any) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"{name} must be a section, [{name}], with a line for each of the log's spellings")
    found: dict[str, Any] = {}
    for word, value in table.items():
        what = f"[{name}] {word[:40]!r}"
        meaning: Any
        if name == "actions":
            meaning = tuple(
                _choice(one, _MEANINGS, what) for one in _texts([] if value == "" else value, what)
            )
        elif name == "events":
            meaning = value and _choice(value, (*EVENTS, DEALER_CARD, *LOGGED_ACTIONS, INSURE, DECLINE), what)
        elif name == "types":
            meaning = value and _choice(value, (DEBIT, CREDIT, REFUND), what)
        elif name in ("wagers", "seats"):
            meaning = "" if value == "" else _text(value, what)
        elif name == "suits":
            meaning = _choice(value, tuple(SUITS), what)
        else:
            meaning = parse_card(_text(value, what))
        if not word.strip() or found.setdefault(spelling(word), meaning) != meaning:
            raise InputError(f"{what} is empty, or differs from another spelling only in case or spaces")
    return found


def _section(name: str, table: Any) -> Section:
    kinds, where = KINDS[name], f"[{name}] "
    table = _known(table, [*kinds, *["each"] * (name not in ("round", *_ALONE))], where)
    each = _path(table.pop("each"), f"{where}each") if "each" in table else None
    locators = {key: _locator(key, kinds[key], value, where + key) for key, value in table.items()}
    for prefix in ("", "insurance_"):
        if f"{prefix}returned" in locators and f"{prefix}net" in locators:
            raise InputError(
                f"{where}gives both {prefix}returned and {prefix}net: keep what the table paid by"
            )
    flags = [key for key in ("follows_double", "follows_split") if key in locators]
    if flags and (len(flags) == 1 or "follows" in locators):
        raise InputError(f"{where}takes follows, or else both follows_double and follows_split")
    if each is None and any(key in locators and locators[key].position for key in ("name", "player")):
        raise InputError(f"{where}can take a name from its key only in an object: give each")
    return Section(locators, each)


def _locator(key: str, kind: str, given: Any, what: str) -> Locator:
    if isinstance(given, int | Decimal):
        raise InputError(f'{what} must name a column in "quotes", or be a constant: {{ value = {given} }}')
    keys = ("column", "value", "position", "yes", "no")
    table = _known(given, keys, f"{what} ") if isinstance(given, dict) else {"column": given}
    if sum(key in table for key in keys[:3]) != 1:
        raise InputError(f"{what} needs exactly one of column, value and position")
    if table.keys() & {"yes", "no"} and not (
        kind in (FLAG, REASON, PROMOTION) and {"yes", "column"} <= table.keys()
    ):
        raise InputError(f"{what}: yes, and no beside it, are for the column of a flag such as void")
    if "value" in table:
        types = (str, list) if key == "follows" else (str, int, Decimal)
        if key not in _MAY_BE_CONSTANT or type(table["value"]) not in types:
            raise InputError(f"{what} cannot be that constant: name the column that holds it")
        try:
            value = Values(Mapping(own_layout=kind != CURRENCY)).read(Locator(kind), table["value"])
            if value is None and kind in (CURRENCY, FOLLOWS):
                raise InputError(f"{table['value']!r} stands for no value")
        except InputError as error:
            raise InputError(f"{what}: {error}") from None
        return Locator(kind, value=_text(value, what) if value is None else value)
    if "position" in table:
        is_label = key in ("name", "player") and not what.startswith("[seat]")
        if not (key in ("round", "seat") or is_label) or not _switch(table["position"], what):
            raise InputError(
                f"{what}: position = true can number a round or a seat, or name a bet by its key"
            )
        return Locator(kind, position=True)
    columns = tuple(_path(column, what) for column in _texts(table["column"], what))
    if not columns or (len(columns) > 1 and kind not in (CARDS, ACTIONS, TIMES, ID) and key != "amount"):
        raise InputError(f"{what} must name one column")
    yes, no = (tuple(map(spelling, _texts(table.get(word, []), what))) for word in ("yes", "no"))
    return Locator(kind, columns, yes=yes, no=no)


def _check_units(mapping: Mapping) -> None:
    constants = [(key, each.value) for section in mapping.sections for key, each in section.locators.items()]
    for key, value in (("currency", mapping.currency), *constants):
        if key == "currency" and value and mapping.cents:
            cent_factor(value, mapping.cents)
        if key == "stake" and value is not None and mapping.cents == MINOR_UNITS:
            raise InputError(f'with cents = "{MINOR_UNITS}", a stake must come from a column')


def _check_alone(name: str, mapping: Mapping, given: Collection[str]) -> None:
    if mapping.row != name or any(other in given for other in KINDS if other != name):
        raise InputError(f'[{name}] needs row = "{name}", and no other section of fields')
    for key in _ALONE[name]:
        if key not in getattr(mapping, name):
            raise InputError(f"[{name}] needs {key}: name its column")


def _check_money(mapping: Mapping) -> None:
    """A mapping has a stake and what came of it, or no money at all."""
    seat, hand = mapping.seat, mapping.hand
    if ("balance_before" in seat) != ("balance_after" in seat):
        raise InputError("[seat] takes balance_before and balance_after together")
    amounts = [
        each
        for section in mapping.sections
        for each in section.locators.values()
        if each.kind in (AMOUNT, NET)
    ]
    if amounts and not mapping.has_money:
        raise InputError("it needs a stake, under [seat] for the opening stake or [hand] for the final one")
    if amounts and not any(
        key in each for key in ("returned", "net", "balance_after") for each in (seat, hand)
    ):
        raise InputError("it needs returned (stake included) or net (profit or loss), under [hand] or [seat]")
    if "double_stake" in hand and "stake" not in hand:
        raise InputError("[hand] double_stake is added to the hand's stake, so it needs stake beside it")
    if not mapping.has_decisions and "stake" in hand and "stake" not in seat:
        raise InputError(
            "with no actions, a double shows only beside the opening stake: give stake under [seat]"
        )


def _check_times(mapping: Mapping) -> None:
    times = {"dealer_times", "card_times"}
    placed = {key for section in mapping.sections for key in section.locators}
    if not placed.isdisjoint({*times, *MOMENTS, "action_times", "bet_time"}) and not times <= placed:
        raise InputError("a timeline needs dealer_times under [round] and card_times under [hand]")


def _check_whole(mapping: Mapping, row_given: bool) -> None:
    if not row_given:
        raise InputError('it must say what one row holds: row = "hand", "seat", "round" or "message"')
    if mapping.row in _ALONE:
        raise InputError(f'with row = "{mapping.row}", the fields stand under [{mapping.row}]')
    for name, keys in NEEDED.items():
        sections = getattr(mapping, name)
        for section in sections if isinstance(sections, tuple) else [sections]:
            for key in keys:
                if key not in section:
                    advice = ", or number the rows with round = { position = true }" * (key == "round")
                    raise InputError(f"[{name}] needs {key}: name its column{advice}")
    seat, hand = mapping.seat, mapping.hand
    if "seat" not in seat and not any(SEAT_MARK in column for column in seat.columns + hand.columns):
        raise InputError("[seat] needs seat: name its column, or write seat = { value = 1 } for a lone seat")
    if "seat" not in seat and seat.each:
        raise InputError("[seat] needs seat: name its key, or write seat = { position = true }")
    _check_money(mapping)
    _check_times(mapping)
    if mapping.row != "round" and mapping.round.locators["round"].position:
        raise InputError('rows can be numbered as rounds only with row = "round"')
    if mapping.row not in WHOLE_ROUNDS and (
        seat.each or any(SEAT_MARK in column for column in mapping.columns)
    ):
        raise InputError('a row with several seats needs row = "round"')
    if mapping.row == "hand" and (hand.each or any(HAND_MARK in column for column in mapping.columns)):
        raise InputError('a row with several hands needs row = "seat" or "round"')
    if "seat" in seat and seat.locators["seat"].position and not seat.each:
        raise InputError("[seat] can number seats by position only in a list: give each")
