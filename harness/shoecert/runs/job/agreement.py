"""Whether a job's runs were all on one game and one item, so that their evidence adds up."""

from collections.abc import Iterator

from shoecert.core.open_settings import moot_settings
from shoecert.core.profile import Profile, setting_line
from shoecert.core.reasons import Reason, blocking
from shoecert.evidence.details import Details
from shoecert.judge.recorded import binding_limits
from shoecert.runs.kind import StoredRun

from .gaps import short_name


def disagreements(runs: dict[str, StoredRun], profile: Profile, details: Details) -> Iterator[Reason]:
    """A return that was worked out for other settings is passed over, and holds nothing up."""
    tests = {name: run for name, run in runs.items() if run.basis != "theory"}
    yield from _other_settings(tests, profile)
    yield from _unheld_limits(tests, profile)
    yield from other_items(tests, details)


def _other_settings(runs: dict[str, StoredRun], profile: Profile) -> Iterator[Reason]:
    for name, run in runs.items():
        if other := settings_apart(run.profile, profile) if run.profile else []:
            text = "The run {run} was judged with {settings}, which the job's profile does not have."
            yield blocking(
                "other-settings",
                text,
                "Repeat it with the job's profile.",
                run=short_name(name),
                settings=other,
            )
        if run.profile and not _has_the_wagers_of(run.profile, profile):
            text = "The run {run} was judged with other side bets or currencies than the job's profile has."
            yield blocking(
                "other-definitions", text, "Repeat it with the job's profile.", run=short_name(name)
            )


def settings_apart(of_run: Profile, profile: Profile) -> list[str]:
    ours = profile.values
    differing = {name: value for name, value in of_run.values.items() if ours[name] != value}
    moot = moot_settings(profile) if differing else []
    return [setting_line(name, value) for name, value in differing.items() if name not in moot]


def is_same_game(of_run: Profile, profile: Profile) -> bool:
    return not settings_apart(of_run, profile) and _has_the_wagers_of(of_run, profile)


def _has_the_wagers_of(profile: Profile, other: Profile) -> bool:
    return (set(profile.side_bets), profile.currencies) == (set(other.side_bets), other.currencies)


def _unheld_limits(runs: dict[str, StoredRun], profile: Profile) -> Iterator[Reason]:
    """Recorded play is not held to a bet limit that its own profile only assumed."""
    for name, run in runs.items():
        if run.kind.from_a_log and run.profile and binding_limits(run.profile) != binding_limits(profile):
            yield blocking(
                "other-limits",
                "The run {run} was not held to the job's bet limits.",
                "Audit its log with the job's profile.",
                run=short_name(name),
            )


def other_items(runs: dict[str, StoredRun], of_job: Details) -> Iterator[Reason]:
    described = [of_job, *(run.record.details for run in runs.values() if run.profile)]
    for what, values in (
        ("items", {details.item for details in described}),
        ("versions of the item", {details.item_version for details in described}),
    ):
        if len(named := sorted(filter(None, values))) > 1:
            yield blocking(
                "other-items", "The details name different {what}: {named}.", what=what, named=named
            )
    hashes = {(file, digest.lower()) for details in described for file, digest in details.software.items()}
    files = [file for file, _ in hashes]
    if changed := sorted({file for file in files if files.count(file) > 1}):
        yield blocking("other-hashes", "The details give different hashes for {files}.", files=changed)
