"""shoecert checklist"""

import io
import sys
from functools import partial
from typing import Annotated

import typer

from shoecert.core.bench import Bench, load_bench
from shoecert.core.profile import load_profile
from shoecert_engine.errors import InputError

from . import options as opt
from . import prompts
from .option_groups import grouped
from .spec import Features, Tags


@grouped
def checklist_command(
    *,
    profile: Annotated[
        str | None, typer.Option(metavar="P", help="A built-in profile or a TOML file.")
    ] = None,
    settings: opt.Settings = None,
    bench_file: opt.BenchFile = None,
    tags: Tags = None,
    features: Features = None,
    every: Annotated[bool, typer.Option("--all", help="Ask every item, and not the short set.")] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Carry on with the unfinished checklist in --out.")
    ] = False,
    output: opt.Output,
) -> None:
    """Check betting and refusals on any table, as prompted steps that an operator does."""
    from shoecert.runs.checklist.run import ChecklistOptions, run_checklist

    from .views.checklist import ChecklistView

    bench = load_bench(bench_file) if bench_file else Bench()
    profile = profile or bench.profile
    if profile is None and (settings or not resume):
        raise InputError("name the game with --profile, or in a --bench file")
    if resume and output.out is None:
        raise InputError("--resume needs --out, with the folder of the checklist to carry on")
    game = load_profile(profile, [*bench.set_list, *(settings or ())]) if profile else None
    if isinstance(sys.stdin, io.TextIOWrapper):
        # A note in another encoding must not end the run.
        sys.stdin.reconfigure(errors="backslashreplace")
    # Time at the table cannot be had again, so the answers are always kept.
    output = output.always_kept("checklist")
    options = ChecklistOptions(game, features or (), tags, every, bench.described(), resume, output.details)
    run = partial(run_checklist, options=options, emit=ChecklistView(), ask=_ask, piped=not prompts.can_ask())
    output.end_with(output.seal(run, resume=resume))


def _ask(question: str) -> str:
    try:
        if sys.stdin is None:
            raise KeyboardInterrupt
        return prompts.ask(question)
    except KeyboardInterrupt:
        opt.tell("")
        raise
