"""The list of findings, one finding card by card, and acknowledging them."""

import time
from contextlib import suppress
from dataclasses import asdict, fields, replace
from types import SimpleNamespace
from typing import get_args

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from shoecert.core.profile import Profile
from shoecert.core.result import Finding
from shoecert.evidence.manifest import PROFILE
from shoecert.floor.index import Filter, Found, State
from shoecert.floor.service import Floor
from shoecert.report.rounds import DrawnRound
from shoecert.report.size_limits import SizeLimit
from shoecert.review.disputes.model import Dispute, Line, Step
from shoecert.review.disputes.steps import replayed
from shoecert.runs.watch.recording import Begun
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.errors import InputError

from .drawing import floor_of, page
from .forms import ROWS_ON_A_PAGE, Form, page_number
from .tiles import finding_json

_KINDS = get_args(Finding.model_fields["kind"].annotation)


def _filter(given: Form) -> Filter:
    return Filter(**{each.name: given.get(each.name, "").strip() for each in fields(Filter)})


def _listed(request: Request) -> tuple[Filter, list[Found]]:
    wanted, skip = _filter(dict(request.query_params)), (page_number(request) - 1) * ROWS_ON_A_PAGE
    return wanted, floor_of(request).index.findings(wanted, most=ROWS_ON_A_PAGE, skip=skip)


def list_as_json(request: Request) -> Response:
    return JSONResponse([*map(finding_json, _listed(request)[1])])


def list_page(request: Request) -> Response:
    index, as_of = floor_of(request).index, time.time()
    (wanted, found), number = _listed(request), page_number(request)
    total = index.count(wanted)
    return page(
        request,
        "findings",
        found=found,
        wanted=asdict(wanted),
        total=total,
        unseen=index.count(replace(wanted, state="open")) if wanted.state in ("", "open") else 0,
        as_of=as_of,
        number=number,
        has_more=number * ROWS_ON_A_PAGE < total,
        kinds=_KINDS,
        states=get_args(State),
    )


def _found(request: Request) -> Found:
    if found := floor_of(request).index.finding(request.path_params["id"]):
        return found
    raise HTTPException(404, "There is no such finding.")


def finding_page(request: Request) -> Response:
    floor, found = floor_of(request), _found(request)
    profile, finding, example = _profile(floor, found), found.finding, found.example
    same_round = floor.index.findings(Filter(run=found.run, round=finding.round)) if finding.round else []
    others = [each for each in same_round if each.id != found.id and each.finding.source == finding.source]
    lines: list[tuple[Step, Line]] = []
    notes: list[str] = []
    if example and profile and isinstance(record := parse_round(example.record, example.source), RoundRecord):
        steps, _, notes = replayed(profile.rules, record)
        lines = [*zip(steps, Dispute.model_construct(steps=steps).lines, strict=True)]
    return page(
        request,
        "finding",
        found=found,
        others=others,
        drawn=example and DrawnRound(example, [finding]),
        subject=SimpleNamespace(limit=SizeLimit(), places={}, home=""),
        lines=lines,
        notes=notes,
        clause=next((each for each in profile.clauses if each.id == finding.clause), None)
        if profile
        else None,
        run=floor.index.run(found.run),
        acknowledgements=floor.index.acknowledgements(found.id),
    )


def _profile(floor: Floor, found: Found) -> Profile | None:
    """That of its run, since the table's may have changed."""
    folder = floor.data.path / found.run
    with suppress(InputError):
        return Begun.read(folder).profile
    with suppress(OSError, ValueError):
        return Profile.model_validate_json((folder / PROFILE).read_bytes())
    return None


def acknowledge_one(request: Request, form: Form) -> Response:
    found = _found(request)
    floor_of(request).acknowledge([found.id], form.get("name", ""), form.get("note", ""))
    return RedirectResponse(f"/findings/{found.id}", 303)


def acknowledge_listed(request: Request, form: Form) -> Response:
    """Only those that the page could have shown: one that came since stays open."""
    floor = floor_of(request)
    try:
        as_of = float(form.get("as_of", ""))
    except ValueError:
        raise InputError("the form lacks as_of, the time at which the list was read") from None
    ids = floor.index.ids(replace(_filter(form), state="open"), until=as_of)
    floor.acknowledge(ids, form.get("name", ""), form.get("note", ""))
    return RedirectResponse("/findings", 303)
