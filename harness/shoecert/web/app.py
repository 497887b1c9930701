"""The routes."""

from collections.abc import Callable

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import Route

from shoecert.floor.index import Filter
from shoecert.floor.service import Floor
from shoecert.floor.tablet import StaleAnswer
from shoecert.report.rounds import round_rows
from shoecert_engine.errors import InputError

from . import findings, runs, tablet, trends
from .access import Access, Guard, cookie_name, cookie_of
from .drawing import floor_of, page, static_file
from .events import MOST_PAGES, Events
from .forms import Form, runner_of, with_form
from .metrics import registry_of
from .tiles import Tile, tiles_of

_STATIC = {"console.css": "text/css", "console.js": "text/javascript", "icon.svg": "image/svg+xml"}
_COOKIE_SECONDS = 30 * 24 * 3600


def make_app(floor: Floor, events: Events, access: Access, *, is_demo: bool = False) -> Starlette:
    def post(path: str, endpoint: Callable[..., object]) -> Route:
        return Route(path, endpoint, methods=["POST"])

    routes = [
        Route("/", _floor_page),
        Route("/tables/{name:path}", _table_page),
        Route("/findings", findings.list_page),
        post("/findings", with_form(findings.acknowledge_listed)),
        Route("/findings/{id}", findings.finding_page),
        post("/findings/{id}", with_form(findings.acknowledge_one)),
        Route("/dealers", trends.dealers_page),
        Route("/shoes", trends.fleet_page),
        Route("/shoes/{serial:path}", trends.shoe_page),
        Route("/runs", runs.list_page),
        Route("/runs/{name:path}/report.html", runs.report),
        Route("/runs/{name:path}/archive.zip", runs.archive),
        Route("/runs/{name:path}", runs.run_page),
        Route("/tablet", tablet.choice_page),
        Route("/tablet/{name:path}", tablet.tablet_page),
        post("/tablet/{name:path}", with_form(tablet.act)),
        post("/api/photos/{name:path}", tablet.attach_photo),
        Route("/api/tables", _tables),
        Route("/api/tables/{name:path}", _table),
        Route("/api/findings", findings.list_as_json),
        Route("/api/events", _events),
        Route("/metrics", _metrics),
        Route("/healthz", _health),
        Route("/login", _login_page),
        post("/login", with_form(_log_in)),
        post("/logout", _log_out),
        Route("/static/{name}", _static),
    ]
    refused = dict.fromkeys((HTTPException, InputError, OSError, ClientDisconnect), _refused)
    app = Starlette(routes=routes, middleware=[Middleware(Guard, access=access)], exception_handlers=refused)
    # A redirect would be to whatever scheme and host the request named.
    app.router.redirect_slashes = False
    app.state.floor, app.state.events, app.state.access, app.state.is_demo = floor, events, access, is_demo
    app.state.registry = registry_of(floor)
    return app


def _refused(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, HTTPException):
        status, text, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, OSError):
        status, text = 503, f"The data folder could not be read or written ({error.strerror or error})."
    else:
        status, text = 409 if isinstance(error, StaleAnswer) else 400, f"Not taken: {error}."
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"error": text}, status, headers)
    response = page(request, "refused", status, code=status, text=text)
    response.headers.update(headers or {})
    return response


def _floor_page(request: Request) -> Response:
    return page(request, "floor", tiles=sorted(tiles_of(floor_of(request)), key=lambda tile: tile.rank))


def _table_page(request: Request) -> Response:
    floor, runner = floor_of(request), runner_of(request)
    rounds = []
    for each in runner.state.rounds():
        found = [*filter(None, map(floor.index.finding, each.findings))]
        marked = [one.finding for one in found if not one.held]
        rows = round_rows(each.example.record, marked, each.example.covered) if each.example else None
        rounds.append((each, found, rows))
    name = runner.table.name
    return page(
        request,
        "table",
        tile=Tile.of(floor, runner),
        table=runner.table,
        rounds=rounds,
        found=floor.index.findings(Filter(table=name), most=5),
        runs=floor.index.runs(name, most=5),
    )


def _tables(request: Request) -> Response:
    return JSONResponse([tile.as_json() for tile in tiles_of(floor_of(request))])


def _table(request: Request) -> Response:
    return JSONResponse(Tile.of(floor_of(request), runner_of(request)).as_json())


async def _events(request: Request) -> Response:
    events: Events = request.app.state.events
    if len(events.pages) >= MOST_PAGES:
        raise HTTPException(503, f"{MOST_PAGES} pages are open, and no more can be kept live.")
    # The header keeps nginx from holding events back.
    return StreamingResponse(
        events.stream(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"}
    )


def _metrics(request: Request) -> Response:
    return Response(generate_latest(request.app.state.registry), media_type=CONTENT_TYPE_LATEST)


async def _health(request: Request) -> Response:
    is_sound = floor_of(request).is_sound
    return JSONResponse({"status": "ok" if is_sound else "failing"}, 200 if is_sound else 503)


def _static(request: Request) -> Response:
    if (name := request.path_params["name"]) not in _STATIC:
        raise HTTPException(404)
    return Response(static_file(name), media_type=_STATIC[name])


def _own_page(path: str) -> str:
    """A link must not send someone who signs in to another site."""
    is_own = path.startswith("/") and path[1:2] not in ("/", "\\") and path.isascii() and path.isprintable()
    return path if is_own else "/"


def _login_page(request: Request) -> Response:
    back = _own_page(request.query_params.get("next", ""))
    if not request.app.state.access.needs_token:
        return RedirectResponse(back, 303)
    return page(request, "login", back=back, is_wrong=False)


def _log_in(request: Request, form: Form) -> Response:
    token, back = form.get("token", "").strip(), _own_page(form.get("next", ""))
    if request.app.state.access.right_of(token) is None:
        return page(request, "login", 401, back=back, is_wrong=True)
    response = RedirectResponse(back, 303)
    secure = request.scope["scheme"] == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(cookie_name(request), cookie_of(token), _COOKIE_SECONDS, secure=secure, httponly=True)
    return response


def _log_out(request: Request) -> Response:
    response = RedirectResponse("/login", 303)
    response.delete_cookie(cookie_name(request))
    return response
