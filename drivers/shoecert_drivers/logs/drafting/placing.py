"""A mapping while it is drafted, and the guesses that every shape of log needs."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from shoecert_engine.currencies import minor_unit

from ..amounts import stated_currency
from ..currencies import codes_of
from ..mapping.model import ACTIONS, CARDS, HUNDREDTHS, ID, MINOR_UNITS, NET, TEXT
from ..mapping.values import spelling
from . import vocabulary
from .columns import Column, Pool, listed, named
from .contents import amounts_in, could_be, unknown_words, words_of
from .sample import Sample

Field = tuple[str, str]
"""A section and a key."""

_SECTIONS = "messages round seat hand event transaction events wagers seats types cards actions"


class Placing:
    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.shape = ""
        """What one record holds, for the user."""
        self.options: dict[str, Any] = {"row": None, **sample.options}
        self.sections: dict[str, dict[str, Any]] = {name: {} for name in _SECTIONS.split()}
        self.bets: dict[str, list[dict[str, Any]]] = {"side_bet": [], "behind": []}
        self.questions: list[str] = []
        self.pools: dict[str, Pool] = {}
        """By section."""
        self._taken: set[tuple[int, str]] = set()

    def ask(self, question: str) -> None:
        self.questions.append(question)

    def free(self, section: str) -> list[Column]:
        pool = self.pools[section]
        return [column for column in pool if (id(pool), column) not in self._taken]

    def take(self, section: str, *columns: str) -> None:
        self._taken.update((id(self.pools[section]), column) for column in columns)

    def release(self, section: str, column: str) -> None:
        self._taken.discard((id(self.pools[section]), column))

    def leave_unchecked(self, what: str) -> None:
        self.options.setdefault("unchecked", []).append(what)

    def put(self, section: str, key: str, column: str) -> None:
        self.sections[section][key] = column
        self.take(section, column)

    def find(self, section: str, names: list[str], kind: str = TEXT) -> Column | None:
        """The one free column with such a name. Of several, none is chosen."""
        pool = self.pools[section]
        fitting = [c for c in self.free(section) if set(c.names) & set(names) and could_be(kind, pool[c])]
        found = named(fitting, names, 3 if kind in (NET, CARDS, ID) or section == "event" else 2)
        if found[1:]:
            found = [column for column in found if "main" in column.names[0]]
        return found[0] if len(found) == 1 else None

    def place(self, section: str, key: str, names: list[str], kind: str = TEXT) -> Column | None:
        if column := self.find(section, names, kind):
            self.put(section, key, column)
        return column

    def columns(self, section: str, key: str) -> list[Column]:
        given = self.sections[section].get(key)
        return [each for each in (given if isinstance(given, list) else [given]) if isinstance(each, Column)]

    def values(self, section: str, key: str) -> list[Any]:
        """A seat's field may come from a column of its hand's pool, or the other way round."""
        pools = [self.pools[section], *self.pools.values()]
        found = (next((pool[c] for pool in pools if c in pool), []) for c in self.columns(section, key))
        return [value for values in found for value in values]

    def unplaced(self) -> list[Column]:
        sections = {id(pool): section for section, pool in self.pools.items()}.values()
        placed = [column for fields in self.sections.values() for column in fields.values()]
        outer = [column for column in self.sample.outer if column not in placed]
        return [column for section in sections for column in self.free(section)] + outer

    def place_outer(self, section: str) -> None:
        for key in ("table", "shoe"):
            outer = named(self.sample.outer, vocabulary.NAMES["round"][key])
            if key not in self.sections[section] and len(outer) == 1:
                self.sections[section][key] = outer[0]

    def guess_units(self, money: Iterable[Field], stakes: list[Any], currencies: list[Any]) -> None:
        money = [(section, key) for section, key in money if key in self.sections[section]]
        texts = [value for field in money for value in self.values(*field) if isinstance(value, str)]
        marks = {found[1] for text in texts if (found := re.search(r"\d([.,])\d{1,2}(?![\d.,])", text))}
        grouped = any(re.search(r"\d[.,]\d{3}", text) for text in texts)
        if marks == {","} or (marks == {"."} and grouped):
            self.options["decimal"] = marks.pop()
        elif len(marks) > 1 or grouped:
            self.ask('Is the decimal mark a comma or a point? Give decimal = "," or ".".')
        names = [str(self.sections[section][key]) for section, key in money]
        in_cents = ["cents" in name.lower() for name in names]
        least = min((abs(amount) for amount in amounts_in(stakes) if amount), default=0)
        if names and all(in_cents):
            self.options["cents"] = True
        elif any(in_cents) or (not marks and least >= 50):
            self.ask("Are the amounts in cents? If so, give cents = true.")
        codes = {code for name in names for code in re.findall(r"\b[A-Z]{3}\b", name) if minor_unit(code)}
        if len(codes) == 1 and not currencies:
            self.options["currency"] = codes.pop()
            self.ask(f"Every amount is taken to be in {self.options['currency']}. Is it?")
        stated = {*map(stated_currency, currencies), self.options.get("currency")}
        units = {minor_unit(codes_of(code)[0]) for code in stated if code}
        if self.options.get("cents") and units - {None, Decimal("0.01")}:
            self.options["cents"] = MINOR_UNITS
            self.ask(
                f'Amounts are taken to be in each currency\'s smallest unit. If not, give cents = "{HUNDREDTHS}".'
            )

    def guess_spellings(self, cards: list[Any], actions: list[Any]) -> None:
        strange = unknown_words(CARDS, cards)
        self._spell(
            "cards", strange, vocabulary.PICTURES if {"12", "13"} & set(strange) else vocabulary.CARDS
        )
        self._spell("actions", unknown_words(ACTIONS, actions), vocabulary.ACTIONS | vocabulary.PLAIN_ACTIONS)
        words = {word.upper() for value in cards for word in words_of(value)}
        if len(cards) > 100 and all(word.isdigit() or word in "AT" for word in words) and "12" not in words:
            self.options["any_ten"] = True
            self.ask("No jack, queen or king was seen. Does the log write them all as tens?")

    def _spell(self, section: str, words: list[str], usual: dict[str, Any]) -> None:
        meanings = {word: usual.get(spelling(word)) for word in words}
        self.give_meanings(section, meanings, all(spelling(w) in vocabulary.PLAIN_ACTIONS for w in words))

    def give_meanings(self, section: str, meanings: dict[str, Any], are_sure: bool = False) -> None:
        """A word whose meaning is None is left to the user."""
        once = {spelling(word): word for word in meanings if word.strip()}.values()
        self.sections[section] = {word: meanings[word] for word in once if meanings[word] is not None}
        if self.sections[section] and not are_sure:
            self.ask(f"The meanings under [{section}] are guesses. Are they right?")
        if rest := [word for word in once if meanings[word] is None]:
            self.ask(f"What do these {section} mean: {listed(rest, 30)}? Add them to [{section}].")
