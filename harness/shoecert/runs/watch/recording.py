"""Opens a watch's ports and journal, new or resumed, and turns the journal into the files that are judged."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, ValidationError

from shoecert.core.profile import Profile
from shoecert.core.result import Input
from shoecert.evidence.details import Details
from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.shoe_input import ShoeCapture, ShoeSource, capture_shoe, describe_shoe, shoe_protocol
from shoecert.runs.audit import AuditRun
from shoecert.scenarios.planning.model import Plan, load_plan
from shoecert_drivers.journal import JournalWriter
from shoecert_drivers.logs.feed import Feed, open_feed
from shoecert_drivers.shoes.events import ShoeEvent
from shoecert_drivers.shoes.listener import ShoeListener
from shoecert_drivers.shoes.port import line_settings
from shoecert_drivers.shoes.sources import is_live
from shoecert_engine.errors import InputError
from shoecert_engine.settings import Affects, settings_that

from .judging import WatchRun, journalled_lines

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


class _Started(BaseModel):
    """What a resumed watch needs of the first."""

    format: int = 1
    job: WatchRun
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
        if shoe and is_live(shoe.source):
            protocol = shoe_protocol(shoe)[1]
            line = line_settings(protocol.line, shoe.baud, shoe.line)
            listener = ShoeListener(shoe.source, protocol, None, line=line, listen_only=shoe.listen_only)
            self.listener = stack.enter_context(listener)
        if options.resume:
            self.job = self._resumed_job(options, profile)
            self._open_feed(options, stack, folder.path / self.job.journal)
            self.journal = stack.enter_context(JournalWriter.resume(folder.path / self.job.journal))
        else:
            self._open_feed(options, stack, None)
            self._start(options, profile, stack)
        # It is judged as it was followed, whatever its content or its name suggests.
        self.job.audit.log_format = "jsonl"
        self.job.rounds_asked, self.job.cards_asked = options.rounds, options.count
        for source in (self.listener, self.feed):
            if source is not None:
                source.journal = self.journal

    @property
    def plan(self) -> Plan | None:
        return load_plan(self.folder.path / self.job.plan) if self.job.plan else None

    def lines(self, *, complete_only: bool = False) -> Iterator[str]:
        return journalled_lines(self.job, self.folder.path, complete_only=complete_only)

    def events(self) -> Iterable[Sequence[ShoeEvent]]:
        return self.job.audit.shoe.events(self.folder.path) if self.job.audit.shoe else ()

    def write_log(self, rounds: int | None) -> None:
        """The rounds as an ordinary log, so that `audit` can read them too."""
        path, written = self.folder.path / self.job.audit.logs[0], 0
        with path.open("w", encoding="utf-8", errors="surrogateescape", newline="\n") as file:
            for line in self.lines():
                if written == rounds:
                    break
                file.write(line + "\n")
                written += bool(line.strip())
        self.job.audit.end_bounded = written == rounds

    def _open_feed(self, options: WatchOptions, stack: ExitStack, resumed: Path | None) -> None:
        if options.log is not None:
            self.feed = stack.enter_context(open_feed(options.log, resume=resumed, from_end=options.from_end))

    def _start(self, options: WatchOptions, profile: Profile, stack: ExitStack) -> None:
        folder, shoe = self.folder, options.shoe
        plan = folder.take(options.plan, "plan") if options.plan else None
        if plan:
            _check_plan(load_plan(plan), profile)
        capture: ShoeCapture | None = capture_shoe(shoe, folder) if shoe and not self.listener else None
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
        self.job = WatchRun(
            audit=AuditRun(logs=[folder.relative(log)], shoe=capture),
            journal=folder.relative(path),
            feed=feed,
            plan=folder.relative(plan) if plan else None,
            typed=self.feed is None,
            bench=options.bench,
        )
        started = _Started(job=self.job, profile=profile, started=folder.started, details=folder.details)
        folder.write(STARTED, started.model_dump_json(indent=2))

    def _resumed_job(self, options: WatchOptions, profile: Profile) -> WatchRun:
        try:
            started = _Started.model_validate_json((self.folder.path / STARTED).read_bytes())
        except (OSError, ValidationError):
            raise InputError(
                f"{self.folder.path} holds no watch to resume: start one in a new folder"
            ) from None
        self.folder.started, self.folder.details = started.started, options.details or started.details
        job, shoe = started.job, started.job.audit.shoe
        was_live = shoe is not None and shoe.file == job.journal
        same_shoe = was_live == (self.listener is not None)
        if same_shoe and shoe and options.shoe:
            same_shoe = shoe_protocol(options.shoe)[1].name == shoe.described.protocol
        if started.profile.values != profile.values or job.typed != (options.log is None) or not same_shoe:
            raise InputError(
                "--resume needs the profile, the protocol and the kind of feed that the watch began with"
            )
        return job


def _check_plan(plan: Plan, profile: Profile) -> None:
    values = profile.values
    harmless = {"shuffle", *settings_that(Affects.BETTING)}.difference(settings_that(Affects.STAKES))
    changed = [n for n, v in plan.settings.items() if values.get(n, v) != v and n not in harmless]
    if changed:
        raise InputError(
            f"the plan was made with another value of {', '.join(changed)}, so its rounds would not fall as "
            "written: watch with the profile it was made for, or make a new plan"
        )
