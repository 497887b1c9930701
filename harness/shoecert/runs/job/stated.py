"""What attestations and withdrawn runs add to a job's result."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from shoecert.core.reasons import Reason, blocking, gap
from shoecert.core.result import Finding
from shoecert.core.statements import Attestation, Withdrawal
from shoecert.evidence.manifest import sha256

ATTACHMENT_CHANGED = blocking(
    "attested-file-changed",
    "The file {file}, attached to the attestation of {clause}, is missing or changed.",
    "Put it back, or attest the clause again.",
)
OUT_OF_SCOPE = gap("out-of-scope", "{clause} is out of scope, as {by} states: {why_not}")
ATTESTED = gap("attested", "No test, but a person's own finding, stands behind {clauses}.")
RUN_WITHDRAWN = gap("run-withdrawn", "A run whose verdict was {verdict} was withdrawn: {because}")
_REPLACED = gap("attestation-replaced", "{by} had attested that {clause} fails, and that was replaced.")


def standing(attested: Sequence[Attestation]) -> list[Attestation]:
    """The last on each clause."""
    return list({each.clause: each for each in attested}.values())


def findings_attested(attested: Sequence[Attestation]) -> Iterator[Finding]:
    for each in standing(attested):
        if each.outcome == "fails":
            yield Finding(
                kind="scenario",
                clause=each.clause,
                observed=each.reason,
                source="attestation",
                cause=f"attested by {each.by}",
                message=f"{each.clause} fails, as {each.by} attests: {_sentence(each.reason)}",
            )


def changed_attachments(attested: Sequence[Attestation], folder: Path) -> Iterator[Reason]:
    for each in standing(attested):
        for name, digest in each.attachments.items():
            if not is_attached(folder, name, digest):
                yield ATTACHMENT_CHANGED(file=name, clause=each.clause)


def is_attached(folder: Path, name: str, digest: str) -> bool:
    path = folder / name
    return path.resolve().is_relative_to(folder.resolve()) and path.is_file() and sha256(path) == digest


def gaps_stated(
    attested: Sequence[Attestation], withdrawn: Sequence[Withdrawal], tested: set[str]
) -> Iterator[Reason]:
    last = standing(attested)
    for each in last:
        if each.outcome == "out-of-scope":
            yield OUT_OF_SCOPE(clause=each.clause, by=each.by, why_not=_sentence(each.reason))
    for run in sorted(withdrawn, key=lambda run: run.verdict != "FAIL"):
        if run.verdict != "PASS":
            yield RUN_WITHDRAWN(verdict=run.verdict, because=_sentence(run.reason))
    failing = {each.clause for each in last if each.outcome == "fails"}
    for each in attested:
        if each.outcome == "fails" and each.clause not in failing:
            yield _REPLACED(by=each.by, clause=each.clause)
    if alone := [each.clause for each in last if each.outcome == "holds" and each.clause not in tested]:
        yield ATTESTED(clauses=alone)


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."
