"""The return of each wager as evidence. It is worked out from the rules, and no table has a part in it."""

from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from shoecert.core.profile import Profile, setting_line
from shoecert.core.reasons import Reason, blocking, gap, routine
from shoecert.core.resources import tool_version
from shoecert.core.result import Basis, Input, Result, WagerReturn
from shoecert.core.side_bet_returns import side_bet_returns
from shoecert.evidence.folder import EvidenceFolder
from shoecert_engine.money import format_amount, parse_amount
from shoecert_engine.odds.analysis import Analysis
from shoecert_engine.settings import Affects, settings_that

from .kind import Description, Finished, RunKind, StoredRun

MAIN_BET, INSURANCE = "main bet", "insurance"

THEORY_ONLY = blocking(
    "theory-only", "No table was tested: the returns are worked out from the rules, and are not measured."
)
OPEN_SETTINGS = gap(
    "returns-assume",
    "The returns under other readings of the open settings. They assume {settings}.",
    "Confirm each with the table's maker, and write it in the profile.",
)
AT_ONE_STAKE = routine(
    "returns-at-stake",
    "The returns at other stakes or with other play: they are for a stake of {stake} and best play.",
)
FIRST_ROUND = routine(
    "returns-first-round",
    "The effect of the cut card and of card counting: the returns are for a shoe's first round.",
)
UNROUNDED = routine(
    "returns-unrounded", "The rounding of a side bet's winnings, which its return leaves out."
)
APPROXIMATED = routine("returns-approximated", "The main bet's return is not exact with {how}")


class ReturnsRun(RunKind):
    """Its verdict is always INCONCLUSIVE, since it checks no table. A job takes only its figures."""

    command = "rtp"

    stake: str | None = None
    """The one at which payments are rounded, if it is not the table's minimum."""

    @property
    def description(self) -> Description:
        return Description(
            "Return to player",
            "Every way in which one seat’s round can go off a full shoe was counted, with best play and the "
            "payments of the reference engine. Each return is a share of that wager’s opening stake. Nothing was "
            "simulated, and no table was tested.",
        )

    def judge_again(self, stored: StoredRun, findings_file: Path) -> Result:
        return self.work_out(stored.game, findings_file)

    def basis(self, stored: StoredRun) -> Basis:
        return "theory"

    def work_out(self, profile: Profile, findings_file: Path | None) -> Result:
        analysis = Analysis(profile.rules, None if self.stake is None else parse_amount(self.stake))
        relied_on = settings_that(Affects.RETURN) + ("min_bet",) * (self.stake is None)
        result = Result(
            verdict="INCONCLUSIVE",
            command=self.command,
            profile=profile.name,
            evidence=[
                Input(
                    role="engine",
                    name=f"shoecert {tool_version()}",
                    transport="in process",
                    declared="emulator",
                )
            ],
            returns=list(_returns(profile, analysis)),
            assumptions=profile.assumed(relied_on),
            departures=[str(departure) for departure in profile.departures],
        )
        result.add_reasons(_limits(result, profile, analysis))
        # There are none, and every folder has the file.
        result.add_findings((), findings_file)
        return result


def run_returns(folder: EvidenceFolder, profile: Profile, stake: Decimal | None = None) -> Finished:
    """Payments are rounded at `stake`, or else at the table's minimum."""
    run = ReturnsRun(stake=None if stake is None else format_amount(stake))
    return Finished(run, run.work_out(profile, folder.findings_file), profile)


def _returns(profile: Profile, analysis: Analysis) -> Iterator[WagerReturn]:
    percents = [(MAIN_BET, 100 * (1 + analysis.player_ev))]
    if profile.rules.insurance:
        percents.append((INSURANCE, 100 * (1 + analysis.insurance_ev)))
    percents += [(name, bet.rtp_percent) for name, bet in side_bet_returns(profile).items()]
    for wager, percent in percents:
        # The last digits differ between processors. Without them, a figure that ends in 5 rounds one way on all.
        yield WagerReturn(wager=wager, rtp_percent=f"{round(percent, 10):.4f}")


def _limits(result: Result, profile: Profile, analysis: Analysis) -> Iterator[Reason]:
    yield THEORY_ONLY
    if result.assumptions:
        yield OPEN_SETTINGS(settings=[setting_line(*each) for each in result.assumptions.items()])
    yield AT_ONE_STAKE(stake=format_amount(analysis.terms.stake))
    if profile.rules.shuffle == "per-shoe":
        yield FIRST_ROUND
    if any(line.pays and line.pays.per > 1 for bet in profile.rules.side_bets for line in bet.lines):
        yield UNROUNDED
    for how in analysis.approximations():
        yield APPROXIMATED(how=how)
