"""The operator's tablet: one step of a session at a time."""

import tempfile
from contextlib import suppress
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from shoecert.floor.index import Filter
from shoecert.floor.table import TableRunner
from shoecert.floor.tablet import Session, StaleAnswer
from shoecert.runs.reader.check import answer_to_check
from shoecert_engine.errors import InputError

from .drawing import floor_of, link, page
from .forms import Form, body_of, runner_of

LARGEST_PHOTO = 20_000_000
_PHOTOS = {f"image/{each}": f".{each}" for each in ("png", "webp", "heic", "heif", "gif")} | {
    "image/jpeg": ".jpg"
}


def _check_right(request: Request) -> None:
    if request.state.right != "operate":
        raise HTTPException(403, "The tablet needs the token to operate. This one may only view.")


def choice_page(request: Request) -> Response:
    _check_right(request)
    return page(request, "tablets", tables=[each.table for each in floor_of(request).runners.values()])


def tablet_page(request: Request, refusal: str | None = None, status: int = 200) -> Response:
    _check_right(request)
    floor, runner = floor_of(request), runner_of(request)
    session = runner.session
    run = floor.index.run(session.run) if session and session.run else None
    answer = None
    if session and session.result and session.kind == "shoe-check":
        answer = answer_to_check(session.result)
    return page(
        request,
        "tablet",
        status,
        runner=runner,
        session=session,
        showing=type(session.showing).__name__ if session else None,
        run=run,
        found=floor.index.findings(Filter(run=run.name), most=8)[::-1] if run else [],
        answer=answer,
        refusal=refusal,
    )


def _session(runner: TableRunner) -> Session:
    if runner.session is None:
        raise StaleAnswer("that session is over")
    return runner.session


def act(request: Request, form: Form) -> Response:
    runner, step = runner_of(request), form.get("step", "")
    try:
        if kind := next((each for each in runner.offers() if each == form.get("begin")), None):
            runner.begin(kind, {key: form[key] for key in ("serial", "firmware", "operator") if key in form})
        elif "choice" in form:
            # The second press of a button is no error.
            with suppress(StaleAnswer):
                session = _session(runner)
                if form.get("note", "").strip():
                    session.write(step, form["note"])
                    step = session.step
                session.choose(step, form["choice"])
        elif "text" in form:
            _session(runner).write(step, form["text"])
        elif "end" in form:
            if (session := _session(runner)).id == form["end"]:
                session.end()
        elif "dismiss" in form:
            runner.dismiss()
        else:
            raise InputError("the form asks for nothing that the tablet does")
    except InputError as error:
        return tablet_page(request, str(error), 409 if isinstance(error, StaleAnswer) else 400)
    return RedirectResponse(link("/tablet/", runner.table.name), 303)


async def attach_photo(request: Request) -> Response:
    """The body is the picture. Its name is made here, so none comes from outside."""
    session, uploads = _session(runner_of(request)), floor_of(request).data.uploads
    suffix = _PHOTOS.get(request.headers.get("content-type", "").partition(";")[0].strip().lower())
    if suffix is None:
        raise HTTPException(415, "Attach a picture: JPEG, PNG, WebP, HEIC or GIF.")
    uploads.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=uploads) as scratch:
        photo = Path(scratch, f"photo{suffix}")
        with photo.open("wb") as file:
            async for piece in body_of(
                request, LARGEST_PHOTO, f"A photo may have {LARGEST_PHOTO // 10**6} MB at most."
            ):
                file.write(piece)
        if not photo.stat().st_size:
            raise InputError("the photo is empty: take it again")
        await run_in_threadpool(session.attach, request.query_params.get("step", ""), photo)
    return Response(status_code=204)
