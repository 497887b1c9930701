"""The file format of profiles and rulebooks. A rulebook is a profile that also has clauses."""

import re
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic_core import PydanticCustomError

from shoecert_engine.settings import Plain

from .paytables import MOST_SIDE_BETS, SideBetEntry


def _clause_id(text: str) -> str:
    if not text or not text.isprintable() or text != text.strip():
        raise PydanticCustomError(
            "clause_id", "a clause id is a short text on one line, with no space at either end"
        )
    return text


ClauseId = Annotated[str, AfterValidator(_clause_id)]


def clause_tag(clause_id: str) -> str:
    """A clause id as a Gherkin tag, which cannot hold a space, an @ or a #."""
    return re.sub(r"[\s@#]", "_", clause_id)


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Range(_Entry):
    """The values of a count or an amount from `least` to `most`."""

    least: Decimal | None = None
    most: Decimal | None = None

    def __contains__(self, value: Plain) -> bool:
        number = Decimal("Infinity" if value == "none" else value)
        return (self.least is None or number >= self.least) and (self.most is None or number <= self.most)

    def __str__(self) -> str:
        ends = (("at least", self.least), ("at most", self.most))
        return " and ".join(f"{words} {end}" for words, end in ends if end is not None)


class Clause(_Entry):
    id: ClauseId
    kind: Literal["play", "betting"] = "play"
    text: str
    settings: tuple[str, ...] = Field(default=(), description="The settings whose values this clause binds.")
    allows: dict[str, tuple[Any, ...] | Range] = Field(
        default={},
        description="The values that do not contradict it. For one of its `settings` that is not given here, "
        "they are the rulebook's value or readings.",
    )


class Defect(_Entry):
    """A gap or contradiction in the rule document, which a lab must tell its client about."""

    clauses: tuple[str, ...]
    problem: str
    reading: str | None = Field(default=None, description="The reading that binds.")
    setting: str | None = Field(default=None, description="The setting that it leaves open.")


class Assumed(_Entry):
    default: Any
    readings: tuple[Any, ...] = Field(default=(), description="The other legitimate values.")


class ProfileFile(BaseModel):
    """Any key that is not listed here is a setting."""

    model_config = ConfigDict(extra="allow", frozen=True, coerce_numbers_to_str=True)

    format: int = 1
    extends: str | None = Field(default=None, description="A built-in profile, or a file beside this one.")
    title: str | None = None
    version: str | None = None
    dealer: Literal["live", "software"] | None = Field(
        default=None, description="Who deals. A job on a live game needs a dealer and a reader."
    )
    inherit_clauses: bool = Field(
        default=True, description="False keeps only the settings of the extended profile."
    )
    stated: dict[str, Any] = {}
    inferred: dict[str, Any] = {}
    assumed: dict[str, Assumed] = {}
    topics: dict[str, tuple[str, ...]] = Field(
        default={},
        description="Clause ids by topic. Findings cite the one that holds the deciding setting, or the first.",
    )
    clause: tuple[Clause, ...] = ()
    defect: tuple[Defect, ...] = ()
    side_bet: tuple[SideBetEntry, ...] = Field(
        default=(),
        max_length=MOST_SIDE_BETS,
        description="Each replaces a side bet of the same name in the extended profile.",
    )
    currency: dict[str, dict[str, Any]] = Field(
        default={}, description="By currency code, its own `payout_unit`, `min_bet` and `max_bet`."
    )
