"""The dealers' table of a result."""

from typing import Literal

from pydantic import BaseModel, Field

Count = Literal["errors", "voids", "corrections"]


class Work(BaseModel):
    """Each is a number of rounds."""

    rounds: int = 0
    errors: int = Field(default=0, description="With a finding that may be the dealer's.")
    voids: int = Field(default=0, description="Void after the deal.")
    corrections: int = Field(default=0, description="With a corrected card.")
    rounds_an_hour: float | None = Field(default=None, description="Pauses of over ten minutes are left out.")


class ShoeHandling(BaseModel):
    """Burns are given as how often each number of cards was burned."""

    burns_new_shoe: dict[int, int] = {}
    burns_taking_over: dict[int, int] = {}
    burns_mid_shoe: dict[int, int] = {}
    shoes: int = Field(default=0, description="Those whose last logged round was this dealer's.")
    mean_depth: int | None = Field(default=None, description="In cards, of the shoes that the log has whole.")
    deepest: int | None = Field(default=None, description="The most cards from one shoe, burns included.")
    most_rounds_after_cut_card: int | None = None


class DealerFigures(ShoeHandling, Work):
    errors_by_kind: dict[str, int] = {}
    stands_out: dict[Count, float] = Field(
        default={},
        description="Where this dealer has more than the rest beyond chance: at most how likely it is "
        "that any of so many like dealers would stand out so far in anything.",
    )
    trend: list[Work] = Field(default=[], description="One for each of the periods.")


class Period(Work):
    start: str = Field(description="A time in UTC, or a count of the rounds that name a dealer.")


class Dealing(BaseModel):
    pack: int = Field(description="Its cards.")
    dealers: dict[str, DealerFigures] = Field(default={}, description="By `dealer_id`, the worst first.")
    unnamed: ShoeHandling | None = Field(default=None, description="Of the rounds that name no dealer.")
    periods: list[Period] = Field(default=[], description="Those with no rounds are left out.")
    period_length: int | None = None
    period_unit: Literal["minute", "round"] | None = None
    shortest_time_out: str | None = Field(
        default=None, description="The least that a player had before being timed out, in seconds."
    )
    remarks: list[str] = Field(default=[], description="How dealers differ. None alters the verdict.")
