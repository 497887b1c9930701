"""A round of the log in its plain spelling. The parser is written by hand for speed, and reads other spellings too."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StrictBool, StrictInt, WithJsonSchema

from shoecert_drivers.logs.fields import MAX_BEHIND, MAX_BURNED, MAX_CARDS, MAX_HANDS, MAX_SEATS, MAX_TEXT
from shoecert_drivers.logs.records import LACKS
from shoecert_drivers.logs.timeline import EVENTS, MAX_EVENTS
from shoecert_engine.cards import RANKS, SUITS
from shoecert_engine.money import MAX_DECIMAL_PLACES, MAX_WHOLE_DIGITS

DIGITS = rf"^[0-9]{{1,{MAX_WHOLE_DIGITS}}}(\.[0-9]{{1,{MAX_DECIMAL_PLACES}}})?$"

Amount = Annotated[
    Decimal, Field(ge=0), WithJsonSchema({"type": ["string", "number"], "pattern": DIGITS, "minimum": 0})
]
SignedAmount = Annotated[
    Decimal, WithJsonSchema({"type": ["string", "number"], "pattern": f"^-?{DIGITS[1:]}"})
]
Stake = Annotated[
    Decimal,
    Field(gt=0),
    WithJsonSchema(
        {
            "type": ["string", "number"],
            "pattern": DIGITS,
            "exclusiveMinimum": 0,
            "not": {"type": "string", "pattern": "^[0.]*$"},
        }
    ),
]
Card = Annotated[str, Field(pattern=f"^([{RANKS}]|10)[{SUITS}]?$")]
Cards = Annotated[list[Card], Field(max_length=MAX_CARDS)]
Actions = Annotated[
    list[Literal["hit", "stand", "double", "split", "surrender", "even-money", "cash-out"]],
    Field(max_length=MAX_CARDS),
]
Text = Annotated[str, Field(max_length=MAX_TEXT)] | StrictInt
Filled = Annotated[str, Field(max_length=MAX_TEXT, pattern=r"\S")]
Currency = Annotated[
    Any,
    WithJsonSchema(
        {
            "description": "A code such as EUR, an ISO 4217 number or a sign. Any other value is listed as not read."
        }
    ),
]


class Wager(BaseModel):
    stake: Amount
    returned: Amount | None = Field(default=None, description="What came back, stake included.")
    name: Text | None = None
    player: Text | None = None
    currency: Currency = None


class PaidWager(Wager):
    returned: Amount


class BetBehind(Wager):
    stake: Amount = Field(description="The backer's opening stake.")
    returned: Amount | None = Field(
        default=None, description="What came back on the hands, without insurance."
    )
    follows: list[Literal["double", "split"]] | None = Field(
        default=None, description="What the backer matches. An empty list says neither."
    )
    insurance: Wager | None = None


class VoidHand(BaseModel):
    cards: Cards | None = None
    actions: Actions | None = None
    stake: Amount = Field(description="The final stake, a double included.")
    returned: Amount | None = Field(default=None, description="What came back, stake included.")
    timed_out: StrictBool | None = None
    outside_rules: Text | StrictBool | None = Field(
        default=None, description="Why no rule says what it returns."
    )


class PaidVoidHand(VoidHand):
    returned: Amount


class Hand(VoidHand):
    cards: Cards = Field(description="In the order received.")
    actions: Actions = Field(description="A split belongs to the hand that was split.")


class PaidHand(Hand):
    returned: Amount


class _Seat(BaseModel):
    seat: StrictInt = Field(ge=0, le=MAX_SEATS)
    stake: Stake = Field(description="The opening stake.")
    player: Text | None = None
    currency: Currency = None
    insurance_offered: StrictBool | None = None
    side_bets: list[Wager] | None = Field(default=None, max_length=MAX_HANDS)
    behind: list[BetBehind] | None = Field(default=None, max_length=MAX_BEHIND)
    wallet_net: SignedAmount | None = Field(default=None, description="How far the player's balance moved.")


class _PaidByWager(_Seat):
    insurance: PaidWager | None = None
    returned: None = None


class _PaidInOneSum(_Seat):
    insurance: Wager | None = None
    returned: Amount = Field(description="With insurance, and without side bets.")


class Seat(_PaidByWager):
    hands: list[PaidHand] = Field(min_length=1, max_length=MAX_HANDS, description="In playing order.")


class SummedSeat(_PaidInOneSum):
    """A seat of a table that knows only one sum for it."""

    hands: list[Hand] = Field(min_length=1, max_length=MAX_HANDS, description="In playing order.")


class VoidSeat(_PaidByWager):
    hands: list[PaidVoidHand] = Field(min_length=1, max_length=MAX_HANDS)


class SummedVoidSeat(_PaidInOneSum):
    hands: list[VoidHand] | None = Field(default=None, max_length=MAX_HANDS)


class Correction(BaseModel):
    was: Card = Field(alias="from")
    to: Card


class TimedEvent(BaseModel):
    time: Text | None = None
    event: Literal[EVENTS]  # type: ignore[valid-type]
    seat: StrictInt | Literal["dealer"] | None = None
    hand: StrictInt | None = Field(default=None, description="The place in `hands` where it ended up.")
    card: Card | None = None
    action: Text | None = None
    wager: Text | None = None
    amount: SignedAmount | None = None
    timed_out: StrictBool | None = None


class _Round(BaseModel):
    format: Literal[1] = 1
    round: Filled | StrictInt = Field(description="Unique within its table and shoe.")
    table: Text | None = None
    shoe: Text | None = None
    time: Text | None = None
    dealer_id: Text | None = None
    currency: Currency = None
    burned: StrictInt | None = Field(default=None, ge=0, le=MAX_BURNED)
    corrected: list[Correction] | None = Field(default=None, max_length=MAX_CARDS)
    resettled: Text | StrictBool | None = None
    timeline: list[TimedEvent] | None = Field(default=None, max_length=MAX_EVENTS)
    lacks: list[Literal[LACKS]] | None = Field(  # type: ignore[valid-type]
        default=None, description="What the whole log leaves out."
    )
    incomplete: Text | None = Field(default=None, description="Why the round may fail and cannot pass.")
    unreliable: Text | None = Field(default=None, description="Why a difference in it proves nothing.")
    observed_by: Any = Field(default=None, description="Set on rounds that an operator typed. Not judged.")
    corrections: Any = Field(default=None, description="What that operator took back. Not judged.")


class PlayedRound(_Round):
    void: Literal[False, ""] | None = None
    dealer: Cards = Field(description="The up card, the hole card, then the draws.")
    seats: list[Seat | SummedSeat] = Field(max_length=MAX_SEATS)


class SeatlessRound(_Round):
    void: Literal[False, ""] | None = None
    dealer: Cards | None = None
    seats: list[Seat] = Field(max_length=0)


class VoidRound(_Round):
    void: Filled | Literal[True] = Field(description="Why the round was cancelled.")
    dealer: Cards | None = None
    cards: Cards | None = Field(default=None, description="The cards drawn, if no hand lists any.")
    seats: list[VoidSeat | SummedVoidSeat] | None = Field(default=None, max_length=MAX_SEATS)


class PartialHand(BaseModel):
    cards: Cards
    actions: Actions | None = None
    stake: Amount | None = None
    returned: Amount | None = None


class PartialSeat(BaseModel):
    seat: StrictInt = Field(ge=0, le=MAX_SEATS)
    stake: Stake | None = None
    hands: list[PartialHand] = Field(min_length=1, max_length=MAX_HANDS)


class PartialRound(_Round):
    """Of a log with no money or no decisions. A seat may have the other keys of a `Seat` too."""

    lacks: list[Literal["money", "decisions", "added-stakes", "returns", "hole-card"]] = Field(
        json_schema_extra={"contains": {"enum": ["money", "decisions"]}}
    )
    dealer: Cards
    seats: list[PartialSeat] = Field(max_length=MAX_SEATS)


LoggedRound = PlayedRound | SeatlessRound | VoidRound | PartialRound
