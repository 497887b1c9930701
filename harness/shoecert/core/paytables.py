"""Side bets as a profile defines them: in full, or by including a known one and altering it."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    StrictBool,
    StrictInt,
    model_serializer,
    model_validator,
)

from shoecert_drivers.logs.fields import read_suit
from shoecert_drivers.logs.placeholders import is_absent
from shoecert_drivers.logs.records import BET_BEHIND
from shoecert_drivers.toml_file import read_toml
from shoecert_engine.cards import parse_cards
from shoecert_engine.errors import InputError, did_you_mean
from shoecert_engine.setting_values import ratio
from shoecert_engine.settings import SETTINGS, same_name
from shoecert_engine.side_bets import PUSH, Line, SideBet, in_order

from .resources import spec_dir

MOST_SIDE_BETS, MOST_LINES = 20, 40
_LONGEST_NAME, _LONGEST_HAND = 80, 30
_CARDS_IN_WORDS = {
    "seat": "the seat’s two opening cards",
    "seat+up": "the seat’s two opening cards and the dealer’s up card",
    "dealer": "the dealer’s finished hand",
}
_FLAGS_IN_WORDS = {
    "same_rank": ("not all one rank", "one rank"),
    "same_suit": ("not all one suit", "one suit"),
    "same_colour": ("both colours", "one colour"),
    "straight": ("no run", "a run"),
    "bust": ("21 or under", "over 21"),
    "seat_blackjack": ("the seat has no blackjack", "the seat has blackjack"),
    "dealer_blackjack": ("the dealer has no blackjack", "the dealer has blackjack"),
}
_VALUES_IN_WORDS = {
    "ranks": "ranks {}",
    "suit": "all of suit {}",
    "total": "total {}",
    "count": "{} cards",
    "count_from": "{} cards or more",
}


def _name(text: str) -> str:
    name = " ".join(text.split())
    if len(name) > _LONGEST_NAME:
        raise InputError(f"a name has {_LONGEST_NAME} characters at most")
    if hidden := next((each for each in name if not each.isprintable()), None):
        raise InputError(f"it holds the invisible character {hidden!a}: type it again without that")
    if is_absent(name):
        raise InputError(f"{name!r} reads as no name at all: give another")
    return name


def _odds(value: object) -> str:
    text = str(value).strip().lower()
    try:
        odds = PUSH if text == "push" else ratio(text)
    except InputError as error:
        raise InputError(f'it cannot be {text[:20]!r}: {error}. "push" returns the stake') from None
    return Line("", odds).odds


def _ranks(value: object) -> str:
    ranks = parse_cards(" ".join(map(str, value)) if isinstance(value, list) else str(value))
    if not 0 < len(ranks) <= _LONGEST_HAND or any(rank[1:] for rank in ranks):
        raise InputError('give a rank for each card, such as "6 7 8", and a suit under `suit`')
    return " ".join(ranks)


Name = Annotated[str, AfterValidator(_name)]
Odds = Annotated[str, BeforeValidator(_odds), Field(description='A ratio such as "25:1", or "push".')]
Count = Annotated[StrictInt, Field(ge=1, le=_LONGEST_HAND)]
Cards = Annotated[
    Literal["seat", "seat+up", "dealer"], BeforeValidator(lambda v: "".join(str(v).lower().split()))
]
Names = Annotated[tuple[Name, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _suggest_a_key(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            # The profile's loader has better advice for a setting that has slipped under a heading.
            if key not in cls.model_fields and key not in SETTINGS:
                raise InputError(f"there is no key {key[:60]!r}{did_you_mean(key, cls.model_fields)}")
        return data

    @model_serializer(mode="wrap")
    def _leave_out_what_is_not_given(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in dump(self).items() if value is not None}


class PayLine(_Table):
    """It is paid if all of the conditions that it gives hold, and no earlier line's do."""

    name: Name
    pays: Odds
    same_rank: StrictBool | None = None
    same_suit: StrictBool | None = None
    same_colour: StrictBool | None = None
    straight: StrictBool | None = None
    ranks: Annotated[str, BeforeValidator(_ranks)] | None = None
    suit: Annotated[str, BeforeValidator(lambda value: read_suit(str(value)))] | None = None
    total: Annotated[StrictInt, Field(ge=2, le=31)] | None = None
    bust: StrictBool | None = None
    count: Count | None = None
    count_from: Count | None = None
    seat_blackjack: StrictBool | None = None
    dealer_blackjack: StrictBool | None = None

    @property
    def conditions(self) -> dict[str, Any]:
        return self.model_dump(exclude={"name", "pays"})

    @property
    def when(self) -> str:
        said = (
            _FLAGS_IN_WORDS[name][value] if name in _FLAGS_IN_WORDS else _VALUES_IN_WORDS[name].format(value)
            for name, value in self.conditions.items()
        )
        return ", ".join(said) or "any cards"

    def for_engine(self) -> Line:
        conditions = self.conditions | (
            {"ranks": in_order(self.ranks.replace(" ", ""))} if self.ranks else {}
        )
        return Line(self.name, PUSH if self.pays == "push" else ratio(self.pays), tuple(conditions.items()))


Lines = Annotated[tuple[PayLine, ...], Field(min_length=1, max_length=MOST_LINES)]


class Paytable(_Table):
    """A side bet's whole definition."""

    name: Name
    also_called: Names = ()
    cards: Cards
    clause: str | None = None
    lines: Lines

    @property
    def on(self) -> str:
        return _CARDS_IN_WORDS[self.cards]

    @property
    def summary(self) -> str:
        paid = ", ".join(f"{line.name} {line.pays}" for line in self.lines)
        return f"A side bet on {self.on}: {paid}."

    def is_called(self, name: str) -> bool:
        return any(same_name(each, name) for each in (self.name, *self.also_called))

    def for_engine(self) -> SideBet:
        return SideBet(
            self.name, self.cards, tuple(line.for_engine() for line in self.lines), self.also_called
        )


class SideBetEntry(_Table):
    """Without `include` it needs `name`, `cards` and `lines`. With it, each key replaces the included one."""

    include: Name | None = Field(
        default=None, description="A side bet of the extended profile, or one that shoecert ships."
    )
    name: Name | None = None
    also_called: Names | None = Field(default=None, description="Other names that logs have for it.")
    cards: Cards | None = None
    clause: str | None = Field(default=None, description="Without one, the bet is a clause of its own.")
    lines: Lines | None = None
    pays: dict[str, Odds] = Field(default={}, description="Other odds, by the name of a line.")


@cache
def shipped_paytables() -> tuple[Paytable, ...]:
    return tuple(
        map(Paytable.model_validate, read_toml(spec_dir() / "side-bets.toml", "side bets")["side_bet"])
    )


def with_entries(inherited: Sequence[Paytable], entries: Iterable[SideBetEntry]) -> tuple[Paytable, ...]:
    """An entry takes the place of the inherited bet of its name."""
    bets, replaceable = list(inherited), list(inherited)
    for number, entry in enumerate(entries, 1):
        try:
            bet = _resolved(entry, inherited)
        except InputError as error:
            raise InputError(f"side bet {entry.name or entry.include or number!r}: {error}") from None
        if old := next((each for each in replaceable if same_name(each.name, bet.name)), None):
            replaceable.remove(old)
            bets[bets.index(old)] = bet
        else:
            bets.append(bet)
    if len(bets) > MOST_SIDE_BETS:
        raise InputError(f"it has {len(bets)} side bets, and the limit is {MOST_SIDE_BETS}")
    for place, bet in enumerate(bets):
        for name in (bet.name, *bet.also_called):
            if any(other.is_called(name) for other in bets[:place]):
                raise InputError(f"two side bets are called {name!r}, so a log could mean either: rename one")
    return tuple(bets)


def _resolved(entry: SideBetEntry, inherited: Sequence[Paytable]) -> Paytable:
    given = entry.model_dump(exclude={"include", "pays"})
    if entry.include is not None:
        known = [*inherited, *shipped_paytables()]
        base = next((each for each in known if each.is_called(entry.include)), None)
        if base is None:
            names = list(dict.fromkeys(each.name for each in known))
            raise InputError(
                f"there is none to include{did_you_mean(entry.include, names) or ': choose from ' + ', '.join(names)}"
            )
        # Under a new name it is another bet, which the old one's other names do not mean.
        renamed = not base.is_called(entry.name or base.name)
        given = base.model_dump(exclude={"also_called", "clause"} if renamed else None) | given
    if missing := [key for key in ("name", "cards", "lines") if key not in given]:
        raise InputError(f"it has no {' and no '.join(missing)}: give that, or name a known bet with include")
    if same_name(given["name"], BET_BEHIND):
        raise InputError("a bet behind is no side bet: set bet_behind to have those checked")
    names = [line["name"] for line in given["lines"]]
    for place, name in enumerate(names):
        if any(same_name(name, other) for other in names[:place]):
            raise InputError(f"two lines are called {name!r}: give each its own name")
    for name, odds in entry.pays.items():
        line = next((line for line in given["lines"] if same_name(line["name"], name)), None)
        if line is None:
            raise InputError(f"it has no line {name[:60]!r}{did_you_mean(name, names)}")
        line["pays"] = odds
    return Paytable.model_validate(given)
