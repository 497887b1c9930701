"""shoecert demo"""

import json
import tempfile
from pathlib import Path

import typer

from shoecert.tools.demo import FAULT, ROUNDS, demo_profile, run_bench

from . import options as opt
from .main import CRASHED
from .views.console import console, heading, say
from .views.result import describe_input, show_findings, verdict_line


def demo_command(as_json: opt.AsJson = False, out: opt.Out = None) -> None:
    """Certify a sound table and catch a faulty one, on an emulated bench."""
    profile = demo_profile()
    with tempfile.TemporaryDirectory(prefix="shoecert-") as scratch:
        sound = run_bench(profile, [], Path(scratch), out and out / "sound")
        faulty = run_bench(profile, [FAULT], Path(scratch), out and out / "faulty")
    as_it_should = (sound.verdict, faulty.verdict) == ("PASS", "FAIL")
    if as_json:
        opt.print_json({"sound": json.loads(sound.to_json()), "faulty": json.loads(faulty.to_json())})
    else:
        screen = console()
        say(
            screen,
            f"A simulated table deals {ROUNDS} rounds with side bets. An emulated shoe reports them on a serial link.",
        )
        heading(screen, "1. A sound table")
        say(screen, describe_input(sound.evidence[-1]))
        say(screen, verdict_line(sound))
        heading(screen, "2. A table that pays 6:5 on blackjack")
        show_findings(screen, faulty, 1)
        say(screen, verdict_line(faulty))
        screen.print()
        ending = (
            "Both went as they should." if as_it_should else "That is wrong: this installation is faulty."
        )
        say(screen, f"Sound table: {sound.verdict}. Faulty table: {faulty.verdict}. {ending}", "bold")
    raise typer.Exit(0 if as_it_should else CRASHED)
