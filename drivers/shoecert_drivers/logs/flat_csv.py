"""shoecert's own flat layout: a row for each hand, and one for each side bet or bet behind."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ..text import printable
from .mapping.model import KINDS, Locator, Mapping, Section
from .mapping.values import GUARDED
from .own_columns import other_columns
from .placeholders import is_absent
from .records import BadRecord, LogEntry, as_json
from .rows import Columns, OnUnread, Row

_ROUND = ("table", "shoe", "round", "time", "dealer_id", "burned", "void", "resettled", "corrected", "dealer")
_INSURANCE = ("insurance_stake", "insurance_returned")
_LAYOUT: dict[str, dict[str, str]] = {
    "round": {key: key for key in (*_ROUND, "unreadable", "rows", "format")},
    "seat": {"seat": "seat", "player": "player", "stake": "seat_stake"}
    | {key: key for key in ("insurance_offered", *_INSURANCE)}
    | {"returned": "seat_returned", "currency": "currency"},
    "hand": {
        key: key for key in ("hand", "cards", "actions", "timed_out", "stake", "returned", "outside_rules")
    },
    "side_bet": {"name": "side_bet"}
    | {key: f"side_bet_{key}" for key in ("stake", "returned", "currency", "player")},
    "behind": {
        key: f"behind_{key}" for key in ("player", "stake", "returned", "currency", "follows", *_INSURANCE)
    },
}
_BELOW_ROUND = [column for name in list(_LAYOUT)[1:] for column in _LAYOUT[name].values()]
# `rows` is last, so that a file cut off in its last cell cannot shorten an amount.
HEADER = (*_ROUND, *_BELOW_ROUND, "unreadable", "rows")
_NAMES = frozenset(HEADER) - {"unreadable", "rows", "hand"}
COLUMNS = Columns(
    ("round", "dealer", "seat", "seat_stake", "cards", "actions", "stake"),
    (*HEADER, "format"),
    "a log in another layout than shoecert's needs --mapping, which 'shoecert log inspect' drafts",
)


def with_own_layout(options: Mapping) -> Mapping:
    def section(name: str) -> Section:
        return Section({key: Locator(KINDS[name][key], (column,)) for key, column in _LAYOUT[name].items()})

    return replace(
        options,
        round=section("round"),
        seat=section("seat"),
        hand=section("hand"),
        side_bet=(section("side_bet"),),
        behind=(section("behind"),),
    )


def with_own_columns(rows: Iterable[Row], unread: OnUnread) -> Iterator[Row]:
    """A value in a column that is nearly one of ours makes its round unreadable. Other columns are named."""
    header: tuple[str, ...] = ()
    near: dict[str, str] = {}
    for row in rows:
        if row.header and row.header is not header:
            header, near = row.header, nearly_ours(row.header, unread)
        for name, problem in near.items() if row.header else ():
            if not is_absent(row.data.get(name)):
                row.data["unreadable"] = problem
        yield row


def nearly_ours(header: tuple[str, ...], unread: OnUnread) -> dict[str, str]:
    """Why a value cannot be read, for each such column."""
    others, near = other_columns(header, COLUMNS, _NAMES)
    for column in others:
        unread(column)
    return near


def flat_rows(entry: LogEntry) -> list[dict[str, str]]:
    if isinstance(entry, BadRecord):
        rows: list[dict[str, Any]] = [{"unreadable": f"{entry.source}: {entry.problem}"[:400]}]
    else:
        record = as_json(entry)
        record["corrected"] = [f"{was}>{now}" for was, now in entry.corrected]
        own = [row for seat in record["seats"] for row in _seat_rows(seat)] or [{}]
        rows = [_cells("round", record) | row | {"rows": len(own)} for row in own]
    return [{column: _text(value) for column, value in row.items()} for row in rows]


def _seat_rows(seat: dict[str, Any]) -> Iterator[dict[str, Any]]:
    shared = _cells("seat", seat)
    hands = [_cells("hand", hand | {"hand": number}) for number, hand in enumerate(seat["hands"], 1)]
    side_bets = [_cells("side_bet", bet) for bet in seat.get("side_bets", ())]
    behind = [_cells("behind", bet) for bet in seat.get("behind", ())]
    return (shared | row for row in (*(hands or [{}]), *side_bets, *behind))


def _cells(section: str, fields: dict[str, Any]) -> dict[str, Any]:
    fields = fields | {f"insurance_{key}": value for key, value in fields.get("insurance", {}).items()}
    if fields.get("follows") == []:
        fields["follows"] = "neither"  # An empty cell does not say.
    return {column: fields[key] for key, column in _LAYOUT[section].items() if key in fields}


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = printable(" ".join(value) if isinstance(value, list) else str(value))
    return "'" + text if GUARDED.match(text) else text
