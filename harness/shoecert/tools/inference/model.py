"""What `rules infer` found. Its JSON form is the output of `--json`."""

from typing import Literal

from pydantic import BaseModel

from shoecert_engine.settings import Plain

NO_CERTIFICATE = "It describes what the table did, right or wrong. It is not a certificate."


class Candidate(BaseModel):
    value: Plain
    possible: bool
    rounds_against: int = 0
    """Rounds that fit the profile and fail with this value alone changed."""
    rounds_only_for: int = 0
    """Rounds that do not fit the profile and would with this value."""
    needs: dict[str, Plain] = {}
    """One set of other changes with which it fits after all."""


class Inferred(BaseModel):
    status: Literal["decided", "undecided", "contested", "given", "not-shown"]
    value: Plain
    """The value in the written profile."""
    possible: list[Plain] = []
    candidates: list[Candidate] = []
    bound: str | None = None
    """For a bet limit, how far the stakes went."""
    reopened: bool = False
    """The log does not decide it, and the extended profile's value does not fit."""


class Rounds(BaseModel):
    fit: int = 0
    misfit: int = 0
    unreadable: int = 0
    void: int = 0
    weighed: int = 0
    """The rounds on which every value was tried. The counts of a `Candidate` are among these."""


class Misfit(BaseModel):
    source: str
    message: str


class Inference(BaseModel):
    format: int = 1
    note: str = NO_CERTIFICATE
    extends: str
    rounds: Rounds
    tables: list[str] = []
    settings: dict[str, Inferred] = {}
    departures: list[str] = []
    misfits: list[Misfit] = []
    """A varied few of the rounds that do not fit."""
    unreadable: list[Misfit] = []

    @property
    def exit_code(self) -> int:
        return 1 if self.rounds.misfit else 0 if self.rounds.fit else 3
