"""The file format of profiles and rulebooks. A rulebook is a profile that also has clauses."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Clause(_Entry):
    id: str = Field(pattern=r"^[A-Za-z][A-Za-z0-9_.-]*$")
    kind: Literal["play", "betting"] = "play"
    text: str
    settings: tuple[str, ...] = Field(default=(), description="The settings whose values this clause binds.")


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
    inherit_clauses: bool = Field(
        default=True, description="False keeps only the settings of the extended profile."
    )
    stated: dict[str, Any] = {}
    inferred: dict[str, Any] = {}
    assumed: dict[str, Assumed] = {}
    topics: dict[str, tuple[str, ...]] = Field(
        default={}, description="Clause ids by topic. Findings cite the first."
    )
    clause: tuple[Clause, ...] = ()
    defect: tuple[Defect, ...] = ()
