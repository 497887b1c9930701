"""The exact return of a profile's side bets, and what looks wrong in their paytables."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import BaseModel, Field

from shoecert_engine.currencies import minor_unit
from shoecert_engine.odds.side_bets import odds_of

from .profile import Profile
from .reasons import counted


class SideBetReturn(BaseModel):
    rtp_percent: float = Field(description="Of its own stake, at the odds as they stand, with no rounding.")
    lines: dict[str, float] = Field(description="The chance that each line is the one paid.")


def side_bet_returns(profile: Profile) -> dict[str, SideBetReturn]:
    odds = {bet.name: odds_of(profile.rules, bet) for bet in profile.rules.side_bets}
    return {
        name: SideBetReturn(
            rtp_percent=round(100 * each.returns, 9),
            # Twelve digits are above the noise of the arithmetic, however rare the line.
            lines={line.name: float(f"{chance:.12g}") for line, chance in each.chances.items()},
        )
        for name, each in odds.items()
    }


def warnings_on(profile: Profile) -> Iterator[str]:
    rules, returns = profile.rules, side_bet_returns(profile)
    for bet in rules.side_bets:
        found = returns[bet.name]
        if found.rtp_percent > 100:
            yield f"{bet.name} returns {found.rtp_percent:.4f}%, which is over 100%: the house loses on it."
        for line in (line for line in bet.lines if not found.lines[line.name]):
            why = f"no deal from {counted(rules.decks, 'deck')} meets its conditions"
            if odds_of(rules, replace(bet, lines=(line,))).chances[line]:
                why = "an earlier line takes every deal that meets it"
            yield f"{bet.name}: the line {line.name!r} can never be reached, since {why}."
    for code, values in profile.currencies.items():
        if minor_unit(code) is None and "payout_unit" not in values:
            yield f"{code} has no minor unit in ISO 4217, so payout_unit applies. Check its spelling."
