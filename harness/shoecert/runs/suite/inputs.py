"""What a suite run was asked to do."""

from pydantic import BaseModel


class SpecJob(BaseModel):
    """What was run. Paths are relative to the evidence folder."""

    features: list[str]
    tags: str | None = None
    table: str | None = None
    transcript: str | None = None
    explore: int = 0
    seed: int | None = None
    played_shoe: str | None = None
    """The protocol in which the table was sent its cards."""
