"""The list of commands. Each is imported only when it is run, so that the program starts quickly."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from functools import wraps
from pkgutil import resolve_name
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

COMMANDS = {
    "Try it": {
        "demo": ("demo:demo_command", "Pass a sound table and fail a faulty one, on emulators."),
        "play": ("play:play_command", "Play one round on the reference engine."),
        "table": ("table:app", "A simulated table, sound or with named faults."),
    },
    "Certify a table": {
        "job": ("job:app", "Take a table from its rulebook to a signed report."),
        "rules": ("rules:app", "Show, start or infer the rules that a table is held to."),
        "log": ("log:app", "Read a log in a vendor's own layout."),
        "audit": ("audit:audit_command", "Judge recorded play against the rules and the shoe."),
        "watch": ("watch:watch_command", "Judge a running table, round by round."),
        "serve": ("serve:serve_command", "Watch every table of a studio, from a browser."),
        "spec": ("spec:app", "Run and check the Gherkin scenarios."),
        "plan": ("plan:plan_command", "Pack the scenarios into one shoe to stack by hand."),
        "checklist": ("checklist:checklist_command", "Have an operator check betting and refusals."),
        "stats": ("stats:stats_command", "Test whether the cards and results fit a fair game."),
        "rtp": ("rtp:rtp_command", "Work out the exact return to player and the best play."),
    },
    "Check a card shoe": {"shoe": ("shoe:app", "Find, read and test a card shoe.")},
    "Use the evidence": {
        "report": ("report:report_command", "Bring runs together in one report, with no job."),
        "show": ("show:show_command", "Find a round by id, player or time, and replay it."),
        "diff": ("diff:diff_command", "Tell what a retest fixed, broke and did not test again."),
        "export": ("export:export_command", "Write all findings, or what players are owed, as CSV."),
        "verify": ("verify:verify_command", "Check a folder, and work out its verdict again."),
        "sign": ("verify:sign_command", "Sign a folder, if it verifies."),
        "keygen": ("verify:keygen_command", "Make a key pair for signing."),
        "schema": ("schema:schema_command", "Print the JSON Schema of a format."),
    },
}
_HOMES = {name: home for section in COMMANDS.values() for name, (home, _) in section.items()}


class App(typer.Typer):
    """Its commands may take a dataclass of options as one parameter, which typer's cannot."""

    def __init__(self, **settings: Any) -> None:
        # Plain help, since rich's takes longer to load than all the rest.
        super().__init__(rich_markup_mode=None, add_completion=False, no_args_is_help=True, **settings)

    def command(self, *names: Any, **settings: Any) -> Callable[[Any], Any]:
        register = super().command(*names, **settings)
        return lambda command: register(_with_fields(command))


def _with_fields(command: Callable[..., None]) -> Callable[..., None]:
    """The fields of each dataclass stand in its place on the command line."""
    own = inspect.signature(command).parameters
    groups: dict[str, Mapping[str, inspect.Parameter]] = {
        name: inspect.signature(each.annotation).parameters
        for name, each in own.items()
        if isinstance(each.annotation, type) and is_dataclass(each.annotation)
    }

    @wraps(command)
    def wrapper(**given: Any) -> None:
        for name, fields in groups.items():
            given[name] = own[name].annotation(**{field: given.pop(field) for field in fields})
        command(**given)

    flat = [field for name, each in own.items() for field in groups.get(name, {name: each}).values()]
    signature = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in flat])
    vars(wrapper)["__signature__"] = signature
    wrapper.__annotations__ = {each.name: each.annotation for each in flat}
    return wrapper


def load_command(name: str) -> Any:
    app, found = App(), resolve_name(f"shoecert.cli.{_HOMES[name]}")
    if not isinstance(found, typer.Typer):
        app.command(name)(found)
        return typer.main.get_command(app)
    app.add_typer(found, name=name)
    return typer.main.get_group(app).commands[name]


class Commands(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        # With the names alone, typer can still suggest one for a mistyped command.
        settings["commands"] = {name: TyperCommand(name) for name in _HOMES}
        super().__init__(**settings)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return load_command(cmd_name) if cmd_name in _HOMES else None

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, section in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(9), summary) for name, (_, summary) in section.items()])
