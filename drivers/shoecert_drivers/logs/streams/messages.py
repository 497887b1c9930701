"""Reads a feed whose messages each give a part of the table's state, again and again. The last copy counts."""

from typing import Any

from shoecert_engine.errors import InputError

from ..mapping.extract import IDENTITY, Extractor, Fields
from ..mapping.finishing import finished
from ..mapping.grouping import Identity
from ..mapping.model import Mapping
from ..mapping.paths import is_true
from ..mapping.scope import Scope
from ..mapping.times import last_time_in
from ..mapping.values import Unfinished
from ..records import RawRound
from ..rows import OnUnread, Row
from ..timeline import DEALER, REVEAL, Event, Timeline, instant_of
from .gathering import MAX_TABLES, Group, Piece

_Names = list[tuple[str, str | None]]
"""Each name under [messages] that a message answers to, with its key if that name keeps several."""


class MessageStream:
    buffered = 500

    def __init__(self, mapping: Mapping, unread: OnUnread) -> None:
        self._mapping, self._unread, self._extractor = mapping, unread, Extractor(mapping)
        self._standing: dict[str | None, dict[tuple[str, str | None], Any]] = {}
        """By table, the named messages that are of no round. Each holds until the next of its name."""

    def piece(self, row: Row) -> Piece | None:
        identity = Identity()
        try:
            if row.damage or not isinstance(row.data, dict):
                raise InputError(row.damage or "it is not a JSON object, so it is not a message")
            scope = Scope(row, (*row.outer, row.data), 0)
            identity = Identity(*(self._extractor.round_field(key, row, 0) for key in IDENTITY))
            if self._extractor.is_skipped(row):
                return None
            names = self._names_of(scope)
        except InputError as error:
            return Piece(identity, row.source, None, str(error))
        if identity.round is not None:
            standing = self._standing.get(identity.table) or self._standing.get(None, {})
            return Piece(identity, row.source, (row.data, row.outer, names, standing))
        if names and len(self._standing) < MAX_TABLES:
            self._standing[identity.table] = self._standing.get(identity.table, {}) | dict.fromkeys(
                names, row.data
            )
        elif not names:
            self._unread("the messages that name no round")
        return None

    def _names_of(self, scope: Scope) -> _Names:
        names: _Names = []
        for name, pick in self._mapping.messages.items():
            if is_true(scope.get(pick.when)):
                key = scope.get(pick.by) if pick.by else None
                if pick.by and type(key) not in (str, int):
                    raise InputError(f"it is one of {name!r} and has no {pick.by!r}")
                names.append((name, None if key is None else str(key)))
        return names

    def round_of(self, group: Group, is_last: bool) -> RawRound | None:
        row = self._last_state(group)
        scope, extractor = Scope(row, (*row.outer, row.data), 0), self._extractor
        try:
            if not any(is_true(scope.get(each)) for each in self._places_of_play):
                if is_last:
                    return None
                return group.bad("no message gives its cards", unfinished=True)
            fields = extractor.round_in(row, 0) | {k: v for k, v in group.identity._asdict().items() if v}
            record: Fields = finished(fields, self._mapping)
            if "timeline" in record and "revealed" not in fields:
                record["timeline"] = self._with_early_reveal(record["timeline"], group)
        except InputError as error:
            return group.bad(str(error), unfinished=isinstance(error, Unfinished) or is_last)
        return group.source, record

    def _with_early_reveal(self, timeline: Timeline, group: Group) -> Timeline:
        """A copy that has the hole card face up, and lacks later play, shows it turned over before that play."""
        was_hidden, face_up = False, list[str]()
        for data, outer, _, _ in group.contents:
            row = Row(group.source, data, outer=outer)
            try:
                if len(self._extractor.round_field("dealer", row, 0) or ()) > 1:
                    face_up += filter(None, [last_time_in(self._extractor.round_in(row, 0))])
            except InputError as error:
                was_hidden |= isinstance(error, Unfinished)
        if not (was_hidden and face_up):
            return timeline
        time = min(face_up, key=instant_of)
        at = next((event.at for event in timeline if event.time == time), None)
        if at is None or not any(event.at > at and isinstance(event.seat, int) for event in timeline):
            return timeline
        hole = [event.card for event in timeline if event.seat == DEALER][1:2]
        return Timeline([*timeline, *(Event(at, time, REVEAL, card=card) for card in hole)])

    @property
    def _places_of_play(self) -> list[str]:
        return [*self._mapping.round.locators["dealer"].columns, *filter(None, [self._mapping.seat.each])]

    def _last_state(self, group: Group) -> Row:
        """The last value of each key, and under its name the last message of each sort."""
        state: Fields = {}
        named: dict[tuple[str, str | None], Any] = {}
        picks, met = self._mapping.messages, set[str]()
        for data, _, names, _ in group.contents:
            state |= data
            named |= {(name, key): data for name, key in names if picks[name].before not in met}
            met.update(name for name, _ in names)
        _, outer, _, standing = group.contents[-1]
        for (name, key), data in (standing | named).items():
            if picks[name].before is None or picks[name].before in met:
                state[name] = data if key is None else _keyed(state.get(name)) | {key: data}
        return Row(group.source, state, outer=outer)


def _keyed(so_far: Any) -> Fields:
    return so_far if isinstance(so_far, dict) else {}
