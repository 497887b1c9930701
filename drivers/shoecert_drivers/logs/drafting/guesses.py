"""Places a sample's columns by their names and values. Each guess that could be wrong becomes a question."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

import tomlkit

from shoecert_drivers.logs.amounts import read_amount, stated_currency
from shoecert_drivers.logs.currencies import codes_of
from shoecert_drivers.logs.mapping.model import (
    ACTIONS,
    AMOUNT,
    CARDS,
    HUNDREDTHS,
    KINDS,
    MINOR_UNITS,
    NET,
    UP,
    Locator,
    Mapping,
)
from shoecert_drivers.logs.mapping.values import Values, spelling
from shoecert_drivers.logs.rows import HAND_MARK, SEAT_MARK, bare
from shoecert_drivers.text import printable
from shoecert_engine.currencies import minor_unit
from shoecert_engine.errors import InputError

from . import vocabulary
from .other_bets import other_bets
from .sample import Sample
from .vocabulary import LOOSE, NAMES

_NUMBERED = re.compile(r"(seat|box|spot|player|s|p)\{seat\}|(hand|h)\{hand\}")
_UNIT = re.compile(r"\(.*\)|\[.*\]|(in)?cents$|eur$|usd$|gbp$|jpy$|[.#€$£]")
_STRICT = Values(Mapping())


def _plain(column: str) -> str:
    return _UNIT.sub("", _NUMBERED.sub("", bare(column)))


class Draft:
    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.options: dict[str, Any] = {}
        self.sections: dict[str, dict[str, Any]] = {name: {} for name in (*NAMES, "cards", "actions")}
        self.bets: dict[str, list[dict[str, Any]]] = {"side_bet": [], "behind": []}
        self.questions: list[str] = []
        self._taken: set[tuple[int, str]] = set()
        for section, path in sample.each.items():
            self.sections[section]["each"] = path
        self._by_name()
        self._identity()
        self._money()
        self._other_bets()
        self._units()
        self._currency()
        self._promotions()
        self._spellings()
        pools = {id(pool): pool for pool in sample.pools.values()}
        self.unplaced = [c for key, pool in pools.items() for c in pool if (key, c) not in self._taken]
        self.unplaced += [key for key in sample.outer if key not in self.sections["round"].values()]
        if self.unplaced:
            self.questions.append(
                f"Not placed: {', '.join(self.unplaced)}. Does one of them hold what was really staked or paid, "
                "insurance, a side bet or a void?"
            )

    def _find(self, section: str, names: list[str], kind: str = "") -> str | None:
        """The one free column with such a name. Of several, none is chosen."""
        pool = self.sample.pools[section]
        unused = [column for column in pool if (id(pool), column) not in self._taken]
        free = [column for column in unused if _plain(column) in names]
        if not free and kind in (NET, ACTIONS):
            part = 0 if kind == ACTIONS else -1
            free = [column for column in unused if _plain(column.split(".")[part]) in names]
        found = [column for column in free if _could_be(kind, pool[column])]
        if len(found) != 1:
            return None
        self._taken.add((id(pool), found[0]))
        return found[0]

    def _values(self, section: str, key: str) -> list[Any]:
        columns, pool = self.sections[section].get(key), self.sample.pools[section]
        columns = columns if isinstance(columns, list) else [columns]
        return [value for column in columns if isinstance(column, str) for value in pool.get(column, ())]

    def _by_name(self) -> None:
        for section, keys in NAMES.items():
            for key, names in keys.items():
                if column := self._find(section, names, KINDS[section][key]):
                    self.sections[section][key] = column
        round_, hand = self.sections["round"], self.sections["hand"]
        for key in ("table", "shoe"):
            outer = [c for c in self.sample.outer if _plain(c.replace(UP, "")) in NAMES["round"][key]]
            if key not in round_ and len(outer) == 1:
                round_[key] = outer[0]
        if "hand" not in hand and (column := self._find("hand", ["hand"], "whole")):
            hand["hand"] = column
        if "dealer" not in round_:
            parts = [self._find("round", LOOSE[part]) for part in ("up", "hole", "draws")]
            if all(parts):
                round_["dealer"] = parts
        for section, key, what in (
            ("round", "dealer", "the dealer's cards"),
            ("hand", "cards", "the player's cards"),
            ("hand", "actions", "the player's decisions"),
        ):
            if key not in self.sections[section]:
                self.questions.append(f"Which column holds {what}? Give it as {key} under [{section}].")

    def _identity(self) -> None:
        round_, seat, pools = self.sections["round"], self.sections["seat"], self.sample.pools
        wide = any(SEAT_MARK in column for column in pools["round"])
        several = "hand" in self.sample.each or any(HAND_MARK in column for column in pools["hand"])
        several = several or any(
            re.match(r"\[\s*\[|.*\w \w+ *\|", str(v)) for v in self._values("hand", "cards")
        )
        if "round" not in round_ and (column := self._find("round", ["id"])):
            round_["round"] = column
            self.questions.append(f"{column} is taken as the round's id, the same for all its seats. Is it?")
        if "round" not in round_:
            round_["round"] = {"position": True}
            self.questions.append("No round id was found, so each row is taken as a whole round. Is it?")
        if "seat" not in seat and not wide:
            nested = "seat" in self.sample.each
            seat["seat"] = {"position": True} if nested else {"value": 1}
            taken = "seats are numbered by their place" if nested else "every hand is taken as seat 1's"
            self.questions.append(f"No seat number was found, so {taken}. Is that right?")
        whole = wide or "seat" in self.sample.each or isinstance(round_["round"], dict)
        self.options["row"] = "round" if whole else "seat" if several else "hand"
        if self.sample.records:
            self.options["records"] = self.sample.records
        if any(re.match(r".*\w \w+ *\|", str(value)) for value in self._values("hand", "cards")):
            self.options["hand_separator"] = "|"
        if not whole and None in self._values("round", "round"):
            self.options["fill_down"] = True
            self.questions.append("Some rows have no round id. Do they belong to the round above them?")

    def _money(self) -> None:
        pools, sections = self.sample.pools, self.sections
        own_row = self.options["row"] == "hand" or "hand" in self.sample.each

        def place(names: list[str], key: str) -> tuple[str, str] | None:
            for section in ("hand", "seat"):
                if column := self._find(section, names, NET):
                    listed = any(re.search(r"^\[|\|", str(value)) for value in pools[section][column])
                    per_hand = section == "hand" and (own_row or listed or HAND_MARK in column)
                    if key not in sections[level := "hand" if per_hand else "seat"]:
                        sections[level][key] = column
                        return level, column
                    self._taken.remove((id(pools[section]), column))
            return None

        paid = place(LOOSE["net"], "net") or place(LOOSE["returned"] + LOOSE["won"], "returned")
        if paid is None and not sections["seat"].keys() & {"net", "returned"}:
            self.questions.append("Which column holds what was paid? Give it as returned or as net.")
        elif paid and "returned" in sections[paid[0]] and "net" not in sections[paid[0]]:
            level, column = paid
            if any(amount < 0 for amount in _amounts(self._values(level, "returned"))):
                sections[level]["net"] = sections[level].pop("returned")
            elif _plain(column) != "returned":
                self.questions.append(f"{column} is taken to include the stake that comes back. Does it?")
        staked = [found for _ in range(2) if (found := place(LOOSE["stake"], "stake"))]
        if len(staked) == 1 and sum("stake" in sections[level] for level in ("seat", "hand")) == 1:
            level, column = staked[0]
            if level == "hand" and self._payments_exceed_stake():
                sections["seat"]["stake"] = sections["hand"].pop("stake")
            final = "stake" in sections["hand"]
            meaning = "a hand's final stake, a double included" if final else "the seat's opening stake"
            self.questions.append(f"{column} is taken as {meaning}. Is it?")
        elif not any("stake" in sections[level] for level in ("seat", "hand")):
            self.questions.append("What was staked? Under [seat], give stake a column, or { value = 1 }.")

    def _other_bets(self) -> None:
        pool = self.sample.pools["seat"]
        free = [column for column in pool if (id(pool), column) not in self._taken]
        for section, placed, columns in other_bets(self.sample, free):
            self._taken.update((id(pool), column) for column in columns)
            entries = self.sample.bets[section][1] if "each" in placed else pool
            if "returned" in placed and any(amount < 0 for amount in _amounts(entries[placed["returned"]])):
                placed["net"] = placed.pop("returned")
            self.bets[section].append(placed)
            what = "a side bet" if section == "side_bet" else "a bet behind"
            asked = [f"{', '.join(columns)}: taken as {what}. Is it one?"]
            if section == "side_bet":
                asked += ["Does its name agree with the profile's?"]
            if "returned" in placed:
                asked += [f"Does {placed['returned']} include the stake that comes back?"]
            if section == "behind":
                asked += ["Are these the backer's opening stake, and the sum paid on all the seat's hands?"]
            if "each" in placed and (rest := [key for key in entries if key not in placed.values()]):
                asked += [f"Not placed in it: {', '.join(rest)}."]
            self.questions.append(" ".join(asked))

    def _currency(self) -> None:
        round_, seat = self.sections["round"], self.sections["seat"]
        if column := self._find("round", NAMES["seat"]["currency"]):
            round_["currency"] = column
        money = [
            str(self.sections[s].get(key, ""))
            for s in ("seat", "hand")
            for key in ("stake", "returned", "net")
        ]
        codes = {code for name in money for code in re.findall(r"\b[A-Z]{3}\b", name) if minor_unit(code)}
        if len(codes) == 1 and "currency" not in round_ | seat:
            self.options["currency"] = codes.pop()
            self.questions.append(f"Every amount is taken to be in {self.options['currency']}. Is it?")
        named = {stated_currency(v) for s in ("round", "seat") for v in self._values(s, "currency")}
        units = {minor_unit(codes_of(code)[0]) for code in (*named, self.options.get("currency")) if code}
        if self.options.get("cents") and units - {None, Decimal("0.01")}:
            self.options["cents"] = MINOR_UNITS
            self.questions.append(
                f'Amounts are taken to be in each currency\'s smallest unit. If not, give cents = "{HUNDREDTHS}".'
            )

    def _promotions(self) -> None:
        hand = self.sections["hand"]
        if column := hand.get("outside_rules"):
            numbers = set(_amounts(self._values("hand", "outside_rules")))
            if numbers and numbers <= {0, 1} and "multiplier" not in bare(column):
                hand["outside_rules"] = {"column": column, "yes": ["1"], "no": ["0"]}
            self.questions.append(
                f"{column} is taken to mark hands that are paid outside the rules. Does it?"
            )

    def _payments_exceed_stake(self) -> bool:
        """Whether some hand won or lost more than its stake column allows."""
        net = "net" in self.sections["hand"]
        pairs = zip(
            self._values("hand", "stake"), self._values("hand", "net" if net else "returned"), strict=False
        )
        amounts = [both for pair in pairs if len(both := list(_amounts(list(pair)))) == 2 and both[0]]
        return any(abs(paid) == stake * (2 if net else 4) for stake, paid in amounts)

    def _units(self) -> None:
        money = [
            (s, key) for s in ("seat", "hand") for key, kind in KINDS[s].items() if kind in (AMOUNT, NET)
        ]
        texts = [v for s, key in money for v in self._values(s, key) if isinstance(v, str)]
        marks = {found[1] for text in texts if (found := re.search(r"\d([.,])\d{1,2}(?![\d.,])", text))}
        if marks == {","} or (marks == {"."} and any(re.search(r"\d[.,]\d{3}", text) for text in texts)):
            self.options["decimal"] = marks.pop()
        elif len(marks) > 1 or any(re.search(r"\d[.,]\d{3}", text) for text in texts):
            self.questions.append('Is the decimal mark a comma or a point? Give decimal = "," or ".".')
        names = [str(self.sections[s][key]).lower() for s, key in money if key in self.sections[s]]
        stakes = [a for s in ("seat", "hand") for a in _amounts(self._values(s, "stake")) if a]
        if names and all("cents" in name for name in names):
            self.options["cents"] = True
        elif any("cents" in name for name in names) or (stakes and not marks and min(stakes) >= 50):
            self.questions.append("Are the amounts in cents? If so, give cents = true.")

    def _spellings(self) -> None:
        cards = self._values("round", "dealer") + self._values("hand", "cards")
        strange = _unknown_words(CARDS, cards)
        numbers = vocabulary.PICTURES if {"12", "13"} & set(strange) else vocabulary.CARDS
        self._spell("cards", strange, numbers)
        self._spell("actions", _unknown_words(ACTIONS, self._values("hand", "actions")), vocabulary.ACTIONS)
        words = {word.upper() for value in cards for word in _words(value)}
        if len(cards) > 100 and all(word.isdigit() or word in "AT" for word in words) and "12" not in words:
            self.options["any_ten"] = True
            self.questions.append("No jack, queen or king was seen. Does the log write them all as tens?")

    def _spell(self, section: str, words: list[str], usual: dict[str, Any]) -> None:
        guessed = self.sections[section] = {w: usual[spelling(w)] for w in words if spelling(w) in usual}
        if guessed:
            self.questions.append(f"The meanings under [{section}] are guesses. Are they right?")
        if rest := [word for word in words if word not in guessed]:
            self.questions.append(
                f"What do these {section} mean: {', '.join(rest[:30])}? Add them to [{section}]."
            )


def _words(value: Any) -> list[str]:
    if isinstance(value, list):
        return [
            word
            for entry in value[:100]
            for word in (_words(entry) if isinstance(entry, list) else [str(entry)])
        ]
    return [] if value is None else re.findall(r"[^\s,;|/>\[\](){}\"']+", str(value)[:500])


def _reads_as(kind: str, value: Any) -> bool:
    try:
        return _STRICT.read(Locator(kind), value) is not None
    except InputError:
        return False


def _unknown_words(kind: str, values: list[Any]) -> list[str]:
    words = {spelling(w): w for value in values if not _reads_as(kind, value) for w in _words(value)}
    return sorted(w[:40] for w in words.values() if not (_STRICT.is_blank(w) or _reads_as(kind, w)))


def _amounts(values: list[Any]) -> Iterator[Decimal]:
    for value in values:
        with suppress(InputError):
            yield read_amount(str(value), signed=True)


def _could_be(kind: str, values: list[Any]) -> bool:
    filled = [value for value in values if value is not None][:50]
    if kind == CARDS:
        # A column called "dealer" may hold a name, and one called "hand" a number.
        lists = [value for value in filled if len(_words(value)) > 1]
        return any(re.search(r"\d", str(value)) or _reads_as(CARDS, value) for value in lists)
    if kind in (AMOUNT, NET, "whole"):
        return not filled or any(re.search(r"\d", str(value)) for value in filled)
    return True


_TO_CONFIRM = "No audit starts while a question is left here. Settle each one, then delete its line."


def as_toml(draft: Draft, name: str) -> str:
    document = tomlkit.document()
    document.add(
        tomlkit.comment(f"Drafted from the first {draft.sample.count:,} records of {printable(name)}.")
    )
    document.update({"format": 1} | {key: _value(value) for key, value in draft.options.items()})
    if draft.questions:
        document.add(tomlkit.nl()).add(tomlkit.comment(_TO_CONFIRM))
        document["to_confirm"] = tomlkit.item(_value(draft.questions)).multiline(True)
    for section, fields in draft.sections.items():
        if fields:
            document[section] = {printable(key): _value(value) for key, value in fields.items()}
    for section, bets in draft.bets.items():
        if bets:
            document[section] = [{key: _value(value) for key, value in bet.items()} for bet in bets]
    return tomlkit.dumps(document)


def _value(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _value(each) for key, each in value.items()})
        return table
    if isinstance(value, list):
        return list(map(_value, value))
    return printable(value) if isinstance(value, str) else value
