"""Whether all the files of a folder state one verdict. It holds for a folder of any release."""

import re
from collections.abc import Iterator

from shoecert.evidence.manifest import JUNIT, REPORT, RESULT
from shoecert.judge.verdict import UNPROVEN_KINDS
from shoecert.runs.kind import StoredRun

# Every release marks the verdict in these ways, whatever else of the page changes.
_IN_REPORT = (
    rb"<title>Test report [^<]*: ([A-Z]+) \([^<]*</title>",
    rb'<section class="verdict ([a-z]+)" id="verdict">',
    rb"<h2>Verdict</h2>\s*<strong>([^<]*)</strong>",
)
_IN_JUNIT = rb'<testcase classname="shoecert" name="verdict"(?: />|>\s*<(failure|error) )'
_JUNIT_ELEMENTS = {"PASS": b"", "FAIL": b"failure", "INCONCLUSIVE": b"error"}


def contradictions(run: StoredRun) -> Iterator[str]:
    result, page = run.result, (run.path / REPORT).read_bytes()
    verdict = result.verdict
    if any([each.upper() for each in re.findall(mark, page)] != [verdict.encode()] for mark in _IN_REPORT):
        yield f"{REPORT} does not state the verdict of {RESULT}, which is {verdict}."
    if re.findall(_IN_JUNIT, (run.path / JUNIT).read_bytes()) != [_JUNIT_ELEMENTS[verdict]]:
        yield f"{JUNIT} does not state the verdict of {RESULT}, which is {verdict}."
    proven = any(finding.kind not in UNPROVEN_KINDS for finding in result.findings)
    if (proven and verdict != "FAIL") or (result.inconclusive and verdict == "PASS"):
        yield f"The verdict in {RESULT}, {verdict}, does not follow from its own findings and reasons."
