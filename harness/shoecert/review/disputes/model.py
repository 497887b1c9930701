"""One round of a run, as `shoecert show` gives it."""

from typing import Any, Literal

from pydantic import BaseModel, Field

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
    notes: list[str] = []
