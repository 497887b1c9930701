"""A profile's exact return to player, and what its open settings are worth."""

from collections.abc import Iterator
from decimal import Decimal

from pydantic import BaseModel, Field

from shoecert_engine.money import format_amount
from shoecert_engine.odds.analysis import Analysis, Dealers
from shoecert_engine.odds.chart import chart_of
from shoecert_engine.payouts import amounts
from shoecert_engine.settings import Affects, Plain, settings_that

from .events import SILENT, Progress
from .profile import Profile
from .side_bet_returns import SideBetReturn, side_bet_returns

DEPTH = (
    'shuffle = "per-shoe": the figure is for the first round of a shoe. Dealing to a cut card lowers the return a '
    "little, and play that follows the cards already seen raises it."
)
UNROUNDED = "The rounding of a side bet's winnings to payout_unit: each return is at the odds as they stand."


class Reading(BaseModel):
    setting: str
    value: Plain
    player_ev_percent: float
    change_percent: float = Field(description="In percentage points. Above zero favours the player.")


class Play(BaseModel):
    action: str
    otherwise: str | None = Field(default=None, description="Where a double or a surrender is not offered.")


class OwnPlay(BaseModel):
    cards: str
    up: str
    action: str


class Theory(BaseModel):
    format: int = 1
    profile: str
    stake: str = Field(description="The stake at which payments are rounded.")
    player_ev_percent: float = Field(description="The expected net result, in percent of the opening stake.")
    rtp_percent: float = Field(description="100 plus `player_ev_percent`.")
    blackjack_chance: float
    insurance_ev_percent: float | None = Field(
        description="In percent of the insurance stake. Null in a game with no insurance."
    )
    dealer: dict[str, dict[str, float]] = Field(description="By up card, not conditioned on the peek.")
    side_bets: dict[str, SideBetReturn] = {}
    strategy: dict[str, dict[str, Play]]
    strategy_exceptions: list[OwnPlay]
    assumptions: dict[str, Plain]
    readings: list[Reading] = Field(
        description="Each other value of an open setting, with the rest unchanged."
    )
    departures: list[str]
    not_modelled: list[str]


def theory_of(
    profile: Profile, stake: Decimal | None = None, *, readings: bool = True, progress: Progress = SILENT
) -> Theory:
    dealers: Dealers = {}
    analysis = Analysis(profile.rules, stake, dealers)
    chart = chart_of(analysis)
    return Theory(
        profile=profile.name,
        stake=format_amount(analysis.terms.stake),
        player_ev_percent=_percent(analysis.player_ev),
        rtp_percent=_percent(1 + analysis.player_ev),
        blackjack_chance=round(analysis.blackjack_chance, 14),
        insurance_ev_percent=_percent(analysis.insurance_ev) if profile.rules.insurance else None,
        dealer={
            up: {name: round(p, 14) for name, p in row.items()}
            for up, row in analysis.dealer_outcomes().items()
        },
        side_bets=side_bet_returns(profile),
        strategy={
            hand: {up: Play(**a._asdict()) for up, a in row.items()} for hand, row in chart.rows.items()
        },
        strategy_exceptions=[
            OwnPlay(cards=cards, up=up, action=action) for cards, up, action in chart.exceptions
        ],
        assumptions=profile.assumed(),
        readings=list(_readings(profile, analysis, dealers, progress)) if readings else [],
        departures=[str(departure) for departure in profile.departures],
        not_modelled=[
            *analysis.approximations(),
            *[DEPTH] * (profile.rules.shuffle == "per-shoe"),
            *[UNROUNDED]
            * any(line.pays and line.pays.per > 1 for bet in profile.rules.side_bets for line in bet.lines),
        ],
    )


def _readings(profile: Profile, base: Analysis, dealers: Dealers, progress: Progress) -> Iterator[Reading]:
    others = [
        (name, v)
        for name, values in profile.open_settings.items()
        for v in values
        if v != profile.values[name]
    ]
    stake = base.terms.stake
    with progress("other readings", len(others)) as step:
        for name, value in others:
            rules, ev = profile.rules.changed(**{name: value}), base.player_ev
            pays_alike = amounts(rules, stake)[:-1] == amounts(profile.rules, stake)[:-1]
            dealt_alike = name == "hole_card" and "none" not in (value, profile.rules.hole_card)
            if (
                name in settings_that(Affects.RETURN)
                and not dealt_alike
                and not (name in ("payout_unit", "rounding") and pays_alike)
            ):
                # Another number of decks has no use for these dealers, and its own need not be kept.
                ev = Analysis(rules, stake, None if name == "decks" else dealers).player_ev
            yield Reading(
                setting=name,
                value=value,
                player_ev_percent=_percent(ev),
                change_percent=_percent(ev - base.player_ev),
            )
            step()


def _percent(share: float) -> float:
    """Rounded above the noise of the arithmetic, which differs between processors."""
    return round(100 * share, 10) + 0.0
