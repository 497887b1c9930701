"""The folder that a command is given: a run, a job's report, or a job's working folder."""

from dataclasses import dataclass
from pathlib import Path

from shoecert.report.pseudonyms import Pseudonyms
from shoecert.review.job.folder import JobFolder, runs_in
from shoecert.runs.kind import StoredRun
from shoecert.runs.stored import open_run, parts_of


class _AllButOne(Pseudonyms):
    def __init__(self, kept: str) -> None:
        super().__init__()
        self._kept = kept

    def name(self, player: str) -> str:
        pseudonym = super().name(player)  # It keeps its number, so that the others keep theirs.
        return player if player == self._kept else pseudonym


@dataclass(frozen=True)
class Opened:
    path: Path
    runs: dict[str, StoredRun]
    """By their folders in a job. A run by itself has no name."""
    sealed: StoredRun | None
    """None for a job's working folder."""
    set_aside: list[str]
    """A job's runs that were withdrawn or are unfinished, and so are not read."""

    @property
    def is_job(self) -> bool:
        return "" not in self.runs

    def names(self, hide: bool, only: str | None = None) -> Pseudonyms:
        """`only` is the one id that may be shown, unless all are to be hidden."""
        every = [*self.runs.values(), *filter(None, [self.sealed])]
        hide = hide or any(run.record.details.pseudonyms for run in every)
        names = Pseudonyms(hide) if hide or only is None else _AllButOne(only)
        return names.meet(*(run.result for run in self.runs.values()))


def open_folder(path: Path) -> Opened:
    if (runs := runs_in(path)) is not None:
        job = JobFolder.open(path)
        return Opened(path, runs, None, [*(each.run for each in job.file.withdrawn), *job.unlisted])
    run = open_run(path)
    withdrawn = run.result.job.withdrawn if run.result.job else []
    return Opened(path, parts_of(run), run, [each.run for each in withdrawn])


def why_no_money(run: StoredRun) -> str | None:
    """Why the run's rounds are not those of players who staked real money, if they are not."""
    if run.result.statistics:
        return "it holds statistics, which judge no payment"
    if not run.kind.from_a_log or run.kind.description.counts != "rounds":
        return f"it is a test ({run.kind.description.title.lower()}), with no real player's money"
    if run.basis == "emulator":
        return "its rounds are an emulator's, with no real player's money"
    return None
