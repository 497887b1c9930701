"""The shoecert command, and the exit codes that are not verdicts."""

import gc
import io
import os
import sys
import traceback
from collections.abc import Sequence
from typing import Annotated

import typer

from shoecert.core.resources import tool_version

from .commands import App, Commands

CANNOT_START, CRASHED, INTERRUPTED = 2, 4, 130

app = App(cls=Commands)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"shoecert {tool_version()}")
        raise typer.Exit


@app.callback()
def _shoecert(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Certify a blackjack table. Exit 0 is PASS, 1 FAIL, 3 INCONCLUSIVE, and 2 a run that could not start."""


def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command line and give its exit code. Only a verdict of FAIL gives 1."""
    command = typer.main.get_command(app)
    try:
        # Not command.main(), which turns a closed pipe or an aborted prompt into exit 1.
        with command.make_context(
            "shoecert", list(sys.argv[1:] if arguments is None else arguments)
        ) as context:
            command.invoke(context)
    except typer.Exit as ending:
        return ending.exit_code
    except (KeyboardInterrupt, typer.Abort):
        return _stop("interrupted, with no verdict", INTERRUPTED)
    except BrokenPipeError:
        return CRASHED
    except Exception as error:
        return _failed(error)
    return 0


def _failed(error: Exception) -> int:
    # Imported here, like the commands, to keep --help and --version quick.
    from shoecert.evidence.folder import BAD_PATH_ERRORS
    from shoecert_engine.errors import InputError

    if isinstance(error, InputError):
        return _stop(str(error), CANNOT_START)
    if isinstance(error, OSError):
        if error.filename and error.errno in BAD_PATH_ERRORS:
            return _stop(f"{str(error.filename)[:200]}: {error.strerror}: check the path", CANNOT_START)
        where = f" ({error.filename})" if error.filename else ""
        return _stop(f"the run stopped with no verdict: {error.strerror or error}{where}", CRASHED)
    if hasattr(error, "format_message") and getattr(error, "exit_code", None) == CANNOT_START:
        return _usage_error(error)
    if os.environ.get("SHOECERT_DEBUG"):
        traceback.print_exception(error)
    hint = "this is a defect in shoecert; set SHOECERT_DEBUG=1 for details"
    return _stop(f"crashed with no verdict ({type(error).__name__}: {error}); {hint}", CRASHED)


def _usage_error(error: Exception) -> int:
    # The class of these errors has moved between typer's releases, so they are known by their shape.
    message = getattr(error, "format_message")()  # noqa: B009
    if type(error).__name__ == "NoArgsIsHelpError":
        print(message)
        return CANNOT_START
    path = getattr(getattr(error, "ctx", None), "command_path", "shoecert")
    return _stop(f"{message} See '{path} --help'.", CANNOT_START)


def _stop(message: str, code: int) -> int:
    from shoecert_drivers.text import printable

    print(f"shoecert: {printable(message)}", file=sys.stderr)
    return code


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A Windows pipe cannot hold every character that a log can.
            stream.reconfigure(errors="backslashreplace")
    # An audit makes millions of short-lived objects and no cycles, so frequent collection only costs time.
    gc.set_threshold(50_000, 20, 20)
    # The odds multiply many small matrices, which threads only slow down.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.exit(run())
