"""Where two tests were not run alike."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from shoecert.core.profile import settings_line, toml_value
from shoecert.evidence.manifest import INPUTS
from shoecert.runs.kind import StoredRun

_OPTIONS = ("tags", "explore", "seed", "window", "any_ten", "order", "decks", "serial", "firmware")
_LISTED = 8


def differences(old: Sequence[StoredRun], new: Sequence[StoredRun]) -> Iterator[str]:
    """Each side is a run, or a job with its runs."""
    games = all(any(run.profile for run in side) for side in (old, new))
    before, after = _facts(old, with_settings=games), _facts(new, with_settings=games)
    for what in dict.fromkeys([*before, *after]):
        if before[what] != after[what]:
            yield f"{what}: {_listed(before[what])} before, {_listed(after[what])} now."
    files, again = _files(old), _files(new)
    for how, names in (
        ("with other content", {name for name in files.keys() & again.keys() if files[name] != again[name]}),
        ("only in the old run", files.keys() - again.keys()),
        ("only in the new run", again.keys() - files.keys()),
    ):
        if names:
            yield f"Inputs {how}: {_listed(set(names))}."
    if old[0].record.id == new[0].record.id:
        yield "Both folders hold one and the same run."
    elif new[0].record.started < old[0].record.started:
        yield "The new run was made before the old one: check the order of the folders."


def _facts(runs: Sequence[StoredRun], *, with_settings: bool) -> dict[str, set[str]]:
    facts: dict[str, set[str]] = defaultdict(set)
    for run in runs:
        for what, value in _stated(run, with_settings):
            if value:
                facts[what].add(str(value))
    return facts


def _stated(run: StoredRun, with_settings: bool) -> Iterator[tuple[str, object]]:
    details = run.record.details
    yield "Command", run.record.command
    yield "shoecert", run.record.shoecert
    yield "Item", details.item
    yield "Item version", details.item_version
    yield from ((f"Hash of {name}", digest.lower()) for name, digest in details.software.items())
    yield from (("Tables", table) for table in run.result.tables or ())
    for source in run.result.evidence:
        if source.role == "table":
            yield "Table software", f"{source.name} ({source.declared})"
        elif source.role == "shoe":
            yield "Shoe", f"{source.protocol} ({source.declared})"
    for key in _OPTIONS:
        value = run.record.job.get(key)
        if isinstance(value, dict):
            value = " ".join(f"{name}={bound}" for name, bound in value.items() if bound is not None)
        yield key.replace("_", " ").capitalize(), value
    if profile := run.profile:
        yield "Profile", profile.name
        yield "Rulebook version", profile.version
        open_settings = profile.open_settings
        for name, setting in profile.values.items() if with_settings else ():
            yield f"Setting {name}", toml_value(setting) + " (open)" * (name in open_settings)
        for bet in profile.side_bets if with_settings else ():
            yield from (
                (f"{bet.name}, {line.name}", f"{line.pays} on {bet.cards}, {line.when}") for line in bet.lines
            )
        for code, values in profile.currencies.items() if with_settings else ():
            yield f"Currency {code}", settings_line(values)


def _files(runs: Sequence[StoredRun]) -> dict[str, set[str]]:
    """A transcript holds the time of each line, so it always differs and is left out."""
    files: dict[str, set[str]] = defaultdict(set)
    for run in runs:
        for name, digest in run.files.items():
            if name.startswith((f"{INPUTS}/", "features/")) and name != f"{INPUTS}/table.journal":
                files[PurePosixPath(name).name].add(digest)
    return files


def _listed(values: set[str]) -> str:
    more = f" and {len(values) - _LISTED:,} more" if len(values) > _LISTED else ""
    return (", ".join(sorted(values)[:_LISTED]) or "none") + more
