"""shoecert watch"""

from pathlib import Path
from typing import Annotated

import typer

from shoecert.runs.watch.recording import WatchOptions
from shoecert.runs.watch.run import watch
from shoecert.scenarios.planning.model import plan_file
from shoecert_engine.errors import InputError

from . import options as opt
from . import prompts
from .views.watch import WatchView


def watch_command(
    *,
    bench: opt.BenchOptions,
    log: Annotated[
        str | None, typer.Option(metavar="FILE", help="The table's feed: a growing file, or tcp://HOST:PORT.")
    ] = None,
    plan: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The plan.json that the shoe was stacked from.")
    ] = None,
    rounds: Annotated[int | None, typer.Option(metavar="N", min=1, help="End after N rounds.")] = None,
    from_end: Annotated[bool, typer.Option("--from-end", help="Skip what the log already holds.")] = False,
    mapping: opt.LogMapping = None,
    any_ten: opt.AnyTen = False,
    table: opt.Table = None,
    resume: opt.Resume = False,
    shoe: opt.Shoe = None,
    port: opt.ShoeOptions,
    output: opt.Output,
) -> None:
    """Judge a running table, round by round, in ordinary play or to a plan."""
    game, file = bench.game(), bench.file
    log, shoe, plan = log or file.log, shoe or file.shoe, plan_file(plan or file.plan)
    if log is None and not (plan and prompts.can_ask()):
        raise InputError(
            "name the table's feed with --log; without one, give --plan and type the rounds at a terminal"
        )
    if log is None and (mapping or any_ten or table):
        raise InputError("--mapping, --any-ten and --table are for the table's feed: name it with --log")
    if port.idle is not None and not port.idle > 0:
        raise InputError(f"--idle {port.idle:g} cannot be waited for: give a number of seconds above 0")
    source = None
    if shoe is not None:
        source = opt.PortOptions(
            port.protocol or file.protocol,
            [*file.option_list, *(port.protocol_options or ())],
            port.declared or file.declare,
            port.baud or file.baud,
            port.line or file.line,
            port.listen_only or file.listen_only,
        ).source(shoe)
    else:
        opt.ShoeOptions(port.protocol, count=port.count).refuse_without_shoe()
    options = WatchOptions(
        log,
        source,
        plan,
        rounds or file.rounds,
        port.idle,
        port.count,
        from_end,
        resume,
        file.described(),
        output.details,
        (mapping or file.mapping) if log else None,
        any_ten,
        table,
    )
    output, view = output.always_kept("watch", resume=resume), WatchView()
    ask = view.ask if prompts.can_ask() else None
    output.end_with(output.seal(lambda folder: watch(folder, game, options, view, ask), resume=resume))
