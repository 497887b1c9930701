"""The settings that a log's currencies have of their own, so that none of them is taken for the table's."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal

from shoecert.core.profile import Profile
from shoecert.judge.rounds.replay import replay
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.money import format_amount
from shoecert_engine.settings import SETTINGS, Plain, Rules

from .digest import Digest

ByCurrency = dict[str, dict[str, Plain]]

_TABLES_UNITS = [Decimal(str(unit)) for unit in SETTINGS["payout_unit"].values]
_UNITS = [
    *_TABLES_UNITS,
    *map(Decimal, ("0.05", "5", "10", "100")),
    *(Decimal(1).scaleb(-n) for n in range(3, 9)),
]


def with_currencies(profile: Profile, own: ByCurrency) -> Profile:
    merged = profile.currencies | {
        code: profile.currencies.get(code, {}) | values for code, values in own.items()
    }
    return Profile.model_validate(profile.model_dump() | {"currencies": merged}) if own else profile


def limits_reached(
    digest: Digest, base: Profile, given: Collection[str]
) -> tuple[dict[str, Plain], ByCurrency]:
    """The changes to the bet limits that the stakes call for: the table's, and those of each currency."""
    table: dict[str, Plain] = {}
    own: ByCurrency = {}
    for code, (least, most) in digest.stakes.items():
        rules = base.rules.in_currency(code)
        for name, stake, outside in (
            ("min_bet", least, least < rules.min_bet),
            ("max_bet", most, most > (rules.max_bet or most)),
        ):
            has_own = name in base.currencies.get(code or "", {})
            if not outside or (name in given and not has_own):
                continue
            alone = code is None or (len(digest.stakes) == 1 and not has_own)
            (table if alone else own.setdefault(code or "", {}))[name] = format_amount(stake)
    return table, own


def own_units(
    records: Sequence[RoundRecord], rules: Rules, base: Rules
) -> tuple[dict[str, Plain], ByCurrency]:
    """Where no one `payout_unit` suits every currency: the table's rounding, and the units of those that differ."""
    if not any(record.currencies for record in records) or not any(_wrong(records, rules)):
        return {}, {}
    codes = {code for record in records for code in record.currencies}
    tried = {
        rounding: {
            unit: _wrong(records, _all_at(rules.changed(rounding=rounding), codes, unit)) for unit in _UNITS
        }
        for rounding in dict.fromkeys(map(str, (rules.rounding, *SETTINGS["rounding"].values)))
    }

    def fewest(rounding: str) -> dict[str | None, int]:
        return {
            code: min(wrong[code] for wrong in tried[rounding].values()) for code in (None, *sorted(codes))
        }

    rounding = min(tried, key=lambda each: sum(fewest(each).values()))
    least = fewest(rounding)
    shared = {
        unit: _wrong(records, rules.changed(rounding=rounding, payout_unit=unit))
        for unit in dict.fromkeys((base.payout_unit, *_TABLES_UNITS))
    }
    if min(wrong.total() for wrong in shared.values()) <= sum(least.values()):
        return {}, {}
    table = min(shared, key=lambda unit: shared[unit][None])
    own: ByCurrency = {}
    for code in sorted(codes):
        if shared[table][code] > least[code]:
            fitting = (unit for unit in _UNITS if tried[rounding][unit][code] == least[code])
            own[code] = {
                "payout_unit": format_amount(min(fitting, key=lambda unit: max(unit / table, table / unit)))
            }
    return {"rounding": rounding, "payout_unit": format_amount(table)}, own


def _all_at(rules: Rules, codes: Collection[str], unit: Decimal) -> Rules:
    return replace(rules, payout_unit=unit, currencies=tuple((code, "payout_unit", unit) for code in codes))


def _wrong(records: Sequence[RoundRecord], rules: Rules) -> Counter[str | None]:
    """Wrong amounts, by currency."""
    found = (each for record in records for each in replay(rules, record).differences)
    return Counter(each.currency for each in found if each.kind in ("payout", "stake"))
