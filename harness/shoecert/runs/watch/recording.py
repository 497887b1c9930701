"""Opens a watch's ports and journal, new or resumed, and turns the journal into the files that are judged."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from pydantic import BaseModel, ValidationError

from shoecert.core.profile import Profile
from shoecert.core.result import Input
from shoecert.core.window import Window
from shoecert.evidence.details import Details
from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.shoe_input import ShoeSource, capture_shoe, describe_shoe, shoe_protocol
from shoecert.runs.kind import Finished
from shoecert.scenarios.planning.model import Plan, load_plan
from shoecert_drivers.journal import JournalWriter, read_journal, read_metadata
from shoecert_drivers.logs.exact_json import is_object
from shoecert_drivers.logs.feed import Feed, open_feed
from shoecert_drivers.logs.feed_text import LineSplitter
from shoecert_drivers.logs.mapping.load import load_mapping
from shoecert_drivers.shoes.captures import decoded, stream_in
from shoecert_drivers.shoes.events import ShoeEvent
from shoecert_drivers.shoes.listener import ShoeListener
from shoecert_engine.errors import InputError
from shoecert_engine.settings import SETTINGS, Affects, settings_that

from .edges import WatchAudit
from .feed_reader import FeedReader
from .judging import WatchRun
from .streams import AT_A_TERMINAL, ON_A_FLOOR, Pace

STARTED = "watch.json"
CUT_BETWEEN_ROUNDS = "cut_between_rounds"
"""In a journal's metadata: the watch went on in another folder, and left no round in two parts."""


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
    on_floor: bool = False
    """It is one of many in a service, whose pages others can see. A link that is down at the start is awaited."""
    position: Path | None = None
    """A journal that says where an earlier watch left the feed, to go on from there."""
    until: Callable[[], bool] = lambda: False
    """Asked after each step: true ends the watch."""

    @property
    def pace(self) -> Pace:
        if not self.on_floor:
            return AT_A_TERMINAL
        # A plan's questions hold the judge up, and the links are read on meanwhile.
        return ON_A_FLOOR._replace(backlog=AT_A_TERMINAL.backlog) if self.plan else ON_A_FLOOR


class Begun(BaseModel):
    """What a resumed watch needs of the first."""

    format: int = 1
    job: WatchRun
    """Named as in `run.json`."""
    profile: Profile
    started: str
    details: Details

    @classmethod
    def read(cls, folder: Path) -> "Begun":
        try:
            return cls.model_validate_json((folder / STARTED).read_bytes())
        except (OSError, ValidationError):
            raise InputError(f"{folder} holds no watch to resume: start one in a new folder") from None

    def check_same(self, folder: Path, options: WatchOptions, profile: Profile) -> None:
        run, shoe = self.job, self.job.audit.shoe
        was_live = shoe is not None and shoe.file == run.journal
        same_shoe = was_live == bool(options.shoe and options.shoe.is_live)
        if same_shoe and shoe and options.shoe:
            same_shoe = shoe_protocol(options.shoe)[1].name == shoe.described.protocol
        if self.profile.terms != profile.terms or run.typed != (options.log is None) or not same_shoe:
            raise InputError(
                "--resume needs the profile, the protocol and the kind of feed that the watch began with"
            )
        audit, mapping = run.audit, options.mapping and load_mapping(options.mapping)
        first_mapping = audit.mapping and load_mapping(folder / audit.mapping)
        if (mapping, _any_ten(options), options.table) != (first_mapping, audit.any_ten, audit.window.table):
            raise InputError("--resume needs the --mapping, --table and --any-ten that the watch began with")


class Recording:
    def __init__(
        self, options: WatchOptions, profile: Profile, folder: EvidenceFolder, stack: ExitStack
    ) -> None:
        self.folder, self.resumed = folder, options.resume
        self.listener: ShoeListener | None = None
        self.feed: Feed | None = None
        shoe = options.shoe
        check_feed_mapping(options.mapping)
        protocol = shoe_protocol(shoe)[1] if shoe and shoe.is_live else None
        if options.resume:
            begun = Begun.read(folder.path)
            begun.check_same(folder.path, options, profile)
            folder.started, folder.details = begun.started, options.details or begun.details
            self.run = begun.job
        resumed = folder.path / self.run.journal if options.resume else None
        if options.log is not None:
            feed = open_feed(
                options.log,
                resume=resumed or options.position,
                from_end=options.from_end,
                mapping=options.mapping,
                awaited=options.on_floor,
                poll=options.pace.file_poll,
            )
            self.feed = stack.enter_context(feed)
        if shoe and protocol:
            self.listener = stack.enter_context(shoe.listener(protocol))
        self._journals = stack.enter_context(ExitStack())
        if resumed:
            self._write_to(JournalWriter.resume(resumed))
        else:
            self._start(options, profile)
        self.run.rounds_asked, self.run.cards_asked = options.rounds, options.count

    def carry_on_in(self, folder: EvidenceFolder) -> None:
        """Go on in a folder that `carrying_on.divide` made. The links stay open, so nothing is missed."""
        self.folder, self.run, self.resumed = folder, Begun.read(folder.path).job, True
        self._write_to(JournalWriter.resume(folder.path / self.run.journal, stopped=False))

    def _write_to(self, journal: JournalWriter) -> None:
        self._journals.close()
        self.journal = self._journals.enter_context(journal)
        for source in (self.listener, self.feed):
            if source is not None:
                source.journal = journal

    def events(self) -> Iterable[Sequence[ShoeEvent]]:
        """Those of a capture, or those that a port has given so far."""
        shoe, path = self.run.audit.shoe, self.folder.path
        if shoe and self.listener:
            so_far = stream_in(read_journal(path / shoe.file), ended=False)
            return decoded(so_far, shoe.load_protocol(path), ended=False)
        return shoe.events(path) if shoe else ()

    def write_log(self, profile: Profile, rounds: int | None, *, interrupted: bool) -> None:
        rest = self.feed.unfinished() if self.feed else []
        _write_log(self.run, self.folder.path, profile, rest, rounds, interrupted=interrupted)

    def _start(self, options: WatchOptions, profile: Profile) -> None:
        folder, shoe = self.folder, options.shoe
        plan = folder.take(options.plan, "plan") if options.plan else None
        if plan:
            _check_plan(load_plan(plan), profile)
        mapping = folder.take(options.mapping, "mapping") if options.mapping else None
        capture = capture_shoe(shoe, folder) if shoe and not self.listener else None
        path = folder.new_input("watch.journal")
        header = self.listener.metadata(shoe.declared or "undeclared") if self.listener and shoe else {}
        self._write_to(JournalWriter.create(path, header))
        for entry in read_journal(options.position) if options.position else ():
            self.journal.copy(entry)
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
            from_mid_play=options.log is not None
            and (options.from_end or not is_file or bool(options.position)),
            journal=folder.relative(path),
            feed=feed,
            plan=folder.relative(plan) if plan else None,
            typed=self.feed is None,
            bench=options.bench,
        )
        started = Begun(job=self.run, profile=profile, started=folder.started, details=folder.details)
        folder.write(STARTED, started.model_dump_json(indent=2))


def check_feed_mapping(mapping: Path | None) -> None:
    if mapping and load_mapping(mapping).row == "transaction":
        raise InputError("the mapping is of a ledger: give the one for the table's feed")


def finish_watch(folder: EvidenceFolder) -> Finished:
    """Judges a watch that no longer records, as if Ctrl-C had ended it."""
    begun, splitter = Begun.read(folder.path), LineSplitter()
    run, profile, folder.started, folder.details = begun.job, begun.profile, begun.started, begun.details
    journal = folder.path / run.journal
    for _ in splitter.replay(read_journal(journal), complete_only=True):
        pass
    interrupted = not read_metadata(journal).get(CUT_BETWEEN_ROUNDS)
    _write_log(run, folder.path, profile, splitter.unfinished(), None, interrupted=interrupted)
    return Finished(run, run.judge(folder.path, profile, folder.findings_file), profile)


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
