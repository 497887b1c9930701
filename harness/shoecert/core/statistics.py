"""The statistics in a result. Floats are rounded, so that every processor stores the same ones."""

from typing import Literal

from pydantic import BaseModel, Field

from shoecert_engine.settings import Plain

GroupKind = Literal["table", "dealer", "shoe", "capture"]


def rounded(value: float, places: int = 4, digits: int = 6) -> float:
    return round(float(f"{value:.{digits}g}"), places) + 0.0


class ReadingWorth(BaseModel):
    setting: str
    value: Plain
    change_percent: float = Field(description="In points of return. Above zero favours the player.")


class ExactFigures(BaseModel):
    rtp_percent: float = Field(description="Best play off a full shoe, before payments are rounded.")
    blackjack_percent: float
    readings: list[ReadingWorth] | None = Field(default=None, description="With `--readings`, at `min_bet`.")


class Part(BaseModel):
    amount: str = Field(description="To the players.")
    percent: float = Field(description="Of the opening stakes.")


class Point(BaseModel):
    """The players' result so far, for a chart."""

    rounds: int
    net: float
    expected: float
    margin: float


class Return(BaseModel):
    """`net` is the sum of `house_edge`, `decisions`, `rounding`, `outside_rules`, `wrong_payments` and `chance`."""

    currency: str | None = None
    in_stakes: bool = Field(
        default=False,
        description="Where a log has several currencies, every opening stake counts as 1, and no amount is money.",
    )
    rounds: int
    staked: str = Field(description="The opening stakes.")
    net: Part
    house_edge: Part
    decisions: Part
    insurance: Part = Field(description="The part of `decisions` that is insurance.")
    rounding: Part
    outside_rules: Part | None = Field(
        default=None,
        description="What cash-outs and bonuses paid, less what the rules made those hands worth.",
    )
    wrong_payments: Part
    chance: Part
    actual_percent: float
    expected_percent: float = Field(description="All but chance.")
    margin_percent: float = Field(description="Half the interval about `actual_percent`, taken by itself.")
    course: list[Point]


class Measure(BaseModel):
    """One of the things that a test looks at."""

    name: str
    trials: int
    observed: int | None = None
    expected: float | None = None
    deviation: float = Field(description="In standard deviations.")
    limit: float = Field(description="The deviation at which the test rejects.")


class Outcome(BaseModel):
    test: str
    title: str
    status: Literal["fits", "rejected", "unresolved", "not_run"]
    p: float | None = Field(default=None, description="An upper bound, corrected for every test of the run.")
    worst: Measure | None = Field(default=None, description="The measure that is nearest its limit.")
    measures: list[Measure] = []


class Staked(BaseModel):
    currency: str | None
    staked: str
    returned: str | None = Field(description="With the stakes. Null if the log leaves any out.")


class LineCount(BaseModel):
    name: str
    pays: str
    count: int = Field(description="The bets whose cards met it, whatever they were paid.")
    chance: float = Field(description="Off a full shoe.")
    expected: float = Field(description="That chance times the bets placed.")
    measure: Measure | None = Field(description="Its test, against the packs that the bets met.")


class SideBetFigures(BaseModel):
    name: str
    placed: int = Field(description="The bets that could be used.")
    rounds: int
    sums: list[Staked]
    in_stakes: bool = Field(description="With several currencies, the percentages take every stake as 1.")
    exact_percent: float = Field(description="Off a full shoe, before payments are rounded.")
    actual_percent: float | None = None
    margin_percent: float | None = Field(
        default=None, description="Half the interval about `actual_percent`."
    )
    win_points: float | None = Field(
        description="The change in the chance of meeting any line that the run would flag 99 times in 100."
    )
    lines: list[LineCount] = Field(description="The last is that of a lost bet.")


class Group(BaseModel):
    kind: GroupKind
    name: str
    table: str | None = None
    rounds: int
    cards: int
    actual_percent: float | None = None
    expected_percent: float | None = None
    margin_percent: float | None = None
    tens_percent: float | None = None
    enough: bool = Field(description="Whether it alone has the data to show the stated fault.")
    worst: Outcome | None = Field(description="The test that is nearest to rejecting it.")


class Power(BaseModel):
    """What the run would flag 99 times in 100."""

    stated_tens: int = Field(description="A PASS needs the data to show a pack short of this many tens.")
    missing_tens: float | None = None
    return_points: float | None = None
    bust_points: float | None = None
    enough: bool = False
    cards_needed: int | None = None
    rounds_needed: int | None = None
    shoes_needed: int | None = None


class Statistics(BaseModel):
    confidence: float
    theory: ExactFigures
    rounds: int
    cards: int
    shoes: int
    returns: Return | None
    currencies: list[Return] = Field(default=[], description="Where there are several, the return in each.")
    side_bets: list[SideBetFigures] = []
    tests: list[Outcome]
    groups: list[Group] = Field(description="Of each kind, the 100 that are nearest to being rejected.")
    group_counts: dict[str, int]
    groups_rejected: dict[str, int]
    power: Power

    def measures_by_test(self) -> dict[str, list[Measure]]:
        return {test.test: test.measures for test in self.tests}
