"""What named people state in a job, beside what its runs show."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Outcome = Literal["holds", "fails", "out-of-scope"]


class Attestation(BaseModel):
    """A person's own finding on a clause. It never outranks the finding of a run."""

    model_config = ConfigDict(extra="forbid")

    clause: str
    outcome: Outcome
    by: str = Field(min_length=1)
    reason: str = Field(min_length=1)
    date: str
    attachments: dict[Annotated[str, Field(pattern=r"^attachments/[^/\\]+$")], str] = Field(
        default={}, description="Files in the folder, with their SHA-256."
    )


class Withdrawal(BaseModel):
    """A run that was taken out of the job. The report names it, so that no failure goes unsaid."""

    model_config = ConfigDict(extra="forbid")

    run: str
    id: str
    verdict: Literal["PASS", "FAIL", "INCONCLUSIVE", "UNFINISHED"] = Field(
        description="An unfinished run that had already failed is given as `FAIL`."
    )
    failed: list[str] = Field(default=[], description="The clauses that its findings cite.")
    reason: str = Field(min_length=1)
