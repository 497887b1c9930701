"""The values that a search of the settings tries, and the settings that it must try together."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import product

from shoecert.judge.verdict import RoundVerdict
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.settings import SETTINGS, Plain
from shoecert_engine.topics import BETTING_TOPICS

Choices = Mapping[str, Iterable[Plain]]

PAID_TOGETHER = (
    ("max_cards", "at_max_cards"),
    ("blackjack_pays", "payout_unit", "rounding"),
    ("insurance_pays", "payout_unit", "rounding"),
)
"""Settings that make one payment between them, so that changing any one alone may explain nothing."""

_ODDS = {"blackjack-pays": "blackjack_pays", "insurance-win": "insurance_pays"}
_MOST_RATIOS = 9


def all_choices(failed: Iterable[RoundVerdict]) -> dict[str, list[Plain]]:
    """The usual values of every setting, and the odds that these rounds seem to be paid at."""
    choices = {name: [v for v in s.values if v != s.checks_nothing] for name, s in SETTINGS.items()}
    choices["max_cards"] = sorted({*choices["max_cards"], 3, 4})
    # Rounding blurs the odds least on the largest stakes.
    for _, name, ratio in sorted(_ratios_paid(failed), reverse=True):
        if ratio not in choices[name] and len(choices[name]) < _MOST_RATIOS:
            choices[name].append(ratio)
    return choices


def choices_shown(failed: Iterable[RoundVerdict], *, witnessed: bool) -> dict[str, list[Plain]]:
    """As `all_choices`. Only a shoe or a timeline can show when the dealer's second card came."""
    return {name: values for name, values in all_choices(failed).items() if witnessed or name != "hole_card"}


def combinations(names: Iterable[str], choices: Choices) -> Iterator[dict[str, Plain]]:
    """Every way to set those of `names` that may be chosen."""
    free = [name for name in names if name in choices]
    for values in product(*(choices[name] for name in free)):
        yield dict(zip(free, values, strict=True))


def about_money(verdict: RoundVerdict) -> bool:
    """A wrong bet or balance is not, since no way of paying bears on it."""
    return any(
        each.kind in ("payout", "stake") and each.topic not in BETTING_TOPICS for each in verdict.differences
    )


def about_cards(verdict: RoundVerdict) -> bool:
    return any(
        each.kind in ("deal", "shoe") or (each.kind == "procedure" and each.topic in ("deal", "seat-order"))
        for each in verdict.differences
    )


def _ratios_paid(failed: Iterable[RoundVerdict]) -> Iterator[tuple[Fraction, str, str]]:
    for verdict in failed:
        assert isinstance(verdict.entry, RoundRecord)
        stakes = {seat.seat: Fraction(seat.stake) for seat in verdict.entry.seats}
        for difference in verdict.differences:
            name = _ODDS.get(difference.topic or "")
            stake = stakes.get(difference.seat or 0)
            if name and difference.kind == "payout" and stake and difference.observed:
                stake /= 2 if name == "insurance_pays" else 1
                paid = Fraction(difference.observed) / stake - 1
                odds = paid.limit_denominator(10)
                if 0 < odds < 100 and abs(odds - paid) * stake < 1:
                    yield stake, name, f"{odds.numerator}:{odds.denominator}"
