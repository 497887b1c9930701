"""Makes a record straight from the cells of a plain round in shoecert's own flat layout."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import partial
from operator import itemgetter

from shoecert_engine.cache import Cache
from shoecert_engine.cards import DECK
from shoecert_engine.errors import InputError

from .delimited import split_loosely
from .fields import MAX_CARDS
from .mapping.extract import IDENTITY, Extractor, Fields
from .mapping.finishing import finished
from .mapping.grouping import Identity, Part
from .mapping.merging import check_splits
from .mapping.model import AMOUNT, BETS, CARDS, DECLINE, INSURE, TEXT, Locator, Mapping, Section
from .mapping.values import Values
from .rows import Row

_DECK = frozenset(DECK)
_IS_ISO = re.compile(r"\d{4}-\d\d-\d\dT[\d:.+Z-]{1,30}", re.ASCII).fullmatch
_PLAIN_HEAD = frozenset({"dealer_id", "burned", "format", "seats"})
_IDS_AND_DEALER = (*IDENTITY, "dealer")
_VARIED = ("time", "player", "seatstake", "cards", "stake", "returned")
"""The cells that are read one by one. The others have few combinations, which are remembered."""
_Cells = tuple[str, ...]
_Pattern = tuple[Fields, _Cells, Fields | None, int | None, dict[str, list[Fields]]]
"""What a row says apart from its `_VARIED` cells: its seat with that seat's cells, its hand with that hand's
number, and its other bets. Rounds share these, and the parser changes nothing that it is given."""


class NotPlain(Exception):
    """The round must be read row by row."""


class PlainCells:
    """Reads the lines under one header."""

    def __init__(self, mapping: Mapping, names: list[str], shown: _Cells, delimiter: str) -> None:
        self.names, self._shown, self.delimiter = names, shown, delimiter
        self._mapping, self._extractor = mapping, Extractor(mapping)
        read = partial(Values(mapping).read, point_may_group=delimiter != ",")
        self._text, self._cards, self._amount = (partial(read, Locator(k)) for k in (TEXT, CARDS, AMOUNT))
        self._texts: Cache[str, str | None] = Cache(self._text)
        self._amounts, self._heads = Cache(self._plain_amount), Cache(self._head)
        self._hand_rows = Cache(partial(self._pattern, {"cards": "AS", "stake": "1"}))
        self._bet_rows = Cache(partial(self._pattern, {}))

        round_columns, self._seat_columns = self._unvaried(mapping.round), self._unvaried(mapping.seat)
        self._head_columns = [name for name in round_columns if name not in _IDS_AND_DEALER]
        self._pattern_columns = self._unvaried(mapping.seat, mapping.hand, *mapping.side_bet, *mapping.behind)
        self.round_cells = self._getter(round_columns)
        """Those that are the same in each row of a plain round."""
        self._id_cells, self._varied_cells = self._getter(_IDS_AND_DEALER), self._getter(_VARIED)
        # Of fewer than two columns, itemgetter makes no tuple.
        self._head_cells = self._getter([*self._head_columns, "", ""])
        self._pattern_cells = self._getter(self._pattern_columns)
        self._is_counted, self._is_numbered = "rows" in names, "hand" in names

    def _unvaried(self, *sections: Section) -> list[str]:
        return [
            name for each in sections for name in each.cells if name in self.names and name not in _VARIED
        ]

    def _getter(self, columns: Iterable[str]) -> Callable[[list[str]], _Cells]:
        """A column that the file lacks is taken from an empty cell, which is put after the last."""
        return itemgetter(*(self.names.index(name) if name in self.names else -1 for name in columns))

    def row(self, cells: dict[str, str], source: str = "") -> Row:
        return Row(source, cells, None, (), self.delimiter != ",", self._shown)

    def ids_and_dealer(self, cells: list[str]) -> tuple[Identity, Fields] | None:
        table, shoe, name, dealer = self._id_cells([*cells, ""])
        try:
            identity = Identity(self._texts[table], self._texts[shoe], self._text(name))
            fields = {"dealer": self._cards_in(dealer)}
        except (InputError, NotPlain):
            return None
        return (identity, fields) if identity.round and identity.round.isprintable() else None

    def record(self, part: Part, texts: list[str]) -> Fields:
        """`texts` are the part's lines, which have the same `round_cells`."""
        delimiter, amounts = self.delimiter, self._amounts
        seats: dict[int, Fields] = {}
        written: dict[int, object] = {}
        time, time_above = None, ""
        for text in texts:
            cells = split_loosely(text, delimiter) if '"' in text else text[:-1].split(delimiter)
            cells.append("")
            own_time, player, opening, cards, stake, returned = self._varied_cells(cells)
            patterns = self._hand_rows if cards else self._bet_rows
            seat, seat_cells, hand, hand_number, bets = patterns[self._pattern_cells(cells)]
            if own_time != time_above:
                time_above, readable = own_time, own_time if _IS_ISO(own_time) else self._text(own_time)
                time = time or readable
            if (number := seat["seat"]) not in seats:
                seat = seats[number] = seat.copy()
                seat["stake"], seat["hands"] = amounts[opening], []
                if player and (name := self._texts[player]):
                    seat["player"] = name
                written[number] = seat_cells, player, opening
            elif written[number] == (seat_cells, player, opening) and not (hand and bets):
                seat = seats[number]
            else:
                raise NotPlain
            if hand:
                hand, hands = hand.copy(), seat["hands"]
                hand["cards"], hand["stake"] = self._cards_in(cards), amounts[stake]
                if returned:
                    hand["returned"] = amounts[returned]
                hands.append(hand)
                if hand_number != len(hands) and self._is_numbered:
                    raise NotPlain
            elif stake or returned:
                raise NotPlain
            for kind in bets:
                seat[kind] = seat.get(kind, []) + bets[kind]
        head, count = self._heads[self._head_cells(cells)]
        if not self._is_counted:
            for number, seat in seats.items():
                check_splits(number, seat["hands"])
        elif count != len(texts):
            raise NotPlain
        record, (table, shoe, name) = head | (part.fields or {}), part.identity
        record["round"], record["seats"] = name, [*seats.values()]
        for key, value in ("table", table), ("shoe", shoe), ("time", time):
            if value:
                record[key] = value
        return record

    def _cards_in(self, cell: str) -> list[str]:
        cards = cell.split()
        if not (_DECK.issuperset(cards) and len(cards) <= MAX_CARDS):
            cards = self._cards(cell)
        if not cards:
            raise NotPlain
        return cards

    def _plain_amount(self, cell: str) -> str:
        """As text, which the parser looks up fastest. An exponent there could be taken for a currency."""
        amount = self._amount(cell)
        if type(amount) is not Decimal or "E" in str(amount):
            raise NotPlain
        return str(amount)

    def _head(self, cells: _Cells) -> tuple[Fields, int | None]:
        """The round's other fields, and how many rows it says that it has."""
        fields = self._extractor.round_in(self.row(dict(zip(self._head_columns, cells, strict=False))), 0)
        count = fields.pop("rows", None)
        if not _PLAIN_HEAD.issuperset(fields):
            raise NotPlain
        return fields, count

    def _pattern(self, stand_ins: dict[str, str], cells: _Cells) -> _Pattern:
        """Read as a row with stand-ins for the other cells. Insurance is checked most strictly under an ace."""
        given = dict(zip(self._pattern_columns, cells, strict=True), dealer="AS", seatstake="1", **stand_ins)
        fields = self._extractor.round_in(self.row(given), 0)
        if not fields["seats"]:
            raise NotPlain
        # With no stake among the stand-ins, a row that has a part of a hand and no cards is refused below.
        (hand,) = fields["seats"][0]["hands"] or [{}]
        if not {INSURE, DECLINE}.isdisjoint(hand.get("actions", ())):
            raise NotPlain
        number = hand.pop("hand", None)
        (seat,) = finished(fields, self._mapping)["seats"]
        bets = {kind: seat.pop(kind) for kind in BETS if kind in seat}
        return seat, cells[: len(self._seat_columns)], seat["hands"][0] if hand else None, number, bets
