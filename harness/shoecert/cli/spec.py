"""shoecert spec"""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.profile import load_profile, setting_line
from shoecert.core.result import Result
from shoecert.evidence.folder import EvidenceFolder, check_outside_evidence
from shoecert.evidence.manifest import JUNIT
from shoecert.report.junit import Excused, junit_xml
from shoecert.runs.kind import Finished
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_engine.errors import InputError

from . import options as opt
from . import prompts
from .commands import App
from .lint import lint_command, side_bets_command, steps_command
from .new_file import free_path, new_file
from .views.console import console, heading, progress_bar, say, show_note

app = App(help="The Gherkin suite.")


@app.command()
def run(
    *,
    profile: opt.ProfileName = "live",
    settings: opt.Settings = None,
    tags: opt.Tags = None,
    features: opt.Features = None,
    table: Annotated[
        str | None, typer.Option(metavar="T", help="exec:COMMAND, or a tcp://, http:// or ws:// address.")
    ] = None,
    timeout: Annotated[
        float,
        typer.Option(metavar="SECONDS", min=0.01, max=86400, help="Seconds to wait for each reply."),
    ] = 10,
    play_shoe: Annotated[
        str | None,
        typer.Option(metavar="PORT|auto", help="Send the table its cards as a shoe would."),
    ] = None,
    explore: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, help="Also play N generated rounds, and N rounds in betting sessions."
        ),
    ] = 0,
    seed: Annotated[int | None, typer.Option(metavar="S", help="Makes --explore repeatable.")] = None,
    shoe: Annotated[
        str | None,
        typer.Option(metavar="PORT|emulator", help="Run the firmware scenarios on this shoe."),
    ] = None,
    port: opt.PortOptions,
    faults: Annotated[
        list[str] | None,
        typer.Option("--fault", metavar="NAME", help="A fault of the emulator. Repeats."),
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML here.")] = None,
    baseline: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="An earlier run's evidence. Exit 0 if nothing is new or tested less."
        ),
    ] = None,
    output: opt.Output,
) -> None:
    """Run the scenarios on the engine, and on a table if one is named. With --shoe, the firmware scenarios."""
    declared = port.declaration
    if shoe is not None:
        from shoecert.runs.firmware.run import EMULATOR, run_firmware

        for_games = {"--table": table, "--play-shoe": play_shoe, "--explore": explore, "--set": settings}
        _refuse(
            for_games | {"--baseline": baseline},
            "cannot go with --shoe, which runs the firmware scenarios: make two runs",
        )
        source = port.source(shoe)
        # The emulator needs no instructions.
        emit = (lambda _: None) if shoe == EMULATOR else show_note
        ask = prompts.ask if prompts.can_ask() else None

        def run_on_shoe(folder: EvidenceFolder) -> Finished:
            return run_firmware(folder, source, features or (), tags, faults or (), emit=emit, ask=ask)

        output.end_with(_sealed(run_on_shoe, output, junit))

    from shoecert.runs.suite.run import SuiteOptions, run_suite
    from shoecert.scenarios.features import built_in_features

    for_shoes = {"--baud": port.baud, "--line": port.line, "--listen-only": port.listen_only}
    _refuse(for_shoes | {"--fault": faults}, "is for the firmware scenarios: add --shoe, or leave it out")
    if declared and not table:
        raise InputError("--declare says what a table or a shoe is: add --table or --shoe, or leave it out")
    game = load_profile(profile, settings or ())
    if (play_shoe is None) != (port.protocol is None) or (play_shoe and not table):
        raise InputError(
            "--play-shoe needs --table and --protocol, and --protocol needs --play-shoe or --shoe"
        )
    played = None
    if play_shoe and port.protocol:
        played = play_shoe, load_protocol(port.protocol, opt.assignments(port.protocol_options, "--option"))
    options = SuiteOptions(
        features or built_in_features(), tags, table, timeout, explore, seed, played, declared
    )
    if baseline is None:
        result = _sealed(lambda folder: run_suite(folder, game, options, progress_bar), output, junit)
        _keep_new_scenarios(result, output)
        _say_if_real(result, output)
        output.end_with(result)

    from shoecert.review.baseline import Baseline

    from .baseline import end_against

    _clear(junit, output)
    result, held = Baseline(baseline, game).run(options, output.out, output.details, progress_bar)
    _write(junit, result, held.excused)
    _keep_new_scenarios(result, output)
    _say_if_real(result, output)
    end_against(held.result, result, output)


def _keep_new_scenarios(result: Result, output: opt.Output) -> None:
    if result.new_scenarios and output.out is None:
        path = free_path("explored", ".feature")
        with new_file(path) as file:
            file.write(result.new_scenarios)
        opt.tell(f"The new scenarios are in {path}")


def _say_if_real(result: Result, output: opt.Output) -> None:
    for source in () if output.as_json else result.evidence:
        if source.declared == "hardware":
            say(console(), f"Table software {source.name}: declared real")


def _refuse(options: Mapping[str, object], why: str) -> None:
    for name, value in options.items():
        if value:
            raise InputError(f"{name} {why}")


def _sealed(run: Callable[[EvidenceFolder], Finished], output: opt.Output, junit: Path | None) -> Result:
    _clear(junit, output)
    result = output.seal(run)
    _write(junit, result)
    return result


def _clear(junit: Path | None, output: opt.Output) -> None:
    if junit is None:
        return
    if output.out and junit.resolve().is_relative_to(output.out.resolve()):
        raise InputError(f"--junit lies inside --out, which gets a {JUNIT} of its own: leave out --junit")
    check_outside_evidence(junit)
    junit.parent.mkdir(parents=True, exist_ok=True)
    # An earlier run's file must not be taken for this one's if this one stops short.
    junit.unlink(missing_ok=True)


def _write(junit: Path | None, result: Result, excused: Excused | None = None) -> None:
    if junit:
        junit.write_text(junit_xml(result, excused), encoding="utf-8", newline="\n")


@app.command()
def power(
    profile: Annotated[
        str | None, typer.Option(metavar="P", show_default="live-vip and online-multihand", help="The game.")
    ] = None,
    settings: opt.Settings = None,
    tags: opt.Tags = None,
    features: opt.Features = None,
    every: Annotated[bool, typer.Option("--all", help="Name every scenario that caught a fault.")] = False,
    as_json: opt.AsJson = False,
) -> None:
    """Say which scenarios catch each fault of the simulated table."""
    from shoecert.scenarios.features import built_in_features
    from shoecert.tools.power import measure_power
    from shoecert_drivers.tables.simulated import FAULTS

    screen, report, missed = console(), {}, 0
    for name in [profile] if profile else ["live-vip", "online-multihand"]:
        game = load_profile(name, settings or ())
        with progress_bar(f"faults under {game.name}", len(FAULTS)) as step:
            results, false_alarms = measure_power(game, features or built_in_features(), tags, step)
        applicable = [each for each in results if each.applies]
        caught = sum(bool(each.scenarios) for each in applicable)
        missed += len(applicable) - caught + len(false_alarms)
        report[game.name] = {
            "faults": [asdict(each) for each in results],
            "false_alarms": [asdict(origin) for origin in false_alarms],
        }
        if as_json:
            continue
        heading(screen, f"{game.name}: {caught} of {len(applicable)} applicable faults caught")
        for each in results:
            under = "".join(f" (with {setting_line(*change)})" for change in each.reading.items())
            found = f"caught by {len(each.scenarios)}" if each.scenarios else "MISSED"
            style = "bold red" if each.applies and not each.scenarios else ""
            say(screen, f"{each.fault:<30} {found if each.applies else 'not applicable'}{under}", style, 2)
            for origin in each.scenarios if every else each.scenarios[:1]:
                say(screen, f"{origin.name} ({origin.source})", "dim", 6)
        for origin in false_alarms:
            say(screen, f"The sound table does not pass {origin.name} ({origin.source})", "bold red", 2)
    verdict = "FAIL" if missed else "PASS"
    if as_json:
        opt.print_json({"format": 1, "verdict": verdict, "profiles": report})
    else:
        heading(
            screen,
            f"{verdict}: {'the suite has gaps' if missed else 'every fault is caught, and the sound table passes'}",
        )
    raise typer.Exit(1 if missed else 0)


app.command("lint")(lint_command)
app.command("steps")(steps_command)
app.command("side-bets")(side_bets_command)
