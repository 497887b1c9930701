"""Drafts the mapping of a log with a record for each event."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from ..mapping.model import ACTIONS, DEALER_CARD, KINDS, NET, UP, WHOLE
from ..mapping.values import spelling
from ..rows import bare
from ..timeline import BET, CARD, DEALER, DECISION, EVENTS, PAYOUT
from . import vocabulary
from .columns import SEAT_CODE, Column, Pool, distinct, filled, listed, named
from .contents import amounts_in, could_be, holds_actions, holds_times, read_as
from .levels import card_columns, places_of_cards
from .placing import Placing
from .vocabulary import LOOSE, NAMES, meaning_of

_MOST_SORTS = 60
_OWN = {bare(name): name for name in EVENTS}
_AMOUNTS = [name for key in ("stake", "amount", "returned", "won", "net") for name in LOOSE[key]]


def event_column(pool: Pool) -> Column | None:
    """The column that says what happened, if the records deal one card at a time."""
    cards = [column for column in card_columns(pool, 1) if column not in card_columns({column: pool[column]})]
    if not cards or len(places_of_cards(pool)) - len(cards) > 1:
        return None
    has_card = [any(pool[c][place] is not None for c in cards) for place in range(len(pool[cards[0]]))]

    def signs(column: Column) -> int:
        words = distinct(pool[column])
        if column in cards or len(words) > _MOST_SORTS or pool[column].count(None) > len(has_card) / 4:
            return 0
        with_card = {str(value) for value, has in zip(pool[column], has_card, strict=True) if has}
        is_named_so = column.names[-1] in LOOSE["sort"] and set(words) - with_card
        meanings = {_meaning(word) for word in words} - {None}
        return len(meanings) + bool(is_named_so) if is_named_so or meanings & {CARD, DEALER_CARD} else 0

    best = max(pool, key=signs)
    if signs(best):
        return best
    # Where every record is a card, the place that it goes to is all that tells them apart.
    return _with_dealer(pool) if all(has_card) and not cards[1:] else None


def _with_dealer(pool: Pool) -> Column | None:
    """A column of seats' numbers, with one word for the dealer."""
    for column, values in pool.items():
        odd = [word for word in distinct(values) if not SEAT_CODE.fullmatch(word[:80])]
        if len(odd) == 1 < len(distinct(values)) and vocabulary.DEALER.search(bare(odd[0])):
            return column
    return None


def _meaning(word: str) -> str | None:
    if actions := read_as(ACTIONS, word):
        return actions[0]
    return _OWN.get(bare(word)) or meaning_of(word, vocabulary.EVENTS)


class Events:
    def __init__(self, draft: Placing, pool: Pool, label: Column) -> None:
        self._draft, self._pool, self._fields = draft, pool, draft.sections["event"]
        self._words = [str(value) for value in pool[label]]
        self._meanings = {word: _meaning(word) for word in distinct(pool[label])}
        draft.options["row"], draft.shape = "event", "a record for each event"
        draft.pools = {"event": pool}
        draft.put("event", "event", label)

    def place(self) -> None:
        draft = self._draft
        for section, keys in NAMES.items():
            for key in [key for key in keys if key in KINDS["event"] and key != "time"]:
                draft.place("event", key, keys[key], KINDS[section][key])
        if "hand" not in self._fields:
            draft.place("event", "hand", ["hand"], WHOLE)
        if "seat" not in self._fields and (column := _with_dealer(self._pool)):
            draft.put("event", "seat", column)
        draft.place_outer("event")
        draft.place("event", "reason", ["reason", *NAMES["round"]["void"]])
        self._cards_and_decisions()
        self._ids()
        self._money()
        own = {word for word in self._meanings if bare(word) in _OWN}
        draft.give_meanings("events", {w: m for w, m in self._meanings.items() if w not in own})
        self._seats()
        for key in ("round", "seat"):
            if key not in self._fields:
                draft.ask(f"Which column holds the {key}? Give it as {key} under [event].")

    def _of(self, values: list[Any], *events: str | None) -> list[Any]:
        """What the rows of such events have in a column."""
        pairs = zip(self._words, values, strict=False)
        return filled(value for word, value in pairs if self._meanings.get(word, "") in events)

    def _put(self, key: str, columns: list[Column]) -> list[Any]:
        """Each sort of event may have the field under a key of its own. Gives its value in each row."""
        draft = self._draft
        rows = [filled(row) for row in zip(*(self._pool[column] for column in columns), strict=True)]
        if columns[1:] and (draft.sample.is_table or any(row[1:] for row in rows) or UP in "".join(columns)):
            draft.ask(f"The {key} may be in {listed(columns)}, and only the first is read. Is that the one?")
            return self._put(key, columns[:1])
        if columns:
            query = " || ".join(column.query for column in columns)
            self._fields[key] = Column(columns[0].keys, query) if columns[1:] else columns[0]
            draft.take("event", *columns)
        values = [row[0] if row else None for row in rows]
        if columns[1:]:
            self._pool[self._fields[key]] = values
            draft.take("event", self._fields[key])
        return values

    def _free(self) -> Pool:
        return {column: self._pool[column] for column in self._draft.free("event")}

    def _cards_and_decisions(self) -> None:
        cards = self._put("card", card_columns(self._free(), 1))
        free = self._free()
        found = [c for c in free if holds_actions(free[c]) and not vocabulary.NOT_PLAYED.search(c.names[0])]
        found = [c for c in found if not self._of(free[c], BET, PAYOUT)] or named(
            free, NAMES["hand"]["actions"], 3
        )
        actions = self._put("action", found)
        for meaning, values in ((DECISION, actions), (CARD, cards)):
            having = {word for word, value in zip(self._words, values, strict=False) if value is not None}
            self._meanings |= {w: meaning for w in having if self._meanings.get(w, "") is None}
        self._draft.guess_spellings(filled(cards), self._of(actions, DECISION))

    def _ids(self) -> None:
        draft, free = self._draft, self._free()
        times = [column for column in free if holds_times(column, free[column])]
        if times := sorted(times, key=lambda column: (free[column].count(None), column.startswith(UP))):
            draft.put("event", "time", times[0])
        else:
            draft.ask(
                "No time was found as ISO 8601 or a count, so the order of the rows is taken. Is it right?"
            )
        free = self._free()
        for column in named(free, LOOSE["event_id"])[:1]:
            if len(distinct(free[column])) > 0.8 * len(self._words):
                draft.put("event", "id", column)
        if "round" not in self._fields and (found := [c for c in self._free() if self._counts_rounds(c)]):
            draft.put("event", "round", column := max(found, key=lambda c: len(distinct(free[c]))))
            draft.ask(f"{column} is taken as the round's id. Is it?")

    def _counts_rounds(self, column: Column) -> bool:
        values = self._of(self._pool[column], CARD, DEALER_CARD)
        runs = [len(list(run)) for _, run in groupby(values)]
        return len(runs) == len(distinct(values)) > 0 and 4 <= sorted(runs)[len(runs) // 2] <= 60

    def _money(self) -> None:
        draft, free = self._draft, self._free()
        having = [column for column in free if self._of(free[column], BET, PAYOUT, None)]
        found = [
            c
            for c in having
            if c.names[-1] in _AMOUNTS
            and could_be(NET, free[c])
            and any(True for _ in amounts_in(filled(free[c])[:1]))
        ]
        amounts = self._put("amount", found)
        if not amounts:
            return
        labels = [c for c in having if c not in found and all(isinstance(v, str) for v in filled(free[c]))]
        by_value = [
            c
            for c in labels
            if any(meaning_of(w, vocabulary.WAGERS) for w in distinct(free[c])[:_MOST_SORTS])
        ]
        for column in (named(labels, LOOSE["wager"], 3) or by_value)[:1]:
            draft.put("event", "wager", column)
            self._wagers(distinct(self._of(free[column], BET, PAYOUT))[:_MOST_SORTS])
        draft.ask(
            f"A payout's {self._fields['amount']} is taken as all that came back, with the stake. Is it?"
        )
        draft.guess_units(
            [("event", "amount")], self._of(amounts, BET), filled(draft.values("event", "currency"))
        )

    def _wagers(self, words: Iterable[str]) -> None:
        meanings = {word: meaning_of(word, vocabulary.WAGERS) or "side" for word in words}
        ours = {w: "" if m == "main" else m for w, m in meanings.items() if m not in ("side", spelling(w))}
        self._draft.give_meanings("wagers", ours)
        if side := [word for word in meanings if meanings[word] == "side"]:
            self._draft.ask(
                f"Taken as side bets: {listed(side)}. Are they, and does the profile know these names?"
            )

    def _seats(self) -> None:
        """The dealer's is the place that gets cards and does nothing else."""
        draft, seats = self._draft, self._draft.values("event", "seat")
        words = distinct(seats)
        acting = distinct(
            self._of(seats, *{*self._meanings.values()} & {BET, PAYOUT, DECISION, "hit", "stand"})
        )
        dealt = distinct(self._of(seats, CARD))
        odd = [word for word in dealt if not SEAT_CODE.fullmatch(word[:80])]
        idle = [word for word in dealt if acting and word not in acting]
        dealer = next(iter(odd or idle), None)
        if DEALER_CARD not in self._meanings.values() and seats and bare(dealer or "") != DEALER:
            if dealer is None:
                draft.ask('Which seat is the dealer\'s? Give it under [seats], as in 0 = "dealer".')
            else:
                draft.give_meanings("seats", {dealer: DEALER})
        if any(
            (code := SEAT_CODE.fullmatch(word[:80])) and not int(code[2]) for word in words if word != dealer
        ):
            draft.options["first_seat"] = 0
        if "0" in distinct(self._of(draft.values("event", "hand"), CARD, DECISION)):
            draft.options["first_hand"] = 0
