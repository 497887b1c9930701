"""shoecert watch"""

from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.bench import Bench, load_bench
from shoecert.core.profile import load_profile
from shoecert_engine.errors import InputError

from . import options as opt
from . import prompts
from .option_groups import grouped


@grouped
def watch_command(
    *,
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
    port: opt.ShoeOptions,
    output: opt.Output,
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
    if resume and output.out is None:
        raise InputError("--resume needs --out, with the folder of the watch to carry on")
    if port.idle is not None and not port.idle > 0:
        raise InputError(f"--idle {port.idle:g} cannot be waited for: give a number of seconds above 0")
    source = None
    if shoe is not None:
        source = opt.PortOptions(
            port.protocol or bench.protocol,
            [*bench.option_list, *(port.protocol_options or ())],
            port.declared or bench.declare,
            port.baud or bench.baud,
            port.line or bench.line,
            port.listen_only or bench.listen_only,
        ).source(shoe)
    else:
        opt.ShoeOptions(port.protocol, count=port.count).refuse_without_shoe()
    game = load_profile(profile, [*bench.set_list, *(settings or ())])
    options = WatchOptions(
        log,
        source,
        plan,
        rounds or bench.rounds,
        port.idle,
        port.count,
        from_end,
        resume,
        bench.described(),
        output.details,
    )
    output, view = output.always_kept("watch"), WatchView()
    ask = view.ask if prompts.can_ask() else None
    output.end_with(output.seal(lambda folder: watch(folder, game, options, view, ask), resume=resume))
