import io
import json
import re
import zipfile
from functools import cache
from html import unescape

from shoecert.scenarios.planning.planner import make_plan
from shoecert.scenarios.planning.sheet import plan_json
from shoecert.tools.studio import planned_rounds
from tests.floor.studio import GAME
from tests.processes import wait_until


def everything(studio):
    """The text of every page, route and download that a link leads to, or that the index knows of."""
    names = [run.name for run in studio.floor.index.runs()] + [
        *map(studio.floor.data.name_of, studio.floor.data.runs())
    ]
    waiting = ["/", "/api/tables", "/api/findings", "/metrics", "/healthz"]
    waiting += [f"/api/tables/{name}" for name in studio.floor.runners]
    waiting += [f"/runs/{name}{file}" for name in names for file in ("", "/report.html", "/archive.zip")]
    found = {}
    while waiting:
        if (path := waiting.pop()) in found:
            continue
        response = studio.client.get(path)
        assert response.status_code in (200, 404, 409), path
        found[path] = ""
        if response.headers["content-type"] == "application/zip":
            archive = zipfile.ZipFile(io.BytesIO(response.content))
            found |= {f"{path}/{name}": archive.read(name).decode() for name in archive.namelist()}
        else:
            found[path] = response.text
            waiting += map(unescape, re.findall(r'(?:href|src)="(/[^"]*)"', response.text))
    return found


@cache
def _planned(tags):
    plan = make_plan(GAME, (), tags)
    plan = plan.model_copy(update={"rounds": plan.rounds[:2]})
    return plan, planned_rounds(GAME, plan)


def small_plan(folder, tags="LIVE-13"):
    """Of two rounds. With no tags they have checks."""
    plan, packets = _planned(tags)
    (folder / "plan.json").write_text(plan_json(plan))
    return "plan.json", packets


def deal_packet(table, packet):
    table.draw(packet.cards)
    table.draw((), packet.burned_after)
    table.write(json.dumps(packet.record) + "\n")


def post(table, **form):
    return table.studio.client.post(f"/tablet/{table.name}", data=form)


def begin(table, kind, **fields):
    assert post(table, begin=kind, **fields).status_code == 303


def begin_plan(studio, tags="LIVE-13"):
    """Gives a table whose first script is up, and the packets to deal."""
    plan, packets = small_plan(studio.folder, tags)
    table = studio.table(plan=plan)
    studio.start()
    begin(table, "planned")
    assert wait_until(lambda: table.session.showing)
    return table, packets


def asked(table):
    assert wait_until(lambda: table.session.question or table.session.is_over), table.session
    return table.session.question


def answer(table, **form):
    assert asked(table), table.session
    step = table.session.step
    assert post(table, step=step, **form).status_code == 303
    assert wait_until(lambda: table.session.step != step or table.session.question is None)


def choose(table, choice):
    answer(table, choice=choice)
