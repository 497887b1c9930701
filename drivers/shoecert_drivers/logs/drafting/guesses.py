"""Tells a sample's shape and drafts its mapping. Each guess that could be wrong becomes a question."""

from typing import Any

import tomlkit

from shoecert_drivers.text import printable
from shoecert_engine.errors import InputError

from ..mapping.model import CARDS, KINDS
from . import vocabulary
from .columns import Pool, listed, named
from .contents import cards_in, could_be
from .events import Events, event_column
from .ledger import place_ledger
from .levels import places_of_cards
from .placing import Placing
from .rounds import Rounds
from .sample import Sample, only_prose

_TO_CONFIRM = "No audit starts while a question is left here. Settle each one, then delete its line."


class Draft(Placing):
    """Raises `InputError` for a file that no mapping could read."""

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        pool = sample.pool()
        if sample.is_text and sum(len(column.split()) for column in pool) > 3 * len(pool):
            raise only_prose(sample.name)
        if label := event_column(pool):
            Events(self, pool, label).place()
        elif places_of_cards(pool) or _names_cards(pool):
            Rounds(self, pool).place()
        elif not place_ledger(self):
            if _has_cards_in_sentences(pool):
                raise only_prose(sample.name)
            raise InputError(
                f"{sample.name} has no cards in the {len(sample.records):,} records that were read, and is no "
                "ledger: an audit needs each hand's cards and the dealer's"
            )
        if within := sample.options.get("within"):
            self.shape += f", inside {printable(within)}"
        self._ask_about_the_rest()

    def _ask_about_the_rest(self) -> None:
        """A mapping with no money or no decisions can still pass, so that is always asked."""
        rest = [column.shown for column in self.unplaced()]
        seat, hand, event = (self.sections[name] for name in ("seat", "hand", "event"))
        has_money = "amount" in event or (seat | hand).keys() & {"stake", "returned", "net"}
        has_decisions = "actions" in hand or "action" in event or "stand" in self.sections["events"].values()
        for has, what, sign, result in (
            (has_money, "stakes or payments", vocabulary.MONEY, "an audit will judge no money"),
            (has_decisions, "decisions", vocabulary.DECISIONS, "an audit will take what the cards imply"),
        ):
            if not has and self.options["row"] != "transaction":
                likely = listed(name for name in self.sample.keys if sign.search(name.lower()))
                asked = (
                    f"The log may have them in {likely}: if so, place them."
                    if likely
                    else "Has the log none?"
                )
                self.ask(f"No {what} were placed, so {result}. {asked}")
        if rest:
            rest.sort(key=lambda name: not vocabulary.MONEY.search(name.lower()))
            what = "what was really staked or paid, insurance, a side bet or a void"
            what = "a transaction's state, such as failed" if self.options["row"] == "transaction" else what
            self.ask(f"Not placed: {listed(rest)}. Does one of them hold {what}?")


def _names_cards(pool: Pool) -> bool:
    """Cards may be in a code of the vendor's own."""
    names = vocabulary.NAMES["round"]["dealer"] + vocabulary.NAMES["hand"]["cards"]
    return any(could_be(CARDS, pool[column]) for column in named(pool, names, 3))


def _has_cards_in_sentences(pool: Pool) -> bool:
    texts = [value for values in pool.values() for value in values[:100] if isinstance(value, str)]
    sentences = [cards_in(text) for text in texts if text.count(" ") > 1]
    return sum(any(card and card[1:] for card in cards) for cards in sentences) > 1


def as_toml(draft: Draft, name: str) -> str:
    document = tomlkit.document()
    count = len(draft.sample.rows)
    document.add(tomlkit.comment(f"Drafted from the first {count:,} records of {printable(name)}."))
    document.update({"format": 1} | {key: _value(value) for key, value in draft.options.items()})
    if draft.questions:
        document.add(tomlkit.nl()).add(tomlkit.comment(_TO_CONFIRM))
        document["to_confirm"] = tomlkit.item(_value(draft.questions)).multiline(True)
    for section, fields in draft.sections.items():
        if fields:
            keys = dict.fromkeys(key for key in ("each", *KINDS.get(section, ()), *fields) if key in fields)
            document[section] = {printable(key): _value(fields[key]) for key in keys}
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
    if isinstance(value, str) and " ||\n" in value:
        return tomlkit.string("\n".join(map(printable, value.split("\n"))), multiline=True)
    return printable(str(value)) if isinstance(value, str) else value
