"""What the routes share: a request's form, its table and its page number."""

from collections.abc import AsyncIterator, Awaitable, Callable
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from shoecert.floor.table import TableRunner

from .drawing import floor_of

Form = dict[str, str]
ROWS_ON_A_PAGE = 50
_LARGEST_FORM = 1 << 16


async def body_of(request: Request, most: int, too_large: str) -> AsyncIterator[bytes]:
    size, stated = 0, request.headers.get("content-length", "")
    if stated.isdecimal() and int(stated) > most:
        raise HTTPException(413, too_large)
    async for piece in request.stream():
        if (size := size + len(piece)) > most:
            raise HTTPException(413, too_large)
        yield piece


def with_form(route: Callable[[Request, Form], Response]) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        body = b"".join([piece async for piece in body_of(request, _LARGEST_FORM, "The form is too large.")])
        form = dict(parse_qsl(body.decode("utf-8", "replace"), keep_blank_values=True))
        return await run_in_threadpool(route, request, form)

    return endpoint


def runner_of(request: Request) -> TableRunner:
    if runner := floor_of(request).runners.get(request.path_params["name"]):
        return runner
    raise HTTPException(404, "The floor file names no such table.")


def page_number(request: Request) -> int:
    given = request.query_params.get("page", "")
    return max(int(given), 1) if given.isdecimal() and len(given) < 9 else 1
