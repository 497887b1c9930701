"""Options and endings that several commands share."""

import json
from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, NoReturn, Self

import typer
from pydantic import BaseModel

from shoecert.core.bench import Bench, load_bench
from shoecert.core.open_settings import settings_to_settle
from shoecert.core.profile import Profile, load_profile
from shoecert.core.reasons import counted
from shoecert.core.result import Result
from shoecert.core.window import Window
from shoecert.evidence.details import Details, load_details
from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.manifest import REPORT
from shoecert.evidence.shoe_input import ShoeSource
from shoecert.review.sealing import run_and_seal
from shoecert.runs.audit import Recorded
from shoecert.runs.kind import Finished
from shoecert_drivers.shoes.base import LineSettings
from shoecert_drivers.shoes.port import line_settings
from shoecert_engine.errors import InputError

from .new_file import free_path
from .views.brief import show_brief
from .views.console import console, say
from .views.result import show_result

_PROFILES = "live, live-vip, online, online-multihand, or a TOML file."


def _check_against_job(context: typer.Context, name: str | None) -> str | None:
    """Refuses another game than that of --job before any time is spent at the table."""
    if name and context.default_map and name != (own := context.default_map["profile"]):
        from shoecert.review.job.merging import same_rulebook

        if not same_rulebook(load_profile(name), load_profile(own)):
            raise InputError(
                f"--profile {name} has another rulebook than the job: leave out --profile or --job"
            )
    return name


ProfileName = Annotated[str, typer.Option(metavar="P", help=_PROFILES, callback=_check_against_job)]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Settle or change a setting. Repeats.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON, and nothing else.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Write the evidence to this new folder.")]
DetailsFile = Annotated[
    Details | None,
    typer.Option(
        metavar="FILE",
        envvar="SHOECERT_DETAILS",
        parser=lambda given: given if isinstance(given, Details) else load_details(Path(given)),
        help="The lab, client and item to name in the report, as TOML.",
    ),
]
Resume = Annotated[bool, typer.Option("--resume", help="Carry on with the unfinished run in --out.")]
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="An evidence folder.")]
HidePlayers = Annotated[
    bool, typer.Option("--pseudonyms", help="Hide player ids. The inputs still hold them.")
]
Pdf = Annotated[bool, typer.Option("--pdf", help="Write report.pdf too, through Chromium or Edge.")]
Features = Annotated[
    list[Path] | None, typer.Option(metavar="DIR", help="Your own feature files, not the built-in ones.")
]
Tags = Annotated[str | None, typer.Option(metavar="EXPR", help='Such as "play and not LIVE-15".')]

Logs = Annotated[list[Path], typer.Argument(metavar="LOG", help="The table's logs, in order.")]
LogFormat = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="NAME",
        help="jsonl, json, csv, tsv, xlsx, xml or a plug-in. Told from the file if not given.",
    ),
]
LogMapping = Annotated[
    Path | None, typer.Option(metavar="FILE", help="How to read a vendor's layout. 'log inspect' drafts one.")
]
AnyTen = Annotated[bool, typer.Option("--any-ten", help="The log writes T for a jack, queen or king too.")]
Table = Annotated[str | None, typer.Option(metavar="ID", help="Only this table's rounds.")]

_SOURCE = "A serial port, a pyserial URL or a capture."
Source = Annotated[str, typer.Argument(metavar="SOURCE", help=_SOURCE)]
Shoe = Annotated[str | None, typer.Option(metavar="SOURCE", help=_SOURCE)]
Protocol = Annotated[
    str | None, typer.Option(metavar="NAME", help="What the shoe speaks: a name, or a TOML file.")
]
ProtocolOptions = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="An option of the protocol. Repeats."),
]
Baud = Annotated[int | None, typer.Option(metavar="RATE", min=1, help="Override the protocol's baud rate.")]
Line = Annotated[
    str | None, typer.Option(metavar="8N1", help="Override the data bits, parity and stop bits.")
]
ListenOnly = Annotated[
    bool, typer.Option("--listen-only", help="For a tap: never write, and keep DTR and RTS down.")
]
Declared = Annotated[
    str | None,
    typer.Option(
        "--declare", metavar="hardware|emulator", help="Say what the source is. 'real' means hardware."
    ),
]
Verbose = Annotated[
    bool, typer.Option("--verbose", "-v", help="Show each round and all that was not checked.")
]


@dataclass(frozen=True)
class BenchOptions:
    """The game, from the command line or else from a bench file."""

    profile: Annotated[str | None, typer.Option(metavar="P", help=_PROFILES, callback=_check_against_job)] = (
        None
    )
    settings: Settings = None
    bench: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A TOML file of these options. The command line wins.")
    ] = None

    @cached_property
    def file(self) -> Bench:
        return load_bench(self.bench) if self.bench else Bench()

    @property
    def name(self) -> str | None:
        return self.profile or self.file.profile

    @property
    def changes(self) -> list[str]:
        return [*self.file.set_list, *(self.settings or ())]

    def game(self, default: str | None = None) -> Profile:
        if not (name := self.name or default):
            raise InputError("name the game with --profile, or in a --bench file")
        return load_profile(name, self.changes)


@dataclass(frozen=True)
class LogOptions:
    """How to read a log."""

    log_format: LogFormat = None
    mapping: LogMapping = None
    any_ten: AnyTen = False

    def recorded(self, logs: list[Path], shoe: ShoeSource | None, window: Window) -> Recorded:
        return Recorded(logs, shoe, window, self.log_format, self.mapping, self.any_ten)


@dataclass(frozen=True)
class CaptureOptions:
    """How to read a shoe's bytes."""

    protocol: Protocol = None
    protocol_options: ProtocolOptions = None
    declared: Declared = None

    @property
    def declaration(self) -> Literal["hardware", "emulator"] | None:
        match self.declared:
            case None:
                return None
            case "hardware" | "real":
                return "hardware"
            case "emulator":
                return "emulator"
        raise InputError(f"--declare takes real, hardware or emulator, and not {self.declared!r}")

    def source(self, name: str) -> ShoeSource:
        options = assignments(self.protocol_options, "--option")
        return ShoeSource(name, self.protocol, options, declared=self.declaration)

    def refuse_without_shoe(self, *others: object) -> None:
        if any((*astuple(self), *others)):
            raise InputError("an option for the shoe is given, but no shoe: add --shoe SOURCE")


@dataclass(frozen=True)
class PortOptions(CaptureOptions):
    """How to open its port, too."""

    baud: Baud = None
    line: Line = None
    listen_only: ListenOnly = False

    def source(self, name: str) -> ShoeSource:
        # A mistyped setting is refused even with a capture.
        line_settings(LineSettings(), self.baud, self.line)
        return replace(super().source(name), baud=self.baud, line=self.line, listen_only=self.listen_only)


@dataclass(frozen=True)
class ShoeOptions(PortOptions):
    """When to stop listening, too."""

    count: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="On a live port, end after N cards.")
    ] = None
    idle: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="On a live port, end after this much silence.")
    ] = None

    def source(self, name: str) -> ShoeSource:
        return replace(super().source(name), count=self.count, idle=self.idle)


def _supply_from_job(context: typer.Context, path: Path | None) -> Path | None:
    """Makes the job's profile and details, and a new folder in it, the defaults of the other options."""
    if path is None:
        return None
    from shoecert.review.job.changes import free_run_folder
    from shoecert.review.job.folder import JobFolder

    job, name = JobFolder.open(path), "-".join(context.command_path.split()[1:])
    if count := len(settings_to_settle(job.profile)):
        tell(
            f"The job has {counted(count, 'open setting')}. Once settled, they may call for this work again."
        )
    out = free_path(str(job.path / name)) if name == "plan" else free_run_folder(job, name)
    context.default_map = {"profile": job.profile_name, "details": job.details, "out": out}
    return job.path


InJob = Annotated[
    Path | None,
    typer.Option(
        "--job",
        metavar="DIR",
        is_eager=True,
        callback=_supply_from_job,
        help="Use this job's profile and details, and keep the result in it.",
    ),
]


def add_to_job(job: Path, run: Path) -> None:
    from shoecert.review.job.changes import add
    from shoecert.review.job.next_steps import command

    add(job, [run], fresh=True)
    tell(f"The job has it. Next: {command('job', 'status', job)}")


@dataclass(frozen=True)
class ReportOutput:
    """Where a verdict goes."""

    as_json: AsJson = False
    verbose: Verbose = False
    out: Out = None
    details: DetailsFile = None

    def always_kept(self, command: str, *, resume: bool = False) -> Self:
        """For work that cannot be had again. With no --out it gets a free name, such as `watch-DATE-TIME`."""
        if resume and self.out is None:
            raise InputError(f"--resume needs --out, with the folder of the {command} to carry on")
        return replace(self, out=self.out or free_path(f"{command}-{datetime.now():%Y%m%d-%H%M%S}"))

    def seal(self, run: Callable[[EvidenceFolder], Finished], *, resume: bool = False) -> Result:
        return run_and_seal(run, self.out, self.details, resume=resume)

    def show(self, result: Result, *, next_step: bool = True) -> None:
        if self.as_json:
            print(result.to_json())
        elif self.verbose:
            show_result(console(), result)
        else:
            show_brief(console(), result, next_step=next_step)

    def end_with(self, result: Result) -> NoReturn:
        self.show(result)
        self.end(result.exit_code)

    def end(self, code: int) -> NoReturn:
        if self.out is not None:
            self._kept_in(self.out)
        raise typer.Exit(code)

    def _kept_in(self, out: Path) -> None:
        tell(f"The evidence is in {out}, and its report is {out / REPORT}")


@dataclass(frozen=True)
class Output(ReportOutput):
    """A run's can go into a job too."""

    job: InJob = None

    def _kept_in(self, out: Path) -> None:
        super()._kept_in(out)
        if self.job:
            add_to_job(self.job, out)


def assignments(values: list[str] | None, option: str) -> dict[str, str]:
    pairs = [value.partition("=") for value in values or ()]
    for name, equals, _ in pairs:
        if not equals:
            raise InputError(f"{option} takes NAME=VALUE, and not {name!r}")
    return {name.strip(): value for name, _, value in pairs}


def listening_on(shoe: ShoeSource) -> str:
    count, idle = shoe.count, shoe.idle
    ends = [f"{count} cards" if count else "", f"{idle:g} seconds of silence" if idle else ""]
    return f"Listening on {shoe.source} until {' or '.join(filter(None, ends)) or 'Ctrl-C'}."


def print_json(data: BaseModel | Mapping[str, object]) -> None:
    if isinstance(data, BaseModel):
        print(data.model_dump_json(indent=2, ensure_ascii=True))
    else:
        print(json.dumps(data, indent=2))


def tell(message: str) -> None:
    """Progress and prompts go to stderr, so that stdout holds the result alone."""
    say(console(stderr=True), message)
