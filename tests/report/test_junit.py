"""junit.xml as GitLab reads it: one case for each class and name, and the reason in the element's text."""

from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shoecert.core.result import Finding, Result, ScenarioResult
from shoecert.report.junit import junit_xml
from tests.review.sealed.making import FEATURE, made, simulated_table
from tests.support import session, settled, write_log


def cases_of(xml):
    cases = list(ElementTree.fromstring(xml).iter("testcase"))
    assert len({f"{case.get('classname')}_{case.get('name')}" for case in cases}) == len(cases)
    return cases


def failures_of(cases):
    return [failure.text for case in cases for failure in case.findall("failure")]


def test_each_finding_of_one_line_is_a_case_with_its_clause_and_cause(cli, tmp_path):
    records, _ = session(settled(), 6, seed=4)
    for hand in (hand for record in records for seat in record["seats"] for hand in seat["hands"]):
        hand["returned"] = "777"
    made(tmp_path / "run", "audit", write_log(tmp_path / "log.jsonl", records), "--profile", "live")
    result = Result.model_validate_json((tmp_path / "run/result.json").read_bytes())
    assert len({(each.clause, each.source) for each in result.findings}) < len(result.findings)
    *texts, verdict = failures_of(cases_of((tmp_path / "run/junit.xml").read_bytes()))
    for finding, text in zip(result.findings, texts, strict=True):
        assert text.splitlines()[:3] == [
            finding.message,
            f"Clause: {finding.clause}",
            f"Cause: {finding.cause}",
        ]
        assert f"{finding.clause}: {finding.cause}" in verdict


@pytest.mark.exhaustive
def test_a_failed_scenario_gives_its_clause_and_cause_in_its_run_and_in_a_job(tmp_path):
    (tmp_path / "x.feature").write_text(FEATURE)
    suite = "spec", "run", "--features", tmp_path / "x.feature", "--table", simulated_table()
    runs = [made(tmp_path / name, *suite) for name in "ab"]
    for folder, count in ((runs[0], 1), (made(tmp_path / "job", "report", *runs), 2)):
        *texts, _ = failures_of(cases_of((folder / "junit.xml").read_bytes()))
        assert len(texts) == count
        assert all("\nClause: LIVE-21\nCause: " in text for text in texts)


ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=6) | st.sampled_from(
    ["shoecert", "verdict", "a", "a (2)", "a_a", "]]>", "\uffff\ud800\x00", "x" * 2001, "x" * 2002]
)


@given(st.lists(st.tuples(ANY_TEXT, ANY_TEXT), max_size=6))
def test_any_text_gives_valid_xml_with_every_case(pairs):
    result = Result(verdict="FAIL")
    for one, other in pairs * 2:
        texts = {"clause": one, "source": other, "message": one, "cause": other}
        result.findings.append(Finding.model_construct(kind="payout", **texts))
        texts = {"name": one, "source": other, "message": one, "clauses": (other,)}
        result.scenario_results.append(ScenarioResult.model_construct(status="failed", **texts))
    cases = cases_of(junit_xml(result).encode())
    assert len(cases) == 4 * len(pairs) + 1
    assert cases[-1].attrib == {"classname": "shoecert", "name": "verdict"}
