"""shoecert watch"""

from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.bench import Bench, load_bench
from shoecert.core.profile import load_profile
from shoecert.review.sealing import run_and_seal
from shoecert_engine.errors import InputError

from . import options as opt
from . import prompts


def watch_command(
    profile: Annotated[
        str | None, typer.Option(metavar="P", help="A built-in profile or a TOML file.")
    ] = None,
    settings: opt.Settings = None,
    log: Annotated[
        str | None, typer.Option(metavar="FILE", help="The table's feed: a growing file, or tcp://HOST:PORT.")
    ] = None,
    plan: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The plan.json that the shoe was stacked from.")
    ] = None,
    rounds: Annotated[int | None, typer.Option(metavar="N", min=1, help="End after N rounds.")] = None,
    from_end: Annotated[bool, typer.Option("--from-end", help="Skip what the log already holds.")] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Carry on with the unfinished watch in --out.")
    ] = False,
    bench_file: opt.BenchFile = None,
    shoe: opt.Shoe = None,
    protocol: opt.Protocol = None,
    protocol_options: opt.ProtocolOptions = None,
    baud: opt.Baud = None,
    line: opt.Line = None,
    listen_only: opt.ListenOnly = False,
    count: opt.Count = None,
    idle: opt.Idle = None,
    declared: opt.Declared = None,
    as_json: opt.AsJson = False,
    out: opt.Out = None,
    details: opt.DetailsFile = None,
) -> None:
    """Judge a running table, round by round, in ordinary play or to a plan."""
    from shoecert.runs.watch.recording import WatchOptions
    from shoecert.runs.watch.run import watch

    from .views.watch import WatchView

    bench = load_bench(bench_file) if bench_file else Bench()
    profile, log, shoe = profile or bench.profile, log or bench.log, shoe or bench.shoe
    plan = plan or bench.plan
    plan = plan / "plan.json" if plan and plan.is_dir() else plan
    if profile is None:
        raise InputError("name the game with --profile, or in a --bench file")
    if log is None and not (plan and prompts.can_ask()):
        raise InputError(
            "name the table's feed with --log; without one, give --plan and type the rounds at a terminal"
        )
    if resume and out is None:
        raise InputError("--resume needs --out, with the folder of the watch to carry on")
    if idle is not None and not idle > 0:
        raise InputError(f"--idle {idle:g} cannot be waited for: give a number of seconds above 0")
    source = None
    if shoe is not None:
        source = opt.shoe_source(
            shoe,
            protocol or bench.protocol,
            [*bench.option_list, *(protocol_options or ())],
            baud or bench.baud,
            line or bench.line,
            listen_only or bench.listen_only,
            None,
            None,
            declared or bench.declare,
        )
    elif protocol or count:
        raise InputError("an option for the shoe is given, but no shoe: add --shoe SOURCE")
    game = load_profile(profile, [*bench.set_list, *(settings or ())])
    # Live play cannot be had again, so it is always kept.
    out = out or opt.new_folder("watch")
    options = WatchOptions(
        log, source, plan, rounds or bench.rounds, idle, count, from_end, resume, bench.described(), details
    )
    view = WatchView()
    ask = view.ask if prompts.can_ask() else None
    result = run_and_seal(lambda folder: watch(folder, game, options, view, ask), out, details, resume=resume)
    opt.end_with(result, as_json, out)
