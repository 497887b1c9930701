import os
import re
import shutil
import subprocess
import sys
import tomllib
from dataclasses import replace

import pytest

from shoecert.core.result import ClauseCounts, Finding, Result
from shoecert.evidence.details import Details, load_details
from shoecert.evidence.manifest import sha256
from shoecert.report.page import report_html
from shoecert.report.pseudonyms import Pseudonyms
from shoecert.report.rounds import aligned
from shoecert.runs.stored import open_run
from tests.report.samples import DETAILS, HOSTILE, HOSTILE_AS_SHOWN, Page, cover_of, page_of, stuffed


def cover(folder):
    return cover_of((folder / "report.html").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("name", "answer", "gap"),
    [
        ("pass", "PASS Evidence: log only", "No shoe witnessed the cards"),
        ("fail", "FAIL Evidence: undeclared", "1 bet behind a seat"),
        ("inconclusive", "INCONCLUSIVE Evidence: log only", "No shoe witnessed the cards"),
        ("engine", "PASS Evidence: engine only", "No table was named"),
        ("emulator", "PASS Evidence: emulator", "Play outside the part"),
        ("shoe", "FAIL Evidence: undeclared", "burn mode, alarms"),
        ("job", "FAIL At least one difference was proven.", "no real shoe"),
    ],
)
def test_page_one_gives_the_verdict_its_evidence_and_what_was_not_checked(runs, name, answer, gap):
    text = cover(runs[name])
    assert f"Verdict {answer}" in text
    assert gap in text.partition("What was not checked")[2]
    assert ("Not a certificate" in text) == (name in ("engine", "emulator"))
    assert not re.search(r"--[a-z]|@[a-z]|[a-z]_[a-z]|spec run|runs/|\d-audit", text)
    assert all(line in page_of(runs[name]).text for line in open_run(runs[name]).result.not_checked)


def test_a_departure_from_the_rulebook_is_on_page_one(runs):
    assert "Hands that one seat may split to: 4. The rulebook has at most 2 (LIVE-17)." in cover(runs["pass"])


def test_every_detail_is_printed_and_none_is_made_up(runs):
    text = page_of(runs["window"]).text
    for key, value in tomllib.loads(DETAILS.read_text(encoding="utf-8")).items():
        wanted = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
        assert key == "pseudonyms" or all(str(each) in text for each in wanted)
    bare = page_of(runs["fail"]).text
    for label in ("Laboratory", "Client", "Place of test", "Sampling", "Deviations"):
        assert f"{label} not given" in bare
    assert "accredit" not in (text + bare).lower()


def test_the_example_and_the_manual_name_every_key():
    manual = (DETAILS.parents[1] / "docs/report.md").read_text(encoding="utf-8")
    assert load_details(DETAILS).received == "2026-03-02"
    for key in Details.model_fields:
        assert key in DETAILS.read_text(encoding="utf-8")
        assert re.search(rf"`\[?{key}\b", manual), key


def test_a_failure_is_traced_from_its_clause_to_its_cards(runs):
    text = page_of(runs["fail"]).text.replace("\ufe0e", "")
    assert "on the first stake. – 1 Failed" in text
    assert "A tie with the dealer returns the stake. – – Never arose" in text
    assert 'A winning blackjack underpaid, as if blackjack_pays = "6:5" payout LIVE-21 1 0 3 ' in text
    assert "d2 2 – 2 – – 2 d1 1 1 – – – –" in text
    assert "Round 2 rounds.jsonl:2" in text
    assert "Seat 1 bob@example A♠ K♥ 21 10 22 25" in text
    assert "J♠ J♠ 8♥ 8♥ 9♣ 8♣ 10♣ 10♣" in text
    assert f"inputs/rounds.jsonl {sha256(runs['fail'] / 'inputs/rounds.jsonl')}" in text


@pytest.mark.parametrize("name", ["fail", "window"])
def test_a_card_is_placed_in_the_whole_capture_whatever_the_window(runs, name):
    capture = (runs[name] / "inputs/cards.txt").read_bytes()
    end = capture.index(b"8C") + 3
    assert f"card 11 of inputs/cards.txt, ending at byte {end}" in page_of(runs[name]).text


@pytest.mark.parametrize(
    ("read", "marked"),
    [
        ("2S 9H 4D 5C", [("3H", "9H")]),
        ("2S 4D 5C", [("3H", None)]),
        ("2S 3H 3H 4D 5C", [(None, "3H")]),
        ("2S 4D 3H 5C", [("3H", "4D"), ("4D", "3H")]),
        ("2 ?? 4 5", []),
    ],
)
def test_only_the_differing_cards_are_marked(read, marked):
    assert [pair for pair in aligned(["2S", "3H", "4D", "5C"], read.split()) if pair.differs] == marked


def test_a_clause_that_a_finding_cites_is_never_shown_as_passed(failed):
    by_scenarios_alone = {clause: ClauseCounts(passed=7) for clause in failed.result.clauses}
    run = replace(failed, result=failed.result.model_copy(update={"clauses": by_scenarios_alone}))
    assert "on the first stake. 7 – Failed" in Page(report_html(run)).text


def test_only_a_shoe_that_did_not_fail_has_a_bound(runs):
    # The rate at which 52 reads show no error one time in twenty: 1 - 0.05 ** (1 / 52).
    bound = "under 5.6%, at 95% confidence"
    assert f"0 errors in 52 cards: the error rate is {bound}" in page_of(runs["sound shoe"]).text
    assert bound in cover(runs["sound shoe"])
    for name in ("shoe", "job"):
        assert not re.search(r"under [\d.]+%", page_of(runs[name]).text)


def test_a_failed_shoe_has_its_errors_and_its_matrix(runs):
    page = page_of(runs["shoe"])
    assert "1 error in 52 cards" in page.text
    cells = [attributes["class"] for tag, attributes in page.tags if tag == "td" and "class" in attributes]
    assert [place for place, cell in enumerate(cells[:169]) if cell == "hit"] == [8]  # Row A, column 9.


def test_a_job_shows_which_run_covers_each_clause(runs):
    text = page_of(runs["job"]).text
    assert "on the first stake. ✕ 1 (✓ 1) Failed" in text
    assert "returns the stake. – – No evidence" in text
    assert "Open settings that nobody has settled" in text
    assert "Run 3: Card reader test FAIL" in text
    assert sha256(runs["job"] / "runs/1-audit/manifest.json") in text


@pytest.mark.parametrize("name", ["window", "job"])
def test_pseudonyms_replace_every_player(runs, name):
    text = page_of(runs[name]).text
    assert "@example" not in text
    assert "Seat 1 Player 1 A" in text
    assert "Seat 1 Player 2 bet behind" in text


def test_pseudonyms_withhold_free_text_that_could_name_a_player():
    result = Result(
        verdict="INCONCLUSIVE",
        findings=[Finding(kind="record", message="At log:1: the key 'ann' is given twice.")],
        listed=[
            "Round 2 (log:2) was void after the deal: ann left",
            "Round 3 (log:3) was resettled: for ann",
        ],
        table_stderr="no balance for ann",
    )
    assert "ann" not in Pseudonyms().result(result).model_dump_json()
    assert "ann" not in str(Pseudonyms().record({"void": "ann left", "seats": [{"player": "ann"}]}))
    assert Pseudonyms(hide=False).result(result) == result


def test_outside_text_stays_text(failed):
    run = stuffed(failed, HOSTILE, 3)
    html = report_html(replace(run, record=run.record.model_copy(update={"id": HOSTILE})))
    page = Page(html)
    tags = [tag for tag, _ in page.tags]
    assert (tags.count("style"), tags.count("script"), tags.count("img")) == (1, 0, 0)
    assert "leak" not in html.partition("<style>")[2].partition("</style>")[0]
    assert not {"\x1b", "\u202e"} & set(html)
    assert page.text.count(HOSTILE_AS_SHOWN) > 100


@pytest.mark.parametrize("name", ["pass", "fail", "inconclusive", "engine", "shoe", "job"])
def test_every_link_stays_within_the_page(runs, name):
    attributes = [attributes for _, attributes in page_of(runs[name]).tags]
    assert {each["href"] for each in attributes if "href" in each} <= {f"#{a.get('id')}" for a in attributes}
    assert not any("src" in each or "style" in each for each in attributes)


@pytest.mark.parametrize("text", ["x" * 500, '"' * 1990], ids=["plain", "quotes"])
@pytest.mark.exhaustive
def test_the_largest_result_stays_under_five_megabytes_and_says_what_is_cut(failed, text):
    html = report_html(stuffed(failed, text, 2000))
    assert len(html.encode()) < 5_000_000
    assert re.search(r"999,9\d\d more not shown here: see findings.jsonl", html)
    assert re.search(r"And 1,9\d\d more ?, listed in section", cover_of(html))


@pytest.mark.exhaustive
def test_another_process_draws_the_same_bytes_from_a_moved_folder(runs, tmp_path):
    moved = shutil.copytree(runs["job"], tmp_path / "moved")
    environment = os.environ | {"PYTHONHASHSEED": "1", "TZ": "Asia/Tokyo", "LC_ALL": "C"}
    ran = subprocess.run(
        [sys.executable, "-m", "shoecert", "verify", moved], env=environment, capture_output=True
    )
    assert ran.returncode == 0, ran.stdout
