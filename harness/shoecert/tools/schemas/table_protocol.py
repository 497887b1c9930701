"""The requests that a table is sent, and its replies."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StrictBool, StrictInt

from shoecert_drivers.tables.replies import Reply

from .round_log import DIGITS, Card, LoggedRound

Amount = Annotated[str, Field(pattern=DIGITS)]
SignedAmount = Annotated[str, Field(pattern=f"^-?{DIGITS[1:]}")]


class PlayedShoe(BaseModel):
    port: str | None
    protocol: str


class Hello(BaseModel):
    op: Literal["hello"]
    protocol: Literal[1]
    shoe: PlayedShoe | None = Field(default=None, description="With --play-shoe.")


class _Stacked(BaseModel):
    round: str
    cards: list[Card] = Field(description="The shoe from the top, with spare cards at the end.")


class _OnTheLine(BaseModel):
    round: str
    shoe_cards: StrictInt = Field(ge=0, description="How many cards follow on the serial line.")


class SideStake(BaseModel):
    name: str
    stake: Amount


class Backing(BaseModel):
    player: str
    stake: Amount
    follows: list[Literal["double", "split"]] = Field(
        default=[], description="What the backer matches, where bet_behind is chooses."
    )
    insures: StrictBool = False


class Bet(BaseModel):
    seat: StrictInt
    stake: Amount
    side_bets: list[SideStake] = Field(default=[], description="With the capability side-bets.")
    behind: list[Backing] = Field(default=[], description="With the capability bets-behind.")


class _Deal(BaseModel):
    op: Literal["deal"]
    bets: list[Bet]


class Deal(_Stacked, _Deal):
    pass


class DealFromShoe(_OnTheLine, _Deal):
    pass


class Act(BaseModel):
    op: Literal["act"]
    seat: StrictInt
    action: Literal[
        "hit", "stand", "double", "split", "surrender", "insure", "decline", "even-money", "time-out"
    ]


class Reset(BaseModel):
    op: Literal["reset"]
    balances: dict[str, Amount]


class SeatRequest(BaseModel):
    op: Literal["sit", "leave"]
    player: str
    seat: StrictInt


class ChipRequest(BaseModel):
    op: Literal["chip", "lower"]
    player: str
    seat: StrictInt
    amount: SignedAmount = Field(description="A table may be tried with one below zero.")


class Transfer(BaseModel):
    op: Literal["transfer"]
    player: str
    amount: SignedAmount = Field(description="Negative for money that leaves the wallet.")


class PlayerRequest(BaseModel):
    op: Literal["undo", "cancel", "repeat", "confirm", "disconnect", "reconnect"]
    player: str


class Wait(BaseModel):
    op: Literal["wait"]
    seconds: StrictInt = Field(ge=0)


class Start(_Stacked):
    op: Literal["start"]


class StartFromShoe(_OnTheLine):
    op: Literal["start"]


class BareRequest(BaseModel):
    op: Literal["open", "look"]


TableRequest = (Hello | Deal | DealFromShoe | Act) | (
    Reset | SeatRequest | ChipRequest | Transfer | PlayerRequest | Wait | Start | StartFromShoe | BareRequest
)


class TableReply(Reply):
    round: LoggedRound | None = Field(default=None, description="The finished round.")  # type: ignore[assignment]
