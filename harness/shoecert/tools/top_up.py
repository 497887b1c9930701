"""A second shoe, for what a watch of the first did not get to check."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from shoecert.core.profile import Profile
from shoecert.core.result import ScenarioResult
from shoecert.evidence.manifest import PROFILE, RESULT, RUN, UNFINISHED
from shoecert.scenarios.planning.model import Plan, PlannedRound, PlannedScenario, load_plan
from shoecert.scenarios.planning.planner import described, make_plan
from shoecert_drivers.logs import exact_json
from shoecert_drivers.text import check_format, read_text
from shoecert_engine.errors import InputError

_Model = TypeVar("_Model", bound=BaseModel)


class _Job(BaseModel):
    plan: str | None = None


class _Run(BaseModel):
    job: _Job


class _Result(BaseModel):
    scenario_results: list[ScenarioResult] | None = None


def _read(folder: Path, name: str, model: type[_Model]) -> _Model:
    if (folder / UNFINISHED).exists():
        raise InputError(
            f"the watch in {folder} has no result yet: end it, or finish it with 'watch --resume'"
        )
    if not (folder / name).is_file():
        raise InputError(f"{folder} has no {name}: give --top-up the --out folder of a 'watch --plan'")
    try:
        data = exact_json.loads(read_text(folder / name, "evidence file"))
        found = model.model_validate(data)
    except (InputError, ValidationError):
        raise InputError(f"{folder / name} is damaged, or from a later shoecert: use a whole copy") from None
    check_format(data.get("format"), str(folder / name))
    return found


def watched_profile(folder: Path) -> Profile:
    return _read(folder, PROFILE, Profile)


def _tried_in(planned: PlannedRound) -> set[tuple[str, str]]:
    return {(each.name, each.source) for each in planned.scenarios} | {
        (each.name, each.source) for each in planned.checks
    }


def top_up(folder: Path, profile: Profile, features: Sequence[Path] = (), tags: str | None = None) -> Plan:
    stored = _read(folder, RUN, _Run).job.plan
    if stored is None or not (folder / stored).resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{folder} holds no plan: give --top-up the --out folder of a 'watch --plan'")
    earlier = load_plan(folder / stored)
    earlier.check_wagers(profile, "top up with the profile of the watch, or make a whole new plan")
    results = _read(folder, RESULT, _Result).scenario_results or []
    for planned in earlier.rounds:
        # A watch names a slip at a seat with no scenario as a scenario of its own.
        slips = {(r.name, r.source) for r in results if r.planned_round == planned.round} - _tried_in(planned)
        planned.scenarios += (PlannedScenario(name=name, source=source) for name, source in slips)
    checked = {(each.name, each.source) for each in results if each.status in ("passed", "failed")}
    wanted = {each for planned in earlier.rounds for each in _tried_in(planned)} - checked
    if not wanted:
        why = "every scenario was run" if checked else "the plan names no scenarios"
        raise InputError(f"there is nothing to top up: in {folder}, {why}")
    asked = {(each.name, each.source) for planned in earlier.rounds for each in planned.checks}
    notes = []
    # One lost round of an unattended watch must not cost most of a shoe, whose checks nobody would answer.
    if asked and asked.isdisjoint((each.name, each.source) for each in results) and wanted - asked:
        wanted -= asked
        notes.append(
            "The checks of other rounds, since that watch answered none: 'shoecert checklist' asks them"
        )
    note = f"All that the first shoe checked or left out: this one tops up {folder.resolve().name}"
    # Whole rounds are repeated, since the hands beside a scenario went unchecked with it.
    again = [planned for planned in earlier.rounds if _tried_in(planned) & wanted]
    if earlier.values != profile.values or tags:
        # A check has no cards of its own, so it brings the scenarios of its round.
        hosts = [r for r in again if any((each.name, each.source) in wanted for each in r.checks)]
        wanted |= {(each.name, each.source) for planned in hosts for each in planned.scenarios}
        plan = make_plan(profile, features, tags, wanted)
        plan.left_out.insert(0, f"{note}, without the hands that filled its other seats.")
        return plan
    return described(profile, again, [note, *notes])
