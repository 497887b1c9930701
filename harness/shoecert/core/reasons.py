"""Why something was not checked. Decisions read a reason's code and fields, and only people read its text."""

from collections.abc import Callable, Sequence
from string import Formatter
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

Level = Literal["blocking", "gap", "routine", "event"]
LEVELS: tuple[Level, ...] = get_args(Level)
"""Worst first."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class _Wording(Formatter):
    def format_field(self, value: Any, noun: str) -> str:
        if isinstance(value, int):
            return counted(value, noun) if noun else f"{value:,}"
        return ", ".join(value) if isinstance(value, list) else str(value)


class Reason(BaseModel):
    """Declared beside the code that gives it, by `blocking`, `gap`, `routine` or `event`."""

    model_config = ConfigDict(frozen=True)

    code: str
    level: Level = Field(
        description="`blocking` rules out a PASS. A `gap` is particular to this run, and `routine` holds for "
        "most runs of its kind. An `event` happened at the table, and should be reviewed."
    )
    fields: dict[str, int | str | list[str]] = Field(
        default={}, description="`why` is the code of a reason that this one rests on."
    )
    text: str
    next_step: str = ""

    def __call__(self, **fields: "Blank") -> "Reason":
        """The reason with its blanks filled in. `{count:card}` gives "3 cards", and a list is joined."""
        filled = {name: v if isinstance(v, int | str | Reason) else list(v) for name, v in fields.items()}
        why = filled.get("why")
        return Reason(
            code=self.code,
            level=self.level,
            fields={name: v.code if isinstance(v, Reason) else v for name, v in filled.items()},
            text=_Wording().format(self.text, **filled),
            next_step=_Wording().format(self.next_step, **filled)
            or (why.next_step if isinstance(why, Reason) else ""),
        )

    def __str__(self) -> str:
        return self.text

    @property
    def in_full(self) -> str:
        return f"{self.text} {self.next_step}".rstrip()

    def is_(self, *reasons: "Reason") -> bool:
        """Whether it is one of these, or rests on one."""
        return any(reason.code in (self.code, self.fields.get("why")) for reason in reasons)


Blank = int | str | Sequence[str] | Reason


def _maker(level: Level) -> Callable[..., Reason]:
    def make(code: str, text: str, next_step: str = "", **fields: Blank) -> Reason:
        reason = Reason(code=code, level=level, text=text, next_step=next_step)
        return reason(**fields) if fields else reason

    return make


blocking, gap, routine, event = map(_maker, LEVELS)
"""Each takes a code, a text and perhaps a next step. Blanks are filled in by fields, given now or later."""
