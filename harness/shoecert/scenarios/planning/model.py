"""plan.json: what is written, and how a file that anyone wrote is read back."""

import json
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError, model_validator

from shoecert_drivers.logs import exact_json
from shoecert_drivers.text import check_format, printable, read_text
from shoecert_engine.cards import parse_card
from shoecert_engine.errors import InputError
from shoecert_engine.hands import ACTIONS
from shoecert_engine.money import format_amount, parse_amount
from shoecert_engine.settings import MAX_SEATS, plain

FORMAT = 1


def _text(value: object) -> object:
    return str(value) if type(value) in (int, Decimal) else value


def _stake(value: object) -> str:
    if not (amount := parse_amount(value)):
        raise InputError("a stake is above zero")
    return format_amount(amount)


def _action(text: str) -> str:
    if (action := text.strip().lower()) not in ACTIONS:
        raise InputError(f"{text[:20]!r} is not an action: write one of {', '.join(ACTIONS)}")
    return action


_Seat = Annotated[int, Field(ge=1, le=MAX_SEATS), BeforeValidator(lambda v: str(v) if type(v) is bool else v)]


class PlannedBet(BaseModel):
    seat: _Seat
    stake: Annotated[str, BeforeValidator(_stake)]


class PlannedAction(BaseModel):
    seat: _Seat
    action: Annotated[str, AfterValidator(_action)]


class PlannedScenario(BaseModel):
    name: str
    source: str
    clauses: list[str] = []
    seats: list[int] = []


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
        return self


class Plan(BaseModel):
    format: int = FORMAT
    profile: str = ""
    settings: dict[str, Annotated[Any, AfterValidator(plain)]] = {}
    forced: bool = False
    """The cards are forced in software, and not stacked."""
    rounds: list[PlannedRound]
    clauses: dict[str, list[str]] = {}
    """The rounds that meet each playing clause, by a scenario or by its situation."""
    readings: dict[str, list[str]] = {}
    """The rounds that fall otherwise under each other reading, such as `peek=never`."""
    left_out: list[str] = []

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
