"""What a table may answer. The schema of the table protocol comes from these."""

from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, StrictBool, StrictInt, ValidationError

from shoecert_engine.errors import InputError
from shoecert_engine.money import parse_amount

from ..logs.exact_json import loads

_LONGEST_KEPT = 4096


@lru_cache(maxsize=4096)
def _amount_in(text: str) -> Decimal:
    return parse_amount(text, signed=True)


Amount = Annotated[
    Decimal,
    BeforeValidator(
        lambda value: _amount_in(value) if type(value) is str else parse_amount(value, signed=True)
    ),
]

# Unknown keys are kept, since one may hold a card that should be hidden.


class TurnReply(BaseModel, extra="allow"):
    seat: StrictInt
    hand: StrictInt = 1
    offered: list[str] = Field(max_length=20)


class SeatView(BaseModel, extra="allow"):
    seat: StrictInt
    player: str
    extra: StrictBool = False
    bet: Amount
    confirmed: StrictBool


class TableView(BaseModel, extra="allow"):
    phase: Literal["betting", "closed", "playing", "settled"]
    seconds_left: Amount | None = None
    balances: dict[str, Amount]
    seats: list[SeatView]


class Reply(BaseModel, extra="allow", coerce_numbers_to_str=True):
    ok: StrictBool
    reason: Any = None
    name: str = "unnamed table"
    version: str = ""
    capabilities: tuple[str, ...] = ()
    emulator: StrictBool = False
    turn: TurnReply | None = None
    round: dict[str, Any] | None = Field(default=None, description="A round record.")
    warning: StrictBool = False
    table: TableView | None = None


def parse_reply(op: str, line: bytes) -> Reply:
    """The reply to a request of this `op`, or an InputError that says what is wrong with it."""
    return _parsed(op, line) if len(line) > _LONGEST_KEPT else _parsed_once(op, line)


def _parsed(op: str, line: bytes) -> Reply:
    try:
        data = loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8") from None
    return check_reply(op, data)


_parsed_once = lru_cache(maxsize=1024)(_parsed)
"""Half of a session's replies repeat a recent one. Nothing changes a reply once it is parsed."""


def check_reply(op: str, data: object) -> Reply:
    try:
        reply = Reply.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, problem['loc'])) or 'the reply'}: {problem['msg']}") from None
    if reply.turn is not None and reply.round is not None:
        raise InputError("it has both a turn and a round")
    if reply.ok and op in ("deal", "act") and reply.turn is None and reply.round is None:
        raise InputError("it has neither a turn nor a round")
    if reply.ok and op == "look" and reply.table is None:
        raise InputError("it does not describe the table")
    return reply
