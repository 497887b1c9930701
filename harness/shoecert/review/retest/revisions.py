"""What this release has made of the built-in scenarios of an earlier one. That is not the user testing less."""

import hashlib

from shoecert.evidence.manifest import FEATURES
from shoecert.runs.kind import StoredRun
from shoecert.scenarios.features import built_in_features

from .failures import Failures, ScenarioKey, file_of, steps_by_place

RELEASED_SUITES = {"9e5e0a0838dea198483844a6e240114418c59b3bb26fa91af361fed7eaaee66f": "0.1.0"}
"""By `suite_digest`, so that a user's own features, or edited copies, are never taken for one."""


def suite_digest(run: StoredRun) -> str:
    digests = sorted(digest for name, digest in run.files.items() if name.startswith(f"{FEATURES}/"))
    return hashlib.sha256("".join(digests).encode()).hexdigest()


def successors(old: Failures) -> dict[ScenarioKey, ScenarioKey | None]:
    """Today's form of each scenario, or None if it was withdrawn. Empty unless the run was of a released suite."""
    if suite_digest(old.run) not in RELEASED_SUITES:
        return {}
    today: dict[tuple[str, str], list[tuple[str, ...]]] = {}
    for (source, name), steps in steps_by_place(built_in_features()).items():
        today.setdefault((file_of(source), name), []).append(tuple(steps))
    found: dict[ScenarioKey, ScenarioKey | None] = {}
    for key in old.scenarios:
        forms = today.get((key.file, key.name), [])
        found[key] = key if key.steps in forms else key._replace(steps=forms[0]) if forms else None
    return found
