"""The sealed runs, each with its report and its archive. A folder is found through the index, never by a path."""

import tempfile
import zipfile
from collections.abc import Iterator
from typing import IO

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response, StreamingResponse

from shoecert.evidence.manifest import MANIFEST, REPORT, SIGNATURE, checked_hashes, sha256
from shoecert.floor.index import Run
from shoecert.runs.kind import StoredRun
from shoecert.runs.stored import open_run
from shoecert_drivers.files import blocks
from shoecert_engine.errors import InputError

from .drawing import floor_of, moment, page
from .forms import ROWS_ON_A_PAGE, page_number

# A report holds text from logs. With no origin of its own, nothing in it could act on the console.
_REPORT_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"


def list_page(request: Request) -> Response:
    table, number = request.query_params.get("table", ""), page_number(request)
    runs = floor_of(request).index.runs(table, most=ROWS_ON_A_PAGE + 1, skip=(number - 1) * ROWS_ON_A_PAGE)
    has_more = len(runs) > ROWS_ON_A_PAGE
    return page(request, "runs", runs=runs[:ROWS_ON_A_PAGE], table=table, number=number, has_more=has_more)


def _run(request: Request) -> Run:
    if run := floor_of(request).index.run(request.path_params["name"]):
        return run
    raise HTTPException(404, "There is no such sealed run.")


def _opened(request: Request, run: Run) -> StoredRun:
    if run.held:
        raise HTTPException(
            409,
            "This run may hold a card of a round that is still in play. "
            f"It is held back until {moment(run.hold.until):%H:%M} UTC at the latest.",
        )
    folder = floor_of(request).data.path / run.name
    if folder.resolve() != folder:
        raise HTTPException(404, "That run has been replaced by a link, which is not followed.")
    try:
        return open_run(folder)
    except InputError as error:
        raise HTTPException(409, str(error)) from None


def run_page(request: Request) -> Response:
    run = _run(request)
    stored = None if run.held else _opened(request, run)
    return page(request, "run", run=run, stored=stored, digest=stored and sha256(stored.path / MANIFEST))


def report(request: Request) -> Response:
    html = (_opened(request, _run(request)).path / REPORT).read_bytes()
    return HTMLResponse(html, headers={"Content-Security-Policy": _REPORT_POLICY})


def archive(request: Request) -> Response:
    folder = _opened(request, _run(request)).path
    names = [*checked_hashes(folder), MANIFEST, *[SIGNATURE] * (folder / SIGNATURE).exists()]
    top, file = f"{folder.parent.name}-{folder.name}", tempfile.TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
        for name in names:
            packed.write(folder / name, f"{top}/{name}")
    name = "".join(each if each.isascii() and each.isalnum() else "-" for each in top)
    headers = {
        "Content-Disposition": f'attachment; filename="{name}.zip"',
        "Content-Length": str(file.tell()),
    }
    return StreamingResponse(_read_and_close(file), headers=headers, media_type="application/zip")


def _read_and_close(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from blocks(file)
