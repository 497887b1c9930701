"""shoecert serve"""

import gc
import logging
import os
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer

from shoecert.floor.logs import log, log_to_stderr
from shoecert.floor.service import Floor
from shoecert.web.access import Access, is_loopback
from shoecert.web.server import Tls, address_of, listen, serving
from shoecert_drivers.interrupts import held_interrupt
from shoecert_drivers.text import read_text
from shoecert_engine.errors import InputError

from .main import CRASHED


def _token_file(right: str, variable: str) -> object:
    return typer.Option(metavar="FILE", help=f"It holds the token to {right}. Or set {variable}.")


def serve_command(
    *,
    floor_file: Annotated[
        Path | None, typer.Argument(metavar="FLOOR.toml", help="The studio's tables.")
    ] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Watch an emulated studio with a few faults.")] = False,
    data: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", show_default="shoecert-data beside the floor file", help="Where evidence is kept."
        ),
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 picks a free one.")] = 8021,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Any but loopback needs a token.")
    ] = "127.0.0.1",
    allowed: Annotated[
        list[str] | None,
        typer.Option("--allow-host", metavar="NAME", help="A name that it is reached by. Repeats."),
    ] = None,
    token_file: Annotated[Path | None, _token_file("view and operate", "SHOECERT_TOKEN")] = None,
    view_token_file: Annotated[Path | None, _token_file("view only", "SHOECERT_VIEW_TOKEN")] = None,
    tls_cert: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A PEM certificate, for HTTPS.")
    ] = None,
    tls_key: Annotated[Path | None, typer.Option(metavar="FILE", help="Its private key.")] = None,
    reindex: Annotated[
        bool, typer.Option("--reindex", help="Build the index again from the folders.")
    ] = False,
) -> None:
    """Watch every table of a studio, seal its evidence, and show it all in a browser."""
    if demo == (floor_file is not None):
        raise InputError("name a floor file, or give --demo for an emulated studio" + ", and not both" * demo)
    if tls_key and not tls_cert:
        raise InputError("--tls-key needs --tls-cert")
    tokens = _token(token_file, "SHOECERT_TOKEN"), _token(view_token_file, "SHOECERT_VIEW_TOKEN")
    access, tls = Access(host, tuple(allowed or ()), *tokens), Tls(tls_cert, tls_key) if tls_cert else None
    _prepare_process()
    with ExitStack() as stack:
        stop = stack.enter_context(held_interrupt())
        listener = stack.enter_context(listen(host, port))
        if floor_file is None:
            from shoecert.tools.demo_floor import demo_floor

            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="shoecert-demo-")))
            floor = stack.enter_context(demo_floor(scratch, data or scratch / "data"))
        else:
            floor = stack.enter_context(
                Floor(floor_file, data or floor_file.parent / "shoecert-data", reindex=reindex)
            )
        stack.enter_context(serving(floor, listener, access, tls, is_demo=demo))
        address = address_of(listener, tls)
        log("serving", address=address, tables=len(floor.runners), data=floor.data.path)
        if not (tls or is_loopback(host)):
            log("no TLS: tokens and pages cross the network in the clear", logging.WARNING)
        print(f"The console is at {address} Ctrl-C seals the evidence and stops.", flush=True)
        # Windows delivers no Ctrl-C to a wait that has no limit.
        while not stop.wait(0.5):
            pass
        log("stopping")
    log("stopped", all_sealed=floor.all_sealed)
    raise typer.Exit(0 if floor.all_sealed else CRASHED)


def _token(file: Path | None, variable: str) -> str | None:
    """Never an option's own value, which every user of the machine could read in the list of processes."""
    return read_text(file, "token file").strip() if file else os.environ.get(variable, "").strip() or None


def _prepare_process() -> None:
    log_to_stderr()
    # It runs for months, so cycles must be collected, which the other commands put off.
    gc.set_threshold(5000, 10, 10)
    gc.freeze()
    if sys.platform != "win32":
        import resource

        # A table takes four descriptors, or eight with a serial port.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (max(soft, min(hard, 1 << 14) if hard > 0 else 10_240), hard)
            )
