"""What `rules infer` found. Its JSON form is the output of `--json`."""

from typing import Literal

from pydantic import BaseModel

from shoecert.core.paytables import SideBetEntry
from shoecert_engine.settings import Plain

NO_CERTIFICATE = "It describes what the table did, right or wrong. It is not a certificate."
CLEAR_MAJORITY = 4
"""A rule is taken as the table's if so many cases follow it for each that does not."""

WhyNot = Literal["cards", "suits", "name"]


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
    status: Literal["decided", "undecided", "contested", "given", "not-shown", "not-seen"]
    """No log can show what is `not-shown`. This one has nothing of what is `not-seen`."""
    value: Plain
    """The value in the written profile."""
    possible: list[Plain] = []
    candidates: list[Candidate] = []
    bound: str | None = None
    """For a bet limit, how far the stakes went."""
    reopened: bool = False
    """The log does not decide it, and the extended profile's value does not fit."""


class InferredLine(BaseModel):
    name: str
    pays: str
    defined: str
    """The odds in the included definition."""
    status: Literal["decided", "undecided", "contested", "not-seen"]
    """It is `undecided` where rounding lets other odds give the same payments."""
    explained: int
    unexplained: int


class InferredBet(BaseModel):
    name: str
    placed: int
    found_by: Literal["profile", "name", "cards"] | None = None
    why_not: WhyNot | None = None
    """Why it was not worked out: which cards win, cards with no suits, or a name that no profile can hold."""
    entry: SideBetEntry | None = None
    """What the written profile says of it, if anything."""
    lines: list[InferredLine] = []
    paid_on_no_line: int = 0

    @property
    def changes(self) -> dict[str, str]:
        return {line.name: line.pays for line in self.lines if line.pays != line.defined}

    @property
    def explained(self) -> int:
        return sum(line.explained for line in self.lines)

    @property
    def unexplained(self) -> int:
        return self.paid_on_no_line + sum(line.unexplained for line in self.lines)


class Rounds(BaseModel):
    fit: int = 0
    misfit: int = 0
    with_unknown_bets: int = 0
    """Of those that fit: an audit leaves them unchecked, for a side bet that the profile lacks."""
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
    side_bets: list[InferredBet] = []
    currencies: dict[str, dict[str, Plain]] = {}
    """By code, the settings that a currency was found to have of its own."""
    departures: list[str] = []
    misfits: list[Misfit] = []
    """A varied few of the rounds that do not fit."""
    unreadable: list[Misfit] = []

    @property
    def exit_code(self) -> int:
        return 1 if self.rounds.misfit else 0 if self.rounds.fit else 3
