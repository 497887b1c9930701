"""A profile's rules in five lines, for a reader who knows blackjack and not the settings."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from shoecert.core.profile import Departure, Profile
from shoecert.core.reasons import counted
from shoecert.core.rulebook import Range
from shoecert_engine.settings import SETTINGS, Plain

ASSUMED = "*"
Phrase = tuple[str, ...]
"""Its words, and then the settings that they rest on."""

_PEEK = {
    "ace": "checks for blackjack under an ace",
    "ace-and-ten": "checks for blackjack under an ace or a ten",
    "never": "never checks for blackjack",
}
_DOUBLE = {
    "any": "double on any two cards",
    "9-11": "double on 9 to 11",
    "10-11": "double on 10 or 11",
    "none": "no double",
}
_AT_THE_CAP = {"stand": "stands", "win": "wins", "win-always": "wins, even against a blackjack"}
_BEHIND = {
    "unchecked": "bets behind were not defined for this test",
    "follows": "bets behind follow every double and split",
    "chooses": "bets behind, which may follow doubles and splits",
}
_TIME_OUT = {"stand": "a time-out stands", "hit-to-11": "a time-out hits to 11"}
_ROUNDING = {"down": "down", "up": "up", "half-up": "half up"}


def game_lines(profile: Profile) -> dict[str, str]:
    """By topic. What rests on an open setting is marked with `ASSUMED`."""
    topics = {
        "Pack": _pack,
        "Dealer": _dealer,
        "Player": _player,
        "Payments": _payments,
        "Other bets": _others,
    }
    return {
        topic: "; ".join(
            words + ASSUMED * any(name in profile.open_settings for name in settings)
            for words, *settings in phrases(profile)
        )
        + "."
        for topic, phrases in topics.items()
    }


def _pack(profile: Profile) -> Iterator[Phrase]:
    rules = profile.rules
    yield counted(rules.decks, "deck"), "decks"
    yield "shuffled " + ("for every round" if rules.shuffle == "per-round" else "between shoes"), "shuffle"
    yield ("dealt by hand" if profile.is_live else "dealt by software",)
    yield counted(rules.seats, "seat"), "seats"
    yield "no hole card" if rules.hole_card == "none" else "the dealer has a hole card", "hole_card"


def _dealer(profile: Profile) -> Iterator[Phrase]:
    rules = profile.rules
    yield "hits soft 17" if rules.dealer_hits_soft_17 else "stands on all 17s", "dealer_hits_soft_17"
    if rules.hole_card != "none":
        yield _PEEK[rules.peek], "peek"
    if rules.hole_card == "none" or rules.peek != "ace-and-ten":
        taken = "all stakes" if rules.dealer_blackjack_takes == "all" else "only the opening stake"
        yield f"a blackjack found after play takes {taken}", "dealer_blackjack_takes"
        if not rules.dealer_blackjack_beats_21:
            yield "it ties with a drawn 21", "dealer_blackjack_beats_21"


def _player(profile: Profile) -> Iterator[Phrase]:
    rules = profile.rules
    doubles, splits = rules.double_on != "none", rules.max_hands > 1
    yield _DOUBLE[rules.double_on], "double_on"
    if doubles and rules.double_after_hit:
        yield "double after a hit", "double_after_hit"
    if doubles and splits:
        yield "no " * (not rules.double_after_split) + "double after a split", "double_after_split"
    if splits:
        yield f"split cards of equal {rules.split_by}, to {rules.max_hands} hands", "split_by", "max_hands"
        aces = {
            "hit": rules.hit_split_aces,
            "double": doubles and rules.double_split_aces,
            "split again": rules.max_hands > 2 and rules.resplit_aces,
        }
        may = " or ".join(what for what, allowed in aces.items() if allowed)
        names = [
            "hit_split_aces",
            *["double_split_aces"] * doubles,
            *["resplit_aces"] * (rules.max_hands > 2),
        ]
        yield f"split aces may {may}" if may else "one card to split aces", *names
    else:
        yield "no split", "max_hands"
    yield f"{rules.surrender.replace('none', 'no')} surrender", "surrender"
    if rules.max_cards:
        yield (
            f"a hand of {rules.max_cards} cards {_AT_THE_CAP[rules.at_max_cards]}",
            "max_cards",
            "at_max_cards",
        )
    if rules.timeout_decision in _TIME_OUT:
        yield _TIME_OUT[rules.timeout_decision], "timeout_decision"


def _payments(profile: Profile) -> Iterator[Phrase]:
    rules, values = profile.rules, profile.values
    yield f"blackjack {rules.blackjack_pays}", "blackjack_pays"
    if rules.split_21_is_blackjack and rules.max_hands > 1:
        yield "also after a split", "split_21_is_blackjack"
    if rules.insurance:
        yield f"insurance {rules.insurance_pays}", "insurance", "insurance_pays"
    else:
        yield "no insurance", "insurance"
    if rules.even_money:
        yield "even money", "even_money"
    most = ", with no maximum" if rules.max_bet is None else f" to {values['max_bet']}"
    yield f"stakes from {values['min_bet']}{most}", "min_bet", "max_bet"
    yield f"rounded {_ROUNDING[rules.rounding]} to {values['payout_unit']}", "rounding", "payout_unit"
    if profile.currencies:
        yield (f"other amounts in {', '.join(profile.currencies)}",)


def _others(profile: Profile) -> Iterator[Phrase]:
    rules = profile.rules
    for bet in rules.side_bets:
        odds = [line.pays for line in bet.lines if line.pays]
        top = max(odds, key=lambda pays: Fraction(*pays), default=None)
        yield (bet.name + f", up to {top}" * (top is not None),)
    if rules.side_bets or rules.bet_behind != "unchecked":
        yield _BEHIND[rules.bet_behind], "bet_behind"
    else:
        yield ("no side bet or bet behind was defined for this test",)


def settings_in_words(settings: Mapping[str, Plain]) -> str:
    """`odds on a winning blackjack: 6:5`."""
    return "; ".join(f"{SETTINGS[name].meaning}: {_in_words(value)}" for name, value in settings.items())


def departure_in_words(departure: Departure) -> str:
    allowed = departure.allowed
    asked = str(allowed) if isinstance(allowed, Range) else " or ".join(map(_in_words, allowed))
    used = settings_in_words({departure.setting: departure.value})
    return f"{used[0].upper()}{used[1:]}. The rulebook has {asked} ({', '.join(departure.clauses)})."


def _in_words(value: Plain) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
