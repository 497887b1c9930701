"""Reads an event log: a record for each bet, card, decision and payment."""

import re
from collections import Counter
from collections.abc import Callable, Container
from typing import Any

from shoecert_engine.errors import InputError
from shoecert_engine.hands import DOUBLE, SPLIT

from ..mapping.extract import Extractor, Fields
from ..mapping.grouping import Identity
from ..mapping.model import DEALER_CARD, KINDS, TIMED_OUT, Locator, Mapping, Section
from ..mapping.scope import Scope
from ..mapping.units import add_currencies
from ..mapping.values import spelling
from ..own_columns import as_cells, other_columns
from ..placeholders import is_absent
from ..records import RawRound
from ..rows import Columns, OnUnread, Row, bare
from ..timeline import (
    BEHIND,
    BET,
    BETS_OPEN,
    BURN,
    CARD,
    DEALER,
    DECISION,
    END,
    EVENTS,
    INSURANCE,
    PAYOUT,
    REVEAL,
    instant_of,
)
from .assembling import assembled
from .event_ids import EventIds
from .gathering import Group, Piece
from .logged import ADDED_BET, Logged, LogSoFar, once_each

COLUMNS = Columns(("time", "round", "event"), tuple(KINDS["event"]))
_OWN_LAYOUT = Section({key: Locator(kind, (key,)) for key, kind in KINDS["event"].items()})
_OWN_NAMES = frozenset(KINDS["event"])
_WHERE = ("table", "shoe", "round", "dealer_id")
_NO_ROUND = Identity()
_PLAIN = re.compile(r"[0-9][0-9A-Za-z:.+-]{0,60}").fullmatch
_EVENTS = {bare(name): name for name in EVENTS}
_WAGERS = {name: name for name in (INSURANCE, DOUBLE, SPLIT, BEHIND)} | {"betbehind": BEHIND, "main": ""}
_NEEDED = {BET: ("seat", "amount"), PAYOUT: ("seat", "amount"), CARD: ("seat",), DECISION: ("seat", "action")}
_ROWS_KEPT = 50_000


def is_event_log(names: Container[str]) -> bool:
    """By the `bare` names of a log's columns or keys."""
    return "event" in names and "cards" not in names and "seats" not in names


class EventStream:
    buffered = 100_000

    def __init__(self, mapping: Mapping, unread: OnUnread) -> None:
        self._mapping, self._unread, self._extractor = mapping, unread, Extractor(mapping)
        self._fields = _OWN_LAYOUT if mapping.own_layout else mapping.event
        locators = self._fields.locators.items()
        self._where = Section({key: each for key, each in locators if key in _WHERE})
        self._what = Section({key: each for key, each in locators if key not in (*_WHERE, "time", "id")})
        self._names = _EVENTS | mapping.events
        self._wagers = _WAGERS | mapping.wagers
        self._known: dict[tuple[Any, ...], Any] = {}
        self._header: tuple[str, ...] = ()
        self._nearly_ours: dict[str, str] = {}
        self._ids = EventIds()
        self.burned_since: Counter[str | None] = Counter()
        """By table, the cards burned after the last card of a round."""
        self._log = LogSoFar()
        self.has = self._log.has

    def piece(self, row: Row) -> Piece | None:
        identity = _NO_ROUND
        try:
            if row.damage or not isinstance(row.data, dict):
                raise InputError(row.damage or "it is not a JSON object, so it is not an event")
            if self._mapping.own_layout and not row.header:
                row = as_cells(row)
            scope = Scope(row, (*row.outer, row.data), 0)
            identity, dealer_id = self._cached(self._where, scope, _place)
            if self._mapping.own_layout and (row.header is not self._header or self._nearly_ours):
                self._check_other_columns(row)
            event_id, time = self._text("id", scope), self._text("time", scope)
            if event_id:
                self._ids.add(identity.table, event_id)
            if (said := self._cached(self._what, scope, self._said)) is None:
                return None
            if identity.round is None:
                raise InputError("it has no round id")
            if time is None and "time" in self._fields:
                raise InputError("it has no time")
            at = instant_of(time) if time else 0
        except InputError as error:
            if (
                row.header
                and not row.damage
                and self._extractor.is_total(row, self._fields.locators["event"])
            ):
                self._unread(f"the row of totals at {row.source}")
                return None
            return Piece(identity, row.source, None, str(error))
        may_be_cut = row.open_cells and said[0] != END
        doubt = f"the row at {row.source} has no line end and may be cut off" if may_be_cut else None
        content = (at, time, *said, dealer_id, event_id)
        return Piece(identity, row.source, content, None, at, said[0] == CARD, doubt)

    def _text(self, key: str, scope: Scope) -> str | None:
        """A field that is new in every row, and so not worth remembering."""
        if (locator := self._fields.locators.get(key)) is None:
            return None
        if scope.row.header:
            cell = scope.row.data.get(locator.cell)
            if cell is None or (type(cell) is str and _PLAIN(cell)):
                return cell
        text: str | None = self._extractor.read(locator, scope)
        return text

    def _cached(self, section: Section, scope: Scope, make: Callable[[Fields], Any]) -> Any:
        """Most rows of a table repeat the cells of an earlier one."""
        row = scope.row
        if not row.header:
            return make(self._extractor.plain_fields(section, scope))
        cells = (id(section), row.point_may_group, *map(row.data.get, section.cells))
        try:
            return self._known[cells]
        except (KeyError, TypeError):
            found = make(self._extractor.plain_fields(section, scope))
        # As keys, 1, 1.0 and true are alike.
        if all(type(cell) is str or cell is None for cell in cells[2:]):
            if len(self._known) > _ROWS_KEPT:
                self._known.clear()
            self._known[cells] = found
        return found

    def _check_other_columns(self, row: Row) -> None:
        """A value in a column that is nearly one of ours makes its round unreadable. Other columns are named."""
        self._header = row.header
        others, self._nearly_ours = other_columns(row.header, COLUMNS, _OWN_NAMES)
        for column in others:
            self._unread(column)
        for name, problem in self._nearly_ours.items():
            if not is_absent(row.data.get(name)):
                raise InputError(problem)

    def _said(self, fields: Fields) -> tuple[Any, ...] | None:
        """The fields of `Logged` from `event` to `reason`. None for an event that the mapping drops."""
        if fields.get("skip"):
            return None
        word = fields.get("event")
        if word is None or (event := self._names.get(spelling(word))) is None:
            what = f"{word[:30]!r} is not an event" if word else "it names no event"
            raise InputError(f"{what}: use one of {', '.join(EVENTS)}, or give its meaning under [events]")
        if event == DEALER_CARD:
            event, fields["seat"] = CARD, DEALER
        elif event not in EVENTS and event:
            event, fields["action"] = DECISION, [event]
        actions = [action for action in fields.get("action", ()) if action != TIMED_OUT]
        timed_out = bool(fields.get("timed_out")) or TIMED_OUT in fields.get("action", ())
        if not event or (event == DECISION and fields.get("action") == [] and self._mapping.actions):
            return None
        if len(actions) > 1:
            raise InputError("it has several actions, and an event has one")
        fields["action"] = actions[0] if actions and event == DECISION else None
        for key in _NEEDED.get(event, ()):
            if fields.get(key) is None:
                raise InputError(f"its {key} is missing, and a {event} needs one")
        seat, hand = self._seat_and_hand(event, fields)
        if event == CARD and seat != DEALER and "card" not in fields:
            raise InputError("its card is missing, and only the hole card may be")
        has_money = event in (BET, PAYOUT)
        wager = fields.get("wager") if has_money else None
        wager = self._wagers.get(spelling(wager), wager) or None if wager else None
        money = {"stake": fields.get("amount") if has_money else None, "currency": fields.get("currency")}
        if has_money:
            add_currencies(money, self._mapping.currency, self._mapping.cents)
        self.has.update(
            (event, fields["action"], ADDED_BET if event == BET and wager in (DOUBLE, SPLIT) else None)
        )
        card = fields.get("card") if event in (CARD, REVEAL, BURN) else None
        return (
            *(
                event,
                seat,
                hand,
                card,
                fields["action"],
                wager,
                money["stake"],
                timed_out and event == DECISION,
            ),
            *(fields.get("player"), money["currency"] or self._mapping.currency, fields.get("reason")),
        )

    def _seat_and_hand(self, event: str, fields: Fields) -> tuple[int | str | None, int | None]:
        seat, mapping = fields.get("seat") if event in _NEEDED else None, self._mapping
        if seat == DEALER and event != CARD:
            raise InputError(f"a {event} is a seat's, and not the dealer's")
        if not isinstance(seat, int):
            return seat, None
        hand = fields["hand"] + 1 - mapping.first_hand if "hand" in fields else 1
        if hand == 0:
            raise InputError("its hand is 0: if hands are counted from 0, give first_hand = 0 in a mapping")
        return seat + 1 - mapping.first_seat, hand

    def round_of(self, group: Group, is_last: bool) -> RawRound | None:
        events = [*map(Logged._make, group.contents)]
        table, shoe, name = group.identity
        kinds = {event.event for event in events}
        if is_last and kinds == {BETS_OPEN}:
            return None
        dealer_ids = [e.dealer_id for e in events if e.dealer_id and e.event == CARD] or [
            e.dealer_id for e in events if e.dealer_id
        ]
        dealer_id, earlier = next(iter(dealer_ids), None), self.burned_since.pop(table, 0)
        try:
            lost = self._ids.lost_among(table, [event.id for event in events if event.id])
            if lost is not None:
                raise InputError(f"the event with the id {lost} is not in the log, and may be this round's")
            in_order, repeated = once_each(events)
            record, burned, later = assembled(in_order, self._log, may_be_cut=is_last)
        except InputError as error:
            ends = {"unfinished": END not in kinds, "joined_late": BETS_OPEN not in kinds}
            return group.bad(str(error), dealer_id=dealer_id, **ends)
        if later:
            self.burned_since[table] = later
        if repeated:
            record.setdefault("unreliable", repeated)
        record |= {
            "round": name,
            "table": table,
            "shoe": shoe,
            "dealer_id": dealer_id,
            "time": in_order[0].time,
        }
        if BURN in self.has:
            record["burned"] = earlier + burned
        return group.source, record


def _place(fields: Fields) -> tuple[Identity, str | None]:
    return Identity(fields.get("table"), fields.get("shoe"), fields.get("round")), fields.get("dealer_id")
