"""The settings that a game of blackjack can vary in. Each is declared once, as a field of `Rules`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from decimal import Decimal
from enum import Flag, auto
from functools import partial
from typing import Any, Self
from unicodedata import normalize

from .cache import Cache
from .currencies import minor_unit
from .errors import InputError, did_you_mean
from .money import Ratio, format_amount
from .setting_values import (
    FLAG,
    UNCHECKED,
    Values,
    amount,
    amount_or_none,
    chip_values,
    count,
    one_of,
    or_unchecked,
    percent,
    ratio,
)
from .setting_values import Plain as Plain
from .side_bets import SideBet

MAX_SEATS = 7
BY_CURRENCY = ("payout_unit", "min_bet", "max_bet")
"""The settings that a currency may have its own values of."""
_CURRENCIES_KEPT = 1000


class Affects(Flag):
    """What a setting has a say in. Code that treats some settings apart asks for these, and not for names."""

    OFFERS = auto()
    """What a hand may do."""
    PLAY = auto()
    """Anything else that the record of one round shows: the dealer's play, the order of hands, the payments."""
    RETURN = auto()
    """One seat's expected return off a full shoe, at a given stake."""
    CARD_ORDER = auto()
    """Which card of the shoe goes where. Only a shoe shows that."""
    PACK = auto()
    """Which cards can come, over many rounds."""
    SEATS = auto()
    """Who may sit where."""
    STAKES = auto()
    """Which opening stakes are legal."""
    BETTING = auto()
    """What happens between rounds. No record of a round shows it."""
    AUDIT = auto()
    """What only a log of many rounds, or of times, is held to. It has no say in the play of a round."""


@dataclass(frozen=True, slots=True)
class Setting:
    meaning: str
    default: Plain
    """For a new setting, the value that plays as shoecert did before, so that stored evidence still verifies."""
    affects: Affects
    parse: Callable[[str], object]
    values: tuple[Plain, ...]
    """Every value, or the usual ones where there is no end to them."""
    usual: tuple[Plain, ...]
    """What to try on a table when its rules leave this open and name no other value."""
    optional: bool
    """The default binds unless the rulebook says otherwise. Silence on any other setting leaves it open."""
    readings: tuple[Plain, ...]
    """The values that silence leaves open, the default first."""
    checks_nothing: Plain | None
    """The value under which the matter is not judged. It would explain any fault, so no search tries it."""


def _setting(
    meaning: str,
    values: Values,
    default: Plain,
    affects: Affects,
    *,
    usual: tuple[Plain, ...] = (),
    optional: bool = False,
    only_if_stated: tuple[Plain, ...] = (),
    checks_nothing: Plain | None = None,
) -> Any:
    readings = tuple(dict.fromkeys(v for v in (default, *values.listed) if v not in only_if_stated))
    setting = Setting(
        meaning, default, affects, values.parse, values.listed, usual, optional, readings, checks_nothing
    )
    return field(default=values.parse(str(default).lower()), metadata={"setting": setting})


def _procedure(meaning: str, parse: Callable[[str], object]) -> Any:
    """Houses differ on these, so none is judged until a profile sets it."""
    return _setting(meaning, or_unchecked(parse), UNCHECKED, Affects.AUDIT, optional=True)


_OFFERS, _PAYS = Affects.OFFERS | Affects.RETURN, Affects.PLAY | Affects.RETURN


@dataclass(frozen=True, slots=True)
class Rules:
    """One value for every setting. Build it with `from_settings`, which checks the values."""

    decks: int = _setting("decks in the shoe", count(1, 8), 8, Affects.PACK | Affects.RETURN)
    blackjack_pays: Ratio = _setting(
        "odds on a winning blackjack", Values(ratio, ("3:2", "6:5", "7:5", "1:1", "2:1")), "3:2", _PAYS
    )
    insurance: bool = _setting("insurance is offered under an ace", FLAG, True, _OFFERS, optional=True)
    insurance_pays: Ratio = _setting(
        "odds on a winning insurance bet", Values(ratio, ("2:1", "1:1", "3:2", "3:1")), "2:1", _PAYS
    )
    even_money: bool = _setting(
        "a blackjack under an ace is offered even money in place of insurance",
        FLAG,
        False,
        _OFFERS,
        optional=True,
    )
    dealer_hits_soft_17: bool = _setting("the dealer draws on a soft 17", FLAG, False, _PAYS)
    peek: str = _setting(
        "up cards under which the dealer looks for blackjack",
        one_of("ace", "ace-and-ten", "never"),
        "ace",
        _PAYS,
    )
    hole_card: str = _setting(
        "which of the dealer's cards is dealt hidden",
        one_of("second", "first", "none"),
        "second",
        Affects.CARD_ORDER | Affects.RETURN,
    )
    shuffle: str = _setting(
        "how often the cards go back into the pack", one_of("per-shoe", "per-round"), "per-shoe", Affects.PACK
    )
    dealer_blackjack_takes: str = _setting(
        "stakes lost to a blackjack found after play", one_of("all", "original"), "all", _PAYS
    )
    dealer_blackjack_beats_21: bool = _setting("a dealer blackjack beats a drawn 21", FLAG, True, _PAYS)
    dealer_draws: str = _setting(
        "rounds in which the dealer draws",
        one_of("if-hands-remain", "after-busts", "always"),
        "if-hands-remain",
        Affects.PLAY,
    )
    split_by: str = _setting(
        "what two cards must share to be split", one_of("value", "rank"), "value", _OFFERS
    )
    max_hands: int = _setting("hands that one seat may split to", count(1, 4), 2, _OFFERS)
    split_deal: str = _setting(
        "when the halves of a split get their cards",
        one_of("both-first", "one-at-a-time"),
        "both-first",
        Affects.CARD_ORDER,
    )
    split_plays: str = _setting(
        "which half of a split plays first",
        one_of("first", "second"),
        "first",
        Affects.CARD_ORDER,
        optional=True,
    )
    resplit_plays: str = _setting(
        "when the hand made by a second split plays", one_of("next", "last"), "next", Affects.PLAY
    )
    split_21_is_blackjack: bool = _setting("a two-card 21 after a split is a blackjack", FLAG, False, _OFFERS)
    resplit_aces: bool = _setting("split aces may be split again", FLAG, False, _OFFERS)
    hit_split_aces: bool = _setting("split aces may hit", FLAG, False, _OFFERS)
    double_split_aces: bool = _setting("split aces may double", FLAG, False, _OFFERS)
    double_after_split: bool = _setting("a split hand may double", FLAG, True, _OFFERS)
    double_after_hit: bool = _setting("a hand may double after a hit", FLAG, False, _OFFERS)
    double_on: str = _setting(
        "hard totals that may double",
        one_of("any", "9-11", "10-11", "none"),
        "any",
        _OFFERS,
        only_if_stated=("none",),
    )
    surrender: str = _setting(
        "giving up a hand for half its stake", one_of("none", "late", "early"), "none", _OFFERS, optional=True
    )
    stand_on_21: bool = _setting("a hand that reaches 21 is asked nothing more", FLAG, True, Affects.OFFERS)
    max_cards: int = _setting(
        "cards that a hand may hold, 0 for no cap",
        count(3, 30, or_zero=True, usual=(0, *range(5, 11))),
        0,
        _OFFERS,
        optional=True,
    )
    at_max_cards: str = _setting(
        "what a hand at the cap does", one_of("stand", "win", "win-always"), "stand", _PAYS, optional=True
    )
    timeout_decision: str = _setting(
        "what the table decides for a player who runs out of time",
        one_of("any", "stand", "hit-to-11"),
        "any",
        Affects.PLAY,
        optional=True,
        checks_nothing="any",
    )
    bet_behind: str = _setting(
        "whether a backer follows a seat's doubles and splits",
        one_of("unchecked", "follows", "chooses"),
        "unchecked",
        Affects.PLAY,
        optional=True,
        checks_nothing="unchecked",
    )
    seat_order: str = _setting(
        "the order in which seats are dealt and play",
        one_of("ascending", "descending"),
        "ascending",
        Affects.CARD_ORDER,
    )
    payout_unit: Decimal = _setting(
        "winnings are a multiple of this", Values(amount, ("0.01", "0.1", "0.25", "0.5", "1")), "0.01", _PAYS
    )
    rounding: str = _setting(
        "how winnings are rounded to the unit", one_of("down", "half-up", "up"), "down", _PAYS
    )
    seats: int = _setting("seats at the table", count(1, MAX_SEATS), MAX_SEATS, Affects.SEATS)
    seats_per_player: int = _setting("seats that one player may hold", count(1, MAX_SEATS), 1, Affects.SEATS)
    min_bet: Decimal = _setting(
        "the smallest opening stake",
        Values(amount),
        "5",
        Affects.STAKES,
        usual=("1", "2", "5", "10", "25", "50", "100"),
    )
    max_bet: Decimal | None = _setting(
        "the largest opening stake",
        Values(amount_or_none),
        "none",
        Affects.STAKES,
        usual=("none", "100", "500", "1000", "2500", "5000", "10000"),
    )
    chips: tuple[Decimal, ...] = _setting(
        "the chips that a bet is built from",
        Values(chip_values),
        "any",
        Affects.BETTING | Affects.STAKES,
        optional=True,
    )
    unconfirmed_extra_seat: str = _setting(
        "what an extra seat plays if nothing is confirmed",
        one_of("minimum", "removed"),
        "minimum",
        Affects.BETTING,
    )
    betting_seconds: int = _setting("seconds to bet in, 0 for no timer", count(0, 3600), 20, Affects.BETTING)
    unseat_lock_seconds: int = _setting(
        "last seconds in which an extra seat cannot be left", count(0, 3600), 10, Affects.BETTING
    )
    idle_rounds: int = _setting(
        "rounds with no bet that cost a player the seat, 0 for no limit",
        count(0, 1000),
        3,
        Affects.BETTING,
        usual=(0, 1, 2, 3, 4, 5, 10),
    )
    max_void_percent: int = _setting(
        "the share of 50 or more logged rounds that may be void after the deal",
        count(0, 100),
        10,
        Affects.AUDIT,
        optional=True,
    )
    burn_new_shoe: int | str = _procedure("cards burned before a shoe's first round", count(0, 100).parse)
    burn_new_dealer: int | str = _procedure("cards burned before a dealer's first round", count(0, 100).parse)
    max_penetration: Decimal | str = _procedure(
        "the most of the pack, in percent, that may be dealt when a round begins", percent
    )
    rounds_after_cut_card: int | str = _procedure(
        "further rounds from a shoe once its cut card is out", count(0, 100).parse
    )
    decision_seconds: int | str = _procedure(
        "the least time that a player has before being timed out", count(1, 3600).parse
    )

    side_bets: tuple[SideBet, ...] = ()
    currencies: tuple[tuple[str, str, Decimal | None], ...] = ()
    """A currency's code, one of `BY_CURRENCY`, and its value in that currency."""
    smallest_amount: Decimal | None = None
    """What no payment can be a fraction of. It is known only in the rules that `in_currency` gives."""

    # Answers worked out under these rules, kept because a long audit asks the same few again and again.
    _offers: dict[Any, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    _amounts: dict[Any, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    _currencies: dict[Any, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    side_bet: Callable[[str], SideBet | None] = field(init=False, repr=False, compare=False)
    """By its name or another that it has, in any letter case."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "side_bet", Cache(partial(_side_bet_named, self.side_bets)).__getitem__)

    @classmethod
    def from_settings(cls, settings: Mapping[str, object], **definitions: Any) -> Self:
        """A setting that is left out takes its default. `definitions` are `side_bets` and `currencies`."""
        rules = cls(**{name: parse_setting(name, value) for name, value in settings.items()}, **definitions)
        if rules.max_bet is not None and rules.max_bet < rules.min_bet:
            raise InputError(
                f"max_bet cannot be {rules.max_bet}, which is under min_bet: "
                f"the nearest valid value is {rules.min_bet}"
            )
        return rules

    def settings(self) -> dict[str, Plain]:
        return {name: plain(getattr(self, name)) for name in SETTINGS}

    def changed(self, **settings: object) -> Self:
        values = {**self.settings(), **settings}
        return self.from_settings(values, side_bets=self.side_bets, currencies=self.currencies)

    def own_values(self, currency: str | None) -> dict[str, Any]:
        return {name: value for code, name, value in self.currencies if code == currency}

    def in_currency(self, currency: str | None) -> Self:
        """The rules as they apply to amounts in this currency."""
        if currency is None:
            return self
        known: dict[str, Self] = self._currencies
        if currency not in known:
            if len(known) >= _CURRENCIES_KEPT:
                known.clear()
            minor, own = minor_unit(currency), self.own_values(currency)
            unit = own.setdefault("payout_unit", max(self.payout_unit, minor or self.payout_unit))
            known[currency] = replace(self, **own, smallest_amount=minor and min(minor, unit))
        return known[currency]


SETTINGS: dict[str, Setting] = {
    each.name: each.metadata["setting"] for each in fields(Rules) if each.metadata
}


def _side_bet_named(bets: tuple[SideBet, ...], name: str) -> SideBet | None:
    return next((bet for bet in bets for each in (bet.name, *bet.also_called) if same_name(each, name)), None)


def same_name(one: str, other: str) -> bool:
    """Of side bets and their lines, where letter case, spacing and how an accent is stored do not count."""
    return normalize("NFKC", one).casefold().split() == normalize("NFKC", other).casefold().split()


def settings_that(affect: Affects) -> tuple[str, ...]:
    """The settings that affect any of these."""
    return tuple(name for name, setting in SETTINGS.items() if setting.affects & affect)


def plain(value: object) -> Plain:
    if isinstance(value, bool | int | str):
        return value
    if isinstance(value, Decimal):
        return format_amount(value)
    if isinstance(value, tuple) and not isinstance(value, Ratio):
        return " ".join(format_amount(chip) for chip in value) or "any"
    return "none" if value is None else str(value)


def parse_setting(name: str, value: object) -> Any:
    """The checked value of one setting, given as text or as the type that TOML would use."""
    if name not in SETTINGS:
        raise InputError(f"there is no setting {name[:60]!r}{did_you_mean(name, SETTINGS)}")
    text = " ".join(map(str, value)) if isinstance(value, list) else str(value)
    try:
        return SETTINGS[name].parse(text.strip().lower())
    except InputError as error:
        raise InputError(f"{name} cannot be {text[:40]!r}: {error}") from None
