"""Brings to each seat what a record keeps elsewhere under its number, and tells a list's bets apart."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ..mapping.model import UP
from ..rows import SEAT_MARK
from .columns import (
    OUTSIDE,
    SEAT_CODE,
    Column,
    Record,
    before_seat,
    distinct,
    entries_of,
    filled,
    is_by_seat,
    listed,
    literal,
    named,
    pool_of,
    seat_key,
)
from .levels import Levels, part_of
from .other_bets import fields_of_bet
from .placing import Placing
from .vocabulary import EVENTS, LOOSE, NAMES, OF_A_BET, WAGERS, meaning_of

_IN_A_CODE = re.compile(r"(.*(?:seat|box|spot)[ _#-]?)[0-9]{1,2}", re.IGNORECASE)
_OF_THE_HAND = ("main", "double", "split")
_TOLD = {"main": "the opening bet", "side": "a side bet", "behind": "a bet behind"}
_MOST_SOURCES = _MOST_TYPES = 20


@dataclass
class Source:
    """Objects that belong to seats."""

    name: Column
    entries: list[Record]
    path: str
    """To a seat's entries, or to those that `test` picks them from."""
    everywhere: str = ""
    """From the round, to the entries of all seats. Empty for a list inside the seat."""
    test: str = ""
    label: Column | None = None
    """Where an entry says which bet it is."""
    seat_in_label: bool = False

    @property
    def up(self) -> str:
        return UP * bool(self.everywhere)

    def word_of(self, entry: Record) -> str:
        word = str(part_of(entry, self.label.keys)) if self.label else ""
        return word.rstrip("0123456789") if self.seat_in_label else word

    def types(self) -> dict[str, str]:
        """What each of its labels stands for. With no better sign, the most frequent is the main bet."""
        words = [word for word, _ in Counter(map(self.word_of, self.entries)).most_common(_MOST_TYPES)]
        if (whole := meaning_of(self.name.keys[-1], WAGERS)) in ("side", "behind", "insurance"):
            return dict.fromkeys(words, whole)
        types = {word: meaning_of(word, WAGERS) for word in words}
        main = next((w for sought in ("main", None) for w in words if types[w] == sought), None)
        return {w: "main" if w == main else t if t and t != "main" else "side" for w, t in types.items()}

    def is_one(self, word: str, sign: str = "==") -> str:
        if not self.label:
            return ""
        return (
            f"{self.label.query} {sign} {before_seat(literal(word)) if self.seat_in_label else literal(word)}"
        )

    def is_one_anywhere(self, word: str) -> str:
        if self.label and self.seat_in_label:
            return f"starts_with({self.label.query}, {literal(word)})"
        return self.is_one(word)

    def where(self, *tests: str) -> str:
        test = " && ".join(filter(None, (self.test, *tests)))
        return f"{self.path}[?{test}]" if test else self.path

    def fields(self, word: str | None = None, section: str = "side_bet") -> dict[str, Column]:
        """A plain amount among payouts is what came back."""
        pool = pool_of([entry for entry in self.entries if word in (None, self.word_of(entry))])
        fields = fields_of_bet(section, ((column.names[0], column) for column in pool))
        if self.is_of_payouts and fields.keys().isdisjoint({"returned", "net"}) and "stake" in fields:
            fields["returned"] = fields.pop("stake")
        return fields

    @property
    def is_of_payouts(self) -> bool:
        return any(
            meaning_of(key, EVENTS) == "payout" and "payload" not in key.lower() for key in self.name.keys
        )


class Joins:
    """Adds columns to the seats' pool, to be placed like any other. `finish` then does what is left."""

    def __init__(self, draft: Placing, levels: Levels) -> None:
        self._draft, self._levels = draft, levels
        self._origins: dict[str, tuple[Source, str, Column]] = {}
        self._guards: list[str] = []
        self._sources = list(self._found())[:_MOST_SOURCES]
        for source in self._sources:
            for word, meaning in source.types().items():
                if meaning in ("main", "insurance"):
                    self._add(source, word, meaning)

    def _found(self) -> Iterator[Source]:
        draft = self._draft
        for column in draft.free("seat"):
            source = _labelled(Source(column, _in_lists(draft.pools["seat"][column]), column.query))
            if source.label and "stake" in source.fields() and "main" in source.types().values():
                draft.take("seat", column)
                yield source
        for column in draft.free("round") if "seat" in self._levels.each else ():
            if column.keys[0] != OUTSIDE and (beside := self._beside_seats(column)):
                draft.take("round", column)
                yield beside

    def _beside_seats(self, column: Column) -> Source | None:
        values = [value for value in filled(self._draft.pools["round"][column]) if value != {}]
        if values and all(map(is_by_seat, values)):
            path = f"{column.query}.{seat_key(next(iter(values[0])).rstrip('0123456789'))}"
            parts = [part for value in values for part in value.values()]
            if not any(isinstance(part, dict | list) for part in parts):
                name = re.sub("^last_|s$", "", column.keys[-1])
                self._draft.pools["seat"][Column((name,), UP + path)] = parts
            entries = _in_lists(parts)
            keyed = Source(column, entries or entries_of(values), path, f"{column.query}.*[]")
            return _labelled(keyed) if entries else keyed
        every = column.query + (".*" if values and isinstance(values[0], dict) else "[]")
        if source := _on_seat(Source(column, entries_of(values), f"{every} | ", every)):
            return source
        owners = pool_of(entries_of(values))
        for inner in owners:
            path = f"{every}.{inner.query}[]"
            if source := _on_seat(Source(inner, _in_lists(owners[inner]), f"{path} | ", path)):
                main = next((word for word, meaning in source.types().items() if meaning == "main"), None)
                for other in owners if main is not None else ():
                    own = replace(source, path=inner.query).where(source.is_one(main or ""))
                    if other != inner:
                        text = f"{UP}{every} | [?{own}].{other.query}"
                        self._draft.pools["seat"][Column(other.keys, text)] = owners[other]
                return source
        return None

    def _add(self, source: Source, word: str, meaning: str) -> None:
        entries = [entry for entry in source.entries if source.word_of(entry) == word]
        for column, values in pool_of(entries).items():
            if column == source.label or column.names[0] in NAMES["seat"]["seat"]:
                continue
            keys = ("payout",) if source.is_of_payouts and column.names[0] in LOOSE["amount"] else column.keys
            text = f"{source.up}{source.where(source.is_one(word))}.{column.query}"
            if meaning == "insurance":
                keys = "insurance", OF_A_BET.get(Column(keys).names[0], column.shown)
            self._draft.pools["seat"][Column(keys, text)] = values
            self._origins[text] = source, word, column

    def from_hand(self, column: Column) -> Column:
        return Column(column.keys, UP * ("hand" in self._levels.each) + column)

    def finish(self, played: set[str]) -> bool:
        """`played` has the decisions of the sample. Tells whether rounds with a double are kept from the judge."""
        seat = self._draft.sections["seat"]
        stakes, payouts = (
            self._origins.get(seat.get(key, "")) for key in ("stake", "net" if "net" in seat else "returned")
        )
        for source in self._sources:
            if "stake" in source.fields() or (source.entries and set(source.types().values()) == {"behind"}):
                self._place_other_bets(
                    source, payouts[0] if payouts and stakes and stakes[0] is source else source
                )
        self._place_promotion(stakes, payouts)
        if payouts and payouts[0].label:
            self._place_payouts(*payouts, played)
        unseen = [action for action in ("double", "split") if action not in played]
        guarded = bool(stakes and stakes[0].label and self._guard_decisions(unseen))
        if stakes and stakes[0].everywhere:
            self._guard_seats(*stakes)
        if self._guards:
            self._draft.sections["round"]["unreadable"] = " ||\n".join(self._guards)
        return guarded and "double" in unseen

    def _place_other_bets(self, source: Source, payouts: Source) -> None:
        draft, types = self._draft, source.types()
        one_by_one = source.seat_in_label or payouts is not source
        for section, meaning in (("side_bet", "side"), ("behind", "behind")):
            words = [word for word in types if types[word] == meaning]
            if section == "behind" and words and payouts.fields().keys().isdisjoint({"returned", "net"}):
                draft.leave_unchecked(f"Bets behind: {source.name} gives no payout.")
            elif one_by_one or section == "behind":
                draft.bets[section] += [_one_bet(section, word, source, payouts) for word in words]
            elif words or source.label:
                # This also takes the side bets that the sample does not have.
                rest = [source.is_one(word, "!=") for word in types if word not in words]
                fields = {k: c for k, c in source.fields().items() if k in ("stake", "returned", "net")}
                each = source.where(*rest) if source.label or source.test else f"[{source.path}][]"
                draft.bets[section].append(
                    {"each": source.up + each, "name": source.label or {"value": source.name.keys[-1]}}
                    | fields
                )
        if source.label and one_by_one and source.everywhere:
            known = " || ".join(map(source.is_one_anywhere, types))
            self._guard(
                f"({source.everywhere} | [?!({known})])", "it has a bet that this mapping has no place for"
            )
        if (
            len(types) > 1
            or "side" in types.values()
            or (source.label and meaning_of(next(iter(types)), WAGERS) != "main")
        ):
            told = listed(
                f"{word or source.name} as {_TOLD.get(meaning, meaning)}" for word, meaning in types.items()
            )
            draft.ask(
                f"The bets in {source.name} are taken thus: {told}. "
                "Is that right, and does the profile know the side bets by these names?"
            )

    def _place_promotion(self, stakes: Any, payouts: Any) -> None:
        draft = self._draft
        if "outside_rules" in draft.sections["hand"] or not (
            column := draft.find("seat", NAMES["hand"]["outside_rules"])
        ):
            column = draft.sections["hand"].get("outside_rules")
        if not column:
            return
        draft.take("seat", column)
        origin = self._origins.get(column)
        if origin and origin[0].label and stakes and payouts and origin[0] is stakes[0] is payouts[0]:
            # A bonus changes only what a winning hand is paid, so the others are still judged.
            source, word, own = origin
            amounts = [part_of(entry, each[2].keys) for entry in source.entries for each in (stakes, payouts)]
            if "returned" in draft.sections["seat"] and not any(isinstance(each, str) for each in amounts):
                won = source.where(source.is_one(word), f"{payouts[2].query} > {stakes[2].query}")
                column = Column(column.keys, f"{source.up}{won}.{own.query}")
        if origin or "outside_rules" not in draft.sections["hand"]:
            draft.sections["hand"]["outside_rules"] = self.from_hand(column)

    def _place_payouts(self, source: Source, word: str, column: Column, played: set[str]) -> None:
        """The seat's one sum has its insurance in it, and a main bet's payout has not."""
        seat, hand = self._draft.sections["seat"], self._draft.sections["hand"]
        key, types = "net" if "net" in seat else "returned", source.types()
        words = [word for word in types if types[word] in (*_OF_THE_HAND, "insurance")]
        if "actions" in hand and "split" not in played and not {"double", "split"} & set(types.values()):
            if words[1:] or "each" in hand:
                hand[key] = self.from_hand(seat.pop(key))
        elif words[1:]:
            any_of = f"({' || '.join(map(source.is_one, words))})"
            seat[key] = f"{source.up}total({source.where(any_of)}, &{column.query})"
            for name in ("insurance_returned", "insurance_net"):
                seat.pop(name, None)

    def _guard(self, test: str, reason: str) -> None:
        self._guards.append(f"({test} && {literal(reason)})")

    def _guard_seats(self, source: Source, word: str, column: Column) -> None:
        staked = source.is_one_anywhere(word) or f"{column.query} && {column.query} != `0`"
        test = f"length({source.everywhere} | [?{staked}]) > length({self._levels.each['seat'].query})"
        self._guard(test, "it has a bet on a seat with no cards")

    def _guard_decisions(self, unseen: list[str]) -> bool:
        """How a list of bets shows a double or a split cannot be guessed from a sample that has none."""
        columns, levels = self._draft.columns("hand", "actions"), self._levels
        if not (unseen and columns):
            return False
        steps = []
        for section, each in levels.each.items():
            by_key = any(isinstance(value, dict) for value in levels.lists[section])
            steps.append((each if "[" in each else each.query) + ".*" * by_key + "[]")
        words = "".join(map(str, filled(self._draft.values("hand", "actions"))[:50]))
        case = str.lower if words.islower() else str.upper if words.isupper() else str.title
        decisions = " | [].".join([*steps, columns[0].query])
        for action in unseen:
            test = f"contains(to_string({decisions}), {literal(case(action))})"
            self._guard(test, f"this mapping has no place for the money of a {action}")
        return True


def _one_bet(section: str, word: str, stakes: Source, payouts: Source) -> dict[str, Any]:
    if section == "behind" and payouts is stakes:
        each = stakes.where(stakes.is_one(word)) if stakes.label or stakes.test else f"[{stakes.path}][]"
        return {"each": stakes.up + each} | stakes.fields(word, section)
    bet: dict[str, Any] = {"name": {"value": re.sub(r"(?i)[ _-]*(seat|box|spot)[ _#-]?$", "", word) or word}}
    for source, keys in ((stakes, ("stake",)), (payouts, ("returned", "net"))):
        picked = source.up + source.where(source.is_one(word))
        bet |= {k: f"{picked}.{c.query}" for k, c in source.fields().items() if k in keys and source.label}
    return {key: value for key, value in bet.items() if section == "side_bet" or key != "name"}


def _in_lists(values: list[Any]) -> list[Record]:
    return entries_of(value for value in values if isinstance(value, list))


def _labelled(source: Source) -> Source:
    pool = pool_of(source.entries)
    labels = [c for c in named(pool, LOOSE["wager"]) if all(isinstance(value, str) for value in pool[c])]
    labels = [c for c in labels if not any(re.fullmatch(r"[\d.,]+", word) for word in distinct(pool[c]))]
    return (
        replace(source, label=labels[0]) if labels and source.fields().keys() - {"name", "player"} else source
    )


def _on_seat(source: Source) -> Source | None:
    """By a key that holds the seat, or a code that ends with it."""
    pool = pool_of(source.entries)
    for column in named(pool, NAMES["seat"]["seat"]):
        first = next(iter(filled(pool[column])), None)
        if code := SEAT_CODE.fullmatch(str(first)[:80]):
            seat = before_seat(literal(code[1])) if isinstance(first, str) else f"`{SEAT_MARK}`"
            return _labelled(replace(source, test=f"{column.query} == {seat}"))
    for column, values in pool.items():
        if all(isinstance(value, str) and _IN_A_CODE.fullmatch(value[:80]) for value in values):
            return replace(source, label=column, seat_in_label=True)
    return None
