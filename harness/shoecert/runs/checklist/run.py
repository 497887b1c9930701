"""Starts or resumes a checklist, and seals its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, ValidationError

from shoecert.core.events import Ask, Emit
from shoecert.core.profile import Profile
from shoecert.core.result import Result
from shoecert.evidence.details import Details
from shoecert.evidence.folder import EvidenceFolder, check_outside_evidence
from shoecert.evidence.manifest import INPUTS, sha256
from shoecert.evidence.names import portable_name
from shoecert.runs.feature_copies import take_suite
from shoecert.runs.kind import Finished
from shoecert.scenarios.checklist.items import catalogue
from shoecert.scenarios.features import built_in_features
from shoecert.scenarios.planning.model import load_plan
from shoecert.scenarios.planning.remainder import to_ask
from shoecert.scenarios.planning.sheet import write_checklist_sheet
from shoecert_drivers.journal import JournalWriter, read_metadata
from shoecert_engine.errors import InputError

from .answers import PIPED, SOURCE, TABLET, read_answers
from .judging import ChecklistRun, judge_checklist, key_of, load_items
from .session import Session

JOURNAL = "checklist.journal"


@dataclass(frozen=True)
class ChecklistOptions:
    """On resuming, what is left out is as it was."""

    profile: Profile | None = None
    features: Sequence[Path] = ()
    tags: str | None = None
    every: bool = False
    bench: dict[str, str] = field(default_factory=dict)
    resume: bool = False
    details: Details | None = None
    plan: Path | None = None
    """A plan.json, whose checks stand for most items."""
    on_tablet: bool = False


class _Begun(BaseModel):
    """The journal's header, which is all that resuming needs."""

    job: ChecklistRun
    """Named as in `run.json`."""
    profile: Profile
    started: str
    details: Details = Details()


def run_checklist(
    folder: EvidenceFolder, options: ChecklistOptions, emit: Emit, ask: Ask, *, piped: bool
) -> Finished:
    out = folder.path
    if options.resume and not (out / INPUTS / JOURNAL).is_file():
        raise InputError(f"--out {out} holds no checklist to resume: name the folder that one was started in")
    path = out / INPUTS / JOURNAL
    begun = _resumed(options, path, out) if options.resume else _begin(options, folder)
    run, profile, folder.started = begun.job, begun.profile, begun.started
    folder.details = options.details or begun.details
    items, _ = load_items(run, out, profile)
    header = begun.model_dump(mode="json")
    with JournalWriter.resume(path) if options.resume else JournalWriter.create(path, header) as journal:
        if piped:
            journal.mark(SOURCE, PIPED)
        if options.on_tablet:
            journal.mark(SOURCE, TABLET)
        Session(items, profile, read_answers(path), journal, folder, emit, ask, piped=piped).run()
    return Finished(run, judge_checklist(run, out, profile, folder.findings_file), profile)


def checklist_so_far(folder: Path) -> Result:
    begun = _Begun.model_validate(read_metadata(folder / INPUTS / JOURNAL))
    return judge_checklist(begun.job, folder, begun.profile)


def write_sheet(options: ChecklistOptions, path: Path) -> tuple[int, int]:
    """The stacking sheet for what these options would ask. Gives the number of items, and of packets."""
    if options.resume:
        raise InputError("--sheet is for before a checklist starts: leave out --resume")
    profile, plan = _game(options), load_plan(options.plan) if options.plan else None
    every = catalogue(options.features or built_in_features(), profile, options.tags, like_cards=False).items
    items = to_ask(every, profile, every=options.every, plan=plan).items
    check_outside_evidence(path)
    write_checklist_sheet(profile, items, path)
    return len(items), sum(line.stacks_shoe for item in items for line in item.lines)


def _game(options: ChecklistOptions) -> Profile:
    if options.profile is None:
        raise InputError("name the game with --profile, or in a --bench file")
    return options.profile


def _begin(options: ChecklistOptions, folder: EvidenceFolder) -> _Begun:
    profile = _game(options)
    if options.features:
        # So that a fault is reported in the user's file, and not in its copy.
        catalogue(options.features, profile, options.tags, like_cards=False)
    copies = take_suite(folder, options.features or built_in_features(), profile)
    items = catalogue(copies, profile, options.tags, like_cards=False).items
    plan = folder.take(options.plan, "plan") if options.plan else None
    asked = to_ask(items, profile, every=options.every, plan=load_plan(plan) if plan else None)
    run = ChecklistRun(
        features=[folder.relative(copy) for copy in copies],
        tags=options.tags,
        every=options.every,
        items=[key_of(item, folder.path) for item in asked.items],
        plan=folder.relative(plan) if plan else None,
        deferred=[(check.name, check.source) for check in asked.relied_on],
        journal=folder.relative(folder.new_input(JOURNAL)),
        bench=options.bench,
    )
    return _Begun(job=run, profile=profile, started=folder.started, details=folder.details)


def _resumed(options: ChecklistOptions, path: Path, out: Path) -> _Begun:
    try:
        begun = _Begun.model_validate(read_metadata(path))
    except ValidationError:
        raise InputError(f"the header of {path} is damaged: start anew in another folder") from None
    run = begun.job
    stored = [Path(each).name for each in run.features]
    changed = {
        "--profile or --set": options.profile
        and (options.profile.name, options.profile.terms) != (begun.profile.name, begun.profile.terms),
        "--tags": options.tags not in (None, run.tags),
        "--all": options.every and not run.every,
        "--plan": options.plan
        and not (run.plan and options.plan.is_file() and sha256(options.plan) == sha256(out / run.plan)),
        "--bench": options.bench and options.bench != run.bench,
        "--features": any(
            portable_name((each if each.is_dir() else each.parent).resolve().name) not in stored
            for each in options.features
        ),
    }
    for name, differs in changed.items():
        if differs:
            raise InputError(f"{name} is not as this checklist was started: give --resume and --out alone")
    return begun
