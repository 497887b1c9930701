"""What a job's runs checked between them, which is what can close the gap of one of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from shoecert.core.profile import Profile
from shoecert.core.result import Job
from shoecert.runs.kind import StoredRun
from shoecert_drivers.logs.records import BET_BEHIND


def gives(run: StoredRun, *codes: str) -> bool:
    return any(reason.code in codes for reason in run.result.reasons)


def without(runs: Sequence[StoredRun], *codes: str) -> bool:
    """Whether one of the runs has none of these gaps. A run of 0.1.0 has no codes to tell by."""
    return any(not gives(run, "uncoded", *codes) for run in runs)


def has_role(run: StoredRun, role: str) -> bool:
    return any(each.role == role for each in run.result.evidence)


@dataclass(frozen=True)
class Checked:
    runs: Sequence[StoredRun] = ()
    """Those that are evidence of the table, its shoe or its shuffle, and that checked something."""
    profile: Profile | None = None
    job: Job | None = None
    """None where one run is told by itself."""

    @property
    def of_table(self) -> list[StoredRun]:
        return [run for run in self.runs if run.basis == "table"]

    @property
    def logs(self) -> list[StoredRun]:
        return [run for run in self.of_table if run.kind.from_a_log]

    @property
    def suites(self) -> list[StoredRun]:
        return [run for run in self.of_table if has_role(run, "table")]

    @property
    def checklists(self) -> list[StoredRun]:
        return [run for run in self.of_table if run.kind.command == "checklist"]

    @property
    def shoe_tests(self) -> list[StoredRun]:
        return [run for run in self.runs if run.result.shoe_test]

    @property
    def statistics(self) -> list[StoredRun]:
        return [run for run in self.runs if run.result.statistics]

    @property
    def live(self) -> bool:
        return self.profile is None or self.profile.is_live

    @property
    def offers(self) -> bool:
        return bool(self.suites or self.checklists)

    @property
    def money(self) -> bool:
        return bool(self.suites) or without(self.logs, "no-money")

    @property
    def whole_suite(self) -> bool:
        return without(self.suites, "outside-tags", "no-wallet")

    @property
    def witnessed(self) -> bool:
        return any(has_role(run, "shoe") for run in self.logs)

    @property
    def timed(self) -> list[StoredRun]:
        return [run for run in self.logs if run.result.timed_rounds]

    @property
    def known_order(self) -> bool:
        """Whether a reader was held to cards whose order was known beforehand."""
        planned = any(has_role(run, "shoe") and run.result.scenarios for run in self.logs)
        return planned or without(self.shoe_tests, "no-identity")

    @property
    def firmware(self) -> list[StoredRun]:
        return [run for run in self.runs if run.basis == "shoe" and run.result.scenarios]

    @property
    def wagers(self) -> Counter[str]:
        """The payments that were checked, by a side bet's name and under `bet behind`."""
        counts = Counter[str]()
        for run in self.of_table:
            counts.update({name: each.right + each.wrong for name, each in (run.result.wagers or {}).items()})
        return counts

    @property
    def side_bets(self) -> bool:
        return self.profile is not None and all(self.wagers[bet.name] for bet in self.profile.side_bets)

    @property
    def bets_behind(self) -> bool:
        return self.profile is not None and (
            self.profile.rules.bet_behind == "unchecked" or self.wagers[BET_BEHIND] > 0
        )

    def requires(self, evidence: str) -> bool:
        """If the job lacks such evidence, it says so itself."""
        return self.job is not None and evidence in self.job.required
