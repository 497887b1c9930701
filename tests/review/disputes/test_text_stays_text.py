"""Names from a log or a table go through every command, and come out as the text that they are."""

import csv
import io
import json
import os
import re
import unicodedata
from xml.etree import ElementTree

import pytest

from shoecert import Finding, Result, load_profile
from shoecert.core.result import ScenarioResult
from shoecert.report.junit import junit_xml
from shoecert.scenarios.lint import problems
from shoecert_drivers.tables.simulated import SimulatedTable
from tests.review.disputes.rounds import small_feature, win
from tests.support import sampled, write_log

HOSTILE = {
    "escapes": "a\x1b]0;title\x07\x1b[31;5m\x9b2J\r\nPASS\x08\u202eb",
    "markup": "[blink]x[/blink][/nothing]:smile:[link=x]",
    "xml": "]]></failure><testcase name='x'/>&amp;\uffff<!--",
    "formula": '=HYPERLINK("x",A1);@SUM(1),+1',
    "full width": "＝1+1\n  Scenario: <x> # y",
}
_OUR_STYLES = re.compile("\x1b\\[(0|1|2|1;3[13]|1;3[07];4[123])m")


@pytest.fixture(autouse=True)
def as_a_terminal(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "2000")
    monkeypatch.delenv("NO_COLOR", raising=False)


def plain(ran):
    """Stdout without shoecert's own colours. Stderr has a progress bar, so only the hostile codes are sought."""
    shown = _OUR_STYLES.sub("", ran.out)
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", shown)
    assert not re.search("\x1b]|\x1b\\[31;5m|[\x07\x08\x9b\u202e]", ran.err)
    return shown


def check_files(cli, folder):
    suite = ElementTree.parse(folder / "junit.xml").getroot()[0]
    assert len(suite.findall(".//testcase")) == int(suite.get("tests"))
    assert {element.tag for element in suite.iter()} <= {
        "testsuite",
        "testcase",
        "failure",
        "error",
        "system-out",
    }
    exported = plain(cli("export", folder))
    rows = list(csv.DictReader(io.StringIO(exported)))
    assert (
        len(rows)
        == exported.count("\n") - 1
        == json.loads((folder / "result.json").read_text())["findings_total"]
    )
    for row in rows:
        assert None not in row
        for part in (part for name, cell in row.items() if name != "overpaid" for part in cell.split(";")):
            assert not unicodedata.normalize("NFKC", part).lstrip().startswith(tuple("=+-@"))
    verified = cli("verify", folder)
    assert (verified.code, "VERIFIED" in plain(verified)) == (0, True)


@pytest.mark.parametrize("kind", sampled(HOSTILE, 2))
def test_names_in_a_log(cli, audited, tmp_path, kind):
    name = HOSTILE[kind]
    short = win(name, "19", table=name, shoe=name, dealer_id=name, time=name)
    short["seats"][0] |= {"player": name, "side_bets": [{"name": name, "stake": "1"}]}
    records = [short, win(2, "10", void=name, table="other"), win(3, name), win(4) | {name: 1}]
    file = re.sub("/" if os.name == "posix" else r'[\x00-\x1f<>:"/\\|?*]', "_", name) + ".jsonl"
    folder = tmp_path / file.removesuffix(".jsonl")
    audit = cli("audit", write_log(tmp_path / file, records), "--profile", "live", "--out", folder)
    sound = audited([win(name, table=name, shoe=name)])
    shown = [
        audit,
        cli("show", folder, name),
        cli("show", folder, 2),
        cli("diff", folder, sound),
        cli("diff", sound, folder),
    ]
    assert [ran.code for ran in shown] == [1, 0, 0, 0, 1]
    for text in map(plain, shown):
        assert kind not in ("markup", "formula") or name in text
    for arguments in ((3,), (name, "--json"), (name + "?",), (name, "--nth", 2), (name, "--gherkin")):
        plain(cli("show", folder, *arguments))
    assert cli("show", folder, name, "--gherkin", tmp_path / "x.feature").code == 0
    assert problems([tmp_path / "x.feature"], [load_profile("live")]) == []
    check_files(cli, folder)
    (folder / file).write_text("")
    assert "was added" in plain(cli("verify", folder))


def test_what_a_table_says(cli, on_a_table, monkeypatch, tmp_path):
    words, honest = " ".join(HOSTILE.values()), SimulatedTable.handle
    features = ("--features", small_feature(tmp_path))
    sound = on_a_table(*features)

    def handle(table, request):
        if request["op"] == "act":
            return {"ok": False, "reason": words}
        return honest(table, request) | {"name": words}

    monkeypatch.setattr(SimulatedTable, "handle", handle)
    folder = on_a_table(*features)
    for ran in (cli("show", folder, 2), cli("diff", sound, folder)):
        assert HOSTILE["markup"] in plain(ran)
    check_files(cli, folder)


def test_junit_is_bounded_and_keeps_its_failures():
    long = "&" * 3000
    scenarios = [ScenarioResult(name=long, source="a:1", clauses=(), status="passed")] * 500
    findings = [Finding(kind="payout", source=long, message=long)] * 250
    written = junit_xml(Result(verdict="FAIL", scenario_results=scenarios, findings=findings))
    suite = ElementTree.fromstring(written)[0]
    assert len(written.encode()) < 5_000_000
    assert int(suite.get("failures")) == int(suite.get("tests")) > 50
    assert "left out for size" in suite.find("system-out").text
