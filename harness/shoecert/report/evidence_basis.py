"""What a verdict rests on, and so how far it can be relied on."""

from collections.abc import Sequence
from dataclasses import dataclass

from shoecert.runs.kind import StoredRun


@dataclass(frozen=True)
class EvidenceBasis:
    label: str
    meaning: str
    certifies_nothing: bool = False


ENGINE = EvidenceBasis(
    "engine only",
    "No table was tested. Everything ran inside shoecert, against its own reference engine.",
    certifies_nothing=True,
)
EMULATOR = EvidenceBasis(
    "emulator",
    "The evidence came from an emulator, and says nothing about a real table or shoe.",
    certifies_nothing=True,
)
NO_TABLE = EvidenceBasis(
    "no table", "None of the runs gave evidence from the table itself.", certifies_nothing=True
)
THEORY = EvidenceBasis(
    "rules only", "The figures are worked out from the rules. No table was tested.", certifies_nothing=True
)
REAL_SOFTWARE = EvidenceBasis("declared real", "The tester declared the software to be the table’s own.")
HARDWARE = EvidenceBasis("declared hardware", "The tester declared the shoe to be real hardware.")
UNDECLARED = EvidenceBasis(
    "undeclared", "Nobody declared whether the source was real equipment or an emulator."
)
LOG_ONLY = EvidenceBasis("log only", "The table’s own log is the only source: no shoe confirmed the cards.")
OPERATOR = EvidenceBasis("operator", "It rests on what a person observed and entered.")


def bases_of(run: StoredRun) -> list[EvidenceBasis]:
    """One or more. A basis that certifies nothing comes alone."""
    if alone := {"engine": ENGINE, "emulator": EMULATOR, "theory": THEORY}.get(run.basis):
        return [alone]
    sources = run.result.evidence
    devices = {source.declared for source in sources if source.role in ("shoe", "table")}
    if "emulator" in devices:
        return [EMULATOR]
    roles = {source.role for source in sources}
    real = {source.role for source in sources if source.declared == "hardware"}
    holds = (
        (HARDWARE, "shoe" in real),
        (REAL_SOFTWARE, "table" in real),
        (UNDECLARED, "undeclared" in devices),
        (LOG_ONLY, "log" in roles and not devices),
        (OPERATOR, "operator" in roles),
    )
    return [basis for basis, held in holds if held] or [UNDECLARED]


def job_bases(of_table: Sequence[StoredRun]) -> list[EvidenceBasis]:
    found = [basis for run in of_table for basis in bases_of(run)]
    return [each for each in (HARDWARE, REAL_SOFTWARE, UNDECLARED, LOG_ONLY, OPERATOR) if each in found] or [
        NO_TABLE
    ]
