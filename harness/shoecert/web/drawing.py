"""Draws the console's templates. They share the report's macros and style sheet."""

from datetime import UTC, datetime
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import ChoiceLoader, Environment, PackageLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse

from shoecert.core.resources import tool_version
from shoecert.floor.service import MB, Floor
from shoecert.report.page import environment_for, style_sheet
from shoecert.report.size_limits import SizeLimit

KINDS_OF_RUN = {
    "watch": "Watch",
    "planned": "Planned shoe",
    "checklist": "Checklist",
    "shoe-check": "Shoe check",
}


def moment(when: float | datetime) -> datetime:
    return when.astimezone(UTC) if isinstance(when, datetime) else datetime.fromtimestamp(when, UTC)


def _clock(when: float | datetime) -> str:
    """With its date, unless that is today's."""
    time = moment(when)
    return f"{time:%H:%M:%S}" if time.date() == datetime.now(UTC).date() else f"{time:%Y-%m-%d %H:%M}"


def link(path: str, name: str = "", **query: object) -> str:
    given = urlencode({key: value for key, value in query.items() if value}, errors="replace")
    return path + quote(name, safe="", errors="replace") + "?" * bool(given) + given


@cache
def environment() -> Environment:
    report = environment_for(SizeLimit())
    assert report.loader is not None
    console = report.overlay(
        loader=ChoiceLoader([PackageLoader(__package__), report.loader]), auto_reload=False
    )
    # An overlay shares these with the report, whose bytes must not depend on the console.
    console.filters = report.filters | {"clock": _clock}
    console.globals = report.globals | {"link": link, "kinds_of_run": KINDS_OF_RUN, "MB": MB}
    return console


@cache
def static_file(name: str) -> str:
    text = files(__package__).joinpath("static", name).read_text("utf-8")
    return style_sheet("", "", text) if name.endswith(".css") else text


def floor_of(request: Request) -> Floor:
    floor: Floor = request.app.state.floor
    return floor


def page(request: Request, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    state = request.app.state
    html = (
        environment()
        .get_template(f"{template}.html")
        .render(
            context,
            floor=state.floor,
            is_demo=state.is_demo,
            needs_token=state.access.needs_token,
            right=request.state.right,
            release=tool_version(),
        )
    )
    return HTMLResponse(html, status)
