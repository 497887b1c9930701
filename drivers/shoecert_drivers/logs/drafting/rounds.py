"""Drafts the mapping of a log that gives whole hands: a record to a hand, a seat, a round or a message."""

import re
from collections import Counter
from itertools import groupby
from typing import Any

from ..mapping.model import ACTIONS, KINDS, UP, WHOLE
from ..mapping.values import spelling
from ..placeholders import NO, is_absent, word_of
from ..rows import HAND_MARK, SEAT_MARK
from . import money
from .columns import SEAT_CODE, Column, Pool, distinct, filled, listed, literal, named, pool_of
from .contents import cards_in, holds_actions, holds_times, read_as, words_of
from .joins import Joins
from .levels import card_columns, is_dealers, levels_of
from .messages import last_states, repeated_id
from .placing import Placing
from .vocabulary import LOOSE, NAMES, NOT_PLAYED

_SHAPES = {
    "hand": "a record for each hand",
    "seat": "a record for each seat",
    "round": "a record for each round",
    "message": "several messages for each round, of which the last copy counts",
}
_HANDS_IN_A_CELL = re.compile(r".*\w \w+ *\|")
_MOST_HANDS = 8


class Rounds:
    def __init__(self, draft: Placing, pool: Pool) -> None:
        self._draft, self._levels = draft, levels_of(pool)
        self._round, self._seat, self._hand = (draft.sections[name] for name in NAMES)
        self._message_id = repeated_id(draft, pool, self._levels)
        if self._message_id:
            self._levels = levels_of(pool_of(last_states(draft, pool, self._message_id)))
        draft.pools = self._levels.pools

    def place(self) -> None:
        draft = self._draft
        for section, path in self._levels.each.items():
            draft.sections[section]["each"] = path
        if self._message_id:
            draft.put("round", "round", self._message_id)
        joins = Joins(draft, self._levels)
        self._by_name()
        self._cards()
        self._decisions()
        self._round_id()
        self._seats()
        self._row()
        self._state()
        cards = draft.values("round", "dealer") + draft.values("hand", "cards")
        draft.guess_spellings(cards, draft.values("hand", "actions"))
        about_stake = money.place_amounts(draft)
        if not joins.finish(self._played()):
            draft.questions += about_stake
        money.place_other_bets(draft)
        money.place_units(draft)
        self._times()
        self._missing_decisions()

    def _by_name(self) -> None:
        draft = self._draft
        for section, keys in NAMES.items():
            for key, names in keys.items():
                if key not in draft.sections[section]:
                    draft.place(section, key, names, KINDS[section][key])
        draft.place_outer("round")
        if "hand" not in self._hand:
            draft.place("hand", "hand", ["hand"], WHOLE)
        for column in named(draft.pools["round"], NAMES["round"]["burned"], 3)[:1]:
            if any(isinstance(value, list) for value in draft.pools["round"][column]):
                self._round["burned"] = f"length({column.query})"
                draft.take("round", column)

    def _cards(self) -> None:
        draft = self._draft
        if "dealer" not in self._round and all(
            parts := [draft.find("round", LOOSE[p]) for p in ("up", "hole", "draws")]
        ):
            self._round["dealer"] = parts
            draft.take("round", *filter(None, parts))
        for section, key, whose in (("round", "dealer", "dealer's"), ("hand", "cards", "player's")):
            if key in draft.sections[section]:
                continue
            found = self._cards_by_value(section)
            draft.take(section, *found)
            if not found:
                draft.ask(f"Which column holds the {whose} cards? Give it as {key} under [{section}].")
                continue
            draft.sections[section][key] = found if found[1:] else found[0]
            if found[1:] or not (is_dealers(found[0]) or "each" in self._seat):
                draft.ask(
                    f"The {whose} cards are taken from {listed(found)}, in the order dealt. Is that right?"
                )

    def _cards_by_value(self, section: str) -> list[Column]:
        """One column of lists, or several with a card each."""
        pool = {column: self._draft.pools[section][column] for column in self._draft.free(section)}
        for least in (2, 1):
            found = card_columns(pool, least)
            if section == "round":
                apart = "each" in self._seat or self._hand.keys() & {"each", "cards"}
                found = list(filter(is_dealers, found)) or (found if apart else [])
            if found and least == 2:
                return [] if found[1:] else found
        # A late card is too rare to be told by its values.
        stems = {column.rstrip("0123456789") for column in found}
        found = [column for column in pool if column.rstrip("0123456789") in stems]
        return found if found[1:] else []

    def _decisions(self) -> None:
        draft, pool = self._draft, self._draft.pools["hand"]
        if "actions" in self._hand:
            return
        free = [column for column in draft.free("hand") if not NOT_PLAYED.search(column.names[0])]
        lists = [c for c in free if c.keys[1:] and Column(c.keys[-2:-1]).names[0] in NAMES["hand"]["actions"]]
        found = named(lists, LOOSE["move"], 3) or [column for column in free if holds_actions(pool[column])]
        found = named(found, LOOSE["move"] + NAMES["hand"]["actions"], 3) or found
        if len(found) == 1:
            draft.put("hand", "actions", found[0])
            if not (lists or any(name in found[0].names[0] for name in NAMES["hand"]["actions"])):
                draft.ask(f"{found[0]} is taken as the decisions that the player made. Is it?")

    def _played(self) -> set[str]:
        spelt = {spelling(word): meaning for word, meaning in self._draft.sections["actions"].items()}
        words = {word for value in self._draft.values("hand", "actions") for word in words_of(value)}
        return {action for word in words for action in read_as(ACTIONS, spelt.get(spelling(word), word))}

    def _round_id(self) -> None:
        draft = self._draft
        if self._message_id and not named([self._message_id], NAMES["round"]["round"], 3):
            draft.ask(f"{self._message_id} is taken as the round's id. Is it?")
        if "round" not in self._round and (column := self._loose_id()):
            if self._hand.get("hand") == column:
                del self._hand["hand"]
            draft.put("round", "round", column)
            if "each" not in self._seat:
                draft.ask(f"{column} is taken as the round's id, the same for all its seats. Is it?")
        if "round" not in self._round:
            self._round["round"] = {"position": True}
            draft.ask("No round id was found, so each row is taken as a whole round. Is it?")
        elif not self._message_id and (column := self._rest_of_id()):
            self._round["round"] = [column, self._round["round"]]
            draft.take("round", column)

    def _loose_id(self) -> Column | None:
        """Many logs call a round a hand. No seat has as many hands as those count to."""
        pool = self._draft.pools["round"]
        counters = [c for c in named(pool, LOOSE["counter"]) if len(distinct(pool[c])) > _MOST_HANDS]
        counters = [
            column
            for column in counters
            if column not in (self._hand.get("cards"), self._round.get("dealer"))
        ]
        return self._draft.find("round", LOOSE["round"]) or next(iter(counters), None)

    def _rest_of_id(self) -> Column | None:
        """A column that the round's number starts again under."""
        draft, pool = self._draft, self._draft.pools["round"]
        ids = list(
            zip(
                *filter(None, (draft.values("round", key) for key in ("round", "table", "shoe"))),
                strict=False,
            )
        )
        shown = [cards_in(value)[:2] for value in draft.values("round", "dealer")]

        def clashes(more: list[Any]) -> int:
            deals = {
                (str(name), str(own), str(cards))
                for name, own, cards in zip(ids, more, shown, strict=False)
                if cards
            }
            return len(deals) - len({deal[:2] for deal in deals})

        def is_the_rounds(column: Column) -> bool:
            runs = groupby(zip(ids, pool[column], strict=False), lambda pair: pair[0])
            return None not in pool[column] and all(len(distinct(v for _, v in run)) == 1 for _, run in runs)

        sessions = named(draft.free("round"), LOOSE["session"])
        if clashes([None] * len(ids)) > len(ids) / 10:
            others = [c for c in draft.free("round")[:50] if len(list(groupby(pool[c]))) <= len(ids) / 2]
            return next((c for c in sessions + others if is_the_rounds(c) and not clashes(pool[c])), None)
        counts_from_one = distinct(draft.values("round", "round"))[:1] in (["0"], ["1"])
        return next(filter(is_the_rounds, sessions), None) if counts_from_one else None

    def _seats(self) -> None:
        draft, lists = self._draft, self._levels.lists.get("seat", [])
        keys = [key for value in lists if isinstance(value, dict) for key in value]
        if "seat" not in self._seat and not any(SEAT_MARK in column for column in draft.pools["round"]):
            self._seat["seat"] = {"position": True} if lists else {"value": 1}
            if not keys:
                taken = "seats are numbered by their place" if lists else "every hand is taken as seat 1's"
                draft.ask(f"No seat number was found, so {taken}. Is that right?")
        wide = re.findall(r"(?i)(?:seat|box|spot)[ _]?(\d+)", " ".join(draft.sample.records[0]))
        codes = map(
            SEAT_CODE.fullmatch,
            [word[:80] for word in distinct(draft.values("seat", "seat")) or keys or wide],
        )
        if any(code and not int(code[2]) for code in codes):
            draft.options["first_seat"] = 0
            if draft.columns("seat", "seat") and not lists:
                draft.ask("Seats are taken to be counted from 0. Are they?")

    def _row(self) -> None:
        draft = self._draft
        cells = [str(value)[:500] for value in draft.values("hand", "cards")]
        if any(map(_HANDS_IN_A_CELL.match, cells)):
            draft.options["hand_separator"] = "|"
        several = "each" in self._hand or any(HAND_MARK in column for column in draft.pools["hand"])
        several = (
            several or "hand_separator" in draft.options or any(re.match(r"\[\s*\[", cell) for cell in cells)
        )
        whole = "each" in self._seat or "seat" not in self._seat or isinstance(self._round["round"], dict)
        ids = zip(*(draft.pools["round"].get(c, ()) for c in draft.columns("round", "round")), strict=False)
        # With no decisions, only the opening stake is known, and that is the seat's.
        lone = self._seat.get("seat") == {"value": 1} and "actions" not in self._hand
        whole = whole or (lone and set(Counter(map(str, ids)).values()) == {1})
        row = "message" if self._message_id else "round" if whole else "seat" if several else "hand"
        draft.options["row"], draft.shape = row, _SHAPES[row]
        if row in ("seat", "hand") and None in draft.values("round", "round"):
            draft.options["fill_down"] = True
            draft.ask("Some rows have no round id. Do they belong to the round above them?")

    def _state(self) -> None:
        """Whether a round is void, and whether a feed has given all of it."""
        draft = self._draft
        if "void" not in self._round and (column := draft.find("round", LOOSE["status"])):
            words = distinct(draft.pools["round"][column])
            yes, no = ([w for w in words if spelling(w) in LOOSE[key]] for key in ("voided", "played"))
            if no and len(yes + no) == len(words):
                self._round["void"] = {"column": column, "yes": yes or ["Cancelled"], "no": no}
                draft.take("round", column)
                if yes:
                    draft.ask(f"A round whose {column} is {listed(yes)} is taken as void. Is it?")
        if self._message_id and not (
            draft.place("hand", "outcome", LOOSE["outcome"])
            or draft.place("round", "settled", LOOSE["settled"])
        ):
            draft.ask(
                "What shows that a round is over? Give it as settled under [round], or outcome under [hand]."
            )

    def _beside(self, section: str, key: str) -> Pool:
        """The other keys of the objects in a list of cards or decisions."""
        pool = self._draft.pools[section]
        return {
            other: pool[other]
            for column in self._draft.columns(section, key)[:1]
            for other in self._draft.free(section)
            if other.keys[1:] and other.keys[:-1] in (column.keys, column.keys[:-1])
            if all(isinstance(value, list) for value in filled(pool[other]))
        }

    def _times(self) -> None:
        draft, found = self._draft, {}
        for section, of, key in (
            ("round", "dealer", "dealer_times"),
            ("hand", "cards", "card_times"),
            ("hand", "actions", "action_times"),
        ):
            beside = self._beside(section, of)
            times = [
                c for c in beside if holds_times(c, [each for some in filled(beside[c]) for each in some])
            ]
            if column := draft.sections[section].pop(key, None) or next(iter(times), None):
                found[key] = section, column
                draft.release(section, column)
        if not found.keys() >= {"dealer_times", "card_times"}:
            for key in ("bets_opened", "bets_closed"):
                if key in self._round:
                    del draft.sections["messages"][self._round.pop(key).keys[0]]
            return
        for key, (section, column) in found.items():
            draft.put(section, key, column)
        if self._message_id:
            self._round["time"] = f"{self._round['dealer_times'].query} | [0]"
            self._stake_at_close()

    def _stake_at_close(self) -> None:
        """Where the bets come in messages of their own, one that comes late may change a stake."""
        draft, stake, closed = self._draft, self._seat.get("stake", ""), self._round.get("bets_closed")
        if (
            closed
            and (key := re.match(rf"{re.escape(UP)}(\w+)[.\[]", stake))
            and key[1] not in draft.sections["messages"]
        ):
            draft.sections["messages"]["before_close"] = {"when": key[1], "before": closed.keys[0]}
            self._seat["stake_at_close"] = f"{UP}before_close.{stake.removeprefix(UP)}"

    def _missing_decisions(self) -> None:
        """Many feeds leave out the key of an empty list, and mark a time-out on the decision itself."""
        draft, beside = self._draft, self._beside("hand", "actions")
        for column in named(beside, LOOSE["timed_out"], 3)[:1] if "timed_out" not in self._hand else ():
            marks = [
                m for some in filled(beside[column]) for m in some if not (is_absent(m) or word_of(m) in NO)
            ]
            mark, key = next(iter(marks), True), Column(column.keys[-1:]).query
            query = f"{Column(column.keys[:-1]).query}[?{key} == {literal(mark)}].{key} | [0]"
            self._hand["timed_out"] = {"column": query, "yes": [str(mark)]}
            draft.take("hand", column)
        columns = draft.columns("hand", "actions")
        if draft.sample.is_table or not columns or "{" in columns[0]:
            return
        pairs = zip(draft.values("hand", "actions"), draft.values("hand", "cards"), strict=False)
        is_left_out = any(actions is None and cards for actions, cards in pairs)
        if self._message_id or (
            is_left_out and [] not in draft.values("hand", "actions") and columns[0].keys[1:]
        ):
            self._hand["actions"] = Column(columns[0].keys, f"{columns[0].query} || ''")
            if not self._message_id:
                draft.ask(f"A hand with no {columns[0]} is taken to have had no decision. Is that right?")
