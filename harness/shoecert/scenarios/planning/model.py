"""plan.json: what is written, and how a file that anyone wrote is read back."""

import json
from collections import Counter
from decimal import Decimal
from operator import not_
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError, model_validator

from shoecert.core.paytables import Name, Paytable
from shoecert.core.profile import Profile
from shoecert_drivers.logs import exact_json
from shoecert_drivers.text import check_format, printable, read_text
from shoecert_engine.cards import parse_card
from shoecert_engine.errors import InputError
from shoecert_engine.hands import FOLLOWS_ALL, REQUESTED_ACTIONS, TIME_OUT, Backing, Bet, SideStake
from shoecert_engine.money import format_amount, parse_amount
from shoecert_engine.settings import MAX_SEATS, SETTINGS, Plain, plain

if TYPE_CHECKING:
    from shoecert.scenarios.checklist.items import Item

FORMAT = 1
WRITTEN_IF_USED = ("even_money", "timeout_decision", "bet_behind")
"""Left out of `settings` at their defaults, so that a game without them keeps its plan and the plan's id."""


def _text(value: object) -> object:
    return str(value) if type(value) in (int, Decimal) else value


def _stake(value: object) -> str:
    if not (amount := parse_amount(value)):
        raise InputError("a stake is above zero")
    return format_amount(amount)


def _action(text: str) -> str:
    if (action := text.strip().lower()) not in REQUESTED_ACTIONS:
        raise InputError(f"{text[:20]!r} is not an action: write one of {', '.join(REQUESTED_ACTIONS)}")
    return action


_Seat = Annotated[int, Field(ge=1, le=MAX_SEATS), BeforeValidator(lambda v: str(v) if type(v) is bool else v)]


Followed = Literal["double", "split"]
_Stake = Annotated[str, BeforeValidator(_stake)]


class PlannedSideBet(BaseModel):
    name: Name
    stake: _Stake


class PlannedBacker(BaseModel):
    player: str = "backer"
    stake: _Stake
    follows: list[Followed] | None = Field(default=None, exclude_if=lambda v: v is None)
    insures: bool = Field(default=False, exclude_if=not_)

    @property
    def backing(self) -> Backing:
        follows = FOLLOWS_ALL if self.follows is None else tuple(self.follows)
        return Backing(Decimal(self.stake), follows, self.insures, self.player)


class PlannedBet(BaseModel):
    """As a `deal` of the table protocol has it."""

    seat: _Seat
    stake: _Stake
    side_bets: list[PlannedSideBet] = Field(default=[], exclude_if=not_)
    behind: list[PlannedBacker] = Field(default=[], exclude_if=not_)

    @property
    def stakes(self) -> list[str]:
        return [self.stake, *(each.stake for each in self.side_bets), *(each.stake for each in self.behind)]

    def for_engine(self) -> Bet:
        side_bets = tuple(SideStake(bet.name, Decimal(bet.stake)) for bet in self.side_bets)
        return Bet(self.seat, Decimal(self.stake), None, side_bets, tuple(bet.backing for bet in self.behind))


class PlannedReturn(BaseModel):
    """What a side bet or a bet behind must return, stake included. It is for the sheet, and judges nothing."""

    seat: int
    wager: str
    on: str
    stake: str
    returned: str


class PlannedAction(BaseModel):
    seat: _Seat
    action: Annotated[str, AfterValidator(_action)]


class PlannedScenario(BaseModel):
    name: str
    source: str
    clauses: list[str] = []
    seats: list[int] = []
    wagers: list[str] = Field(default=[], exclude_if=not_)
    """The side bets that it is about, and `bet behind`."""
    main_game: bool = Field(default=True, exclude_if=bool)


class PlannedCheck(BaseModel):
    """A refusal or a betting step that the operator tries in a planned round. No log shows it."""

    name: str
    source: str
    clauses: list[str] = []
    seats: list[int] = []
    turn: int | None = Field(default=None, ge=1)
    """It is tried just before this entry of `actions`, from 1, or after the last. None while bets are open."""
    steps: list[str]
    """What to do and what must be seen. A sound table is left as it was."""
    assumes: list[str] = Field(default=[], exclude_if=not_)
    """The open settings under another value of which a sound table would do otherwise.

    Only the one that decides the refusal is named: a check says nothing in a round that did not fall as planned.
    """
    attempt: PlannedAction | None = Field(default=None, exclude_if=lambda v: v is None)
    """The decision that must be refused, for a script. None for a betting step."""


class PlannedItem(BaseModel):
    """An item that the checklist still asks. It is for the sheet, and judges nothing."""

    name: str
    packets: list[list[str]] = []

    @classmethod
    def of(cls, item: "Item") -> Self:
        return cls(name=item.name, packets=[list(line.cards) for line in item.lines if line.cards])


class PlannedRound(BaseModel):
    round: Annotated[str, Field(min_length=1), BeforeValidator(_text), AfterValidator(str.strip)]
    cards: list[Annotated[str, BeforeValidator(_text), AfterValidator(parse_card)]]
    """The whole packet in shoe order, spares last."""
    bets: list[PlannedBet]
    actions: list[PlannedAction]
    used: int | None = None
    """How many cards a right round draws."""
    hole: int | None = None
    scenarios: list[PlannedScenario] = []
    steps: list[str] = []
    """What the operator is shown."""
    returns: list[PlannedReturn] = Field(default=[], exclude_if=not_)
    checks: list[PlannedCheck] = Field(default=[], exclude_if=not_)
    """In the order in which they come up. A round may have several at one turn."""
    any_suit: list[int] = Field(default=[], exclude_if=not_)
    """The places in `cards`, from 1, at which the stacker may take that rank in any suit."""

    @property
    def cards_used(self) -> int:
        return len(self.cards) if self.used is None else self.used

    @property
    def hole_position(self) -> int:
        """From 1."""
        return 2 * len(self.bets) + 2 if self.hole is None else self.hole

    @model_validator(mode="after")
    def _playable(self) -> Self:
        seats = {bet.seat for bet in self.bets}
        if not seats or len(seats) < len(self.bets):
            raise InputError("give it one bet for each seat that plays")
        if len(self.cards) < 2 * len(seats) + 2:
            raise InputError(f"the opening deal needs {2 * len(seats) + 2} cards: list the whole packet")
        if idle := {turn.seat for turn in self.actions} - seats:
            raise InputError(f"seat {min(idle)} acts and has no bet: give it one")
        if not (0 < self.cards_used <= len(self.cards) and 0 < self.hole_position <= len(self.cards)):
            raise InputError(f"used and hole count the packet's cards, so they are 1 to {len(self.cards)}")
        if not all(0 < place <= len(self.cards) for place in self.any_suit):
            raise InputError(f"any_suit counts the packet's cards, so its places are 1 to {len(self.cards)}")
        return self


class Plan(BaseModel):
    format: int = FORMAT
    profile: str = ""
    settings: dict[str, Annotated[Any, AfterValidator(plain)]] = {}
    side_bets: list[Paytable] = Field(default=[], exclude_if=not_)
    """The definitions that it was made for."""
    forced: bool = False
    """The cards are forced in software, and not stacked."""
    minutes: float | None = Field(default=None, exclude_if=lambda v: v is None)
    """The estimated time at the table for these rounds and the checklist that they leave, with the stacking."""
    minutes_by_part: dict[str, float] = Field(default={}, exclude_if=not_)
    rounds: list[PlannedRound]
    clauses: dict[str, list[str]] = {}
    """The rounds that meet each playing clause, by a scenario or by its situation."""
    readings: dict[str, list[str]] = {}
    """The rounds that fall otherwise under each other reading, such as `peek=never`."""
    checklist: list[PlannedItem] = Field(default=[], exclude_if=not_)
    """What `checklist --plan` asks, in order."""
    given_up: list[str] = Field(default=[], exclude_if=not_)
    """The key situations for which there was no time, the essential ones first."""
    left_out: list[str] = []

    @property
    def values(self) -> dict[str, Plain]:
        """The settings that it was made for. Empty if it does not say."""
        unused = {name: SETTINGS[name].default for name in WRITTEN_IF_USED}
        return unused | self.settings if self.profile and self.settings else self.settings

    def check_wagers(self, profile: Profile, advice: str) -> None:
        """Refuse a profile that would settle a planned wager otherwise, or not at all.

        More names for a bet are allowed, since those that a log uses may be learnt only at the table.
        """
        defined = [bet.model_copy(update={"also_called": ()}) for bet in profile.side_bets]
        for bet in self.side_bets:
            if bet.model_copy(update={"also_called": ()}) not in defined:
                raise InputError(
                    f"the plan was made for a definition of the side bet {bet.name!r} that {profile.name} "
                    f"does not have: {advice}"
                )
        for bet_on in (bet for planned in self.rounds for bet in planned.bets):
            for name in (each.name for each in bet_on.side_bets):
                if profile.rules.side_bet(name) is None:
                    raise InputError(
                        f"the plan has the side bet {name!r}, and {profile.name} does not: {advice}"
                    )
            if bet_on.behind and profile.rules.bet_behind == "unchecked":
                raise InputError(
                    f"the plan has bets behind, and {profile.name} does not check them: {advice}"
                )
        timed = any(turn.action == TIME_OUT for planned in self.rounds for turn in planned.actions)
        if timed and profile.rules.timeout_decision == "any":
            raise InputError(f"the plan has a time-out, and {profile.name} has no timeout_decision: {advice}")

    @model_validator(mode="after")
    def _rounds_have_names(self) -> Self:
        if not self.rounds:
            raise InputError("it has no rounds: make a plan with 'shoecert plan'")
        name, times = Counter(planned.round for planned in self.rounds).most_common(1)[0]
        if times > 1:
            raise InputError(f"{times} rounds are called {name[:40]!r}: give each its own id")
        return self


def _line_at_fault(text: str) -> str:
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        return f" at line {error.lineno}"
    except RecursionError:
        pass
    return ""


def plan_file(given: Path | None) -> Path | None:
    """A plan may be named by its folder."""
    return given / "plan.json" if given and given.is_dir() else given


def load_plan(path: Path) -> Plan:
    what = f"plan {printable(str(path))}"
    text = read_text(path, "plan")
    try:
        data = exact_json.loads(text)
    except InputError as error:
        raise InputError(
            f"{what} cannot be read{_line_at_fault(text)}: {error}. Give the plan.json that 'shoecert plan' wrote"
        ) from None
    if not isinstance(data, dict):
        raise InputError(
            f"{what} is no object with \"rounds\": give the plan.json that 'shoecert plan' wrote"
        )
    check_format(data.pop("format", None), what, FORMAT)
    try:
        return Plan.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        where = "".join(f" entry {at + 1}" if isinstance(at, int) else f", {at}" for at in problem["loc"])
        why = "it is missing: add it" if problem["type"] == "missing" else problem["msg"]
        raise InputError(printable(f"{what}{where}: {why.removeprefix('Value error, ')}")) from None
