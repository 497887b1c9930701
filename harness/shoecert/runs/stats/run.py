"""Gathers the inputs of `stats`, and judges them from the folder."""

from pathlib import Path

from pydantic import Field

from shoecert.core.events import SILENT, Progress
from shoecert.core.profile import Profile
from shoecert.core.reasons import counted
from shoecert.core.result import Basis, Result
from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.shoe_input import ShoeSource
from shoecert.runs.audit import AuditRun, Recorded, gather
from shoecert.runs.kind import Description, Finished, StoredRun
from shoecert_engine.errors import InputError

from .judging import StatsOptions, judge_statistics


class StatsRun(StatsOptions, AuditRun):
    command = "stats"
    from_a_log = False

    confidence: float = Field(default=0.99, ge=0.5, lt=1)
    cards_per_shoe: int | None = Field(default=None, ge=1)

    @property
    def description(self) -> Description:
        return Description(
            "Statistics",
            "Each card, blackjack and dealer’s hand was scored against its exact chance, given the cards known to "
            "be left in the pack. The scores were summed, in all and by table, dealer and shoe, and each sum was "
            "held to a bound that needs no large sample. The chance of a false alarm is shared among all the tests.",
        )

    def judge_again(self, stored: StoredRun, findings_file: Path) -> Result:
        return self.judge(stored.path, stored.game, findings_file, SILENT)

    def basis(self, stored: StoredRun) -> Basis:
        return "statistics"

    def judge(self, folder: Path, profile: Profile, findings_file: Path | None, progress: Progress) -> Result:
        events = trouble = None
        if self.shoe:
            # Cards decoded by chance from another protocol's bytes must not be held against the table.
            trouble = self.shoe.trouble(folder)
            events = () if trouble else self.shoe.events(folder)
        entries = self.entries(folder) if self.logs else None
        result = judge_statistics(
            profile,
            entries,
            events,
            self,
            any_ten=self.any_ten,
            findings_file=findings_file,
            progress=progress,
        )
        result.evidence = self.inputs
        result.add_reasons([trouble], first=True)
        result.add_reasons(self.left_out(folder))
        return result


def run_stats(
    folder: EvidenceFolder, profile: Profile, recorded: Recorded, options: StatsOptions, progress: Progress
) -> Finished:
    logs, shoe, confidence = recorded.logs, recorded.shoe, options.confidence
    for_a_log = (recorded.window.table, recorded.log_format, recorded.mapping, recorded.any_ten)
    if not logs and shoe is None:
        raise InputError("there is nothing to test: name a log, or a capture with --shoe")
    if not logs and (any(for_a_log) or options.ignore_shuffles):
        raise InputError(
            "--table, --format, --mapping, --any-ten and --ignore-shuffles are for a log: "
            "name one, or leave them out"
        )
    if not 0.5 <= confidence < 1:
        raise InputError(
            f"--confidence cannot be {confidence:g}: give a share from 0.5 to under 1, such as 0.99"
        )
    _check_shoe_starts(profile, shoe, options.cards_per_shoe, options.burn_starts_shoe)
    run = StatsRun(**dict(gather(folder, recorded)), **dict(options))
    return Finished(run, run.judge(folder.base, profile, folder.findings_file, progress), profile)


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
