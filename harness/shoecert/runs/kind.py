"""What every kind of run has in common, so that sealing, verifying and reporting need not know the kinds."""

import json
from abc import abstractmethod
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

from pydantic import BaseModel

from shoecert.core.profile import Profile
from shoecert.core.result import Basis, Finding, Result
from shoecert.core.window import Window
from shoecert.evidence.details import Details
from shoecert.evidence.manifest import FINDINGS, FORMAT, PROFILE, Damaged
from shoecert.evidence.shoe_input import ShoeCapture
from shoecert.judge.shoe.aligner import Picker
from shoecert.judge.verdict import RoundVerdict
from shoecert_engine import Rules


class Description(NamedTuple):
    """What a report says of a kind of run."""

    title: str
    method: str
    counts: Literal["rounds", "scenarios", "planned scenarios"] = "scenarios"
    """What its clause matrix counts."""


class Captured(NamedTuple):
    """The shoe's stream that a run's rounds were held to."""

    shoe: ShoeCapture
    window: Window
    any_ten: bool

    @property
    def skipped(self) -> int:
        """The judge never sees the cards before the window, so it counts from the window's first."""
        return (self.window.from_card or 1) - 1


class RunKind(BaseModel):
    """A kind of run. Its fields are what one run was given: all that judging it again needs, beside the profile.

    They are stored in `run.json`, so a new field needs a default. A field that names a file is an `InFolder`.
    """

    command: ClassVar[str]
    from_a_log: ClassVar[bool] = False
    """Its rounds are recorded play, which shows nothing of what was offered or refused."""

    @property
    @abstractmethod
    def description(self) -> Description: ...

    @abstractmethod
    def judge_again(self, stored: "StoredRun", findings_file: Path) -> Result:
        """The result, from the folder alone. No table is started and no port opened."""

    def basis(self, stored: "StoredRun") -> Basis:
        """What the run is evidence of."""
        if any(each.declared == "emulator" for each in stored.result.evidence if each.role != "engine"):
            return "emulator"
        return "table" if stored.profile else "shoe"

    @property
    def has_rounds(self) -> bool:
        return self.from_a_log

    def rounds(self, stored: "StoredRun", locate: Picker | None = None) -> Iterator[RoundVerdict]:
        """The verdict on each round, worked out again. A result keeps only a few of them."""
        return iter(())

    @property
    def captured(self) -> Captured | None:
        return None

    @property
    def parts(self) -> list[str]:
        """The folders of the runs that this one holds."""
        return []


class Finished(NamedTuple):
    """What a run gives back, to be sealed."""

    kind: RunKind
    result: Result
    profile: Profile | None = None


class RunRecord(BaseModel):
    """`run.json`: what was run, when, and by which release."""

    format: int = FORMAT
    id: str
    command: str
    shoecert: str
    build: str | None = None
    """A digest of the code that judged the run and drew its report."""
    system: str
    started: str
    finished: str
    details: Details = Details()
    job: dict[str, Any]
    """The fields of the run's kind."""


@dataclass(frozen=True)
class StoredRun:
    path: Path
    record: RunRecord
    kind: RunKind
    result: Result
    profile: Profile | None
    files: dict[str, str]
    """The SHA-256 of each file that the result is worked out from, by name."""

    @property
    def game(self) -> Profile:
        """The profile of a run that must have one."""
        if self.profile is None:
            raise Damaged(f"{PROFILE} is missing.")
        return self.profile

    @property
    def rules_as_read(self) -> Rules:
        """The rules that the findings rest on: the profile's, in the reading that fitted the table."""
        return self.game.rules.changed(**self.result.unresolved)

    @property
    def basis(self) -> Basis:
        return self.kind.basis(self)

    def findings(self) -> Generator[Finding, None, None]:
        """All of them, where the result has the first 1,000."""
        with (self.path / FINDINGS).open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    yield Finding.model_validate(json.loads(line))
                except (ValueError, RecursionError):
                    raise Damaged(f"Line {number} of {FINDINGS} cannot be read.") from None
