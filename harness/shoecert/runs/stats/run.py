"""Gathers the inputs of `stats`, and judges them from the folder."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from shoecert.core.profile import Profile
from shoecert.core.progress import SILENT, Progress
from shoecert.core.result import Input, Result
from shoecert.core.window import Window
from shoecert.evidence.details import Details
from shoecert.evidence.folder import evidence_folder
from shoecert.evidence.shoe_input import ShoeSource
from shoecert.judge.difference import counted
from shoecert.runs.audit import AuditJob, gather
from shoecert_drivers.logs.readers import mapping_any_ten, mapping_caveats
from shoecert_engine.errors import InputError

from .judging import Capture, judge_statistics


class StatsJob(AuditJob):
    confidence: float = Field(default=0.99, ge=0.5, lt=1)
    cards_per_shoe: int | None = Field(default=None, ge=1)
    burn_starts_shoe: bool = False
    ignore_shuffles: bool = False
    readings: bool = False


def stats(
    logs: Sequence[Path | str],
    profile: Profile,
    *,
    shoe: ShoeSource | None = None,
    table: str | None = None,
    confidence: float = 0.99,
    cards_per_shoe: int | None = None,
    burn_starts_shoe: bool = False,
    any_ten: bool = False,
    ignore_shuffles: bool = False,
    readings: bool = False,
    log_format: str | None = None,
    mapping: Path | str | None = None,
    out: Path | None = None,
    details: Details | None = None,
    progress: Progress = SILENT,
) -> Result:
    if not logs and shoe is None:
        raise InputError("there is nothing to test: name a log, or a capture with --shoe")
    if not logs and any((table, log_format, mapping, any_ten, ignore_shuffles)):
        raise InputError(
            "--table, --format, --mapping, --any-ten and --ignore-shuffles are for a log: "
            "name one, or leave them out"
        )
    if not 0.5 <= confidence < 1:
        raise InputError(
            f"--confidence cannot be {confidence:g}: give a share from 0.5 to under 1, such as 0.99"
        )
    _check_shoe_starts(profile, shoe, cards_per_shoe, burn_starts_shoe)
    with evidence_folder(out, details) as folder:
        base, inputs = out or Path(), gather(folder, logs, shoe, log_format=log_format, mapping=mapping)
        inputs.window = Window(table=table)
        inputs.any_ten = any_ten or (inputs.mapping is not None and mapping_any_ten(base / inputs.mapping))
        job = StatsJob(
            **dict(inputs),
            confidence=confidence,
            cards_per_shoe=cards_per_shoe,
            burn_starts_shoe=burn_starts_shoe,
            ignore_shuffles=ignore_shuffles,
            readings=readings,
        )
        result = judge_stats(job, base, profile, progress)
        folder.finish(result, profile, job)
    return result


def _check_shoe_starts(profile: Profile, shoe: ShoeSource | None, cards: int | None, at_burns: bool) -> None:
    if cards is None and not at_burns:
        return
    option, decks = "--burn-starts-shoe" if at_burns else "--cards-per-shoe", profile.rules.decks
    if shoe is None:
        raise InputError(f"{option} is for a capture: add --shoe CAPTURE. A log gives its own shoe ids")
    if cards is not None and at_burns:
        raise InputError("--cards-per-shoe and --burn-starts-shoe both say where shoes start: give one")
    if profile.rules.shuffle == "per-round":
        raise InputError(
            f"the profile shuffles every round: leave out {option}, or add --set shuffle=per-shoe"
        )
    if cards is not None and not 0 < cards <= 52 * decks:
        raise InputError(
            f"--cards-per-shoe cannot be {cards}: with {counted(decks, 'deck')}, give 1 to {52 * decks}"
        )


def judge_stats(job: StatsJob, folder: Path, profile: Profile, progress: Progress = SILENT) -> Result:
    capture = trouble = None
    if job.shoe:
        # Cards that chance made out of foreign bytes must not be held against the table.
        trouble = job.shoe.trouble(folder)
        capture = Capture(
            () if trouble else job.shoe.events(folder), job.cards_per_shoe, job.burn_starts_shoe
        )
    result = judge_statistics(
        profile,
        job.entries(folder) if job.logs else None,
        capture,
        confidence=job.confidence,
        any_ten=job.any_ten,
        ignore_shuffles=job.ignore_shuffles,
        readings=job.readings,
        progress=progress,
    )
    result.evidence = [Input(role="log", name=Path(log).name, transport="file") for log in job.logs]
    result.evidence += [job.shoe.described] if job.shoe else []
    result.leave_unchecked(filter(None, [trouble]))
    result.not_checked += mapping_caveats(folder / job.mapping) if job.mapping else []
    result.not_checked += filter(None, [job.window.described()])
    return result
