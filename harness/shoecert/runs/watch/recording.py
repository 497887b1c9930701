"""Opens a watch's ports and journal, new or resumed, and turns the journal into the files that are judged."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from pydantic import BaseModel, ValidationError

from shoecert.core.profile import Profile
from shoecert.core.result import Input, Result
from shoecert.core.window import Window
from shoecert.evidence.details import Details
from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.shoe_input import ShoeSource, capture_shoe, describe_shoe, shoe_protocol
from shoecert.scenarios.planning.model import Plan, load_plan
from shoecert_drivers.journal import JournalWriter
from shoecert_drivers.logs.exact_json import is_object
from shoecert_drivers.logs.feed import Feed, open_feed
from shoecert_drivers.logs.mapping.load import load_mapping
from shoecert_drivers.shoes.events import ShoeEvent
from shoecert_drivers.shoes.listener import ShoeListener
from shoecert_drivers.shoes.sources import is_live
from shoecert_engine.errors import InputError
from shoecert_engine.settings import SETTINGS, Affects, settings_that

from .edges import WatchAudit
from .feed_reader import FeedReader
from .judging import WatchRun

STARTED = "watch.json"


@dataclass(frozen=True)
class WatchOptions:
    log: str | None
    """The feed. None if the operator types the rounds."""
    shoe: ShoeSource | None = None
    plan: Path | None = None
    rounds: int | None = None
    idle: float | None = None
    count: int | None = None
    from_end: bool = False
    resume: bool = False
    bench: dict[str, str] = field(default_factory=dict)
    details: Details | None = None
    mapping: Path | None = None
    any_ten: bool = False
    table: str | None = None


class _Started(BaseModel):
    """What a resumed watch needs of the first."""

    format: int = 1
    job: WatchRun
    """Named as in `run.json`."""
    profile: Profile
    started: str
    details: Details


class Recording:
    def __init__(
        self, options: WatchOptions, profile: Profile, folder: EvidenceFolder, stack: ExitStack
    ) -> None:
        self.folder = folder
        self.listener: ShoeListener | None = None
        self.feed: Feed | None = None
        shoe = options.shoe
        if options.mapping and load_mapping(options.mapping).row == "transaction":
            raise InputError("the mapping is of a ledger: give the one for the table's feed")
        if shoe and is_live(shoe.source):
            self.listener = stack.enter_context(shoe.listener(shoe_protocol(shoe)[1]))
        if options.resume:
            self.run = self._resumed_run(options, profile)
        resumed = folder.path / self.run.journal if options.resume else None
        if options.log is not None:
            self.feed = stack.enter_context(
                open_feed(options.log, resume=resumed, from_end=options.from_end, mapping=options.mapping)
            )
        if resumed:
            self.journal = stack.enter_context(JournalWriter.resume(resumed))
        else:
            self._start(options, profile, stack)
        self.run.rounds_asked, self.run.cards_asked = options.rounds, options.count
        for source in (self.listener, self.feed):
            if source is not None:
                source.journal = self.journal

    def events(self) -> Iterable[Sequence[ShoeEvent]]:
        return self.run.audit.shoe.events(self.folder.path) if self.run.audit.shoe else ()

    def write_log(self, profile: Profile, rounds: int | None, *, interrupted: bool) -> None:
        rest = self.feed.unfinished() if self.feed else []
        _write_log(self.run, self.folder.path, profile, rest, rounds, interrupted=interrupted)

    def _start(self, options: WatchOptions, profile: Profile, stack: ExitStack) -> None:
        folder, shoe = self.folder, options.shoe
        plan = folder.take(options.plan, "plan") if options.plan else None
        if plan:
            _check_plan(load_plan(plan), profile)
        mapping = folder.take(options.mapping, "mapping") if options.mapping else None
        capture = capture_shoe(shoe, folder) if shoe and not self.listener else None
        path = folder.new_input("watch.journal")
        header = self.listener.metadata(shoe.declared or "undeclared") if self.listener and shoe else {}
        self.journal = stack.enter_context(JournalWriter.create(path, header))
        if self.listener and shoe:
            capture = describe_shoe(shoe, path, folder)
        is_file = options.log is not None and "://" not in options.log
        log = folder.new_input(
            Path(options.log or "").name.removesuffix(".gz") if is_file else "rounds.jsonl"
        )
        if self.feed is None:
            feed = Input(
                role="operator", name=options.bench.get("operator", "at the terminal"), transport="typed"
            )
        else:
            feed = Input(role="log", name=log.name, transport=self.feed.transport)
        self.run = WatchRun(
            audit=WatchAudit(
                logs=[folder.relative(log)],
                shoe=capture,
                window=Window(table=options.table),
                mapping=folder.relative(mapping) if mapping else None,
                any_ten=_any_ten(options),
            ),
            from_mid_play=options.log is not None and (options.from_end or not is_file),
            journal=folder.relative(path),
            feed=feed,
            plan=folder.relative(plan) if plan else None,
            typed=self.feed is None,
            bench=options.bench,
        )
        started = _Started(job=self.run, profile=profile, started=folder.started, details=folder.details)
        folder.write(STARTED, started.model_dump_json(indent=2))

    def _resumed_run(self, options: WatchOptions, profile: Profile) -> WatchRun:
        try:
            started = _Started.model_validate_json((self.folder.path / STARTED).read_bytes())
        except (OSError, ValidationError):
            raise InputError(
                f"{self.folder.path} holds no watch to resume: start one in a new folder"
            ) from None
        self.folder.started, self.folder.details = started.started, options.details or started.details
        run, shoe = started.job, started.job.audit.shoe
        was_live = shoe is not None and shoe.file == run.journal
        same_shoe = was_live == (self.listener is not None)
        if same_shoe and shoe and options.shoe:
            same_shoe = shoe_protocol(options.shoe)[1].name == shoe.described.protocol
        if started.profile.terms != profile.terms or run.typed != (options.log is None) or not same_shoe:
            raise InputError(
                "--resume needs the profile, the protocol and the kind of feed that the watch began with"
            )
        audit, mapping = run.audit, options.mapping and load_mapping(options.mapping)
        first_mapping = audit.mapping and load_mapping(self.folder.path / audit.mapping)
        if (mapping, _any_ten(options), options.table) != (first_mapping, audit.any_ten, audit.window.table):
            raise InputError("--resume needs the --mapping, --table and --any-ten that the watch began with")
        return run


def watch_so_far(folder: Path) -> Result:
    """Judges an unfinished watch as if Ctrl-C had ended it."""
    started = _Started.model_validate_json((folder / STARTED).read_bytes())
    _write_log(started.job, folder, started.profile, [], None, interrupted=True)
    return started.job.judge(folder, started.profile, None)


def _write_log(
    run: WatchRun, folder: Path, profile: Profile, rest: list[str], rounds: int | None, *, interrupted: bool
) -> None:
    """What was received, as an ordinary log, so that `audit` can read it too."""
    unended = rest.pop() if rest and not is_object(rest[-1]) else None

    def whole() -> Iterator[str]:
        return chain(run.received(folder, complete_only=True), rest)

    last = FeedReader(run, folder, profile).bound(whole(), unended, rounds, interrupted=interrupted)
    lines: Iterable[str] = (line + "\n" for line in whole())
    if unended is not None:
        # Only the lack of a line end shows that a CSV's last cell may be cut off.
        lines = chain(lines, [unended if run.audit.log_format == "csv" else unended + "\n"])
    path = folder / run.audit.logs[0]
    with path.open("w", encoding="utf-8", errors="surrogateescape", newline="\n") as file:
        file.writelines(islice(lines, last))


def _any_ten(options: WatchOptions) -> bool:
    return options.any_ten or (options.mapping is not None and load_mapping(options.mapping).any_ten)


def _check_plan(plan: Plan, profile: Profile) -> None:
    advice = "watch with the profile it was made for, or make a new plan"
    plan.check_wagers(profile, advice)
    values, made_for = profile.values, plan.values
    # These two change only the bets behind and the time-outs that a plan has.
    unused = [n for n in ("bet_behind", "timeout_decision") if made_for.get(n) == SETTINGS[n].default]
    harmless = {"shuffle", *unused, *settings_that(Affects.BETTING | Affects.AUDIT)}.difference(
        settings_that(Affects.STAKES)
    )
    changed = [n for n, v in made_for.items() if values.get(n, v) != v and n not in harmless]
    if changed:
        raise InputError(
            f"the plan was made with another value of {', '.join(changed)}, so its rounds would not fall as "
            f"written: {advice}"
        )
