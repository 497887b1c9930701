"""The shoecert command, and the exit codes that are not verdicts."""

import errno
import gc
import os
import sys
import traceback
from collections.abc import Sequence
from typing import Annotated

import typer

from shoecert.core.resources import tool_version
from shoecert_drivers.interrupts import ignore_stop_signals, stop_as_on_ctrl_c

from .commands import App, Commands
from .streams import set_up_streams, stdout_error
from .wildcards import expand_wildcards

CANNOT_START, CRASHED, INTERRUPTED = 2, 4, 130
# Windows gives EINVAL.
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)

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
    try:
        # Not command.main(), which turns a closed pipe or an aborted prompt into exit 1.
        command = typer.main.get_command(app)
        with command.make_context(
            "shoecert", list(sys.argv[1:] if arguments is None else arguments)
        ) as context:
            command.invoke(context)
    except typer.Exit as ending:
        # The exit code is the answer here, whatever became of the output.
        return _flushed(ending.exit_code, if_lost=ending.exit_code)
    except (KeyboardInterrupt, typer.Abort):
        return _stop("interrupted, with no verdict", INTERRUPTED)
    except BaseException as error:  # A plug-in's sys.exit() is no verdict either.
        return _failed(error)
    return _flushed(0, if_lost=CRASHED)


def _flushed(code: int, *, if_lost: int) -> int:
    """A reader that closes its pipe has had all that it wants. Any other failure has lost output."""
    sys.stdout.flush()
    error = stdout_error()
    if error is None or error.errno in _CLOSED_PIPE:
        return code
    return _stop(f"the output is not whole, as stdout could not be written: {error.strerror}", if_lost)


def _failed(error: BaseException) -> int:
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
    if isinstance(error, MemoryError):
        return _stop("the run stopped with no verdict: it ran out of memory", CRASHED)
    if hasattr(error, "format_message") and getattr(error, "exit_code", None) == CANNOT_START:
        return _usage_error(error)
    if os.environ.get("SHOECERT_DEBUG"):
        traceback.print_exception(error)
    hint = "this is a defect in shoecert; set SHOECERT_DEBUG=1 for details"
    return _stop(f"crashed with no verdict ({type(error).__name__}: {error}); {hint}", CRASHED)


def _usage_error(error: BaseException) -> int:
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


def _fix_exit_code(code: int) -> None:
    """Have C's exit() give this code. OpenBLAS calls exit(1) when memory runs out, which no `except` sees."""
    if sys.platform == "linux":
        import ctypes

        libc = ctypes.CDLL(None)
        # The last one registered runs first.
        libc["__cxa_atexit"](libc["_exit"], ctypes.c_void_p(code), None)


def main() -> None:
    set_up_streams()
    # An audit makes millions of short-lived objects and no cycles, so frequent collection only costs time.
    gc.set_threshold(50_000, 20, 20)
    # The odds multiply many small matrices, which threads only slow down.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _fix_exit_code(CRASHED)
    try:
        stop_as_on_ctrl_c()
        code = run(expand_wildcards(sys.argv[1:]) if sys.platform == "win32" else None)
    except KeyboardInterrupt:
        code = INTERRUPTED
    ignore_stop_signals()
    _fix_exit_code(code)
    sys.exit(code)
