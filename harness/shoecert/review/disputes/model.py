"""One round of a run, as `shoecert show` gives it."""

from collections.abc import Container
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from shoecert.core.profile import settings_line
from shoecert.core.result import Finding
from shoecert_engine.hands import CASH_OUT, DECLINE, EVEN_MONEY, SURRENDER
from shoecert_engine.settings import Plain

_VERBS = {EVEN_MONEY: "takes even money", CASH_OUT: "cashes out"}
_DECLINES = {EVEN_MONEY: "declines even money", SURRENDER: "declines to surrender"}


class ShoeCard(BaseModel):
    card: str = Field(description="?? if the shoe could not read it.")
    number: int = Field(description="Its place in the capture, or in a stacked shoe, from 1.")
    offset: int | None = Field(default=None, description="The bytes that the shoe had sent once it was read.")
    burn: bool = False


class Step(BaseModel):
    """A card in the order it had to leave the shoe, a decision, or a card that only the shoe reported."""

    kind: Literal["card", "decision", "stray"]
    to: Literal["seat", "dealer"] | None = None
    seat: int | None = None
    hand: int | None = Field(default=None, description="After a split, its place in the final playing order.")
    card: str | None = None
    hidden: bool = False
    action: str | None = None
    total: str | None = None
    not_due: str | None = Field(default=None, description="What the rules asked for instead.")
    shoe: ShoeCard | None = None
    shoe_agrees: bool | None = Field(default=None, description="None where no shoe read the card.")
    topic: str | None = Field(default=None, description="The subject of the rule behind the step.")
    held: str | None = Field(default=None, description="The hand on which a decision was taken.")
    timed_out: bool = Field(default=False, description="The hand's last decision, which the table made.")

    @property
    def who(self) -> str | None:
        if self.to != "seat":
            return self.to
        return f"seat {self.seat}" + (f", hand {self.hand}" if self.hand else "")

    @property
    def verb(self) -> str | None:
        if self.action == DECLINE:
            return _DECLINES.get(self.topic or "", "takes no insurance")
        verb = self.action and _VERBS.get(self.action, f"{self.action}s")
        return f"times out and {verb}" if self.timed_out else verb


class Wager(BaseModel):
    seat: int
    hand: int | None = None
    wager: str
    outcome: str = ""
    stake: str
    stake_due: str | None = None
    paid: str | None = Field(default=None, description="Stake included. None if the log has one sum a seat.")
    due: str | None = Field(default=None, description="None where the rules cannot say.")
    currency: str | None = None
    number: int | None = Field(
        default=None, description="Its place among the seat's side bets, or among its bets behind, from 1."
    )
    player: str | None = None

    def title(self, split_seats: Container[int]) -> str:
        which = f", {self.wager}" if self.hand is None else f", hand {self.hand}" * (self.seat in split_seats)
        return f"seat {self.seat}{which}"

    @property
    def wrong_stake(self) -> bool:
        return self.stake_due not in (None, self.stake)

    @property
    def wrong_payment(self) -> bool:
        return None not in (self.due, self.paid) and self.due != self.paid


class Line(NamedTuple):
    """A row of the round, card by card."""

    number: int | None
    who: str | None
    card: str | None
    what: str | None
    total: str | None
    shoe: ShoeCard | None
    wrong: str = ""


class Owed(BaseModel):
    player: str | None
    place: str = Field(default="", description="Where a player with no id played.")
    currency: str | None
    owed: str


class Exchange(BaseModel):
    request: str
    reply: str


class Dispute(BaseModel):
    format: int = 1
    run: str
    profile: str
    table: str | None
    shoe: str | None
    round: str | None
    source: str
    scenario: str | None = None
    status: str = Field(description="passed, failed, unchecked or void.")
    reading: dict[str, Plain] = Field(default={}, description="Open settings read in the table's favour.")
    record: dict[str, Any] | None = None
    capture: str | None = None
    stacked: bool = Field(default=False, description="The shoe's cards are those that the table was sent.")
    before: list[ShoeCard] = Field(
        default=[], description="The last cards between this round and the one before."
    )
    steps: list[Step] = []
    wagers: list[Wager] = []
    exchanges: list[Exchange] = []
    findings: list[Finding] = []
    owed: list[Owed] = Field(default=[], description="What was underpaid, and not repaid within this run.")
    undecided: bool = Field(
        default=False, description="Part of it has no amount or was not checked, so more may be owed."
    )
    notes: list[str] = []

    @property
    def split_seats(self) -> set[int]:
        return {wager.seat for wager in self.wagers if (wager.hand or 0) > 1}

    @property
    def about_the_table(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.kind != "shoe"]

    @property
    def events(self) -> list[str]:
        record = self.record or {}
        events = [f"{key}: {record[key]}" for key in ("burned", "void", "resettled") if record.get(key)]
        return events + [f"corrected: {c['from']} to {c['to']}" for c in record.get("corrected", ())]

    @property
    def all_notes(self) -> list[str]:
        reading = settings_line(self.reading)
        as_read = f"Replayed with {reading}, the reading of open settings that fits the table."
        return [as_read] * bool(reading) + self.notes

    @property
    def lines(self) -> list[Line]:
        lines = [
            Line(None, None, None, "burned" if card.burn else "before the round", None, card)
            for card in self.before
        ]
        dealt, ordered = 0, any(step.kind != "stray" for step in self.steps)
        for step in self.steps:
            dealt += step.kind == "card"
            stray = ["not in the log"] * (step.kind == "stray" and ordered)
            differs = ["differs" if step.shoe else "not reported"] * (step.shoe_agrees is False)
            wrong = "; ".join(filter(None, [*stray, *differs, step.not_due]))
            what = "hidden" if step.hidden else step.verb
            lines.append(
                Line(dealt if step.card else None, step.who, step.card, what, step.total, step.shoe, wrong)
            )
        return lines if self.steps else []


class Match(BaseModel):
    run: str = Field(description="The folder that holds it.")
    table: str | None
    shoe: str | None
    round: str | None
    source: str
    time: str | None = Field(description="As the log wrote it.")
    played: str = Field(description="Where the player sat or bet. Empty if none was asked for.")
    status: str = Field(description="passed, failed, unchecked or void.")
    seconds_away: int | None = Field(
        default=None, description="From the time asked for. Negative if before it."
    )


class Matches(BaseModel):
    """What a search gives, unless it finds exactly one round."""

    format: int = 1
    total: int = 0
    matches: list[Match] = Field(default=[], description="The first 1,000.")
    nearest: list[Match] = Field(default=[], description="In time, if nothing matches.")
    notes: list[str] = []
