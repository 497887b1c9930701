"""The profile and the details that a job's runs give together."""

from collections.abc import Sequence

from shoecert.core.profile import ASSUMED, Profile
from shoecert.evidence.details import Details
from shoecert.runs.kind import StoredRun
from shoecert_engine.errors import InputError


def merged_profile(runs: Sequence[StoredRun], profile: Profile) -> Profile:
    """With the value that a run settled for each open setting. A run on another rulebook is refused."""
    for path, other in ((run.path, run.profile) for run in runs if run.profile):
        if not same_rulebook(other, profile):
            raise InputError(
                f"{path} was judged by the rulebook of {other.name}, and the job by that of {profile.name}: "
                "make one report for each game"
            )
        for name, entry in other.settings.items():
            if name in profile.open_settings and entry.origin != ASSUMED:
                profile = profile.with_settings({name: entry.value}, entry.origin)
    return profile


def same_rulebook(one: Profile, other: Profile) -> bool:
    return _rulebook(one) == _rulebook(other)


def _rulebook(profile: Profile) -> object:
    """What tells one rulebook from another, whichever release stored it."""
    return profile.version, [(clause.id, clause.text) for clause in profile.clauses]


def merged_details(runs: Sequence[StoredRun]) -> Details:
    """The first value given of each, with the table's runs before the shoe's. Every deviation is kept."""
    stated = [run.record.details for run in sorted(runs, key=lambda run: run.profile is None)]
    merged = {name: value for details in reversed(stated) for name, value in details if value}
    merged["deviations"] = list(dict.fromkeys(line for details in stated for line in details.deviations))
    # These belong to one run's report, and not to the job's.
    return Details.model_validate(merged | dict.fromkeys(("report_number", "issued", "amends")))
